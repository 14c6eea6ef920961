//! The short passes of every search: at the limits, and under the sanitizers.

use crate::folder::{Folder, Run, c_sum, number, text};

const LARGE: &str = "n | 1 <= n <= 1e5\na[n] | 1 <= a <= 100\n";
/// Exponential, so that it turns slow at a small size.
const BRUTE: &str = "for (volatile long long i = 0; i < 1LL << (n < 60 ? n : 60); i++);";
/// No load on the machine makes a timeout of a quick run.
const PATIENT: &str = "--timeout 1m --oracle-timeout 1s --cases 300 --shrink-time 1s";

fn beyond_the_oracle(solution: &str) -> Folder {
    Folder::solving(solution).with("input.spec", LARGE).with("brute.c", c_sum(BRUTE))
}

fn warnings(run: Run) -> String {
    let report = run.passes();
    Vec::from_iter(report["warnings"].as_array().unwrap().iter().map(text)).join("\n")
}

#[test]
fn a_crash_at_full_size_is_a_failure_that_replays_without_the_oracle() {
    let folder = beyond_the_oracle("if (n > 99000) abort();");
    let failure = folder.run(PATIENT).failure();
    assert_eq!(failure["verdict"], "crash");
    assert!(text(&failure["note"]).contains("found at size 100,000"), "{failure}");
    folder.shell(&format!("{} --no-diagnosis", text(&failure["replay"]))).exits(1);
    folder.write("sol.c", c_sum(""));
    folder.gainsay("replay").exits(0);
}

#[test]
fn the_limits_obey_where_and_the_validator_and_guessed_ones_only_warn() {
    let folder = || beyond_the_oracle("if (n > 99000) abort();");
    let report = folder().run(&format!("{PATIENT} --where 'n <= 5000'")).passes();
    assert!(number(&report["tasks"][0]["limit_cases"]) > 0 && report["cases"] == 300, "{report}");
    folder().with("valid.c", c_sum("return n > 99000;")).run(PATIENT).passes();
    let guessed = folder().with("input.spec", LARGE.replace("1e5", "1e5 # guessed"));
    let warnings = warnings(guessed.run(PATIENT));
    assert!(
        warnings.contains("crash at size 100,000") && warnings.contains("guessed"),
        "{warnings}"
    );
}

#[test]
fn a_timeout_beyond_the_oracle_points_to_scale() {
    let folder = beyond_the_oracle("if (n > 99000) sleep(1000);");
    let warnings = warnings(folder.run("--timeout 1s --oracle-timeout 1s --cases 300"));
    assert!(
        warnings.contains("timeout at size 100,000") && warnings.contains("gainsay scale"),
        "{warnings}"
    );
}

#[test]
fn an_oracle_that_copes_is_compared_at_full_size() {
    // Each case is slow, so that the search itself is far from that size.
    let folder = Folder::solving("usleep(2000); s += n > 99000;").with("input.spec", LARGE);
    let failure =
        folder.gainsay("run --json --no-diagnosis --no-shrink --jobs 1 --time 5m").failure();
    // On a busy machine the search may get there before the pass does.
    assert_eq!(failure["verdict"], "wrong-answer");
    assert!(number(&failure["input"]["tokens"]) > 99_000, "{failure}");
}

#[test]
fn one_length_is_compared_at_its_limit_while_another_is_held() {
    let queries = "int q; scanf(\"%d\", &q); for (int i = 0, x; i < q; i++) scanf(\"%d\", &x);";
    let quadratic = "for (volatile long long i = 0; i < 100LL * n * q; i++);";
    let folder = Folder::solving(&format!("{queries} usleep(1000); s += n > 99000;"))
        .with("input.spec", format!("{LARGE}q | 1 <= q <= 1e5\nx[q] | 1 <= x <= 9\n"))
        .with("brute.c", c_sum(&format!("{queries} {quadratic}")));
    let run = "run --json --no-diagnosis --no-shrink --jobs 1 --time 5m";
    let failure = folder.gainsay(run).failure();
    // On a busy machine the search's own lane may get there before the pass does.
    assert_eq!(failure["verdict"], "wrong-answer");
    assert!((99_000..100_100).contains(&number(&failure["input"]["tokens"])), "{failure}");
}

#[test]
fn an_oracle_that_breaks_only_on_large_cases_blames_no_solution() {
    for (breaks, warning) in [
        ("if (n > 120) abort();", "a large case is left out"),
        ("if (n > 120) s += (int)s * 99999999;", "object to the oracle"),
    ] {
        let folder = Folder::solving("").with("input.spec", LARGE).with("brute.c", c_sum(breaks));
        // So many cases end short of that size, and the pass is past it in one step.
        let warnings = warnings(folder.run("--cases 220"));
        assert!(warnings.contains(warning), "no `{warning}` in:\n{warnings}");
    }
}

#[test]
fn a_finding_with_right_output_warns_with_its_line_and_a_small_input() {
    let folder = Folder::solving("int b[4];\nif (n > 3) b[4 + a[0] / 999] = 1;");
    let run = "run --json --seed 1 --cases 200";
    let warnings = warnings(folder.gainsay(run));
    for part in ["sol.c:11", "b[4 + a[0] / 999] = 1;", "    4\n    1 1 1 1", "--sanitize"] {
        assert!(warnings.contains(part), "no `{part}` in:\n{warnings}");
    }
    assert!(folder.gainsay(&format!("{run} --no-diagnosis")).passes()["warnings"][0].is_null());
    assert_eq!(folder.gainsay(&format!("{run} --sanitize")).failure()["verdict"], "crash");
}

#[test]
fn a_right_solution_gets_no_warning_and_an_array_one_short_does() {
    let folder = Folder::solving(" ").with("input.spec", LARGE);
    let run = "run --json --seed 1 --cases 200 --timeout 1m";
    let report = folder.gainsay(run).passes();
    assert!(
        report["warnings"][0].is_null() && number(&report["tasks"][0]["sanitized_cases"]) > 0,
        "{report}"
    );
    folder.write("sol.c", c_sum("static char c[100000], d[99]; c[n] = d[n % 9]; s += c[1];"));
    assert!(warnings(folder.gainsay(run)).contains("out of bounds"));
}

#[test]
fn an_answer_that_depends_on_uninitialised_memory_is_a_failure() {
    // A plain build is right by luck: this block is new from the system, and so holds zeros.
    let folder = Folder::solving("volatile int *block = malloc(1 << 19); s += block[5000 + n];");
    let failure = folder.gainsay("run --json --seed 1 --cases 200").failure();
    assert!(text(&failure["note"]).contains("uninitialised memory"), "{failure}");
    assert_eq!(folder.read(text(&failure["input_file"])), "1\n1\n");
    folder.shell(text(&failure["replay"])).exits(1);
}
