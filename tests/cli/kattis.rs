//! The Kattis format's flags, score files and passes.

use crate::folder::{Folder, text};

const KATTIS: &str = "--protocol kattis --cases 25";

/// The solution is to print the number that it reads.
fn echo(solution: &str) -> Folder {
    Folder::empty()
        .with("input.spec", "n | 1 <= n <= 20\n")
        .with("brute.py", "print(input())\n")
        .with("sol.py", solution)
}

/// `body` sees the input `given`, the `answer`, and `write` for a feedback file.
fn judge(body: &str) -> String {
    format!(
        "import os, sys\ngiven, answer = [open(name).read().strip() for name in sys.argv[1:3]]\n\
         def write(name, text):\n    with open(sys.argv[3] + name, 'a') as f: print(text, file=f)\n\
         {body}\nsys.exit(42)\n"
    )
}

#[test]
fn flags_follow_the_feedback_folder_and_a_tools_script_stays_first() {
    requires!("python3");
    let body = "assert sys.argv[3:] == ['feedback/', 'float_tolerance', '1e-6'], sys.argv";
    let script = r#"[ "$3 $4 $5" = "feedback/ float_tolerance 1e-6" ] && exit 42"#;
    let folder = echo("print(input())").with("judge.py", judge(body)).with("judge.sh", script);
    for command in ["judge.py", "python3 judge.py", "sh judge.sh", "/bin/sh -u judge.sh"] {
        folder.run(&format!("{KATTIS} --checker '{command} float_tolerance 1e-6'")).passes();
    }
    folder.write("judge.py", judge(&format!("{body}\nprint(given, flush=True)\ninput()")));
    folder.run(&format!("{KATTIS} --interactor 'judge.py float_tolerance 1e-6'")).passes();
}

#[test]
fn a_score_file_short_of_full_marks_is_a_wrong_answer() {
    requires!("python3");
    for (file, full, words) in [
        ("score_multiplier.txt", 1, "a multiplier of 0, where full marks are 1"),
        ("score.txt", 25, "a score of 0, where full marks are 25, the oracle's score"),
    ] {
        let body = format!("write('{file}', {full} * (input() == answer))");
        let talk = format!("print(given, flush=True)\n{body}");
        for (name, body) in [("checker.py", body), ("interactor.py", talk)] {
            let folder = echo("print(input())")
                .with("wrong.py", "print(min(int(input()), 4))")
                .with(name, judge(&body));
            let failure = folder.run(KATTIS).says("passed sol.py").says(words).failure();
            assert_eq!(folder.read(text(&failure["input_file"])), "5\n");
        }
    }
}

#[test]
fn feedback_that_the_format_forbids_is_the_checkers_fault() {
    requires!("python3");
    for (body, words) in [
        ("write('score.txt', 'good')", "score.txt holds no number"),
        ("write('score_multiplier.txt', 2)", "no number from 0 to 1"),
        ("write('score.txt', 1); write('score_multiplier.txt', 1)", "wrote both"),
        ("write('nextpass.in', 1); sys.exit(43)", "goes only with 42"),
        ("write('nextpass.in', 1)", "after 100 passes"),
    ] {
        echo("print(input())").with("checker.py", judge(body)).run(KATTIS).blames(words);
    }
}

/// Each of three passes adds 100 to the input, and a file in the feedback folder counts them.
fn in_passes(last: &str) -> String {
    format!(
        "assert not os.path.exists(sys.argv[3] + 'nextpass.in')\nwrite('passes', 'x')\n\
         done = len(open(sys.argv[3] + 'passes').readlines())\n\
         assert int(given) == int(answer) + 100 * (done - 1)\nright = input() == given\n\
         if done < 3: write('nextpass.in', int(given) + 100)\nelse: {last}"
    )
}

#[test]
fn the_solution_runs_again_on_each_next_pass() {
    requires!("python3");
    for last in ["sys.exit(43 - right)", "write('score.txt', 7 * right)"] {
        let talk = format!("print(given, flush=True)\n{}", in_passes(last));
        for (name, body) in [("checker.py", in_passes(last)), ("interactor.py", talk)] {
            let folder = echo("print(input())").with(name, judge(&body));
            folder.run("--protocol kattis --cases 2").passes();
            folder.write("sol.py", "print(min(int(input()), 200))");
            let failure = folder.run(&format!("{KATTIS} --no-shrink")).failure();
            assert_eq!(failure["verdict"], "wrong-answer");
        }
    }
}

#[test]
fn a_crash_in_a_later_pass_names_the_pass() {
    requires!("python3");
    let folder = echo("n = int(input()); assert n < 100; print(n)")
        .with("checker.py", judge(&in_passes("pass")));
    let failure = folder.run(KATTIS).failure();
    assert_eq!(failure["verdict"], "crash");
    assert_eq!(failure["message"], "in pass 2, on the input `101`, it exited with status 1");
}
