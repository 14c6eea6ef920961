//! Runs a solution on one case until what it does can be trusted.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::executors::{Question, first};
use super::{Attempt, Judge, Policy, Prior, Ruling};
use crate::program::Limits;
use crate::task::Actor;
use crate::vocabulary::Verdict;

/// A suspected case is run at least twice, and up to this often while that is quick.
const MOST_REPEATS: usize = 10;
const TIME_FOR_REPEATS: Duration = Duration::from_millis(60);

impl Judge<'_> {
    /// The attempt that decides and, if the solution is flaky, one that contradicts it.
    pub(super) fn repeat(
        &mut self,
        solution: &Actor,
        question: Question,
        policy: &Policy,
        prior: Prior,
    ) -> Result<Option<(Attempt, Option<Attempt>)>> {
        let started = Instant::now();
        let is_doubted = matches!(prior, Prior::Doubt | Prior::Failed(_));
        let mut has_timed_out = matches!(prior, Prior::Timeout);
        let mut earlier = if let Prior::Failed(attempt) = prior { Some(*attempt) } else { None };
        let mut runs = usize::from(earlier.is_some());
        loop {
            let mut attempt = self.attempt(solution, question, &policy.limits)?;
            // One timeout may be the machine's doing, and never outweighs a finished run.
            if attempt.verdict() == Some(Verdict::Timeout) && earlier.is_none() && !has_timed_out {
                (attempt, has_timed_out) =
                    (self.attempt(solution, question, &policy.limits)?, true);
            }
            runs += 1;
            match (&attempt.ruling, &earlier) {
                (Ruling::Cancelled, _) => return Ok(None),
                (Ruling::Wrong(Verdict::Timeout, _), Some(_)) => break,
                (
                    Ruling::Wrong(Verdict::Timeout, _)
                    | Ruling::Unjudged
                    | Ruling::Declined
                    | Ruling::Fault(_),
                    _,
                ) => {
                    return Ok(Some((attempt, None)));
                }
                (Ruling::Right, None) if !is_doubted => return Ok(Some((attempt, None))),
                (Ruling::Right, Some(old)) if self.contradict(old, &attempt) => {
                    return Ok(earlier.map(|old| (old, Some(attempt))));
                }
                (_, Some(old)) if self.contradict(old, &attempt) => {
                    return Ok(Some((attempt, earlier)));
                }
                _ => earlier = Some(attempt),
            }
            if runs >= MOST_REPEATS || (runs >= 2 && started.elapsed() >= TIME_FOR_REPEATS) {
                break;
            }
        }
        Ok(earlier.map(|attempt| (attempt, None)))
    }

    pub(super) fn attempt(
        &mut self,
        solution: &Actor,
        question: Question,
        limits: &Limits,
    ) -> Result<Attempt> {
        first(self.executors.attempt(solution, &[question], limits, &self.cancel)?)
    }

    fn contradict(&self, a: &Attempt, b: &Attempt) -> bool {
        use Verdict::{Crash, WrongAnswer};
        let has_one_answer = self.task.checker.is_none() && self.task.interactor.is_none();
        match (a.verdict(), b.verdict()) {
            (None, None) => false,
            (Some(WrongAnswer), Some(WrongAnswer)) => {
                has_one_answer
                    && !self.task.comparison.matches(&a.execution.stdout, &b.execution.stdout)
            }
            (None, _) | (_, None) => true,
            // A runaway program may meet either of two limits first.
            (Some(a), Some(b)) => matches!((a, b), (WrongAnswer, Crash) | (Crash, WrongAnswer)),
        }
    }
}
