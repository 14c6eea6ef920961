//! The commands around `run`, and what the terminal shows.

use crate::folder::{BUG, Folder, LEAST, c_sum, number, text};

#[test]
fn a_failure_fits_one_screen_with_its_first_difference_marked() {
    let long = "for (int i = 0; i < 500; i++) printf(\"%d %d\\n\", i, i + (i == 300) * OFF);";
    let folder = Folder::solving(&long.replace("OFF", "1"))
        .with("brute.c", c_sum(&long.replace("OFF", "0")));
    let run = folder
        .gainsay("run --seed 1 --no-diagnosis")
        .exits(1)
        .says("line 301: expected `300`, got `301`");
    let run = run
        .says("300 301\n                 ^^^\n")
        .says("  saved      corpus/")
        .says(" replay --seed g2-");
    assert!(run.stdout.lines().count() <= 42 && !run.stdout.contains('\x1b'), "{}", run.stdout);
}

#[test]
fn gen_prints_the_case_of_a_seed_and_the_largest() {
    let folder = Folder::sum();
    let case = |flags: &str| folder.gainsay(&format!("gen {flags}")).exits(0).stdout;
    assert_eq!(case("--seed g1-17-90210"), case("--seed g1-17-90210"));
    assert_ne!(case("--seed g1-17-90210"), case("--seed g1-17-90211"));
    assert!(
        case("--largest").starts_with("30\n")
            && case("--largest --where 'n < 8'").starts_with("7\n")
    );
    folder.shell("gainsay gen --seed 12 | gainsay validate --strict --input -").exits(0);
    folder.gainsay("gen --seed twelve").exits(2).says("twelve");
}

#[test]
fn gen_writes_tests_from_small_to_large_and_overwrites_nothing() {
    requires!("python3");
    let folder = Folder::sum().with("valid.py", "exit(input() == '2')\n");
    folder.gainsay("gen --seed 1 --count 12 --out tests --answers").exits(0);
    let mut lengths = Vec::new();
    for file in folder.files("tests", ".in") {
        let numbers: Vec<u64> =
            folder.read(&file).split_whitespace().map(|it| it.parse().unwrap()).collect();
        assert_eq!(
            folder.read(&file.replace(".in", ".ans")),
            format!("{}\n", numbers[1..].iter().sum::<u64>())
        );
        lengths.push(numbers[0]);
    }
    assert!(
        lengths.len() == 12 && lengths[0] < 4 && lengths[11] > 15 && !lengths.contains(&2),
        "{lengths:?}"
    );
    folder.gainsay("gen --seed 2 --count 12 --out tests").exits(2).says("exists and differs");
}

#[test]
fn gen_keeps_tests_with_answers_within_the_oracles_reach() {
    let oracle = c_sum("if (n > 8 && n < 16) usleep(300000); s += n >= 16;");
    let folder = Folder::sum().with("brute.c", oracle);
    folder.gainsay("gen --seed 1 --count 3 --out tests --answers").exits(0);
    let lengths = ["01", "02", "03"]
        .map(|it| folder.read(&format!("tests/{it}.in")).split_whitespace().count() - 1);
    assert!(lengths.iter().all(|&length| length <= 8), "{lengths:?}");
}

fn greatest_length_and_value(folder: &Folder) -> (u64, u64) {
    let of = |file: String| {
        let numbers = Vec::from_iter(
            folder.read(&file).split_whitespace().map(|it| it.parse::<u64>().unwrap()),
        );
        (numbers[0], numbers[1..].iter().copied().max().unwrap())
    };
    folder
        .files("tests", ".in")
        .into_iter()
        .map(of)
        .fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)))
}

#[test]
fn a_set_of_tests_reaches_the_limits_and_catches_an_overflow() {
    let folder = Folder::sum()
        .with("input.spec", "n | 1 <= n <= 2000\na[n] | 1 <= a <= 1e9\n")
        .with("sol.c", c_sum("s = (int)s;"));
    let run = folder.gainsay("gen --seed 1 --count 30 --out tests --answers").exits(0);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    assert_eq!(greatest_length_and_value(&folder), (2000, 1_000_000_000));
    folder.gainsay("replay --corpus tests --no-diagnosis").exits(1);
}

#[test]
fn a_set_of_tests_keeps_values_within_the_oracles_reach_and_says_so() {
    let folder = Folder::sum()
        .with("input.spec", "n | 1 <= n <= 30\na[n] | 1 <= a <= 1e9\n")
        .with("brute.c", c_sum("if (a[0] > 5000) usleep(600000);"));
    let run = folder.gainsay("gen --seed 1 --count 6 --out tests --answers").exits(0);
    run.says("as the oracle is too slow").says("a reached only");
    let (length, value) = greatest_length_and_value(&folder);
    assert!(length == 30 && (10..=5000).contains(&value), "{length} {value}");
}

#[test]
fn a_largest_case_that_falls_short_comes_with_a_warning() {
    let spec =
        "n | 1 <= n <= 500\na[n] | 1 <= a <= 9; a[i] * a[i] != a[n+1-i] * a[n+1-i] or n < 4\n";
    Folder::sum()
        .with("input.spec", spec)
        .gainsay("gen --seed 1 --largest")
        .exits(0)
        .says("warning: the spec's limits were not reached: n reached only");
}

#[test]
fn validate_gives_the_place_and_the_clause() {
    requires!("python3");
    let folder = Folder::sum().with("loose.in", "2\r\n 1\t2").with("bad.in", "2\n1 101\n");
    folder.gainsay("validate --input loose.in").exits(0);
    folder.gainsay("validate --input loose.in --strict").exits(1).says("line 1");
    folder
        .gainsay("validate --input loose.in bad.in")
        .exits(1)
        .says("line 2, column 3")
        .says("a <= 100");
    folder.gainsay("validate --input gone.in").exits(2).says("cannot read gone.in");
    folder
        .with("valid.py", "exit('too plain')")
        .gainsay("validate --input loose.in")
        .exits(1)
        .says("too plain");
}

#[test]
fn shrink_takes_an_input_from_anywhere() {
    let folder = Folder::solving(BUG)
        .with("fails.txt", "5 9 8 7 6 5")
        .with("passes.txt", "1 1")
        .with("bad.txt", "0");
    let shrink =
        |file: &str| folder.gainsay(&format!("shrink --json --no-diagnosis --input {file}"));
    let failure = shrink("fails.txt").failure();
    assert!(failure["seed"].is_null() && number(&failure["shrink_runs"]) > 0);
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
    shrink("passes.txt").says("nothing to shrink").passes();
    shrink("bad.txt").blames("the input is not valid");
}

#[test]
fn shrink_finds_the_failing_part_of_an_input_that_is_too_much_for_the_oracle() {
    let numbers: Vec<_> = (0..200_000).map(|at| (at % 97 + 1).to_string()).collect();
    let folder = Folder::solving(BUG)
        .with("input.spec", "n | 1 <= n <= 2e5\na[n] | 1 <= a <= 100\n")
        .with("brute.c", c_sum("if (n > 20000) sleep(1000);"))
        .with("big.txt", format!("200000\n{}\n", numbers.join(" ")));
    let failure = folder.gainsay("shrink --json --no-diagnosis --input big.txt").failure();
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
}

#[test]
fn bad_flags_are_refused_with_advice_and_as_json_if_that_was_asked_for() {
    let folder = Folder::solving("");
    folder.run("--seed g1-17-90210").blames("gainsay replay --seed g1-17-90210");
    folder.run("--time soon").blames("such as 500ms");
    folder.run("--compare float").blames("float:1e-6");
    folder.run("--jobs 0").blames("--jobs");
    assert_eq!(folder.run("--seed 18446744073709551615").passes()["seed"], "18446744073709551615");
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    let folder = Folder::empty();
    for command in ["", "run", "replay", "gen", "shrink", "validate", "solve", "completions"] {
        folder.gainsay(&format!("{command} --help")).exits(0).says("Example");
    }
    for shell in ["bash", "zsh", "fish"] {
        folder.gainsay(&format!("completions {shell}")).exits(0).says("keep-going");
    }
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let folder = Folder::solving(BUG);
    for (arguments, status) in
        [("run --seed 1 --no-diagnosis", 1), ("gen --seed 1", 0), ("completions bash", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &[][..]), "{arguments}");
    }
}

#[test]
fn a_terminal_gets_a_progress_bar_and_colours_unless_they_are_refused() {
    requires!("python3");
    let folder =
        Folder::solving("").with("on_terminal.py", "import pty, sys\npty.spawn(sys.argv[1:])\n");
    let on_terminal = |variables: &str| {
        let run = folder.shell(&format!(
            "TERM=xterm {variables} python3 on_terminal.py gainsay run --time 1s --jobs 1"
        ));
        run.says("] ").says("/s), sizes up to").stdout
    };
    assert!(on_terminal("NO_COLOR=").contains("\x1b[32mpassed"));
    assert!(!on_terminal("NO_COLOR=1").contains("\x1b[32m"));
}
