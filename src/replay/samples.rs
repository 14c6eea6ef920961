//! The samples that came with a task.

use anyhow::Result;

use super::stored::{TIME_FOR_A_KNOWN_ANSWER, run_case};
use crate::cases::{Case, Fit, History, as_the_spec_writes, fit};
use crate::judge::{Answer, Judge, Policy};
use crate::session::Session;
use crate::store::files::read_tidily;
use crate::task::Fault;
use crate::vocabulary::Origin;

/// With each sample that is beyond it the oracle's time is halved, down to one part in this many.
const LEAST_SHARE: u32 = 8;

/// Checks the spec, the validator and the oracle against the samples, and then the solutions.
pub(crate) fn check_samples(session: &mut Session) -> Result<()> {
    let (task, mut policy) = (session.task(), Policy::of(session.task()));
    policy.oracle_time = policy.oracle_time.min(TIME_FOR_A_KNOWN_ANSWER);
    let least_time = policy.oracle_time / LEAST_SHARE;
    session.summary().replayed = 0;
    let mut checked = Vec::new();
    // An interactive task's samples are dialogues.
    for sample in task.samples.iter().filter(|_| task.interactor.is_none()) {
        let (input, answer) = (read_tidily(&sample.input)?, read_tidily(&sample.answer)?);
        let fit = fit(task, &input);
        let case = Case::new(as_the_spec_writes(task, input), Origin::File(sample.input.clone()))
            .with_history(History { answer: Some(answer), ..History::default() });
        let mut judge = Judge::new(task, session.plan.cancel());
        let refusal = match fit {
            Fit::Excluded => continue,
            Fit::Invalid(refusal) => Some(refusal),
            Fit::Valid => judge.refusal(&case)?,
        };
        if let Some(refusal) = refusal {
            let what = format!("a sample must be valid, but {}", refusal.what);
            return Err(Fault { what, ..refusal }.on(&case.origin, &case.input));
        }
        if let Some((oracle, words)) = task.oracle.as_ref().zip(judge.dispute(&case, &policy)?) {
            let answer = sample.answer.display();
            let what =
                format!("{oracle} disagrees with {answer}, so one of them is wrong: {words}");
            return Err(Fault::new(what).on(&case.origin, &case.input));
        }
        if matches!(judge.answer(&case, &policy)?, Answer::OracleTooSlow) {
            policy.oracle_time = least_time.max(policy.oracle_time / 2);
        }
        // The judge remembers the oracle's answer.
        checked.push((case, judge));
    }
    checked.iter_mut().try_for_each(|(case, judge)| run_case(session, judge, case, &policy))
}
