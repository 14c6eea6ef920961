//! Weighted graphs in which a path of more edges keeps turning out cheaper, so that a search for
//! shortest paths from the first vertex has to correct itself again and again.

use super::edges::Edge;
use crate::spec::generate::random::RandomStream;

const GRID_ROWS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Detours {
    /// Long and thin, cheap across and of any cost along.
    Grid,
    /// A chain in which two edges are cheaper than the one beside them, by less and less.
    Triangles,
    /// Each vertex of a path offers one hub a better distance, and all the others hang from the hub.
    Hub,
}

impl Detours {
    pub const ALL: [Self; 3] = [Self::Grid, Self::Triangles, Self::Hub];

    /// A spanning tree, and then the other edges. Each runs from its lower vertex to its higher one.
    pub fn edges(self, n: usize) -> Vec<Edge> {
        let rows = rows(n);
        let tree = (1..n).map(|to| match self {
            Self::Grid if to % rows == 0 => (to - rows, to),
            Self::Hub if to > n / 2 => (n / 2, to),
            _ => (to - 1, to),
        });
        let others = (1..n).filter_map(|to| match self {
            Self::Grid => (to > rows && to % rows != 0).then(|| (to - rows, to)),
            Self::Triangles => (to % 2 == 0).then(|| (to - 2, to)),
            Self::Hub => (to < n / 2).then_some((to - 1, n / 2)),
        });
        tree.chain(others).collect()
    }

    /// An edge's weight, from `least` to `most`. One that is no part of the design is no short cut.
    pub fn weight(
        self,
        draw: &mut RandomStream,
        n: usize,
        (from, to): Edge,
        [least, most]: [i128; 2],
    ) -> i128 {
        let (span, hub) = ((most - least) / 2, n / 2);
        let wanted = match self {
            Self::Grid if to == from + 1 && to % rows(n) != 0 => least,
            Self::Grid if to == from + rows(n) => least + draw.below(span + 1),
            Self::Triangles if to == from + 1 => least,
            Self::Triangles if to == from + 2 && to % 2 == 0 => {
                2 * least + (span >> (from / 2).min(126)).max(span.min((n - from) as i128 / 2))
            }
            Self::Hub if to == hub && from < to => (least + 1).saturating_mul((hub - from) as i128),
            Self::Hub if (to == from + 1 && to < hub) || (from == hub && to > hub) => least,
            _ => most,
        };
        wanted.min(most)
    }
}

fn rows(vertices: usize) -> usize {
    (vertices.isqrt() / 2).clamp(2, GRID_ROWS)
}
