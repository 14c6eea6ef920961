//! Which sizes are worth running. Timing decides only what is skipped, never what a case is.
//!
//! Cases fall into cells by what they hold down, by size, and by the magnitude of their other
//! values. Where the oracle turns slow, that cell is closed for good, with all that go at least as
//! far in every way. But one slow input closes nothing, and slow inputs of one size close no other
//! size: the oracle may hang on just those. Cells that are merely costly are thinned out.

#[cfg(test)]
mod tests;
mod tiers;

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::gate::{Gate, Row, closes, row_of};
use crate::cases::{CaseResult, Cell, Fate, Traits};
use crate::spec::Held;
use crate::store::Frontier;
use tiers::{COSTLIEST, Tiers};

/// The oracle is stopped at this many times the slow mark: at first, and once it has turned slow.
const SOFT_LIMIT_FACTORS: [u32; 2] = [5, 2];
/// With this many fast cases for each slow one, the slow one was bad luck.
const FAST_FOR_EACH_SLOW: u64 = 32;
const FAST_AROUND_AN_OUTLIER: u64 = 8;
const MOST_REMEMBERED: usize = 32;

#[derive(Clone, Copy, Default)]
struct Stats {
    fast: u64,
    slow: u64,
    nanos: u64,
    /// Of the fast cases.
    largest: u64,
}

/// What is known of the oracle in one lane.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub held: Held,
    /// The largest on which it was quick.
    pub size: u64,
    /// The rung that values must keep to at half of that size, if any.
    pub magnitude: Option<usize>,
    pub has_turned_slow: bool,
}

pub(super) struct Ladder {
    traits: Traits,
    hard_limit: Duration,
    frontier: Frontier,
    /// By magnitude.
    rows: FxHashMap<Row, Vec<Stats>>,
    /// The size and the hash of the first few on which the oracle was slow.
    slow_inputs: Vec<(u8, u64)>,
    tiers: Tiers,
    gate: Gate,
}

impl Ladder {
    pub fn new(traits: Traits, hard_limit: Duration, frontier: Frontier) -> Self {
        let mut gate = Gate::default();
        (gate.slow, gate.oracle_limit) = (hard_limit, hard_limit);
        frontier.closed.iter().for_each(|&cell| gate.close(cell, true));
        frontier.closed_in_size.iter().for_each(|&cell| gate.close(cell, false));
        let mut ladder = Self {
            traits,
            hard_limit,
            frontier,
            rows: FxHashMap::default(),
            slow_inputs: Vec::new(),
            tiers: Tiers::default(),
            gate,
        };
        ladder.update(Duration::ZERO, None);
        ladder
    }

    pub fn gate(&self) -> &Gate {
        &self.gate
    }

    pub fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    /// Notes how the case of an index went. Says whether that closed all that is larger.
    pub fn record(&mut self, index: u64, result: &CaseResult) -> bool {
        let CaseResult { cell, nanos, is_slow, hash, size, .. } = *result;
        self.tiers.note_cost(nanos);
        // An input that will not run again must not make its cell look costly.
        let is_remembered = self.slow_inputs.len() < MOST_REMEMBERED;
        let is_last_run = is_remembered && result.fate == Fate::TooCostly;
        // Nor must the first that it hangs on, which may have had its whole limit, starve the others.
        if !is_last_run || self.gate.has_closed_any() {
            self.tiers.charge(nanos);
        }
        let stats = self.stats(cell);
        stats.nanos += if is_last_run { 0 } else { nanos };
        if !is_slow {
            (stats.fast, stats.largest) = (stats.fast + 1, stats.largest.max(size));
            return false;
        }
        stats.slow += 1;
        let slow = stats.slow;
        if self.traits.slow_oracle.is_none() {
            return false;
        }
        let others = || self.slow_inputs.iter().filter(|(_, other)| *other != hash);
        let spans_sizes =
            others().any(|(size, _)| *size != cell.size) || !self.frontier.closed.is_empty();
        let closes = (spans_sizes || others().next().is_some())
            && self.sum((cell, spans_sizes), |it| it.fast) < FAST_FOR_EACH_SLOW * slow;
        if is_remembered {
            self.slow_inputs.push((cell.size, hash));
            self.gate.too_costly.extend(is_last_run.then_some(hash));
        }
        if closes {
            let Frontier { closed, closed_in_size, closers, .. } = &mut self.frontier;
            if spans_sizes { closed } else { closed_in_size }.push(cell);
            closers.push((cell, index));
            self.gate.close(cell, spans_sizes);
        }
        // A spec without sizes has only its values to be larger in.
        closes && (spans_sizes || size == 0)
    }

    /// Whether the oracle was quick on nearly all cases that are as large as this cell's.
    pub fn is_outlier(&self, cell: Cell) -> bool {
        let sum = |count| self.sum((cell, true), count);
        sum(|it| it.fast) >= FAST_AROUND_AN_OUTLIER * sum(|it| it.slow)
    }

    /// Whether, with nothing held, the largest values are closed at every size that has been tried.
    pub fn has_closed_the_largest_values(&self) -> bool {
        let mut main = self.cells().filter(|(cell, _)| cell.held.is_none());
        main.all(|(cell, _)| self.gate.is_closed(Cell { magnitude: u8::MAX, ..cell }))
    }

    /// The largest size on which the oracle was quick in these lanes, since the run was last resumed.
    pub fn largest_in(&self, lanes: impl Fn(Held) -> bool) -> u64 {
        let cells = self.cells().filter(|(cell, _)| lanes(cell.held));
        cells.map(|(_, stats)| stats.largest).max().unwrap_or(0)
    }

    /// How far the oracle has been quick in a lane.
    pub fn edge(&self, held: Held) -> Edge {
        let size = self.largest_in(|lane| lane == held).max(1);
        let cell = |magnitude| Cell { magnitude, held, ..Cell::of_size(size / 2) };
        let closed = (0..u8::MAX).find(|&magnitude| self.gate.is_closed(cell(magnitude)));
        Edge {
            held,
            size,
            magnitude: closed.map(|closed| closed.saturating_sub(1).into()),
            has_turned_slow: self.frontier.closers.iter().any(|(it, _)| it.held.includes(held)),
        }
    }

    /// Takes in a worker's time and the oracle's least in it, and brings the gate up to date.
    pub fn update(&mut self, worked: Duration, oracle_least: Option<Duration>) {
        self.tiers.share_out(worked);
        self.frontier.least = self.frontier.least.into_iter().chain(oracle_least).min();
        if let Some((least, base)) = self.frontier.least.zip(self.traits.slow_oracle) {
            self.gate.slow = base + 2 * least;
            let factor = SOFT_LIMIT_FACTORS[usize::from(self.gate.has_closed_any())];
            self.gate.oracle_limit = self.hard_limit.min(self.gate.slow * factor);
        }
        self.thin_out();
    }

    /// Where the cheap cases are used up, the costly ones need not wait for them.
    pub fn credit_cheap_cases(&mut self, time: Duration) {
        self.tiers.credit_cheapest(time);
    }

    fn thin_out(&mut self) {
        let mut is_ahead = self.tiers.are_ahead().map(|it| it && self.traits.is_sampled);
        is_ahead[..=usize::from(self.traits.is_lavish)].fill(false);
        let tried =
            self.cells().take_while(|_| is_ahead.contains(&true)).filter_map(|(cell, stats)| {
                let mean = stats.nanos.checked_div(stats.fast + stats.slow)?;
                let tier = if self.gate.is_closed(cell) { COSTLIEST } else { self.tiers.of(mean) };
                Some((cell, is_ahead[tier]))
            });
        self.gate.thin_out(tried.collect());
    }

    fn stats(&mut self, cell: Cell) -> &mut Stats {
        let (row, magnitude) = (self.rows.entry(row_of(cell)).or_default(), cell.magnitude.into());
        if row.len() <= magnitude {
            row.resize(magnitude + 1, Stats::default());
        }
        &mut row[magnitude]
    }

    fn cells(&self) -> impl Iterator<Item = (Cell, &Stats)> {
        self.rows.iter().flat_map(|(&(held, size), row)| {
            (0..).zip(row).map(move |(magnitude, stats)| (Cell { size, magnitude, held }, stats))
        })
    }

    /// Over the cells that this closer would close.
    fn sum(&self, closer: (Cell, bool), count: fn(&Stats) -> u64) -> u64 {
        self.cells().filter(|&(cell, _)| closes(closer, cell)).map(|(_, it)| count(it)).sum()
    }
}
