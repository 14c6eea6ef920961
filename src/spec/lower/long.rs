//! Finds the integers of any length, and gathers the clauses about them.

use super::huge::Constant;
use super::{Lowering, Site};
use crate::spec::error::{Span, SpecFault};
use crate::spec::model::VarId;
use crate::spec::syntax::{Relation, Term, TermKind};

const MISUSE: &str = "a number that can pass 1e36 is only compared, with another or with a constant such as \
                      `5 * 10^100 - 1`; `len(x)` counts its digits, and `x[1]` is the first";

/// A long integer goes by the variable of its digits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Long(VarId),
    Constant(Constant),
}

#[derive(Clone, Copy)]
pub(super) struct Inequality {
    pub lesser: Side,
    pub greater: Side,
    pub is_strict: bool,
    pub span: Span,
}

/// What the clauses say of long integers. It is lowered once all of it is known.
#[derive(Default)]
pub(super) struct Longs {
    pub orders: Vec<Inequality>,
    /// Where one is taken as its digits, which would lose a sign.
    pub as_digits: Vec<(VarId, Span)>,
}

/// The `x` of `abs(x)` or `|x|`.
fn magnitude_of(term: &Term) -> Option<&Term> {
    match &term.kind {
        TermKind::Bars(inner) => Some(inner),
        TermKind::Call(function, inner) if function == "abs" => inner.first(),
        _ => None,
    }
}

fn compared(clause: &Term) -> impl Iterator<Item = &Term> {
    let links = if let TermKind::Chain(links, _) = &clause.kind { &links[..] } else { &[] };
    links.iter().flat_map(Term::members).map(|it| magnitude_of(it).unwrap_or(it))
}

impl Lowering<'_> {
    fn long(&self, site: &Site, term: &Term) -> Option<VarId> {
        self.named(site, term).filter(|&var| self.model.vars[var].sign.is_some())
    }

    /// Whether the clause has `name` in one chain with a huge constant or a long integer.
    pub(super) fn makes_long(&self, site: &Site, clause: &Term, name: &str) -> bool {
        let is_long =
            |it| self.long(site, it).is_some() || Constant::of(it).is_some_and(Constant::is_huge);
        compared(clause).any(|it| it.name() == Some(name)) && compared(clause).any(is_long)
    }

    /// Takes a clause that compares long integers at these sites, and says whether this is one.
    pub(super) fn long_clause_at(
        &mut self,
        sites: &[Site],
        clause: &Term,
    ) -> Result<bool, SpecFault> {
        let mut others = Vec::new();
        for site in sites {
            if !self.long_clause(site, clause)? {
                others.push(site);
            }
        }
        if others.len() == sites.len() {
            return Ok(false);
        }
        // Another alternative may have an ordinary number of the same name.
        others.into_iter().try_for_each(|site| self.clause(site, clause)).map(|()| true)
    }

    fn long_clause(&mut self, site: &Site, clause: &Term) -> Result<bool, SpecFault> {
        let is_long = compared(clause).any(|it| self.long(site, it).is_some());
        let (TermKind::Chain(links, relations), true) = (&clause.kind, is_long) else {
            return self.note_uses(site, clause).map(|()| false);
        };
        for (pair, &relation) in links.windows(2).zip(relations) {
            if relation.is_equality() && pair.iter().any(Term::is_tuple) {
                return Err(clause.span.fault(MISUSE));
            }
            self.spend(pair[0].members().len() * pair[1].members().len(), clause.span)?;
            for left in pair[0].members() {
                for right in pair[1].members() {
                    self.relate(site, [left, right], relation, clause.span)?;
                }
            }
        }
        Ok(true)
    }

    fn note_uses(&mut self, site: &Site, term: &Term) -> Result<(), SpecFault> {
        for child in term.children() {
            match (self.long(site, child), &term.kind) {
                (None, _) => self.note_uses(site, child)?,
                (_, TermKind::Call(function, _)) if function == "len" => {}
                (Some(var), TermKind::Subscript(..) | TermKind::Tuple(_)) => {
                    self.longs.as_digits.push((var, child.span));
                }
                (Some(var), TermKind::Call(function, _))
                    if ["distinct", "add", "remove", "in"].contains(&&**function) =>
                {
                    self.longs.as_digits.push((var, child.span));
                }
                _ => return Err(child.span.fault(MISUSE)),
            }
        }
        Ok(())
    }

    fn relate(
        &mut self,
        site: &Site,
        [left, right]: [&Term; 2],
        relation: Relation,
        span: Span,
    ) -> Result<(), SpecFault> {
        let is_falling = matches!(relation, Relation::Greater | Relation::AtLeast);
        let (left, right) = if is_falling { (right, left) } else { (left, right) };
        let side = |term: &Term| {
            let side =
                self.long(site, term).map(Side::Long).or(Constant::of(term).map(Side::Constant));
            side.ok_or_else(|| term.span.fault(MISUSE))
        };
        let last = [left, right]
            .into_iter()
            .filter_map(|it| self.long(site, magnitude_of(it).unwrap_or(it)))
            .max();
        if last.is_some_and(|var| {
            site.header_of.is_some() || !self.model.encloses(site.block, self.home(var))
        }) {
            return Err(span.fault("a number that can pass 1e36 gets its limits in its own block"));
        }
        let is_strict = matches!(relation, Relation::Less | Relation::Greater);
        let order = |lesser, greater| Inequality { lesser, greater, is_strict, span };
        match (magnitude_of(left).map(side), magnitude_of(right), side(right)) {
            (Some(inner), None, Ok(Side::Constant(most))) if !relation.is_equality() => {
                let (inner, [least, most]) = (inner?, [most.negated(), most].map(Side::Constant));
                self.longs.orders.extend([order(least, inner), order(inner, most)]);
            }
            // A chain such as `0 <= |x| <= 10^100` starts with nothing new.
            (None, Some(_), _)
                if !is_strict
                    && !relation.is_equality()
                    && Constant::of(left) == Some(Constant::ZERO) => {}
            (.., right) => match (side(left)?, right?, relation) {
                (left, right, Relation::Unequal) => {
                    self.require_unequal(left, right, site.block, span)?
                }
                (left, right, Relation::Equal) => {
                    self.longs.orders.extend([order(left, right), order(right, left)]);
                }
                (left, right, _) => self.longs.orders.push(order(left, right)),
            },
        }
        Ok(())
    }
}
