//! The opposite of a condition, and its parts.

use super::domain::Range;
use super::expr::{Cond, Expr, INFINITY};
use super::syntax::Relation;

impl Cond {
    /// The opposite, but for this: a comparison that is skipped, or divides by zero, still does.
    pub fn negated(self) -> Cond {
        let each = |parts: Vec<Cond>| parts.into_iter().map(Cond::negated).collect::<Vec<_>>();
        match self {
            Cond::AtMost(Expr::Flag(cond), Expr::Const(0)) => *cond,
            Cond::AtMost(a, b) => a.related(Relation::Greater, b),
            Cond::Equal(a, b) => Cond::Unequal(a, b),
            Cond::Unequal(a, b) => Cond::Equal(a, b),
            Cond::Same(a, b, same) => Cond::Same(a, b, !same),
            Cond::Within(expr, ranges) => {
                let lows = [-INFINITY].into_iter().chain(ranges.iter().map(|it| it.high + 1));
                let highs = ranges.iter().map(|it| it.low - 1).chain([INFINITY]);
                let gaps = lows.zip(highs).map(|(low, high)| Range::new(low, high));
                Cond::Within(expr, gaps.filter(|gap| !gap.is_empty()).collect())
            }
            Cond::Prime(_) => self.fails(),
            Cond::All(mut parts) | Cond::Any(mut parts) if parts.len() == 1 => {
                parts.remove(0).negated()
            }
            Cond::All(parts) => Cond::Any(each(parts)),
            Cond::Any(parts) => Cond::All(each(parts)),
        }
    }

    /// Holds exactly where this does not.
    pub fn fails(self) -> Cond {
        Expr::Flag(Box::new(self)).at_most(0)
    }

    /// The conditions that must each hold.
    pub fn conjuncts(self) -> Vec<Cond> {
        match self {
            Cond::All(parts) => parts.into_iter().flat_map(Cond::conjuncts).collect(),
            other => vec![other],
        }
    }
}
