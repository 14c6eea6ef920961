//! Tasks with several right answers.

use crate::folder::{Folder, text};

/// Each test asks for two different places of an array that hold the same value.
const TESTS: &str = "t | 1 <= t <= 3\nrepeat t\n    n | 1 <= n <= 6\n    a[n] | 1 <= a <= 4\n";

/// A program that does `on_yes` with the places `i < j` of the last such pair.
fn twins(on_yes: &str) -> String {
    format!(
        r#"#include <stdio.h>
int main() {{
    int t, n, a[9];
    for (scanf("%d", &t); t--;) {{
        int i = 0, j = 0;
        scanf("%d", &n);
        for (int y = 1; y <= n && scanf("%d", a + y); y++)
            for (int x = 1; x < y; x++) if (a[x] == a[y]) i = x, j = y;
        if (!i) puts("NO"); else {{ {on_yes} }}
    }}
}}"#
    )
}

const IN_ORDER: &str = r#"printf("YES\n%d %d\n", i, j);"#;
const REVERSED: &str = r#"printf("YES\n%d %d\n", j, i);"#;
const ONLY_YES: &str = r#"puts("YES");"#;

fn folder(oracle: &str, solution: &str) -> Folder {
    let folder = Folder::empty().with("input.spec", TESTS);
    folder.with("brute.c", twins(oracle)).with("sol.c", twins(solution))
}

#[test]
fn only_the_first_token_or_line_is_compared_on_request() {
    let folder = folder(IN_ORDER, REVERSED);
    let one_test = "--where 't == 1'";
    let failure = folder.run(one_test).says("--compare first-line").failure();
    assert!(text(&failure["hint"]).contains("init --checker"));
    for mode in ["first-token", "first-line"] {
        folder.write("sol.c", twins(REVERSED));
        folder.run(&format!("{one_test} --compare {mode}")).passes();
        folder.write("sol.c", twins(r#"puts("NO");"#));
        let failure = folder.run(&format!("{one_test} --compare {mode}")).failure();
        assert!(
            failure["message"] == "line 1: expected `YES`, got `NO`" && failure["hint"].is_null()
        );
    }
}

#[test]
fn rounding_gets_a_hint_that_works() {
    let printing = |format| twins(&format!(r#"printf("{format}\n", i / 3.0);"#));
    let folder = folder("", "").with("brute.c", printing("%.9f")).with("sol.c", printing("%.7f"));
    assert!(text(&folder.run("").failure()["hint"]).ends_with("--compare float:1e-6"));
    folder.run("--compare float:1e-6").passes();
}

/// Takes a starter checker from unwritten to right, in place of whose last resort `check` goes.
fn write_checker(language: &str, name: &str, check: &str) {
    let folder = folder(ONLY_YES, REVERSED);
    folder.gainsay(&format!("init --checker --language {language}")).exits(0).says(name);
    folder.run("").blames("exited with status 3").says("is only a starter");

    let starter = folder.read(name);
    let last_resort = starter.lines().find(|line| line.contains("is only a starter")).unwrap();
    folder.write(name, starter.replace(last_resort.trim(), check));
    let folder = folder.with("1.in", "2\n2\n4 4\n1\n3\n").with("1.ans", "YES\n1 2\nNO\n");
    folder.run("--cases 40").passes();
    let folder = folder.without("1.in");
    for wrong in [ONLY_YES, r#"printf("YES\n%d %d\n", i, i);"#, r#"puts("NO");"#] {
        folder.write("sol.c", twins(wrong));
        assert_eq!(folder.finds("").1, "1\n2\n1 1\n", "{wrong}");
    }
    // An oracle that prints more is held to it.
    let folder = folder.with("sol.c", twins(REVERSED)).with("brute.c", twins(IN_ORDER));
    folder.run("--cases 40").passes();
    folder.with("brute.c", twins(r#"puts("YES 1 1");"#)).run("").blames("exited with status 3");
}

#[test]
fn a_starter_checker_in_c_or_cpp_passes_nothing_until_it_is_written() {
    requires!("g++");
    let check = "int i = integer(text, 1, n), j = integer(text, 1, n); \
                 require(text, i != j && a[i - 1] == a[j - 1], \"no twins\");";
    write_checker("c", "checker.c", check);
    let check = "int i = text.integer(1, n), j = text.integer(1, n); \
                 text.require(i != j && a[i - 1] == a[j - 1], \"no twins\");";
    write_checker("cpp", "checker.cpp", check);
}

#[test]
fn so_does_one_in_rust_python_or_java() {
    requires!("python3", "javac");
    let check = "let [i, j] = [(); 2].map(|()| text.integer(1, n) as usize - 1); \
                 text.require(i != j && a[i] == a[j], \"no twins\");";
    write_checker("rust", "checker.rs", check);
    let check = "i, j = text.integer(1, n), text.integer(1, n); \
                 text.require(i != j and a[i - 1] == a[j - 1], 'no twins')";
    write_checker("python", "checker.py", check);
    let check = "int i = (int) text.integer(1, n), j = (int) text.integer(1, n); \
                 text.require(i != j && a[i - 1] == a[j - 1], \"no twins\");";
    write_checker("java", "Checker.java", check);
}
