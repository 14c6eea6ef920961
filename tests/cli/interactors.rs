//! The jury's answer in an interactive task, from each kind of oracle.

use crate::folder::{Folder, found, number, text};

fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>
#define say(n) (printf(\"%d\\n\", n), fflush(stdout))
int from(FILE *file) {{ int n; return fscanf(file, \"%d\", &n) == 1 ? n : -1; }}
int main(int count, char **words) {{
#define file(at) from(fopen(words[at], \"r\"))
    int n = 0;
    {body}
}}\n"
    )
}

/// It tells the solution 100 more than the input, and writes down the reply.
const RECORDER: &str = r#"say(file(1) + 100); fprintf(fopen(words[2], "w"), "%d\n", from(stdin));"#;
const SAME: &str = "return file(2) != file(3);";
const PLAYER: &str = "say(2 * (from(stdin) - 100));";
const READER: &str = "say(2 * from(stdin));";
const WRONG: &str = "n = from(stdin) - 100; say(2 * n + (n >= 5));";

fn doubling(interactor: &str, oracle: &str) -> Folder {
    Folder::empty()
        .with("input.spec", "n | 1 <= n <= 200\n")
        .with("interactor.c", c(interactor))
        .with("brute.c", c(oracle))
        .with("sol.c", c(PLAYER))
}

/// Each solution runs alone, so that neither teaches gainsay anything for the other.
#[track_caller]
fn tells_right_from_wrong(folder: Folder) {
    assert_eq!(number(&folder.run("--cases 30").passes()["cases"]), 30);
    let folder = folder.with("sol.c", c(WRONG));
    assert_eq!(folder.finds("--cases 30"), found("wrong-answer", "5\n"));
    assert_eq!(folder.gainsay("replay --json --no-diagnosis").failure()["verdict"], "wrong-answer");
    folder.write("sol.c", c(PLAYER));
    folder.gainsay("replay").exits(0);
}

#[test]
fn the_checker_gets_the_answer_of_an_oracle_that_reads_the_input() {
    let waits_for_more = "n = from(stdin); from(stdin); say(2 * n);";
    for oracle in [READER, waits_for_more] {
        tells_right_from_wrong(doubling(RECORDER, oracle).with("check.c", c(SAME)));
    }
}

#[test]
fn the_checker_gets_the_result_of_an_oracle_that_plays() {
    // What each does when it is given the input: print nonsense, crash, hang, print nothing.
    for astray in ["", "abort();", "pause();", "return 0;"] {
        let oracle = format!("n = from(stdin); if (n < 100) {{ {astray} }} say(2 * (n - 100));");
        tells_right_from_wrong(doubling(RECORDER, &oracle).with("check.c", c(SAME)));
    }
}

#[test]
fn the_interactor_gets_the_answer_as_its_third_argument() {
    let interactor = "if (count != 4) return 3; say(file(1) + 100); return from(stdin) != file(3);";
    tells_right_from_wrong(doubling(interactor, READER));
}

#[test]
fn an_oracle_that_nothing_needs_is_never_in_the_way() {
    let interactor = "say(file(1) + 100); return from(stdin) != 2 * file(1);";
    let rejected = "if (from(stdin) < 100) abort(); say(0);";
    for oracle in [PLAYER, rejected] {
        tells_right_from_wrong(doubling(interactor, oracle));
    }
    for oracle in ["abort();", "pause();", "not C"] {
        let report = doubling(interactor, oracle).run("--cases 30").passes();
        assert_eq!(number(&report["cases"]), 30);
    }
}

#[test]
fn a_missing_answer_never_blames_the_solution() {
    let oracle = |at_large: &str| format!("n = from(stdin); if (n >= 9) {at_large}; say(2 * n);");
    let folder = doubling(RECORDER, &oracle("abort()")).with("check.c", c(SAME));
    folder.run("").blames("the oracle brute.c was killed by SIGABRT");
    let slow = folder.with("brute.c", c(&oracle("pause()")));
    let report = slow.run("--cases 20 --oracle-timeout 200ms").report();
    assert!(report["failures"][0].is_null(), "{report:#}");
}

#[test]
fn a_result_that_no_checker_reads_gets_a_warning() {
    let report = doubling(RECORDER, READER).with("sol.c", c(WRONG)).run("--cases 30").report();
    let mut warnings = report["warnings"].as_array().unwrap().iter();
    assert!(warnings.any(|it| text(it).contains("a result that no checker reads")), "{report:#}");
}

#[test]
fn a_checker_that_accepts_nothing_without_an_oracle_gets_a_warning() {
    let folder = doubling(RECORDER, READER).without("brute.c");
    let folder = folder.with("check.c", c(SAME));
    folder.run("").exits(1).says("it may need an oracle");
    folder.write("check.c", c("return file(2) != 2 * file(1);"));
    folder.write("sol.c", c(WRONG));
    assert!(!folder.run("").exits(1).stdout.contains("it may need an oracle"));
}

#[test]
fn an_interactors_score_is_held_against_that_of_the_oracles_dialogue() {
    let interactor = r#"say(file(1) + 100);
        fprintf(stderr, "points %d\n", from(stdin) == 2 * file(1) ? 10 : 1); return 7;"#;
    tells_right_from_wrong(doubling(interactor, PLAYER));
}
