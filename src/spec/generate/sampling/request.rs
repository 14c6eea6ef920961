//! What kind of case to draw, and how that gives way when none turns up.

use super::palette::ValuePalette;
use super::pattern::Pattern;
use super::shape::Split;
use super::{Shape, outermost_loop};
use crate::spec::error::SpecFault;
use crate::spec::expr::INFINITY;
use crate::spec::generate::held::Held;
use crate::spec::generate::random::RandomStream;
use crate::spec::generate::schedule::MAGNITUDES;
use crate::spec::generate::seed::{CaseSeed, Reach, Version};
use crate::spec::{Spec, limits};

/// A case of some size holds at most this many values for each unit of it, however its sizes nest.
pub(crate) const VALUES_PER_SIZE: i128 = 16;
const LEAST_BUDGET: i128 = 640;
/// Above this, a shape that has failed a dozen times is tried only at smaller sizes.
const CHEAP_SIZE: i128 = 1000;

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub version: Version,
    pub(super) aim: Aim,
    pub size: i128,
    /// How far a value may be from the simplest one.
    pub magnitude: i128,
    /// Whether values should be that far.
    pub probes_values: bool,
    /// How many values the case may hold.
    pub budget: i128,
    pub held: Held,
    /// Whether the lengths of a mixed case should be the size itself.
    pub is_exact: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Mixed,
    /// Every length as far above its least as the size allows.
    Long,
    /// Every length as near the size as it can be, in one shape.
    Full(Shape),
}

impl Request {
    /// In the first version, on which fuzzers' corpora and the results of shrinking rest.
    pub fn mixed(size: u64) -> Self {
        let size = i128::from(size).clamp(1, limits::CASE_VALUES as i128);
        let budget = (VALUES_PER_SIZE * size).clamp(LEAST_BUDGET, limits::CASE_VALUES as i128);
        Self {
            version: Version::G1,
            aim: Aim::Mixed,
            size,
            magnitude: INFINITY,
            probes_values: false,
            budget,
            held: Held::NONE,
            is_exact: false,
        }
    }

    pub fn capped(size: u64, magnitude: i128) -> Self {
        Self { magnitude, ..Self::mixed(size) }
    }

    pub fn shaped(size: u64, shape: Shape, budget: i128) -> Self {
        let (aim, held) = (Aim::Full(shape), shape.held);
        Self { version: Version::G2, aim, held, budget, ..Self::mixed(size) }
    }

    pub fn of_seed(seed: CaseSeed) -> Self {
        let mixed = Self {
            version: seed.version,
            held: seed.held(),
            is_exact: seed.is_exact(),
            ..Self::mixed(seed.size)
        };
        match seed.reach() {
            Reach::Free => mixed,
            Reach::UpTo(rung) => Self { magnitude: MAGNITUDES[rung], ..mixed },
            Reach::Probe(rung) => {
                Self { magnitude: MAGNITUDES[rung], probes_values: true, ..mixed }
            }
            Reach::SizeProbe => Self { aim: Aim::Long, magnitude: mixed.size, ..mixed },
        }
    }

    /// A case at the spec's upper limits.
    pub fn largest(spec: &Spec, split: Split) -> Result<Self, SpecFault> {
        let budget = limits::CASE_VALUES as i128;
        if spec.can_outgrow(budget) {
            let message = format!(
                "the largest input would hold over {budget} values, which is the most in one case; \
                 add the statement's limit on their sum, or narrow it with --where"
            );
            return Err(outermost_loop(spec.model()).fault(message));
        }
        let has_sequences = spec.profile().structures.has_sequences;
        let palette = if has_sequences { ValuePalette::Uniform } else { ValuePalette::Top(1) };
        Ok(Self::shaped(spec.top_size(), Shape { split, palette, ..Shape::RANDOM }, budget))
    }

    /// What to ask for after failed attempts: any input will do, if none is as it was wanted.
    pub(super) fn relaxed(self, failures: u32, draw: &mut RandomStream) -> Self {
        let size = match (failures, self.aim) {
            (0..3, _) => return self,
            // Equal values meet many clauses that random ones do not.
            (6 | 7, Aim::Full(shape)) => {
                let palette =
                    if failures == 6 { ValuePalette::Top(1) } else { ValuePalette::Bottom(1) };
                let shape = Shape { palette, pattern: Pattern::Random, ..shape };
                return Self { aim: Aim::Full(shape), ..self };
            }
            (3..12, Aim::Full(_)) => {
                return Self { size: self.size - draw.below(self.size / 4 + 1), ..self };
            }
            (_, Aim::Full(_)) if self.size > CHEAP_SIZE => 1 + draw.logarithmic(self.size / 2),
            (3..6, _) => self.size,
            _ if failures.is_multiple_of(2) => {
                self.size + draw.logarithmic(1 << (failures / 6).min(20))
            }
            _ => 1 + draw.logarithmic(self.size + 3),
        };
        let magnitude = self.magnitude.saturating_mul(1 << (failures / 2).min(100)).min(INFINITY);
        Self { version: self.version, magnitude, ..Self::mixed(size as u64) }
    }
}
