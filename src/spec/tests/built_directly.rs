//! Clauses that chance would hardly ever meet in a long case.

use super::{assert_valid, cases, spec};
use crate::spec::expr::INFINITY;
use crate::spec::generate::RandomStream;
use crate::spec::{Mutator, Spec};

pub(super) const TOURNAMENT: &str = r#"repeat n /  s | s in [WLD-]; (s[i][j], s[j][i]) in {("W", "L"), ("L", "W"), ("D", "D"), ("-", "-")}; i == j or s[i][j] != "-"; s[i][i] == "-""#;

/// Each follows a line with `n`.
const LISTS: &[&str] = &[
    "repeat n /  t s | 1 <= t <= 2; 0 <= s <= 1e9; if t == 2 then s == 0",
    "a[n] | 0 <= a <= 3; a not in {1, 2}; if a[i-1] == 3 then a[i] == 0",
    "a[n] | -1e9 <= a <= 1e9; count(a > 0) == n/3; count(a < 0) == n - n/3",
    "a[n] | 1 <= a <= 1e9; count(a % 7 == 0) == n/2",
    "a[n] | 1 <= a <= 1e9; count(a[i] > a[i+1]) <= 1",
    "repeat n | count(t == 1 and x < 10) == n/2 /  t x | 1 <= t <= 3; 1 <= x <= 1e9",
    "repeat n /  l | 1 <= l <= 1e9 / m | 1 <= m <= 1e9; sum(l) <= m",
    "repeat n /  l | 1 <= l <= 1e9 / repeat n | sum(x) == sum(l) /  x | 1 <= x <= 1000",
    "a[n] | 1 <= a <= n + 5; decreasing(a)",
    "a[n] | 1 <= a <= 1e9; non_increasing(a); sum(a) == 3n",
    "repeat n /  a b | 1 <= a, b <= 1e9; gcd(a, b) == 1",
    "repeat n /  a b | 1 <= a, b <= 1e9; gcd(a, b) > 1",
    "g | 1 <= g <= 1000 / a[n] | 1 <= a <= 1e9; gcd(a) == g",
    "a[n] | 1 <= a <= 1e9; gcd(a) >= 2; distinct(a)",
    "a[n] | 1 <= a <= 1e9; gcd(a[i], a[i+1]) == 1",
    "a[n] | 1 <= a <= 1e9 / b[n] | permutation(b, a)",
    "s | s in [a-z]; len(s) == n / t | t in [a-z]; permutation(t, s)",
    "a[2n] | 1 <= a <= n; frequency(a) == 2",
    "a[n] | 1 <= a <= n/3 + 1; frequency(a) <= 3",
    "repeat n | disjoint(l, r) /  l r | 1 <= l < r <= 3n",
    "l[n] / r[n] | -1e9 <= l, r <= 1e9; r <= l + 100; disjoint(l, r - 1)",
    "repeat n | convex(x, y) /  x y | -1e9 <= x, y <= 1e9",
    "p[i in 2..n] | tree(n, p)",
    "p[n] | p == -1 or 1 <= p <= n; tree(n, p)",
    "r | 1 <= r <= n / p[n] | 0 <= p <= n; p[r] == 0; tree(n, p)",
    "r | 1 <= r <= n / repeat n-1 | tree(n, u, v, root(r)) /  u v",
    "m | 0 <= m <= 2e5 / repeat m | graph(n, u, v, simple, strongly_connected) /  u v",
    "m | 0 <= m <= 2e5 / repeat m | graph(n, u, v, acyclic, rooted) /  u v",
    "m | 0 <= m <= 2e5 / repeat m | graph(n, u, v, simple, path(1, n)) /  u v | u < v",
    "m | 0 <= m <= 2e5 / repeat m | graph(n, u, v, simple, directed, path(1, n)) /  u v | u < v",
    "m s t | 0 <= m <= 2e5; s != t / repeat m | graph(n, u, v, directed, acyclic, path(s, t)) /  u v",
];

const TABLES: &[&str] =
    &[TOURNAMENT, "repeat n /  a[n] | 0 <= a <= 1e9; if i != j then a[i][j] + a[j][i] == 100"];

fn specs() -> impl Iterator<Item = Spec> {
    let with_n = |most| move |text| spec(&format!("n | 1 <= n <= {most} / {text}"));
    LISTS.iter().map(with_n(200_000)).chain(TABLES.iter().map(with_n(300)))
}

#[test]
fn cases_come_within_a_few_attempts() {
    for spec in specs() {
        let (mut generator, mut draw) = (spec.generator(), RandomStream::seeded(1, 0));
        let mut made = 0;
        for size in [3, 10, 40, 300].repeat(10) {
            if let Some(case) =
                generator.sample(size, if made % 2 == 0 { INFINITY } else { 9 }, &mut draw)
            {
                assert_valid(&spec, &spec.write(case));
                made += 1;
            }
        }
        assert!(made >= 38, "{made} of 40 for\n{}", spec.text());
    }
}

#[test]
fn the_largest_case_has_the_largest_size() {
    for spec in specs() {
        let mut input = Vec::new();
        let shortfall = spec.generator().write_largest(0, &mut input).unwrap();
        let n = spec.read_strictly(&input).unwrap().columns[0][0];
        assert_eq!((shortfall, n), (None, spec.analysis().range(0).high), "{}", spec.text());
    }
}

#[test]
fn mutants_are_valid_and_often_new() {
    let mut draw = RandomStream::seeded(1, 0);
    for spec in specs() {
        let (mut mutator, mut new) = (Mutator::new(&spec), 0);
        for input in cases(&spec, 200, 8).iter().cycle().take(200) {
            let parent = spec.read(input.as_bytes()).unwrap();
            if let Some(child) = mutator.mutate(&parent, &mut draw) {
                assert_valid(&spec, &spec.write(child));
                new += usize::from(*child != parent);
            }
        }
        assert!(new >= 20, "{new} for\n{}", spec.text());
    }
}

#[test]
fn a_polygon_has_as_many_corners_as_its_box_allows() {
    // The most corners of any strictly convex polygon in a square of this side.
    for (side, corners) in [(1, 4), (2, 6), (3, 8), (9, 16), (27, 32)] {
        let spec = spec(&format!(
            "n | 3 <= n <= 1000 / repeat n | convex(x, y) /  x y | 0 <= x, y <= {side}"
        ));
        let mut input = Vec::new();
        spec.generator().write_largest(0, &mut input).unwrap();
        assert_valid(&spec, &input);
        assert_eq!(super::token_count(&input), 1 + 2 * corners, "{side}");
    }
}
