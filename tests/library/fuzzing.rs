use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use gainsay::{Task, internals};
use tempfile::tempdir;

use crate::{best_window, first_window, saved_inputs, windows};

fn fuzz_briefly<T>(task: &Task<T>) {
    for step in 0..=255_u8 {
        task.fuzz(&Vec::from_iter((0..step).map(|at| at.wrapping_mul(step).wrapping_add(step))));
    }
}

#[test]
fn a_finding_is_shrunk_into_the_corpus_and_a_test_then_replays_it() {
    let corpus = tempdir().unwrap();
    fuzz_briefly(&windows(&corpus).solution(best_window));
    assert!(saved_inputs(&corpus).is_empty());

    let wrong = windows(&corpus).solution(first_window);
    assert!(catch_unwind(AssertUnwindSafe(|| fuzz_briefly(&wrong))).is_err());
    assert_eq!(saved_inputs(&corpus), ["2 1\n1 2\n"]);
    assert_eq!(wrong.cases(1).run().unwrap_err().input(), Some("2 1\n1 2\n"));
}

#[test]
fn a_typed_test_is_fuzzed_alike() {
    let corpus = tempdir().unwrap();
    let task =
        |most| gainsay::property("short", move |v: &Vec<u16>| v.len() <= most).corpus(&corpus);
    fuzz_briefly(&task(usize::MAX));
    assert!(catch_unwind(AssertUnwindSafe(|| fuzz_briefly(&task(1)))).is_err());
    assert_eq!(saved_inputs(&corpus), [task(1).cases(1).run().unwrap_err().input().unwrap()]);
    assert_eq!(saved_inputs(&corpus)[0].trim(), "[0, 0]");
}

/// They include what the fuzzer once found.
#[test]
fn the_seeds_of_the_parser_targets_pass() {
    let targets = [
        ("spec", internals::use_spec as fn(&[u8])),
        ("stored", internals::read_stored),
        ("draft", internals::draft_from),
        ("statement", internals::read_statement),
        ("ctd", internals::run_script),
    ];
    let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds");
    // The published package leaves `fuzz/` out.
    for (target, run) in targets.into_iter().filter(|_| seeds.exists()) {
        fs::read_dir(seeds.join(target))
            .unwrap()
            .for_each(|seed| run(&fs::read(seed.unwrap().path()).unwrap()));
    }
}

#[test]
fn statements_with_pieces_moved_about_cause_no_panic() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/statements");
    for file in fs::read_dir(folder).unwrap() {
        let statement = fs::read(file.unwrap().path()).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let mut mutant = statement.clone();
            for _ in 0..3 {
                let [from, to] = [(); 2].map(|()| random.usize(..mutant.len() - 30));
                let piece = mutant[from..from + random.usize(..30)].to_vec();
                mutant.splice(to..to + random.usize(..10), piece);
            }
            internals::read_statement(&mutant);
        }
    }
}
