//! What counts against the time limit, and what does not.

use super::*;

/// `work` takes 60 ms of processor time.
const C: &str = r#"#include <pthread.h>
    #include <signal.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <sys/wait.h>
    #include <time.h>
    #include <unistd.h>
    void *work(void *unused) {
        for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC * 6 / 100;) {}
        return unused;
    }
    int main(void) {
        int habit = getchar();
        pthread_t thread;
        if (habit == 'w') work(0);
        if (habit == 's') sleep(5);
        if (habit == 't') pthread_create(&thread, 0, work, 0), pthread_join(thread, 0);
        if (habit == 'c') fork() ? (void)wait(0) : (void)work(0);
        while (habit == 'N') usleep(200);
        while (habit == 'C') fork() ? (void)wait(0) : _exit(0);
        while (habit == 'T') pthread_create(&thread, 0, work, 0), pthread_join(thread, 0);
        if (habit == 'S') raise(SIGSTOP);
        if (habit == 'E') pthread_create(&thread, 0, (void *(*)(void *))pause, 0), pthread_exit(0);
        return 0;
    }"#;
const PYTHON: &str = "import time
habit, start = input(), time.process_time()
while habit == 'work' and time.process_time() - start < 0.06: pass
if habit == 'sleep': time.sleep(5)";
const JAVA: &str = r#"public class Main {
    public static void main(String[] arguments) throws Exception {
        if (System.in.read() == 's') Thread.sleep(5000);
        for (byte[] bytes = new byte[64]; ; ) {
            try (java.io.InputStream in = new java.io.FileInputStream("/proc/thread-self/schedstat")) {
                String figures = new String(bytes, 0, in.read(bytes));
                if (Long.parseLong(figures.substring(0, figures.indexOf(' '))) > 60_000_000) return;
            }
        }
    }
}"#;

const CROWD: usize = 10;
const LIMIT: Duration = Duration::from_millis(300);

/// Runs the input on many executors at once, all on one core.
fn in_a_crowd(executor: impl Fn() -> Box<dyn Executor> + Sync, input: &str) -> Vec<Execution> {
    // SAFETY: the call takes nothing.
    let core = unsafe { libc::sched_getcpu() } as usize;
    let run = || {
        // SAFETY: all zeros is the empty set, and its size is given.
        unsafe {
            let mut cores = std::mem::zeroed();
            libc::CPU_SET(core, &mut cores);
            assert_eq!(libc::sched_setaffinity(0, size_of_val(&cores), &cores), 0);
        }
        run_all(&mut *executor(), &[feed(input)], &Limits { time: LIMIT, ..patient() }).remove(0)
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..CROWD).map(|_| scope.spawn(run)).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[track_caller]
fn assert_ends(executions: &[Execution], end: End, which: impl std::fmt::Display) {
    assert!(executions.iter().all(|it| it.end == end), "{which}: {executions:?}");
}

fn only_its_own_time_counts(name: &str, source: &str) {
    let task = Task::with(&[(name, source)]);
    let program = task.build(name);
    loop {
        let mode = program.mode();
        assert_ends(&in_a_crowd(|| program.executor(), "work"), End::Exited(0), mode);
        assert_ends(&in_a_crowd(|| program.executor(), "sleep"), End::Timeout, mode);
        if mode == ExecutionMode::Spawn {
            break;
        }
        program.demote(mode, "to test the next mode");
    }
}

#[test]
fn c_is_charged_for_sleep_and_not_for_a_busy_core() {
    only_its_own_time_counts("sol.c", C);
}

#[test]
fn python_is_charged_for_sleep_and_not_for_a_busy_core() {
    requires!("python3");
    only_its_own_time_counts("sol.py", PYTHON);
}

#[test]
fn java_is_charged_for_sleep_and_not_for_a_busy_core() {
    requires!("javac");
    only_its_own_time_counts("Main.java", JAVA);
}

#[test]
fn a_function_is_charged_for_sleep_and_not_for_a_busy_core() {
    let used = || {
        let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
        Duration::try_from(time).unwrap()
    };
    let work = move || {
        let start = used();
        while used() - start < Duration::from_millis(60) {}
    };
    let function = Function::new(move || {
        move |input: &[u8], _: &mut String| {
            match input {
                b"work" => work(),
                b"thread" => std::thread::spawn(work).join().unwrap(),
                b"threads" => (0..50).for_each(|_| std::thread::spawn(work).join().unwrap()),
                _ => std::thread::sleep(Duration::from_secs(5)),
            }
            Ok(())
        }
    });
    for input in ["work", "thread"] {
        assert_ends(&in_a_crowd(|| function.executor(), input), End::Exited(0), input);
    }
    assert_ends(&in_a_crowd(|| function.executor(), "sleep"), End::Timeout, "sleep");
    let limits = Limits { time: LIMIT, ..patient() };
    let executions = run_all(&mut *function.executor(), &[feed("threads")], &limits);
    assert_ends(&executions, End::Timeout, "threads");
}

#[test]
fn to_wait_for_a_thread_or_a_child_that_waits_for_a_core_is_not_sleep() {
    let task = Task::with(&[("sol.c", C)]);
    let program = task.build("sol.c");
    for input in ["thread", "child"] {
        assert_ends(&in_a_crowd(|| program.executor(), input), End::Exited(0), input);
        assert_ends(&in_a_crowd(|| program.fresh_executor(), input), End::Exited(0), input);
    }
}

#[test]
fn no_way_to_spend_time_escapes_the_limit() {
    let task = Task::with(&[("sol.c", C)]);
    let program = task.build("sol.c");
    let limits = Limits { time: Duration::from_millis(100), ..patient() };
    let calls = ["Naps", "Children", "Threads", "Stops itself", "Ends its main thread"].map(feed);
    for mut executor in [program.executor(), program.fresh_executor()] {
        assert_ends(&run_all(&mut *executor, &calls, &limits), End::Timeout, program.mode());
    }
}
