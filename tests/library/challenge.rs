//! The cases of the shrinking challenge (github.com/jlink/shrinking-challenge), each of which must
//! reach its published minimum from every seed.

use std::collections::BTreeSet;

use gainsay::{Task, property};
use serde::{Deserialize, Serialize};

#[track_caller]
fn shrinks_to<T>(least: &str, task: impl Fn() -> Task<T>) {
    let shrunk = |seed| {
        let corpus = tempfile::tempdir().unwrap();
        let error =
            task().corpus(corpus.path()).seed(seed).cases(20_000).jobs(1).run().unwrap_err();
        error.input().unwrap_or_else(|| panic!("{error}")).trim_end().to_owned()
    };
    assert_eq!(Vec::from_iter((1..=10).map(shrunk)), [least; 10]);
}

#[test]
fn reverse() {
    shrinks_to("[0, 1]", || property("reverse", |list: &Vec<i64>| list.iter().rev().eq(list)));
}

#[test]
fn bound5() {
    fn sum<'a>(numbers: impl IntoIterator<Item = &'a i16>) -> i16 {
        numbers.into_iter().fold(0, |sum, &number| sum.wrapping_add(number))
    }
    shrinks_to("([], [], [], [-1], [-32768])", || {
        property("bound5", |lists: &[Vec<i16>; 5]| sum(lists.iter().flatten()) < 5 * 256)
            .assume(|lists| lists.iter().all(|list| sum(list) < 256))
    });
}

#[test]
fn large_union_list() {
    shrinks_to("[[0, 1, -1, 2, -2]]", || {
        property("union", |lists: &Vec<Vec<i128>>| BTreeSet::from_iter(lists.concat()).len() < 5)
    });
}

#[derive(Serialize, Deserialize)]
enum Expression {
    Int(i64),
    Add(Box<Self>, Box<Self>),
    Div(Box<Self>, Box<Self>),
}

impl Expression {
    fn divides_by_a_written_zero(&self) -> bool {
        match self {
            Self::Int(_) => false,
            Self::Div(_, divisor) if matches!(**divisor, Self::Int(0)) => true,
            Self::Add(a, b) | Self::Div(a, b) => {
                a.divides_by_a_written_zero() || b.divides_by_a_written_zero()
            }
        }
    }

    fn value(&self) -> Option<i128> {
        match self {
            Self::Int(number) => Some((*number).into()),
            Self::Add(a, b) => Some(a.value()? + b.value()?),
            Self::Div(a, b) => a.value()?.checked_div(b.value()?),
        }
    }
}

#[test]
fn calculator() {
    shrinks_to("Div(Int(0), Add(Int(0), Int(0)))", || {
        property("calculator", |expression: &Expression| expression.value().is_some())
            .assume(|expression| !expression.divides_by_a_written_zero())
    });
}

/// The challenge draws the length first. Here that is a limit.
#[test]
fn length_list() {
    shrinks_to("[900]", || {
        property("length", |list: &Vec<u32>| list.iter().all(|&number| number < 900))
            .length("", 1..=100)
            .limit("", 0..=1000)
    });
}

fn difference(fails: fn(u32) -> bool) -> Task<(u32, u32)> {
    property("difference", move |&(a, b): &(u32, u32)| a < 10 || !fails(a.abs_diff(b)))
        .limit("", 1..)
}

#[test]
fn difference_must_not_be_zero() {
    shrinks_to("(10, 10)", || difference(|by| by == 0));
}

#[test]
fn difference_must_not_be_small() {
    shrinks_to("(10, 6)", || difference(|by| (1..=4).contains(&by)));
}

#[test]
fn difference_must_not_be_one() {
    shrinks_to("(10, 9)", || difference(|by| by == 1));
}

/// A key, and the heaps to its left and right.
#[derive(Clone, Serialize, Deserialize)]
struct Node(u32, Heap, Heap);

type Heap = Option<Box<Node>>;

fn is_ordered(heap: &Heap, least: u32) -> bool {
    heap.as_deref().is_none_or(|Node(key, left, right)| {
        *key >= least && is_ordered(left, *key) && is_ordered(right, *key)
    })
}

fn merge(a: Heap, b: Heap) -> Heap {
    let (low, high) = match (a, b) {
        (None, only) | (only, None) => return only,
        (Some(a), Some(b)) if a.0 <= b.0 => (a, b),
        (Some(a), Some(b)) => (b, a),
    };
    Some(Box::new(Node(low.0, merge(low.2, Some(high)), low.1)))
}

fn keys(heap: &Heap) -> Vec<u32> {
    heap.as_ref().map_or(Vec::new(), |node| [vec![node.0], keys(&node.2), keys(&node.1)].concat())
}

#[test]
fn binary_heap() {
    // It should go on merging, and not just list what is left.
    let wrongly_sorted = |heap: &Heap| match heap.clone() {
        Some(node) => [vec![node.0], keys(&merge(node.1, node.2))].concat(),
        None => Vec::new(),
    };
    shrinks_to("Some((0, None, Some((0, Some((0, None, None)), Some((1, None, None))))))", || {
        property("heap", move |heap: &Heap| wrongly_sorted(heap).is_sorted())
            .assume(|heap| is_ordered(heap, 0))
    });
}

#[test]
fn coupling() {
    shrinks_to("[1, 0]", || {
        let holds = |list: &Vec<usize>| (0..list.len()).all(|i| list[i] == i || list[list[i]] != i);
        property("coupling", holds)
            .limit("", 0..=10)
            .assume(|list| list.iter().all(|&index| index < list.len()))
    });
}

#[test]
fn deletion() {
    let holds = |(list, gone): &(Vec<i64>, i64)| {
        let mut list = list.clone();
        list.iter().position(|it| it == gone).map(|first| list.remove(first));
        !list.contains(gone)
    };
    shrinks_to("([0, 0], 0)", || property("deletion", holds));
}

#[test]
fn distinct() {
    shrinks_to("[0, 1, -1]", || {
        property("distinct", |list: &Vec<i64>| BTreeSet::from_iter(list).len() < 3)
    });
}

#[test]
fn nested_lists() {
    shrinks_to("[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]", || {
        property("nested", |lists: &Vec<Vec<i64>>| lists.iter().map(Vec::len).sum::<usize>() <= 10)
    });
}
