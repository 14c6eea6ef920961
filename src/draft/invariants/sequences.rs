//! What is true of an array, or of the rounds of a loop, as a whole.

use std::collections::HashSet;
use std::hash::Hash;

use super::numbers::{ENOUGH_ROWS, Numbers, constant, span};
use super::{Round, Writer};
use crate::draft::patterns::permutation_start;
use crate::draft::table::{self, shifted};

/// Values up to this stay below their indices without being tied to them.
const TINY: i128 = 3;

pub(super) fn are_distinct<T: Hash + Eq>(runs: &[&[T]]) -> bool {
    runs.iter().all(|run| run.iter().collect::<HashSet<_>>().len() == run.len())
}

impl Writer {
    /// `before` writes the element before this one. Says whether the values are distinct.
    pub(super) fn sequence(
        &mut self,
        numbers: &Numbers,
        round: &Round<'_>,
        before: impl Fn(&str) -> String,
    ) -> bool {
        let (Numbers { name, values, line }, (least, most)) = (numbers, numbers.span());
        if least == most || round.lengths.iter().all(|&length| length < 2) {
            return false;
        }
        let runs = table::runs(values, round.lengths);
        let steps = || runs.iter().flat_map(|run| run.windows(2)).map(|pair| pair[1] - pair[0]);
        let (start, is_distinct) = (permutation_start(&runs), are_distinct(&runs));
        let mut whole = Vec::new();
        match span(steps()) {
            (0, 0) => self.rules(*line, [format!("{name} == {}", before(name))]),
            (1.., _) => whole.push(format!("increasing({name})")),
            (0, _) => whole.push(format!("sorted({name})")),
            (_, ..0) => self.rules(*line, [format!("{name} < {}", before(name))]),
            (_, 0) => self.rules(*line, [format!("{name} <= {}", before(name))]),
            _ if start.is_some() => {}
            _ if is_distinct => whole.push(format!("distinct({name})")),
            _ if steps().all(|step| step != 0) => {
                self.rules(*line, [format!("{name} != {}", before(name))]);
            }
            _ => {}
        }
        if let Some(start) = start {
            let from0 = if start == 0 { ", from0" } else { "" };
            self.add(round.header, [format!("permutation({name}{from0})")]);
        } else if runs.len() >= ENOUGH_ROWS {
            whole.extend(self.total(name, &runs, round));
        }
        self.rules(round.header, whole);
        let (index, first) = &round.index;
        let places = || runs.iter().flat_map(|run| run.iter().zip(*first..));
        let (below, above) = span(places().map(|(value, place)| value - place));
        if (-2..=0).contains(&above) && most > TINY {
            self.add(*line, [format!("{name} <= {}", shifted(index, above))]);
        }
        if (0..=1).contains(&below) && !is_distinct {
            self.add(*line, [format!("{name} >= {}", shifted(index, below))]);
        }
        let are_indices =
            round.lengths.iter().any(|&length| most <= length as i128 + 1) && most > TINY;
        if are_indices && below < 0 && above > 0 && places().all(|(value, place)| *value != place) {
            self.rules(*line, [format!("{name} != {index}")]);
        }
        let opening = constant(runs.iter().filter_map(|run| run.first()));
        if let Some(value) = opening.filter(|_| runs.len() >= ENOUGH_ROWS && above > 0) {
            self.rules(*line, [format!("{index} > {first} or {name} == {value}")]);
        }
        is_distinct
    }

    fn total(&mut self, name: &str, runs: &[&[i128]], round: &Round<'_>) -> Option<String> {
        let sums = Vec::from_iter(runs.iter().map(|run| run.iter().sum::<i128>()));
        let total = round.outside.0.iter().find(|it| *it.values == sums).map(|it| it.name.clone());
        total.iter().for_each(|total| self.let_fall(total, 1));
        let total = total.or_else(|| Some(constant(&sums)?.to_string()))?;
        Some(format!("sum({name}) == {total}"))
    }

    /// Edges that all point away from a root, or towards it, have each vertex once at one end.
    pub(super) fn orientation(&mut self, end: &Numbers, round: &Round<'_>) {
        let has_several = round.lengths.iter().any(|&length| length > 1);
        let is_distinct = has_several && are_distinct(&table::runs(&end.values, round.lengths));
        self.rules(round.header, is_distinct.then(|| format!("distinct({})", end.name)));
    }

    /// The first two values of each round, as a point or an interval.
    pub(super) fn pairs(&mut self, [x, y]: [&Numbers; 2], is_distinct: bool, round: &Round<'_>) {
        let pairs = Vec::from_iter(x.values.iter().zip(&*y.values));
        let runs = table::runs(&pairs, round.lengths);
        let gaps = runs.iter().flat_map(|run| run.windows(2)).map(|it| it[1].0 - it[0].1);
        let (least, most) = span(gaps);
        if least >= 0 && most > 0 && pairs.iter().all(|(x, y)| x <= y) {
            let sign = if least == 0 { "<=" } else { "<" };
            self.rules(y.line, [format!("prev({}) {sign} {}", y.name, x.name)]);
        }
        let is_implied = is_distinct || are_distinct(&table::runs(&x.values, round.lengths));
        if !is_implied && !round.has_graph && are_distinct(&runs) {
            self.rules(round.header, [format!("distinct(({}, {}))", x.name, y.name)]);
        }
    }

    /// An array or a string that each round of a loop has once. `written` writes one of its cells.
    pub(super) fn matrix<T: PartialEq>(
        &mut self,
        name: &str,
        all_rows: &[&[T]],
        round: &Round<'_>,
        written: impl Fn(&T) -> String,
    ) {
        let matrices = table::runs(all_rows, round.lengths);
        let is_square = |matrix: &&[&[T]]| matrix.iter().all(|row| row.len() == matrix.len());
        let is_plain = constant(all_rows.iter().copied().flatten()).is_some();
        if is_plain || !matrices.iter().all(is_square) || all_rows.len() < ENOUGH_ROWS {
            return;
        }
        let is_symmetric = |matrix: &&[&[T]]| {
            (0..matrix.len()).all(|i| (0..i).all(|j| matrix[i][j] == matrix[j][i]))
        };
        let symmetric = matrices.iter().all(is_symmetric).then(|| format!("symmetric({name})"));
        self.rules(round.header, symmetric);
        let diagonals =
            matrices.iter().flat_map(|it| it.iter().enumerate().map(|(i, row)| &row[i]));
        let diagonal = constant(diagonals).filter(|_| round.index.1 == 1);
        let clause = diagonal.map(|cell| format!("{name}[{}] == {}", round.index.0, written(cell)));
        self.rules(round.header + 1, clause);
    }
}
