//! Hidden values, and items computed from them.

use super::tokens::{assert_errors, assert_refusals, largest, listed};
use super::{all_recipes, narrowed, numbers, reference, spec};
use crate::spec::anatomy::RandomStream;
use crate::spec::{Mutator, Spec, Values};

const PRODUCT: &str = "hidden p q | 2 <= p <= q <= 1e9 / n | n == p * q";
const QUEUE: &str = "n | 1 <= n <= 2e4 / hidden p[n] | permutation(p) / a[n] | -1 <= a <= n; a[p[1]] == -1; a[p[i+1]] == p[i]";

/// The values of the first cases of a run, leaving out those over `max_size`.
pub(crate) fn made_cases(spec: &Spec, count: u64, max_size: u64) -> Vec<Values> {
    let (schedule, mut generator) = (spec.schedule(), spec.generator());
    let seeds = (0..count).map(|index| schedule.seed(7, index)).filter(|it| it.size <= max_size);
    seeds
        .map(|seed| {
            generator.values(seed).unwrap_or_else(|| panic!("{seed}\n{}", spec.text())).clone()
        })
        .collect()
}

/// The values are valid, and give an input that the reader lets pass.
pub(crate) fn assert_gives(spec: &Spec, values: &Values) -> Vec<u8> {
    let input = spec.write(values);
    let shown = format!("{}\n{}", spec.text(), input.escape_ascii());
    assert!(reference::input_of(spec.model(), values).as_ref() == Some(&input), "{shown}");
    assert_eq!(spec.read_strictly(&input).err(), None, "{shown}");
    input
}

#[test]
fn every_recipe_proves_its_sample_and_makes_valid_cases_and_mutants() {
    let recipes = Vec::from_iter(all_recipes().into_iter().filter(|it| it.0.has_hidden_values()));
    assert!(recipes.len() >= 3);
    for (spec, sample) in recipes {
        let proof = spec.recover(sample.as_bytes()).unwrap().expect(sample);
        assert_eq!(assert_gives(&spec, &proof), sample.as_bytes());
        let (mut mutator, mut draw) = (Mutator::new(&spec), RandomStream::seeded(1, 0));
        let mut changed = 0;
        for case in made_cases(&spec, 200, 8) {
            let input = assert_gives(&spec, &case);
            let mutant = mutator.mutate(&case, &mut draw).map(|it| assert_gives(&spec, it));
            changed += usize::from(mutant.is_some_and(|mutant| mutant != input));
        }
        assert!(changed > 50, "{changed} for\n{}", spec.text());
        for shape in spec.shapes() {
            let mut input = Vec::new();
            let measure = spec.generator().write_shaped(32, shape, None, 1, &mut input).unwrap();
            assert!(measure.size >= 24, "{shape} reached {} for\n{}", measure.size, spec.text());
        }
    }
}

#[test]
fn a_linked_list_is_built_directly_at_its_largest() {
    let links = numbers(&largest(&spec(QUEUE)));
    let last = (1..=20_000).sum::<i64>() - links[1..].iter().sum::<i64>() - 1;
    let queue =
        std::iter::successors(Some(last), |&it| Some(links[it as usize]).filter(|&it| it > 0));
    assert_eq!(queue.take(30_000).count(), 20_000);
}

#[test]
fn a_product_of_polynomials_has_the_product_of_their_sums() {
    let spec = spec(
        "hidden n m | 1 <= n, m <= 60 / hidden f[i in 0..n] g[j in 0..m] | -9 <= f, g <= 9 / \
         d x y | d == n + m; x == sum(f); y == sum(g) / c[k in 0..d] | c == sum(f[i] * g[k-i] for i in 0..n)",
    );
    let input = numbers(&largest(&spec));
    assert_eq!((input[0], input[1] * input[2]), (120, input[3..].iter().sum()));
    // The degree alone rules out the other degrees, before any coefficient is tried.
    assert!(spec.recover(b"3 0 0\n0 0 0 0\n").unwrap().is_some());
}

#[test]
fn an_input_is_listed_once_however_many_hidden_values_give_it() {
    let known = [
        (narrowed(PRODUCT, "n <= 20"), 11),
        (narrowed(QUEUE, "n <= 4"), 1 + 2 + 6 + 24),
        (spec("hidden a[3] | 0 <= a <= 3 / s | s == sum(a)"), 10),
        (spec("repeat 2 /     hidden x | 0 <= x <= 2 / y | y == 10 * x[1] + x[2]"), 9),
        (
            spec(
                "hidden set S / hidden a[i in 1..3] | a == 2 * i; add(S, a) / x | 0 <= x <= 9; x in S",
            ),
            3,
        ),
        (spec("a[3] | 0 <= a <= 1; sum(i * a[i] for i in 1..3) == 3"), 2),
    ];
    for (spec, count) in known {
        assert_eq!(listed(&spec).len(), count, "{}", spec.text());
    }
}

#[test]
fn an_input_is_proved_or_refused_or_else_left_open() {
    let small = narrowed(PRODUCT, "q <= 99");
    assert_eq!(small.recover(b"91").unwrap().unwrap().columns, [[7], [13], [91]]);
    assert!(small.recover(b"97").is_err());
    assert_eq!(spec(PRODUCT).recover(b"999999866000004473"), Ok(None));
    assert_refusals(&[
        (QUEUE, "3 / 2 1 -1", "no hidden values that the spec allows give this input"),
        (QUEUE, "3 / 2 4 -1", "line 2, column 3: a[2] is 4"),
        (PRODUCT, "3", "n is 3, which breaks `n == p * q`"),
    ]);
}

#[test]
fn a_line_that_two_alternatives_could_give_is_not_refused_for_the_first() {
    let spec =
        spec("hidden h | 1 <= h <= 3 / either /     x | x == 2 * h /     y | y == 2 * h + 1");
    assert!(spec.recover(b"5").is_ok());
}

#[test]
fn what_no_reader_could_follow_is_refused() {
    assert_errors(&[
        ("hidden n | 1 <= n <= 9 / a[n] | a == 1", "write `a[hidden n]` or `repeat hidden n`"),
        ("hidden 1 x | x == 1", "a hidden line holds only names"),
        ("either /     1 /     hidden x | x == 1", "needs a line that is not hidden"),
        ("repeat hidden t | t <= 2 /     hidden x | x == 1", "needs a line that is not hidden"),
        ("a[2] | a == 1 / x | x == sum(a for i in 1..2)", "each term is one number"),
        ("c[k in 1..3] | 0 <= c <= 99; c[k] == c[k-1] + sum(i for i in 1..k)", "without an index"),
        ("repeat 2 | x == sum(i for i in 1..2) /     x", "stands on a line"),
    ]);
}
