//! A spec's cases for a search: those of seeds, their mutants, and all there are if those are few.
//!
//! A [`wheel`] says which strand an index belongs to. What it gives depends on the run's seed and
//! on the answers of earlier [`rounds`], and on nothing else.

mod listing;
mod novelty;
mod pool;
mod rounds;
mod sampler;
mod seeds;
#[cfg(test)]
mod tests;
mod wheel;

use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::varied::Varied;
use super::{Case, CaseResult, CaseSource, Cursor, Stream, Traits};
use crate::program::Cancel;
use crate::spec::anatomy::RandomStream;
use crate::spec::{Held, Hints, Planter, Schedule, Spec, scramble};
use crate::task::{Pace, Task};
use crate::vocabulary::Seed;
use listing::Listing;
use rounds::Rounds;
use sampler::Sampler;
pub(crate) use wheel::PRELUDE;
use wheel::{Strand, Wheel};

pub(super) const TRAITS: Traits = Traits {
    author: None,
    validates_all: false,
    slow_oracle: Some(Duration::from_millis(50)),
    is_sampled: true,
    is_lavish: false,
    patience: Some(20_000),
};

pub(super) struct Sampled<'t> {
    spec: &'t Spec,
    schedule: Schedule,
    key: u64,
    wheel: Wheel,
    /// What each of the side lanes holds.
    lanes: Vec<Held>,
    planter: Option<Planter>,
    /// The hints that could be lengths.
    thresholds: Vec<u64>,
    listing: Option<Listing>,
    rounds: Rounds,
    varied: Option<Varied<'t>>,
    is_drafted: bool,
    /// Only functions run the cases.
    is_in_process: bool,
    traits: Traits,
}

pub(super) fn traits_in(task: &Task) -> Traits {
    // A package's main solution is meant for every valid input.
    let limit = task.main_solution().map(|_| task.limits.time);
    Traits { validates_all: task.is_drafted, slow_oracle: limit.max(TRAITS.slow_oracle), ..TRAITS }
}

impl<'t> Sampled<'t> {
    pub fn of(task: &'t Task, spec: &'t Spec, stream: Stream) -> Self {
        let own = Self::new(spec, &task.hints, stream);
        let varied = Varied::of(task, stream);
        let wheel =
            Wheel::new(|it| own.wheel.has(it) || (it == Strand::Varied && varied.is_some()));
        let is_in_process = task.actors().all(|actor| actor.is_function());
        let traits = traits_in(task);
        Self { wheel, varied, is_drafted: task.is_drafted, is_in_process, traits, ..own }
    }

    fn new(spec: &'t Spec, hints: &Hints, stream: Stream) -> Self {
        let (lanes, planter) = (spec.lanes(), Planter::new(spec, hints));
        let listing = Listing::of(spec, stream.key());
        let wheel = Wheel::new(|strand| match strand {
            Strand::Main | Strand::Mutant => true,
            Strand::Side => !lanes.is_empty(),
            Strand::Exact => spec.top_size() > 1,
            Strand::Planted => planter.is_some(),
            Strand::Listed => listing.is_some(),
            Strand::Varied => false,
        });
        let lengths = hints.numbers.iter().filter_map(|&number| u64::try_from(number).ok());
        let samples = hints
            .inputs
            .iter()
            .filter(|it| pool::may_be_small(it))
            .filter_map(|it| spec.read(it).ok());
        Self {
            spec,
            schedule: spec.schedule(),
            key: stream.key(),
            wheel,
            lanes,
            planter,
            thresholds: lengths.filter(|&length| length <= spec.top_size()).collect(),
            listing,
            rounds: Rounds::new(stream.first_index, samples),
            varied: None,
            is_drafted: false,
            is_in_process: false,
            traits: TRAITS,
        }
    }

    /// Chance for an index, apart from that of any lane's steps.
    fn dice(&self, index: u64) -> u64 {
        scramble(!self.key ^ scramble(index))
    }

    /// More chance for an index.
    fn choices(&self, index: u64) -> RandomStream<'static> {
        RandomStream::quick(scramble(self.key ^ self.dice(index)))
    }

    /// The mutants of one turn share a parent, which is then in the processor's cache.
    fn parent_dice(&self, index: u64) -> u64 {
        self.dice(!self.wheel.steps_by(Strand::Mutant, index))
    }
}

impl CaseSource for Sampled<'_> {
    fn traits(&self) -> Traits {
        self.traits.clone()
    }

    fn cursor(&self, _: Pace) -> Box<dyn Cursor + '_> {
        Box::new(Sampler::new(self))
    }

    fn learn(&self, index: u64, result: &CaseResult) {
        let class = self.is_in_process.then(|| match self.wheel.at(index).0 {
            Strand::Mutant => (Strand::Mutant, result.size),
            // Up to the sizes that run out, a rung is one size.
            strand => (strand, u64::from(result.cell.size) + 1),
        });
        self.rounds.learn(index, result, class, || {
            let mut sampler = Sampler::new(self);
            move |index, pool: &_| sampler.values_at(index, pool)
        });
    }

    fn horizon(&self) -> u64 {
        self.rounds.horizon()
    }

    fn cycle_at(&self, index: u64) -> Option<u64> {
        let (strand, step) = self.wheel.at(index);
        // All of a draft's inputs need not be all there are.
        self.listing.as_ref().filter(|_| strand == Strand::Listed && !self.is_drafted)?.len_at(step)
    }

    fn parse_seed(&self, text: &str) -> Result<Seed> {
        text.parse().map(Seed::Spec).map_err(|message: String| anyhow!(message))
    }

    fn case_of(&self, seed: Seed, _: &Cancel) -> Result<Option<Case>> {
        let Seed::Spec(seed) = seed else { bail!("`{seed}` is a generator's seed") };
        Sampler::new(self).make(seed).map(Some)
    }
}
