//! What a second's search should meet.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::{assert_some, cases};

#[test]
fn wide_numbers_collide_and_touch_and_are_also_uniform() {
    assert_some!(
        cases::<(u64, u64, i32)>(3000),
        (a, b, _) if a == b && a.count_ones() > 20 && a.count_zeros() > 20,
        (a, b, _) if a.abs_diff(*b) == 1 && a.count_ones() > 20 && a.count_zeros() > 20,
        (a, _, c @ 1000..) if *a == *c as u64,
        (0x1_0000_0000, ..),
        (.., 65_535),
        (a, b, _) if a % 10 == 7 && a >> 62 == 1 && b >> 62 == 2,
    );
}

#[test]
fn lists_have_patterns_and_grow_long() {
    let distinct = |list: &[i32]| BTreeSet::from_iter(list).len();
    let runs = |list: &[i32]| list.chunk_by(|a, b| a == b).count();
    assert_some!(
        cases::<Vec<i32>>(5000),
        list if list.is_empty(),
        list if distinct(list) > 12 && list.is_sorted(),
        list if distinct(list) > 12 && list.iter().rev().is_sorted(),
        list if list.len() > 20 && distinct(list) == 1,
        list if distinct(list) > 3 && list.len() > 4 * runs(list) && !list.is_sorted(),
        list if distinct(list) > 4 && list.iter().rev().eq(list),
        list if distinct(list) > 100,
        list if list.len() > 4096,
    );
}

#[test]
fn strings_are_alike_and_long_and_odd() {
    assert_some!(
        cases::<(String, String)>(8000),
        (a, b) if a == b && BTreeSet::from_iter(a.chars()).len() > 5,
        (a, b) if a != b && a.starts_with(b) && BTreeSet::from_iter(b.chars()).len() > 5,
        (a, _) if a.len() > 1000,
        (a, _) if a.contains("\r\n"),
        (a, _) if a.contains('\0'),
        (a, _) if a.parse::<i32>().is_ok_and(|number| number < 0),
        (a, _) if a.to_lowercase().len() != a.len(),
        (a, _) if a.trim().len() < a.trim_ascii().len(),
        (a, _) if a.chars().any(|it| it.is_numeric() && !it.is_ascii()),
        (a, _) if a.chars().any(|it| it.len_utf16() == 2),
    );
}

#[test]
fn some_cases_leave_variants_out() {
    #[derive(Deserialize, PartialEq)]
    enum Op {
        Push,
        Peek,
        Pop,
        Clear,
    }
    let count = |ops: &[Op], op| ops.iter().filter(|&it| *it == op).count();
    assert_some!(
        cases::<Vec<Op>>(3000),
        ops if count(ops, Op::Push) > 40 && count(ops, Op::Pop) > 5 && count(ops, Op::Clear) == 0,
        ops if [Op::Push, Op::Peek, Op::Pop, Op::Clear].map(|op| count(ops, op) > 20) == [true; 4],
    );
}
