//! Compares as the default output validator of a Kattis package does.

use super::{Comparison, Difference, real};

/// What it lets pass. With either error, integers are reals too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Leeway {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    pub minds_spacing: bool,
}

impl Leeway {
    pub(super) fn allows(&self, wanted: &[u8], got: &[u8]) -> bool {
        let finite = |token| real(token).filter(|it| it.is_finite());
        finite(wanted).zip(finite(got)).is_some_and(|(wanted, got)| {
            let errors = [self.absolute, self.relative.map(|error| error * wanted.abs())];
            errors.into_iter().flatten().any(|error| (wanted - got).abs() <= error)
        })
    }
}

impl Comparison {
    /// To Kattis a vertical tab is a space, and a byte-order mark is part of a token.
    pub(super) fn kattis_difference(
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
}
