//! Draws the variables that set how long things are.

use super::motif::Motif;
use super::pattern::Pattern;
use super::request::Aim;
use super::sampler::ValueSampler;
use super::shape::Split;
use super::weight::Estimate;
use crate::spec::domain::{Domain, Range};
use crate::spec::expr::Expr;
use crate::spec::generate::held::HELD_SIZE;
use crate::spec::model::VarId;
use crate::spec::state::State;

fn is_long_integer(state: &State, length: VarId) -> bool {
    state.model.vars.get(length + 1).is_some_and(|digit| digit.sign.is_some())
}

impl ValueSampler<'_, '_> {
    pub(super) fn size(&mut self, state: &State, var: VarId, domain: &Domain) -> i128 {
        let Range { low, high } = domain.hull();
        if low == high {
            return low;
        }
        let about = &self.profile.vars[var];
        let is_exact = self.request.is_exact && !about.counts_tests && !self.draw.one_in(5);
        let mut top = match self.request.aim {
            _ if self.is_held(var) => low.max(1) + self.request.size.min(HELD_SIZE) - 1,
            _ if is_exact => self.request.size.max(low),
            Aim::Full(shape) if about.splits_sum && shape.split != Split::Outer => low.max(1),
            Aim::Full(shape) if about.counts_rows && shape.split == Split::Inner => low.max(1),
            Aim::Full(shape) if shape.detours.is_some() => {
                self.leaving_detours(state, var).max(low)
            }
            // Of the longest numbers up to 10^100 there is only one, which shows no pattern.
            Aim::Full(shape) if shape.pattern != Pattern::Random && is_long_integer(state, var) => {
                self.request.size.min(high - 1).max(low)
            }
            Aim::Full(_) => self.request.size.max(low),
            // One size that must be at least another, as edges are, gets room to be dense.
            Aim::Mixed if low > state.analysis.range(var).low && self.draw.one_in(4) => {
                low + 3 * self.request.size
            }
            _ => low.max(1) + self.request.size - 1,
        };
        if about.counts_tests && self.request.aim == Aim::Mixed && !self.draw.one_in(6) {
            top = top.min(low.max(1) + 3);
        }
        for &(_, most) in self.profile.goals.corners.iter().filter(|(count, _)| *count == var) {
            top = top.min(most.max(low));
        }
        top = self.affordable(state, var, Range::new(low, top.min(high)));
        let reused = self.reused(state, var).filter(|&length| length <= top);
        let wanted = match self.request.aim {
            Aim::Mixed if let Some(length) = reused => length,
            // A structure needs room to show.
            Aim::Mixed if self.motif != Motif::Plain && self.draw.one_in(2) => top,
            Aim::Mixed if !is_exact => match self.draw.below(20) {
                0..4 => top,
                4..10 => self.draw.between(top - (top - low) / 2, top),
                10..17 => self.draw.between(low, top),
                17..19 => low + self.draw.logarithmic(top - low + 1),
                _ => low,
            },
            _ => top,
        };
        domain.floor(wanted).unwrap_or(low)
    }

    /// The size, but few enough vertices that there can be twice as many edges.
    fn leaving_detours(&self, state: &State, var: VarId) -> i128 {
        let mut lists = self.profile.structures.edges.iter().zip(&state.model.blocks);
        let edges = lists.find_map(|(list, block)| match block.count {
            Expr::Var(edges) if edges != var && list.as_ref()?.graph.vertices == Expr::Var(var) => {
                Some(edges)
            }
            _ => None,
        });
        let size = self.request.size;
        edges.map_or(size, |edges| size.min(state.analysis.range(edges).high) / 2)
    }

    /// The greatest of `sizes` that keeps the case within its budget of values.
    fn affordable(&mut self, state: &State, var: VarId, sizes: Range) -> i128 {
        if !self.profile.superlinear {
            return sizes.high.min(self.request.budget.max(sizes.low));
        }
        let (model, home) = (state.model, &state.model.vars[var]);
        let rounds =
            model.ancestry(home.block).skip_while(|_| !state.analysis.vars[var].shares.is_empty());
        let budget = rounds
            .fold(self.request.budget, |budget, block| budget / state.cursors[block].count.max(1));
        // Later sizes are left either as much room as this one takes, or the least that they need.
        let square = self.request.aim != Aim::Mixed || !self.draw.one_in(4);
        let square = square
            && !self.request.held.has_a_size()
            && !matches!(self.request.aim, Aim::Full(shape)
                if self.profile.vars[var].splits_sum || shape.split != Split::Even);
        let fits = |size: i128| {
            let estimate = Estimate {
                model,
                analysis: state.analysis,
                known: Some((state, var, size)),
                later: if square { size } else { 1 },
            };
            estimate.weight(home.block, home.node) <= budget
        };
        let Range { mut low, mut high } = sizes;
        while low < high && !fits(high) {
            let middle = low + (high - low + 1) / 2;
            (low, high) = if fits(middle) { (middle, high - 1) } else { (low, middle - 1) };
        }
        high.max(low)
    }
}
