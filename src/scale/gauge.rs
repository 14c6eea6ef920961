//! Runs one solution on one input in a fresh process, and confirms whatever goes wrong.

use std::time::Duration;

use anyhow::Result;

use crate::judge::{
    Answer, Bench, Evidence, Finding, Origin, Prior, Question, Referee, Ruling, Verdict, first,
};
use crate::program::{Cancel, Execution, Limits};
use crate::task::{Actor, Task};

/// A program that has the processor for less than one part in this many of its time is waiting.
/// With more, the machine is taken to be busy.
const MOST_CROWDING: u32 = 25;
/// Wall times below this are mostly the scheduler's doing.
const TIME_SLICES: Duration = Duration::from_millis(50);

/// The solution whose answers are taken as right, on cases up to a size.
pub(super) struct Reference {
    pub solution: Actor,
    pub up_to: u64,
}

/// A confirmed failure.
pub(super) struct Breach {
    /// Has the solution that failed, alone, and as its oracle the one that it was compared with.
    pub task: Task,
    pub evidence: Evidence,
    /// The case, in words.
    pub case: String,
}

pub(super) enum Reading {
    Passed(Execution),
    Failed(Box<Breach>),
    /// The validator refuses the input, or a sanitized run broke a limit.
    Skipped,
    Cancelled,
}

/// The task of one solution. A checker is of use only where there is an answer to check against.
pub(super) fn task_for(task: &Task, solution: &Actor, reference: Option<&Reference>) -> Task {
    let is_checked = reference.is_some() || task.interactor.is_some();
    Task {
        solutions: vec![solution.clone()],
        oracle: reference.map(|reference| reference.solution.clone()),
        checker: task.checker.clone().filter(|_| is_checked),
        ..task.clone()
    }
}

pub(super) struct Gauge {
    compared: Task,
    compared_up_to: u64,
    alone: Task,
    /// The reference's own task.
    reference: Option<Task>,
    /// A validator is often slower than the solution, so until it has refused an input it is
    /// asked only about those that fail.
    validates_first: bool,
}

impl Gauge {
    pub fn new(task: &Task, compared_up_to: u64) -> Self {
        Self {
            compared: task.clone(),
            compared_up_to,
            alone: task_for(task, &task.solutions[0], None),
            reference: task.oracle.as_ref().map(|solution| task_for(task, solution, None)),
            validates_first: false,
        }
    }

    pub fn name(&self) -> &str {
        &self.alone.solutions[0].name
    }

    pub fn read(&mut self, input: &[u8], size: u64, cancel: &Cancel) -> Result<Reading> {
        if self.validates_first && is_refused(&self.alone, input, cancel)? {
            return Ok(Reading::Skipped);
        }
        let reference = self.reference.as_ref().filter(|_| size <= self.compared_up_to);
        let has_broken_a_limit = self.compared_up_to < u64::MAX;
        let reading =
            match reference.map(|task| judge(task, input, &Answer::Absent, cancel)).transpose()? {
                Some(Reading::Passed(answer)) => {
                    judge(&self.compared, input, &Answer::Given(answer), cancel)?
                }
                Some(Reading::Failed(_)) if has_broken_a_limit => {
                    judge(&self.alone, input, &Answer::Absent, cancel)?
                }
                Some(other) => other,
                None => judge(&self.alone, input, &Answer::Absent, cancel)?,
            };
        self.validates_first |= matches!(reading, Reading::Skipped);
        Ok(reading)
    }

    /// Runs an input again for its time alone.
    pub fn repeat(&self, input: &[u8], cancel: &Cancel) -> Result<Option<Execution>> {
        let question = Question { input, answer: None };
        let attempt = first(Bench::fresh(&self.alone).attempt(
            0,
            &[question],
            &self.alone.limits,
            cancel,
        )?)?;
        Ok(matches!(attempt.ruling, Ruling::Right).then_some(attempt.execution))
    }
}

fn is_refused(task: &Task, input: &[u8], cancel: &Cancel) -> Result<bool> {
    Ok(Referee::new(task).refusal(input, &Origin::Given, cancel)?.is_some())
}

/// How long an execution would have taken on an idle machine: its processor time, unless it
/// sleeps or has several threads.
pub(super) fn cost(execution: &Execution) -> Duration {
    match execution.cpu_time {
        Some(cpu) if execution.time <= TIME_SLICES + cpu * MOST_CROWDING => {
            cpu.min(execution.time.max(TIME_SLICES))
        }
        _ => execution.time,
    }
}

fn judge(task: &Task, input: &[u8], answer: &Answer, cancel: &Cancel) -> Result<Reading> {
    let question = Question { input, answer: answer.bytes() };
    let run =
        |limits: &Limits| first(Bench::fresh(task).attempt(0, &[question], limits, cancel)?);
    let failed = |evidence| {
        Reading::Failed(Box::new(Breach { task: task.clone(), evidence, case: String::new() }))
    };
    let mut attempt = run(&task.limits)?;
    if attempt.verdict() == Some(Verdict::Timeout) {
        if is_refused(task, input, cancel)? {
            return Ok(Reading::Skipped);
        }
        // The second try gets back what other work took from the first, and half as much again.
        let crowding = attempt
            .execution
            .time
            .div_duration_f64(cost(&attempt.execution).max(Duration::from_micros(100)));
        let time = task.limits.time.mul_f64(1.0 + 1.5 * (crowding - 1.0).max(0.0));
        let again = run(&Limits { time, ..task.limits })?;
        if again.verdict() == Some(Verdict::Timeout) || cost(&again.execution) > task.limits.time {
            let (input, oracle_time) = (input.to_vec(), Duration::ZERO);
            return Ok(failed(Evidence {
                verdict: Verdict::Timeout,
                input,
                answer: None,
                oracle_time,
                attempt,
                other: None,
            }));
        }
        attempt = again;
    }
    let prior = match attempt.ruling {
        Ruling::Right => return Ok(Reading::Passed(attempt.execution)),
        Ruling::Cancelled => return Ok(Reading::Cancelled),
        Ruling::Unjudged => return Ok(Reading::Skipped),
        _ if is_refused(task, input, cancel)? => return Ok(Reading::Skipped),
        Ruling::Fault(fault) => return Err(fault.on(&Origin::Given, input)),
        Ruling::Wrong(..) => Prior::Failed(Box::new(attempt)),
    };
    let case = (input, &Origin::Given);
    Ok(match Referee::new(task).examine(0, case, (answer, None), prior, cancel)? {
        Finding::Passed(attempt) => Reading::Passed(attempt.execution),
        Finding::Failed(evidence) => failed(*evidence),
        Finding::Unjudged => Reading::Skipped,
        Finding::Cancelled => Reading::Cancelled,
    })
}
