//! One worker's means of making the case of an index, whichever its strand.

use std::ops::Range;

use anyhow::Result;

use super::Sampled;
use super::pool::Pool;
use super::wheel::Strand;
use crate::cases::{Case, Cell, Cursor, Drawn, IsWanted};
use crate::program::Cancel;
use crate::spec::anatomy::RandomStream;
use crate::spec::{CaseSeed, Generator, Held, Mutator, Values};
use crate::vocabulary::{Origin, Seed};

/// Small enough to stay in the processor's cache.
pub(crate) const BATCH_BYTES: usize = 1 << 18;
/// Hints go into cases no larger than this. A hint that is a longer length comes that much less often.
const SHORT: u64 = 64;

pub(super) struct Sampler<'s> {
    source: &'s Sampled<'s>,
    generator: Generator<'s>,
    mutator: Mutator<'s>,
    buffer: Vec<u8>,
}

impl<'s> Sampler<'s> {
    pub fn new(source: &'s Sampled<'s>) -> Self {
        let spec = source.spec;
        Self {
            source,
            generator: spec.generator(),
            mutator: Mutator::new(spec),
            buffer: Vec::new(),
        }
    }

    pub fn make(&mut self, seed: CaseSeed) -> Result<Case> {
        self.buffer.clear();
        let measure = self.generator.write(seed, &mut self.buffer)?;
        let case = Case::sized(self.buffer.clone(), Origin::Seed(Seed::Spec(seed)), measure.size);
        let cell = Cell { magnitude: measure.magnitude as u8, ..cell_of(seed) };
        Ok(Case { cell, ..case }.with_values(self.source.spec, self.generator.latest()))
    }

    pub fn values_at(&mut self, index: u64, pool: &Pool) -> Option<Values> {
        // No generator runs for this: it would not get the same seed again.
        let is_varied = self.source.wheel.at(index).0 == Strand::Varied;
        let case =
            self.at(index, Some(pool), &|_, _| !is_varied, &Cancel::default()).into_case()?;
        case.values(self.source.spec)
    }

    fn at(
        &mut self,
        index: u64,
        pool: Option<&Pool>,
        is_wanted: IsWanted,
        cancel: &Cancel,
    ) -> Drawn {
        let source = self.source;
        let seed = match source.wheel.at(index) {
            (Strand::Main, step) => source.seed_at(step),
            (Strand::Side, step) => {
                let lanes = source.lanes.len() as u64;
                let held = source.lanes[(step % lanes) as usize];
                source.schedule.side_seed(source.dice(index), step / lanes).holding(held)
            }
            (Strand::Exact, _) => self.exact_seed(index),
            (Strand::Mutant, _) => return self.mutant(index, pool).into(),
            (Strand::Planted, _) => return self.planted(index).into(),
            (Strand::Listed, step) => return self.listed(index, step, cancel).into(),
            (Strand::Varied, step) => return source.varied(index, step, pool, is_wanted, cancel),
        };
        if is_wanted(cell_of(seed), seed.is_probe()) {
            self.make(seed).map_or(Drawn::Gap(None), Drawn::Case)
        } else {
            Drawn::Unwanted(cell_of(seed))
        }
    }

    /// One that the main lane could have given by now.
    fn ordinary_seed(&self, index: u64) -> CaseSeed {
        let source = self.source;
        source.schedule.ordinary(source.dice(index), source.wheel.steps_by(Strand::Main, index))
    }

    fn exact_seed(&self, index: u64) -> CaseSeed {
        let (source, seed) = (self.source, self.ordinary_seed(index));
        let draw = &mut RandomStream::seeded(source.key, index);
        let size = (!source.thresholds.is_empty() && draw.one_in(2)).then(|| {
            let multiple = draw.pick(&source.thresholds) * draw.pick(&[1, 1, 1, 2, 3]);
            multiple.saturating_add_signed(draw.pick(&[-1, 0, 1, 1])).max(1)
        });
        let open = source.schedule.open_size(source.wheel.steps_by(Strand::Main, index));
        let size = size.filter(|&size| size <= open && draw.below(size.into()) < SHORT.into());
        seed.of_exact_size(size.unwrap_or(seed.size))
    }

    fn mutant(&mut self, index: u64, pool: Option<&Pool>) -> Option<Case> {
        let source = self.source;
        let (parent, _) = pool?.pick(source.dice(index))?;
        let values = self.mutator.mutate(parent, &mut RandomStream::seeded(source.key, index))?;
        source.placed(index, values, Origin::Derived("a mutant of an earlier case"))
    }

    fn planted(&mut self, index: u64) -> Option<Case> {
        let (source, seed) = (self.source, self.ordinary_seed(index));
        let base = self.generator.values(CaseSeed { size: seed.size.min(SHORT), ..seed })?;
        let draw = &mut RandomStream::seeded(source.key, index);
        let values = self.mutator.plant(base, source.planter.as_ref()?, draw)?;
        source.placed(index, values, Origin::Derived("a case with the task's own numbers or words"))
    }

    fn listed(&mut self, index: u64, step: u64, cancel: &Cancel) -> Option<Case> {
        let source = self.source;
        let (place, input) = source.listing.as_ref()?.at(step, source.spec, cancel)?;
        source.placed(index, &source.spec.read(input).ok()?, Origin::Enumerated(place))
    }
}

impl Sampled<'_> {
    fn varied(
        &self,
        index: u64,
        step: u64,
        pool: Option<&Pool>,
        is_wanted: IsWanted,
        cancel: &Cancel,
    ) -> Drawn {
        let Some(varied) = &self.varied else { return Drawn::NotYet };
        let pool = pool.filter(|_| self.is_drafted && step.is_multiple_of(2));
        let earlier = pool
            .and_then(|it| it.pick(self.dice(index)))
            .map(|(values, _)| self.spec.write(values));
        varied.at(step, earlier.as_deref(), is_wanted, cancel)
    }

    /// A case that no seed made, in the lane that holds most and still has room for it. `None` if
    /// no lane has climbed that high, since an oracle may turn wrong where it would turn slow.
    fn placed(&self, index: u64, values: &Values, origin: Origin) -> Option<Case> {
        let (size, tiny) = (self.spec.seed_size_of(values), self.spec.held_in(values));
        let side_steps = self.wheel.steps_by(Strand::Side, index) / self.lanes.len().max(1) as u64;
        let lanes = self.lanes.iter().filter(|&&held| tiny.includes(held));
        let main = (Held::NONE, self.wheel.steps_by(Strand::Main, index));
        let mut lanes = lanes.map(|&held| (held, side_steps)).chain([main]);
        let (held, _) = lanes.find(|&(_, steps)| self.schedule.has_climbed(steps, size))?;
        let measure = self.spec.measure(values, size.into(), held);
        let case = Case::sized(self.spec.write(values), origin, measure.size);
        let cell = Cell { magnitude: measure.magnitude as u8, held, ..Cell::of_size(size) };
        Some(Case { cell, ..case }.with_values(self.spec, values))
    }
}

fn cell_of(seed: CaseSeed) -> Cell {
    Cell { held: seed.held(), ..Cell::of_size(seed.size) }
}

impl From<Option<Case>> for Drawn {
    fn from(case: Option<Case>) -> Self {
        case.map_or(Self::NotYet, Self::Case)
    }
}

impl Cursor for Sampler<'_> {
    fn draw(
        &mut self,
        indices: Range<u64>,
        is_wanted: IsWanted,
        cancel: &Cancel,
    ) -> Result<Vec<Drawn>> {
        let (mut drawn, mut bytes) = (Vec::with_capacity(indices.size_hint().0), 0);
        let rounds = self.source.rounds.open();
        for index in indices {
            let one = self.at(index, rounds.pool_at(index), is_wanted, cancel);
            if let Drawn::Case(case) = &one {
                bytes += case.input.len();
            }
            drawn.push(one);
            if bytes >= BATCH_BYTES {
                break;
            }
        }
        Ok(drawn)
    }
}
