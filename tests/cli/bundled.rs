//! The bundled tasks, from the command line.

use crate::folder::{Folder, found, number, text};

const MOVE_TO_FRONT: &str = r#"#include <stdio.h>
int a[200001], seen[200001];
int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) scanf("%d", a + i);
    for (int i = m - 1; i >= 0 && i >= m - LOOKED_AT; i--)
        if (!seen[a[i]]++) printf("%d ", a[i]);
    for (int item = 1; item <= n; item++)
        if (!seen[item]) printf("%d ", item);
}"#;

#[test]
fn every_listed_task_passes_with_all() {
    let folder = Folder::empty();
    let listed = folder.gainsay("list").exits(0).stdout;
    let report = folder.run("--all --cases 2000 --jobs 2").passes();
    let run: Vec<_> =
        report["tasks"].as_array().unwrap().iter().map(|it| text(&it["name"])).collect();
    assert_eq!(run, ["rotation-column", "move-to-front", "tournament-bribes"]);
    assert!(listed.lines().map(|line| line.split(' ').next().unwrap()).eq(run));
    assert_eq!(report["cases"], 6000);
    folder.run("move-to-frnt").blames("did you mean move-to-front?");
}

#[test]
fn a_users_solution_meets_the_bundled_oracle_and_replays_until_it_is_fixed() {
    let folder = Folder::empty().with("wrong.c", MOVE_TO_FRONT.replace("LOOKED_AT", "n"));
    let failure = folder.run("move-to-front --solution wrong.c --cases 100000").failure();
    assert!(text(&failure["input_file"]).starts_with("corpus/move-to-front/"));
    assert_eq!(folder.read(text(&failure["input_file"])), "3 4\n3 1 1 1\n");

    let replays = [text(&failure["replay"]), "gainsay replay move-to-front --solution wrong.c"];
    for (looked_at, status) in [("n", 1), ("m", 0)] {
        folder.write("wrong.c", MOVE_TO_FRONT.replace("LOOKED_AT", looked_at));
        replays
            .iter()
            .for_each(|it| _ = folder.shell(&format!("{it} --no-diagnosis")).exits(status));
    }
}

#[test]
fn wrong_solutions_to_the_other_tasks_shrink_to_their_least_inputs() {
    requires!("python3");
    let folder = Folder::empty()
        .with("refuses.py", "print('Chybny vstup')\n")
        .with("never_bribes.py", "print(*[0] * int(input().split()[0]))\n");
    assert_eq!(
        folder.finds("rotation-column --solution refuses.py"),
        found("wrong-answer", "1\n0\n\n")
    );
    assert_eq!(
        folder.finds("tournament-bribes --solution never_bribes.py"),
        found("wrong-answer", "2 1\n2\n")
    );
}

#[test]
fn an_exhaustive_run_of_rotation_columns_covers_every_start() {
    let report = Folder::empty()
        .gainsay("run rotation-column --exhaustive --where 'n <= 5' --json")
        .passes();
    let starts: u64 = (1..=5u64).flat_map(|n| (0..=n as u32).map(move |m| n.pow(m))).sum();
    assert!(number(&report["cases"]) == starts && report["complete"] == true, "{report}");
}

#[test]
fn solve_reads_untidy_input_and_refuses_bad_input_with_its_place() {
    let folder = Folder::empty();
    let solve = |input: &str, flags: &str| {
        folder.write("input", input);
        folder.shell(&format!("gainsay solve move-to-front {flags} < input"))
    };
    for flags in ["", "--brute"] {
        assert_eq!(solve("\u{feff}5 6\r\n2\t2 1  3 5 2", flags).exits(0).stdout, "2 5 3 1 4\n");
    }
    solve("5 6\n2 2 x", "").exits(2).says("line 2, column 5");
    solve("5 99999999999\n", "").exits(2).says("line 1, column 3");
    solve("5 6\n2 2\n", "").exits(2).says("line");
}

#[test]
fn solve_refuses_an_input_that_is_too_large_for_the_oracle() {
    let run = Folder::empty().shell("echo 11 0 | gainsay solve rotation-column --brute");
    run.exits(2).says("too large for the oracle, which takes n <= 10");
}
