use crate::draft::conjecture;
use crate::spec::Spec;
use crate::spec::tests::{cases, narrowed, recipes, spec};

/// The draft from the cases of a task whose generator keeps to these sizes.
fn drafted(task: &str, sizes: &str) -> Spec {
    let cases = cases(&narrowed(task, sizes), 300, 100);
    let cases = Vec::from_iter(cases.into_iter().map(String::into_bytes));
    let draft =
        conjecture(&cases).and_then(|it| it.strict).unwrap_or_else(|| panic!("no draft of {task}"));
    assert!(cases.iter().all(|case| draft.read(case).is_ok()), "{}", draft.text());
    draft
}

/// Each task, how its generator fixes its sizes, and a small input that its draft must allow.
const TASKS: &[(&str, &str, &str)] = &[
    ("n | 1 <= n <= 50 / a[n] | -9 <= a <= 9; a != 0", "n == 30", "1 -3"),
    ("n | 1 <= n <= 50 / a[n] | 1 <= a <= 99; sorted(a)", "n == 30", "2 5 5"),
    ("n | 1 <= n <= 50 / a[n] | 1 <= a <= 99; distinct(a)", "n == 30", "2 7 5"),
    ("n | 1 <= n <= 50 / a[n] | 1 <= a <= 99; a[i] <= a[i-1]", "n == 30", "2 7 5"),
    ("n | 1 <= n <= 50; n % 2 == 0 / a[n] | a in {-1, 1}", "n >= 20", "2 1 -1"),
    ("n k | 1 <= k <= n <= 50 / p[n] | permutation(p)", "n == 30; k == 5", "2 1 2 1"),
    ("n | 2 <= n <= 50 / p[i in 2..n] | 1 <= p < i", "n == 30", "3 1 2"),
    ("n | 1 <= n <= 50 / a[n] | 1 <= a <= 9 / b[n] | a <= b <= 9", "n == 30", "1 2 3"),
    ("n | 2 <= n <= 50 / repeat n-1 | tree(n, u, v) /     u v", "n == 30", "2 1 2"),
    (
        "n m | 2 <= n <= 50; 1 <= m <= 99 / repeat m | graph(n, u, v, simple, connected) / \
         \x20   u v w | 1 <= w <= 1000",
        "n == 30; m == 40",
        "2 1 1 2 7",
    ),
    (
        "n m | 2 <= n <= 50; 1 <= m <= 99 / repeat m | graph(n, u, v, directed, acyclic) /     u v",
        "n == 20; m == 30",
        "2 1 2 1",
    ),
    (
        "n q | 1 <= n, q <= 50 / a[n] | 1 <= a <= 99 / repeat q /     either / \
         \x20       1 i x | 1 <= i <= n; 1 <= x <= 99 /         2 l r | 1 <= l <= r <= n",
        "n == 30; q == 30",
        "2 1 5 50 2 1 2",
    ),
    (
        "t | 1 <= t <= 10 / repeat t /     n | 1 <= n <= 50 /     s | s in [01]; len(s) == n",
        "t == 10; n == 30",
        "1 2 01",
    ),
    (
        "n m | 1 <= n, m <= 50 / repeat n | count(row, \"S\") == 1 /     row | row in [.#S]; len(row) == m",
        "n == 8; m == 8",
        "1 2 S#",
    ),
    ("s | balanced(s); 2 <= len(s) <= 50", "len(s) == 30", "()"),
    (
        "n | 1 <= n <= 50 / repeat n | distinct((x, y)) /     x y | 0 <= x, y <= 9",
        "n == 30",
        "1 0 0",
    ),
    (
        "n | 1 <= n <= 9 / repeat i in 1..n | symmetric(d) /     d[n] | 0 <= d <= 99; d[i] == 0",
        "n == 6",
        "2 0 5 5 0",
    ),
    (
        "t | 1 <= t <= 9 / repeat t /     n | 2 <= n <= 50 /     a[n] | 0 <= a <= 1 / \
         \x20   repeat n-1 | tree(n, u, v) /         u v",
        "t == 5; n == 10",
        "1 2 0 1 1 2",
    ),
    (
        "t | 1 <= t <= 9 / repeat t /     n q | 1 <= n, q <= 50 /     s | s in [ab]; len(s) == n / \
         \x20   repeat q /         l r | 1 <= l <= r <= n",
        "t == 3; n == 10; q == 10",
        "1 2 1 ab 1 2",
    ),
    (
        "n q | 2 <= n <= 50; 1 <= q <= 50 / repeat n-1 | tree(n, u, v) /     u v / repeat q / \
         \x20   x y | 1 <= x, y <= n; x != y",
        "n == 30; q == 30",
        "2 1 1 2 2 1",
    ),
    (
        "n m s t | 2 <= n <= 50; 1 <= m <= 99; 1 <= s, t <= n; s != t / \
         repeat m | graph(n, u, v, connected) /     u v",
        "n == 20; m == 30",
        "2 1 2 1 1 2",
    ),
    (
        "q | 1 <= q <= 50 / repeat q /     either /         \"+\" x | 1 <= x <= 9 /         \"?\"",
        "q == 30",
        "1 + 4",
    ),
    (
        "n m | 1 <= n, m <= 50 / a[n] | 1 <= a <= 9 / b[m] | 0 <= b <= 99",
        "n == 30; m == 30",
        "1 2 4 0 7",
    ),
    ("n m | 1 <= n, m <= 50 / repeat n /     a[m] | -9 <= a <= 9", "n == 6; m == 6", "1 2 4 -4"),
    ("n | 1 <= n <= 50 / x[n] | decimals(x, 2); 0.01 <= x <= 0.99", "n == 30", "1 0.50"),
    ("s | s in [ab]; len(s) <= 50 / t | t in [ab]; len(t) == len(s)", "len(s) == 30", "a b"),
    ("n m | 1 <= n <= m <= 99 / a[n] | 1 <= a <= m; increasing(a)", "n == 10; m == 30", "1 2 1"),
    ("n | 1 <= n <= 20 / repeat n /     l r | 1 <= l <= r <= 99; prev(r) < l", "n == 10", "1 3 40"),
    (
        "n m | 2 <= n <= 50; 1 <= m <= 50 / a[n] | 1 <= a <= 999 / \
         repeat m | graph(n, u, v, simple) /     u v",
        "n == 20; m == 20",
        "2 1 5 6 1 2",
    ),
    (
        "n m | 2 <= n <= 50; 1 <= m <= 50 / repeat m | graph(n, u, v, simple) /     u v / \
         a[n] | 1 <= a <= 999",
        "n == 20; m == 20",
        "2 1 1 2 5 6",
    ),
    (
        "n q | 1 <= n, q <= 50 / repeat n /     x y | 1 <= x, y <= 999 / repeat q / \
         \x20   l r | 1 <= l <= r <= n",
        "n == 20; q == 20",
        "2 1 5 6 7 8 1 2",
    ),
    ("n | 2 <= n <= 50 / a[n] | 1 <= a <= n; a[i] != i", "n == 20", "2 2 1"),
];

#[test]
fn a_draft_lets_sizes_fall_and_keeps_every_rule() {
    let fault = |&(task, sizes, small): &(&str, &str, &str)| {
        let (truth, draft) = (spec(task), drafted(task, sizes));
        let is_invalid = |case: &String| truth.read(case.as_bytes()).is_err();
        let invalid = cases(&draft, 300, 8).into_iter().find(is_invalid);
        let refused = draft.read(small.as_bytes()).err().map(|_| small.to_owned());
        Some(format!("{} is misjudged by\n{}", invalid.or(refused)?, draft.text()))
    };
    let faults = Vec::from_iter(TASKS.iter().filter_map(fault));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_draft_accepts_the_cases_of_any_recipe() {
    let mut drafts = 0;
    for (recipe, _) in recipes() {
        let cases = Vec::from_iter(cases(&recipe, 40, 12).into_iter().map(String::into_bytes));
        let Some(draft) = conjecture(&cases) else { continue };
        drafts += 1;
        for spec in draft.strict.into_iter().chain([draft.loose]) {
            assert!(cases.iter().all(|case| spec.read(case).is_ok()), "{}", spec.text());
        }
    }
    assert!(drafts >= 15, "{drafts}");
}
