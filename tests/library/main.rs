//! The library, as a crate that depends on it sees it.

mod bundled;
mod challenge;
mod fuzzing;
mod in_cargo;
mod inputs;
mod stateful;
mod strategies;
mod tasks;
mod text_answers;
mod typed;
mod typed_cases;
mod wrong;

use std::fs;
use std::path::Path;

use gainsay::{Input, Task};

const WINDOWS: &str = "n k | 1 <= k <= n <= 2e5\na[n] | 1 <= a <= 1e9";

fn best_window(input: &Input) -> i64 {
    let a: Vec<i64> = input.get("a");
    a.windows(input.get("k")).map(|window| window.iter().sum()).max().unwrap()
}

fn first_window(input: &Input) -> i64 {
    input.get::<Vec<i64>>("a")[..input.get("k")].iter().sum()
}

/// A task that lacks only its solution.
fn windows(corpus: impl AsRef<Path>) -> Task {
    Task::new("windows").spec(WINDOWS).oracle(best_window).corpus(corpus).seed(1).cases(2000)
}

/// The contents of a folder's `.in` files, sorted.
fn saved_inputs(corpus: impl AsRef<Path>) -> Vec<String> {
    let paths = fs::read_dir(corpus).into_iter().flatten().map(|entry| entry.unwrap().path());
    let inputs = paths.filter(|path| path.extension().is_some_and(|extension| extension == "in"));
    let mut inputs: Vec<_> = inputs.map(|path| fs::read_to_string(path).unwrap()).collect();
    inputs.sort();
    inputs
}
