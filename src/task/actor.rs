//! A program or a function, in one of a task's roles.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::program::{ExecutionMode, Executor, Function, Program, Uninitialised};
use crate::vocabulary::Role;

/// Which execution mode an executor takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    /// The fastest that is still trusted.
    Fast,
    /// The one that verdicts rest on.
    Fresh,
}

/// Something that can be executed. The defaults suit a function in our own process.
pub(crate) trait Executable: Send + Sync {
    fn executor(&self, pace: Pace) -> Box<dyn Executor>;

    /// The mode that [`Pace::Fast`] takes now.
    fn mode(&self) -> ExecutionMode {
        ExecutionMode::InProcess
    }

    /// Stops trusting the mode `from`.
    fn demote(&self, _from: ExecutionMode, _why: &str) {}

    /// What interaction, the sanitizers and watching need.
    fn program(&self) -> Option<&Program> {
        None
    }

    /// It is a user's code in our own process, where it may share state and use up the stack.
    fn is_function(&self) -> bool {
        self.program().is_none()
    }

    /// Changes with its code. A function has none.
    fn fingerprint(&self) -> Option<String> {
        self.program().map(Program::fingerprint)
    }

    /// Whether running it would not have to wait for a compiler.
    fn is_built(&self) -> bool {
        true
    }
}

impl Executable for Program {
    fn executor(&self, pace: Pace) -> Box<dyn Executor> {
        match pace {
            Pace::Fast => Program::executor(self),
            Pace::Fresh => self.fresh_executor(),
        }
    }

    fn mode(&self) -> ExecutionMode {
        Program::mode(self)
    }

    fn demote(&self, from: ExecutionMode, why: &str) {
        Program::demote(self, from, why);
    }

    fn program(&self) -> Option<&Program> {
        Some(self)
    }
}

impl Executable for Function {
    fn executor(&self, _: Pace) -> Box<dyn Executor> {
        Function::executor(self)
    }
}

/// An executable with its name and role. It prints as "the oracle brute.cpp".
#[derive(Clone)]
pub(crate) struct Actor {
    pub role: Role,
    pub name: String,
    /// It runs under the sanitizers, so its time and memory mean nothing.
    pub sanitized: bool,
    /// The build that is held to the limits in its place.
    pub plain: Option<Box<Actor>>,
    /// What its user calls it, if not by its role and name.
    pub title: Option<&'static str>,
    /// Its time for a case, if that is more than the task gives.
    pub allowance: Duration,
    executable: Arc<dyn Executable>,
}

impl Actor {
    pub fn new(role: Role, name: impl Into<String>, executable: impl Executable + 'static) -> Self {
        Self {
            role,
            name: name.into(),
            sanitized: false,
            plain: None,
            title: None,
            allowance: Duration::ZERO,
            executable: Arc::new(executable),
        }
    }

    pub fn in_role(&self, role: Role) -> Self {
        Self { role, ..self.clone() }
    }

    pub fn titled(self, title: &'static str) -> Self {
        Self { title: Some(title), ..self }
    }

    /// Whether the two are one build.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.executable, &other.executable)
    }

    /// The same C or C++ program under the sanitizers. This may compile.
    pub fn with_sanitizers(&self, fill: Uninitialised) -> Result<Option<Self>> {
        let twin = self.program().map(|it| it.sanitized(fill)).transpose()?.flatten();
        Ok(twin.map(|twin| Self { sanitized: true, ..Self::new(self.role, &self.name, twin) }))
    }

    /// The warning for a program that cannot be built under the sanitizers.
    pub fn unsanitized(&self, error: &anyhow::Error) -> String {
        format!("{} is not run under the sanitizers: {error:#}", self.name)
    }
}

impl Deref for Actor {
    type Target = dyn Executable;

    fn deref(&self) -> &Self::Target {
        &*self.executable
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.title {
            Some(title) => f.write_str(title),
            None => write!(f, "the {} {}", self.role, self.name),
        }
    }
}
