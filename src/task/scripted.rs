//! Executables that follow a script, so that the engine can be tested without processes or clocks.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::actor::Executable;
use super::{Actor, Pace, Task};
use crate::program::{Call, Cancel, End, Execution, ExecutionMode, Executor, Limits};
use crate::spec::Spec;
use crate::vocabulary::Role;

/// Fewer than callers ask for, as with a real executor.
const BATCH: usize = 7;

/// What a script is told of one execution.
pub(crate) struct Cue {
    /// The input, which is one number.
    pub number: u64,
    pub is_fast: bool,
    /// How often this program has run on this input before.
    pub turn: usize,
}

struct Script {
    play: Box<dyn Fn(Cue) -> Execution + Send + Sync>,
    mode: Mutex<ExecutionMode>,
    inputs: Mutex<Vec<u64>>,
}

#[derive(Clone)]
struct Scripted(Arc<Script>, Pace);

pub(crate) fn actor(role: Role, play: impl Fn(Cue) -> Execution + Send + Sync + 'static) -> Actor {
    let mode = Mutex::new(ExecutionMode::ForkServer);
    let script = Script { play: Box::new(play), mode, inputs: Mutex::default() };
    Actor::new(role, role.to_string(), Scripted(Arc::new(script), Pace::Fast))
}

pub(crate) fn prints(number: u64) -> Execution {
    Execution::of_function(End::Exited(0), format!("{number}\n").as_bytes(), Duration::ZERO)
}

pub(crate) fn ends(end: End) -> Execution {
    Execution::of_function(end, b"", Duration::ZERO)
}

/// The input is a number, and the solution and the oracle print it.
pub(crate) fn task(corpus: &Path) -> Task {
    let mut task = Task::new("echo".into(), corpus.into(), Arc::new(|_| "replay".into()));
    task.spec = Some(Spec::new("n | 0 <= n <= 1e9").unwrap());
    task.solutions = vec![actor(Role::Solution, |cue| prints(cue.number))];
    task.oracle = Some(actor(Role::Oracle, |cue| prints(cue.number)));
    task
}

impl Executable for Scripted {
    fn executor(&self, pace: Pace) -> Box<dyn Executor> {
        Box::new(Self(Arc::clone(&self.0), pace))
    }

    fn mode(&self) -> ExecutionMode {
        *self.0.mode.lock().unwrap()
    }

    fn demote(&self, _: ExecutionMode, _: &str) {
        *self.0.mode.lock().unwrap() = ExecutionMode::Spawn;
    }
}

impl Executor for Scripted {
    fn run(&mut self, calls: &[Call], _: &Limits, cancel: &Cancel) -> Result<Vec<Execution>> {
        let mut executions = Vec::new();
        for call in calls.iter().take(BATCH) {
            // A checker is given the solution's output in a file.
            let output = call.files.iter().find(|(name, _)| *name == "output.txt");
            let number = str::from_utf8(output.map_or(call.stdin, |it| it.1))?.trim().parse()?;
            let mut inputs = self.0.inputs.lock().unwrap();
            let turn = inputs.iter().filter(|&&it| it == number).count();
            inputs.push(number);
            drop(inputs);
            let is_fast = self.1 == Pace::Fast && self.mode() != ExecutionMode::Spawn;
            let execution = (self.0.play)(Cue { number, is_fast, turn });
            executions.push(if cancel.is_due() { ends(End::Cancelled) } else { execution });
            if !executions[executions.len() - 1].end.is_by_itself() {
                break;
            }
        }
        Ok(executions)
    }
}
