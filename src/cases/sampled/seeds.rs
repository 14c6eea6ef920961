//! Which seed an index has, in the strands whose cases are those of seeds.

use super::Sampled;
use super::novelty::WHOLE;
use super::pool::Pool;
use super::wheel::Strand;
use crate::spec::anatomy::RandomStream;
use crate::spec::{CaseSeed, scramble};

/// Hints go into cases no larger than this. A hint that is a longer length comes that much less often.
pub(super) const SHORT: u64 = 64;
/// The last seed stands, since every size may have run out.
const MOST_REDRAWS: u64 = 8;

impl Sampled<'_> {
    /// A seed whose size has lost a part of its share gives way to another that often.
    pub(super) fn seed(
        &self,
        index: u64,
        (strand, step): (Strand, u64),
        pool: Option<&Pool>,
    ) -> CaseSeed {
        let stream = if strand == Strand::Main { self.key } else { self.dice(index) };
        let (mut seed, mut draw) =
            (self.seed_in(stream, index, (strand, step)), self.choices(index));
        for _ in 0..MOST_REDRAWS {
            let share = pool.map_or(WHOLE, |pool| pool.novelty.share(strand, seed.size));
            if draw.below(WHOLE.into()) < share.into() || seed.is_probe() {
                break;
            }
            seed = self.seed_in(scramble(draw.below(1 << 48) as u64), index, (strand, step));
        }
        seed
    }

    /// One that the main lane could have given by now.
    pub(super) fn ordinary_seed(&self, index: u64, dice: u64) -> CaseSeed {
        self.schedule.ordinary(dice, self.wheel.steps_by(Strand::Main, index))
    }

    fn seed_in(&self, stream: u64, index: u64, (strand, step): (Strand, u64)) -> CaseSeed {
        match strand {
            Strand::Side => {
                let lanes = self.lanes.len() as u64;
                let held = self.lanes[(step % lanes) as usize];
                self.schedule.side_seed(stream, step / lanes).holding(held)
            }
            Strand::Exact => {
                let seed = self.ordinary_seed(index, stream);
                seed.of_exact_size(self.hinted_size(index, stream).unwrap_or(seed.size))
            }
            _ => self.schedule.seed(stream, step),
        }
    }

    /// Half of the time, a length at or next to a hint or a small multiple of one.
    fn hinted_size(&self, index: u64, stream: u64) -> Option<u64> {
        let draw = &mut RandomStream::quick(!stream);
        if self.thresholds.is_empty() || draw.one_in(2) {
            return None;
        }
        let multiple = draw.pick(&self.thresholds) * draw.pick(&[1, 1, 1, 2, 3]);
        let size = multiple.saturating_add_signed(draw.pick(&[-1, 0, 1, 1])).max(1);
        let open = self.schedule.open_size(self.wheel.steps_by(Strand::Main, index));
        (size <= open && draw.below(size.into()) < SHORT.into()).then_some(size)
    }
}
