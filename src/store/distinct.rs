//! Counts distinct inputs in bounded memory: exactly at first, then from a sample of their hashes.

use std::hash::Hasher;

use rustc_hash::{FxHashSet, FxHasher};
use serde::{Deserialize, Serialize};

use crate::digest::quick_hash;
use crate::spec::scramble;

const MOST_EXACT: usize = 100_000;
/// Good for an error of about 1%.
const MOST_SAMPLED: usize = 1 << 14;
const MOST_STORED: usize = 1 << 12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Distinct {
    /// A resumed run keeps the one that it began with, so that no input counts twice.
    #[serde(default = "HashKind::unnamed")]
    pub hash: HashKind,
    /// Only hashes with this many leading zeros are kept.
    level: u32,
    hashes: FxHashSet<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum HashKind {
    #[default]
    Xxh3,
    /// Only for states that name no hash. Its crate may change it, which a test would notice.
    Fx,
}

impl HashKind {
    fn unnamed() -> Self {
        Self::Fx
    }

    pub fn of(self, input: &[u8]) -> u64 {
        match self {
            Self::Xxh3 => quick_hash(input),
            Self::Fx => {
                let mut hasher = FxHasher::default();
                hasher.write(input);
                scramble(hasher.finish())
            }
        }
    }
}

impl Distinct {
    /// Whether the input may be new. Once the count is an estimate, any may be.
    pub fn insert(&mut self, hash: u64) -> bool {
        let is_new = hash.leading_zeros() >= self.level && self.hashes.insert(hash);
        if is_new && self.hashes.len() > if self.level == 0 { MOST_EXACT } else { MOST_SAMPLED } {
            self.thin_to(MOST_SAMPLED);
        }
        is_new || self.level > 0
    }

    /// Counts the inputs that any of these has seen. Hashes of two kinds cannot be compared, so
    /// then it is the least that the count can be.
    pub fn count_of_union(parts: &[&Self]) -> u64 {
        let count = |hash| {
            let parts = parts.iter().filter(|part| part.hash == hash);
            let level = parts.clone().map(|part| part.level).max().unwrap_or(0);
            let hashes = parts.flat_map(|part| &part.hashes).copied();
            Self { hash, level, hashes: hashes.filter(|it| it.leading_zeros() >= level).collect() }
                .count()
        };
        count(HashKind::Xxh3).max(count(HashKind::Fx))
    }

    /// Of some of the inputs, or of all if they are few.
    pub fn hashes(&self) -> impl Iterator<Item = u64> {
        self.hashes.iter().copied()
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
    fn stored_hashes_keep_their_values() {
        assert_eq!(HashKind::Xxh3.of(b""), 0x2d06_8005_38d3_94c2);
        let state = include_str!("../../tests/cli/version-1/night/state.json");
        assert!(state.contains(&HashKind::Fx.of(b"1\n1\n").to_string()));
    }

    #[test]
    fn the_count_is_exact_at_first_and_close_in_bounded_memory_later() {
        let mut distinct = Distinct::default();
        let add = |distinct: &mut Distinct, count: u64| {
            (0..count).for_each(|it| _ = distinct.insert(quick_hash(it.to_string().as_bytes())));
        };
        add(&mut distinct, 50_000);
        add(&mut distinct, 50_000);
        assert_eq!(distinct.count(), 50_000);
        add(&mut distinct, 1_000_000);
        assert!(distinct.count().abs_diff(1_000_000) < 40_000, "{}", distinct.count());
        assert!(distinct.hashes.len() <= MOST_SAMPLED);
    }
}
