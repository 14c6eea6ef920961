//! Looks for a smaller failure that no edit leads to.
//!
//! It finds another failure, among new small cases or a few changes away from the best one, and
//! runs the passes from there.

use super::order::Key;
use super::{Shrinker, Step};
use crate::shrink::Effort;
use crate::spec::anatomy::{RandomStream, Reach};
use crate::typed::{Generator, ROOT, Value};

/// How many starts in a row may lead to nothing smaller: with a brief effort, and a thorough one.
const STARTS: (u64, u64) = (4, 24);
const CANDIDATES_FOR_A_START: u64 = 200;
/// A case of more values is beyond luck.
const HEAVIEST: usize = 100;
/// The rungs of the magnitudes that new values have.
const RUNGS: [usize; 4] = [0, 1, 2, 5];

impl Shrinker<'_, '_> {
    pub(super) fn search(&mut self) -> Step<()> {
        let patience = match self.reduction.effort() {
            Effort::Passes => 0,
            Effort::Brief => STARTS.0,
            Effort::Thorough => STARTS.1,
        };
        let (mut start, mut in_vain) = (0, 0);
        while in_vain < patience && self.best.key.weight <= HEAVIEST {
            let (best, shape) = (self.best.clone(), self.shape);
            let candidate = |index: u64| -> Value {
                let random = RandomStream::seeded(start, index);
                let size = 1 + index % best.key.weight.min(8) as u64;
                let reach = Reach::UpTo(RUNGS[index as usize / 8 % RUNGS.len()]);
                let mut generator = Generator::new(shape, random, size).reaching(reach);
                if start % 2 == 0 {
                    return generator.value(ROOT);
                }
                let mut value = best.value.clone();
                (0..2 + index % 3).for_each(|_| generator.tweak(&mut value));
                value
            };
            let is_near = |key: &Key| *key != best.key && key.weight <= 2 * best.key.weight + 4;
            if self.first_failing((0..CANDIDATES_FOR_A_START).map(candidate), is_near)?.is_some() {
                self.descend()?;
            }
            in_vain = if self.best.key < best.key { 0 } else { in_vain + 1 };
            start += 1;
        }
        Ok(())
    }
}
