//! Shrinks an input by editing its values, and not the choices that made it.
//!
//! A pass edits a copy of the values and lets the spec repair it, so only valid inputs ever run.
//! No pass looks at the time, so the same verdicts and effort always lead to the same input.

mod axis;
mod cut;
mod delete;
mod join;
mod lower;
mod reorder;
mod search;
mod view;

use self::view::ValueView;
use super::{Reduction, Step};
use crate::spec::anatomy::repair;
use crate::spec::{Spec, Values};

/// Shrinks the best input as far as the spec's passes can. False if the spec cannot read it.
pub(crate) fn by_spec(reduction: &mut Reduction, spec: &Spec) -> Step<bool> {
    by_spec_from(reduction, spec, None)
}

/// The same, given the values that made the input, of which its text may hide some. Where they
/// are unknown, no edit leads to a similar input, and only the searches find a smaller one.
pub(crate) fn by_spec_from(
    reduction: &mut Reduction,
    spec: &Spec,
    made: Option<&Values>,
) -> Step<bool> {
    let (input, mut state) = (reduction.best(), spec.state());
    let is_known =
        made.is_some_and(|it| repair(&mut state, it) && spec.write(&state.values) == input);
    let values = match is_known {
        true => Ok(state.values),
        false => spec.recover(input).and_then(|found| found.map_or_else(|| spec.read(input), Ok)),
    };
    let Ok(values) = values else { return Ok(false) };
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
                || self.join_neighbours()?
                || self.delete_twice()?
                || self.lower_in_pairs()?
                || self.reorder()?)
            {
                return Ok(());
            }
        }
    }
}
