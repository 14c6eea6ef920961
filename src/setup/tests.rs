//! Which files are found for a task, by their names alone.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::{Settings, Setup};
use crate::vocabulary::Role;

/// A folder `J` with these files, whose names are set apart by commas.
fn folder(names: &str) -> TempDir {
    let parent = tempfile::tempdir().unwrap();
    for name in names.split(", ") {
        let path = parent.path().join("J").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let text = if name.ends_with(".toml") { "" } else { "open(sys.argv[2])\n" };
        fs::write(path, text).unwrap();
    }
    parent
}

fn find(parent: &TempDir, task: &str) -> Setup {
    Setup::find(Some(&parent.path().join("J").join(task)), &Settings::default()).unwrap()
}

/// The programs other than solutions, and the spec, of the first of the files.
fn roles(names: &str) -> String {
    let setup = find(&folder(names), names.split(", ").next().unwrap());
    let programs = Role::ALL[1..].iter().flat_map(|&role| setup.listing.candidates(role));
    let spec = setup.listing.spec.as_deref().and_then(Path::file_name).and_then(|it| it.to_str());
    Vec::from_iter(programs.chain(spec)).join(", ")
}

fn samples(task: &str, names: &str) -> String {
    let parent = folder(names);
    let base = parent.path().join("J");
    let name = |path: &Path| path.strip_prefix(&base).unwrap().display().to_string();
    let samples = find(&parent, task).samples;
    Vec::from_iter(
        samples.iter().map(|it| name(&it.input) + ":" + &name(it.answer.as_ref().unwrap())),
    )
    .join(", ")
}

#[test]
fn an_affix_goes_before_or_after_the_name_in_any_case() {
    for oracle in [
        "E_brute.cpp",
        "naiveE.cpp",
        "ebf.py",
        "stupid-e.cpp",
        "E.slow.cpp",
        "E - naive.cpp",
        "BruteForceE.java",
        "e_brute_sol.cpp",
        "E_brute2.cpp",
        "E_brute_dp.cpp",
        "E_ac.cpp",
    ] {
        let names = format!("E.cpp, D.cpp, brute.cpp, D_brute.cpp, {oracle}, genD.py, Egen.py");
        assert_eq!(roles(&names), format!("{oracle}, Egen.py"));
    }
    assert_eq!(
        roles("h.cpp, checkH.py, h_valid.py, H.spec, input.spec"),
        "h_valid.py, checkH.py, H.spec"
    );
}

#[test]
fn unmarked_files_stand_in_for_missing_ones() {
    assert_eq!(roles("f.cpp, e.cpp, stupid.cpp, test_gen.py, e_gen.py"), "stupid.cpp, test_gen.py");
    assert_eq!(
        roles("e.cpp, brute.cpp, brut.txt, gen.py, gen2.py, test_gen.py, good.cpp"),
        "brute.cpp, gen.py"
    );
    assert_eq!(
        roles("tree.cpp, bf.cpp, gen_small.py, input.spec"),
        "bf.cpp, gen_small.py, input.spec"
    );
    assert_eq!(roles("A.cpp, B.cpp, A_gen.py, input.spec"), "A_gen.py");
}

#[test]
fn another_problems_files_are_never_taken() {
    assert_eq!(roles("E.cpp, E1_brute.cpp, bruteE2.cpp, D_gen.py, D.spec"), "");
    assert_eq!(roles("1.cpp, 2.cpp, brute2.cpp, gen11.py, 11.cpp, 12_gen.py"), "");
    assert_eq!(roles("2.cpp, 1.cpp, brute2.cpp, brute1.cpp, gen.py"), "brute2.cpp, gen.py");
    assert_eq!(roles("a_plus_b.cpp, a_star.cpp, a_star_brute.cpp, gen_trees.py"), "");
    assert_eq!(roles("s.cpp, bfs.cpp, check_prime.cpp"), "");
}

#[test]
fn a_solution_may_have_an_affix_or_a_title_of_its_own() {
    assert_eq!(roles("smart_j.cpp, k.cpp, stupid_j.cpp, stupid_k.cpp"), "stupid_j.cpp");
    assert_eq!(
        roles("F - Gifts DP.cpp, A.cpp, F - Gifts Bruteforce.cpp"),
        "F - Gifts Bruteforce.cpp"
    );
    assert_eq!(roles("main.cpp, stupidJ.cpp, stupidK.cpp"), "stupidJ.cpp");
    assert_eq!(roles("E_brute.cpp, E_gen.py"), "E_gen.py");
}

#[test]
fn a_program_whose_text_belies_its_name_is_left_out() {
    let parent = folder("a.cpp, b.cpp");
    for (name, text) in [
        ("a_random.cpp", "int main() { int n; cin >> n; }"),
        ("a_check.cpp", "int main(int argc, char **argv) { int n; cin >> n; }"),
        ("checker.py", "import os, sys\nos.system(sys.argv[1])"),
    ] {
        fs::write(parent.path().join("J").join(name), text).unwrap();
    }
    let listing = find(&parent, "a.cpp").listing;
    assert!(listing.programs.is_empty());
    assert_eq!(listing.warnings.len(), 2);
}

#[test]
fn each_tools_layout_of_samples_is_read() {
    for (input, answer) in [
        ("test/sample-1.in", "test/sample-1.out"),
        ("E_1.in", "E_1.ans"),
        ("e_input0.txt", "e_output0.txt"),
        ("in1.txt", "ans1.txt"),
        ("Input1.txt", "Output1.txt"),
        ("in", "ans"),
        ("E.in1", "E.out1"),
        ("inE2.txt", "outE2.txt"),
        ("tests/01.in", "tests/01.expected"),
        ("tests/E/any.in", "tests/E/any.out"),
        ("testcases/e/in/x.txt", "testcases/e/out/x.txt"),
        ("input/input00.txt", "output/output00.txt"),
    ] {
        let names = format!(
            "E.cpp, D.cpp, D_1.in, D_1.ans, tests/D/1.in, tests/D/1.out, {input}, {answer}"
        );
        assert_eq!(samples("E.cpp", &names), format!("{input}:{answer}"));
    }
}

#[test]
fn another_problems_samples_and_scratch_files_are_none() {
    assert_eq!(samples("B.py", "B.py, A_1.in, A_1.ans, theatre.in, theatre.out"), "");
    assert_eq!(samples("E.py", "E.py, E1.py, E1.in, E1.ans, E2_1.in, E2_1.ans"), "");
    assert_eq!(samples("E1.py", "E1.py, E_1.in, E_1.ans"), "");
    assert_eq!(samples("E.py", "E.py, input.txt, output.txt, in1.py, out1.py"), "");
    assert_eq!(samples("E.py", "E.py, E1.in, E1.ans, 1.in, 1.ans"), "E1.in:E1.ans");
    let both = "A.py, A_Tree.py, A_1.in, A_1.ans, A_Tree_1.in, A_Tree_1.ans";
    assert_eq!(samples("A.py", both), "A_1.in:A_1.ans");
    assert_eq!(samples("A_Tree.py", both), "A_Tree_1.in:A_Tree_1.ans");
}

#[test]
fn a_folder_takes_looser_names_only_for_a_role_that_it_lacks() {
    let oracles = |names| {
        Vec::from_iter(find(&folder(names), "").listing.candidates(Role::Oracle)).join(", ")
    };
    assert_eq!(oracles("sol.cpp, stupid.cpp, good.cpp, E_brute.cpp"), "stupid.cpp");
    assert_eq!(oracles("sol.cpp, stupid.cpp, brute.cpp"), "brute.cpp");
    assert_eq!(oracles("sol.cpp, stupid.cpp, checker.py"), "");
}
