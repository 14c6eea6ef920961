//! A program or a function, in one of a task's roles.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use anyhow::Result;

use super::Role;
use crate::program::{ExecutionMode, Executor, Function, Program};
use crate::shrink::{Reduction, Step, by_choices};

/// Something that can be executed. The defaults suit a function in our own process.
pub(crate) trait Runner: Send + Sync {
    /// Executes in the fastest way that is still trusted.
    fn executor(&self) -> Box<dyn Executor>;

    /// Executes in the way that verdicts rest on.
    fn fresh_executor(&self) -> Box<dyn Executor> {
        self.executor()
    }

    fn mode(&self) -> ExecutionMode {
        ExecutionMode::InProcess
    }

    /// Stops trusting the way `from`.
    fn demote(&self, _from: ExecutionMode, _why: &str) {}

    /// Changes when the code does, so that a resumed run can tell.
    fn fingerprint(&self) -> String;

    /// What interaction, the sanitizers and watching need.
    fn program(&self) -> Option<&Program> {
        None
    }

    /// For a generator that can: shrinks the best input, which is `seed`'s.
    fn shrink_case(&self, _seed: u64, _reduction: &mut Reduction) -> Step<bool> {
        Ok(false)
    }
}

impl Runner for Program {
    fn executor(&self) -> Box<dyn Executor> {
        Program::executor(self)
    }

    fn fresh_executor(&self) -> Box<dyn Executor> {
        Program::fresh_executor(self)
    }

    fn mode(&self) -> ExecutionMode {
        Program::mode(self)
    }

    fn demote(&self, from: ExecutionMode, why: &str) {
        Program::demote(self, from, why);
    }

    fn fingerprint(&self) -> String {
        Program::fingerprint(self)
    }

    fn program(&self) -> Option<&Program> {
        Some(self)
    }

    fn shrink_case(&self, seed: u64, reduction: &mut Reduction) -> Step<bool> {
        by_choices(reduction, self, seed)
    }
}

impl Runner for Function {
    fn executor(&self) -> Box<dyn Executor> {
        Function::executor(self)
    }

    /// Only the bundled functions are ever resumed, and they change with gainsay alone.
    fn fingerprint(&self) -> String {
        env!("CARGO_PKG_VERSION").to_owned()
    }
}

/// A runner with its name and role. It prints as "the oracle brute.cpp".
#[derive(Clone)]
pub(crate) struct Actor {
    pub role: Role,
    pub name: String,
    /// It runs under the sanitizers, so its time and memory mean nothing.
    pub sanitized: bool,
    runner: Arc<dyn Runner>,
}

impl Actor {
    pub fn new(role: Role, name: impl Into<String>, runner: impl Runner + 'static) -> Self {
        Self { role, name: name.into(), sanitized: false, runner: Arc::new(runner) }
    }

    /// The same C or C++ program under the sanitizers. This may compile.
    pub fn with_sanitizers(&self) -> Result<Option<Self>> {
        let twin = self.program().map(Program::sanitized).transpose()?.flatten();
        Ok(twin.map(|twin| Self { sanitized: true, ..Self::new(self.role, &self.name, twin) }))
    }
}

impl Deref for Actor {
    type Target = dyn Runner;

    fn deref(&self) -> &Self::Target {
        &*self.runner
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} {}", self.role, self.name)
    }
}
