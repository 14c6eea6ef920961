//! The values of one input, in columns.

use std::mem;
use std::ops::Range;

use smallvec::SmallVec;

use super::model::{BlockId, Model, ROOT};

/// Most cases that are edited have no more rounds in a loop.
const FEW: usize = 32;

type Picks = SmallVec<[usize; FEW]>;

/// The rounds of a block are numbered through the whole input. A variable has one value for each
/// round of its block, and round `r` of a block's parent owns its rounds `offsets[r]..offsets[r+1]`.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Values {
    pub columns: Vec<Vec<i128>>,
    pub offsets: Vec<Vec<usize>>,
}

// The derived `clone_from` would allocate every column anew, for each mutant.
impl Clone for Values {
    fn clone(&self) -> Self {
        Self { columns: self.columns.clone(), offsets: self.offsets.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.columns.clone_from(&other.columns);
        self.offsets.clone_from(&other.offsets);
    }
}

impl Values {
    pub fn empty(model: &Model) -> Self {
        let mut offsets = vec![vec![0]; model.blocks.len()];
        offsets[ROOT].push(1);
        Self { columns: vec![Vec::new(); model.vars.len()], offsets }
    }

    pub fn clear(&mut self) {
        self.columns.iter_mut().for_each(Vec::clear);
        self.offsets[ROOT + 1..].iter_mut().for_each(|offsets| offsets.truncate(1));
    }

    /// How many rounds the block has in the whole input.
    #[inline]
    pub fn round_count(&self, block: BlockId) -> usize {
        self.offsets[block].last().copied().unwrap_or(0)
    }

    /// The rounds of `block` in one round of its parent; none if the input has not got there.
    #[inline]
    pub fn rounds(&self, block: BlockId, parent_round: usize) -> Range<usize> {
        match self.offsets[block].get(parent_round..) {
            Some([start, end, ..]) => *start..*end,
            _ => 0..0,
        }
    }

    /// The rounds of `inner` that lie in one round of `outer`, which is it or encloses it.
    pub fn rounds_under(
        &self,
        model: &Model,
        inner: BlockId,
        outer: BlockId,
        round: usize,
    ) -> Range<usize> {
        if inner == outer {
            return round..round + 1;
        }
        let parents = self.rounds_under(model, model.blocks[inner].parent, outer, round);
        self.offsets[inner][parents.start]..self.offsets[inner][parents.end]
    }

    /// The round of `outer` that holds this round of `inner`.
    pub fn round_above(
        &self,
        model: &Model,
        inner: BlockId,
        outer: BlockId,
        round: usize,
    ) -> usize {
        let below = model.ancestry(inner).take_while(|&block| block != outer);
        below.fold(round, |round, block| {
            self.offsets[block].partition_point(|&start| start <= round) - 1
        })
    }

    /// Drops what `block` holds from its node `node` in its round `round` on.
    pub fn truncate(&mut self, model: &Model, block: BlockId, round: usize, node: usize) {
        let kept = |at: usize| round + usize::from(at < node);
        for var in model.vars_in(block) {
            self.columns[var].truncate(kept(model.vars[var].node));
        }
        for child in model.children(block) {
            self.offsets[child].truncate(kept(model.blocks[child].node) + 1);
            self.truncate(model, child, self.round_count(child), 0);
        }
    }

    /// Lets `edit` drop, repeat and reorder the rounds of `block` in each round of its parent.
    /// They take along all that they hold. Counts stay as they are.
    pub fn rearrange(
        &mut self,
        model: &Model,
        block: BlockId,
        mut edit: impl FnMut(usize, &mut Vec<usize>),
    ) {
        let mut picks = Picks::new();
        let mut own = Vec::with_capacity(2 * self.rounds(block, 0).len());
        let (ends, mut start) = (&mut self.offsets[block][1..], 0);
        for (parent, end) in ends.iter_mut().enumerate() {
            own.extend(start..*end);
            edit(parent, &mut own);
            picks.extend(own.drain(..));
            start = mem::replace(end, picks.len());
        }
        self.gather(model, block, &picks);
    }

    fn gather(&mut self, model: &Model, block: BlockId, picks: &[usize]) {
        for var in model.vars_in(block) {
            let column = &mut self.columns[var];
            let old = SmallVec::<[i128; FEW]>::from_slice(column);
            column.clear();
            column.extend(picks.iter().map(|&round| old[round]));
        }
        for child in model.children(block) {
            let (mut inner, mut offsets) = (Picks::new(), vec![0]);
            for &round in picks {
                inner.extend(self.rounds(child, round));
                offsets.push(inner.len());
            }
            self.gather(model, child, &inner);
            self.offsets[child] = offsets;
        }
    }

    /// Drops the rounds of `block` that are not marked, with all they hold. Counts stay as they are.
    pub fn retain(&mut self, model: &Model, block: BlockId, keep: &[bool]) {
        self.rearrange(model, block, |_, rounds| rounds.retain(|&round| keep[round]));
    }
}
