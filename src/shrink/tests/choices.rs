//! Shrinking a Python generator's choices.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use super::Each;
use crate::program::{BuildOptions, Call, Cancel, Limits, Program, ProgramSource, Toolchain};
use crate::shrink::{Effort, Reduction, by_choices};

/// Builds `command` in a folder that has `source` as `gen.py`.
fn build(command: &str, source: &str) -> (TempDir, Program) {
    let (folder, toolchain) = (TempDir::new().unwrap(), Toolchain::new(&BTreeMap::new()).unwrap());
    std::fs::write(folder.path().join("gen.py"), source).unwrap();
    let source = ProgramSource::parse(command, folder.path(), &toolchain).unwrap();
    let options = BuildOptions { generator: true, ..Default::default() };
    (folder, Program::build(&source, &toolchain, &options).unwrap())
}

fn numbers(input: &[u8]) -> Vec<i64> {
    crate::spec::tests::numbers(std::str::from_utf8(input).unwrap())
}

fn generate(generator: &Program, seed: u64) -> Vec<u8> {
    let call = Call { seed: Some(seed), ..Call::default() };
    let limits = Limits { time: Duration::from_secs(20), ..Limits::default() };
    generator.executor().run(&[call], &limits, &Cancel::default()).unwrap().remove(0).stdout
}

/// `None` if the generator could not be steered.
fn steer(
    generator: &Program,
    seed: u64,
    input: &[u8],
    fails: impl FnMut(&[u8]) -> Result<bool>,
) -> Option<Vec<u8>> {
    let (mut predicate, cancel) = (Each(fails), Cancel::default());
    let mut reduction = Reduction::new(input.to_vec(), &mut predicate, &cancel, Effort::Thorough);
    by_choices(&mut reduction, generator, seed).unwrap().then(|| reduction.into_best())
}

/// Shrinks the generator's first failing case.
fn shrink(source: &str, fails: impl Fn(&[i64]) -> bool) -> String {
    let (_folder, generator) = build("gen.py", source);
    let mut cases = (0..).map(|seed| (seed, generate(&generator, seed)));
    let (seed, input) = cases.find(|(_, input)| fails(&numbers(input))).unwrap();
    let mut seen = HashSet::new();
    let still_fails = |input: &[u8]| {
        assert!(seen.insert(input.to_vec()), "an input was tried twice");
        Ok(fails(&numbers(input)))
    };
    String::from_utf8(steer(&generator, seed, &input, still_fails).unwrap()).unwrap()
}

#[test]
fn an_array_shrinks_to_the_two_elements_that_matter() {
    requires!("python3");
    let source = "from random import *
n = randint(1, 60)
print(n)
print(*[randint(5, 1000) for _ in range(n)])";
    let fails = |all: &[i64]| all[1..].windows(2).any(|pair| pair[0] >= 700 && pair[1] < 100);
    assert_eq!(shrink(source, fails), "2\n700 5\n");
}

#[test]
fn a_tree_from_a_random_instance_shrinks_to_a_star() {
    requires!("python3");
    let source = "import random, sys
rng = random.Random(sys.argv[1])
def between(low, high): return low + int(rng.random() * (high - low + 1))
n = between(2, 40)
print(n, *[between(1, child - 1) for child in range(2, n + 1)])";
    let has_three_children =
        |all: &[i64], parent| all[1..].iter().filter(|&&it| it == parent).count() > 2;
    let fails = |all: &[i64]| (2..all[0]).any(|parent| has_three_children(all, parent));
    assert_eq!(shrink(source, fails), "5 1 2 2 2\n");
}

#[test]
fn a_generator_that_retries_its_draws_stays_valid() {
    requires!("python3");
    let source = "import random
a = b = random.randint(1, 1000)
while a == b: b = random.randint(1, 1000)
print(a, b)";
    assert_eq!(shrink(source, |_| true), "1 2\n");
}

#[test]
fn there_is_nothing_to_shrink_unless_python_prints_the_input_again() {
    requires!("python3");
    for (command, input) in [("gen.py", b"2\n"), ("echo", b"1\n")] {
        let (_folder, generator) = build(command, "print(1)");
        assert_eq!(steer(&generator, 1, input, |_| Ok(true)), None);
    }
}

#[test]
fn an_error_ends_the_shrink_with_the_best_so_far() {
    requires!("python3");
    let (_folder, generator) = build("gen.py", "import random\nprint(random.randint(1, 10**9))");
    let input = generate(&generator, 1);
    let shrunk = steer(&generator, 1, &input, |_| anyhow::bail!("the oracle crashed"));
    assert_eq!(shrunk, Some(input));
}
