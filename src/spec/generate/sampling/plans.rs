//! Lays out a whole loop's values before its first round.

use super::edges::{Built, EdgePlan, TreeShape};
use super::motif::Motif;
use super::palette::Ranks;
use super::pattern::{Pattern, Sequence, arrange, brackets};
use super::points::{Figure, Point, extent};
use super::request::Aim;
use super::sampler::ValueSampler;
use crate::spec::arrangement::Demand;
use crate::spec::domain::Domain;
use crate::spec::expr::{Cond, Expr};
use crate::spec::generate::profile::VarRole;
use crate::spec::generate::seed::Version;
use crate::spec::generate::structures::EdgeList;
use crate::spec::graph::Graph;
use crate::spec::model::{ActionKind, BlockId, BlockKind, Model, Order, VarId};
use crate::spec::solve::Linear;
use crate::spec::source::{Cause, ValueSource, Walked};
use crate::spec::state::State;

/// What a variable would like to be in each round of its loop.
#[derive(Clone, Default)]
pub(super) struct SequencePlan {
    pub made: bool,
    /// Empty if each value is drawn as it comes.
    pub values: Vec<i128>,
    /// For a parent array, the tree's shape and width.
    pub tree: Option<(TreeShape, usize)>,
    /// This round's member of a tuple that was dealt from a [`Deck`].
    pub dealt: Option<i128>,
}

/// All the tuples of a loop that needs most of them, shuffled.
#[derive(Clone, Default)]
pub(super) struct Deck {
    domains: Vec<Domain>,
    pub cards: Vec<i128>,
}

impl ValueSampler<'_, '_> {
    /// Appends a value for each of `len` rounds, or nothing if `lazy` and they need no plan.
    pub(super) fn plan(
        &mut self,
        state: &State,
        var: VarId,
        domain: &Domain,
        len: usize,
        lazy: bool,
        out: &mut Vec<i128>,
    ) {
        let (about, order) = (&self.profile.vars[var], state.model.vars[var].order);
        let is_abscissa = &self.profile.structures.is_abscissa;
        if !self.scratch.ordinates.is_empty() && var > 0 && is_abscissa[var - 1] {
            let ordinates = self.scratch.ordinates.drain(..).take(len);
            return out.extend(ordinates.map_while(|y| domain.nearest(y)));
        }
        let pattern = self.pattern(var);
        if let Pattern::Points(figure) = pattern
            && is_abscissa[var]
        {
            return self.plan_points(state, var, domain, figure, len, out);
        }
        let taken = about.distinct.map(|group| &state.groups[group]);
        if about.balanced {
            return brackets(self.draw, pattern, len, out);
        }
        if lazy
            && matches!(pattern, Pattern::Random | Pattern::Reused)
            && order.is_none()
            && taken.is_none()
        {
            return;
        }
        let is_distinct = taken.is_some() || order.is_some_and(Order::is_strict);
        let taken_count = taken.map_or(0, |seen| seen.len());
        let domain = self.capped(
            state,
            var,
            domain,
            if is_distinct { (len + taken_count) as i128 } else { 1 },
            0,
        );
        let earlier = match pattern {
            Pattern::Echo | Pattern::Excerpt | Pattern::Reused => self.earlier(state, var),
            _ => &[],
        };
        let sequence = Sequence {
            pattern,
            palette: self.palette(var),
            ranks: Ranks::of(&domain),
            len,
            earlier,
        };
        let start = out.len();
        if is_distinct {
            sequence.build_distinct(
                self.draw,
                |value| taken.is_some_and(|seen| seen.has(value)),
                taken_count,
                out,
            );
            if pattern != Pattern::Palindrome {
                arrange(self.draw, pattern, &mut out[start..]);
            }
        } else {
            sequence.build(self.draw, out);
            self.reuse_letters(state, var, &domain, &mut out[start..]);
        }
        put_in_order(order, &mut out[start..]);
    }

    /// Appends each point's x, and keeps its y for the next variable.
    fn plan_points(
        &mut self,
        state: &State,
        x: VarId,
        domain: &Domain,
        figure: Figure,
        len: usize,
        out: &mut Vec<i128>,
    ) {
        let ys = state.steady_domain(x + 1);
        if domain.is_empty() || ys.is_empty() {
            return;
        }
        let side = len.isqrt() as i128 + 1;
        let domains =
            [(x, domain), (x + 1, &ys)].map(|(var, all)| self.capped(state, var, all, side, 0));
        let ranks = domains.each_ref().map(Ranks::of);
        let fills = self.request.aim != Aim::Mixed;
        let points = figure.build(self.draw, len, ranks.map(|axis| axis.len - 1), fills);
        let [xs, ys] = self.placed(&points, ranks);
        out.extend(xs);
        self.scratch.ordinates = ys;
    }

    /// The x and the y of each point, with the figure moved to some place that has room for it.
    pub(super) fn placed(&mut self, points: &[Point], ranks: [Ranks; 2]) -> [Vec<i128>; 2] {
        let (extent, place) = (extent(points), self.draw.below(6));
        [0, 1].map(|axis| {
            let (ranks, spare) = (ranks[axis], (ranks[axis].len - 1 - extent[axis]).max(0));
            let offset = match place {
                0 => spare,
                1 => self.draw.between(0, spare),
                _ => (ranks.zero - extent[axis] / 2).clamp(0, spare),
            };
            points.iter().map(|point| ranks.value(offset + point[axis])).collect()
        })
    }

    /// Earlier values of some variable of the same kind, `var` itself included.
    pub(super) fn earlier<'s>(&mut self, state: &'s State, var: VarId) -> &'s [i128] {
        let role = |var: VarId| self.profile.vars[var].role;
        let alike = |&other: &VarId| {
            let same_kind = role(other) == role(var)
                || (role(var) == VarRole::Value && role(other) == VarRole::Pointer);
            same_kind
                && state.model.vars[other].format == state.model.vars[var].format
                && !state.values.columns[other].is_empty()
        };
        let mut candidates = (0..state.model.vars.len()).filter(alike);
        let chosen = self.draw.index(candidates.clone().count());
        let Some(other) = candidates.nth(chosen) else { return &[] };
        let (column, block) = (&state.values.columns[other], state.model.vars[other].block);
        if !matches!(state.model.blocks[block].kind, BlockKind::Array | BlockKind::Text) {
            return column;
        }
        // One row or string, often the last, so that an excerpt can start where it does.
        let last = state.values.round_above(
            state.model,
            block,
            state.model.blocks[block].parent,
            column.len() - 1,
        );
        let owner = if self.draw.one_in(2) { last } else { self.draw.index(last + 1) };
        column.get(state.values.rounds(block, owner)).unwrap_or(column)
    }

    pub(super) fn plan_edges(&mut self, state: &State, block: BlockId, list: &EdgeList) -> Walked {
        let (graph, is_stated) = (&list.graph, state.model.blocks[block].graph.is_some());
        let mut arrangements = state.model.blocks[block].arrangements.iter();
        let reach = arrangements.find(|it| it.demand.is_about_edges()).map(|it| it.demand(state));
        let detours = match self.motif {
            Motif::Detours(detours) if list.weight.is_some() && reach.is_none() => Some(detours),
            _ => None,
        };
        let (shape, rooted) = match self.request.aim {
            _ if detours.is_some() => (TreeShape::Path, true),
            Aim::Full(shape) if is_stated || shape.tree != TreeShape::Random => (shape.tree, true),
            _ if !is_stated => return Ok(()),
            _ => (TreeShape::choose(self.draw), false),
        };
        let (smaller_first, loopless) = demands_on_ends(state.model, graph);
        let (vertices, edges) =
            (state.eval(&graph.vertices).unwrap_or(0), state.cursors[block].count as usize);
        let is_distinct = |&end: &usize| self.profile.vars[graph.ends[end]].distinct.is_some();
        let plan = EdgePlan {
            child: match reach {
                Some(Demand::Rooted { .. } | Demand::Path { directed: true, .. }) => Some(1),
                _ => (0..2).rfind(is_distinct).filter(|_| self.request.version != Version::G1),
            },
            detours,
            reach,
            flags: graph.flags,
            vertices,
            edges,
            shape,
            loopless,
            smaller_first,
            rooted,
        };
        let Some(Built { labelled, edges, vertices }) = plan.build(self.draw) else {
            return if is_stated {
                Err(self.stop(Cause::Broken(graph.clause, None)))
            } else {
                Ok(())
            };
        };
        if let (Some(detours), Some(var)) = (detours, list.weight)
            && let domain = state.steady_domain(var)
            && let Some(least) = domain.nearest(1)
        {
            let limits = [least, self.capped(state, var, &domain, 1, 0).hull().high.max(least)];
            let weights =
                edges.iter().map(|&edge| detours.weight(self.draw, vertices, edge, limits));
            self.scratch.plans[var].made = true;
            self.scratch.plans[var].values.extend(weights.filter_map(|it| domain.nearest(it)));
        }
        for (end, var) in graph.ends.into_iter().enumerate() {
            self.scratch.plans[var].made = true;
            self.scratch.plans[var].values.extend(labelled.iter().map(|edge| edge[end]));
        }
        Ok(())
    }

    /// Shuffles a deck if drawing tuples at random would often repeat one.
    pub(super) fn plan_tuples(&mut self, state: &State, block: BlockId) {
        let domains: Vec<Domain> =
            self.profile.tuples[block].iter().map(|&var| state.steady_domain(var)).collect();
        let tuples =
            domains.iter().fold(1, |product: i128, domain| product.saturating_mul(domain.len()));
        let is_tight =
            tuples <= 8 * state.cursors[block].count && state.model.blocks[block].graph.is_none();
        let cards = if is_tight { self.draw.distinct(tuples as usize, tuples) } else { Vec::new() };
        self.scratch.decks[block] = Deck { domains, cards };
    }

    pub(super) fn deal(&mut self, block: BlockId) {
        let deck = &mut self.scratch.decks[block];
        let mut card = deck.cards.pop();
        for (&var, domain) in self.profile.tuples[block].iter().zip(&deck.domains) {
            self.scratch.plans[var].dealt = card.map(|card| domain.nth(card % domain.len()));
            card = card.map(|card| card / domain.len());
        }
    }
}

pub(super) fn put_in_order(order: Option<Order>, values: &mut [i128]) {
    match order {
        Some(order) if order.falls() => values.sort_unstable_by(|a, b| b.cmp(a)),
        Some(_) => values.sort_unstable(),
        None => {}
    }
}

/// Whether other clauses put the smaller end of an edge first or last, and whether they forbid loops.
fn demands_on_ends(model: &Model, graph: &Graph) -> (Option<bool>, bool) {
    let [from, to] = graph.ends.map(Expr::Var);
    let (mut smaller_first, mut loopless) = (None, false);
    for action in model.actions_of(graph.ends[0].max(graph.ends[1])) {
        let ActionKind::Check(cond @ (Cond::AtMost(a, b) | Cond::Unequal(a, b))) = &action.kind
        else {
            continue;
        };
        let excess = Linear::of(&a.clone().minus(b.clone()));
        if excess.terms.len() == 2 && excess.coefficient(&from) * excess.coefficient(&to) == -1 {
            match (cond, excess.constant) {
                (Cond::AtMost(..), 0 | 1) => smaller_first = Some(excess.coefficient(&from) > 0),
                (Cond::Unequal(..), 0) => loopless = true,
                _ => {}
            }
            loopless |= excess.constant > 0;
        }
    }
    (smaller_first, loopless)
}
