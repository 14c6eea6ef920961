//! Shrinking by a spec.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;

use crate::program::Cancel;
use crate::shrink::{Effort, Predicate, Reduction, by_spec, finish, input_size};
use crate::spec::tests::{assert_valid, cases, numbers, random_spec, recipes, seeded_runner, spec};
use crate::spec::{CaseSeed, Spec};

/// A bug, as the inputs on which it shows. Any invalid input is a test failure.
struct Bug<'a, F>(&'a Spec, F);

impl<F: Fn(&str) -> bool> Predicate for Bug<'_, F> {
    fn first_failing(&mut self, inputs: &[&[u8]]) -> anyhow::Result<Option<usize>> {
        inputs.iter().for_each(|input| assert_valid(self.0, input));
        Ok(inputs.iter().position(|input| self.1(std::str::from_utf8(input).unwrap())))
    }
}

fn shrunk(spec: &Spec, input: &str, effort: Effort, fails: impl Fn(&str) -> bool) -> String {
    let (mut bug, cancel) = (Bug(spec, fails), Cancel::default());
    let mut reduction = Reduction::new(input.into(), &mut bug, &cancel, effort);
    assert!(by_spec(&mut reduction, spec).unwrap());
    let shrunk = reduction.into_best();
    String::from_utf8(shrunk).unwrap().trim_end().replace('\n', " / ")
}

/// Shrinks the five longest failing cases of a run, with the passes alone, and expects `least` of each.
pub(super) fn assert_least(text: &str, least: &str, fails: impl Fn(&str) -> bool) {
    assert_among(text, &[least], fails);
}

/// The same, where several inputs are as small and no one edit leads from one to another.
pub(super) fn assert_among(text: &str, least: &[&str], fails: impl Fn(&str) -> bool) {
    let spec = spec(text);
    let mut failing: Vec<_> =
        cases(&spec, 1500, 60).into_iter().filter(|input| fails(input)).collect();
    failing.sort_by_key(|input| std::cmp::Reverse(input.len()));
    for input in &failing[..5] {
        let shrunk = shrunk(&spec, input, Effort::Passes, &fails);
        assert!(least.contains(&&*shrunk), "{shrunk} and not {least:?}, from {input}");
    }
}

const ARRAY: &str = "n | 1 <= n <= 2e5 / a[n] | -1e9 <= a <= 1e9";

#[test]
fn arrays_that_share_a_length_lose_the_same_indices() {
    assert_least(
        "n | 1 <= n <= 99 / a[n] | 1 <= a <= 99 / b[n] | 1 <= b <= 99",
        "1 / 51 / 71",
        |input| {
            let values = numbers(input);
            let (a, b) = values[1..].split_at(values[0] as usize);
            a.iter().zip(b).any(|(&a, &b)| a > 50 && b > 70)
        },
    );
}

#[test]
fn an_index_follows_its_element() {
    assert_least(
        "n | 1 <= n <= 99 / a[n] | 0 <= a <= 99 / i | 1 <= i <= n",
        "1 / 40 / 1",
        |input| {
            let values = numbers(input);
            values[values[values.len() - 1] as usize] >= 40
        },
    );
}

#[test]
fn two_cells_that_must_differ_come_to_share_a_row() {
    assert_least(
        "h w | 1 <= h, w <= 99 / a b c d | 1 <= a, c <= h; 1 <= b, d <= w; (a, b) != (c, d)",
        "1 2 / 1 1 1 2",
        |input| numbers(input)[3] < numbers(input)[5],
    );
}

#[test]
fn equal_values_fall_together() {
    assert_least(ARRAY, "2 / 100 100", |input| {
        numbers(input)[1..].windows(2).any(|pair| pair[0] == pair[1] && pair[0] >= 100)
    });
}

#[test]
fn values_rise_so_that_fewer_will_do() {
    assert_least(ARRAY, "3 / 3 999999999 999999999", |input| {
        numbers(input)[1..].iter().sum::<i64>() > 2_000_000_000
    });
}

#[test]
fn a_permutation_keeps_its_order_or_its_cycles() {
    let permutation = "n | 1 <= n <= 99 / p[n] | permutation(p)";
    assert_least(permutation, "3 / 3 2 1", |input| {
        numbers(input)[1..].windows(3).any(|p| p[0] > p[1] && p[1] > p[2])
    });
    assert_least(permutation, "4 / 2 3 4 1", |input| {
        let p = numbers(input);
        let cycle = |start: i64| {
            std::iter::successors(Some(start), |&at| {
                Some(p[at as usize]).filter(|&next| next != start)
            })
            .count()
        };
        (1..=p[0]).any(|start| cycle(start) >= 4)
    });
}

#[test]
fn a_tree_contracts_to_the_part_that_matters() {
    assert_least(
        "n | 2 <= n <= 99 / repeat n-1 | tree(n, u, v) /     u v",
        "5 / 1 2 / 1 3 / 1 4 / 1 5",
        |input| {
            let ends = &numbers(input)[1..];
            ends.iter().any(|end| ends.iter().filter(|&other| other == end).count() >= 4)
        },
    );
}

#[test]
fn a_graph_shrinks_to_its_cycle() {
    let graph =
        "n m | 1 <= n <= 99; 0 <= m <= 99 / repeat m | graph(n, u, v, simple, connected) /     u v";
    assert_least(
        graph,
        "3 3 / 1 2 / 1 3 / 2 3",
        |input| matches!(numbers(input)[..], [n, m, ..] if m >= n),
    );
}

#[test]
fn a_grid_loses_rows_and_columns() {
    assert_least(
        "h w | 1 <= h, w <= 99 / repeat h /     row | row in [.#]; len(row) == w",
        "2 1 / . / #",
        |input| {
            let rows: Vec<_> = input.lines().skip(1).collect();
            rows.windows(2)
                .any(|pair| pair[0].bytes().zip(pair[1].bytes()).any(|cells| cells == (b'.', b'#')))
        },
    );
}

#[test]
fn brackets_go_in_pairs() {
    assert_least("s | balanced(s); len(s) <= 60", "((()))", |input| input.contains("((("));
}

#[test]
fn a_bug_that_needs_two_tests_keeps_two() {
    let tests = "t | 1 <= t <= 99 / repeat t | sum(n) <= 200 /     n | 1 <= n <= 99 /     a[n] | 1 <= a <= 9";
    assert_least(tests, "2 / 2 / 1 1 / 1 / 1", |input| {
        let sizes: Vec<_> = input.lines().skip(1).step_by(2).flat_map(numbers).collect();
        sizes.windows(2).any(|pair| pair[0] > pair[1])
    });
}

#[test]
fn queries_go_and_their_indices_follow() {
    let queries = "n q | 1 <= n, q <= 99 / repeat q /     either /         1 i | 1 <= i <= n /         2 l r | 1 <= l <= r <= n";
    assert_least(queries, "3 2 / 1 2 / 2 1 3", |input| {
        let lines: Vec<_> = input.lines().skip(1).map(numbers).collect();
        let is_inside =
            |set: &[i64], ask: &[i64]| matches!((set, ask), ([1, i], [2, l, r]) if l < i && i < r);
        (0..lines.len()).any(|at| lines[..at].iter().any(|set| is_inside(set, &lines[at])))
    });
}

#[test]
fn an_erasure_follows_the_element_that_it_erases() {
    let queries = "q | 1 <= q <= 99 / hidden set S / repeat q /     either /         1 x | 1 <= x <= 1e9; add(S, x) /         2 x | 1 <= x <= 1e9; x in S; remove(S, x)";
    assert_least(queries, "2 / 1 50 / 2 50", |input| {
        input.lines().map(numbers).any(|line| matches!(line[..], [2, x] if x >= 50))
    });
}

#[test]
fn parts_of_tokens_and_lines_of_text_shrink() {
    let times = "n | 1 <= n <= 99 / repeat n /     h:m | 0 <= h < 24; 0 <= m < 60; padded(h, m, 2)";
    assert_least(times, "1 / 07:30", |input| {
        input.lines().skip(1).any(|time| &time[..2] >= "07" && &time[3..] >= "30")
    });
    assert_least("s | s in [a-z ]; len(s) <= 99", "a  a", |input| input.contains("  "));
    assert_least("x | -10^50 <= x <= 10^50", "-1000", |input| {
        input.starts_with('-') && input.len() > 5
    });
}

#[test]
fn a_search_finds_what_no_edit_leads_to() {
    let (spec, far) = (spec("n | 1 <= n <= 9 / a[n] | 1 <= a <= 9"), "5\n9 4 7 4 8\n");
    let fails = |input: &str| input == far || input == "2\n3 6\n";
    assert_eq!(shrunk(&spec, far, Effort::Passes, fails), "5 / 9 4 7 4 8");
    assert_eq!(shrunk(&spec, far, Effort::Thorough, fails), "2 / 3 6");
}

#[test]
fn two_hundred_thousand_numbers_take_few_runs() {
    let values: Vec<_> =
        (0..200_000).map(|at| if at % 70_001 == 9 { -5 - at } else { at }.to_string()).collect();
    let runs = Cell::new(0);
    let least =
        shrunk(&spec(ARRAY), &format!("200000 {}", values.join(" ")), Effort::Passes, |input| {
            runs.set(runs.get() + 1);
            input.matches('-').count() >= 3
        });
    assert_eq!(least, "3 / -1 -1 -1");
    assert!(runs.get() < 500, "{runs:?}");
}

#[test]
fn a_sum_of_many_small_values_becomes_one_of_few_large_ones() {
    let spec = spec("n | 1 <= n <= 2e5 / a[n] | 1 <= a <= 1000");
    let values: Vec<_> = (0..20_000).map(|at| (1 + at * 7 % 10).to_string()).collect();
    let runs = Cell::new(0);
    let least = shrunk(&spec, &format!("20000 {}", values.join(" ")), Effort::Passes, |input| {
        runs.set(runs.get() + 1);
        numbers(input)[1..].iter().sum::<i64>() >= 100_000
    });
    assert_eq!(least, format!("100 / {}", ["1000"; 100].join(" ")));
    assert!(runs.get() < 3000, "{runs:?}");
}

#[test]
fn a_cancelled_shrink_keeps_the_input() {
    let spec = spec(ARRAY);
    let cancel = Cancel { flags: vec![Arc::new(AtomicBool::new(true))], deadline: None };
    let mut bug = Bug(&spec, |_: &str| true);
    let mut reduction = Reduction::new(b"2\n5 6\n".to_vec(), &mut bug, &cancel, Effort::Thorough);
    assert_eq!(finish(by_spec(&mut reduction, &spec)).unwrap(), None);
    assert_eq!(reduction.best(), b"2\n5 6\n");
}

#[test]
fn the_layout_is_tidied_only_if_the_input_still_fails() {
    let (spec, input) = (spec(ARRAY), "1\r\n0\r\n");
    assert_eq!(shrunk(&spec, input, Effort::Brief, |_| true), "1 / 0");
    assert_eq!(shrunk(&spec, input, Effort::Brief, |input| input.contains('\r')), "1\r / 0");
}

#[test]
fn where_everything_fails_each_recipe_shrinks_to_its_least_input() {
    for (spec, _) in recipes() {
        let least = input_size(&spec.enumerate().flatten().next().unwrap());
        let start = cases(&spec, 200, 30).into_iter().max_by_key(String::len).unwrap();
        let found = shrunk(&spec, &start, Effort::Passes, |_| true);
        assert_eq!(
            input_size(found.replace(" / ", "\n").as_bytes()).tokens,
            least.tokens,
            "{found}\n{}",
            spec.text()
        );
    }
}

#[test]
fn every_step_is_valid_and_the_result_fails_and_is_no_larger() {
    let shrunk_at_all = Cell::new(0);
    let check = |(text, randomness): (String, u64)| {
        let Ok(spec) = Spec::compile("random", &text, "") else { return Ok(()) };
        let mut input = Vec::new();
        if spec.generator().write(CaseSeed::g1(9, randomness), &mut input).is_err() {
            return Ok(());
        }
        let start = String::from_utf8(input).unwrap();
        let checksum = |input: &str| numbers(input).iter().sum::<i64>() % 3;
        let least =
            shrunk(&spec, &start, Effort::Brief, |input| checksum(input) == checksum(&start))
                .replace(" /", "");
        prop_assert_eq!(checksum(&least), checksum(&start));
        prop_assert!(numbers(&least).len() <= numbers(&start).len());
        shrunk_at_all.set(shrunk_at_all.get() + usize::from(numbers(&least) != numbers(&start)));
        Ok(())
    };
    seeded_runner(200).run(&(random_spec(20), any::<u64>()), check).unwrap();
    assert!(shrunk_at_all.get() > 100, "{shrunk_at_all:?}");
}
