//! What each arrangement means, by its definition and with no care for speed.

use std::collections::BTreeSet;

use super::reference::reached;
use crate::spec::arrangement::Demand;

pub(super) fn holds(demand: Demand, [first, second]: [Vec<i128>; 2]) -> bool {
    let times = |column: &[i128], value: &i128| column.iter().filter(|it| *it == value).count();
    let pairs = Vec::from_iter(first.iter().zip(&second).map(|(&a, &b)| [a, b]));
    let len = pairs.len();
    let from = |arcs: &[[i128; 2]], start| {
        BTreeSet::from_iter(reached(arcs, start).into_iter().map(|(vertex, _)| vertex))
    };
    let spans = |start: &i128, vertices| from(&pairs, *start).len() as i128 >= vertices;
    match demand {
        Demand::Rearranged => {
            first.iter().chain(&second).all(|it| times(&first, it) == times(&second, it))
        }
        Demand::Frequency { least, most } => {
            first.iter().all(|it| (least..=most).contains(&(times(&first, it) as i128)))
        }
        Demand::Disjoint { overhang } => (0..len).all(|i| {
            (0..i).all(|j| second[i] + overhang < first[j] || second[j] + overhang < first[i])
        }),
        // Every other corner lies strictly on one side of each edge.
        Demand::Convex { clockwise } => (0..len).all(|i| {
            let (a, b) = (pairs[i], pairs[(i + 1) % len]);
            (2..len).map(|step| pairs[(i + step) % len]).all(|c| {
                let turn = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
                turn.signum() == if clockwise { -1 } else { 1 }
            })
        }),
        Demand::Parents { vertices, first_label } => {
            let labels = first_label..first_label + vertices;
            let arcs = Vec::from_iter(
                first
                    .iter()
                    .zip(labels.end - len as i128..)
                    .map(|(&parent, child)| [parent, child]),
            );
            let has_parent = |vertex: &i128| {
                arcs.iter().any(|arc| arc[1] == *vertex && labels.contains(&arc[0]))
            };
            match labels.clone().filter(|vertex| !has_parent(vertex)).collect::<Vec<_>>()[..] {
                [root] => from(&arcs, root).len() as i128 == vertices,
                _ => len == 0,
            }
        }
        Demand::Strong { vertices } => first.iter().chain(&second).all(|it| spans(it, vertices)),
        Demand::Rooted { vertices, root: Some(root) } => spans(&root, vertices),
        Demand::Rooted { vertices, root: None } => {
            vertices <= 1 || first.iter().any(|it| spans(it, vertices))
        }
        Demand::Path { ends: [start, end], directed } => {
            let back = pairs.iter().filter(|_| !directed).map(|&[u, v]| [v, u]);
            from(&Vec::from_iter(pairs.iter().copied().chain(back)), start).contains(&end)
        }
    }
}
