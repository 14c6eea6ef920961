use std::collections::{BTreeMap, HashMap, HashSet};
use std::hint::black_box;
use std::time::Duration;
use std::{fmt, thread};

use gainsay::{Error, Task, Verdict, compare, compare_by, property};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use tempfile::tempdir;

use crate::saved_inputs;

/// Runs a few seeded cases, with a corpus that is then thrown away.
pub fn briefly<T>(task: Task<T>) -> Result<u64, Error> {
    let corpus = tempdir().unwrap();
    task.corpus(&corpus).seed(1).cases(1000).run()
}

#[track_caller]
pub fn assert_says(error: &Error, verdict: Option<Verdict>, words: &[&str]) {
    let report = error.to_string();
    assert_eq!(error.verdict(), verdict, "{report}");
    assert!(words.iter().all(|words| report.contains(words)), "{words:?} in {report}");
    for foreign in
        ["status", "stderr", "freopen", "holds\n", "SIG", "--where", "--time", "gainsay.toml"]
    {
        assert!(!report.contains(foreign), "{foreign} in {report}");
    }
}

mod as_advertised {
    use super::*;

    #[derive(Debug, serde::Serialize, serde::Deserialize)]
    enum Op {
        Insert(u32, String),
        Remove(u32),
        Pop,
    }

    fn run_real(ops: &[Op]) -> Vec<(u32, String)> {
        let mut map = BTreeMap::new();
        for op in ops {
            match op {
                Op::Insert(key, value) => _ = map.insert(*key, value.clone()),
                Op::Remove(key) => _ = map.remove(key),
                Op::Pop => _ = map.pop_last(),
            }
        }
        Vec::from_iter(map)
    }

    fn run_model(ops: &[Op]) -> Vec<(u32, String)> {
        let mut pairs: Vec<(u32, String)> = Vec::new();
        for op in ops {
            match op {
                Op::Insert(key, _) | Op::Remove(key) => pairs.retain(|pair| pair.0 != *key),
                Op::Pop => _ = pairs.pop(),
            }
            if let Op::Insert(key, value) = op {
                pairs.insert(pairs.partition_point(|pair| pair.0 < *key), (*key, value.clone()));
            }
        }
        pairs
    }

    fn sort(values: &[i64]) -> Vec<i64> {
        std::collections::BinaryHeap::from(values.to_vec()).into_sorted_vec()
    }

    #[test]
    fn map_matches_its_model() {
        gainsay::compare("map", |ops: &Vec<Op>| run_real(ops), |ops| run_model(ops)).check();
    }

    #[test]
    fn sorting_keeps_the_length() {
        gainsay::property("sort", |v: &Vec<i64>| sort(v).len() == v.len()).check();
    }
}

#[test]
fn a_wrong_answer_is_shrunk_saved_and_shown_with_a_diff() {
    let corpus = tempdir().unwrap();
    let sorted = |v: &Vec<u8>| Vec::from_iter(std::collections::BTreeSet::from_iter(v.clone()));
    let task = compare("sort", sorted, |v| {
        let mut v = v.clone();
        v.sort();
        v
    });
    let task = task.corpus(&corpus).seed(1).cases(1000);
    let error = task.run().unwrap_err();
    assert_says(&error, Some(Verdict::WrongAnswer), &["diff", "-    0,", "GAINSAY_REPLAY=t1-"]);
    assert_eq!([error.expected(), error.output()], [Some("[0, 0]"), Some("[0]")]);
    assert_eq!(error.input().unwrap().trim(), "[0, 0]");
    assert!(error.seed().unwrap().starts_with("t1-"));
    assert_eq!(saved_inputs(&corpus), [error.input().unwrap()]);
    assert_eq!(task.cases(1).run().unwrap_err().output(), Some("[0]"));
}

#[test]
fn a_sound_pass_has_no_warning() {
    let corpus = tempdir().unwrap();
    let task = compare("len", |v: &Vec<u8>| v.chunks(1).len(), Vec::len).corpus(&corpus);
    let report = task.seed(1).cases(1000).report().unwrap();
    assert_eq!((report.distinct(), report.warnings()), (1000, &[][..]));
}

#[test]
fn spaces_count() {
    let task = compare("trim", |s: &String| s.trim_start().to_owned(), |s| s.trim().to_owned());
    assert_eq!(briefly(task).unwrap_err().verdict(), Some(Verdict::WrongAnswer));
}

#[test]
fn equality_decides_whatever_is_printed() {
    #[derive(PartialEq)]
    struct Secret(u8);
    impl fmt::Debug for Secret {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("Secret")
        }
    }
    let error = briefly(compare("secret", |x: &u8| Secret(x % 7), |x| Secret(*x))).unwrap_err();
    assert_says(&error, Some(Verdict::WrongAnswer), &["print alike"]);

    let table = |pairs: &Vec<(u8, f64)>| HashMap::<_, _>::from_iter(pairs.clone());
    assert_eq!(briefly(compare("tables", table, table).length("", ..20)).unwrap(), 1000);
    let error =
        briefly(compare("nan", |x: &f64| x.max(0.0), |x| x.clamp(0.0, f64::INFINITY))).unwrap_err();
    assert_eq!([error.expected(), error.output()], [Some("NaN"), Some("0.0")]);
}

#[test]
fn whoever_depends_on_a_hash_order_is_blamed_for_it() {
    let hashed = |v: &Vec<u8>| Vec::from_iter(HashSet::<u8>::from_iter(v.clone()));
    let sorted = |v: &Vec<u8>| Vec::from_iter(std::collections::BTreeSet::from_iter(v.clone()));
    let error = briefly(compare("model", sorted, hashed)).unwrap_err();
    assert_says(&error, None, &["the model gives two different answers"]);
    assert!(briefly(compare("real", hashed, sorted)).unwrap_err().verdict().is_some());
    let same_set = |_: &Vec<u8>, got: &Vec<u8>, all: &Vec<u8>| {
        got.len() == all.len() && got.iter().all(|it| all.contains(it))
    };
    briefly(compare_by("either", hashed, hashed, same_set)).unwrap();
}

#[test]
fn a_checker_objects_in_its_own_words() {
    let task = compare_by(
        "half",
        |x: &u32| x / 2,
        |x| f64::from(*x) / 2.0,
        |_, got, half| {
            assert_eq!(f64::from(*got), *half, "not half");
        },
    );
    let error = briefly(task).unwrap_err();
    assert_says(&error, Some(Verdict::WrongAnswer), &["the checker rejects", "not half"]);
    assert_eq!([error.expected(), error.output()], [Some("0.5"), Some("0")]);
}

#[test]
fn a_property_fails_by_false_by_an_error_or_by_a_panic_with_its_backtrace() {
    #[inline(never)]
    fn insist_on_small(x: u32) {
        assert!(x < 300, "too large");
    }
    let by_false = briefly(property("p", |x: &u32| *x < 300)).unwrap_err();
    assert_says(&by_false, Some(Verdict::WrongAnswer), &["the property does not hold"]);
    let by_error = briefly(property("p", |x: &u32| u8::try_from(*x).map(drop))).unwrap_err();
    assert_says(&by_error, Some(Verdict::WrongAnswer), &["TryFromIntError"]);
    let by_panic = briefly(property("p", |x: &u32| insist_on_small(*x))).unwrap_err();
    assert_says(&by_panic, Some(Verdict::Crash), &["too large", "backtrace", "insist_on_small"]);
    assert!(!by_panic.to_string().contains("src/library/"), "{by_panic}");
    let inputs = [&by_false, &by_error, &by_panic].map(|it| it.input().unwrap().trim());
    assert_eq!(inputs, ["300", "256", "300"]);
    assert_eq!([by_false.expected(), by_false.output()], [None, None]);
}

#[test]
fn proptests_assertions_work_and_its_rejections_are_no_verdict() {
    let asserts = property("p", |x: &u8| {
        prop_assert_eq!(*x / 100, 0);
        Ok(())
    });
    assert_eq!(briefly(asserts).unwrap_err().input().unwrap().trim(), "100");
    let assumes = property("p", |x: &u8| {
        prop_assume!(*x < 100);
        Ok(())
    });
    assert_says(&briefly(assumes).unwrap_err(), None, &["call `assume`"]);
}

#[test]
fn a_models_panic_is_no_verdict_unless_panics_are_to_agree() {
    let first = |v: &Vec<u8>| v[0];
    let lenient = |v: &Vec<u8>| v.first().copied().unwrap_or(0);
    let error = briefly(compare("first", lenient, first)).unwrap_err();
    assert_says(&error, None, &["the model panicked", "out of bounds", "`panics_agree`"]);
    briefly(compare("first", first, first).panics_agree()).unwrap();
    let error = briefly(compare("first", lenient, first).panics_agree()).unwrap_err();
    assert_says(
        &error,
        Some(Verdict::WrongAnswer),
        &["the model panics, and the function does not"],
    );
    let error = briefly(compare("first", first, lenient).panics_agree()).unwrap_err();
    assert_says(&error, Some(Verdict::Crash), &["out of bounds"]);
    let never = |v: &Vec<u8>| v[v.len()];
    let error = briefly(compare("never", never, never).panics_agree()).unwrap_err();
    assert_says(&error, None, &["nothing was tested"]);
}

#[test]
fn a_model_that_breaks_late_in_a_search_is_still_the_one_blamed() {
    use std::sync::atomic::{AtomicU32, Ordering};
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let model = |_: &u64| assert!(CALLS.fetch_add(1, Ordering::Relaxed) < 5000, "worn out");
    let corpus = tempdir().unwrap();
    let error = compare("late", |_| (), model).corpus(&corpus).seed(1).cases(20_000).run();
    assert_says(&error.unwrap_err(), None, &["the model panicked", "worn out"]);
}

fn overflow() -> u8 {
    let frame = black_box([0; 4000]);
    if frame[0] == 0 { overflow() + black_box(frame)[1] } else { 0 }
}

#[test]
fn a_hang_or_an_overflow_is_laid_at_the_right_door() {
    let hangs = |x: &u8| {
        if *x == 1 {
            loop {
                thread::park()
            }
        }
    };
    let task = compare("hang", hangs, |_| ()).timeout(Duration::from_millis(100));
    assert_says(&briefly(task).unwrap_err(), Some(Verdict::Timeout), &["still running"]);
    let overflows = |x: &u8| if *x == 1 { overflow() } else { 0 };
    let error = briefly(compare("real", overflows, |_| 0)).unwrap_err();
    assert_says(&error, Some(Verdict::Crash), &["stack overflow"]);
    let error = briefly(compare("model", |_| 0, overflows)).unwrap_err();
    assert_says(&error, None, &["the model", "stack overflow"]);
}

#[test]
fn a_models_time_does_not_count_against_the_function() {
    let model = |_: &bool| thread::sleep(Duration::from_millis(150));
    let task = compare("slow", |_| (), model).timeout(Duration::from_millis(100));
    let corpus = tempdir().unwrap();
    let task = task.oracle_time(Duration::from_secs(9)).corpus(&corpus).seed(1).cases(2);
    assert_eq!(task.run().unwrap(), 2);
}

#[derive(Debug, Serialize, Deserialize)]
struct Person {
    age: u8,
    name: String,
}

#[test]
fn limits_assumptions_and_strategies_choose_the_cases() {
    let task = || property("people", |it: &Person| it.age < 40 || it.name.is_empty());
    briefly(task().limit("age", ..40)).unwrap();
    briefly(task().length("name", 0..=0)).unwrap();
    let error = briefly(task().assume(|it| it.age % 7 == 0)).unwrap_err();
    assert!(error.input().unwrap().contains("42"), "{error}");
    let people = || (50..60_u8).prop_map(|age| Person { age, name: "x".into() });
    let error = briefly(task().strategy(people)).unwrap_err();
    assert!(error.input().unwrap().contains("50"), "{error}");
    assert_says(&briefly(task().limit("height", ..40)).unwrap_err(), None, &["`height`"]);
}

#[test]
fn an_assumption_that_refuses_nearly_everything_is_no_pass() {
    let task = || property("p", |_: &Vec<u64>| true).length("", ..9);
    for holds in [|_: &Vec<u64>| false, |v: &Vec<u64>| v.is_empty()] {
        assert_says(&briefly(task().assume(holds)).unwrap_err(), None, &["`assume`"]);
    }
    assert_eq!(briefly(task().assume(|v| v.len() % 2 == 0)).unwrap(), 1000);
    assert_eq!(briefly(property("all", |_: &u8| true).assume(|x| *x < 3)).unwrap(), 3);
}
