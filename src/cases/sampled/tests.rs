use std::collections::HashSet;

use super::*;
use crate::cases::{AnswerKind, Drawn, Fate};
use crate::spec::tests::{self, assert_valid, spec as compile};
use crate::vocabulary::Origin;

const SPECS: [&str; 5] = [
    "n k | 1 <= k <= n <= 500\na[n] | -1e9 <= a <= 1e9",
    "n | 2 <= n <= 1e5\nrepeat n - 1 | tree(n, u, v)\n    u v",
    "t | 1 <= t <= 100\nrepeat t\n    s | s in [a-z]; 1 <= len(s) <= 40",
    "n | 1 <= n <= 40\np[n] | permutation(p)",
    "a b | 1 <= a < b <= 60",
];

/// The cases of so many indices, from a worker that draws up to `ahead` before it tells of any.
fn run(source: &Sampled, indices: u64, ahead: u64, answer: impl Fn(&[u8]) -> String) -> Vec<Case> {
    let (mut cursor, mut cases, mut index) = (source.cursor(Pace::Fast), Vec::new(), 0);
    let mut seen = HashSet::new();
    while index < indices {
        let end = indices.min(index + ahead).min(source.horizon());
        let is_small = |cell: crate::cases::Cell, _| cell.size < 32;
        for drawn in cursor.draw(index..end, &is_small, &Cancel::default()).unwrap() {
            let mut result = CaseResult { fate: Fate::Thinned, ..CaseResult::default() };
            if let Drawn::Case(case) = drawn {
                let answer = AnswerKind::of(answer(&case.input).as_bytes());
                let Case { size, cell, parent, .. } = case;
                let fate =
                    if seen.insert(case.input.clone()) { Fate::Compared } else { Fate::Repeat };
                result = CaseResult { fate, size, cell, answer, parent, ..CaseResult::default() };
                cases.push(case);
            }
            source.learn(index, &result);
            index += 1;
        }
    }
    cases
}

fn length(input: &[u8]) -> String {
    input.len().to_string()
}

fn numbers(input: &[u8]) -> Vec<i64> {
    tests::numbers(str::from_utf8(input).unwrap())
}

#[test]
fn every_strand_gives_valid_cases_however_far_a_worker_runs_ahead() {
    let hints =
        Hints { numbers: vec![17, 1 << 30], words: vec!["word".into()], inputs: Vec::new() };
    for spec in SPECS.map(compile) {
        let source = || Sampled::new(&spec, &hints, Stream { seed: 5, ..Stream::default() });
        let [near, far] = [1, 1000].map(|ahead| run(&source(), 3000, ahead, length));
        assert!(near.iter().map(|it| &it.input).eq(far.iter().map(|it| &it.input)), "{spec:?}");
        near.iter().for_each(|case| assert_valid(&spec, &case.input));
        let derived = near.iter().filter(|case| matches!(case.origin, Origin::Derived(_)));
        assert!(derived.count() > 100, "{spec:?}");
    }
}

#[test]
fn rare_answers_lead_further_than_chance_does() {
    const COMBINATION: [i64; 12] = [3, 1, 4, 1, 5, 2, 6, 5, 3, 5, 6, 2];
    let spec = compile("n | 1 <= n <= 12\na[n] | 1 <= a <= 6");
    let right = |input: &[u8]| {
        numbers(input)[1..].iter().zip(COMBINATION).take_while(|(a, b)| **a == *b).count()
    };
    let best = |answer: &dyn Fn(&[u8]) -> String| {
        let cases =
            run(&Sampled::new(&spec, &Hints::default(), Stream::default()), 60_000, 512, answer);
        cases.iter().map(|case| right(&case.input)).max().unwrap()
    };
    let (told, untold) =
        (best(&|input| "x".repeat(1 << right(input).min(8))), best(&|_| String::new()));
    assert!(told >= 8 && untold < 8, "{told} and {untold}");
}

#[test]
fn functions_get_fewer_cases_of_the_sizes_that_have_run_out_however_far_a_worker_runs_ahead() {
    let spec = compile("n | 1 <= n <= 40\na[n] | 0 <= a <= 1");
    let inputs = |is_in_process, ahead| {
        let source = Sampled::new(&spec, &Hints::default(), Stream::default());
        let cases = run(&Sampled { is_in_process, ..source }, 40_000, ahead, length);
        Vec::from_iter(cases.into_iter().map(|case| case.input))
    };
    let (thrifty, plain) = (inputs(true, 1000), inputs(false, 1000));
    assert!(thrifty == inputs(true, 1));
    let [thrifty, plain] = [thrifty, plain].map(HashSet::<_>::from_iter);
    assert!(thrifty.len() > plain.len() * 5 / 4, "{} and {}", thrifty.len(), plain.len());
    let tiny = thrifty.iter().filter(|input| numbers(input)[0] <= 5);
    assert_eq!(tiny.count(), 2 + 4 + 8 + 16 + 32);
}

#[test]
fn a_lone_integer_spreads_over_its_whole_range() {
    let spec = compile("n | 1 <= n <= 1e15");
    let cases = run(&Sampled::new(&spec, &Hints::default(), Stream::default()), 4000, 512, length);
    let mut hits = [0; 10];
    cases
        .iter()
        .for_each(|case| hits[((numbers(&case.input)[0] - 1) / 10_i64.pow(14)) as usize] += 1);
    assert!(hits.iter().all(|&hits| hits >= 10), "{hits:?}");
}

#[test]
fn one_variable_reaches_its_limit_while_another_is_held() {
    let spec = compile("n k | 1 <= n <= 50; 1 <= k <= 1e9\nc[n] | 1 <= c <= 1e9");
    let cases = run(&Sampled::new(&spec, &Hints::default(), Stream::default()), 4000, 512, length);
    let held = cases.iter().filter(|case| !case.cell.held.is_none()).map(|it| numbers(&it.input));
    let is_apart = |it: &Vec<i64>| it[1] <= 8 && it[2..].iter().any(|&c| c > 900_000_000);
    assert!(held.filter(is_apart).count() >= 10);
}
