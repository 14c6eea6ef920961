//! What fails in a plain build fails in every execution mode.
//!
//! Each program reads a number and prints `0`. From the number 1, its bug may show.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use super::*;

const C_START: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>
    #define READ() ({ int number = 0; scanf(\"%d\", &number); number; })
    #define PRINT(value) printf(\"%d\\n\", (int)(value))";
const CPP_START: &str = "#include <iostream>\n#include <vector>\nusing namespace std;
    #define READ() ({ int number; cin >> number; number; })
    #define PRINT(value) cout << (value) << '\\n'";
/// Whether any of the first `count` items is set. The compiler cannot see that none was written.
const ANY: &str = "#define ANY(items, count) ({ int any = 0; __asm__(\"\" :: \"r\"(items) : \"memory\"); \
    for (int at = 0; at < (count); at++) any |= (items)[at] != 0; any; })";

/// The executions of the inputs in turn, for each mode by its name.
pub(super) fn in_every_mode(
    task: &Task,
    name: &str,
    inputs: &[&str],
) -> Vec<(String, Vec<Execution>)> {
    let calls: Vec<_> = inputs.iter().map(|input| feed(input)).collect();
    let run = |program: &Program| run_all(&mut *program.executor(), &calls, &patient());
    let fresh = task.try_build(name, &BuildOptions { fresh: true, ..Default::default() });
    let mut results = vec![("--fresh".into(), run(&fresh.unwrap()))];
    let program = task.build(name);
    for mode in [ExecutionMode::Rewind, ExecutionMode::ForkServer, ExecutionMode::Spawn] {
        results.push((mode.to_string(), run(&program)));
        assert_eq!(program.mode(), mode, "{:?}", program.notes());
        program.demote(mode, "to test the next mode");
    }
    results
}

fn plainly(task: &Task, command: &mut Command, input: &str) -> std::process::Output {
    task.write("input", input);
    let input = fs::File::open(task.path("input")).unwrap();
    command.current_dir(task.folder.path()).stdin(input).output().unwrap()
}

/// Makes `a.out`.
pub(super) fn build_plainly(task: &Task, line: &str) {
    let (compiler, words) = line.split_once(' ').unwrap();
    let output = plainly(task, Command::new(compiler).args(words.split(' ')), "");
    assert!(output.status.success(), "{}", text(&output.stderr));
}

pub(super) fn plain_results(task: &Task, inputs: &[&str]) -> Vec<(End, String)> {
    let result = |input: &&str| {
        let output = plainly(task, &mut Command::new(task.path("a.out")), input);
        let signalled = || output.status.signal().map(End::Signalled);
        (output.status.code().map(End::Exited).or_else(signalled).unwrap(), text(&output.stdout))
    };
    inputs.iter().map(result).collect()
}

/// Whether a plain build shows a bug is up to the C library. Most of them do, and all show here.
fn assert_as_harsh(compiler: &str, name: &str, start: &str, programs: &[&str]) {
    let mut shown = 0;
    for source in programs {
        let task = Task::with(&[(name, &format!("{start}\n{ANY}\n{source}"))]);
        build_plainly(&task, &format!("{compiler} -O2 {name}"));
        let fails_plainly =
            |input| plain_results(&task, &[input]) != [(End::Exited(0), "0\n".into())];
        assert!(!fails_plainly("0"), "{source}");
        let is_shown = (0..5).all(|_| fails_plainly("1"));
        shown += usize::from(is_shown);
        for (mode, executions) in in_every_mode(&task, name, &["0", "0", "1", "0", "1"]) {
            let fails: Vec<_> = executions
                .iter()
                .map(|it| it.end != End::Exited(0) || it.stdout != b"0\n")
                .collect();
            if is_shown || ["--fresh", "fresh processes"].iter().all(|plain| mode != *plain) {
                assert_eq!(fails, [false, false, true, false, true], "in {mode}: {source}");
            }
        }
    }
    assert!(2 * shown > programs.len(), "a plain build shows only {shown}");
}

#[test]
fn uninitialised_locals() {
    requires!("g++");
    let programs = [
        "int main() { int n = READ(), a[30]; PRINT(ANY(a, 30 * n)); }",
        "int main() { int n = READ(), a[300]; PRINT(ANY(a, 100 * n)); }",
        "int main() { int n = READ(); bool a[100000]; PRINT(ANY(a, 100000 * n)); }",
        "int main() { int n = READ(); long a[200 + n]; PRINT(ANY(a, 200 * n)); }",
        "__attribute__((noinline)) int solve(int n) { int a[100]; return ANY(a, 100 * n); }
         int main() { PRINT(solve(READ())); }",
        // Far below what the program's start has used, only the call of `rand` leaves junk.
        "__attribute__((noinline)) int look(int n) { int a[200]; return ANY(a, 100 * n); }
         int main() { int n = READ(); char *deep = (char *)alloca(100000 + n);
             ANY(deep, 0); rand(); PRINT(look(n)); }",
    ];
    assert_as_harsh("cc", "sol.c", &format!("{C_START}\n#include <stdbool.h>"), &programs);
    assert_as_harsh("g++", "sol.cpp", CPP_START, &programs[..4]);
}

#[test]
fn misuse_of_the_heap() {
    let programs = [
        "int main() { volatile long *dp = calloc(100001, 8); PRINT(dp[-3 * READ()]); }",
        "int main() { volatile int *dp = malloc(40 << 20); dp[-5 * READ()] = 0; PRINT(0); }",
        "int main() { int *volatile a = calloc(1 << 20, 1); int n = READ(); if (n) free(a); PRINT(*a); }",
        "int main() { volatile char *a = calloc(8, 1); PRINT(a[READ() * 500000]); }",
        // The first two executions have made the heap that large.
        "int main() { int n = READ(); volatile char *a = calloc(8, 1), *volatile more;
             for (int i = 0; i < 100 * !n; i++) more = malloc(10000);
             PRINT(a[500000] & 0); }",
        "int main() { int n = READ(), *volatile a = malloc(4000), *volatile b = malloc(8); free(a);
             a = malloc(4000); PRINT(ANY(a + 1, n)); }",
        "int main() { void *volatile a = malloc(8); int n = READ(); free(a); if (n) free(a); PRINT(0); }",
    ];
    assert_as_harsh("cc", "sol.c", C_START, &programs);
}

#[test]
fn an_index_outside_a_vector_or_a_global() {
    requires!("g++");
    let programs = [
        "int main() { int n = READ(); vector<long long> dp(100001); PRINT(dp[-3 * n]); }",
        "int main() { ios::sync_with_stdio(false); int n = READ(); vector<int> a(9); PRINT(a[n * 90000]); }",
        "volatile int a[1000]; int main() { PRINT(a[READ() * 3000]); }",
        "volatile int a[100000]; int main() { a[READ() * 102000] = 0; PRINT(0); }",
    ];
    assert_as_harsh("g++", "sol.cpp", CPP_START, &programs);
}

#[test]
fn a_heap_that_grows_again_is_zeros() {
    requires!("g++");
    let source = "#include <cstdlib>\n#include <cstring>
        int main(int count, char **) {
            if (count > 9) ios::sync_with_stdio(false);
            int any = 0;
            for (int round = 0; round < 3; round++) {
                char *blocks[5];
                for (char *&block : blocks) {
                    block = (char *)calloc(100000, 1);
                    any |= ANY(block, 100000);
                    memset(block, 1, 100000);
                    any |= !ANY(block, 1);
                }
                for (char *block : blocks) free(block);
            }
            PRINT(any);
        }";
    let task = Task::with(&[("sol.cpp", &format!("{CPP_START}\n{ANY}\n{source}"))]);
    for (mode, executions) in in_every_mode(&task, "sol.cpp", &["", "", ""]) {
        assert!(executions.iter().all(|it| it.stdout == b"0\n"), "in {mode}: {executions:?}");
    }
}

#[test]
fn rust_goes_wrong_as_a_plain_build_does() {
    let task = Task::with(&[("sol.rs", include_str!("programs/habits.rs"))]);
    build_plainly(&task, "rustc -O --edition=2021 -o a.out sol.rs");
    let inputs = "plain plain panic caught index status abort overflow plain null grow grow leak leak \
                  unflushed hash file plain refused";
    let inputs = Vec::from_iter(inputs.split_whitespace());
    let mut expected = plain_results(&task, &inputs);
    assert_eq!(expected[0], (End::Exited(0), "before\nplain 1 1\n".into()));
    assert_eq!(expected[7].0, End::Signalled(libc::SIGABRT));
    expected[18].0 = End::MemoryLimit;
    for (mode, executions) in in_every_mode(&task, "sol.rs", &inputs) {
        assert_eq!(results(&executions), expected, "in {mode}");
    }

    let program = task.build("sol.rs");
    let orders = run_all(&mut *program.executor(), &[feed("order"); 2], &patient());
    assert_ne!(orders[0].stdout, orders[1].stdout);
    let calls = ["deep-thread", "thread"].map(feed);
    let ends = assert_agrees(&program, &calls, ExecutionMode::ForkServer);
    assert_eq!([ends[0].0, ends[1].0], [End::Signalled(libc::SIGABRT), End::Exited(0)]);
    assert!(program.notes()[0].contains("thread"), "{:?}", program.notes());
}

#[test]
fn python_recurses_exactly_as_deeply() {
    requires!("python3");
    let plain = "def f(k): return 0 if k == 1 else f(k - 1)";
    let call = "print(f(int(input())))";
    let programs = [
        format!("{plain}\n{call}"),
        format!("import sys\nsys.setrecursionlimit(1002)\n{plain}\n{call}"),
        format!("def f(k): return len(str(k)) - 1 if k == 1 else f(k - 1)\n{call}"),
        format!("f = lambda k: max(0, 0) if k == 1 else f(k - 1)\n{call}"),
        format!("from helper import f\n{call}"),
        format!("import threading\n{plain}\nthreading.Thread(target=lambda: {call}).start()"),
    ];
    let depths: Vec<_> = (992..1004).map(|depth| depth.to_string()).collect();
    // The interpreter specialises code that has run a few times.
    let inputs = depths.iter().map(|it| &**it).collect::<Vec<_>>().repeat(2);
    for source in programs {
        let task = Task::with(&[("sol.py", &source), ("helper.py", plain)]);
        let mut python = Command::new(&task.build("sol.py").launch().fresh[0]);
        python.arg("sol.py");
        let outputs = depths.iter().map(|depth| plainly(&task, &mut python, depth).stdout);
        let expected: Vec<_> = outputs.map(|output| output == b"0\n").collect();
        assert!(expected.contains(&true) && expected.contains(&false), "{source}");
        for (mode, executions) in in_every_mode(&task, "sol.py", &inputs) {
            let passes: Vec<_> = executions.iter().map(|it| it.stdout == b"0\n").collect();
            assert_eq!(passes, expected.repeat(2), "in {mode}: {source}");
        }
    }
}
