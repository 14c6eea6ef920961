//! Runs a task's validators on a batch of inputs.

use anyhow::Result;

use super::exception::is_ambiguous;
use super::executors::{Executors, first};
use crate::program::{Call, Cancel, End};
use crate::task::{Actor, Fault, Pace};

pub(super) enum Validity {
    Valid,
    Refused(Fault),
    /// The validator broke.
    Unknown(Fault),
}

impl Executors<'_> {
    /// What the validators make of the first inputs. Gives none at all if it is cancelled at once.
    pub fn validate(&mut self, inputs: &[&[u8]], cancel: &Cancel) -> Result<Vec<Validity>> {
        let mut validities = self.validate_in(0, inputs, cancel)?;
        for group in 1..self.task.validator_arguments.len() {
            revise(&mut validities, inputs, false, |rest| self.validate_in(group, rest, cancel))?;
        }
        Ok(validities)
    }

    fn validate_in(
        &mut self,
        group: usize,
        inputs: &[&[u8]],
        cancel: &Cancel,
    ) -> Result<Vec<Validity>> {
        let mut validities = Vec::from_iter(inputs.iter().map(|_| Validity::Valid));
        for validator in &self.task.validators {
            revise(&mut validities, inputs, true, |rest| {
                self.validate_by(validator, group, rest, cancel)
            })?;
        }
        Ok(validities)
    }

    /// With the arguments of one group of tests.
    pub fn validate_by(
        &mut self,
        validator: &Actor,
        group: usize,
        inputs: &[&[u8]],
        cancel: &Cancel,
    ) -> Result<Vec<Validity>> {
        let (task, pace) = (self.task, self.pace);
        let arguments = task.validator_arguments.get(group).and_then(|it| it.get(&validator.name));
        let args = &Vec::from_iter(arguments.into_iter().flatten().map(String::as_str));
        let calls =
            Vec::from_iter(inputs.iter().map(|stdin| Call { args, stdin, ..Call::default() }));
        let (executor, limits) = (self.of(validator), task.helper_limits(task.oracle_timeout));
        let mut runs = executor.run(&calls, &limits, cancel)?;
        if inputs.len() > 1 && pace == Pace::Fast && !task.is_package {
            // Most fast paths give standard error only for a case that runs alone.
            for (run, call) in runs.iter_mut().zip(calls).filter(|it| is_ambiguous(it.0.end)) {
                *run = first(executor.run(&[call], &limits, cancel)?)?;
            }
        }
        let ended = runs.iter().take_while(|run| run.end != End::Cancelled);
        let validity = |run| match task.protocol.refusal(validator, run) {
            Ok(None) => Validity::Valid,
            Ok(Some(refusal)) => Validity::Refused(refusal),
            Err(fault) if task.is_package => Validity::Refused(fault),
            Err(fault) => Validity::Unknown(fault),
        };
        Ok(ended.map(validity).collect())
    }
}

/// Asks again about the inputs that are valid so far, or about the others. The list then ends
/// before the first that got no answer.
fn revise(
    validities: &mut Vec<Validity>,
    inputs: &[&[u8]],
    are_valid: bool,
    ask: impl FnOnce(&[&[u8]]) -> Result<Vec<Validity>>,
) -> Result<()> {
    let is_open = |at: &usize| matches!(validities[*at], Validity::Valid) == are_valid;
    let open = Vec::from_iter((0..validities.len()).filter(is_open));
    if !open.is_empty() {
        let answers = ask(&Vec::from_iter(open.iter().map(|&at| inputs[at])))?;
        validities.truncate(open.get(answers.len()).copied().unwrap_or(inputs.len()));
        open.into_iter().zip(answers).for_each(|(at, validity)| validities[at] = validity);
    }
    Ok(())
}
