//! What a clause demands of whole sequences, where no comparison of single values can say it.

mod flaws;
mod mend;

pub(crate) use flaws::{Arcs, polygon_flaw};
pub(crate) use mend::with_frequencies;

use super::analysis::Analysis;
use super::error::Span;
use super::expr::Expr;
use super::model::{BlockId, Model, VarId};
use super::solve::Linear;
use super::state::State;

/// It belongs to the last loop of its columns, and is checked with that.
#[derive(Clone, Debug)]
pub(crate) struct Arrangement {
    pub demand: Demand<Expr>,
    /// Where the demand is about one column, this is it twice.
    pub columns: [VarId; 2],
    pub clause: Span,
}

/// Its numbers are known before its loops start.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Demand<N = i128> {
    /// The second column holds the values of the first.
    Rearranged,
    /// Of each value that occurs.
    Frequency {
        least: N,
        most: N,
    },
    /// No two of the segments from `l` to `r + overhang` share a point.
    Disjoint {
        overhang: i128,
    },
    Convex {
        clockwise: bool,
    },
    /// The parents of all the vertices, or of all but the first, which is then the root.
    Parents {
        vertices: N,
        first_label: i128,
    },
    /// The columns are edges, as they are from here on.
    Strong {
        vertices: N,
    },
    /// Every vertex can be reached from this one, or from some one.
    Rooted {
        vertices: N,
        root: Option<N>,
    },
    Path {
        ends: [N; 2],
        directed: bool,
    },
}

impl Demand<Expr> {
    pub fn evaluated(&self, mut eval: impl FnMut(&Expr) -> i128) -> Demand {
        use Demand::*;
        match self {
            Rearranged => Rearranged,
            Frequency { least, most } => Frequency { least: eval(least), most: eval(most) },
            &Disjoint { overhang } => Disjoint { overhang },
            &Convex { clockwise } => Convex { clockwise },
            Parents { vertices, first_label } => {
                Parents { vertices: eval(vertices), first_label: *first_label }
            }
            Strong { vertices } => Strong { vertices: eval(vertices) },
            Rooted { vertices, root } => {
                Rooted { vertices: eval(vertices), root: root.as_ref().map(eval) }
            }
            Path { ends, directed } => {
                Path { ends: ends.each_ref().map(eval), directed: *directed }
            }
        }
    }

    pub fn is_about_edges(&self) -> bool {
        matches!(self, Demand::Strong { .. } | Demand::Rooted { .. } | Demand::Path { .. })
    }
}

impl Arrangement {
    pub fn demand(&self, state: &State) -> Demand {
        self.demand.evaluated(|number| state.eval(number).unwrap_or(0))
    }

    /// Its columns and its numbers.
    pub fn operands(&self) -> Vec<Expr> {
        let mut operands = self.columns.map(Expr::Var).to_vec();
        self.demand.evaluated(|number| {
            operands.push(number.clone());
            0
        });
        operands
    }

    /// The loop before which its values can be laid out.
    pub fn first_loop(&self, model: &Model) -> BlockId {
        let [first, second] = self.columns.map(|var| model.vars[var].block);
        if let Demand::Rearranged = self.demand { second } else { first.min(second) }
    }

    /// What is wrong with the columns so far. `whole` says that no more rounds will come.
    pub fn flaw(&self, state: &State, whole: bool) -> Option<String> {
        let count = state.cursors[state.model.vars[self.columns[0]].block].count;
        self.demand(state).flaw(self.columns.map(|var| column(state, var)), count, whole)
    }

    /// The lower and the upper limits of `r - l`, for segments.
    pub fn widths(&self, model: &Model, analysis: &Analysis) -> [Vec<Expr>; 2] {
        let [l, r] = self.columns;
        let in_step = [(model.vars[l].block, Expr::Index(model.vars[r].block))];
        let width = |limit: &Expr| {
            let limit = Linear::of(limit);
            let (start, _) = limit.terms.iter().find(|(atom, factor)| match atom {
                Expr::Var(var) => (*var, *factor) == (l, 1),
                Expr::At(place) => (place.var, *factor) == (l, 1) && place.steps == in_step,
                _ => false,
            })?;
            let width = limit.clone().without(start).into_expr();
            model.precedes(&width, self.first_loop(model)).then_some(width)
        };
        let solved = &analysis.vars[r];
        [
            solved.lower_limits().filter_map(width).collect(),
            solved.upper_limits().filter_map(width).collect(),
        ]
    }
}

/// A variable's values in the latest run of its loop.
pub(crate) fn column<'s>(state: &'s State, var: VarId) -> &'s [i128] {
    let block = state.model.vars[var].block;
    let owner = state.cursors[state.model.blocks[block].parent].round;
    &state.values.columns[var][state.values.rounds(block, owner)]
}

impl Model {
    pub fn arrangements(&self) -> impl Iterator<Item = &Arrangement> {
        self.blocks.iter().flat_map(|block| &block.arrangements)
    }
}
