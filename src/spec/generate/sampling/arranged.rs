//! Lays out the values of an arrangement before its first loop starts.

use super::edges::TreeShape;
use super::palette::Ranks;
use super::pattern::{Pattern, Sequence, arrange};
use super::points::Figure;
use super::polygons::convex_polygon;
use super::request::Aim;
use super::sampler::ValueSampler;
use crate::spec::analysis::Rule;
use crate::spec::arrangement::{Arrangement, Demand, column, with_frequencies};
use crate::spec::domain::{Domain, Range};
use crate::spec::expr::{Cond, Expr, Formula, INFINITY};
use crate::spec::generate::structures::Parents;
use crate::spec::model::{ActionKind, BlockId, VarId};
use crate::spec::source::{Cause, ValueSource, Walked};
use crate::spec::state::State;

/// How many later values may take the place of one that another clause refuses.
const SWAPS: usize = 64;

impl ValueSampler<'_, '_> {
    pub(super) fn plan_arrangements(&mut self, state: &State, block: BlockId) -> Walked {
        let (model, len) = (state.model, state.cursors[block].count as usize);
        let starts_here =
            |it: &&Arrangement| it.first_loop(model) == block && !it.demand.is_about_edges();
        for arrangement in model.arrangements().filter(starts_here).filter(|_| len > 0) {
            let [first, second] = arrangement.columns;
            let both = |[firsts, seconds]: [Vec<i128>; 2]| vec![(first, firsts), (second, seconds)];
            let only = |values| vec![(second, values)];
            let planned = match arrangement.demand(state) {
                Demand::Rearranged => {
                    Some(only(self.reordered(state, second, column(state, first).to_vec())))
                }
                Demand::Frequency { least, most } => {
                    self.repeated(state, second, len, [least, most]).map(only)
                }
                Demand::Disjoint { overhang } => {
                    self.segments(state, arrangement, len, overhang).map(both)
                }
                Demand::Convex { clockwise } => {
                    self.polygon(state, arrangement.columns, len, clockwise).map(both)
                }
                Demand::Parents { vertices, first_label } => {
                    self.parent_array(state, second, len, vertices, first_label).map(only)
                }
                _ => continue,
            };
            for (var, values) in
                planned.ok_or_else(|| self.stop(Cause::Broken(arrangement.clause, None)))?
            {
                self.scratch.arranged[var] = values;
            }
        }
        Ok(())
    }

    /// This round's value of an arranged variable, if the other clauses allow it or a later one.
    pub(super) fn arranged(&mut self, state: &State, var: VarId, domain: &Domain) -> Option<i128> {
        let block = state.model.vars[var].block;
        let rest =
            self.scratch.arranged[var].get_mut(state.index(block)..).filter(|it| !it.is_empty())?;
        let is_free =
            |it: &Arrangement| matches!(it.demand, Demand::Rearranged | Demand::Frequency { .. });
        if !domain.contains(rest[0]) && state.model.blocks[block].arrangements.iter().all(is_free) {
            let other = (0..SWAPS)
                .map(|_| self.draw.index(rest.len()))
                .find(|&at| domain.contains(rest[at]))?;
            rest.swap(0, other);
        }
        Some(rest[0]).filter(|&value| domain.contains(value))
    }

    fn reordered(&mut self, state: &State, var: VarId, mut values: Vec<i128>) -> Vec<i128> {
        let (pattern, len) = (self.pattern(var), values.len());
        match pattern {
            // Nearly as they were.
            Pattern::Echo | Pattern::Excerpt | Pattern::AllEqual | Pattern::OddOneOut
                if len > 0 =>
            {
                values.swap(self.draw.index(len), self.draw.index(len))
            }
            Pattern::Cycle | Pattern::Periodic => values.rotate_left(self.draw.index(len)),
            Pattern::Palindrome => values.reverse(),
            _ => {
                self.draw.shuffle(&mut values);
                arrange(self.draw, pattern, &mut values);
            }
        }
        super::plans::put_in_order(state.model.vars[var].order, &mut values);
        values
    }

    fn repeated(
        &mut self,
        state: &State,
        var: VarId,
        len: usize,
        limits: [i128; 2],
    ) -> Option<Vec<i128>> {
        let domain = Some(state.steady_domain(var)).filter(|it| !it.is_empty())?;
        let mut wanted = Vec::new();
        self.plan(state, var, &domain, len, false, &mut wanted);
        let mut values = with_frequencies(&wanted, len, limits, &domain)?;
        if values == wanted {
            return Some(values);
        }
        // Mending leaves the repeats at the end.
        self.draw.shuffle(&mut values);
        Some(self.reordered(state, var, values))
    }

    /// Packs the narrowest segments side by side, and shares out the room that is left.
    fn segments(
        &mut self,
        state: &State,
        arrangement: &Arrangement,
        len: usize,
        overhang: i128,
    ) -> Option<[Vec<i128>; 2]> {
        let [l, r] = arrangement.columns;
        let known = |limits: Vec<Expr>| limits.into_iter().filter_map(|it| state.eval(&it).ok());
        let [narrowest, widest] = arrangement.widths(state.model, state.analysis).map(known);
        let (narrowest, widest) =
            (narrowest.fold(-overhang, i128::max), widest.fold(INFINITY, i128::min));
        let stride = narrowest + overhang + 1;
        let needed = stride.checked_mul(len as i128)? - overhang - 1;
        let line =
            Range::new(state.steady_domain(l).hull().low, state.steady_domain(r).hull().high);
        if line.high - line.low < needed {
            return None;
        }
        let line = self
            .capped(state, l, &line.into(), needed.saturating_mul(2).min(INFINITY) + 1, 0)
            .hull();
        let starts = Domain::from(Range::new(line.low, line.high - needed));
        let sequence = Sequence {
            pattern: Pattern::Random,
            palette: self.palette(l),
            ranks: Ranks::of(&starts),
            len: 2 * len,
            earlier: &[],
        };
        let mut cuts = Vec::new();
        sequence.build(self.draw, &mut cuts);
        cuts.sort_unstable();

        let mut order = Vec::from_iter(0..len as i128);
        let pattern = self.pattern(l);
        self.draw.shuffle(&mut order);
        if pattern != Pattern::Palindrome {
            arrange(self.draw, pattern, &mut order);
        }
        let looks_back = |var: VarId| {
            let own = state.model.vars[var].block;
            let mut limits = state.analysis.vars[var].lower_limits();
            limits.any(|limit| {
                limit.has(|it| matches!(it, Expr::At(place) if place.step(own).is_some()))
            })
        };
        if looks_back(l) || looks_back(r) {
            order.sort_unstable();
        }
        super::plans::put_in_order(
            state.model.vars[l].order.or(state.model.vars[r].order),
            &mut order,
        );
        let ends = order.into_iter().map(|at| {
            let [start, end] = [0, 1].map(|side| cuts[2 * at as usize + side] + at * stride);
            (start, (end + narrowest).min(start + widest))
        });
        let (starts, ends) = ends.unzip();
        Some([starts, ends])
    }

    fn polygon(
        &mut self,
        state: &State,
        columns: [VarId; 2],
        len: usize,
        clockwise: bool,
    ) -> Option<[Vec<i128>; 2]> {
        let side = (len * len.isqrt()) as i128 + 2;
        let domains =
            columns.map(|var| self.capped(state, var, &state.steady_domain(var), side, 0));
        let ranks = domains.each_ref().map(Ranks::of);
        let figure = match self.pattern(columns[0]) {
            Pattern::Points(figure) => figure,
            _ => {
                self.draw.pick(&[Figure::Convex, Figure::Convex, Figure::Lopsided, Figure::Circle])
            }
        };
        let fills = self.request.aim != Aim::Mixed || self.draw.one_in(2);
        let mut points =
            convex_polygon(self.draw, figure, len, ranks.map(|axis| axis.len - 1), fills)?;
        points.rotate_left(self.draw.index(len));
        if clockwise {
            points.reverse();
        }
        Some(self.placed(&points, ranks))
    }

    fn parent_array(
        &mut self,
        state: &State,
        var: VarId,
        len: usize,
        vertices: i128,
        first_label: i128,
    ) -> Option<Vec<i128>> {
        let shape = match self.request.aim {
            Aim::Full(shape) => shape.tree,
            _ => TreeShape::choose(self.draw),
        };
        let (n, width) = (vertices as usize, 2 + self.draw.index(3));
        // The root is the first vertex, unless it has an element too.
        let (mut labels, skipped) = (Vec::from_iter(0..n), n - len);
        // `p != i` looks like a limit by the index too, and puts the labels in no order.
        let is_ordered = state.model.actions_of(var).iter().any(|action| {
            matches!(&action.kind, ActionKind::Check(cond) if !matches!(cond, Cond::Unequal(..)) && cond.has(|it| matches!(it, Expr::Index(_))))
        }) || !state.analysis.vars[var].varying.iter().all(|rule| matches!(rule, Rule::Any(_)));
        match self.profile.structures.parents[var].filter(|_| is_ordered) {
            Some(Parents::After) => labels[skipped..].reverse(),
            None if !self.draw.one_in(4) => self.draw.shuffle(&mut labels[skipped..]),
            _ => {}
        }
        let mut parents = vec![0; n];
        if skipped == 0 {
            let mut marks = state.steady_domain(var);
            marks.keep_any(&[
                Range::new(-INFINITY, first_label - 1),
                Range::new(first_label + vertices, INFINITY),
            ]);
            let root = named_root(state, var, &marks)
                .and_then(|root| labels.iter().position(|&it| it == root));
            labels.swap(0, root.unwrap_or(0));
            parents[labels[0]] = marks.nearest(0)?;
        }
        for vertex in 1..n {
            parents[labels[vertex]] =
                labels[shape.parent(self.draw, vertex, n, width)] as i128 + first_label;
        }
        Some(parents.split_off(skipped))
    }
}

/// The place of a parent array that a clause such as `p[1] == 0` gives a root's mark.
fn named_root(state: &State, var: VarId, marks: &Domain) -> Option<usize> {
    state.analysis.vars[var].varying.iter().find_map(|rule| {
        let Rule::Any(options) = rule else { return None };
        let [elsewhere, there] = &options[..] else { return None };
        let [Rule::Given(Cond::Unequal(Expr::Index(_), place))] = &elsewhere[..] else {
            return None;
        };
        let mut allowed = marks.clone();
        state.narrow(&mut allowed, there);
        state.eval(place).ok().filter(|_| !allowed.is_empty())?.try_into().ok()
    })
}
