//! Verdicts: one case at a time, in fresh processes, repeated until they can be trusted.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Attempt, Bench, Fault, Origin, Question, Ruling, Validity, Verdict, first};
use crate::program::{Cancel, End, Execution};
use crate::task::Task;

/// A suspected case is run at least twice, and up to this often while that is quick.
const MOST_REPEATS: usize = 10;
const TIME_FOR_REPEATS: Duration = Duration::from_millis(60);
/// An oracle that is slower than this is not asked the same thing twice.
const QUICK_ORACLE: Duration = Duration::from_millis(250);

pub(crate) enum Answer {
    Given(Execution),
    /// The task has no oracle.
    Absent,
    /// The case is too much for the oracle.
    Beyond,
    Cancelled,
}

impl Answer {
    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Given(execution) => Some(&execution.stdout),
            _ => None,
        }
    }

    pub fn time(&self) -> Duration {
        match self {
            Self::Given(execution) => execution.time,
            _ => Duration::ZERO,
        }
    }
}

/// What was known of a case before the referee ran it.
pub(crate) enum Prior {
    Nothing,
    /// It has failed, so one pass does not clear it.
    Doubt,
    /// It has timed out once.
    Timeout,
    /// It failed like this in a fresh process.
    Failed(Box<Attempt>),
}

pub(crate) enum Finding {
    Passed(Box<Attempt>),
    Failed(Box<Evidence>),
    Unjudged,
    Cancelled,
}

/// A confirmed failure.
pub(crate) struct Evidence {
    pub verdict: Verdict,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub oracle_time: Duration,
    pub attempt: Attempt,
    /// For `flaky`: the execution that differed.
    pub other: Option<Attempt>,
}

/// Its errors blame the oracle, the checker or the validator.
pub(crate) struct Referee<'t> {
    task: &'t Task,
    bench: Bench<'t>,
}

impl<'t> Referee<'t> {
    pub fn new(task: &'t Task) -> Self {
        Self { task, bench: Bench::fresh(task) }
    }

    /// Why the validator refuses an input, if it does. A cancelled validator refuses nothing.
    pub fn refusal(
        &mut self,
        input: &[u8],
        origin: &Origin,
        cancel: &Cancel,
    ) -> Result<Option<Fault>> {
        match self.bench.validate(&[input], cancel)?.pop() {
            Some(Validity::Refused(refusal)) => Ok(Some(refusal)),
            Some(Validity::Unknown(fault)) => Err(fault.on(origin, input)),
            Some(Validity::Valid) | None => Ok(None),
        }
    }

    pub fn answer(
        &mut self,
        input: &[u8],
        origin: &Origin,
        time: Duration,
        cancel: &Cancel,
    ) -> Result<Answer> {
        let Some(oracle) = &self.task.oracle else { return Ok(Answer::Absent) };
        let execution = first(self.bench.ask_oracle(&[input], time, cancel)?)?;
        match execution.end {
            End::Exited(0) => Ok(Answer::Given(execution)),
            End::Cancelled => Ok(Answer::Cancelled),
            end if end.is_by_itself() => Err(Fault::of(oracle, &execution).on(origin, input)),
            _ => Ok(Answer::Beyond),
        }
    }

    /// Rules on an output that no solution printed.
    pub fn check(&mut self, question: Question, output: &[u8], cancel: &Cancel) -> Result<Ruling> {
        first(self.bench.check(&[(question, output)], cancel)?)
    }

    /// Judges a solution against the oracle's answer, or else against `stored`.
    pub fn examine(
        &mut self,
        solution: usize,
        (input, origin): (&[u8], &Origin),
        (answer, stored): (&Answer, Option<&[u8]>),
        prior: Prior,
        cancel: &Cancel,
    ) -> Result<Finding> {
        let question = Question { input, answer: answer.bytes().or(stored) };
        let (attempt, other) = match self.repeat(solution, question, prior, cancel)? {
            Some(pair) => pair,
            None => return Ok(Finding::Cancelled),
        };
        let verdict = match attempt.ruling {
            Ruling::Right => return Ok(Finding::Passed(Box::new(attempt))),
            Ruling::Unjudged => return Ok(Finding::Unjudged),
            Ruling::Cancelled => return Ok(Finding::Cancelled),
            Ruling::Fault(fault) => return Err(fault.on(origin, input)),
            Ruling::Wrong(verdict, _) => verdict,
        };
        if let (Verdict::WrongAnswer, Answer::Given(given)) = (verdict, answer) {
            self.vouch_for(given, question, origin, cancel)?;
        }
        Ok(Finding::Failed(Box::new(Evidence {
            verdict: if other.is_some() { Verdict::Flaky } else { verdict },
            input: input.to_vec(),
            answer: question.answer.map(<[u8]>::to_vec),
            oracle_time: answer.time(),
            attempt,
            other,
        })))
    }

    /// The attempt that decides and, if the solution is flaky, one that contradicts it.
    fn repeat(
        &mut self,
        solution: usize,
        question: Question,
        prior: Prior,
        cancel: &Cancel,
    ) -> Result<Option<(Attempt, Option<Attempt>)>> {
        let started = Instant::now();
        let is_doubted = matches!(prior, Prior::Doubt | Prior::Failed(_));
        let mut has_timed_out = matches!(prior, Prior::Timeout);
        let mut earlier = if let Prior::Failed(attempt) = prior { Some(*attempt) } else { None };
        let mut runs = usize::from(earlier.is_some());
        loop {
            let attempt =
                first(self.bench.attempt(solution, &[question], &self.task.limits, cancel)?)?;
            runs += 1;
            match (&attempt.ruling, &earlier) {
                (Ruling::Cancelled, _) => return Ok(None),
                // One timeout may be the machine's doing, and never outweighs a finished run.
                (Ruling::Wrong(Verdict::Timeout, _), Some(_)) => break,
                (Ruling::Wrong(Verdict::Timeout, _), None) if !has_timed_out => {
                    (has_timed_out, runs) = (true, 0);
                    continue;
                }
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

    /// Before a solution is called wrong: the oracle must agree with itself, and the checker with it.
    fn vouch_for(
        &mut self,
        given: &Execution,
        question: Question,
        origin: &Origin,
        cancel: &Cancel,
    ) -> Result<()> {
        let task = self.task;
        let Some(oracle) = &task.oracle else { return Ok(()) };
        if task.checker.is_some() {
            let fault = match self.check(question, &given.stdout, cancel)? {
                Ruling::Fault(fault) => *fault,
                Ruling::Wrong(_, words) => Fault {
                    what: format!(
                        "the checker rejects the answer of {oracle}: one of them is wrong"
                    ),
                    stderr: words.unwrap_or_default().into(),
                },
                _ => return Ok(()),
            };
            return Err(fault.on(origin, question.input));
        }
        if given.time < QUICK_ORACLE
            && let Some(again) =
                self.answer(question.input, origin, task.oracle_timeout, cancel)?.bytes()
            && !task.comparison.matches(&given.stdout, again)
        {
            let what = format!("{oracle} gives two different answers to one input");
            return Err(Fault::new(what).on(origin, question.input));
        }
        Ok(())
    }
}
