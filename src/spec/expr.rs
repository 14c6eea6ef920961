//! Expressions and conditions over a model's variables. All arithmetic is on integers.

use super::domain::Range;
use super::model::{BlockId, TotalId, VarId};
use super::syntax::{Operator, Relation};

/// Arithmetic saturates here, which leaves room to add or negate without overflow.
pub(crate) const INFINITY: i128 = 1 << 125;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expr {
    Const(i128),
    /// The variable's value in the current round of its block.
    Var(VarId),
    /// The variable's value in some other round.
    At(Place),
    /// All the characters of a string. Only [`Cond::Same`] and the keys of `distinct` take one.
    Text(Place),
    Quoted(Vec<i128>),
    /// The current round of a loop, from 0.
    Index(BlockId),
    /// How many rounds of a loop follow the current one.
    Remaining(BlockId),
    /// A sum, count, minimum or maximum, so far.
    Total(TotalId),
    /// 1 if the condition holds, else 0.
    Flag(Box<Cond>),
    Abs(Box<Expr>),
    /// The first of these that exists.
    FirstOf(Vec<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

/// A variable, with the round (from 0) to take in some of the loops around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub var: VarId,
    pub steps: Vec<(BlockId, Expr)>,
}

/// A comparison that mentions a value which does not exist holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cond {
    AtMost(Expr, Expr),
    Equal(Expr, Expr),
    Unequal(Expr, Expr),
    Within(Expr, Vec<Range>),
    Prime(Expr),
    /// Whether two strings are the same, as the flag demands.
    Same(Expr, Expr, bool),
    All(Vec<Cond>),
    Any(Vec<Cond>),
}

/// `None` for a division by zero or a negative power.
#[inline]
pub(crate) fn apply(operator: Operator, left: i128, right: i128) -> Option<i128> {
    let floor = || {
        // 64-bit division is several times faster.
        match (u64::try_from(left), u64::try_from(right)) {
            (Ok(left), Ok(right)) => left.checked_div(right).map(i128::from),
            _ if right < 0 => (-left).checked_div_euclid(-right),
            _ => left.checked_div_euclid(right),
        }
    };
    let value = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left.saturating_mul(right),
        Operator::Divide => floor()?,
        Operator::Remainder => left - floor()? * right,
        Operator::Power if right < 0 => return None,
        Operator::Power => left.saturating_pow(right.min(128 + right % 2) as u32),
        Operator::Min => left.min(right),
        Operator::Max => left.max(right),
        Operator::Gcd => gcd(left, right),
    };
    Some(value.clamp(-INFINITY, INFINITY))
}

/// Never negative, and 0 for two zeros.
pub(crate) fn gcd(left: i128, right: i128) -> i128 {
    let (mut a, mut b) = (left.abs(), right.abs());
    while let Some(rest) = apply(Operator::Remainder, a, b) {
        (a, b) = (b, rest);
    }
    a
}

impl From<i128> for Expr {
    fn from(value: i128) -> Self {
        Expr::Const(value)
    }
}

impl Expr {
    /// Builds `self operator right`, folding constants.
    pub fn with(self, operator: Operator, right: impl Into<Expr>) -> Expr {
        use Operator::*;
        match (self, operator, right.into()) {
            (Expr::Const(a), _, Expr::Const(b)) if let Some(value) = apply(operator, a, b) => {
                value.into()
            }
            (kept, Add | Subtract, Expr::Const(0))
            | (kept, Multiply | Divide, Expr::Const(1))
            | (Expr::Const(0), Add, kept)
            | (Expr::Const(1), Multiply, kept) => kept,
            (left, _, right) => Expr::Binary(operator, Box::new(left), Box::new(right)),
        }
    }

    pub fn plus(self, right: impl Into<Expr>) -> Expr {
        self.with(Operator::Add, right)
    }

    pub fn minus(self, right: impl Into<Expr>) -> Expr {
        self.with(Operator::Subtract, right)
    }

    pub fn times(self, right: impl Into<Expr>) -> Expr {
        self.with(Operator::Multiply, right)
    }

    pub fn over(self, right: impl Into<Expr>) -> Expr {
        self.with(Operator::Divide, right)
    }

    pub fn at_most(self, right: impl Into<Expr>) -> Cond {
        Cond::AtMost(self, right.into())
    }

    pub fn at_least(self, right: impl Into<Expr>) -> Cond {
        Cond::AtMost(right.into(), self)
    }

    pub fn between(self, low: impl Into<Expr>, high: impl Into<Expr>) -> Cond {
        Cond::All(vec![self.clone().at_least(low), self.at_most(high)])
    }

    pub fn related(self, relation: Relation, right: Expr) -> Cond {
        match relation {
            Relation::Less => self.at_most(right.minus(1)),
            Relation::AtMost => self.at_most(right),
            Relation::Greater => self.minus(1).at_least(right),
            Relation::AtLeast => self.at_least(right),
            Relation::Equal => Cond::Equal(self, right),
            Relation::Unequal => Cond::Unequal(self, right),
        }
    }

    /// The value of `var` in the round of `block` before the current one.
    pub fn previous(var: VarId, block: BlockId) -> Expr {
        Expr::At(Place { var, steps: vec![(block, Expr::Index(block).minus(1))] })
    }

    /// The cell of a square matrix that lies across the diagonal from the current one.
    pub fn mirror(var: VarId, rows: BlockId, columns: BlockId) -> Expr {
        Expr::At(Place {
            var,
            steps: vec![(rows, Expr::Index(columns)), (columns, Expr::Index(rows))],
        })
    }

    /// The arguments of [`Expr::mirror`], if it is one.
    pub fn as_mirror(&self) -> Option<(VarId, BlockId, BlockId)> {
        let Expr::At(Place { var, steps }) = self else { return None };
        let [(rows, _), (columns, _)] = steps[..] else { return None };
        (*self == Expr::mirror(*var, rows, columns)).then_some((*var, rows, columns))
    }

    pub fn constant(&self) -> Option<i128> {
        match self {
            Expr::Const(value) => Some(*value),
            _ => None,
        }
    }
}

/// An [`Expr`] or a [`Cond`]: something with expressions inside.
pub(crate) trait Formula: Sized {
    /// Calls `visitor` on every expression, outer ones first.
    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Expr));

    /// A copy in which the outermost expressions that `replace` answers for are replaced.
    fn rewrite(&self, replace: &dyn Fn(&Expr) -> Option<Expr>) -> Self;

    fn has(&self, wanted: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |expr| found |= wanted(expr));
        found
    }

    /// The first answer that `pick` gives, outer expressions first.
    fn find<'a, T>(&'a self, pick: impl Fn(&'a Expr) -> Option<T>) -> Option<T> {
        let mut found = None;
        self.visit(&mut |expr| found = found.take().or_else(|| pick(expr)));
        found
    }

    fn mentions(&self, part: &Expr) -> bool {
        self.has(|expr| expr == part)
    }

    fn replace(&self, old: &Expr, new: &Expr) -> Self {
        self.rewrite(&|expr| (expr == old).then(|| new.clone()))
    }

    fn size(&self) -> usize {
        let mut size = 0;
        self.visit(&mut |_| size += 1);
        size
    }
}

impl Formula for Expr {
    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Expr)) {
        visitor(self);
        match self {
            Expr::At(place) | Expr::Text(place) => {
                place.steps.iter().for_each(|(_, round)| round.visit(visitor));
            }
            Expr::Flag(cond) => cond.visit(visitor),
            Expr::Abs(inner) => inner.visit(visitor),
            Expr::FirstOf(options) => options.visit(visitor),
            Expr::Binary(_, left, right) => {
                left.visit(visitor);
                right.visit(visitor);
            }
            _ => {}
        }
    }

    fn rewrite(&self, replace: &dyn Fn(&Expr) -> Option<Expr>) -> Self {
        replace(self).unwrap_or_else(|| match self {
            Expr::At(place) => Expr::At(place.rewrite_steps(replace)),
            Expr::Text(place) => Expr::Text(place.rewrite_steps(replace)),
            Expr::Flag(cond) => Expr::Flag(Box::new(cond.rewrite(replace))),
            Expr::Abs(inner) => Expr::Abs(Box::new(inner.rewrite(replace))),
            Expr::FirstOf(options) => Expr::FirstOf(options.rewrite(replace)),
            Expr::Binary(operator, left, right) => {
                left.rewrite(replace).with(*operator, right.rewrite(replace))
            }
            leaf => leaf.clone(),
        })
    }
}

impl Place {
    /// In the current round of each loop.
    pub fn of(var: VarId) -> Place {
        Place { var, steps: Vec::new() }
    }

    pub fn rewrite_steps(&self, replace: &dyn Fn(&Expr) -> Option<Expr>) -> Place {
        let steps = self.steps.iter().map(|(block, round)| (*block, round.rewrite(replace)));
        Place { var: self.var, steps: steps.collect() }
    }

    pub fn step(&self, block: BlockId) -> Option<&Expr> {
        self.steps.iter().find(|(stepped, _)| *stepped == block).map(|(_, round)| round)
    }
}

impl Formula for Cond {
    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Expr)) {
        match self {
            Cond::AtMost(a, b) | Cond::Equal(a, b) | Cond::Unequal(a, b) | Cond::Same(a, b, _) => {
                a.visit(visitor);
                b.visit(visitor);
            }
            Cond::Within(expr, _) | Cond::Prime(expr) => expr.visit(visitor),
            Cond::All(parts) | Cond::Any(parts) => parts.visit(visitor),
        }
    }

    fn rewrite(&self, replace: &dyn Fn(&Expr) -> Option<Expr>) -> Self {
        let new = |expr: &Expr| expr.rewrite(replace);
        match self {
            Cond::AtMost(a, b) => Cond::AtMost(new(a), new(b)),
            Cond::Equal(a, b) => Cond::Equal(new(a), new(b)),
            Cond::Unequal(a, b) => Cond::Unequal(new(a), new(b)),
            Cond::Same(a, b, same) => Cond::Same(new(a), new(b), *same),
            Cond::Within(expr, ranges) => Cond::Within(new(expr), ranges.clone()),
            Cond::Prime(expr) => Cond::Prime(new(expr)),
            Cond::All(parts) => Cond::All(parts.rewrite(replace)),
            Cond::Any(parts) => Cond::Any(parts.rewrite(replace)),
        }
    }
}

impl<F: Formula> Formula for Vec<F> {
    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Expr)) {
        self.iter().for_each(|part| part.visit(visitor));
    }

    fn rewrite(&self, replace: &dyn Fn(&Expr) -> Option<Expr>) -> Self {
        self.iter().map(|part| part.rewrite(replace)).collect()
    }
}
