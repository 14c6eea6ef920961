//! A failure shows its cause, and a command that can be pasted.

use crate::folder::{BUG, Folder, SPEC, c_sum, text};

#[test]
fn an_overflow_in_the_oracle_is_named_beside_the_wrong_answer() {
    let oracle = c_sum("volatile int big = 2147483645; big = big + n;\n    s += big < 0;");
    let folder = Folder::solving("").with("brute.c", oracle);
    let failure = folder.gainsay("run --seed 1 --jobs 1 --json").failure();
    let diagnosis = text(&failure["diagnosis"]);
    assert!(
        diagnosis.starts_with("in the oracle brute.c") && diagnosis.contains("brute.c:10"),
        "{diagnosis}"
    );
}

#[test]
fn a_java_exception_is_shown_by_its_first_line_and_the_users_own_frame() {
    requires!("javac");
    for (body, shown) in [
        (
            "new java.io.FileReader(\"task.in\");",
            ["FileNotFoundException: task.in", "--input-file"],
        ),
        ("main(a);", ["StackOverflowError", "Main.java:1"]),
    ] {
        let source = format!(
            "public class Main {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
        );
        let run =
            Folder::sum().with("Main.java", source).run("--no-shrink --timeout 1m --stack 1M");
        run.exits(1).says(shown[0]).says(shown[1]).says("at Main.main");
    }
}

#[test]
fn a_difference_that_only_a_checker_sees_is_put_into_words() {
    let checker = "#include <stdio.h>
int main(int n, char **v) { FILE *f = fopen(v[2], \"r\"); fseek(f, -1, SEEK_END); return fgetc(f) != 10; }";
    let folder = Folder::solving("printf(\"%lld\", s); return 0;").with("checker.c", checker);
    folder.run("").exits(1).says("expected a line break, got the end of the output");
}

#[test]
fn the_printed_command_and_path_work_in_a_folder_of_any_name() {
    for (name, is_plain) in [("cafe\u{301}", true), ("हिन्दी", true), ("a\u{a0}b\u{202e}", false)]
    {
        let folder = Folder::empty()
            .with(&format!("{name}/input.spec"), SPEC)
            .with(&format!("{name}/sol.c"), c_sum(BUG))
            .with(&format!("{name}/brute.c"), c_sum(""));
        let run =
            folder.gainsay(&format!("run '{name}' --seed 1 --no-shrink --no-diagnosis")).exits(1);
        let fact =
            |label| run.stdout.lines().find_map(|line| line.strip_prefix(label)).unwrap().trim();
        folder.shell(&format!("{} --no-diagnosis", fact("  replay"))).exits(1);
        assert_eq!(folder.path(fact("  saved")).exists(), is_plain);
    }
}
