//! A search spends its time on what is new, and takes hints from the task.

use std::collections::HashSet;

use crate::folder::{Folder, found, number, text};

/// A C program that reads by this format and then prints `s`.
fn program(format: &str, body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <string.h>\nint main() {{
    char w[99]; long long a, b, s;
    scanf({format});
    {body}
    printf(\"%lld\\n\", s);
}}\n"
    )
}

fn pair(spec: &str, format: &str, oracle: &str, bug: &str) -> Folder {
    let folder = Folder::empty().with("input.spec", spec).with("brute.c", program(format, oracle));
    folder.with("sol.c", program(format, &format!("{oracle} {bug}")))
}

#[test]
fn no_input_runs_twice_and_any_number_of_workers_runs_the_same() {
    let log = r#"FILE *log = fopen(getenv("LOG"), "a");
        fprintf(log, "%d %d %d %d\n", n, a[0], a[1], a[2]); fclose(log);"#;
    let folder = Folder::solving(log).with("input.spec", "n | 1 <= n <= 3\na[n] | 1 <= a <= 1e9\n");
    let inputs = |jobs: u32| {
        let log = folder.path(format!("log-{jobs}"));
        let run = format!("run --json --no-diagnosis --fresh --seed 3 --cases 500 --jobs {jobs}");
        let report = folder.shell(&format!("LOG='{}' gainsay {run}", log.display())).passes();
        assert_eq!([&report["cases"], &report["distinct"]].map(number), [500, 500]);
        let log = std::fs::read_to_string(log).unwrap();
        (Vec::from_iter(log.lines().map(str::to_owned)), number(&report["tasks"][0]["limit_cases"]))
    };
    let ((one, at_the_limits), (four, _)) = (inputs(1), inputs(4));
    assert_eq!(one.len() as u64, 500 + at_the_limits);
    assert!(HashSet::<&String>::from_iter(&one).len() >= 500);
    // These come before any is skipped for time.
    assert!(one[..150].iter().all(|input| four.contains(input)));
}

#[test]
fn a_small_domain_is_run_whole_and_the_run_says_so() {
    let task = |bug| pair("a | 1 <= a <= 3000\n", r#""%lld", &a"#, "s = a;", bug);
    let run = task("").run("--cases 100000 --jobs 3").says("the run is complete").says("all 3,000");
    let report = run.passes();
    assert!(report["complete"] == true && report["tasks"][0]["ending"] == "all-inputs", "{report}");
    let needle = task("s += a % 43 == 2 && a % 71 == 3;");
    assert_eq!(needle.finds("--cases 3000"), found("wrong-answer", "1636\n"));
    assert!(task("").run("--cases 100").passes()["complete"].is_null());
}

#[test]
fn words_and_numbers_of_the_sources_become_values() {
    let spec = "w a | w in [A-Z]; len(w) == 6; 1 <= a <= 1e18\n";
    let task = |bug| pair(spec, r#""%s %lld", w, &a"#, "s = a;", bug);
    assert_eq!(
        task(r#"s += !strcmp(w, "QUINCE");"#).finds("--cases 5000"),
        found("wrong-answer", "QUINCE 1\n")
    );
    let (_, input) = task("s += a == (1LL << 41) + 778;").finds("--cases 5000");
    assert_eq!(input, "AAAAAA 2199023256330\n");
}

#[test]
fn a_number_of_the_source_becomes_a_length() {
    let folder = Folder::solving("s += n == 187;")
        .with("input.spec", "n | 1 <= n <= 400\na[n] | 1 <= a <= 9\n");
    let (_, input) = folder.finds("--cases 1000000 --shrink-time 100ms");
    assert!(input.starts_with("187\n"), "{input}");
}

#[test]
fn a_value_that_slows_the_oracle_does_not_hold_another_back() {
    let oracle = "s = b; for (volatile long long i = 0; i < a * a * a; i++);";
    let task = pair("a b | 1 <= a, b <= 1e9\n", r#""%lld %lld", &a, &b"#, oracle, "");
    let task = task.with("sol.c", program(r#""%lld %lld", &a, &b"#, "s = (int)(b * 3) / 3;"));
    let failure = task.run("--cases 100000 --no-shrink --oracle-timeout 1s").failure();
    assert_eq!(failure["verdict"], "wrong-answer");
}

#[test]
fn a_sample_is_mutated_and_the_failure_replays_from_its_file() {
    let bug = "s += n > 2 && a[0] % 100003 == 3 && a[1] % 100019 == 2 && a[0] > 3 && a[2] == a[1];";
    let folder =
        Folder::solving(bug).with("input.spec", "n | 1 <= n <= 30\na[n] | 1 <= a <= 1e9\n");
    let folder = folder.with("1.in", "3\n70002103 50009502 5\n").with("1.ans", "120011610\n");
    let failure = folder.run("--cases 100000 --no-shrink").failure();
    assert!(failure["seed"].is_null() && text(&failure["replay"]).contains("--input"), "{failure}");
    folder.shell(&format!("{} --no-diagnosis", text(&failure["replay"]))).exits(1);
}
