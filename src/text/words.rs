//! Numbers, errors and blocks of text, as messages write them.

use std::fmt;

use super::legible;

/// Prints as "12,345".
pub(crate) struct Grouped(pub u64);

impl fmt::Display for Grouped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..1000 => write!(f, "{}", self.0),
            _ => write!(f, "{},{:03}", Self(self.0 / 1000), self.0 % 1000),
        }
    }
}

/// Such as "1 case" or "12,345 cases".
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", Grouped(number), if number == 1 { "" } else { "s" })
}

pub(crate) fn mebibytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

pub(crate) fn indented(text: &str, width: usize) -> String {
    let lines: Vec<_> = text.lines().map(|line| format!("{:width$}{line}", "")).collect();
    lines.join("\n")
}

/// An error with its causes, safe to print after `error: `.
pub(crate) fn explain(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    legible(text.strip_prefix("error: ").unwrap_or(&text).trim_end())
}

/// A file's name, cut into its words, its numbers and what stands between them: `naiveE_12` is
/// `naive`, `E`, `_` and `12`.
pub(crate) fn name_pieces(name: &str) -> impl Iterator<Item = &str> {
    let kind = |it: char| (it.is_alphabetic(), it.is_ascii_digit());
    let mut rest = name;
    std::iter::from_fn(move || {
        let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
        let next = pairs.find(|&(before, (_, after))| {
            kind(before) != kind(after) || (before.is_lowercase() && after.is_uppercase())
        });
        let piece;
        (piece, rest) = rest.split_at(next.map_or(rest.len(), |(_, (at, _))| at));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}
