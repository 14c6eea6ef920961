//! The counts of one task's search.

use super::Distinct;
use super::piece::Record;
use crate::report::{Moment, SizeCount, TaskReport};

const MOST_MOMENTS: usize = 200;

pub(super) struct Tally {
    pub cases: u64,
    pub skipped: u64,
    pub distinct: Distinct,
    /// Cases tried since the last new input was compared.
    pub stale: u64,
    pub oracle_slow_at: Option<u64>,
    largest_size: u64,
    /// By the power of two at or above the size.
    sizes: [u64; 64],
}

impl Tally {
    /// Goes on from a report's counts.
    pub fn new(report: &TaskReport, distinct: Distinct) -> Self {
        let mut sizes = [0; 64];
        report.sizes.iter().for_each(|count| sizes[bucket(count.up_to)] += count.cases);
        let TaskReport { cases, skipped, oracle_slow_at, largest_size, .. } = *report;
        Self { cases, skipped, distinct, stale: 0, oracle_slow_at, largest_size, sizes }
    }

    pub fn count(&mut self, record: &Record) {
        self.cases += 1;
        self.stale = if self.distinct.insert(record.hash) { 0 } else { self.stale + 1 };
        self.largest_size = self.largest_size.max(record.size);
        self.sizes[bucket(record.size)] += 1;
    }

    pub fn skip(&mut self) {
        self.skipped += 1;
        self.stale += 1;
    }

    pub fn write_to(&self, report: &mut TaskReport) {
        (report.cases, report.skipped) = (self.cases, self.skipped);
        report.distinct = self.distinct.count().min(self.cases);
        (report.largest_size, report.oracle_slow_at) = (self.largest_size, self.oracle_slow_at);
        let used = self.sizes.iter().enumerate().filter(|&(_, &cases)| cases > 0);
        report.sizes = used.map(|(power, &cases)| SizeCount { up_to: 1 << power, cases }).collect();
    }
}

fn bucket(size: u64) -> usize {
    (u64::BITS - size.saturating_sub(1).leading_zeros()).min(63) as usize
}

/// Makes the present the timeline's last moment. Moments stay about evenly spread, and few.
pub(super) fn extend_timeline(report: &mut TaskReport) {
    let (timeline, now) =
        (&mut report.timeline, Moment { seconds: report.seconds, cases: report.cases });
    let step = now.seconds / (MOST_MOMENTS / 2) as f64;
    if let [.., before, last] = timeline[..]
        && last.seconds - before.seconds < step
    {
        timeline.pop();
    }
    if timeline.len() >= MOST_MOMENTS {
        let mut next = 0.0;
        timeline.retain(|moment| {
            let is_kept = moment.seconds >= next;
            next = if is_kept { moment.seconds + step } else { next };
            is_kept
        });
    }
    timeline.push(now);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_runs_timeline_stays_short_and_has_no_wide_gap() {
        let mut report = TaskReport::default();
        for tick in 1..=100_000 {
            (report.seconds, report.cases) = (tick as f64 / 20.0, tick);
            extend_timeline(&mut report);
        }
        assert!(report.timeline.len() <= MOST_MOMENTS);
        assert_eq!(report.timeline.last().unwrap().cases, 100_000);
        assert!(report.timeline.windows(2).all(|pair| pair[1].cases - pair[0].cases < 3000));
    }
}
