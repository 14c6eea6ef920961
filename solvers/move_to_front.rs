//! O(n + m). Moved items lie in the order of their last moves, and the rest keep their order below.

use gainsay::Input;

use crate::setup::bundled::joined;

pub fn solve(input: &Input) -> String {
    let n: usize = input.get("n");
    let moves: Vec<usize> = input.get("moves");
    let mut placed = vec![false; n + 1];
    let latest_first = moves.into_iter().rev().chain(1..=n);
    joined(latest_first.filter(|&item| !std::mem::replace(&mut placed[item], true)), ' ')
}
