//! Programs that go wrong, and who gets the blame.

use std::fs;

use rustix::process::{Pid, test_kill_process};

use crate::folder::{BUG, Folder, LEAST, c_sum, eventually, found, number, text};

#[test]
fn looping_and_sleeping_are_timeouts() {
    for waiting in ["for (volatile int i = 0;; i = 0);", "sleep(1000);"] {
        let folder = Folder::solving(&format!("if (n >= 3) {waiting}"));
        assert_eq!(folder.finds("--timeout 400ms"), found("timeout", LEAST));
    }
}

#[test]
fn waiting_for_more_input_is_a_timeout() {
    let folder = Folder::solving("if (n >= 3) while (getchar() != '!');");
    assert_eq!(folder.run("--timeout 300ms --no-shrink").failure()["verdict"], "timeout");
}

#[test]
fn a_single_timeout_is_put_down_to_a_busy_machine() {
    let folder = Folder::sum();
    let stall_once =
        format!(r#"if (n >= 3 && unlink("{}") == 0) sleep(1000);"#, folder.path("stall").display());
    folder.write("sol.c", c_sum(&stall_once));
    for way in ["", "--fresh"] {
        folder.write("stall", "");
        folder.run(&format!("--timeout 1s --cases 40 {way}")).passes();
        assert!(!folder.path("stall").exists());
    }
}

#[test]
fn a_shrunk_timeout_must_time_out_at_the_real_limit() {
    let folder = Folder::solving("if (n >= 3) sleep(1000); if (n == 2) usleep(150000);");
    folder.write("big.txt", "4\n1 1 1 1\n");
    let failure = folder
        .gainsay("shrink --input big.txt --timeout 1s --shrink-time 6s --no-diagnosis --json")
        .failure();
    assert!(
        failure["verdict"] == "timeout" && number(&failure["input"]["tokens"]) >= 4,
        "{failure}"
    );
}

#[test]
fn floods_of_output_and_memory_meet_their_own_limits() {
    let flood = Folder::solving(r#"while (n >= 3) puts("more and more");"#);
    assert_eq!(flood.finds("--output-limit 64K"), found("output-limit", LEAST));
    let hog = Folder::solving(
        "while (n >= 3) { char *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }",
    );
    assert_eq!(hog.finds("--memory 32M --where 'n <= 4; a <= 2'"), found("memory-limit", LEAST));
}

#[test]
fn a_crash_shows_its_signal_or_status_and_all_that_was_printed() {
    let last_words = r#"puts("so far"); fflush(stdout); fputs("oh no\n", stderr);"#;
    for (end, message) in [("*(volatile int *)0 = 1;", "SIGSEGV"), ("return 7;", "status 7")] {
        let folder = Folder::solving(&format!("if (n >= 3) {{ {last_words} {end} }}"));
        let failure = folder.run("").failure();
        assert!(failure["verdict"] == "crash" && text(&failure["message"]).contains(message));
        assert!(failure["output"]["text"] == "so far" && failure["stderr"]["text"] == "oh no");
        assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
    }
}

/// A statement that makes `turn` count the executions that reach it.
fn counting_turns(folder: &Folder) -> String {
    let file = folder.path("turns");
    format!(
        r#"FILE *f = fopen("{}", "a"); fputc(1, f); long turn = ftell(f); fclose(f);"#,
        file.display()
    )
}

#[test]
fn two_results_for_one_input_are_flaky() {
    let folder = Folder::sum();
    folder.write(
        "sol.c",
        c_sum(&format!("if (n >= 3) {{ {} s += turn % 2; }}", counting_turns(&folder))),
    );
    for flags in ["--corpus a", "--corpus b --fresh"] {
        let failure = folder.run(flags).failure();
        assert!(
            failure["verdict"] == "flaky" && failure["output"] != failure["other_output"],
            "{failure}"
        );
        assert_eq!(
            folder.gainsay(&format!("replay --json --no-diagnosis {flags}")).failure()["verdict"],
            "flaky"
        );
    }
}

/// True in any process that gainsay did not start itself, such as the child of a fork server.
const ON_A_FAST_PATH: &str = r#"char path[64], name[64] = "";
    sprintf(path, "/proc/%d/comm", getppid());
    fscanf(fopen(path, "r"), "%s", name);
    int is_fast = strcmp(name, "program") == 0;"#;

#[test]
#[cfg(target_os = "linux")]
fn a_failure_that_only_a_fast_path_shows_drops_that_path() {
    let folder = Folder::solving(&format!("{ON_A_FAST_PATH} s += is_fast;"));
    let report = folder.run("--cases 50").says("another result in a fresh process").passes();
    assert_eq!(report["tasks"][0]["programs"][0]["way"], "fresh processes");
}

#[test]
#[cfg(target_os = "linux")]
fn a_failure_that_a_fast_path_hides_is_found_by_rechecking() {
    let folder = Folder::solving(&format!("{ON_A_FAST_PATH} s += !is_fast;"));
    assert_eq!(folder.finds(""), found("wrong-answer", "1\n1\n"));
}

#[test]
fn no_child_outlives_the_run_even_if_that_is_killed() {
    let folder = Folder::sum();
    let note = format!(
        r#"FILE *f = fopen("{}", "a"); fprintf(f, "%d\n", child); fclose(f);"#,
        folder.path("pids").display()
    );
    folder.write(
        "sol.c",
        c_sum(&format!(
            "int child = fork(); if (!child) sleep(1000); {note} if (n > 9) sleep(1000);"
        )),
    );
    let children = || fs::read_to_string(folder.path("pids")).unwrap_or_default();
    let is_gone = |pid: &str| {
        let is_zombie =
            fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|it| it.contains(") Z"));
        is_zombie || test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_err()
    };
    folder.run("--cases 10 --where 'n <= 9'").passes();
    assert!(children().lines().count() >= 10);
    eventually("the children end", || children().lines().all(is_gone));

    folder.write("pids", "");
    let mut run = folder.start("run --jobs 1 --where 'n > 9' --timeout 1h --time 1h");
    eventually("a child starts", || children().ends_with('\n'));
    run.kill().and_then(|()| run.wait()).unwrap();
    eventually("the children end", || children().lines().all(is_gone));
}

#[test]
fn an_oracle_that_crashes_is_blamed_with_its_input_seed_and_message() {
    let crash = r#"if (n == 3) { fputs("cannot cope\n", stderr); abort(); }"#;
    let folder = Folder::solving("").with("brute.c", c_sum(crash));
    let run = folder.run("").blames("the oracle brute.c was killed by SIGABRT (seed g2-");
    run.says("input:\n    3\n").says("cannot cope");
}

#[test]
fn an_oracle_that_contradicts_itself_is_blamed() {
    let folder = Folder::solving("");
    folder.write("brute.c", c_sum(&format!("{} s += turn;", counting_turns(&folder))));
    folder.run("").blames("brute.c gives two different answers");
}

#[test]
fn sizes_at_which_the_oracle_is_slow_are_skipped_and_named() {
    // Past its reach the oracle is wrong too, which must never be held against the solution.
    let oracle = "if (n > 6) usleep(n > 9 ? 5000000 : 150000); s += n > 9;";
    let folder = Folder::solving("").with("brute.c", c_sum(oracle));
    let report =
        folder.run("--cases 2000 --jobs 2").says("the oracle turned slow at size").passes();
    let task = &report["tasks"][0];
    assert!(report["cases"] == 2000 && number(&report["skipped"]) > 0, "{report}");
    assert!(number(&task["oracle_slow_at"]) > 6 && number(&task["largest_size"]) <= 9, "{task}");
}

#[test]
fn a_run_in_which_no_case_could_be_compared_is_an_error() {
    let folder = Folder::solving("").with("brute.c", c_sum("sleep(1000);"));
    folder.run("--oracle-timeout 100ms").blames("even the smallest was too much for the oracle");
    folder.run("--time 200ms").blames("no case of task could run");
}

#[test]
fn the_sanitizers_explain_a_failure_and_can_be_asked_to_judge() {
    let folder =
        Folder::solving("volatile int big = 2147483645; big = big + n;\n    s += big < 0;");
    let run = folder.gainsay("run --seed 1 --jobs 1 --json").says("signed integer overflow");
    let diagnosis = &run.failure()["diagnosis"];
    assert!(text(diagnosis).contains("sol.c:10\n    volatile int big"), "{diagnosis}");

    let harmless =
        Folder::solving("int *volatile p = malloc(8); volatile int x = p[n >= 3 ? 2 : 0];");
    harmless.run("").passes();
    let failure = harmless.run("--sanitize --where 'n <= 4; a <= 2'").failure();
    assert!(
        failure["verdict"] == "crash"
            && text(&failure["diagnosis"]).contains("heap-buffer-overflow")
    );
}

#[test]
fn a_sanitized_run_is_not_judged_on_memory() {
    let folder =
        Folder::solving("char *volatile p = malloc(40 << 20); memset(p, 1, 40 << 20); free(p);");
    folder.run("--sanitize --memory 16M --cases 3").passes();
}

#[test]
fn compile_errors_and_missing_compilers_come_with_their_cause() {
    let folder = Folder::solving("no_such_thing = 1;");
    folder.run("").blames("sol.c does not compile").says("no_such_thing");
    let folder = folder.with("gainsay.toml", "[languages.c]\ncompiler = 'no-such-cc'\n");
    folder.run("").blames("`no-such-cc` was not found");
}

#[test]
fn each_of_several_solutions_gets_its_own_verdict() {
    let folder = Folder::solving("")
        .with("wrong1.c", c_sum(BUG))
        .with("wrong2.c", c_sum("if (n >= 5) abort();"));
    let run = folder.run("--jobs 2").says("passed sol.c: 200 cases");
    let failures = run.failures();
    let verdicts: Vec<_> =
        failures.iter().map(|it| (text(&it["solution"]), text(&it["verdict"]))).collect();
    assert_eq!(verdicts, [("wrong1.c", "wrong-answer"), ("wrong2.c", "crash")]);
}

#[test]
fn output_that_is_not_text_is_compared_and_shown_safely() {
    let junk = r#"printf("\xff\x1b[31m");"#;
    let folder = Folder::solving(junk).with("brute.c", c_sum(junk));
    folder.run("").passes();
    let run = folder.with("brute.c", c_sum("")).gainsay("run --seed 1 --no-diagnosis").exits(1);
    assert!(!run.says(r"got `\xff\x1b[31m1`").stdout.contains('\x1b'));
}
