//! Writes a spec that the real reader accepts the samples with, and says what it lacks.

mod guess;
mod page;

use super::clause::{Aspect, Clause};
use super::reading::{Sentence, joined_lengths};
use super::sheet::Sheet;
use crate::spec::{Spec, UNREAD};
use crate::text;

/// How many trial specs may be refused. What is left then stays unread.
const MOST_REFUSALS: usize = 60;
/// Finding that no input can be generated takes long, so it counts as this many.
const BARREN: usize = 20;
const MOST_UNREAD: usize = 60;
const LONGEST_QUOTE: usize = 300;

struct Writer<'a> {
    sheet: &'a Sheet,
    samples: &'a [&'a str],
    lengths: Vec<Clause>,
    refusals: usize,
    /// The specs that were refused.
    refused: Vec<String>,
}

/// None if no spec with this layout accepts the samples. With `is_doubtful`, all is marked guessed.
pub(super) fn spec(
    sheet: &Sheet,
    sentences: &[Sentence],
    samples: &[&str],
    is_doubtful: bool,
) -> Option<String> {
    let mut writer =
        Writer { sheet, samples, lengths: joined_lengths(sheet), refusals: 0, refused: Vec::new() };
    let mut kept: Vec<&Sentence> = sentences.iter().filter(|it| it.clauses.is_some()).collect();
    let guesses = match writer.least_guesses(&kept) {
        Some(guesses) => guesses,
        None => {
            kept = writer.those_that_fit(&kept);
            writer.least_guesses(&kept)?
        }
    };
    let spec = page::page(sheet, &writer.clauses(&kept), &guesses, is_doubtful)?;
    let mut unread: Vec<&str> = Vec::new();
    for sentence in sentences.iter().filter(|it| !it.is_tentative) {
        if !kept.iter().any(|it| std::ptr::eq(*it, sentence))
            && !unread
                .iter()
                .any(|it| it.trim_end_matches('.') == sentence.text.trim_end_matches('.'))
        {
            unread.push(&sentence.text);
        }
    }
    Some(spec + &unread_lines(&unread))
}

/// A comment for each. Nothing in them can end the comment, or pass for a mark.
pub(super) fn unread_lines(sentences: &[&str]) -> String {
    let line = |sentence: &&str| {
        let words = Vec::from_iter(sentence.replace('$', "").split_whitespace()).join(" ");
        let words = text::legible(&words.trim_start_matches("— ").replace("# guessed", "#guessed"));
        let end = words.floor_char_boundary(LONGEST_QUOTE);
        format!("{UNREAD} {}{}\n", &words[..end], if end < words.len() { "…" } else { "" })
    };
    let is_about_answer = |sentence: &&str| {
        let has = |words: &[&str]| words.iter().any(|word| sentence.contains(word));
        has(&["answer", "solution", "possible to"])
            && has(&["exists", "exist ", "exist.", "at least one", "always", "exceed"])
    };
    let mut lines: String = sentences.iter().take(MOST_UNREAD).map(line).collect();
    if sentences.len() > MOST_UNREAD {
        lines += &format!("{UNREAD} and {} more\n", sentences.len() - MOST_UNREAD);
    }
    if sentences.iter().any(is_about_answer) {
        lines += "# Where only solving tells whether an input is valid, let the oracle decline it by exit status 77.\n";
    }
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}

impl Writer<'_> {
    fn clauses<'s>(&'s self, sentences: &[&'s Sentence]) -> Vec<&'s Clause> {
        sentences.iter().flat_map(|it| it.clauses.iter().flatten()).chain(&self.lengths).collect()
    }

    fn accepts(&mut self, sentences: &[&Sentence], guesses: &[Clause]) -> bool {
        let text = page::page(self.sheet, &self.clauses(sentences), guesses, false);
        let Some(text) = text.filter(|text| !self.refused.contains(text)) else { return false };
        let spec = Spec::compile_untried("input.spec", &text, "").ok();
        let spec =
            spec.filter(|spec| self.samples.iter().all(|it| spec.read(it.as_bytes()).is_ok()));
        let is_accepted = spec.as_ref().is_some_and(|spec| spec.try_out().is_ok());
        if !is_accepted {
            self.refusals += if spec.is_some() { BARREN } else { 1 };
            self.refused.push(text);
        }
        is_accepted
    }

    fn may_try(&self) -> bool {
        self.refusals < MOST_REFUSALS
    }

    /// A limit may follow from other clauses, as from `n * m <= 1e6`. The compiler knows.
    fn least_guesses(&mut self, sentences: &[&Sentence]) -> Option<Vec<Clause>> {
        let clauses = self.clauses(sentences);
        let mut guesses = guess::missing(self.sheet, &clauses);
        let told: Vec<_> = clauses.iter().flat_map(|it| it.tells.clone()).collect();
        // A count has a lower limit in any case, but 0 is seldom the one that is meant.
        let may_follow = |guess: &Clause| match guess.tells[0] {
            (var, Aspect::Lower) => told.contains(&(var, Aspect::Floor)),
            (_, aspect) => aspect == Aspect::Upper,
        };
        let needed: Vec<Clause> = guesses.iter().filter(|it| !may_follow(it)).cloned().collect();
        if self.accepts(sentences, &needed) {
            return Some(needed);
        }
        (needed.len() < guesses.len() && self.accepts(sentences, &guesses)).then_some(())?;
        for at in (0..guesses.len()).rev() {
            let others = [&guesses[..at], &guesses[at + 1..]].concat();
            let is_open = may_follow(&guesses[at]) && others.len() > needed.len();
            if is_open && self.may_try() && self.accepts(sentences, &others) {
                guesses = others;
            }
        }
        Some(guesses)
    }

    /// Leaves out each sentence whose clauses do not compile, or that a sample breaks.
    fn those_that_fit<'s>(&mut self, sentences: &[&'s Sentence]) -> Vec<&'s Sentence> {
        let (mut kept, mut left) = (Vec::new(), sentences.to_vec());
        // One may need another that comes later, so those left get a second chance.
        for _ in 0..2 {
            left.retain(|&sentence| {
                kept.push(sentence);
                let guesses = guess::missing(self.sheet, &self.clauses(&kept));
                let is_idle = sentence.clauses.iter().all(Vec::is_empty);
                let fits = is_idle || (self.may_try() && self.accepts(&kept, &guesses));
                kept.truncate(kept.len() - usize::from(!fits));
                !fits
            });
        }
        sentences
            .iter()
            .copied()
            .filter(|it| kept.iter().any(|kept| std::ptr::eq(*kept, *it)))
            .collect()
    }
}
