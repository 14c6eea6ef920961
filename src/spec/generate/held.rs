//! Variables that a case keeps tiny, so that one which makes the oracle slow does not hold the
//! others back.

use serde::{Deserialize, Serialize};

use super::profile::VarRole;
use crate::spec::analysis::Analysis;
use crate::spec::model::Model;

/// How far a held value may be from the simplest one, and how many lengths a held size may have.
pub(super) const HELD_VALUE: i128 = 7;
pub(super) const HELD_SIZE: i128 = 4;
/// A value that spreads less than this many times its held range is not worth holding.
const LEAST_SPREAD: i128 = 2;
const MOST_VALUES: usize = 8;
const MOST_SIZES: usize = 4;
/// Up to so many values, every choice of them is held in some lane.
const MOST_VALUES_IN_EVERY_WAY: u32 = 4;

/// A set of a spec's variables. Values have the low bits, and sizes the high ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Held(pub(super) u16);

impl Held {
    pub const NONE: Self = Self(0);
    pub(super) const BITS: usize = MOST_VALUES + MOST_SIZES;

    pub fn is_none(&self) -> bool {
        self.0 == 0
    }

    pub fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn has_a_size(self) -> bool {
        self.0 >> MOST_VALUES != 0
    }

    /// For each variable, the set of it alone; the empty one if it is never held.
    pub(super) fn of_each(model: &Model, analysis: &Analysis, roles: &[VarRole]) -> Vec<Self> {
        let mut sets = vec![Self::NONE; roles.len()];
        let spread = |var| analysis.spread(model, var);
        let mut widest = Vec::from_iter(0..roles.len());
        widest.sort_by_key(|&var| -spread(var));
        let values = widest.iter().filter(|&&var| {
            roles[var] == VarRole::Value && spread(var) > LEAST_SPREAD * HELD_VALUE
        });
        let sizes = widest.iter().filter(|&&var| {
            matches!(roles[var], VarRole::Size | VarRole::IndexBound)
                && spread(var) > HELD_SIZE
                && analysis.vars[var].tied_to().is_none()
        });
        for (&var, bit) in values.zip(0..MOST_VALUES).chain(sizes.zip(MOST_VALUES..Self::BITS)) {
            sets[var] = Self(1 << bit);
        }
        sets
    }

    /// What a run holds in turn, beside the cases that hold nothing. The largest sets come first,
    /// since what is too much for the oracle there is too much with less held.
    pub(super) fn lanes(each: impl Iterator<Item = Self>) -> Vec<Self> {
        let all = each.fold(0, |all, one| all | one.0);
        let values = all & ((1 << MOST_VALUES) - 1);
        let sizes = all & !values;
        let is_one_or_all_but_one =
            |set: u16, of: u16| set.count_ones() == 1 || (of & !set).count_ones() == 1;
        let is_lane = |&set: &u16| match set & !values {
            _ if set & !all != 0 || set == all => false,
            0 if set == values || values.count_ones() <= MOST_VALUES_IN_EVERY_WAY => true,
            0 => is_one_or_all_but_one(set, values),
            _ => set & values == 0 && set != sizes && is_one_or_all_but_one(set, sizes),
        };
        let mut lanes: Vec<_> = (1..=all).filter(is_lane).map(Self).collect();
        lanes.sort_by_key(|lane| lane.0.count_zeros());
        lanes
    }
}
