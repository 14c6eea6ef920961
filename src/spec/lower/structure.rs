//! Clauses about the structure of many values: `distinct`, `sorted`, `tree` and the like.

use super::expression::Operand;
use super::place::Spot;
use super::{Lowering, Meaning, Site};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr, Place};
use crate::spec::graph::{Graph, GraphFlags};
use crate::spec::model::{ActionKind, BlockId, BlockKind, Format, Order, VarId};
use crate::spec::syntax::{Operator, Relation, Term};
use crate::text;

pub(super) const PROPERTIES: [&str; 11] = [
    "distinct",
    "sorted",
    "increasing",
    "permutation",
    "power_of_two",
    "prime",
    "balanced",
    "decimals",
    "symmetric",
    "tree",
    "graph",
];

const GRAPH_FLAGS: [&str; 6] = ["simple", "connected", "directed", "acyclic", "bipartite", "from0"];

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
            ("sorted", _) => {
                arguments.iter().try_for_each(|item| self.ordered(site, item, Order::Sorted, span))
            }
            ("increasing", _) => arguments
                .iter()
                .try_for_each(|item| self.ordered(site, item, Order::Increasing, span)),
            ("permutation", [item]) => self.permutation(site, item, 1, span),
            ("permutation", [item, flag]) if flag.name() == Some("from0") => {
                self.permutation(site, item, 0, span)
            }
            ("permutation", _) => {
                Err(span.fault("write `permutation(p)` or `permutation(p, from0)`"))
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

    fn variable(&self, site: &Site, term: &Term) -> Result<VarId, SpecFault> {
        match term.name().map(|name| (name, site.find(name))) {
            Some((_, Some(Meaning::Item { var, .. }))) => Ok(var),
            Some((name, None)) => Err(site.unknown(name, term.span)),
            _ => Err(term.span.fault("the name of a value in the input is needed here")),
        }
    }

    /// The variable that `term` names, and the loop that makes a sequence of it.
    fn sequence(&self, site: &Site, term: &Term) -> Result<(VarId, BlockId), SpecFault> {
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
        span: Span,
    ) -> Result<(), SpecFault> {
        let (var, block) = self.sequence(site, item)?;
        self.model.vars[var].order = Some(order);
        let relation = if order == Order::Sorted { Relation::AtMost } else { Relation::Less };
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
        self.require(
            Cond::All(vec![Expr::Var(var).at_least(first), Expr::Var(var).at_most(last)]),
            block,
            span,
        )?;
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
                claims.push(self.find_spot(key, home.block));
            }
        }
        match site.header_of {
            Some(header)
                if claims.iter().any(|(_, spot)| self.model.encloses(header, spot.block)) =>
            {
                // The group starts afresh with whichever comes first: the loop, or a value before it.
                if claims.iter().all(|(_, spot)| self.model.encloses(header, spot.block)) {
                    self.model.blocks[header].groups.push(group);
                } else {
                    self.attach(
                        Spot { block: site.block, node: 0, over: Vec::new() },
                        ActionKind::Forget(group),
                        span,
                    )?;
                }
            }
            _ if matches!(&claims[..], [(_, spot)] if spot.block == site.block && spot.over.is_empty()) =>
            {
                return Err(span.fault("one value is always distinct; to speak of all the rounds, put this on the `repeat` line"));
            }
            _ => self.attach(
                Spot { block: site.block, node: 0, over: Vec::new() },
                ActionKind::Forget(group),
                span,
            )?,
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
            self.attach(
                Spot { block: text.parent, node: text.node, over: Vec::new() },
                ActionKind::Balanced(var),
                span,
            )?;
        }
        Ok(())
    }

    /// `decimals` has done its work when the name was declared; this only catches a misplaced one.
    fn real(&mut self, site: &Site, item: &Term, arguments: &[Term]) -> Result<(), SpecFault> {
        let var = self.variable(&self.homes(site, item)[0], item)?;
        let wanted = self.integer(site, &arguments[arguments.len() - 1])?;
        if wanted == Expr::Const(self.model.vars[var].format.decimals().into()) {
            return Ok(());
        }
        Err(item.span.fault("`decimals` stands once, on the line that declares this name"))
    }

    fn symmetric(&mut self, site: &Site, item: &Term, span: Span) -> Result<(), SpecFault> {
        let var = self.variable(&self.homes(site, item)[0], item)?;
        let columns = self.model.vars[var].block;
        let row = &self.model.blocks[columns];
        let rows = row.parent;
        if site.header_of != Some(rows) || !matches!(row.kind, BlockKind::Array | BlockKind::Text) {
            return Err(span.fault(
                "`symmetric` stands on a `repeat`, and names the array or string that is its row",
            ));
        }
        self.require(
            Cond::Equal(row.count.clone(), self.model.blocks[rows].count.clone()),
            rows,
            span,
        )?;
        let mirror =
            Place { var, steps: vec![(rows, Expr::Index(columns)), (columns, Expr::Index(rows))] };
        let node = self.model.vars[var].node;
        let same = Cond::Equal(Expr::Var(var), Expr::At(mirror));
        self.attach(Spot { block: columns, node, over: Vec::new() }, ActionKind::Check(same), span)
    }

    fn graph(
        &mut self,
        site: &Site,
        name: &str,
        vertices: &Term,
        ends: [&Term; 2],
        flags: &[Term],
        span: Span,
    ) -> Result<(), SpecFault> {
        let misplaced = || {
            span.fault(format!("`{name}` stands on the `repeat` whose rounds are the edges, once"))
        };
        let block = site.header_of.ok_or_else(misplaced)?;
        let [(from, from_block), (to, to_block)] =
            [self.sequence(site, ends[0])?, self.sequence(site, ends[1])?];
        if from_block != block || to_block != block || self.model.blocks[block].graph.is_some() {
            return Err(misplaced());
        }
        if from == to
            || [from, to].iter().any(|&end| self.model.vars[end].format != Format::Integer)
        {
            return Err(span.fault("the ends of an edge are two different whole numbers"));
        }
        let (vertices, flags) = (self.count(site, vertices)?, graph_flags(name == "tree", flags)?);
        let (first, edges) = (flags.first_label(), self.model.blocks[block].count.clone());
        for end in [from, to].map(Expr::Var) {
            self.require(
                Cond::All(vec![
                    end.clone().at_least(first),
                    end.at_most(vertices.clone().plus(first - 1)),
                ]),
                block,
                span,
            )?;
        }
        if flags.forbids_loops() {
            self.require(Cond::Unequal(Expr::Var(from), Expr::Var(to)), block, span)?;
            self.hint(vertices.clone().at_least(2), block, span);
        }
        for limit in flags.edge_limits(&vertices, &edges) {
            self.hint(limit, site.block, span);
        }
        self.model.blocks[block].graph =
            Some(Graph { vertices, ends: [from, to], flags, clause: span });
        Ok(())
    }
}

fn graph_flags(tree: bool, words: &[Term]) -> Result<GraphFlags, SpecFault> {
    let mut flags =
        GraphFlags { simple: tree, connected: tree, acyclic: tree, ..GraphFlags::default() };
    for word in words {
        let flag = match word.name().unwrap_or_default() {
            "from0" => &mut flags.from0,
            _ if tree => return Err(word.span.fault("`from0` is the only flag of `tree`")),
            "simple" => &mut flags.simple,
            "connected" => &mut flags.connected,
            "directed" => &mut flags.directed,
            "acyclic" => &mut flags.acyclic,
            "bipartite" => &mut flags.bipartite,
            other => {
                let advice = match text::nearest(other, GRAPH_FLAGS) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => format!("the flags are {}", GRAPH_FLAGS.join(", ")),
                };
                return Err(word.span.fault(format!("this is no flag of `graph`; {advice}")));
            }
        };
        *flag = true;
    }
    Ok(flags)
}
