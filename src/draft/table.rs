//! The lines of some inputs, gathered by their place in a layout.

use std::collections::HashSet;
use std::iter::repeat_n;
use std::rc::Rc;

use super::layout::{Count, Cursor, Line, Part};
use super::limits::Column;

/// One part of a layout. Its rows are the times that the part comes, over all inputs.
pub(super) struct Table<'a> {
    pub part: Part,
    /// One for each row; of queries, one for each round; of a loop, the lines that end it.
    pub lines: Vec<Line<'a>>,
    /// For each row, the length of its array or its number of rounds.
    pub lengths: Vec<usize>,
    /// Its rows are this one's rounds.
    pub body: Vec<Table<'a>>,
}

/// None unless every input follows the layout to its end.
pub(super) fn tables<'a>(parts: &[Part], inputs: &'a [Vec<Line<'a>>]) -> Option<Vec<Table<'a>>> {
    let mut tables: Vec<Table> = parts.iter().map(Table::new).collect();
    for lines in inputs {
        let mut cursor = Cursor::new(lines);
        tables.iter_mut().try_for_each(|table| table.add_row(&mut cursor))?;
        cursor.rest.is_empty().then_some(())?;
    }
    Some(tables)
}

impl<'a> Table<'a> {
    fn new(part: &Part) -> Self {
        let body = match part {
            Part::Repeat(_, body) | Part::UntilEnd { body, .. } => &**body,
            Part::Line { .. } | Part::Queries(_) => &[],
        };
        let body = body.iter().map(Self::new).collect();
        Self { part: part.clone(), lines: Vec::new(), lengths: Vec::new(), body }
    }

    fn add_row(&mut self, cursor: &mut Cursor<'a>) -> Option<()> {
        let (Self { part, lines, lengths, body }, before, mut rounds) = (self, cursor.rest, 0);
        cursor.pass_showing(part, &mut |round| {
            rounds += 1;
            lines.extend(round.rest.first().filter(|_| body.is_empty()));
            let mut round = round.clone();
            // If the round does not fit, neither does the part.
            body.iter_mut().try_for_each(|table| table.add_row(&mut round));
        })?;
        let last = before[..before.len() - cursor.rest.len()].last().copied().unwrap_or_default();
        match part {
            Part::Line { singles, array } => {
                lines.push(last);
                lengths.extend(array.map(|_| last.width - *singles));
            }
            Part::UntilEnd { last_line: true, .. } => {
                lines.push(last);
                lengths.push(rounds);
            }
            _ => lengths.push(rounds),
        }
        Some(())
    }

    pub fn column(&self, index: usize) -> Column<'a> {
        Column(self.lines.iter().map(|line| line.token(index)).collect())
    }

    /// The elements of the arrays that follow so many single values.
    pub fn cells(&self, singles: usize) -> Column<'a> {
        Column(self.lines.iter().flat_map(|line| line.tokens().skip(singles)).collect())
    }

    /// The lines of one kind of query, and for each of all the lines, 1 if it is among them.
    pub fn of_kind(&self, (key, width): (&str, usize)) -> (Self, Vec<usize>) {
        let is_of_kind = |line: &Line| line.token(0) == key;
        let lines = self.lines.iter().copied().filter(is_of_kind).collect();
        let table = Self { lines, ..Self::new(&Part::Line { singles: width, array: None }) };
        (table, self.lines.iter().map(|line| is_of_kind(line).into()).collect())
    }
}

/// Values, cut into stretches of these lengths.
pub(super) fn runs<'v, T>(mut values: &'v [T], lengths: &[usize]) -> Vec<&'v [T]> {
    lengths.iter().filter_map(|&length| values.split_off(..length)).collect()
}

/// The single values that are visible at some place, by their slots.
#[derive(Clone, Default)]
pub(super) struct Visible(pub Vec<Named>);

#[derive(Clone)]
pub(super) struct Named {
    pub name: String,
    /// One for each row of the place; none if it is not to limit later values.
    pub values: Rc<[i128]>,
    /// It counts something, here or further on.
    pub counts: bool,
    /// It counts an array or a loop that the place is in.
    pub is_own: bool,
}

/// A name that may limit later values.
#[derive(Clone)]
pub(super) struct NamedLimit {
    pub slot: usize,
    pub name: String,
    pub values: Rc<[i128]>,
    /// Whether it is known to count something already.
    pub counted: bool,
    pub counts: bool,
    /// It counts those very values, or something that is still to come, so they hardly index it.
    pub is_unlikely: bool,
}

impl Named {
    pub fn new(name: String, values: impl Into<Rc<[i128]>>) -> Self {
        Self { name, values: values.into(), counts: false, is_own: false }
    }
}

impl Visible {
    /// With each row as many times as `lengths` says.
    pub fn spread(&self, lengths: &[usize]) -> Self {
        let spread = |named: &Named| {
            let copies = named.values.iter().zip(lengths).flat_map(|(&it, &n)| repeat_n(it, n));
            Named { values: copies.collect(), ..named.clone() }
        };
        Self(self.0.iter().map(spread).collect())
    }

    /// As seen from inside a table's array or loop. The number of tests limits nothing in a test.
    pub fn inside(&self, count: Count, table: &Table<'_>) -> Self {
        let mut outer = self.clone();
        if let Some(slot) = count.slot() {
            // A tree has one edge fewer than it has vertices.
            outer.0[slot].is_own |= !matches!(count, Count::Of { plus: -1, .. });
            if table.body.len() > 1 {
                outer.0[slot].values = Rc::default();
            }
        }
        outer.spread(&table.lengths)
    }

    pub fn sizes(&self, counted: &HashSet<String>) -> Vec<NamedLimit> {
        let size = |(slot, named): (usize, &Named)| {
            let Named { name, values, counts, is_own } = named.clone();
            let counted = counted.contains(&name);
            NamedLimit {
                slot,
                name,
                values,
                counted,
                counts,
                is_unlikely: is_own || (counts && !counted),
            }
        };
        self.0.iter().enumerate().filter(|(_, it)| !it.values.is_empty()).map(size).collect()
    }

    /// A count as a spec writes it. Its name joins the `counted` ones.
    pub fn count(&self, count: Count, counted: &mut HashSet<String>) -> String {
        let (slot, times, plus) = match count {
            Count::Fixed(count) => return count.to_string(),
            Count::Of { slot, times, plus } => (slot, times, plus),
        };
        let name = &self.0[slot].name;
        counted.insert(name.clone());
        let times = if times == 1 { String::new() } else { format!("{times}*") };
        format!("{times}{}", shifted(name, plus))
    }
}

/// Such as `n`, `n+1` or `n-1`.
pub(super) fn shifted(name: &str, plus: i128) -> String {
    if plus == 0 { name.to_owned() } else { format!("{name}{plus:+}") }
}
