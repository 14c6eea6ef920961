//! The test behind `prime(x)`.

/// With these bases, Miller and Rabin's test is exact for 64 bits.
const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// Below this, the first four are enough.
const FOUR_BASES_FAIL_AT: u128 = 3_215_031_751;

pub(crate) fn is_prime(value: i128) -> bool {
    let Ok(n @ 2..) = u64::try_from(value).map(u128::from) else { return false };
    if let Some(&factor) = BASES.iter().find(|&&base| n.is_multiple_of(base)) {
        return n == factor;
    }
    let twos = (n - 1).trailing_zeros();
    let passes = |&base: &u128| {
        let start = power(base, (n - 1) >> twos, n);
        let squares = std::iter::successors(Some(start), |x| Some(x * x % n));
        start == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    };
    BASES[..if n < FOUR_BASES_FAIL_AT { 4 } else { BASES.len() }].iter().all(passes)
}

fn power(base: u128, exponent: u128, modulus: u128) -> u128 {
    (0..=exponent.ilog2()).rev().fold(1, |result, bit| {
        let square = result * result % modulus;
        if exponent >> bit & 1 == 1 { square * base % modulus } else { square }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_another_implementation_around_strong_pseudoprimes() {
        let pseudoprimes =
            [25_326_001, 3_215_031_751, 341_550_071_728_321, 3_825_123_056_546_413_051];
        for middle in [5000, u64::MAX - 5000].into_iter().chain(pseudoprimes) {
            for n in middle - 5000..=middle + 5000 {
                assert_eq!(is_prime(n.into()), primal_check::miller_rabin(n), "{n}");
            }
        }
        assert!(!is_prime(-7));
    }
}
