//! Sets that lines change and draw from.

use super::tokens::{assert_errors, assert_refusals, largest, listed};
use super::{assert_valid, cases, spec};

/// So many queries of these kinds, on a set or a multiset `S`.
fn queries(count: &str, set: &str, kinds: &[&str]) -> String {
    let kinds = kinds.join(" /         ");
    format!("hidden {set} S / repeat {count} /     either /         {kinds}")
}

#[test]
fn there_are_as_many_inputs_as_there_should_be() {
    let push = "1 x | 1 <= x <= 2; add(S, x)";
    let after = |end: &str| {
        format!(
            "hidden multiset S / a[3] | 1 <= a <= 3; add(S, a) / 0 | remove(S, {end}(S)); remove(S, {end}(S)) / x | x == 1; x in S"
        )
    };
    let known = [
        // The paths of six steps that never go below zero.
        (queries("6", "multiset", &["1 | add(S, 0)", "2 | len(S) >= 1; remove(S, last(S))"]), 20),
        (queries("3", "set", &[push, "2 x | 1 <= x <= 2; x in S; remove(S, x)"]), 8 + 6 + 4),
        (queries("3", "multiset", &[push, "2 k | 1 <= k <= |S|"]), 8 + 8 + 4 + 2),
        (queries("4", "set", &["x | 1 <= x <= 4; x not in S; add(S, x)"]), 24),
        (queries("2", "set", &["s | s in [ab]; len(s) <= 2; not s in S; add(S, s)"]), 6 * 5),
        ("hidden set S / repeat 2 /     u v | 0 <= u, v <= 1; add(S, (u, v)) / x y | 0 <= x, y <= 1; (y, x) in S".into(), 4 + 12 * 2),
        ("repeat 2 /     hidden set S /     x | 1 <= x <= 2; add(S, x) /     y | 1 <= y <= 2; y in S".into(), 4),
        ("hidden set S / x | 1 <= x <= 3 / y | 1 <= y <= 3; add(S, y) / 0 | x in S".into(), 3),
        (after("first"), 9),
        (after("last"), 9),
        (after("min"), 1),
        (after("max"), 27 - 8),
    ];
    for (text, count) in known {
        let spec = spec(&text);
        let inputs = listed(&spec);
        inputs.iter().for_each(|input| assert_valid(&spec, input.as_bytes()));
        assert_eq!(inputs.len(), count, "{text}");
    }
}

#[test]
fn members_are_drawn_directly_where_luck_would_never_find_them() {
    let forms = [
        ("x", "1 <= x <= 1e18", "x"),
        ("x y", "1 <= x < y <= 1e9", "(x, y)"),
        ("s", "s in [a-z]; 8 <= len(s) <= 12", "s"),
    ];
    for (items, limits, member) in forms {
        let add = format!("1 {items} | {limits}; {member} not in S; add(S, {member})");
        let remove = format!("2 {items} | {limits}; {member} in S; remove(S, {member})");
        let spec = spec(&queries("3000", "set", &[&add, &remove]));
        let removals = largest(&spec).lines().filter(|line| line.starts_with('2')).count();
        assert!(removals > 1200, "{removals} for {items}");
    }
}

#[test]
fn the_last_values_outside_a_set_are_found() {
    let spec = spec(
        "n | 1 <= n <= 5000 / hidden set S / repeat n /     x | 1 <= x <= n; x not in S; add(S, x)",
    );
    assert_eq!(largest(&spec).lines().count(), 5001);
    cases(&spec, 300, 100).iter().for_each(|input| assert_valid(&spec, input.as_bytes()));
}

#[test]
fn a_refusal_names_the_query() {
    let text = queries(
        "3",
        "set",
        &["1 x | 1 <= x <= 9; add(S, x)", "2 x | 1 <= x <= 9; x in S; remove(S, x)"],
    );
    assert_refusals(&[
        (&text, "1 5 / 2 4 / 1 1", "line 2, column 3: x is 4, which breaks `x in S`"),
        (&text, "1 5 / 2 5 / 2 5", "line 3, column 1: len(S) is 0, which breaks `x in S`"),
    ]);
}

#[test]
fn a_misused_set_is_refused() {
    assert_errors(&[
        ("x | 1 <= x <= 9; x in S", "declare one above, as in `hidden set S`"),
        ("hidden set S | len(S) <= 3 / x | x == 1", "takes no clauses"),
        ("hidden set S / S | S == 1", "`S` is taken already"),
        ("hidden set S / x | 1 <= x <= 9; x == 1 or x in S", "a set has no other use"),
        ("hidden set S / x | 1 <= x <= max(S)", "a set has no other use"),
        ("hidden set S / repeat 2 | add(S, x) /     x | x == 1", "stands on a line"),
        ("hidden set S / x | x == 1; add(S)", "write `add(S, x)`"),
        ("hidden set S / x | x == 1; add(S, x); add(S, (x, x))", "of another kind"),
        ("hidden set S / s | s in [a]; len(s) == 1; add(S, s); remove(S, min(S))", "only numbers"),
        ("hidden set S / x | 1 <= x <= 9; x in S", "no input that meets this was found"),
    ]);
}
