//! The corpus, and samples.

use crate::folder::{BUG, Folder, LEAST, c_sum, number, text};

const REPLAY: &str = "replay --json --no-diagnosis";

#[test]
fn a_failure_is_saved_with_its_answer_seed_and_unshrunk_input() {
    let folder = Folder::solving(BUG);
    let failure = folder.run("--where 'n >= 2'").failure();
    let (file, seed) = (text(&failure["input_file"]), text(&failure["seed"]));
    assert_eq!(folder.files("corpus", ".in"), [file]);
    assert_eq!(folder.read(&file.replace(".in", ".ans")), "3\n");
    let record = folder.read_json(&file.replace(".in", ".json"));
    assert!(record["format"] == 1 && record["seed"] == seed && record["verdict"] == "wrong-answer");
    let case = folder.gainsay(&format!("gen --where 'n >= 2' --seed {seed}")).exits(0).stdout;
    assert_eq!(folder.read(&format!("corpus/{}", text(&record["unshrunk"]))), case);
}

#[test]
fn replays_fail_until_the_bug_is_fixed_and_a_run_starts_with_the_corpus() {
    let folder = Folder::solving(BUG);
    folder.gainsay(REPLAY).blames("nothing to replay");
    let failure = folder.run("").failure();
    let by_seed = format!("{REPLAY} --seed {}", text(&failure["seed"]));
    for replay in [REPLAY, &by_seed] {
        assert_eq!(folder.gainsay(replay).failure()["input_file"], failure["input_file"]);
    }
    assert_eq!(folder.run("--seed 2 --cases 1").failure()["input_file"], failure["input_file"]);
    assert_eq!(folder.files("corpus", ".in").len(), 1);

    folder.write("sol.c", c_sum(""));
    folder.gainsay(REPLAY).passes();
    folder.gainsay(&by_seed).passes();
}

#[test]
fn a_bare_input_is_a_regression_case_and_is_left_as_it_is() {
    let folder = Folder::solving("s += n >= 2 && a[0] == 77 && a[1] == 78;")
        .with("corpus/mine.in", "3\r\n77 78 9");
    let failure = folder.gainsay(REPLAY).failure();
    assert!(failure["input_file"] == "corpus/mine.in" && failure["seed"].is_null());
    assert_eq!(folder.finds("").1, "2\n77 78\n");
    assert_eq!(folder.read("corpus/mine.in"), "3\r\n77 78 9");
}

#[test]
fn a_stored_answer_counts_only_where_the_oracle_cannot_be_asked() {
    let folder = Folder::solving("").with("corpus/a.in", LEAST).with("corpus/a.ans", "999\n");
    folder.gainsay(REPLAY).passes();
    folder.gainsay(&format!("{REPLAY} --no-oracle")).exits(1).says("expected `999`");

    folder.write("corpus/a.json", r#"{"format": 1, "verdict": "timeout", "beyond_oracle": true}"#);
    folder.write("brute.c", c_sum("abort();"));
    folder.gainsay(REPLAY).exits(1).says("expected `999`");
    folder.without("corpus/a.ans").gainsay(REPLAY).passes();
}

#[test]
fn a_damaged_entry_is_named_and_skipped_and_a_newer_one_is_refused() {
    let folder = Folder::solving("")
        .with("corpus/good.in", LEAST)
        .with("corpus/cut.in", "3\n1 1")
        .with("corpus/torn.in", LEAST)
        .with("corpus/torn.json", "{\"format\": 1, \"se");
    let report = folder
        .gainsay(REPLAY)
        .says("corpus/cut.in is skipped")
        .says("corpus/torn.in is skipped")
        .passes();
    assert_eq!(report["cases"], 1);
    folder
        .with("corpus/torn.json", r#"{"format": 2}"#)
        .run("")
        .blames("corpus/torn.json has format version 2");
}

#[test]
fn a_corpus_that_cannot_be_written_loses_no_failure() {
    let folder = Folder::solving(BUG).with("blocked", "a file, where a folder is needed");
    let run = folder.gainsay("run --seed 1 --corpus blocked/corpus --no-diagnosis").exits(2);
    run.says("could not be saved: cannot make blocked/corpus").says("1 1 1").says("--seed g2-");
}

#[test]
fn samples_catch_a_wrong_oracle_spec_or_solution_first() {
    for (input, answer) in
        [("a.in", "a.ans"), ("test/a.in", "test/a.out"), ("data/sample/1.in", "data/sample/1.ans")]
    {
        let folder = Folder::solving("").with(input, "2\n77 78\n").with(answer, "155\n");
        assert_eq!(folder.run("").passes()["tasks"][0]["replayed"], 1);

        folder.write("sol.c", c_sum("s += s == 155;"));
        assert_eq!(folder.run("--cases 1 --no-shrink").failure()["input_file"], input);
        folder.write("brute.c", c_sum("s += s == 155;"));
        folder.run("").blames(&format!("the oracle brute.c disagrees with {answer}"));
        folder.write(input, "2\n77 101\n");
        folder.run("").blames("a sample must be valid, but the spec refuses it: line 2");
    }
}

#[test]
fn a_corpus_and_a_run_state_of_version_one_still_open() {
    let folder = Folder::copy_of("tests/cli/version-1");
    let failure = folder.gainsay(REPLAY).failure();
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);

    let state = folder.read_json("night/state.json");
    let old = &state["report"];
    let flags = format!("--out night --keep-going --cases {}", old["cases"].as_u64().unwrap() + 10);
    let report = folder.run(&flags).says("resumed after").exits(1).report();
    assert_eq!(report["failures"][0]["seed"], old["failures"][0]["seed"]);
    assert!(number(&report["distinct"]) >= number(&old["distinct"]));
}

#[test]
fn a_failure_under_the_sanitizers_fails_a_plain_replay_too() {
    let folder =
        Folder::solving("int *volatile p = malloc(8); volatile int x = p[n >= 3 ? 2 : 0];");
    folder.run("--sanitize --where 'n <= 4; a <= 2'").failure();
    let failure = folder.gainsay(REPLAY).failure();
    assert!(text(&failure["diagnosis"]).contains("heap-buffer-overflow"), "{failure:#}");
    folder.write("sol.c", c_sum(""));
    folder.gainsay(REPLAY).passes();
}
