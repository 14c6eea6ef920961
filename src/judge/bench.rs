//! One set of executors for a task's programs, and how each is run on a batch of cases.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{Fault, Protocol, Verdict};
use crate::program::{
    Call, Cancel, End, Execution, ExecutionMode, Executor, Limits, Speaker, interact,
};
use crate::task::{Actor, Task};

/// An input, and its answer if there is one.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
}

/// What one solution did on one case.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub execution: Execution,
    pub ruling: Ruling,
    pub dialogue: Vec<(Speaker, Vec<u8>)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Ruling {
    Right,
    /// With the words of the checker or interactor, if it was theirs to say.
    Wrong(Verdict, Option<String>),
    /// The case says nothing about the solution.
    Unjudged,
    Cancelled,
    /// The checker or the interactor broke.
    Fault(Box<Fault>),
}

impl Attempt {
    pub fn verdict(&self) -> Option<Verdict> {
        match self.ruling {
            Ruling::Wrong(verdict, _) => Some(verdict),
            _ => None,
        }
    }
}

/// Each method runs the first of its cases, and as many more as one batch takes.
pub(crate) struct Bench<'t> {
    task: &'t Task,
    is_fresh: bool,
    solutions: Vec<Box<dyn Executor>>,
    oracle: Option<Box<dyn Executor>>,
    validator: Option<Box<dyn Executor>>,
    checker: Option<Box<dyn Executor>>,
}

impl<'t> Bench<'t> {
    pub fn fast(task: &'t Task) -> Self {
        Self::new(task, false)
    }

    pub fn fresh(task: &'t Task) -> Self {
        Self::new(task, true)
    }

    fn new(task: &'t Task, is_fresh: bool) -> Self {
        let executor = |it: &Actor| if is_fresh { it.fresh_executor() } else { it.executor() };
        Self {
            task,
            is_fresh,
            solutions: task.solutions.iter().map(executor).collect(),
            oracle: task.oracle.as_ref().map(executor),
            validator: task.validator.as_ref().map(executor),
            checker: task.checker.as_ref().map(executor),
        }
    }

    /// The fast path that this bench now takes for a program, if it takes one.
    pub fn fast_way(&self, actor: &Actor) -> Option<ExecutionMode> {
        let is_talking = self.task.interactor.is_some() && actor.role.talks();
        Some(actor.mode()).filter(|way| {
            !self.is_fresh
                && !is_talking
                && !matches!(way, ExecutionMode::Spawn | ExecutionMode::InProcess)
        })
    }

    /// Gives nothing if there is no oracle.
    pub fn ask_oracle(
        &mut self,
        inputs: &[&[u8]],
        time: Duration,
        cancel: &Cancel,
    ) -> Result<Vec<Execution>> {
        let Some(oracle) = &mut self.oracle else { return Ok(Vec::new()) };
        oracle.run(&calls(inputs.iter().copied()), &self.task.helper_limits(time), cancel)
    }

    /// The validator's refusal of each input, if any. Gives none at all if it is cancelled at once.
    pub fn validate(&mut self, inputs: &[&[u8]], cancel: &Cancel) -> Result<Vec<Validity>> {
        let task = self.task;
        let (Some(validator), Some(executor)) = (&task.validator, &mut self.validator) else {
            return Ok(inputs.iter().map(|_| Validity::Valid).collect());
        };
        let limits = task.helper_limits(task.oracle_timeout);
        let runs = executor.run(&calls(inputs.iter().copied()), &limits, cancel)?;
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
        solution: usize,
        questions: &[Question<'_>],
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Vec<Attempt>> {
        let task = self.task;
        let actor = &task.solutions[solution];
        if let Some(interactor) = &task.interactor {
            return Ok(vec![self.converse(actor, interactor, &questions[0], limits, cancel)?]);
        }
        let calls = calls(questions.iter().map(|question| question.input));
        let executions = self.solutions[solution].run(&calls, limits, cancel)?;
        let judge = |(execution, question): (Execution, &Question)| {
            let ruling = match (ruling_on_end(actor, execution.end), question.answer) {
                (Ruling::Right, Some(answer))
                    if task.checker.is_none()
                        && !task.comparison.matches(answer, &execution.stdout) =>
                {
                    Ruling::Wrong(Verdict::WrongAnswer, None)
                }
                (ruling, _) => ruling,
            };
            Attempt { execution, ruling, dialogue: Vec::new() }
        };
        let mut attempts: Vec<_> = executions.into_iter().zip(questions).map(judge).collect();
        if task.checker.is_some() {
            let is_open = |at: &usize| matches!(attempts[*at].ruling, Ruling::Right);
            let open: Vec<_> = (0..attempts.len()).filter(is_open).collect();
            let outputs: Vec<_> =
                open.iter().map(|&at| (questions[at], &*attempts[at].execution.stdout)).collect();
            let rulings = self.check(&outputs, cancel)?;
            attempts.truncate(open.get(rulings.len()).copied().unwrap_or(attempts.len()));
            open.iter().zip(rulings).for_each(|(&at, ruling)| attempts[at].ruling = ruling);
        }
        Ok(attempts)
    }

    /// Rules on outputs, by the checker or else by comparing, up to the first that gets no ruling.
    pub fn check(&mut self, outputs: &[(Question, &[u8])], cancel: &Cancel) -> Result<Vec<Ruling>> {
        let task = self.task;
        let (Some(checker), Some(executor)) = (&task.checker, &mut self.checker) else {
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
            let runs = executor.run(&calls[rulings.len()..], &limits, cancel)?;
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
                let written = talk.interactor.collected.as_deref().unwrap_or_default();
                first(self.check(&[(Question { answer: None, ..*question }, written)], cancel)?)?
            }
            (Ruling::Right, judged) => judged,
            (own, _) => own,
        };
        Ok(Attempt { execution: talk.solution, ruling, dialogue: talk.dialogue })
    }
}

pub(crate) enum Validity {
    Valid,
    Refused(Fault),
    /// The validator broke.
    Unknown(Fault),
}

/// The result for a batch of one.
pub(crate) fn first<T>(results: Vec<T>) -> Result<T> {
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
