//! Executes a Rust function in this process.
//!
//! Each executor hands whole batches to a thread of its own. That costs next to nothing a case, and
//! gives the function the stack that the limits promise. A thread cannot be killed, but it can be
//! left behind: so a hang or a stack overflow is an ordinary result here, as a panic is.

mod containment;
mod runner;
#[cfg(test)]
mod tests;

use std::fmt::{Display, Write};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::execution::{Call, Cancel, End, Execution, Executor, Limits};
use crate::input::Input;
use crate::spec::Spec;
use runner::Runner;

/// For one executor. Each leaves behind a stack that is never freed.
const MOST_FATAL_SIGNALS: usize = 16;

/// Appends its answer to the string.
type Body = dyn Fn(&Input, &mut String) + Send + Sync;

/// A solution or an oracle that is part of this program.
#[derive(Clone)]
pub(crate) struct Function {
    body: Arc<Body>,
    spec: Option<Spec>,
    /// Whether it declines the inputs that `spec` refuses.
    limited: bool,
}

impl Function {
    pub fn new<T: Display>(body: impl Fn(&Input) -> T + Send + Sync + 'static) -> Self {
        let body = move |input: &Input, answer: &mut String| {
            write!(answer, "{}", body(input)).expect("the answer's `Display` failed");
        };
        Self { body: Arc::new(body), spec: None, limited: false }
    }

    /// Lets the function read its input by the names of `spec`.
    pub fn reading(self, spec: Option<Spec>) -> Self {
        Self { spec, limited: false, ..self }
    }

    /// The same, and an input that `spec` refuses ends as [`End::Declined`].
    pub fn limited_to(self, spec: Option<Spec>) -> Self {
        Self { spec, limited: true, ..self }
    }

    pub fn executor(&self) -> Box<dyn Executor> {
        Box::new(InProcess { function: self.clone(), runner: None, fatal_signals: 0 })
    }
}

struct InProcess {
    function: Function,
    runner: Option<Runner>,
    fatal_signals: usize,
}

impl Executor for InProcess {
    fn run(&mut self, calls: &[Call], limits: &Limits, cancel: &Cancel) -> Result<Vec<Execution>> {
        ensure!(
            self.fatal_signals < MOST_FATAL_SIGNALS,
            "the function has aborted or overflowed its stack {MOST_FATAL_SIGNALS} times: mend that first"
        );
        self.runner.take_if(|runner| !runner.suits(limits));
        let runner = match &mut self.runner {
            Some(runner) => runner,
            none => none.insert(Runner::start(self.function.clone(), limits.stack)?),
        };
        let executions = runner.run(calls, limits, cancel);
        self.fatal_signals += usize::from(
            executions.last().is_some_and(|last| matches!(last.end, End::Signalled(_))),
        );
        Ok(executions)
    }
}
