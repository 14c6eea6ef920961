//! `gainsay init`

use crate::folder::{BUG, Folder, LEAST, c_sum, found};

#[test]
fn a_starter_folder_runs_as_it_is_in_each_language() {
    requires!("g++", "python3", "javac");
    // Between them, these two shapes have every kind of statement.
    for language in ["c", "cpp", "rust", "python", "java"] {
        for shape in ["queries", "grid"] {
            let folder = Folder::empty();
            folder.gainsay(&format!("init --language {language} --shape {shape}")).exits(0);
            folder.run("--cases 20").passes();
        }
    }
}

#[test]
fn a_starter_folder_runs_as_it_is_in_each_shape() {
    requires!("python3");
    for shape in ["array", "string", "permutation", "tree", "graph", "multi-test"] {
        let folder = Folder::empty();
        folder
            .gainsay(&format!("init 'my task' --language py --shape {shape}"))
            .exits(0)
            .says("run 'my task'");
        folder.run("'my task' --cases 20").passes();
    }
}

#[test]
fn init_overwrites_nothing_and_fills_no_role_twice() {
    let folder = Folder::solving(BUG).with("1.in", "2\n5 6\n");
    let before = folder
        .files(".", "")
        .into_iter()
        .map(|name| (folder.read(&name), name))
        .collect::<Vec<_>>();
    folder
        .gainsay("init --language rust --from 1.in")
        .exits(0)
        .says("kept sol.c")
        .says("not saved");
    assert_eq!(folder.files(".", "").len(), before.len());
    assert!(before.iter().all(|(content, name)| folder.read(name) == *content));
}

#[test]
fn a_starter_oracle_never_judges_a_real_solution() {
    let folder = Folder::empty().with("sol.c", c_sum(""));
    folder.gainsay("init").exits(0).says("wrote brute.c");
    folder.run("").blames("write the brute force");
}

#[test]
fn a_spec_that_is_drafted_from_an_untidy_sample_finds_the_bug() {
    let folder =
        Folder::solving(BUG).without("input.spec").with("1.txt", "\u{feff}4 \r\n7\t1 30 2\r\n\r\n");
    folder.gainsay("init --from 1.txt").exits(0).says("# guessed");
    assert_eq!(folder.finds(""), found("wrong-answer", LEAST));
}

#[test]
fn a_sample_that_cannot_be_read_leaves_nothing_behind() {
    let folder = Folder::empty();
    folder.gainsay("init new --from missing.in").exits(2).says("cannot read missing.in");
    assert!(folder.files(".", "").is_empty());
}

#[test]
fn a_lone_source_of_any_name_becomes_the_solution() {
    for name in ["A.c", "it's \"B\".c"] {
        let folder = Folder::empty().with(&format!("t/{name}"), c_sum(BUG)).with("t/notes.txt", "");
        folder.gainsay("init t").exits(0).says(&format!("kept {name} as the solution"));
        assert!(!folder.path("t/sol.c").exists());
        folder.run("t").blames("write the brute force");
        folder.write("t/brute.c", c_sum(""));
        assert_eq!(folder.run("t").failure()["solution"], name);
        folder.gainsay("init t").exits(0).says(&format!("kept {name}\nkept brute.c"));
    }
}

#[test]
fn no_starter_stands_in_for_a_source_that_init_cannot_choose() {
    let cases: [(&[&str], &str); 4] = [
        (&["A.c", "B.c"], "A.c and B.c could each be the solution"),
        (&["A.c", "gainsay.toml"], "put a line such as `solution = \"A.c\"`"),
        (&["A.hs"], "A.hs needs its language"),
        (&["Main.rb"], "Main.rb needs its language"),
    ];
    for (files, advice) in cases {
        let folder = files.iter().fold(Folder::empty(), |folder, name| folder.with(name, "\n"));
        folder.gainsay("init --language c").exits(0).says(advice);
        folder.run("").blames("there is no solution");
        assert!(files.iter().all(|name| folder.read(name) == "\n"));
    }
}

#[test]
fn a_source_that_has_another_role_is_not_taken_for_the_solution() {
    let folder = Folder::empty().with("gainsay.toml", "oracle = 'B.c'").with("B.c", c_sum(""));
    folder.with("checker.c", "").gainsay("init --language c").exits(0).says("wrote sol.c");
}
