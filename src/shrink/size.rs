//! What "smaller" means.

/// Fewer tokens, then fewer bytes, then values nearer zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct InputSize {
    pub tokens: usize,
    pub bytes: usize,
    magnitude: u128,
}

pub(crate) fn input_size(input: &[u8]) -> InputSize {
    let mut size = InputSize { tokens: 0, bytes: input.len(), magnitude: 0 };
    for token in crate::text::tokens(input) {
        size.tokens += 1;
        size.magnitude += magnitude(token);
    }
    size
}

/// A number's digits as a whole number. For any other token, the sum of the numbers in it, as in
/// `07:30`, and of its other bytes.
fn magnitude(token: &[u8]) -> u128 {
    number(token).unwrap_or_else(|| {
        let runs = token.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| number(run).unwrap_or_else(|| run.iter().map(|&it| u128::from(it)).sum()))
            .sum()
    })
}

fn number(text: &[u8]) -> Option<u128> {
    let number = text.iter().filter(|byte| !b"-.".contains(byte)).try_fold(0, |sum: u128, byte| {
        (byte.is_ascii_digit() && sum < 1 << 96).then(|| sum * 10 + u128::from(byte - b'0'))
    });
    number.filter(|_| text.iter().any(u8::is_ascii_digit))
}
