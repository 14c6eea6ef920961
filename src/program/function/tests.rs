use std::hint::black_box;
use std::time::{Duration, Instant};

use super::*;

pub(super) const SMALL: Limits =
    Limits { time: Duration::from_secs(60), memory: 1 << 30, stack: 1 << 20, output: 100 };

/// Runs every input, in as many batches as that takes.
pub(super) fn run(function: &Function, inputs: &[&str], limits: &Limits) -> Vec<Execution> {
    let calls: Vec<_> =
        inputs.iter().map(|it| Call { stdin: it.as_bytes(), ..Call::default() }).collect();
    let (mut executor, mut executions) = (function.executor(), Vec::new());
    while executions.len() < calls.len() {
        executions
            .extend(executor.run(&calls[executions.len()..], limits, &Cancel::default()).unwrap());
    }
    executions
}

pub(super) fn ends(executions: &[Execution]) -> Vec<End> {
    executions.iter().map(|execution| execution.end).collect()
}

fn recurse(depth: u64) -> u64 {
    let frame = black_box(vec![depth; 40]);
    if depth == 0 { 0 } else { black_box(recurse(depth - 1)) + frame[0] }
}

pub(super) fn function(solve: impl Fn(&str) -> String + Clone + Send + Sync + 'static) -> Function {
    Function::new(move || {
        let solve = solve.clone();
        move |input: &[u8], answer: &mut String| {
            answer.push_str(&solve(str::from_utf8(input).unwrap()));
            Ok(())
        }
    })
}

fn moody() -> Function {
    function(|input| match input {
        "panic" => panic!("on purpose"),
        "abort" => std::process::abort(),
        "hang" => loop {
            std::thread::park();
        },
        "overflow" => recurse(u64::MAX).to_string(),
        "deep" => recurse(100_000).to_string(),
        "long" => "x".repeat(101),
        text => text.to_uppercase(),
    })
}

#[test]
fn a_panic_is_a_crash_with_its_place_and_message() {
    let executions = run(&moody(), &["a", "panic", "b"], &SMALL);
    assert_eq!(ends(&executions), [End::Exited(0), End::Panicked, End::Exited(0)]);
    let message = String::from_utf8_lossy(&executions[1].stderr);
    assert!(message.contains("tests.rs:") && message.contains("on purpose"), "{message}");
    assert_eq!(executions[2].stdout, b"B");
}

#[test]
fn cases_before_and_after_a_lost_thread_keep_their_answers() {
    let executions = run(&moody(), &["a", "overflow", "b", "abort", "c"], &SMALL);
    let answers: Vec<_> = executions.iter().map(|execution| &execution.stdout[..]).collect();
    assert_eq!(answers, [&b"A"[..], b"", b"B", b"", b"C"]);
    assert!(String::from_utf8_lossy(&executions[1].stderr).contains("stack overflow"));
    assert_eq!(executions[3].end, End::Signalled(libc::SIGABRT));
}

#[test]
fn each_limit_is_kept() {
    let brief = Limits { time: Duration::from_millis(30), ..SMALL };
    assert_eq!(ends(&run(&moody(), &["hang"], &brief)), [End::Timeout]);
    assert_eq!(ends(&run(&moody(), &["long"], &SMALL)), [End::OutputLimit]);
    assert!(matches!(ends(&run(&moody(), &["deep"], &SMALL))[..], [End::Signalled(_)]));
    assert_eq!(ends(&run(&moody(), &["deep"], &Limits::default())), [End::Exited(0)]);
}

#[test]
fn a_cancellation_ends_the_wait() {
    let cancel = Cancel { deadline: Some(Instant::now()), ..Cancel::default() };
    let call = Call { stdin: b"hang", ..Call::default() };
    assert_eq!(ends(&moody().executor().run(&[call], &SMALL, &cancel).unwrap()), [End::Cancelled]);
}
