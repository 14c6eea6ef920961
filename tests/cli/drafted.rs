//! Shrinking a generator's failures by a spec that is drafted from its cases.

use serde_json::Value;

use crate::folder::{BUG, Folder, GENERATOR, LEAST, SPEC, c_sum, found, number, text};

const ARRAY: &str =
    r#"printf("%d\n", n); while (n--) printf("%d%c", pick(1, 100), n ? ' ' : '\n');"#;

/// A C++ generator whose `body` has `n` and `pick`.
fn generator(n: u32, body: &str) -> String {
    format!(
        "#include <cstdio>\n#include <cstdlib>
int pick(int least, int most) {{ return least + rand() % (most - least + 1); }}
int main(int, char **argv) {{ srand(atoi(argv[1])); int n = {n}; {body} }}\n"
    )
}

fn generated(n: u32, body: &str, bug: &str) -> Folder {
    Folder::solving(bug).without("input.spec").with("gen.cpp", generator(n, body))
}

/// A folder whose two programs differ only in what `FLAW` is.
fn flawed(body: &str, program: &str) -> Folder {
    let source = |flaw| format!("#include <stdio.h>\n#define FLAW {flaw}\n{program}");
    let folder = Folder::empty().with("gen.cpp", generator(30, body));
    folder.with("sol.c", source(1)).with("brute.c", source(0))
}

fn guess(folder: &Folder, failure: &Value) -> String {
    folder.read(text(&failure["guess"]["input_file"]))
}

#[test]
fn with_no_validator_the_small_input_is_shown_as_a_guess() {
    requires!("g++");
    let folder = generated(30, ARRAY, BUG);
    let failure = folder.run("--out out").says("only a guess").failure();
    assert_eq!(guess(&folder, &failure), LEAST);
    let shown = |part: &str| text(&failure["guess"][part]["text"]).trim().to_owned();
    assert_eq!([shown("expected"), shown("output")], ["3", "4"]);
    for report in ["out/report.html", "out/junit.xml"] {
        assert!(folder.read(report).contains("only a guess"), "{report}");
    }

    let own = text(&failure["input_file"]);
    assert_eq!(folder.files("corpus", ".in"), [own]);
    assert!(folder.read(own).starts_with("30\n") && failure["input"]["tokens"] == 31);
    assert_eq!(folder.gainsay("replay --json --no-diagnosis").failure()["input_file"], own);

    let again = folder.run("").failure();
    assert!(again["input_file"] == own && guess(&folder, &again) == LEAST, "{again:#}");
}

#[test]
fn a_validator_makes_the_small_input_the_failure() {
    requires!("g++");
    let validator = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); return n < 4; }";
    let folder = generated(30, ARRAY, BUG);
    folder.run("--corpus earlier").failure();
    folder.write("valid.c", validator);
    for flags in ["", "--corpus earlier"] {
        let failure = folder.run(flags).failure();
        assert_eq!(folder.read(text(&failure["input_file"])), "4\n1 1 1 1\n");
        assert!(failure["guess"].is_null() && failure["note"].is_null(), "{failure:#}");
    }
}

#[test]
fn a_guess_keeps_the_rules_that_every_case_meets() {
    requires!("g++");
    let rising =
        r#"printf("%d\n", n); for (int x = 0; n--;) printf("%d ", x += pick(1, 3)); puts("");"#;
    let folder = generated(30, rising, BUG);
    assert_eq!(guess(&folder, &folder.run("").failure()), "3\n1 2 3\n");
}

#[test]
fn a_tree_comes_back_as_a_least_tree() {
    requires!("g++");
    let tree =
        r#"printf("%d\n", n); for (int v = 2; v <= n; v++) printf("%d %d\n", pick(1, v - 1), v);"#;
    let leaves = r#"int degree[99];
int main() {
    int n, u, v, leaves = 0;
    scanf("%d", &n);
    while (scanf("%d %d", &u, &v) == 2) degree[u]++, degree[v]++;
    for (v = 1; v <= n; v++) leaves += degree[v] == 1 || (FLAW && degree[v] > 3);
    printf("%d\n", leaves);
}"#;
    let folder = flawed(tree, leaves);
    assert_eq!(guess(&folder, &folder.run("").failure()), "5\n1 2\n1 3\n1 4\n1 5\n");
}

#[test]
fn several_tests_come_back_as_the_two_that_matter() {
    requires!("g++");
    let tests = format!(r#"puts("10"); for (int t = 0; t < 10; t++) {{ n = 30; {ARRAY} }}"#);
    let maxima = r#"int main() {
    int t, n, x, best = 0;
    for (scanf("%d", &t); t--; printf("%d\n", best)) {
        if (!FLAW) best = 0;
        for (scanf("%d", &n); n-- && scanf("%d", &x);) best = x > best ? x : best;
    }
}"#;
    let folder = flawed(&tests, maxima);
    assert_eq!(guess(&folder, &folder.run("").failure()), "2\n1\n2\n1\n1\n");
}

#[test]
fn a_huge_case_comes_back_as_small() {
    requires!("g++");
    let folder = generated(200_000, ARRAY, BUG);
    let failure = folder.run("--shrink-time 10m").failure();
    assert!(number(&failure["input"]["tokens"]) == 200_001 && guess(&folder, &failure) == LEAST);
}

#[test]
fn a_python_generator_is_steered_before_anything_is_guessed() {
    requires!("python3");
    let folder = Folder::solving(BUG).without("input.spec").with("gen.py", GENERATOR);
    let failure = folder.run("--corpus varied").failure();
    assert!(folder.read(text(&failure["input_file"])) == LEAST && failure["guess"].is_null());

    folder.write("gen.py", GENERATOR.replace("random.randint(1, 9)", "30"));
    let failure = folder.run("").failure();
    assert_eq!(folder.read(text(&failure["input_file"])), format!("30\n{}1\n", "1 ".repeat(29)));
    assert_eq!(guess(&folder, &failure), LEAST);
}

#[test]
fn a_failure_of_one_of_several_generators_shrinks_once_there_is_a_spec() {
    requires!("cc");
    let folder = Folder::solving(BUG).without("input.spec");
    let folder = folder.with("a.sh", "echo 1; echo 5").with("b.sh", "echo 4; echo 5 6 7 8");
    assert_eq!(folder.finds("--gen 'sh a.sh' --gen 'sh b.sh'").1, "4\n5 6 7 8\n");
    folder.write("input.spec", SPEC);
    assert_eq!(folder.finds(""), found("wrong-answer", LEAST));
}

#[test]
fn a_saved_failure_shrinks_once_there_is_a_spec() {
    requires!("g++");
    let folder = generated(30, ARRAY, BUG);
    assert!(folder.finds("").1.starts_with("30\n"));
    folder.write("input.spec", SPEC);
    assert_eq!(folder.finds(""), found("wrong-answer", LEAST));
    assert_eq!(folder.run("").failure()["shrink_runs"], 0);
    folder.with("sol.c", c_sum("")).run("").passes();
}
