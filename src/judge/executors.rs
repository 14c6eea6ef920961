//! One executor for each of a task's programs, and how each is run on a batch of cases.

use std::time::Duration;

use anyhow::{Context, Result};

use super::passes::Outcome;
use super::protocol::{Feedback, Reply};
pub(super) use super::validators::Validity;
use super::{Attempt, Ruling};
use crate::program::{Call, Cancel, Conversation, End, Execution, ExecutionMode, Executor, Limits};
use crate::task::{Actor, DECLINING, Pace, Task};
use crate::vocabulary::{Role, Verdict};

/// An input, and its answer if there is one.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
    /// Whether the output is ruled on at all.
    pub is_checked: bool,
    /// The output is the answer itself.
    pub is_of_the_answer: bool,
}

/// Each method runs the first of its cases, and as many more as one batch takes.
pub(super) struct Executors<'t> {
    pub task: &'t Task,
    pub pace: Pace,
    pub started: Started,
    /// What the oracle of an interactive task took over the latest case.
    pub jury_time: Duration,
}

/// Each is made when it is first needed.
#[derive(Default)]
pub(crate) struct Started {
    executors: Vec<(Actor, Box<dyn Executor>)>,
    /// Of a program with the task's interactor.
    conversations: Vec<(Actor, Conversation)>,
}

impl<'t> Executors<'t> {
    pub fn new(task: &'t Task, pace: Pace) -> Self {
        Self { task, pace, started: Started::default(), jury_time: Duration::ZERO }
    }

    pub(super) fn of(&mut self, actor: &Actor) -> &mut dyn Executor {
        &mut **entry(&mut self.started.executors, actor, || actor.executor(self.pace))
    }

    pub(super) fn conversation_of(&mut self, player: &Actor) -> &mut Conversation {
        entry(&mut self.started.conversations, player, Conversation::default)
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
        let runs = self.of(oracle).run(&calls(inputs.iter().copied()), &limits, cancel)?;
        if oracle.role == Role::Oracle && runs.iter().any(|run| run.end == DECLINING) {
            self.task.declines.note();
        }
        Ok(runs)
    }

    pub fn attempt(
        &mut self,
        solution: &Actor,
        questions: &[Question<'_>],
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Vec<Attempt>> {
        let is_full = limits.time >= self.task.limits.time;
        let time = if is_full { limits.time.max(solution.allowance) } else { limits.time };
        let limits = &Limits { time, ..*limits };
        if let Some(interactor) = &self.task.interactor {
            return Ok(vec![self.converse(
                [solution, interactor],
                questions[0],
                limits,
                cancel,
            )?]);
        }
        let calls = calls(questions.iter().map(|question| question.input));
        let executions = self.of(solution).run(&calls, limits, cancel)?;
        let is_open = |question: &Question, execution: &Execution| {
            question.is_checked && execution.end == End::Exited(0)
        };
        let outputs: Vec<_> = (questions.iter().zip(&executions))
            .filter(|(question, execution)| is_open(question, execution))
            .map(|(question, execution)| (*question, &*execution.stdout))
            .collect();
        let mut replies = self.consult(&outputs, &Feedback::new(), cancel)?.into_iter();
        let mut attempts = Vec::with_capacity(executions.len());
        for (question, execution) in questions.iter().zip(executions) {
            let reply = if is_open(question, &execution) {
                replies.next()
            } else {
                Some(Reply::Ruled(ruling_on_end(solution, execution.end)))
            };
            attempts.push(match reply {
                None => break,
                Some(Reply::Ruled(ruling)) => Attempt { execution, ruling, dialogue: Vec::new() },
                Some(reply) => {
                    let start = Outcome::new(execution, reply);
                    let outcome = self.later_passes(solution, question, start, limits, cancel)?;
                    self.conclude(outcome, question, cancel)?
                }
            });
        }
        Ok(attempts)
    }

    /// Rules on outputs that no solution printed, up to the first that gets no ruling.
    pub fn check(&mut self, outputs: &[(Question, &[u8])], cancel: &Cancel) -> Result<Vec<Ruling>> {
        let replies = self.consult(outputs, &Feedback::new(), cancel)?.into_iter().zip(outputs);
        replies.map(|(reply, (question, _))| self.settle(reply, question, cancel)).collect()
    }

    /// Asks the checker about outputs, or else compares them, up to the first that gets no reply.
    pub(super) fn consult(
        &mut self,
        outputs: &[(Question, &[u8])],
        feedback: &Feedback,
        cancel: &Cancel,
    ) -> Result<Vec<Reply>> {
        let task = self.task;
        let Some(checker) = &task.checker else {
            let compare = |(question, output): &(Question, &[u8])| match question.answer {
                Some(answer) if !task.comparison.matches(answer, output) => {
                    Ruling::Wrong(Verdict::WrongAnswer, None)
                }
                _ => Ruling::Right,
            };
            return Ok(outputs.iter().map(compare).map(Reply::Ruled).collect());
        };
        let protocol = task.protocol;
        let files: Vec<_> =
            outputs.iter().map(|(it, output)| protocol.files(it, output, feedback)).collect();
        let pairs = files.iter().zip(outputs);
        let calls: Vec<_> = pairs
            .map(|(files, (question, output))| protocol.checker_call(files, question, output))
            .collect();
        let limits = task.helper_limits(task.oracle_timeout);
        let mut replies = Vec::with_capacity(calls.len());
        while replies.len() < calls.len()
            && !matches!(replies.last(), Some(Reply::Ruled(Ruling::Cancelled | Ruling::Fault(_))))
        {
            let runs = self.of(checker).run(&calls[replies.len()..], &limits, cancel)?;
            replies.extend(runs.iter().map(|run| protocol.reply(checker, run)));
        }
        if task.oracle.is_none() && task.jury.is_none() && !cancel.is_due() {
            let doubt = format!(
                "{checker} has accepted nothing, and its answer file is empty: it may need an oracle"
            );
            for (reply, _) in replies.iter().zip(outputs).filter(|it| it.1.0.answer.is_none()) {
                task.remarks.weigh(doubt.clone(), !reply.is_acceptance());
            }
        }
        Ok(replies)
    }
}

fn entry<'a, T>(
    list: &'a mut Vec<(Actor, T)>,
    actor: &Actor,
    make: impl FnOnce() -> T,
) -> &'a mut T {
    let at = list.iter().position(|(known, _)| known.is(actor)).unwrap_or_else(|| {
        list.push((actor.clone(), make()));
        list.len() - 1
    });
    &mut list[at].1
}

/// The result for a batch of one.
pub(super) fn first<T>(results: Vec<T>) -> Result<T> {
    results.into_iter().next().context("a program was asked to run, and did not")
}

fn calls<'a>(inputs: impl Iterator<Item = &'a [u8]>) -> Vec<Call<'a>> {
    inputs.map(|stdin| Call { stdin, ..Call::default() }).collect()
}

pub(super) fn ruling_on_end(solution: &Actor, end: End) -> Ruling {
    let verdict = match end {
        End::Exited(0) => return Ruling::Right,
        End::Cancelled => return Ruling::Cancelled,
        End::Declined => return Ruling::Unjudged,
        End::Timeout | End::MemoryLimit if solution.sanitized => return Ruling::Unjudged,
        End::Exited(_) | End::Signalled(_) | End::Panicked => Verdict::Crash,
        End::Timeout => Verdict::Timeout,
        End::MemoryLimit => Verdict::MemoryLimit,
        End::OutputLimit => Verdict::OutputLimit,
    };
    Ruling::Wrong(verdict, None)
}
