//! Cases that someone else's code makes from a number: a generator program, or a strategy.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::{Case, CaseSource, Cursor, Drawn, IsWanted, Traits};
use crate::digest::quick_hash;
use crate::program::Cancel;
use crate::shrink::{Effort, Reduction, Step, input_size};
use crate::task::Pace;
use crate::vocabulary::{Origin, Seed};

/// Generators read their seed with `atoi`.
const SEED_MASK: u64 = (1 << 31) - 1;
/// A generator's sizes are the user's own choice, and its cases' length says little of their cost.
const SLOW_ORACLE: Duration = Duration::from_millis(500);
const PATIENCE: u64 = 1000;
/// How many more cases a shrink looks at: on fast paths, and in fresh processes.
const MORE_SEEDS: (u64, u64) = (3000, 300);
/// Once so many bytes of them have shown no case of half the best one's tokens, none is expected.
const BYTES_OF_ONE_SIZE: usize = 4 << 20;
const FEWEST_OF_ONE_SIZE: usize = 16;

/// Gives the input of the first seed, and of as many more as one batch takes; nothing if it is
/// cancelled. Only the first seed can give an error.
pub(super) type Maker<'a> = Box<dyn FnMut(&[u64], &Cancel) -> Result<Vec<Vec<u8>>> + 'a>;

pub(super) trait Author: Sync {
    /// Such as "the generator gen.py".
    fn name(&self) -> String;

    fn maker(&self, pace: Pace) -> Maker<'_>;

    /// Shrinks the best input, which is `seed`'s, through the choices that made it, if it can.
    fn steer(&self, seed: u64, reduction: &mut Reduction) -> Step;
}

pub(super) struct Numbered<A> {
    pub author: A,
    /// With none, the seeds are 0, 1, 2 and so on.
    pub key: Option<u64>,
}

struct NumberedCursor<'a> {
    maker: Maker<'a>,
    key: Option<u64>,
}

fn seed_at(key: Option<u64>, index: u64) -> u64 {
    let Some(key) = key else { return index };
    // Each step is a bijection on 31 bits, so no seed comes twice until all have come.
    let mut seed = index.wrapping_add(key) & SEED_MASK;
    for multiplier in [0x2c1b_3c6d, 0x297a_2d39, 0x5bd1_e995] {
        seed = ((seed ^ (seed >> 15) ^ (key >> 33)) * multiplier) & SEED_MASK;
    }
    seed ^ (seed >> 15)
}

fn case((seed, input): (u64, Vec<u8>)) -> Case {
    Case::new(input, Origin::Seed(Seed::Generator(seed)))
}

impl<A: Author> CaseSource for Numbered<A> {
    fn traits(&self) -> Traits {
        Traits {
            author: Some(self.author.name()),
            validates_all: true,
            slow_oracle: Some(SLOW_ORACLE),
            is_sampled: false,
            is_lavish: false,
            patience: Some(PATIENCE),
        }
    }

    fn cursor(&self, pace: Pace) -> Box<dyn Cursor + '_> {
        Box::new(NumberedCursor { maker: self.author.maker(pace), key: self.key })
    }

    fn parse_seed(&self, text: &str) -> Result<Seed> {
        text.parse().map(Seed::Generator).ok().with_context(|| {
            let author = self.author.name();
            format!("cases come from {author}, whose seeds are numbers, and `{text}` is not")
        })
    }

    fn case_of(&self, seed: Seed, cancel: &Cancel) -> Result<Option<Case>> {
        let Seed::Generator(seed) = seed else { bail!("`{seed}` is not a number") };
        let input = self.author.maker(Pace::Fresh)(&[seed], cancel)?.pop();
        Ok(input.map(|input| case((seed, input))))
    }

    fn shrink(&self, origin: &Origin, reduction: &mut Reduction) -> Step {
        let own = if let Origin::Seed(Seed::Generator(seed)) = origin { Some(*seed) } else { None };
        let seed = self.try_more_seeds(reduction)?.or(own);
        seed.map_or(Ok(false), |seed| self.author.steer(seed, reduction))
    }
}

impl<A: Author> Numbered<A> {
    /// Gives the seed of the smallest failure among them, if that is the best input now.
    fn try_more_seeds(&self, reduction: &mut Reduction) -> Step<Option<u64>> {
        let count =
            if reduction.effort() == Effort::Thorough { MORE_SEEDS.0 } else { MORE_SEEDS.1 };
        let key = self.key.map(|_| quick_hash(reduction.best()));
        let seeds: Vec<_> = (0..count).map(|index| seed_at(key, index)).collect();
        let (mut maker, cancel) = (self.author.maker(Pace::Fast), reduction.cancel());
        let (mut best, mut done) = (None, 0);
        let (tokens, mut bytes, mut sizes_vary) = (input_size(reduction.best()).tokens, 0, false);
        // Large cases must leave time for the other means.
        let now = Instant::now();
        let half_time = cancel.deadline.map(|end| now + end.saturating_duration_since(now) / 2);
        while done < seeds.len()
            && !cancel.is_due()
            && half_time.is_none_or(|end| Instant::now() < end)
            && (sizes_vary || bytes < BYTES_OF_ONE_SIZE || done < FEWEST_OF_ONE_SIZE)
        {
            // A batch of small cases is quick, and one of large ones is not.
            let batch = (BYTES_OF_ONE_SIZE / reduction.best().len().max(1)).max(1);
            // The failure in hand matters more than a generator that breaks on some other seed.
            let Ok(inputs) = maker(&seeds[done..seeds.len().min(done + batch)], cancel) else {
                break;
            };
            let mut cases: Vec<_> = seeds[done..].iter().zip(&inputs).collect();
            cases.sort_by_cached_key(|&(_, input)| input_size(input));
            let candidates: Vec<&[u8]> = cases.iter().map(|(_, input)| input.as_slice()).collect();
            best = reduction.offer(&candidates)?.map(|at| *cases[at].0).or(best);
            done += inputs.len();
            bytes += inputs.iter().map(Vec::len).sum::<usize>();
            sizes_vary |= candidates.first().is_some_and(|it| 2 * input_size(it).tokens <= tokens);
        }
        Ok(best)
    }
}

impl Cursor for NumberedCursor<'_> {
    fn draw(&mut self, indices: Range<u64>, _: IsWanted, cancel: &Cancel) -> Result<Vec<Drawn>> {
        let seeds: Vec<_> = indices.map(|index| seed_at(self.key, index)).collect();
        let inputs = (self.maker)(&seeds, cancel)?;
        Ok(seeds.into_iter().zip(inputs).map(case).map(Drawn::Case).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::spec::scramble;

    #[test]
    fn a_generators_seeds_fit_an_int_and_never_repeat() {
        let seed = |index| seed_at(Some(scramble(7)), index);
        let numbers: HashSet<i32> = (0..200_000).map(|it| seed(it).try_into().unwrap()).collect();
        assert_eq!(numbers.len(), 200_000);
        let high = numbers.iter().filter(|&&number| number >= 1 << 30).count();
        assert!((98_000..102_000).contains(&high), "{high}");
    }
}
