//! O(n). The rotation that starts with `i` sorts into row `i`, and ends with the number before `i`.
//! So R is possible exactly when the links `i → R[i]` form one cycle through all of 1..n.

use gainsay::Input;

use crate::setup::bundled::joined;

pub fn solve(input: &Input) -> String {
    match complete(input.get("n"), input.get("r")) {
        Some(column) => joined(column, '\n'),
        None => "Chybny vstup\n".to_owned(),
    }
}

fn complete(n: usize, mut column: Vec<usize>) -> Option<Vec<usize>> {
    // The links so far form paths. Each end of a path knows the other end.
    let mut other_end: Vec<usize> = (0..=n).collect();
    let mut used = vec![false; n + 1];
    // The two least unused values. At most one value is barred, so one of these will do.
    let (mut least, mut second) = (1, 2);
    for row in 1..=n {
        let start = other_end[row];
        let closes_early = |value: usize| value == start && row < n;
        if row > column.len() {
            while used[least] {
                least += 1;
            }
            second = second.max(least + 1);
            while second <= n && used[second] {
                second += 1;
            }
            column.push(if closes_early(least) { second } else { least });
        }
        let value = column[row - 1];
        if used[value] || closes_early(value) {
            return None;
        }
        used[value] = true;
        let end = other_end[value];
        other_end[start] = end;
        other_end[end] = start;
    }
    Some(column)
}
