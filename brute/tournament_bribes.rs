//! Plays the whole tournament for each place.

use gainsay::Input;

use crate::setup::bundled::joined;

pub const LIMIT: &str = "n <= 2^14";

pub fn solve(input: &Input) -> String {
    let you: u32 = input.get("k");
    let others: Vec<u32> = input.get("others");
    let bribes_from = |place: usize| {
        let row = [&others[..place], &[you], &others[place..]].concat();
        play(row, you)
    };
    joined((0..input.get("n")).map(bribes_from), ' ')
}

/// The bribes that you pay. All strengths differ, so yours tells you from the others.
fn play(mut row: Vec<u32>, you: u32) -> usize {
    let mut bribes = 0;
    while row.len() > 1 {
        let matches = row.len() / 2;
        for index in 0..matches {
            let (left, right) = (row[2 * index], row[2 * index + 1]);
            let mut winner = left.max(right);
            if (left == you || right == you) && winner != you {
                bribes += 1;
                winner = you;
            }
            row[index] = winner;
        }
        row.truncate(matches);
    }
    bribes
}
