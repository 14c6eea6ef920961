//! A right solution is not blamed for what the machine, or another program, does.

use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Duration;

use crate::folder::{Folder, Run, c_sum, eventually, found, text};

#[test]
fn a_stack_that_is_less_than_was_asked_is_named() {
    let folder = Folder::solving("volatile char deep[20 << 20]; deep[0] = 0; s += deep[0];");
    let run = |flags: &str| {
        folder.shell(&format!(
            "ulimit -s 8192; gainsay run --json --cases 9 --no-shrink --no-diagnosis {flags}"
        ))
    };
    let words = "the stack is only 8 MiB, not 256 MiB";
    let report = run("").exits(1).report();
    assert!(report["warnings"].to_string().contains(words), "{report:#}");
    assert!(text(&report["failures"][0]["message"]).contains(words), "{report:#}");
    assert!(!run("--stack 8M").exits(1).stdout.contains("the stack is only"));
}

#[test]
#[cfg(target_os = "linux")]
fn eight_workers_on_one_core_cause_no_timeout() {
    requires!("taskset");
    let work = c_sum("for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 16;) {}");
    let core = "$(taskset -cp $$ | sed 's/.*[ ,-]//')";
    Folder::sum()
        .with("sol.c", format!("#include <time.h>\n{work}"))
        .shell(&format!("taskset -c {core} gainsay run --json -j8 --cases 24 --timeout 250ms"))
        .passes();
}

#[test]
fn a_slow_start_of_python_is_not_the_solutions_time() {
    requires!("python3");
    let folder = Folder::empty()
        .with("input.spec", "n | 1 <= n <= 2")
        .with("site/sitecustomize.py", "import time\ntime.sleep(0.5)")
        .with("sol.py", "import time\nif input() == '2': time.sleep(99)");
    let mut command = folder.command("run --json --no-oracle --exhaustive -j1 --timeout 300ms");
    let run = Run::from(command.env("PYTHONPATH", folder.path("site")).output().unwrap());
    let failure = run.failure();
    assert_eq!(failure["verdict"], "timeout");
    assert_eq!(folder.read(text(&failure["input_file"])), "2\n");
}

#[test]
fn a_slow_start_of_any_interpreter_is_not_the_solutions_time() {
    let language = r#"[languages.slow]
        extensions = ["slow"]
        run = "sh -c 'sleep 0.5; . \"$0\"' {source}""#;
    let folder = Folder::empty()
        .with("gainsay.toml", language)
        .with("input.spec", "n | 1 <= n <= 2")
        .with("sol.slow", "read -r n; [ $n = 1 ] || sleep 99");
    assert_eq!(folder.finds("--no-oracle --exhaustive --timeout 300ms"), found("timeout", "2\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_z_stops_the_programs_and_costs_them_no_time() {
    // It presses Ctrl-Z itself, and goes on only once it is continued.
    let solution = r#"#include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(void) {
            sigset_t continued;
            int signal;
            sigemptyset(&continued), sigaddset(&continued, SIGCONT);
            sigprocmask(SIG_BLOCK, &continued, 0);
            FILE *runs = fopen(getenv("RUNS"), "a");
            fprintf(runs, "%d\n", getpid()), fclose(runs);
            kill(getppid(), SIGTSTP);
            sigwait(&continued, &signal);
            usleep(50000);
        }"#;
    let folder = Folder::empty().with("input.spec", "n | 1 <= n <= 1").with("sol.c", solution);
    let mut command =
        folder.command("run --json --no-oracle --no-diagnosis --fresh -j1 --cases 1 --timeout 1s");
    command.env("RUNS", folder.path("runs")).process_group(0).stdout(Stdio::piped());
    let started = std::time::Instant::now();
    let gainsay = command.stderr(Stdio::piped()).spawn().unwrap();
    let is_stopped = |process: &str| {
        std::fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|it| it.contains(") T "))
    };
    eventually("gainsay stops", || is_stopped(&gainsay.id().to_string()));
    let runs = folder.read("runs");
    eventually("the solution stops", || is_stopped(runs.trim()));
    std::thread::sleep(Duration::from_millis(1200));
    folder.shell(&format!("kill -s CONT {}", gainsay.id())).exits(0);
    eventually("it ends", || {
        assert_eq!(folder.read("runs"), runs, "it was run again");
        std::fs::read_to_string(format!("/proc/{}/stat", gainsay.id())).unwrap().contains(") Z ")
    });
    let report = Run::from(gainsay.wait_with_output().unwrap()).passes();
    // The run's own clock has stood still too, however long all else took.
    assert!(
        report["seconds"].as_f64().unwrap() + 1.0 < started.elapsed().as_secs_f64(),
        "{report}"
    );
}
