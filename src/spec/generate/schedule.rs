//! Which case a run tries next: a climb of two ladders, with most cases near the bottom.

use std::sync::LazyLock;

use super::random::scramble;
use super::seed::{CaseSeed, Reach};

/// Caps on a value's distance from the simplest one. The first steps are fine, because one plain
/// number can be what an oracle is exponential in.
#[rustfmt::skip]
pub(super) const MAGNITUDES: [i128; 40] = [
    1, 2, 3, 5, 7, 9, 12, 15, 17, 19, 21, 23, 25, 27, 30, 36, 48, 64, 100, 250, 1000, 3000, 10_000,
    30_000, 100_000, 300_000, 1_000_000, 4_000_000, 20_000_000, 100_000_000, 1_000_000_000, 1 << 32,
    1 << 36, 1 << 40, 1 << 46, 1 << 53, 1 << 60, 1 << 64, 1 << 90, 1 << 124,
];

/// One by one while 2^n is within an oracle's reach, then by a growing share.
static SIZES: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let next = |&size: &u64| {
        (size < 1 << 26).then(|| {
            size + if size < 28 {
                1
            } else if size < 64 {
                size / 10
            } else {
                size / 4
            }
        })
    };
    std::iter::successors(Some(1), next).collect()
});

/// The rung of the size ladder that a size is on.
pub(crate) fn size_rung(size: u64) -> usize {
    if size <= 28 {
        size.saturating_sub(1) as usize
    } else {
        SIZES.partition_point(|&rung| rung < size)
    }
}

pub(super) fn magnitude_rung(magnitude: i128) -> usize {
    MAGNITUDES.partition_point(|&cap| cap < magnitude).min(MAGNITUDES.len() - 1)
}

pub(crate) struct Schedule {
    /// Each size, with the index of the case that probes it. Only later cases may use it.
    sizes: Vec<(u64, u64)>,
    top_magnitude: usize,
}

impl Schedule {
    pub(super) fn new(top_size: u64, top_magnitude: i128) -> Self {
        let sizes =
            SIZES.iter().copied().take_while(|&size| size < top_size).chain([top_size.max(1)]);
        // Probes sit at even indices, and are spaced by their cost so that small bugs come first.
        let sizes = (0..).zip(sizes).map(|(rung, size)| (size, 4 * rung + size / 4 * 2)).collect();
        Self { sizes, top_magnitude: magnitude_rung(top_magnitude) }
    }

    /// The first cases climb the values too: every second one probes the next rung.
    pub fn seed(&self, stream: u64, index: u64) -> CaseSeed {
        let entropy = scramble(scramble(stream) ^ index);
        let dice = scramble(entropy);
        let open = match self.sizes.last() {
            Some(&(_, last)) if index > last => self.sizes.len(),
            _ => self.sizes.partition_point(|&(_, probed_at)| probed_at <= index),
        };
        let (top, probed_at) = self.sizes[open - 1];
        if probed_at == index {
            return CaseSeed::new(top, Reach::SizeProbe, entropy);
        }
        let climbed = (index / 2) as usize;
        // Chance alone would seldom bring many values and large ones together, as an overflow needs.
        if probed_at + 2 == index && climbed > self.top_magnitude {
            return CaseSeed::new(top, Reach::Probe(self.top_magnitude), entropy);
        }
        let reach = match dice % 8 {
            _ if climbed <= self.top_magnitude && index % 2 == 1 => Reach::Probe(climbed),
            _ if climbed <= self.top_magnitude => Reach::UpTo(climbed.saturating_sub(1)),
            0 | 1 => Reach::UpTo((dice >> 8 & 0xffff) as usize % (self.top_magnitude + 1)),
            _ => Reach::Free,
        };
        CaseSeed::new(rounded_up(wanted_size(dice >> 24)).min(top), reach, entropy)
    }
}

/// Mostly 2 to 12. Beyond that, each doubling is a third as likely, so it gets less of the time.
fn wanted_size(mut dice: u64) -> u64 {
    const SMALL: [u64; 16] = [2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 10, 12];
    let within = dice % 16;
    dice /= 16;
    let mut octave = 0;
    while dice % 3 == 2 {
        (octave, dice) = (octave + 1, dice / 3);
    }
    if octave == 0 { SMALL[within as usize] } else { (((16 + within) << octave) / 3).max(1) }
}

fn rounded_up(size: u64) -> u64 {
    if size <= 28 { size } else { SIZES.get(size_rung(size)).copied().unwrap_or(size) }
}
