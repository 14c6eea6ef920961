//! Makes a valid neighbour of a case: a few edits at random, and then a repair.

mod broad;
mod hints;

pub(crate) use hints::{Hints, Planter};

use super::Spec;
use super::expr::{Expr, Formula};
use super::generate::RandomStream;
use super::model::{BlockId, BlockKind, ROOT, VarId};
use super::repair::repair;
use super::state::State;
use super::values::Values;

pub(crate) struct Mutator<'s> {
    spec: &'s Spec,
    state: State<'s>,
    draft: Values,
    /// The variables that are no lengths, and the loops.
    content: Vec<VarId>,
    loops: Vec<BlockId>,
    /// Each length that can change, with the loops that it counts, inner ones first.
    lengths: Vec<(VarId, Vec<BlockId>)>,
}

impl<'s> Mutator<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        let (model, analysis) = (spec.model(), spec.analysis());
        let is_free = |&var: &VarId| {
            let range = analysis.range(var);
            range.low < range.high
                && analysis.vars[var].tied_to().is_none()
                && model.vars[var].size_of.is_none()
        };
        let (sizes, content): (Vec<_>, _) =
            (0..model.vars.len()).filter(is_free).partition(|&var| spec.profile().is_size(var));
        let is_loop = |&block: &BlockId| model.blocks[block].kind != BlockKind::Branch;
        let loops: Vec<_> = (ROOT + 1..model.blocks.len()).filter(is_loop).collect();
        let count = |block: BlockId| analysis.through_tie(&model.blocks[block].count);
        let with_loops = |var: VarId| {
            let counted = loops.iter().rev().filter(|&&it| count(it).mentions(&Expr::Var(var)));
            let home = model.vars[var].block;
            (var, counted.copied().filter(|&it| model.encloses(home, it)).collect())
        };
        let lengths = sizes.into_iter().map(with_loops).collect();
        Self { spec, state: spec.state(), draft: Values::empty(model), content, loops, lengths }
    }

    /// `None` if the edits have led too far from any valid case. It may be the parent again.
    pub fn mutate(&mut self, parent: &Values, draw: &mut RandomStream) -> Option<&Values> {
        self.draft.clone_from(parent);
        let edits = draw.pick(&[1, 1, 1, 1, 2, 2, 3, 5]);
        for _ in 0..edits {
            self.edit(draw);
        }
        self.repaired()
    }

    fn repaired(&mut self) -> Option<&Values> {
        repair(&mut self.state, &self.draft).then_some(&self.state.values)
    }

    fn edit(&mut self, draw: &mut RandomStream) {
        match draw.below(16) {
            0..5 if !self.lengths.is_empty() => self.resize(draw),
            5 | 6 if !self.loops.is_empty() => self.reorder(draw),
            7 if !self.loops.is_empty() => self.shift_a_round(draw),
            _ if !self.content.is_empty() => {
                let var = draw.pick(&self.content);
                self.change(var, draw.index(self.draft.columns[var].len()), draw);
            }
            _ => {}
        }
    }

    fn change(&mut self, var: VarId, at: usize, draw: &mut RandomStream) {
        let (range, columns) = (self.spec.analysis().range(var), &mut self.draft.columns);
        let elsewhere = &columns[draw.index(columns.len())];
        let foreign = elsewhere.get(draw.index(elsewhere.len())).copied();
        let column = &mut columns[var];
        let Some(&old) = column.get(at) else { return };
        let (other, step) = (draw.index(column.len()), draw.pick(&[-1, 1]));
        let new = match draw.below(if self.spec.model().vars[var].permutation { 1 } else { 16 }) {
            0 => return column.swap(at, other),
            1..5 => old + step,
            5 => column[other] + draw.pick(&[0, 0, step]),
            6 | 7 => column[at.saturating_sub(1)] + draw.pick(&[0, 1, step]),
            8 => foreign.unwrap_or(old) + draw.pick(&[0, 0, step]),
            9 => range.nearest(0),
            10 => draw.pick(&[range.low, range.high, range.high]),
            11 => draw.pick(&[old * 2, old / 2, -old, old + column[other], old - column[other]]),
            12 => old + step * (1 + draw.logarithmic(old.abs() + 2)),
            _ => {
                let (least, most) =
                    column.iter().fold((old, old), |(a, b), &v| (a.min(v), b.max(v)));
                draw.between(least - 1, most + 1)
            }
        };
        column[at] = range.nearest(new);
    }

    /// Moves an interval or a point, and keeps its shape.
    fn shift_a_round(&mut self, draw: &mut RandomStream) {
        let (block, step) = (draw.pick(&self.loops), draw.pick(&[-1, 1]));
        let round = draw.index(self.draft.round_count(block));
        for var in self.spec.model().vars_in(block).filter(|var| self.content.contains(var)) {
            self.draft.columns[var].get_mut(round).into_iter().for_each(|value| *value += step);
        }
    }

    fn reorder(&mut self, draw: &mut RandomStream) {
        let (model, block) = (self.spec.model(), draw.pick(&self.loops));
        let chosen = draw.index(self.draft.round_count(model.blocks[block].parent));
        self.draft.rearrange(model, block, |parent, rounds| {
            if parent == chosen && rounds.len() > 1 {
                let (a, b) = (draw.index(rounds.len()), draw.index(rounds.len()));
                match draw.below(4) {
                    0 => rounds.swap(a, b),
                    1 => rounds[a] = rounds[b],
                    2 => rounds[a.min(b)..=a.max(b)].reverse(),
                    _ => rounds[a.min(b)..=a.max(b)].rotate_left(1),
                }
            }
        });
    }

    /// Takes one index out of every loop that a length counts, or repeats some and changes them.
    fn resize(&mut self, draw: &mut RandomStream) {
        let model = self.spec.model();
        let (var, loops) = self.lengths[draw.index(self.lengths.len())].clone();
        let round = draw.index(self.draft.columns[var].len());
        let Some(length) = self.draft.columns[var].get_mut(round) else { return };
        let old = (*length).clamp(0, u32::MAX.into()) as usize;
        let added = match draw.below(8) {
            0..2 => 0,
            2 => 1 + draw.index(old),
            _ => 1,
        };
        *length += if added == 0 { -1 } else { added as i128 };
        let place = if draw.one_in(2) { old } else { draw.index(old + 1) };
        for block in loops {
            let (parent, home) = (model.blocks[block].parent, model.vars[var].block);
            let owners = self.draft.rounds_under(model, parent, home, round);
            self.draft.rearrange(model, block, |owner, rounds| {
                let end = place.clamp(1, rounds.len().max(1));
                if !owners.contains(&owner) || rounds.is_empty() {
                } else if added == 0 {
                    rounds.remove(end - 1);
                } else {
                    let copy = rounds[end.saturating_sub(added)..end].to_vec();
                    rounds.splice(end..end, copy);
                }
            });
            let own = self.draft.rounds(block, owners.start);
            let new = (own.start + place).min(own.end.saturating_sub(1));
            for var in model.vars_in(block).filter(|_| added == 1) {
                if self.content.contains(&var) && !draw.one_in(4) {
                    self.change(var, new, draw);
                }
            }
        }
    }
}
