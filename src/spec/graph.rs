//! What `tree` and `graph` demand of a list of edges.

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::Span;
use super::expr::{Cond, Expr};
use super::model::VarId;

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub vertices: Expr,
    pub ends: [VarId; 2],
    pub flags: GraphFlags,
    pub clause: Span,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GraphFlags {
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub bipartite: bool,
    pub from0: bool,
}

/// Why some edges are not the graph that was asked for.
pub(crate) struct Flaw {
    /// The edge that shows it, if one does.
    pub edge: Option<usize>,
    pub what: &'static str,
}

impl GraphFlags {
    pub fn first_label(self) -> i128 {
        i128::from(!self.from0)
    }

    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    pub fn forbids_loops(self) -> bool {
        self.simple || self.acyclic || self.bipartite
    }

    /// Whether two vertices may be joined once in each direction.
    pub fn allows_both_ways(self) -> bool {
        self.directed && !self.acyclic
    }

    /// What the flags say about the number of edges.
    pub fn edge_limits(self, vertices: &Expr, edges: &Expr) -> Vec<Cond> {
        let (n, m) = (|| vertices.clone(), || edges.clone());
        let mut limits = Vec::new();
        if self.connected {
            limits.push(m().at_least(n().minus(1)));
        }
        if self.is_forest() {
            limits.push(Cond::Any(vec![m().at_most(0), m().at_most(n().minus(1))]));
        } else if self.simple {
            let pairs = if self.bipartite {
                n().times(n()).over(4)
            } else {
                n().times(n().minus(1)).over(2)
            };
            limits.push(m().at_most(pairs.times(if self.allows_both_ways() { 2 } else { 1 })));
        }
        limits
    }

    /// Looks for a flaw in edges whose labels are in range. `whole` says that no more will come.
    pub fn flaw(self, vertices: i128, from: &[i128], to: &[i128], whole: bool) -> Option<Flaw> {
        let edges = numbered(vertices, from, to);
        let count = edges.iter().map(|&(u, v)| u.max(v) + 1).max().unwrap_or(0);
        let mut components = Components::new(count);
        let mut seen = FxHashSet::default();
        let mut joins = 0;
        for (edge, &(u, v)) in edges.iter().enumerate() {
            let flaw = |what| Some(Flaw { edge: Some(edge), what });
            let pair = if self.directed { (u, v) } else { (u.min(v), u.max(v)) };
            if self.simple && !self.is_forest() && !seen.insert(pair) {
                return flaw("this edge comes twice");
            }
            match components.join(u, v) {
                Joined::Apart => joins += 1,
                _ if self.is_forest() => return flaw("this edge closes a cycle"),
                Joined::SameSide if self.bipartite => {
                    return flaw("this edge closes a cycle of odd length");
                }
                _ => {}
            }
        }
        let flaw = |what| Some(Flaw { edge: None, what });
        if self.directed && self.acyclic && has_directed_cycle(count, &edges) {
            return flaw("the edges form a cycle");
        }
        if whole && self.connected && joins < vertices - 1 {
            return flaw("the edges do not connect all the vertices");
        }
        None
    }
}

/// Edges on vertex numbers that are small enough to index with, however large the labels are.
fn numbered(vertices: i128, from: &[i128], to: &[i128]) -> Vec<(usize, usize)> {
    let sparse = vertices > 4 * from.len() as i128 + 64;
    let mut numbers = FxHashMap::default();
    let mut number = |label: i128| {
        let next = numbers.len();
        if sparse { *numbers.entry(label).or_insert(next) } else { label as usize }
    };
    from.iter().zip(to).map(|(&u, &v)| (number(u), number(v))).collect()
}

fn has_directed_cycle(count: usize, edges: &[(usize, usize)]) -> bool {
    let mut outgoing = vec![Vec::new(); count];
    let mut incoming = vec![0_usize; count];
    for &(u, v) in edges {
        outgoing[u].push(v);
        incoming[v] += 1;
    }
    let mut sources: Vec<usize> = (0..count).filter(|&v| incoming[v] == 0).collect();
    while let Some(source) = sources.pop() {
        for &v in &outgoing[source] {
            incoming[v] -= 1;
            if incoming[v] == 0 {
                sources.push(v);
            }
        }
    }
    incoming.iter().any(|&left| left > 0)
}

enum Joined {
    Apart,
    SameSide,
    OppositeSides,
}

/// Union-find that also two-colours each part.
struct Components {
    /// Each vertex's parent, and whether the two are on opposite sides.
    parent: Vec<(u32, bool)>,
    rank: Vec<u8>,
}

impl Components {
    fn new(count: usize) -> Self {
        Self { parent: (0..count as u32).map(|v| (v, false)).collect(), rank: vec![0; count] }
    }

    fn root(&self, mut vertex: usize) -> (usize, bool) {
        let mut side = false;
        while self.parent[vertex].0 as usize != vertex {
            side ^= self.parent[vertex].1;
            vertex = self.parent[vertex].0 as usize;
        }
        (vertex, side)
    }

    fn join(&mut self, u: usize, v: usize) -> Joined {
        let ((u, u_side), (v, v_side)) = (self.root(u), self.root(v));
        if u == v {
            return if u_side == v_side { Joined::SameSide } else { Joined::OppositeSides };
        }
        let (lower, upper) = if self.rank[u] < self.rank[v] { (u, v) } else { (v, u) };
        self.parent[lower] = (upper as u32, u_side == v_side);
        self.rank[upper] = self.rank[upper].max(self.rank[lower] + 1);
        Joined::Apart
    }
}
