//! Edits to a whole variable or loop at once. In a large case, nothing less changes what it costs.

use super::Mutator;
use crate::spec::domain::Range;
use crate::spec::generate::RandomStream;
use crate::spec::model::VarId;
use crate::spec::prime::is_prime;
use crate::spec::values::Values;

/// No gap between primes below 2^64 is wider.
const PRIME_GAP: usize = 1600;

impl Mutator<'_> {
    /// As [`Mutator::mutate`]. The lengths stay, and a variable may get its values in `donor`.
    pub fn mutate_broadly(
        &mut self,
        parent: &Values,
        donor: Option<&Values>,
        draw: &mut RandomStream,
    ) -> Option<&Values> {
        let model = self.spec.model();
        let is_end = |var: &VarId| {
            let graph = model.blocks[model.vars[*var].block].graph.as_ref();
            graph.is_some_and(|graph| graph.ends.contains(var))
        };
        // Hardly any edit to all the edges leaves a graph of the same kind.
        let free = Vec::from_iter(self.content.iter().copied().filter(|var| !is_end(var)));
        self.draft.clone_from(parent);
        for _ in 0..draw.pick(&[1, 1, 2]) {
            let var = *free.get(draw.index(free.len()))?;
            match draw.below(if parent.columns[var].len() > 1 { 7 } else { 1 }) {
                1.. if let Some(donor) = donor => {
                    let given = donor.columns[var].iter().cycle();
                    self.draft.columns[var].iter_mut().zip(given).for_each(|(own, it)| *own = *it);
                }
                0..3 => self.level(var, draw),
                3 | 4 => self.transform(var, draw),
                _ => self.repeat_or_sort_rounds(var, draw),
            }
        }
        self.repaired()
    }

    /// Gives a variable one value throughout. The repair makes an end of its range the nearest allowed.
    fn level(&mut self, var: VarId, draw: &mut RandomStream) {
        let (Range { low, high }, column) =
            (self.spec.analysis().range(var), &mut self.draft.columns[var]);
        let Some(&old) = column.get(draw.index(column.len())) else { return };
        let new = match draw.below(10) {
            0 | 1 => low,
            2 | 3 => high,
            4 => (low..=high).rev().take(PRIME_GAP).find(|&it| is_prime(it)).unwrap_or(old),
            5 => low + draw.logarithmic(high - low + 1),
            6 => draw.between(low, high),
            7 => old / 2,
            _ => old + draw.pick(&[-1, 1]) * draw.logarithmic(high - low + 1),
        };
        column.fill(new);
    }

    fn transform(&mut self, var: VarId, draw: &mut RandomStream) {
        let (range, column) = (self.spec.analysis().range(var), &mut self.draft.columns[var]);
        let (width, len) = (2 + draw.logarithmic(range.high - range.low), column.len());
        let narrowed = |value: i128| (value - range.low).rem_euclid(width);
        match draw.below(6) {
            0 => column.sort_unstable(),
            1 => column.sort_unstable_by(|a, b| b.cmp(a)),
            2 => column.rotate_left(draw.index(len)),
            3 => column.iter_mut().for_each(|value| *value = range.low + narrowed(*value)),
            4 => column.iter_mut().for_each(|value| *value = range.high - narrowed(*value)),
            _ => column.iter_mut().for_each(|value| *value -= narrowed(*value)),
        }
    }

    /// In the loop around a variable: a few rounds over and over, or all in the variable's order.
    fn repeat_or_sort_rounds(&mut self, var: VarId, draw: &mut RandomStream) {
        let model = self.spec.model();
        let Some(block) = model.loop_around(model.vars[var].block) else { return };
        let is_sorted = block == model.vars[var].block && draw.one_in(2);
        let (keys, sign) = (self.draft.columns[var].clone(), draw.pick(&[-1, 1]));
        self.draft.rearrange(model, block, |_, rounds| {
            if is_sorted {
                rounds.sort_by_key(|&round| sign * keys[round]);
            } else if !rounds.is_empty() {
                let few = Vec::from_iter((0..=draw.index(3)).map(|_| draw.pick(rounds)));
                rounds.iter_mut().zip(few.iter().cycle()).for_each(|(round, it)| *round = *it);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::tests::{assert_valid, cases, numbers, recipes, spec};

    #[test]
    fn mutants_of_every_recipe_are_valid_and_often_new() {
        let mut draw = RandomStream::seeded(1, 0);
        let mut new = 0;
        for (spec, sample) in recipes() {
            let (mut mutator, donor) = (Mutator::new(&spec), spec.read(sample.as_bytes()).unwrap());
            for input in cases(&spec, 60, 12) {
                let parent = spec.read(input.as_bytes()).unwrap();
                if let Some(child) = mutator.mutate_broadly(
                    &parent,
                    Some(&donor).filter(|_| draw.one_in(4)),
                    &mut draw,
                ) {
                    assert_valid(&spec, &spec.write(child));
                    new += usize::from(*child != parent);
                }
            }
        }
        assert!(new > 400, "{new}");
    }

    #[test]
    fn all_queries_turn_widest_and_all_values_prime() {
        let spec = spec("a[3] | 1 <= a <= 1e9 / repeat 3 /  l r | 1 <= l <= r <= 100");
        let parent = spec.read(b"4 6 8  1 9  1 20  1 30").unwrap();
        let (mut mutator, mut draw) = (Mutator::new(&spec), RandomStream::seeded(1, 0));
        let mutant = |_| {
            let child = mutator.mutate_broadly(&parent, None, &mut draw)?;
            Some(numbers(std::str::from_utf8(&spec.write(child)).unwrap()))
        };
        let mutants = Vec::from_iter((0..500).filter_map(mutant));
        assert!(mutants.contains(&vec![4, 6, 8, 1, 100, 1, 100, 1, 100]));
        assert!(mutants.iter().any(|it| it[..3] == [999_999_937; 3]));
    }
}
