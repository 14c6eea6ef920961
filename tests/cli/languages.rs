//! Graders, and languages that need no configuration.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::folder::{BUG, Folder, LEAST, c_sum, found, text};

/// Enough for a loaded machine to take a deep stack, or to fill a heap.
const PATIENT: &str = "--timeout 60s";

fn go_sum(extra: &str) -> String {
    format!(
        "package main
import \"fmt\"
var kept [][]byte
func depth(n int) int {{ if n == 0 {{ return 0 }}; return depth(n-1) + 1 }}
func main() {{
    var n, s int
    fmt.Scan(&n)
    a := make([]int, n)
    for i := range a {{ fmt.Scan(&a[i]); s += a[i] }}
    {extra}
    fmt.Println(s)
}}\n"
    )
}

fn js_sum(extra: &str) -> String {
    format!(
        "const [n, ...a] = require('fs').readFileSync('/dev/stdin', 'utf8').trim().split(/\\s+/).map(Number);
const depth = n => n ? depth(n - 1) + 1 : 0, kept = [];
let s = a.reduce((x, y) => x + y);
{extra}
console.log(s);\n"
    )
}

/// The failure, if any, on an array of one element, by which a program chooses what to do.
fn failure_on(folder: &Folder, element: u32, flags: &str) -> Value {
    folder.write("one.txt", format!("1\n{element}\n"));
    let run = folder.gainsay(&format!("replay --json --input one.txt {PATIENT} {flags}"));
    assert_ne!(run.status, Some(2), "{}", run.stderr);
    run.report()["failures"][0].clone()
}

fn way_of(report: &Value) -> &str {
    text(&report["tasks"][0]["programs"][0]["way"])
}

#[test]
fn go_is_built_with_the_packages_of_its_module() {
    requires!("go");
    let solution = go_sum("s += lib.Error(n)").replace("\"fmt\"", "(\"fmt\"; \"mine/lib\")");
    let library = |code| format!("package lib\nfunc Error(n int) int {{ {code}; return 0 }}");
    let folder = (Folder::sum().with("go.mod", "module mine\ngo 1.16\n"))
        .with("sol.go", solution)
        .with("lib/lib.go", library(""));
    folder.run("--cases 20").passes();
    folder.write("lib/lib.go", library("if n >= 3 { return 1 }"));
    assert_eq!(folder.finds(""), found("wrong-answer", LEAST));
    folder.write("lib/more.go", "package lib\nvar x int = missing");
    folder.run("").blames("sol.go does not compile").says("missing");
    folder.with("a_test.go", go_sum("")).run("--solution a_test.go").blames("rename a_test.go");
}

#[test]
fn go_breaks_a_limit_only_by_what_it_uses() {
    requires!("go");
    let folder = Folder::sum().with(
        "sol.go",
        go_sum(
            "block := func() []byte { b := make([]byte, 1<<20); for i := 0; i < len(b); i += 4096 { b[i] = 1 }; return b }
            switch s {
            case 1: s = depth(3000000) / 3000000
            case 2: for i := 0; i < 150; i++ { kept = append(kept, block()) }
                    for i := 0; i < 600; i++ { kept[0] = block() }
            case 3: for { kept = append(kept, block()) }
            case 4: s = depth(9) + a[s]
            }",
        ),
    );
    assert_eq!(failure_on(&folder, 1, ""), Value::Null);
    assert_eq!(failure_on(&folder, 2, "--memory 280M"), Value::Null);
    assert_eq!(failure_on(&folder, 3, "--memory 64M")["verdict"], "memory-limit");
    let crash = failure_on(&folder, 4, "");
    let words = text(&crash["stderr"]["text"]);
    assert!(
        words.starts_with("panic: runtime error: index") && words.contains("sol.go:"),
        "{words}"
    );
}

#[test]
fn javascript_is_tested_and_its_modules_are_part_of_it() {
    requires!("node");
    let folder = Folder::sum()
        .with("sol.js", js_sum("s += require('./lib/error')(n);"))
        .with("lib/error.js", "module.exports = n => 0;");
    let run = "FORCE_COLOR=1 gainsay run --json --cases 3 -j1 --timeout 60s";
    let fingerprint = || folder.shell(run).passes()["tasks"][0]["fingerprint"].clone();
    let before = fingerprint();
    folder.write("lib/error.js", "module.exports = n => n - n;");
    assert_ne!(fingerprint(), before);
    folder.write("lib/error.js", "module.exports = n => 1;");
    assert_eq!(failure_on(&folder, 1, "")["verdict"], "wrong-answer");
    folder.write("sol.js", "let missing = (");
    folder.run("").blames("sol.js does not compile");
}

#[test]
fn javascript_breaks_a_limit_only_by_what_it_uses() {
    requires!("node");
    let extra = "if (s == 1) s = depth(1e6) / 1e6;
        if (s == 2) for (let i = 0; i < 2000; i++) kept[i % 100] = Array(2e4).fill(i);
        if (s == 3) for (;;) kept.push(Array(1e4).fill(0.5));
        if (s == 4) depth(-1);";
    let folder = Folder::sum().with("sol.js", js_sum(extra));
    assert_eq!(failure_on(&folder, 1, ""), Value::Null);
    assert_eq!(failure_on(&folder, 2, "--memory 48M"), Value::Null);
    assert_eq!(failure_on(&folder, 3, "--memory 48M")["verdict"], "memory-limit");
    let crash = failure_on(&folder, 4, "--stack 8M");
    let words = text(&crash["stderr"]["text"]);
    assert!(words.contains("RangeError") && words.contains("at depth"), "{words}");
}

/// One source, as the compiler is slow.
#[test]
fn kotlin_runs_in_a_warm_jvm_that_forgets_unread_input() {
    requires!("kotlinc", "javac");
    let solution = "fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1
        fun main() {
            val n = readLine()!!.toInt()
            val a = readLine()!!.split(\" \").map { it.toInt() }
            require(a[0] < 100)
            val error = if (a[0] == 99) depth(1000000) - 1000000 else 10 / (a[0] - 98) * 0
            println(a.sum() + error + if (n >= 3) 1 else 0)
            kotlin.system.exitProcess(0)
        }";
    let folder = Folder::sum()
        .with("input.spec", "n | 1 <= n <= 30\na[n] | 1 <= a <= 100\nunread | 5 <= unread <= 9\n")
        .with("sol 1.kt", solution);
    let report = folder.run(&format!("{PATIENT} --where 'n <= 2; a <= 90'")).passes();
    assert_eq!(way_of(&report), "warm JVM", "{report:#}");
    let flags = format!("{PATIENT} --where 'a <= 90'");
    assert_eq!(folder.finds(&flags), found("wrong-answer", &format!("{LEAST}5\n")));

    let folder = folder.without("input.spec");
    assert_eq!(failure_on(&folder, 99, ""), Value::Null);
    let validate = |input: &str| {
        folder.write("one.txt", input);
        folder.gainsay("validate --validator 'sol 1.kt' --input one.txt")
    };
    validate("1\n100\n").exits(1).says("Failed requirement");
    validate("1\n98\n").exits(2).says("ArithmeticException");
}

#[test]
fn a_checker_or_validator_that_breaks_in_go_or_javascript_blames_no_input() {
    requires!("go", "node");
    let programs = [
        ("v.go", go_sum("if s == 1 { panic(\"no\") }; s = a[s]")),
        ("v.js", js_sum("require('assert')(s != 1); a[s].x;")),
    ];
    for (name, source) in programs {
        let folder = Folder::empty().with(name, source).with("1", "1 1\n").with("2", "1 2\n");
        folder.gainsay(&format!("validate --validator {name} --input 1")).exits(1);
        folder.gainsay(&format!("validate --validator {name} --input 2")).exits(2).says("its own");
    }
    // A panic has the status of testlib's presentation error.
    let folder = Folder::solving("").with("checker.go", go_sum("s = a[s]"));
    folder.run("").blames("the checker checker.go");
}

#[test]
fn a_missing_tool_is_named() {
    for (name, tool) in [("sol.go", "go"), ("sol.kt", "kotlinc"), ("sol.js", "node")] {
        let folder = Folder::empty().with("input.spec", "n | 1 <= n <= 9").with(name, "");
        let run = folder.command("run --no-oracle").env("PATH", "").output().unwrap();
        crate::folder::Run::from(run).exits(2).says(&format!("`{tool}` was not found: install it"));
    }
}

#[test]
fn strays_and_scripts_in_those_languages_change_nothing() {
    let strays = ["brute.js", "sol.go", "Main.kt"];
    let folder = strays.iter().fold(Folder::solving(BUG), |it, name| it.with(name, "not code"));
    assert_eq!(folder.finds(""), found("wrong-answer", LEAST));

    let folder = folder.without("brute.c").without("corpus");
    folder.write("brute.js", "#!/bin/sh\nread n; read a; echo $(($(echo $a | tr ' ' +)))");
    fs::set_permissions(folder.path("brute.js"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(folder.finds(""), found("wrong-answer", LEAST));
}

#[test]
fn a_languages_table_still_replaces_the_built_in_commands() {
    let folder = Folder::sum().with("sol.go", c_sum(BUG)).with(
        "gainsay.toml",
        "[languages.go]\nextensions = ['go']\ncompile = 'cc -x c -o {binary} {source}'",
    );
    assert_eq!(folder.finds(""), found("wrong-answer", LEAST));
}

const GRADER: &str = "#include <stdio.h>\n#include \"sum.h\"
int a[100];
int main() {
    int n;
    scanf(\"%d\", &n);
    for (int i = 0; i < n; i++) scanf(\"%d\", a + i);
    printf(\"%d\\n\", sum(n, a) + ERROR);
}";

fn function(extra: &str) -> String {
    format!(
        "int sum(int n, int *a) {{ int s = 0; for (int i = 0; i < n; i++) s += a[i];\n{extra}\nreturn s; }}"
    )
}

fn graded(extension: &str) -> Folder {
    (Folder::sum().with(&format!("grader.{extension}"), GRADER))
        .with("sum.h", "int sum(int n, int *a);\n#define ERROR 0")
        .with(&format!("sol.{extension}"), function(""))
}

#[test]
fn a_grader_is_linked_into_programs_with_no_main_and_editing_it_rebuilds() {
    // The oracle has a `main` of its own.
    let folder = graded("c");
    let report = folder.run("").passes();
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert_eq!(way_of(&report), "rewind");
    }
    folder.write("grader.c", GRADER.replace("ERROR", "ERROR + (n >= 3)"));
    assert_eq!(folder.finds(""), found("wrong-answer", LEAST));
    folder.write("sum.h", "int sum(int n, int *a);\n#define ERROR -(n >= 3)");
    folder.run("").passes();
    folder.write("grader.c", "int main() { return missing; }");
    folder.run("").blames("sol.c does not compile").says("grader.c:1");
    folder.without("grader.c").run("").blames("put it beside it as grader.c");
}

#[test]
fn a_graded_cpp_solution_meets_its_oracle_and_the_sanitizers() {
    requires!("g++");
    let folder = graded("cpp").without("brute.c").with("brute.cpp", function(""));
    let folder = folder.with("sol.cpp", function("int b[3]; b[n] = s; s = b[n];"));
    let failure = folder.run("--sanitize").failure();
    assert!(text(&failure["diagnosis"]).contains("at sol.cpp:2"), "{failure:#}");
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
}

#[test]
fn a_compile_line_gets_no_grader() {
    let line = |rest| format!("languages.c.compile = 'cc -o {{binary}} {{source}} {rest}'");
    let folder = graded("c").with("brute.c", function("")).with("gainsay.toml", line(""));
    folder.run("").blames("does not compile");
    folder.with("gainsay.toml", line("grader.c")).run("--cases 5").passes();
}
