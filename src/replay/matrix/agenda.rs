//! The tests that one solution has yet to run, the most telling first.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::listing::{SMALL, Test};
use crate::task::Expected;

const FIRST_FOR_EACH_SECOND: u32 = 3;
/// A failure on a small test is the better one.
const HEAD_START: Duration = Duration::from_millis(500);

pub(super) struct Agenda {
    pub pending: VecDeque<usize>,
    pub spent: Duration,
    /// What the latest test took, as the next may.
    pub pace: Duration,
    /// How many of its tests are being run.
    pub running: usize,
    /// Raised once it needs no more, which ends those.
    pub is_closed: Arc<AtomicBool>,
    /// Small tests on which it has been slow.
    put_off: Vec<usize>,
    pub wants_large: bool,
    spent_on_small: Duration,
    slowest: Duration,
}

impl Agenda {
    pub fn new(expected: Expected) -> Self {
        Self {
            pending: VecDeque::new(),
            spent: Duration::ZERO,
            pace: Duration::ZERO,
            running: 0,
            is_closed: Arc::default(),
            put_off: Vec::new(),
            wants_large: expected.is_by_size(),
            spent_on_small: Duration::ZERO,
            slowest: Duration::ZERO,
        }
    }

    /// First come the inputs on which it has failed before. Then small ones, the least first, and
    /// then large ones, the greatest first; or the other way round, if it should fail by size.
    pub fn add(&mut self, solution: &str, tests: &[Test], new: Range<usize>) {
        let mut order = Vec::from_iter(new.filter(|_| !self.is_closed.load(Ordering::Relaxed)));
        order.sort_by_key(|&at| Reverse(tests[at].bytes));
        let mut met = HashMap::<&str, u64>::new();
        let mut ranked = Vec::from_iter(order.into_iter().map(|at| {
            let (test, is_large) = (&tests[at], tests[at].bytes > SMALL);
            let of_its_family = met.entry(&test.family).or_default();
            *of_its_family += 1;
            let place = if is_large || self.wants_large { *of_its_family } else { test.bytes };
            ((!test.source.was_saved_for(solution), is_large != self.wants_large, place), at)
        }));
        ranked.sort_by_key(|(rank, _)| *rank);
        self.pending.extend(ranked.into_iter().map(|(_, at)| at));
    }

    /// The place of its next test. The kind that comes second, small or large, gets a part of the time
    /// in any case, since there may be hundreds of the other.
    pub fn next(&self, tests: &[Test], is_free: impl Fn(usize) -> bool) -> Option<usize> {
        let (small, large) = (self.spent_on_small, self.spent - self.spent_on_small);
        let is_other_due = match self.wants_large {
            true => small * FIRST_FOR_EACH_SECOND < large,
            false => large * FIRST_FOR_EACH_SECOND + HEAD_START < small,
        };
        let first = |fits: &dyn Fn(usize) -> bool| {
            self.pending.iter().position(|&at| is_free(at) && fits(at))
        };
        let other = first(&|at| is_other_due && (tests[at].bytes <= SMALL) == self.wants_large);
        other.or_else(|| first(&|_| true))
    }

    pub fn end_turn(&mut self, test: &Test, took: Duration) {
        (self.running, self.spent, self.pace) = (self.running - 1, self.spent + took, took);
        self.spent_on_small += took * u32::from(test.bytes <= SMALL);
    }

    /// Another solution has been wrong on this small test.
    pub fn note_tricky(&mut self, at: usize) {
        if !self.wants_large {
            self.put_last(|other| other != at);
        }
    }

    /// A wrong answer may be found on a dozen quick tests in the time of one slow one.
    pub fn may_put_off(&self, tests: &[Test], at: usize) -> bool {
        let is_new = |at: &usize| tests[*at].bytes <= SMALL && !self.put_off.contains(at);
        !self.wants_large && is_new(&at) && self.pending.iter().any(is_new)
    }

    pub fn put_off(&mut self, at: usize) {
        self.put_off.push(at);
        self.pending.extend((!self.is_closed.load(Ordering::Relaxed)).then_some(at));
    }

    pub fn close(&mut self) {
        self.pending.clear();
        self.is_closed.store(true, Ordering::Relaxed);
    }

    /// Where it should be too slow and has come nearer to that than before, its like go first.
    pub fn note_time(&mut self, tests: &[Test], at: usize, time: Duration, limit: Duration) {
        if self.wants_large && time > self.slowest.max(limit / 4) {
            self.slowest = time;
            self.put_last(|other| tests[other].family != tests[at].family);
        }
    }

    /// Another solution has been slow on this test.
    pub fn note_hard(&mut self, at: usize) {
        if self.wants_large {
            self.put_last(|other| other != at);
        }
    }

    pub fn put_last(&mut self, is_late: impl Fn(usize) -> bool) {
        self.pending.make_contiguous().sort_by_key(|&at| is_late(at));
    }
}

#[cfg(test)]
mod tests {
    use super::super::listing::Source;
    use super::*;

    #[test]
    fn large_tests_take_turns_by_family_and_come_first_for_a_slow_solution() {
        let test = |(family, bytes): (&str, u64)| Test {
            source: Source::Recorded(0),
            bytes,
            family: family.into(),
        };
        let tests =
            [("a", 20), ("a", 10), ("a", 9000), ("a", 8000), ("b", 5000), ("b", 4500)].map(test);
        let agenda = |expected: &str| {
            let mut agenda = Agenda::new(expected.parse().unwrap());
            agenda.add("", &tests, 0..tests.len());
            agenda
        };
        assert_eq!(agenda("wrong-answer").pending, [1, 0, 2, 4, 3, 5]);
        let mut slow = agenda("timeout");
        assert_eq!(slow.pending, [2, 4, 3, 5, 0, 1]);
        slow.note_time(&tests, 4, Duration::from_secs(1), Duration::from_secs(2));
        slow.note_hard(3);
        assert_eq!(slow.pending, [3, 4, 5, 2, 0, 1]);

        for (mut agenda, (run, other)) in [(agenda("rejected"), (0, 2)), (slow, (2, 0))] {
            assert_eq!(agenda.next(&tests, |_| true), Some(0));
            agenda.running = 1;
            agenda.end_turn(&tests[run], Duration::from_secs(1));
            assert_eq!(agenda.pending[agenda.next(&tests, |_| true).unwrap()], other);
        }
    }
}
