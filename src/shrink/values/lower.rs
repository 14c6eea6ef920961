//! Passes that bring values nearer zero, and put them in order.

use super::view::ValueView;
use crate::shrink::Step;
use crate::spec::Values;
use crate::spec::anatomy::{VarId, VarRole};

/// Passes that take a run for each distinct value, or for each pair of values, stop at these counts.
const MOST_DISTINCT: usize = 200;
const MOST_IN_PAIRS: usize = 24;

/// One value of a case: its variable, and its place in the column.
pub(super) type Cell = (VarId, usize);

pub(super) fn cells(vars: &[VarId], case: &Values) -> Vec<Cell> {
    vars.iter().flat_map(|&var| (0..case.columns[var].len()).map(move |at| (var, at))).collect()
}

pub(super) fn set(case: &mut Values, (var, at): Cell, value: i128) {
    if let Some(cell) = case.columns[var].get_mut(at) {
        *cell = value;
    }
}

pub(super) fn map_all(case: &mut Values, vars: &[VarId], map: impl Fn(i128) -> i128) {
    vars.iter()
        .for_each(|&var| case.columns[var].iter_mut().for_each(|value| *value = map(*value)));
}

impl ValueView<'_, '_> {
    fn simplest(&self, var: VarId) -> i128 {
        self.analysis.range(var).nearest(0)
    }

    pub fn value(&self, (var, at): Cell) -> Option<i128> {
        self.current.values.columns[var].get(at).copied()
    }

    /// The variables that are not sizes.
    pub fn content(&self) -> Vec<VarId> {
        let is_content = |&var: &VarId| {
            !self.spec.profile().is_size(var) && self.model.vars[var].size_of.is_none()
        };
        (0..self.model.vars.len()).filter(is_content).collect()
    }

    /// Sets of variables whose values may be compared with each other: all of one kind, then each alone.
    pub fn kin(&self) -> Vec<Vec<VarId>> {
        let kind = |var: VarId| (self.role(var), &self.model.vars[var].format);
        let content = self.content();
        let mut sets: Vec<Vec<VarId>> = Vec::new();
        let whole = content.iter().map(|&var| {
            content.iter().copied().filter(|&other| kind(other) == kind(var)).collect()
        });
        for set in whole.chain(content.iter().map(|&var| vec![var])) {
            if !sets.contains(&set) {
                sets.push(set);
            }
        }
        sets
    }

    pub fn distinct_values(&self, vars: &[VarId]) -> Vec<i128> {
        let mut values: Vec<i128> =
            vars.iter().flat_map(|&var| self.current.values.columns[var].clone()).collect();
        values.sort_unstable();
        values.dedup();
        values
    }

    /// Moves a number from `from` towards `goal` as far as the case still fails. `edit` puts a number in.
    fn descend(&mut self, from: i128, goal: i128, edit: impl Fn(&mut Values, i128)) -> Step {
        let start = self.current.values.clone();
        let (sign, distance) = ((from - goal).signum(), (from - goal).abs());
        let is_small = self.current.value_count() <= MOST_DISTINCT;
        let mut works = |value: i128| {
            let mut draft = start.clone();
            edit(&mut draft, value);
            self.offer(&draft)
        };
        if distance == 0 {
            return Ok(false);
        }
        // Failure need not be monotone, so short numbers get a try of their own.
        let powers = std::iter::successors(Some(10_i128), |power| power.checked_mul(10))
            .take_while(|&power| power < from.abs());
        let short = (1..10).map(|step| goal + sign * step).chain(powers.map(|power| power * sign));
        let mut guesses: Vec<i128> = short
            .filter(|value| is_small && (1..distance).contains(&((value - goal) * sign)))
            .collect();
        guesses.insert(0, goal);
        guesses.extend([-from].into_iter().filter(|_| from < 0));
        let mut failing = distance;
        for guess in guesses {
            if works(guess)? {
                if guess == goal || guess == -from {
                    return Ok(true);
                }
                failing = (guess - goal).abs();
                break;
            }
        }
        // If one step down passes, halving would most likely find nothing either.
        let mut passing = 0;
        for step in [1, 2, failing / 2, failing - failing / 10] {
            if (1..failing).contains(&step)
                && (step == 1 || is_small)
                && works(goal + sign * (failing - step))?
            {
                failing -= step;
                while failing - passing > 1 {
                    let middle = passing + (failing - passing) / 2;
                    match works(goal + sign * middle)? {
                        true => failing = middle,
                        false => passing = middle,
                    }
                }
                break;
            }
        }
        Ok(failing < distance)
    }

    /// Lowers many values at once, keeping what is equal equal and what is in order in order.
    pub fn lower_in_bulk(&mut self) -> Step {
        let mut shrank = false;
        for var in self.content() {
            shrank |= self.flatten_chunks(var)?;
        }
        for vars in self.kin() {
            let goal = vars.iter().map(|&var| self.simplest(var)).max().unwrap_or(0);
            let values = self.distinct_values(&vars);
            let rank = |value: i128| values.partition_point(|&other| other < value) as i128;
            shrank |= self.offer_edit(|draft| map_all(draft, &vars, |value| goal + rank(value)))?
                || self.offer_edit(|draft| {
                    map_all(draft, &vars, |value| goal + rank(value) - rank(goal))
                })?;
            for divisor in [1000, 10, 2] {
                while self.offer_edit(|draft| {
                    map_all(draft, &vars, |value| goal + (value - goal) / divisor)
                })? {
                    shrank = true;
                }
            }
            if values.len() <= MOST_DISTINCT {
                shrank |= self.lower_by_value(&vars, goal)?;
            }
        }
        Ok(shrank)
    }

    /// Sets halves, then quarters and so on to the simplest value.
    fn flatten_chunks(&mut self, var: VarId) -> Step {
        let (goal, mut shrank) = (self.simplest(var), false);
        let mut chunk = self.current.values.columns[var].len();
        while chunk > 1 {
            for start in (0..self.current.values.columns[var].len()).step_by(chunk) {
                let cells = || (start..start + chunk).map(|at| (var, at));
                if cells().any(|cell| self.value(cell).is_some_and(|value| value != goal)) {
                    shrank |=
                        self.offer_edit(|draft| cells().for_each(|cell| set(draft, cell, goal)))?;
                }
            }
            chunk /= 2;
        }
        Ok(shrank)
    }

    /// For each value: closes the gap below it for all that lie beyond, then lowers its equals together.
    fn lower_by_value(&mut self, vars: &[VarId], goal: i128) -> Step {
        let mut shrank = false;
        for rank in 0..MOST_DISTINCT {
            for moves_all_beyond in [true, false] {
                let mut values = self.distinct_values(vars);
                values.sort_by_key(|value| (value - goal).abs());
                let Some(&old) = values.get(rank) else { return Ok(shrank) };
                let moves = |value: i128| {
                    value == old
                        || (moves_all_beyond && (value - old).signum() == (old - goal).signum())
                };
                shrank |= self.descend(old, goal, |draft, new| {
                    map_all(
                        draft,
                        vars,
                        |value| if moves(value) { value + new - old } else { value },
                    );
                })?;
            }
        }
        Ok(shrank)
    }

    pub fn lower_each(&mut self) -> Step {
        let mut shrank = false;
        for var in (0..self.model.vars.len()).filter(|&var| self.model.vars[var].size_of.is_none())
        {
            let mut at = 0;
            while let Some(value) = self.value((var, at)) {
                if self.role(var) == VarRole::Choice {
                    // Any other branch or word may be the shorter one.
                    for other in (0..=self.analysis.range(var).high).filter(|&other| other != value)
                    {
                        shrank |= self.offer_edit(|draft| set(draft, (var, at), other))?;
                    }
                } else {
                    shrank |= self.descend(value, self.simplest(var), |draft, new| {
                        set(draft, (var, at), new)
                    })?;
                }
                at += 1;
            }
        }
        Ok(shrank)
    }

    /// Lowers two values by the same amount, or lowers one and raises the other.
    pub fn lower_in_pairs(&mut self) -> Step {
        let is_number = |var: &VarId| matches!(self.role(*var), VarRole::Value | VarRole::Pointer);
        let vars: Vec<VarId> = (0..self.model.vars.len()).filter(is_number).collect();
        let cells = cells(&vars, &self.current.values);
        if cells.len() > MOST_IN_PAIRS {
            return Ok(false);
        }
        let mut shrank = false;
        for (&first, &second) in
            cells.iter().flat_map(|first| cells.iter().map(move |second| (first, second)))
        {
            if first == second || self.role(first.0) != self.role(second.0) {
                continue;
            }
            // To lower both is the same either way round.
            for direction in [1, -1].into_iter().filter(|&it| it < 0 || first < second) {
                let (Some(old), Some(other)) = (self.value(first), self.value(second)) else {
                    continue;
                };
                shrank |= self.descend(old, self.simplest(first.0), |draft, new| {
                    set(draft, first, new);
                    set(draft, second, other + direction * (new - old));
                })?;
            }
        }
        Ok(shrank)
    }
}
