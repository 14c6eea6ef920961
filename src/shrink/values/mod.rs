//! Shrinks an input by editing its values, and not the choices that made it.
//!
//! A pass edits a copy of the values and lets the spec repair it, so only valid inputs ever run.
//! No pass looks at the time, so the same verdicts and effort always lead to the same input.

mod axis;
mod cut;
mod delete;
mod lower;
mod reorder;
mod search;
mod view;

use self::view::ValueView;
use super::{Reduction, Step};
use crate::spec::Spec;

/// Shrinks the best input as far as the spec's passes can. False if the spec cannot read it.
pub(crate) fn by_spec(reduction: &mut Reduction, spec: &Spec) -> Step<bool> {
    let Ok(values) = spec.read(reduction.best()) else { return Ok(false) };
    ValueView::new(spec, values, reduction)?.run()?;
    Ok(true)
}

impl ValueView<'_, '_> {
    fn run(&mut self) -> Step<()> {
        self.polish()?;
        let mut round = 0;
        while self.search(round)? {
            self.polish()?;
            round += 1;
        }
        if self.catch_up() {
            self.polish()?;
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
