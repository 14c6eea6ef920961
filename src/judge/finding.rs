//! What the judge is told, and what it says.

use std::time::Duration;

use super::executors::Question;
use crate::cases::Case;
use crate::program::{Execution, Limits, Speaker};
use crate::task::{Actor, Fault, Task};
use crate::vocabulary::Verdict;

/// The terms on which a solution is judged.
#[derive(Clone)]
pub(crate) struct Policy {
    pub reference: Reference,
    pub limits: Limits,
    pub oracle_time: Duration,
    /// If not, the validator is asked only about a case that goes wrong.
    pub validates_first: bool,
}

/// What a solution's output is held against.
#[derive(Clone)]
pub(crate) enum Reference {
    /// The answer of the oracle, or of a solution that is taken as right.
    Program(Actor),
    /// The checker's word alone, if there is a checker.
    Checker,
    /// Nothing, since the task's checker may need an answer.
    Nothing,
}

impl Policy {
    pub fn of(task: &Task) -> Self {
        Self {
            reference: task.oracle.clone().map_or(Reference::Checker, Reference::Program),
            limits: task.limits,
            oracle_time: task.oracle_timeout,
            validates_first: true,
        }
    }

    pub fn oracle(&self) -> Option<&Actor> {
        if let Reference::Program(oracle) = &self.reference { Some(oracle) } else { None }
    }

    pub(super) fn question<'a>(&self, input: &'a [u8], answer: Option<&'a [u8]>) -> Question<'a> {
        let is_checked = answer.is_some() || matches!(self.reference, Reference::Checker);
        Question { input, answer, is_checked, is_of_the_answer: false }
    }
}

/// What the solution did on the case before the judge ran it.
pub(crate) enum Prior {
    Nothing,
    /// It has failed, so one pass does not clear it.
    Doubt,
    /// It has timed out once.
    Timeout,
    /// It failed like this in a fresh process.
    Failed(Box<Attempt>),
}

#[derive(Clone)]
pub(crate) enum Answer {
    Given(Execution),
    /// Nobody is there to ask.
    Absent,
    OracleTooSlow,
    /// The oracle says that the input cannot occur.
    Declined,
    Cancelled,
}

impl Answer {
    pub fn given(&self) -> Option<&Execution> {
        if let Self::Given(execution) = self { Some(execution) } else { None }
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        self.given().map(|execution| &*execution.stdout)
    }
}

/// One execution of a solution.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub execution: Execution,
    pub ruling: Ruling,
    pub dialogue: Vec<(Speaker, Vec<u8>)>,
}

/// What is made of one execution.
#[derive(Clone, Debug)]
pub(crate) enum Ruling {
    Right,
    /// With the words of the checker or interactor, if it was theirs to say.
    Wrong(Verdict, Option<String>),
    /// It says nothing about the solution.
    Unjudged,
    /// The oracle of an interactive task declines the input, so the solution has not run.
    Declined,
    Cancelled,
    /// The checker or the interactor broke.
    Fault(Box<Fault>),
}

impl Attempt {
    pub fn verdict(&self) -> Option<Verdict> {
        if let Ruling::Wrong(verdict, _) = self.ruling { Some(verdict) } else { None }
    }
}

/// What is made of a solution on one case, after as many executions as that takes.
pub(crate) enum Finding {
    Passed(Box<Attempt>),
    Failed(Box<Evidence>),
    /// It kept its limits, and there is no answer to hold its output against.
    Unanswered,
    /// The input is not valid.
    Refused,
    /// The oracle says so.
    Declined,
    Unjudged,
    Cancelled,
}

/// All that shows a failure, and that is needed to judge a smaller case alike.
pub(crate) struct Evidence {
    pub verdict: Verdict,
    pub case: Case,
    pub solution: Actor,
    pub policy: Policy,
    pub answer: Option<Vec<u8>>,
    /// `None` if no program gave the answer.
    pub oracle_time: Option<Duration>,
    pub attempt: Attempt,
    /// For `flaky`: the execution that differed.
    pub other: Option<Attempt>,
}
