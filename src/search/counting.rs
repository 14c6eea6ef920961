//! What the coordinator counts of each result, and when the counts end a search.

use super::coordinator::Coordinator;
use super::tally::Tally;
use crate::cases::{CaseResult, Fate};
use crate::log::Ending;

/// Beside the source's own patience, a search waits this many cases for each known input.
const PATIENCE_FOR_EACH_INPUT: u64 = 100;

impl Coordinator<'_, '_, '_> {
    /// What would have become of a case if no worker had run ahead.
    pub fn fate_in_order(&self, result: &CaseResult) -> Fate {
        let has_a_case =
            matches!(result.fate, Fate::Compared | Fate::Refused | Fate::Declined | Fate::Repeat);
        match result.fate {
            _ if has_a_case && self.traits.is_sampled && self.seen.has(result.hash) => Fate::Repeat,
            // The worker took an earlier case for run that was not.
            Fate::Repeat => Fate::Blank,
            Fate::Compared | Fate::TooCostly | Fate::Declined
                if self.ladder.gate().is_closed(result.cell) =>
            {
                Fate::Skipped
            }
            fate => fate,
        }
    }

    pub fn count(&mut self, result: &CaseResult) {
        let is_settled = matches!(result.fate, Fate::Compared | Fate::Refused | Fate::Declined);
        match result.fate {
            Fate::Compared => self.tally.count(result),
            Fate::Repeat => self.tally.note_nothing_new(),
            Fate::Blank => {}
            Fate::Thinned => {
                self.tally.is_putting_off = true;
                self.has_gaps |= self.has_an_end();
            }
            _ => {
                self.tally.skip(result);
                self.has_gaps |= !is_settled;
            }
        }
        if is_settled && !self.has_an_end() && !self.seen.add(result.hash) {
            let repeats = self.tally.repeats.filter(|_| !self.seen.is_full());
            self.tally.repeats = repeats.map(|it| it + u64::from(result.fate == Fate::Compared));
        }
        if let Some(len) = self.source.cycle_at(self.committed) {
            self.tally.note_listed(len, is_settled || result.fate == Fate::Repeat);
        }
        self.source.learn(self.committed, result);
        self.committed += 1;
    }

    /// Where verdicts are expected, each solution has a count of its own.
    pub fn count_for_each(&mut self, cases: u64, resting: &[usize]) {
        let unfinished = std::mem::take(&mut self.shares.unfinished);
        for (at, entrant) in self.session.summary().entrants.iter_mut().enumerate() {
            if self.open.get(at) == Some(&true) && !resting.contains(&at) {
                let missed = unfinished.iter().filter(|&&it| it == at).count();
                entrant.cases += cases.saturating_sub(missed as u64);
            }
        }
        self.has_gaps |= cases > 0 && !(resting.is_empty() && unfinished.is_empty());
    }

    pub fn ending(&self) -> Option<Ending> {
        let Tally { stale, distinct, .. } = &self.tally;
        if !self.open.contains(&true) {
            return Some(Ending::Failure);
        }
        let patience = self.traits.patience?;
        if self.tally.has_run_all_listed() {
            return Some(Ending::AllInputs);
        }
        if self.has_enough() {
            return Some(Ending::Cases);
        }
        let is_stale = *stale >= patience
            && *stale >= PATIENCE_FOR_EACH_INPUT.saturating_mul(distinct.count());
        is_stale.then_some(Ending::NoNewInputs)
    }

    pub fn has_enough(&self) -> bool {
        self.session.plan.cases.is_some_and(|cases| self.tally.cases >= cases)
    }

    /// Copies the counts into the log and, if it is about to be saved, the position into the state.
    pub fn write_down(&mut self, with_position: bool) {
        self.tally.write_to(self.session.summary());
        if with_position {
            let position = self.session.position();
            position.next_index = self.committed;
            position.distinct = self.tally.distinct.for_storing();
            position.frontier = self.ladder.frontier().clone();
            (position.has_gaps, position.listed) = (self.has_gaps, self.tally.listed.0);
        }
    }
}
