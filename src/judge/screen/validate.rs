//! The validator's part in a batch.

use anyhow::Result;

use super::{Next, Round, Screener, Screening, Slot};
use crate::cases::{Case, Fate, Fit, author_of, fit_as_written};
use crate::judge::confirm::MISMATCH;
use crate::judge::executors::Validity;

impl Screener<'_> {
    /// Has every case looked at before it runs: an author's must be valid, and others are filtered.
    pub(super) fn validate_all(&mut self, slots: &mut [Slot], found: &mut Screening) -> Result<()> {
        let is_due = |slot: &Slot| !slot.is_validated && slot.result.fate == Fate::Compared;
        let due: Vec<_> = (0..slots.len()).filter(|&at| is_due(&slots[at])).collect();
        let inputs: Vec<_> = due.iter().map(|&at| &*slots[at].case.input).collect();
        let mut validities = Vec::with_capacity(inputs.len());
        while validities.len() < inputs.len() && !self.cancel.is_due() {
            validities.extend(self.fast.validate(&inputs[validities.len()..], &self.cancel)?);
        }
        if let Some(&unseen) = due.get(validities.len()) {
            found.cut(unseen, Next::Stop);
        }
        for (at, validity) in due.into_iter().zip(validities) {
            let slot = &mut slots[at];
            match self.fit(&slot.case, validity)? {
                Fit::Valid => slot.is_validated = true,
                Fit::Excluded => slot.result.fate = Fate::Refused,
                Fit::Invalid(fault) => {
                    // The batch may end before it, and then it is looked at again.
                    found.blame(at, &slot.case, fault);
                    break;
                }
            }
        }
        Ok(())
    }

    fn fit(&mut self, case: &Case, mut validity: Validity) -> Result<Fit> {
        let input = &case.input;
        if let (Validity::Unknown(_), _) | (Validity::Refused(_), Some(_)) =
            (&validity, &self.traits.author)
        {
            validity = self.validate_afresh(input)?.unwrap_or(Validity::Valid);
        }
        Ok(match (validity, &self.traits.author) {
            (Validity::Unknown(fault), _) => Fit::Invalid(fault),
            (Validity::Valid, None) => Fit::Valid,
            (Validity::Refused(_), None) => Fit::Excluded,
            (Validity::Refused(refusal), Some(author)) => {
                Fit::Invalid(refusal.blaming(&author_of(self.task, case, author)))
            }
            (Validity::Valid, Some(author)) => match fit_as_written(self.task, input) {
                Fit::Invalid(refusal) => {
                    Fit::Invalid(refusal.blaming(&author_of(self.task, case, author)))
                }
                fit => fit,
            },
        })
    }

    /// Beside a spec, the validator is a filter that sees only the cases that went wrong.
    pub(super) fn is_valid(&mut self, round: &mut Round, at: usize) -> Result<bool> {
        if self.traits.validates_all {
            return Ok(true);
        }
        let input = &*round.cases[at].input;
        let mut validity = self.fast.validate(&[input], &self.cancel)?.pop();
        if matches!(validity, Some(Validity::Unknown(_))) {
            validity = self.validate_afresh(input)?;
        }
        match validity {
            Some(Validity::Valid) => return Ok(true),
            Some(Validity::Refused(_)) => round.results[at].fate = Fate::Refused,
            Some(Validity::Unknown(fault)) => round.blame(at, fault),
            None => round.found.cut(at, Next::Stop),
        }
        Ok(false)
    }

    /// A second opinion on an input that the validator did not accept; `None` if it is cancelled.
    fn validate_afresh(&mut self, input: &[u8]) -> Result<Option<Validity>> {
        let validity = self.fresh.validate(&[input], &self.cancel)?.pop();
        if let Some(Validity::Valid) = validity {
            let validators = &self.task.validators;
            for validator in validators {
                let is_at_fault = validators.len() == 1
                    || matches!(
                        self.fast.validate_by(validator, 0, &[input], &self.cancel)?[..],
                        [Validity::Refused(_) | Validity::Unknown(_)]
                    );
                if is_at_fault {
                    validator.demote(validator.mode(), MISMATCH);
                }
            }
        }
        Ok(validity)
    }
}
