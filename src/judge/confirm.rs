//! Turns a screener's suspicion into a finding, or else stops trusting the fast path that raised it.

use anyhow::Result;

use super::{Attempt, Finding, Judge, Policy, Prior, Ruling, two_answers};
use crate::cases::Case;
use crate::program::ExecutionMode;
use crate::vocabulary::Verdict;

pub(super) const MISMATCH: &str = "a case gave another result in a fresh process";

/// A failure that has yet to be confirmed.
pub(crate) struct Suspect {
    pub solution: usize,
    pub case: Case,
    pub(super) answer: Option<Vec<u8>>,
    pub attempt: Attempt,
    pub(super) modes: FastModes,
}

/// The fast paths that were in use; `None` for a program that had none.
#[derive(Clone, Copy, Default)]
pub(super) struct FastModes {
    pub solution: Option<ExecutionMode>,
    pub oracle: Option<ExecutionMode>,
    pub checker: Option<ExecutionMode>,
}

impl Judge<'_> {
    pub fn confirm(&mut self, suspect: &Suspect) -> Result<Finding> {
        let Suspect { case, attempt, modes, .. } = suspect;
        let (task, policy) = (self.task, Policy::of(self.task));
        let solution = &task.solutions[suspect.solution];
        // The same input may have come before, and a program that is not steady must show it.
        self.memo = Default::default();
        if self.refusal(case)?.is_some() {
            return Ok(Finding::Refused);
        }
        let answer = self.answer(case, &policy)?;
        let answers = suspect.answer.as_deref().zip(answer.bytes());
        let answers_differ =
            answers.is_some_and(|(fast, fresh)| !task.comparison.matches(fast, fresh));
        if let Some(oracle) = policy.oracle().filter(|_| answers_differ) {
            match modes.oracle {
                Some(mode) => oracle.demote(mode, MISMATCH),
                None if task.checker.is_some() => {}
                None => return Err(two_answers(oracle).on(&case.origin, &case.input)),
            }
        }
        if let (Ruling::Unjudged, Some(plain)) = (&attempt.ruling, &solution.plain) {
            // The plain build shows a hang far sooner.
            return match self.judge(case, plain, &policy, Prior::Nothing)? {
                Finding::Passed(_) => self.judge(case, solution, &policy, Prior::Nothing),
                finding => Ok(finding),
            };
        }
        let has_same_answer = !answers_differ && answers.is_some() == suspect.answer.is_some();
        let was_fresh = modes.solution.is_none() && modes.checker.is_none() && has_same_answer;
        let prior = match attempt.verdict() {
            Some(Verdict::Timeout) => Prior::Timeout,
            Some(_) if was_fresh => Prior::Failed(Box::new(attempt.clone())),
            _ => Prior::Doubt,
        };
        let finding = self.judge(case, solution, &policy, prior)?;

        if let Finding::Passed(fresh) = &finding {
            let (fast, fresh) = (&attempt.execution, &fresh.execution);
            // An interactor may have changed its ruling, and it is rewound only if the solution is.
            let ran_alike =
                fast.end == fresh.end && fast.stdout == fresh.stdout && task.interactor.is_none();
            match (modes.solution, task.checker.as_ref().zip(modes.checker)) {
                (Some(mode), _) if !ran_alike => solution.demote(mode, MISMATCH),
                (_, Some((checker, mode))) if !answers_differ => checker.demote(mode, MISMATCH),
                _ => {}
            }
        }
        Ok(finding)
    }
}
