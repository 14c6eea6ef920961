//! One worker's means of making the case of an index, whichever its strand.

use std::ops::Range;

use anyhow::Result;

use super::Sampled;
use super::pool::Pool;
use super::seeds::SHORT;
use super::wheel::Strand;
use crate::cases::{Case, Cell, Cursor, Drawn, IsWanted, draw_each};
use crate::program::Cancel;
use crate::spec::{CaseSeed, Generator, Held, Mutator, Values};
use crate::vocabulary::{Origin, Seed};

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
        let (strand, step) = source.wheel.at(index);
        let seed = match strand {
            Strand::Main | Strand::Side | Strand::Exact => source.seed(index, (strand, step), pool),
            Strand::Mutant => return self.mutant(index, pool).into(),
            Strand::Planted => return self.planted(index).into(),
            Strand::Listed => return self.listed(index, step, cancel).into(),
            Strand::Varied => return source.varied(index, step, pool, is_wanted, cancel),
        };
        if is_wanted(cell_of(seed), seed.is_probe()) {
            self.make(seed).map_or(Drawn::Gap(None), Drawn::Case)
        } else {
            Drawn::Unwanted(cell_of(seed))
        }
    }

    fn mutant(&mut self, index: u64, pool: Option<&Pool>) -> Option<Case> {
        let source = self.source;
        let (parent, kind) = pool?.pick(source.parent_dice(index))?;
        let values = self.mutator.mutate(parent, &mut source.choices(index))?;
        let origin = Origin::Derived("a mutant of an earlier case");
        Some(Case { parent: kind, ..source.placed(index, values, &mut self.buffer, origin)? })
    }

    fn planted(&mut self, index: u64) -> Option<Case> {
        let source = self.source;
        let seed = source.ordinary_seed(index, source.dice(index));
        let base = self.generator.values(CaseSeed { size: seed.size.min(SHORT), ..seed })?;
        let draw = &mut source.choices(index);
        let values = self.mutator.plant(base, source.planter.as_ref()?, draw)?;
        let origin = Origin::Derived("a case with the task's own numbers or words");
        source.placed(index, values, &mut self.buffer, origin)
    }

    fn listed(&mut self, index: u64, step: u64, cancel: &Cancel) -> Option<Case> {
        let source = self.source;
        let (place, input) = source.listing.as_ref()?.at(step, source.spec, cancel)?;
        source.placed(
            index,
            &source.spec.read(input).ok()?,
            &mut self.buffer,
            Origin::Enumerated(place),
        )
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
    fn placed(
        &self,
        index: u64,
        values: &Values,
        buffer: &mut Vec<u8>,
        origin: Origin,
    ) -> Option<Case> {
        let (size, tiny) = (self.spec.seed_size_of(values), self.spec.held_in(values));
        let side_steps = self.wheel.steps_by(Strand::Side, index) / self.lanes.len().max(1) as u64;
        let lanes = self.lanes.iter().filter(|&&held| tiny.includes(held));
        let main = (Held::NONE, self.wheel.steps_by(Strand::Main, index));
        let mut lanes = lanes.map(|&held| (held, side_steps)).chain([main]);
        let (held, _) = lanes.find(|&(_, steps)| self.schedule.has_climbed(steps, size))?;
        let measure = self.spec.measure(values, size.into(), held);
        buffer.clear();
        self.spec.append(values, buffer);
        let case = Case::sized(buffer.clone(), origin, measure.size);
        let cell = Cell { magnitude: measure.magnitude as u8, held, ..Cell::of_size(size) };
        Some(Case { cell, ..case }.with_values(self.spec, values))
    }
}

fn cell_of(seed: CaseSeed) -> Cell {
    Cell { held: seed.held(), ..Cell::of_size(seed.size) }
}

impl Cursor for Sampler<'_> {
    fn draw(
        &mut self,
        indices: Range<u64>,
        is_wanted: IsWanted,
        cancel: &Cancel,
    ) -> Result<Vec<Drawn>> {
        let rounds = self.source.rounds.open();
        draw_each(indices, |index| Ok(self.at(index, rounds.pool_at(index), is_wanted, cancel)))
    }
}
