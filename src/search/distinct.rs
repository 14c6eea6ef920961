//! Counts distinct inputs in bounded memory: exactly at first, then from a sample of their hashes.

use std::hash::Hasher;

use rustc_hash::{FxHashSet, FxHasher};
use serde::{Deserialize, Serialize};

use crate::spec::scramble;

const MOST_EXACT: usize = 100_000;
/// Good for an error of about 1%.
const MOST_SAMPLED: usize = 1 << 14;
const MOST_STORED: usize = 1 << 12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Distinct {
    /// Only hashes with this many leading zeros are kept.
    level: u32,
    hashes: FxHashSet<u64>,
}

/// The same on every machine, so that shards can be merged.
pub(super) fn hash(input: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(input);
    scramble(hasher.finish())
}

impl Distinct {
    /// Whether the input may be new. Once the count is an estimate, any may be.
    pub(super) fn insert(&mut self, hash: u64) -> bool {
        let is_new = hash.leading_zeros() >= self.level && self.hashes.insert(hash);
        if is_new && self.hashes.len() > if self.level == 0 { MOST_EXACT } else { MOST_SAMPLED } {
            self.thin_to(MOST_SAMPLED);
        }
        is_new || self.level > 0
    }

    /// Counts the inputs that any of these has seen.
    pub fn union<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let level = parts.clone().map(|part| part.level).max().unwrap_or(0);
        let hashes = parts.flat_map(|part| &part.hashes).copied();
        Self { level, hashes: hashes.filter(|hash| hash.leading_zeros() >= level).collect() }
    }

    pub fn count(&self) -> u64 {
        (self.hashes.len() as u64).saturating_mul(1 << self.level.min(63))
    }

    /// A copy that is small enough to be written often.
    pub fn for_storing(&self) -> Self {
        let mut copy = self.clone();
        copy.thin_to(MOST_STORED);
        copy
    }

    fn thin_to(&mut self, most: usize) {
        while self.hashes.len() > most {
            self.level += 1;
            self.hashes.retain(|hash| hash.leading_zeros() >= self.level);
        }
        self.hashes.shrink_to(most);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_is_exact_at_first_and_close_in_bounded_memory_later() {
        let mut distinct = Distinct::default();
        let add = |distinct: &mut Distinct, count: u64| {
            (0..count).for_each(|it| _ = distinct.insert(hash(it.to_string().as_bytes())));
        };
        add(&mut distinct, 50_000);
        add(&mut distinct, 50_000);
        assert_eq!(distinct.count(), 50_000);
        add(&mut distinct, 1_000_000);
        assert!(distinct.count().abs_diff(1_000_000) < 40_000, "{}", distinct.count());
        assert!(distinct.hashes.len() <= MOST_SAMPLED);
    }
}
