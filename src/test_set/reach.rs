//! How far the oracle can answer for a spec's cases.

use std::time::Duration;

use anyhow::Result;

use crate::judge::probes;
use crate::program::Cancel;
use crate::spec::Spec;
use crate::task::{Actor, Task};

/// Past this, a case is left out in favour of smaller ones, unless the largest were asked for.
pub(super) const QUICK_ANSWER: Duration = Duration::from_secs(1);
/// Up to this size an oracle may be exponential.
const SMALL: u64 = 64;
/// The size at which the oracle's reach in values is tried.
pub(super) const TINY: u64 = 3;

/// No case is to be larger than `size`, or to have values beyond the rung `magnitude`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reach {
    pub size: u64,
    pub magnitude: Option<usize>,
}

impl Reach {
    pub fn of_spec(spec: &Spec) -> Self {
        Self { size: spec.top_size(), magnitude: None }
    }

    /// Climbs the values and then the sizes in small steps, so that an exponential oracle turns slow
    /// before it turns wrong.
    pub fn of_oracle(task: &Task, oracle: &Actor, spec: &Spec, cancel: &Cancel) -> Result<Self> {
        let mut reach = Self::of_spec(spec);
        let mut ask = probes::oracle_probe(task, oracle, QUICK_ANSWER, cancel);
        let (mut generator, shapes, mut least) = (spec.generator(), spec.shapes(), Duration::MAX);
        let mut is_slow = |size, shape, magnitude| -> Result<bool> {
            let mut input = Vec::new();
            if generator.write_shaped(size, shape, magnitude, size, &mut input).is_err() {
                return Ok(false);
            }
            let answer = ask(&input)?;
            least = least.min(answer.time);
            let quick = QUICK_ANSWER / if size <= SMALL { 10 } else { 2 };
            Ok(!answer.end.is_by_itself() || answer.time > quick + 2 * least)
        };
        for rung in 0..=spec.full_magnitude() {
            if is_slow(TINY.min(reach.size), shapes[1], Some(rung))? {
                reach.lower_values(rung);
                break;
            }
        }
        let mut size = 1;
        while size < reach.size {
            let next = reach.size.min(size + 1 + size / if size < SMALL { 8 } else { 3 });
            if is_slow(next, shapes[0], reach.magnitude)? {
                reach.size = size;
            }
            size = next;
        }
        Ok(reach)
    }

    /// Goes far enough below a rung that was too slow to leave the sizes some room.
    pub(super) fn lower_values(&mut self, rung: usize) {
        self.magnitude = Some(rung * 3 / 4);
    }
}
