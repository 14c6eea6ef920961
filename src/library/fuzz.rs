//! One step of a coverage-guided fuzzer: its bytes take the place of the generator's randomness.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};

use super::run::{Assembled, package_folder};
use super::{Error, Parts};
use crate::cases::{Case, Fate, Traits};
use crate::judge::{Anomaly, Rules, Screener, Slot, Started};
use crate::program::Cancel;
use crate::replay::{self, Single};
use crate::session::{Job, Plan};
use crate::sync::lock;
use crate::vocabulary::Origin;

const LARGEST_SIZE: u64 = 256;
/// A fuzzer lives on many short runs, so sizes on which the oracle takes longer are left out.
const RULES: Rules = Rules {
    slow_oracle: Duration::from_millis(10),
    ..Rules::plain(&[true], false, Duration::from_secs(1))
};
/// A size is never left out before so many cases have been compared, unless the oracle gives up.
const CASES_BEFORE_THRIFT: u64 = 100;

/// What is kept from one step to the next.
pub(super) struct Fuzzer {
    assembled: Assembled,
    executors: Started,
    too_slow_from: u64,
    compared: u64,
}

pub(super) fn run(task: &Parts, fuzzer: &Mutex<Option<Fuzzer>>, bytes: &[u8]) -> Result<(), Error> {
    let mut fuzzer = lock(fuzzer);
    let fuzzer = match &mut *fuzzer {
        Some(fuzzer) => fuzzer,
        none => none.insert(Fuzzer::new(task).map_err(Error::of_set_up)?),
    };
    let Some(case) = fuzzer.suspect(bytes).map_err(Error::of_set_up)? else { return Ok(()) };
    let tasks = std::slice::from_ref(&fuzzer.assembled.task);
    let job = Job { tasks, plan: &Plan::default(), out: None, observer: &mut |_| () };
    fuzzer.assembled.result(&replay::single(job, &Single::Case(case)), || "cargo test".into())
}

impl Fuzzer {
    fn new(task: &Parts) -> Result<Self> {
        // cargo-fuzz builds a package of its own, in `fuzz/`. The corpus is that of the one around it.
        let mut package = package_folder();
        if package.ends_with("fuzz") {
            package.pop();
        }
        let assembled = task.assemble(&package)?;
        Ok(Self { assembled, executors: Started::default(), too_slow_from: u64::MAX, compared: 0 })
    }

    /// With its size.
    fn input_of(&self, bytes: &[u8]) -> Result<Option<(Vec<u8>, u64)>> {
        let task = &self.assembled.task;
        if let Some(domain) = &task.typed {
            return Ok(domain.from_fuzzer(bytes)?.map(|made| (made.input, made.size)));
        }
        let spec = task.spec.as_ref().context("a fuzzer's bytes drive a spec: call `spec`")?;
        let mut input = Vec::new();
        let made = spec.generator().write_from_bytes(bytes, LARGEST_SIZE, &mut input);
        Ok(made.ok().map(|made| (input, made.size)))
    }

    /// The case that the bytes make, if it is one for the judge to look at.
    fn suspect(&mut self, bytes: &[u8]) -> Result<Option<Case>> {
        let Some((input, size)) = self.input_of(bytes)?.filter(|it| it.1 < self.too_slow_from)
        else {
            return Ok(None);
        };
        let mut slots = [Slot::new(0, Case::sized(input, Origin::Given, size))];
        let mut screener =
            Screener::new(&self.assembled.task, Traits::default(), Cancel::default());
        screener.swap_executors(&mut self.executors);
        let screening = screener.screen(&mut slots, RULES);
        screener.swap_executors(&mut self.executors);

        let [Slot { case, result, .. }] = slots;
        let took = Duration::from_nanos(result.nanos);
        let may_save_time = self.compared >= CASES_BEFORE_THRIFT || took >= RULES.oracle_limit;
        if may_save_time && result.is_slow && took > RULES.slow_oracle {
            self.too_slow_from = size;
        }
        self.compared += u64::from(result.fate == Fate::Compared);
        let is_wrong = |(_, anomaly): &(_, _)| !matches!(anomaly, Anomaly::OracleTimeout(_));
        Ok(screening?.anomalies.iter().any(is_wrong).then_some(case))
    }
}
