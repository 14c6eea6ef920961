//! Writes one line of a spec: its names, and their limits.

use super::{NEVER_SEVERAL, Writer};
use crate::draft::layout::{Count, Part, integer, is_count};
use crate::draft::limits::{Bounds, Column, literal};
use crate::draft::patterns::{self, CONVINCING_BITS};
use crate::draft::search::Cost;
use crate::draft::table::{Named, NamedLimit, Table, Visible, runs};

const LENGTH_IS_GIVEN: Cost = -40;
const NUMBERS_AMONG_WORDS: Cost = 200;

const SIZES: &[&str] = &["n", "m", "k", "q"];
const PARAMETERS: &[&str] = &["n", "k", "x", "y", "z"];
const FIELDS: &[&str] = &["x", "y", "z", "c", "d", "e"];
const ARRAYS: &[&str] = &["a", "b", "c", "d"];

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
    pub(super) fn line(&mut self, table: &Table<'_>, visible: &mut Visible, setting: Setting<'_>) {
        let Part::Line { singles, array } = table.part else { return };
        let mut items: Vec<String> = setting.key.map(literal).into_iter().collect();
        items.extend(setting.ends.into_iter().flatten().cloned());
        let unrelated = |name: &String| Named::new(name.clone(), []);
        visible.0.extend(items.iter().map(unrelated));
        let mut clauses = Clauses::default();
        while items.len() < singles {
            let (index, slot, sizes) = (items.len(), visible.0.len(), visible.sizes(&self.counted));
            let counts =
                is_count(setting.onward, slot) || array.and_then(Count::slot) == Some(slot);
            let is_header = counts || !setting.onward.is_empty();
            let (here, limits) = (table.column(index), if counts { &[] } else { &sizes[..] });
            let range = (!is_header && index + 1 < singles)
                .then(|| range(&here, &table.column(index + 1), &sizes));
            let named = match (here.integers(limits), range.flatten()) {
                (_, Some(bounds)) => {
                    let names = [self.name(&["l"]), self.name(&["r"])];
                    clauses.other([bounds.around(&names.join(" <= "))]);
                    names.iter().map(unrelated).collect()
                }
                (Some(values), None) => {
                    let name = self.name(names_for_integer(slot, counts, setting));
                    // An edge's weight is small in a small sample, as its ends are.
                    let limits = if setting.ends.is_some() { &[] } else { limits };
                    clauses.bound(&name, Bounds::guessed(&values, limits));
                    let values = if is_header { values } else { Vec::new() };
                    vec![Named { counts, ..Named::new(name, values) }]
                }
                (None, None) => {
                    let name = self.name(names_for_text(&here, &sizes, !is_header && singles == 1));
                    clauses.other(self.text_clauses(&here, &name, &sizes));
                    vec![unrelated(&name)]
                }
            };
            items.extend(named.iter().map(|it| it.name.clone()));
            visible.0.extend(named);
        }
        clauses.close();
        items.extend(array.map(|count| self.array(table, (singles, count), visible, &mut clauses)));
        self.page.line(items, clauses.finish());
    }

    /// Gives the array's item.
    fn array(
        &mut self,
        table: &Table<'_>,
        (singles, count): (usize, Count),
        visible: &Visible,
        clauses: &mut Clauses,
    ) -> String {
        let length = visible.count(count, &mut self.counted);
        let sizes = visible.inside(count, table).sizes(&self.counted);
        let column = table.cells(singles);
        if table.lengths.iter().all(|&length| length < 2) {
            self.cost += NEVER_SEVERAL;
        }
        let Some(values) = column.integers(&[]) else {
            let name = self.name(ARRAYS);
            clauses.other(self.text_clauses(&column, &name, &sizes));
            return format!("{name}[{length}]");
        };
        let arrays = runs(&values, &table.lengths);
        let start = patterns::permutation_start(&arrays);
        if let Some(start) = start.filter(|_| patterns::are_shuffled(&arrays)) {
            let name = self.name(&["p"]);
            let from0 = if start == 0 { ", from0" } else { "" };
            clauses.other([format!("permutation({name}{from0})")]);
            return format!("{name}[{length}]");
        }
        if let Some(last) = length.strip_suffix("-1").filter(|_| patterns::are_parents(&arrays)) {
            let (name, index) = (self.name(&["p"]), self.name(&["i", "j"]));
            clauses.other([format!("1 <= {name} < {index}")]);
            return format!("{name}[{index} in 2..{last}]");
        }
        let name = self.name(ARRAYS);
        clauses.bound(&name, Bounds::guessed(&values, &sizes));
        clauses.other(patterns::are_sorted(&arrays).then(|| format!("sorted({name})")));
        format!("{name}[{length}]")
    }

    fn text_clauses(
        &mut self,
        column: &Column<'_>,
        name: &str,
        sizes: &[NamedLimit],
    ) -> Vec<String> {
        column.real_clauses(name).unwrap_or_else(|| {
            if column.tokens().any(|token| integer(token).is_some())
                && column.tokens().any(|token| !token.contains(char::is_numeric))
            {
                self.cost += NUMBERS_AMONG_WORDS;
            }
            if column.length_among(sizes).is_some_and(|it| self.lengths.insert(it.name.clone())) {
                self.cost += LENGTH_IS_GIVEN;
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
                self.close();
                self.open = Some((name.to_owned(), bounds));
            }
        }
    }

    /// No later name shares the last limits.
    fn close(&mut self) {
        self.done.extend(self.open.take().map(|(names, bounds)| bounds.around(&names)));
    }

    fn other(&mut self, clauses: impl IntoIterator<Item = String>) {
        self.close();
        self.done.extend(clauses);
    }

    fn finish(mut self) -> Vec<String> {
        self.close();
        self.done
    }
}

fn names_for_integer(slot: usize, counts: bool, setting: Setting<'_>) -> &'static [&'static str] {
    let has = |is_wanted: &dyn Fn(&Part) -> bool| setting.onward.iter().any(is_wanted);
    let is_own = |count: &Count| count.slot() == Some(slot);
    let is_before_rows = matches!(setting.onward, [_, Part::Repeat(_, body), ..]
        if **body == [Part::Line { singles: 1, array: None }]);
    if has(&|part| matches!(part, Part::Queries(count) if is_own(count))) {
        &["q", "m"]
    } else if has(
        &|part| matches!(part, Part::Repeat(count, body) if is_own(count) && body.len() > 1),
    ) {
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
    if column.decimals().is_some() {
        FIELDS
    } else if is_whole_round && column.length_among(sizes).is_some() {
        &["row"]
    } else {
        &["s", "t", "p"]
    }
}

/// The limits of two columns, if they are the two ends of a range.
fn range(left: &Column<'_>, right: &Column<'_>, sizes: &[NamedLimit]) -> Option<Bounds> {
    let (lefts, rights) = (left.integers(sizes)?, right.integers(sizes)?);
    let pairs = || lefts.iter().zip(&rights);
    // A column of small values stays below one of large values without being tied to it.
    let overlap =
        lefts.iter().max()? * 2 > *rights.iter().max()? && lefts.iter().max() > rights.iter().min();
    let twice =
        |size: &NamedLimit| NamedLimit { values: size.values.repeat(2).into(), ..size.clone() };
    let sizes = Vec::from_iter(sizes.iter().map(twice));
    let bounds = Bounds::guessed(&[&lefts[..], &rights[..]].concat(), &sizes);
    let bits =
        pairs().filter(|(l, r)| l < r).count() as f64 + if bounds.is_relative { 2.0 } else { 0.0 };
    (overlap && bits > CONVINCING_BITS && pairs().all(|(l, r)| l <= r)).then_some(bounds)
}
