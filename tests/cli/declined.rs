//! An oracle that declines inputs by exit status 77.

use serde_json::Value;

use crate::folder::{BUG, Folder, c_sum, eventually, found, number, text};

const ODD_SUMS: &str = "if (s % 2) return 77;";
const LARGE: &str = "n | 1 <= n <= 100000\na[n] | 1 <= a <= 100\n";
/// It never answers a large input, and declines some small ones.
const SLOW_AND_CHOOSY: &str = "if (n > 50) pause(); if (s % 2) return 77;";

fn declining(oracle: &str, solution: &str) -> Folder {
    Folder::solving(solution).with("brute.c", c_sum(oracle))
}

fn warns(report: &Value, words: &str) -> bool {
    report["warnings"].as_array().unwrap().iter().any(|warning| text(warning).contains(words))
}

#[test]
fn a_declined_input_is_skipped_and_counted_in_every_execution_mode() {
    requires!("python3", "javac");
    let python = "input()\ns = sum(map(int, input().split()))\nif s % 2: exit(77)\nprint(s)\n";
    let java = "class Brute { public static void main(String[] a) {
        var in = new java.util.Scanner(System.in); long s = 0;
        for (int n = in.nextInt(); n > 0; n--) s += in.nextInt();
        if (s % 2 == 1) System.exit(77);
        System.out.println(s); } }";
    let rust = r#"fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let s: u64 = text.split_whitespace().skip(1).map(|it| it.parse::<u64>().unwrap()).sum();
        if s % 2 == 1 { std::process::exit(77) }
        println!("{s}"); }"#;
    let folder = declining(ODD_SUMS, "if (s % 2) abort();");
    let folder = folder.with("o/a.py", python).with("o/Brute.java", java).with("o/a.rs", rust);
    for flags in ["", "--fresh", "--oracle o/a.py", "--oracle o/Brute.java", "--oracle o/a.rs"] {
        let report =
            folder.run(&format!("--cases 30 {flags}")).says("declined by the oracle").passes();
        let task = &report["tasks"][0];
        assert!(task["cases"] == 30 && number(&task["declined"]) > 5, "{report:#}");
        assert!(task["skipped"] == task["declined"], "{report:#}");
        assert_eq!(
            task["programs"][1]["way"] == "fresh processes",
            flags == "--fresh",
            "{report:#}"
        );
    }
}

#[test]
fn a_failure_shrinks_to_an_input_that_is_not_declined() {
    assert_eq!(declining(ODD_SUMS, BUG).finds(""), found("wrong-answer", "3\n1 1 2\n"));
    let crashing = declining(ODD_SUMS, "if (n >= 3) abort();");
    assert_eq!(crashing.finds(""), found("crash", "3\n1 1 2\n"));
}

#[test]
fn a_run_in_which_nearly_all_is_declined_is_no_pass() {
    declining("return 77;", "").run("").blames("the oracle declined");
    declining("if (n > 1 || s > 2) return 77;", "").run("").blames("hardly any case");
    let report = declining("if (n > 3) return 77;", "").run("--cases 2000").passes();
    assert!(warns(&report, "weak: the oracle declined"), "{report:#}");
}

#[test]
fn a_saved_input_that_is_now_declined_is_skipped_and_a_sample_is_not() {
    let folder = Folder::solving("s += n == 3 && s % 2;");
    let failure = folder.run("").failure();
    folder.write("brute.c", c_sum(ODD_SUMS));
    assert!(warns(&folder.run("").passes(), "is skipped, as the oracle declines it"));
    folder.shell(text(&failure["replay"])).exits(2).says("the oracle declines");
    let file = text(&failure["input_file"]);
    folder.gainsay(&format!("replay --input {file}")).exits(2).says("the oracle declines it");

    let folder = folder.without("corpus").with("1.in", "3\n1 1 3\n").with("1.ans", "5\n");
    assert!(text(&folder.run("").failure()["input_file"]).ends_with("1.in"));
}

#[test]
fn a_crash_beyond_the_oracle_counts_only_if_it_has_never_declined() {
    let folder = declining(SLOW_AND_CHOOSY, "if (n > 90000) abort();").with("input.spec", LARGE);
    let flags = "--cases 50 --oracle-timeout 300ms";
    assert!(warns(
        &folder.run(flags).passes(),
        "which does not count, as the oracle brute.c declines"
    ));
    let scaled = folder.gainsay("scale --json --no-sanitize --seed 1 --time 5s").passes();
    assert!(warns(&scaled, "sol.c: crash at"), "{scaled:#}");

    folder.write("brute.c", c_sum("if (n > 50) pause();"));
    assert_eq!(folder.run(flags).failure()["verdict"], "crash");
}

#[test]
fn scale_asks_the_oracle_before_it_blames_a_solution() {
    let scale = "scale --json --no-sanitize --no-diagnosis --no-shrink --seed 1 --time 5s";
    let folder = declining("if (n > 1000) return 77;", "if (n > 1000) abort();");
    let folder = folder.with("input.spec", LARGE);
    assert!(number(&folder.gainsay(scale).passes()["skipped"]) > 0);
    for oracle in [c_sum("if (n == 2) return 77;"), "this does not compile".into()] {
        folder.write("brute.c", oracle);
        assert_eq!(folder.gainsay(scale).failure()["verdict"], "crash");
    }
}

#[test]
fn a_resumed_run_remembers_what_was_declined() {
    let folder = declining(ODD_SUMS, "");
    let flags = "run --json --no-diagnosis --seed 1 --jobs 1 --out out";
    let mut child = folder.start(&format!("{flags} --time 1h"));
    let state = || folder.read_json("out/state.json");
    eventually("a decline is stored", || {
        folder.path("out/state.json").exists() && state()["report"]["tasks"][0]["declined"].is_u64()
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    let before = state();
    assert_eq!(before["positions"][0]["has_declined"], true);

    // It has its cases already, so it asks the oracle nothing new.
    let report = folder.gainsay(&format!("{flags} --cases 1")).passes();
    assert_eq!(report["tasks"][0]["declined"], before["report"]["tasks"][0]["declined"]);
    assert_eq!(state()["positions"][0]["has_declined"], true);
}

#[test]
fn a_set_of_tests_has_no_declined_input() {
    let folder = declining(ODD_SUMS, "");
    folder
        .gainsay("gen --seed 1 --count 12 --answers --out t")
        .exits(0)
        .says("the oracle declined");
    let answers = folder.files("t", ".ans");
    assert!(answers.len() == 12 && folder.files("t", ".in").len() == 12);
    assert!(answers.iter().all(|it| folder.read(it).trim().parse::<u64>().unwrap() % 2 == 0));
    let folder = folder.with("brute.c", c_sum("return 77;"));
    folder.gainsay("gen --seed 1 --count 2 --answers --out u").exits(2).says("cases in a row");
}

#[test]
fn an_interactive_tasks_oracle_declines_too() {
    requires!("python3");
    let interactor = "import sys\nn = open(sys.argv[1]).read().strip()\nprint(n, flush=True)\n\
                      sys.exit(input() != n)\n";
    let folder =
        Folder::empty().with("input.spec", "n | 1 <= n <= 12\n").with("interactor.py", interactor);
    let folder = folder.with("brute.py", "n = int(input())\nif n % 2: exit(77)\nprint(n)\n");
    let report =
        folder.with("sol.py", "print(int(input()) // 2 * 2)\n").run("--exhaustive").passes();
    assert!(report["cases"] == 6 && report["tasks"][0]["declined"] == 6, "{report:#}");
}

#[test]
fn a_solution_cannot_decline() {
    assert_eq!(Folder::solving(ODD_SUMS).finds(""), found("crash", "1\n1\n"));
}
