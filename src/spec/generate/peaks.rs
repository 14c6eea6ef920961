//! How near some cases have come to a spec's upper limits.

use super::profile::VarRole;
use crate::spec::Spec;
use crate::spec::model::{Format, Var, VarId};
use crate::spec::values::Values;
use crate::text::Grouped;

/// How far from zero each variable gets in one case.
#[derive(Clone)]
pub(crate) struct Heights(Vec<i128>);

impl Heights {
    pub fn of(case: &Values) -> Self {
        let height = |column: &Vec<i128>| column.iter().map(|value| value.abs()).max().unwrap_or(0);
        Self(case.columns.iter().map(height).collect())
    }
}

/// The variables that no case has yet taken near their limits, with the farthest that they got.
#[derive(Clone)]
pub(crate) struct Peaks<'s> {
    spec: &'s Spec,
    short: Vec<(VarId, i128)>,
}

impl<'s> Peaks<'s> {
    pub fn of_lengths(spec: &'s Spec) -> Self {
        let is_own = |&var: &VarId| spec.analysis().vars[var].tied_to().is_none();
        let short = spec.profile().extents().filter(is_own).map(|var| (var, 0)).collect();
        Self { spec, short }
    }

    pub fn of_lengths_and_values(spec: &'s Spec) -> Self {
        let mut peaks = Self::of_lengths(spec);
        let values = (0..spec.model().vars.len()).filter(|&var| {
            spec.profile().vars[var].role == VarRole::Value
                && spec.model().vars[var].format == Format::Integer
        });
        peaks.short.extend(values.map(|var| (var, 0)));
        peaks
    }

    /// A length must come within a hundredth of its limit, and a value half way.
    pub fn add(&mut self, case: &Heights) {
        let spec = self.spec;
        self.short.retain_mut(|(var, peak)| {
            *peak = case.0[*var].max(*peak);
            let part = if spec.profile().vars[*var].role == VarRole::Value { 2 } else { 100 };
            *peak < limit(spec, *var) - limit(spec, *var) / part
        });
    }

    pub(super) fn unreached(&self) -> usize {
        self.short.len()
    }

    /// Such as "n reached only 1,000 of 4,000".
    pub fn shortfall(&self) -> Option<String> {
        let number =
            |it: i128| u64::try_from(it).map_or(it.to_string(), |it| Grouped(it).to_string());
        let words = |&(var, peak): &(VarId, i128)| {
            let (Var { name, format, .. }, limit) =
                (&self.spec.model().vars[var], limit(self.spec, var));
            let name = if *format == Format::Length { &format!("len({name})") } else { name };
            format!("{name} reached only {} of {}", number(peak), number(limit))
        };
        (!self.short.is_empty()).then(|| Vec::from_iter(self.short.iter().map(words)).join(", "))
    }
}

fn limit(spec: &Spec, var: VarId) -> i128 {
    let range = spec.analysis().range(var);
    range.high.max(-range.low)
}
