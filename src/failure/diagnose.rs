//! Asks the sanitizers why a C or C++ solution fails.

use std::time::{Duration, Instant};

use crate::judge::{Evidence, Judge};
use crate::program::{Cancel, sanitizer_finding};
use crate::session::unless_interrupted;
use crate::task::Task;
use crate::text::printable;
use crate::vocabulary::Verdict;

/// The sanitizers find most things at once, and must not wait out an endless loop.
const TIME: Duration = Duration::from_secs(5);
const TIME_FOR_TIMEOUT: Duration = Duration::from_millis(500);

/// The first thing that they find on the failing input.
pub(super) fn diagnose(task: &Task, evidence: &Evidence, cancel: &Cancel) -> Option<String> {
    let actor =
        Some(evidence.solution.clone()).filter(|it| !it.sanitized && it.program().is_some())?;
    // The failure stands without a diagnosis, so a machine that lacks the sanitizers is no error.
    let twin = unless_interrupted(cancel, move || actor.with_sanitizers())?.ok()??;
    let time = match evidence.verdict {
        Verdict::Timeout => TIME_FOR_TIMEOUT,
        _ => TIME + evidence.attempt.execution.time * 10,
    };
    let cancel = Cancel { deadline: Some(Instant::now() + time), ..cancel.clone() };
    let attempt = Judge::new(task, cancel).observe(&evidence.case, &twin, &evidence.policy).ok()?;
    sanitizer_finding(&attempt.execution.stderr).map(|finding| printable(finding.as_bytes()))
}
