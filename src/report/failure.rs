//! A failure, in words.

use super::layout::{Palette, labelled, marked};
use crate::log::{Failure, Group, Guess};
use crate::text::{Excerpt, count, indented, legible};

/// What stands above a [`Guess`].
pub(super) const GUESS_TITLE: &str = "A smaller input, which is only a guess: it is like the generator's cases, but may not be valid";

/// A failure on one screen.
pub(crate) fn describe_failure(failure: &Failure, palette: Palette) -> String {
    let solution = legible(&failure.solution);
    let title = palette.bad(format!("{solution}: {}", failure.verdict));
    let own = details(&failure.message, failure.parts(), failure.facts(), palette);
    let guess = failure.guess.as_ref().map(|guess| {
        let details = details(&guess.message, guess.parts(), guess.facts(), palette);
        format!("\n{}\n{details}", palette.odd(GUESS_TITLE))
    });
    format!("{title}\n{own}{}", guess.unwrap_or_default())
}

/// A failure that is tolerated, on one line.
pub(super) fn mention_failure(failure: &Failure, palette: Palette) -> String {
    let Failure { solution, verdict, input, .. } = failure;
    let words = format!("{solution}: {verdict}, on {}", count(input.tokens, "token"));
    labelled("found", &legible(&words), palette)
}

fn details(message: &str, parts: Parts, facts: Facts, palette: Palette) -> String {
    let mut text = format!("{}\n\n", indented(message, 2));
    for (label, excerpt) in parts {
        text += &labelled(label, &marked(excerpt, palette), palette);
    }
    text.push('\n');
    for (label, fact) in facts {
        text += &labelled(label, &fact, palette);
    }
    text
}

/// The texts to show of a failure, with their labels.
pub(super) type Parts<'f> = Vec<(&'static str, &'f Excerpt)>;
/// What else is known of it, with labels.
pub(super) type Facts = Vec<(&'static str, String)>;

fn present<T>(all: impl IntoIterator<Item = (&'static str, Option<T>)>) -> Vec<(&'static str, T)> {
    all.into_iter().filter_map(|(label, it)| Some((label, it?))).collect()
}

impl Guess {
    pub(super) fn parts(&self) -> Parts<'_> {
        present([
            ("input", Some(&self.input)),
            ("dialogue", self.dialogue.as_ref()),
            ("expected", self.expected.as_ref()),
            ("output", Some(&self.output).filter(|_| self.dialogue.is_none())),
            ("stderr", self.stderr.as_ref()),
        ])
    }

    pub(super) fn facts(&self) -> Facts {
        let (tokens, runs) = (count(self.input.tokens, "token"), count(self.shrink_runs, "run"));
        present([
            ("shrunk", Some(format!("to {tokens}, in {runs}"))),
            ("guess", self.input_file.as_deref().map(legible)),
        ])
    }
}

impl Failure {
    pub(crate) fn parts(&self) -> Parts<'_> {
        let output = Some(&self.output).filter(|_| self.dialogue.is_none());
        let parts = [
            ("input", Some(&self.input)),
            ("dialogue", self.dialogue.as_ref()),
            ("expected", self.expected.as_ref()),
            ("output", output),
            ("or else", self.other_output.as_ref().filter(|_| output.is_some())),
            ("stderr", self.stderr.as_ref()),
        ];
        present(parts)
    }

    pub(crate) fn facts(&self) -> Facts {
        let shrunk = (self.shrink_runs > 0).then(|| {
            let (from, runs) =
                (count(self.unshrunk_tokens, "token"), count(self.shrink_runs, "run"));
            if self.input.tokens == self.unshrunk_tokens {
                return format!("to {from}, in {runs}");
            }
            format!("from {from} to {}, in {runs}", self.input.tokens)
        });
        let facts = [
            ("hint", self.hint.as_deref()),
            ("sanitizer", self.diagnosis.as_deref()),
            ("seed", self.seed.as_deref()),
            ("shrunk", shrunk.as_deref()),
            ("note", self.note.as_deref()),
            ("saved", self.input_file.as_deref()),
            ("replay", Some(&*self.replay).filter(|replay| !replay.is_empty())),
        ];
        present(facts.map(|(label, fact)| (label, fact.map(legible))))
    }
}

/// How often a kind of failure was met, if more than once.
pub(super) fn hits(group: &Group) -> Option<String> {
    let hits = group.hits();
    (hits > 1).then(|| {
        format!("{}, {} kept", count(hits, "hit"), count(group.failures.len() as u64, "input"))
    })
}
