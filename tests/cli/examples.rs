//! The folders of `examples/`: each bug is found at its least, and each fix passes.

use crate::folder::Folder;

#[track_caller]
fn check(name: &str, solution: &str, least: &[&str], (bug, fix): (&str, &str)) {
    let folder = Folder::copy_of(&format!("examples/{name}"));
    let (verdict, input) = folder.finds("--cases 5000");
    assert!(verdict == "wrong-answer" && least.contains(&&*input), "{verdict} on {input:?}");
    folder.write(solution, folder.read(solution).replace(bug, fix));
    folder.run("--cases 50").passes();
}

#[test]
fn cpp_with_a_spec() {
    requires!("g++");
    check("cpp-spec", "sol.cpp", &["1\n-1\n"], ("best = 0", "best = -2e9"));
}

#[test]
fn python_with_a_generator() {
    requires!("python3");
    check("python-generator", "sol.py", &["2\n1 1\n"], ("bisect_right", "bisect_left"));
}

#[test]
fn a_task_with_a_checker() {
    requires!("python3");
    let fix = ("if total - value in place_of", "if place_of.get(total - value, place) != place");
    check("checker", "sol.py", &["2 2\n1 2\n", "2 2\n2 1\n"], fix);
}

#[test]
fn an_interactive_task() {
    requires!("g++");
    let fix = (
        "high = guess;\n        else low = guess;",
        "high = guess - 1;\n        else low = guess + 1;",
    );
    check("interactive", "sol.cpp", &["2 2\n"], fix);
}
