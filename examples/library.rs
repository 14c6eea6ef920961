//! Finds a bug in a Rust function, and shrinks the input: `cargo run --example library`.
//!
//! In a crate of your own, `main` would be a `#[test]`. It panics, as that test would.

use gainsay::{Input, Task};

const SPEC: &str = "
    n k  | 1 <= k <= n <= 2e5
    a[n] | -1e9 <= a <= 1e9
";

fn main() {
    Task::new("best-window").spec(SPEC).solution(fast).oracle(brute).check();
}

/// The largest sum of `k` neighbours. It never looks at the last window.
fn fast(input: &Input) -> i64 {
    let (k, a): (usize, Vec<i64>) = (input.get("k"), input.get("a"));
    let mut sum: i64 = a[..k].iter().sum();
    let mut best = sum;
    for end in k..a.len() - 1 {
        sum += a[end] - a[end - k];
        best = best.max(sum);
    }
    best
}

fn brute(input: &Input) -> i64 {
    let a: Vec<i64> = input.get("a");
    a.windows(input.get("k")).map(|window| window.iter().sum()).max().unwrap()
}
