//! Random cases of a spec.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::{Case, CaseSource, Cell, Cursor, Drawn, Stream, Traits};
use crate::program::Cancel;
use crate::spec::{CaseSeed, Generator, Schedule, Spec};
use crate::task::Pace;
use crate::vocabulary::{Origin, Seed};

const SLOW_ORACLE: Duration = Duration::from_millis(50);
const PATIENCE: u64 = 20_000;
/// Small enough to stay in the processor's cache.
const BATCH_BYTES: usize = 1 << 18;

pub(crate) struct Sampled<'t> {
    spec: &'t Spec,
    schedule: Schedule,
    key: u64,
}

struct Sampler<'s> {
    source: &'s Sampled<'s>,
    generator: Generator<'s>,
    buffer: Vec<u8>,
}

impl<'t> Sampled<'t> {
    pub fn new(spec: &'t Spec, stream: Stream) -> Self {
        Self { spec, schedule: spec.schedule(), key: stream.key() }
    }

    pub fn seed_at(&self, index: u64) -> CaseSeed {
        self.schedule.seed(self.key, index)
    }

    fn sampler(&self) -> Sampler<'_> {
        Sampler { source: self, generator: self.spec.generator(), buffer: Vec::new() }
    }
}

impl CaseSource for Sampled<'_> {
    fn traits(&self) -> Traits {
        Traits {
            slow_oracle: Some(SLOW_ORACLE),
            is_thinned: true,
            patience: Some(PATIENCE),
            ..Traits::default()
        }
    }

    fn cursor(&self, _: Pace) -> Box<dyn Cursor + '_> {
        Box::new(self.sampler())
    }

    fn parse_seed(&self, text: &str) -> Result<Seed> {
        text.parse().map(Seed::Spec).map_err(|message: String| anyhow!(message))
    }

    fn case_of(&self, seed: Seed, _: &Cancel) -> Result<Option<Case>> {
        let Seed::Spec(seed) = seed else { bail!("`{seed}` is a generator's seed") };
        self.sampler().make(seed).map(Some)
    }
}

impl Sampler<'_> {
    fn make(&mut self, seed: CaseSeed) -> Result<Case> {
        self.buffer.clear();
        let measure = self.generator.write(seed, &mut self.buffer)?;
        Ok(Case {
            input: self.buffer.clone(),
            origin: Origin::Seed(Seed::Spec(seed)),
            size: measure.size,
            cell: Cell { magnitude: measure.magnitude as u8, ..Cell::of_size(seed.size) },
            history: None,
        })
    }
}

impl Cursor for Sampler<'_> {
    fn draw(
        &mut self,
        indices: Range<u64>,
        is_wanted: &dyn Fn(Cell) -> bool,
        _: &Cancel,
    ) -> Result<Vec<Drawn>> {
        let (mut drawn, mut bytes) = (Vec::with_capacity(indices.size_hint().0), 0);
        for seed in indices.map(|index| self.source.seed_at(index)) {
            let cell = Cell::of_size(seed.size);
            drawn.push(match is_wanted(cell).then(|| self.make(seed)) {
                None => Drawn::Unwanted(cell),
                Some(Err(_)) => Drawn::Gap(None),
                Some(Ok(case)) => {
                    bytes += case.input.len();
                    Drawn::Case(case)
                }
            });
            if bytes >= BATCH_BYTES {
                break;
            }
        }
        Ok(drawn)
    }
}
