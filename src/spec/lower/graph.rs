//! `tree` and `graph` of a list of edges.

use super::{Lowering, Site};
use crate::spec::arrangement::Demand;
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr};
use crate::spec::graph::{Graph, GraphFlags};
use crate::spec::model::Format;
use crate::spec::syntax::{Operator, Term, TermKind};
use crate::text;

#[rustfmt::skip]
const GRAPH_FLAGS: [&str; 10] = [
    "simple", "connected", "directed", "acyclic", "bipartite", "from0",
    "strongly_connected", "rooted", "root(1)", "path(1, n)",
];

impl Lowering<'_> {
    pub(super) fn graph(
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
        let (reaches, flags): (Vec<_>, Vec<_>) = flags.iter().partition(|flag| is_reach(flag));
        let (vertices, mut flags) =
            (self.count(site, vertices)?, graph_flags(name == "tree", &flags)?);
        if let [_, second, ..] = reaches[..] {
            return Err(second
                .span
                .fault("a graph takes one of `strongly_connected`, `rooted`, `root` and `path`"));
        }
        if let [reach] = reaches[..] {
            let edges = self.model.blocks[block].count.clone();
            let demand =
                self.reach(site, reach, name == "tree", &mut flags, [&vertices, &edges])?;
            self.arrange(demand, [from, to], span);
        }
        let (first, edges) = (flags.first_label(), self.model.blocks[block].count.clone());
        for end in [from, to].map(Expr::Var) {
            self.require(end.between(first, vertices.clone().plus(first - 1)), block, span)?;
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

    /// What a flag says about the vertices that can be reached, and the other flags that it implies.
    fn reach(
        &mut self,
        site: &Site,
        flag: &Term,
        is_tree: bool,
        flags: &mut GraphFlags,
        [vertices, edges]: [&Expr; 2],
    ) -> Result<Demand<Expr>, SpecFault> {
        let (span, first) = (flag.span, flags.first_label());
        let mut named = Vec::new();
        for term in flag.children() {
            let vertex = self.count(site, term)?;
            self.require(
                vertex.clone().between(first, vertices.clone().plus(first - 1)),
                site.block,
                span,
            )?;
            named.push(vertex);
        }
        let is_strong = flag.name() == Some("strongly_connected");
        if flags.bipartite || (is_strong && flags.acyclic) {
            let other = if flags.bipartite {
                "bipartite"
            } else if is_tree {
                "tree"
            } else {
                "acyclic"
            };
            return Err(span.fault(format!("this does not go with `{other}`")));
        }
        if flag.arguments_of("path").is_some() {
            let [start, end] = named.try_into().map_err(|_| span.fault("write `path(s, t)`"))?;
            let some_edge =
                vec![Cond::Equal(start.clone(), end.clone()), edges.clone().at_least(1)];
            self.hint(Cond::Any(some_edge), site.block, span);
            return Ok(Demand::Path { ends: [start, end], directed: flags.directed });
        }
        // A tree stays one when its edges are taken without their direction.
        flags.directed |= !is_tree;
        flags.connected = true;
        let vertices = vertices.clone();
        match &named[..] {
            [] if is_strong => {
                let fewest =
                    vertices.clone().with(Operator::Min, vertices.clone().times(2).minus(2));
                self.hint(edges.clone().at_least(fewest), site.block, span);
                Ok(Demand::Strong { vertices })
            }
            [] | [_] => Ok(Demand::Rooted { vertices, root: named.pop() }),
            _ => Err(span.fault("write `root(r)`, with one vertex")),
        }
    }
}

fn is_reach(flag: &Term) -> bool {
    match &flag.kind {
        TermKind::Name(name) => ["strongly_connected", "rooted"].contains(&&**name),
        TermKind::Call(name, _) => ["root", "path"].contains(&&**name),
        _ => false,
    }
}

fn graph_flags(tree: bool, words: &[&Term]) -> Result<GraphFlags, SpecFault> {
    let mut flags =
        GraphFlags { simple: tree, connected: tree, acyclic: tree, ..GraphFlags::default() };
    for word in words {
        let flag = match word.name().unwrap_or_default() {
            "from0" => &mut flags.from0,
            _ if tree => {
                return Err(word
                    .span
                    .fault("the flags of `tree` are `from0`, `rooted` and `root(r)`"));
            }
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
