//! A pass needs evidence, for each solution.

use std::io::{BufRead, BufReader};

use crate::folder::{BUG, Folder, LEAST, c_sum, found, number, text};

const HANG: &str = "for (volatile int i = 0;; i = 0);";

fn last_line(folder: &Folder, flags: &str) -> String {
    let run = folder.gainsay(&format!("run --seed 1 --jobs 1 {flags}")).exits(0);
    run.stdout.lines().last().unwrap().to_owned()
}

/// A task whose input is one number, which the programs print after `extra`.
fn echo(limit: &str, solution: &str, oracle: &str) -> Folder {
    let program = |extra: &str| c_sum(&format!("s = n; {extra}")).replace("i < n;", "i < 0;");
    Folder::empty()
        .with("input.spec", format!("n | 1 <= n <= {limit}\n"))
        .with("sol.c", program(solution))
        .with("brute.c", program(oracle) + "\n")
}

#[test]
fn an_execution_in_flight_when_the_time_ends_gets_its_own_limit_and_a_verdict() {
    let hangs = Folder::solving("sleep(1000);");
    for flags in ["", "--sanitize --corpus other"] {
        let run = hangs.run(&format!("--time 300ms --timeout 1s --no-shrink {flags}"));
        assert_eq!(run.failure()["verdict"], "timeout");
    }
    let report = Folder::solving("sleep(1);").run("--time 300ms --timeout 1m").passes();
    assert!(report["cases"] == 1 && report["tasks"][0]["ending"] == "time", "{report}");
}

#[test]
fn one_solutions_hang_and_shrink_do_not_use_up_the_search_of_another() {
    let slow =
        Folder::solving(&format!("if (n >= 2) {HANG}")).with("wrong.c", c_sum("s += n >= 9;"));
    let with_sample = [("1.in", "3\n7 8 9\n"), ("1.ans", "24\n")];
    for (corpus, files) in [("a", &[][..]), ("b", &with_sample)] {
        files.iter().for_each(|(name, text)| slow.write(name, text));
        let failures = slow.run(&format!("--time 2s --timeout 2s --corpus {corpus}")).failures();
        assert_eq!(
            Vec::from_iter(failures.iter().map(|it| text(&it["solution"]))),
            ["sol.c", "wrong.c"]
        );
    }
}

#[test]
fn a_solution_that_met_only_stored_cases_has_not_passed() {
    let folder =
        Folder::solving("").with("wrong.c", c_sum(BUG)).with("brute.c", c_sum("sleep(1000);"));
    let folder = folder.with("1.in", LEAST).with("1.ans", "3\n");
    let run = folder.run("--oracle-timeout 50ms --out out").says("not judged sol.c");
    assert!(!run.stderr.contains("passed"), "{}", run.stderr);
    assert_eq!(run.failure()["solution"], "wrong.c");
    assert!(folder.read("out/junit.xml").contains("<skipped"));
}

#[test]
fn a_large_corpus_does_not_use_up_the_search_and_its_last_entry_counts() {
    let folder = Folder::solving(&format!("usleep(2000); {BUG}"));
    (0..2000).for_each(|at| {
        folder.write(format!("corpus/{at}.in"), format!("2\n{} {}\n", at / 50 + 1, at % 50 + 1))
    });
    assert_eq!(folder.finds("--time 1s"), found("wrong-answer", LEAST));

    let folder = folder.with("sol.c", c_sum("s += s == 300 && n == 3;"));
    folder.write("corpus/last.in", "3\n100 100 100\n");
    let report = folder.run("--no-shrink").exits(1).report();
    assert_eq!(report["failures"][0]["input_file"], "corpus/last.in");
    assert_eq!(report["tasks"][0]["replayed"], 2002);
}

#[test]
fn a_sample_beyond_the_oracle_is_judged_by_its_stored_answer() {
    let folder = echo("1e9", "s += n > 1e8;", "if (n > 1e8) sleep(1000);");
    let folder = folder.with("1.in", "1000000000\n").with("1.out", "1000000000\n");
    let failure = folder.run("--oracle-timeout 1h").failure();
    assert!(failure["input_file"] == "1.in" && failure["expected"]["text"] == "1000000000");
    let replay = folder.without("brute.c").gainsay("replay --input 1.in --no-diagnosis");
    replay.exits(1).says("expected `1000000000`");
}

#[test]
fn an_input_on_which_the_oracle_hangs_is_shown_and_closes_no_size() {
    let folder = echo("20", "s += n >= 5;", "if (n == 3) sleep(1000);");
    let run = folder.run("--oracle-timeout 3s").says("hangs or is very slow").says("input:\n    3");
    assert_eq!(run.failure()["input"]["text"], "5");

    let folder = Folder::solving("s += n >= 6;").with("brute.c", c_sum("if (n == 2) sleep(1000);"));
    assert_eq!(folder.finds("--oracle-timeout 3s"), found("wrong-answer", "6\n1 1 1 1 1 1\n"));
}

#[test]
fn an_oracle_that_crashes_late_is_at_fault() {
    for condition in ["n == 3", "n >= 3"] {
        let folder = echo("20", "", &format!("if ({condition}) {{ sleep(1); return 1; }}"));
        folder.run("").blames("the oracle brute.c exited with status 1");
    }
}

#[test]
fn a_validator_that_accepts_only_the_least_sizes_is_an_error() {
    let accepting =
        |rule: &str| Folder::solving("").with("valid.c", c_sum(&format!("return !({rule});")));
    accepting("n <= 2").run("").blames("above the least sizes are not valid");
    accepting("n <= 8").run("").passes();
    accepting("s % 20 == 0").run("").passes();
    let scalar = echo("1000", "", "").with(
        "valid.c",
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); return n > 1; }",
    );
    scalar.run("").blames("above the least sizes are not valid");
}

#[test]
fn a_weak_pass_says_why_in_its_last_line() {
    let sound = Folder::solving("s += 0;");
    assert_eq!(last_line(&sound, "--cases 300"), "passed sol.c: 300 cases");
    let constant = Folder::solving("s = 0;").with("brute.c", c_sum("s *= 0;"));
    let slow = Folder::solving("").with("brute.c", c_sum("if (n > 5) usleep(100000);"));
    for (folder, flags, reason) in [
        (&sound, "--solution brute.c --solution sol.c", "the oracle's own file"),
        (&sound, "--where 'n <= 2; a <= 2'", "allows only 6 distinct inputs"),
        (&constant, "", "one answer on every case, `0`"),
        (&slow, "", "far below the limit of 30, as the oracle brute.c turned slow at n = "),
    ] {
        let line = last_line(folder, &format!("--cases 300 {flags}"));
        assert!(
            line.starts_with("passed") && line.contains("weak") && line.contains(reason),
            "{line}"
        );
        let report = folder.run(&format!("--cases 300 {flags}")).passes();
        assert!(report["warnings"].to_string().contains(reason), "{report}");
    }
}

#[test]
fn the_variable_that_stopped_the_values_is_named() {
    let program = |extra: &str| c_sum(extra).replace("i < n;", "i < 1;");
    let folder = Folder::empty()
        .with("input.spec", "c k | 1 <= c <= 1e9; 1 <= k <= 1000\n")
        .with("sol.c", program("s += n;"))
        .with("brute.c", program("if (s > 30) usleep(100000); s += n;"));
    let line = last_line(&folder, "--cases 400");
    assert!(line.contains("values stopped") && line.contains("turned slow at k = "), "{line}");
}

#[test]
fn a_failure_is_in_the_output_folder_while_it_is_shrunk() {
    let folder = Folder::solving(&format!("usleep(100000); {BUG}"));
    let night =
        "run --seed 1 --jobs 1 --where 'n >= 9; a >= 7' --time 1h --no-diagnosis --out night";
    let mut run = folder.start(night);
    let mut lines = BufReader::new(run.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("shrinking")));
    run.kill().and_then(|()| run.wait()).unwrap();
    let merged = folder.gainsay("merge night --out morning --json").failure();
    assert!(folder.path(text(&merged["input_file"])).exists());

    let resumed =
        folder.gainsay(&format!("{night} --json --shrink-time 2s")).says("shrinking").failure();
    assert!(resumed["shrinking"].is_null() && number(&resumed["shrink_runs"]) > 0, "{resumed}");
}

#[test]
fn a_set_up_error_replaces_the_old_reports_and_keeps_an_unfinished_run() {
    let folder = Folder::solving("");
    folder.run("--out out").passes();
    folder.write("sol.c", "not C");
    for out in ["out", "new"] {
        folder.run(&format!("--out {out}")).exits(2);
        assert_eq!(folder.read_json(&format!("{out}/report.json"))["status"], "error");
        assert!(folder.read(&format!("{out}/junit.xml")).contains("<error"));
        folder.gainsay(&format!("merge {out} --out merged --json")).blames("does not compile");
    }
    let folder = Folder::solving("");
    folder.run("--out a").passes();
    folder.gainsay("merge a --out all").exits(0);
    folder.gainsay("merge a typo --out all").exits(2);
    assert_eq!(folder.read_json("all/report.json")["status"], "error");
    folder.gainsay("merge all --out again --json").passes();

    let folder = Folder::copy_of("tests/cli/version-1").with("gainsay.toml", "no_such_key = 1");
    folder.run("--out night").exits(2);
    assert_eq!(folder.read_json("night/report.json")["status"], "error");
    folder.without("gainsay.toml").run("--out night --keep-going").says("resumed after 10 cases");
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_an_error() {
    for flags in ["--json", ""] {
        let run = Folder::solving("").shell(&format!("gainsay run --cases 3 {flags} >/dev/full"));
        run.exits(2).says("cannot write the report");
    }
}

#[test]
fn a_seed_that_now_gives_another_input_does_not_pass_for_the_saved_one() {
    let generator =
        |input: &str| format!("#include <stdio.h>\nint main() {{ puts(\"{input}\"); }}");
    let folder = Folder::solving(BUG).without("input.spec").with("gen.c", generator("3\\n1 2 3"));
    let failure = folder.run("--no-shrink").failure();
    let replay = format!("replay --no-diagnosis --no-shrink --seed {}", text(&failure["seed"]));
    assert!(!folder.gainsay(&replay).exits(1).stderr.contains("another input"));
    folder
        .with("gen.c", generator("1\\n5"))
        .gainsay(&replay)
        .exits(1)
        .says("now gives another input");
}
