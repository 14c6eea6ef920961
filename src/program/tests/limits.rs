//! Programs that misbehave.

use std::process::{Command, Stdio};

use super::*;

const C: &str = r#"#include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <unistd.h>
    char untouched[1500 << 20];
    int main(void) {
        int habit = getchar();
        puts("started"), fflush(stdout);
        while (habit == 'l') __asm__ volatile("" : : "r"(untouched) : "memory");
        while (habit == 'f') puts("flood");
        while (habit == 'h') __asm__ volatile("" : : "r"(memset(malloc(1 << 20), 1, 1 << 20)));
        if (habit == 'b') memset(untouched, 1, 80 << 20);
        if (habit == 's') sleep(1000);
        return 0;
    }"#;
const PYTHON: &str = "import time
habit, held = input(), []
print('started', flush=True)
while habit == 'loop': pass
while habit == 'flood': print('flood' * 100)
while habit == 'hog': held.append([1] * 100000)
if habit == 'burst': held = [1] * 10**15
if habit == 'sleep': time.sleep(1000)";

/// Runs `check` for C and Python, in each of their modes.
fn in_every_mode(check: impl Fn(&mut dyn Executor, &str)) {
    let task = Task::with(&[("sol.c", C), ("sol.py", PYTHON)]);
    for name in ["sol.c", "sol.py"] {
        let program = task.build(name);
        let mut executor = program.executor();
        loop {
            let mode = program.mode();
            check(&mut *executor, &format!("{name} in {mode}"));
            assert_eq!(program.mode(), mode, "{:?}", program.notes());
            if mode == ExecutionMode::Spawn {
                break;
            }
            program.demote(mode, "to test the next mode");
        }
    }
}

#[test]
fn a_loop_or_a_sleep_is_a_timeout() {
    requires!("python3");
    in_every_mode(|executor, which| {
        let brief = Limits { time: Duration::from_millis(40), ..patient() };
        for input in ["loop", "sleep"] {
            let executions = executor.run(&[feed(input), feed("ok")], &brief, &Cancel::default());
            let ends: Vec<_> = executions.unwrap().iter().map(|it| it.end).collect();
            assert_eq!(ends, [End::Timeout], "{which}");
        }
        assert_eq!(run_all(executor, &[feed("ok")], &patient())[0].stdout, b"started\n", "{which}");
    });
}

#[test]
fn a_flood_is_an_output_limit_and_only_its_start_is_kept() {
    requires!("python3");
    in_every_mode(|executor, which| {
        for output in [1000, 20 << 20] {
            let limits = Limits { output, ..patient() };
            let executions = run_all(executor, &[feed("flood"), feed("ok")], &limits);
            assert_eq!(executions[0].end, End::OutputLimit, "{which}");
            assert!(executions[0].stdout.starts_with(b"started\nflood"), "{which}");
            assert!(executions[0].stdout.len() <= 64 << 10, "{which}");
            assert_eq!(executions[1].stdout, b"started\n", "{which}");
        }
    });
}

#[test]
fn a_hog_is_a_memory_limit_and_an_untouched_array_is_not() {
    requires!("python3");
    in_every_mode(|executor, which| {
        let limits = Limits { memory: 48 << 20, ..patient() };
        let executions = run_all(executor, &["hog", "ok", "burst", "ok"].map(feed), &limits);
        let ends: Vec<_> = executions.iter().map(|it| it.end).collect();
        assert_eq!(ends, [End::MemoryLimit, End::Exited(0)].repeat(2), "{which}");
    });
}

#[test]
fn a_refused_allocation_is_a_memory_limit() {
    requires!("g++");
    let source = "#include <new>\nint main() { return *new volatile char[1L << 50]; }";
    let task = Task::with(&[("sol.cpp", source)]);
    assert_eq!(
        assert_agrees(&task.build("sol.cpp"), &[feed("")], ExecutionMode::Rewind)[0].0,
        End::MemoryLimit
    );
}

#[test]
fn cancelling_ends_an_execution_in_flight() {
    requires!("python3");
    in_every_mode(|executor, which| {
        let deadline = Some(Instant::now() + Duration::from_millis(60));
        let cancel = Cancel { deadline, ..Cancel::default() };
        let executions = executor.run(&[feed("sleep")], &patient(), &cancel).unwrap();
        assert_eq!(executions[0].end, End::Cancelled, "{which}");
    });
}

#[test]
fn a_fresh_process_reports_its_memory_and_both_ends_of_a_long_standard_error() {
    requires!("python3");
    let source = "import sys\nheld = b'x' * (60 << 20)\nsys.exit('first' + '.' * 5000000 + 'last')";
    let task = Task::with(&[("sol.py", source)]);
    let execution = run_fresh(&task.build("sol.py"), "");
    assert_eq!(execution.end, End::Exited(1));
    assert!(execution.stderr.starts_with(b"first") && execution.stderr.ends_with(b"last\n"));
    assert!(execution.stderr.len() < 10_000);
    assert!((60 << 20..200 << 20).contains(&execution.memory.unwrap()));
}

#[test]
fn an_executor_outlives_the_thread_that_started_it() {
    let task = Task::with(&[("sol.c", C)]);
    let program = task.build("sol.c");
    let mut executor = program.executor();
    std::thread::scope(|scope| {
        scope.spawn(|| run_all(&mut *executor, &[feed("ok")], &patient()));
    });
    assert_eq!(run_all(&mut *executor, &[feed("ok")], &patient())[0].end, End::Exited(0));
    assert_eq!(program.notes(), [""; 0]);
}

/// Starts a daemon, reports its id and the working folder to the file that the input names, and
/// then sleeps if it has an argument.
const DAEMON: &str = "import os, sys, time
report = input()
child = os.fork()
if not child:
    os.setsid()
    time.sleep(60)
    os._exit(0)
with open(report + '.new', 'w') as file: print(child, os.getcwd(), end='', file=file)
os.rename(report + '.new', report)
time.sleep(60 * len(sys.argv[1:]))";

fn is_alive(process: &str) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_does_not_outlive_the_execution_that_started_it() {
    requires!("python3");
    let task = Task::with(&[("sol.py", DAEMON)]);
    let (program, report) = (task.build("sol.py"), task.path("report"));
    program.demote(ExecutionMode::Rewind, "it forks");
    for mut executor in [program.executor(), program.fresh_executor()] {
        run_all(&mut *executor, &[feed(report.to_str().unwrap())], &patient());
        let report = fs::read_to_string(&report).unwrap();
        eventually(|| !is_alive(report.split_once(' ').unwrap().0));
    }
}

/// This test starts itself again, to be the one that is killed.
#[test]
#[cfg(target_os = "linux")]
fn no_process_or_folder_outlives_our_being_killed() {
    requires!("python3");
    const VARIABLE: &str = "GAINSAY_TEST_VICTIM_FOLDER";
    if let Some(folder) = std::env::var_os(VARIABLE).map(PathBuf::from) {
        let toolchain = Toolchain::new(&BTreeMap::new()).unwrap();
        let source = ProgramSource::parse("sol.py sleep", &folder, &toolchain).unwrap();
        let program = Program::build(&source, &toolchain, &BuildOptions::default()).unwrap();
        run_fresh(&program, folder.join("report").to_str().unwrap());
        return;
    }
    let task = Task::with(&[("sol.py", DAEMON)]);
    let mut victim = Command::new(std::env::current_exe().unwrap())
        .arg("no_process_or_folder_outlives_our_being_killed")
        .env(VARIABLE, task.folder.path())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually(|| task.path("report").exists());
    let report = fs::read_to_string(task.path("report")).unwrap();
    let (daemon, folder) = report.split_once(' ').unwrap();
    assert!(is_alive(daemon) && fs::exists(folder).unwrap());
    victim.kill().unwrap();
    victim.wait().unwrap();
    eventually(|| !is_alive(daemon) && !fs::exists(folder).unwrap());
}

#[test]
fn the_next_run_removes_a_scratch_folder_that_nobody_holds() {
    let task = Task::with(&[]);
    let lists = ["gainsay-scratch-left", "gainsay-scratch-held", "other"].map(|name| {
        fs::create_dir(task.path(name)).unwrap();
        task.write(&format!("{name}/groups"), "\n");
        task.path(name).join("groups")
    });
    let held = fs::File::open(&lists[1]).unwrap();
    held.lock().unwrap();
    process::remove_abandoned_folders(task.folder.path());
    assert_eq!(lists.map(|list| list.exists()), [false, true, true]);
}
