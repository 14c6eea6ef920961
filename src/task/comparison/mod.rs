//! Compares an output with the answer.

mod difference;
mod kattis;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

pub(crate) use difference::{Difference, IGNORE_CASE_HINT};
pub(crate) use kattis::Leeway;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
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
