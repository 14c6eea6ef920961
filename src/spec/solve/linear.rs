//! Expressions as sums of multiples, so that like terms cancel.

use crate::spec::expr::{Expr, INFINITY};
use crate::spec::syntax::Operator;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Linear {
    /// Each atom once, with a coefficient that is not zero.
    pub terms: Vec<(Expr, i128)>,
    pub constant: i128,
}

impl Linear {
    pub fn of(expr: &Expr) -> Self {
        let mut linear = Self::default();
        if linear.add(expr, 1).is_none() {
            return Self { terms: vec![(expr.clone(), 1)], constant: 0 };
        }
        linear.terms.retain(|(_, coefficient)| *coefficient != 0);
        linear
    }

    pub fn difference(left: &Expr, right: &Expr) -> Self {
        Self::of(&left.clone().minus(right.clone()))
    }

    /// `None` if a number outgrows the arithmetic.
    fn add(&mut self, expr: &Expr, factor: i128) -> Option<()> {
        let fits =
            |value: Option<i128>| value.filter(|value| value.unsigned_abs() < INFINITY as u128);
        match expr {
            Expr::Const(value) => {
                self.constant = fits(self.constant.checked_add(value.checked_mul(factor)?))?
            }
            Expr::Binary(sign @ (Operator::Add | Operator::Subtract), left, right) => {
                self.add(left, factor)?;
                self.add(right, if *sign == Operator::Add { factor } else { -factor })?;
            }
            Expr::Binary(Operator::Multiply, left, right) if let Some(scale) = left.constant() => {
                self.add(right, fits(factor.checked_mul(scale))?)?;
            }
            Expr::Binary(Operator::Multiply, left, right) if let Some(scale) = right.constant() => {
                self.add(left, fits(factor.checked_mul(scale))?)?;
            }
            atom => match self.terms.iter_mut().find(|(known, _)| known == atom) {
                Some((_, coefficient)) => *coefficient = fits(coefficient.checked_add(factor))?,
                None => self.terms.push((atom.clone(), factor)),
            },
        }
        Some(())
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The atom, if this is one atom plus a constant.
    pub fn as_shifted(&self) -> Option<(&Expr, i128)> {
        if let [(atom, 1)] = &self.terms[..] { Some((atom, self.constant)) } else { None }
    }

    pub fn coefficient(&self, atom: &Expr) -> i128 {
        self.terms
            .iter()
            .find(|(known, _)| known == atom)
            .map_or(0, |(_, coefficient)| *coefficient)
    }

    pub fn without(mut self, atom: &Expr) -> Self {
        self.terms.retain(|(known, _)| known != atom);
        self
    }

    pub fn negated(mut self) -> Self {
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient = -*coefficient);
        Self { constant: -self.constant, ..self }
    }

    pub fn into_expr(mut self) -> Expr {
        self.terms.sort_by_key(|(_, coefficient)| *coefficient < 0);
        let sum = self.terms.into_iter().fold(Expr::Const(0), |sum, (atom, coefficient)| {
            let term = atom.times(coefficient.abs());
            if coefficient > 0 { sum.plus(term) } else { sum.minus(term) }
        });
        sum.plus(self.constant)
    }
}
