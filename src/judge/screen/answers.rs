//! What an oracle's answers have been like.

use std::time::Duration;

use crate::program::Execution;
use crate::task::Comparison;
use crate::text::Excerpt;

#[derive(Default)]
pub(crate) struct Answers {
    pub least_time: Option<Duration>,
    count: u64,
    first: Vec<u8>,
    vary: bool,
}

impl Answers {
    pub(super) fn note(&mut self, answer: &Execution, comparison: Comparison) {
        self.add(comparison.part(&answer.stdout).trim_ascii(), 1, Some(answer.time));
    }

    pub fn extend(&mut self, other: &Self) {
        if other.count > 0 {
            self.add(&other.first, other.count, other.least_time);
            self.vary |= other.vary;
        }
    }

    fn add(&mut self, answer: &[u8], count: u64, time: Option<Duration>) {
        if self.count == 0 {
            self.first = answer.to_vec();
        }
        self.vary = self.vary || self.first != answer;
        self.count += count;
        self.least_time = self.least_time.into_iter().chain(time).min();
    }

    pub fn are_all_empty(&self) -> bool {
        !self.vary && self.first.is_empty()
    }

    /// The start of the answer, if there have been at least `count` and all were the same.
    pub fn only_one(&self, count: u64) -> Option<String> {
        (!self.vary && self.count >= count)
            .then(|| Excerpt::new(&self.first, 1, None).text.replace('\n', " "))
    }
}
