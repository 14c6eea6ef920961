//! Finding a task's programs, and `gainsay.toml`.

use crate::folder::{BUG, Folder, LEAST, SPEC, c_sum, text};

#[test]
fn programs_are_found_by_stem_in_any_case_and_a_source_hides_its_binary() {
    let folder = Folder::empty()
        .with("Input.SPEC", SPEC)
        .with("NAIVE.c", c_sum(""))
        .with("Solution.c", c_sum(""))
        .with("Solution", "#!/bin/sh\necho stale\n")
        .with("solution_notes.txt", "not a program\n");
    folder.shell("chmod +x Solution solution_notes.txt").exits(0);
    let report = folder.run("").says("NAIVE.c").passes();
    let programs = report["tasks"][0]["programs"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(programs.iter().map(|it| text(&it["name"]))),
        ["Solution.c", "NAIVE.c"]
    );
}

#[test]
fn two_candidates_for_one_role_are_both_named() {
    let folder = Folder::solving("").with("slow.c", c_sum(""));
    folder.run("").blames("brute.c and slow.c could each be the oracle");
    folder.run("--oracle slow.c").passes();
}

#[test]
fn whatever_is_missing_is_named_with_what_to_do() {
    Folder::empty().run("").blames("there is no solution in this folder");
    Folder::solving("").without("input.spec").run("").blames("nothing to make cases from");
    Folder::solving("")
        .without("input.spec")
        .run("--where 'n < 3'")
        .blames("--where limits a spec");
    Folder::solving("").run("--oracle gone.cpp").blames("there is no file `gone.cpp`");
    Folder::solving("").run("input.spec").blames("neither a source in a known language");
    Folder::solving("").with("input.spec", "n | 1 <= n <=\n").run("").blames("input.spec:1:");
}

#[test]
fn the_config_sets_what_flags_do_and_flags_win() {
    let config = "solutions = ['code/a.c']\nwhere = 'n <= 2'\ncases = 17\ncorpus = 'kept'\n\
                  [languages.c]\nflags = ['-DOFF=1']\n";
    let folder = Folder::empty()
        .with("t/input.spec", SPEC)
        .with("t/brute.c", c_sum(""))
        .with("t/code/a.c", c_sum("s += OFF * (n >= 3);"))
        .with("t/gainsay.toml", config);
    assert_eq!(folder.gainsay("run t --json").passes()["cases"], 17);
    let failure = folder.run("t --where 'n <= 5'").failure();
    assert!(text(&failure["input_file"]).starts_with("t/kept/"), "{failure}");
}

#[test]
fn mistakes_in_the_config_are_pointed_out() {
    let mistakes = [
        ("timeuot = '1s'", "unknown key `timeuot`: did you mean `timeout`?"),
        ("[languages.cpp]\nflag = []", "did you mean `flags`?"),
        ("timeout = 'soon'", "`timeout = \"soon\"` cannot be used: write a time"),
        ("memory = 256", "write a size with its unit"),
        ("fresh = 'yes'", "`fresh` takes true or false"),
        ("protocol = 'icpc'", "testlib, kattis, cms"),
        ("timeout = ", "line 1"),
    ];
    for (config, words) in mistakes {
        Folder::solving("").with("gainsay.toml", config).run("").blames(words).says("gainsay.toml");
    }
}

#[test]
fn untidy_files_give_the_same_result_as_clean_ones() {
    let untidy = |text: &str| {
        format!("\u{feff}{}", text.trim_end().replace(' ', "\t").replace('\n', "\r\n"))
    };
    let folder = Folder::solving(BUG)
        .with("input.spec", untidy(SPEC))
        .with("gainsay.toml", untidy("timeout = 5\ncorpus = 'kept'\n"))
        .with("1.in", untidy("2\n5 6\n"))
        .with("1.ans", untidy("11\n"))
        .with("big.txt", untidy("4\n5 6 7 8\n"));
    let report = folder.run("--compare exact").exits(1).report();
    assert_eq!(report["tasks"][0]["replayed"], 1);
    assert_eq!(folder.read(text(&report["failures"][0]["input_file"])), LEAST);
    let shrunk = folder.gainsay("shrink --input big.txt --json --no-diagnosis").failure();
    assert_eq!(shrunk["input_file"], report["failures"][0]["input_file"]);
    assert!(text(&shrunk["input_file"]).starts_with("kept/"));
}
