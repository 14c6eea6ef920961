//! The examples in the docs are run.

use super::{assert_valid, cases, narrowed};
use crate::spec::Spec;

fn blocks(page: &'static str, kind: &str) -> Vec<&'static str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(kind)?.strip_prefix('\n'))
        .collect()
}

/// Each spec of the cookbook whose inputs show all their values, with its sample input.
pub(crate) fn recipes() -> Vec<(Spec, &'static str)> {
    all_recipes().into_iter().filter(|(spec, _)| !spec.has_hidden_values()).collect()
}

pub(crate) fn all_recipes() -> Vec<(Spec, &'static str)> {
    let page = include_str!("../../../docs/cookbook.md");
    let (specs, inputs) = (blocks(page, "spec"), blocks(page, "input"));
    assert!(specs.len() > 20 && specs.len() == inputs.len());
    specs.into_iter().map(|text| Spec::compile("recipe", text, "").unwrap()).zip(inputs).collect()
}

#[test]
fn every_recipe_accepts_its_sample() {
    for (spec, sample) in recipes() {
        assert_valid(&spec, sample.as_bytes());
    }
}

#[test]
fn every_recipe_generates_valid_and_varied_cases() {
    for (spec, _) in recipes() {
        let mut inputs = cases(&spec, 1200, 300);
        inputs.iter().for_each(|input| assert_valid(&spec, input.as_bytes()));
        inputs.sort();
        inputs.dedup();
        assert!(inputs.len() > 300, "{} distinct for\n{}", inputs.len(), spec.text());
    }
}

#[test]
fn every_recipe_gives_every_shape_at_the_size_asked_for() {
    for (spec, _) in recipes() {
        for shape in spec.shapes() {
            let mut input = Vec::new();
            let measure = spec.generator().write_shaped(64, shape, None, 1, &mut input).unwrap();
            assert_valid(&spec, &input);
            assert!(measure.size >= 60, "{shape} reached {} for\n{}", measure.size, spec.text());
        }
    }
}

#[test]
fn every_recipe_makes_a_valid_case_of_any_bytes() {
    for (spec, _) in recipes() {
        for bytes in [&[][..], &[0; 64], &[255; 64], b"a fuzzer's bytes", &[7, 200, 31]] {
            let mut input = Vec::new();
            spec.generator().write_from_bytes(bytes, 12, &mut input).unwrap();
            assert_valid(&spec, &input);
        }
    }
}

#[test]
fn the_specs_in_the_reference_and_the_readme_work() {
    let pages = [include_str!("../../../docs/spec.md"), include_str!("../../../README.md")];
    for page in pages {
        let specs = blocks(page, "spec");
        assert!(!specs.is_empty());
        for spec in specs.into_iter().map(|text| narrowed(text, "")) {
            cases(&spec, 50, 50).iter().for_each(|input| assert_valid(&spec, input.as_bytes()));
        }
    }
}
