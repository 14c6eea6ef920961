//! The mode in which a program is executed now, and the executor that follows it.

use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Result;

use super::build::Built;
use super::execution::{Call, Cancel, Execution, ExecutionMode, Executor, Limits};
use super::server::{BatchEnd, Server};
use super::spawn::{Spawner, in_steps};
use crate::sync::lock;

pub(super) struct OpenModes(Mutex<State>);

struct State {
    /// Those that are still open to the program, slowest first.
    fast: Vec<ExecutionMode>,
    notes: Vec<String>,
}

impl OpenModes {
    pub fn new(fast: Vec<ExecutionMode>, notes: Vec<String>) -> Self {
        Self(Mutex::new(State { fast, notes }))
    }

    pub fn current(&self) -> ExecutionMode {
        self.state().fast.last().copied().unwrap_or(ExecutionMode::Spawn)
    }

    pub fn demote(&self, from: ExecutionMode, why: &str) {
        let mut state = self.state();
        if state.fast.pop_if(|mode| *mode == from).is_some() {
            let to = state.fast.last().unwrap_or(&ExecutionMode::Spawn);
            let note = format!("dropped from {from} to {to}: {why}");
            state.notes.push(note);
        }
    }

    /// Leaves nothing between this mode and fresh processes.
    pub fn keep_only(&self, mode: ExecutionMode) {
        self.state().fast.retain(|open| *open == mode);
    }

    pub fn notes(&self) -> Vec<String> {
        self.state().notes.clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }
}

pub(super) struct Fastest {
    built: Arc<Built>,
    modes: Arc<OpenModes>,
    server: Option<Server>,
    spawner: Spawner,
}

impl Fastest {
    pub fn new(built: Arc<Built>, modes: Arc<OpenModes>) -> Self {
        Self { spawner: Spawner::new(Arc::clone(&built)), built, modes, server: None }
    }

    /// Runs at least one call, or else drops to a slower mode.
    fn step(
        &mut self,
        calls: &[Call<'_>],
        limits: &Limits,
        cancel: &Cancel,
        executions: &mut Vec<Execution>,
    ) -> Result<()> {
        let (mode, launch, first) = (self.modes.current(), &self.built.launch, &calls[0]);
        self.server.take_if(|server| !server.suits(mode, launch, first, limits));
        if mode == ExecutionMode::Spawn {
            executions.push(self.spawner.run_one(first, limits, cancel)?);
            return Ok(());
        }
        let server = match &mut self.server {
            Some(server) => server,
            none => match Server::start(mode, launch, first, limits, cancel) {
                Ok(server) => none.insert(server),
                Err(_) if cancel.is_due() => return Ok(()),
                Err(error) => {
                    self.modes.demote(mode, &format!("{error:#}"));
                    return Ok(());
                }
            },
        };
        let before = executions.len();
        let end = server.run(launch, calls, limits, cancel, executions);
        if let Some(why) = server.objection() {
            self.modes.demote(mode, &why);
        }
        match end {
            BatchEnd::Served => return Ok(()),
            BatchEnd::NeedsFreshProcess => {}
            BatchEnd::Broken(why) => self.modes.demote(mode, &why),
        }
        if let Some(call) = calls.get(executions.len() - before) {
            executions.push(self.spawner.run_one(call, limits, cancel)?);
        }
        Ok(())
    }
}

impl Executor for Fastest {
    fn run(&mut self, calls: &[Call], limits: &Limits, cancel: &Cancel) -> Result<Vec<Execution>> {
        in_steps(calls, cancel, |calls, executions| self.step(calls, limits, cancel, executions))
    }
}
