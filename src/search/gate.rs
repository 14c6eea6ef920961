//! What the workers need of the [`ladder`](super::ladder): which cells to run, and for how long.

use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::cases::{Cell, Fate};
use crate::judge::Rules;
use crate::spec::Held;

/// The cells of one lane and one size.
pub(super) type Row = (Held, u8);

#[derive(Clone, Debug, Default)]
pub(super) struct Gate {
    /// Each of these closes the cells that cover it: of any size, or else of its own.
    closed: Vec<(Cell, bool)>,
    /// The cells that cover any of these are put off, unless they are known to be cheap.
    costly: Vec<Cell>,
    /// A bit for each magnitude that is.
    cheap: FxHashMap<Row, u128>,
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

    pub fn has_closed_any(&self) -> bool {
        !self.closed.is_empty()
    }

    pub fn is_thinning(&self) -> bool {
        !self.costly.is_empty()
    }

    pub fn is_closed(&self, cell: Cell) -> bool {
        self.closed.iter().any(|&closer| closes(closer, cell))
    }

    pub fn rules<'a>(&self, open: &'a [bool], keep_going: bool) -> Rules<'a> {
        Rules {
            open,
            ignored: &[],
            patience: Duration::MAX,
            keep_going,
            slow_oracle: self.slow,
            oracle_limit: self.oracle_limit,
            has_turned_slow: self.has_closed_any(),
        }
    }

    /// Puts off the cells that are said to be costly, and the untried ones that cover them.
    pub fn thin_out(&mut self, tried: Vec<(Cell, bool)>) {
        self.costly.clear();
        self.cheap.clear();
        for (mut cell, is_costly) in tried {
            if !is_costly {
                *self.cheap.entry(row_of(cell)).or_default() |= 1 << cell.magnitude;
                continue;
            }
            // Its values may be the cause, and then a smaller size is no help.
            cell.size = if cell.magnitude > 0 { 0 } else { cell.size };
            if !self.covers_a_costly(cell) {
                self.costly.retain(|other| !other.covers(cell));
                self.costly.push(cell);
            }
        }
    }

    /// What becomes of a case of this cell, if it is not to be run.
    pub fn bars(&self, cell: Cell, is_probe: bool) -> Option<Fate> {
        if self.is_closed(cell) {
            return Some(Fate::Skipped);
        }
        let is_thinned = !is_probe
            && self.covers_a_costly(cell)
            && self.cheap_in(cell) >> cell.magnitude & 1 == 0;
        is_thinned.then_some(Fate::Thinned)
    }

    /// Whether it is worth making a case whose magnitude is not yet known.
    pub fn wants_any_like(&self, cell: Cell, is_probe: bool) -> bool {
        !self.is_closed(cell)
            && (is_probe || !self.covers_a_costly(cell) || self.cheap_in(cell) != 0)
    }

    fn covers_a_costly(&self, cell: Cell) -> bool {
        self.costly.iter().any(|&costly| cell.covers(costly))
    }

    fn cheap_in(&self, cell: Cell) -> u128 {
        self.cheap.get(&row_of(cell)).copied().unwrap_or(0)
    }
}
