//! Which seed a lane tries next: a climb of two ladders, with most cases near the bottom.

use std::sync::LazyLock;

use super::random::scramble;
use super::seed::{CaseSeed, Reach};

/// Caps on a value's distance from the simplest one. The first steps are fine, because one plain
/// number can be what an oracle is exponential in.
#[rustfmt::skip]
pub(crate) const MAGNITUDES: [i128; 40] = [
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

pub(crate) fn magnitude_rung(magnitude: i128) -> usize {
    MAGNITUDES.partition_point(|&cap| cap < magnitude).min(MAGNITUDES.len() - 1)
}

pub(crate) struct Schedule {
    /// Each size, with the step that probes it. Only later steps may use it.
    sizes: Vec<(u64, u64)>,
    top_magnitude: usize,
}

impl Schedule {
    pub fn new(top_size: u64, top_magnitude: i128) -> Self {
        let sizes =
            SIZES.iter().copied().take_while(|&size| size < top_size).chain([top_size.max(1)]);
        // Probes sit at even steps, and are spaced by their cost so that small bugs come first.
        let sizes = (0..).zip(sizes).map(|(rung, size)| (size, 4 * rung + size / 4 * 2)).collect();
        Self { sizes, top_magnitude: magnitude_rung(top_magnitude) }
    }

    /// The seed of a lane's step. The first steps climb the values too: every second one probes
    /// the next rung.
    pub fn seed(&self, stream: u64, step: u64) -> CaseSeed {
        let entropy = scramble(scramble(stream) ^ step);
        let ((top, probed_at), climbed) = (self.open(step), (step / 2) as usize);
        if probed_at == step {
            CaseSeed::new(top, Reach::SizeProbe, entropy)
        } else if climbed <= self.top_magnitude {
            let rung = if step % 2 == 1 {
                Reach::Probe(climbed)
            } else {
                Reach::UpTo(climbed.saturating_sub(1))
            };
            CaseSeed::new(wanted_size(entropy).min(top), rung, entropy)
        } else if probed_at + 2 == step {
            // Chance alone would seldom bring many values and large ones together, as an overflow needs.
            CaseSeed::new(top, Reach::Probe(self.top_magnitude), entropy)
        } else {
            self.ordinary(entropy, step)
        }
    }

    /// The lanes beside the main one are many, so they probe the values at a size that closes
    /// nearly all others at once.
    pub fn side_seed(&self, stream: u64, step: u64) -> CaseSeed {
        let seed = self.seed(stream, step);
        let is_climbing =
            matches!(seed.reach(), Reach::Probe(_)) && step / 2 <= self.top_magnitude as u64;
        CaseSeed { size: if is_climbing { seed.size.min(2) } else { seed.size }, ..seed }
    }

    /// Some seed for a lane that has taken so many steps, and has climbed the values.
    pub fn ordinary(&self, entropy: u64, steps: u64) -> CaseSeed {
        let dice = scramble(!entropy);
        let reach = match dice % 4 {
            0 => Reach::UpTo((dice >> 8 & 0xffff) as usize % (self.top_magnitude + 1)),
            _ => Reach::Free,
        };
        CaseSeed::new(wanted_size(entropy).min(self.open_size(steps)), reach, entropy)
    }

    /// The largest size that a lane has probed before this step.
    pub fn open_size(&self, step: u64) -> u64 {
        self.open(step.saturating_sub(1)).0
    }

    /// Whether a lane has probed this size, and all values, before this step.
    pub fn has_climbed(&self, step: u64, size: u64) -> bool {
        (step / 2) as usize > self.top_magnitude && size <= self.open_size(step)
    }

    fn open(&self, step: u64) -> (u64, u64) {
        match self.sizes.last() {
            Some(&last) if step > last.1 => last,
            _ => self.sizes[self.sizes.partition_point(|&(_, probed_at)| probed_at <= step) - 1],
        }
    }
}

/// Mostly 2 to 12. Beyond that, each doubling is two fifths as likely, so it gets less of the time.
fn wanted_size(entropy: u64) -> u64 {
    const SMALL: [u64; 16] = [2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 10, 12];
    let mut dice = scramble(entropy);
    let within = dice % 16;
    dice /= 16;
    if !dice.is_multiple_of(4) {
        return SMALL[within as usize];
    }
    let mut octave = 1;
    dice /= 4;
    while dice % 5 >= 3 {
        (octave, dice) = (octave + 1, dice / 5);
    }
    rounded_up(((16 + within) << octave) / 3)
}

fn rounded_up(size: u64) -> u64 {
    if size <= 28 { size } else { SIZES.get(size_rung(size)).copied().unwrap_or(size) }
}
