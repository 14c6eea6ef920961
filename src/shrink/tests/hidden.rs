//! Shrinking where the text does not show all the values.

use super::Each;
use crate::program::Cancel;
use crate::shrink::{Effort, Reduction, by_spec_from, input_size};
use crate::spec::tests::{all_recipes, assert_gives, made_cases, numbers, spec};
use crate::spec::{Spec, Values};

fn shrunk(
    spec: &Spec,
    input: &[u8],
    made: Option<&Values>,
    effort: Effort,
    fails: impl Fn(&str) -> bool,
) -> String {
    let mut bug = Each(|input: &[u8]| Ok(fails(str::from_utf8(input)?)));
    let cancel = Cancel::default();
    let mut reduction = Reduction::new(input.into(), &mut bug, &cancel, effort);
    assert!(by_spec_from(&mut reduction, spec, made).unwrap());
    String::from_utf8(reduction.into_best()).unwrap()
}

const QUEUE: &str = "n | 1 <= n <= 99 / hidden p[n] | permutation(p) / a[n] | -1 <= a <= n; a[p[1]] == -1; a[p[i+1]] == p[i]";

/// Whether the queue has at least three people, and its first is not the one numbered 1. Any input
/// that is no queue is a test failure.
fn starts_late(input: &str) -> bool {
    let links = numbers(input);
    let behind = |person: &i64| (1..=links[0]).find(|&it| links[it as usize] == *person);
    assert_eq!(std::iter::successors(behind(&-1), behind).count() as i64, links[0], "{input}");
    links[0] >= 3 && links[1] != -1
}

#[test]
fn a_case_shrinks_by_the_values_that_made_it() {
    let spec = spec(QUEUE);
    let is_large = |case: &Values| case.columns[0][0] > 20 && case.columns[2][0] != -1;
    let case = made_cases(&spec, 1500, 60).into_iter().find(is_large).unwrap();
    let input = spec.write(&case);
    assert_eq!(spec.recover(&input), Ok(None));
    assert_eq!(numbers(&shrunk(&spec, &input, Some(&case), Effort::Passes, starts_late))[0], 3);
    // Without them, smaller cases are made afresh.
    assert_eq!(numbers(&shrunk(&spec, &input, None, Effort::Brief, starts_late))[0], 3);
}

#[test]
fn a_small_input_shrinks_by_the_values_that_are_found_for_it() {
    let least = shrunk(&spec(QUEUE), b"5\n4 1 -1 5 3\n", None, Effort::Passes, starts_late);
    assert_eq!(numbers(&least)[0], 3);
}

#[test]
fn where_everything_fails_each_recipe_shrinks_to_its_least_input() {
    for (spec, _) in all_recipes().into_iter().filter(|(spec, _)| spec.has_hidden_values()) {
        let least = spec.enumerate().flatten().next().unwrap();
        let cases = made_cases(&spec, 200, 12);
        let start = cases.iter().max_by_key(|case| spec.write(case).len()).unwrap();
        let found =
            shrunk(&spec, &assert_gives(&spec, start), Some(start), Effort::Passes, |_| true);
        assert_eq!(input_size(found.as_bytes()).tokens, input_size(&least).tokens, "{found}");
    }
}
