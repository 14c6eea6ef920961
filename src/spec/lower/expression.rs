//! Resolves the names in an expression, and checks what kind of value it has.

use super::{Lowering, Meaning, Site, Symbol};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Expr, Formula, Place};
use crate::spec::limits;
use crate::spec::model::{BlockId, BlockKind, Format, VarId};
use crate::spec::syntax::{Operator, Term, TermKind};

#[derive(Clone)]
pub(super) enum Value {
    /// In units of `10^-decimals`.
    Number(Expr, u32),
    /// A variable, and the loops whose round a subscript can still choose, outermost first.
    Item(Vec<Place>, Vec<BlockId>),
    Quoted(String),
}

/// A [`Value`] where it is used, with no more subscripts to come.
pub(super) enum Operand {
    Number(Expr, u32),
    /// A character or a word of this variable.
    Coded(Expr, VarId),
    Text(Expr),
    Quoted(String),
}

impl Operand {
    pub fn into_expr(self) -> Expr {
        match self {
            Operand::Number(expr, _) | Operand::Coded(expr, _) | Operand::Text(expr) => expr,
            Operand::Quoted(word) => Expr::Quoted(word.bytes().map(i128::from).collect()),
        }
    }
}

/// Both numbers with the decimals of the finer one.
pub(super) fn aligned(
    (left, left_decimals): (Expr, u32),
    (right, right_decimals): (Expr, u32),
) -> (Expr, Expr, u32) {
    let decimals = left_decimals.max(right_decimals);
    let scaled = |expr: Expr, own: u32| expr.times(10_i128.pow(decimals - own));
    (scaled(left, left_decimals), scaled(right, right_decimals), decimals)
}

impl Lowering<'_> {
    pub(super) fn value(&mut self, site: &Site, term: &Term) -> Result<Value, SpecFault> {
        if let Some(value) = self.computed(site, term)? {
            return Ok(value);
        }
        Ok(match &term.kind {
            TermKind::Number { units, decimals } => Value::Number((*units).into(), *decimals),
            TermKind::Quoted(word) => Value::Quoted(word.clone()),
            TermKind::Name(name) => {
                match site.find(name).ok_or_else(|| site.unknown(name, term.span))? {
                    Meaning::Index(block) => Value::Number(self.declared_index(block), 0),
                    Meaning::Item { var, array } => {
                        let text = Some(self.model.vars[var].block)
                            .filter(|_| self.model.vars[var].format == Format::Char);
                        Value::Item(vec![Place::of(var)], array.into_iter().chain(text).collect())
                    }
                }
            }
            TermKind::Subscript(..) if let Some(cell) = self.cell(site, term)? => cell,
            TermKind::Subscript(item, index) => match self.value(site, item)? {
                Value::Item(mut places, mut loops) if !loops.is_empty() => {
                    let block = loops.remove(0);
                    let round =
                        self.integer(site, index)?.minus(self.model.blocks[block].first.clone());
                    places.iter_mut().for_each(|place| place.steps.push((block, round.clone())));
                    Value::Item(places, loops)
                }
                _ => {
                    let message = "only an array or a string takes a subscript; for the round before, write `prev(x)`";
                    return Err(item.span.fault(message));
                }
            },
            TermKind::Arithmetic(left, operator, right) => {
                let (left, right) = (self.number(site, left)?, self.number(site, right)?);
                arithmetic(left, *operator, right, term.span)?
            }
            TermKind::Bars(inner) => match self.operand(site, inner)? {
                Operand::Number(expr, decimals) => {
                    Value::Number(Expr::Abs(Box::new(expr)), decimals)
                }
                _ => self.length(site, inner)?,
            },
            TermKind::Call(function, arguments) => self.call(site, function, arguments, term)?,
            _ => return Err(term.span.fault("expected a value here, not a list or a condition")),
        })
    }

    fn declared_index(&self, block: BlockId) -> Expr {
        Expr::Index(block).plus(self.model.blocks[block].first.clone())
    }

    pub(super) fn operand(&mut self, site: &Site, term: &Term) -> Result<Operand, SpecFault> {
        let value = self.value(site, term)?;
        Ok(self.settle(value, false))
    }

    /// With `by_letter`, a string stands for each of its characters.
    fn settle(&self, value: Value, by_letter: bool) -> Operand {
        let (mut places, loops) = match value {
            Value::Number(expr, decimals) => return Operand::Number(expr, decimals),
            Value::Quoted(word) => return Operand::Quoted(word),
            Value::Item(places, loops) => (places, loops),
        };
        let var = places[0].var;
        let whole = !by_letter
            && loops.last().is_some_and(|&b| self.model.blocks[b].kind == BlockKind::Text);
        // Once one round is chosen, the loops inside it must be told theirs too.
        for place in places.iter_mut().filter(|place| !place.steps.is_empty()) {
            place.steps.extend(
                loops[..loops.len() - usize::from(whole)].iter().map(|&b| (b, Expr::Index(b))),
            );
        }
        if whole {
            return Operand::Text(Expr::Text(places.remove(0)));
        }
        let read = |place: Place| {
            if place.steps.is_empty() { Expr::Var(place.var) } else { Expr::At(place) }
        };
        let mut options: Vec<Expr> = places.into_iter().map(read).collect();
        let expr = if options.len() == 1 { options.remove(0) } else { Expr::FirstOf(options) };
        match &self.model.vars[var].format {
            Format::Char | Format::Word(_) => Operand::Coded(expr, var),
            format => Operand::Number(expr, format.decimals()),
        }
    }

    pub(super) fn letters(&mut self, site: &Site, term: &Term) -> Result<Operand, SpecFault> {
        let value = self.value(site, term)?;
        Ok(self.settle(value, true))
    }

    pub(super) fn number(&mut self, site: &Site, term: &Term) -> Result<(Expr, u32), SpecFault> {
        match self.operand(site, term)? {
            Operand::Number(expr, decimals) => Ok((expr, decimals)),
            _ => Err(term
                .span
                .fault("this is text, not a number; for a string's length, write `len(s)`")),
        }
    }

    pub(super) fn integer(&mut self, site: &Site, term: &Term) -> Result<Expr, SpecFault> {
        match self.number(site, term)? {
            (expr, 0) => Ok(expr),
            (Expr::Const(units), decimals) if units % 10_i128.pow(decimals) == 0 => {
                Ok((units / 10_i128.pow(decimals)).into())
            }
            _ => Err(term.span.fault("a whole number is needed here")),
        }
    }

    /// One integer that is known at `site`.
    pub(super) fn count(&mut self, site: &Site, term: &Term) -> Result<Expr, SpecFault> {
        let count = self.integer(site, term)?;
        if self.finished_loops(&count, site.block).is_empty() {
            return Ok(count);
        }
        Err(term
            .span
            .fault("one number is needed here, not an array; pick an element, as in `a[i]`"))
    }

    /// The site, with an undeclared `i` in a subscript standing for the index of what it subscripts.
    pub(super) fn with_implied_indices(&mut self, site: &Site, term: &Term) -> Site {
        let mut site = self.with_cell_indices(site, term);
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            pending.extend(term.children());
            let TermKind::Subscript(item, index) = &term.kind else { continue };
            if self.is_of_earlier_repeat(&site, item) {
                continue;
            }
            for name in index.names(&|_| false).into_iter().filter(|name| ["i", "j"].contains(name))
            {
                let base = self.with_implied_indices(&site, item);
                if let (None, Ok(Value::Item(_, loops))) =
                    (base.find(name), self.value(&base, item))
                {
                    site = base;
                    site.symbols.extend(
                        loops
                            .first()
                            .map(|&b| Symbol { name: name.to_owned(), meaning: Meaning::Index(b) }),
                    );
                }
            }
        }
        site
    }
}

fn arithmetic(
    left: (Expr, u32),
    operator: Operator,
    right: (Expr, u32),
    span: Span,
) -> Result<Value, SpecFault> {
    let (expr, decimals) = match (operator, right.0.constant()) {
        (Operator::Multiply, _) => (left.0.times(right.0), left.1 + right.1),
        (Operator::Power, Some(power @ -18..0)) if left == (10.into(), 0) && right.1 == 0 => {
            (1.into(), -power as u32)
        }
        (Operator::Power, Some(power @ 0..=64)) if right.1 == 0 => {
            (left.0.with(operator, power), left.1 * power as u32)
        }
        (Operator::Power, _) if left.1 + right.1 > 0 => {
            return Err(span.fault("a power needs a small whole exponent here"));
        }
        _ => {
            let (left, right, decimals) = aligned(left, right);
            (left.with(operator, right), if operator == Operator::Divide { 0 } else { decimals })
        }
    };
    if decimals > 2 * limits::DECIMALS
        || expr.constant().is_some_and(|value| value.abs() > limits::VALUE)
    {
        return Err(span.fault(limits::TOO_LARGE_A_NUMBER));
    }
    if matches!(&expr, Expr::Binary(_, a, b) if a.constant().is_some() && b.constant().is_some())
        || expr.size() > 4000
    {
        return Err(span
            .fault("this has no value: it divides by zero, has a negative power, or is too long"));
    }
    Ok(Value::Number(expr, decimals))
}
