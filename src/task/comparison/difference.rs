//! Where two outputs differ, and how that is told.

use std::ops::Range;

use crate::text::{self, printable};

const LONGEST_QUOTE: usize = 40;
pub(crate) const IGNORE_CASE_HINT: &str = " (--ignore-case would accept it)";

/// Where two outputs first differ. A range is empty where that output has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Difference {
    pub expected: Range<usize>,
    pub output: Range<usize>,
}

impl Difference {
    /// Such as "line 1: expected `5`, got `4`".
    pub fn describe(&self, expected: &[u8], output: &[u8]) -> String {
        let (wanted, got) = (&expected[self.expected.clone()], &output[self.output.clone()]);
        let (line, _) = text::line_and_column(output, self.output.start);
        // Spacing is looked at only once all tokens match.
        let kind = if wanted.iter().chain(got).any(u8::is_ascii_whitespace) {
            " (only the spacing differs)"
        } else if wanted.eq_ignore_ascii_case(got) {
            IGNORE_CASE_HINT
        } else {
            ""
        };
        format!("line {line}: expected {}, got {}{kind}", quote(wanted), quote(got))
    }
}

fn quote(token: &[u8]) -> String {
    match token {
        [] => "the end of the output".into(),
        b" " => "a space".into(),
        b"\t" => "a tab".into(),
        b"\n" => "a line break".into(),
        _ if token.len() > LONGEST_QUOTE => format!("`{}…`", printable(&token[..LONGEST_QUOTE])),
        _ => format!("`{}`", printable(token)),
    }
}
