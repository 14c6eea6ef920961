use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// In these samples `/` is a line break.
fn samples(texts: &[&str]) -> Vec<SampleInput> {
    let sample =
        |text: &&str| SampleInput { name: "a.in".into(), bytes: text.replace('/', "\n").into() };
    texts.iter().map(sample).collect()
}

/// The draft on one line, without its comments and alignment.
fn drafted(texts: &[&str]) -> String {
    let text = draft(&samples(texts)).unwrap().text;
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let tidy = |line: &str| {
        Vec::from_iter(line.trim_end_matches("# guessed").split_whitespace()).join(" ")
    };
    Vec::from_iter(lines.map(tidy)).join(" / ")
}

/// The same, with only the items of each line.
fn layout(texts: &[&str]) -> String {
    let draft = drafted(texts);
    Vec::from_iter(draft.split(" / ").filter_map(|line| line.split(" |").next())).join(" / ")
}

#[test]
fn counts_are_matched_with_what_they_count() {
    for (texts, expected) in [
        (&["4 2/10 -3 7 8", "3 3/1 2 9"][..], "n k / a[n]"),
        (&["0/", "3/7 8 9"], "n / a[n]"),
        (&["4/1 5 2 8/9 9 3 1"], "n / a[n] / b[n]"),
        (&["3/1 20 3 4 5 6"], "n / a[2*n]"),
        (&["3/1 2/10 20/7 3"], "n / repeat n / x y"),
        (&["2 3/1 20 3/4 5 6"], "n m / repeat n / a[m]"),
        (&["3/1 2 3/4 5 6/7 8 9", "2/5 1/1 5"], "n / repeat n / a[n]"),
        (&["3/5 8 13/40 2 7/9 31 6"], "n / repeat n / x y z"),
        (&["4/3/100/4/0111/5/10101/2/10"], "t / repeat t / n / s"),
        (&["3/2 5 6/1 9/4 1 2 3 40"], "n / repeat n / m a[m]"),
        (&["2/3/1 5 9/1/7"], "t / repeat t / n / a[n]"),
        (&["1/3/10 2 30"], "t / repeat t / n / a[n]"),
        (&["2/3 2/.#/../##/1 3/#.#"], "t / repeat t / n m / repeat n / row"),
        (&["2/3/1 2/2 3/4/1 2/1 3/1 4"], "t / repeat t / n / repeat n-1 / u v"),
        (&["3 7/10 2/1 5/8 8/0 0"], "repeat hidden t / x y / 0 0"),
        (&["1 2/30 4/5 6", "7 8/9 1"], "repeat hidden t / x y"),
        (&["5/add 5/add 7/pop/add 1/pop"], r#"q / repeat q / either / "add" x / "pop""#),
        (
            &["5 4/9 8 70 6 5/1 2 30/2 1 5/2 3 3/1 5 7"],
            "n m / a[n] / repeat m / either / 1 x y / 2 x y",
        ),
    ] {
        assert_eq!(layout(texts), expected, "{texts:?}");
    }
}

#[test]
fn patterns_in_the_values_become_clauses() {
    for (texts, clause) in [
        (&["6/3 1 6 2 5 4"][..], "permutation(p)"),
        (&["7/3 5 8 8 20 21 40"], "sorted(a)"),
        (&["5/1 2/1 3/3 4/3 5"], "tree(n, u, v)"),
        (&["4/0 1 5/1 2 7/1 3 20"], "tree(n, u, v, from0)"),
        (&["5/1 1 2 2", "7/1 2 1 3 3 5"], "p[i in 2..n] | 1 <= p < i"),
        (&["4 4/1 2/2 3/3 1/3 4"], "repeat m | graph(n, u, v, simple)"),
        (&["5 5/10 20 5 7 9/1 3/2 5/4 4/1 5/3 4"], "1 <= l <= r <= n"),
        (&["3 3/101/110/111", "2 4/1100/1010"], "row in [01]; len(row) == m"),
        (&["4/3/100/4/0111/5/10101/2/10"], "s in [01]; len(s) == n"),
        (&["9 4/2 9 9 5", "20 3/19 1 7"], "a[m] | 1 <= a <= n"),
        (&["8/(()())()"], "len(s) == n; balanced(s)"),
        (&["2/1.5/-3.125"], "decimals(x, 3); -100 <= x <= 100"),
        (&["2/3/1 5 9/1/7"], "repeat t | sum(n) <= 100"),
        (&["2/170000 3"], "1 <= a <= 2e5"),
    ] {
        assert!(drafted(texts).contains(clause), "{texts:?} gave {}", drafted(texts));
    }
}

#[test]
fn what_may_be_chance_becomes_no_clause() {
    assert_eq!(drafted(&["3/1 2 3"]), "n | 1 <= n <= 100 / a[n] | 1 <= a <= 100");
    for (texts, rule) in [
        (&["4 5/1 2/2 3/3 4/1 3/2 4"][..], "connected"),
        (&["6/1 4 1 2 2 6", "4/3 3 4 1", "8/2 7 1 8 2 8 1 8"], "a <= n"),
        (&["5 2/10 20 30 70 50", "3 3/5 60 7", "9 4/1 2 3 4 50 6 7 8 9"], "k <= n"),
        (&["3 3/1 2 3/2 3 1/1 3 2", "4 3/1 2 4/2 3 3/1 4 1"], "w <= n"),
    ] {
        assert!(!drafted(texts).contains(rule), "{texts:?} gave {}", drafted(texts));
    }
}

#[test]
fn long_samples_show_what_short_ones_cannot() {
    let line = |values: Vec<usize>| Vec::from_iter(values.iter().map(usize::to_string)).join(" ");
    let indices = line((0..2000).map(|at| at * at % 1999 + 2).collect());
    assert!(drafted(&[&format!("2000/{indices}")]).ends_with("1 <= a <= n"));
    let cycle = Vec::from_iter((1..=60).map(|at| line(vec![at, at % 60 + 1]))).join("/");
    assert!(drafted(&[&format!("60 60/{cycle}")]).contains("simple, connected"));
}

#[test]
fn a_long_sample_gets_the_layout_of_a_short_one() {
    let sample = |tests: usize| format!("{tests}/{}", "2/7 9/3/40 5 6/".repeat(tests / 2));
    assert_eq!(layout(&[&sample(20_000)]), layout(&[&sample(4)]));
}

#[test]
fn samples_with_no_common_layout_get_a_list_of_tokens() {
    assert!(!draft(&samples(&["1 2 3/4/5 6/x/7 7 7 7", "9/8 8"])).unwrap().has_layout);
}

#[test]
fn every_line_with_a_limit_is_marked_as_guessed() {
    let text = draft(&samples(&["3/5 1 70"])).unwrap().text;
    let limited: Vec<_> = text.lines().filter(|line| line.contains('|')).collect();
    assert_eq!(limited.len(), 2);
    assert!(limited.iter().all(|line| line.ends_with("# guessed")));
}

#[test]
fn an_empty_or_binary_sample_is_refused_by_name() {
    for (text, cause) in [(" /", "a.in is empty"), ("\0\x01", "a.in is not text")] {
        assert!(draft(&samples(&[text])).err().unwrap().to_string().starts_with(cause));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_draft_accepts_any_samples(
        texts in prop::collection::vec(r"(([0-4]|-?[0-9]{1,3}|[0-9]\.[0-9]|[ab#\]\\-]{1,3})[ /]){1,16}", 1..4),
    ) {
        let samples = samples(&Vec::from_iter(texts.iter().map(String::as_str)));
        let spec = Spec::compile("", &draft(&samples).unwrap().text, "").unwrap();
        prop_assert!(samples.iter().all(|sample| spec.read(&sample.bytes).is_ok()));
    }
}
