//! What a seed gives is a promise. If a test here fails, add a generator version; do not edit the test.

use super::spec;
use crate::spec::CaseSeed;

/// Specs that between them use every kind of value, clause and plan, with a digest of their cases.
#[rustfmt::skip]
pub(super) const PINNED: [(&str, &str); 12] = [
    ("a6735a80ca1a", "n k | 1 <= k <= n <= 2e5 / a[n] | -1e9 <= a <= 1e9 / x | 0 <= x <= 2^64"),
    ("20f5f68e3c63", "n m | 1 <= n, m <= 2e5 / a[m] | 1 <= a <= n / p[n] | permutation(p) / q[i in 2..n] | q == -1 or 1 <= q < i"),
    ("b599181d93d2", "t | 1 <= t <= 1e4 / repeat t | sum(n) <= 500 /  n | 1 <= n <= 500 /  a[n] | 1 <= a <= 1e9; sorted(a); sum(a) <= 1e9"),
    ("f3db843b621e", "n k | power_of_two(n); 1 <= n, k <= 64 / a[n-1] | 1 <= a <= 64; distinct(k, a) / p | prime(p); p <= 1e9"),
    ("0c0d855c0a57", "t | t in [a-z]; len(t) <= 2e5 / p | p in [a-z]; len(p) <= len(t); p[1] != \"a\" / b | balanced(b); len(b) <= 99"),
    ("69ad502f761f", "h w | 1 <= h, w <= 99; h * w >= 2 / repeat h | count(r, \"A\") == 1 /  r | r in [.#A]; len(r) == w"),
    ("f5765ed7d428", "n | 2 <= n <= 1e5 / repeat n-1 | tree(n, u, v) /  u v w | 1 <= w <= 1e9"),
    ("87d37eec779d", "n m | 1 <= n <= 99; 0 <= m <= 1e4 / repeat m | graph(n, u, v, simple, connected) /  u v / repeat m | graph(n, u, v, directed) /  u v"),
    ("2c75843dd08b", "n m | 2 <= n <= 99; 0 <= m <= 99 / repeat m | graph(n, u, v, bipartite) /  u v / repeat m | graph(n, u, v, directed, acyclic, from0) /  u v"),
    ("8a7e85eef493", "n q | 1 <= n, q <= 2e5 / repeat q | count(2) >= 1 /  either /   op x | op in {\"add\", \"del\"}; 1 <= x <= 1e9 /   2 l r | 1 <= l <= r <= n"),
    ("5e81144c7217", "repeat hidden t | t <= 50; distinct((x, y)) /  x y | 0 <= x, y <= 9 / 0 0 / repeat 3 /  l r | decimals(l, r, 2); 0 <= l < r <= 1e6; prev(r) < l"),
    ("527293acd2fc", "n | 2 <= n <= 50; n % 2 == 0 / repeat i in 1..n | symmetric(d) /  d[n] | 0 <= d <= 1e6; d[i] == 0 / x y | x * x + y * y <= 1e6"),
];

/// Of the same specs.
#[rustfmt::skip]
const SECOND_VERSION: [&str; 12] = [
    "088c7b838398", "44bfbc766c30", "94b36618dccf", "d72de4936ec2", "3024ba75ebfc", "f32e09af8636",
    "b58af217c35d", "83b02ea33a31", "f91b54d526bb", "836960072505", "fe59ab8e1ab0", "7eb9e7b08214",
];

fn digest(text: &str, seed: fn(u64, u64) -> CaseSeed) -> String {
    let spec = spec(text);
    let (mut generator, mut cases) = (spec.generator(), Vec::new());
    // The last digits of the randomness choose how large values are, so all of them are covered.
    for (randomness, size) in (0..600).zip([1, 2, 3, 5, 8, 13, 70].into_iter().cycle()) {
        generator.write(seed(size, randomness), &mut cases).unwrap();
    }
    generator.write("7".parse().unwrap(), &mut cases).unwrap();
    hmac_sha256::Hash::hash(&cases)[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn version_one_seeds_give_the_cases_they_always_gave() {
    assert_eq!(
        PINNED.map(|(_, text)| digest(text, CaseSeed::g1)),
        PINNED.map(|(digest, _)| digest)
    );
}

#[test]
fn version_two_seeds_give_the_cases_they_always_gave() {
    // Above the bits of chance lie those for exact lengths, and for the values and sizes held.
    let seed = |size, randomness: u64| {
        let flags = [0, 0, 0, 0, 1, 2, 4, 7, 512, 1024, 513][randomness as usize % 11];
        CaseSeed::g2(size, randomness + (flags << 28) * 200)
    };
    assert_eq!(PINNED.map(|(_, text)| digest(text, seed)), SECOND_VERSION);
}
