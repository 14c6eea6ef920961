//! Proof that the harness bites.

use std::fs;
use std::path::{Path, PathBuf};

use gainsay::Error;
use gainsay::internals::{bundled, bundled_names};
use tempfile::{TempDir, tempdir};

use crate::wrong::{Variant, variants};

fn each_variant() -> impl Iterator<Item = (&'static str, &'static Variant)> {
    bundled_names().flat_map(|task| variants(task).iter().map(move |variant| (task, variant)))
}

fn tokens(error: &Error) -> usize {
    error.input().unwrap_or_else(|| panic!("{error}")).split_whitespace().count()
}

/// Clauses for the inputs of fewer tokens; none if there is no such input. Where those leave a
/// value free to be huge, it is kept within reach.
fn shorter_than(task: &str, tokens: usize) -> Option<String> {
    match task {
        "rotation-column" => (tokens > 2).then(|| format!("m < {}; n <= 7", tokens - 2)),
        "move-to-front" => (tokens > 3).then(|| format!("m < {}; n <= 12", tokens - 2)),
        _ => (tokens > 2).then(|| format!("n < {}; k, others <= 8", tokens - 1)),
    }
}

/// A failing run may write to its corpus, so tests get a copy.
fn committed_corpus(task: &str) -> TempDir {
    let (from, copy) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(task), tempdir().unwrap());
    let paths = fs::read_dir(from).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path: &PathBuf| path.is_file()) {
        fs::copy(&path, copy.path().join(path.file_name().unwrap())).unwrap();
    }
    copy
}

#[test]
fn each_solver_passes_its_corpus_and_new_cases() {
    for task in bundled_names() {
        let corpus = committed_corpus(task);
        assert_eq!(bundled(task).corpus(&corpus).seed(1).cases(3000).run().unwrap(), 3000);
    }
}

#[test]
fn random_search_catches_each_wrong_variant_and_shrinks_it_to_its_least_size() {
    for (task, variant) in each_variant() {
        for seed in 1..=3 {
            let corpus = tempdir().unwrap();
            let wrong = bundled(task).solution(variant.solve).corpus(&corpus).seed(seed);
            let error = wrong.cases(20_000).run().expect_err(variant.name);
            assert_eq!(
                tokens(&error),
                variant.least_tokens,
                "{}, seed {seed}: {error}",
                variant.name
            );
        }
    }
}

#[test]
fn exhaustive_search_finds_no_shorter_input_for_any_wrong_variant() {
    for (task, variant) in each_variant() {
        let Some(clauses) = shorter_than(task, variant.least_tokens) else { continue };
        let corpus = tempdir().unwrap();
        let wrong = bundled(task).solution(variant.solve).corpus(&corpus);
        assert!(wrong.restrict(&clauses).exhaustive().run().expect(variant.name) > 0);
    }
}

#[test]
fn the_committed_corpus_catches_each_wrong_variant() {
    for (task, variant) in each_variant() {
        let corpus = committed_corpus(task);
        let saved = crate::saved_inputs(&corpus);
        let error = bundled(task)
            .solution(variant.solve)
            .corpus(&corpus)
            .cases(1)
            .run()
            .expect_err(variant.name);
        assert_eq!(tokens(&error), variant.least_tokens, "{}", variant.name);
        assert!(saved.iter().any(|input| Some(&**input) == error.input()), "{}", variant.name);
    }
}
