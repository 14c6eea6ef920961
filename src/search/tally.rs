//! The counts of one task's search.

use crate::cases::{CaseResult, Fate, Traits};
use crate::judge::Answers;
use crate::log::{SizeCount, Summary};
use crate::store::{Distinct, Position};
use crate::text::{Grouped, count};

pub(super) struct Tally {
    pub cases: u64,
    pub skipped: u64,
    /// They are among the skipped.
    pub declined: u64,
    /// Since the run was last resumed.
    pub largest_declined: u64,
    pub distinct: Distinct,
    /// Cases tried since the last new input was compared.
    pub stale: u64,
    /// Cases that may be new are being put off, so the others do not show that none is left.
    pub is_putting_off: bool,
    /// How many of the cases had an input that was counted before, as long as that is known.
    pub repeats: Option<u64>,
    /// How many of the source's listed inputs in a row have been run, and how many it has.
    pub listed: (u64, Option<u64>),
    pub oracle_slow_at: Option<u64>,
    /// Since the run was last resumed.
    pub answers: Answers,
    pub largest_size: u64,
    /// By the power of two at or above the size.
    sizes: [u64; 64],
}

impl Tally {
    /// Goes on from a summary's counts.
    pub fn new(summary: &Summary, position: &Position, traits: &Traits) -> Self {
        let mut sizes = [0; 64];
        summary.sizes.iter().for_each(|count| sizes[bucket(count.up_to)] += count.cases);
        let Summary { cases, skipped, declined, oracle_slow_at, largest_size, .. } = *summary;
        Self {
            cases,
            skipped,
            declined,
            largest_declined: 0,
            distinct: position.distinct.clone(),
            repeats: (traits.patience.is_none() || cases == 0).then_some(0),
            listed: (position.listed, None),
            stale: 0,
            is_putting_off: false,
            oracle_slow_at,
            answers: Answers::default(),
            largest_size,
            sizes,
        }
    }

    pub fn count(&mut self, result: &CaseResult) {
        self.cases += 1;
        if self.distinct.insert(result.hash) {
            self.stale = 0;
        } else {
            self.note_nothing_new();
        }
        self.largest_size = self.largest_size.max(result.size);
        self.sizes[bucket(result.size)] += 1;
    }

    pub fn skip(&mut self, result: &CaseResult) {
        if result.fate == Fate::Declined {
            self.declined += 1;
            self.largest_declined = self.largest_declined.max(result.size);
        }
        self.skipped += 1;
        self.note_nothing_new();
    }

    pub fn note_nothing_new(&mut self) {
        self.stale += u64::from(!self.is_putting_off);
    }

    pub fn too_many_declined(&self) -> String {
        let (declined, asked) =
            (Grouped(self.declined), count(self.declined + self.cases, "input"));
        format!(
            "the oracle declined {declined} of {asked}: make the spec or the generator give more valid ones"
        )
    }

    /// Notes how a listed input went, of so many.
    pub fn note_listed(&mut self, len: u64, has_been_run: bool) {
        self.listed = (if has_been_run { self.listed.0 + 1 } else { 0 }, Some(len));
    }

    pub fn has_run_all_listed(&self) -> bool {
        self.listed.1.is_some_and(|len| self.listed.0 >= len)
    }

    pub fn distinct_inputs(&self) -> u64 {
        self.repeats.map_or_else(|| self.distinct.count().min(self.cases), |it| self.cases - it)
    }

    pub fn write_to(&self, summary: &mut Summary) {
        (summary.cases, summary.skipped) = (self.cases, self.skipped);
        summary.declined = self.declined;
        summary.distinct = self.distinct_inputs();
        (summary.largest_size, summary.oracle_slow_at) = (self.largest_size, self.oracle_slow_at);
        let used = self.sizes.iter().enumerate().filter(|&(_, &cases)| cases > 0);
        summary.sizes =
            used.map(|(power, &cases)| SizeCount { up_to: 1 << power, cases }).collect();
    }
}

fn bucket(size: u64) -> usize {
    (u64::BITS - size.saturating_sub(1).leading_zeros()).min(63) as usize
}
