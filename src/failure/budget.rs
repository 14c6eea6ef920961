//! How long a failure is shrunk, where a task expects many and they share one allowance.

use std::time::Duration;

use super::{ConfirmedFailure, Shrinking};
use crate::session::Session;
use crate::vocabulary::Verdict;

/// The least for a failure that is tolerated, and for one that is not.
const LEAST: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(1));

/// `None` if it is not to be shrunk.
pub(super) fn shrink_time(session: &mut Session, confirmed: &ConfirmedFailure) -> Option<Duration> {
    let (task, verdict) = (session.task(), confirmed.evidence.verdict);
    let is_tolerated = task.expected(confirmed.solution).tolerates(verdict);
    // Each try would cost the whole limit, and an input at the very edge would time out only now and then.
    if confirmed.shrinking == Shrinking::Never || (is_tolerated && verdict == Verdict::Timeout) {
        return None;
    }
    let most = session.plan.shrink_time?;
    let Some(left) = session.for_shrinking else { return Some(most) };
    let open = session.open_solutions();
    let due =
        (0..open.len()).filter(|&at| open[at] && !task.expected(at).may_pass()).count() as u32;
    let is_aside = !task.expected(confirmed.solution).is_settled_by(verdict);
    // Most shrinks end early, so each may take twice an even share.
    let share = match is_tolerated {
        true if is_aside => LEAST.0,
        true => (left * 2 / (due + 2)).max(LEAST.0),
        false => (left / 2).max(LEAST.1),
    };
    Some(confirmed.time.unwrap_or(share).max(LEAST.0).min(most))
}
