//! Structure in the values of the samples, where there is too much of it to be chance.

use std::collections::HashSet;

/// A pattern is believed if chance would give it less than once in 2 to this power.
pub(super) const CONVINCING_BITS: f64 = 4.0;

/// The rounds of one loop whose lines start with two integers, and a count that may number them.
pub(super) struct EdgeList {
    pub vertices: i128,
    pub edges: Vec<(i128, i128)>,
}

/// What is true of every one of some edge lists.
pub(super) struct GraphFacts {
    pub from0: bool,
    pub simple: bool,
    pub connected: bool,
    /// No pair has its larger value first, as is so of ranges too.
    pub ordered: bool,
}

/// None unless every end is a vertex.
pub(super) fn graph_facts(lists: &[EdgeList]) -> Option<GraphFacts> {
    let edges = || lists.iter().flat_map(|list| &list.edges);
    let first = edges().map(|&(u, v)| u.min(v)).min()?.min(1);
    let fits = |list: &EdgeList| list.edges.iter().all(|&(u, v)| u.max(v) < first + list.vertices);
    (first >= 0 && lists.iter().all(fits)).then(|| GraphFacts {
        from0: first == 0,
        simple: lists.iter().all(EdgeList::is_simple),
        connected: lists.iter().all(|list| list.is_connected(first)),
        ordered: edges().all(|(u, v)| u <= v),
    })
}

impl EdgeList {
    fn is_simple(&self) -> bool {
        let mut seen = HashSet::new();
        self.edges.iter().all(|&(u, v)| u != v && seen.insert((u.min(v), u.max(v))))
    }

    fn is_connected(&self, first: i128) -> bool {
        if !(1..=self.edges.len() as i128 + 1).contains(&self.vertices) {
            return false;
        }
        let mut neighbours = vec![Vec::new(); self.vertices as usize];
        for &(u, v) in &self.edges {
            let (u, v) = ((u - first) as usize, (v - first) as usize);
            neighbours[u].push(v);
            neighbours[v].push(u);
        }
        let (mut reached, mut stack) = (HashSet::from([0]), vec![0]);
        while let Some(vertex) = stack.pop() {
            stack.extend(neighbours[vertex].iter().filter(|&&next| reached.insert(next)));
        }
        reached.len() == neighbours.len()
    }
}

/// The value that these arrays start from, if each is a permutation.
pub(super) fn permutation_start(arrays: &[Vec<i128>]) -> Option<i128> {
    let starts_at = |start: i128| {
        arrays.iter().all(|array| {
            let mut sorted = array.clone();
            sorted.sort_unstable();
            sorted.into_iter().eq(start..start + array.len() as i128)
        })
    };
    // A statement's one sample is often `1 2 3`, whatever the task.
    let telling = arrays.iter().any(|array| array.len() > 2 && !array.is_sorted());
    [1, 0].into_iter().find(|&start| telling && bits_of_order(arrays) > 6.0 && starts_at(start))
}

pub(super) fn are_sorted(arrays: &[Vec<i128>]) -> bool {
    // People write small samples in order without meaning it, so this takes more than most.
    arrays.iter().all(|array| array.is_sorted()) && bits_of_order(arrays) > 2.0 * CONVINCING_BITS
}

/// Whether element `i`, counted from 2, always names one of the vertices before it.
pub(super) fn are_parents(arrays: &[Vec<i128>]) -> bool {
    let fits =
        |array: &Vec<i128>| (2..).zip(array).all(|(vertex, parent)| (1..vertex).contains(parent));
    arrays.iter().all(fits) && bits_of_order(arrays) > CONVINCING_BITS
}

/// How unlikely any one order of the arrays' different values is.
fn bits_of_order(arrays: &[Vec<i128>]) -> f64 {
    let different = arrays.iter().map(|array| array.iter().collect::<HashSet<_>>().len());
    different.flat_map(|count| 1..=count).map(|factor| (factor as f64).log2()).sum()
}

pub(super) fn is_balanced(brackets: &str) -> bool {
    let step = |depth: usize, bracket| match bracket {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => None,
    };
    brackets.chars().try_fold(0, step) == Some(0)
}
