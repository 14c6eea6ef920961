//! How large a case is, in the terms in which a run climbs.

use super::held::{HELD_SIZE, HELD_VALUE, Held};
use super::profile::VarRole;
use super::schedule::magnitude_rung;
use crate::spec::Spec;
use crate::spec::model::VarId;
use crate::spec::values::Values;

/// How large a case turned out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Measure {
    /// As [`Spec::size_of`] gives it.
    pub size: u64,
    /// The rung of its largest value that is not held; 0 if that is no larger than its size.
    pub magnitude: usize,
}

impl Spec {
    /// Of a case that was made for this size, with these variables held.
    pub(crate) fn measure(&self, case: &Values, size: i128, held: Held) -> Measure {
        let mut farthest = 0;
        for (var, about) in self.profile().vars.iter().enumerate() {
            if matches!(about.role, VarRole::Value | VarRole::IndexBound) {
                let distance = self.distance(case, var);
                if distance > HELD_VALUE || !held.meets(about.held) {
                    farthest = farthest.max(distance);
                }
            }
        }
        let magnitude = if farthest <= size { 0 } else { magnitude_rung(farthest) };
        Measure { size: self.size_of(case), magnitude }
    }

    /// The least size of a seed that could give a case's lengths.
    pub(crate) fn seed_size_of(&self, case: &Values) -> u64 {
        let lengths = self.profile().extents().map(|var| self.lengths_up_to(case, var));
        lengths.fold(1, i128::max).min(u64::MAX.into()) as u64
    }

    /// The variables that are as tiny in a case as if they had been held.
    pub(crate) fn held_in(&self, case: &Values) -> Held {
        let vars = self.profile().vars.iter().enumerate();
        let held = vars.filter(|&(var, about)| match about.role {
            _ if about.held.is_none() => false,
            VarRole::Value => self.distance(case, var) <= HELD_VALUE,
            _ => self.lengths_up_to(case, var) <= HELD_SIZE,
        });
        Held(held.fold(0, |set, (_, about)| set | about.held.0))
    }

    /// How far a variable gets from its simplest value, in whole units.
    fn distance(&self, case: &Values, var: VarId) -> i128 {
        let simplest = self.analysis().range(var).nearest(0);
        let farthest = case.columns[var].iter().map(|it| (it - simplest).abs()).max().unwrap_or(0);
        match self.model().vars[var].format.decimals() {
            0 => farthest,
            decimals => farthest / 10_i128.pow(decimals),
        }
    }

    fn lengths_up_to(&self, case: &Values, var: VarId) -> i128 {
        let least = self.analysis().range(var).low.max(1);
        case.columns[var].iter().max().map_or(0, |most| most - least + 1)
    }
}
