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

pub(crate) fn indented(text: &str, width: usize) -> String {
    let lines: Vec<_> = text.lines().map(|line| format!("{:width$}{line}", "")).collect();
    lines.join("\n")
}

/// An error with its causes, safe to print after `error: `.
pub(crate) fn explain(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    legible(text.strip_prefix("error: ").unwrap_or(&text).trim_end())
}
