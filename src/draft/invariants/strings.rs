//! What is true of the tokens of one name that are not integers.

use std::collections::BTreeSet;

use super::numbers::{ENOUGH_ROWS, Numbers, constant};
use super::sequences::are_distinct;
use super::{Declared, Place, Round, Writer};
use crate::draft::limits::{Column, escaped, quoted};
use crate::draft::patterns::is_balanced;
use crate::draft::table::{NamedLimit, runs};

/// So few different words are a list of those that may come.
const FEW_WORDS: usize = 12;
/// A character that comes so few times, and always as often, marks a place: a start or a goal.
const FEW_MARKS: usize = 2;

impl Writer {
    /// A single token of a line.
    pub(super) fn text(
        &mut self,
        column: &Column<'_>,
        (name, line): (String, usize),
        sizes: &[NamedLimit],
        declared: &mut Declared,
        place: Place<'_>,
    ) {
        match place.round {
            Some(round) if place.key.is_none() => {
                self.texts(column, (name.clone(), line), sizes, round);
                if column.length_among(sizes).is_some() {
                    self.grid(column, (&name, line), round);
                }
            }
            Some(_) => {
                let free = self.string(column, (&name, line), sizes);
                self.add(line, free.and_then(|it| it.limits(floor_in_a_loop(&it))));
            }
            None => {
                let Some(length) = self.string(column, (&name, line), sizes) else { return };
                let others = declared.headers.iter().filter(|it| it.name.starts_with("len("));
                self.rules(line, Vec::from_iter(others.filter_map(|it| compared(&length, it))));
                self.let_fall(&length.name, 1);
                declared.headers.push(length);
            }
        }
    }

    /// The tokens of an array, or of the rounds of a loop.
    pub(super) fn texts(
        &mut self,
        column: &Column<'_>,
        (name, line): (String, usize),
        sizes: &[NamedLimit],
        round: &Round<'_>,
    ) {
        let free = self.string(column, (&name, line), sizes);
        self.add(line, free.and_then(|it| it.limits(floor_in_a_loop(&it))));
        let is_distinct = round.lengths.iter().any(|&length| length > 1)
            && column.length_among(sizes).is_none()
            && are_distinct(&runs(&column.0, round.lengths));
        self.rules(round.header, is_distinct.then(|| format!("distinct({name})")));
    }

    /// Says what one token is made of. Gives its length, if that is still to be limited.
    fn string(
        &mut self,
        column: &Column<'_>,
        (name, line): (&str, usize),
        sizes: &[NamedLimit],
    ) -> Option<Numbers> {
        if let Some(decimals) = column.decimals() {
            let value = |token: &str| token.parse::<f64>().unwrap_or_default();
            let by_value = |a: &&str, b: &&str| value(a).total_cmp(&value(b));
            let (least, most) =
                (column.tokens().min_by(by_value)?, column.tokens().max_by(by_value)?);
            self.add(
                line,
                [format!("decimals({name}, {decimals})"), format!("{least} <= {name} <= {most}")],
            );
            return None;
        }
        let (size, words) = (column.length_among(sizes), BTreeSet::from_iter(column.tokens()));
        let is_a_list = words.len() <= FEW_WORDS && column.0.len() >= ENOUGH_ROWS * words.len();
        if (is_a_list && size.is_none()) || !column.tokens().all(str::is_ascii) {
            self.add(line, [column.word_clause(name)]);
            return None;
        }
        let mut is_used = [false; 128];
        column.tokens().flat_map(str::bytes).for_each(|letter| is_used[usize::from(letter)] = true);
        let letters = (0..128).filter(|&letter| is_used[usize::from(letter)]);
        self.add(line, [format!("{name} in [{}]", escaped(letters))]);
        if column.tokens().all(is_balanced) {
            self.rules(line, [format!("balanced({name})")]);
        }
        let is_a_number = |token: &str| token.bytes().all(|digit| digit.is_ascii_digit());
        if is_used[usize::from(b'0')]
            && column.tokens().all(|it| is_a_number(it) && !it.starts_with('0'))
        {
            self.rules(line, [format!("{name}[1] != \"0\"")]);
        }
        let lengths = column.tokens().map(|token| token.len() as i128).collect();
        let length = Numbers { name: format!("len({name})"), line, values: lengths };
        let Some(size) = size else { return Some(length) };
        self.add(line, [format!("{} == {}", length.name, size.name)]);
        self.let_fall(&size.name, 1);
        None
    }

    /// Strings of one given length, one in each round.
    fn grid(&mut self, column: &Column<'_>, (name, line): (&str, usize), round: &Round<'_>) {
        let all_rows = Vec::from_iter(column.tokens().map(str::as_bytes));
        let written = |letter: &u8| quoted(&char::from(*letter).to_string());
        self.matrix(name, &all_rows, round, written);
        let grids = runs(&all_rows, round.lengths);
        if grids.len() < ENOUGH_ROWS || !column.tokens().all(str::is_ascii) {
            return;
        }
        let grids = Vec::from_iter(grids.iter().map(|rows| rows.concat()));
        for letter in BTreeSet::from_iter(&grids[0]) {
            let counts = grids.iter().map(|grid| grid.iter().filter(|&it| it == letter).count());
            let marks = constant(counts).filter(|&marks| marks <= FEW_MARKS);
            let clause =
                marks.map(|marks| format!("count({name}, {}) == {marks}", written(letter)));
            self.rules(round.header, clause);
        }
        // A maze's way in and way out.
        if let (index, 1) = &round.index {
            let first = constant(grids.iter().filter_map(|grid| grid.first()));
            let last = constant(grids.iter().filter_map(|grid| grid.last()));
            let first = first.map(|it| format!("{index} > 1 or {name}[1] == {}", written(it)));
            let last = last.map(|it| {
                format!("{index} < {} or {name}[len({name})] == {}", round.count, written(it))
            });
            self.rules(line, first.into_iter().chain(last));
        }
    }
}

/// Many strings of one length are codes, or the rows of a board.
fn floor_in_a_loop(length: &Numbers) -> Option<i128> {
    constant(&*length.values).is_none().then_some(1)
}

/// How the lengths of two strings always compare.
fn compared(length: &Numbers, other: &Numbers) -> Option<String> {
    let pairs = || length.values.iter().zip(&*other.values);
    let sign = match (pairs().all(|(a, b)| a <= b), pairs().all(|(a, b)| a >= b)) {
        (true, true) => "==",
        (true, false) => "<=",
        (false, true) => ">=",
        (false, false) => return None,
    };
    Some(format!("{} {sign} {}", length.name, other.name))
}
