//! Small packages in each format, run as they are.

use std::collections::BTreeSet;

use crate::folder::{BUG, Folder, Run, c_sum, text};

const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
const FEW: &str = "--cases 40 --no-shrink";

/// It takes arrays of up to `most` numbers.
fn validator(most: &str, status: i32) -> String {
    format!(
        "import sys\nn, a = int(input()), list(map(int, input().split()))\n\
         assert 1 <= n == len(a) <= {most} and all(1 <= x <= 100 for x in a)\nsys.exit({status})\n"
    )
}

fn kattis(problem: &str) -> Folder {
    Folder::empty()
        .with("problem.yaml", problem)
        .with("data/sample/1.in", "2\n1 2\n")
        .with("data/sample/1.ans", "3\n")
        .with("data/secret/1.in", "3\n5 6 70\n")
        .with("data/secret/1.ans", "81\n")
        .with("input_validators/check.py", validator("9", 42))
        .with("submissions/accepted/sum.py", SUM)
}

/// Each solution's file and the verdict that it got, with a `!` if that was not expected.
fn table(run: Run) -> Vec<String> {
    let row = |row: &serde_json::Value| {
        let name = text(&row["name"]).rsplit('/').next().unwrap();
        let mark = if row["as_expected"] == true { "" } else { "!" };
        format!("{name} {}{mark}", row["verdict"].as_str().unwrap_or("none"))
    };
    let report = run.report();
    let mut rows =
        Vec::from_iter(report["tasks"][0]["solutions"].as_array().unwrap().iter().map(row));
    rows.sort();
    rows
}

/// Runs a package, and sees that nothing but `corpus/` is added to it.
fn run_cleanly(folder: &Folder, flags: &str) -> Run {
    let files = || {
        let listing = folder.shell("find . -name corpus -prune -o -print").stdout;
        BTreeSet::from_iter(listing.lines().map(str::to_owned))
    };
    let (before, run) = (files(), folder.run(&format!("{FEW} {flags}")));
    assert_eq!(files(), before);
    run
}

#[test]
fn a_legacy_package_runs_with_its_tolerance_and_a_derived_time_limit() {
    requires!("python3");
    let folder = kattis("validator_flags: float_absolute_tolerance 0.5\n")
        .with(
            "submissions/accepted/near.py",
            format!("import random\n{}", SUM.replace("))))", "))) + .25)")),
        )
        .with("submissions/accepted/random.py", SUM)
        .with("submissions/accepted/parts/main.c", "int add(void);\nint main() { return add(); }")
        .with(
            "submissions/accepted/parts/add.c",
            c_sum("").replace("main", "add").replace("s);\n}", "s); return 0; }"),
        )
        .with("submissions/wrong_answer/off.c", c_sum(BUG))
        .with("submissions/run_time_error/stops.py", format!("{SUM}exit(3)"));
    let run = run_cleanly(&folder, "").exits(0).says("states no time limit");
    assert_eq!(
        table(run),
        [
            "near.py accepted",
            "off.c wrong-answer",
            "parts accepted",
            "random.py accepted",
            "stops.py crash",
            "sum.py accepted"
        ]
    );
}

#[test]
fn a_solution_that_cannot_be_run_is_named_and_never_passed() {
    requires!("python3");
    let folder = kattis("limits: {time_limit: 2}")
        .with("submissions/accepted/broken.c", "int main( {")
        .with("submissions/accepted/lazy.hs", "main = pure ()")
        .with("submissions/accepted/old.py", "#!/usr/bin/env python2\nprint 3\n")
        .with("gainsay.toml", "[languages.python2]\ncompiler = 'no-python2'");
    let run = folder.run(FEW).exits(2).says("`.hs` files").says("`no-python2` was not found");
    let rows = ["broken.c none!", "lazy.hs none!", "old.py none!", "sum.py accepted"];
    assert_eq!(table(run.says("does not compile")), rows);
    let run = folder.run(&format!("{FEW} --skip '*.{{c,hs}}' --skip old.py"));
    assert_eq!(table(run.exits(0).says("leaves out 3 solutions")), rows[3..]);
}

#[test]
fn a_current_package_has_included_files_constants_and_build_scripts() {
    requires!("python3");
    let judge =
        "[ \"$4\" = strict ] || exit 1\n[ \"$(cat)\" = \"$(cat \"$2\")\" ] && exit 42\nexit 43\n";
    let folder = kattis("problem_format_version: 2025-09\nconstants: {most: 9, zero: 0}\n")
        .with("input_validators/check.py", validator("{{most}}", 42))
        .with("data/test_group.yaml", "output_validator_args: [strict]")
        .with("output_validator/build", "cp judge.txt run; chmod +x run\n")
        .with("output_validator/judge.txt", judge)
        .with("include/python3/helper.py", "START = {{zero}}\n")
        .with("include/python3/step.txt", "1")
        .with("submissions/submissions.yaml", "wrong_answer/two: {entrypoint: start.py}")
        .with(
            "submissions/accepted/uses.py",
            format!("from helper import *\n{}", SUM.replace("))))", ")), START))")),
        )
        .with("submissions/wrong_answer/two/start.py", "import rest")
        .with("submissions/wrong_answer/two/rest.py", "print(open('step.txt').read())");
    let rows = table(run_cleanly(&folder, "").exits(0));
    assert_eq!(rows, ["sum.py accepted", "two wrong-answer", "uses.py accepted"]);
}

#[test]
fn an_interactive_package_takes_its_tests_through_two_passes() {
    requires!("python3");
    let judge = "import os, sys\ntext = open(sys.argv[1]).read()\nprint(text, end='', flush=True)\n\
                 if int(input()) != sum(map(int, text.split()[1:])): sys.exit(43)\n\
                 if text != '1\\n0\\n': open(sys.argv[3] + 'nextpass.in', 'w').write('1\\n0\\n')\n\
                 sys.exit(42)\n";
    let folder = kattis("problem_format_version: 2023-07-draft\ntype: [interactive, multi-pass]\n")
        .with("output_validator/judge.py", judge)
        .with("submissions/wrong_answer/second.py", SUM.replace("))))", "))) or 1)"));
    let run = folder.run("--cases 3 --no-shrink").exits(0).says("in pass 2");
    assert_eq!(table(run), ["second.py wrong-answer", "sum.py accepted"]);
}

#[test]
fn a_polygon_package_makes_the_tests_that_it_does_not_store() {
    requires!("python3");
    let xml = r#"<problem><judging><testset name="tests">
        <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" sample="true"/><test method="generated" cmd="gen 7"/></tests>
      </testset></judging>
      <files><executables>
        <executable><source path="files/gen.py" type="python.3"/></executable>
      </executables></files>
      <assets>
        <checker name="std::ncmp.cpp" type="testlib"><source path="files/check.cpp"/></checker>
        <validators><validator><source path="files/val.py" type="python.3"/></validator></validators>
        <solutions>
          <solution tag="main"><source path="solutions/main.c" type="c.gcc"/></solution>
          <solution tag="wrong-answer"><source path="solutions/wa.c" type="c.gcc"/></solution>
        </solutions>
      </assets></problem>"#;
    let on_windows = c_sum("s += BIG; char t[99]; sprintf(t, \"%I64d\", s); s = atoll(t) - BIG;");
    let folder = Folder::empty()
        .with("problem.xml", xml)
        .with("tests/01", "2\r\n1 2\r\n")
        .with("tests/01.a", "3\r\n")
        .with("files/big.h", "#define BIG (1LL << 40)\n")
        .with("files/gen.py", "import sys\nn = int(sys.argv[1])\nprint(n)\nprint(*[9] * n)\n")
        .with("files/val.py", validator("9", 0))
        .with("solutions/main.c", format!("#include \"big.h\"\n{on_windows}"))
        .with("solutions/wa.c", c_sum("s += n == 7;"));
    assert_eq!(table(run_cleanly(&folder, "").exits(0)), ["main.c accepted", "wa.c wrong-answer"]);
}

#[test]
fn a_library_checker_problem_gets_its_parameters_and_common_headers() {
    requires!("g++");
    let info = "timelimit = 2.0\n[params]\nN_MAX = 7\n\
                [[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'full.cpp'\nnumber = 1\n\
                [[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\n\
                [[solutions]]\nname = 'lucky.cpp'\nexpect = 'RE'\n\
                [[solutions]]\nname = 'function.cpp'\nfunction = true\n";
    let program = |params: &str, body: &str| {
        format!("#include \"io.h\"\n#include \"{params}\"\nint main(int, char **v) {{ {body} }}")
    };
    let common =
        "#include <stdio.h>\nint get(FILE *f) { int x = 0; fscanf(f, \"%d\", &x); return x; }";
    let verifier = "int n = get(stdin); if (n < 1 || n > N_MAX) return 3;\
                    while (n--) { int x = get(stdin); if (x < 1 || x > 9) return 3; }";
    let full =
        "printf(\"%lld\\n\", N_MAX); for (int i = N_MAX; i--;) printf(i ? \"1 \" : \"1\\n\");";
    let checker = "return get(fopen(v[2], \"r\")) != get(fopen(v[3], \"r\"));";
    let folder = Folder::empty()
        .with("common/io.h", common)
        .with("math/sum/info.toml", info)
        .with("math/sum/verifier.cpp", program("params.h", verifier))
        .with("math/sum/checker.cpp", program("params.h", checker))
        .with("math/sum/gen/example_00.in", "2\n1 2\n")
        .with("math/sum/gen/full.cpp", program("../params.h", full))
        .with("math/sum/grader/same.h", "long long same(long long);\n")
        .with(
            "math/sum/grader/grader.cpp",
            format!("#include \"same.h\"\n{}", c_sum("s = same(s);")),
        )
        .with(
            "math/sum/sol/function.cpp",
            "#include \"same.h\"\nlong long same(long long s) { return s; }",
        )
        .with("math/sum/sol/correct.cpp", c_sum(""))
        .with("math/sum/sol/lucky.cpp", c_sum("if (n > 7) abort();"))
        .with("math/sum/sol/wa.cpp", c_sum("s += n == 7;"));
    assert_eq!(
        table(run_cleanly(&folder, "math/sum").exits(1)),
        [
            "correct.cpp accepted",
            "function.cpp accepted",
            "lucky.cpp accepted!",
            "wa.cpp wrong-answer"
        ]
    );
}

#[test]
fn a_malformed_package_is_status_2_for_every_command() {
    let folder = kattis("limits:\n  memory: plenty\n");
    for command in ["run", "gen", "replay", "scale"] {
        folder.gainsay(command).exits(2).says("problem.yaml").says("line 2");
    }
}
