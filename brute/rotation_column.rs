//! Tries every permutation: writes down its rotations, sorts them and reads the last column.

use gainsay::Input;

use crate::setup::bundled::joined;

pub const LIMIT: &str = "n <= 10";

pub fn solve(input: &Input) -> String {
    let n: usize = input.get("n");
    let start: Vec<usize> = input.get("r");
    let mut best: Option<Vec<usize>> = None;
    let (mut twice, mut rotations, mut column) = (Vec::<usize>::new(), Vec::new(), Vec::new());
    each_order(&mut (1..=n).collect::<Vec<_>>(), 0, &mut |permutation| {
        // Each rotation is a window of the permutation written twice.
        twice.clear();
        twice.extend(permutation.iter().chain(permutation));
        rotations.clear();
        rotations.extend(0..n);
        rotations.sort_unstable_by_key(|&shift| &twice[shift..shift + n]);
        column.clear();
        column.extend(rotations.iter().map(|shift| twice[shift + n - 1]));
        if column.starts_with(&start) && best.as_ref().is_none_or(|best| column < *best) {
            best = Some(column.clone());
        }
    });
    best.map_or_else(|| "Chybny vstup\n".to_owned(), |column| joined(column, '\n'))
}

/// Visits every order of the items that leaves the first `fixed` where they are.
fn each_order(items: &mut [usize], fixed: usize, visit: &mut impl FnMut(&[usize])) {
    if fixed == items.len() {
        return visit(items);
    }
    for next in fixed..items.len() {
        items.swap(fixed, next);
        each_order(items, fixed + 1, visit);
        items.swap(fixed, next);
    }
}
