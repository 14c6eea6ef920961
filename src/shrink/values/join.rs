//! The pass that makes one list of two, for a failure that needs so many elements in all.

use super::axis::Axis;
use super::cut::Cut;
use super::view::ValueView;
use crate::shrink::Step;
use crate::spec::Values;

/// More lists than this are left to the passes that delete.
const MOST_LISTS: usize = 256;

impl ValueView<'_, '_> {
    pub fn join_neighbours(&mut self) -> Step {
        let (axes, mut shrank) = (self.axes.clone(), false);
        for inner in axes.iter().filter(|axis| !axis.loops.is_empty()) {
            let home = self.model.vars[inner.var].block;
            let Some(outer) = axes.iter().find(|axis| axis.loops.contains(&(home, 1))) else {
                continue;
            };
            for round in (1..self.current.values.round_count(home).min(MOST_LISTS)).rev() {
                if let Some(draft) = self.joined(inner, outer, round) {
                    shrank |= self.offer(&draft)?;
                }
            }
        }
        Ok(shrank)
    }

    /// The case in which the list before this one has taken its elements, and this one is gone.
    fn joined(&self, inner: &Axis, outer: &Axis, round: usize) -> Option<Values> {
        let (model, case) = (self.model, &self.current.values);
        let (home, len) = (model.vars[inner.var].block, *case.columns[inner.var].get(round)?);
        let above = |block| case.round_above(model, home, block, round);
        let index = round - case.rounds(home, above(model.blocks[home].parent)).start;
        let is_flat = inner.loops.iter().all(|&(block, _)| model.blocks[block].parent == home);
        if index == 0 || !is_flat || !model.encloses(model.vars[outer.var].block, home) {
            return None;
        }
        let mut draft = case.clone();
        draft.columns[inner.var][round - 1] += len;
        for &(block, _) in &inner.loops {
            draft.offsets[block][round] = draft.offsets[block][round + 1];
        }
        let (at, cut) = (above(model.vars[outer.var].block), Cut::stretch(index as i128, 1));
        Some(outer.cut(model, &draft, at, &cut, outer.ways(model)[0]))
    }
}
