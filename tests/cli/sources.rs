//! Several generators and validators, scripts as validators, and a package's cases with no spec.

use serde_json::Value;

use crate::folder::{BUG, Folder, GENERATOR, LEAST, c_sum, found, number, text};

/// An array of up to `most` numbers, of which `rule` holds.
fn script(most: usize, rule: &str) -> String {
    format!("INT(1, {most}, n) NEWLINE\nREPI(i, n, SPACE) INT(1, 100, a[i]) {rule} END NEWLINE\n")
}

const STATEMENT: &str = r"\section*{Input}
The first line contains an integer $n$ ($1 \le n \le 30$).
The second line contains $n$ integers $a_1, \ldots, a_n$ ($1 \le a_i \le 100$).
\section*{Output}
Print their sum.
";

/// Its one test does not show the wrong solution's bug.
fn package(bug: &str) -> Folder {
    Folder::empty()
        .with("problem.yaml", "limits: {time_limit: 2}")
        .with("data/sample/1.in", "2\n10 20\n")
        .with("data/sample/1.ans", "30\n")
        .with("input_validators/format.ctd", script(30, ""))
        .with("submissions/accepted/sum.c", c_sum(""))
        .with("submissions/wrong_answer/off.c", c_sum(bug))
}

/// The one failure of a run in which all goes as expected, and its input.
#[track_caller]
fn kill(folder: &Folder, flags: &str) -> (Value, String) {
    let report = folder.run(flags).exits(0).report();
    let [failure] = &report["failures"].as_array().unwrap()[..] else { panic!("{report:#}") };
    (failure.clone(), folder.read(text(&failure["input_file"])))
}

#[test]
fn generators_take_turns_and_a_seed_names_its_own() {
    requires!("python3");
    let folder = Folder::solving(BUG)
        .without("input.spec")
        .with("one.py", "import sys\nprint(1)\nprint(int(sys.argv[1]) % 100 + 1)")
        .with("any.py", GENERATOR)
        .with("gainsay.toml", "gen = ['one.py', 'any.py']");
    let failure = folder.run("").failure();
    assert!(text(&failure["seed"]).starts_with("2:"));
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
    folder.shell(&format!("{} --no-diagnosis", text(&failure["replay"]))).exits(1);
    assert_eq!(folder.gainsay("gen --seed 1:6").exits(0).stdout, "1\n7\n");
    folder.gainsay("replay --seed 3:1").exits(2).says("cases come from 2 generators");

    let folder =
        folder.without("gainsay.toml").with("sol.c", c_sum("")).with("v.ctd", script(1, ""));
    let flags = "--gen one.py --gen any.py --corpus other";
    assert_eq!(number(&folder.run(flags).passes()["cases"]), 200);
    folder
        .run(&format!("{flags} --validator v.ctd"))
        .blames("the generator any.py printed an invalid");
}

#[test]
fn a_reported_input_has_passed_every_validator() {
    let folder = Folder::solving(BUG).with("no-ones.ctd", script(30, "ASSERT(a[i] > 1)")).with(
        "long.c",
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); return n == 3; }",
    );
    let flags = "--validator long.c --validator no-ones.ctd";
    assert_eq!(folder.finds(flags), found("wrong-answer", "4\n2 2 2 2\n"));
    folder.write("1.txt", "2\n5 1\n");
    let refusal = "line 2, column 4: an assertion fails (line 2 of the script)";
    folder.gainsay(&format!("validate {flags} --input 1.txt")).exits(1).says(refusal);
    folder.write("no-ones.ctd", "\nREP(2) SPACE");
    folder.run(flags).blames("no-ones.ctd: line 2: this `REP` has no `END`");
}

#[test]
fn a_statement_gives_a_draft_that_can_be_kept() {
    let folder = package(BUG).with("problem_statement/problem.en.tex", STATEMENT);
    let (failure, input) = kill(&folder, "");
    assert_eq!(input, LEAST);
    assert!(text(&failure["replay"]).contains("--seed"));
    folder.shell(&format!("{} --no-diagnosis", text(&failure["replay"]))).says("wrong answer");
    let draft = folder.read("corpus/draft.spec");
    assert!(draft.contains("from the statement") && draft.contains("1 <= n <= 30"), "{draft}");
    assert_eq!(kill(&folder, "--where n>=5 --corpus other").1, "5\n1 1 1 1 1\n");
    folder.run("--exhaustive").blames("needs an input.spec");

    folder.gainsay("init").exits(0).says("1 <= n <= 30");
    assert!(folder.read("input.spec").contains("1 <= n <= 30") && !folder.path("sol.cpp").exists());
    assert_eq!(folder.run("").exits(0).report()["tasks"][0]["spec"], "input.spec");
}

#[test]
fn a_draft_that_is_far_too_wide_blames_nobody() {
    requires!("python3");
    // One validator crashes on what the statement leaves unsaid, as both accepted solutions do.
    let strict = "input()\nfor x in input().split(): [0][int(x) % 10]\nexit(42)";
    let fussy = c_sum("for (int i = 0; i < n; i++) if (a[i] % 10) abort();");
    let folder = package("s += n >= 3 && a[0] > a[1];")
        .with("problem_statement/problem.en.tex", STATEMENT)
        .with("input_validators/tens.py", strict)
        .with("submissions/accepted/sum.c", &fussy)
        .with("submissions/accepted/twin.c", &fussy);
    assert_eq!(kill(&folder, "--cases 100").1, "3\n20 10 10\n");
}

#[test]
fn a_draft_that_is_too_narrow_refuses_no_test() {
    let long = format!("40\n{}\n", ["7"; 40].join(" "));
    let folder = package("s += n > 35;")
        .with("problem_statement/problem.en.tex", STATEMENT)
        .with("input_validators/format.ctd", script(50, ""))
        .with("corpus/long.in", long);
    assert_eq!(kill(&folder, "--cases 20").1, format!("36\n{}\n", ["1"; 36].join(" ")));
}

#[test]
fn tests_that_no_spec_can_describe_are_edited_and_shrunk_as_text() {
    let lines = r#"INT(1, 20, n) NEWLINE REP(n) REGEX("(\1[a-z] )*-> [a-z]") NEWLINE END"#;
    let counter = |bug: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ int c, k = 0; while ((c = getchar()) > 0) k += c == '>';\n\
             printf(\"%d\", k{bug}); }}"
        )
    };
    let folder = package("")
        .with("data/sample/1.in", "3\n-> a\n\x01a \x01b -> a\n\x01c -> a\n")
        .with("data/sample/1.ans", "3\n")
        .with("input_validators/format.ctd", lines)
        .with("submissions/accepted/sum.c", counter(""))
        .with("submissions/wrong_answer/off.c", counter(" + (k > 3)"));
    let (_, input) = kill(&folder, "--cases 50");
    assert!(
        input.starts_with("4\n") && input.len() <= "4\n".len() + 4 * "\x01a -> a\n".len(),
        "{input}"
    );
    assert!(!folder.path("corpus/draft.spec").exists());
}

#[test]
fn a_validator_that_cannot_be_run_is_named_beside_each_input() {
    let folder =
        package(BUG).with("input_validators/more.viva", "<n>;").with("input_validators/bad.c", "{");
    let (failure, input) = kill(&folder, "");
    assert_eq!(input, LEAST);
    assert!(
        ["may be invalid", "more.viva", "bad.c"]
            .iter()
            .all(|it| text(&failure["note"]).contains(it))
    );

    // With no validator at all, nothing is made up.
    let run = folder.without("input_validators/format.ctd").run("--corpus other");
    assert_eq!(
        number(
            &run.says("no validator that runs").exits(1).report()["tasks"][0]["solutions"][1]["cases"]
        ),
        0
    );
}

#[test]
fn a_packages_generator_gets_new_seeds_and_may_fail_on_them() {
    let generator = |body: &str| {
        format!(
            "#include <cstdio>\n#include <cstdlib>\nint main(int, char** v) {{ int s = atoi(v[1]); {body} }}"
        )
    };
    let info = "timelimit = 2.0\n[[solutions]]\nname = 'off.cpp'\nexpect = 'WA'\n\
                [[tests]]\nname = 'picky.cpp'\nnumber = 1\n[[tests]]\nname = 'some.cpp'\nnumber = 1\n";
    let checker = "#include <cstdio>\nint main(int, char** v) { int a = 0, b = 1;
        fscanf(fopen(v[2], \"r\"), \"%d\", &a); fscanf(fopen(v[3], \"r\"), \"%d\", &b); return a != b; }";
    let folder = Folder::empty()
        .with("info.toml", info)
        .with("gen/picky.cpp", generator("if (s) abort(); puts(\"1\\n5\");"))
        .with("gen/some.cpp", generator("puts(s ? \"6\\n9 8 7 6 5 4\" : \"1\\n4\");"))
        .with("checker.cpp", checker)
        .with("verifier.cpp", "")
        .with("format.ctd", script(30, ""))
        .with("sol/correct.cpp", c_sum(""))
        .with("sol/off.cpp", c_sum(BUG));
    requires!("g++");
    assert_eq!(kill(&folder, "--validator format.ctd --cases 1").1, LEAST);
    // Neither has a second new case, and so a search for more comes to an end.
    assert_eq!(kill(&folder, "--validator format.ctd --corpus other --cases 50").1, LEAST);
}
