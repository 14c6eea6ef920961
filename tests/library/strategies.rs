use gainsay::{Spec, Task};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};
use tempfile::tempdir;

use crate::{WINDOWS, best_window, first_window, saved_inputs};

fn least<S: Strategy>(
    strategy: S,
    max_shrink_iters: u32,
    holds: impl Fn(&S::Value) -> bool,
) -> S::Value {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    let config =
        ProptestConfig { rng_seed, failure_persistence, max_shrink_iters, ..Default::default() };
    let test = |value| if holds(&value) { Ok(()) } else { Err(TestCaseError::fail("")) };
    match TestRunner::new(config).run(&strategy, test) {
        Err(TestError::Fail(_, value)) => value,
        other => panic!("nothing failed: {other:?}"),
    }
}

#[test]
fn a_spec_is_a_strategy_that_shrinks_to_the_least_input() {
    let input =
        least(Spec::new(WINDOWS).unwrap(), 1024, |input| first_window(input) == best_window(input));
    assert_eq!(input.text(), "2 1\n1 2\n");
}

#[test]
fn the_strategies_beside_a_spec_shrink_too() {
    let strategy = (Spec::new(WINDOWS).unwrap(), 0..1000);
    let (input, x) = least(strategy, 10_000, |(input, x)| input.get::<usize>("n") < 3 || *x < 10);
    assert_eq!((input.text(), x), ("3 1\n1 1 1\n", 10));
}

#[test]
fn a_shrink_that_proptest_cuts_short_still_ends_on_a_failing_input() {
    for steps in 1..6 {
        let input = least(Spec::new(WINDOWS).unwrap(), steps, |input| input.get::<usize>("n") < 9);
        assert!(input.get::<usize>("n") >= 9);
    }
}

#[test]
fn a_strategy_of_ones_own_makes_and_shrinks_the_cases() {
    let corpus = tempdir().unwrap();
    let task = || {
        let lines = || (0..100_000).prop_map(|x| format!("{x}\n")).boxed();
        let task = Task::new("digits").strategy(lines).corpus(&corpus).seed(1).cases(300);
        task.oracle(|input| input.text().trim().len())
    };
    let error = task().solution(|input| input.text().trim().len().min(3)).run().unwrap_err();
    assert_eq!(error.input(), Some("1000\n"));
    assert_eq!(saved_inputs(&corpus), ["1000\n"]);
    assert_eq!(task().solution(|input| input.text().len() - 1).run().unwrap(), 300);
}

#[test]
fn beside_a_strategy_a_spec_names_the_values_and_refuses_invalid_ones() {
    let corpus = tempdir().unwrap();
    let task = |least: i32| {
        let pairs = move || (least..9, least..9).prop_map(|(x, y)| format!("2 1\n{x} {y}\n"));
        crate::windows(&corpus).strategy(pairs).cases(50)
    };
    let error = task(-9).solution(best_window).run().unwrap_err();
    assert!(error.to_string().contains("invalid input"), "{error}");
    assert_eq!(task(5).solution(first_window).run().unwrap_err().input(), Some("2 1\n1 2\n"));
}
