//! Looks for a shorter failing case where no single edit leads to one.
//!
//! Each search is bounded by a count of cases and seeded by a constant, so it repeats exactly.

use super::cut::Cut;
use super::lower::cells;
use super::view::{Candidate, ValueView};
use crate::shrink::{Effort, Step};
use crate::spec::Values;
use crate::spec::anatomy::{RandomStream, Range};

const BATCH: usize = 32;
/// Values in all the candidates of one search, which keeps it short on a large case.
const VALUES_PER_SEARCH: usize = 1_500_000;

impl ValueView<'_, '_> {
    pub fn search(&mut self, round: u64) -> Step {
        let values = self.current.value_count().max(1);
        let cases = match self.reduction.effort() {
            Effort::Passes => return Ok(false),
            Effort::Brief => (4 * values * values).min(150),
            Effort::Thorough => (24 * values * values).min(12_000),
        };
        let cases = cases.min(VALUES_PER_SEARCH / values) / (1 + round as usize / 8);
        let mut draw = RandomStream::seeded(round, 0);
        if round == 0
            && let Some(found) = self.try_least_inputs(cases / 2)?
        {
            return Ok(found);
        }
        Ok(self.sample_afresh(cases, &mut draw)? || self.wander(cases, &mut draw)?)
    }

    fn is_shorter(&self, candidate: &Candidate) -> bool {
        (candidate.size.tokens, candidate.size.bytes)
            < (self.current.size.tokens, self.current.size.bytes)
    }

    /// Runs the batch, and takes the first case of it that fails.
    fn take_failing(&mut self, batch: &mut Vec<Candidate>) -> Step {
        let first = self.first_failing(batch)?;
        if let Some(first) = first {
            self.current = batch.swap_remove(first);
        }
        batch.clear();
        Ok(first.is_some())
    }

    /// Tries inputs from the least upward. `None` if there were too many to get to the current one.
    fn try_least_inputs(&mut self, cases: usize) -> Step<Option<bool>> {
        let mut batch = Vec::new();
        let mut exhausted = true;
        // A step that yields no input has searched many paths, so it counts for more.
        let mut left = cases;
        let mut inputs = self.spec.enumerate();
        while let Some(input) = inputs.next() {
            self.reduction.check_cancel()?;
            left = left.saturating_sub(if input.is_some() { 1 } else { 200 });
            let candidate = input.map(|_| Candidate::new(self.spec, inputs.values().clone()));
            if left == 0 || candidate.as_ref().is_some_and(|candidate| !self.is_shorter(candidate))
            {
                // Hidden values count in the order, so a shorter input may still follow.
                exhausted = left > 0 && !self.spec.has_hidden_values();
                break;
            }
            batch.extend(candidate.filter(|candidate| self.is_new(candidate)));
            if batch.len() == BATCH && self.take_failing(&mut batch)? {
                return Ok(Some(true));
            }
        }
        let found = self.take_failing(&mut batch)?;
        Ok((found || exhausted).then_some(found))
    }

    /// Generates new cases, and runs those that are shorter than the current one.
    fn sample_afresh(&mut self, cases: usize, draw: &mut RandomStream) -> Step {
        let lengths = self.axes.iter().flat_map(|axis| &self.current.values.columns[axis.var]);
        let longest =
            lengths.copied().max().unwrap_or(1).clamp(1, self.current.value_count().max(8) as i128);
        let mut generator = self.spec.generator();
        let (mut batch, mut left) = (Vec::new(), cases);
        for _ in 0..4 * cases {
            self.reduction.check_cancel()?;
            let (size, magnitude) = (
                draw.between((longest / 2).max(1), longest + 2),
                draw.pick(&[2, 3, 5, 9, 9, 99, 1 << 100]),
            );
            let candidate = generator
                .sample(size as u64, magnitude, draw)
                .map(|case| Candidate::new(self.spec, case.clone()));
            batch.extend(
                candidate.filter(|candidate| self.is_shorter(candidate) && self.is_new(candidate)),
            );
            if batch.len() == BATCH {
                left = left.saturating_sub(BATCH);
                if self.take_failing(&mut batch)? {
                    return Ok(true);
                } else if left == 0 {
                    break;
                }
            }
        }
        self.take_failing(&mut batch)
    }

    /// Walks at random among failing cases of the same length, trying from each to delete something.
    fn wander(&mut self, cases: usize, draw: &mut RandomStream) -> Step {
        let mut here = self.current.values.clone();
        for _ in 0..cases.div_ceil(BATCH) {
            let mut batch = Vec::new();
            for slot in 0..BATCH {
                let mut draft = here.clone();
                for _ in 0..draw.index(3) + usize::from(slot >= BATCH / 2) {
                    self.mutate(&mut draft, draw);
                }
                // The deletions come first, so that a mere step aside never hides one.
                if slot < 3 * BATCH / 4 {
                    draft = self.without_an_index(draft, draw);
                }
                let candidate = self.repaired(&draft)?;
                batch.extend(candidate.filter(|candidate| {
                    candidate.size.tokens <= self.current.size.tokens && self.is_new(candidate)
                }));
            }
            if let Some(first) = self.first_failing(&batch)? {
                let found = batch.swap_remove(first);
                if self.is_shorter(&found) {
                    self.current = found;
                    return Ok(true);
                }
                here = found.values;
            }
        }
        Ok(false)
    }

    fn mutate(&self, case: &mut Values, draw: &mut RandomStream) {
        let cells = cells(&self.content(), case);
        if cells.is_empty() {
            return;
        }
        let (var, at) = draw.pick(&cells);
        let (range, column) = (self.analysis.range(var), &mut case.columns[var]);
        let (old, other) = (column[at], draw.index(column.len()));
        let seen = Range::new(
            column.iter().copied().min().unwrap_or(0) - 1,
            column.iter().copied().max().unwrap_or(0) + 1,
        );
        let new = match draw.below(if self.model.vars[var].permutation { 1 } else { 12 }) {
            0 | 1 => return column.swap(at, other),
            2 => column[other],
            3 => old + column[other],
            4 => draw.pick(&[range.low, range.high, range.high]),
            5 => range.nearest(0),
            6 | 7 => old + draw.pick(&[-1, 1]),
            8 => draw.pick(&[old * 2, old / 2, -old, old * 10]),
            _ => draw.between(seen.low, seen.high),
        };
        column[at] = range.nearest(new);
    }

    fn without_an_index(&self, case: Values, draw: &mut RandomStream) -> Values {
        let Some(axis) = self.axes.get(draw.index(self.axes.len())) else { return case };
        let round = draw.index(case.columns[axis.var].len());
        let Some(&len @ 1..) = case.columns[axis.var].get(round) else { return case };
        let (cut, orphans) = (Cut::stretch(draw.below(len), 1), draw.pick(&axis.ways(self.model)));
        axis.cut(self.model, &case, round, &cut, orphans)
    }
}
