//! Generates valid cases that lean to what breaks programs.
//!
//! What a [`CaseSeed`] gives is a promise: golden tests pin it, and a change needs a new version.

mod edges;
mod palette;
mod pattern;
mod plans;
mod profile;
mod random;
mod sampler;
mod schedule;
mod seed;
mod shape;
mod sizes;
mod weight;

pub(crate) use profile::{Profile, VarRole};
pub(crate) use random::{RandomStream, scramble};
pub(crate) use schedule::{Schedule, size_rung};
pub(crate) use seed::CaseSeed;
pub(crate) use shape::Shape;

use self::sampler::{Aim, Request, Scratch, ValueSampler};
use self::schedule::{MAGNITUDES, magnitude_rung};
use self::seed::Reach;
use self::weight::Estimate;
use super::error::{Span, SpecFault};
use super::expr::INFINITY;
use super::model::{Model, ROOT};
use super::source::Cause;
use super::state::State;
use super::values::Values;
use super::walk::walk;
use super::{Spec, SpecError, limits, write};

/// A case of some size holds at most this many values for each unit of it, however its sizes nest.
const VALUES_PER_SIZE: i128 = 16;
const LEAST_BUDGET: i128 = 640;
/// The most values in a case that a search or `scale` makes by itself.
const SEARCH_BUDGET: i128 = 8_000_000;
/// Values and retries that may be spent on failed attempts at one case, and at a spec's first.
const PATIENCE: i128 = 60_000;
const FIRST_PATIENCE: i128 = 500_000;

/// How large a case turned out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Measure {
    /// As [`Spec::size_of`] gives it.
    pub size: u64,
    /// The rung of its largest value; 0 if that is no larger than its size.
    pub magnitude: usize,
}

pub(crate) struct Generator<'s> {
    spec: &'s Spec,
    state: State<'s>,
    scratch: Scratch,
}

impl Request {
    fn mixed(size: u64) -> Self {
        let size = i128::from(size).clamp(1, limits::CASE_VALUES as i128);
        let budget = (VALUES_PER_SIZE * size).clamp(LEAST_BUDGET, limits::CASE_VALUES as i128);
        Self { aim: Aim::Mixed, size, magnitude: INFINITY, probes_values: false, budget }
    }

    /// What to ask for after failed attempts: any input will do, if none is as it was wanted.
    fn relaxed(self, failures: u32, draw: &mut RandomStream) -> Self {
        let size = match (failures, self.aim) {
            (0..3, _) => return self,
            (3..12, Aim::Full(_)) => {
                return Self { size: self.size - draw.below(self.size / 4 + 1), ..self };
            }
            (3..6, _) => self.size,
            _ if failures.is_multiple_of(2) => {
                self.size + draw.logarithmic(1 << (failures / 6).min(20))
            }
            _ => 1 + draw.logarithmic(self.size + 3),
        };
        let magnitude = self.magnitude.saturating_mul(1 << (failures / 2).min(100)).min(INFINITY);
        Self { magnitude, ..Self::mixed(size as u64) }
    }
}

impl<'s> Generator<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Self { spec, state: State::new(spec.model()), scratch: Scratch::new(spec.model()) }
    }

    /// Appends the case that `seed` names.
    pub fn write(&mut self, seed: CaseSeed, out: &mut Vec<u8>) -> Result<Measure, SpecError> {
        let mixed = Request::mixed(seed.size);
        let request = match seed.reach() {
            Reach::Free => mixed,
            Reach::UpTo(rung) => Request { magnitude: MAGNITUDES[rung], ..mixed },
            Reach::Probe(rung) => {
                Request { magnitude: MAGNITUDES[rung], probes_values: true, ..mixed }
            }
            Reach::SizeProbe => Request { aim: Aim::Long, magnitude: mixed.size, ..mixed },
        };
        self.write_requested(request, &mut RandomStream::seeded(seed.size, seed.randomness), out)
    }

    /// Appends a case at the spec's upper limits.
    pub fn write_largest(
        &mut self,
        randomness: u64,
        out: &mut Vec<u8>,
    ) -> Result<Measure, SpecError> {
        let (model, budget) = (self.spec.model(), limits::CASE_VALUES as i128);
        if model.totals.is_empty() && heaviest(model) > budget {
            let message = format!(
                "the largest input would hold over {budget} values, which is the most in one case; \
                 add the statement's limit on their sum, or narrow it with --where"
            );
            return Err(self.spec.explain(&outermost_loop(model).fault(message)));
        }
        let shape = Shape { many_tests: true, ..Shape::RANDOM };
        let request =
            Request { aim: Aim::Full(shape), budget, ..Request::mixed(self.spec.top_size()) };
        self.write_requested(request, &mut RandomStream::seeded(0, randomness), out)
    }

    /// Appends a case whose every length is as near `size` as the limits allow.
    pub fn write_shaped(
        &mut self,
        size: u64,
        shape: Shape,
        randomness: u64,
        out: &mut Vec<u8>,
    ) -> Result<Measure, SpecError> {
        let request =
            Request { aim: Aim::Full(shape), budget: SEARCH_BUDGET, ..Request::mixed(size) };
        self.write_requested(request, &mut RandomStream::seeded(size, randomness), out)
    }

    /// Appends the case that a fuzzer's bytes spell.
    pub fn write_from_bytes(
        &mut self,
        bytes: &[u8],
        max_size: u64,
        out: &mut Vec<u8>,
    ) -> Result<Measure, SpecError> {
        self.write_requested(Request::mixed(max_size), &mut RandomStream::from_bytes(bytes), out)
    }

    /// Some case of about this size, with values up to `magnitude`, if one comes easily.
    pub fn sample(
        &mut self,
        size: u64,
        magnitude: i128,
        draw: &mut RandomStream,
    ) -> Option<&Values> {
        self.generate(Request { magnitude, ..Request::mixed(size) }, draw, 0)
            .ok()
            .map(|_| &self.state.values)
    }

    /// Fails if the spec has no input that can be found.
    pub(super) fn try_out(&mut self) -> Result<(), SpecFault> {
        let model = self.spec.model();
        if (Estimate { model, known: None, later: 0 }).weight(ROOT, 0) > limits::CASE_VALUES as i128
        {
            return Err(too_large(model));
        }
        self.generate(Request::mixed(1), &mut RandomStream::seeded(0, 0), FIRST_PATIENCE)
    }

    fn write_requested(
        &mut self,
        request: Request,
        draw: &mut RandomStream,
        out: &mut Vec<u8>,
    ) -> Result<Measure, SpecError> {
        let patience = PATIENCE + 64 * request.size;
        self.generate(request, draw, patience).map_err(|fault| self.spec.explain(&fault))?;
        write::write(self.spec.model(), &self.state.values, out);
        Ok(self.measure(request.size))
    }

    /// Leaves the case in the state.
    fn generate(
        &mut self,
        request: Request,
        draw: &mut RandomStream,
        mut patience: i128,
    ) -> Result<(), SpecFault> {
        let mut blamed: Vec<Span> = Vec::new();
        let mut failures = 0;
        while patience >= 0 || failures < 3 {
            let request = request.relaxed(failures, draw);
            let mut sampler =
                ValueSampler::new(self.spec.profile(), &mut self.scratch, draw, request);
            let retries = sampler.retries_left;
            match walk(&mut self.state, &mut sampler) {
                Ok(()) => return Ok(()),
                Err(stop) if let Cause::Broken(clause, _) = stop.cause => blamed.push(clause),
                Err(_) => {}
            }
            patience -= 20 + retries - sampler.retries_left
                + self.state.values.columns.iter().map(Vec::len).sum::<usize>() as i128;
            failures += 1;
        }
        blamed.sort_unstable();
        let message = "no input that meets this was found; if some do, state it as limits on single values, or use a generator";
        let most_blamed = blamed.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
        Err(most_blamed.map_or_else(|| too_large(self.spec.model()), |same| same[0].fault(message)))
    }

    fn measure(&self, size: i128) -> Measure {
        let (model, profile) = (self.spec.model(), self.spec.profile());
        let mut farthest = 0;
        for (var, column) in self.state.values.columns.iter().enumerate() {
            if matches!(profile.vars[var].role, VarRole::Value | VarRole::IndexBound) {
                let simplest = model.range(var).nearest(0);
                let distance =
                    column.iter().map(|value| (value - simplest).abs()).max().unwrap_or(0);
                let decimals = model.vars[var].format.decimals();
                farthest = farthest.max(if decimals == 0 {
                    distance
                } else {
                    distance / 10_i128.pow(decimals)
                });
            }
        }
        let magnitude = if farthest <= size { 0 } else { magnitude_rung(farthest) };
        Measure { size: self.spec.size_of(&self.state.values), magnitude }
    }
}

fn heaviest(model: &Model) -> i128 {
    Estimate { model, known: None, later: INFINITY }.weight(ROOT, 0)
}

fn outermost_loop(model: &Model) -> Span {
    let nests = |block: &usize| model.children(*block).next().is_some();
    model.children(ROOT).max_by_key(nests).map_or(Span::default(), |block| model.blocks[block].span)
}

fn too_large(model: &Model) -> SpecFault {
    let message = format!(
        "even the least input holds over {} values, which is the most in one case",
        limits::CASE_VALUES
    );
    outermost_loop(model).fault(message)
}

impl Spec {
    /// The greatest length that the spec allows, or that one case can hold.
    pub(crate) fn top_size(&self) -> u64 {
        let highs = self.profile().extents().map(|var| self.model().range(var).high);
        highs.fold(1, i128::max).min(limits::CASE_VALUES as i128) as u64
    }

    /// A case's greatest length, or number up to which its indices run.
    pub(crate) fn size_of(&self, case: &Values) -> u64 {
        let extents = self.profile().extents().flat_map(|var| &case.columns[var]);
        extents.copied().fold(0, i128::max).min(u64::MAX.into()) as u64
    }

    pub(crate) fn schedule(&self) -> Schedule {
        let model = self.model();
        // A grid is at its largest only once the budget has grown to hold it.
        let nested = if self.profile().superlinear && model.totals.is_empty() {
            heaviest(model) / VALUES_PER_SIZE + 1
        } else {
            0
        };
        let top_size = i128::from(self.top_size())
            .min(SEARCH_BUDGET / 4)
            .max(nested.min(SEARCH_BUDGET / VALUES_PER_SIZE / 4));
        let values =
            (0..model.vars.len()).filter(|&var| self.profile().vars[var].role == VarRole::Value);
        let spread = |var| {
            (model.range(var).high - model.range(var).low)
                / 10_i128.pow(model.vars[var].format.decimals())
        };
        Schedule::new(top_size as u64, values.map(spread).max().unwrap_or(0))
    }

    pub(crate) fn shapes(&self) -> Vec<Shape> {
        Shape::all(self.model(), self.profile())
    }
}
