//! How often each strand still gives a new input at each small size.
//!
//! Small inputs run out, and then most cases that are made are repeats. A function takes no longer
//! to run a case than we take to make it, so for functions such sizes are drawn less.

use super::wheel::{STRANDS, Strand};

/// Larger sizes do not run out.
const SIZES: usize = 13;
/// A size keeps its whole share while one of so many cases is new.
const RARITY: u64 = 4;
/// It keeps one part in so many of it in any case, so that its rarest inputs still come.
const LEAST_SHARE: u64 = 16;
/// The share is worked out anew from each so many cases.
const SAMPLE: u16 = 512;
pub(super) const WHOLE: u64 = 256;

#[derive(Clone, Default)]
pub(super) struct Novelty([[Count; SIZES]; STRANDS]);

#[derive(Clone, Copy)]
struct Count {
    made: u16,
    new: u16,
    share: u64,
}

impl Default for Count {
    fn default() -> Self {
        Self { made: 0, new: 0, share: WHOLE }
    }
}

impl Novelty {
    pub fn note(&mut self, strand: Strand, size: u64, is_new: bool) {
        let Some(count) = self.0[strand as usize].get_mut(size as usize) else { return };
        count.made += 1;
        count.new += u16::from(is_new);
        if count.made == SAMPLE {
            let share = WHOLE * RARITY * u64::from(count.new) / u64::from(SAMPLE);
            *count = Count { share: share.clamp(WHOLE / LEAST_SHARE, WHOLE), ..Count::default() };
        }
    }

    /// How much of its usual share a size should have, out of [`WHOLE`].
    pub fn share(&self, strand: Strand, size: u64) -> u64 {
        self.0[strand as usize].get(size as usize).map_or(WHOLE, |count| count.share)
    }
}
