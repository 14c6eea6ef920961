//! `gainsay merge`

use serde_json::Value;

use crate::folder::{BUG, Folder, GENERATOR, LEAST, Run, c_sum, eventually, number, text};

fn merge(folder: &Folder, arguments: &str) -> Run {
    folder.gainsay(&format!("merge --json {arguments}"))
}

fn hits(report: &Value) -> u64 {
    report["failures"].as_array().unwrap().iter().map(|failure| number(&failure["hits"])).sum()
}

#[test]
fn shards_add_up_and_their_findings_need_no_corpus() {
    let folder = Folder::solving(BUG);
    let shard = |id| {
        folder
            .run(&format!("--keep-going --shard {id} --corpus c{id} --out {id}"))
            .exits(1)
            .report()
    };
    let shards = [shard(0), shard(1)];
    let folder = folder.without("c0").without("c1");
    let merged = merge(&folder, "0 1 --out all").exits(1).report();
    assert_eq!((number(&merged["cases"]), hits(&merged)), (400, shards.iter().map(hits).sum()));
    let distinct = shards.map(|shard| number(&shard["distinct"]));
    assert!((distinct[0] + 1..=distinct[0] + distinct[1]).contains(&number(&merged["distinct"])));
    assert_eq!(folder.read_json("all/report.json"), merged);

    let folder = folder.without("0").without("1");
    assert_eq!(folder.read(text(&merged["failures"][0]["input_file"])), LEAST);
    folder.gainsay("replay --no-diagnosis --corpus all/findings/task").exits(1);
}

#[test]
fn a_shard_counts_once_when_it_is_repeated_requeued_or_already_merged() {
    let folder = Folder::solving("");
    folder.run("--shard 0 --out first-try --cases 50").passes();
    folder.run("--shard 0 --out a").passes();
    folder.run("--shard 1 --out b").passes();
    for folders in ["first-try a a ./a b", "all a", "all"] {
        let merged = merge(&folder, &format!("{folders} --out all")).passes();
        assert_eq!(merged["cases"], 400, "{folders}");
        assert_eq!(merged["shards"].as_array().unwrap().len(), 2);
    }
    folder.run("--seed 2 --shard 0 --out other-seed").passes();
    assert_eq!(merge(&folder, "all other-seed --out more").passes()["cases"], 600);
}

#[test]
fn a_finding_of_an_attempt_that_is_not_counted_is_kept() {
    let folder = Folder::solving("s += n == 3 && a[0] == 97 && a[1] == 13 && a[2] == 55;");
    folder.write("known/rare.in", "3\n97 13 55\n");
    folder.run("--shard 0 --corpus known --no-shrink --out short").failure();
    folder.run("--shard 0 --out long").passes();
    let run = merge(&folder, "long short --out all");
    assert_eq!(run.report()["cases"], 200);
    let failure = run.failure();
    let folder = folder.without("known");
    folder.shell(text(&failure["replay"])).exits(1).says("97 13 55");
}

#[test]
fn shards_that_were_killed_never_started_or_are_damaged_are_named() {
    let folder =
        Folder::solving("").with("idle/log", "").with("torn/state.json", "{\"format\": 1,");
    folder.run("--shard 0 --out done").passes();
    let mut child = folder.start("run --seed 1 --shard 5 --jobs 1 --time 5m --out killed");
    let cases = || number(&folder.read_json("killed/state.json")["report"]["cases"]);
    eventually("a case is stored", || folder.path("killed/state.json").exists() && cases() > 0);
    child.kill().unwrap();
    child.wait().unwrap();

    let run = merge(&folder, "done killed idle torn --out all");
    let run = run
        .says("shard 5 (killed) did not finish")
        .says("idle did not finish")
        .says("torn is left out");
    assert_eq!(run.passes()["cases"], 200 + cases());
    folder.gainsay("scale --out killed").exits(2).says("can still be resumed");
}

#[test]
fn a_shard_that_ended_in_an_error_keeps_the_merge_from_passing() {
    let folder = Folder::solving("").with("brute.c", c_sum("if (n > 5) abort();"));
    folder.run("--shard 3 --out broken").exits(2);
    merge(&folder, "broken --out all").blames("shard 3 (broken) did not finish: the oracle");
}

#[test]
fn what_cannot_be_merged_is_refused_and_nothing_is_overwritten() {
    let folder =
        Folder::solving("").with("empty/log", "").with("newer/state.json", "{\"format\": 99}");
    folder.run("--shard 0 --out a").passes();
    folder.write("sol.c", c_sum("s += 0;"));
    folder.run("--shard 1 --out b").passes();
    merge(&folder, "a b --out all").blames("different programs");
    merge(&folder, "a typo --out all").blames("typo is not a folder");
    merge(&folder, "empty --out all").blames("no run to merge");
    merge(&folder, "a newer --out all").blames("format version 99");
    merge(&folder, "a --out b").blames("would overwrite");
    assert_eq!(folder.read_json("b/report.json")["shard"], 1);
}

fn warnings_of(folder: &Folder, folders: &str) -> Vec<String> {
    let report = merge(folder, &format!("{folders} --out all")).passes();
    report["warnings"].as_array().unwrap().iter().map(|it| text(it).to_owned()).collect()
}

#[test]
fn a_gap_in_the_numbers_and_a_shard_that_ran_twice_are_named() {
    let folder = Folder::solving("s += 0;");
    for (shard, out) in [(0, "0"), (1, "1"), (2, "2"), (6, "6"), (2, "again")] {
        folder.run(&format!("--shard {shard} --out {out}")).passes();
    }
    assert_eq!(warnings_of(&folder, "0 1 2 ./2"), [""; 0]);
    assert_eq!(warnings_of(&folder, "0 2"), ["shard 1 is missing"]);
    assert_eq!(warnings_of(&folder, "all 6"), ["shards 1, 3 to 5 are missing"]);
    assert_eq!(
        warnings_of(&folder, "1 2 again"),
        ["shard 2 (again) ran the same cases as shard 2 (2), which alone is counted"]
    );
}

#[test]
fn runs_whose_generator_took_the_same_seeds_are_named() {
    requires!("python3");
    let folder = Folder::solving("s += 0;").without("input.spec").with("gen.py", GENERATOR);
    for seed in [1, 2] {
        folder.run(&format!("--seed {seed} --sequential-seeds --out same{seed}")).passes();
        folder.run(&format!("--seed {seed} --out own{seed}")).passes();
    }
    assert_eq!(warnings_of(&folder, "own1 own2"), [""; 0]);
    assert!(warnings_of(&folder, "same1 same2")[0].contains("ran the same cases"));
}

#[test]
fn gnu_parallels_jobs_inside_one_task_of_an_array_are_different_shards() {
    let folder = Folder::solving("s += 0;");
    let shard = |variables: &str, out: &str| {
        let run = format!("gainsay run --json --seed 1 --shard auto --cases 200 -j1 --out {out}");
        number(&folder.shell(&format!("{variables} {run}")).passes()["shard"])
    };
    for name in ["SLURM_ARRAY_TASK_ID", "JOB_COMPLETION_INDEX"] {
        let nested = [(5, 1), (5, 2), (6, 1)].map(|(index, job)| {
            shard(&format!("{name}={index} PARALLEL_SEQ={job}"), &format!("{index}-{job}"))
        });
        assert_eq!(nested, [1_000_000_005, 2_000_000_005, 1_000_000_006]);
        assert_eq!(shard(&format!("{name}=5"), "lone"), 5);
    }
    assert_eq!(shard("PARALLEL_SEQ=2", "lone"), 2);
    assert_eq!(warnings_of(&folder, "5-1 5-2 6-1"), [""; 0]);
    assert_eq!(folder.read_json("all/report.json")["cases"], 600);
}
