//! O(n). In each round you meet the best of the block beside yours, which costs a bribe if anyone
//! in that block is stronger than you. Those to your right stand one place later than in the input.

use gainsay::Input;

use crate::setup::bundled::joined;

pub fn solve(input: &Input) -> String {
    let n: usize = input.get("n");
    let k: u32 = input.get("k");
    let others: Vec<u32> = input.get("others");

    let mut stronger_before = vec![0_u32; n];
    for (index, &strength) in others.iter().enumerate() {
        stronger_before[index + 1] = stronger_before[index] + u32::from(strength > k);
    }
    let cost = |from: usize, to: usize| usize::from(stronger_before[to] > stronger_before[from]);

    // From the final down: each block hands its bribes on to its two halves, 2n steps in all.
    let mut bribes = vec![0; n];
    let mut half = n / 2;
    while half > 0 {
        for left in (0..n).step_by(2 * half) {
            let right = left + half;
            bribes[right] = bribes[left] + cost(left, right);
            bribes[left] += cost(right - 1, right + half - 1);
        }
        half /= 2;
    }
    joined(bribes, ' ')
}
