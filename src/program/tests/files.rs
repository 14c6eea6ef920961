//! A judge finds its files, and leaves its own, on the fast paths as in a fresh process.

use super::*;

const IN_MEMORY: &str = "read seek write append again unclosed describe close chatter";
const REAL: &str = "reread twice missing overwrite map remove reuse many halfway flood abort";

fn files_for(habit: &str) -> [(&str, &[u8]); 4] {
    [("habit", habit.as_bytes()), ("answer", b"12345"), ("notes/", b""), ("notes/old", b"old")]
}

fn call<'a>(files: &'a [(&str, &[u8]); 4]) -> Call<'a> {
    Call { files, collect: Some("notes/"), ..Call::default() }
}

fn judge(task: &Task) -> Program {
    task.write("judge.c", include_str!("programs/judge.c"));
    let options = BuildOptions { keeps_stderr: true, lenient: true, ..BuildOptions::default() };
    task.try_build("judge.c", &options).unwrap()
}

#[test]
fn every_use_of_files_gives_what_it_does_in_a_fresh_process() {
    let task = Task::with(&[]);
    let program = judge(&task);
    // Each that needs real files comes between two that do not.
    let pairs = IN_MEMORY.split(' ').cycle().zip(REAL.split(' '));
    let habits = Vec::from_iter(pairs.flat_map(<[_; 2]>::from).chain(IN_MEMORY.split(' ')));
    let files = Vec::from_iter(habits.iter().map(|habit| files_for(habit)));
    let calls = Vec::from_iter(files.iter().map(call));
    let results = |mut executor: Box<dyn Executor>| {
        let executions = run_all(&mut *executor, &calls, &patient()).into_iter();
        Vec::from_iter(
            executions.map(|it| (it.end, text(&it.stdout), text(&it.stderr), it.collected)),
        )
    };

    let fresh = results(program.fresh_executor());
    let appended = &fresh[habits.iter().position(|it| *it == "append").unwrap()];
    assert_eq!(appended.3.as_ref().unwrap()["notes/old"], b"old more");
    for _ in 0..2 {
        let mode = program.mode();
        for ((habit, fast), fresh) in habits.iter().zip(results(program.executor())).zip(&fresh) {
            assert_eq!(
                (&fast.0, &fast.1, &fast.2),
                (&fresh.0, &fresh.1, &fresh.2),
                "{habit}, {mode}"
            );
            assert!(fast.3 == fresh.3, "{habit}, {mode}");
        }
        assert_eq!(program.mode(), mode, "{:?}", program.notes());
        program.demote(mode, "to test the next mode");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn a_rewound_judge_needs_no_real_file() {
    let source = r#"#include <stdio.h>
        #include <sys/stat.h>
        int main(void) {
            struct stat file, input;
            fstat(fileno(fopen("answer", "r")), &file), fstat(0, &input);
            puts(file.st_ino == input.st_ino ? "memory" : "folder");
        }"#;
    let (task, files) = (Task::with(&[("judge.c", source)]), files_for("any"));
    let runs = run_all(&mut *task.build("judge.c").executor(), &[call(&files); 3], &patient());
    assert_eq!(text(&runs[2].stdout), "memory\n");
}
