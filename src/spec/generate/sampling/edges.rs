//! Builds trees and graphs directly, however tight their edge count.

use rustc_hash::FxHashSet;

use super::detours::Detours;
use crate::spec::arrangement::Demand;
use crate::spec::generate::random::RandomStream;
use crate::spec::graph::GraphFlags;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TreeShape {
    Random,
    /// Each vertex hangs from one of the last few.
    Deep,
    /// Early vertices get most of the children.
    Bushy,
    Path,
    Star,
    Caterpillar,
    Binary,
    Broom,
    Spider,
}

impl TreeShape {
    pub fn choose(draw: &mut RandomStream) -> Self {
        use TreeShape::*;
        draw.weighted(&[
            (36, Random),
            (20, Deep),
            (8, Bushy),
            (9, Path),
            (5, Star),
            (6, Caterpillar),
            (6, Binary),
            (4, Broom),
            (6, Spider),
        ])
    }

    pub fn parent(
        self,
        draw: &mut RandomStream,
        vertex: usize,
        vertices: usize,
        width: usize,
    ) -> usize {
        let spine = vertices.div_ceil(2);
        match self {
            TreeShape::Random => draw.index(vertex),
            TreeShape::Deep => vertex - 1 - draw.index(vertex.min(width)),
            TreeShape::Bushy => draw.logarithmic(vertex as i128) as usize,
            TreeShape::Star => 0,
            TreeShape::Binary => (vertex - 1) / 2,
            TreeShape::Spider => vertex.saturating_sub(width),
            TreeShape::Caterpillar if vertex >= spine => draw.index(spine),
            TreeShape::Broom if vertex >= spine => spine - 1,
            TreeShape::Path | TreeShape::Caterpillar | TreeShape::Broom => vertex - 1,
        }
    }
}

pub(super) struct EdgePlan {
    pub flags: GraphFlags,
    pub vertices: i128,
    pub edges: usize,
    pub shape: TreeShape,
    /// What other clauses demand: no loops, and which end comes first.
    pub loopless: bool,
    pub smaller_first: Option<bool>,
    /// Whether the first vertex must be the root, so that a path is as deep as it is long.
    pub rooted: bool,
    /// The end at which no vertex may stand twice, as a child does in a rooted tree.
    pub child: Option<usize>,
    pub detours: Option<Detours>,
    pub reach: Option<Demand>,
}

pub(super) type Edge = (usize, usize);

#[derive(Default)]
pub(super) struct Built {
    pub labelled: Vec<[i128; 2]>,
    /// The same edges between the vertices as the design numbers them, and how many it has.
    pub edges: Vec<Edge>,
    pub vertices: usize,
}

impl EdgePlan {
    /// `None` if the flags allow no graph with these counts.
    pub fn build(&self, draw: &mut RandomStream) -> Option<Built> {
        let flags = self.flags;
        // More vertices than this could only stand alone.
        let n = usize::try_from(self.vertices.min(2 * self.edges as i128 + 2)).ok()?;
        if self.edges == 0 || n == 0 {
            return (self.edges == 0).then(Built::default);
        }
        let both_ways = flags.allows_both_ways() && self.smaller_first.is_none();
        let side = if flags.bipartite { Some(self.side(draw, n, both_ways)?) } else { None };
        let mut edges = Vec::with_capacity(self.edges);
        let mut vertices = n;
        let needs_tree = self.child.is_some() || (self.rooted && self.shape != TreeShape::Random);
        if let Some(detours) = self.detours {
            vertices = if flags.connected { n } else { n.min(self.edges * 2 / 3 + 1) };
            edges = detours.edges(vertices);
            edges.truncate(self.edges);
        } else if let Some(Demand::Strong { .. }) = self.reach {
            edges = self.ears(draw, n)?;
        } else if flags.connected || flags.is_forest() || needs_tree || draw.one_in(2) {
            self.spanning_tree(draw, n, side, &mut edges);
            if edges.len() > self.edges {
                draw.shuffle(&mut edges);
                edges.truncate(self.edges);
            }
            if both_ways && !needs_tree && !draw.one_in(3) {
                edges
                    .iter_mut()
                    .filter(|_| draw.one_in(2))
                    .for_each(|edge| *edge = (edge.1, edge.0));
            }
        }
        if edges.len() < self.edges {
            let pairs = Pairs { vertices: n, side, both_ways };
            (!flags.is_forest()).then_some(())?;
            self.fill_up(draw, &pairs, &mut edges)?;
        }
        let mut labelled = self.labelled(draw, n, &mut edges);
        if self.reach.is_some() {
            self.name_vertices(draw, &mut labelled);
        }
        Some(Built { labelled, edges, vertices })
    }

    /// The size of the first side of a bipartite graph. That side is the lowest vertices.
    fn side(&self, draw: &mut RandomStream, n: usize, both_ways: bool) -> Option<usize> {
        let needed =
            if self.flags.simple { self.edges.div_ceil(1 + usize::from(both_ways)) } else { 1 };
        let least = (1..=n / 2).find(|side| side * (n - side) >= needed)?;
        Some(least + draw.index(n - 2 * least + 1))
    }

    /// Every edge runs from its lower vertex to its higher one.
    fn spanning_tree(
        &self,
        draw: &mut RandomStream,
        n: usize,
        side: Option<usize>,
        edges: &mut Vec<Edge>,
    ) {
        let Some(side) = side else {
            let width = 2 + draw.index(3);
            return edges
                .extend((1..n).map(|vertex| (self.shape.parent(draw, vertex, n, width), vertex)));
        };
        // Each vertex in turn hangs from one that has joined on the other side.
        let (mut left, mut right) = (1, side + 1);
        edges.push((0, side));
        while left < side || right < n {
            let recent =
                |draw: &mut RandomStream, joined: usize| self.shape.parent(draw, joined, n, 2);
            if draw.index(side - left + n - right) < side - left {
                edges.push((left, side + recent(draw, right - side)));
                left += 1;
            } else {
                edges.push((recent(draw, left), right));
                right += 1;
            }
        }
    }

    fn fill_up(&self, draw: &mut RandomStream, pairs: &Pairs, edges: &mut Vec<Edge>) -> Option<()> {
        let may_loop = !self.loopless && !self.flags.forbids_loops();
        // Where repeats are allowed, half the graphs still go without.
        let simple = self.flags.simple || (pairs.count() >= self.edges && draw.one_in(2));
        let reach = if draw.one_in(4) || (self.rooted && self.shape == TreeShape::Path) {
            2 + 2 * self.edges / pairs.vertices
        } else {
            usize::MAX
        };
        if !simple {
            (may_loop || pairs.count() > 0).then_some(())?;
            while edges.len() < self.edges {
                edges.push(match draw.below(8) {
                    0 if !edges.is_empty() => draw.pick(edges),
                    roll if may_loop && (roll == 1 || pairs.count() == 0) => {
                        [draw.index(pairs.vertices); 2].into()
                    }
                    _ => pairs.draw(draw, reach),
                });
            }
            return Some(());
        }
        let mut used: FxHashSet<Edge> = edges.iter().copied().collect();
        if pairs.count() <= 3 * self.edges {
            let mut unused: Vec<Edge> = pairs.all().filter(|pair| !used.contains(pair)).collect();
            draw.shuffle(&mut unused);
            edges.extend(unused.get(..self.edges - edges.len())?);
        }
        used.reserve(self.edges - edges.len());
        let mut misses = 0;
        while edges.len() < self.edges {
            let pair = pairs.draw(draw, if misses < 8 { reach } else { usize::MAX });
            misses = if used.insert(pair) { 0 } else { misses + 1 };
            edges.extend((misses == 0).then_some(pair));
        }
        Some(())
    }

    fn labelled(&self, draw: &mut RandomStream, n: usize, edges: &mut [Edge]) -> Vec<[i128; 2]> {
        let mut labels: Vec<i128> = draw.distinct(n, self.vertices);
        // Where edges must keep their direction, only the labels can put the smaller end first.
        let keeps_direction = self.child.is_some() || self.detours.is_some();
        let is_upward = self.child == Some(0);
        let order = match self.smaller_first {
            Some(smaller_first) if keeps_direction => {
                if smaller_first == is_upward {
                    4
                } else {
                    0
                }
            }
            _ => draw.below(if self.rooted { 4 } else { 8 }),
        };
        match order {
            0..=2 => labels.sort_unstable(),
            3 => {
                let least = (0..n).min_by_key(|&vertex| labels[vertex]).unwrap_or(0);
                labels.swap(0, least);
            }
            4 => labels.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        if self.detours.is_some() || !draw.one_in(3) {
            draw.shuffle(edges);
        }
        let flips = !self.flags.directed && !keeps_direction && !draw.one_in(3);
        let label = |edge: &Edge| {
            let [u, v] = [edge.0, edge.1].map(|vertex| labels[vertex] + self.flags.first_label());
            let flip = self.smaller_first.map_or_else(
                || is_upward || (flips && draw.one_in(2)),
                |smaller_first| (u < v) != smaller_first,
            );
            if flip { [v, u] } else { [u, v] }
        };
        edges.iter().map(label).collect()
    }
}

/// The pairs of different vertices that an edge may join.
struct Pairs {
    vertices: usize,
    side: Option<usize>,
    both_ways: bool,
}

impl Pairs {
    fn count(&self) -> usize {
        let n = self.vertices;
        self.side.map_or(n * (n - 1) / 2, |side| side * (n - side))
            * (1 + usize::from(self.both_ways))
    }

    fn all(&self) -> impl Iterator<Item = Edge> {
        let lower = 0..self.side.unwrap_or(self.vertices);
        let upward =
            lower.flat_map(|u| (self.side.unwrap_or(u + 1)..self.vertices).map(move |v| (u, v)));
        upward.flat_map(|(u, v)| [(u, v), (v, u)].into_iter().take(1 + usize::from(self.both_ways)))
    }

    /// A short `reach` joins only near vertices, which keeps paths long.
    fn draw(&self, draw: &mut RandomStream, reach: usize) -> Edge {
        let n = self.vertices;
        let (u, v) = match self.side {
            Some(side) => (draw.index(side), side + draw.index(n - side)),
            None if reach < n => {
                let u = draw.index(n - 1);
                (u, u + 1 + draw.index(reach.min(n - 1 - u)))
            }
            None => {
                let u = draw.index(n);
                let v = (u + 1 + draw.index(n - 1)) % n;
                (u.min(v), u.max(v))
            }
        };
        if self.both_ways && draw.one_in(2) { (v, u) } else { (u, v) }
    }
}
