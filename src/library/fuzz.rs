//! One step of a coverage-guided fuzzer: its bytes take the place of the generator's randomness.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Error, Task, package_folder};
use crate::judge::first;
use crate::program::{Call, Cancel, End, Execution, Executor, Limits};
use crate::search::{self, Plan, Single};
use crate::spec::Spec;
use crate::task;

const LARGEST_SIZE: u64 = 256;
/// A fuzzer lives on many short runs, so sizes on which the oracle takes longer are left out.
const SLOW_ORACLE: Duration = Duration::from_millis(10);
const ORACLE_TIMEOUT: Duration = Duration::from_secs(1);
/// A size is never left out before so many cases have been compared, unless the oracle gives up.
const CASES_BEFORE_THRIFT: u64 = 100;

/// What is kept from one step to the next.
pub(super) struct Fuzzer {
    task: task::Task,
    spec: Spec,
    solution: Box<dyn Executor>,
    oracle: Box<dyn Executor>,
    too_slow_from: u64,
    compared: u64,
}

pub(super) fn run(task: &Task, bytes: &[u8]) -> Result<(), Error> {
    let mut fuzzer = task.fuzzer.lock().unwrap_or_else(PoisonError::into_inner);
    let fuzzer = match &mut *fuzzer {
        Some(fuzzer) => fuzzer,
        none => none.insert(Fuzzer::new(task).map_err(Error::of_set_up)?),
    };
    let Some(input) = fuzzer.suspect(bytes).map_err(Error::of_set_up)? else { return Ok(()) };
    let report =
        search::run_single(&fuzzer.task, &Plan::default(), &Single::Input(input), &mut |_| ());
    Error::in_report(&report).map_or(Ok(()), Err)
}

impl Fuzzer {
    fn new(task: &Task) -> Result<Self> {
        // cargo-fuzz builds a package of its own, in `fuzz/`. The corpus is that of the one around it.
        let mut package = package_folder();
        if package.ends_with("fuzz") {
            package.pop();
        }
        let mut task = task.assemble(&package)?;
        task.replay_command = Arc::new(|_| "cargo test".to_owned());
        Ok(Self {
            spec: task.spec.clone().context("a fuzzer's bytes drive a spec: call `spec`")?,
            solution: task.solutions[0].executor(),
            oracle: task.oracle.as_ref().context("there is no oracle")?.executor(),
            task,
            too_slow_from: u64::MAX,
            compared: 0,
        })
    }

    /// The input that the bytes make, if it is one for the referee to look at.
    fn suspect(&mut self, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
        let mut input = Vec::new();
        let made = self.spec.generator().write_from_bytes(bytes, LARGEST_SIZE, &mut input);
        let Some(size) = made.ok().map(|it| it.size).filter(|&size| size < self.too_slow_from)
        else {
            return Ok(None);
        };
        let oracle_limits = self.task.helper_limits(ORACLE_TIMEOUT);
        let mut ask = || execute(&mut *self.oracle, &input, &oracle_limits);
        let answer = ask()?;
        // It is asked twice, since the machine may only have been busy.
        let is_slow = |answer: &Execution| answer.time > SLOW_ORACLE;
        let may_save_time = self.compared >= CASES_BEFORE_THRIFT || answer.end == End::Timeout;
        if may_save_time && is_slow(&answer) && is_slow(&ask()?) {
            self.too_slow_from = size;
        }
        if !answer.end.is_by_itself() {
            return Ok(None);
        }
        let output = execute(&mut *self.solution, &input, &self.task.limits)?;
        self.compared += 1;
        let agree = [answer.end, output.end] == [End::Exited(0); 2]
            && self.task.comparison.matches(&answer.stdout, &output.stdout);
        Ok((!agree).then_some(input))
    }
}

fn execute(executor: &mut dyn Executor, stdin: &[u8], limits: &Limits) -> Result<Execution> {
    first(executor.run(&[Call { stdin, ..Call::default() }], limits, &Cancel::default())?)
}
