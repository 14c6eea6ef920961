//! Checks for set-ups under which every case would pass, or fail, whatever the solution does.

use std::time::Duration;

use anyhow::{Result, bail};

use super::cases::{CaseMaker, Seeds};
use crate::judge::{Bench, Fault, Origin, Validity, first};
use crate::program::{Cancel, End};
use crate::task::Task;

const CASES_FOR_VALIDATOR: u64 = 2000;
const CASES_FOR_ORACLE: u64 = 200;
const ORACLE_TIME: Duration = Duration::from_secs(1);

/// A validator that refused everything would filter out every failure.
pub(super) fn check_validator_accepts(task: &Task, seeds: &Seeds, cancel: &Cancel) -> Result<()> {
    if task.validator.is_none() || task.generator.is_some() {
        return Ok(());
    }
    let (mut maker, mut bench) = (CaseMaker::fast(task), Bench::fast(task));
    let mut first_refused = None;
    for seed in (0..CASES_FOR_VALIDATOR).map(|index| seeds.at(index)) {
        let Ok(Some(input)) = maker.make(seed, cancel) else { continue };
        match bench.validate(&[&input], cancel)?.pop() {
            Some(Validity::Valid) | None => return Ok(()),
            Some(Validity::Refused(_)) => _ = first_refused.get_or_insert((seed, input)),
            Some(Validity::Unknown(_)) => {
                first_refused = Some((seed, input));
                break;
            }
        }
    }
    let Some((seed, input)) = first_refused else { return Ok(()) };
    let fault = match Bench::fresh(task).validate(&[&input], cancel)?.pop() {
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
    Err(fault.on(&Origin::Seed(seed), &input))
}

/// An oracle that never prints agrees with any solution that never does, and with no other.
pub(super) fn check_oracle_speaks(task: &Task, seeds: &Seeds, cancel: &Cancel) -> Result<()> {
    let Some(oracle) = task.oracle.as_ref().filter(|_| task.checker.is_none()) else {
        return Ok(());
    };
    let (mut maker, mut bench) = (CaseMaker::fast(task), Bench::fast(task));
    for seed in (0..CASES_FOR_ORACLE).map(|index| seeds.at(index)) {
        let Ok(Some(input)) = maker.make(seed, cancel) else { continue };
        let answer = first(bench.ask_oracle(&[&input], ORACLE_TIME, cancel)?)?;
        if !answer.stdout.trim_ascii().is_empty() || answer.end == End::Cancelled {
            return Ok(());
        }
        if answer.end == End::Timeout {
            break;
        }
    }
    bail!(
        "{oracle} printed nothing on any case, so there is nothing to compare. If the programs use \
         named files, as with freopen, set input_file and output_file in gainsay.toml"
    )
}
