//! Values that come back: a query about what was added, a line or a string much like an earlier one.

use super::motif::Motif;
use super::pattern::Pattern;
use super::sampler::ValueSampler;
use crate::spec::domain::Domain;
use crate::spec::generate::profile::VarRole;
use crate::spec::model::{Format, VarId};
use crate::spec::state::State;

/// The value that a variable has just been modelled on. The next variable mostly follows suit.
#[derive(Clone, Copy)]
pub(super) struct Original {
    copy: VarId,
    var: VarId,
    round: usize,
}

impl ValueSampler<'_, '_> {
    /// An earlier value or its neighbour, about every second time in a case that reuses them.
    #[inline]
    pub(super) fn reused(&mut self, state: &State, var: VarId) -> Option<i128> {
        if self.motif != Motif::Pattern(Pattern::Reused) {
            return None;
        }
        let last = self.original.take();
        let original = last.and_then(|last| self.follower(state, last, var));
        let original = original.or_else(|| self.any_original(state, var))?;
        self.original = Some(original);
        let value = state.values.columns[original.var].get(original.round)?;
        Some(value + self.draw.pick(&[0, 0, 0, 0, 0, 0, 1, -1]))
    }

    fn are_alike(&self, state: &State, a: VarId, b: VarId) -> bool {
        let (role, format) = (self.profile.vars[a].role, &state.model.vars[a].format);
        role == self.profile.vars[b].role
            && *format == state.model.vars[b].format
            && (matches!(role, VarRole::Value | VarRole::Pointer) || *format == Format::Length)
    }

    fn follower(&mut self, state: &State, last: Original, var: VarId) -> Option<Original> {
        let block = |var: VarId| state.model.vars.get(var).map(|var| var.block);
        let follows = last.copy + 1 == var
            && block(last.copy) == block(var)
            && block(last.var) == block(last.var + 1)
            && self.are_alike(state, var, last.var + 1);
        (follows && !self.draw.one_in(6)).then_some(Original {
            copy: var,
            var: last.var + 1,
            ..last
        })
    }

    fn any_original(&mut self, state: &State, copy: VarId) -> Option<Original> {
        if self.draw.one_in(2) {
            return None;
        }
        let columns = &state.values.columns;
        let alike: smallvec::SmallVec<[VarId; 8]> = (0..columns.len())
            .filter(|&var| !columns[var].is_empty() && self.are_alike(state, copy, var))
            .collect();
        let var = *alike.get(self.draw.index(alike.len()))?;
        let len = columns[var].len();
        let round = if self.draw.one_in(4) { len - 1 } else { self.draw.index(len) };
        Some(Original { copy, var, round })
    }

    /// Makes a string, whose length was modelled on another's, the same as that or nearly so.
    pub(super) fn reuse_letters(
        &mut self,
        state: &State,
        var: VarId,
        domain: &Domain,
        letters: &mut [i128],
    ) {
        let is_own = |it: &mut Original| {
            it.copy + 1 == var && state.model.vars[it.copy].format == Format::Length
        };
        let Some(Original { var: length, round, .. }) = self.original.take_if(is_own) else {
            return;
        };
        let Some(source) = state.model.vars.get(length + 1) else { return };
        let rounds = state.values.rounds(source.block, round);
        let Some(original) = state.values.columns[length + 1].get(rounds) else { return };
        // What the two do not share stands at one place: the end, the start, or between.
        let (len, shared) = (letters.len(), letters.len().min(original.len()));
        let anywhere = self.draw.index(shared + 1);
        let split = self.draw.pick(&[shared, shared, 0, anywhere]);
        let kept = self.draw.one_in(2).then(|| self.draw.index(len));
        for at in 0..shared {
            let (to, from) = if at < split {
                (at, at)
            } else {
                (at + len - shared, at + original.len() - shared)
            };
            if Some(to) != kept && domain.contains(original[from]) {
                letters[to] = original[from];
            }
        }
    }
}
