//! About how many inputs a spec has, by Knuth's estimate of the size of a search tree: the mean,
//! over some random paths, of the product of the choices along each.

use super::Spec;
use super::domain::Domain;
use super::generate::RandomStream;
use super::model::VarId;
use super::source::{Cause, ValueSource, Walked};
use super::state::State;
use super::steer::Steering;
use super::walk::walk;

const PATHS: i128 = 64;
const LONGEST_PATH: usize = 4096;

struct RandomPath {
    draw: RandomStream<'static>,
    product: i128,
    length: usize,
    /// Beyond this, one path alone makes the mean too large.
    most: i128,
}

impl Spec {
    /// `None` if there seem to be more than `most`. Paths that lead to no input count too, since
    /// an enumerator must try them.
    pub(crate) fn estimate_inputs(&self, most: u64) -> Option<u64> {
        let (draw, most) = (RandomStream::seeded(0, 0), i128::from(most) * PATHS);
        let (mut path, mut state) =
            (RandomPath { draw, product: 1, length: 0, most }, self.state());
        let mut sum = 0_i128;
        for _ in 0..PATHS {
            (path.product, path.length) = (1, 0);
            _ = walk(&mut state, &mut path);
            sum = sum.saturating_add(path.product);
            if sum > most || path.length > LONGEST_PATH {
                return None;
            }
        }
        Some((sum / PATHS) as u64)
    }
}

impl ValueSource for RandomPath {
    const EAGER: bool = true;
    const STEERING: Steering = Steering::Listed;

    fn value(&mut self, _: &State, _: VarId, domain: &Domain, _attempt: u32) -> Walked<i128> {
        self.product = self.product.saturating_mul(domain.len().max(1));
        self.length += 1;
        if domain.is_empty() || self.product > self.most || self.length > LONGEST_PATH {
            return Err(self.stop(Cause::TooLarge));
        }
        Ok(domain.nth(self.draw.below(domain.len())))
    }
}
