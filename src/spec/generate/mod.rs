//! Generates valid cases that lean to what breaks programs.
//!
//! What a [`CaseSeed`] gives is a promise, which golden tests pin. Its version names a
//! [`sampling`] policy, which is a source of values for the shared walk. A change needs a new version.

mod held;
mod measure;
mod profile;
mod random;
mod sampling;
mod schedule;
mod seed;
mod structures;

pub(crate) use held::Held;
pub(crate) use measure::Measure;
pub(crate) use profile::{Profile, VarRole};
pub(crate) use random::{RandomStream, scramble};
pub(crate) use sampling::Shape;
pub(crate) use schedule::{Schedule, size_rung};
pub(crate) use seed::CaseSeed;

use self::sampling::{Request, VALUES_PER_SIZE, heaviest};
use self::schedule::MAGNITUDES;
use super::error::SpecFault;
use super::limits;
use super::state::State;
use super::values::Values;
use super::{Spec, SpecError, write};

/// The most values in a case that a search or `scale` makes by itself.
const SEARCH_BUDGET: i128 = 8_000_000;

pub(crate) struct Generator<'s> {
    spec: &'s Spec,
    state: State<'s>,
    policy: sampling::Policy<'s>,
}

impl<'s> Generator<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Self { spec, state: spec.state(), policy: sampling::Policy::new(spec) }
    }

    /// Appends the case that `seed` names.
    pub fn write(&mut self, seed: CaseSeed, out: &mut Vec<u8>) -> Result<Measure, SpecError> {
        let mut draw = RandomStream::seeded(seed.size, seed.randomness);
        self.write_requested(Request::of_seed(seed), &mut draw, out)
    }

    /// The values of the case that `seed` names, if it names one.
    pub fn values(&mut self, seed: CaseSeed) -> Option<&Values> {
        let mut draw = RandomStream::seeded(seed.size, seed.randomness);
        self.policy.generate(&mut self.state, Request::of_seed(seed), &mut draw).ok()?;
        Some(&self.state.values)
    }

    /// Appends a case at the spec's upper limits.
    pub fn write_largest(
        &mut self,
        randomness: u64,
        out: &mut Vec<u8>,
    ) -> Result<Measure, SpecError> {
        let request = Request::largest(self.spec).map_err(|fault| self.spec.explain(&fault))?;
        self.write_requested(request, &mut RandomStream::seeded(0, randomness), out)
    }

    /// Appends a case whose every length is as near `size` as the limits allow. `magnitude` is
    /// the rung that its values keep to.
    pub fn write_shaped(
        &mut self,
        size: u64,
        shape: Shape,
        magnitude: Option<usize>,
        randomness: u64,
        out: &mut Vec<u8>,
    ) -> Result<Measure, SpecError> {
        let mut request = Request::shaped(size, shape, SEARCH_BUDGET);
        request.magnitude = magnitude.map_or(request.magnitude, |rung| MAGNITUDES[rung]);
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
        let request = Request::capped(size, magnitude);
        self.policy.generate_easily(&mut self.state, request, draw).then_some(&self.state.values)
    }

    /// Fails if the spec has no input that can be found.
    pub(super) fn try_out(&mut self) -> Result<(), SpecFault> {
        self.policy.try_out(&mut self.state)
    }

    fn write_requested(
        &mut self,
        request: Request,
        draw: &mut RandomStream,
        out: &mut Vec<u8>,
    ) -> Result<Measure, SpecError> {
        self.policy
            .generate(&mut self.state, request, draw)
            .map_err(|fault| self.spec.explain(&fault))?;
        write::write(self.spec.model(), &self.state.values, out);
        Ok(self.spec.measure(&self.state.values, request.size, request.held))
    }
}

impl Spec {
    /// The greatest length that the spec allows, or that one case can hold.
    pub(crate) fn top_size(&self) -> u64 {
        let highs = self.profile().extents().map(|var| self.analysis().range(var).high);
        highs.fold(1, i128::max).min(limits::CASE_VALUES as i128) as u64
    }

    /// A case's greatest length, or number up to which its indices run.
    pub(crate) fn size_of(&self, case: &Values) -> u64 {
        let extents = self.profile().extents().flat_map(|var| &case.columns[var]);
        extents.copied().fold(0, i128::max).min(u64::MAX.into()) as u64
    }

    pub(crate) fn schedule(&self) -> Schedule {
        let (model, analysis) = (self.model(), self.analysis());
        // A grid is at its largest only once the budget has grown to hold it.
        let nested = if self.profile().superlinear && model.totals.is_empty() {
            heaviest(self) / VALUES_PER_SIZE + 1
        } else {
            0
        };
        let top_size = i128::from(self.top_size())
            .min(SEARCH_BUDGET / 4)
            .max(nested.min(SEARCH_BUDGET / VALUES_PER_SIZE / 4));
        let values =
            (0..model.vars.len()).filter(|&var| self.profile().vars[var].role == VarRole::Value);
        let spread = |var| {
            (analysis.range(var).high - analysis.range(var).low)
                / 10_i128.pow(model.vars[var].format.decimals())
        };
        Schedule::new(top_size as u64, values.map(spread).max().unwrap_or(0))
    }

    /// What a run holds in turn, beside its main lane.
    pub(crate) fn lanes(&self) -> Vec<Held> {
        Held::lanes(self.profile().vars.iter().map(|var| var.held))
    }

    pub(crate) fn shapes(&self) -> Vec<Shape> {
        Shape::all(self.model(), self.profile())
    }
}
