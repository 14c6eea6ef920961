//! Which sizes are worth running. Timing decides only what is skipped, never what a case is.
//!
//! Cases fall into cells by what they hold down, by size, and by the magnitude of their other
//! values. Where the oracle turns slow, that cell is closed for good, with all that go at least as
//! far in every way. But one slow input closes nothing, and slow inputs of one size close no other
//! size: the oracle may hang on just those. Cells that are merely costly are thinned out.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::gate::{Gate, Row, closes, row_of};
use crate::cases::{CaseResult, Cell, Fate, Traits};
use crate::spec::Held;
use crate::store::Frontier;

/// The oracle is stopped at this many times the slow mark: at first, and once it has turned slow.
const SOFT_LIMIT_FACTORS: [u32; 2] = [5, 2];
/// With this many fast cases for each slow one, the slow one was bad luck.
const FAST_FOR_EACH_SLOW: u64 = 32;
const FAST_AROUND_AN_OUTLIER: u64 = 8;
const MOST_REMEMBERED: usize = 32;
/// A case that takes this much more than a few of the quickest is in that tier of cost.
const TIERS: [Duration; 3] = [Duration::ZERO, Duration::from_micros(50), Duration::from_millis(1)];
/// The cheapest tier gets this many times the time of each other, which may run ahead by an allowance.
const CHEAP_FOR_EACH_COSTLY: u32 = 3;
const COSTLY_ALLOWANCE: Duration = Duration::from_millis(500);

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
    least_nanos: u64,
    /// For each tier, the workers' time, and what its cases have taken since that was last shared out.
    spent: [Duration; TIERS.len()],
    unshared: [u64; TIERS.len()],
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
            least_nanos: u64::MAX,
            spent: Default::default(),
            unshared: Default::default(),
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
        self.least_nanos = self.least_nanos.min(nanos);
        // An input that will not run again must not make its cell look costly.
        let is_remembered = self.slow_inputs.len() < MOST_REMEMBERED;
        let is_last_run = is_remembered && result.fate == Fate::TooCostly;
        // Nor must the first that it hangs on, which may have had its whole limit, starve the others.
        if !is_last_run || self.gate.has_closed_any() {
            self.unshared[self.tier_of(nanos)] += nanos;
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
        let unshared = std::mem::take(&mut self.unshared);
        let all = unshared.iter().sum::<u64>().max(1) as f64;
        let costly = [1, 2].map(|tier| worked.mul_f64(unshared[tier] as f64 / all));
        let shares = [worked.saturating_sub(costly.iter().sum()), costly[0], costly[1]];
        self.spent.iter_mut().zip(shares).for_each(|(spent, share)| *spent += share);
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
        self.spent[0] += time;
    }

    fn thin_out(&mut self) {
        let due = self.spent[0] / CHEAP_FOR_EACH_COSTLY + COSTLY_ALLOWANCE;
        let mut is_ahead = self.spent.map(|spent| self.traits.is_sampled && spent > due);
        is_ahead[..=usize::from(self.traits.is_lavish)].fill(false);
        let tried =
            self.cells().take_while(|_| is_ahead.contains(&true)).filter_map(|(cell, stats)| {
                let mean = stats.nanos.checked_div(stats.fast + stats.slow)?;
                let tier =
                    if self.gate.is_closed(cell) { TIERS.len() - 1 } else { self.tier_of(mean) };
                Some((cell, is_ahead[tier]))
            });
        self.gate.thin_out(tried.collect());
    }

    fn tier_of(&self, nanos: u64) -> usize {
        let extra = Duration::from_nanos(nanos.saturating_sub(self.least_nanos.saturating_mul(4)));
        TIERS.iter().rposition(|&least| extra >= least).unwrap_or(0)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Spec;

    const MILLISECOND: u64 = 1_000_000;

    fn cell(size: u8, magnitude: u8) -> Cell {
        Cell { size, magnitude, held: Held::NONE }
    }

    fn traits() -> Traits {
        Traits {
            slow_oracle: Some(Duration::from_millis(50)),
            is_sampled: true,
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
    fn costly_cells_wait_until_cheap_ones_have_had_their_share_but_probes_do_not() {
        let mut ladder = ladder();
        record(&mut ladder, cell(1, 0), 1000);
        (0..30).for_each(|_| _ = record(&mut ladder, cell(20, 0), 20 * MILLISECOND));
        ladder.update(Duration::from_millis(601), None);
        let gate = ladder.gate();
        assert_eq!(
            [1, 20].map(|size| gate.bars(cell(size, 0), false)),
            [None, Some(Fate::Thinned)]
        );
        assert_eq!(gate.bars(cell(25, 3), false), Some(Fate::Thinned));
        assert!(!gate.wants_any_like(cell(20, 0), false) && gate.bars(cell(20, 0), true).is_none());
        ladder.update(Duration::from_millis(400), None);
        assert_eq!(ladder.gate().bars(cell(20, 0), false), None);
    }

    #[test]
    fn what_is_slow_with_a_variable_held_is_slow_without_and_not_the_other_way() {
        let spec = Spec::compile("", "a b | 1 <= a, b <= 1e9", "").unwrap();
        let ([a, b], mut ladder) = (spec.lanes().try_into().unwrap(), ladder());
        for size in [1, 0] {
            record(&mut ladder, Cell { held: a, ..cell(size, 9) }, 80 * MILLISECOND);
        }
        let is_closed = |held| ladder.gate().is_closed(Cell { held, ..cell(0, 9) });
        assert_eq!([a, Held::NONE, b].map(is_closed), [true, true, false]);
        assert_eq!(ladder.edge(Held::NONE).magnitude, Some(8));
    }
}
