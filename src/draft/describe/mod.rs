//! Writes a layout as a spec: picks names, and adds the clauses that the samples bear out.

mod line;

use std::collections::HashSet;

use super::layout::{Count, Cursor, Part, integer, is_count, query_kinds};
use super::limits::{Bounds, NamedLimit, literal, round_up, written};
use super::page::Page;
use super::patterns::{EdgeList, graph_facts};
use super::search::Cost;
use line::{Setting, rows};

/// What a layout gains when its values turn out to be a graph, and loses for each odd thing.
const CONNECTED_GRAPH: Cost = -70;
const GRAPH: Cost = -40;
const QUERIES_ALL_UNLIKE: Cost = 150;
const EDGES_BEFORE_VERTICES: Cost = 10;
const NEVER_SEVERAL: Cost = 60;

/// Gives the spec, and what its values add to the layout's cost.
pub(super) fn describe(parts: &[Part], cursors: Vec<Cursor<'_>>) -> (Page, Cost) {
    let mut writer = Writer::default();
    writer.block(parts, cursors);
    (writer.page, writer.cost)
}

#[derive(Default)]
struct Writer {
    page: Page,
    cost: Cost,
    taken: HashSet<String>,
    /// The name of each slot of the scope, and whether it may limit later values.
    visible: Vec<(String, bool)>,
    counted: HashSet<String>,
}

impl Writer {
    fn block(&mut self, parts: &[Part], mut cursors: Vec<Cursor<'_>>) {
        let visible = self.visible.len();
        for (index, part) in parts.iter().enumerate() {
            let before = cursors.clone();
            let runs: Vec<Vec<Cursor>> =
                cursors.iter_mut().map(|cursor| rounds(cursor, part)).collect();
            match part {
                Part::Line { singles, array } => {
                    let setting = Setting { onward: &parts[index..], ..Setting::default() };
                    self.line(&rows(&before, *singles, *array), *singles, *array, setting);
                }
                Part::Repeat(count, body) => self.repeat(*count, body, &runs),
                Part::Queries(count) => {
                    let header = format!("repeat {}", self.count(*count));
                    self.page.open(header);
                    self.queries(&runs.concat());
                    self.page.close(Vec::new());
                }
                Part::UntilEnd { body, last_line } => {
                    let name = self.name(&["t", "k"]);
                    self.page.open(format!("repeat hidden {name}"));
                    self.body(body, runs.concat(), None);
                    let counts = runs.iter().map(|rounds| rounds.len() as i128);
                    self.page.close(vec![Bounds::covering(counts).around(&name)]);
                    if let Some(line) = before[0].rest.last().filter(|_| *last_line) {
                        self.page
                            .line(line.iter().map(|token| literal(token)).collect(), Vec::new());
                    }
                }
            }
        }
        self.visible.truncate(visible);
    }

    fn repeat(&mut self, count: Count, body: &[Part], runs: &[Vec<Cursor<'_>>]) {
        let graph = self.graph(count, body, runs);
        if body.len() == 1 && runs.iter().all(|rounds| rounds.len() < 2) {
            self.cost += NEVER_SEVERAL;
        }
        let header = format!("repeat {}", self.count(count));
        self.page.open(header);
        // The number of tests limits nothing in a test.
        if let (Some(slot), [_, _, ..]) = (count.slot(), body) {
            self.visible[slot].1 = false;
        }
        let first_size = (self.visible.len(), self.page.len());
        self.body(body, runs.concat(), graph.as_ref().map(|(_, ends)| ends));
        let clause = graph.map(|(clause, _)| clause).or_else(|| self.total(body, runs, first_size));
        self.page.close(clause.into_iter().collect());
    }

    fn body(&mut self, body: &[Part], rounds: Vec<Cursor<'_>>, ends: Option<&[String; 2]>) {
        let &[Part::Line { singles, array }] = body else { return self.block(body, rounds) };
        if ends.is_none() && are_queries(&rounds) {
            return self.queries(&rounds);
        }
        let visible = self.visible.len();
        self.line(
            &rows(&rounds, singles, array),
            singles,
            array,
            Setting { ends, ..Setting::default() },
        );
        self.visible.truncate(visible);
    }

    fn queries(&mut self, rounds: &[Cursor<'_>]) {
        let lines = || rounds.iter().map(|round| &round.rest[0]);
        let (visible, taken) = (self.visible.len(), self.taken.clone());
        let mut all_taken = taken.clone();
        self.page.open("either".to_owned());
        // Later tests of a file may break the kinds that the first ones showed. Such a draft then
        // lacks its lines, and is refused.
        let kinds = query_kinds(lines()).unwrap_or_default();
        if kinds.len() == rounds.len() && kinds.iter().all(|(key, _)| integer(key).is_some()) {
            self.cost += QUERIES_ALL_UNLIKE;
        }
        for (key, width) in kinds {
            let of_kind: Vec<Cursor> =
                rounds.iter().filter(|round| round.rest[0][0] == key).cloned().collect();
            self.line(
                &rows(&of_kind, width, None),
                width,
                None,
                Setting { key: Some(key), ..Setting::default() },
            );
            self.visible.truncate(visible);
            all_taken.extend(std::mem::replace(&mut self.taken, taken.clone()));
        }
        self.taken = all_taken;
        self.page.close(Vec::new());
    }

    /// The `tree` or `graph` clause that fits a loop, and the names that it gives an edge's ends.
    fn graph(
        &mut self,
        count: Count,
        body: &[Part],
        runs: &[Vec<Cursor<'_>>],
    ) -> Option<(String, [String; 2])> {
        let [Part::Line { singles: 2..=4, array: None }] = body else { return None };
        let (size, function, flags) = self.sizes().into_iter().find_map(|size| {
            let lists: Option<Vec<EdgeList>> = runs
                .iter()
                .filter(|rounds| !rounds.is_empty())
                .map(|rounds| edges(rounds, size.slot))
                .collect();
            let facts = graph_facts(&lists?)?;
            let from0 = if facts.from0 { ", from0" } else { "" };
            if count.slot() == Some(size.slot) {
                let is_tree =
                    count == Count::Of { slot: size.slot, times: 1, plus: -1 } && facts.connected;
                return is_tree.then(|| (size, "tree", from0.to_owned()));
            }
            // Pairs below the length of an array are more often queries than edges.
            let is_graph = if size.counted {
                facts.simple && facts.connected
            } else {
                facts.simple || !facts.ordered
            };
            let simple = if facts.simple { ", simple" } else { "" };
            let connected = if facts.connected { ", connected" } else { "" };
            is_graph.then(|| (size, "graph", format!("{simple}{connected}{from0}")))
        })?;
        self.cost +=
            if function == "tree" || flags.contains("connected") { CONNECTED_GRAPH } else { GRAPH };
        self.cost += if count.slot() < Some(size.slot) { EDGES_BEFORE_VERTICES } else { 0 };
        self.counted.insert(size.name.clone());
        let [u, v] = [self.name(&["u"]), self.name(&["v"])];
        Some((format!("{function}({}, {u}, {v}{flags})", size.name), [u, v]))
    }

    /// The limit that a file of several tests usually puts on the sum of their sizes.
    fn total(
        &self,
        body: &[Part],
        runs: &[Vec<Cursor<'_>>],
        (slot, line): (usize, usize),
    ) -> Option<String> {
        let [Part::Line { singles: 1.., .. }, _, ..] = body else { return None };
        let sum = |rounds: &Vec<Cursor>| {
            rounds.iter().filter_map(|round| integer(round.rest[0][0])).sum()
        };
        let most = runs.iter().map(sum).max().filter(|_| is_count(body, slot))?;
        Some(format!("sum({}) <= {}", self.page.first_item(line), written(round_up(most))))
    }

    fn count(&mut self, count: Count) -> String {
        let (slot, times, plus) = match count {
            Count::Fixed(count) => return count.to_string(),
            Count::Of { slot, times, plus } => (slot, times, plus),
        };
        let name = &self.visible[slot].0;
        self.counted.insert(name.clone());
        let times = if times == 1 { String::new() } else { format!("{times}*") };
        let plus = if plus == 0 { String::new() } else { format!("{plus:+}") };
        format!("{times}{name}{plus}")
    }

    fn sizes(&self) -> Vec<NamedLimit> {
        let slots = self.visible.iter().enumerate().filter(|(_, (_, limits))| *limits);
        let size = |(slot, (name, _)): (usize, &(String, bool))| NamedLimit {
            slot,
            name: name.clone(),
            counted: self.counted.contains(name),
        };
        slots.map(size).collect()
    }

    /// The first of these that is free, or else one of them with a number.
    fn name(&mut self, wanted: &[&str]) -> String {
        let numbered =
            (2..).flat_map(|number| wanted.iter().map(move |name| format!("{name}{number}")));
        let mut names = wanted.iter().map(|name| (*name).to_owned()).chain(numbered);
        names.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }
}

/// Moves past `part`, and gives the start of each of its rounds.
fn rounds<'a>(cursor: &mut Cursor<'a>, part: &Part) -> Vec<Cursor<'a>> {
    let mut rounds = Vec::new();
    cursor.pass_showing(part, &mut |round| rounds.push(round.clone()));
    rounds
}

fn edges(rounds: &[Cursor<'_>], vertices: usize) -> Option<EdgeList> {
    let edge = |round: &Cursor| integer(round.rest[0][0]).zip(integer(round.rest[0][1]));
    let edges = rounds.iter().map(edge).collect::<Option<_>>()?;
    Some(EdgeList { vertices: rounds[0].scope[vertices]?, edges })
}

/// Whether lines that would also pass as all alike are better read as a few kinds of query.
fn are_queries(rounds: &[Cursor<'_>]) -> bool {
    let lines = || rounds.iter().map(|round| &round.rest[0]);
    let Some(kinds) = query_kinds(lines()) else { return false };
    let numbers: Option<Vec<i128>> = kinds.iter().map(|(key, _)| integer(key)).collect();
    let is_numbering = |keys: &[i128]| {
        let others = lines().flat_map(|line| &line[1..]).filter_map(|token| integer(token));
        matches!(keys, [0, 1] | [1, 2] | [1, 2, 3]) && others.max() > Some(3)
    };
    let has_arguments = kinds.iter().any(|(_, width)| *width > 1);
    has_arguments && rounds.len() >= 2 * kinds.len() && numbers.as_deref().is_none_or(is_numbering)
}
