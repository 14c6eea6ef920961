//! Solves a condition for one variable.

use super::interval::may_be_missing;
use super::{Intervals, Linear};
use crate::spec::analysis::Rule;
use crate::spec::domain::Range;
use crate::spec::expr::{Cond, Expr, Formula};
use crate::spec::model::VarId;
use crate::spec::syntax::{Operator, Relation};

/// Rules that every solution meets. With none, the condition could not be solved.
pub(crate) struct Solution {
    pub rules: Vec<Rule>,
    /// Whether every value that meets the rules is a solution.
    pub exact: bool,
}

/// Whether the condition may fail for want of a value.
fn divides(cond: &Cond) -> bool {
    cond.has(|expr| {
        matches!(expr, Expr::Binary(Operator::Divide | Operator::Remainder | Operator::Power, _, by) if by.constant().is_none_or(|by| by < 1))
    })
}

pub(crate) fn isolate(intervals: Intervals, cond: &Cond, var: VarId) -> Solution {
    let mut isolator =
        Isolator { intervals, unknown: Expr::Var(var), exact: !divides(cond), steps_left: 200 };
    Solution { rules: isolator.rules(cond), exact: isolator.exact }
}

struct Isolator<'m> {
    intervals: Intervals<'m>,
    unknown: Expr,
    exact: bool,
    steps_left: usize,
}

impl Isolator<'_> {
    fn give_up(&mut self) -> Vec<Rule> {
        self.exact = false;
        Vec::new()
    }

    fn rules(&mut self, cond: &Cond) -> Vec<Rule> {
        if !cond.mentions(&self.unknown) {
            return vec![Rule::Given(cond.clone())];
        }
        let both_ways = |a: &Expr, b: &Expr, relations: [Relation; 2]| {
            relations.map(|r| a.clone().related(r, b.clone())).to_vec()
        };
        match cond {
            Cond::AtMost(a, b) => self.at_most_zero(Linear::difference(a, b)),
            Cond::Equal(a, b) => match self.congruence(a, b).or_else(|| self.congruence(b, a)) {
                Some(rule) => vec![rule],
                None => {
                    self.rules(&Cond::All(both_ways(a, b, [Relation::AtMost, Relation::AtLeast])))
                }
            },
            Cond::Unequal(a, b) => {
                self.rules(&Cond::Any(both_ways(a, b, [Relation::Less, Relation::Greater])))
            }
            Cond::Within(expr, ranges) if *expr == self.unknown => {
                vec![Rule::Within(ranges.clone())]
            }
            Cond::Within(expr, ranges) => {
                let between = |range: &Range| expr.clone().between(range.low, range.high);
                self.steps_left += 2 * ranges.len();
                self.rules(&Cond::Any(ranges.iter().map(between).collect()))
            }
            Cond::All(parts) => parts.iter().flat_map(|part| self.rules(part)).collect(),
            Cond::Any(parts) => {
                let mut options: Vec<_> = parts.iter().map(|part| self.rules(part)).collect();
                match options.len() {
                    1 => options.remove(0),
                    _ if options.iter().any(Vec::is_empty) => self.give_up(),
                    _ => vec![Rule::Any(options)],
                }
            }
            Cond::Prime(_) | Cond::Same(..) => self.give_up(),
        }
    }

    /// `(x + c) % m == r`.
    fn congruence(&mut self, left: &Expr, residue: &Expr) -> Option<Rule> {
        let Expr::Binary(Operator::Remainder, value, modulus) = left else { return None };
        let value = Linear::of(value);
        let sign = value.coefficient(&self.unknown);
        let shift = value.without(&self.unknown).into_expr();
        if sign.abs() != 1
            || [&shift, modulus, residue].iter().any(|part| part.mentions(&self.unknown))
        {
            return None;
        }
        // A domain holds one step, and the residue may lie outside the modulus.
        self.exact = false;
        Some(Rule::Congruent {
            modulus: (**modulus).clone(),
            residue: residue.clone().minus(shift).times(sign),
        })
    }

    fn at_most_zero(&mut self, sum: Linear) -> Vec<Rule> {
        let holding: Vec<_> =
            sum.terms.iter().filter(|(atom, _)| atom.mentions(&self.unknown)).cloned().collect();
        let ([(atom, coefficient)], 1..) = (&holding[..], self.steps_left) else {
            return self.give_up();
        };
        self.steps_left -= 1;
        let mut rest = sum.without(atom);
        let upper = *coefficient > 0;
        let limit = if upper {
            rest.negated().into_expr().over(*coefficient)
        } else {
            rest.constant += -coefficient - 1;
            rest.into_expr().over(-coefficient)
        };
        if *atom == self.unknown {
            return vec![if upper { Rule::AtMost(limit) } else { Rule::AtLeast(limit) }];
        }
        match self.unwrap(atom, upper, limit) {
            Some(inner) => self.rules(&inner),
            None => self.give_up(),
        }
    }

    /// Restates `atom <= limit`, or `atom >= limit`, for the operands of `atom`.
    fn unwrap(&mut self, atom: &Expr, upper: bool, limit: Expr) -> Option<Cond> {
        let bounded = |expr: &Expr, limit: Expr| {
            if upper { expr.clone().at_most(limit) } else { expr.clone().at_least(limit) }
        };
        let join = |all: bool, parts: Vec<Cond>| {
            Some(if all { Cond::All(parts) } else { Cond::Any(parts) })
        };
        let least = |expr: &Expr| self.intervals.range(expr).low;
        match atom {
            Expr::Abs(inner) => {
                let mirrored = Expr::Const(0).minus((**inner).clone());
                join(upper, vec![bounded(inner, limit.clone()), bounded(&mirrored, limit)])
            }
            Expr::Flag(cond) => {
                if !matches!(**cond, Cond::Equal(..))
                    && (matches!(**cond, Cond::Prime(_) | Cond::Same(..)) || divides(cond))
                {
                    return None;
                }
                self.exact = false;
                let (spare, forced) = if upper {
                    (limit.at_least(1), cond.clone().negated())
                } else {
                    (limit.at_most(0), (**cond).clone())
                };
                join(false, vec![spare, forced])
            }
            Expr::Binary(operator @ (Operator::Min | Operator::Max), a, b) => {
                // Splitting would lose what a missing operand does to the whole.
                let parts = vec![bounded(a, limit.clone()), bounded(b, limit)];
                join(upper == (*operator == Operator::Max), parts).filter(|_| !may_be_missing(atom))
            }
            Expr::Binary(Operator::Multiply, a, b) => {
                let (factor, other) =
                    if a.mentions(&self.unknown) { (a, (**b).clone()) } else { (b, (**a).clone()) };
                if other.mentions(&self.unknown) || least(&other) < 0 {
                    return None;
                }
                self.exact &= least(&other) >= 1;
                let zero = (least(&other) == 0).then(|| other.clone().at_most(0));
                let limit = if upper { limit } else { limit.plus(other.clone().minus(1)) };
                join(false, zero.into_iter().chain([bounded(factor, limit.over(other))]).collect())
            }
            Expr::Binary(Operator::Divide, a, b) if least(b) >= 1 && !b.mentions(&self.unknown) => {
                let whole = limit.times((**b).clone());
                Some(bounded(a, if upper { whole.plus((**b).clone().minus(1)) } else { whole }))
            }
            Expr::Binary(Operator::Divide, a, b)
                if least(b) >= 1 && !upper && least(&limit) >= 1 =>
            {
                (!a.mentions(&self.unknown))
                    .then(|| (**b).clone().at_most((**a).clone().over(limit)))
            }
            _ => None,
        }
    }
}
