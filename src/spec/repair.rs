//! Makes a valid case from an edited one, changing as little as it can.

use rustc_hash::FxHashMap;

use super::domain::Domain;
use super::model::{BlockId, ROOT, VarId};
use super::source::{Cause, Retry, ValueSource, Walked};
use super::state::State;
use super::values::Values;
use super::walk::walk;

/// How many neighbours of a refused value are tried.
const NEIGHBOURS: u32 = 12;

/// Builds in `state` the valid case nearest to `draft`, if one is near.
///
/// A value moves to the nearest one allowed. A loop is cut to its count, or filled up with the
/// simplest values.
pub(crate) fn repair(state: &mut State, draft: &Values) -> bool {
    let mut rounds = vec![None; draft.offsets.len()];
    rounds[ROOT] = Some(0);
    let values: usize = draft.columns.iter().map(Vec::len).sum();
    walk(
        state,
        &mut Repairer {
            draft,
            rounds,
            invented_left: values + 16,
            tried: 0,
            mended: FxHashMap::default(),
        },
    )
    .is_ok()
}

struct Repairer<'a> {
    draft: &'a Values,
    /// The draft's round that each block is copying.
    rounds: Vec<Option<usize>>,
    /// Keeps an edit to a count from growing the case without end.
    invented_left: usize,
    tried: i128,
    /// What stands for the draft's column in the current run of a loop that has an arrangement.
    mended: FxHashMap<VarId, Vec<i128>>,
}

impl Repairer<'_> {
    fn draft_rounds(&self, state: &State, block: BlockId) -> std::ops::Range<usize> {
        self.rounds[state.model.blocks[block].parent]
            .map_or(0..0, |parent| self.draft.rounds(block, parent))
    }
}

impl ValueSource for Repairer<'_> {
    fn value(&mut self, state: &State, var: VarId, domain: &Domain, attempt: u32) -> Walked<i128> {
        let wanted = self.rounds[state.model.vars[var].block]
            .map_or(0, |round| self.draft.columns[var][round]);
        let mended =
            self.mended.get(&var).and_then(|it| it.get(state.index(state.model.vars[var].block)));
        let wanted = mended.copied().unwrap_or(wanted);
        let value = match attempt {
            0 => domain.nearest(wanted),
            // Below and above in turn, ever farther.
            _ => {
                let distance =
                    i128::from(attempt.div_ceil(2)) * if attempt % 2 == 1 { -1 } else { 1 };
                Some(domain.nth((domain.rank(self.tried) + distance).max(0)))
            }
        };
        let value = value.ok_or_else(|| self.stop(Cause::TooLarge))?;
        if attempt == 0 {
            self.tried = value;
        }
        Ok(value)
    }

    fn fill(
        &mut self,
        state: &State,
        var: VarId,
        domain: &Domain,
        count: usize,
        out: &mut Vec<i128>,
    ) {
        let drafted =
            &self.draft.columns[var][self.draft_rounds(state, state.model.vars[var].block)];
        let drafted = self.mended.get(&var).map_or(drafted, Vec::as_slice);
        out.extend(drafted.iter().take(count).map_while(|&wanted| domain.nearest(wanted)));
    }

    fn start_loop(&mut self, state: &State, block: BlockId) -> Walked {
        let invented =
            (state.cursors[block].count - self.draft_rounds(state, block).len() as i128).max(0);
        let left = usize::try_from(invented)
            .ok()
            .and_then(|invented| self.invented_left.checked_sub(invented));
        self.invented_left = left.ok_or_else(|| self.stop(Cause::TooLarge))?;
        for arrangement in &state.model.blocks[block].arrangements {
            let var = arrangement.columns[1];
            let drafted = self.draft.columns[var].get(self.draft_rounds(state, block));
            self.mended
                .extend(arrangement.mended(state, drafted.unwrap_or_default()).map(|it| (var, it)));
        }
        Ok(())
    }

    fn start_round(&mut self, state: &State, block: BlockId, _attempt: u32) -> Walked {
        self.rounds[block] = self.draft_rounds(state, block).nth(state.index(block));
        Ok(())
    }

    fn retry(&mut self, _state: &State, what: Retry, attempt: u32) -> bool {
        what == Retry::Value && attempt < NEIGHBOURS
    }
}
