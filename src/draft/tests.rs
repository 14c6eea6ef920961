use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// In these samples `/` is a line break.
fn samples(texts: &[&str]) -> Vec<Sample> {
    let sample =
        |text: &&str| Sample { name: "a.in".into(), bytes: text.replace('/', "\n").into() };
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

#[test]
fn show() {
    let Ok(path) = std::env::var("SHOW") else { return };
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let start = std::time::Instant::now();
        let texts: Vec<&str> = line.split('~').collect();
        let d = drafted(&texts);
        println!("{:.90}\n    => {d}  [{:?}]", line, start.elapsed());
    }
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
