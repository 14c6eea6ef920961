//! What is true of pairs of integers, if they are taken as the edges of graphs.

use super::table::runs;
use crate::spec::anatomy::GraphFlags;

/// A size above this limits coordinates or amounts, and counts no vertices.
const MOST_VERTICES: i128 = 1 << 24;

/// The rounds of a loop, as one graph for each time that the loop runs.
pub(super) struct Graphs<'v> {
    graphs: Vec<Graph<'v>>,
    pub from0: bool,
}

struct Graph<'v> {
    vertices: i128,
    first: i128,
    ends: [&'v [i128]; 2],
}

impl<'v> Graphs<'v> {
    /// None unless every end is a vertex.
    pub fn new(vertices: &[i128], ends: [&'v [i128]; 2], lengths: &[usize]) -> Option<Self> {
        let first = ends.into_iter().flatten().copied().min()?.min(1);
        let [from, to] = ends.map(|end| runs(end, lengths));
        let graph = |((&vertices, from), to)| Graph { vertices, first, ends: [from, to] };
        let graphs: Vec<Graph> = vertices.iter().zip(from).zip(to).map(graph).collect();
        let fits = |it: &Graph| it.ends.into_iter().flatten().all(|&end| end < first + it.vertices);
        (first >= 0 && graphs.iter().all(fits)).then_some(Self { graphs, from0: first == 0 })
    }

    /// Some graph uses the upper half of its vertices.
    pub fn are_filled(&self) -> bool {
        let is_filled =
            |it: &Graph| it.edges().any(|(u, v)| 2 * (u.max(v) as i128 + 1) > it.vertices);
        self.graphs.iter().any(is_filled)
    }

    /// No pair has its larger value first, as is so of ranges too.
    pub fn are_ordered(&self) -> bool {
        self.graphs.iter().flat_map(Graph::edges).all(|(u, v)| u <= v)
    }

    pub fn are_simple(&self, directed: bool) -> bool {
        self.graphs.iter().all(|graph| {
            let key = |(u, v): (usize, usize)| if directed { (u, v) } else { (u.min(v), u.max(v)) };
            let mut edges: Vec<_> = graph.edges().map(key).collect();
            edges.sort_unstable();
            edges.iter().all(|(u, v)| u != v) && edges.windows(2).all(|it| it[0] != it[1])
        })
    }

    pub fn are_connected(&self) -> bool {
        self.graphs.iter().all(|graph| graph.vertices > 0)
            && self.are(GraphFlags { connected: true, ..GraphFlags::default() })
    }

    pub fn are_forests(&self) -> bool {
        self.are(GraphFlags { acyclic: true, ..GraphFlags::default() })
    }

    pub fn are_bipartite(&self) -> bool {
        self.are(GraphFlags { bipartite: true, ..GraphFlags::default() })
    }

    pub fn are_dags(&self) -> bool {
        self.are(GraphFlags { directed: true, acyclic: true, ..GraphFlags::default() })
    }

    /// How unlikely it is that random graphs of these sizes leave no vertex alone.
    pub fn bits_of_connection(&self) -> f64 {
        let lone_vertices = |graph: &Graph| {
            let (vertices, edges) = (graph.vertices as f64, graph.ends[0].len() as f64);
            vertices * (1.0 - 2.0 / vertices).max(0.0).powf(edges)
        };
        self.graphs.iter().map(lone_vertices).sum::<f64>() / std::f64::consts::LN_2
    }

    fn are(&self, flags: GraphFlags) -> bool {
        self.graphs.iter().all(|&Graph { vertices, ends: [from, to], .. }| {
            (0..=MOST_VERTICES).contains(&vertices)
                && flags.flaw(vertices, from, to, true).is_none()
        })
    }
}

impl Graph<'_> {
    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let [from, to] = self.ends.map(|end| end.iter().map(|it| (it - self.first) as usize));
        from.zip(to)
    }
}
