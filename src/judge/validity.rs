//! Whether a failure counts on an input that the oracle has not answered, and so might decline.

use std::time::{Duration, Instant};

use super::executors::first;
use super::{Evidence, Finding, Judge, probes};
use crate::program::{Cancel, End};
use crate::task::{Actor, DECLINING};
use crate::vocabulary::Role;

/// The oracle's time for an input that is taken to be beyond it, and for all the first few cases.
pub(super) const LAST_WORD: Duration = Duration::from_millis(500);
const PROBE: Duration = Duration::from_secs(2);

impl<'t> Judge<'t> {
    /// `was_asked` if the policy's oracle has had the input already.
    pub(super) fn if_valid(&mut self, evidence: Evidence, was_asked: bool) -> Finding {
        let (task, case) = (self.task, &evidence.case);
        let is_oracles = evidence.policy.oracle().is_some_and(|it| it.role == Role::Oracle);
        let is_known_valid =
            case.history().is_vouched_for() || (is_oracles && evidence.oracle_time.is_some());
        let Some(oracle) = (!is_known_valid).then(|| self.oracle_to_ask()).flatten() else {
            return Finding::Failed(Box::new(evidence));
        };
        // The failure may have used up the judge's time.
        let cancel = Cancel { deadline: None, ..self.cancel.clone() };
        if !(is_oracles && was_asked) {
            // An oracle that breaks here was written for small inputs.
            let asked = self.executors.ask(oracle, &[&case.input], LAST_WORD, &cancel);
            match asked.and_then(first).map(|execution| execution.end) {
                Ok(End::Exited(0)) => return Finding::Failed(Box::new(evidence)),
                Ok(DECLINING) => return Finding::Declined,
                _ => {}
            }
        }
        if !task.declines.any() {
            let cancel = Cancel { deadline: Some(Instant::now() + PROBE), ..cancel };
            task.declines.probed.get_or_init(|| probes::look_for_a_decline(task, oracle, &cancel));
        }
        if !task.declines.any() {
            return Finding::Failed(Box::new(evidence));
        }
        let how = if evidence.solution.sanitized { " under the sanitizers" } else { "" };
        task.remarks.add_first(
            format!("{}: {}{how} at ", evidence.solution.name, evidence.verdict),
            &format!(
                "{}, which does not count, as {oracle} declines some inputs and has not answered \
                 this one",
                case.origin
            ),
        );
        Finding::Unjudged
    }

    /// None for a function, which has no exit status, and for a jury, which has had its say.
    fn oracle_to_ask(&self) -> Option<&'t Actor> {
        let task = self.task;
        let oracle = task.oracle.as_ref().or_else(|| task.declines.late_oracle());
        oracle.filter(|it| it.program().is_some())
    }
}
