//! The part of an input or output that fits on a screen, as text that is safe to show anywhere.

use std::fmt::Write;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::printable;

const WIDTH: usize = 100;
const LINES_BEFORE_MARK: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    /// `…` stands for what is left out.
    pub text: String,
    /// The bytes of `text` that hold the first difference. Empty where something is missing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Range<usize>>,
    /// Of the whole.
    pub bytes: u64,
    pub tokens: u64,
}

impl Excerpt {
    /// At most `most_lines` of `bytes`: the first, or those around `mark`.
    pub fn new(bytes: &[u8], most_lines: usize, mark: Option<Range<usize>>) -> Self {
        let breaks = |part: &[u8]| part.iter().filter(|&&byte| byte == b'\n').count();
        let body = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        let mark = mark.map(|mark| mark.start.min(body.len())..mark.end.min(body.len()));
        let total = breaks(body) + 1;
        let mark_line = mark.as_ref().map_or(0, |mark| breaks(&body[..mark.start]));
        let first = if mark_line < most_lines { 0 } else { mark_line - LINES_BEFORE_MARK };

        let tokens = super::tokens(bytes).count();
        let mut excerpt =
            Self { bytes: bytes.len() as u64, tokens: tokens as u64, ..Self::default() };
        if first > 0 {
            let _ = writeln!(excerpt.text, "… {first} lines before");
        }
        let mut start = 0;
        for (number, line) in body.split(|&byte| byte == b'\n').enumerate().take(first + most_lines)
        {
            if number >= first {
                let own = mark.as_ref().filter(|_| number == mark_line);
                excerpt
                    .push(line, own.map(|it| it.start - start..(it.end - start).min(line.len())));
            }
            start += line.len() + 1;
        }
        if total > first + most_lines {
            let _ = writeln!(excerpt.text, "… {} more lines", total - first - most_lines);
        }
        excerpt.text.pop();
        excerpt
    }

    /// The last lines, which is where a crash is explained.
    pub fn tail(bytes: &[u8], most_lines: usize) -> Self {
        let bytes = bytes.trim_ascii_end();
        let mut breaks = bytes.iter().enumerate().rev().filter(|&(_, &byte)| byte == b'\n');
        let start = breaks.nth(most_lines - 1).map_or(0, |(at, _)| at + 1);
        let mut excerpt = Self::new(&bytes[start..], most_lines, None);
        if start > 0 {
            excerpt.text.insert_str(0, "…\n");
        }
        excerpt
    }

    /// The same for standard error, with a stack trace cut to its cause and the user's own frame.
    pub fn last_words(stderr: &[u8], most_lines: usize) -> Self {
        Self::tail(&super::trace::shortened(stderr), most_lines)
    }

    fn push(&mut self, line: &[u8], mark: Option<Range<usize>>) {
        let focus = mark.clone().unwrap_or(0..0);
        let start = if focus.end <= WIDTH { 0 } else { focus.start.saturating_sub(WIDTH / 2) };
        let end = (start + WIDTH).min(line.len());
        let focus_end = focus.end.min(end);
        self.text += if start > 0 { "…" } else { "" };
        self.text += &printable(&line[start..focus.start]);
        let mark_start = self.text.len();
        self.text += &printable(&line[focus.start..focus_end]);
        if mark.is_some() {
            self.mark = Some(mark_start..self.text.len());
        }
        self.text += &printable(&line[focus_end..end]);
        self.text += if end < line.len() { "…\n" } else { "\n" };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_window_follows_the_mark() {
        let lines: String = (1..=100).map(|number| format!("{number}\n")).collect();
        let at = lines.find("50").unwrap();
        let excerpt = Excerpt::new(lines.as_bytes(), 5, Some(at..at + 2));
        assert_eq!(excerpt.text, "… 46 lines before\n47\n48\n49\n50\n51\n… 49 more lines");
        assert_eq!(&excerpt.text[excerpt.mark.unwrap()], "50");

        let line = format!("{}X{}", "1 ".repeat(500), " 2".repeat(500));
        let excerpt = Excerpt::new(line.as_bytes(), 5, Some(1000..1001));
        assert_eq!(&excerpt.text[excerpt.mark.unwrap()], "X");
        assert_eq!(excerpt.text.chars().count(), WIDTH + 2);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_bytes_give_plain_text_with_a_mark_inside_it(
            bytes in prop::collection::vec(prop_oneof![9 => any::<u8>(), 1 => Just(b'\n')], 0..400),
            start in 0..400usize,
            len in 0..200usize,
        ) {
            let excerpt = Excerpt::new(&bytes, 6, Some(start..start + len));
            prop_assert!(excerpt.text.get(excerpt.mark.unwrap()).is_some());
            prop_assert!(excerpt.text.chars().all(|it| !it.is_control() || "\n\t".contains(it)));
        }
    }
}
