//! Estimates how many values a case will hold, so that nested sizes can share one budget.

use crate::spec::analysis::Analysis;
use crate::spec::expr::{Expr, Formula, apply};
use crate::spec::model::{BlockId, BlockKind, Model, VarId};
use crate::spec::solve::Intervals;
use crate::spec::state::State;

/// A guess at the variables that are still to be drawn.
pub(super) struct Estimate<'a> {
    pub model: &'a Model,
    pub analysis: &'a Analysis,
    /// The case so far, and the next variable with its value.
    pub known: Option<(&'a State<'a>, VarId, i128)>,
    /// What each later one is taken to be, as far as its limits allow.
    pub later: i128,
}

impl Estimate<'_> {
    fn eval(&self, expr: &Expr, depth: u32) -> i128 {
        match (expr, self.known) {
            (Expr::Var(var), Some((_, next, value))) if *var == next => value,
            (Expr::Var(var), Some((state, next, _))) if *var < next => {
                state.eval(expr).unwrap_or(0)
            }
            (Expr::Var(var), _) => {
                let solved = &self.analysis.vars[*var];
                let is_plain = |limit: &&Expr| {
                    depth < 3
                        && !limit
                            .has(|e| matches!(e, Expr::Total(_) | Expr::Remaining(_) | Expr::At(_)))
                };
                let ceilings = solved
                    .upper_limits()
                    .filter(is_plain)
                    .take(4)
                    .map(|limit| self.eval(limit, depth + 1));
                let floors = solved
                    .lower_limits()
                    .filter(is_plain)
                    .take(4)
                    .map(|limit| self.eval(limit, depth + 1));
                self.analysis
                    .range(*var)
                    .nearest(floors.fold(ceilings.fold(self.later, i128::min), i128::max))
            }
            (Expr::Binary(operator, left, right), _) => {
                apply(*operator, self.eval(left, depth), self.eval(right, depth)).unwrap_or(0)
            }
            (Expr::Index(block), _) if depth < 3 => {
                self.eval(&self.model.blocks[*block].count, depth + 1) / 2
            }
            _ => Intervals::of(self.model, self.analysis).range(expr).nearest(self.later),
        }
    }

    /// The values in one round of `block`, from its node `from` on.
    pub fn weight(&self, block: BlockId, from: usize) -> i128 {
        let model = self.model;
        let own = model.vars_in(block).filter(|&var| model.vars[var].node >= from).count() as i128;
        let (mut sum, mut heaviest_branch) = (own.max(1), 0);
        for child in model.children(block).filter(|&child| model.blocks[child].node >= from) {
            let each = self.weight(child, 0);
            match model.blocks[child].kind {
                BlockKind::Branch => heaviest_branch = each.max(heaviest_branch),
                _ => {
                    sum = sum.saturating_add(
                        each.saturating_mul(self.eval(&model.blocks[child].count, 0).max(0)),
                    )
                }
            }
        }
        sum.saturating_add(heaviest_branch)
    }
}
