//! A typed test as the engine's solution and oracle.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};

use super::notes::{Doubts, Notebook};
use super::test::{HOLDS, Runnable, Stage};
use crate::program::{Call, Cancel, End, Execution, Executor, Function, Limits};
use crate::task::{Actor, Executable, Fault, Pace, Task};
use crate::typed::Domain;
use crate::vocabulary::{Origin, Role};

pub(crate) const MODEL: &str = "the model";

/// A model that has answered so many cases, each in less than this time, is trusted with their like.
const PROBATION: u64 = 500;
const QUICK: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub(super) struct Functions {
    pub test: Arc<dyn Runnable>,
    pub domain: Arc<Domain>,
    pub panics_agree: bool,
    pub doubts: Arc<Doubts>,
}

struct Model(Functions);

/// The solution runs the model anyway, so a search asks the model alone only where it may be slow.
struct Sparing {
    model: Box<dyn Executor>,
    functions: Functions,
    pace: Pace,
    asked: u64,
    /// Lengths of inputs.
    longest_quick: usize,
    shortest_slow: usize,
}

/// The judge's solution, whose time and crashes are those of the code under test alone.
#[derive(Clone)]
struct InTurn {
    functions: Functions,
    model_time: Duration,
}

impl Functions {
    pub fn of(&self, stage: Stage) -> Function {
        Arc::clone(&self.test).function(stage, self.clone())
    }

    pub fn cast(self, task: &mut Task) {
        let solution = InTurn { functions: self.clone(), model_time: task.oracle_timeout };
        task.solutions.push(Actor::new(Role::Solution, &task.name, solution));
        task.oracle = Some(Actor::new(Role::Oracle, "model", Model(self)).titled(MODEL));
    }
}

impl Executable for Model {
    fn executor(&self, pace: Pace) -> Box<dyn Executor> {
        Box::new(Sparing {
            model: self.0.of(Stage::Model).executor(),
            functions: self.0.clone(),
            pace,
            asked: 0,
            longest_quick: 0,
            shortest_slow: usize::MAX,
        })
    }
}

impl Sparing {
    fn is_spared(&self, len: usize) -> bool {
        let is_trusted = self.pace == Pace::Fast
            && self.asked >= PROBATION
            && len <= self.longest_quick.min(self.shortest_slow / 2)
            && !self.functions.doubts.has_slow_model.load(Relaxed);
        is_trusted || !self.functions.test.has_model()
    }

    fn learn(&mut self, len: usize, execution: &Execution) {
        self.asked += 1;
        if execution.end == End::Exited(0) && execution.time < QUICK {
            self.longest_quick = self.longest_quick.max(len);
        } else {
            self.shortest_slow = self.shortest_slow.min(len);
            // The judge has met a case that a worker should not have spared.
            self.functions.doubts.has_slow_model.fetch_or(self.pace == Pace::Fresh, Relaxed);
        }
    }
}

impl Executor for Sparing {
    fn run(&mut self, calls: &[Call], limits: &Limits, cancel: &Cancel) -> Result<Vec<Execution>> {
        let spared = Vec::from_iter(calls.iter().map(|call| self.is_spared(call.stdin.len())));
        let asked = Vec::from_iter(calls.iter().zip(&spared).filter(|it| !it.1).map(|it| *it.0));
        let answers =
            if asked.is_empty() { Vec::new() } else { self.model.run(&asked, limits, cancel)? };
        for (call, answer) in asked.iter().zip(&answers) {
            refuse_if_declined(answer, call)?;
            self.learn(call.stdin.len(), answer);
        }
        let mut answers = answers.into_iter();
        let unasked = || Execution::of_function(End::Exited(0), HOLDS.as_bytes(), Duration::ZERO);
        let answer = |is_spared| if is_spared { Some(unasked()) } else { answers.next() };
        Ok(spared.into_iter().map_while(answer).collect())
    }
}

impl Executable for InTurn {
    fn executor(&self, pace: Pace) -> Box<dyn Executor> {
        match pace {
            Pace::Fast => self.functions.of(Stage::Whole).executor(),
            Pace::Fresh => Box::new(self.clone()),
        }
    }
}

impl Executor for InTurn {
    fn run(&mut self, calls: &[Call], limits: &Limits, cancel: &Cancel) -> Result<Vec<Execution>> {
        let Some(call) = calls.first() else { return Ok(Vec::new()) };
        let notebook = Notebook::open();
        let mut executor = self.functions.of(Stage::InTurn(notebook.clone())).executor();
        let mut next_turn = |time| {
            let mut executions = executor.run(&[*call], &Limits { time, ..*limits }, cancel)?;
            let execution = executions.pop().context("a function was asked to run, and did not")?;
            refuse_if_declined(&execution, call).map(|()| execution)
        };
        let model = next_turn(self.model_time)?;
        if model.end != End::Exited(0) {
            return Ok(vec![self.unjudged(model, call)?]);
        }
        let mut real = next_turn(limits.time)?;
        notebook.attach_to(&mut real);
        // After a pass too, since a pass that follows a failure would make the function flaky.
        if real.end == End::Exited(0) {
            let again = next_turn(self.model_time)?;
            if again.end != End::Exited(0) {
                real = self.unjudged(again, call)?;
            }
        }
        Ok(vec![real])
    }
}

impl InTurn {
    /// What becomes of a case on which the model has not answered.
    fn unjudged(&self, model: Execution, call: &Call) -> Result<Execution> {
        match model.end {
            End::Cancelled => Ok(model),
            end if end.is_by_itself() => {
                Err(Fault::of(&MODEL, &model).on(&Origin::Given, call.stdin))
            }
            _ => {
                self.functions.doubts.has_unfinished_model.store(true, Relaxed);
                Ok(Execution { end: End::Declined, ..model })
            }
        }
    }
}

fn refuse_if_declined(execution: &Execution, call: &Call) -> Result<()> {
    if execution.end != End::Declined {
        return Ok(());
    }
    let what = String::from_utf8_lossy(&execution.stderr).trim_end().to_owned();
    Err(Fault::new(what).on(&Origin::Given, call.stdin))
}
