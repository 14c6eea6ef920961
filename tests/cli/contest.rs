//! A folder that holds a whole contest.

use crate::folder::{BUG, Folder, GENERATOR, LEAST, SPEC, c_sum, found, text};

const ECHO: &str = "print(input())\n";

/// A is the sum, and is wrong. B echoes a word, and is right.
fn contest() -> Folder {
    Folder::empty()
        .with("A.c", c_sum(BUG))
        .with("stupidA.c", c_sum(""))
        .with("a.spec", SPEC)
        .with("A_1.in", "1\n5\n")
        .with("A_1.ans", "5\n")
        .with("B.py", ECHO)
        .with("b_bf.py", "print(input().strip())\n")
        .with("B.spec", "s | s in [a-z]; len(s) <= 9\n")
}

#[test]
fn each_problem_has_its_own_programs_samples_and_corpus() {
    requires!("cc", "python3");
    let folder = contest();
    let failure = folder.run("A.c").says("stupidA.c").failure();
    assert_eq!(folder.files("corpus/A", ".in"), [text(&failure["input_file"])]);
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
    let report = folder.run("B.py").passes();
    assert_eq!(
        (&report["tasks"][0]["name"], &report["tasks"][0]["replayed"]),
        (&"B".into(), &0.into())
    );
    assert_eq!(report["warnings"], serde_json::json!([]));
    folder.shell(text(&failure["replay"])).exits(1);
}

#[test]
fn every_command_takes_a_source() {
    requires!("cc");
    let folder = contest().with("big.txt", "4\n7 7 7 7\n").with("A", "stale");
    folder.gainsay("validate A.c --input big.txt").exits(0);
    folder.gainsay("shrink A.c --input big.txt --no-diagnosis").exits(1).says("corpus/A/");
    folder.gainsay("replay A --no-diagnosis").exits(1).says("A.c: wrong answer");
    folder.gainsay("scale A.c --time 1s --no-sanitize").exits(0);
    folder
        .shell("cd .. && gainsay gen task/A.c --seed 1 | gainsay validate task/A.c --input -")
        .exits(0);
}

#[test]
fn programs_after_the_source_are_its_oracle_and_generator() {
    requires!("cc", "python3");
    let folder =
        Folder::empty().with("x.c", c_sum(BUG)).with("y.c", c_sum("")).with("z.py", GENERATOR);
    let failure = folder.run("x.c y.c z.py").failure();
    assert!(text(&failure["replay"]).contains("replay x.c --oracle y.c --gen z.py"));
    folder.shell(text(&failure["replay"])).exits(1);
    folder.write("w.spec", SPEC);
    assert_eq!(folder.finds("x.c y.c w.spec"), found("wrong-answer", LEAST));
    folder.run("x.c y.c z.py x.c").blames("x.c has no role");
    folder.run("x.c y.c --oracle z.py").blames("y.c stands for --oracle");
}

#[test]
fn a_doubt_or_a_missing_role_is_reported_before_anything_is_built() {
    let folder = Folder::empty().with("E.c", "not C");
    folder.run("").blames("`gainsay run E.c`");
    folder.run("E.c").blames("E has no samples").blames("name one E_brute.cpp");
    folder.write("E_brute.c", "nor this");
    folder.run("E.c").blames("write E.spec");
    folder.write("E.spec", SPEC);
    folder.write("naiveE.c", "");
    folder.run("E.c").blames("E_brute.c and naiveE.c could each be the oracle");
    folder.run("F.c").blames("`F.c` is neither a file");
}

#[test]
fn samples_alone_each_get_a_verdict_a_time_and_a_diff() {
    requires!("cc");
    let folder = Folder::empty().with("E.c", c_sum(BUG));
    for (number, input, answer) in
        [(1, "3\n1 1 1\n", "3"), (2, "1\n5\n", "5"), (3, "3\n2 2 2\n", "6")]
    {
        folder.write(format!("in{number}.txt"), input);
        folder.write(format!("ans{number}.txt"), answer);
    }
    let folder = folder.with("in4.txt", "1\n9\n").with("ans4.txt", "\r\n");
    let run =
        folder.run("E.c").exits(1).says("only the samples ran").says("E.c on in2.txt: right, in ");
    let report = run.says("expected `3`, got `4`").says("expected `6`, got `7`").report();
    let samples = report["tasks"][0]["samples"].as_array().unwrap();
    let verdicts = Vec::from_iter(samples.iter().map(|it| it["verdict"].as_str()));
    assert_eq!(verdicts, [Some("wrong-answer"), None, Some("wrong-answer")]);
    folder.shell(text(&report["failures"][0]["replay"])).exits(1).says("wrong answer");

    folder.write("E.c", c_sum(""));
    folder.write("sol.c", c_sum(""));
    for task in ["E.c", ""] {
        assert_eq!(folder.run(task).passes()["cases"], 3);
    }
    folder.gainsay("run E.c").exits(0).says("a weak pass, as only the samples ran");
}

#[test]
fn another_problems_unmarked_programs_do_not_stop_the_samples() {
    requires!("cc", "python3");
    let folder = contest().without("stupidA.c").without("a.spec").with("gen.py", "print('x')");
    folder.run("A.c").says("write A_brute.cpp").passes();
    folder.write("stupid.py", ECHO);
    folder.run("A.c").blames("stupid.py disagrees").says("though the folder has other problems");
    folder.run("A.c --samples").passes();
    folder.write("A_1.ans", "6\n");
    let failure = folder.run("A.c --samples").failure();
    folder.shell(text(&failure["replay"])).exits(1).says("expected `6`, got `5`");
}

#[test]
fn a_sample_that_only_may_be_the_tasks_is_left_out_if_it_does_not_fit() {
    requires!("cc");
    let folder = Folder::solving("").with("tests/1.in", "1\n500\n").with("tests/1.out", "500\n");
    folder.run("").says("tests/1.in is left out").passes();
}

#[test]
fn cph_gives_samples_and_limits() {
    requires!("python3");
    let problem = r#"{"name": "Local: E", "timeLimit": 300, "memoryLimit": 512, "tests": [
        {"id": 1, "input": "a", "output": "a"}, {"id": 2, "input": "b", "output": ""},
        {"id": 3, "input": "wait", "output": "wait"}]}"#;
    let waits = "import time\ns = input()\ntime.sleep(1 if s == 'wait' else 0)\nprint(s)\n";
    let folder = Folder::empty().with("E.py", waits).with(".cph/.E.py_0f3a.prob", problem);
    folder.write(".cph/.E.py_x.py_77.prob", "another's");
    assert_eq!(folder.finds("E.py"), found("timeout", "wait"));
    assert_eq!(folder.run("E.py --timeout 20s").passes()["cases"], 2);
    folder.write(".cph/.E.py_0f3a.prob", "{");
    folder.run("E.py").blames("cannot read the samples in .cph/.E.py_0f3a.prob");
}

#[test]
fn cargo_compete_gives_samples_and_a_tolerance() {
    let suite = "---\ntype: Batch\ntimelimit: 5s\nmatch:\n  Float:\n    relative_error: 1e-3\n    \
                 absolute_error: ~\ncases:\n  - name: sample1\n    in: |\n      1\n    out: 0.3333\n";
    let folder = Folder::empty()
        .with("Cargo.toml", "[package]\nname = \"contest\"\nedition = \"2021\"\n[workspace]\n")
        .with("src/bin/a.rs", "fn main() { println!(\"{}\", 1.0 / 3.0) }")
        .with("testcases/a.yml", suite)
        .with("testcases/b.yml", suite.replace("0.3333", "7"));
    assert_eq!(folder.run("src/bin/a.rs").passes()["cases"], 1);
    folder.shell("cd src/bin && gainsay run a.rs --compare tokens --no-diagnosis").exits(1);
}

#[test]
fn a_run_warns_while_a_draft_is_unfinished() {
    requires!("cc");
    let draft = "n | 1 <= n <= 9  # guessed\n# unread: a is nice\na[n] | 1 <= a <= 9\n";
    let folder = Folder::solving("").with("input.spec", draft);
    folder.run("").says("1 line marked `# guessed`").says("1 line marked `# unread:`").passes();
}
