//! Which sizes are worth running. Timing decides only what is skipped, never what a case is.
//!
//! Cases fall into cells by size and by the magnitude of their values. Where the oracle turns slow,
//! that cell is closed for good, with all that are at least as large in both ways. Cells that are
//! merely costly are thinned out, so that they take about half of the time at most.

use std::time::Duration;

use crate::cases::{Cell, Fate, Traits};
use crate::store::Frontier;

const RUNGS: usize = 128;
/// The oracle is stopped at this many times the slow mark.
const SOFT_LIMIT_FACTOR: u32 = 5;
/// With this many fast cases for each slow one, the slow one was bad luck.
const FAST_FOR_EACH_SLOW: u64 = 32;
const COSTLY: Duration = Duration::from_millis(1);
/// How far costly cases may run ahead of cheap ones.
const COSTLY_ALLOWANCE: Duration = Duration::from_millis(500);

/// What workers need of the ladder.
#[derive(Clone, Debug)]
pub(super) struct Gate {
    /// For each size, a bit for each magnitude.
    unclosed: [u128; RUNGS],
    wanted: [u128; RUNGS],
    pub slow: Duration,
    pub oracle_limit: Duration,
}

impl Gate {
    pub fn is_closed(&self, cell: Cell) -> bool {
        self.unclosed[usize::from(cell.size)] >> cell.magnitude & 1 == 0
    }

    pub fn wants(&self, cell: Cell) -> bool {
        self.wanted[usize::from(cell.size)] >> cell.magnitude & 1 == 1
    }

    pub fn fate_of_unwanted(&self, cell: Cell) -> Fate {
        if self.is_closed(cell) { Fate::Skipped } else { Fate::Thinned }
    }

    pub fn wants_any_of(&self, size: u8) -> bool {
        self.wanted[usize::from(size)] != 0
    }
}

#[derive(Clone, Copy, Default)]
struct Stats {
    fast: u64,
    slow: u64,
    nanos: u64,
}

pub(super) struct Ladder {
    traits: Traits,
    hard_limit: Duration,
    frontier: Frontier,
    /// By size, then by magnitude.
    cells: Vec<Vec<Stats>>,
    least_nanos: u64,
    costly_nanos: u64,
    all_time: Duration,
    gate: Gate,
}

impl Ladder {
    pub fn new(traits: Traits, hard_limit: Duration, frontier: Frontier) -> Self {
        let open = [u128::MAX; RUNGS];
        let mut ladder = Self {
            traits,
            hard_limit,
            frontier: Frontier { closed: Vec::new(), ..frontier },
            cells: Vec::new(),
            least_nanos: u64::MAX,
            costly_nanos: 0,
            all_time: Duration::ZERO,
            gate: Gate { unclosed: open, wanted: open, slow: hard_limit, oracle_limit: hard_limit },
        };
        frontier.closed.iter().for_each(|&cell| ladder.close(cell));
        ladder.update(Duration::ZERO, None);
        ladder
    }

    pub fn gate(&self) -> &Gate {
        &self.gate
    }

    pub fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    /// Notes what a case cost in all, and whether the oracle was slow on it. Says if that closed its cell.
    pub fn record(&mut self, cell: Cell, nanos: u64, is_slow: bool) -> bool {
        self.least_nanos = self.least_nanos.min(nanos);
        if nanos > self.costly_mark() {
            self.costly_nanos += nanos;
        }
        let stats = self.stats(cell);
        stats.nanos += nanos;
        stats.fast += u64::from(!is_slow);
        stats.slow += u64::from(is_slow);
        let closes = is_slow && self.traits.slow_oracle.is_some() && {
            let slow = self.stats(cell).slow;
            self.fast_at_or_above(cell) < FAST_FOR_EACH_SLOW * slow
        };
        if closes {
            self.close(cell);
        }
        closes
    }

    /// Takes in a worker's time and the oracle's least in it, and brings the gate up to date.
    pub fn update(&mut self, worked: Duration, oracle_least: Option<Duration>) {
        self.all_time += worked;
        self.frontier.least = self.frontier.least.into_iter().chain(oracle_least).min();
        if let Some((least, base)) = self.frontier.least.zip(self.traits.slow_oracle) {
            self.gate.slow = base + 2 * least;
            self.gate.oracle_limit = self.hard_limit.min(self.gate.slow * SOFT_LIMIT_FACTOR);
        }
        self.gate.wanted = self.gate.unclosed;
        let costly = Duration::from_nanos(self.costly_nanos);
        if self.traits.is_thinned
            && costly > self.all_time.saturating_sub(costly) + COSTLY_ALLOWANCE
        {
            self.thin_out();
        }
    }

    /// Leaves out the costly cells, and the untried ones of the same size.
    fn thin_out(&mut self) {
        let mark = self.costly_mark();
        for (row, wanted) in self.cells.iter().zip(&mut self.gate.wanted) {
            let means = row.iter().map(|stats| stats.nanos.checked_div(stats.fast + stats.slow));
            if means.clone().flatten().any(|mean| mean > mark) {
                let cheap = means.enumerate().filter(|(_, mean)| mean.is_some_and(|it| it <= mark));
                *wanted &= cheap.fold(0, |bits, (magnitude, _)| bits | 1 << magnitude);
            }
        }
    }

    fn costly_mark(&self) -> u64 {
        self.least_nanos.saturating_mul(4).saturating_add(COSTLY.as_nanos() as u64)
    }

    fn stats(&mut self, cell: Cell) -> &mut Stats {
        let (size, magnitude) = (usize::from(cell.size), usize::from(cell.magnitude));
        if self.cells.len() <= size {
            self.cells.resize(size + 1, Vec::new());
        }
        let row = &mut self.cells[size];
        if row.len() <= magnitude {
            row.resize(magnitude + 1, Stats::default());
        }
        &mut row[magnitude]
    }

    fn fast_at_or_above(&self, cell: Cell) -> u64 {
        let rows = self.cells.iter().skip(cell.size.into());
        rows.flat_map(|row| row.iter().skip(cell.magnitude.into())).map(|stats| stats.fast).sum()
    }

    fn close(&mut self, cell: Cell) {
        let below = 1u128.checked_shl(cell.magnitude.into()).unwrap_or(0).wrapping_sub(1);
        self.gate.unclosed.iter_mut().skip(cell.size.into()).for_each(|row| *row &= below);
        self.frontier.closed.push(cell);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: u64 = 1_000_000;

    fn cell(size: u8, magnitude: u8) -> Cell {
        Cell { size, magnitude }
    }

    fn traits() -> Traits {
        Traits {
            slow_oracle: Some(Duration::from_millis(50)),
            is_thinned: true,
            ..Traits::default()
        }
    }

    fn ladder() -> Ladder {
        Ladder::new(traits(), Duration::from_secs(10), Frontier::default())
    }

    #[test]
    fn a_slow_case_closes_what_is_larger_in_both_ways_and_a_resumed_run_remembers() {
        let mut ladder = ladder();
        assert!(ladder.record(cell(10, 3), 80 * MILLISECOND, true));
        let resumed = Ladder::new(traits(), Duration::from_secs(10), ladder.frontier().clone());
        for gate in [ladder.gate(), resumed.gate()] {
            assert!(gate.is_closed(cell(10, 3)) && gate.is_closed(cell(127, 127)));
            assert!(!gate.is_closed(cell(9, 127)) && !gate.is_closed(cell(127, 2)));
        }
    }

    #[test]
    fn a_slow_case_among_many_fast_ones_closes_nothing() {
        let mut ladder = ladder();
        (0..40).for_each(|_| _ = ladder.record(cell(12, 3), 1000, false));
        assert!(!ladder.record(cell(10, 3), 80 * MILLISECOND, true));
        assert!(ladder.record(cell(10, 3), 80 * MILLISECOND, true));
    }

    #[test]
    fn costly_cells_wait_until_cheap_ones_have_had_as_much_time() {
        let mut ladder = ladder();
        ladder.record(cell(1, 0), 1000, false);
        (0..30).for_each(|_| _ = ladder.record(cell(20, 0), 20 * MILLISECOND, false));
        ladder.update(Duration::from_millis(601), None);
        assert!(ladder.gate().wants(cell(1, 0)) && !ladder.gate().wants_any_of(20));
        ladder.update(Duration::from_millis(200), None);
        assert!(ladder.gate().wants(cell(20, 0)));
    }
}
