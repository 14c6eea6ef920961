//! A limit on a sum: each term must leave room for those after it.

use super::room::{Room, Side};
use super::{Fact, Linear};
use crate::spec::error::Span;
use crate::spec::expr::Expr;
use crate::spec::model::{BlockId, BlockKind, Fold, TotalId};
use crate::spec::syntax::Operator;

impl Room<'_> {
    /// The least or most that one round of `block` adds to a total.
    pub fn per_round(&self, total: TotalId, block: BlockId, side: Side) -> Option<Expr> {
        let (model, scope) = (self.model, self.model.totals[total].scope);
        let mut sum = Expr::Const(0);
        for (_, term, _) in model.terms(total).filter(|(own, ..)| *own == block) {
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

    /// `left <= right` may limit some sums.
    pub fn limited_sum(&mut self, left: &Expr, right: &Expr, block: BlockId, clause: Span) {
        let (model, excess) = (self.model, Linear::difference(left, right));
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
            model.terms(total).all(|(_, term, _)| {
                self.end(term, Side::lowering(factor)).is_some_and(|end| end * factor.signum() >= 0)
            })
        };
        let is_plain = |&(total, _): &(TotalId, i128)| {
            model.terms(total).all(|(.., action)| action.over.is_empty())
        };
        let is_single = matches!(sums[..], [(total, _)] if model.terms(total).count() == 1);
        if !sums.iter().all(is_plain) || !(is_single || sums.iter().all(only_adds)) {
            return;
        }
        for &(total, factor) in &sums {
            for (at, term, _) in model.terms(total) {
                let Some((reserved, turns)) = self.reserved(&sums, total, at) else { continue };
                if is_single && factor.abs() == 1 {
                    self.total_limits.push((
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
        for level in model.ancestry_within(at, scope) {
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
}
