//! Structure in the values of the samples, where there is too much of it to be chance.

use std::collections::HashSet;

/// A pattern is believed if chance would give it less than once in 2 to this power.
pub(super) const CONVINCING_BITS: f64 = 4.0;

/// The value that these arrays start from, if each is a permutation.
pub(super) fn permutation_start(arrays: &[&[i128]]) -> Option<i128> {
    let starts_at = |start: i128| {
        arrays.iter().all(|array| {
            let mut sorted = array.to_vec();
            sorted.sort_unstable();
            sorted.into_iter().eq(start..start + array.len() as i128)
        })
    };
    [1, 0].into_iter().find(|&start| starts_at(start))
}

/// A statement's one sample is often `1 2 3`, whatever the task.
pub(super) fn are_shuffled(arrays: &[&[i128]]) -> bool {
    arrays.iter().any(|array| array.len() > 2 && !array.is_sorted()) && bits_of_order(arrays) > 6.0
}

pub(super) fn are_sorted(arrays: &[&[i128]]) -> bool {
    // People write small samples in order without meaning it, so this takes more than most.
    arrays.iter().all(|array| array.is_sorted()) && bits_of_order(arrays) > 2.0 * CONVINCING_BITS
}

/// Whether element `i`, counted from 2, always names one of the vertices before it.
pub(super) fn are_parents(arrays: &[&[i128]]) -> bool {
    let fits =
        |array: &&[i128]| (2..).zip(*array).all(|(vertex, parent)| (1..vertex).contains(parent));
    arrays.iter().all(fits) && bits_of_order(arrays) > CONVINCING_BITS
}

/// How unlikely any one order of the arrays' different values is.
fn bits_of_order(arrays: &[&[i128]]) -> f64 {
    let different = arrays.iter().map(|array| array.iter().collect::<HashSet<_>>().len());
    different.flat_map(|count| 1..=count).map(|factor| (factor as f64).log2()).sum()
}

pub(super) fn is_balanced(brackets: &str) -> bool {
    let step = |depth: usize, bracket| match bracket {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => None,
    };
    brackets.chars().try_fold(0, step) == Some(0)
}
