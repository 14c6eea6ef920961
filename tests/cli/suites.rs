//! `gainsay suite`, subtasks, and a factor for the time limit.

use serde_json::Value;

use crate::folder::{BUG, Folder, GENERATOR, LEAST, c_sum, found, text};

const SEARCH: &str = "--seed 1 --cases 300 --jobs 1 --no-diagnosis";
/// Wrong on one input that no shape gives.
const RARE: &str = "s += n == 2 && a[0] == 1 && a[1] == 2;";

fn suites(folder: &Folder, flags: &str, status: i32) -> Vec<Value> {
    let run = folder.gainsay(&format!("suite --json --out tests {SEARCH} {flags}"));
    run.exits(status).report()["suites"].as_array().unwrap().clone()
}

fn solution<'a>(suite: &'a Value, name: &str) -> &'a Value {
    suite["solutions"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

/// The numbers of each test's input, once its answer has been seen to be their sum.
fn inputs(folder: &Folder, subfolder: &str) -> Vec<Vec<u64>> {
    let numbers = |file: &String| {
        let read =
            |file: &str| Vec::from_iter(folder.read(file).split_whitespace().flat_map(str::parse));
        let input: Vec<u64> = read(file);
        assert_eq!(read(&file.replace(".in", ".ans")), [input[1..].iter().sum::<u64>()], "{file}");
        input
    };
    folder.files(subfolder, ".in").iter().map(numbers).collect()
}

#[test]
fn a_suite_kills_the_wrong_solutions_and_says_which_the_samples_let_through() {
    requires!("cc");
    let expect = r#"expect = { "long.c" = "wrong-answer", "rare.c" = "wrong-answer" }"#;
    let folder = Folder::solving("")
        .with("long.c", c_sum(BUG))
        .with("rare.c", c_sum(RARE))
        .with("1.in", "3\n4 5 6\n")
        .with("1.ans", "15\n")
        .with("gainsay.toml", expect);
    let suite = &suites(&folder, "", 0)[0];
    assert_eq!(solution(suite, "long.c")["passes_own_tests"], false);
    assert_eq!(solution(suite, "rare.c")["passes_own_tests"], true);
    assert_eq!(solution(suite, "sol.c")["killed"], false);

    let inputs = inputs(&folder, "tests");
    assert_eq!(inputs[0], [1, 1]);
    assert!(inputs.contains(&[vec![30], vec![100; 30]].concat()));
    let tests = suite["tests"].as_array().unwrap();
    let killers = Vec::from_iter(tests.iter().filter(|it| text(&it["name"]).contains("kills")));
    assert_eq!(killers.len(), 1, "{suite:#}");
    assert_eq!(killers[0]["kills"][0]["solution"], "rare.c");
    let file = format!("tests/{}.in", text(&killers[0]["name"]));
    assert_eq!(folder.read(&file), "2\n1 2\n");

    folder.gainsay("suite --json --out tests").blames("remove the old tests");
}

#[test]
fn a_wrong_solution_that_survives_is_status_1() {
    requires!("cc");
    let folder = Folder::solving("").with("gainsay.toml", r#"expect = { "sol.c" = "crash" }"#);
    let run = folder.gainsay(&format!("suite --out tests {SEARCH}")).exits(1);
    run.says("survived: sol.c\n").says("NOT AS EXPECTED: sol.c");
}

#[test]
fn every_test_passes_the_validator() {
    requires!("cc");
    let folder = Folder::solving(BUG).with("valid.c", c_sum("if (s % 2) return 1;"));
    let suite = &suites(&folder, "", 0)[0];
    assert_eq!(solution(suite, "sol.c")["killed"], true);
    let inputs = inputs(&folder, "tests");
    assert!(inputs.len() > 5 && inputs.iter().all(|it| it[1..].iter().sum::<u64>() % 2 == 0));
}

#[test]
fn beyond_the_oracle_a_passed_solution_answers_unless_another_differs() {
    requires!("cc");
    let folder = Folder::solving("")
        .with("input.spec", "n | 1 <= n <= 5000\na[n] | 1 <= a <= 100\n")
        .with("brute.c", c_sum("if (n > 40) pause();"));
    let flags = "--where 'n <= 12 or n == 5000' --oracle-timeout 300ms";
    let suite = &suites(&folder, flags, 0)[0];
    assert!(suite["warnings"].to_string().contains("sol.c answers"), "{suite:#}");
    assert!(inputs(&folder, "tests").iter().any(|input| input[0] == 5000));

    let folder = folder.without("tests").with("sol0.c", c_sum("s += n == 5000;"));
    let suite = &suites(&folder, flags, 0)[0];
    assert!(suite["warnings"].to_string().contains("solutions differ"), "{suite:#}");
    assert!(inputs(&folder, "tests").iter().all(|input| input[0] < 5000));
}

#[test]
fn the_shapes_stop_at_the_reach_of_an_oracle_that_declines() {
    requires!("cc");
    let folder = Folder::solving("")
        .with("input.spec", "n | 1 <= n <= 5000\na[n] | 1 <= a <= 100\n")
        .with("brute.c", c_sum("if (n > 40) pause(); if (n == 2) return 77;"));
    let suite = &suites(&folder, "--oracle-timeout 300ms", 0)[0];
    let warnings = suite["warnings"].to_string();
    assert!(warnings.contains("only it can tell") && !warnings.contains("shapes"), "{warnings}");
    let lengths = Vec::from_iter(inputs(&folder, "tests").iter().map(|input| input[0]));
    assert!(lengths.iter().filter(|&&length| length > 8).count() > 5, "{lengths:?}");
}

#[test]
fn the_samples_of_an_interactive_task_are_none_of_its_tests() {
    requires!("sh");
    let folder = Folder::empty()
        .with("input.spec", "n | 1 <= n <= 3\n")
        .with("judge.sh", "cat \"$1\"; read reply; test \"$reply\" != 3\n")
        .with("sol.sh", "read n; echo $n\n")
        .with("1.in", "1\n")
        .with("1.ans", "1\n");
    let suite = &suites(&folder, "--solution 'sh sol.sh' --interactor 'sh judge.sh'", 0)[0];
    let solution = solution(suite, "sh sol.sh");
    assert!(solution["killed"] == true && solution["passes_own_tests"].is_null(), "{suite:#}");
}

#[test]
fn a_generator_gives_the_least_and_the_largest() {
    requires!("cc", "python3");
    let folder = Folder::solving(BUG).without("input.spec").with("gen.py", GENERATOR);
    assert_eq!(solution(&suites(&folder, "", 0)[0], "sol.c")["killed"], true);
    let lengths = Vec::from_iter(inputs(&folder, "tests").iter().map(|input| input[0]));
    assert!(lengths.contains(&1) && lengths.contains(&9), "{lengths:?}");
}

const SUBTASKS: &str = r#"expect = { "sol.c" = "wrong-answer" }

[subtasks]
pairs = { where = ["n <= 2", "a <= 9"], expect = { "sol.c" = "accepted" } }
single = "n == 1"
"#;

#[test]
fn each_subtask_has_its_own_limits_expectations_and_suite() {
    requires!("cc");
    let folder = Folder::solving(BUG).with("gainsay.toml", SUBTASKS);
    let suites = suites(&folder, "", 0);
    let expected = |it: &Value| text(&solution(it, "sol.c")["expected"]).to_owned();
    let expected = Vec::from_iter(suites.iter().map(expected));
    assert_eq!(expected, ["accepted", "accepted|rejected", "wrong-answer"]);
    assert_eq!(inputs(&folder, "tests/pairs").iter().max().unwrap(), &[2, 9, 9]);
    assert!(inputs(&folder, "tests/single").iter().all(|input| input[0] == 1));

    folder.run("--subtask pairs").passes();
    folder.write("gainsay.toml", SUBTASKS.replace("n <= 2", "n <= 3"));
    assert_eq!(folder.finds("--subtask pairs"), found("wrong-answer", LEAST));
}

#[test]
fn a_bad_subtask_is_named() {
    let folder = Folder::solving("").with("gainsay.toml", SUBTASKS);
    folder.run("--subtask big").blames("no subtask `big`: the subtasks are pairs, single");
    for (toml, words) in [
        ("subtasks = 3", "`subtasks` is a table"),
        ("subtasks.a = 3", "the subtask `a`"),
        ("subtasks.a.wher = ''", "did you mean `where`?"),
        ("subtasks.'../a' = ''", "a name starts with a letter"),
    ] {
        folder.write("gainsay.toml", toml);
        folder.run("").blames(words);
    }
}

#[test]
fn a_factor_multiplies_the_tasks_own_time_limit() {
    requires!("cc");
    let folder = Folder::solving("pause();").with("gainsay.toml", "timeout = \"40ms\"");
    let limit =
        |flags: &str| folder.run(&format!("--no-shrink {flags}")).failure()["message"].to_string();
    assert!(limit("--timeout 3x").contains("120ms"), "{}", limit("--timeout 3x"));
    folder.write("../config/gainsay/gainsay.toml", "timeout = \"2x\"");
    assert!(limit("").contains("80ms") && limit("--timeout 50ms").contains("50ms"));
}
