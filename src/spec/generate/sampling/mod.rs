//! Draws a case's values. A seed of any version must keep its case, so whatever a later version
//! does otherwise stands behind a test of the request's version, and draws nothing in an earlier one.

mod arranged;
mod detours;
mod edges;
mod frequencies;
mod motif;
mod pacing;
mod palette;
mod pattern;
mod plans;
mod points;
mod polygons;
mod reach;
mod request;
mod reuse;
mod sampler;
mod shape;
mod sizes;
mod source;
mod steering;
mod weight;

pub(super) use polygons::most_corners;
pub(super) use request::{Request, VALUES_PER_SIZE};
pub(crate) use shape::Shape;
pub(super) use shape::Split;

use self::sampler::{Scratch, ValueSampler};
use self::weight::Estimate;
use super::random::RandomStream;
use super::seed::Version;
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::INFINITY;
use crate::spec::model::{Model, ROOT};
use crate::spec::source::Cause;
use crate::spec::state::State;
use crate::spec::walk::walk;
use crate::spec::{Spec, limits};

/// Values and retries that may be spent on failed attempts at one case, and at a spec's first.
const PATIENCE: i128 = 60_000;
const FIRST_PATIENCE: i128 = 500_000;

/// Each method leaves its case in the state.
pub(super) struct Policy<'s> {
    spec: &'s Spec,
    scratch: Scratch,
    /// The latest case is not of the size that was asked for.
    pub gave_way: bool,
}

impl<'s> Policy<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Self { spec, scratch: Scratch::new(spec.model(), spec.profile()), gave_way: false }
    }

    pub fn generate(
        &mut self,
        state: &mut State,
        request: Request,
        draw: &mut RandomStream,
    ) -> Result<(), SpecFault> {
        self.persist(state, request, draw, PATIENCE + 64 * request.size)
    }

    /// Whether one of a few attempts gave a case.
    pub fn generate_easily(
        &mut self,
        state: &mut State,
        request: Request,
        draw: &mut RandomStream,
    ) -> bool {
        self.persist(state, request, draw, 0).is_ok()
    }

    /// Fails if the spec has no input that can be found.
    pub fn try_out(&mut self, state: &mut State) -> Result<(), SpecFault> {
        if weight(self.spec, 0) > limits::CASE_VALUES as i128 {
            return Err(too_large(self.spec.model()));
        }
        self.persist(state, Request::mixed(1), &mut RandomStream::seeded(0, 0), FIRST_PATIENCE)
    }

    fn persist(
        &mut self,
        state: &mut State,
        request: Request,
        draw: &mut RandomStream,
        mut patience: i128,
    ) -> Result<(), SpecFault> {
        let mut blamed: Vec<Span> = Vec::new();
        let mut failures = 0;
        while patience >= 0 || failures < 3 {
            let (wanted, request) = (request.size, request.relaxed(failures, draw));
            self.gave_way = request.size != wanted;
            let mut sampler =
                ValueSampler::new(self.spec.profile(), &mut self.scratch, draw, request);
            let retries = sampler.retries_left;
            match walk(state, &mut sampler) {
                Ok(()) => return Ok(()),
                Err(stop) if let Cause::Broken(clause, _) = stop.cause => blamed.push(clause),
                Err(_) => {}
            }
            patience -= 20 + retries - sampler.retries_left
                + state.values.columns.iter().map(Vec::len).sum::<usize>() as i128;
            // Plans cost their time even where the first value fails.
            patience -= if request.version == Version::G1 { 0 } else { request.size / 2 };
            failures += 1;
        }
        blamed.sort_unstable();
        let message = "no input that meets this was found; if some do, state it as limits on single values, or use a generator";
        let most_blamed = blamed.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
        Err(most_blamed.map_or_else(|| too_large(self.spec.model()), |same| same[0].fault(message)))
    }
}

/// About how many values a case holds when every variable is as near `each` as it can be.
fn weight(spec: &Spec, each: i128) -> i128 {
    Estimate { model: spec.model(), analysis: spec.analysis(), known: None, later: each }
        .weight(ROOT, 0)
}

pub(super) fn heaviest(spec: &Spec) -> i128 {
    weight(spec, INFINITY)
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
