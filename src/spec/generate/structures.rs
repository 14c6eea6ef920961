//! What a spec's sequences may stand for, though no clause says so: points, intervals, parents and edges.
//!
//! These are guesses. A wrong one costs some cases, and never makes an invalid one.

use super::profile::{VarProfile, VarRole};
use crate::spec::analysis::{Analysis, Rule};
use crate::spec::expr::{Expr, Formula};
use crate::spec::graph::{Graph, GraphFlags};
use crate::spec::model::{BlockId, BlockKind, Format, Model, VarId};
use crate::spec::solve::Linear;

/// Where the vertices are from which an element of a parent array chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Parents {
    Before,
    After,
}

/// The edges that a loop lists.
#[derive(Debug)]
pub(super) struct EdgeList {
    pub graph: Graph,
    /// Only in a graph that can have cycles of any length, and so a choice of paths.
    pub weight: Option<VarId>,
}

#[derive(Debug)]
pub(super) struct Structures {
    /// For each variable, whether it is an x, and the next variable its y.
    pub is_abscissa: Vec<bool>,
    /// Whether it ends an interval that the variable before it begins.
    pub is_upper_end: Vec<bool>,
    pub parents: Vec<Option<Parents>>,
    /// For each loop.
    pub edges: Vec<Option<EdgeList>>,
    pub has_points: bool,
    pub has_weights: bool,
    pub has_sequences: bool,
}

impl Structures {
    pub fn of(model: &Model, analysis: &Analysis, vars: &[VarProfile]) -> Self {
        let guesser = Guesser { model, analysis, vars };
        let edges: Vec<_> = (0..model.blocks.len()).map(|block| guesser.edges(block)).collect();
        let is_abscissa = guesser.abscissas();
        Self {
            has_points: is_abscissa.contains(&true),
            has_weights: edges.iter().flatten().any(|list| list.weight.is_some()),
            has_sequences: vars.iter().any(|var| var.sequence.is_some()),
            parents: (0..vars.len()).map(|var| guesser.parents(var)).collect(),
            is_upper_end: (0..vars.len()).map(|var| guesser.is_upper_end(var)).collect(),
            is_abscissa,
            edges,
        }
    }
}

fn reads(limit: &Expr, wanted: VarId) -> bool {
    limit.has(|expr: &Expr| match expr {
        Expr::Var(var) => *var == wanted,
        Expr::At(place) => place.var == wanted,
        _ => false,
    })
}

struct Guesser<'a> {
    model: &'a Model,
    analysis: &'a Analysis,
    vars: &'a [VarProfile],
}

impl Guesser<'_> {
    /// A number in a sequence that may take any of its values in any round.
    fn is_loose(&self, var: VarId) -> bool {
        let (about, declared) = (&self.vars[var], &self.model.vars[var]);
        let graph = self.model.blocks[declared.block].graph.as_ref();
        matches!(about.role, VarRole::Value | VarRole::Pointer)
            && about.sequence.is_some()
            && about.distinct.is_none()
            && declared.order.is_none()
            && graph.is_none_or(|graph| !graph.ends.contains(&var))
            && self.analysis.range(var).low < self.analysis.range(var).high
    }

    /// Two loose numbers side by side, or in two arrays of one length.
    fn has_neighbour(&self, x: VarId) -> bool {
        let y = x + 1;
        if y >= self.vars.len() || !self.is_loose(x) || !self.is_loose(y) {
            return false;
        }
        let [first, second] = [x, y].map(|var| &self.model.blocks[self.model.vars[var].block]);
        let are_parallel = [first.kind, second.kind] == [BlockKind::Array; 2]
            && (first.parent, &first.count) == (second.parent, &second.count);
        self.model.vars[x].block == self.model.vars[y].block || are_parallel
    }

    /// Neighbours with no order between them.
    fn is_pair(&self, x: VarId) -> bool {
        self.has_neighbour(x) && {
            let solved = &self.analysis.vars[x + 1];
            !solved.upper_limits().chain(solved.lower_limits()).any(|limit| reads(limit, x))
        }
    }

    fn is_upper_end(&self, var: VarId) -> bool {
        let mut limits = self.analysis.vars[var].lower_limits();
        var > 0 && self.has_neighbour(var - 1) && limits.any(|limit| reads(limit, var - 1))
    }

    /// Neighbours with one range pair off first, as the last two of `id x y` do.
    fn abscissas(&self) -> Vec<bool> {
        let mut is_abscissa = vec![false; self.vars.len()];
        for must_match in [true, false] {
            for x in (0..self.vars.len()).filter(|&x| self.is_pair(x)) {
                let is_taken = is_abscissa[x.saturating_sub(1)..=x + 1].contains(&true);
                let matches = self.analysis.range(x) == self.analysis.range(x + 1);
                let fits = self.vars[x].role == self.vars[x + 1].role && (matches || !must_match);
                is_abscissa[x] |= fits && !is_taken;
            }
        }
        is_abscissa
    }

    fn parents(&self, var: VarId) -> Option<Parents> {
        fn side(rules: &[Rule], index: &Expr) -> Option<Parents> {
            let follows = |limit| Linear::of(limit).coefficient(index) == 1;
            rules.iter().find_map(|rule| match rule {
                Rule::AtMost(limit) if follows(limit) => Some(Parents::Before),
                Rule::AtLeast(limit) if follows(limit) => Some(Parents::After),
                Rule::Any(options) => options.iter().find_map(|option| side(option, index)),
                _ => None,
            })
        }
        let block = self.vars[var].sequence.filter(|_| self.is_loose(var))?;
        side(&self.analysis.vars[var].varying, &Expr::Index(block))
    }

    fn edges(&self, block: BlockId) -> Option<EdgeList> {
        let graph = self.model.blocks[block].graph.clone().or_else(|| self.unstated(block))?;
        let mut others = self.model.vars_in(block).filter(|var| !graph.ends.contains(var));
        let has_choice = !graph.flags.is_forest() && !graph.flags.bipartite;
        let weight = others.find(|&var| has_choice && self.is_loose(var));
        Some(EdgeList { graph, weight })
    }

    /// Lines that start with two indices up to one number, in either order, are often edges.
    fn unstated(&self, block: BlockId) -> Option<Graph> {
        let layout = &self.model.blocks[block];
        let from = self.model.vars_in(block).next().filter(|&from| self.is_pair(from))?;
        let first_label = self.analysis.range(from).low;
        let vertices = |var: VarId| {
            let declared = &self.model.vars[var];
            let is_index = self.vars[var].role == VarRole::Pointer
                && (declared.block, &declared.format) == (block, &Format::Integer)
                && self.analysis.range(var).low == first_label;
            self.analysis.vars[var].upper_limits().filter(|_| is_index).find_map(|limit| {
                let limit = Linear::of(limit);
                let (count, shift) = limit.as_shifted()?;
                let fits = matches!(count, Expr::Var(_)) && self.model.precedes(count, block);
                (fits && shift == first_label - 1).then(|| count.clone())
            })
        };
        let vertices = vertices(from).filter(|count| Some(count) == vertices(from + 1).as_ref())?;
        let flags = GraphFlags { from0: first_label == 0, ..GraphFlags::default() };
        (layout.kind == BlockKind::Repeat && matches!(first_label, 0 | 1)).then_some(Graph {
            vertices,
            ends: [from, from + 1],
            flags,
            clause: layout.span,
        })
    }
}
