//! Checks for set-ups under which every case would pass, or fail, whatever the solution does.

use std::time::Duration;

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::Judge;
use super::executors::{Executors, Validity, first};
use super::validity::LAST_WORD;
use crate::cases::{self, Case, CaseSource, Drawn, Stream};
use crate::digest::quick_hash;
use crate::program::{Cancel, End, Execution};
use crate::spec::Spec;
use crate::task::{Actor, Pace, Task};

const CASES_FOR_VALIDATOR: usize = 2000;
/// A validator must accept one in this many of the cases that are more than so far above the least size.
const RAREST_VALID: usize = 200;
const LEAST_SIZES: u64 = 2;
const FEWEST_TO_TELL: usize = 10;
const CASES_FOR_ORACLE: usize = 200;
const ORACLE_TIME: Duration = Duration::from_secs(1);

fn first_cases<'a>(
    source: &'a dyn CaseSource,
    count: usize,
    cancel: &'a Cancel,
) -> impl Iterator<Item = Case> + 'a {
    cases::each(source, Pace::Fast, cancel).take(count).flatten().filter_map(Drawn::into_case)
}

/// A validator that refused all but the least cases would filter out nearly every failure.
pub(crate) fn check_validator_accepts(
    task: &Task,
    source: &dyn CaseSource,
    cancel: &Cancel,
) -> Result<()> {
    let (Some(spec), Some(_), false) =
        (&task.spec, task.validators.first(), source.traits().validates_all)
    else {
        return Ok(());
    };
    let mut executors = Executors::new(task, Pace::Fast);
    let (mut least, mut seen) = (u64::MAX, FxHashSet::default());
    // For the least cases, and for those above them.
    let mut counts: [Acceptance; 2] = Default::default();
    for case in first_cases(source, CASES_FOR_VALIDATOR, cancel) {
        least = least.min(case.size);
        let is_above_least = match spec.top_size().saturating_sub(least) {
            ..2 => case.cell.magnitude > 1,
            room => case.size > least + LEAST_SIZES.min(room / 4),
        };
        let own = &mut counts[usize::from(is_above_least)];
        if (!is_above_least && own.accepted > 0) || !seen.insert(quick_hash(&case.input)) {
            continue;
        }
        own.tried += 1;
        match executors.validate(&[&case.input], cancel)?.pop() {
            Some(Validity::Valid) => own.accepted += 1,
            Some(Validity::Refused(_)) => _ = own.refused.get_or_insert(case),
            Some(Validity::Unknown(_)) => return blame_validator(task, &case, None, cancel),
            None => return Ok(()),
        }
        if counts[1].accepted * RAREST_VALID >= CASES_FOR_VALIDATOR {
            return Ok(());
        }
    }
    let [low, above] = counts;
    let (complaint, case) = if low.accepted + above.accepted == 0 {
        let words =
            format!("none of the spec's first {CASES_FOR_VALIDATOR} cases is valid, so no failure");
        (words, low.refused.or(above.refused))
    } else {
        let (refused, tried) = (above.tried - above.accepted, above.tried);
        let words = format!(
            "{refused} of {tried} sampled cases above the least sizes are not valid, so hardly any failure"
        );
        (
            words,
            above
                .refused
                .filter(|_| above.accepted * RAREST_VALID < tried && tried >= FEWEST_TO_TELL),
        )
    };
    case.map_or(Ok(()), |case| blame_validator(task, &case, Some(complaint), cancel))
}

/// How many different valid inputs there are among so many of a spec's first cases.
pub(crate) fn accepted_of_first(task: &Task, spec: &Spec, count: u64) -> Result<usize> {
    let (schedule, mut generator) = (spec.schedule(), spec.generator());
    let mut inputs = Vec::from_iter((0..count).filter_map(|step| {
        let mut input = Vec::new();
        generator.write(schedule.seed(0, step), &mut input).ok().map(|_| input)
    }));
    inputs.sort();
    inputs.dedup();
    let inputs = Vec::from_iter(inputs.iter().map(Vec::as_slice));
    let (mut executors, mut validities) = (Executors::new(task, Pace::Fast), Vec::new());
    while validities.len() < inputs.len() {
        validities.extend(executors.validate(&inputs[validities.len()..], &Cancel::default())?);
    }
    Ok(validities.iter().filter(|it| matches!(it, Validity::Valid)).count())
}

#[derive(Default)]
struct Acceptance {
    tried: usize,
    accepted: usize,
    refused: Option<Case>,
}

/// Gives an error only if a fresh process bears it out.
fn blame_validator(
    task: &Task,
    case: &Case,
    complaint: Option<String>,
    cancel: &Cancel,
) -> Result<()> {
    let refusal = Judge::new(task, cancel.clone()).refusal(case)?;
    let Some((complaint, refusal)) = complaint.zip(refusal) else { return Ok(()) };
    let words = format!(
        "{complaint} could be reported: put the validator's rules into the spec, or use a generator. \
         Here is one:"
    );
    Err(refusal.after(&words).on(&case.origin, &case.input))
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
    if task.is_library {
        bail!("{oracle} gave an empty answer on every case, so there is nothing to compare");
    }
    bail!(
        "{oracle} printed nothing on any case, so there is nothing to compare. If the programs use \
         named files, as with freopen, set input_file and output_file in gainsay.toml"
    )
}

/// Tries the oracle on the first cases, up to one that it declines or does not finish.
pub(super) fn look_for_a_decline(task: &Task, oracle: &Actor, cancel: &Cancel) {
    let Ok(source) = cases::source_of(task, Stream::default()) else { return };
    let mut ask = oracle_probe(task, oracle, LAST_WORD, cancel);
    first_cases(&*source, CASES_FOR_ORACLE, cancel).all(|case| {
        ask(&case.input).is_ok_and(|run| run.end.is_by_itself()) && !task.declines.any()
    });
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
