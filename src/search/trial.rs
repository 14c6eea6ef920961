//! Tells a shrinker which of its candidates still fail.

use std::time::Duration;

use anyhow::Result;

use crate::judge::{Attempt, Bench, Evidence, Question, Validity, Verdict};
use crate::program::{Cancel, End, Limits};
use crate::shrink::Predicate;
use crate::task::Task;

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

pub(super) struct Retrial<'t> {
    task: &'t Task,
    bench: Bench<'t>,
    solution: usize,
    verdict: Verdict,
    limits: Limits,
    oracle_time: Duration,
    cancel: &'t Cancel,
    batch_len: usize,
    /// The validator sees only the candidates that fail, until running an invalid one has cost time.
    validates_first: bool,
    pub runs: u64,
    /// Whether to take a candidate that is too much for the oracle as failing.
    pub fails_beyond_oracle: bool,
    /// The last candidate that was seen to fail.
    pub last_failing: Option<Vec<u8>>,
}

impl<'t> Retrial<'t> {
    /// On the fast paths, and with limits cut to what a failure like this one needs.
    pub fn hasty(task: &'t Task, solution: usize, failure: &Evidence, cancel: &'t Cancel) -> Self {
        let mut limits = task.limits;
        limits.time = limits.time.min(TIME_SLACK + failure.attempt.execution.time * TIME_FACTOR);
        match failure.verdict {
            Verdict::Timeout => {
                let short = (task.limits.time / DIVISOR).clamp(SHORT_TIMEOUTS.0, SHORT_TIMEOUTS.1);
                limits.time = short.min(task.limits.time);
            }
            Verdict::MemoryLimit => limits.memory = lowered(limits.memory, LOWEST_MEMORY),
            Verdict::OutputLimit => limits.output = lowered(limits.output, LOWEST_OUTPUT),
            Verdict::WrongAnswer | Verdict::Crash | Verdict::Flaky => {}
        }
        Self { limits, ..Self::new(task, Bench::fast(task), solution, failure.verdict, cancel) }
            .allowing_oracle(failure.oracle_time)
    }

    /// In fresh processes, at the real limits.
    pub fn careful(
        task: &'t Task,
        solution: usize,
        failure: &Evidence,
        cancel: &'t Cancel,
    ) -> Self {
        Self::new(task, Bench::fresh(task), solution, failure.verdict, cancel)
            .allowing_oracle(failure.oracle_time)
    }

    pub fn new(
        task: &'t Task,
        bench: Bench<'t>,
        solution: usize,
        verdict: Verdict,
        cancel: &'t Cancel,
    ) -> Self {
        Self {
            task,
            bench,
            solution,
            verdict,
            limits: task.limits,
            oracle_time: task.oracle_timeout.min(TIME_SLACK),
            cancel,
            batch_len: 1,
            validates_first: false,
            runs: 0,
            fails_beyond_oracle: false,
            last_failing: None,
        }
    }

    fn allowing_oracle(self, took: Duration) -> Self {
        Self { oracle_time: self.task.oracle_timeout.min(TIME_SLACK + took * TIME_FACTOR), ..self }
    }

    /// Tries the first of the inputs, and maybe more. Gives how many, and the first that fails.
    fn try_some(&mut self, inputs: &[&[u8]]) -> Result<(usize, Option<usize>)> {
        let (mut places, mut tried) = (Vec::from_iter(0..inputs.len()), inputs.len());
        let is_validated = self.validates_first;
        if is_validated {
            let validities = self.bench.validate(inputs, self.cancel)?;
            places.retain(|&at| matches!(validities.get(at), Some(Validity::Valid)));
            tried = validities.len();
        }
        if places.is_empty() {
            return Ok((tried, None));
        }
        let asked: Vec<_> = places.iter().map(|&at| inputs[at]).collect();
        let answers = self.bench.ask_oracle(&asked, self.oracle_time, self.cancel)?;
        let mut questions: Vec<_> =
            asked.iter().map(|&input| Question { input, answer: None }).collect();
        let mut beyond = None;
        if self.task.oracle.is_some() {
            tried = places.get(answers.len()).copied().unwrap_or(tried);
            let pairs = places.iter().copied().zip(&answers);
            let is_beyond = |end: End| !end.is_by_itself() && end != End::Cancelled;
            beyond = pairs.clone().find(|(_, answer)| is_beyond(answer.end)).map(|(at, _)| at);
            self.validates_first |= beyond.is_some();
            (places, questions) = (pairs.filter(|(_, answer)| answer.end == End::Exited(0)))
                .map(|(at, answer)| {
                    (at, Question { input: inputs[at], answer: Some(&answer.stdout) })
                })
                .unzip();
        }
        let mut done = 0;
        while done < places.len() && !self.cancel.is_due() {
            let rest = &questions[done..];
            for attempt in self.bench.attempt(self.solution, rest, &self.limits, self.cancel)? {
                let at = places[done];
                done += 1;
                self.validates_first |= !attempt.execution.end.is_by_itself();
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
        let is_valid = matches!(self.bench.validate(&[input], self.cancel)?[..], [Validity::Valid]);
        self.validates_first |= !is_valid;
        Ok(is_valid)
    }
}

fn lowered(limit: u64, floor: u64) -> u64 {
    (limit / u64::from(DIVISOR)).max(floor).min(limit)
}

impl Predicate for Retrial<'_> {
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
