//! Does each move on a list.

use gainsay::Input;

use crate::setup::bundled::joined;

pub const LIMIT: &str = "n, m <= 20000";

pub fn solve(input: &Input) -> String {
    let mut stack: Vec<usize> = (1..=input.get("n")).collect();
    for moved in input.get::<Vec<usize>>("moves") {
        stack.retain(|&item| item != moved);
        stack.insert(0, moved);
    }
    joined(stack, ' ')
}
