//! Passes that make a case shorter.

use super::axis::Axis;
use super::cut::Cut;
use super::view::ValueView;
use crate::shrink::Step;
use crate::spec::Values;
use crate::spec::anatomy::{VarId, VarRole};

/// An axis this short gets every stretch and every pair of indices tried.
const SHORT_AXIS: i128 = 16;
/// A case with more values than this is too large to try two deletions at once.
const SMALL_CASE: usize = 48;

impl ValueView<'_, '_> {
    /// Takes out large chunks only, which is quick on any input.
    pub fn delete_coarsely(&mut self) -> Step {
        self.until_stalled(|view, axis, round| view.delete_chunks(axis, round, 8))
    }

    pub fn delete_finely(&mut self) -> Step {
        self.until_stalled(|view, axis, round| {
            Ok(view.delete_chunks(axis, round, 1 << 14)? || view.delete_scattered(axis, round)?)
        })
    }

    /// Runs `pass` on each instance of each axis, until a whole sweep gains nothing.
    fn until_stalled(&mut self, pass: impl Fn(&mut Self, &Axis, usize) -> Step) -> Step {
        let mut shrank = false;
        loop {
            let before = self.extent();
            for axis in self.axes.clone().iter() {
                let mut round = 0;
                while round < self.current.values.columns[axis.var].len() {
                    pass(self, axis, round)?;
                    round += 1;
                }
            }
            if self.extent() >= before {
                return Ok(shrank);
            }
            shrank = true;
        }
    }

    /// A cut that repair undoes may still lower a value by one, and that must not count as progress.
    fn extent(&self) -> (usize, i128) {
        let lengths = self.axes.iter().flat_map(|axis| &self.current.values.columns[axis.var]);
        (self.current.size.tokens, lengths.sum())
    }

    fn len(&self, axis: &Axis, round: usize) -> i128 {
        self.current.values.columns[axis.var].get(round).copied().unwrap_or(0)
    }

    fn try_cut(&mut self, axis: &Axis, round: usize, cut: &Cut) -> Step {
        if round >= self.current.values.columns[axis.var].len() {
            return Ok(false);
        }
        for orphans in axis.ways(self.model) {
            if self.offer(&axis.cut(self.model, &self.current.values, round, cut, orphans))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Deletes halves, then quarters and so on, down to `1 / finest` of the axis.
    fn delete_chunks(&mut self, axis: &Axis, round: usize, finest: i128) -> Step {
        let (before, least) = (self.len(axis, round), self.analysis.range(axis.var).low.max(0));
        // An axis that only values run along may be far longer than the case.
        let finest = if axis.loops.is_empty() {
            finest.min(4 * self.current.value_count() as i128)
        } else {
            finest
        };
        let mut chunk = before - least;
        while chunk > 0 && chunk * finest >= self.len(axis, round) {
            // From the end, which leaves earlier indices as they are.
            let mut end = self.len(axis, round);
            while end > 0 && self.len(axis, round) - least >= chunk {
                // The last chunk overlaps the one before: a sliver would pass for progress, sweep after sweep.
                let start = (end - chunk).max(0);
                self.try_cut(axis, round, &Cut::stretch(start, chunk))?;
                end = start.min(self.len(axis, round));
            }
            chunk = if chunk == 1 { 0 } else { (chunk / 2).min(self.len(axis, round) / 2).max(1) };
        }
        Ok(self.len(axis, round) < before)
    }

    /// For lengths that must stay even or a power of two, for matching brackets, and for one test of many.
    fn delete_scattered(&mut self, axis: &Axis, round: usize) -> Step {
        let len = self.len(axis, round);
        let mut cuts = Vec::new();
        if (4..=1 << 21).contains(&len) && !axis.loops.is_empty() {
            for (width, phase) in [(1, 0), (1, 1), (2, 0), (2, 2), (len / 4, 0), (len / 4, len / 4)]
            {
                cuts.push(Cut::new(
                    (phase..len)
                        .step_by(2 * width as usize)
                        .map(|start| start..(start + width).min(len)),
                ));
            }
            cuts.extend([
                Cut::stretch(len / 4, len / 2),
                Cut::new([0..len / 4, len / 4 + len / 2..len]),
            ]);
        }
        if len <= SHORT_AXIS {
            let pairs =
                || (0..len).flat_map(|first| (first + 1..len).map(move |last| (first, last)));
            cuts.extend((0..len).map(|kept| Cut::new([0..kept, kept + 1..len])));
            cuts.extend(pairs().map(|(first, last)| Cut::stretch(first, last - first + 1)));
            cuts.extend(pairs().map(|(first, last)| Cut::new([first..first + 1, last..last + 1])));
        } else if len <= 16 * SHORT_AXIS {
            cuts.extend((0..len - 1).map(|start| Cut::stretch(start, 2)));
        }
        for cut in &cuts {
            if self.try_cut(axis, round, cut)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Every case that lacks one index of one axis.
    fn one_shorter(&self, case: &Values) -> Vec<Values> {
        let mut drafts = Vec::new();
        for axis in self.axes.iter() {
            for (round, &len) in case.columns[axis.var].iter().enumerate() {
                let orphans = axis.ways(self.model)[0];
                drafts.extend((0..len.min(SHORT_AXIS)).map(|index| {
                    axis.cut(self.model, case, round, &Cut::stretch(index, 1), orphans)
                }));
            }
        }
        drafts
    }

    /// Deletes from two axes at once, as from both a text and its pattern.
    pub fn delete_twice(&mut self) -> Step {
        let instances: usize =
            self.axes.iter().map(|axis| self.current.values.columns[axis.var].len()).sum();
        if self.current.value_count() > SMALL_CASE || instances < 2 {
            return Ok(false);
        }
        for first in self.one_shorter(&self.current.values) {
            for second in self.one_shorter(&first) {
                if self.offer(&second)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Larger values can do the work of more values, as in an overflow.
    pub fn inflate_and_delete(&mut self) -> Step<()> {
        let is_plain = |var: &VarId| self.role(*var) == VarRole::Value;
        let plain: Vec<VarId> = (0..self.model.vars.len()).filter(is_plain).collect();
        let groups = std::iter::once(&plain[..]).chain(plain.chunks(1).filter(|_| plain.len() > 1));
        for vars in groups {
            // The share of the values, in quarters, that goes to the bottom of the range.
            for lowered in [0, 2, 4] {
                let mut draft = self.current.values.clone();
                for &var in vars {
                    let (range, column) = (self.analysis.range(var), &mut draft.columns[var]);
                    let mut order: Vec<usize> = (0..column.len()).collect();
                    order.sort_by_key(|&at| column[at]);
                    for (rank, at) in order.into_iter().enumerate() {
                        column[at] =
                            if 4 * rank < lowered * column.len() { range.low } else { range.high };
                    }
                }
                self.detour(&draft, Self::delete_finely)?;
            }
        }
        Ok(())
    }
}
