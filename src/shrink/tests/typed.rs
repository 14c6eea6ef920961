//! Shrinks typed cases from wide and long failures, by the passes alone.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Each;
use crate::program::Cancel;
use crate::shrink::{Effort, Reduction, by_type};
use crate::spec::CaseSeed;
use crate::typed::tests::shaped;
use crate::typed::{Domain, TypedSeed, decode};

const MOST_RUNS: usize = 20_000;

/// From the first ten failures among seeds of this size.
#[track_caller]
fn shrinks_to<T: DeserializeOwned + 'static>(least: &str, size: u64, fails: impl Fn(T) -> bool) {
    let domain = Domain::of::<T>().unwrap();
    let (shaped, cancel) = (shaped(&domain), Cancel::default());
    let seeds = (0..100_000).map(|n| TypedSeed(CaseSeed::g2(size, 200 * n + 150)));
    let inputs = seeds.filter_map(|seed| shaped.make(seed).unwrap()).map(|made| made.input);
    let shrunk = |input: Vec<u8>| {
        let mut runs = 0;
        let mut predicate = Each(|input: &[u8]| {
            runs += 1;
            anyhow::ensure!(runs < MOST_RUNS, "too many runs");
            decode(input).map(&fails)
        });
        let mut reduction = Reduction::new(input, &mut predicate, &cancel, Effort::Passes);
        by_type(&mut reduction, shaped).unwrap();
        String::from_utf8(reduction.into_best()).unwrap().trim_end().to_owned()
    };
    let failures = inputs.filter(|input| fails(decode(input).unwrap())).take(10);
    assert_eq!(Vec::from_iter(failures.map(shrunk)), [least; 10]);
}

#[test]
fn integers_end_at_their_thresholds() {
    shrinks_to("-123456789013", 1, |x: i64| x < -123_456_789_012);
    shrinks_to("170141183460469231731687303715884105729", 1, |x: u128| x > 1 << 127);
    shrinks_to("1001", 1, |x: u64| x > 999 && x % 2 == 1);
    shrinks_to("1", 1, |_: NonZeroU32| true);
    shrinks_to("(1, 255)", 1, |(a, b): (u8, u8)| a.checked_add(b).is_none());
    shrinks_to("(1000, 1001)", 1, |(a, b): (u64, u64)| a >= 1000 && b.checked_sub(a) == Some(1));
}

#[test]
fn floats_end_short() {
    shrinks_to("1001.0", 1, |x: f64| x > 1000.0);
    shrinks_to("0.1", 1, |x: f32| x.is_finite() && x.fract() != 0.0);
    shrinks_to("[NaN]", 20, |list: Vec<f64>| list.iter().any(|x| x.is_nan()));
    shrinks_to("-0.0", 1, |x: f64| x.is_sign_negative());
    shrinks_to("2e154", 1, |x: f64| (x * x).is_infinite());
}

#[test]
fn strings_end_plain() {
    shrinks_to("\"aaaaa\"", 30, |text: String| text.chars().count() > 4);
    shrinks_to("\"a \"", 30, |text: String| text.trim() != text.trim_start());
    shrinks_to("\"\\u{80}\"", 30, |text: String| !text.is_ascii());
    shrinks_to("(\"aa\", \"aa\")", 30, |(a, b): (String, String)| a == b && a.chars().count() > 1);
}

#[test]
fn keys_stay_distinct() {
    shrinks_to("[0, 1, 2]", 30, |set: BTreeSet<u64>| set.len() > 2);
    shrinks_to("{\"\": false, \"a\": false}", 30, |map: BTreeMap<String, bool>| map.len() > 1);
}

#[test]
fn the_uses_of_a_key_shrink_together() {
    #[derive(Deserialize, PartialEq)]
    enum Op {
        Clear,
        Insert(String, u64),
        Remove(String),
    }
    shrinks_to("[Insert(\"a\", 7), Remove(\"a\")]", 40, |ops: Vec<Op>| {
        let is_removed = |at, key: &String| ops[at..].contains(&Op::Remove(key.clone()));
        let mut ops = ops.iter().enumerate();
        ops.any(
            |(at, op)| matches!(op, Op::Insert(key, 7..) if !key.is_empty() && is_removed(at, key)),
        )
    });
}

#[test]
fn indices_and_twin_lists_follow_a_deletion() {
    shrinks_to("([9], 0)", 30, |(list, at): (Vec<u32>, usize)| list.get(at) > Some(&8));
    shrinks_to("([9], 0)", 900, |(list, at): (Vec<u32>, usize)| list.get(at) > Some(&8));
    shrinks_to("([0], [1])", 30, |(a, b): (Vec<u8>, Vec<u8>)| a.len() == b.len() && a < b);
}

#[test]
fn a_list_that_must_be_long_takes_few_runs() {
    shrinks_to(&format!("{:?}", [0; 100]), 500, |list: Vec<i64>| list.len() >= 100);
}
