//! What `launch-slurm.sh` hands to `sbatch`. The scripts `check-*.sh` use the real schedulers.

use crate::folder::Folder;

/// Keeps the first job's `--array` and script.
const SBATCH: &str = r#"#!/bin/sh
for word; do
    case $word in --array=*) echo "${word#*=}" >array; cat >job ;; esac
done
echo 1
"#;

/// The indices of the array, and the script of its tasks.
fn launch(folder: &Folder, arguments: &str) -> (String, String) {
    folder.write("bin/sbatch", SBATCH);
    let launcher = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/launch-slurm.sh");
    let launcher = shlex::try_quote(launcher).unwrap();
    let prepare = "chmod +x bin/sbatch; unset GAINSAY; PATH=$PWD/bin:$PATH";
    folder.shell(&format!("{prepare}; {launcher} {arguments}")).exits(0);
    (folder.read("array").trim().into(), folder.read("job"))
}

/// The defaults that the launcher adds to these arguments.
fn added(folder: &Folder, arguments: &str) -> String {
    let (_, job) = launch(folder, &format!("1 night {arguments}"));
    let own = job.split_once(&format!(" run {arguments}")).unwrap().1;
    let defaults = ["--keep-going", "--time", "--seed", "--jobs"];
    Vec::from_iter(defaults.into_iter().filter(|flag| own.contains(flag))).join(" ")
}

#[test]
fn the_users_flags_are_kept_however_they_are_spelled() {
    let folder = Folder::solving("");
    assert_eq!(added(&folder, "--timeout 1s"), "--keep-going --time --seed --jobs");
    for flags in ["-j2 --time 1s", "-j 2 --time=1s", "--jobs=2 --cases 9", "--jobs 2 --cases=9"] {
        assert_eq!(added(&folder, flags), "--keep-going --seed", "{flags}");
    }
    folder.shell("SLURM_ARRAY_TASK_ID=0 PARALLEL_SEQ=3 bash job").exits(0);
    let report = folder.read_json("night/shard-0/report.json");
    assert!(report["cases"] == 9 && report["shard"] == 0, "{report:#}");
}

#[test]
fn the_settings_in_the_tasks_own_file_are_kept() {
    for (toml, expected) in [
        ("time = \"2s\"", "--keep-going --seed --jobs"),
        ("\u{feff}'cases'=5\r\n  jobs = 2 # each\r\nseed = 3\r\nkeep_going = false", ""),
        ("# time = '2s'\ntimeout = '1s'\nexhaustive = false", "--keep-going --time --seed --jobs"),
    ] {
        assert_eq!(added(&Folder::empty().with("gainsay.toml", toml), ""), expected, "{toml}");
    }
    let folder = Folder::empty().with("gainsay.toml", "jobs = 2").with("a/gainsay.toml", "cases=5");
    folder.write("plain/input.spec", "");
    for (arguments, expected) in [
        ("--fresh a", "--keep-going --seed --jobs"),
        ("--corpus a", "--keep-going --time --seed"),
        ("plain a", "--keep-going --time --seed --jobs"),
        ("move-to-front", "--keep-going --time --seed --jobs"),
    ] {
        assert_eq!(added(&folder, arguments), expected, "{arguments}");
    }
}

#[test]
fn a_large_array_is_ranges_that_slurm_takes() {
    let folder = Folder::solving("");
    let finish = |shard| {
        folder.write(format!("night/shard-{shard}/report.json"), "{\n  \"status\": \"passed\"\n}");
    };
    assert_eq!(launch(&folder, "1100 night").0, "0-1099");
    [0, 2, 7].into_iter().for_each(finish);
    assert_eq!(launch(&folder, "1100 night").0, "1,3-6,8-1099");

    // Every other shard makes too long a list, so the finished ones have to skip themselves.
    (0..2400).step_by(2).for_each(finish);
    assert_eq!(launch(&folder, "2400 night --cases 9").0, "1-2399");
    for (shard, runs) in [(2, false), (3, true)] {
        folder.shell(&format!("SLURM_ARRAY_TASK_ID={shard} bash job")).exits(0);
        assert_eq!(folder.path(format!("night/shard-{shard}/state.json")).exists(), runs);
    }
}
