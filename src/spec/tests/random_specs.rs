//! Specs for properties to hold of.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub(crate) fn seeded_runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

/// A spec in which every value is from 0 to `top`. Some have no input, and are refused.
pub(crate) fn random_spec(top: u32) -> impl Strategy<Value = String> {
    let some =
        |clauses: &'static [&str]| subsequence(clauses, 0..=2).prop_map(|chosen| chosen.join("; "));
    let header = some(&[
        "1 <= n",
        "k <= n",
        "n < k",
        "n != k",
        "n * k <= TOP",
        "n % 2 == 0",
        "n + k >= 2",
        "power_of_two(n)",
        "prime(k)",
        "(n, k) != (2, 1)",
        "if n == 2 then k == 0",
        "not n < k",
        "gcd(n, k) == 1",
        r"$k \le n(n-1)/2$",
    ]);
    let count = || select(&["n", "k", "n-1", "2", "n+k", "min(n, k)"][..]);
    let on_array = some(&[
        "1 <= a",
        "a <= n",
        "a < k",
        "a != k",
        "distinct(a)",
        "distinct(k, a)",
        "sorted(a)",
        "increasing(a)",
        "permutation(a)",
        "sum(a) <= TOP",
        "sum(a) == k",
        "sum(a) >= n",
        "count(a, 0) == 1",
        "count(a, k) <= 1",
        "a[1] == 0",
        "a[i] <= a[i-1] + 1",
        "a[i] != a[i+1]",
        "a[i] < i",
        "a == 0 or a >= n",
        "max(a) == k",
        "a % 2 == 1",
        "a[i] > a[i+1]",
        "(a, k) != (0, n)",
        "(a[i], a[i+1]) != (a[i+1], a[i+2])",
        "(a[1], a[2]) == (k, n - 1)",
        "decreasing(a)",
        "non_increasing(a)",
        "count(a > 1) == 1",
        "count(a mod 2 == 0) <= k",
        "count(a_i < a_{i+1}) >= k",
        "count(not prime(a) or a == n) < n",
        "if a[i-1] == 0 then a[i] not in {0, k}",
        "gcd(a) == k",
        "gcd(a[i], a[i+1]) > 1",
        "frequency(a) == 2",
        "frequency(a) <= k",
    ]);
    let on_round = || {
        some(&[
            "x <= y",
            "x < y",
            "x != y",
            "1 <= x, y <= n",
            "x + y <= k",
            "prev(y) < x",
            "prev(x) >= x",
            "abs(x - y) <= 1",
            "x * y <= n",
            "(x, y) != (n, k)",
            "(x, y) != (prev(x), prev(y))",
            "(x, y) in {(0, 1), (k, n), (2, 2)}",
            "x == 1 implies y == 0",
            "if prev(x) > 0 then not x == y",
            "gcd(x, y) == k",
        ])
    };
    let on_repeat = some(&[
        "distinct(x)",
        "distinct(x, y)",
        "distinct((x, y))",
        "sum(x) <= TOP",
        "sum(x) + sum(y) <= TOP",
        "sum(x * y) <= k",
        "sum(y) == n",
        "sorted(x)",
        "tree(n, x, y)",
        "graph(n, x, y, simple)",
        "graph(n, x, y, connected, from0)",
        "graph(n, x, y, directed, acyclic)",
        "graph(n, x, y, bipartite)",
        "graph(n, x, y, strongly_connected)",
        "graph(n, x, y, rooted, from0)",
        "graph(n, x, y, directed, path(1, n))",
        "tree(n, x, y, root(k))",
        "count(x < y) == k",
        "count(x == 1 and y > 0) >= 1",
        "disjoint(x, y)",
        "disjoint(x, y - 1)",
        "convex(x, y)",
        "decreasing(y)",
        "gcd(x) == 1",
    ]);
    let body = prop_oneof![
        3 => (count(), on_array.clone()).prop_map(|(count, more)| format!("a[{count}] | 0 <= a <= TOP; {more}")),
        3 => (count(), on_repeat, on_round()).prop_map(|(count, all, each)| format!("repeat {count} | {all}\n  x y | 0 <= x, y <= TOP; {each}")),
        1 => (on_array.clone(), select(&["a <= b", "a < b", "a != b", "a + b <= n", "(a, b) != (k, 1)", "permutation(b, a)", "count(a < b) == k", "disjoint(a, b)", "tree(n, b)"][..]))
            .prop_map(|(more, tie)| format!("a[n] | 0 <= a <= TOP; {more}\nb[n] | 0 <= b <= TOP; {tie}")),
        2 => (count(), some(&["a != x", "a <= x", "a > x - k", "a <= x * x", "a * x != 2", "a < x or a == 0", "a % 2 <= x", "x == a[k]", "x <= max(a)", "(a, x) != (k, n)"]))
            .prop_map(|(count, ties)| format!("a[{count}] | 0 <= a <= TOP\nx | 0 <= x <= TOP; {ties}")),
        1 => (some(&["sum(m) <= TOP", "sum(a) <= TOP", "sum(m) == k", "distinct(a)", "count(a, 1) == 1"]), on_array)
            .prop_map(|(all, more)| format!("repeat n | {all}\n  m | 0 <= m <= TOP\n  a[m] | 0 <= a <= TOP; {more}")),
        1 => (some(&["count(1) >= 1", "count(2) <= 1", "sum(x) <= k", "distinct(x)"]), on_round())
            .prop_map(|(all, each)| format!("repeat n | {all}\n  either\n    1 x | 0 <= x < k\n    2 x y | 0 <= x, y <= TOP; {each}")),
        1 => (count(), some(&["sum(x) <= y", "sum(x) == y + k", "y < sum(x)", "count(x > 0) == y", "max(x) <= y", "y <= n"]))
            .prop_map(|(count, ties)| format!("repeat {count}\n  x | 0 <= x <= TOP\ny | 0 <= y <= TOP; {ties}")),
        1 => some(&["a[i][j] + a[j][i] == k", "i == j or a[i][j] != a[j][i]", "if a[i][j] > 0 then a[j][i] == 0", "a[i][j] <= a[j][i] + 1", "a[i][i] == 0", "a[i-1][j] <= a[i][j]"])
            .prop_map(|cells| format!("repeat min(n, 4)\n  a[min(n, 4)] | 0 <= a <= TOP; {cells}")),
        1 => on_round().prop_map(|each| format!("repeat hidden t | 0 <= t <= n\n  x y | 0 <= x, y <= TOP; {each}\n0 0")),
    ];
    (header, body).prop_map(move |(header, body)| {
        format!("n k | 0 <= n, k <= TOP; {header}\n{body}").replace("TOP", &top.to_string())
    })
}

/// A spec of three numbers from -3 to 3, tied by any arithmetic. It is where solving is hardest.
pub(super) fn random_arithmetic() -> impl Strategy<Value = String> {
    let forms = [
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A/B)",
        "(A % B)",
        "(A ^ 2)",
        "min(A, B)",
        "max(A, B)",
        "abs(A)",
    ];
    let leaf = select(&["x", "y", "z", "x", "y", "z", "0", "1", "2", "3", "(-2)"][..]);
    let expression = leaf.prop_map(str::to_owned).prop_recursive(2, 4, 2, move |inner| {
        (select(forms.to_vec()), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    });
    let relation = select(&["<", "<=", "==", "!=", ">=", ">"][..]);
    let pairs = prop::collection::vec((expression.clone(), expression.clone()), 2..=3);
    let comparison = prop_oneof![
        3 => (expression.clone(), relation, expression)
            .prop_map(|(left, relation, right)| format!("{left} {relation} {right}")),
        1 => (pairs, select(&["==", "!="][..])).prop_map(|(pairs, relation)| {
            let (left, right): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            format!("({}) {relation} ({})", left.join(", "), right.join(", "))
        }),
    ];
    let clause = prop::collection::vec(comparison, 1..=2).prop_map(|parts| parts.join(" or "));
    prop::collection::vec(clause, 1..=2)
        .prop_map(|clauses| format!("x y z | -3 <= x, y, z <= 3; {}", clauses.join("; ")))
}
