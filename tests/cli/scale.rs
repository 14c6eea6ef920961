//! `gainsay scale`. Limits are broken by a factor of many, so that no test turns on a timing.

use serde_json::Value;

use crate::folder::{Folder, Run, c_sum, number, text};

const ARRAY: &str = "n | 1 <= n <= 2e5\na[n] | 1 <= a <= 1e9\n";
const SHORT_ARRAY: &str = "n | 1 <= n <= 2000\na[n] | 1 <= a <= 1e9\n";
/// An oracle that ends any run that asks it.
const BROKEN_ORACLE: &str = "int main(void) { return 9; }\n";

fn scale(folder: &Folder, flags: &str) -> Run {
    folder.gainsay(&format!("scale --json --seed 1 {flags}"))
}

fn task(spec: &str, solution: &str) -> Folder {
    Folder::empty().with("input.spec", spec).with("sol.c", solution)
}

fn scaling(report: &Value) -> &Value {
    &report["tasks"][0]["scaling"][0]
}

fn saved_numbers(folder: &Folder, failure: &Value) -> Vec<usize> {
    let input = folder.read(text(&failure["input_file"]));
    input.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn a_quicksort_is_caught_on_equal_keys_and_replayed_without_the_oracle() {
    let folder = task(ARRAY, include_str!("programs/quicksort.c")).with("brute.c", BROKEN_ORACLE);
    let failure = scale(&folder, "--timeout 500ms").failure();
    assert_eq!(failure["verdict"], "timeout");
    let mut keys = saved_numbers(&folder, &failure).split_off(1);
    let length = keys.len();
    keys.sort();
    keys.dedup();
    assert!(keys.len() * 100 < length, "{} distinct keys among {length}", keys.len());

    assert_eq!(
        folder.gainsay("replay --json --timeout 10ms --no-diagnosis").failure()["verdict"],
        "timeout"
    );
    folder.write("sol.c", c_sum(""));
    folder.gainsay("replay --json").passes();
}

#[test]
fn a_tree_walk_is_caught_on_a_deep_tree() {
    requires!("g++");
    let spec = "n | 2 <= n <= 2e5\nrepeat n-1 | tree(n, u, v)\n    u v\n";
    let folder = Folder::empty()
        .with("input.spec", spec)
        .with("sol.cpp", include_str!("programs/depths.cpp"));
    let report = scale(&folder, "--timeout 1s").exits(1).report();
    assert_eq!(report["failures"][0]["verdict"], "timeout");
    let shape = text(&scaling(&report)["worst_shape"]);
    assert!(["path", "caterpillar", "broom"].contains(&shape), "{shape}");
}

#[test]
fn an_overflow_shows_under_the_sanitizers_and_fails_every_replay_until_it_is_mended() {
    let in_an_int = c_sum("int t = 0; for (int i = 0; i < n; i++) t += a[i]; s = t;");
    let folder = task(SHORT_ARRAY, &in_an_int).with("brute.c", BROKEN_ORACLE);
    scale(&folder, "--no-sanitize").passes();
    let failure = scale(&folder, "--shrink-time 1s").failure();
    assert!(text(&failure["diagnosis"]).contains("signed integer overflow"), "{failure:#}");
    let values = saved_numbers(&folder, &failure).split_off(1);
    assert!(values.len() < 16 && values.iter().sum::<usize>() >= 1 << 31, "{values:?}");
    assert_eq!(folder.files("corpus", ".in").len(), 1);

    folder.shell(text(&failure["replay"])).exits(1).says("signed integer overflow");
    folder.write("sol.c", c_sum(""));
    folder.gainsay("replay --json").passes();
}

#[test]
fn a_sound_solution_is_measured_at_doubling_sizes_up_to_the_limit() {
    let folder = task(SHORT_ARRAY, &c_sum(""));
    let report = scale(&folder, "--out plots").passes();
    let points = scaling(&report)["points"].as_array().unwrap();
    let sizes: Vec<_> = points.iter().map(|point| number(&point["size"])).collect();
    assert_eq!(sizes, [7, 15, 31, 62, 125, 250, 500, 1000, 2000]);
    assert!(number(&scaling(&report)["sanitized_cases"]) > 0);
    assert_eq!(folder.read("plots/report.html").matches("<circle").count(), 2 * sizes.len());
    assert_eq!(folder.read_json("plots/report.json"), report);
}

#[test]
fn however_short_the_time_the_largest_size_is_run_and_what_is_left_out_is_named() {
    let folder = task(SHORT_ARRAY, &c_sum(""));
    let report = scale(&folder, "--time 1ms --no-sanitize").says("no time to run sol.c").passes();
    assert_eq!(report["tasks"][0]["largest_size"], 2000);
}

#[test]
fn memory_that_grows_past_the_limit_is_a_failure() {
    let table = "volatile char *t = malloc(64L * n * n); for (long i = 0; i < 64L * n * n; i += 4096) t[i] = 1;";
    let folder = task(SHORT_ARRAY, &c_sum(table));
    folder
        .gainsay("scale --memory 32M")
        .exits(1)
        .says("over the limit of 32.0 MiB at size 1,000")
        .says("memory limit");
}

#[test]
fn the_first_solution_is_taken_as_right() {
    let folder = task(SHORT_ARRAY, &c_sum("")).with("wrong.c", c_sum("s += n > 40;"));
    let failure = scale(&folder, "--no-sanitize --no-diagnosis").failure();
    assert_eq!([&failure["solution"], &failure["verdict"]], ["wrong.c", "wrong-answer"]);
    assert_eq!(saved_numbers(&folder, &failure)[0], 41);
    assert_eq!(folder.gainsay("replay --json --no-diagnosis").failure()["solution"], "wrong.c");
}

#[test]
fn nothing_is_compared_with_a_first_solution_that_has_crashed() {
    let folder = task(SHORT_ARRAY, &c_sum("if (n > 40) abort();")).with("sol2.c", c_sum("s++;"));
    let run = scale(&folder, "--no-sanitize --no-diagnosis").says("no answers are compared");
    assert_eq!(run.failure()["solution"], "sol.c");
}

#[test]
fn an_input_that_the_validator_refuses_fails_nobody() {
    let folder = task(SHORT_ARRAY, &c_sum("if (a[0] == 1) abort();"));
    folder.write("valid.c", c_sum("if (a[0] == 1) return 1;"));
    assert!(number(&scale(&folder, "--no-sanitize").passes()["skipped"]) > 0);
}

#[test]
fn a_bundled_solver_runs_in_processes_of_its_own() {
    let report = scale(&Folder::empty(), "move-to-front --where 'n <= 16; m <= 16'").passes();
    assert!(number(&scaling(&report)["points"][0]["memory"]) > 0);
}

#[test]
fn without_a_spec_there_are_no_sizes() {
    scale(&Folder::empty().with("sol.c", c_sum("")), "").blames("write an input.spec");
}

#[test]
fn a_solution_that_hangs_without_computing_times_out() {
    let folder = task(SHORT_ARRAY, &c_sum("pause();"));
    assert_eq!(scale(&folder, "--timeout 300ms").failure()["verdict"], "timeout");
}

#[test]
fn an_input_without_lengths_is_searched() {
    let program = r#"#include <stdio.h>
        int main(void) { int d, b; scanf("%d %d", &d, &b); return d > 25 && d < 38 && b > 50 && b < 200; }"#;
    let folder = task("d b | 1 <= d <= 40; 0 <= b <= 500\n", program);
    assert_eq!(
        scale(&folder, "--time 10m --no-sanitize --no-diagnosis").failure()["verdict"],
        "crash"
    );
}

#[test]
fn the_climb_joins_what_no_one_shape_has() {
    // It is slower for sorted values, and only then does it mind a window of the least width.
    let program = r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            int n, k, last = 0, rises = 0, a;
            scanf("%d %d", &n, &k);
            for (int i = 0; i < n; i++) scanf("%d", &a), rises += a > last, last = a;
            if (n >= 64 && rises == n) usleep(100000);
            return n >= 64 && rises == n && k == 1;
        }"#;
    let folder = task("n k | 1 <= n <= 64; 1 <= k <= 1e9\na[n] | 1 <= a <= 1e9\n", program);
    let report = scale(&folder, "--time 10m --no-sanitize --no-diagnosis").exits(1).report();
    assert_eq!(saved_numbers(&folder, &report["failures"][0])[..2], [64, 1]);
}

#[test]
fn the_limit_is_reached_where_lines_could_be_long() {
    // Most of its lines are short, but a line of every round could hold 300 values.
    let spec = format!(
        "n | 1 <= n <= 3e4\nrepeat n\n  either\n{}    2 a[300] | 0 <= a <= 1\n",
        "    1\n".repeat(30)
    );
    let program = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); return 0; }";
    let report = scale(&task(&spec, program), "--time 1ms --no-sanitize").passes();
    assert_eq!(report["tasks"][0]["largest_size"], 30_000);
}

#[test]
fn a_limit_that_no_valid_case_reached_is_named() {
    let folder = task(SHORT_ARRAY, &c_sum("if (n > 600) abort();"));
    folder.write("valid.c", c_sum("if (n > 600) return 1;"));
    scale(&folder, "--no-sanitize")
        .says("it was not run at the limits: n reached only")
        .says("of 2,000")
        .passes();
}

#[test]
fn a_long_time_limit_does_not_hold_up_the_end() {
    let folder = task(SHORT_ARRAY, &c_sum("if (n > 1000) pause();"));
    scale(&folder, "--time 4s --timeout 1h --no-sanitize")
        .says("the time ran out while it was running at size 2,000");
}
