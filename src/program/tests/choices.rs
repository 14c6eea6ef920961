//! Shrinking a Python generator's choices.

use super::*;
use crate::shrink::choices::shrink_choices;

fn numbers(input: &[u8]) -> Vec<i64> {
    text(input).split_whitespace().map(|token| token.parse().unwrap()).collect()
}

fn generate(generator: &Program, seed: u64) -> Vec<u8> {
    let call = Call { seed: Some(seed), ..Call::default() };
    run_all(&mut *generator.executor(), &[call], &patient()).remove(0).stdout
}

/// Shrinks the generator's first failing case.
fn shrink(source: &str, fails: impl Fn(&[i64]) -> bool) -> String {
    let task = Task::with(&[("gen.py", source)]);
    let generator = task.build_generator("gen.py");
    let mut cases = (0..).map(|seed| (seed, generate(&generator, seed)));
    let (seed, input) = cases.find(|(_, input)| fails(&numbers(input))).unwrap();
    let mut seen = std::collections::HashSet::new();
    let mut still_fails = |input: &[u8]| {
        assert!(seen.insert(input.to_vec()), "an input was tried twice");
        Ok(fails(&numbers(input)))
    };
    let shrunk = shrink_choices(&generator, seed, &input, &Cancel::default(), &mut still_fails);
    text(&shrunk.unwrap().unwrap())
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
    let task = Task::with(&[("gen.py", "print(1)")]);
    for (command, input) in [("gen.py", b"2\n"), ("echo", b"1\n")] {
        let generator = task.build_generator(command);
        let shrunk = shrink_choices(&generator, 1, input, &Cancel::default(), &mut |_| Ok(true));
        assert_eq!(shrunk.unwrap(), None);
    }
}

#[test]
fn an_error_ends_the_shrink_with_the_best_so_far() {
    requires!("python3");
    let task = Task::with(&[("gen.py", "import random\nprint(random.randint(1, 10**9))")]);
    let generator = task.build_generator("gen.py");
    let input = generate(&generator, 1);
    let mut broken = |_: &[u8]| anyhow::bail!("the oracle crashed");
    let shrunk = shrink_choices(&generator, 1, &input, &Cancel::default(), &mut broken);
    assert_eq!(shrunk.unwrap(), Some(input));
}
