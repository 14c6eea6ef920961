mod built_directly;
mod cookbook;
mod enumeration;
mod errors;
mod generation;
mod golden;
mod hidden;
mod meanings;
mod pasting;
mod plain_arrangements;
mod properties;
mod random_specs;
mod random_values;
mod reading;
mod reference;
mod sets;
mod shapes;
mod tokens;
mod tuples;

pub(crate) use cookbook::{all_recipes, recipes};
pub(crate) use hidden::{assert_gives, made_cases};
pub(crate) use random_specs::{random_spec, seeded_runner};

use super::{CaseSeed, Spec};

/// A spec in which ` / ` is a line break.
pub(crate) fn spec(text: &str) -> Spec {
    narrowed(text, "")
}

pub(crate) fn narrowed(text: &str, clauses: &str) -> Spec {
    Spec::compile("input.spec", &text.replace(" / ", "\n"), clauses).unwrap()
}

/// The first cases of a run, leaving out those over `max_size`.
pub(crate) fn cases(spec: &Spec, count: u64, max_size: u64) -> Vec<String> {
    let (schedule, mut generator) = (spec.schedule(), spec.generator());
    let seeds =
        (0..count).map(|index| schedule.seed(7, index)).filter(|seed| seed.size <= max_size);
    let write = |seed: CaseSeed| {
        let mut input = Vec::new();
        generator.write(seed, &mut input).unwrap_or_else(|error| panic!("{seed}: {error}"));
        String::from_utf8(input).unwrap()
    };
    seeds.map(write).collect()
}

pub(crate) fn numbers(input: &str) -> Vec<i64> {
    input.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

fn token_count(input: &[u8]) -> usize {
    crate::text::tokens(input).count()
}

/// The reference walk is too slow for a longer input.
const REFERENCE_BYTES: usize = 1000;

pub(crate) fn assert_valid(spec: &Spec, input: &[u8]) {
    let shown = || String::from_utf8_lossy(&input[..input.len().min(500)]);
    if let Err(error) = spec.read_strictly(input) {
        panic!("{error}\n{}\n{}", spec.text(), shown());
    }
    let is_valid = input.len() > REFERENCE_BYTES || reference::accepts(spec.model(), input);
    assert!(is_valid, "the reference walk refuses this\n{}\n{}", spec.text(), shown());
}
