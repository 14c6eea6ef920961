//! Compares an output with the answer.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::text::{self, printable};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const LONGEST_QUOTE: usize = 40;
pub(crate) const IGNORE_CASE_HINT: &str = " (--ignore-case would accept it)";
/// What stands around a number in a Rust value's `Debug`.
const PUNCTUATION: &[u8] = b"[](){},;:=";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum CompareMode {
    #[default]
    Tokens,
    Exact,
    /// By tokens, with this absolute or relative error allowed in reals.
    Float(f64),
    /// The same, with reals also found between brackets and commas. Only the library has it.
    NestedFloat(f64),
    /// Only this much is compared, by tokens: the verdict of a task with several right answers.
    FirstToken,
    FirstLine,
    /// As the default output validator of a Kattis package, which no flag asks for.
    Kattis(Leeway),
}

/// What that validator lets pass. With either error, integers are reals too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Leeway {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    pub minds_spacing: bool,
}

impl Leeway {
    fn allows(&self, wanted: &[u8], got: &[u8]) -> bool {
        let finite = |token| real(token).filter(|it| it.is_finite());
        finite(wanted).zip(finite(got)).is_some_and(|(wanted, got)| {
            let errors = [self.absolute, self.relative.map(|error| error * wanted.abs())];
            errors.into_iter().flatten().any(|error| (wanted - got).abs() <= error)
        })
    }
}

impl FromStr for CompareMode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let error = text.strip_prefix("float:").and_then(|error| error.parse::<f64>().ok());
        match (text, error) {
            ("tokens", _) => Ok(Self::Tokens),
            ("exact", _) => Ok(Self::Exact),
            ("first-token", _) => Ok(Self::FirstToken),
            ("first-line", _) => Ok(Self::FirstLine),
            (_, Some(error)) if error.is_finite() && error >= 0.0 => Ok(Self::Float(error)),
            _ => Err("write tokens, exact, first-token, first-line, or float with the error \
                      allowed, such as float:1e-6"
                .into()),
        }
    }
}

impl fmt::Display for CompareMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tokens => f.write_str("tokens"),
            Self::Exact => f.write_str("exact"),
            Self::FirstToken => f.write_str("first-token"),
            Self::FirstLine => f.write_str("first-line"),
            Self::Float(error) | Self::NestedFloat(error) => write!(f, "float:{error:e}"),
            Self::Kattis(Leeway { absolute, relative, minds_spacing }) => {
                f.write_str(if *minds_spacing { "kattis, with spacing" } else { "kattis" })?;
                absolute.iter().try_for_each(|error| write!(f, ", absolute {error:e}"))?;
                relative.iter().try_for_each(|error| write!(f, ", relative {error:e}"))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Comparison {
    pub mode: CompareMode,
    pub ignore_case: bool,
}

/// Where two outputs first differ. A range is empty where that output has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Difference {
    pub expected: Range<usize>,
    pub output: Range<usize>,
}

impl Comparison {
    pub fn matches(&self, expected: &[u8], output: &[u8]) -> bool {
        expected == output || self.difference(expected, output).is_none()
    }

    /// The start of an output that is compared.
    pub fn part<'o>(&self, output: &'o [u8]) -> &'o [u8] {
        let first = || next_token(output, after_the_mark(output)).end;
        match self.mode {
            CompareMode::FirstToken => &output[..first()],
            CompareMode::FirstLine => {
                let rest = output[first()..].iter().take_while(|byte| !b"\r\n".contains(byte));
                &output[..first() + rest.count()]
            }
            _ => output,
        }
    }

    pub fn difference(&self, expected: &[u8], output: &[u8]) -> Option<Difference> {
        if let CompareMode::Kattis(leeway) = self.mode {
            return self.kattis_difference(leeway, expected, output);
        }
        let in_tokens = self.token_difference(self.part(expected), self.part(output));
        if self.mode != CompareMode::Exact || in_tokens.is_some() {
            return in_tokens;
        }
        let is_same =
            |(a, b): &(&u8, &u8)| a == b || (self.ignore_case && a.eq_ignore_ascii_case(b));
        let at = expected.iter().zip(output).take_while(is_same).count();
        let byte = |bytes: &[u8]| at..(at + 1).min(bytes.len());
        (at < expected.len().max(output.len()))
            .then(|| Difference { expected: byte(expected), output: byte(output) })
    }

    fn token_difference(&self, expected: &[u8], output: &[u8]) -> Option<Difference> {
        let (mut wanted, mut got) = (0..after_the_mark(expected), 0..after_the_mark(output));
        loop {
            (wanted, got) = (next_token(expected, wanted.end), next_token(output, got.end));
            if wanted.is_empty() && got.is_empty() {
                return None;
            }
            if !self.tokens_match(&expected[wanted.clone()], &output[got.clone()]) {
                return Some(Difference { expected: wanted, output: got });
            }
        }
    }

    /// To Kattis a vertical tab is a space, and a byte-order mark is part of a token.
    fn kattis_difference(
        &self,
        leeway: Leeway,
        expected: &[u8],
        output: &[u8],
    ) -> Option<Difference> {
        let gap_and_token = |bytes: &[u8], from: usize| {
            let is_space = |byte: &&u8| byte.is_ascii_whitespace() || **byte == b'\x0b';
            let start = from + bytes[from..].iter().take_while(is_space).count();
            (
                from..start,
                start..start + bytes[start..].iter().take_while(|it| !is_space(it)).count(),
            )
        };
        let (mut ends, mut in_spacing) = ((0, 0), None);
        loop {
            let (wanted_gap, wanted) = gap_and_token(expected, ends.0);
            let (gap, got) = gap_and_token(output, ends.1);
            if !self.tokens_match(&expected[wanted.clone()], &output[got.clone()]) {
                return Some(Difference { expected: wanted, output: got });
            }
            if leeway.minds_spacing && expected[wanted_gap.clone()] != output[gap.clone()] {
                let pairs = expected[wanted_gap].iter().zip(&output[gap]);
                let same = pairs.take_while(|(a, b)| a == b).count();
                let byte =
                    |bytes: &[u8], from: usize| from + same..(from + same + 1).min(bytes.len());
                let (expected, output) = (byte(expected, ends.0), byte(output, ends.1));
                in_spacing.get_or_insert(Difference { expected, output });
            }
            if wanted.is_empty() {
                return in_spacing;
            }
            ends = (wanted.end, got.end);
        }
    }

    fn tokens_match(&self, wanted: &[u8], got: &[u8]) -> bool {
        if wanted == got || (self.ignore_case && wanted.eq_ignore_ascii_case(got)) {
            return true;
        }
        if let CompareMode::NestedFloat(error) = self.mode {
            let plain = Self { mode: CompareMode::Float(error), ..*self };
            let is_mark = |byte: &u8| PUNCTUATION.contains(byte);
            let [wanted, got] = [wanted, got]
                .map(|token| Vec::from_iter(token.chunk_by(|a, b| is_mark(a) == is_mark(b))));
            return wanted.len() == got.len()
                && wanted.iter().zip(got).all(|(wanted, got)| plain.tokens_match(wanted, got));
        }
        let error = match self.mode {
            CompareMode::Float(error) => error,
            CompareMode::Kattis(leeway) => return leeway.allows(wanted, got),
            _ => return false,
        };
        if let (Some(wanted), Some(got)) = (integer(wanted), integer(got)) {
            return wanted == got;
        }
        let (Some(a), Some(b)) = (real(wanted), real(got)) else { return false };
        if a.is_finite() && b.is_finite() {
            // The slack keeps 0.000001 against 0.000002 within 1e-6, whatever binary rounding does.
            return (a - b).abs() <= (error + f64::EPSILON) * a.abs().max(1.0);
        }
        let is_word = |token: &[u8]| !token.iter().any(u8::is_ascii_digit);
        is_word(wanted) && is_word(got) && (a == b || (a.is_nan() && b.is_nan()))
    }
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

fn after_the_mark(bytes: &[u8]) -> usize {
    BYTE_ORDER_MARK.len() * usize::from(bytes.starts_with(BYTE_ORDER_MARK))
}

/// The first token at or after `from`; or, if there is none, an empty range at `from`.
fn next_token(bytes: &[u8], from: usize) -> Range<usize> {
    let Some(gap) = bytes[from..].iter().position(|byte| !byte.is_ascii_whitespace()) else {
        return from..from;
    };
    let start = from + gap;
    let len = bytes[start..].iter().position(u8::is_ascii_whitespace);
    start..len.map_or(bytes.len(), |len| start + len)
}

fn real(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// Whether an integer of any length is negative, and its digits without leading zeros.
fn integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let digits = token.strip_prefix(b"-").or(token.strip_prefix(b"+")).unwrap_or(token);
    let significant = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
        .then(|| (token[0] == b'-' && !significant.is_empty(), significant))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(mode: &str, expected: &str, output: &str) -> bool {
        let comparison = Comparison { mode: mode.parse().unwrap(), ignore_case: false };
        comparison.matches(expected.as_bytes(), output.as_bytes())
    }

    #[test]
    fn tokens_ignore_spacing_and_nothing_else() {
        assert!(matches("tokens", "1 2\n", "\u{feff}1\t2 \r\n\n"));
        assert!(matches("tokens", "", "\n"));
        for output in ["1", "1 2 3", "12", "1 02", ""] {
            assert!(!matches("tokens", "1 2\n", output), "{output}");
        }
    }

    #[test]
    fn the_first_token_or_line_is_compared_alone() {
        assert!(matches("first-token", "YES 1 2\n", "\u{feff}\n YES\n3"));
        assert!(matches("first-line", "2 5\n1 2\n", "\n2  5 \r\n7"));
        assert!(matches("first-line", "YES", "YES\n1 2\n") && matches("first-token", "", "\n"));
        for output in ["", "2", "2\n5\n", "2 5 1\n2\n", "2 50\n"] {
            assert!(!matches("first-line", "2 5\n1 2\n", output), "{output}");
        }
        for output in ["", "YES1", "NO YES"] {
            assert!(!matches("first-token", "YES 1\n", output), "{output}");
        }
    }

    #[test]
    fn reals_may_be_off_by_an_absolute_or_a_relative_error() {
        let cases = [
            ("0.000001", "0.000002", true),
            ("0.000001", "0.0000021", false),
            ("1000000000.0", "1000000900", true),
            ("1000000000.0", "1000001100", false),
            ("1000000000", "1000000001", false),
            ("0", "-0", true),
            ("1", "1.0000001", true),
            ("nan", "-nan", true),
            ("nan", "1.0", false),
            ("1.0", "nan", false),
            ("inf", "inf", true),
            ("inf", "-inf", false),
            ("inf", "1e999", false),
            ("inf", "1e300", false),
            ("YES", "yes", false),
        ];
        for (expected, output, is_right) in cases {
            assert_eq!(matches("float:1e-6", expected, output), is_right, "{expected} {output}");
        }
    }

    #[test]
    fn kattis_has_two_errors_and_takes_integers_as_reals() {
        let takes = |absolute, relative, minds_spacing, expected: &str, output: &str| {
            let mode = CompareMode::Kattis(Leeway { absolute, relative, minds_spacing });
            Comparison { mode, ignore_case: true }.matches(expected.as_bytes(), output.as_bytes())
        };
        let plain = |expected, output| takes(None, None, false, expected, output);
        assert!(plain("Yes 1\n", " yES\x0b1") && !plain("1", "1.0") && !plain("1", "\u{feff}1"));
        assert!(!plain("1 2", "1") && !plain("1", "1 2") && plain("", "\n"));
        let absolute = |expected, output| takes(Some(1.0), None, false, expected, output);
        assert!(absolute("100", "101") && absolute("0", "+.1e1") && !absolute("100", "102"));
        assert!(!absolute("1", "nan") && !absolute("inf", "infinity") && absolute("inf", "INF"));
        let relative = |expected, output| takes(None, Some(0.1), false, expected, output);
        assert!(relative("-100", "-109") && !relative("0", "0.01") && !relative("100", "111"));
        let spaced = |expected, output| takes(Some(1.0), None, true, expected, output);
        assert!(spaced("1 a\n", "1.5 A\n") && !spaced("1 a\n", "1  a\n") && !spaced("1\n", "1"));
    }

    #[test]
    fn an_invisible_difference_is_put_into_words() {
        let exact = Comparison { mode: CompareMode::Exact, ignore_case: false };
        let describe = |expected: &[u8], output: &[u8]| {
            exact.difference(expected, output).unwrap().describe(expected, output)
        };
        assert_eq!(
            describe(b"1\n", b"1 \n"),
            "line 1: expected a line break, got a space (only the spacing differs)"
        );
        assert_eq!(describe(b"1\n2\n", b"1\n2\0\n"), "line 2: expected `2`, got `2\\x00`");
    }
}
