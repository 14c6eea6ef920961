//! Executes a Rust function in this process.
//!
//! Each executor hands whole batches to a thread of its own. That costs next to nothing a case, and
//! gives the function the stack that the limits promise. A thread cannot be killed, but it can be
//! left behind: so a hang or a stack overflow is an ordinary result here, as a panic is.

mod allocator;
mod backtrace;
mod containment;
#[cfg(all(test, target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
mod lock_tests;
mod muted;
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), path = "overflow/portable.rs")]
mod overflow;
mod signals;
#[cfg(test)]
mod tests;
mod thread;
mod throttle;

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::execution::{Call, Cancel, End, Execution, Executor, Limits};
pub(crate) use containment::catch_panic;
pub(crate) use muted::Muted;
use thread::FunctionThread;

/// For one executor. Each leaves behind a stack that is never freed.
const MOST_FATAL_SIGNALS: usize = 16;

type Body = Box<dyn FnMut(&[u8], &mut String) -> Result<(), String>>;

/// A solution or an oracle that is part of this program.
#[derive(Clone)]
pub(crate) struct Function {
    make_body: Arc<dyn Fn() -> Body + Send + Sync>,
}

impl Function {
    /// Each thread makes a body of its own, which may keep buffers from call to call.
    ///
    /// A body appends its answer to the string. Its error ends the call as [`End::Declined`].
    pub fn new<B>(make_body: impl Fn() -> B + Send + Sync + 'static) -> Self
    where
        B: FnMut(&[u8], &mut String) -> Result<(), String> + 'static,
    {
        Self { make_body: Arc::new(move || Box::new(make_body())) }
    }

    pub fn executor(&self) -> Box<dyn Executor> {
        Box::new(InProcess { function: self.clone(), thread: None, fatal_signals: 0 })
    }
}

struct InProcess {
    function: Function,
    thread: Option<FunctionThread>,
    fatal_signals: usize,
}

impl Executor for InProcess {
    fn run(&mut self, calls: &[Call], limits: &Limits, cancel: &Cancel) -> Result<Vec<Execution>> {
        ensure!(
            self.fatal_signals < MOST_FATAL_SIGNALS,
            "the function has aborted or overflowed its stack {MOST_FATAL_SIGNALS} times: mend that first"
        );
        self.thread.take_if(|thread| !thread.suits(limits));
        let thread = match &mut self.thread {
            Some(thread) => thread,
            none => none.insert(FunctionThread::start(self.function.clone(), limits.stack)?),
        };
        let executions = thread.run(calls, limits, cancel);
        self.fatal_signals += usize::from(
            executions.last().is_some_and(|last| matches!(last.end, End::Signalled(_))),
        );
        Ok(executions)
    }
}
