//! The reader's way through the text: blanks, tokens, lines and numbers.

use super::Reader;
use crate::spec::limits;
use crate::spec::model::Presence;

/// So many fit an `i64`.
const MOST_DIGITS: usize = 18;

impl<'a> Reader<'a> {
    /// The text of a variable, and where it starts.
    #[inline]
    pub(super) fn text_of(&mut self, presence: Presence) -> (&'a [u8], usize) {
        if presence == Presence::Part {
            let place = self.parts.pop().unwrap_or_default();
            return (&self.input[place.clone()], place.start);
        }
        let len = self.token().len();
        let start = self.at - len;
        while presence == Presence::RestOfLine && self.next_line().is_none() {
            self.token();
        }
        (&self.input[start..self.at], start)
    }

    #[inline]
    pub(super) fn token(&mut self) -> &'a [u8] {
        let rest = &self.input[self.at..];
        let start = rest.iter().position(|&byte| !is_blank(byte)).unwrap_or(rest.len());
        let len =
            rest[start..].iter().position(|&byte| is_blank(byte)).unwrap_or(rest.len() - start);
        self.at += start + len;
        &rest[start..start + len]
    }

    /// Passes the next token if it is a whole number, and gives that.
    #[inline(always)]
    pub(super) fn integer(&mut self) -> Option<i128> {
        // In one sweep, for the usual few digits after at most one space.
        let start = self.at + usize::from(self.input.get(self.at) == Some(&b' '));
        let mut value = 0;
        for (len, &byte) in self.input[start..].iter().take(MOST_DIGITS).enumerate() {
            if byte.is_ascii_digit() {
                value = value * 10 + i64::from(byte - b'0');
            } else if len > 0 && is_blank(byte) {
                self.at = start + len;
                return Some(value.into());
            } else {
                break;
            }
        }
        self.any_integer()
    }

    #[inline(never)]
    fn any_integer(&mut self) -> Option<i128> {
        let mut ahead = Reader::at(self.input, self.source, self.at);
        number(ahead.token(), 0).inspect(|_| self.at = ahead.at)
    }

    pub(super) fn comes_next<'t>(&self, literals: impl IntoIterator<Item = &'t String>) -> bool {
        self.after(literals).is_some()
    }

    /// A reader that has passed these tokens, if they come next.
    pub(super) fn after<'t>(&self, literals: impl IntoIterator<Item = &'t String>) -> Option<Self> {
        let mut ahead = Reader::at(self.input, self.source, self.at);
        literals.into_iter().all(|literal| ahead.token() == literal.as_bytes()).then_some(ahead)
    }

    /// Where the next line starts, if nothing more is on this one.
    pub(super) fn next_line(&self) -> Option<usize> {
        match self.input[self.at..].iter().position(|&byte| byte == b'\n' || !is_blank(byte)) {
            Some(blanks) => (self.input[self.at + blanks] == b'\n').then_some(self.at + blanks + 1),
            None => Some(self.input.len()),
        }
    }
}

pub(super) fn is_blank(byte: u8) -> bool {
    // 0x1a ends some DOS files.
    matches!(byte, b' ' | b'\t'..=b'\r' | 0x1a)
}

/// The start of the last token before `position`.
pub(super) fn token_start(input: &[u8], position: usize) -> usize {
    let end = input[..position].iter().rposition(|&byte| !is_blank(byte)).unwrap_or(0);
    input[..end].iter().rposition(|&byte| is_blank(byte)).map_or(0, |blank| blank + 1)
}

/// A number, in units of its last decimal place.
#[inline]
pub(in crate::spec) fn number(token: &[u8], decimals: u32) -> Option<i128> {
    let (sign, digits) = match token {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    if decimals == 0 && (1..=MOST_DIGITS).contains(&digits.len()) {
        let next = |sum: i64, digit: &u8| {
            digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0'))
        };
        return digits.iter().try_fold(0, next).map(|value| (sign * value).into());
    }
    let text = std::str::from_utf8(digits).ok()?;
    let (whole, fraction) = text.split_once('.').filter(|_| decimals > 0).unwrap_or((text, ""));
    let (fraction, width) = (fraction.trim_end_matches('0'), decimals as usize);
    let units = format!("{whole}{fraction:0<width$}");
    let well_formed =
        !whole.is_empty() && fraction.len() <= width && units.bytes().all(|b| b.is_ascii_digit());
    // One that is too long to hold breaks its limits like any other.
    well_formed
        .then(|| i128::from(sign) * units.parse().unwrap_or(i128::MAX).min(limits::VALUE + 1))
}
