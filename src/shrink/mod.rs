//! Makes a failing input smaller, by editing its values and not the choices that made it.
//!
//! A pass edits a copy of the case and lets the spec repair it, so only valid inputs ever run.
//! Nothing here depends on time, so a shrink that finishes always ends at the same input.

mod axis;
pub(crate) mod choices;
mod cut;
mod delete;
mod lower;
mod reorder;
mod search;
mod shrinker;
mod size;

pub(crate) use size::input_size;

use self::shrinker::{Halt, Shrinker, Step};
use crate::program::Cancel;
use crate::spec::{Case, Spec};

/// Runs candidates.
pub(crate) trait Trial {
    /// The first of `inputs` that fails as the original did.
    fn first_failing(&mut self, inputs: &[&[u8]]) -> anyhow::Result<Option<usize>>;
}

/// How hard to look for a smaller case once no edit helps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    Passes,
    /// A few hundred cases, for programs that take milliseconds.
    Brief,
    /// Some thousands.
    Thorough,
}

/// The least input found from a case that is known to fail; the least so far, if `cancel` ends it.
pub(crate) fn shrink(
    spec: &Spec,
    case: Case,
    trial: &mut dyn Trial,
    cancel: &Cancel,
    effort: Effort,
) -> anyhow::Result<Vec<u8>> {
    let mut shrinker = Shrinker::new(spec, case, trial, cancel);
    match shrinker.run(effort) {
        Ok(()) | Err(Halt::Cancelled) => Ok(shrinker.current.input),
        Err(Halt::Broken(error)) => Err(error),
    }
}

impl Shrinker<'_> {
    fn run(&mut self, effort: Effort) -> Step<()> {
        self.polish()?;
        let mut round = 0;
        while self.search(effort, round)? {
            self.polish()?;
            round += 1;
        }
        Ok(())
    }

    /// Runs the passes until none helps. Each goes only when the cheaper ones before it have stalled.
    fn polish(&mut self) -> Step<()> {
        self.delete_coarsely()?;
        self.inflate_and_delete()?;
        loop {
            self.delete_finely()?;
            if !(self.lower_in_bulk()? | self.lower_each()?
                || self.delete_twice()?
                || self.lower_in_pairs()?
                || self.reorder()?)
            {
                return Ok(());
            }
        }
    }
}

#[cfg(test)]
mod tests;
