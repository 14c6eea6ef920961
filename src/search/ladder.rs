//! Which sizes are worth running. Timing decides only what is skipped, never what a case is.
//!
//! Cases fall into cells by size and by the magnitude of their values. Where the oracle turns slow,
//! that cell is closed for good, with all that are at least as large in both ways. But one slow
//! input closes nothing, and slow inputs of one size close no other size: the oracle may hang on
//! just those. Cells that are merely costly are thinned out, so that they take about half of the
//! time at most.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::cases::{CaseResult, Cell, Fate, Traits};
use crate::store::Frontier;

const RUNGS: usize = 128;
/// The oracle is stopped at this many times the slow mark.
const SOFT_LIMIT_FACTOR: u32 = 5;
/// With this many fast cases for each slow one, the slow one was bad luck.
const FAST_FOR_EACH_SLOW: u64 = 32;
const FAST_AROUND_AN_OUTLIER: u64 = 8;
const MOST_REMEMBERED: usize = 32;
const COSTLY: Duration = Duration::from_millis(1);
/// How far costly cases may run ahead of cheap ones.
const COSTLY_ALLOWANCE: Duration = Duration::from_millis(500);

/// What workers need of the ladder.
#[derive(Clone, Debug)]
pub(super) struct Gate {
    /// For each size, a bit for each magnitude.
    unclosed: [u128; RUNGS],
    wanted: [u128; RUNGS],
    /// Hashes of inputs that the oracle did not finish.
    pub too_costly: Vec<u64>,
    pub slow: Duration,
    pub oracle_limit: Duration,
}

impl Gate {
    fn close(&mut self, cell: Cell, with_larger_sizes: bool) {
        let below = 1u128.checked_shl(cell.magnitude.into()).unwrap_or(0).wrapping_sub(1);
        let rows = self.unclosed.iter_mut().skip(cell.size.into());
        rows.take(if with_larger_sizes { RUNGS } else { 1 }).for_each(|row| *row &= below);
    }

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
    /// The size and the hash of the first few on which the oracle was slow.
    slow_inputs: Vec<(u8, u64)>,
    least_nanos: u64,
    costly_nanos: u64,
    all_time: Duration,
    gate: Gate,
}

impl Ladder {
    pub fn new(traits: Traits, hard_limit: Duration, frontier: Frontier) -> Self {
        let open = [u128::MAX; RUNGS];
        let (slow, oracle_limit) = (hard_limit, hard_limit);
        let mut gate =
            Gate { unclosed: open, wanted: open, too_costly: Vec::new(), slow, oracle_limit };
        frontier.closed.iter().for_each(|&cell| gate.close(cell, true));
        frontier.closed_in_size.iter().for_each(|&cell| gate.close(cell, false));
        let mut ladder = Self {
            traits,
            hard_limit,
            frontier,
            cells: Vec::new(),
            slow_inputs: Vec::new(),
            least_nanos: u64::MAX,
            costly_nanos: 0,
            all_time: Duration::ZERO,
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
        let CaseResult { cell, nanos, is_slow, hash, .. } = *result;
        self.least_nanos = self.least_nanos.min(nanos);
        // An input that will not run again must not make its cell look costly.
        let is_remembered = self.slow_inputs.len() < MOST_REMEMBERED;
        let is_last_run = is_remembered && result.fate == Fate::TooCostly;
        let nanos = if is_last_run { 0 } else { nanos };
        if nanos > self.costly_mark() {
            self.costly_nanos += nanos;
        }
        let stats = self.stats(cell);
        stats.nanos += nanos;
        stats.fast += u64::from(!is_slow);
        stats.slow += u64::from(is_slow);
        let slow = stats.slow;
        if !is_slow || self.traits.slow_oracle.is_none() {
            return false;
        }
        let others = || self.slow_inputs.iter().filter(|(_, other)| *other != hash);
        let spans_sizes =
            others().any(|(size, _)| *size != cell.size) || !self.frontier.closed.is_empty();
        let sizes = cell.size..=if spans_sizes { u8::MAX } else { cell.size };
        let closes = (spans_sizes || others().next().is_some())
            && self.sum(sizes, cell.magnitude, |it| it.fast) < FAST_FOR_EACH_SLOW * slow;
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
        closes && (spans_sizes || result.size == 0)
    }

    /// Whether the oracle was quick on nearly all cases that are as large as this cell's.
    pub fn is_outlier(&self, cell: Cell) -> bool {
        let sum = |count| self.sum(cell.size..=u8::MAX, cell.magnitude, count);
        sum(|it| it.fast) >= FAST_AROUND_AN_OUTLIER * sum(|it| it.slow)
    }

    /// Whether the largest values are closed at every size that has been tried.
    pub fn has_closed_the_largest_values(&self) -> bool {
        let mut rows = self.cells.iter().zip(self.gate.unclosed).filter(|(row, _)| !row.is_empty());
        rows.all(|(_, unclosed)| unclosed.leading_zeros() > 0)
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

    /// Over the cells of these sizes, from a magnitude up.
    fn sum(&self, sizes: RangeInclusive<u8>, magnitude: u8, count: fn(&Stats) -> u64) -> u64 {
        let rows = self.cells.iter().skip((*sizes.start()).into()).take(sizes.len());
        rows.flat_map(|row| row.iter().skip(magnitude.into())).map(count).sum()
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

    /// Records a new input.
    fn record(ladder: &mut Ladder, cell: Cell, nanos: u64) -> bool {
        let (is_slow, hash) = (nanos > 50 * MILLISECOND, ladder.slow_inputs.len() as u64);
        ladder
            .record(0, &CaseResult { cell, nanos, is_slow, hash, size: 1, ..CaseResult::default() })
    }

    #[test]
    fn slow_cases_close_what_is_larger_in_both_ways_and_a_resumed_run_remembers() {
        let mut ladder = ladder();
        assert!(!record(&mut ladder, cell(9, 3), 80 * MILLISECOND));
        assert!(record(&mut ladder, cell(10, 3), 80 * MILLISECOND));
        let resumed = Ladder::new(traits(), Duration::from_secs(10), ladder.frontier().clone());
        for gate in [ladder.gate(), resumed.gate()] {
            assert!(gate.is_closed(cell(10, 3)) && gate.is_closed(cell(127, 127)));
            assert!(!gate.is_closed(cell(9, 127)) && !gate.is_closed(cell(127, 2)));
        }
    }

    #[test]
    fn one_slow_input_closes_nothing_and_those_of_one_size_close_no_other() {
        let mut ladder = ladder();
        let same =
            CaseResult { cell: cell(2, 3), is_slow: true, hash: 99, ..CaseResult::default() };
        (0..5).for_each(|index| assert!(!ladder.record(index, &same)));
        assert!(!ladder.gate().is_closed(cell(2, 3)));
        record(&mut ladder, cell(2, 3), 80 * MILLISECOND);
        let resumed = Ladder::new(traits(), Duration::from_secs(10), ladder.frontier().clone());
        for gate in [ladder.gate(), resumed.gate()] {
            assert!(gate.is_closed(cell(2, 9)) && !gate.is_closed(cell(3, 9)));
        }
    }

    #[test]
    fn a_slow_case_among_many_fast_ones_closes_nothing() {
        let mut ladder = ladder();
        record(&mut ladder, cell(50, 3), 80 * MILLISECOND);
        (0..40).for_each(|_| _ = record(&mut ladder, cell(12, 3), 1000));
        assert!(!record(&mut ladder, cell(10, 3), 80 * MILLISECOND));
        assert!(record(&mut ladder, cell(10, 3), 80 * MILLISECOND));
    }

    #[test]
    fn costly_cells_wait_until_cheap_ones_have_had_as_much_time() {
        let mut ladder = ladder();
        record(&mut ladder, cell(1, 0), 1000);
        (0..30).for_each(|_| _ = record(&mut ladder, cell(20, 0), 20 * MILLISECOND));
        ladder.update(Duration::from_millis(601), None);
        assert!(ladder.gate().wants(cell(1, 0)) && !ladder.gate().wants_any_of(20));
        ladder.update(Duration::from_millis(200), None);
        assert!(ladder.gate().wants(cell(20, 0)));
    }
}
