//! Clauses as a statement writes them.

use super::{cases, narrowed, spec};
use crate::spec::error::SpecText;
use crate::spec::generate::RandomStream;
use crate::spec::{Spec, lower, solve, syntax};

/// The two specs give the same case for each seed.
fn assert_same(pasted: &str, typed: &str) {
    assert_eq!(cases(&spec(pasted), 60, 40), cases(&spec(typed), 60, 40), "{pasted}");
}

#[test]
fn a_pasted_number_has_its_value() {
    let values = [
        (r"10^{18}", 1_000_000_000_000_000_000_i64),
        (r"2 \cdot 10^5", 200_000),
        (r"2\times10^{5}+1", 200_001),
        (r"10\,000", 10_000),
        (r"1{,}000{,}007", 1_000_007),
        ("200\u{202f}000", 200_000),
        ("1<<20", 1 << 20),
        ("(1 << 4) - 1", 15),
        ("3<<1+1", 12),
        ("17 mod 5", 2),
        (r"17 \bmod 5", 2),
        ("2N", 14),
        ("2N^2", 98),
        ("N(N-1)/2", 21),
        ("N(N-1)^2", 252),
        ("(N-1)(N-2)", 30),
        ("2^N(N-1)", 768),
        ("28/2N", 2),
        ("-2N", -14),
        ("2^{N-1}", 64),
        (r"\frac{N(N-1)}{2}", 21),
        (r"\left\lfloor \dfrac{N}{2} \right\rfloor", 3),
        (r"\min(2 \times 10^5, \mathrm{N})", 7),
        (r"\lvert 1 - N \rvert", 6),
    ];
    for (text, value) in values {
        let spec = spec(&format!("N x | N = 7; $x = {text}$"));
        assert_eq!(cases(&spec, 1, u64::MAX), [format!("7 {value}\n")], "{text}");
    }
}

#[test]
fn pasted_clauses_give_the_cases_of_typed_ones() {
    let pairs = [
        (r"n m | $1 \le n \lt m \leq 50$; \(m \ne 7\)", "n m | 1 <= n < m <= 50; m != 7"),
        (r"x | x \in \{1, 5\} \lor 7≦x≦9", "x | x in {1, 5} or 7 <= x <= 9"),
        ("A[2N] | 1 <= A_i <= N", "A[2*N] | 1 <= A <= N"),
        (r"A[N] | 1 \le A _ {k} \le 9; distinct(A _ i)", "A[N] | 1 <= A <= 9; distinct(A)"),
        ("A[N] | 0 <= A_i <= 99; A_i < A_{i+1}", "A[N] | 0 <= A <= 99; A[i] < A[i+1]"),
        ("A[N] | 0 <= A_i <= 9; A_1 = 0; A_N < 5", "A[N] | 0 <= A <= 9; A[1] == 0; A[N] < 5"),
        ("A[N] | 0 <= A_i <= 9; A_i < i", "A[N] | 0 <= A <= 9; A[i] < i"),
        ("P[i in 2..N] | 1 <= P_i < i", "P[i in 2..N] | 1 <= P < i"),
        ("A[N] / B[N] | 1 <= A_i < B_i <= 9", "A[N] / B[N] | 1 <= A < B <= 9"),
        (
            "repeat N /  A[N] | 0 <= A_{i,j} <= 9; A_{ij} != 4",
            "repeat N /  A[N] | 0 <= A <= 9; A != 4",
        ),
        (
            "repeat N-1 | tree(N, u_i, v_i) /  u v | u_i < v_i",
            "repeat N-1 | tree(N, u, v) /  u v | u < v",
        ),
        (
            "repeat N /  l r | 1 <= l_i <= r_i <= 99; r_{i-1} < l_i",
            "repeat N /  l r | 1 <= l <= r <= 99; prev(r) < l",
        ),
        (
            "repeat N /  K | 1 <= K_i <= 3 /  A[K_i] | 1 <= A_{i,j} <= 9",
            "repeat N /  K | 1 <= K <= 3 /  A[K] | 1 <= A <= 9",
        ),
        (
            "repeat N /  S | S_i in [ab]; 1 <= |S_i| <= 5",
            "repeat N /  S | S in [ab]; 1 <= len(S) <= 5",
        ),
        (r#"S | S_i in [abc]; |S| = N; S_i != "b""#, r#"S | S in [abc]; len(S) == N; S[i] != "b""#),
        (
            "A[N] | 0 <= A_i <= 9 / l | 1 <= l <= N; A_l < 9",
            "A[N] | 0 <= A <= 9 / l | 1 <= l <= N; A[l] < 9",
        ),
        ("x_1 x_2 | 1 <= x_{1} < x _ 2 <= 9", "a b | 1 <= a < b <= 9"),
    ];
    for (pasted, typed) in pairs {
        let [pasted, typed] = [pasted, typed].map(|it| format!("N | 1 <= N <= 20 / {it}"));
        assert_same(&pasted, &typed);
    }
    let narrow = narrowed("a[3] | 1 <= a <= 9", r"$a_i \le 2$");
    assert_eq!(narrow.enumerate().flatten().count(), 8);
}

#[test]
fn a_declared_name_stays_a_name() {
    let clauses = "1 <= A, B <= 9; A != B; A - 1 <= B; A in {1, 2, 3} or B % A == 0; A - B < 2";
    let named =
        |a, b| format!("a[2] | 1 <= a <= 2 / A B | {clauses}").replace('A', a).replace('B', b);
    for (first, second) in [
        ("a_i", "a_1"),
        ("mod", "not"),
        ("not", "mod"),
        ("if", "then"),
        ("gcd", "implies"),
        ("for", "_"),
    ] {
        assert_same(&named(first, second), &named("x", "y"));
    }
}

#[test]
fn what_a_paste_cannot_mean_is_refused() {
    let bad = [
        ("a[3] | 1 <= a_i <= 9; a_i != a_j", "write `distinct(a)`"),
        ("repeat 3 /  x | 1 <= x_i <= 9; x_i < x_{i+1}", "write `x` and `prev(x)`"),
        ("repeat 3 /  x | 1 <= x_i <= 9; x_1 = 1", "write `x` and `prev(x)`"),
        ("a[3] | 1 <= a <= 9 / repeat 3 /  x | 1 <= x_i <= a_i", "`repeat i in 1..n`"),
        (r#"repeat 3 /  s | s in [ab]; |s| = 2; s_i != "a""#, "a round's string or a character"),
        ("n | 1 <= n_i <= 9", "only an array or a string takes a subscript"),
        ("n | 1 <= b_{i,j} <= 9", "`b` is not known here"),
        (r"a[3] | 1 \le a; \sum a_i \le 9", "write `sum(a)`"),
        (r"n | 1 \le n \é", "has no meaning"),
        (r"n | 1 \le n \", "has no meaning"),
        (
            &format!("n | n = {}1{}", "(n, n, n not in {".repeat(30), "})".repeat(30)),
            "not a condition",
        ),
        (&format!("n | {}n = 1", "not ".repeat(99)), "nest 32 deep"),
        (&format!("n | n = {}1", r"\frac ".repeat(99)), "nest 32 deep"),
    ];
    for (text, expected) in bad {
        let error = Spec::compile("input.spec", &text.replace(" / ", "\n"), "").expect_err(text);
        assert!(error.to_string().contains(expected), "{text}\n{error}");
    }
}

#[test]
fn a_limit_that_lost_its_superscript_or_is_real_gets_a_warning() {
    let warned = spec("n | 1≤n≤2⋅105 / a[n] | -1018 <= a <= 1018 / p | 0.0 <= p <= 1.0");
    let starts = [
        "input.spec:1: `105` looks like a pasted `10^5` that lost its superscript; write that, or `10_5`",
        "input.spec:2: `1018` looks like a pasted `10^18`",
        "input.spec:3: `p` is a whole number, but its limit is a real; add `decimals(p, 1)`",
    ];
    assert_eq!(warned.warnings().len(), starts.len(), "{:?}", warned.warnings());
    for (warning, start) in warned.warnings().iter().zip(starts) {
        assert!(warning.starts_with(start), "{warning}");
    }
    let quiet = spec(
        "n k | 1 <= n <= 10_5; k == 109 / a[n] | 1 <= a <= 2.5 * 10^5; a <= 1.5e5; a <= 10⁹ / p | decimals(p, 1); 0.5 <= p <= 100",
    );
    assert_eq!(quiet.warnings(), [""; 0]);
}

#[test]
fn any_mix_of_the_notation_is_solved_or_refused() {
    let values = [
        "n", "2n", "x", "x_i", "x_{i-1}", "y", "a", "a_i", "a_{i+1}", "a_{i,j}", "a_{j,i}",
        "a[n][1]", "s", "s_j", "b", "b_x", "i", "0", "1e36", "-1e36", "0.5", "\"a\"", "from0",
        "rooted", "prev(y)",
    ];
    let forms = [
        "A < B",
        "A = B",
        "not A",
        "A",
        "if A then B",
        "A not in {B, 1}",
        "A or B",
        "count(A) = 1",
        "sum(A) <= B",
        "gcd(A) > B",
        "gcd(A, B) = n",
        "frequency(A) <= B",
        "permutation(A, B)",
        "disjoint(A, B)",
        "convex(A, B)",
        "tree(A, B)",
        "graph(n, x, y, root(A))",
        "graph(n, x, y, path(A, B))",
        "decreasing(A)",
        "(A)(B)",
        "A << B",
    ];
    let (mut draw, mut solved) = (RandomStream::seeded(1, 0), 0);
    for _ in 0..3000 {
        let mut part = |inner: Option<String>| {
            let first = inner.unwrap_or_else(|| draw.pick(&values).to_owned());
            draw.pick(&forms).replace('A', &first).replace('B', draw.pick(&values))
        };
        let (plain, inner) = (part(None), part(None));
        let nested = part(Some(inner));
        let mut lines = [
            "n | 1 <= n <= 4",
            "b[n] | 0 <= b <= 9",
            "repeat n |",
            "  x y a[n] s | 0 <= x, y, a <= 9; s in [ab]; |s| <= 4",
            "m | 0 <= m <= 9",
        ]
        .map(str::to_owned);
        lines[1 + draw.index(4)] += &format!("; {}", if draw.one_in(3) { nested } else { plain });
        let source = SpecText::new("mix", &lines.join("\n"), "");
        let outcome = syntax::parse(&source)
            .and_then(|(statements, _)| lower::lower(&statements, &[]))
            .and_then(|lowered| solve::solve(&lowered.model, &lowered.hints, &source));
        match outcome {
            Ok(_) => solved += 1,
            Err(fault) => assert!(source.explain(&fault).to_string().contains("mix:")),
        }
    }
    assert!(solved > 100, "{solved}");
}
