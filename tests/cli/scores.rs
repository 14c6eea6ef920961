//! testlib's statuses, and scores in each protocol.

use crate::folder::{BUG, Folder, LEAST, c_sum, found, text};

/// A checker in C, so that it takes the fast paths. `body` sees `out`, `ans` and `say`.
fn checker(body: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
#define say(...) fprintf(stderr, __VA_ARGS__)
int main(int count, char **words) {{
    int out, ans = 0;
    fscanf(fopen(words[2], "r"), "%d", &out);
    fscanf(fopen(words[3], "r"), "%d", &ans);
    {body}
}}"#
    )
}

/// A right solution, and one whose sum is too large.
fn task(body: &str) -> Folder {
    Folder::solving("").with("wrong.c", c_sum(BUG)).with("check.c", checker(body))
}

#[track_caller]
fn only_the_wrong_one_fails(folder: &Folder, flags: &str, words: &str) {
    let failure = folder.run(flags).says("passed sol.c").failure();
    assert!(text(&failure["message"]).contains(words), "{failure:#}");
    assert_eq!(failure["verdict"], "wrong-answer");
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
}

#[test]
fn each_of_testlibs_ways_to_say_wrong_is_a_wrong_answer() {
    let body =
        r#"if (out == ans) return 0; say("%s\n", getenv("WORDS")); return atoi(getenv("STATUS"));"#;
    let folder = Folder::solving(BUG).with("check.c", checker(body));
    let replies = [
        (0, "partially correct (0) "),
        (3, "partially correct (3) close"),
        (7, "partially correct (7) close"),
        (42, "partially correct (42) close"),
        (75, "partially correct (25) under TESTSYS"),
        (7, "points 0.5"),
        (2, "wrong output format"),
        (4, "wrong output format"),
        (5, "wrong answer under EJUDGE"),
        (8, "unexpected eof"),
    ];
    for (at, (status, words)) in replies.into_iter().enumerate() {
        let line =
            format!("gainsay run --json --no-diagnosis --cases 200 --seed 1 -j1 --corpus {at}");
        let failure = folder.shell(&format!("STATUS={status} WORDS='{words}' {line}")).failure();
        assert!(text(&failure["message"]).contains(words.trim()), "{failure:#}");
        assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
    }
}

#[test]
fn a_rare_partial_result_with_status_zero_is_seen_on_every_fast_path() {
    requires!("python3", "javac");
    let java = r#"public class Check {
        static int read(String name) throws Exception {
            return new java.util.Scanner(new java.io.File(name)).nextInt();
        }
        public static void main(String[] words) throws Exception {
            System.err.println(read(words[1]) == read(words[2]) ? "ok" : "partially correct (0)");
        }
    }"#;
    let python = "import sys\nout, ans = [open(name).read() for name in sys.argv[2:]]\n\
                  print('ok' if out == ans else 'partially correct (0)', file=sys.stderr)\n";
    let c = checker(r#"say(out == ans ? "ok\n" : "partially correct (0)\n");"#);
    for (name, source) in [("check.c", &*c), ("check.py", python), ("Check.java", java)] {
        let folder = Folder::solving("s += n == 3 && s == 3;").with(name, source);
        let flags = "--exhaustive --where 'n <= 4; a <= 3'";
        assert_eq!(folder.finds(flags), found("wrong-answer", LEAST), "{name}");
    }
}

#[test]
fn full_marks_are_the_oracles_score_on_the_same_case() {
    let folder = task(r#"say("points %d\n", 2 * ans - out); return 7;"#);
    only_the_wrong_one_fails(
        &folder,
        "",
        "a score of 2, where full marks are 3, the oracle's score",
    );
}

#[test]
fn where_the_oracle_scores_nothing_a_score_is_a_penalty_and_a_warning_says_so() {
    let folder = task(r#"say("points %d\n", out - ans); return 7;"#);
    only_the_wrong_one_fails(&folder, "", "a score of 1, where full marks are 0");
    let folder = folder.without("wrong.c");
    folder.run("").says("a score of 0 on every case").passes();
    assert!(!folder.run("--objective min").exits(0).stdout.contains("full marks"));
    folder.write("check.c", checker(r#"say("points %d\n", out - 1); return 7;"#));
    assert!(!folder.run("").exits(0).stdout.contains("full marks"));
}

#[test]
fn a_score_that_beats_the_oracle_is_wrong_only_if_less_is_better() {
    let folder = task(r#"say("points %d\n", out); return 7;"#);
    folder.run("").blames("beats the full marks").says("--objective min");
    only_the_wrong_one_fails(&folder, "--objective min", "a score of 4, where full marks are 3");
}

#[test]
fn full_marks_can_be_given_and_must_be_if_there_is_no_oracle() {
    let truth = r#"FILE *in = fopen(words[1], "r"); fscanf(in, "%*d");
        ans = 0; for (int a; fscanf(in, "%d", &a) == 1;) ans += a;
        int marks = out == ans ? 100 : 40;"#;
    for (reply, hint) in [
        (r#"say("points %d\n", marks); return 7;"#, "with no oracle full marks are not known"),
        (r#"say("partially correct (%d)\n", marks); return marks;"#, "only if --full-score"),
    ] {
        let folder = task(&format!("{truth} {reply}")).without("brute.c");
        let unsure = folder.run("--corpus other").says(hint);
        assert_ne!(unsure.status, Some(0));
        let folder = folder.with("gainsay.toml", "full_score = 100\n");
        only_the_wrong_one_fails(&folder, "", "40, where full marks are 100, by --full-score");
    }
    task("").run("--full-score nan").exits(2).says("write a number");
}

#[test]
fn points_that_are_no_number_are_the_checkers_fault() {
    let folder = task(r#"say("points points_info=a\n"); return 7;"#);
    folder.run("").blames("gave no number of points");
}
