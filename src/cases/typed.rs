//! The values of a Rust type: those of seeds, and all there are if those are few.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};

use super::sampled::TRAITS;
use super::{Case, CaseSource, Cell, Cursor, Drawn, IsWanted, Stream, Traits, draw_each};
use crate::program::Cancel;
use crate::shrink::{self, Reduction, Step};
use crate::spec::anatomy::{RandomStream, Reach};
use crate::spec::{CaseSeed, Schedule, scramble};
use crate::task::Pace;
use crate::typed::{Domain, Made, ROOT, Shaped, Supply, TypedSeed};
use crate::vocabulary::{Origin, Seed};

/// Up to this index all cases are seeded, so that the oracle has met a climb of the values.
const FIRST_LISTED: u64 = 200;
const MIDDLE_SIZES: Range<u64> = 30..130;
const ONE_IN_THE_MIDDLE: u64 = 4;

pub(super) fn source(domain: &Domain, stream: Stream) -> Box<dyn CaseSource + '_> {
    match &domain.supply {
        Supply::Shape(shaped) => {
            let (schedule, listed) = (shaped.schedule(), OnceLock::new());
            Box::new(Typed {
                shaped,
                schedule,
                key: stream.key(),
                listed,
                stand_in: OnceLock::new(),
            })
        }
        #[cfg(feature = "proptest")]
        Supply::Strategy(make) => super::strategy::typed_source(make.clone(), stream),
    }
}

struct Typed<'t> {
    shaped: &'t Shaped,
    schedule: Schedule,
    key: u64,
    /// The places of all the cases, shuffled; none if they are many.
    listed: OnceLock<Vec<u64>>,
    /// A listed case. It comes again in place of those that are refused, which leaves no gap.
    stand_in: OnceLock<Case>,
}

impl Typed<'_> {
    fn listed(&self) -> &[u64] {
        self.listed.get_or_init(|| {
            let mut places = Vec::from_iter(0..self.shaped.shape.count(ROOT).unwrap_or(0));
            RandomStream::seeded(self.key, 0).shuffle(&mut places);
            places
        })
    }

    /// Three indices in four go round the list, if there is one.
    fn place_at(&self, index: u64) -> Option<u64> {
        let step = index.checked_sub(FIRST_LISTED).filter(|step| step % 4 != 3)?;
        let listed = self.listed();
        Some(listed[(step - step / 4).checked_rem(listed.len() as u64)? as usize])
    }

    fn listed_case(&self, place: u64) -> Option<Case> {
        let Some(made) = self.shaped.nth(place) else { return self.stand_in.get().cloned() };
        let case = case(made, Origin::Enumerated(place), 0);
        self.stand_in.get_or_init(|| case.clone());
        Some(case)
    }

    /// A spec's schedule favours what a brute force can answer, and a model can often do more.
    fn seed_at(&self, index: u64) -> CaseSeed {
        let (seed, dice) = (self.schedule.seed(self.key, index), scramble(!self.key ^ index));
        let size = MIDDLE_SIZES.start + (dice >> 32) % (MIDDLE_SIZES.end - MIDDLE_SIZES.start);
        if seed.reach() == Reach::Free && dice.is_multiple_of(ONE_IN_THE_MIDDLE) {
            return CaseSeed { size: size.min(self.schedule.open_size(index)), ..seed };
        }
        seed
    }

    fn seeded(&self, seed: TypedSeed) -> Result<Option<Case>> {
        let made = self.shaped.make(seed)?;
        Ok(made.map(|made| case(made, Origin::Seed(Seed::Typed(seed)), seed.0.size)))
    }

    fn at(&self, index: u64, is_wanted: IsWanted) -> Result<Drawn> {
        let case = if let Some(place) = self.place_at(index) {
            self.listed_case(place)
        } else {
            let seed = self.seed_at(index);
            if !is_wanted(Cell::of_size(seed.size), seed.is_probe()) {
                return Ok(Drawn::Unwanted(Cell::of_size(seed.size)));
            }
            self.seeded(TypedSeed(seed))?
        };
        Ok(case.map_or(Drawn::Gap(None), Drawn::Case))
    }
}

fn case(Made { input, size, magnitude }: Made, origin: Origin, size_of_cell: u64) -> Case {
    let cell = Cell { magnitude, ..Cell::of_size(size_of_cell) };
    Case { cell, ..Case::sized(input, origin, size) }
}

impl CaseSource for Typed<'_> {
    fn traits(&self) -> Traits {
        // Tests are mostly built without optimisation, where even a short list seems costly.
        Traits { is_lavish: true, ..TRAITS }
    }

    fn cursor(&self, _: Pace) -> Box<dyn Cursor + '_> {
        Box::new(self)
    }

    fn cycle_at(&self, index: u64) -> Option<u64> {
        self.place_at(index).map(|_| self.listed().len() as u64)
    }

    fn parse_seed(&self, text: &str) -> Result<Seed> {
        text.parse().map(Seed::Typed)
    }

    fn case_of(&self, seed: Seed, _: &Cancel) -> Result<Option<Case>> {
        let Seed::Typed(typed) = seed else { bail!("`{seed}` is no seed of a typed case") };
        let refused = || format!("the case of `{seed}` is refused, by its type or by `assume`");
        self.seeded(typed)?.with_context(refused).map(Some)
    }

    fn shrink(&self, _: &Origin, reduction: &mut Reduction) -> Step {
        shrink::by_type(reduction, self.shaped).map(|()| true)
    }
}

impl Cursor for &Typed<'_> {
    fn draw(&mut self, indices: Range<u64>, is_wanted: IsWanted, _: &Cancel) -> Result<Vec<Drawn>> {
        draw_each(indices, |index| self.at(index, is_wanted))
    }
}
