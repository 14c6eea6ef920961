//! The counts of one task's search.

use crate::cases::CaseResult;
use crate::judge::Answers;
use crate::log::{SizeCount, Summary};
use crate::store::Distinct;

pub(super) struct Tally {
    pub cases: u64,
    pub skipped: u64,
    pub distinct: Distinct,
    /// Cases tried since the last new input was compared.
    pub stale: u64,
    pub oracle_slow_at: Option<u64>,
    /// Since the run was last resumed.
    pub answers: Answers,
    pub largest_size: u64,
    /// By the power of two at or above the size.
    sizes: [u64; 64],
}

impl Tally {
    /// Goes on from a summary's counts.
    pub fn new(summary: &Summary, distinct: Distinct) -> Self {
        let mut sizes = [0; 64];
        summary.sizes.iter().for_each(|count| sizes[bucket(count.up_to)] += count.cases);
        let Summary { cases, skipped, oracle_slow_at, largest_size, .. } = *summary;
        Self {
            cases,
            skipped,
            distinct,
            stale: 0,
            oracle_slow_at,
            answers: Answers::default(),
            largest_size,
            sizes,
        }
    }

    pub fn count(&mut self, result: &CaseResult) {
        self.cases += 1;
        self.stale = if self.distinct.insert(result.hash) { 0 } else { self.stale + 1 };
        self.largest_size = self.largest_size.max(result.size);
        self.sizes[bucket(result.size)] += 1;
    }

    pub fn skip(&mut self) {
        self.skipped += 1;
        self.stale += 1;
    }

    pub fn write_to(&self, summary: &mut Summary) {
        (summary.cases, summary.skipped) = (self.cases, self.skipped);
        summary.distinct = self.distinct.count().min(self.cases);
        (summary.largest_size, summary.oracle_slow_at) = (self.largest_size, self.oracle_slow_at);
        let used = self.sizes.iter().enumerate().filter(|&(_, &cases)| cases > 0);
        summary.sizes =
            used.map(|(power, &cases)| SizeCount { up_to: 1 << power, cases }).collect();
    }
}

fn bucket(size: u64) -> usize {
    (u64::BITS - size.saturating_sub(1).leading_zeros()).min(63) as usize
}
