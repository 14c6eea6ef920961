//! Compares long integers, each a sign and a string of digits, digit by digit.

use super::Lowering;
use super::huge::Constant;
use super::long::{Inequality, Longs, Side};

use crate::spec::domain::Range;
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr, Place};
use crate::spec::model::{ActionKind, BlockId, Fold, VarId};
use crate::spec::syntax::Relation;

/// The magnitude that a long integer is set against, digit by digit.
struct Rival {
    len: Expr,
    digit: Expr,
}

impl Lowering<'_> {
    pub(super) fn require_unequal(
        &mut self,
        a: Side,
        b: Side,
        block: BlockId,
        span: Span,
    ) -> Result<(), SpecFault> {
        let written = |side| match side {
            Side::Long(var) => Ok((self.sign(var), Expr::Text(Place::of(var)))),
            Side::Constant(it) if it.is_huge() => Err(span.fault("bound this with `<` or `>`")),
            Side::Constant(it) => {
                let digits =
                    it.runs().into_iter().flat_map(|(digit, n)| vec![digit.into(); n as usize]);
                Ok((i128::from(it.is_negative()).into(), Expr::Quoted(digits.collect())))
            }
        };
        let ((a_sign, a), (b_sign, b)) = (written(a)?, written(b)?);
        self.require(
            Cond::Any(vec![Cond::Unequal(a_sign, b_sign), Cond::Same(a, b, false)]),
            block,
            span,
        )
    }

    /// 1 for a negative number, and else 0.
    fn sign(&self, var: VarId) -> Expr {
        self.model.vars[var].sign.map_or(0.into(), Expr::Var)
    }

    pub(super) fn home(&self, var: VarId) -> BlockId {
        self.model.blocks[self.model.vars[var].block].parent
    }

    /// The tightest constant that is known to lie below each long integer, or above it.
    fn limits(&self, orders: &[Inequality], is_below: bool) -> Vec<Option<(Constant, Span)>> {
        let mut limits = vec![None; self.model.vars.len()];
        let inward = if is_below { 1 } else { -1 };
        // Each pass carries the limits one number further.
        for _ in self.model.vars.iter().filter(|var| var.sign.is_some()) {
            for &Inequality { lesser, greater, is_strict, span } in orders {
                let (outer, inner) = if is_below { (lesser, greater) } else { (greater, lesser) };
                let Side::Long(var) = inner else { continue };
                let limit = match outer {
                    Side::Constant(limit) => Some((limit, span)),
                    // One that may not exist limits nothing.
                    Side::Long(other) if self.model.encloses(self.home(other), self.home(var)) => {
                        limits[other]
                    }
                    Side::Long(_) => None,
                };
                let limit = limit.and_then(|(it, span): (Constant, _)| {
                    Some((it.plus(inward * i128::from(is_strict))?, span))
                });
                let is_tighter = |(new, _): &(Constant, Span)| {
                    limits[var].is_none_or(|(old, _): (Constant, _)| {
                        new.rank().cmp(&old.rank()) as i128 == inward
                    })
                };
                limits[var] = limit.filter(is_tighter).or(limits[var]);
            }
        }
        limits
    }

    pub(super) fn lower_longs(&mut self) -> Result<(), SpecFault> {
        let Longs { orders, as_digits } = std::mem::take(&mut self.longs);
        let (lows, highs) = (self.limits(&orders, true), self.limits(&orders, false));
        for var in
            (0..lows.len()).filter(|&var| self.model.vars[var].sign.is_some()).collect::<Vec<_>>()
        {
            let (Some(low), Some(high)) = (lows[var], highs[var]) else {
                let own = &self.model.vars[var];
                let end = if lows[var].is_none() { "lower" } else { "upper" };
                let message = format!(
                    "`{0}` has no {end} limit; write both, as in `1 <= {0} <= 10^100`",
                    own.name
                );
                return Err(own.span.fault(message));
            };
            if let Some((_, span)) =
                as_digits.iter().find(|(it, _)| *it == var && low.0.is_negative())
            {
                return Err(span
                    .fault("this would look at the digits alone, but the number may be negative"));
            }
            self.require_range(var, low, high)?;
        }
        for Inequality { lesser, greater, is_strict, span } in orders {
            match (lesser, greater) {
                (Side::Long(a), Side::Long(b)) => self.require_order([a, b], is_strict, span)?,
                (Side::Constant(a), Side::Constant(b))
                    if a.rank() > b.rank() || (is_strict && a == b) =>
                {
                    return Err(span.fault("no input can meet this"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn require_range(
        &mut self,
        var: VarId,
        (low, low_span): (Constant, Span),
        (high, high_span): (Constant, Span),
    ) -> Result<(), SpecFault> {
        if low.rank() > high.rank() {
            return Err(low_span
                .max(high_span)
                .fault("no input can meet both this and the other limit"));
        }
        let (sign, len, digit) = (self.sign(var), Expr::Var(var - 1), Expr::Var(var));
        let (home, text) = (self.home(var), self.model.vars[var].block);
        let code = |digit: u8| i128::from(digit);
        self.require(sign.clone().at_most(i128::from(low.is_negative())), home, low_span)?;
        self.require(sign.clone().at_least(i128::from(high.is_negative())), home, high_span)?;
        self.require(len.clone().at_least(1), home, low_span)?;
        self.require(len.clone().at_most(low.len().max(high.len())), home, high_span)?;
        self.require(
            Cond::Within(digit.clone(), vec![Range::new(code(b'0'), code(b'9'))]),
            text,
            high_span,
        )?;
        let is_zero = Cond::All(vec![len.at_most(1), sign.clone().at_most(0)]);
        let starts_well = vec![Expr::Index(text).at_least(1), is_zero, digit.at_least(code(b'1'))];
        self.require(Cond::Any(starts_well), text, low_span)?;
        for (limit, is_upper, span) in [(low, false, low_span), (high, true, high_span)] {
            let (mut start, mut digit) = (0, Expr::Const(code(b'0')));
            for (own, count) in limit.runs() {
                let here =
                    Cond::Within(Expr::Index(text), vec![Range::new(start, start + count - 1)]);
                if own != b'0' {
                    digit = digit.plus(Expr::Flag(Box::new(here)).times(code(own - b'0')));
                }
                start += count;
            }
            let other_sign = Cond::Unequal(sign.clone(), i128::from(limit.is_negative()).into());
            let rival = Rival { len: start.into(), digit };
            self.require_magnitude(
                var,
                rival,
                is_upper != limit.is_negative(),
                false,
                vec![other_sign],
                span,
            )?;
        }
        Ok(())
    }

    fn require_order(
        &mut self,
        [lesser, greater]: [VarId; 2],
        is_strict: bool,
        span: Span,
    ) -> Result<(), SpecFault> {
        let (earlier, later) = (lesser.min(greater), lesser.max(greater));
        if earlier == later || !self.model.encloses(self.home(earlier), self.home(later)) {
            let message = "of two numbers that can pass 1e36, the earlier must be a single other value, not an array";
            return Err(span.fault(message));
        }
        self.require(self.sign(lesser).at_least(self.sign(greater)), self.home(later), span)?;
        for sign in [0, 1] {
            let round = Expr::Index(self.model.vars[later].block);
            let place =
                Place { var: earlier, steps: vec![(self.model.vars[earlier].block, round)] };
            let rival = Rival { len: Expr::Var(earlier - 1), digit: Expr::At(place) };
            let unless = [earlier, later].map(|var| Cond::Unequal(self.sign(var), sign.into()));
            let is_below = (later == lesser) == (sign == 0);
            self.require_magnitude(later, rival, is_below, is_strict, unless.into(), span)?;
        }
        Ok(())
    }

    /// Keeps the magnitude of `var` below or above its rival's, unless one of some conditions holds.
    fn require_magnitude(
        &mut self,
        var: VarId,
        rival: Rival,
        is_below: bool,
        is_strict: bool,
        mut unless: Vec<Cond>,
        span: Span,
    ) -> Result<(), SpecFault> {
        let (len, digit, text) = (Expr::Var(var - 1), Expr::Var(var), self.model.vars[var].block);
        let relation = if is_below { Relation::AtMost } else { Relation::AtLeast };
        let or = |unless: &[Cond], last: Cond| Cond::Any([unless, &[last]].concat());
        self.require(
            or(&unless, len.clone().related(relation, rival.len.clone())),
            self.home(var),
            span,
        )?;
        // The first digit that differs decides. A digit is checked before it is counted.
        let (differences, differs) = (
            self.new_total(Fold::Sum, text, span),
            Cond::Unequal(digit.clone(), rival.digit.clone()),
        );
        unless
            .extend([Cond::Unequal(len.clone(), rival.len), Expr::Total(differences).at_least(1)]);
        self.require(or(&unless, digit.related(relation, rival.digit)), text, span)?;
        if is_strict {
            unless.push(Expr::Index(text).at_most(len.minus(2)));
            self.require(or(&unless, differs.clone()), text, span)?;
        }
        self.attach(
            self.after(var),
            ActionKind::Add(differences, Expr::Flag(Box::new(differs))),
            span,
        )
    }
}
