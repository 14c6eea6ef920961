use std::hint::black_box;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{env, panic, thread};

use gainsay::{Error, Input, Task};
use tempfile::tempdir;

use crate::typed::briefly;
use crate::{WINDOWS, best_window, first_window, saved_inputs, windows};

fn n(input: &Input) -> usize {
    input.get("n")
}

/// The value beside a label of the report.
fn labelled(error: &Error, label: &str) -> String {
    let report = error.to_string();
    let value = report.lines().find_map(|line| line.trim_start().strip_prefix(label));
    value.unwrap_or_else(|| panic!("no {label} in {report}")).trim().to_owned()
}

#[test]
fn a_right_solution_passes_the_cases_that_were_asked_for() {
    let corpus = tempdir().unwrap();
    assert_eq!(windows(&corpus).solution(best_window).run().unwrap(), 2000);
    assert!(saved_inputs(&corpus).is_empty());
}

#[test]
fn check_panics_with_the_shrunk_input_and_the_way_to_replay_it() {
    let corpus = tempdir().unwrap();
    let task = windows(&corpus).solution(first_window);
    let payload = panic::catch_unwind(panic::AssertUnwindSafe(|| task.check())).unwrap_err();
    let message = payload.downcast_ref::<String>().unwrap();
    assert!(message.contains("wrong answer") && message.contains("2 1\n"), "{message}");
    assert!(message.contains("GAINSAY_REPLAY=g2-"), "{message}");
    assert_eq!(saved_inputs(&corpus), ["2 1\n1 2\n"]);
}

#[test]
fn the_corpus_is_replayed_before_any_new_case() {
    let corpus = tempdir().unwrap();
    std::fs::write(corpus.path().join("rare.in"), "1 1\r\n987654\r\n").unwrap();
    let rarely_wrong =
        |input: &Input| if best_window(input) == 987_654 { 0 } else { best_window(input) };
    let error = windows(&corpus).solution(rarely_wrong).cases(1).run().unwrap_err();
    assert_eq!(error.input().unwrap().split_whitespace().last(), Some("987654"));
}

#[test]
fn the_printed_seed_replays_its_case_alone() {
    const NAME: &str = "tasks::the_printed_seed_replays_its_case_alone";
    let corpus = tempdir().unwrap();
    let error = windows(&corpus).solution(first_window).run().unwrap_err();
    let seed = labelled(&error, "seed");
    if let Ok(replayed) = env::var("GAINSAY_REPLAY") {
        assert_eq!(seed, replayed);
        println!("{} case", windows(&corpus).solution(best_window).run().unwrap());
        return;
    }
    let mut again = Command::new(env::current_exe().unwrap());
    let output = again.args([NAME, "--nocapture"]).env("GAINSAY_REPLAY", seed).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 case\n"), "{output:?}");
    // The panics of a function would show here.
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[test]
fn a_panic_is_a_failure_that_shrinks() {
    let corpus = tempdir().unwrap();
    let task = windows(&corpus).solution(|input| {
        assert!(n(input) < 3, "too long for me");
        best_window(input)
    });
    let error = task.run().unwrap_err();
    assert_eq!(error.input(), Some("3 1\n1 1 1\n"));
    assert!(error.to_string().contains("too long for me"), "{error}");
}

#[test]
fn a_hang_and_a_stack_overflow_end_with_the_input_saved_and_its_seed_printed() {
    fn hang() -> i64 {
        loop {
            black_box(());
        }
    }
    fn overflow() -> i64 {
        let frame = black_box([0; 500]);
        if frame[0] == 0 { overflow() + black_box(frame)[1] } else { 0 }
    }
    for (misbehave, verdict, timeout) in
        [(hang as fn() -> i64, "timeout", 200), (overflow, "stack overflow", 60_000)]
    {
        let corpus = tempdir().unwrap();
        let solve =
            move |input: &Input| if n(input) >= 3 { misbehave() } else { best_window(input) };
        let task = windows(&corpus).solution(solve).timeout(Duration::from_millis(timeout));
        let error = task.run().unwrap_err();
        assert!(error.to_string().contains(verdict), "{error}");
        assert!(labelled(&error, "seed").starts_with("g2-"));
        assert_eq!(saved_inputs(&corpus), [error.input().unwrap()]);
        assert!(error.input().unwrap().split_whitespace().count() >= 5);
    }
}

#[test]
fn an_oracle_is_never_given_more_than_its_limit() {
    let corpus = tempdir().unwrap();
    let task = windows(&corpus).solution(best_window).oracle(|input| {
        assert!(n(input) <= 5);
        best_window(input)
    });
    let error = task.run().unwrap_err();
    assert!(error.input().is_none() && error.to_string().contains("the oracle"), "{error}");
    assert_eq!(task.oracle_limit("n <= 5").run().unwrap(), 2000);
}

#[test]
fn exhaustive_runs_every_input_or_says_that_it_did_not() {
    let corpus = tempdir().unwrap();
    let task = || {
        windows(&corpus).solution(best_window).restrict("n <= 3").restrict("a <= 2").exhaustive()
    };
    assert_eq!(task().run().unwrap(), 2 + 2 * 4 + 3 * 8);
    assert!(task().cases(5).run().unwrap_err().to_string().contains("only 5 of the inputs"));
}

#[test]
fn reals_may_differ_by_the_tolerance() {
    let corpus = tempdir().unwrap();
    let task = windows(&corpus).solution(|input| best_window(input) as f64 * 1.000_000_1).cases(50);
    let task = task.oracle(|input| format!("{}.0", best_window(input)));
    assert!(task.run().unwrap_err().input().is_some());
    task.tolerance(1e-6).check();
}

#[test]
fn a_task_that_cannot_run_says_what_it_lacks() {
    let corpus = tempdir().unwrap();
    let whole = || windows(&corpus).solution(best_window);
    for (task, cause) in [
        (Task::new("bare"), "call `spec` or `strategy`"),
        (Task::new("bare").spec(WINDOWS), "call `solution` and `oracle`"),
        (Task::new("bare").restrict("n <= 1"), "has none"),
        (whole().spec("n | 1 <= m <= 5"), "spec:1:"),
        (whole().oracle_limit("z <= 5"), "`z`"),
        (whole().oracle_limit("n >= 1e5; a == 77"), "no case"),
        (whole().tolerance(f64::NAN), "tolerance"),
        (whole().restrict("z <= 5"), "clauses:1:"),
        (whole().cases(0), "case"),
        (whole().jobs(0), "`jobs` is 0"),
    ] {
        let error = task.time(Duration::from_secs(1)).run().unwrap_err();
        assert!(error.input().is_none() && error.to_string().contains(cause), "{cause}: {error}");
    }
}

#[test]
fn elements_of_several_lists_are_gathered_into_one() {
    let task = Task::new("nested")
        .spec("n | 0 <= n <= 20\nrepeat n\n  k a[k] | 0 <= k <= 20; -2^31 <= a < 2^31")
        .solution(|input| input.get::<Vec<Vec<i32>>>("a").concat().len() <= 10)
        .oracle(|_| true);
    assert_eq!(briefly(task).unwrap_err().input(), Some("1\n11 0 0 0 0 0 0 0 0 0 0 0\n"));
}

#[test]
fn sizes_that_a_slow_oracle_closes_are_reported_unless_it_is_given_the_time() {
    let corpus = tempdir().unwrap();
    // Shrinking would take long at the oracle's pace.
    static HAS_FAILED: AtomicBool = AtomicBool::new(false);
    let task = |wrong_from| {
        let task = Task::new("slow").spec("n | 1 <= n <= 1000\na[n] | 0 <= a <= 9");
        let task = task.solution(move |input| {
            HAS_FAILED.fetch_or(n(input) >= wrong_from, Relaxed);
            n(input) < wrong_from
        });
        let task = task.oracle(|input| {
            let is_slow = n(input) >= 20 && !HAS_FAILED.load(Relaxed);
            thread::sleep(Duration::from_millis(if is_slow { 80 } else { 0 }));
            true
        });
        task.corpus(&corpus).seed(1).cases(2000)
    };
    let report = task(usize::MAX).report().unwrap();
    assert!(report.skipped_from().is_some_and(|size| size >= 20), "{report}");
    assert!(report.to_string().contains("larger cases like that were skipped"), "{report}");
    assert_eq!((report.cases(), report.distinct()), (2000, 2000));
    let error = task(30).oracle_time(Duration::from_secs(5)).run().unwrap_err();
    assert!(error.input().unwrap().starts_with("30\n"), "{error}");
}

#[test]
fn a_search_goes_on_past_its_time_to_the_least_number_of_cases() {
    let corpus = tempdir().unwrap();
    let task = |spec| {
        let task =
            Task::new("few").spec(spec).corpus(&corpus).seed(1).time(Duration::from_nanos(1));
        task.solution(|input| input.text().len()).oracle(|input| input.text().len()).min_cases(300)
    };
    assert!(task(WINDOWS).run().unwrap() >= 300);
    assert_eq!(task("x | 1 <= x <= 9").run().unwrap(), 9);
    let error = task("x | 1 <= x <= 9")
        .strategy(|| "[12]\n")
        .time(Duration::from_secs(60))
        .min_cases(1 << 20)
        .run();
    assert!(error.unwrap_err().to_string().contains("`min_cases` asks for 1,048,576"));
}

#[test]
fn one_job_runs_one_case_at_a_time() {
    static BUSY: Mutex<()> = Mutex::new(());
    let corpus = tempdir().unwrap();
    let alone = |input: &Input| BUSY.try_lock().map_or(-1, |_held| best_window(input));
    windows(&corpus).solution(alone).jobs(1).check();
}
