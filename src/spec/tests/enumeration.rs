use super::{assert_valid, narrowed, spec, token_count};

#[test]
fn the_number_of_inputs_is_what_combinatorics_says() {
    let known = [
        ("n | 1 <= n <= 5 / p[n] | permutation(p)", 1 + 2 + 6 + 24 + 120),
        // Cayley's n^(n-2) trees, in any order of edges, with each edge either way round.
        ("n | 1 <= n <= 4 / repeat n-1 | tree(n, u, v) /     u v", 1 + 2 + 3 * 2 * 4 + 16 * 6 * 8),
        ("s | balanced(s); len(s) <= 10", 1 + 2 + 5 + 14 + 42),
        ("n | 1 <= n <= 6 / a[n] | 1 <= a <= 6; sum(a) == 6", 32),
        ("n | 0 <= n <= 9 / a[n] | 1 <= a <= 5; increasing(a)", 32),
        ("a[3] | 1 <= a <= 4; sorted(a)", 20),
        // Restricted growth from 0: the Catalan numbers.
        ("d[i in 1..5] | 0 <= d <= 4; d[1] == 0; d[i] <= d[i-1] + 1", 42),
        ("repeat 3 | symmetric(a) /     a[3] | 0 <= a <= 1", 64),
        ("repeat 2 | count(r, \"A\") == 1 /     r | r in [.A#]; len(r) == 2", 4 * 8),
        ("p | prime(p); p <= 100", 25),
        ("x | -120 <= x <= 120; x % 3 == 1", 80),
        ("x | decimals(x, 1); -1 < x <= 10", 110),
        ("a b | 1 <= a, b <= 12; a * b <= 12", 35),
        ("repeat hidden t | 0 <= t <= 3 /     x | 0 <= x <= 2 / 0", 1 + 2 + 4 + 8),
        ("either /     x | 1 <= x <= 5 /     x | 3 <= x <= 9", 9),
        ("m | 0 <= m <= 3 / repeat m /     l r | 1 <= l <= r <= 3; prev(r) < l", 1 + 6 + 5 + 1),
        (
            "m | 0 <= m <= 9 / repeat m | graph(3, u, v, directed, acyclic, simple) /     u v",
            1 + 6 + 12 * 2 + 6 * 6,
        ),
        ("n m | 1 <= n <= 2; 0 <= m <= 1 / repeat m /     u v | 1 <= u, v <= n; u != v", 2 + 2),
    ];
    for (text, count) in known {
        let spec = spec(text);
        let mut inputs: Vec<_> = spec.enumerate().flatten().collect();
        inputs.iter().for_each(|input| assert_valid(&spec, input));
        assert_eq!(inputs.len(), count, "{text}");
        inputs.sort();
        inputs.dedup();
        assert_eq!(inputs.len(), count, "{text} repeats an input");
    }
}

#[test]
fn inputs_come_by_tokens_and_then_by_bytes() {
    let spec = narrowed("n | 1 <= n <= 2e5 / a[n] | -1e9 <= a <= 1e9", "n <= 3; -11 <= a <= 11");
    let sizes: Vec<_> =
        spec.enumerate().flatten().map(|input| (token_count(&input), input.len())).collect();
    assert_eq!(sizes.len(), 23 + 23 * 23 + 23 * 23 * 23);
    assert!(sizes.is_sorted());
}

#[test]
fn huge_limits_do_not_delay_the_first_inputs() {
    let spec = spec("n k | 1 <= k <= n <= 2e5 / a[n] | 1 <= a <= 1e18");
    let first: Vec<_> = spec.enumerate().take(2).collect();
    assert_eq!(first, [Some(b"1 1\n1\n".to_vec()), Some(b"1 1\n2\n".to_vec())]);
}

#[test]
fn two_large_sizes_do_not_delay_the_longer_inputs() {
    let spec = spec("n m | 1 <= n, m <= 2e5 / a[n] | a == 1 / b[m] | b == 1");
    let tokens = spec.enumerate().take(6).map(|input| input.as_deref().map(token_count));
    assert_eq!(Vec::from_iter(tokens), [4, 5, 5, 6, 6, 6].map(Some));
}
