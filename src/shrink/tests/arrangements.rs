//! Shrinking keeps counts, divisors, orders and arrangements, and still gets to the least input.

use super::values::assert_among;
use crate::spec::tests::numbers;

/// The bug shows once `n` is `least_n` or more, and a later number is `least_value` or more.
fn assert_shrinks(text: &str, least_n: i64, least_value: i64, least: &str) {
    assert_among(
        &format!("n | 1 <= n <= 60 / {text}"),
        &Vec::from_iter(least.split(" or ")),
        |input| {
            let values = numbers(input);
            values[0] >= least_n && values[1..].iter().any(|&value| value >= least_value)
        },
    );
}

#[test]
fn conditions_counts_and_totals_hold_to_the_end() {
    assert_shrinks(
        "repeat n /  t s | 1 <= t <= 2; 0 <= s <= 99; if t == 1 then s == 0",
        1,
        7,
        "1 / 2 7",
    );
    assert_shrinks("a[n] | 0 <= a <= 99; count(a > 4) == 2", 3, 7, "3 / 0 5 7");
    assert_shrinks(
        "repeat n /  l | 1 <= l <= 99 / m | 1 <= m <= 999; sum(l) <= m",
        3,
        0,
        "3 / 1 / 1 / 1 / 3",
    );
}

#[test]
fn orders_and_divisors_hold_to_the_end() {
    assert_shrinks("a[n] | 1 <= a <= 99; decreasing(a)", 3, 7, "3 / 7 2 1");
    assert_shrinks("a[n] | 1 <= a <= 99; non_increasing(a)", 3, 7, "3 / 7 1 1");
    assert_shrinks("a[n] | 2 <= a <= 99; gcd(a) == 1", 2, 0, "2 / 2 3");
    assert_shrinks("a[n] | 1 <= a <= 999; gcd(a) > 1", 3, 0, "3 / 2 2 2");
}

#[test]
fn a_rearrangement_and_repeated_values_follow_a_deletion() {
    assert_shrinks("a[n] | 1 <= a <= 99 / b[n] | permutation(b, a)", 2, 7, "2 / 1 7 / 1 7");
    assert_shrinks("a[2n] | 1 <= a <= n; frequency(a) == 2", 2, 0, "2 / 1 1 2 2");
}

#[test]
fn segments_tables_and_polygons_shrink() {
    assert_shrinks("repeat n | disjoint(l, r) /  l r | 1 <= l < r <= 999", 2, 0, "2 / 1 2 / 3 4");
    assert_shrinks(
        "repeat n /  a[n] | -9 <= a <= 9; a[i][j] == -a[j][i]",
        2,
        3,
        "2 / 0 3 / -3 0 or 2 / 0 -3 / 3 0",
    );
    assert_shrinks(
        "repeat n | convex(x, y) /  x y | -999 <= x, y <= 999",
        3,
        0,
        "3 / 0 0 / 1 0 / 0 1 or 3 / 0 1 / 0 0 / 1 0 or 3 / 1 0 / 0 1 / 0 0",
    );
}

#[test]
fn what_can_be_reached_still_can() {
    let graph =
        |flags| format!("m | 0 <= m <= 99 / repeat m | graph(n, u, v, simple, {flags}) /  u v");
    assert_shrinks("p[i in 2..n] | tree(n, p)", 4, 0, "4 / 1 1 1");
    assert_shrinks("p[n] | 0 <= p <= n; tree(n, p)", 2, 0, "2 / 0 1 or 2 / 2 0");
    assert_shrinks("repeat n-1 | tree(n, u, v, root(1)) /  u v", 2, 0, "2 / 1 2");
    assert_shrinks(&graph("strongly_connected"), 2, 0, "2 / 2 / 1 2 / 2 1");
    assert_shrinks(&graph("directed, path(n, 1)"), 2, 0, "2 / 1 / 2 1");
}
