//! Facts about room: what a value must leave for later rounds, as when all rise or are distinct.

use super::{Fact, Intervals, Linear};
use crate::spec::analysis::Analysis;
use crate::spec::error::Span;
use crate::spec::expr::{Cond, Expr, INFINITY};
use crate::spec::model::{ActionKind, BlockId, Model, TotalId, VarId};
use crate::spec::syntax::Operator;

/// Also notes each total's limits in the analysis, for the generator.
pub(super) fn facts(model: &Model, analysis: &mut Analysis) -> Vec<Fact> {
    let mut room = Room {
        model,
        analysis,
        intervals: Intervals::of(model, analysis),
        facts: Vec::new(),
        total_limits: Vec::new(),
    };
    for (block, _, action) in room.model.actions() {
        match (&action.kind, &action.over[..]) {
            (ActionKind::Check(Cond::AtMost(a, b)), []) => {
                room.limited_sum(a, b, block, action.clause)
            }
            (ActionKind::Check(Cond::Equal(a, b)), []) => {
                room.limited_sum(a, b, block, action.clause);
                room.limited_sum(b, a, block, action.clause);
            }
            (ActionKind::Check(Cond::AtMost(a, b)), [array]) => {
                room.each_element(a, b, block, *array, action.clause)
            }
            (ActionKind::Claim(group, key), []) => room.distinct(*group, key, block, action.clause),
            _ => {}
        }
    }
    for var in 0..room.model.vars.len() {
        room.monotone(var, Side::Least);
        room.monotone(var, Side::Most);
    }
    room.arrangements();
    room.totals_of_earlier_blocks();
    room.last_divisors();
    room.mirrors();
    let Room { facts, total_limits, .. } = room;
    analysis.totals.iter_mut().for_each(|total| (total.least, total.most) = Default::default());
    for (total, side, limit, turns) in total_limits {
        let total = &mut analysis.totals[total];
        (if side == Side::Least { &mut total.least } else { &mut total.most }).push(limit);
        total.turns = Some(turns);
    }
    facts
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Least,
    Most,
}

impl Side {
    /// The side of a term that makes `factor * term` least.
    pub fn lowering(factor: i128) -> Side {
        if factor > 0 { Side::Least } else { Side::Most }
    }

    pub fn other(self) -> Side {
        Side::lowering(-self.sign())
    }

    fn sign(self) -> i128 {
        if self == Side::Least { 1 } else { -1 }
    }
}

pub(super) struct Room<'m> {
    pub model: &'m Model,
    pub analysis: &'m Analysis,
    pub intervals: Intervals<'m>,
    pub facts: Vec<Fact>,
    /// Each with its side, and how many terms may follow the current one.
    pub total_limits: Vec<(TotalId, Side, Expr, Expr)>,
}

impl<'m> Room<'m> {
    pub fn end(&self, expr: &Expr, side: Side) -> Option<i128> {
        let range = self.intervals.range(expr);
        Some(if side == Side::Least { range.low } else { range.high })
            .filter(|end| end.abs() < INFINITY)
    }

    fn limits(&self, var: VarId, side: Side) -> Vec<&'m Expr> {
        let solved = &self.analysis.vars[var];
        if side == Side::Least {
            solved.lower_limits().collect()
        } else {
            solved.upper_limits().collect()
        }
    }

    /// The least or most that `expr` can be in any round, in terms of what comes before `scope`.
    pub fn extreme(&self, expr: &Expr, side: Side, scope: BlockId) -> Option<Expr> {
        let is_outer = |expr: &Expr| {
            self.model.precedes(expr, scope) && !super::interval::may_be_missing(expr)
        };
        if is_outer(expr) {
            return Some(expr.clone());
        }
        let end = self.end(expr, side)?;
        let Expr::Var(var) = expr else { return Some(end.into()) };
        let limits: Vec<&Expr> =
            self.limits(*var, side).into_iter().filter(|limit| is_outer(limit)).collect();
        let is_covered = limits.iter().any(|limit| self.end(limit, side) == Some(end));
        let tightest = if side == Side::Least { Operator::Max } else { Operator::Min };
        limits
            .into_iter()
            .cloned()
            .chain((!is_covered).then(|| end.into()))
            .reduce(|a, b| a.with(tightest, b))
    }

    /// `left <= right` ties each element of `array` to later values, which cannot pass their own limits.
    fn each_element(
        &mut self,
        left: &Expr,
        right: &Expr,
        block: BlockId,
        array: BlockId,
        clause: Span,
    ) {
        let mut excess = Linear::difference(left, right);
        let is_later =
            |atom: &Expr| self.model.ready_at(atom, block) > self.model.blocks[array].node;
        if self.model.blocks[array].parent != block
            || excess.terms.iter().any(|(atom, _)| !matches!(atom, Expr::Var(_)))
        {
            return;
        }
        for (atom, factor) in excess.terms.clone().into_iter().filter(|(atom, _)| is_later(atom)) {
            let Some(end) = self.end(&atom, Side::lowering(factor)) else { return };
            excess =
                Linear::of(&excess.without(&atom).into_expr().plus(Expr::Const(end).times(factor)));
        }
        self.facts.push(Fact::new(excess.into_expr().at_most(0), array, clause));
    }

    /// A loop has no more rounds than there are keys to go round.
    fn distinct(&mut self, group: usize, key: &[Expr], block: BlockId, clause: Span) {
        let (model, own) = (self.model, &self.model.blocks[block]);
        let shared_by_rounds =
            model.ancestry(block).any(|b| model.blocks[b].groups.contains(&group))
                || !own.nodes[0]
                    .actions
                    .iter()
                    .any(|action| matches!(action.kind, ActionKind::Forget(g) if g == group));
        if model.loop_around(block) != Some(block) || !shared_by_rounds {
            return;
        }
        let Some(keys) = key.iter().try_fold(Expr::Const(1), |product, part| {
            Some(product.times(self.choices(part, block)?))
        }) else {
            return;
        };
        let mut needed = own.count.clone();
        for (at, _, action) in model.actions() {
            let (ActionKind::Claim(other, rival), [Expr::Var(var)]) = (&action.kind, key) else {
                continue;
            };
            let ([Expr::Var(rival)], true) =
                (&rival[..], *other == group && action.over.is_empty())
            else {
                continue;
            };
            let (mine, theirs) = (&self.analysis.vars[*var], &self.analysis.vars[*rival]);
            let alike = rival != var
                && mine.domain == theirs.domain
                && mine.steady.iter().all(|rule| theirs.steady.contains(rule));
            let count = &model.blocks[at].count;
            if alike && at == own.parent {
                needed = needed.plus(1);
            } else if alike && model.blocks[at].parent == own.parent && model.precedes(count, block)
            {
                needed = needed.plus(count.clone());
            }
        }
        self.facts.push(Fact::new(needed.at_most(keys), block, clause));
    }

    /// If `var` rises from round to round (or falls, for [`Side::Most`]), it must leave room above.
    fn monotone(&mut self, var: VarId, side: Side) {
        let (model, block) = (self.model, self.model.vars[var].block);
        let Some(around) = model.loop_around(block) else { return };
        let is_previous = |expr: &Expr| {
            let Expr::At(place) = expr else { return false };
            let back_one =
                |round: &Expr| Linear::of(round).as_shifted() == Some((&Expr::Index(around), -1));
            place.var == var
                && matches!(&place.steps[..], [(stepped, round)] if *stepped == around && back_one(round))
        };
        // How far each variable of the round is sure to be ahead of the previous `var`.
        let mut ahead: Vec<(Expr, i128)> = Vec::new();
        for other in model.vars_in(block).filter(|&other| other <= var) {
            let steps = self.limits(other, side).into_iter().filter_map(|limit| {
                let limit = Linear::of(limit);
                let (atom, step) = limit.as_shifted()?;
                let is_start = is_previous(atom)
                    || matches!(atom, Expr::FirstOf(options) if options.iter().any(is_previous));
                let base =
                    if is_start { 0 } else { ahead.iter().find(|(known, _)| known == atom)?.1 };
                Some(base.saturating_add(step * side.sign()))
            });
            ahead.extend(steps.max().map(|step| (Expr::Var(other), step)));
        }
        let Some((_, step)) = ahead
            .pop()
            .filter(|(last, step)| *last == Expr::Var(var) && (0..INFINITY).contains(step))
        else {
            return;
        };
        let Some(limit) = self.extreme(&Expr::Var(var), side.other(), around) else { return };
        // In a branch, the next round may have no such value at all.
        let step = if block == around { step } else { 0 };
        let last = Expr::Var(var).plus(Expr::Remaining(around).times(step * side.sign()));
        let cond = if side == Side::Least { last.at_most(limit) } else { last.at_least(limit) };
        let turns = model.vars[var].order.is_none().then_some(Expr::Remaining(around));
        self.facts.push(Fact { turns, ..Fact::new(cond, block, self.analysis.vars[var].blame) });
    }
}
