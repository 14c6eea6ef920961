//! How far each of a spec's variables goes in one case.

use super::Case;
use crate::spec::Spec;
use crate::spec::anatomy::{Format, VarId, VarRole, repair};

#[derive(Clone)]
pub(crate) struct Extent {
    var: VarId,
    pub name: String,
    /// It says how long something is, or how far indices run.
    pub is_size: bool,
    /// The greatest absolute value in the case, and in any.
    pub reached: i128,
    pub limit: i128,
}

/// Of the sizes and the plain numbers.
pub(crate) fn extents(spec: &Spec, case: &Case) -> Vec<Extent> {
    let Some(values) = case.values(spec) else { return Vec::new() };
    let extent = |(var, column): (VarId, &Vec<i128>)| {
        let is_size = match spec.profile().vars[var].role {
            VarRole::Size | VarRole::IndexBound => true,
            VarRole::Value => false,
            _ => return None,
        };
        let (own, range) = (&spec.model().vars[var], spec.analysis().range(var));
        let unit = 10_i128.pow(own.format.decimals());
        let name = match own.format {
            Format::Length if !own.name.starts_with("len(") => format!("len({})", own.name),
            _ => own.name.clone(),
        };
        let reached = column.iter().map(|value| value.abs()).max()? / unit;
        Some(Extent {
            var,
            name,
            is_size,
            reached,
            limit: range.low.abs().max(range.high.abs()) / unit,
        })
    };
    values.columns.iter().enumerate().filter_map(extent).collect()
}

impl Extent {
    /// The valid input nearest to the case in which this variable is as plain as it can be.
    pub fn lowered(&self, spec: &Spec, case: &Case) -> Option<Vec<u8>> {
        let (mut draft, mut state) = (case.values(spec)?, spec.state());
        draft.columns[self.var].fill(spec.analysis().range(self.var).nearest(0));
        repair(&mut state, &draft).then(|| spec.write(&state.values)).filter(|it| *it != case.input)
    }
}
