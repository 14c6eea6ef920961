//! One executor for each of a task's programs, and how each is run on a batch of cases.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{Attempt, Ruling};
use crate::program::{Call, Cancel, End, Execution, ExecutionMode, Executor, Limits, interact};
use crate::task::{Actor, Fault, Pace, Protocol, Task};
use crate::vocabulary::Verdict;

/// An input, and its answer if there is one.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
    /// Whether the output is ruled on at all.
    pub is_checked: bool,
}

/// Each method runs the first of its cases, and as many more as one batch takes.
pub(super) struct Executors<'t> {
    task: &'t Task,
    pace: Pace,
    pub started: Started,
}

/// Executors are made when they are first needed.
pub(crate) type Started = Vec<(Actor, Box<dyn Executor>)>;

impl<'t> Executors<'t> {
    pub fn new(task: &'t Task, pace: Pace) -> Self {
        Self { task, pace, started: Vec::new() }
    }

    fn of(&mut self, actor: &Actor) -> &mut dyn Executor {
        let at = self.started.iter().position(|(known, _)| known.is(actor)).unwrap_or_else(|| {
            self.started.push((actor.clone(), actor.executor(self.pace)));
            self.started.len() - 1
        });
        &mut *self.started[at].1
    }

    /// The fast path that a program takes here now, if it takes one.
    pub fn fast_mode(&self, actor: &Actor) -> Option<ExecutionMode> {
        let is_fresh = |mode: &_| matches!(mode, ExecutionMode::Spawn | ExecutionMode::InProcess);
        Some(self.task.mode_of(actor)).filter(|mode| self.pace == Pace::Fast && !is_fresh(mode))
    }

    pub fn ask(
        &mut self,
        oracle: &Actor,
        inputs: &[&[u8]],
        time: Duration,
        cancel: &Cancel,
    ) -> Result<Vec<Execution>> {
        let limits = self.task.helper_limits(time);
        self.of(oracle).run(&calls(inputs.iter().copied()), &limits, cancel)
    }

    /// The validator's refusal of each input, if any. Gives none at all if it is cancelled at once.
    pub fn validate(&mut self, inputs: &[&[u8]], cancel: &Cancel) -> Result<Vec<Validity>> {
        let task = self.task;
        let Some(validator) = &task.validator else {
            return Ok(inputs.iter().map(|_| Validity::Valid).collect());
        };
        let runs = self.ask(validator, inputs, task.oracle_timeout, cancel)?;
        let ended = runs.iter().take_while(|run| run.end != End::Cancelled);
        let validity = |run| match task.protocol.refusal(validator, run) {
            Ok(None) => Validity::Valid,
            Ok(Some(refusal)) => Validity::Refused(refusal),
            Err(fault) => Validity::Unknown(fault),
        };
        Ok(ended.map(validity).collect())
    }

    pub fn attempt(
        &mut self,
        solution: &Actor,
        questions: &[Question<'_>],
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Vec<Attempt>> {
        if let Some(interactor) = &self.task.interactor {
            return Ok(vec![self.converse(solution, interactor, &questions[0], limits, cancel)?]);
        }
        let calls = calls(questions.iter().map(|question| question.input));
        let attempt = |execution: Execution| Attempt {
            ruling: ruling_on_end(solution, execution.end),
            execution,
            dialogue: Vec::new(),
        };
        let executions = self.of(solution).run(&calls, limits, cancel)?;
        let mut attempts: Vec<_> = executions.into_iter().map(attempt).collect();
        let is_open =
            |&at: &usize| questions[at].is_checked && matches!(attempts[at].ruling, Ruling::Right);
        let open: Vec<_> = (0..attempts.len()).filter(is_open).collect();
        let outputs: Vec<_> =
            open.iter().map(|&at| (questions[at], &*attempts[at].execution.stdout)).collect();
        let rulings = self.check(&outputs, cancel)?;
        attempts.truncate(open.get(rulings.len()).copied().unwrap_or(attempts.len()));
        open.iter().zip(rulings).for_each(|(&at, ruling)| attempts[at].ruling = ruling);
        Ok(attempts)
    }

    /// Rules on outputs, by the checker or else by comparing, up to the first that gets no ruling.
    pub fn check(&mut self, outputs: &[(Question, &[u8])], cancel: &Cancel) -> Result<Vec<Ruling>> {
        let task = self.task;
        let Some(checker) = &task.checker else {
            let compare = |(question, output): &(Question, &[u8])| match question.answer {
                Some(answer) if !task.comparison.matches(answer, output) => {
                    Ruling::Wrong(Verdict::WrongAnswer, None)
                }
                _ => Ruling::Right,
            };
            return Ok(outputs.iter().map(compare).collect());
        };
        let protocol = task.protocol;
        let files: Vec<_> = outputs.iter().map(|(it, output)| protocol.files(it, output)).collect();
        let pairs = files.iter().zip(outputs);
        let calls: Vec<_> = pairs.map(|(files, it)| protocol.checker_call(files, it.1)).collect();
        let limits = task.helper_limits(task.oracle_timeout);
        let mut rulings = Vec::with_capacity(calls.len());
        while rulings.len() < calls.len()
            && !matches!(rulings.last(), Some(Ruling::Cancelled | Ruling::Fault(_)))
        {
            let runs = self.of(checker).run(&calls[rulings.len()..], &limits, cancel)?;
            rulings.extend(runs.iter().map(|run| protocol.ruling(checker, run)));
        }
        Ok(rulings)
    }

    fn converse(
        &mut self,
        solution: &Actor,
        interactor: &Actor,
        question: &Question<'_>,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Attempt> {
        let protocol = self.task.protocol;
        let programs = solution.program().zip(interactor.program());
        let (player, judge) =
            programs.context("an interactor needs a solution that is a program")?;
        let files = protocol.files(question, &[]);
        let talk = interact(player, judge, &protocol.interactor_call(&files), limits, cancel)?;
        let (own, judged) = (
            ruling_on_end(solution, talk.solution.end),
            protocol.ruling(interactor, &talk.interactor),
        );
        let left_it_waiting = protocol == Protocol::Testlib
            && talk.interactor.end == End::Exited(1)
            && !talk.interactor_ended_first;
        let ruling = match (own, judged) {
            (Ruling::Cancelled, _) | (_, Ruling::Cancelled) => Ruling::Cancelled,
            // Whatever the solution did after that is only a consequence.
            (_, judged @ (Ruling::Wrong(..) | Ruling::Fault(_))) if talk.interactor_ended_first => {
                judged
            }
            (Ruling::Right, Ruling::Fault(_)) if left_it_waiting => {
                let words = format!("it ended while {interactor} expected more");
                Ruling::Wrong(Verdict::WrongAnswer, Some(words))
            }
            (Ruling::Right, Ruling::Right) if protocol == Protocol::Testlib => {
                let written = talk.interactor.collected.iter().flatten().next();
                let written = written.map_or(&[][..], |it| it.1);
                first(self.check(&[(Question { answer: None, ..*question }, written)], cancel)?)?
            }
            (Ruling::Right, judged) => judged,
            (own, _) => own,
        };
        Ok(Attempt { execution: talk.solution, ruling, dialogue: talk.dialogue })
    }
}

pub(super) enum Validity {
    Valid,
    Refused(Fault),
    /// The validator broke.
    Unknown(Fault),
}

/// The result for a batch of one.
pub(super) fn first<T>(results: Vec<T>) -> Result<T> {
    results.into_iter().next().context("a program was asked to run, and did not")
}

fn calls<'a>(inputs: impl Iterator<Item = &'a [u8]>) -> Vec<Call<'a>> {
    inputs.map(|stdin| Call { stdin, ..Call::default() }).collect()
}

fn ruling_on_end(solution: &Actor, end: End) -> Ruling {
    let verdict = match end {
        End::Exited(0) => return Ruling::Right,
        End::Cancelled => return Ruling::Cancelled,
        End::Declined => return Ruling::Unjudged,
        End::Timeout | End::MemoryLimit if solution.sanitized => return Ruling::Unjudged,
        End::Exited(_) | End::Signalled(_) => Verdict::Crash,
        End::Timeout => Verdict::Timeout,
        End::MemoryLimit => Verdict::MemoryLimit,
        End::OutputLimit => Verdict::OutputLimit,
    };
    Ruling::Wrong(verdict, None)
}
