//! What the sampler steers values towards: counted conditions, and common factors.

use crate::spec::analysis::{Analysis, Rule};
use crate::spec::arrangement::Demand;
use crate::spec::expr::{Cond, Expr, Formula};
use crate::spec::model::{ActionKind, BlockId, Fold, Model, TotalId, VarId};
use crate::spec::solve::{Intervals, Linear, isolate};
use crate::spec::syntax::Operator;

#[derive(Debug)]
pub(super) struct Goals {
    pub tallies: Vec<Tally>,
    pub factors: Vec<CommonFactor>,
    /// For each variable, whether one of those, or a condition that is sought, bears on it.
    pub is_steered: Vec<bool>,
    /// The counts of polygons, each with the most corners that can be built in its box.
    pub corners: Vec<(VarId, i128)>,
}

/// A limited count of a condition.
#[derive(Debug)]
pub(super) struct Tally {
    pub total: TotalId,
    /// Each of its rounds counts or does not.
    pub block: BlockId,
    /// What it takes for a round not to count, and to count.
    pub sides: [Vec<Goal>; 2],
}

/// A condition, solved as far as it can be for its last variable.
#[derive(Debug)]
pub(super) struct Goal {
    pub var: VarId,
    pub cond: Cond,
    pub rules: Vec<Rule>,
}

/// The operands of a `gcd` that has a lower limit.
#[derive(Debug)]
pub(super) struct CommonFactor {
    /// In the order of the input.
    pub vars: Vec<VarId>,
    pub least: Expr,
    pub is_exact: bool,
    /// The loop through which one factor lasts, if it outlasts a round.
    pub scope: Option<BlockId>,
}

impl Goals {
    pub fn of(model: &Model, analysis: &Analysis) -> Self {
        let intervals = Intervals::of(model, analysis);
        let (mut tallies, mut factors) = (Vec::new(), Vec::new());
        for (block, _, action) in model.actions() {
            match &action.kind {
                ActionKind::Add(total, Expr::Flag(cond))
                    if matches!(**cond, Cond::All(_))
                        && analysis.totals[*total].turns.is_some() =>
                {
                    let sides = [cond.clone().negated(), (**cond).clone()]
                        .map(|side| goals(intervals, side, block));
                    tallies.push(Tally { total: *total, block, sides });
                }
                ActionKind::Check(cond) => factors.extend(CommonFactor::of(intervals, cond)),
                _ => {}
            }
        }
        let is_steered = |var: VarId| {
            !analysis.vars[var].sought.is_empty()
                || tallies
                    .iter()
                    .flat_map(|it| it.sides.iter().flatten())
                    .any(|goal| goal.var == var)
                || factors.iter().any(|factor| factor.vars.contains(&var))
        };
        let is_steered = (0..model.vars.len()).map(is_steered).collect();
        let corners = model.arrangements().filter_map(|it| {
            match (&it.demand, &model.blocks[it.first_loop(model)].count) {
                (Demand::Convex { .. }, &Expr::Var(count)) => {
                    let corner = it.columns.map(|var| analysis.vars[var].domain.len() - 1);
                    Some((count, super::sampling::most_corners(corner, analysis.range(count).high)))
                }
                _ => None,
            }
        });
        Self { tallies, factors, is_steered, corners: corners.collect() }
    }
}

fn goals(intervals: Intervals, cond: Cond, block: BlockId) -> Vec<Goal> {
    let goal = |cond: Cond| {
        let var =
            intervals.model.vars_in(block).filter(|&var| cond.mentions(&Expr::Var(var))).last()?;
        Some(Goal { var, rules: isolate(intervals, &cond, var).rules, cond })
    };
    cond.conjuncts().into_iter().filter_map(goal).collect()
}

impl CommonFactor {
    fn of(intervals: Intervals, cond: &Cond) -> Option<Self> {
        let model = intervals.model;
        let is_gcd = |expr: &Expr| match expr {
            Expr::Total(total) => model.totals[*total].fold == Fold::Gcd,
            other => matches!(other, Expr::Binary(Operator::Gcd, ..)),
        };
        let (Cond::AtMost(a, b) | Cond::Equal(a, b) | Cond::Unequal(a, b)) = cond else {
            return None;
        };
        let excess = Linear::of(&a.clone().minus(b.clone()));
        let (gcd, sign) =
            excess.terms.iter().find(|(atom, sign)| is_gcd(atom) && sign.abs() == 1)?;
        let limit = excess.clone().without(gcd).into_expr().times(-sign);
        let (least, is_exact) = match cond {
            Cond::AtMost(..) if *sign < 0 => (limit, false),
            Cond::Equal(..) => (limit, true),
            Cond::Unequal(..) if limit == 1.into() => (2.into(), false),
            _ => return None,
        };
        let mut factor = Self { vars: Vec::new(), least, is_exact, scope: None };
        factor.add_operands(model, gcd);
        factor.vars.sort_unstable();
        let first = *factor.vars.first()?;
        let is_later = |expr: &Expr| {
            !matches!(expr, Expr::Const(_) | Expr::Binary(..))
                && !matches!(expr, Expr::Var(var) if *var < first)
        };
        if factor.least.has(is_later) {
            (factor.least, factor.is_exact) = (intervals.range(&factor.least).low.into(), false);
        }
        (intervals.range(&factor.least).high > 1).then_some(factor)
    }

    fn add_operands(&mut self, model: &Model, expr: &Expr) {
        match expr {
            Expr::Binary(Operator::Gcd, left, right) => {
                self.add_operands(model, left);
                self.add_operands(model, right);
            }
            Expr::Var(var) => self.vars.push(*var),
            Expr::At(place) => {
                self.vars.push(place.var);
                self.scope = model.loop_around(model.vars[place.var].block);
            }
            Expr::Total(total) => {
                for (.., action) in model.actions() {
                    if let ActionKind::Add(own, term) = &action.kind
                        && own == total
                    {
                        self.add_operands(model, term);
                    }
                }
                self.scope = Some(model.totals[*total].scope);
            }
            _ => {}
        }
    }
}
