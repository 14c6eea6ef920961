//! The reference walk shares the lowering, so what a tuple means is checked against Rust's own.

use std::collections::BTreeSet;

use super::{cases, numbers, spec};

type Meaning = fn(i64, i64, i64, i64) -> bool;

const MEANINGS: [(&str, Meaning); 13] = [
    ("(a, b) != (c, d)", |a, b, c, d| (a, b) != (c, d)),
    ("(a,b)≠(c,d)", |a, b, c, d| (a, b) != (c, d)),
    ("(a, b) == (c, d)", |a, b, c, d| (a, b) == (c, d)),
    ("(a, b, c) != (1, d, a + 1)", |a, b, c, d| (a, b, c) != (1, d, a + 1)),
    ("(a, b) != (1, 1) != (c, d)", |a, b, c, d| (a, b) != (1, 1) && (c, d) != (1, 1)),
    ("(a, b), (c, d) != (2, 3)", |a, b, c, d| (a, b) != (2, 3) && (c, d) != (2, 3)),
    ("((a, b), c) != ((b, c), d)", |a, b, c, d| ((a, b), c) != ((b, c), d)),
    ("(a, b) == (1, 2) or (c, d) == (b, a)", |a, b, c, d| (a, b) == (1, 2) || (c, d) == (b, a)),
    ("(a, b) in {(1, 2), (c, d)}", |a, b, c, d| [(1, 2), (c, d)].contains(&(a, b))),
    // In these, brackets only hold a list together.
    ("(a, b) != c", |a, b, c, _| a != c && b != c),
    ("a, b != c, d", |a, b, c, d| a != c && a != d && b != c && b != d),
    ("(a, b) in {1, d}", |a, b, _, d| [a, b].iter().all(|it| [1, d].contains(it))),
    ("(a, b) <= (c, d)", |a, b, c, d| a.max(b) <= c.min(d)),
];

#[test]
fn reading_listing_and_generating_give_a_clause_its_meaning() {
    for (clause, holds) in MEANINGS {
        let spec = spec(&format!("a b c d | 1 <= (a, b, c, d) <= 3; {clause}"));
        let mut valid = BTreeSet::new();
        for code in 0..81 {
            let [a, b, c, d] = [27, 9, 3, 1].map(|unit| code / unit % 3 + 1);
            let input = format!("{a} {b} {c} {d}\n");
            assert_eq!(spec.read(input.as_bytes()).is_ok(), holds(a, b, c, d), "{clause}: {input}");
            valid.extend(holds(a, b, c, d).then_some(input));
        }
        let listed = spec.enumerate().flatten().map(|input| String::from_utf8(input).unwrap());
        assert_eq!(BTreeSet::from_iter(listed), valid, "{clause}");
        assert_eq!(BTreeSet::from_iter(cases(&spec, 10_000, u64::MAX)), valid, "{clause}");
    }
}

#[test]
fn a_tuple_holds_elements_rounds_reals_words_and_strings() {
    let known = [
        ("x[2] | 1 <= x <= 2 / y[2] | 1 <= y <= 2; (x, y) != (1, 1)", 3 * 3),
        ("x[2] | 1 <= x <= 2 / y[2] | 1 <= y <= 2; (x[1], y[1]) != (x[2], y[2])", 4 * 3),
        ("x[3] | 1 <= x <= 2 / y[3] | 1 <= y <= 2; (x[i], y[i]) != (x[i-1], y[i-1])", 4 * 3 * 3),
        ("repeat 3 /     x y | 1 <= x, y <= 2; (x, y) != (prev(x), prev(y))", 4 * 3 * 3),
        ("repeat 2 | (x, y) != (1, 1) /     x y | 1 <= x, y <= 2", 3 * 3),
        ("x k | decimals(x, 1); 0 <= x, k <= 1; (x, k) != (0.5, 1)", 11 * 2 - 1),
        (r#"op k | op in {"add", "del"}; 0 <= k <= 2; (op, k) != ("del", 0)"#, 5),
        (r#"op k | (op, k) in {("add", 1), ("add", 2), ("del", 0)}"#, 3),
        (r#"s k | s in [ab]; len(s) == 2; 1 <= k <= 2; (s, k) != ("ab", 1)"#, 7),
        (r#"s | s in [ab]; len(s) == 2; (s[1], s[2]) != ("a", "b")"#, 3),
    ];
    for (text, count) in known {
        let spec = spec(text);
        assert_eq!(spec.enumerate().flatten().count(), count, "{text}");
        cases(&spec, 100, u64::MAX).iter().for_each(|it| super::assert_valid(&spec, it.as_bytes()));
    }
}

#[test]
fn two_cells_of_a_large_grid_differ_and_often_share_a_row_or_a_column() {
    let spec =
        spec("h w | 1 <= h, w <= 1e9 / a b c d | 1 <= a, c <= h; 1 <= b, d <= w; (a, b) != (c, d)");
    let shared = |input: &String| {
        let cells = &numbers(input)[2..];
        usize::from(cells[0] == cells[2]) + usize::from(cells[1] == cells[3])
    };
    let shared = Vec::from_iter(cases(&spec, 1000, u64::MAX).iter().map(shared));
    let count = |wanted| shared.iter().filter(|&&it| it == wanted).count();
    assert!(count(0) > 100 && count(1) > 100 && count(2) == 0, "{} {}", count(0), count(1));
}
