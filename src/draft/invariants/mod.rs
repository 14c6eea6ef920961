//! Writes a layout as the narrowest spec that accepts a generator's cases, but for their sizes.
//!
//! A rule that holds by chance costs a shrink a few tokens. One that is missed makes it end at an
//! input that cannot occur, so every rule that all cases meet is kept.

mod edges;
mod numbers;
mod relations;
mod sequences;
mod strings;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::layout::{Count, Part, are_queries, is_count, query_kinds};
use super::limits::{Column, literal};
use super::page::Page;
use super::table::{Named, Table, Visible, runs, shifted};
use numbers::Numbers;
use relations::Order;

/// Without `is_strict`, values have only their limits, and edges their graph.
pub(super) fn write(tables: &[Table<'_>], is_strict: bool) -> Page {
    let mut writer = Writer { is_strict, ..Writer::default() };
    writer.block(tables, Visible::default(), None);
    writer.page
}

#[derive(Default)]
struct Writer {
    page: Page,
    is_strict: bool,
    names: usize,
    counted: HashSet<String>,
    /// The names that may fall below what the cases show, and how far.
    sizes: HashMap<String, i128>,
}

/// A loop, as the lines in it see it.
struct Round<'t> {
    /// The number of rounds, each time that it runs.
    lengths: &'t [usize],
    count: String,
    /// Such as `x3 in 1..x1`.
    range: String,
    /// Its index, and what that starts at.
    index: (String, i128),
    /// The line of the page that opens it.
    header: usize,
    /// The visible values, with one row for each time that it runs.
    outside: &'t Visible,
    /// Its first two values are the ends of an edge.
    has_graph: bool,
}

/// What the lines of one block have declared so far.
#[derive(Default)]
struct Declared {
    /// The values that belong to no sequence, and the lengths of such strings.
    headers: Vec<Numbers>,
    orders: Vec<Order>,
    /// The values of a loop's one line.
    fields: Vec<Numbers>,
    arrays: Vec<(Count, Numbers)>,
}

impl Writer {
    /// `round` is the loop whose rounds are single lines, if this is its body.
    fn block(&mut self, tables: &[Table<'_>], mut visible: Visible, round: Option<&Round<'_>>) {
        let parts = Vec::from_iter(tables.iter().map(|table| table.part.clone()));
        let mut declared = Declared::default();
        for (at, table) in tables.iter().enumerate() {
            match table.part {
                Part::Line { .. } => {
                    let place = Place { onward: &parts[at..], round, key: None };
                    self.line(table, &mut visible, &mut declared, place);
                }
                Part::Repeat(count, _) | Part::Queries(count) => {
                    self.repeat(count, table, &visible)
                }
                Part::UntilEnd { .. } => {
                    let name = self.name();
                    self.page.open(format!("repeat hidden {name}"));
                    self.block(&table.body, visible.spread(&table.lengths), None);
                    let least = table.lengths.iter().fold(1, |least, &it| it.min(least));
                    let most = table.lengths.iter().max().unwrap_or(&1);
                    self.page.close(vec![format!("{least} <= {name} <= {most}")]);
                    if let Some(line) = table.lines.first() {
                        self.page.line(line.tokens().map(literal).collect(), Vec::new());
                    }
                }
            }
        }
        self.limit_headers(&declared);
    }

    /// Only at the end of a block is it known which of its values are sizes.
    fn limit_headers(&mut self, declared: &Declared) {
        self.keep_orders(&declared.orders);
        for header in &declared.headers {
            self.add(header.line, header.limits(self.sizes.get(&header.name).copied()));
            self.rules(header.line, header.kinds());
        }
    }

    fn repeat(&mut self, count: Count, table: &Table<'_>, visible: &Visible) {
        let mut round = self.round(count, table, visible, self.page.len());
        self.page.open(format!("repeat {}", round.range));
        round.has_graph = self.graph(count, table, &round);
        let inside = visible.inside(count, table);
        match &table.body[..] {
            [] => self.queries(table, &inside, &round),
            [row] if !round.has_graph && are_queries(&row.lines) => {
                self.queries(row, &inside, &round)
            }
            [Table { part: Part::Line { .. }, .. }] => {
                self.block(&table.body, inside, Some(&round))
            }
            body => self.block(body, inside, None),
        }
        self.page.close(Vec::new());
    }

    /// Names the index of an array or a loop.
    fn round<'t>(
        &mut self,
        count: Count,
        table: &'t Table<'_>,
        visible: &'t Visible,
        header: usize,
    ) -> Round<'t> {
        let (index, written) = (self.name(), visible.count(count, &mut self.counted));
        let (mut first, mut last) = (1, written.clone());
        if let Count::Of { slot, plus, .. } = count {
            let name = &visible.0[slot].name;
            // A loop keeps one round.
            self.let_fall(name, 1 - plus.min(0));
            // Parents are counted from the second vertex.
            if plus == -1 {
                (first, last) = (2, name.clone());
            }
        }
        Round {
            lengths: &table.lengths,
            count: written,
            range: format!("{index} in {first}..{last}"),
            index: (index, first),
            header,
            outside: visible,
            has_graph: false,
        }
    }

    fn queries(&mut self, table: &Table<'_>, visible: &Visible, round: &Round<'_>) {
        self.page.open("either".to_owned());
        for kind in query_kinds(&table.lines).unwrap_or_default() {
            let (of_kind, chosen) = table.of_kind(kind);
            let place = Place { onward: &[], round: Some(round), key: Some(kind.0) };
            self.line(&of_kind, &mut visible.spread(&chosen), &mut Declared::default(), place);
        }
        self.page.close(Vec::new());
    }

    fn line(
        &mut self,
        table: &Table<'_>,
        visible: &mut Visible,
        declared: &mut Declared,
        place: Place<'_>,
    ) {
        let Part::Line { singles, array } = table.part else { return };
        let line = self.page.len();
        self.page.line(place.key.map(literal).into_iter().collect(), Vec::new());
        for at in usize::from(place.key.is_some())..singles {
            let (name, column, slot) = (self.name(), table.column(at), visible.0.len());
            self.page.add_item(line, name.clone());
            let (counts, sizes) = (is_count(place.onward, slot), visible.sizes(&self.counted));
            let mut values = Rc::<[i128]>::default();
            match (column.integers(if counts { &[] } else { &sizes }), place.round) {
                (None, _) => self.text(&column, (name.clone(), line), &sizes, declared, place),
                (Some(field), Some(round)) if !counts => {
                    let field = Numbers { name: name.clone(), line, values: field.into() };
                    self.field(&field, &sizes, &declared.fields, round, place.key.is_none());
                    declared.fields.push(field);
                }
                (Some(header), _) => {
                    values = header.into();
                    let header = Numbers { name: name.clone(), line, values: values.clone() };
                    declared.orders.extend(self.relate_header(&header, counts, &sizes));
                    declared.headers.push(header);
                }
            }
            visible.0.push(Named { counts, ..Named::new(name, values) });
        }
        if let Some(count) = array {
            self.array(table, (table.cells(singles), count), visible, declared, place);
        }
    }

    fn array(
        &mut self,
        table: &Table<'_>,
        (cells, count): (Column<'_>, Count),
        visible: &Visible,
        declared: &mut Declared,
        place: Place<'_>,
    ) {
        let (name, line) = (self.name(), self.page.len() - 1);
        let round = self.round(count, table, visible, line);
        self.page.add_item(line, format!("{name}[{}]", round.range));
        let sizes = visible.inside(count, table).sizes(&self.counted);
        let Some(values) = cells.integers(&[]) else {
            return self.texts(&cells, (name, line), &sizes, &round);
        };
        let array = Numbers { name, line, values: values.into() };
        let alike = declared.arrays.iter().filter(|(other, _)| *other == count);
        let alike = Vec::from_iter(alike.map(|(_, other)| other.clone()));
        self.element(&array, &sizes, &alike, &round, true);
        self.sequence(&array, &round, |name| format!("{name}[{}]", shifted(&round.index.0, -1)));
        if let Some(rows) = place.round {
            self.matrix(&array.name, &runs(&array.values, round.lengths), rows, |it| {
                it.to_string()
            });
        }
        declared.arrays.push((count, array));
    }

    fn let_fall(&mut self, name: &str, least: i128) {
        let known = self.sizes.entry(name.to_owned()).or_insert(least);
        *known = least.max(*known);
    }

    /// Clauses that every spec has.
    fn add(&mut self, line: usize, clauses: impl IntoIterator<Item = String>) {
        clauses.into_iter().for_each(|clause| self.page.add_clause(line, clause));
    }

    /// Clauses that only the strict spec has.
    fn rules(&mut self, line: usize, clauses: impl IntoIterator<Item = String>) {
        if self.is_strict {
            self.add(line, clauses);
        }
    }

    fn name(&mut self) -> String {
        self.names += 1;
        name_of(self.names)
    }
}

/// Where a line stands.
#[derive(Clone, Copy)]
struct Place<'p> {
    /// Its part, and those after it in the block.
    onward: &'p [Part],
    /// The loop of which it is a whole round.
    round: Option<&'p Round<'p>>,
    /// Its first token, if it is one kind of query.
    key: Option<&'p str>,
}

fn name_of(number: usize) -> String {
    format!("x{number}")
}
