//! Typed cases on their way through a search and a corpus.

use std::collections::BTreeSet;
use std::fs;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gainsay::{Task, property};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use crate::saved_inputs;

fn seeded<T>(task: Task<T>, corpus: &tempfile::TempDir) -> Task<T> {
    task.corpus(corpus.path()).seed(1).cases(3000).jobs(1)
}

#[test]
fn no_case_runs_twice() {
    let (corpus, seen) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let noted = Arc::clone(&seen);
    let task = property("once", move |list: &Vec<bool>| noted.lock().unwrap().push(list.clone()));
    assert_eq!(seeded(task, &corpus).run().unwrap(), 3000);
    let seen = seen.lock().unwrap();
    // A search runs a few again, to see that they go as before.
    assert!(BTreeSet::from_iter(&*seen).len() * 10 > seen.len() * 9);
}

#[test]
fn a_small_type_is_run_whole() {
    let corpus = tempfile::tempdir().unwrap();
    let task = property("all", |(a, _): &(u8, Option<bool>)| a.count_ones() <= 8);
    assert_eq!(seeded(task, &corpus).run().unwrap(), 256 * 3);
}

#[test]
fn a_property_that_turns_slow_closes_sizes_and_does_not_time_out() {
    let corpus = tempfile::tempdir().unwrap();
    let task = property("slow", |list: &Vec<u8>| match list.len() {
        ..20 => {}
        20..200 => std::thread::sleep(Duration::from_millis(60)),
        _ => panic!("the sizes went on climbing"),
    });
    seeded(task, &corpus).check();
}

#[test]
fn an_entry_that_no_longer_fits_is_kept_and_fails_again_once_it_does() {
    let corpus = tempfile::tempdir().unwrap();
    let old = || seeded(property("entry", |text: &String| !text.contains('\n')), &corpus);
    assert_eq!(old().run().unwrap_err().input().unwrap().trim_end(), r#""\n""#);
    seeded(property("entry", |number: &u64| number.count_ones() <= 64), &corpus).check();
    assert_eq!(saved_inputs(&corpus), ["\"\\n\"\n"]);
    assert!(old().cases(1).run().unwrap_err().verdict().is_some());
}

#[test]
fn an_entry_is_read_however_an_editor_saved_it() {
    let text = "\u{feff}// Found in production.\r\n(\r\n  \"é\",\r\n  0x7b,\r\n)\r\n";
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.as_bytes(), &utf16] {
        let corpus = tempfile::tempdir().unwrap();
        fs::write(corpus.path().join("typed.in"), bytes).unwrap();
        let task = property("entry", |(text, n): &(String, u64)| text != "é" || *n < 100);
        let error = seeded(task, &corpus).cases(1).run().unwrap_err();
        assert_eq!(error.input().map(str::trim_end), Some("(\"é\", 100)"), "{error}");
    }
}

#[test]
fn a_strategy_serves_a_type_that_serde_cannot_describe() {
    #[derive(Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Loose {
        Number(u32),
    }
    let corpus = tempfile::tempdir().unwrap();
    let task = || seeded(property("loose", |Loose::Number(n): &Loose| *n < 500), &corpus);
    assert!(task().run().unwrap_err().to_string().contains("untagged"));
    let given = task().strategy(|| (0..1000u32).prop_map(|n| Loose::Number(7 * n)));
    assert_eq!(given.run().unwrap_err().input().unwrap().trim_end(), "504");
}
