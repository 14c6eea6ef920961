use crate::spec::Spec;

fn error(text: &str, clauses: &str) -> String {
    let compiled = Spec::compile("input.spec", &text.replace(" / ", "\n"), clauses);
    compiled.expect_err(text).to_string()
}

#[test]
fn a_bad_spec_is_refused_with_its_place_and_what_to_write() {
    let bad = [
        ("", "1:1: the spec is empty"),
        ("n", "1:1: `n` has no limits"),
        ("n | 1 <= n", "1:1: `n` has no upper limit; add a clause such as `n <= 100`"),
        ("s | s in [a-z]", "`len(s)` has no upper limit"),
        ("num | 1 <= nun <= 5", "1:12: `nun` is not known here; did you mean `num`?"),
        ("n | 5 <= n <= 3", "no input can meet"),
        ("n | 1 <= n <= 3 / a[n+5] | 1 <= a <= 4; distinct(a)", "no input can meet"),
        ("n m | 1 <= n <= 10, 1 <= m <= 10", "1:17: separate clauses with `;`"),
        ("a b | 1 <= a, b <= 9; (a, b) != (1, 2, 3)", "1:23: a tuple is compared with one of its"),
        ("a b | 1 <= a, b <= 9; (a, b) in {(1, 2), 3}", "these have 2 and 1 members"),
        ("a b | 1 <= a, b <= 9; (a, b) != (1, b), (a, b) != (b, a)", "separate clauses with `;`"),
        ("a b | 1 <= a, b <= 9; (a, b) + 1 != (1, 2)", "expected a value here"),
        ("n | 1 <= n <= 1,000,000", "write thousands as in `200_000`"),
        ("1 2n | 1 <= n <= 9", "1:4: expected a name, a number or a"),
        ("n | n in [1..100]", "write a range of numbers as `1 <= n <= 100`"),
        ("n | n in [1-100]", "write a range of numbers as `1 <= n <= 100`"),
        ("s | s in [0-9]", "`len(s)` has no upper limit"),
        ("a[2] | 1 <= a <= 9; if a[1] == 1 then sorted(a)", "cannot be part of an `or`, `if`"),
        ("a[2] | 1 <= a <= 9; frequency(a) != 1", "write `frequency(a) == 2`"),
        ("a[2] k | 1 <= a, k <= 9; frequency(a) <= k", "this must come before"),
        ("a[3] | 1 <= a <= 9; frequency(a) == 2", "no input can meet"),
        ("a[2] | 1 <= a <= 9 / s | s in [ab]; permutation(s, a)", "another of its kind"),
        ("repeat 2 | disjoint(l, r + l) /  l r | 1 <= l, r <= 9", "write `disjoint(l, r)`"),
        ("repeat 6 | disjoint(l, r) /  l r | 1 <= l < r <= 11", "no input can meet"),
        ("repeat 3 | convex(x, y) /  x y | 0 <= x, y <= 1e19", "coordinates reach 1e18"),
        ("p[2] | tree(5, p)", "the parents of n or n-1 vertices"),
        ("repeat 3 | tree(4, u, v, strongly_connected) /  u v", "does not go with `tree`"),
        ("repeat 3 | graph(4, u, v, path(1)) /  u v", "write `path(s, t)`"),
        ("repeat 3 | graph(4, u, v, strong) /  u v", "did you mean `strongly_connected`?"),
        ("repeat 2 /  a[2] | 1 <= a <= 9; a[i+1][j] > 1", "a row sees its own cells"),
        ("repeat 2 /  k a[2] | 1 <= a, k <= 9; a[j][i] > k", "beside `a[j][i]`"),
        ("repeat 2 /  a[2] | 1 <= a <= 9; count(a[j][i] > 1) == 1", "can only be compared"),
        ("p | 0.1 <= p <= 0.9", "add `decimals(p, 1)`"),
        ("cnt m | 1 <= cnt <= 9; 0 <= m <= cnt(cnt-1)", "write a product as `cnt * (...)`"),
        ("n | 1 <= n <= 9; if n > 1 n < 5", "expected `then` here"),
        ("n | 1 <= n <= 9 / a[n][n] | 1 <= a <= 9", "write a matrix as `repeat n`"),
        ("n | 1 <= n <= 9 / a[n] | 1 <= a <= 9; distnct(a)", "did you mean `distinct`?"),
        ("n | 1 <= n <= 9 / repeat n / x | 1 <= x <= 9", "2:1: this block is empty"),
        ("n | 1 <= n <= 9 /     x | 1 <= x <= 9", "2:5: this line lines up with no block"),
        ("n | 1 <= n <= 9 / n | 1 <= n <= 9", "2:1: `n` is taken already"),
        ("repeat 3 /     n | 1 <= n <= 9; sum(n) <= 9", "put the clause on the `repeat` line"),
        ("repeat 3 /     n | 1 <= n <= 9; distinct(n)", "put this on the `repeat` line"),
        ("repeat 3 | graph(4, u, v, simpel) /     u v", "did you mean `simple`?"),
        ("u v | tree(3, u, v)", "`tree` stands on the `repeat`"),
        ("s | s in [a-z]; s <= 10", "to bound its length, write `len(s)`"),
        ("x | x in [1, 9]", "write a range of numbers as `1 <= x <= 9`"),
        ("x | 1 <= x + 1 <= 1e99", "numbers reach 1e36"),
        ("x | 1 <= x <= 9^9^9", "numbers reach 1e36"),
        ("x | 1 <= x <= 1/0", "divides by zero"),
        (
            "repeat hidden t | t <= 5 /     x | 1 <= x <= 9 / y | 1 <= y <= 9",
            "nothing shows where these rounds stop",
        ),
        ("a b | 1 <= a, b <= 1e9; a * a == 2 * b * b", "1:25: no input that meets this was found"),
        (
            "repeat 1e5 /     a[1e5] | 0 <= a <= 1",
            "even the least input holds over 50000000 values",
        ),
    ];
    for (text, expected) in bad {
        let error = error(text, "");
        assert!(error.contains(expected), "{text}\n{error}");
    }
}

#[test]
fn an_error_marks_the_clause_in_its_line() {
    let error = error("n | 1 <= n <= 9 / a[n] | 1 <= a <= m", "");
    assert!(error.contains("2 | a[n] | 1 <= a <= m\n  |                  ^"), "{error}");
}

#[test]
fn an_error_in_where_points_into_where() {
    let spec = "n | 1 <= n <= 9";
    assert!(error(spec, "n <= 5; k <= 3").contains("--where:1:9: `k` is not known"));
    assert!(
        error(spec, "n >= 10")
            .contains("--where:1:1: no input can meet both this and `1 <= n <= 9`")
    );
}

#[test]
fn a_spec_past_the_limits_is_refused_at_once() {
    let brackets = format!("n | n == {}1{}", "(".repeat(100), ")".repeat(100));
    let blocks: String = (0..100).map(|depth| format!("{}repeat 1\n", " ".repeat(depth))).collect();
    let names: String = (0..300).map(|at| format!("x{at} | x{at} == 1\n")).collect();
    let list = ["n"; 200].join(", ");
    let too_much = [
        (brackets, "nest 32 deep"),
        (blocks, "nest 32 deep"),
        (names, "256 names"),
        (format!("n | {list} <= {list}"), "5000 comparisons"),
        (format!("n | n == {}", ["1"; 600].join("+")), "1000 tokens"),
        ("# x\n".repeat(20_000), "65536 bytes"),
    ];
    for (text, expected) in too_much {
        assert!(error(&text, "").contains(expected), "{expected}");
    }
}

#[test]
fn the_largest_input_is_refused_if_no_case_could_hold_it() {
    let spec = super::spec(
        "t | 1 <= t <= 1e4 / repeat t /     n | 1 <= n <= 2e5 /     a[n] | 0 <= a <= 1",
    );
    let error = spec.generator().write_largest(0, &mut Vec::new()).unwrap_err();
    assert!(error.to_string().contains("2:1: the largest input would hold over"), "{error}");
}
