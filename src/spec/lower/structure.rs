//! Clauses about the structure of many values: `distinct`, `sorted`, `balanced` and the like.

use super::cells::refuse_mirror;
use super::expression::Operand;
use super::place::Spot;
use super::{Lowering, Meaning, Site};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr};
use crate::spec::model::{ActionKind, BlockId, BlockKind, Format, Order, VarId};
use crate::spec::syntax::{Operator, Relation, Term};

pub(super) const PROPERTIES: [&str; 15] = [
    "distinct",
    "sorted",
    "increasing",
    "decreasing",
    "non_increasing",
    "disjoint",
    "convex",
    "permutation",
    "power_of_two",
    "prime",
    "balanced",
    "decimals",
    "symmetric",
    "tree",
    "graph",
];

/// Each order, and how a value relates to the next.
const ORDERS: [(&str, Order, Relation); 4] = [
    ("sorted", Order::Sorted, Relation::AtMost),
    ("increasing", Order::Increasing, Relation::Less),
    ("non_increasing", Order::NonIncreasing, Relation::AtLeast),
    ("decreasing", Order::Decreasing, Relation::Greater),
];

impl Lowering<'_> {
    pub(super) fn property(
        &mut self,
        site: &Site,
        name: &str,
        arguments: &[Term],
        clause: &Term,
    ) -> Result<(), SpecFault> {
        let span = clause.span;
        match (name, arguments) {
            ("distinct", _) => self.distinct(site, arguments, span),
            _ if let Some(&(_, order, relation)) = ORDERS.iter().find(|it| it.0 == name) => {
                arguments
                    .iter()
                    .try_for_each(|item| self.ordered(site, item, order, relation, span))
            }
            ("permutation", [item]) => self.permutation(site, item, 1, span),
            ("permutation", [item, flag]) if flag.name() == Some("from0") => {
                self.permutation(site, item, 0, span)
            }
            ("permutation", [copy, source]) => self.rearranged(site, [source, copy], span),
            ("permutation", _) => Err(span
                .fault("write `permutation(p)`, `permutation(p, from0)` or `permutation(b, a)`")),
            ("disjoint", _) => self.disjoint(site, arguments, span),
            ("convex", _) => self.convex(site, arguments, span),
            ("tree", [vertices, parents]) => self.parents(site, vertices, parents, 1, span),
            ("tree", [vertices, parents, flag])
                if flag.name() == Some("from0") && self.sequence(site, flag).is_err() =>
            {
                self.parents(site, vertices, parents, 0, span)
            }
            ("balanced", _) => {
                arguments.iter().try_for_each(|item| self.balanced(site, item, span))
            }
            ("decimals", [items @ .., _]) if !items.is_empty() => {
                items.iter().try_for_each(|item| self.real(site, item, arguments))
            }
            ("symmetric", [item]) => self.symmetric(site, item, span),
            ("tree" | "graph", [vertices, from, to, flags @ ..]) => {
                self.graph(site, name, vertices, [from, to], flags, span)
            }
            ("tree" | "graph", _) => Err(span.fault(format!(
                "write `{name}(n, u, v)`: the vertex count, then both ends of an edge"
            ))),
            ("decimals", _) => Err(span.fault("write `decimals(x, 6)`")),
            _ => Err(span.fault(format!("`{name}` takes one name"))),
        }
    }

    /// The sites that declare `term`: inside the header's block, or else `site` itself.
    pub(super) fn homes(&self, site: &Site, term: &Term) -> Vec<Site> {
        let is_inner = term.names(&|_| false).iter().any(|name| site.find(name).is_none());
        site.header_of
            .filter(|_| is_inner)
            .map_or_else(|| vec![site.clone()], |block| self.inner_sites(block, site, term))
    }

    pub(super) fn variable(&self, site: &Site, term: &Term) -> Result<VarId, SpecFault> {
        match term.name().map(|name| (name, site.find(name))) {
            Some((_, Some(Meaning::Item { var, .. }))) => Ok(var),
            Some((name, None)) => Err(site.unknown(name, term.span)),
            _ => Err(term.span.fault("the name of a value in the input is needed here")),
        }
    }

    /// The variable that `term` names, and the loop that makes a sequence of it.
    pub(super) fn sequence(&self, site: &Site, term: &Term) -> Result<(VarId, BlockId), SpecFault> {
        let var = self.variable(&self.homes(site, term)[0], term)?;
        let block = self.model.vars[var].block;
        let over_rounds = site.header_of.filter(|&header| self.model.encloses(header, block));
        match (self.model.blocks[block].kind, over_rounds) {
            (BlockKind::Array | BlockKind::Text, None) => Ok((var, block)),
            (BlockKind::Repeat, Some(header)) if header == block => Ok((var, block)),
            _ => Err(term.span.fault("this takes an array on its own line, or on a `repeat`, a value that each round has once")),
        }
    }

    fn ordered(
        &mut self,
        site: &Site,
        item: &Term,
        order: Order,
        relation: Relation,
        span: Span,
    ) -> Result<(), SpecFault> {
        let (var, block) = self.sequence(site, item)?;
        self.model.vars[var].order = Some(order);
        self.require(Expr::previous(var, block).related(relation, Expr::Var(var)), block, span)
    }

    fn permutation(
        &mut self,
        site: &Site,
        item: &Term,
        first: i128,
        span: Span,
    ) -> Result<(), SpecFault> {
        let (var, block) = self.sequence(site, item)?;
        if self.model.vars[var].format != Format::Integer {
            return Err(item.span.fault("a permutation holds whole numbers"));
        }
        self.model.vars[var].permutation = true;
        let last = self.model.blocks[block].count.clone().plus(first - 1);
        self.require(Expr::Var(var).between(first, last), block, span)?;
        self.distinct(site, std::slice::from_ref(item), span)
    }

    fn distinct(&mut self, site: &Site, members: &[Term], span: Span) -> Result<(), SpecFault> {
        let group = self.model.groups;
        self.model.groups += 1;
        let mut claims = Vec::new();
        for member in members {
            for home in self.homes(site, member) {
                let mut key = Vec::new();
                for part in member.members() {
                    let operand = self.operand(&home, part)?;
                    let lone_string = matches!(&operand, Operand::Text(text) if self.finished_loops(text, home.block).is_empty())
                        && site.header_of.is_none()
                        && members.len() * member.members().len() == 1;
                    key.push(
                        if lone_string { self.letters(&home, part)? } else { operand }.into_expr(),
                    );
                }
                refuse_mirror(&key, span)?;
                claims.push(self.find_spot(key, home.block));
            }
        }
        let is_inside = |header, (_, spot): &(_, Spot)| self.model.encloses(header, spot.block);
        let header = site.header_of.filter(|&header| claims.iter().any(|it| is_inside(header, it)));
        // The group starts afresh with whichever comes first: the loop, or a value before it.
        match (header, &claims[..]) {
            (Some(header), _) if claims.iter().all(|it| is_inside(header, it)) => {
                self.model.blocks[header].groups.push(group)
            }
            (None, [(_, spot)]) if spot.block == site.block && spot.over.is_empty() => {
                let advice = "to speak of all the rounds, put this on the `repeat` line";
                return Err(span.fault(format!("one value is always distinct; {advice}")));
            }
            _ => self.attach(Spot::at(site.block, 0), ActionKind::Forget(group), span)?,
        }
        claims
            .into_iter()
            .try_for_each(|(key, spot)| self.attach(spot, ActionKind::Claim(group, key), span))
    }

    fn balanced(&mut self, site: &Site, item: &Term, span: Span) -> Result<(), SpecFault> {
        for home in self.homes(site, item) {
            let brackets = self.spelled_with(&home, item, b"()")?;
            self.require(brackets, home.block, span)?;
            let var = self.variable(&home, item)?;
            let text = self.model.blocks[self.model.vars[var].block].clone();
            self.require(
                Cond::Equal(text.count.with(Operator::Remainder, 2), 0.into()),
                text.parent,
                span,
            )?;
            self.attach(Spot::at(text.parent, text.node), ActionKind::Balanced(var), span)?;
        }
        Ok(())
    }
}
