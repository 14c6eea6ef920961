//! What the workers need of the [`ladder`](super::ladder): which cells to run, and for how long.

use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::cases::{Cell, Fate};
use crate::spec::Held;

/// The cells of one lane and one size.
pub(super) type Row = (Held, u8);

#[derive(Clone, Debug, Default)]
pub(super) struct Gate {
    /// Each of these closes the cells that cover it: of any size, or else of its own.
    closed: Vec<(Cell, bool)>,
    /// The rows that are thinned out, with a bit for each magnitude that is still wanted.
    pub thinned: FxHashMap<Row, u128>,
    /// Hashes of inputs that the oracle did not finish.
    pub too_costly: Vec<u64>,
    pub slow: Duration,
    pub oracle_limit: Duration,
}

pub(super) fn row_of(cell: Cell) -> Row {
    (cell.held, cell.size)
}

/// Whether closing the one cell closes the other.
pub(super) fn closes((closer, with_larger_sizes): (Cell, bool), cell: Cell) -> bool {
    cell.covers(closer) && (with_larger_sizes || cell.size == closer.size)
}

impl Gate {
    pub fn close(&mut self, cell: Cell, with_larger_sizes: bool) {
        self.closed.retain(|&(other, _)| !(with_larger_sizes && other.covers(cell)));
        self.closed.push((cell, with_larger_sizes));
    }

    pub fn is_closed(&self, cell: Cell) -> bool {
        self.closed.iter().any(|&closer| closes(closer, cell))
    }

    /// What becomes of a case of this cell, if it is not to be run.
    pub fn bars(&self, cell: Cell, is_probe: bool) -> Option<Fate> {
        let is_thinned = |wanted: &u128| !is_probe && wanted >> cell.magnitude & 1 == 0;
        if self.is_closed(cell) {
            return Some(Fate::Skipped);
        }
        self.thinned.get(&row_of(cell)).is_some_and(is_thinned).then_some(Fate::Thinned)
    }

    /// Whether it is worth making a case whose magnitude is not yet known.
    pub fn wants_any_like(&self, cell: Cell, is_probe: bool) -> bool {
        !self.is_closed(cell) && (is_probe || self.thinned.get(&row_of(cell)) != Some(&0))
    }
}
