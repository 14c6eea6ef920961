//! `gainsay init --statement`.

use crate::folder::{Folder, found};

const PAGE: &str = include_str!("../statements/codeforces.html");
const COPIED: &str = include_str!("../statements/copied.txt");

/// Kadane's algorithm, which is right if it starts from the least number, and wrong from 0.
fn heaviest_run(start: &str) -> String {
    format!(
        "#include <stdio.h>
int main() {{
    int t, n;
    for (scanf(\"%d\", &t); t--;) {{
        long long best = {start}, run = 0, w;
        for (scanf(\"%d\", &n); n--;) {{
            scanf(\"%lld\", &w);
            run = (run > 0 ? run : 0) + w;
            if (run > best) best = run;
        }}
        printf(\"%lld\\n\", best);
    }}
}}\n"
    )
}

fn with_programs(solution: &str, oracle: &str) -> Folder {
    let folder = Folder::empty().with("page.html", PAGE);
    folder.with(solution, heaviest_run("0")).with(oracle, heaviest_run("-1000000000"))
}

#[test]
fn two_commands_lead_from_a_statement_to_a_shrunk_counterexample() {
    let folder = with_programs("sol.c", "brute.c");
    let init = folder.gainsay("init --statement page.html").exits(0);
    assert!(!init.stdout.contains("note:"), "{}", init.stdout);
    assert_eq!(folder.read("sample_1.ans"), "5\n7\n");
    assert_eq!(folder.read("gainsay.toml"), "timeout = \"1.5s\"\nmemory = \"256M\"\n");
    assert_eq!(folder.finds(""), found("wrong-answer", "1\n1\n-1\n"));
}

#[test]
fn a_source_gets_files_of_its_own_beside_other_problems() {
    let folder =
        with_programs("B.c", "B_brute.c").with("A.c", "").with("input.spec", "x | x == 1\n");
    folder
        .gainsay("init B.c --statement page.html")
        .exits(0)
        .says("kept B_brute.c")
        .says("run B.c`");
    assert!(["B.spec", "B_1.in", "B.gainsay.toml"].iter().all(|name| folder.path(name).exists()));
    assert_eq!(folder.finds("B.c"), found("wrong-answer", "1\n1\n-1\n"));
}

#[test]
fn a_source_that_is_not_there_yet_is_started() {
    let folder = Folder::empty().with("page.html", PAGE);
    folder
        .shell("gainsay init round/B.c --statement - < page.html")
        .exits(0)
        .says("wrote round/B_brute.c");
    assert!(folder.read("round/B.c").contains("scanf"));
    folder.gainsay("validate round/B.c --strict --input round/B_1.in").exits(0);
}

#[test]
fn every_format_gives_a_spec_with_nothing_to_correct() {
    for (statement, refused, settings) in [
        (include_str!("../statements/atcoder.html"), "1\n1001\n", "compare = \"float:1e-6\"\n"),
        (include_str!("../statements/polygon.tex"), "1 2\n.x\n", "ignore_case = true\n"),
        (include_str!("../statements/queries.md"), "3 1\n2 3 2\n", ""),
    ] {
        let folder = Folder::empty().with("statement", statement).with("refused", refused);
        let init =
            folder.gainsay("init --statement statement --language c").exits(0).says(settings);
        assert!(!init.stdout.contains("note:"), "{}", init.stdout);
        folder.gainsay("validate --strict --input sample_1.in").exits(0);
        folder.gainsay("validate --input refused").exits(1);
    }
}

#[test]
fn a_page_as_windows_saves_it_gives_the_same_files() {
    let units = ["\u{feff}", &PAGE.replace('\n', "\r\n")].concat();
    let wide = Vec::from_iter(units.encode_utf16().flat_map(u16::to_le_bytes));
    let folder = Folder::empty().with("page.html", PAGE).with("wide.html", wide);
    folder.gainsay("init a --statement page.html").exits(0);
    folder.gainsay("init b --statement wide.html").exits(0);
    for name in ["input.spec", "sample_1.in", "sample_1.ans", "gainsay.toml"] {
        assert_eq!(folder.read(&format!("a/{name}")), folder.read(&format!("b/{name}")));
    }
}

#[test]
fn nothing_is_overwritten_and_what_is_left_out_is_said() {
    let files = [("input.spec", "x | x == 1\n"), ("sample_1.in", "1\n"), ("gainsay.toml", "\n")];
    let folder = with_programs("sol.c", "brute.c");
    files.iter().for_each(|(name, text)| folder.write(name, text));
    let init = folder.gainsay("init --statement page.html").exits(0).says("spec is not saved");
    init.says("sample 1 is not saved").says("these are not set:\n  timeout = \"1.5s\"");
    assert!(files.iter().all(|(name, text)| folder.read(name) == *text));
    assert!(!folder.path("sample_1.ans").exists());
}

#[test]
fn what_is_left_for_the_user_is_said() {
    let riddle =
        PAGE.replace("<p>The sum of", "<p>No three crates weigh a prime in all. The sum of");
    let dialogue = PAGE.replace("<p>Find the", "<p>This is an interactive problem. Find the");
    for (statement, note) in [
        (COPIED, "marked `# guessed`"),
        (COPIED, "allows several answers"),
        (&riddle, "1 line marked `# unread:`"),
        (&dialogue, "is interactive"),
    ] {
        Folder::empty()
            .with("text", statement)
            .gainsay("init --statement text")
            .exits(0)
            .says(note);
    }
}

#[test]
fn a_file_that_is_no_statement_leaves_nothing_behind() {
    let folder = Folder::empty().with("a.pdf", "%PDF-1.5").with("list", "Eggs and milk.\n");
    for (file, cause) in [
        ("missing.html", "cannot read missing.html"),
        ("a.pdf", "a.pdf: a PDF cannot be read"),
        ("list", "list: "),
        ("/dev/zero", "at most 8 MiB"),
    ] {
        folder.gainsay(&format!("init new --statement {file}")).exits(2).says(cause);
        assert!(!folder.path("new").exists());
    }
}
