//! `expect` in `gainsay.toml`.

use serde_json::{Value, json};

use crate::folder::{BUG, Folder, LEAST, c_sum, text};

const SLOW: &str = "for (volatile int i = n; i > 29000;);";

/// Its limits are beyond what a short search comes to.
fn task(expect: &str) -> Folder {
    Folder::solving("")
        .with("input.spec", "n | 1 <= n <= 30000\na[n] | 1 <= a <= 100\n")
        .with("greedy.c", c_sum(BUG))
        .with("gainsay.toml", format!("timeout = '300ms'\nexpect = {{ {expect} }}"))
}

fn rows(report: &Value) -> Value {
    let row = |it: &Value| json!([it["name"], it["expected"], it["verdict"], it["as_expected"]]);
    report["tasks"][0]["solutions"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn each_report_has_the_table_and_the_corpus_keeps_the_wrong_ones_dead() {
    requires!("cc");
    let folder = task(r#""greedy.c" = "wrong-answer", "<slow>.c" = "timeout""#);
    let folder = folder.with("<slow>.c", c_sum(SLOW));
    let run = folder.gainsay("run --cases 30 --seed 1 -j 2 --no-diagnosis --out out").exits(0);
    let run = run.says("`3 / 1 1 1`").says("passed task: 4 solutions did as expected");
    assert!(!run.stdout.contains("replay"), "{}", run.stdout);
    let report = folder.read_json("out/report.json");
    assert_eq!(
        rows(&report),
        json!([
            ["sol.c", "accepted", "accepted", true],
            ["<slow>.c", "timeout", "timeout", true],
            ["greedy.c", "wrong-answer", "wrong-answer", true],
            ["brute.c", "accepted", "accepted", true],
        ])
    );
    assert_eq!(folder.read(text(&report["tasks"][0]["solutions"][2]["input_file"])), LEAST);
    let (junit, html) = (folder.read("out/junit.xml"), folder.read("out/report.html"));
    assert!(junit.contains(r#"tests="4""#) && !junit.contains("<failure"), "{junit}");
    assert!(html.contains("brute.c (oracle)") && html.contains("&lt;slow&gt;.c"), "{html}");

    folder.gainsay("replay").exits(0);
    let failures = report["failures"].as_array().unwrap();
    let greedy = failures.iter().find(|failure| failure["solution"] == "greedy.c").unwrap();
    let run = folder.shell(text(&greedy["replay"])).exits(1).says("FAILED greedy.c");
    assert!(!run.stdout.contains("sol.c"), "{}", run.stdout);
}

#[test]
fn a_survivor_and_an_accepted_solution_that_is_too_slow_both_fail() {
    requires!("cc");
    let folder =
        task(r#""sol.c" = "crash", "greedy.c" = "accepted""#).with("greedy.c", c_sum(SLOW));
    let run = folder.gainsay("run --cases 30 --seed 1 -j 2 --no-diagnosis --no-shrink --out out");
    let run = run.exits(1).says("FAILED sol.c: it survived").says("FAILED greedy.c: timeout on");
    run.says("it was still running after 300ms");
    assert_eq!(folder.read("out/junit.xml").matches("<failure").count(), 2);
}

#[test]
fn an_oracle_that_is_named_is_held_to_the_stored_answers() {
    requires!("cc");
    let folder = task(r#""brute.c" = "accepted""#).with("brute.c", c_sum(BUG));
    let folder = folder.with("1.in", LEAST).with("1.ans", "3\n");
    let report = folder.run("").exits(1).report();
    folder
        .shell(text(&report["failures"][0]["replay"]))
        .exits(1)
        .says("FAILED brute.c: wrong answer");
    assert_eq!(
        rows(&report),
        json!([["sol.c", "accepted", null, false], ["brute.c", "accepted", "wrong-answer", false]])
    );
}

#[test]
fn accepted_solutions_that_agree_cast_doubt_on_the_oracle() {
    requires!("cc");
    let folder = task(r#""greedy.c" = "accepted""#).with("sol.c", c_sum(BUG));
    let run = folder.run("").exits(1);
    run.says("2 accepted solutions print the same on corpus/");
}

#[test]
fn a_flag_chooses_among_the_solutions_and_scale_takes_the_accepted_ones() {
    requires!("cc");
    let folder = task(r#""greedy.c" = "rejected""#).with("input.spec", crate::folder::SPEC);
    let report = folder.run("--solution ./greedy.c").exits(0).report();
    assert_eq!(rows(&report)[0], json!(["./greedy.c", "rejected", "wrong-answer", true]));
    assert_eq!(rows(&report)[1][0], "brute.c");
    let run = folder.gainsay("scale --time 1s --no-sanitize").exits(0);
    assert!(!run.stdout.contains("greedy.c"), "{}", run.stdout);
}

#[test]
fn a_misspelt_name_or_verdict_is_refused() {
    for (expect, words) in [
        (
            r#""gredy.c" = "crash""#,
            "`expect` names gredy.c, which is not there: did you mean greedy.c?",
        ),
        (r#""greedy.c" = "wrong_answer""#, "did you mean `wrong-answer`?"),
        (r#"greedy.c = "crash""#, "put the file's name in quotes"),
        (r#""greedy.c" = true"#, "`expect` of greedy.c is a string"),
    ] {
        task(expect).run("").blames(words);
    }
}
