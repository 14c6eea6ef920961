//! The reference walk shares the lowering, so what a clause means is checked against Rust, or a known count.

use std::collections::BTreeSet;

use super::{assert_valid, cases, narrowed, spec};
use crate::spec::expr::gcd;

type Meaning = fn([i128; 4]) -> bool;

fn count(values: &[i128], holds: impl Fn(i128) -> bool) -> usize {
    values.iter().filter(|&&it| holds(it)).count()
}

/// Each is about four numbers from 0 to 3.
const MEANINGS: &[(&str, Meaning)] = &[
    ("a b c d | if a == 2 then b == 0", |[a, b, ..]| a != 2 || b == 0),
    ("a b c d | a = 2 implies b = 0", |[a, b, ..]| a != 2 || b == 0),
    ("a b c d | if -1 < a < b or c == 1 then d > 1 and c > 0", |[a, b, c, d]| {
        !(a < b || c == 1) || (d > 1 && c > 0)
    }),
    ("a b c d | if a > 1 then if b > 1 then c != d", |[a, b, c, d]| a <= 1 || b <= 1 || c != d),
    ("a b c d | not a < b and not (c == 1 or d == 1)", |[a, b, c, d]| a >= b && c != 1 && d != 1),
    ("a b c d | a, b not in {0, 2}; c not in 1..2", |[a, b, c, _]| {
        a % 2 == 1 && b % 2 == 1 && c % 3 == 0
    }),
    ("a b c d | not prime(a + b); not not prime(c); not power_of_two(d)", |[a, b, c, d]| {
        ![2, 3, 5].contains(&(a + b)) && c >= 2 && d % 3 == 0
    }),
    ("a b c d | not (a, b) == (c, d)", |[a, b, c, d]| (a, b) != (c, d)),
    ("a b c d | not a/b == 1", |[a, b, ..]| b != 0 && a / b != 1),
    ("a[4] | if a[i-1] == 3 then a[i] == 0", |a| a.windows(2).all(|it| it[0] != 3 || it[1] == 0)),
    ("repeat 4 /  a | if prev(a) == 3 then a == 0", |a| {
        a.windows(2).all(|it| it[0] != 3 || it[1] == 0)
    }),
    ("a[4] | count(a > 1) == 2", |a| count(&a, |it| it > 1) == 2),
    ("a[4] | count(a % 2 == 0) <= 1; count(prime(a)) >= 1", |a| {
        count(&a, |it| it % 2 == 0) <= 1 && count(&a, |it| it > 1) >= 1
    }),
    ("a[4] | count(a[i] < a[i+1]) == 1", |a| a.windows(2).filter(|it| it[0] < it[1]).count() == 1),
    ("a[4] | count(a[i] == 0 or a[i-1] == 0) == 2", |[a, b, c, d]| {
        count(&[a, a * b, b * c, c * d], |it| it == 0) == 2
    }),
    ("a[4] | count(a[i-1] < a[i] > a[i+1]) == 1", |[a, b, c, d]| {
        (a < b && b > c) || (b < c && c > d)
    }),
    ("a[4] | count(a[i] == i) == 2", |a| (1..).zip(a).filter(|(at, it)| at == it).count() == 2),
    ("a[4] | count(3/a == 1) == 2", |a| count(&a, |it| it > 1) == 2),
    ("repeat 2 | count(x < y and y != 2) == 1 /  x y", |[a, b, c, d]| {
        (a < b && b != 2) != (c < d && d != 2)
    }),
    ("repeat 4 | count(a > prev(a)) == 2 /  a", |a| {
        a.windows(2).filter(|it| it[0] < it[1]).count() == 2
    }),
    ("a[2] / b[2] | count(a < b) == 1", |[a, b, c, d]| (a < c) != (b < d)),
    ("repeat 3 /  a / m | sum(a) <= m", |[a, b, c, m]| a + b + c <= m),
    ("repeat 3 /  a / m | count(a > 1) == m; max(a) > m", |[a, b, c, m]| {
        count(&[a, b, c], |it| it > 1) as i128 == m && a.max(b).max(c) > m
    }),
    ("repeat 2 /  a / repeat 2 | sum(b) == sum(a) /  b", |[a, b, c, d]| a + b == c + d),
    ("repeat 2 /  a / repeat 2 /  b | b < sum(a)", |[a, b, c, d]| c.max(d) < a + b),
    ("a[3] k | decreasing(a); sum(a) <= 5", |[a, b, c, _]| a > b && b > c && a + b + c <= 5),
    ("repeat 4 | non_increasing(a); sum(a) == 6 /  a", |a| {
        a.is_sorted_by(|x, y| x >= y) && a.iter().sum::<i128>() == 6
    }),
    ("a b c d | gcd(a, b) == 1; gcd(b, c, d) != 2", |[a, b, c, d]| {
        gcd(a, b) == 1 && gcd(gcd(b, c), d) != 2
    }),
    ("g a[3] | gcd(a) == g", |[g, a, b, c]| gcd(gcd(a, b), c) == g),
    ("repeat 4 | gcd(a) > 1 /  a", |a| {
        a != [0; 4] && [2, 3].iter().any(|by| a.iter().all(|it| it % by == 0))
    }),
    ("a[2] / b[2] | permutation(b, a)", |[a, b, c, d]| (a, b) == (c, d) || (a, b) == (d, c)),
    ("a[4] | frequency(a) == 2", |a| a.iter().all(|&own| count(&a, |it| it == own) == 2)),
    ("k a[3] | frequency(a) <= k", |[k, a @ ..]| {
        a.iter().all(|&own| count(&a, |it| it == own) as i128 <= k)
    }),
    ("a[4] | frequency(a) > 1; 4 > frequency(a)", |a| {
        a.iter().all(|&own| count(&a, |it| it == own) == 2)
    }),
    ("repeat 2 | disjoint(l, r) /  l r", |[a, b, c, d]| a <= b && c <= d && (b < c || d < a)),
    ("l[2] / r[2] | disjoint(l, r - 1)", |[a, c, b, d]| a < b && c < d && (b <= c || d <= a)),
    ("repeat 2 /  a[2] | a[i][j] + a[j][i] == 2", |[a, b, c, d]| (a, b + c, d) == (1, 2, 1)),
    ("repeat 2 /  a[2] | if a[i][j] == 3 then a[j][i] == 0", |[a, b, c, d]| {
        a != 3 && d != 3 && (b.max(c) < 3 || b.min(c) == 0)
    }),
    ("repeat 2 /  a[2] | if i < j then a_{i,j} < a_{j,i}; a[i][i] == 0", |[a, b, c, d]| {
        b < c && (a, d) == (0, 0)
    }),
    ("repeat 2 /  a[2] | a[i-1][j] < a[i][j]", |[a, b, c, d]| a < c && b < d),
];

#[test]
fn reading_listing_and_generating_give_a_clause_its_meaning() {
    for (text, holds) in MEANINGS {
        let layout = text.split(" / ").map(|line| line.split('|').next().unwrap_or_default());
        let items = layout.flat_map(str::split_whitespace).filter(|it| *it != "repeat");
        let names =
            items.filter_map(|item| item.split('[').next()).filter(|it| it.parse::<u8>().is_err());
        let spec =
            narrowed(text, &String::from_iter(names.map(|name| format!("0 <= {name} <= 3;"))));
        let mut valid = BTreeSet::new();
        for code in 0..256 {
            let values = [64, 16, 4, 1].map(|unit| code / unit % 4);
            let read = spec.read(values.map(|it| it.to_string()).join(" ").as_bytes());
            assert_eq!(read.is_ok(), holds(values), "{text}: {values:?}");
            valid.extend(read.map(|case| spec.write(&case)));
        }
        valid.iter().for_each(|input| assert_valid(&spec, input));
        assert_eq!(BTreeSet::from_iter(spec.enumerate().flatten()), valid, "{text}");
        let made =
            BTreeSet::from_iter(cases(&spec, 1000, u64::MAX).into_iter().map(String::into_bytes));
        assert!(made.is_subset(&valid) && 4 * made.len() >= valid.len(), "{text}: {}", made.len());
    }
}

#[test]
fn the_number_of_structures_is_what_combinatorics_says() {
    let edges = |flags| {
        format!(
            "m | 0 <= m <= 6 / repeat m | graph(3, u, v, simple, {flags}) /  u v | (prev(u) - u) * 3 < v - prev(v)"
        )
    };
    let known = [
        // Cayley: n^(n-2) trees, each with n roots.
        ("p[i in 2..5] | tree(5, p)".to_owned(), 125),
        ("p[4] | -1 <= p < 4; tree(4, p, from0)".to_owned(), 64),
        ("repeat 3 | tree(4, u, v, rooted); increasing(v) /  u v".to_owned(), 64),
        ("repeat 3 | tree(4, u, v, root(2)); increasing(v) /  u v".to_owned(), 16),
        // Of the 64 digraphs, or the 8 graphs, on three vertices.
        (edges("strongly_connected"), 18),
        (edges("rooted"), 51),
        (edges("root(1)"), 32),
        (edges("directed, path(1, 3)"), 32 + 8),
        (edges("path(1, 3)") + "; u < v", 4 + 1),
        // The 76 triangles of a 3 by 3 lattice, from each corner.
        ("repeat 3 | convex(x, y) /  x y | 0 <= x, y <= 2".to_owned(), 76 * 3),
        ("x[4] / y[4] | 0 <= x, y <= 1; convex(x, y, clockwise)".to_owned(), 4),
        ("n | 1 <= n <= 3 / a[2n] | 1 <= a <= n; frequency(a) == 2".to_owned(), 1 + 6 + 90),
        ("s | s in [ab]; |s| = 3 / t | t in [ab]; permutation(t, s)".to_owned(), 1 + 9 + 9 + 1),
        ("n | 1 <= n <= 9 / a[n] | 1 <= a; non_increasing(a); sum(a) == 9".to_owned(), 30),
        (format!("n | n == 3 / {}", super::built_directly::TOURNAMENT), 27),
    ];
    for (text, count) in known {
        let spec = spec(&text);
        let inputs = Vec::from_iter(spec.enumerate().flatten());
        inputs.iter().for_each(|input| assert_valid(&spec, input));
        assert_eq!([inputs.len(), BTreeSet::from_iter(&inputs).len()], [count; 2], "{text}");
    }
}

#[test]
fn a_refused_input_is_told_what_is_wrong() {
    let graph = |flag| format!("repeat 3 | graph(3, u, v, directed, {flag}) /  u v");
    let points = "repeat 5 | convex(x, y) /  x y | -9 <= x, y <= 9";
    let refused = [
        (
            "a[3] | 1 <= a <= 9 / b[3] | permutation(b, a)",
            "1 2 2  1 2 1",
            "the value at place 3 is one too many",
        ),
        ("a[4] | 1 <= a <= 9; frequency(a) == 2", "5 6 5 5", "the value at place 1 occurs 3 times"),
        (
            "repeat 3 | disjoint(l, r) /  l r | 1 <= l, r <= 9",
            "5 6  1 2  6 7",
            "segments 1 and 3 overlap",
        ),
        (points, "0 0  1 0  2 0  2 2  0 2", "makes no turn at point 2"),
        (points, "0 0  4 0  4 4  2 1  0 4", "turns the wrong way at point 4"),
        (points, "0 0  5 3  -1 3  4 0  2 5", "goes round more than once"),
        ("p[i in 2..4] | tree(4, p)", "1 4 3", "vertex 3 is its own ancestor"),
        ("p[3] | 0 <= p <= 3; tree(3, p)", "0 1 0", "2 vertices have no parent"),
        (&graph("strongly_connected"), "1 2  2 3  1 3", "from every other"),
        (&graph("root(2)"), "1 2  2 3  1 3", "can be reached from 2"),
        (&graph("path(3, 1)"), "1 2  2 3  1 3", "no path leads from 3 to 1"),
    ];
    for (text, input, expected) in refused {
        let error = spec(text).read(input.as_bytes()).expect_err(text).to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn an_arrangement_may_be_of_hidden_values() {
    let spec = spec("hidden a[3] | 1 <= a <= 3; sum(a) == 4 / b[3] | permutation(b, a)");
    assert!(spec.recover(b"1 2 1").unwrap().is_some());
    assert!(spec.recover(b"1 2 2").is_err());
}

#[test]
fn where_reaches_a_total_of_an_earlier_block() {
    let spec = narrowed("repeat 2 /  l | 1 <= l <= 9 / m | 1 <= m <= 3", "sum(l) <= m");
    assert_eq!(spec.enumerate().flatten().count(), 1 + 3);
}
