//! Properties of random specs.

use std::cell::Cell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::spec::{CaseSeed, Spec};

pub(crate) fn seeded_runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

/// A spec in which every value is from 0 to `top`. Some have no input, and are refused.
pub(crate) fn random_spec(top: u32) -> impl Strategy<Value = String> {
    let some =
        |clauses: &'static [&str]| subsequence(clauses, 0..=2).prop_map(|chosen| chosen.join("; "));
    let header = some(&[
        "1 <= n",
        "k <= n",
        "n < k",
        "n != k",
        "n * k <= TOP",
        "n % 2 == 0",
        "n + k >= 2",
        "power_of_two(n)",
        "prime(k)",
    ]);
    let count = || select(&["n", "k", "n-1", "2", "n+k", "min(n, k)"][..]);
    let on_array = some(&[
        "1 <= a",
        "a <= n",
        "a < k",
        "a != k",
        "distinct(a)",
        "distinct(k, a)",
        "sorted(a)",
        "increasing(a)",
        "permutation(a)",
        "sum(a) <= TOP",
        "sum(a) == k",
        "sum(a) >= n",
        "count(a, 0) == 1",
        "count(a, k) <= 1",
        "a[1] == 0",
        "a[i] <= a[i-1] + 1",
        "a[i] != a[i+1]",
        "a[i] < i",
        "a == 0 or a >= n",
        "max(a) == k",
        "a % 2 == 1",
        "a[i] > a[i+1]",
    ]);
    let on_round = || {
        some(&[
            "x <= y",
            "x < y",
            "x != y",
            "1 <= x, y <= n",
            "x + y <= k",
            "prev(y) < x",
            "prev(x) >= x",
            "abs(x - y) <= 1",
            "x * y <= n",
        ])
    };
    let on_repeat = some(&[
        "distinct(x)",
        "distinct(x, y)",
        "distinct((x, y))",
        "sum(x) <= TOP",
        "sum(x) + sum(y) <= TOP",
        "sum(x * y) <= k",
        "sum(y) == n",
        "sorted(x)",
        "tree(n, x, y)",
        "graph(n, x, y, simple)",
        "graph(n, x, y, connected, from0)",
        "graph(n, x, y, directed, acyclic)",
        "graph(n, x, y, bipartite)",
    ]);
    let body = prop_oneof![
        3 => (count(), on_array.clone()).prop_map(|(count, more)| format!("a[{count}] | 0 <= a <= TOP; {more}")),
        3 => (count(), on_repeat, on_round()).prop_map(|(count, all, each)| format!("repeat {count} | {all}\n  x y | 0 <= x, y <= TOP; {each}")),
        1 => (on_array.clone(), select(&["a <= b", "a < b", "a != b", "a + b <= n"][..]))
            .prop_map(|(more, tie)| format!("a[n] | 0 <= a <= TOP; {more}\nb[n] | 0 <= b <= TOP; {tie}")),
        1 => (some(&["sum(m) <= TOP", "sum(a) <= TOP", "sum(m) == k", "distinct(a)", "count(a, 1) == 1"]), on_array)
            .prop_map(|(all, more)| format!("repeat n | {all}\n  m | 0 <= m <= TOP\n  a[m] | 0 <= a <= TOP; {more}")),
        1 => (some(&["count(1) >= 1", "count(2) <= 1", "sum(x) <= k", "distinct(x)"]), on_round())
            .prop_map(|(all, each)| format!("repeat n | {all}\n  either\n    1 x | 0 <= x < k\n    2 x y | 0 <= x, y <= TOP; {each}")),
        1 => on_round().prop_map(|each| format!("repeat hidden t | 0 <= t <= n\n  x y | 0 <= x, y <= TOP; {each}\n0 0")),
    ];
    (header, body).prop_map(move |(header, body)| {
        format!("n k | 0 <= n, k <= TOP; {header}\n{body}").replace("TOP", &top.to_string())
    })
}

#[test]
fn every_generated_case_is_valid_and_reads_back_as_it_was_written() {
    let (generated, missed) = (Cell::new(0), Cell::new(0));
    let check = |(text, randomness): (String, u64)| {
        let Ok(spec) = Spec::compile("random", &text, "") else { return Ok(()) };
        let mut generator = spec.generator();
        for (step, size) in (0..).zip([1, 2, 3, 5, 8, 8, 13, 40]) {
            let mut input = Vec::new();
            if generator.write(CaseSeed::g1(size, randomness / 2 + 37 * step), &mut input).is_err()
            {
                missed.set(missed.get() + 1);
                continue;
            }
            prop_assert_eq!(spec.read(&input).map(|case| spec.write(&case)), Ok(input));
            generated.set(generated.get() + 1);
        }
        Ok(())
    };
    seeded_runner(300).run(&(random_spec(40), any::<u64>()), check).unwrap();
    assert!(
        generated.get() > 1500 && missed.get() * 50 < generated.get(),
        "{generated:?} {missed:?}"
    );
}

/// Every valid input of up to `tokens` digits from 0 to 2, found with the reader alone.
fn by_trial(spec: &Spec, prefix: String, tokens: usize, found: &mut BTreeSet<Vec<u8>>) {
    match spec.read(prefix.as_bytes()) {
        Ok(case) => drop(found.insert(spec.write(&case))),
        Err(error) if !error.message.contains("cut short") && !spec.text().contains("hidden") => {
            return;
        }
        Err(_) => {}
    }
    for digit in (0..=2).filter(|_| tokens > 0) {
        by_trial(spec, format!("{prefix} {digit}"), tokens - 1, found);
    }
}

#[test]
fn enumeration_has_no_repeats_or_gaps() {
    let compared = Cell::new(0);
    let check = |text: String| {
        let Ok(spec) = Spec::compile("random", &text, "") else { return Ok(()) };
        let is_short = |input: &Vec<u8>| super::token_count(input) <= 8;
        let mut listed: Vec<_> = spec.enumerate().flatten().take_while(is_short).collect();
        let mut expected = BTreeSet::new();
        by_trial(&spec, String::new(), 8, &mut expected);
        listed.sort();
        let odd = expected.symmetric_difference(&listed.iter().cloned().collect()).next().cloned();
        prop_assert_eq!(odd.map(String::from_utf8), None);
        prop_assert_eq!(listed.len(), expected.len());
        compared.set(compared.get() + listed.len());
        Ok(())
    };
    seeded_runner(300).run(&random_spec(2), check).unwrap();
    assert!(compared.get() > 3000, "{compared:?}");
}
