//! Seeds, budgets, shards and exhaustive runs.

use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::folder::{BUG, Folder, LEAST, c_sum, number, text};

/// Its 37 and 50 are written as characters, so that they are no hints.
const RARE_BUG: &str = "s += n >= 4 && a[1] == '%' && a[2] > '2';";

fn first_failure(folder: &Folder, flags: &str) -> [Value; 3] {
    let corpus = flags.replace(' ', "");
    let report =
        folder.run(&format!("--cases 5000000 --corpus ./{corpus} {flags}")).exits(1).report();
    let failure = &report["failures"][0];
    [report["cases"].clone(), failure["seed"].clone(), failure["input"].clone()]
}

#[test]
fn one_seed_gives_one_failure_with_any_number_of_workers() {
    let folder = Folder::solving(RARE_BUG);
    let alone = first_failure(&folder, "--seed 5 --jobs 1");
    assert!(number(&alone[0]) > 50 && alone[2]["text"] == "4\n1 37 51 1", "{alone:?}");
    assert_eq!(first_failure(&folder, "--seed 5 --jobs 2"), alone);
    assert_eq!(first_failure(&folder, "--seed 5 --jobs 7"), alone);
    assert_ne!(first_failure(&folder, "--seed 6 --jobs 2"), alone);
}

#[test]
fn each_shard_has_its_own_stream_and_schedulers_name_the_shard() {
    let folder = Folder::solving(RARE_BUG);
    let input_of = |shard: &str| first_failure(&folder, &format!("--no-shrink {shard}"))[2].clone();
    let third = input_of("--shard 3");
    assert!(third != input_of("--shard 4") && third != input_of(""));
    for variable in ["SLURM_ARRAY_TASK_ID", "JOB_COMPLETION_INDEX", "PARALLEL_SEQ"] {
        let flags = "--seed 1 --shard auto --jobs 1 --no-shrink --no-diagnosis --json";
        let report = folder
            .shell(&format!("{variable}=3 gainsay run {flags} --corpus {variable}"))
            .exits(1)
            .report();
        assert!(report["shard"] == 3 && report["failures"][0]["input"] == third, "{report}");
    }
    folder.run("--shard auto").blames("SLURM_ARRAY_TASK_ID");
    folder.gainsay("run --shard auto --json").blames("needs --seed");
}

#[test]
fn the_count_of_cases_is_exact_for_each_task() {
    let folder = Folder::solving("");
    for cases in [1, 777, 20_001] {
        assert_eq!(folder.run(&format!("--cases {cases} --jobs 3")).passes()["cases"], cases);
    }
    folder.shell("mkdir -p 1/a 2/a && cp *.c *.spec 1/a && cp *.c *.spec 2/a").exits(0);
    let report = folder.run("1/a 2/a --cases 50").passes();
    assert!(report["cases"] == 100 && report["tasks"][1]["name"] == "2/a", "{report}");
}

#[test]
fn a_run_that_finds_no_new_inputs_ends_early() {
    let report = Folder::solving("").run("--cases 100000000 --where 'n <= 2; a <= 3'").passes();
    assert!(report["distinct"] == 12 && number(&report["cases"]) < 100_000, "{report}");
    assert!(text(&report["warnings"][0]).contains("12 distinct inputs"));
}

#[test]
fn an_exhaustive_run_counts_every_valid_input_and_says_whether_it_ran_them_all() {
    requires!("python3");
    let folder = Folder::solving("");
    let exhaust = |flags: &str| {
        let report =
            folder.run(&format!("--exhaustive --jobs 2 --where 'n <= 4; a <= 5' {flags}")).passes();
        (number(&report["cases"]), report["complete"].as_bool().unwrap())
    };
    let all = 5 + 25 + 125 + 625;
    assert_eq!(exhaust("--cases 9999"), (all, true));
    assert_eq!(exhaust(&format!("--cases {all}")), (all, true));
    assert_eq!(exhaust("--cases 100"), (100, false));

    folder.write("valid.py", "exit(input() == '3')\n");
    assert_eq!(exhaust("--cases 9999"), (all - 125, true));
    folder.write("brute.c", c_sum("if (n == 1 && s == 2) sleep(1000);"));
    assert_eq!(exhaust("--cases 9999 --oracle-timeout 1s"), (all - 126, false));
}

#[test]
fn an_exhaustive_run_meets_the_least_failure_first() {
    let folder = Folder::solving(BUG);
    let report = folder.run("--exhaustive --no-shrink --where 'a <= 3'").exits(1).report();
    let failure = &report["failures"][0];
    assert!(report["cases"] == 3 + 9 + 1 && failure["seed"].is_null(), "{report}");
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
    folder.shell(&format!("{} --no-diagnosis", text(&failure["replay"]))).exits(1);
}

#[test]
fn a_failure_is_on_disk_before_shrinking_starts() {
    // Every candidate takes long, so the kill comes in the middle of shrinking.
    let folder = Folder::solving(&format!("usleep(100000); {BUG}"));
    let mut run = folder.start("run --seed 1 --jobs 1 --where 'n >= 9; a >= 7' --time 1h");
    let mut lines = BufReader::new(run.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("shrinking")));
    run.kill().and_then(|()| run.wait()).unwrap();
    folder.gainsay("replay --no-diagnosis").exits(1).says("wrong answer");
}

#[test]
fn fresh_processes_find_the_same_failure_as_the_fast_paths() {
    requires!("g++");
    for task in ["bag-queries", "count-bridges", "divisible-stretches", "nested-envelopes"] {
        let [fast, fresh] = ["", "--fresh"].map(|way| {
            let folder = Folder::copy_of(&format!("scripts/bugs/{task}"));
            let failure = folder.run(&format!("--cases 5000 --no-shrink {way}")).failure();
            ["seed", "verdict", "input", "output"].map(|field| failure[field].clone())
        });
        assert_eq!(fast, fresh, "{task}");
    }
}
