//! A costly set-up runs once for many executions, and none of them can tell.

use std::collections::BTreeSet;

use super::harsh::{build_plainly, in_every_mode, plain_results};
use super::*;

const SET_UP: &str = include_str!("programs/set_up.cpp");
/// `SPIN(n)` takes at least n ms of the processor, and reads no clock that the rewinder knows of.
const START: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>
    #include <sys/random.h>\n#include <sys/time.h>\n#include <unistd.h>
    #define SPIN(n) for (long at = 0, x = 1; at < (n) * 2000000L; at++) __asm__ volatile(\"imul %0, %0\" : \"+r\"(x))
    #define UNSEEN_TICKS() ({ unsigned low; __asm__ volatile(\".byte 15, 49\" : \"=a\"(low) :: \"edx\"); low; })";

fn build(body: &str) -> (Task, Program) {
    let main = format!("{START}\nint main(int count, char **arguments) {{ {body} }}");
    let task = Task::with(&[("sol.c", &main)]);
    let program = task.build("sol.c");
    (task, program)
}

fn outputs(program: &Program, calls: &[Call<'_>]) -> Vec<String> {
    let executions = run_all(&mut *program.executor(), calls, &patient());
    assert_eq!(program.mode(), ExecutionMode::Rewind, "{:?}", program.notes());
    executions.iter().map(|it| text(&it.stdout)).collect()
}

fn distinct(outputs: &[String]) -> usize {
    BTreeSet::from_iter(outputs).len()
}

#[test]
fn each_execution_finds_what_the_set_up_left_and_ends_as_a_plain_build_does() {
    requires!("g++");
    let task = Task::with(&[("sol.cpp", SET_UP)]);
    build_plainly(&task, "g++ -O2 sol.cpp");
    let inputs = "table table huge huge free grow grow trim trim table deep deep many free map \
                  dangle table overrun abort status huge";
    let inputs = Vec::from_iter(inputs.split_whitespace());
    let expected = plain_results(&task, &inputs);
    assert_eq!(expected[0], (End::Exited(0), "flushed buffered clean\n".into()));
    assert_eq!(expected[15], (End::Signalled(libc::SIGSEGV), "flushed ".into()));
    assert_eq!(expected[17].0, End::Signalled(libc::SIGABRT));
    for (mode, executions) in in_every_mode(&task, "sol.cpp", &inputs) {
        assert_eq!(results(&executions), expected, "in {mode}");
    }

    // An oracle's blocks are kept in another way.
    let oracle = task.try_build("sol.cpp", &BuildOptions { lenient: true, ..Default::default() });
    let calls = Vec::from_iter(inputs[..15].iter().map(|it| feed(it)));
    assert_eq!(outputs(&oracle.unwrap(), &calls), [&*expected[0].1; 15]);

    let cases = ["free", "signals"].map(|input| (input, &*expected[0].1));
    assert_prints(&task.build("sol.cpp"), &cases, ExecutionMode::ForkServer);
}

#[test]
fn the_set_up_counts_toward_the_limits_and_keeps_to_its_arguments() {
    requires!("g++");
    let task = Task::with(&[("sol.cpp", SET_UP)]);
    let program = task.build("sol.cpp");
    let limits = Limits { memory: 90 << 20, time: Duration::from_secs(1), ..patient() };
    let executions =
        run_all(&mut *program.executor(), &["", "hog", "", "loop", ""].map(feed), &limits);
    let (ends, fine) = (Vec::from_iter(executions.iter().map(|it| it.end)), End::Exited(0));
    assert_eq!(ends, [fine, End::MemoryLimit, fine, End::Timeout, fine]);
    assert_eq!(executions[3].stdout, b"flushed ");

    let words = [["a"], ["a"], ["b"], ["a"]];
    let calls = words.each_ref().map(|args| Call { args, ..feed("") });
    assert_eq!(outputs(&program, &calls), words.map(|[it]| format!("{it} buffered clean\n")));
}

#[test]
fn a_peak_that_has_passed_is_still_a_memory_limit() {
    let (_task, program) = build(
        r#"char *a = memset(malloc(60 << 20), 1, 60 << 20);
        __asm__ volatile("" :: "r"(a) : "memory"); free(a); getchar();"#,
    );
    let limits = Limits { memory: 48 << 20, ..patient() };
    let executions = run_all(&mut *program.executor(), &[feed(""); 3], &limits);
    assert!(executions.iter().all(|it| it.end == End::MemoryLimit), "{executions:?}");
}

#[test]
fn a_costly_set_up_runs_once_outlasts_crashes_and_is_charged_to_each_execution() {
    let (_task, program) = build(
        r#"unsigned ticks = UNSEEN_TICKS(); SPIN(20); int habit = getchar();
        printf("%u %d", ticks, clock() > CLOCKS_PER_SEC / 100), fflush(stdout);
        if (habit == 'c') *(volatile int *)0 = 0;"#,
    );
    let seen = outputs(&program, &["", "crash", "", ""].map(feed).repeat(5));
    assert!(distinct(&seen) == 1 && seen[0].ends_with(" 1"), "{seen:?}");

    let mut executor = program.executor();
    let least = Duration::from_millis(10);
    assert!(run_all(&mut *executor, &[feed(""); 3], &patient()).iter().all(|it| it.time > least));
    let brief = Limits { time: least, ..patient() };
    assert_eq!(run_all(&mut *executor, &[feed("")], &brief)[0].end, End::Timeout);
}

#[test]
fn a_table_that_every_case_rewrites_is_not_held() {
    let (_task, program) = build(
        r#"static volatile char table[100 << 20]; unsigned ticks = UNSEEN_TICKS(); SPIN(4); getchar();
        for (int at = 0; at < sizeof table; at += 4096) table[at] = 1;
        printf("%u", ticks);"#,
    );
    let seen = outputs(&program, &[feed(""); 5]);
    assert!(seen[0] == seen[1] && distinct(&seen[1..]) == 4, "{seen:?}");
}

#[test]
fn a_set_up_that_reads_a_clock_or_entropy_soon_runs_again() {
    let sources = [
        "clock()",
        "time(0) * 0L + UNSEEN_TICKS()",
        "({ struct timeval now; gettimeofday(&now, 0); now.tv_usec; })",
        "({ struct timespec now; clock_gettime(CLOCK_MONOTONIC, &now); now.tv_nsec; })",
        "({ long bits; getrandom(&bits, 8, 0); bits; })",
        "getpid() * 0L + UNSEEN_TICKS()",
        "__builtin_ia32_rdtsc()",
    ];
    for source in sources {
        let (_task, program) =
            build(&format!(r#"SPIN(4); long seed = {source}; getchar(); printf("%ld", seed);"#));
        let values = distinct(&outputs(&program, &[feed(""); 500]));
        assert!((4..20).contains(&values), "{values} values of {source}");
    }
}

#[test]
fn so_does_any_other_in_the_end() {
    let (_task, program) =
        build(r#"unsigned ticks = UNSEEN_TICKS(); SPIN(4); getchar(); printf("%u", ticks);"#);
    let executor = std::cell::RefCell::new(program.executor());
    let last = || run_all(&mut **executor.borrow_mut(), &[feed(""); 500], &patient()).remove(499);
    let first = last();
    eventually(|| last().stdout != first.stdout);
}

#[test]
fn what_is_not_set_up_runs_each_time() {
    let bodies = [
        r#"unsigned long ticks = __builtin_ia32_rdtsc(); getchar(); printf("%lu", ticks);"#,
        r#"SPIN(4); printf("%u", UNSEEN_TICKS());"#,
        r#"SPIN(4); long bits; fread(&bits, 8, 1, fopen("/dev/urandom", "r")); printf("%ld", bits);"#,
    ];
    for body in bodies {
        // A stall can make one cheap set-up look costly.
        assert!(distinct(&outputs(&build(body).1, &[feed(""); 100])) > 30, "{body}");
    }
}

#[test]
fn a_timer_that_the_set_up_started_does_not_count_earlier_executions() {
    let (_task, program) = build(
        r#"struct timespec start, end; SPIN(4); clock_gettime(CLOCK_MONOTONIC, &start);
        getchar(); clock_gettime(CLOCK_MONOTONIC, &end);
        printf("%ld", (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);"#,
    );
    let mut executor = program.executor();
    let mut timed = || {
        let began = Instant::now();
        let output = text(&run_all(&mut *executor, &[feed("")], &patient())[0].stdout);
        (Duration::from_nanos(output.parse().unwrap()), began.elapsed())
    };
    let (first, _) = timed();
    std::thread::sleep(Duration::from_millis(100));
    let (second, most) = timed();
    assert!(second <= first + most, "{second:?} after {first:?}");
}
