//! Writes one line of a spec: its names, and their limits.

use super::{NEVER_SEVERAL, Writer};
use crate::draft::layout::{Count, Cursor, Part, Scope, integer, is_count};
use crate::draft::limits::{Bounds, Column, NamedLimit, literal};
use crate::draft::patterns::{self, CONVINCING_BITS};
use crate::draft::search::Cost;

const IDLE_COUNT: Cost = 100;
const NUMBERS_AMONG_WORDS: Cost = 200;

const FEW_VALUES: usize = 6;

const SIZES: &[&str] = &["n", "m", "k", "q"];
const PARAMETERS: &[&str] = &["n", "k", "x", "y", "z"];
const FIELDS: &[&str] = &["x", "y", "z", "c", "d", "e"];
const ARRAYS: &[&str] = &["a", "b", "c", "d"];

/// One line of a sample, with what was visible at its end.
pub(super) struct Row<'a> {
    tokens: &'a [&'a str],
    scope: Scope,
}

/// What the line that is being written has to go by.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting<'p> {
    /// This part and those after it in the block; none if the line is a whole round of a loop.
    pub onward: &'p [Part],
    /// The first token, if it is always the same.
    pub key: Option<&'p str>,
    /// The names of its first two values, if they are the ends of an edge.
    pub ends: Option<&'p [String; 2]>,
}

impl Writer {
    pub(super) fn line(
        &mut self,
        rows: &[Row<'_>],
        singles: usize,
        array: Option<Count>,
        setting: Setting<'_>,
    ) {
        let mut items = Vec::new();
        let mut clauses = Clauses::default();
        let first_slot = self.visible.len();
        let column =
            |index: usize| Column(rows.iter().map(|row| (row.tokens[index], &row.scope)).collect());
        let mut fixed: Vec<String> = setting.key.map(literal).into_iter().collect();
        fixed.extend(setting.ends.into_iter().flatten().cloned());
        while items.len() < singles {
            let (index, sizes) = (items.len(), self.sizes());
            let slot = first_slot + index;
            let counts =
                is_count(setting.onward, slot) || array.and_then(Count::slot) == Some(slot);
            let is_header = counts || !setting.onward.is_empty();
            let here = column(index);
            let values = here.integers(if counts { &[] } else { &sizes });
            let range = (!is_header && index + 1 < singles)
                .then(|| range(&here, &column(index + 1), &sizes));
            let names = match (fixed.get(index), &values, range.flatten()) {
                (Some(name), ..) => vec![name.clone()],
                (None, _, Some(bounds)) => {
                    let names = vec![self.name(&["l"]), self.name(&["r"])];
                    clauses.other(vec![bounds.around(&names.join(" <= "))]);
                    names
                }
                (None, Some(values), None) => {
                    let name = self.name(names_for_integer(slot, counts, setting));
                    clauses.bound(&name, here.bounds(values, if counts { &[] } else { &sizes }));
                    vec![name]
                }
                (None, None, None) => {
                    let name = self.name(names_for_text(&here, &sizes, !is_header && singles == 1));
                    clauses.other(self.text_clauses(&here, &name, &sizes));
                    vec![name]
                }
            };
            self.visible
                .extend(names.iter().map(|name| (name.clone(), is_header && values.is_some())));
            items.extend(names);
        }
        let is_alone = singles == 1 && array.is_none() && setting.onward.len() > 1;
        if is_alone && rows[0].scope[first_slot].is_some() && !is_count(setting.onward, first_slot)
        {
            self.cost += IDLE_COUNT;
        }
        clauses.other(Vec::new());
        items.extend(array.map(|count| self.array(rows, singles, count, &mut clauses)));
        self.page.line(items, clauses.finish());
    }

    /// Gives the array's item.
    fn array(
        &mut self,
        rows: &[Row<'_>],
        from: usize,
        count: Count,
        clauses: &mut Clauses,
    ) -> String {
        let (length, sizes) = (self.count(count), self.sizes());
        let cells =
            rows.iter().flat_map(|row| row.tokens[from..].iter().map(|token| (*token, &row.scope)));
        let column = Column(cells.collect());
        if rows.iter().all(|row| row.tokens.len() < from + 2) {
            self.cost += NEVER_SEVERAL;
        }
        let Some(values) = column.integers(&[]) else {
            let name = self.name(ARRAYS);
            clauses.other(self.text_clauses(&column, &name, &sizes));
            return format!("{name}[{length}]");
        };
        let numbers =
            |row: &Row| row.tokens[from..].iter().filter_map(|token| integer(token)).collect();
        let arrays: Vec<Vec<i128>> = rows.iter().map(numbers).collect();
        if let Some(start) = patterns::permutation_start(&arrays) {
            let name = self.name(&["p"]);
            let from0 = if start == 0 { ", from0" } else { "" };
            clauses.other(vec![format!("permutation({name}{from0})")]);
            return format!("{name}[{length}]");
        }
        if let Some(last) = length.strip_suffix("-1").filter(|_| patterns::are_parents(&arrays)) {
            let (name, index) = (self.name(&["p"]), self.name(&["i", "j"]));
            clauses.other(vec![format!("1 <= {name} < {index}")]);
            return format!("{name}[{index} in 2..{last}]");
        }
        let name = self.name(ARRAYS);
        // A few values below their own count are more likely a small sample than indices.
        let sizes = if values.len() > FEW_VALUES { &sizes[..] } else { &[] };
        clauses.bound(&name, column.bounds(&values, sizes));
        clauses.other(
            patterns::are_sorted(&arrays).then(|| format!("sorted({name})")).into_iter().collect(),
        );
        format!("{name}[{length}]")
    }

    fn text_clauses(
        &mut self,
        column: &Column<'_>,
        name: &str,
        sizes: &[NamedLimit],
    ) -> Vec<String> {
        column.real_clauses(name).unwrap_or_else(|| {
            let has = |wanted: fn(&str) -> bool| column.0.iter().any(|(token, _)| wanted(token));
            if has(|token| integer(token).is_some())
                && has(|token| !token.contains(char::is_numeric))
            {
                self.cost += NUMBERS_AMONG_WORDS;
            }
            column.string_clauses(name, sizes)
        })
    }
}

/// The clauses of one line. Neighbours with the same limits share one.
#[derive(Default)]
struct Clauses {
    done: Vec<String>,
    open: Option<(String, Bounds)>,
}

impl Clauses {
    fn bound(&mut self, name: &str, bounds: Bounds) {
        match &mut self.open {
            Some((names, same)) if *same == bounds => *names += &format!(", {name}"),
            _ => {
                self.other(Vec::new());
                self.open = Some((name.to_owned(), bounds));
            }
        }
    }

    fn other(&mut self, clauses: Vec<String>) {
        self.done.extend(self.open.take().map(|(names, bounds)| bounds.around(&names)));
        self.done.extend(clauses);
    }

    fn finish(mut self) -> Vec<String> {
        self.other(Vec::new());
        self.done
    }
}

fn names_for_integer(slot: usize, counts: bool, setting: Setting<'_>) -> &'static [&'static str] {
    let counts_rounds_of = |wanted: fn(&Part) -> Option<&Count>| {
        setting.onward.iter().filter_map(wanted).any(|count| count.slot() == Some(slot))
    };
    let is_before_rows = matches!(setting.onward, [_, Part::Repeat(_, body), ..]
        if **body == [Part::Line { singles: 1, array: None }]);
    if counts_rounds_of(|part| if let Part::Queries(count) = part { Some(count) } else { None }) {
        &["q", "m"]
    } else if counts_rounds_of(|part| match part {
        Part::Repeat(count, body) if body.len() > 1 => Some(count),
        _ => None,
    }) {
        &["t", "q"]
    } else if counts || is_before_rows {
        SIZES
    } else if setting.ends.is_some() {
        &["w", "c"]
    } else if setting.onward.is_empty() {
        FIELDS
    } else {
        PARAMETERS
    }
}

fn names_for_text(
    column: &Column<'_>,
    sizes: &[NamedLimit],
    is_whole_round: bool,
) -> &'static [&'static str] {
    if column.real_clauses("").is_some() {
        FIELDS
    } else if is_whole_round && column.length_among(sizes).is_some() {
        &["row"]
    } else {
        &["s", "t", "p"]
    }
}

pub(super) fn rows<'a>(
    cursors: &[Cursor<'a>],
    singles: usize,
    array: Option<Count>,
) -> Vec<Row<'a>> {
    let row = |before: &Cursor<'a>| {
        let mut after = before.clone();
        after.pass(&Part::Line { singles, array });
        let is_empty = after.rest.len() == before.rest.len();
        Row { tokens: if is_empty { &[] } else { &before.rest[0] }, scope: after.scope }
    };
    cursors.iter().map(row).collect()
}

/// The limits of two columns, if they are the two ends of a range.
fn range(left: &Column<'_>, right: &Column<'_>, sizes: &[NamedLimit]) -> Option<Bounds> {
    let (lefts, rights) = (left.integers(sizes)?, right.integers(sizes)?);
    let pairs = || lefts.iter().zip(&rights);
    // A column of small values stays below one of large values without being tied to it.
    let overlap =
        lefts.iter().max()? * 2 > *rights.iter().max()? && lefts.iter().max() > rights.iter().min();
    let both = Column([&left.0[..], &right.0[..]].concat());
    let bounds = both.bounds(&[&lefts[..], &rights[..]].concat(), sizes);
    let bits =
        pairs().filter(|(l, r)| l < r).count() as f64 + if bounds.is_relative { 2.0 } else { 0.0 };
    (overlap && bits > CONVINCING_BITS && pairs().all(|(l, r)| l <= r)).then_some(bounds)
}
