//! Graphs in which some vertices can be reached from others.

use super::edges::{Edge, EdgePlan, TreeShape};
use crate::spec::arrangement::{Arcs, Demand};
use crate::spec::generate::random::RandomStream;

impl EdgePlan {
    /// A strongly connected graph, as paths that each leave it and come back through new vertices.
    pub fn ears(&self, draw: &mut RandomStream, n: usize) -> Option<Vec<Edge>> {
        if n == 1 {
            return Some(Vec::new());
        }
        let most = self.edges.checked_sub(n)?.min(n - 2) + 1;
        let count = match self.shape {
            TreeShape::Path => 1,
            TreeShape::Star | TreeShape::Binary => most,
            _ => 1 + draw.index(most),
        };
        let mut ends = Vec::from_iter(
            draw.distinct(count - 1, n as i128 - 2).into_iter().map(|it| it as usize + 2),
        );
        ends.sort_unstable();
        let (mut edges, mut joined) = (Vec::new(), 1);
        for end in ends.into_iter().chain([n]) {
            let start = self.shape.parent(draw, joined, n, 2);
            let back = if self.shape == TreeShape::Random || draw.one_in(4) {
                draw.index(joined)
            } else {
                start
            };
            let path = [start].into_iter().chain(joined..end);
            edges.extend(path.zip((joined..end).chain([back])));
            joined = end;
        }
        Some(edges)
    }

    /// Renames vertices, so that the root or the ends of a path are those that the clause names.
    pub fn name_vertices(&self, draw: &mut RandomStream, edges: &mut [[i128; 2]]) {
        let [from, to] = [0, 1].map(|end| Vec::from_iter(edges.iter().map(|edge| edge[end])));
        match self.reach {
            Some(Demand::Rooted { root: Some(root), .. }) => {
                let arcs = Arcs::new(&from, &to, true);
                if (arcs.reached(root).len() as i128) < self.vertices {
                    swap_labels(edges, [root, arcs.likeliest_root().unwrap_or(root)]);
                }
            }
            Some(Demand::Path { ends, directed }) if !edges.is_empty() => {
                self.lay_path(draw, &Arcs::new(&from, &to, directed), ends, edges)
            }
            _ => {}
        }
    }

    fn lay_path(
        &self,
        draw: &mut RandomStream,
        arcs: &Arcs,
        [start, end]: [i128; 2],
        edges: &mut [[i128; 2]],
    ) {
        let reached = arcs.reached(start);
        if reached.iter().any(|step| step.vertex == end) {
            return;
        }
        let (directed, in_order) = (self.flags.directed, |u: i128, v: i128| {
            self.smaller_first.is_none_or(|it| it == (u < v))
        });
        let source = arcs.likeliest_root().unwrap_or(start);
        let others = arcs.reached(source);
        if others.len() > 1 && !(directed && self.smaller_first.is_some()) {
            let target = others
                [if draw.one_in(2) { others.len() - 1 } else { 1 + draw.index(others.len() - 1) }]
            .vertex;
            swap_labels(edges, [source, start]);
            swap_labels(edges, [if target == start { source } else { target }, end]);
        } else {
            // Labels must keep their order, so an edge that the search can spare becomes the last step.
            let mut is_spare = vec![true; edges.len()];
            reached.iter().filter_map(|step| step.edge).for_each(|edge| is_spare[edge] = false);
            let spare = is_spare.iter().position(|&it| it);
            let last = reached.iter().rfind(|step| spare.is_some() && in_order(step.vertex, end));
            edges[spare.unwrap_or(0)] = [last.map_or(start, |step| step.vertex), end];
        }
        edges
            .iter_mut()
            .filter(|[u, v]| !directed && !in_order(*u, *v))
            .for_each(|edge| edge.reverse());
    }
}

fn swap_labels(edges: &mut [[i128; 2]], [a, b]: [i128; 2]) {
    let ends = edges.as_flattened_mut().iter_mut();
    ends.filter(|end| [a, b].contains(end)).for_each(|end| *end = a + b - *end);
}
