//! What an expression can be, knowing only the range of each variable.

use super::Linear;
use crate::spec::analysis::Analysis;
use crate::spec::domain::Range;
use crate::spec::expr::{Cond, Expr, Formula, INFINITY, apply};
use crate::spec::model::{Model, VarId};
use crate::spec::syntax::Operator;

#[derive(Clone, Copy)]
pub(crate) struct Intervals<'m> {
    pub model: &'m Model,
    pub analysis: &'m Analysis,
    /// A variable to take as lying in another range than its own.
    pub assumed: Option<(VarId, Range)>,
}

/// Whether the formula reads something that may not exist, which would make its clause hold.
pub(crate) fn may_be_missing(formula: &impl Formula) -> bool {
    formula.has(|expr| matches!(expr, Expr::At(_) | Expr::Text(_) | Expr::Total(_)))
}

impl<'m> Intervals<'m> {
    pub fn of(model: &'m Model, analysis: &'m Analysis) -> Self {
        Self { model, analysis, assumed: None }
    }

    pub fn range(self, expr: &Expr) -> Range {
        match expr {
            Expr::Const(value) => Range::point(*value),
            Expr::Var(var) => self
                .assumed
                .filter(|(v, _)| v == var)
                .map_or(self.analysis.range(*var), |(_, range)| range),
            Expr::At(place) => self.analysis.range(place.var),
            Expr::Index(block) | Expr::Remaining(block) => {
                let count = self.range(&self.model.blocks[*block].count).high;
                Range::new(0, sticky(Operator::Subtract, count, 1).max(0))
            }
            Expr::Flag(_) => Range::new(0, 1),
            Expr::Abs(inner) => magnitudes(self.range(inner)),
            Expr::FirstOf(options) => {
                hull(options.iter().flat_map(|option| ends(self.range(option))))
            }
            Expr::Binary(Operator::Multiply, left, right) if left == right => {
                let size = magnitudes(self.range(left));
                combine(Operator::Multiply, size, size)
            }
            Expr::Binary(operator, left, right) => {
                combine(*operator, self.range(left), self.range(right))
            }
            Expr::Total(total) => self.analysis.totals[*total].range,
            Expr::Text(_) | Expr::Quoted(_) => Range::ALL,
        }
    }

    /// Whether `cond` holds, if that is the same in every input.
    pub fn truth(self, cond: &Cond) -> Option<bool> {
        let gap = |a: &Expr, b: &Expr| self.range(&Linear::difference(a, b).into_expr());
        let equal = |gap: Range| {
            if gap.contains(0) { (gap == Range::point(0)).then_some(true) } else { Some(false) }
        };
        let unless_any = |parts: &[Cond], decisive: bool| {
            let truths: Vec<_> = parts.iter().map(|part| self.truth(part)).collect();
            if truths.contains(&Some(decisive)) {
                Some(decisive)
            } else {
                (!truths.contains(&None)).then_some(!decisive)
            }
        };
        let truth = match cond {
            Cond::AtMost(a, b) => {
                Some(gap(a, b)).filter(|gap| gap.high <= 0 || gap.low > 0).map(|gap| gap.high <= 0)
            }
            Cond::Equal(a, b) => equal(gap(a, b)),
            Cond::Unequal(a, b) => equal(gap(a, b)).map(|equal| !equal),
            Cond::Within(expr, ranges) => {
                ranges.iter().all(|r| r.meet(self.range(expr)).is_empty()).then_some(false)
            }
            Cond::All(parts) => return unless_any(parts, false),
            Cond::Any(parts) => return unless_any(parts, true),
            Cond::Prime(_) | Cond::Same(..) => None,
        };
        truth.filter(|&holds| holds || !may_be_missing(cond))
    }

    /// The range of `var` less the values at both ends for which `cond` cannot hold.
    pub fn shave(self, var: VarId, cond: &Cond) -> Range {
        let fails = |range| Self { assumed: Some((var, range)), ..self }.truth(cond) == Some(false);
        let Range { low, high } = self.analysis.range(var);
        // The most values, counted from one end, that all fail.
        let failing = |part: &dyn Fn(i128) -> Range| {
            let (mut sure, mut unsure) = (0, high - low + 2);
            while unsure - sure > 1 {
                let middle = if sure == 0 { 1 } else { sure + (unsure - sure) / 2 };
                *(if fails(part(middle)) { &mut sure } else { &mut unsure }) = middle;
            }
            sure
        };
        Range::new(
            low + failing(&|n| Range::new(low, low + n - 1)),
            high - failing(&|n| Range::new(high - n + 1, high)),
        )
    }
}

fn ends(range: Range) -> [i128; 2] {
    [range.low, range.high]
}

fn hull(values: impl Iterator<Item = i128>) -> Range {
    values.fold(Range::new(INFINITY, -INFINITY), |hull, value| {
        Range::new(hull.low.min(value), hull.high.max(value))
    })
}

fn magnitudes(range: Range) -> Range {
    Range::new(range.nearest(0).abs(), range.low.abs().max(range.high.abs()))
}

/// Arithmetic in which infinity stays infinite.
fn sticky(operator: Operator, left: i128, right: i128) -> i128 {
    let infinite = |value: i128| value.abs() >= INFINITY;
    match operator {
        Operator::Add | Operator::Subtract if infinite(left) => left,
        Operator::Add if infinite(right) => right,
        Operator::Subtract if infinite(right) => -right,
        Operator::Divide if infinite(left) => left * right.signum(),
        _ => apply(operator, left, right).unwrap_or(0),
    }
}

pub(super) fn combine(operator: Operator, left: Range, right: Range) -> Range {
    let corners = |right: Range| {
        hull(ends(left).into_iter().flat_map(|a| ends(right).map(|b| sticky(operator, a, b))))
    };
    match operator {
        Operator::Add | Operator::Min | Operator::Max => Range::new(
            sticky(operator, left.low, right.low),
            sticky(operator, left.high, right.high),
        ),
        Operator::Subtract => Range::new(
            sticky(operator, left.low, right.high),
            sticky(operator, left.high, right.low),
        ),
        Operator::Multiply => corners(right),
        Operator::Gcd => {
            let sizes = [left, right].map(magnitudes);
            let nonzero = sizes.iter().filter(|size| size.low > 0).map(|size| size.high).min();
            Range::new(
                nonzero.is_some().into(),
                nonzero.unwrap_or(sizes[0].high.max(sizes[1].high)),
            )
        }
        Operator::Divide if right.low >= 1 => corners(right),
        Operator::Remainder if right.low >= 1 => {
            Range::new(0, sticky(Operator::Subtract, right.high, 1))
        }
        Operator::Power if left.low >= 1 && right.low >= 0 => corners(right),
        Operator::Power if right.low == right.high && right.low > 0 => {
            let size = magnitudes(left);
            if right.low % 2 == 0 {
                hull(ends(size).into_iter().map(|a| sticky(operator, a, right.low)))
            } else {
                corners(right)
            }
        }
        _ => Range::ALL,
    }
}
