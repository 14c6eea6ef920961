//! What is true of a loop's pairs as a graph.

use super::{Round, Writer, name_of, relations};
use crate::draft::graphs::Graphs;
use crate::draft::layout::{Count, Part};
use crate::draft::table::Table;

impl Writer {
    /// Gives the loop a `tree` or `graph` clause, if its pairs are more than any pairs.
    pub(super) fn graph(&mut self, count: Count, table: &Table<'_>, round: &Round<'_>) -> bool {
        let [row @ Table { part: Part::Line { singles: 2.., array: None }, .. }] = &table.body[..]
        else {
            return false;
        };
        let ends = row.column(0).integers(&[]).zip(row.column(1).integers(&[]));
        let Some((from, to)) = ends else { return false };
        let larger = Vec::from_iter(from.iter().zip(&to).map(|(u, v)| *u.max(v)));
        let inside = round.outside.inside(count, table).sizes(&self.counted);
        for size in relations::tight_limits(&larger, &inside, None) {
            let vertices = &round.outside.0[size.slot].values;
            let Some(graphs) = Graphs::new(vertices, [&from, &to], round.lengths) else { continue };
            let mut flags = graph_flags(&graphs);
            if flags.is_empty() {
                continue;
            }
            let is_tree = count == Count::Of { slot: size.slot, times: 1, plus: -1 }
                && flags.contains(&"connected");
            flags.retain(|_| !is_tree);
            flags.extend(graphs.from0.then_some("from0"));
            // The ends are the next two names.
            let ends = [1, 2].map(|ahead| name_of(self.names + ahead));
            let arguments = [&[&*size.name, &ends[0], &ends[1]], &flags[..]].concat().join(", ");
            let function = if is_tree { "tree" } else { "graph" };
            self.add(round.header, [format!("{function}({arguments})")]);
            self.let_fall(&size.name, 1);
            return true;
        }
        false
    }
}

/// Leaves out those that others imply.
fn graph_flags(graphs: &Graphs<'_>) -> Vec<&'static str> {
    let mut flags = Vec::from_iter(graphs.are_connected().then_some("connected"));
    if graphs.are_forests() {
        flags.push("acyclic");
        return flags;
    }
    flags.extend(graphs.are_bipartite().then_some("bipartite"));
    if !graphs.are_ordered() && graphs.are_dags() {
        flags.extend(["directed", "acyclic"]);
        flags.extend(graphs.are_simple(true).then_some("simple"));
    } else if graphs.are_simple(false) {
        flags.push("simple");
    } else if graphs.are_simple(true) {
        flags.extend(["directed", "simple"]);
    }
    flags
}
