//! Turns a worker's suspicion into a verdict, or else stops trusting the fast path that raised it.

use anyhow::Result;

use super::piece::Suspect;
use crate::judge::{Answer, Fault, Finding, Prior, Referee, Verdict};
use crate::program::Cancel;
use crate::task::Task;

pub(super) const MISMATCH: &str = "a case gave another result in a fresh process";

pub(super) fn confirm(
    task: &Task,
    referee: &mut Referee,
    suspect: &Suspect,
    cancel: &Cancel,
) -> Result<Finding> {
    let Suspect { solution, origin, input, attempt, ways, .. } = suspect;
    if referee.refusal(input, origin, cancel)?.is_some() {
        return Ok(Finding::Unjudged);
    }
    let answer = referee.answer(input, origin, task.oracle_timeout, cancel)?;
    match answer {
        Answer::Beyond => return Ok(Finding::Unjudged),
        Answer::Cancelled => return Ok(Finding::Cancelled),
        Answer::Given(_) | Answer::Absent => {}
    }
    let answers = suspect.answer.as_deref().zip(answer.bytes());
    let answers_differ = answers.is_some_and(|(fast, fresh)| !task.comparison.matches(fast, fresh));
    if let Some(oracle) = task.oracle.as_ref().filter(|_| answers_differ) {
        match ways.oracle {
            Some(way) => oracle.demote(way, MISMATCH),
            None if task.checker.is_some() => {}
            None => {
                let what = format!("{oracle} gives two different answers to one input");
                return Err(Fault::new(what).on(origin, input));
            }
        }
    }
    let was_fresh = ways.solution.is_none() && ways.checker.is_none() && !answers_differ;
    let prior = match attempt.verdict() {
        Some(Verdict::Timeout) => Prior::Timeout,
        Some(_) if was_fresh => Prior::Failed(Box::new(attempt.clone())),
        _ => Prior::Doubt,
    };
    let finding = referee.examine(*solution, (input, origin), (&answer, None), prior, cancel)?;

    if let Finding::Passed(fresh) = &finding {
        let (fast, fresh) = (&attempt.execution, &fresh.execution);
        let ran_alike = fast.end == fresh.end && fast.stdout == fresh.stdout;
        match (ways.solution, task.checker.as_ref().zip(ways.checker)) {
            (Some(way), _) if !ran_alike => task.solutions[*solution].demote(way, MISMATCH),
            (_, Some((checker, way))) if !answers_differ => checker.demote(way, MISMATCH),
            _ => {}
        }
    }
    Ok(finding)
}
