//! Checks for set-ups under which every case would pass, or fail, whatever the solution does.

use std::time::Duration;

use anyhow::{Result, bail};

use super::executors::{Executors, Validity, first};
use crate::cases::{self, Case, CaseSource, Drawn};
use crate::program::{Cancel, End, Execution};
use crate::task::{Actor, Fault, Pace, Task};

const CASES_FOR_VALIDATOR: usize = 2000;
const CASES_FOR_ORACLE: usize = 200;
const ORACLE_TIME: Duration = Duration::from_secs(1);

fn first_cases<'a>(
    source: &'a dyn CaseSource,
    count: usize,
    cancel: &'a Cancel,
) -> impl Iterator<Item = Case> + 'a {
    let case = |drawn| if let Ok(Drawn::Case(case)) = drawn { Some(case) } else { None };
    cases::each(source, Pace::Fast, cancel).take(count).filter_map(case)
}

/// A validator that refused everything would filter out every failure.
pub(crate) fn check_validator_accepts(
    task: &Task,
    source: &dyn CaseSource,
    cancel: &Cancel,
) -> Result<()> {
    if task.validator.is_none() || source.traits().validates_all {
        return Ok(());
    }
    let mut executors = Executors::new(task, Pace::Fast);
    let mut first_refused = None;
    for case in first_cases(source, CASES_FOR_VALIDATOR, cancel) {
        match executors.validate(&[&case.input], cancel)?.pop() {
            Some(Validity::Valid) | None => return Ok(()),
            Some(Validity::Refused(_)) => _ = first_refused.get_or_insert(case),
            Some(Validity::Unknown(_)) => {
                first_refused = Some(case);
                break;
            }
        }
    }
    let Some(case) = first_refused else { return Ok(()) };
    let fault = match Executors::new(task, Pace::Fresh).validate(&[&case.input], cancel)?.pop() {
        Some(Validity::Refused(refusal)) => Fault {
            what: format!(
                "none of the spec's first {CASES_FOR_VALIDATOR} cases is valid, so no failure could \
                 be reported. Here is one: {}",
                refusal.what
            ),
            ..refusal
        },
        Some(Validity::Unknown(fault)) => fault,
        Some(Validity::Valid) | None => return Ok(()),
    };
    Err(fault.on(&case.origin, &case.input))
}

/// An oracle that never prints agrees with any solution that never does, and with no other.
pub(crate) fn check_oracle_speaks(
    task: &Task,
    source: &dyn CaseSource,
    cancel: &Cancel,
) -> Result<()> {
    let Some(oracle) = task.oracle.as_ref().filter(|_| task.checker.is_none()) else {
        return Ok(());
    };
    let mut ask = oracle_probe(task, oracle, ORACLE_TIME, cancel);
    for case in first_cases(source, CASES_FOR_ORACLE, cancel) {
        let answer = ask(&case.input)?;
        if !answer.stdout.trim_ascii().is_empty() {
            return Ok(());
        }
        if answer.end == End::Timeout {
            break;
        }
    }
    if cancel.is_due() {
        return Ok(());
    }
    bail!(
        "{oracle} printed nothing on any case, so there is nothing to compare. If the programs use \
         named files, as with freopen, set input_file and output_file in gainsay.toml"
    )
}

/// Runs the oracle on its fast path, to learn of the oracle itself.
pub(crate) fn oracle_probe<'t>(
    task: &'t Task,
    oracle: &'t Actor,
    time: Duration,
    cancel: &'t Cancel,
) -> impl FnMut(&[u8]) -> Result<Execution> + 't {
    let mut executors = Executors::new(task, Pace::Fast);
    move |input| first(executors.ask(oracle, &[input], time, cancel)?)
}
