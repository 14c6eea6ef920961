//! Generates valid cases that lean to what breaks programs.
//!
//! What a [`CaseSeed`] gives is a promise, which golden tests pin. Its version names a
//! [`sampling`] policy, which is a source of values for the shared walk. A change needs a new version.

mod goals;
mod held;
mod measure;
mod peaks;
mod profile;
mod random;
mod sampling;
mod schedule;
mod seed;
mod structures;

pub(crate) use held::Held;
pub(crate) use measure::Measure;
pub(crate) use peaks::{Heights, Peaks};
pub(crate) use profile::{Profile, VarRole};
pub(crate) use random::{RandomStream, scramble};
pub(crate) use sampling::Shape;
pub(crate) use schedule::{MAGNITUDES, Schedule, magnitude_rung, size_rung};
pub(crate) use seed::{CaseSeed, Reach};

use self::sampling::{Request, Split, VALUES_PER_SIZE, heaviest};
use super::error::SpecFault;
use super::limits;
use super::state::State;
use super::values::Values;
use super::{Spec, SpecError};

/// The most values in a case that a search makes by itself.
const SEARCH_BUDGET: i128 = 8_000_000;
/// `scale` and a set of tests go this far, if that lets every length reach its limit.
const FULL_BUDGET: i128 = 32_000_000;

pub(crate) struct Generator<'s> {
    spec: &'s Spec,
    state: State<'s>,
    policy: sampling::Policy<'s>,
    /// Of a shaped case.
    budget: i128,
}

impl<'s> Generator<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Self {
            spec,
            state: spec.state(),
            policy: sampling::Policy::new(spec),
            budget: SEARCH_BUDGET,
        }
    }

    /// Lets shaped cases grow as far as is needed to reach the limits.
    pub fn unsparing(self) -> Self {
        let budget = if heaviest(self.spec) <= FULL_BUDGET { FULL_BUDGET } else { SEARCH_BUDGET };
        Self { budget, ..self }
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

    /// Appends a case at the spec's upper limits, and says in what it falls short, if it does.
    /// Where nested lengths share a limit, an odd `randomness` spends it on the outer one.
    pub fn write_largest(
        &mut self,
        randomness: u64,
        out: &mut Vec<u8>,
    ) -> Result<Option<String>, SpecError> {
        let (spec, start) = (self.spec, out.len());
        let mut make = |split, out: &mut Vec<u8>, mut peaks: Peaks<'s>| {
            let request = Request::largest(spec, split).map_err(|fault| spec.explain(&fault))?;
            self.write_requested(request, &mut RandomStream::seeded(0, randomness), out)?;
            peaks.add(&self.heights());
            Ok((peaks, self.policy.gave_way))
        };
        let none = Peaks::of_lengths(spec);
        let (outer, gave_way) = make(Split::Outer, out, none.clone())?;
        let is_short = gave_way || outer.unreached() == none.unreached();
        let mut other = Vec::new();
        if randomness.is_multiple_of(2)
            && outer.unreached() > 0
            && let Ok((both, false)) = make(Split::Inner, &mut other, outer.clone())
            && both.unreached() < outer.unreached()
        {
            out.splice(start.., other);
            return Ok(None);
        }
        Ok(outer.shortfall().filter(|_| is_short))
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
        let mut request = Request::shaped(size, shape, self.budget);
        request.magnitude = magnitude.map_or(request.magnitude, |rung| MAGNITUDES[rung]);
        self.write_requested(request, &mut RandomStream::seeded(size, randomness), out)
    }

    pub fn latest(&self) -> &Values {
        &self.state.values
    }

    /// Of the latest case.
    pub fn heights(&self) -> Heights {
        Heights::of(&self.state.values)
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
        self.spec.append(&self.state.values, out);
        Ok(self.spec.measure(&self.state.values, request.size, request.held))
    }
}

impl CaseSeed {
    /// A seed whose values keep to a rung, if there is one. A bold one goes as far as it may, in
    /// lengths and in values.
    pub fn within(size: u64, magnitude: Option<usize>, is_bold: bool, entropy: u64) -> Self {
        let entropy = scramble(entropy);
        if is_bold {
            let rung = magnitude.unwrap_or(MAGNITUDES.len() - 1);
            return Self::new(size, Reach::Probe(rung), entropy).of_exact_size(size);
        }
        Self::new(size, magnitude.map_or(Reach::Free, Reach::UpTo), entropy)
    }
}

impl Spec {
    /// Whether an input is sure to hold more values than this with every length at its limit.
    fn can_outgrow(&self, values: i128) -> bool {
        self.model().totals.is_empty() && heaviest(self) > values
    }

    /// Whether even an unsparing generator cannot have every length at its limit at once.
    pub(crate) fn is_too_large_to_fill(&self) -> bool {
        self.can_outgrow(FULL_BUDGET)
    }

    /// The least rung that leaves every value its whole range.
    pub(crate) fn full_magnitude(&self) -> usize {
        let vars = self.profile().vars.iter().zip(&self.analysis().vars);
        let values = vars.filter(|(about, _)| about.role == VarRole::Value);
        let ranges = values.map(|(_, solved)| solved.domain.hull());
        schedule::magnitude_rung(ranges.map(|it| it.high - it.low).max().unwrap_or(0))
    }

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
        let spread = |var| analysis.spread(model, var);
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
