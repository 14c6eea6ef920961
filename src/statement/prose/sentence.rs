//! Cuts prose into sentences, and spells each as a key that regular expressions can match.
//!
//! A key has its words in lower case, with a space after each, and none of those that say nothing.
//! A capital stands for anything else:
//!
//! | | | | |
//! |---|---|---|---|
//! | `V` | a name | `R` | a relation |
//! | `L` | a list of names, or its dots | `B` | a bracket with a relation |
//! | `N` | a number, in digits or from "two" up | `P` | any other bracket |
//! | `E` | any other formula | `C` | quoted or typewriter text |
//! | `I` | "the i-th" | | |

use std::ops::Range;

use regex::{Captures, Regex};

use super::names;
use crate::statement::document::PICTURE;

const NUMBERS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

pub(super) struct Sentence {
    source: String,
    key: String,
    /// Where each word starts in the key, and where it is in the source.
    words: Vec<(usize, Range<usize>)>,
    /// Whether it starts an item of a list.
    pub is_item: bool,
}

/// Some words of a sentence.
#[derive(Clone, Copy)]
pub(super) struct Phrase<'a> {
    sentence: &'a Sentence,
    start: usize,
    end: usize,
}

pub(super) fn sentences(paragraph: &str) -> Vec<Sentence> {
    let text = with_brackets_outside(paragraph.strip_prefix("- ").unwrap_or(paragraph));
    let text = pattern!(r#"`['"]([^ ])['"]`"#).replace_all(&text, "`$1`").replace(", 000", " 000");
    let mut sentences = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (mut key, mut words, mut at) = (String::new(), Vec::new(), 0);
        while at < rest.len() && !pattern!(r"^\.($| +[A-Z$`])").is_match(&rest[at..]) {
            let (word, length) = word(&rest[at..]);
            if !word.is_empty() {
                words.push((key.len(), at..at + length));
                key.extend([&word, " "]);
            }
            at += length;
        }
        let is_item = paragraph.starts_with("- ") && sentences.is_empty();
        sentences.push(Sentence { source: rest[..at].to_owned(), key, words, is_item });
        rest = rest.get(at + 1..).unwrap_or("").trim_start();
    }
    sentences
}

/// The key of what the text starts with, and its length.
fn word(text: &str) -> (String, usize) {
    let token = pattern!(
        r#"(?x) ^(?:
        (?<case>(?i-u:(?:input\ )?(?:test[\ -]?cases?|data\ ?sets?)|sets?\ of\ input\ data)(?-u:\b))
        | (?<silent>\ |['’]s(?-u:\b)|(?i-u:the|will|also|exactly|itself|respectively|correspondingly
            |(?:of|in)\ (?:the\ )?input(?:\ data|\ file)?
            |(?:single[\ -])?(?:white)?spaced?s?[\ -]+(?:sepa|sepe|deli)[a-z]+|spaced
            )(?-u:\b)
            |(?:,\ )?\(?(?:sepa|sepe|deli|divi)[a-z]+\ (?:by|with)\ (?:a\ |one\ |single\ |exactly\ )*(?:white)?spaces?\)?
            |\(without\ (?:the\ )?quotes\))
        | (?<I>(?:\$[^$]+\$|[ijk])\ ?[-–'’]?\ ?(?:th|st|nd)(?-u:\b)|\$[ijk]\^\{?(?:\\[a-z]+\{)?th\}*\$)
        | (?<formula>\$[^$]+\$)
        | (?<C>"[^"]{1,60}"|“[^”]{1,60}”|«[^»]{1,60}»|'`[^`]+`'|'[^\ ]'|`[^`]+`)
        | (?<N>[0-9]+(?:[\ ,]000)*(?-u:\b))
        | (?<L>\.\.\.|…)
        | (?<word>i\.\ ?e\.|e\.\ ?g\.|[A-Za-z]+(?:['’-][a-z]{2,}|['’]t)*)
        | (?s:.))"#
    );
    let found = token.captures(text).unwrap();
    let whole = &found[0];
    let class = ["case", "I", "C", "N", "L"].into_iter().find(|class| found.name(class).is_some());
    let lower = whole.to_lowercase();
    let key = match whole {
        _ if found.name("silent").is_some() => "",
        _ if found.name("formula").is_some() => classify(whole.trim_matches('$')),
        _ if NUMBERS.contains(&&*lower) => "N",
        "(" if bracket(text).is_some() => {
            let inside = bracket(text).unwrap();
            let is_limit = has_relation(inside) || inside.contains(PICTURE);
            return (if is_limit { "B" } else { "P" }.to_owned(), inside.len() + 2);
        }
        "[" if text.starts_with(PICTURE) => return ("B".to_owned(), PICTURE.len()),
        "-" | "–" | "−" | "―" => "—",
        "\"" | "'" => "",
        "a" | "A" | "I" => &lower,
        _ if whole.len() == 1 && found.name("word").is_some() => "V",
        _ => class.unwrap_or(&lower),
    };
    (key.replace(' ', ""), whole.len())
}

fn classify(formula: &str) -> &'static str {
    match names::list(formula).as_deref() {
        Some([Some(_)]) => "V",
        Some(_) => "L",
        None if formula.bytes().all(|it| it.is_ascii_digit()) => "N",
        None if has_relation(formula) => "R",
        None => "E",
    }
}

fn has_relation(text: &str) -> bool {
    pattern!(r"[≤≥≠<>=⩽⩾≦∈]|\\(?:[lg]eq?|[lg]eqslant|[lg]t|neq?|in)(?:[^a-z]|$)").is_match(text)
}

/// What is inside the bracket that the text starts with.
fn bracket(text: &str) -> Option<&str> {
    let mut depth = 0;
    let mut marks = pattern!(r#"`[^`]*`|\$[^$]*\$|'.'|"."|[()]"#).find_iter(text).take(200);
    let end = marks.find(|mark| {
        depth += i32::from(mark.as_str() == "(") - i32::from(mark.as_str() == ")");
        depth == 0
    })?;
    Some(&text[1..end.start()])
}

/// Turns `$n (1 < n).$` into `$n$ ($1 < n$).`, even if a bracket's other end is in the text.
fn with_brackets_outside(text: &str) -> String {
    let move_out = |found: &Captures| {
        let Some(formula) = found.get(1).map(|it| it.as_str()) else { return found[0].to_owned() };
        let end = if formula.ends_with("..") { "" } else { ".,;" };
        let core = formula.trim_end_matches(|it| end.contains(it) && !formula.ends_with("\\,"));
        let stop = &formula[core.len()..];
        let surplus = core.matches('(').count() as isize - core.matches(')').count() as isize;
        let marked = |it: &str| match it.trim().trim_end_matches('\\') {
            "" => String::new(),
            it => format!("${it}$"),
        };
        let (before, inside) = core.split_once('(').unwrap_or((core, ""));
        let is_after_names = before.trim().is_empty() || names::list(before).is_some();
        let is_whole =
            bracket(&core[before.len()..]).is_some_and(|it| it.len() + 1 == inside.len());
        if is_after_names && has_relation(inside) && is_whole {
            format!("{} ({}){stop}", marked(before), marked(&inside[..inside.len() - 1]))
        } else if is_after_names && surplus == 1 {
            format!("{} ({}{stop}", marked(before), marked(inside))
        } else if surplus == -1 && core.ends_with(')') && !core.contains('[') {
            format!("{}){stop}", marked(&core[..core.len() - 1]))
        } else {
            marked(core) + stop
        }
    };
    pattern!(r"`[^`]*`|\\\$|\$([^$]+)\$").replace_all(text, move_out).into_owned()
}

impl Sentence {
    pub fn phrase(&self) -> Phrase<'_> {
        Phrase { sentence: self, start: 0, end: self.key.len() }
    }
}

impl<'a> Phrase<'a> {
    pub fn key(self) -> &'a str {
        &self.sentence.key[self.start..self.end]
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// As it was written, with the silent words before it, and those that end the sentence.
    pub fn source(self) -> &'a str {
        self.spaced_source().trim()
    }

    pub fn spaced_source(self) -> &'a str {
        let Sentence { source, words, key, .. } = self.sentence;
        let end_before = |offset| {
            let count = words.partition_point(|(start, _)| *start < offset);
            count.checked_sub(1).map_or(0, |last| words[last].1.end)
        };
        let is_last = self.end == key.len() && !self.is_empty();
        &source[end_before(self.start)..if is_last { source.len() } else { end_before(self.end) }]
    }

    pub fn whole_source(self) -> &'a str {
        &self.sentence.source
    }

    /// Each word's key and source.
    pub fn words(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let Sentence { source, words, .. } = self.sentence;
        let first = words.partition_point(|(start, _)| *start < self.start);
        self.key()
            .split_terminator(' ')
            .zip(words[first..].iter().map(|(_, at)| &source[at.clone()]))
    }

    /// The formula of a phrase that is one number or formula.
    pub fn formula(self) -> String {
        let source = self.words().next().map_or("", |(_, source)| source);
        match NUMBERS.iter().position(|word| source.eq_ignore_ascii_case(word)) {
            Some(index) => (index + 2).to_string(),
            None if source == "one" => "1".to_owned(),
            None => source.trim_matches(['$', '`']).to_owned(),
        }
    }

    pub fn has(self, pattern: &Regex) -> bool {
        pattern.is_match(self.key())
    }

    fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, end: self.start + range.end, ..self }
    }

    /// Steps over a match at the start, and gives its groups. One that took no part is empty.
    pub fn take<const N: usize>(&mut self, pattern: &Regex) -> Option<[Self; N]> {
        let found = pattern.captures(self.key())?;
        let group = |index| self.part(found.get(index + 1).map_or(0..0, |it| it.range()));
        let groups = std::array::from_fn(group);
        self.start += found.get_match().end();
        Some(groups)
    }

    /// The groups of the first match that starts at a word.
    pub fn find<const N: usize>(self, pattern: &Regex) -> Option<[Self; N]> {
        self.cuts().find_map(|(_, mut rest)| rest.take(pattern))
    }

    pub fn skip(&mut self, pattern: &Regex) -> bool {
        self.take::<0>(pattern).is_some()
    }

    /// What is left once a part of it has been read.
    pub fn after(self, part: Self) -> Self {
        Self { start: part.end, ..self }
    }

    /// With the words from an earlier part on.
    pub fn from(self, part: Self) -> Self {
        Self { start: part.start, ..self }
    }

    /// Each way to cut it between two words.
    pub fn cuts(self) -> impl Iterator<Item = (Self, Self)> {
        let starts = [0].into_iter().chain(self.key().match_indices(' ').map(|(at, _)| at + 1));
        starts.map(move |at| (self.part(0..at), self.part(at..self.end - self.start)))
    }

    /// Steps over the words up to the first place where the pattern matches, and gives them.
    pub fn until(&mut self, pattern: &Regex) -> Self {
        let is_end = |(_, after): &(Self, Self)| after.is_empty() || after.has(pattern);
        let (before, after) = self.cuts().find(is_end).unwrap();
        *self = after;
        before
    }
}
