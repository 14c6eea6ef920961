//! Takes some indices out of an axis, and lets everything that depends on them follow.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::axis::{Axis, Pointer};
use crate::spec::Values;
use crate::spec::anatomy::{BlockId, Expr, Linear, Model, VarId};

/// Sorted, disjoint stretches of indices, from 0.
pub(super) struct Cut {
    stretches: Vec<Range<i128>>,
    /// How many indices go before each stretch, and in all.
    before: Vec<i128>,
}

impl Cut {
    pub fn new(stretches: impl IntoIterator<Item = Range<i128>>) -> Self {
        let stretches: Vec<_> =
            stretches.into_iter().filter(|stretch| !stretch.is_empty()).collect();
        let mut before = vec![0];
        for stretch in &stretches {
            before.push(before[before.len() - 1] + stretch.end - stretch.start);
        }
        Self { stretches, before }
    }

    pub fn stretch(start: i128, len: i128) -> Self {
        Self::new(std::iter::once(start..start + len))
    }

    /// How many of its indices are less than `index`.
    fn below(&self, index: i128) -> i128 {
        let at = self.stretches.partition_point(|stretch| stretch.end <= index);
        self.before[at] + self.stretches.get(at).map_or(0, |stretch| (index - stretch.start).max(0))
    }

    fn contains(&self, index: i128) -> bool {
        let at = self.stretches.partition_point(|stretch| stretch.end <= index);
        self.stretches.get(at).is_some_and(|stretch| stretch.start <= index)
    }
}

/// What becomes of a value that points at an index which goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Orphans {
    /// A vertex merges into its first or last neighbour.
    Contract {
        last: bool,
    },
    /// It goes where the element at that index pointed, as in a cycle or a list of parents.
    Follow,
    /// A permutation keeps its relative order.
    Rerank,
    /// It moves to the next index; the right end of a stretch moves to the one before.
    Inward,
    Back,
    /// Its whole round goes too.
    Drop,
    /// No pointer is renumbered, in case it is a count and not an index.
    Stay,
}

impl Axis {
    /// The ways that make a difference here, likeliest first.
    pub fn ways(&self, model: &Model) -> Vec<Orphans> {
        use Orphans::*;
        let vars = || self.pointers.iter().map(|pointer| &model.vars[pointer.var]);
        if !self.graphs.is_empty() {
            vec![Contract { last: false }, Drop, Contract { last: true }]
        } else if vars().any(|var| var.permutation) {
            vec![Rerank, Follow]
        } else if vars().any(|var| self.counts(var.block)) {
            vec![Follow, Inward, Back, Stay]
        } else if vars().any(|var| model.loop_around(var.block).is_some()) {
            vec![Inward, Drop, Back, Stay]
        } else if self.pointers.is_empty() {
            vec![Stay]
        } else {
            vec![Stay, Inward, Back]
        }
    }

    /// `case` without the cut indices of this axis, in one round of its variable's block. It needs repair.
    pub fn cut(
        &self,
        model: &Model,
        case: &Values,
        round: usize,
        cut: &Cut,
        orphans: Orphans,
    ) -> Values {
        let mut surgery = Surgery {
            model,
            case,
            axis: self,
            round,
            cut,
            draft: case.clone(),
            keep: BTreeMap::new(),
        };
        surgery.cut_loops();
        let merged = surgery.cut_graphs(orphans);
        if orphans != Orphans::Stay {
            self.pointers.iter().for_each(|pointer| surgery.renumber(pointer, orphans, &merged));
        }
        let Surgery { mut draft, keep, .. } = surgery;
        draft.columns[self.var][round] -= cut.below(case.columns[self.var][round]);
        // Inner blocks go first, so that the rounds of the outer ones keep their numbers.
        keep.iter().rev().for_each(|(&block, keep)| draft.retain(model, block, keep));
        draft
    }
}

struct Surgery<'a> {
    model: &'a Model,
    case: &'a Values,
    axis: &'a Axis,
    round: usize,
    cut: &'a Cut,
    draft: Values,
    keep: BTreeMap<BlockId, Vec<bool>>,
}

impl Surgery<'_> {
    /// The rounds of a block that belong to this instance of the axis.
    fn rounds(&self, block: BlockId) -> Range<usize> {
        let home = self.model.vars[self.axis.var].block;
        if self.model.encloses(home, block) {
            self.case.rounds_under(self.model, block, home, self.round)
        } else {
            0..0
        }
    }

    /// Says whether the round was still there.
    fn remove(&mut self, block: BlockId, round: usize) -> bool {
        let keep =
            self.keep.entry(block).or_insert_with(|| vec![true; self.case.round_count(block)]);
        std::mem::replace(&mut keep[round], false)
    }

    /// Removes a round of a loop on another axis, and counts it off there.
    fn drop_round(&mut self, block: BlockId, round: usize) {
        let count = Linear::of(&self.model.blocks[block].count);
        if self.remove(block, round)
            && let Some((&Expr::Var(var), _)) = count.as_shifted()
            && var != self.axis.var
        {
            self.draft.columns[var]
                [self.case.round_above(self.model, block, self.model.vars[var].block, round)] -= 1;
        }
    }

    /// The index of the axis that a loop's first round stands for: 1 in `p[i in 2..n]`.
    fn shift(&self, block: BlockId) -> i128 {
        i128::from(self.model.blocks[block].first == Expr::Const(2))
    }

    fn cut_loops(&mut self) {
        for &(block, rounds_per_index) in &self.axis.loops {
            for parent in self.rounds(self.model.blocks[block].parent) {
                for (at, round) in self.case.rounds(block, parent).enumerate() {
                    if self.cut.contains((at / rounds_per_index) as i128 + self.shift(block)) {
                        self.remove(block, round);
                    }
                }
            }
        }
    }

    /// Returns the index into which each cut vertex was merged.
    fn cut_graphs(&mut self, orphans: Orphans) -> FxHashMap<i128, i128> {
        let mut merged = FxHashMap::default();
        let Orphans::Contract { last } = orphans else { return merged };
        for &block in &self.axis.graphs {
            let Some(graph) = &self.model.blocks[block].graph else { continue };
            let ends = |round: usize| {
                graph.ends.map(|end| self.case.columns[end][round] - graph.flags.first_label())
            };
            let mut edges: Vec<_> = self.rounds(block).map(|round| (round, ends(round))).collect();
            if last {
                edges.reverse();
            }
            self.merge_into_neighbours(&edges, &mut merged);
            let mut seen = FxHashSet::default();
            for (round, ends) in edges {
                let [u, v] = ends.map(|end| merged.get(&end).copied().unwrap_or(end));
                let pair = if graph.flags.directed { (u, v) } else { (u.min(v), u.max(v)) };
                let is_spent =
                    (u == v && ends[0] != ends[1]) || self.cut.contains(u) || self.cut.contains(v);
                if is_spent || (graph.flags.simple && !seen.insert(pair)) {
                    self.drop_round(block, round);
                }
            }
        }
        merged
    }

    /// Spreads out from the vertices that stay, giving each cut vertex to the nearest of them.
    fn merge_into_neighbours(
        &self,
        edges: &[(usize, [i128; 2])],
        merged: &mut FxHashMap<i128, i128>,
    ) {
        let mut neighbours: FxHashMap<i128, Vec<i128>> = FxHashMap::default();
        let mut queue = VecDeque::new();
        for (from, to) in edges
            .iter()
            .flat_map(|&(_, [u, v])| [(u, v), (v, u)])
            .filter(|&(_, to)| self.cut.contains(to))
        {
            if self.cut.contains(from) {
                neighbours.entry(from).or_default().push(to)
            } else {
                queue.push_back((to, from))
            }
        }
        while let Some((vertex, owner)) = queue.pop_front() {
            if let Entry::Vacant(entry) = merged.entry(vertex) {
                entry.insert(owner);
                let onward = neighbours.remove(&vertex).unwrap_or_default();
                queue.extend(onward.into_iter().map(|next| (next, owner)));
            }
        }
    }

    fn renumber(&mut self, pointer: &Pointer, orphans: Orphans, merged: &FxHashMap<i128, i128>) {
        let (model, var) = (self.model, pointer.var);
        let block = model.vars[var].block;
        if orphans == Orphans::Rerank && model.vars[var].permutation {
            return self.rerank(var, pointer.base);
        }
        let follows = orphans == Orphans::Follow && self.axis.counts(block);
        let mut followed = FxHashMap::default();
        for round in self.rounds(block) {
            let mut index = self.case.columns[var][round] - pointer.base;
            index = if follows {
                self.follow(pointer, round, index, &mut followed)
            } else {
                merged.get(&index).copied().unwrap_or(index)
            };
            let is_orphan = self.cut.contains(index);
            if let (true, Orphans::Drop, Some(around)) =
                (is_orphan, orphans, model.loop_around(block))
            {
                let is_own =
                    model.encloses(model.vars[self.axis.var].block, model.blocks[around].parent);
                if is_own {
                    self.drop_round(around, self.case.round_above(model, block, around, round));
                }
            }
            let steps_back = is_orphan && (orphans == Orphans::Back || pointer.is_right_end);
            let moved = index - self.cut.below(index);
            self.draft.columns[var][round] =
                pointer.base + moved - i128::from(steps_back && moved > 0);
        }
    }

    /// Goes from `index` along the pointers until it reaches one that stays.
    fn follow(
        &self,
        pointer: &Pointer,
        round: usize,
        mut index: i128,
        followed: &mut FxHashMap<(usize, i128), i128>,
    ) -> i128 {
        let block = self.model.vars[pointer.var].block;
        let parent =
            self.case.round_above(self.model, block, self.model.blocks[block].parent, round);
        let targets = &self.case.columns[pointer.var][self.case.rounds(block, parent)];
        let mut path = Vec::new();
        while self.cut.contains(index) {
            if let Some(&known) = followed.get(&(parent, index)) {
                index = known;
                break;
            }
            // Marking the way ends a cycle that lies wholly in the cut.
            followed.insert((parent, index), index);
            path.push(index);
            let Some(target) =
                usize::try_from(index - self.shift(block)).ok().and_then(|at| targets.get(at))
            else {
                break;
            };
            index = target - pointer.base;
        }
        followed.extend(path.into_iter().map(|passed| ((parent, passed), index)));
        index
    }

    fn rerank(&mut self, var: VarId, base: i128) {
        let block = self.model.vars[var].block;
        for parent in self.rounds(self.model.blocks[block].parent) {
            let is_kept = |round: &usize| self.keep.get(&block).is_none_or(|keep| keep[*round]);
            let mut kept: Vec<usize> = self.case.rounds(block, parent).filter(is_kept).collect();
            kept.sort_unstable_by_key(|&round| self.case.columns[var][round]);
            for (rank, round) in (base..).zip(kept) {
                self.draft.columns[var][round] = rank;
            }
        }
    }
}
