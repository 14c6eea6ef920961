//! Facts about the room that orders, arrangements, divisors and later limits need.

use super::room::{Room, Side};
use super::{Fact, Linear};
use crate::spec::analysis::Analysis;
use crate::spec::arrangement::{Arrangement, Demand};
use crate::spec::error::SpecFault;
use crate::spec::expr::{Cond, Expr, Formula};
use crate::spec::limits;
use crate::spec::model::{ActionKind, BlockId, BlockKind, Fold, Model, TotalId};
use crate::spec::syntax::Operator;

pub(super) fn check_coordinates(model: &Model, analysis: &Analysis) -> Result<(), SpecFault> {
    let is_wide =
        |&var: &usize| analysis.range(var).high.max(-analysis.range(var).low) > limits::COORDINATE;
    let too_wide = model
        .arrangements()
        .find(|it| matches!(it.demand, Demand::Convex { .. }) && it.columns.iter().any(is_wide));
    too_wide.map_or(Ok(()), |it| {
        Err(it
            .clause
            .fault("a polygon's coordinates reach 1e18, counted in their last decimal place"))
    })
}

impl Room<'_> {
    /// How many values a variable of `block` has to choose from.
    pub fn choices(&self, part: &Expr, block: BlockId) -> Option<Expr> {
        let Expr::Var(var) = part else { return None };
        let (low, high) =
            (self.extreme(part, Side::Least, block)?, self.extreme(part, Side::Most, block)?);
        let span = Linear::of(&high.minus(low).plus(1)).into_expr();
        Some(if span.constant().is_some() {
            self.analysis.vars[*var].domain.len().into()
        } else {
            span
        })
    }

    /// The least or most that an element of an ordered sequence and all those after it add up to.
    pub fn with_later_sorted(&self, term: &Expr, scope: BlockId, side: Side) -> Option<Expr> {
        let Expr::Var(var) = term else { return None };
        let order = self.model.vars[*var].order.filter(|_| self.model.vars[*var].block == scope)?;
        let (later, count) = (|| Expr::Remaining(scope), Expr::Remaining(scope).plus(1));
        let steps = if order.is_strict() { later().times(count.clone()).over(2) } else { 0.into() };
        match (order.falls(), side) {
            (false, Side::Least) => Some(term.clone().times(count).plus(steps)),
            (true, Side::Most) => Some(term.clone().times(count).minus(steps)),
            (true, Side::Least) if order.is_strict() => {
                let below_all = self.extreme(term, side, scope)?.minus(1);
                Some(term.clone().plus(later().times(below_all)).plus(steps))
            }
            _ => None,
        }
    }

    pub fn arrangements(&mut self) {
        for arrangement in self.model.arrangements() {
            let block = arrangement.first_loop(self.model);
            let count = || self.model.blocks[block].count.clone();
            let at_most_each = |var, times: &Expr| {
                Some(count().at_most(self.choices(&Expr::Var(var), block)?.times(times.clone())))
            };
            let limits = match &arrangement.demand {
                Demand::Frequency { most, .. } => {
                    [at_most_each(arrangement.columns[0], most), None]
                }
                // A line meets the outline in two corners at most.
                Demand::Convex { .. } => {
                    arrangement.columns.map(|var| at_most_each(var, &2.into()))
                }
                Demand::Disjoint { overhang } => {
                    [self.segments_fit(arrangement, *overhang, block), None]
                }
                _ => continue,
            };
            self.facts.extend(
                limits.into_iter().flatten().map(|cond| Fact::new(cond, block, arrangement.clause)),
            );
        }
    }

    fn segments_fit(&self, segments: &Arrangement, overhang: i128, block: BlockId) -> Option<Cond> {
        let [l, r] = segments.columns.map(Expr::Var);
        let room =
            self.extreme(&r, Side::Most, block)?.minus(self.extreme(&l, Side::Least, block)?);
        let [widths, _] = segments.widths(self.model, self.analysis);
        let width = widths.iter().filter_map(Expr::constant).fold(-overhang, i128::max);
        let needed = self.model.blocks[block].count.clone().times(width + overhang + 1);
        Some(needed.at_most(room.plus(overhang + 1)))
    }

    /// A sum over a `repeat` that is set against later values must keep within what those can be.
    pub fn totals_of_earlier_blocks(&mut self) {
        let model = self.model;
        for (block, node, action) in model.actions().filter(|(.., action)| action.over.is_empty()) {
            let sides = match &action.kind {
                ActionKind::Check(Cond::AtMost(a, b)) => vec![(a, b)],
                ActionKind::Check(Cond::Equal(a, b)) => vec![(a, b), (b, a)],
                _ => continue,
            };
            let is_earlier = |&child: &BlockId| {
                model.blocks[child].kind == BlockKind::Repeat && model.blocks[child].node < node
            };
            for scope in model.children(block).filter(is_earlier) {
                for &(left, right) in &sides {
                    if let Some(excess) =
                        self.least_excess(left.clone().minus(right.clone()), scope)
                    {
                        self.limited_sum(&excess, &0.into(), block, action.clause);
                    }
                }
            }
        }
    }

    /// `excess` with all but the sums over `scope` at their least, if it has such a sum.
    fn least_excess(&self, excess: Expr, scope: BlockId) -> Option<Expr> {
        let (excess, totals) = (Linear::of(&excess), &self.model.totals);
        let is_own =
            |atom: &Expr| matches!(atom, Expr::Total(total) if totals[*total].scope == scope);
        let may_be_missing = |expr: &Expr| match expr {
            Expr::Total(total) => totals[*total].fold != Fold::Sum,
            other => matches!(other, Expr::At(_) | Expr::Text(_)),
        };
        excess.terms.iter().find(|(atom, _)| is_own(atom))?;
        excess.terms.iter().try_fold(Expr::Const(excess.constant), |sum, (atom, factor)| {
            let atom = Some(atom).filter(|atom| !atom.has(may_be_missing))?;
            let side = Side::lowering(*factor);
            let least = match atom {
                _ if is_own(atom) => atom.clone(),
                Expr::Total(later) if let Some(whole) = self.whole_sum(*later, side, scope) => {
                    whole
                }
                _ => self.extreme(atom, side, scope)?,
            };
            Some(sum.plus(least.times(*factor)))
        })
    }

    /// The least or most that a sum can come to, if that is known before `scope`.
    fn whole_sum(&self, total: TotalId, side: Side, scope: BlockId) -> Option<Expr> {
        let own = self.model.totals[total].scope;
        let count =
            Some(&self.model.blocks[own].count).filter(|it| self.intervals.range(it).low >= 0)?;
        let whole = count.clone().times(self.per_round(total, own, side)?);
        (own > scope && self.model.precedes(&whole, scope)).then_some(whole)
    }

    /// The last term of a `gcd` must bring it to what a clause demands.
    pub fn last_divisors(&mut self) {
        let model = self.model;
        for (block, node, action) in model.actions().filter(|(.., action)| action.over.is_empty()) {
            let ActionKind::Check(cond) = &action.kind else { continue };
            for (id, total) in
                model.totals.iter().enumerate().filter(|(_, it)| it.fold == Fold::Gcd)
            {
                let (so_far, scope) = (Expr::Total(id), &model.blocks[total.scope]);
                let [(at, term, added)] = Vec::from_iter(model.terms(id))[..] else { continue };
                let is_plain = added.over.is_empty()
                    && !super::may_be_missing(term)
                    && model.precedes(&cond.replace(&so_far, &0.into()), total.scope);
                if is_plain && cond.mentions(&so_far) && (scope.parent, scope.node) == (block, node)
                {
                    let loops = model.ancestry_within(at, total.scope);
                    let mut options =
                        Vec::from_iter(loops.map(|it| Expr::Remaining(it).at_least(1)));
                    options.push(
                        cond.replace(&so_far, &so_far.clone().with(Operator::Gcd, term.clone())),
                    );
                    self.facts.push(Fact::new(Cond::Any(options), at, action.clause));
                }
            }
        }
    }
}
