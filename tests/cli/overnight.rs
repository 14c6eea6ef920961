//! `--keep-going`, `--out`, signals and kills.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read};
use std::process::Child;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::process::{Pid, Signal, kill_process};

use crate::folder::{BUG, Folder, GENERATOR, LEAST, Run, c_sum, eventually, number, text};

const NIGHT: &str = "run --seed 1 --jobs 1 --time 10m --keep-going --no-diagnosis --out night";

fn stop(run: Child, signal: Signal) -> Run {
    kill_process(Pid::from_child(&run), signal).unwrap();
    run.wait_with_output().unwrap().into()
}

fn stored_cases(folder: &Folder) -> u64 {
    let is_stored = folder.path("night/state.json").exists();
    if is_stored { number(&folder.read_json("night/state.json")["report"]["cases"]) } else { 0 }
}

/// Starts the night's run, and gives it back once it has stored more cases than before.
fn start_night(folder: &Folder) -> Child {
    let before = stored_cases(folder);
    let run = folder.start(NIGHT);
    eventually("the run stores its progress", || stored_cases(folder) > before);
    run
}

#[test]
fn one_bug_hit_many_times_is_a_few_entries_whose_hits_add_up() {
    let folder = Folder::solving("if (n % 2) abort(); s++;").with("corpus/old.in", "2\n5 5\n");
    let report = folder.run("--keep-going --no-shrink --cases 3000 --jobs 2").exits(1).report();
    let failures = report["failures"].as_array().unwrap();
    assert_eq!(report["cases"], 3000);
    assert_eq!(failures.iter().map(|it| number(&it["hits"])).sum::<u64>(), 3001);
    for verdict in ["wrong-answer", "crash"] {
        let group = failures.iter().filter(|it| it["verdict"] == verdict);
        let sizes: Vec<_> = group.map(|it| number(&it["input"]["tokens"])).collect();
        assert!((1..=10).contains(&sizes.len()) && sizes.is_sorted(), "{sizes:?}");
    }
    let listed: BTreeSet<_> =
        failures.iter().map(|it| text(&it["input_file"]).to_owned()).collect();
    assert_eq!(Vec::from_iter(listed), folder.files("corpus", ".in"));
}

#[test]
fn smaller_entries_replace_larger_ones_but_never_an_earlier_runs() {
    let folder = Folder::solving("s++;");
    let night = |flags: &str| {
        let mut run = folder.start(&format!("{NIGHT} --no-shrink --json {flags}"));
        let is_full = || {
            let failures = folder.read_json("night/report.json")["failures"].clone();
            failures.as_array().unwrap().iter().filter(|it| number(&it["hits"]) > 1).count() >= 3
        };
        eventually("entries are replaced", || {
            run.try_wait().unwrap().is_some() || (stored_cases(&folder) > 0 && is_full())
        });
        stop(run, Signal::TERM).exits(143).report()["failures"].as_array().unwrap().clone()
    };
    assert_eq!(night("--where 'n >= 20'").len(), 10);
    let earlier = folder.files("corpus", ".in");
    assert_eq!(earlier.len(), 10);

    std::fs::remove_dir_all(folder.path("night")).unwrap();
    let failures = night("");
    assert!(failures.len() == 10 && number(&failures[0]["input"]["tokens"]) < 20);
    assert!(earlier.iter().all(|file| folder.path(file).exists()));
    assert!(folder.files("corpus", ".in").len() <= 20);
}

#[test]
fn a_signal_saves_and_the_same_command_resumes_with_its_counts() {
    let folder = Folder::solving(BUG);
    for (signal, status) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        stop(start_night(&folder), signal)
            .exits(status)
            .says("interrupted after")
            .says("FAILED sol.c");
        let report = folder.read_json("night/report.json");
        assert!(
            report["status"] == "interrupted" && report["failures"][0]["verdict"] == "wrong-answer"
        );
    }
    let cases = stored_cases(&folder) + 100;
    let finish = || folder.gainsay(&format!("{NIGHT} --json --cases {cases}")).exits(1);
    assert_eq!(finish().says("resumed after").report()["cases"], cases);
    assert_eq!(folder.read_json("night/state.json")["finished"], true);

    let again = folder.gainsay(&format!("{NIGHT} --json --cases 50")).exits(1);
    assert!(again.report()["cases"] == 50 && !again.stderr.contains("resumed"));
}

#[test]
fn a_resumed_run_goes_on_with_the_cases_that_an_unbroken_one_has() {
    requires!("python3");
    // A generator's cases, since timing may thin out a spec's.
    let folder = Folder::solving("").without("input.spec").with("gen.py", GENERATOR);
    stop(start_night(&folder), Signal::KILL);
    let cases = stored_cases(&folder) + 500;
    // With no --seed, the stored one holds.
    let resumed = folder.gainsay(&format!("run --json --out night --cases {cases}")).passes();
    let unbroken = folder.run(&format!("--cases {cases}")).passes();
    assert_eq!(resumed["seed"], "1");
    assert_eq!(resumed["tasks"][0]["sizes"], unbroken["tasks"][0]["sizes"]);
}

#[test]
fn old_counts_are_not_added_to_those_of_changed_programs() {
    let folder = Folder::solving("");
    stop(start_night(&folder), Signal::TERM).exits(143);
    folder.write("sol.c", c_sum("s += 0;"));
    let run = folder.run("--out night --cases 7").says("have changed");
    assert_eq!(run.passes()["cases"], 7);
}

#[test]
fn a_second_run_on_one_output_folder_is_refused_and_may_share_the_corpus() {
    let folder = Folder::solving(BUG);
    let first = start_night(&folder);
    let (second, other) =
        (folder.run("--out night"), folder.run("--out other --keep-going --seed 2"));
    stop(first, Signal::TERM).exits(143);
    second.blames("another run is using night");
    assert!(other.failures().iter().all(|it| folder.path(text(&it["input_file"])).exists()));
}

#[test]
fn a_state_that_cannot_be_used_is_named() {
    let folder = Folder::solving("").with("night/state.json", "{\"format\": 1, \"i");
    folder.run("--out night").says("the state in night is damaged").passes();
    folder.write("night/state.json", r#"{"format": 7}"#);
    folder.run("--out night").blames("night/state.json has format version 7");
    assert_eq!(folder.read("night/state.json"), r#"{"format": 7}"#);
    folder.run("--out sol.c/night").blames("cannot write to --out sol.c/night");
}

#[test]
fn a_hundred_kills_lose_no_failure_that_was_printed() {
    let folder = Folder::solving("if (n % 3 == 0) abort(); s += n % 3 == 1 && a[0] > 9;")
        .with("wrong.c", c_sum(BUG));
    folder.run("--cases 1 --corpus unused").report();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut printed, mut all_printed) = (BTreeSet::new(), 0);
    for kill in 0..100 {
        // Most of a run's writing comes early, so every few kills begin a new one.
        if kill % 4 == 0 {
            ["corpus", "night"]
                .iter()
                .for_each(|name| drop(std::fs::remove_dir_all(folder.path(name))));
            printed.clear();
        }
        let mut run = folder.start(NIGHT);
        let (mut output, mut said) = (BufReader::new(run.stdout.take().unwrap()), String::new());
        let cue = if kill % 8 == 0 { "  saved" } else { "  oracle" };
        while !said.contains(cue) {
            if output.read_line(&mut said).unwrap() == 0 {
                panic!("the run ended by itself: {said}{}", stop(run, Signal::KILL).stderr);
            }
        }
        std::thread::sleep(Duration::from_micros(random.random_range(0..120_000)));
        assert_eq!(stop(run, Signal::KILL).stderr, "");
        output.read_to_string(&mut said).unwrap();
        printed.extend(
            said.lines().filter_map(|line| Some(line.strip_prefix("  saved")?.trim().to_owned())),
        );
        all_printed += printed.len();

        let stored = [folder.files("corpus", ".json"), folder.files("night", ".json")].concat();
        stored.iter().for_each(|file| assert_eq!(folder.read_json(file)["format"], 1));
        assert!(!said.contains("shrinking") || !folder.files("corpus", ".in").is_empty());
        for file in &printed {
            assert!(folder.read(file).ends_with('\n'));
            assert!(folder.read("night/report.json").contains(file), "{file} is not in the report");
        }
    }
    assert!(all_printed >= 50, "only {all_printed} printed failures were checked");
    let failures = folder
        .gainsay(&format!("{NIGHT} --json --cases {}", stored_cases(&folder) + 200))
        .failures();
    assert!(
        failures
            .iter()
            .any(|it| it["solution"] == "wrong.c" && folder.read(text(&it["input_file"])) == LEAST)
    );
}
