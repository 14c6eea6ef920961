//! Asks the sanitizers why a C or C++ solution fails.

use std::thread;
use std::time::{Duration, Instant};

use crate::judge::{Evidence, Judge};
use crate::program::{Cancel, Uninitialised, sanitizer_finding};
use crate::session::sanitized_twin;
use crate::task::{Actor, Task};
use crate::text::printable;
use crate::vocabulary::Verdict;

/// The sanitizers find most things at once, and must not wait out an endless loop.
const TIME: Duration = Duration::from_secs(5);
const TIME_FOR_TIMEOUT: Duration = Duration::from_millis(500);
const SLOWDOWN: u32 = 10;

/// The first thing that they find on the failing input. A wrong answer may be the oracle's, so then
/// that is looked at too.
pub(super) fn diagnose(task: &Task, evidence: &Evidence, cancel: &Cancel) -> Option<String> {
    let oracle = evidence.policy.oracle().filter(|_| evidence.verdict == Verdict::WrongAnswer);
    thread::scope(|scope| {
        let in_oracle = scope.spawn(|| {
            let (oracle, finding) = (oracle?, finding_in_oracle(task, evidence, cancel)?);
            Some(format!("in {oracle}, so the expected answer may be wrong: {finding}"))
        });
        let time = match evidence.verdict {
            Verdict::Timeout => TIME_FOR_TIMEOUT,
            _ => TIME + evidence.attempt.execution.time * SLOWDOWN,
        };
        let own = finding(task, evidence, &evidence.solution, time, cancel);
        let in_oracle = in_oracle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        own.into_iter().chain(in_oracle).reduce(|own, other| format!("{own}\n{other}"))
    })
}

pub(crate) fn finding_in_oracle(
    task: &Task,
    evidence: &Evidence,
    cancel: &Cancel,
) -> Option<String> {
    let time = TIME + evidence.oracle_time? * SLOWDOWN;
    finding(task, evidence, evidence.policy.oracle()?, time, cancel)
}

fn finding(
    task: &Task,
    evidence: &Evidence,
    actor: &Actor,
    time: Duration,
    cancel: &Cancel,
) -> Option<String> {
    let plain = Some(actor).filter(|it| !it.sanitized && it.program().is_some())?;
    // The failure stands without a diagnosis, so a machine that lacks the sanitizers is no error.
    let twin = sanitized_twin(plain, Uninitialised::Junk, cancel).ok()??;
    let cancel = Cancel { deadline: Some(Instant::now() + time), ..cancel.clone() };
    let attempt = Judge::new(task, cancel).observe(&evidence.case, &twin, &evidence.policy).ok()?;
    sanitizer_finding(&attempt.execution.stderr).map(|finding| printable(finding.as_bytes()))
}
