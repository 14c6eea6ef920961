//! Facts about room: what a sum, a rising sequence or distinct values leave for later rounds.

use super::{Fact, Intervals, Linear};
use crate::spec::analysis::Analysis;
use crate::spec::error::Span;
use crate::spec::expr::{Cond, Expr, INFINITY};
use crate::spec::model::{Action, ActionKind, BlockId, BlockKind, Fold, Model, TotalId, VarId};
use crate::spec::syntax::Operator;

/// Also notes each total's limits in the analysis, for the generator.
pub(super) fn facts(model: &Model, analysis: &mut Analysis) -> Vec<Fact> {
    let mut room = Room {
        model,
        analysis,
        intervals: Intervals::of(model, analysis),
        facts: Vec::new(),
        limits: Vec::new(),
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
    let Room { facts, limits, .. } = room;
    analysis.totals.iter_mut().for_each(|total| (total.least, total.most) = Default::default());
    for (total, side, limit, turns) in limits {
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

    fn other(self) -> Side {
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
    limits: Vec<(TotalId, Side, Expr, Expr)>,
}

impl<'m> Room<'m> {
    fn end(&self, expr: &Expr, side: Side) -> Option<i128> {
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

    pub fn terms(&self, total: TotalId) -> Vec<(BlockId, &'m Expr, &'m Action)> {
        let added = |(block, _, action): (BlockId, usize, &'m Action)| match &action.kind {
            ActionKind::Add(own, term) if *own == total => Some((block, term, action)),
            _ => None,
        };
        self.model.actions().filter_map(added).collect()
    }

    /// The least or most that one round of `block` adds to a total.
    pub fn per_round(&self, total: TotalId, block: BlockId, side: Side) -> Option<Expr> {
        let (model, scope) = (self.model, self.model.totals[total].scope);
        let mut sum = Expr::Const(0);
        for (_, term, _) in self.terms(total).into_iter().filter(|(own, ..)| *own == block) {
            sum = sum.plus(self.extreme(term, side, scope)?);
        }
        for child in model.children(block) {
            let each = self.per_round(total, child, side)?;
            if each == 0.into() {
                continue;
            }
            let count_side = match self.intervals.range(&each) {
                range if range.low >= 0 => side,
                range if range.high <= 0 => side.other(),
                _ => return None,
            };
            let count = self.extreme(&model.blocks[child].count, count_side, scope)?;
            let count = if self.intervals.range(&count).low < 0 {
                count.with(Operator::Max, 0)
            } else {
                count
            };
            sum = sum.plus(count.times(each));
        }
        Some(sum)
    }

    /// `left <= right` limits some sums: each term must leave room for those after it.
    pub fn limited_sum(&mut self, left: &Expr, right: &Expr, block: BlockId, clause: Span) {
        let (model, excess) = (self.model, Linear::of(&left.clone().minus(right.clone())));
        let sums = excess.terms.iter().filter_map(|(atom, factor)| match atom {
            Expr::Total(total) if model.totals[*total].fold == Fold::Sum => Some((*total, *factor)),
            _ => None,
        });
        let Some(scope) = sums.clone().map(|(total, _)| model.totals[total].scope).max() else {
            return;
        };
        let sums: Vec<_> = sums.filter(|&(total, _)| model.totals[total].scope == scope).collect();
        let rest = sums
            .iter()
            .fold(excess.clone(), |rest, &(total, _)| rest.without(&Expr::Total(total)))
            .into_expr();
        if model.blocks[scope].parent != block || !model.precedes(&rest, scope) {
            return;
        }
        // Leaving out a term that is still to come is safe only if it can but make things worse.
        let only_adds = |&(total, factor): &(TotalId, i128)| {
            self.terms(total).iter().all(|(_, term, _)| {
                self.end(term, Side::lowering(factor)).is_some_and(|end| end * factor.signum() >= 0)
            })
        };
        let is_plain = |&(total, _): &(TotalId, i128)| {
            self.terms(total).iter().all(|(.., action)| action.over.is_empty())
        };
        let is_single = matches!(sums[..], [(total, _)] if self.terms(total).len() == 1);
        if !sums.iter().all(is_plain) || !(is_single || sums.iter().all(only_adds)) {
            return;
        }
        for &(total, factor) in &sums {
            for (at, term, _) in self.terms(total) {
                let Some((reserved, turns)) = self.reserved(&sums, total, at) else { continue };
                if is_single && factor.abs() == 1 {
                    self.limits.push((
                        total,
                        Side::lowering(-factor),
                        rest.clone().times(-factor),
                        turns.clone(),
                    ));
                }
                let needed = match self
                    .with_later_sorted(term, scope, Side::lowering(factor))
                    .filter(|_| is_single)
                {
                    Some(from_here_on) => Expr::Total(total).plus(from_here_on).times(factor),
                    None => reserved.plus(term.clone().times(factor)),
                };
                let cond = needed.plus(rest.clone()).at_most(0);
                let turns = (!matches!(term, Expr::Flag(_))).then_some(turns);
                self.facts.push(Fact { turns, ..Fact::new(cond, at, clause) });
            }
        }
    }

    /// At a term of `total` in block `at`: the sums so far plus the least that later rounds add,
    /// and how many terms may still come.
    fn reserved(
        &self,
        sums: &[(TotalId, i128)],
        total: TotalId,
        at: BlockId,
    ) -> Option<(Expr, Expr)> {
        let (model, scope) = (self.model, self.model.totals[total].scope);
        let (mut reserved, mut turns, mut per_round) =
            (Expr::Const(0), Expr::Const(0), Expr::Const(1));
        for level in model.ancestry(at).take_while(|&level| model.encloses(scope, level)) {
            if model.blocks[level].kind == BlockKind::Branch {
                continue;
            }
            for &(sum, factor) in sums.iter().filter(|(sum, _)| *sum == total || level == scope) {
                let later = Expr::Remaining(level).times(self.per_round(
                    sum,
                    level,
                    Side::lowering(factor),
                )?);
                let so_far = if level == scope { Expr::Total(sum) } else { 0.into() };
                reserved = reserved.plus(later.plus(so_far).times(factor));
            }
            turns = turns.plus(Expr::Remaining(level).times(per_round.clone()));
            per_round =
                per_round.times(self.extreme(&model.blocks[level].count, Side::Most, scope)?);
        }
        Some((reserved, turns))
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
        let mut excess = Linear::of(&left.clone().minus(right.clone()));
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
