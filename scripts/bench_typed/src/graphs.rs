//! petgraph 0.5.1, 0.6.2 and 0.8.2.

use std::collections::BTreeSet;

use proptest_derive::Arbitrary;
use serde::{Deserialize, Serialize};

pub const NODES: usize = 12;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, Arbitrary)]
pub enum Op {
    AddNode,
    AddEdge(u8, u8),
    RemoveNode(u8),
    RemoveEdge(u8),
    Reverse,
}

/// The shortest distances, or none if there is a negative cycle.
fn distances(
    edges: impl Iterator<Item = (u32, u32, i64)>,
) -> Option<[[Option<i64>; NODES]; NODES]> {
    let mut far = [[None; NODES]; NODES];
    let lower = |old: &mut Option<i64>, new: i64| *old = Some(old.map_or(new, |it| it.min(new)));
    (0..NODES).for_each(|node| far[node][node] = Some(0));
    edges.for_each(|(from, to, length)| lower(&mut far[from as usize][to as usize], length));
    for via in 0..NODES {
        for (from, to) in (0..NODES * NODES).map(|pair| (pair / NODES, pair % NODES)) {
            if let Some((first, second)) = far[from][via].zip(far[via][to]) {
                lower(&mut far[from][to], first.saturating_add(second));
            }
        }
    }
    (0..NODES).all(|node| far[node][node] == Some(0)).then_some(far)
}

/// `GraphMap::remove_node` leaves the edges that lead to the node.
pub mod remove_node {
    use super::*;

    pub type Case = (Vec<(u32, u32)>, u32);

    pub fn real((edges, gone): &Case) -> BTreeSet<(u32, u32)> {
        let mut graph = petgraph5::graphmap::DiGraphMap::<u32, ()>::from_edges(edges);
        graph.remove_node(*gone);
        graph.all_edges().map(|(from, to, _)| (from, to)).collect()
    }

    pub fn model((edges, gone): &Case) -> BTreeSet<(u32, u32)> {
        edges.iter().copied().filter(|(from, to)| from != gone && to != gone).collect()
    }
}

/// `floyd_warshall` takes undirected edges one way only.
pub mod floyd_warshall {
    use super::*;

    pub type Case = Vec<(u32, u32)>;

    pub fn real(edges: &Case) -> Vec<Option<i64>> {
        let mut graph = petgraph6::graph::UnGraph::<(), ()>::default();
        let nodes = [(); NODES].map(|()| graph.add_node(()));
        graph.extend_with_edges(edges.iter().filter(|(from, to)| from != to));
        let far = petgraph6::algo::floyd_warshall(&graph, |_| 1).unwrap();
        nodes.iter().map(|&to| Some(far[&(nodes[0], to)]).filter(|&it| it < i64::MAX)).collect()
    }

    pub fn model(edges: &Case) -> Vec<Option<i64>> {
        distances(edges.iter().flat_map(|&(a, b)| [(a, b, 1), (b, a, 1)])).unwrap()[0].into()
    }
}

/// `spfa` reports a negative cycle where there is none.
pub mod spfa {
    use super::*;

    pub type Case = Vec<(u32, u32, u16)>;

    fn wide(edges: &Case) -> impl Iterator<Item = (u32, u32, i64)> {
        edges.iter().map(|&(from, to, length)| (from, to, length.into()))
    }

    pub fn real(edges: &Case) -> Option<Vec<Option<i64>>> {
        let mut graph = petgraph8::Graph::<(), i64>::new();
        let nodes = [(); NODES].map(|()| graph.add_node(()));
        graph.extend_with_edges(wide(edges));
        let paths = petgraph8::algo::spfa(&graph, nodes[0], |edge| *edge.weight()).ok()?;
        Some(paths.distances.into_iter().map(|far| (far < i64::MAX).then_some(far)).collect())
    }

    pub fn model(edges: &Case) -> Option<Vec<Option<i64>>> {
        Some(distances(wide(edges))?[0].into())
    }
}

/// `StableGraph::reverse` breaks the lists of free places.
pub mod reverse {
    use petgraph8::stable_graph::StableDiGraph;

    use super::*;

    pub type Case = Vec<Op>;

    fn nth<T: Copy>(all: impl Iterator<Item = T>, at: u8) -> Option<T> {
        let all = Vec::from_iter(all);
        Some(all[usize::from(at).checked_rem(all.len())?])
    }

    pub fn holds(ops: &Case) -> bool {
        let mut graph = StableDiGraph::<(), ()>::new();
        for &op in ops {
            let node = |at| nth(graph.node_indices(), at);
            match op {
                Op::AddNode => _ = graph.add_node(()),
                Op::AddEdge(a, b) => {
                    _ = node(a).zip(node(b)).map(|(a, b)| graph.add_edge(a, b, ()))
                }
                Op::RemoveNode(at) => _ = node(at).map(|node| graph.remove_node(node)),
                Op::RemoveEdge(at) => {
                    _ = nth(graph.edge_indices(), at).map(|it| graph.remove_edge(it))
                }
                Op::Reverse => graph.reverse(),
            }
        }
        // This checks the graph's own invariants.
        graph.retain_nodes(|_, _| true);
        graph.edge_count() == graph.edge_indices().count()
    }
}
