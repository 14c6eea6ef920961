//! Writes a layout as a spec: picks names, and adds the clauses that the samples bear out.

mod line;

use std::collections::HashSet;

use super::graphs::Graphs;
use super::layout::{Count, Part, are_queries, integer, is_count, query_kinds};
use super::limits::{Bounds, literal, round_up, written};
use super::page::Page;
use super::patterns::CONVINCING_BITS;
use super::search::Cost;
use super::table::{Named, Table, Visible, runs};
use line::Setting;

/// What a layout gains when its values turn out to be a graph, and loses for each odd thing.
const TREE: Cost = -80;
const CONNECTED_GRAPH: Cost = -70;
const GRAPH: Cost = -40;
const QUERIES_ALL_UNLIKE: Cost = 150;
const EDGES_BEFORE_VERTICES: Cost = 10;
const NEVER_SEVERAL: Cost = 60;
const IDLE_COUNT: Cost = 100;
const OUT_OF_ORDER: Cost = 5;
const SQUARE_BY_CHANCE: Cost = 60;

/// Lines of so few values are more often fields than the rows of a square.
const FEW_FIELDS: usize = 3;

/// Gives the spec, and what its values add to the layout's cost.
pub(super) fn describe(tables: &[Table<'_>], idle_twin: Cost) -> (Page, Cost) {
    let mut writer = Writer { idle_twin, ..Writer::default() };
    writer.block(tables, Visible::default());
    (writer.page, writer.cost)
}

#[derive(Default)]
struct Writer {
    page: Page,
    cost: Cost,
    /// The cost of a value that counts nothing, and is always equal to one that does.
    idle_twin: Cost,
    taken: HashSet<String>,
    counted: HashSet<String>,
    /// The names that are the length of a string.
    lengths: HashSet<String>,
}

impl Writer {
    fn block(&mut self, tables: &[Table<'_>], mut visible: Visible) {
        let parts = Vec::from_iter(tables.iter().map(|table| table.part.clone()));
        let (mut idle, mut used, first_slot) = (Vec::new(), Vec::new(), visible.0.len());
        for (index, table) in tables.iter().enumerate() {
            let (onward, slot) = (&parts[index..], visible.0.len());
            match table.part {
                Part::Line { singles, array } => {
                    self.line(table, &mut visible, Setting { onward, ..Setting::default() });
                    let is_alone = singles == 1 && array.is_none() && onward.len() > 1;
                    let is_number =
                        table.lines.first().and_then(|it| integer(it.token(0))).is_some();
                    idle.extend((is_alone && is_number && !is_count(onward, slot)).then_some(slot));
                }
                Part::Repeat(count, _) => self.repeat(count, table, &visible),
                Part::Queries(count) => {
                    self.page.open(format!("repeat {}", visible.count(count, &mut self.counted)));
                    self.queries(table, &visible.inside(count, table));
                    self.page.close(Vec::new());
                }
                Part::UntilEnd { .. } => {
                    let name = self.name(&["t", "k"]);
                    self.page.open(format!("repeat hidden {name}"));
                    self.body(&table.body, visible.spread(&table.lengths), None);
                    let counts = table.lengths.iter().map(|&rounds| rounds as i128);
                    self.page.close(vec![Bounds::covering(counts).around(&name)]);
                    if let Some(line) = table.lines.first() {
                        self.page.line(line.tokens().map(literal).collect(), Vec::new());
                    }
                }
            }
            for (slot, Named { name, .. }) in visible.0.iter().enumerate() {
                let is_used = self.counted.contains(name) || self.lengths.contains(name);
                used.extend((is_used && !used.contains(&slot)).then_some(slot));
            }
        }
        // Of two sizes that are equal, the first is that of what comes first.
        self.cost += if used.is_sorted() { 0 } else { OUT_OF_ORDER };
        idle.retain(|&slot| !self.lengths.contains(&visible.0[slot].name));
        self.cost += IDLE_COUNT * idle.len() as Cost;
        let (busy, others): (Vec<_>, Vec<_>) = visible.0[first_slot..]
            .iter()
            .partition(|it| it.counts || self.lengths.contains(&it.name));
        let twins = others.iter().filter(|other| busy.iter().any(|it| it.values == other.values));
        self.cost += self.idle_twin * twins.count() as Cost;
    }

    fn repeat(&mut self, count: Count, table: &Table<'_>, visible: &Visible) {
        let graph = self.graph(count, table, visible);
        if let [row] = &table.body[..] {
            let is_square =
                matches!(row.part, Part::Line { array: Some(width), .. } if width == count);
            let most = table.lengths.iter().copied().max().unwrap_or(0);
            if most < 2 {
                self.cost += NEVER_SEVERAL;
            } else if is_square && most <= FEW_FIELDS && table.lengths.iter().all(|&n| n == most) {
                self.cost += SQUARE_BY_CHANCE;
            }
        }
        self.page.open(format!("repeat {}", visible.count(count, &mut self.counted)));
        let first_size = (visible.0.len(), self.page.len());
        self.body(&table.body, visible.inside(count, table), graph.as_ref().map(|(_, ends)| ends));
        let clause = graph.map(|(clause, _)| clause).or_else(|| self.total(table, first_size));
        self.page.close(clause.into_iter().collect());
    }

    fn body(&mut self, body: &[Table<'_>], mut visible: Visible, ends: Option<&[String; 2]>) {
        match body {
            [row @ Table { part: Part::Line { .. }, .. }] => {
                if ends.is_none() && are_queries(&row.lines) {
                    self.queries(row, &visible);
                } else {
                    self.line(row, &mut visible, Setting { ends, ..Setting::default() });
                }
            }
            _ => self.block(body, visible),
        }
    }

    fn queries(&mut self, table: &Table<'_>, visible: &Visible) {
        let taken = self.taken.clone();
        let mut all_taken = taken.clone();
        self.page.open("either".to_owned());
        // Later tests of a file may break the kinds that the first ones showed. Such a draft then
        // lacks its lines, and is refused.
        let kinds = query_kinds(&table.lines).unwrap_or_default();
        if kinds.len() == table.lines.len() && kinds.iter().all(|(key, _)| integer(key).is_some()) {
            self.cost += QUERIES_ALL_UNLIKE;
        }
        for kind in kinds {
            let (of_kind, chosen) = table.of_kind(kind);
            let setting = Setting { key: Some(kind.0), ..Setting::default() };
            self.line(&of_kind, &mut visible.spread(&chosen), setting);
            all_taken.extend(std::mem::replace(&mut self.taken, taken.clone()));
        }
        self.taken = all_taken;
        self.page.close(Vec::new());
    }

    /// The `tree` or `graph` clause that fits a loop, and the names that it gives an edge's ends.
    fn graph(
        &mut self,
        count: Count,
        table: &Table<'_>,
        visible: &Visible,
    ) -> Option<(String, [String; 2])> {
        let [row @ Table { part: Part::Line { singles: 2..=4, array: None }, .. }] =
            &table.body[..]
        else {
            return None;
        };
        let (from, to) = (row.column(0).integers(&[])?, row.column(1).integers(&[])?);
        let fit = visible.sizes(&self.counted).into_iter().find_map(|size| {
            let graphs = Graphs::new(&size.values, [&from, &to], &table.lengths)?;
            let from0 = if graphs.from0 { ", from0" } else { "" };
            let is_connected = graphs.are_connected();
            if count.slot() == Some(size.slot) {
                let is_tree = count == Count::Of { slot: size.slot, times: 1, plus: -1 };
                return (is_tree && is_connected).then(|| (size, "tree", from0.to_owned(), true));
            }
            let is_simple = graphs.are_simple(false);
            // Pairs below the length of an array are more often queries than edges.
            let is_graph = graphs.are_filled()
                && if size.counted || count.slot() < Some(size.slot) {
                    is_simple && is_connected
                } else {
                    is_simple || !graphs.are_ordered()
                };
            let simple = if is_simple { ", simple" } else { "" };
            // People draw small graphs connected without meaning it.
            let is_meant = is_connected && graphs.bits_of_connection() > 2.0 * CONVINCING_BITS;
            let connected = if is_meant { ", connected" } else { "" };
            is_graph.then(|| (size, "graph", format!("{simple}{connected}{from0}"), is_connected))
        });
        let (size, function, flags, is_connected) = fit?;
        self.cost += match function {
            "tree" => TREE,
            _ if is_connected => CONNECTED_GRAPH,
            _ => GRAPH,
        };
        self.cost += if count.slot() < Some(size.slot) { EDGES_BEFORE_VERTICES } else { 0 };
        self.counted.insert(size.name.clone());
        let [u, v] = [self.name(&["u"]), self.name(&["v"])];
        Some((format!("{function}({}, {u}, {v}{flags})", size.name), [u, v]))
    }

    /// The limit that a file of several tests usually puts on the sum of their sizes.
    fn total(&self, table: &Table<'_>, (slot, line): (usize, usize)) -> Option<String> {
        let (
            Part::Repeat(_, parts),
            [head @ Table { part: Part::Line { singles: 1.., .. }, .. }, _, ..],
        ) = (&table.part, &table.body[..])
        else {
            return None;
        };
        let name = self.page.first_item(line);
        let sizes = head.column(0).integers(&[])?;
        let most = runs(&sizes, &table.lengths).into_iter().map(|it| it.iter().sum()).max()?;
        (is_count(parts, slot) || self.lengths.contains(name))
            .then(|| format!("sum({name}) <= {}", written(round_up(most))))
    }

    /// The first of these that is free, or else one of them with a number.
    fn name(&mut self, wanted: &[&str]) -> String {
        let numbered =
            (2..).flat_map(|number| wanted.iter().map(move |name| format!("{name}{number}")));
        let mut names = wanted.iter().map(|name| (*name).to_owned()).chain(numbered);
        names.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }
}
