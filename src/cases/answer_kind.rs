//! What an answer is like, so coarsely that the rare ones stand out.

use crate::spec::scramble;
use crate::text::tokens;

/// Of a long answer, only the start is looked at.
const MOST_BYTES: usize = 512;

/// Answers are of one kind if they are about as long, have the same sorts of token, and their
/// longest numbers are about as large.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct AnswerKind(u32);

impl AnswerKind {
    pub fn of(answer: &[u8]) -> Self {
        let start = &answer[..answer.len().min(MOST_BYTES)];
        let (mut count, mut sorts, mut largest) = (0_u64, 0_u64, 0);
        for token in tokens(start) {
            let (sort, size) = sort_and_size(token);
            count += 1;
            sorts |= 1 << sort;
            largest = largest.max(size);
        }
        let length = u64::from((count + 1).ilog2());
        Self(scramble(scramble(sorts) ^ largest << 8 ^ length) as u32)
    }
}

/// The sort is below 64. For a word, the size is how many different characters it has.
fn sort_and_size(token: &[u8]) -> (u64, u64) {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let is_negative = u64::from(unsigned.len() < token.len());
    if !unsigned.first().is_some_and(u8::is_ascii_digit) {
        let letters = token.iter().fold(0_u64, |set, letter| set | 1 << (letter % 64));
        let sort = u64::from(token[0]) << 8 | u64::from(token.len().ilog2());
        return (4 + scramble(sort) % 60, letters.count_ones().into());
    }
    let digits = unsigned.iter().take_while(|digit| digit.is_ascii_digit());
    let whole = digits
        .fold(0_u64, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
    let size = match whole {
        ..8 => whole,
        8..1024 => 5 + u64::from(whole.ilog2()),
        _ => 13 + u64::from(whole.ilog2() / 4),
    };
    (2 * is_negative + u64::from(whole == 0), size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_differ_in_kind_by_word_sign_size_and_length() {
        let kind = |answer: &str| AnswerKind::of(answer.as_bytes());
        let unlike =
            ["Yes", "No", "-1", "0", "1", "1000", "9999999999", "1 1 1 1", "aab", "abc", ""];
        for (at, answer) in unlike.iter().enumerate() {
            assert!(unlike[..at].iter().all(|other| kind(other) != kind(answer)), "{answer}");
        }
        assert_eq!(kind("700\n"), kind("900"));
        assert_eq!(kind("Yes\nNo\nNo\n"), kind("No\nYes\nYes\n"));
    }
}
