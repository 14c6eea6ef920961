//! Sampling from raw words. It is ours, and not rand's, because a seed must keep its meaning.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

/// A stream of choices: a fuzzer's bytes while they last, and random words after them.
pub(crate) struct RandomStream<'b> {
    bytes: &'b [u8],
    words: Words,
}

#[expect(clippy::large_enum_variant, reason = "a box would cost each case an allocation")]
enum Words {
    ChaCha(ChaCha8Rng),
    Quick(fastrand::Rng),
}

impl Words {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        match self {
            Self::ChaCha(words) => words.next_u32(),
            Self::Quick(words) => words.u32(..),
        }
    }

    fn next_u64(&mut self) -> u64 {
        match self {
            Self::ChaCha(words) => words.next_u64(),
            Self::Quick(words) => words.u64(..),
        }
    }
}

/// Spreads neighbouring numbers far apart (the finaliser of SplitMix64).
pub(crate) fn scramble(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

impl<'b> RandomStream<'b> {
    #[inline]
    pub fn seeded(first: u64, second: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&first.to_le_bytes());
        key[8..16].copy_from_slice(&second.to_le_bytes());
        Self { bytes: &[], words: Words::ChaCha(ChaCha8Rng::from_seed(key)) }
    }

    /// Costs nothing to start. It is for choices that no seed names, which may change in a release.
    pub fn quick(entropy: u64) -> Self {
        Self { bytes: &[], words: Words::Quick(fastrand::Rng::with_seed(entropy)) }
    }

    pub fn from_bytes(bytes: &'b [u8]) -> Self {
        Self { bytes, ..Self::seeded(0, 0) }
    }

    /// One of `0..count`, or 0 if there is none. The bias is below one part in 65,536.
    #[inline(always)]
    pub fn below(&mut self, count: i128) -> i128 {
        if count <= 1 {
            0
        } else if count <= 1 << 16 && self.bytes.is_empty() {
            ((u64::from(self.words.next_u32()) * count as u64) >> 32).into()
        } else {
            self.below_wide(count as u128) as i128
        }
    }

    fn below_wide(&mut self, count: u128) -> u128 {
        if !self.bytes.is_empty() {
            // As few bytes as will do, so that changing one changes little.
            let needed = ((count - 1).ilog2() / 8 + 1) as usize;
            let (taken, rest) = self.bytes.split_at(needed.min(self.bytes.len()));
            self.bytes = rest;
            return taken.iter().fold(0, |sum, &byte| sum << 8 | u128::from(byte)) % count;
        }
        let word = u128::from(self.words.next_u64());
        if count <= 1 << 48 {
            (word * count) >> 64
        } else {
            (word << 64 | u128::from(self.words.next_u64())) % count
        }
    }

    #[inline]
    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as i128) as usize
    }

    /// From `low` to `high`, both included.
    #[inline]
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        low + self.below(high - low + 1)
    }

    /// One of `0..count`, with every bit length equally likely.
    pub fn logarithmic(&mut self, count: i128) -> i128 {
        let bits = self.below(i128::from((count - 1).max(1).ilog2()) + 2);
        self.between((1 << bits) >> 1, ((1 << bits) - 1).min(count - 1)).min((count - 1).max(0))
    }

    #[inline]
    pub fn one_in(&mut self, count: i128) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.index(options.len())]
    }

    #[inline]
    pub fn weighted<T: Copy, const N: usize>(&mut self, options: &[(u8, T); N]) -> T {
        let mut ticket = self.index(options.iter().map(|&(weight, _)| usize::from(weight)).sum());
        for &(weight, option) in options {
            match ticket.checked_sub(weight.into()) {
                Some(rest) => ticket = rest,
                None => return option,
            }
        }
        options[0].1
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// `count` different members of `0..range` in random order, or all if there are fewer.
    pub fn distinct(&mut self, count: usize, range: i128) -> Vec<i128> {
        if range <= 4 * count as i128 {
            let mut all: Vec<i128> = (0..range).collect();
            self.shuffle(&mut all);
            all.truncate(count);
            return all;
        }
        let mut seen = rustc_hash::FxHashSet::with_capacity_and_hasher(count, Default::default());
        std::iter::repeat_with(|| self.below(range))
            .filter(|&rank| seen.insert(rank))
            .take(count)
            .collect()
    }
}
