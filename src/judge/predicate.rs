//! Tells a shrinker which of its candidates still fail.

use std::time::Duration;

use anyhow::Result;

use super::executors::{Executors, Validity};
use super::{Attempt, Evidence, Policy, Reference};
use crate::program::{Cancel, End};
use crate::shrink::Predicate;
use crate::task::{Actor, Pace, Task};
use crate::vocabulary::Verdict;

/// A candidate is smaller than the original, so it has no need of much more time than that took.
const TIME_SLACK: Duration = Duration::from_millis(250);
const TIME_FACTOR: u32 = 4;
/// A runaway program is stopped this many times sooner while its input is shrunk.
const DIVISOR: u32 = 20;
const LOWEST_MEMORY: u64 = 128 << 20;
const LOWEST_OUTPUT: u64 = 1 << 20;
const SHORT_TIMEOUTS: (Duration, Duration) =
    (Duration::from_millis(40), Duration::from_millis(100));
const LARGEST_BATCH: usize = 256;

pub(crate) struct ShrinkPredicate<'t> {
    executors: Executors<'t>,
    solution: &'t Actor,
    verdict: Verdict,
    /// Its validator sees only the candidates that fail, until running an invalid one has cost time.
    policy: Policy,
    cancel: &'t Cancel,
    batch_len: usize,
    pub runs: u64,
    /// Whether to take a candidate that is too much for the oracle as failing.
    fails_beyond_oracle: bool,
    /// The last candidate that was seen to fail.
    pub last_failing: Option<Vec<u8>>,
}

impl<'t> ShrinkPredicate<'t> {
    /// Looks for a failure like this one. On the fast paths, the limits are cut to what it needs.
    pub fn like(task: &'t Task, failure: &'t Evidence, pace: Pace, cancel: &'t Cancel) -> Self {
        let mut policy = failure.policy.clone();
        // Only the oracle can tell which candidates are valid.
        if task.declines.any()
            && policy.oracle().is_none()
            && task.interactor.is_none()
            && let Some(oracle) = task.oracle.as_ref().or(task.declines.late_oracle())
        {
            policy.reference = Reference::Program(oracle.clone());
        }
        let oracle_took = failure.oracle_time.unwrap_or_default();
        policy.oracle_time = task.oracle_timeout.min(TIME_SLACK + oracle_took * TIME_FACTOR);
        if pace == Pace::Fast {
            let limits = &mut policy.limits;
            let time = match failure.verdict {
                Verdict::Timeout => {
                    (limits.time / DIVISOR).clamp(SHORT_TIMEOUTS.0, SHORT_TIMEOUTS.1)
                }
                _ => TIME_SLACK + failure.attempt.execution.time * TIME_FACTOR,
            };
            limits.time = limits.time.min(time);
            match failure.verdict {
                Verdict::MemoryLimit => limits.memory = lowered(limits.memory, LOWEST_MEMORY),
                Verdict::OutputLimit => limits.output = lowered(limits.output, LOWEST_OUTPUT),
                _ => {}
            }
        }
        Self::new(Executors::new(task, pace), &failure.solution, failure.verdict, policy, cancel)
    }

    /// Looks for a wrong answer, and takes whatever is too much for the oracle as one.
    pub fn within_reach(task: &'t Task, solution: &'t Actor, cancel: &'t Cancel) -> Self {
        let policy =
            Policy { oracle_time: task.oracle_timeout.min(TIME_SLACK), ..Policy::of(task) };
        let executors = Executors::new(task, Pace::Fast);
        let predicate = Self::new(executors, solution, Verdict::WrongAnswer, policy, cancel);
        Self { fails_beyond_oracle: true, ..predicate }
    }

    fn new(
        executors: Executors<'t>,
        solution: &'t Actor,
        verdict: Verdict,
        policy: Policy,
        cancel: &'t Cancel,
    ) -> Self {
        Self {
            executors,
            solution,
            verdict,
            policy: Policy { validates_first: false, ..policy },
            cancel,
            batch_len: 1,
            runs: 0,
            fails_beyond_oracle: false,
            last_failing: None,
        }
    }

    /// Tries the first of the inputs, and maybe more. Gives how many, and the first that fails.
    fn try_some(&mut self, inputs: &[&[u8]]) -> Result<(usize, Option<usize>)> {
        let (mut places, mut tried) = (Vec::from_iter(0..inputs.len()), inputs.len());
        let is_validated = self.policy.validates_first;
        if is_validated {
            let validities = self.executors.validate(inputs, self.cancel)?;
            places.retain(|&at| matches!(validities.get(at), Some(Validity::Valid)));
            tried = validities.len();
        }
        if places.is_empty() {
            return Ok((tried, None));
        }
        let asked: Vec<_> = places.iter().map(|&at| inputs[at]).collect();
        let mut questions: Vec<_> = asked.iter().map(|it| self.policy.question(it, None)).collect();
        let mut beyond = None;
        let answers;
        if let Some(oracle) = self.policy.oracle() {
            answers = self.executors.ask(oracle, &asked, self.policy.oracle_time, self.cancel)?;
            tried = places.get(answers.len()).copied().unwrap_or(tried);
            let pairs = places.iter().copied().zip(&answers);
            let is_beyond = |end: End| !end.is_by_itself() && end != End::Cancelled;
            beyond = pairs.clone().find(|(_, answer)| is_beyond(answer.end)).map(|(at, _)| at);
            self.policy.validates_first |= beyond.is_some();
            (places, questions) = (pairs.filter(|(_, answer)| answer.end == End::Exited(0)))
                .map(|(at, answer)| (at, self.policy.question(inputs[at], Some(&answer.stdout))))
                .unzip();
        }
        let mut done = 0;
        while done < places.len() && !self.cancel.is_due() {
            let rest = &questions[done..];
            for attempt in
                self.executors.attempt(self.solution, rest, &self.policy.limits, self.cancel)?
            {
                let at = places[done];
                done += 1;
                self.policy.validates_first |= !attempt.execution.end.is_by_itself();
                if self.is_alike(&attempt) && (is_validated || self.is_valid(inputs[at])?) {
                    self.last_failing = Some(inputs[at].to_vec());
                    return Ok((at + 1, Some(at)));
                }
            }
        }
        Ok((tried, beyond.filter(|_| self.fails_beyond_oracle)))
    }

    fn is_alike(&self, attempt: &Attempt) -> bool {
        attempt.verdict().is_some_and(|verdict| match self.verdict {
            Verdict::Flaky => verdict != Verdict::Timeout,
            wanted => verdict == wanted,
        })
    }

    fn is_valid(&mut self, input: &[u8]) -> Result<bool> {
        let is_valid =
            matches!(self.executors.validate(&[input], self.cancel)?[..], [Validity::Valid]);
        self.policy.validates_first |= !is_valid;
        Ok(is_valid)
    }
}

fn lowered(limit: u64, floor: u64) -> u64 {
    (limit / u64::from(DIVISOR)).max(floor).min(limit)
}

impl Predicate for ShrinkPredicate<'_> {
    fn first_failing(&mut self, inputs: &[&[u8]]) -> Result<Option<usize>> {
        let mut start = 0;
        while start < inputs.len() && !self.cancel.is_due() {
            let batch = &inputs[start..inputs.len().min(start + self.batch_len)];
            let (tried, failing) = self.try_some(batch)?;
            self.runs += tried as u64;
            // What follows a failing candidate is run in vain, so batches grow only while none fails.
            if let Some(at) = failing {
                self.batch_len = at + 1;
                return Ok(Some(start + at));
            }
            (start, self.batch_len) = (start + tried, LARGEST_BATCH.min(self.batch_len + tried));
        }
        Ok(None)
    }
}
