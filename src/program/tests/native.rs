//! C, C++ and Rust behave on the fast paths as in a fresh process.

use super::*;

const HABITS: &str = include_str!("programs/habits.cpp");
const LEFTOVERS: &str = include_str!("programs/leftovers.c");

#[test]
fn the_habits_of_cpp_programs_survive_rewinding() {
    requires!("g++");
    let task = Task::with(&[("sol.cpp", HABITS)]);
    let cases = [
        ("plain 2 3", "5\nbye\n"),
        ("exit 2 3", "5\nbye\n"),
        ("map 2 3", "7 map 2 3bye\n"),
        ("seek 2 3", "seek\nbye\n"),
        ("device 2 3", "device\nbye\n"),
        ("close 2 3", "5\n"),
        ("throw 2 3", "caught\nbye\n"),
        ("noisy 2 3", "5\nbye\n"),
        ("deep 1000000 0", "1000000\nbye\n"),
        ("judge 0 0", "online\nbye\n"),
        ("plain 40 2", "42\nbye\n"),
    ];
    assert_prints(&task.build("sol.cpp"), &cases, ExecutionMode::Rewind);
}

#[test]
fn a_crash_keeps_its_status_and_output_and_costs_no_speed() {
    requires!("g++");
    let task = Task::with(&[("sol.cpp", HABITS)]);
    let calls = ["status 259 0", "null 0 0", "abort 0 0", "divide 1 0", "plain 1 1"].map(feed);
    let results = assert_agrees(&task.build("sol.cpp"), &calls, ExecutionMode::Rewind);
    let expected = [
        (End::Exited(3), "bye\n"),
        (End::Signalled(libc::SIGSEGV), "before\n"),
        (End::Signalled(libc::SIGABRT), ""),
    ];
    assert_eq!(results[..3], expected.map(|(end, output)| (end, output.to_string())));
    assert_eq!(signal_name(libc::SIGSEGV), "SIGSEGV");
}

#[test]
fn nothing_of_one_c_execution_reaches_the_next() {
    let task = Task::with(&[("sol.c", LEFTOVERS)]);
    let inputs =
        "globals huge heap stack mappings descriptors rand files rounding environment clock";
    let cases: Vec<_> = inputs.split(' ').flat_map(|input| [(input, "clean\n"); 2]).collect();
    assert_prints(&task.build("sol.c"), &cases, ExecutionMode::Rewind);
}

#[test]
fn what_cannot_be_undone_drops_to_the_fork_server_with_a_note() {
    let task = Task::with(&[("sol.c", LEFTOVERS)]);
    for (input, why) in [("signals", "signals"), ("threads", "thread"), ("fork", "process")] {
        let program = task.build("sol.c");
        assert_prints(
            &program,
            &[("globals", "clean\n"), (input, "clean\n")],
            ExecutionMode::ForkServer,
        );
        assert!(program.notes()[0].contains(why), "{:?}", program.notes());
    }
}

#[test]
fn named_files_stand_for_the_streams() {
    let source = r#"#include <stdio.h>
        int main(void) {
            int n;
            if (!freopen("in.txt", "r", stdin) || !freopen("out.txt", "a", stdout)) return 1;
            if (scanf("%d", &n) == 1) printf("%d\n", n + 1);
        }"#;
    let task = Task::with(&[("sol.c", source)]);
    let (input_file, output_file) = (Some("in.txt".into()), Some("out.txt".into()));
    let options = BuildOptions { input_file, output_file, ..Default::default() };
    let program = task.try_build("sol.c", &options).unwrap();
    assert_prints(&program, &[("1", "2\n"), ("41", "42\n")], ExecutionMode::Rewind);
}

#[test]
fn a_checker_gets_its_files_and_arguments_and_leaves_a_message() {
    let source = r#"#include <stdio.h>
        int main(int count, char **arguments) {
            int sum = 0, n;
            for (int at = 1; at < count; at++) sum += fscanf(fopen(arguments[at], "r"), "%d", &n) * n;
            fprintf(fopen("feedback/message", "a"), "%d", sum);
            return 42;
        }"#;
    let task = Task::with(&[("check.c", source)]);
    let program = task.build("check.c");
    let files: [(&str, &[u8]); 3] = [("a", b"1"), ("b", b"20"), ("feedback/", b"")];
    let call = |args| Call { args, files: &files, collect: Some("feedback/message"), ..feed("") };
    let calls = [call(&["a", "b"]), call(&["b", "b"]), call(&["a"])];
    for mut executor in [program.executor(), program.fresh_executor()] {
        let executions = run_all(&mut *executor, &calls, &patient());
        let results: Vec<_> = executions.into_iter().map(|it| (it.end, it.collected)).collect();
        let message = |sum: &str| [("feedback/message".into(), sum.into())].into();
        assert_eq!(results, ["21", "40", "1"].map(|sum| (End::Exited(42), Some(message(sum)))));
    }
    assert_eq!(program.notes(), [""; 0]);
}

#[test]
fn input_and_output_too_large_for_the_channel_arrive_whole() {
    let source = "#include <unistd.h>
        char buffer[1 << 16];
        int main(void) {
            for (long size; (size = read(0, buffer, sizeof buffer)) > 0;) {
                if (write(1, buffer, size) + write(1, buffer, size) < 0) return 1;
            }
        }";
    let task = Task::with(&[("twice.c", source)]);
    let program = task.build("twice.c");
    let inputs = [3 << 20, 3 << 20, 3 << 20, 9 << 20, 17 << 20, 1].map(|size| "x".repeat(size));
    let executions =
        run_all(&mut *program.executor(), &inputs.each_ref().map(|it| feed(it)), &patient());
    for (input, execution) in inputs.iter().zip(executions) {
        assert_eq!((execution.end, execution.stdout.len()), (End::Exited(0), 2 * input.len()));
    }
    assert_eq!(program.notes(), [""; 0]);
}

#[test]
fn rust_is_rewound_with_its_modules_and_arguments() {
    let source = r#"mod helper;
        static CALLS: std::sync::Mutex<u32> = std::sync::Mutex::new(0);
        fn main() {
            *CALLS.lock().unwrap() += 1;
            let n: u32 = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();
            let word = std::env::args().nth(1).unwrap();
            println!("{} {} {word}", helper::double(n), CALLS.lock().unwrap());
        }"#;
    let helper = "pub fn double(n: u32) -> u32 { 2 * n }";
    let task = Task::with(&[("my sol.rs", source), ("helper.rs", helper)]);
    let program = task.build("'my sol.rs' {seed}");
    let calls =
        [("4", 7), ("x", 8), ("5", 9)].map(|(it, seed)| Call { seed: Some(seed), ..feed(it) });
    let expected = [(0, "8 1 7\n"), (101, ""), (0, "10 1 9\n")];
    let expected = expected.map(|(status, output)| (End::Exited(status), output.to_string()));
    assert_eq!(assert_agrees(&program, &calls, ExecutionMode::Rewind), expected);
    assert_eq!(program.dependencies(), [task.path("my sol.rs"), task.path("helper.rs")]);
}

#[test]
fn the_sanitizers_name_the_line_at_fault() {
    requires!("g++", "python3");
    let source = "#include <cstdio>\n#include <vector>
        int main() {
            int mode, big = 2147483647, *block = new int[2];
            std::vector<int> items(2);
            if (scanf(\"%d\", &mode) != 1) return 1;
            if (mode == 1) big += mode;
            if (mode == 2) block[mode] = 0;
            if (mode == 3) items[mode] = 0;
        }";
    let task = Task::with(&[("sol.cpp", source), ("sol.py", "")]);
    let sanitized = task.build("sol.cpp").sanitized(Uninitialised::Junk).unwrap().unwrap();
    let finding = |input| sanitizer_finding(&run_fresh(&sanitized, input).stderr);
    assert_eq!(finding("0"), None);
    let expected = "heap-buffer-overflow\nat sol.cpp:8\n    if (mode == 2) block[mode] = 0;";
    assert_eq!(finding("2").unwrap(), expected);
    let (overflow, index) = (finding("1").unwrap(), finding("3").unwrap());
    assert!(overflow.starts_with("signed integer overflow") && overflow.contains("sol.cpp:7"));
    assert!(index.starts_with("Assertion") && index.contains("sol.cpp:9"), "{index}");

    let tiny = Limits { memory: 1 << 20, ..patient() };
    let executions = run_all(&mut *sanitized.executor(), &["0", "1"].map(feed), &tiny);
    assert_eq!([executions[0].end, executions[1].end], [End::Exited(0), End::Exited(1)]);
    assert!(task.build("sol.py").sanitized(Uninitialised::Junk).unwrap().is_none());
}
