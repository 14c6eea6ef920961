//! `replay --debug`, `--flags`, and headers that are not found.

use crate::folder::{BUG, Folder, LEAST, c_sum, found};

/// Prints far more than a failure shows of standard error, on its author's machine.
const CHATTER: &str = "
#ifdef LOCAL
    for (int i = 0; i < 9000; i++) fprintf(stderr, \"\\033[31mn is %d\\033[0m, step %d\\n\", n, i);
    fputs(\"\\033[2J\", stderr);
#endif
";

#[test]
fn the_saved_failure_runs_once_with_all_of_its_standard_error() {
    let folder = Folder::solving(&format!("{BUG}{CHATTER}"));
    folder.gainsay("replay --debug").exits(2).says("pass --input or --seed");
    let failure = folder.run("").failure();
    assert!(failure["stderr"].is_null(), "{failure:#}");
    let saved = folder.files("corpus", "");

    let run = folder.gainsay("replay --debug").exits(1).says("expected `3`, got `4`");
    let lines: String = (0..9000).map(|step| format!("n is 3, step {step}\n")).collect();
    assert!(run.stderr == lines + "\\x1b[2J\n", "{}", run.stderr);

    let seed = failure["seed"].as_str().unwrap();
    folder.gainsay(&format!("replay --debug --seed {seed}")).exits(1).says("step 8999");
    // Outside the spec, as one tries by hand.
    folder.write("mine.txt", "\u{feff}2\r\n500 1");
    folder.gainsay("replay --debug --input mine.txt").exits(0).says("501").says("sol.c: right");
    assert_eq!(folder.files("corpus", ""), saved);
}

#[test]
fn files_that_local_code_opens_stand_for_the_streams() {
    let folder = Folder::sum().with("1.in", "2\n3 4\n").with("1.ans", "7\n").with("mine", "1 1");
    let path = folder.path("mine");
    let redirects = format!(
        "int main() {{
#ifndef ONLINE_JUDGE
    freopen({path:?}, \"r\", stdin), freopen({path:?}, \"w\", stdout), freopen(\"log\", \"w\", stderr);
    fputs(\"at home\\n\", stderr);
#endif\n"
    );
    let opens = "int main() {
#ifdef LOCAL
    stdin = fopen(\"input.txt\", \"r\"), stdout = fopen(\"output.txt\", \"w\");
    fputs(\"at home\\n\", stderr);
#endif\n";
    for start in [&redirects, opens] {
        folder.write("sol.c", c_sum("").replace("int main() {", start));
        folder.gainsay("replay --debug").exits(0).says("at home").says("sol.c: right");
    }
    assert_eq!(folder.read("mine"), "1 1");
}

#[test]
fn a_crash_or_a_hang_keeps_what_was_printed_before_it() {
    let folder = Folder::solving("fputs(\"so far\", stderr); if (n == 1) abort(); for (;;);");
    let folder =
        folder.with("1", "1 1").with("2", "2 1 1").with("brute.c", "int main() { return 9; }");
    let run = folder.gainsay("replay --debug --input 1").exits(1);
    run.says("so far").says("SIGABRT").says("brute.c exited with status 9");
    folder
        .gainsay("replay --debug --input 2 --timeout 100ms")
        .exits(1)
        .says("so far")
        .says("timeout");
}

#[test]
fn other_languages_are_told_that_they_are_local() {
    requires!("python3", "javac");
    let sources = [
        ("sol.py", "import os, sys\nif os.getenv('LOCAL'): print('at home', file=sys.stderr)"),
        (
            "sol.rs",
            "fn main() { if cfg!(LOCAL) && cfg!(debug_assertions) { eprintln!(\"at home\") } }",
        ),
        (
            "sol.java",
            "class A { public static void main(String[] a) {
                if (Boolean.getBoolean(\"LOCAL\")) System.err.println(\"at home\"); } }",
        ),
    ];
    for (name, source) in sources {
        let folder = Folder::empty().with(name, source).with("1", "1");
        let run = folder.gainsay("replay --debug --input 1").exits(0).says("no answer to compare");
        assert_eq!(run.stderr, "at home\n", "{name}");
    }
}

#[test]
fn flags_reach_the_compiled_language_for_one_run_and_its_replay() {
    requires!("python3");
    let python = "input(); print(sum(map(int, input().split())))";
    let source = c_sum("\n#ifdef EXTRA\nEXTRA;\n#endif");
    let flags = "--flags \"-O1 -DEXTRA='s += n >= 3'\"";
    for (compiled, script) in [("sol.c", "brute.py"), ("brute.c", "sol.py")] {
        let folder = Folder::sum().without("brute.c").with(compiled, &source).with(script, python);
        folder.run("--cases 20").passes();
        let failure = folder.run(flags).failure();
        folder.shell(failure["replay"].as_str().unwrap()).exits(1);
    }
    let folder = Folder::sum().without("brute.c").with("sol.py", python).with("brute.py", python);
    folder.run("--flags -O2").blames("no program here is compiled");
    folder.run("--flags \"-D'\"").blames("unclosed quote");
}

#[test]
fn flags_go_into_a_compile_line() {
    let folder = Folder::solving("s += ERROR;")
        .with("gainsay.toml", "languages.c.compile = 'cc -o {binary} {source}'");
    assert_eq!(folder.finds("--flags '-DERROR=(n>=3)'"), found("wrong-answer", LEAST));
}

#[test]
fn a_missing_headers_error_gives_advice_that_works() {
    let solution = format!("#include <atcoder/all>\n{}", c_sum(""));
    let folder = Folder::empty()
        .with("round/a/input.spec", crate::folder::SPEC)
        .with("round/a/brute.c", c_sum(""))
        .with("round/a/sol.c", solution);
    folder.run("round/a").blames("DIR/atcoder/all");

    folder.write("my lib/atcoder/all", "");
    let report = folder.run("round/a").blames("atcoder/all is in").report();
    let error = report["error"].as_str().unwrap();
    let flag = error.split_once("--flags=").unwrap().1;
    folder.run(&format!("round/a --flags={}", flag.split_once(", or").unwrap().0)).passes();
    folder.run("round/a --flags \"-I 'my lib'\"").passes();
    folder.write("round/a/gainsay.toml", &error[error.find("[languages.c]").unwrap()..]);
    folder.run("round/a").passes();
}

#[test]
fn a_relative_path_starts_from_the_folder_of_its_settings_and_is_no_part_of_the_fingerprint() {
    let fingerprint = || {
        let folder = Folder::empty()
            .with("gainsay.toml", "languages.c.flags = ['-Ilib']")
            .with("lib/e.h", "#define ERROR 0")
            .with("round/a/input.spec", crate::folder::SPEC)
            .with("round/a/brute.c", c_sum(""))
            .with("round/a/sol.c", format!("#include <e.h>\n{}", c_sum("s += ERROR;")));
        let run = folder.shell("cd round/a && gainsay run --json --cases 5 -j1 --no-diagnosis");
        run.passes()["tasks"][0]["fingerprint"].as_str().unwrap().to_owned()
    };
    assert_eq!(fingerprint(), fingerprint());
}
