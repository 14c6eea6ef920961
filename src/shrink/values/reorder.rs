//! Passes that put a case in order, so that one bug tends to give one input.

use super::lower::{map_all, set};
use super::view::ValueView;
use crate::shrink::Step;
use crate::spec::anatomy::{BlockId, BlockKind, VarId, VarRole};

/// Order is a nicety, so larger cases go without.
const MOST_VALUES: usize = 200;
const MOST_LABELS: usize = 24;

impl ValueView<'_, '_> {
    pub fn reorder(&mut self) -> Step {
        let mut shrank = false;
        if self.current.value_count() > MOST_VALUES {
            return Ok(false);
        }
        for (id, block) in self.model.blocks.iter().enumerate() {
            if !matches!(block.kind, BlockKind::Root | BlockKind::Branch)
                && self.model.children(id).next().is_none()
            {
                shrank |= self.swap_rounds(id)?;
            }
            if let Some(graph) = &block.graph {
                shrank |= self.flip_edges(graph.ends)?;
            }
        }
        for vars in self.kin() {
            if self.role(vars[0]) != VarRole::Value {
                shrank |= self.swap_labels(&vars)?;
            }
        }
        Ok(shrank)
    }

    fn swap_rounds(&mut self, block: BlockId) -> Step {
        let (model, mut shrank, mut round) = (self.model, false, 1);
        while round < self.current.values.round_count(block) {
            shrank |= self.offer_edit(|draft| {
                model.vars_in(block).for_each(|var| draft.columns[var].swap(round - 1, round))
            })?;
            round += 1;
        }
        Ok(shrank)
    }

    fn flip_edges(&mut self, [from, to]: [VarId; 2]) -> Step {
        let (mut shrank, mut at) = (false, 0);
        while let (Some(u), Some(v)) = (self.value((from, at)), self.value((to, at))) {
            shrank |= self.offer_edit(|draft| {
                set(draft, (from, at), v);
                set(draft, (to, at), u);
            })?;
            at += 1;
        }
        Ok(shrank)
    }

    /// Swaps two values everywhere. In a permutation it also tries to keep the cycles as they are.
    fn swap_labels(&mut self, vars: &[VarId]) -> Step {
        let (labels, mut shrank) = (self.distinct_values(vars), false);
        let permutation =
            Some(vars[0]).filter(|&var| vars.len() == 1 && self.model.vars[var].permutation);
        for (first, second) in (0..labels.len().min(MOST_LABELS))
            .flat_map(|second| (0..second).map(move |first| (first, second)))
        {
            let (a, b) = (labels[first], labels[second]);
            let mut draft = self.current.values.clone();
            map_all(&mut draft, vars, |value| {
                if value == a {
                    b
                } else if value == b {
                    a
                } else {
                    value
                }
            });
            if self.offer(&draft)? {
                shrank = true;
            } else if let Some(var) = permutation.filter(|&var| second < draft.columns[var].len()) {
                draft.columns[var].swap(first, second);
                shrank |= self.offer(&draft)?;
            }
        }
        Ok(shrank)
    }
}
