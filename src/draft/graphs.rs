//! What is true of pairs of integers, if they are taken as the edges of graphs.

use super::table::runs;

/// A graph is taken to have no property that would need a table of more vertices than this.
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
        self.all(|graph, vertices| graph.joins(vertices) + 1 == vertices)
    }

    pub fn are_forests(&self) -> bool {
        self.all(|graph, vertices| graph.joins(vertices) == graph.ends[0].len())
    }

    pub fn are_bipartite(&self) -> bool {
        self.all(|graph, vertices| {
            // A vertex has a twin on the other side, and an odd cycle joins the two.
            let mut sets = Sets::new(2 * vertices);
            graph.edges().all(|(u, v)| {
                sets.join(u, v + vertices);
                sets.join(v, u + vertices);
                sets.root(u) != sets.root(v)
            })
        })
    }

    pub fn are_dags(&self) -> bool {
        self.all(|graph, vertices| {
            let (mut onward, mut entering) = (vec![Vec::new(); vertices], vec![0; vertices]);
            for (u, v) in graph.edges() {
                onward[u].push(v);
                entering[v] += 1;
            }
            let mut free = Vec::from_iter((0..vertices).filter(|&it| entering[it] == 0));
            while let Some(vertex) = free.pop() {
                for &next in &onward[vertex] {
                    entering[next] -= 1;
                    free.extend((entering[next] == 0).then_some(next));
                }
            }
            entering.iter().all(|&left| left == 0)
        })
    }

    /// How unlikely it is that random graphs of these sizes leave no vertex alone.
    pub fn bits_of_connection(&self) -> f64 {
        let lone_vertices = |graph: &Graph| {
            let (vertices, edges) = (graph.vertices as f64, graph.ends[0].len() as f64);
            vertices * (1.0 - 2.0 / vertices).max(0.0).powf(edges)
        };
        self.graphs.iter().map(lone_vertices).sum::<f64>() / std::f64::consts::LN_2
    }

    fn all(&self, holds: impl Fn(&Graph, usize) -> bool) -> bool {
        let is_small = |graph: &Graph| (0..=MOST_VERTICES).contains(&graph.vertices);
        self.graphs.iter().all(|graph| is_small(graph) && holds(graph, graph.vertices as usize))
    }
}

impl Graph<'_> {
    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let [from, to] = self.ends.map(|end| end.iter().map(|it| (it - self.first) as usize));
        from.zip(to)
    }

    /// How many of its edges join two components.
    fn joins(&self, vertices: usize) -> usize {
        let mut sets = Sets::new(vertices);
        self.edges().filter(|&(u, v)| sets.join(u, v)).count()
    }
}

/// Disjoint sets, as each member's parent.
struct Sets(Vec<usize>);

impl Sets {
    fn new(members: usize) -> Self {
        Self((0..members).collect())
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Says whether they were apart.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a] = b;
        a != b
    }
}
