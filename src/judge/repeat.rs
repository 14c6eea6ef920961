//! Runs a solution on one case until what it does can be trusted.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::executors::{Question, first};
use super::{Attempt, Judge, Policy, Prior, Ruling};
use crate::program::{Execution, Limits};
use crate::task::Actor;
use crate::vocabulary::Verdict;

/// A suspected case is run at least twice, and up to this often while that is quick.
const MOST_REPEATS: usize = 10;
const TIME_FOR_REPEATS: Duration = Duration::from_millis(60);
/// A program that has the processor for less than one part in this many of its time is waiting.
/// With more, the machine is taken to be busy.
const MOST_CROWDING: u32 = 25;
/// Wall times below this are mostly the scheduler's doing.
const TIME_SLICES: Duration = Duration::from_millis(50);

/// How long an execution would have taken on an idle machine: its processor time, unless it
/// sleeps or has several threads.
pub(crate) fn own_time(execution: &Execution) -> Duration {
    match execution.cpu_time {
        Some(cpu) if execution.time <= TIME_SLICES + cpu * MOST_CROWDING => {
            cpu.min(execution.time.max(TIME_SLICES))
        }
        _ => execution.time,
    }
}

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
                    (self.second_try(solution, question, policy, attempt)?, true);
            }
            runs += 1;
            match (&attempt.ruling, &earlier) {
                (Ruling::Cancelled, _) => return Ok(None),
                (Ruling::Wrong(Verdict::Timeout, _), Some(_)) => break,
                (Ruling::Wrong(Verdict::Timeout, _) | Ruling::Unjudged | Ruling::Fault(_), _) => {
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

    fn attempt(
        &mut self,
        solution: &Actor,
        question: Question,
        limits: &Limits,
    ) -> Result<Attempt> {
        first(self.executors.attempt(solution, &[question], limits, &self.cancel)?)
    }

    fn second_try(
        &mut self,
        solution: &Actor,
        question: Question,
        Policy { limits, allows_for_crowding, .. }: &Policy,
        timeout: Attempt,
    ) -> Result<Attempt> {
        if !allows_for_crowding {
            return self.attempt(solution, question, limits);
        }
        // It gets back what other work took from the first, and half as much again.
        let own = own_time(&timeout.execution).max(Duration::from_micros(100));
        let crowding = timeout.execution.time.div_duration_f64(own);
        let time = limits.time.mul_f64(1.0 + 1.5 * (crowding - 1.0).max(0.0));
        let again = self.attempt(solution, question, &Limits { time, ..*limits })?;
        let is_over =
            again.verdict() == Some(Verdict::Timeout) || own_time(&again.execution) > limits.time;
        Ok(if is_over { timeout } else { again })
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
