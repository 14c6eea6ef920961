use super::{narrowed, spec};

const ARRAY: &str = "n k | 1 <= k <= n <= 2e5 / a[n] | 1 <= a <= 1e9";

fn refusal(text: &str, input: &str) -> String {
    spec(text).read(input.replace(" / ", "\n").as_bytes()).expect_err(input).to_string()
}

#[test]
fn untidy_input_reads_as_the_clean_one() {
    let spec = spec(ARRAY);
    let utf16: Vec<u8> =
        "\u{feff}2 1\r\n5 6\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let untidy: [&[u8]; 6] = [
        b"2 1\r\n5 6\r\n",
        b"\xef\xbb\xbf2 1\n5 6\n",
        b"2\t1\n\n 5  6 \n\n",
        b"2 1\n5 6",
        b"2 1 5 6",
        &utf16,
    ];
    for input in untidy {
        assert_eq!(spec.write(&spec.read(input).unwrap()), b"2 1\n5 6\n");
        assert!(spec.read_strictly(input).is_err());
    }
}

#[test]
fn an_untidy_spec_means_the_same_as_the_clean_one() {
    let clean = "t | 1 <= t <= 2*10^5\nrepeat t\n    x y | -5 <= x <= y <= 10^9; x != 0\n";
    let pasted = "\u{feff}t\t| 1 ≤ t ≤ 2·10⁵ # tests\r\n\r\nrepeat t\r\n\tx y | −5 ≤ x ≤ y ≤ 1_000_000_000; x ≠ 0";
    assert_eq!(super::cases(&spec(clean), 200, 99), super::cases(&spec(pasted), 200, 99));
}

#[test]
fn an_empty_line_may_be_left_out() {
    let spec = spec(
        "m | 0 <= m <= 3 / a[m] | 1 <= a <= 3 / s | s in [a-z]; 0 <= len(s) <= 3 / k | 1 <= k <= 3",
    );
    assert_eq!(spec.write(&spec.read(b"0\nab\n2").unwrap()), b"0\n\nab\n2\n");
    assert_eq!(spec.write(&spec.read(b"0\n\n\n2").unwrap()), b"0\n\n\n2\n");
}

#[test]
fn a_refusal_names_the_place_and_the_cause() {
    let tree = "n | 2 <= n <= 9 / repeat n-1 | tree(n, u, v) /     u v";
    let tests = "t | 1 <= t <= 9 / repeat t | sum(n) <= 5 /     n | 1 <= n <= 5";
    let queries = "either /     1 x | 1 <= x <= 9 /     2";
    let refusals = [
        (ARRAY, "3 1 / 5 0 7", "line 2, column 3: a[2] is 0, which breaks `1 <= a <= 1e9`"),
        (
            ARRAY,
            "2 3 / 5 6",
            "line 1, column 3: k is 3 and n is 2, which breaks `1 <= k <= n <= 2e5`",
        ),
        (
            ARRAY,
            "3 1 / 5 6",
            "line 2, column 3: the input is cut short: a whole number for `a[3]` should follow",
        ),
        (
            ARRAY,
            "2 1 / 5 6x",
            "line 2, column 3: expected a whole number for `a[2]`, but found `6x`",
        ),
        (ARRAY, "1 1 / 5 6", "line 2, column 3: the input should have ended, but goes on with `6`"),
        (
            ARRAY,
            "999999999999 1",
            "line 1, column 1: n is 999999999999, which breaks `1 <= k <= n <= 2e5`",
        ),
        (
            ARRAY,
            "",
            "line 1, column 1: the input is cut short: a whole number for `n` should follow",
        ),
        (
            "p[3] | permutation(p)",
            "2 1 2",
            "line 1, column 5: p[3] is 2 again, which breaks `permutation(p)`",
        ),
        (
            tree,
            "4 / 1 2 / 2 1 / 3 4",
            "line 3, column 1: this edge closes a cycle, which breaks `tree(n, u, v)`",
        ),
        (tests, "2 / 3 / 3", "line 3, column 1: sum(n) is 6, which breaks `sum(n) <= 5`"),
        (queries, "3 1", "line 1, column 1: expected `1` or `2`, but found `3`"),
        (
            "s | s in [ab]; len(s) <= 9",
            "abca",
            "line 1, column 1: s[3] is c, which breaks `s in [ab]`",
        ),
    ];
    for (text, input, expected) in refusals {
        assert_eq!(refusal(text, input), expected);
    }
}

#[test]
fn each_clause_tells_a_good_input_from_a_bad_one() {
    let graph = |flags: &str| format!("repeat 3 | graph(4, u, v, {flags}) /     u v");
    let clauses = [
        ("a[3] | 0 <= a <= 9; sorted(a)".to_owned(), "1 1 2", "1 2 1"),
        ("a[3] | 0 <= a <= 9; a[i] < a[i+1]".into(), "1 2 3", "1 2 2"),
        ("a[3] | 0 <= a <= 9; a[1] == a[3]".into(), "4 2 4", "4 2 5"),
        ("a[3] | 0 <= a <= 9; count(a, 0) <= 1".into(), "0 2 4", "0 2 0"),
        ("a[3] x | 0 <= a <= x <= 9".into(), "1 5 2 5", "1 5 2 4"),
        ("a[3] x | 0 <= a, x <= 9; a != x".into(), "1 5 2 4", "1 5 2 5"),
        ("a[3] x | 0 <= a, x <= 9; a <= x * x".into(), "1 5 2 3", "1 5 2 2"),
        ("k a[2] | 0 <= k, a <= 9; distinct(k, a)".into(), "1 2 3", "3 2 3"),
        ("p[3] | permutation(p, from0)".into(), "2 0 1", "2 3 1"),
        ("x | x in {0, 1, 5}".into(), "5", "2"),
        ("x | -9 <= x <= 9; x/2 == -2".into(), "-3", "-5"),
        ("x y | 0 <= x, y <= 9; abs(x - y) >= max(3, min(x, y))".into(), "9 4", "9 5"),
        ("x | 0 <= x <= 2^64".into(), "18446744073709551616", "18446744073709551617"),
        ("x | decimals(x, 2); 0.5 <= x <= 1e1".into(), "0.5", "0.501"),
        ("s[2] | s in [ab]; len(s) == 2; s[1] != s[2]; s[2][1] == \"b\"".into(), "ab bb", "bb bb"),
        ("s | s in [a-c#]; len(s) <= 3; s[i] != s[i-1] # no doubles".into(), "a#a", "a##"),
        ("s | balanced(s); len(s) <= 4".into(), "(())", "())("),
        ("repeat 2 | distinct((x, y)) /     x y | 0 <= x, y <= 1".into(), "0 1 1 0", "0 1 0 1"),
        ("repeat 3 /     either /         1 t | 0 <= t <= 9; prev(t) < t /         2 t | 0 <= t <= 9; prev(t) < t".into(), "1 1 2 2 1 3", "1 1 2 2 1 2"),
        ("either /     t x | t == 1; 0 <= x <= 9 /     t x y | t == 2; 0 <= x, y <= 9".into(), "2 5 5", "1 5 5"),
        (graph("simple"), "1 2 2 3 1 3", "1 2 2 3 2 1"),
        (graph("simple, directed"), "1 2 2 3 2 1", "1 2 2 3 1 2"),
        (graph("connected, directed"), "1 2 3 2 4 2", "1 2 2 3 3 1"),
        (graph("acyclic, directed"), "1 2 2 3 1 3", "1 2 2 3 3 1"),
        (graph("acyclic"), "1 2 2 3 4 3", "1 2 2 3 1 3"),
        (graph("bipartite"), "1 2 2 1 3 2", "1 2 2 3 1 3"),
        (graph("from0"), "0 0 0 3 0 3", "1 1 1 4 1 4"),
    ];
    for (text, good, bad) in clauses {
        let spec = spec(&text);
        assert_eq!(spec.read(good.as_bytes()).err(), None, "{text}");
        assert!(spec.read(bad.as_bytes()).is_err(), "{text}");
        super::cases(&spec, 100, 99)
            .iter()
            .for_each(|input| super::assert_valid(&spec, input.as_bytes()));
    }
}

#[test]
fn where_reaches_a_name_at_any_depth() {
    let text = "q | 1 <= q <= 9 / repeat q /     either /         1 x | 1 <= x <= 9 /         2 x y | 1 <= x, y <= 9";
    for (clauses, good, bad) in [
        ("x <= 3", "2 1 3 2 3 9", "2 1 3 2 4 9"),
        ("y < q", "2 1 9 2 9 1", "2 1 9 2 9 2"),
        ("sum(x) <= 5", "2 1 3 2 2 9", "2 1 3 2 3 9"),
        ("distinct(x)", "2 1 3 2 2 9", "2 1 3 2 3 9"),
        ("count(2) == 0", "1 1 3", "1 2 3 3"),
    ] {
        let spec = narrowed(text, clauses);
        assert_eq!(spec.read(good.as_bytes()).err(), None, "{clauses}");
        assert!(spec.read(bad.as_bytes()).is_err(), "{clauses}");
    }
}
