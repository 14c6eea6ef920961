//! Writes a layout as a spec: picks names, and adds the clauses that the samples bear out.

use std::collections::HashSet;

use super::layout::{Count, Cursor, Part, Scope, integer, is_count, query_kinds};
use super::limits::{Bounds, Column, Size, literal, round_up, written};
use super::page::Page;
use super::patterns::{self, CONVINCING_BITS, EdgeList, graph_facts};
use super::search::Cost;

/// What a layout gains when its values turn out to be a graph, and loses for each odd thing.
const CONNECTED_GRAPH: Cost = -70;
const GRAPH: Cost = -40;
const QUERIES_ALL_UNLIKE: Cost = 150;
const IDLE_COUNT: Cost = 100;
const EDGES_BEFORE_VERTICES: Cost = 10;
const NEVER_SEVERAL: Cost = 60;
const NUMBERS_AMONG_WORDS: Cost = 200;

const SIZES: &[&str] = &["n", "m", "k", "q"];
const PARAMETERS: &[&str] = &["n", "k", "x", "y", "z"];
const FIELDS: &[&str] = &["x", "y", "z", "c", "d", "e"];
const ARRAYS: &[&str] = &["a", "b", "c", "d"];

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

/// One line of a sample, with what was visible at its end.
struct Row<'a> {
    tokens: &'a [&'a str],
    scope: Scope,
}

/// What the line that is being written has to go by.
#[derive(Clone, Copy, Default)]
struct Setting<'p> {
    /// This part and those after it in the block; none if the line is a whole round of a loop.
    onward: &'p [Part],
    /// The first token, if it is always the same.
    key: Option<&'p str>,
    /// The names of its first two values, if they are the ends of an edge.
    ends: Option<&'p [String; 2]>,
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

    fn line(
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
                    let is_row = !is_header && singles == 1 && here.length_among(&sizes).is_some();
                    let name = self.name(match (is_row, here.real_clauses("")) {
                        (_, Some(_)) => FIELDS,
                        (true, None) => &["row"],
                        (false, None) => &["s", "t", "p"],
                    });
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
        clauses.bound(&name, column.bounds(&values, &sizes));
        clauses.other(
            patterns::are_sorted(&arrays).then(|| format!("sorted({name})")).into_iter().collect(),
        );
        format!("{name}[{length}]")
    }

    fn text_clauses(&mut self, column: &Column<'_>, name: &str, sizes: &[Size]) -> Vec<String> {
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

    fn sizes(&self) -> Vec<Size> {
        let slots = self.visible.iter().enumerate().filter(|(_, (_, limits))| *limits);
        let size = |(slot, (name, _)): (usize, &(String, bool))| Size {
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

/// Moves past `part`, and gives the start of each of its rounds.
fn rounds<'a>(cursor: &mut Cursor<'a>, part: &Part) -> Vec<Cursor<'a>> {
    let mut rounds = Vec::new();
    cursor.pass_showing(part, &mut |round| rounds.push(round.clone()));
    rounds
}

fn rows<'a>(cursors: &[Cursor<'a>], singles: usize, array: Option<Count>) -> Vec<Row<'a>> {
    let row = |before: &Cursor<'a>| {
        let mut after = before.clone();
        after.pass(&Part::Line { singles, array });
        let is_empty = after.rest.len() == before.rest.len();
        Row { tokens: if is_empty { &[] } else { &before.rest[0] }, scope: after.scope }
    };
    cursors.iter().map(row).collect()
}

fn edges(rounds: &[Cursor<'_>], vertices: usize) -> Option<EdgeList> {
    let edge = |round: &Cursor| integer(round.rest[0][0]).zip(integer(round.rest[0][1]));
    let edges = rounds.iter().map(edge).collect::<Option<_>>()?;
    Some(EdgeList { vertices: rounds[0].scope[vertices]?, edges })
}

/// The limits of two columns, if they are the two ends of a range.
fn range(left: &Column<'_>, right: &Column<'_>, sizes: &[Size]) -> Option<Bounds> {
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
