//! Finds why some columns are not arranged as demanded.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Demand;

impl Demand {
    /// `count` is how long the first column is when it is whole.
    pub fn flaw(self, [first, second]: [&[i128]; 2], count: i128, whole: bool) -> Option<String> {
        match self {
            Demand::Rearranged => {
                let stock = FxHashMap::from_iter(counted(first));
                let is_surplus =
                    |(value, count): &(i128, usize)| stock.get(value).is_none_or(|had| count > had);
                counted(second).into_iter().find(is_surplus).map(|(value, _)| {
                    let place = second.iter().rposition(|&it| it == value).unwrap_or(0) + 1;
                    format!("the value at place {place} is one too many of its kind")
                })
            }
            Demand::Frequency { least, most } => {
                let allowed = (if whole { least } else { 0 })..=most;
                let (value, count) =
                    counted(first).into_iter().find(|it| !allowed.contains(&(it.1 as i128)))?;
                let place = first.iter().position(|&it| it == value)? + 1;
                Some(format!(
                    "the value at place {place} occurs {}",
                    crate::text::count(count as u64, "time")
                ))
            }
            Demand::Disjoint { overhang } => {
                let mut order = Vec::from_iter(0..first.len().min(second.len()));
                order.sort_by_key(|&at| first[at]);
                let two =
                    order.windows(2).find(|two| first[two[1]] <= second[two[0]] + overhang)?;
                Some(format!(
                    "segments {} and {} overlap",
                    two[0].min(two[1]) + 1,
                    two[0].max(two[1]) + 1
                ))
            }
            Demand::Convex { clockwise } => {
                let mirrored = |(&x, &y)| if clockwise { [y, x] } else { [x, y] };
                polygon_flaw(&Vec::from_iter(first.iter().zip(second).map(mirrored)), whole)
            }
            Demand::Parents { vertices, first_label } => {
                parents_flaw(first, first_label..first_label + vertices, count, whole)
            }
            _ if !whole => None,
            Demand::Strong { vertices } => {
                let start = *first.first()?;
                let spans =
                    |from, to| Arcs::new(from, to, true).reached(start).len() as i128 >= vertices;
                (!spans(first, second) || !spans(second, first))
                    .then(|| "not every vertex can be reached from every other".to_owned())
            }
            Demand::Rooted { vertices, root } => {
                let arcs = Arcs::new(first, second, true);
                let reached = arcs.reached(root.or_else(|| arcs.likeliest_root())?).len();
                let start = root.map_or("any one".to_owned(), |root| root.to_string());
                ((reached as i128) < vertices)
                    .then(|| format!("not every vertex can be reached from {start}"))
            }
            Demand::Path { ends: [start, end], directed } => {
                let reached = Arcs::new(first, second, directed).reached(start);
                reached
                    .iter()
                    .all(|step| step.vertex != end)
                    .then(|| format!("no path leads from {start} to {end}"))
            }
        }
    }
}

/// Each value with how often it occurs, in the order in which they first do.
pub(super) fn counted(values: &[i128]) -> Vec<(i128, usize)> {
    let (mut places, mut counts) = (FxHashMap::default(), Vec::new());
    for &value in values {
        let place = *places.entry(value).or_insert(counts.len());
        counts.extend((place == counts.len()).then_some((value, 0)));
        counts[place].1 += 1;
    }
    counts
}

/// Why the points are not the start, or the whole, of a strictly convex, anticlockwise polygon.
pub(crate) fn polygon_flaw(points: &[[i128; 2]], whole: bool) -> Option<String> {
    let len = points.len();
    let edge = |at: usize| [0, 1].map(|axis| points[(at + 1) % len][axis] - points[at % len][axis]);
    let is_downward = |[x, y]: [i128; 2]| (y, x) < (0, 0);
    let mut laps = 0;
    for at in 0..if whole { len } else { len.saturating_sub(2) } {
        let (before, after) = (edge(at), edge(at + 1));
        let turn = before[0].saturating_mul(after[1]).cmp(&before[1].saturating_mul(after[0]));
        if turn.is_le() {
            let how = if turn.is_eq() { "makes no turn" } else { "turns the wrong way" };
            let corner = (at + 1) % len + 1;
            return Some(format!("the outline {how} at point {corner}"));
        }
        laps += usize::from(is_downward(before) && !is_downward(after));
    }
    (laps > 1).then(|| "the outline goes round more than once".to_owned())
}

fn parents_flaw(
    parents: &[i128],
    labels: std::ops::Range<i128>,
    count: i128,
    whole: bool,
) -> Option<String> {
    let first_child = labels.end - count;
    let roots = parents.iter().filter(|parent| !labels.contains(parent)).count();
    if first_child == labels.start && (roots > 1 || (whole && roots == 0)) {
        return Some(format!("{roots} vertices have no parent, and one must"));
    }
    // The vertex from which each was first passed.
    let mut passed = vec![None; parents.len()];
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(at) = next.filter(|&at| at < parents.len()) {
            match passed[at] {
                Some(own) if own == start => {
                    return Some(format!(
                        "vertex {} is its own ancestor",
                        first_child + at as i128
                    ));
                }
                Some(_) => break,
                None => passed[at] = Some(start),
            }
            next = usize::try_from(parents[at] - first_child).ok();
        }
    }
    None
}

/// Each way along an edge, as its start, its end and its number, in order.
pub(crate) struct Arcs(Vec<(i128, i128, usize)>);

pub(crate) struct Step {
    pub vertex: i128,
    /// The edge that leads to it.
    pub edge: Option<usize>,
}

impl Arcs {
    pub fn new(from: &[i128], to: &[i128], directed: bool) -> Self {
        let both = |(edge, (&u, &v))| {
            [(u, v, edge), (v, u, edge)].into_iter().take(2 - usize::from(directed))
        };
        let mut arcs = Vec::from_iter(from.iter().zip(to).enumerate().flat_map(both));
        arcs.sort_unstable();
        Self(arcs)
    }

    /// All that can be reached from `start`, nearest first.
    pub fn reached(&self, start: i128) -> Vec<Step> {
        self.spread(start, &mut FxHashSet::default())
    }

    fn spread(&self, start: i128, seen: &mut FxHashSet<i128>) -> Vec<Step> {
        let mut steps =
            Vec::from_iter(seen.insert(start).then_some(Step { vertex: start, edge: None }));
        let mut done = 0;
        while let Some(&Step { vertex, .. }) = steps.get(done) {
            let leaving = self.0[self.0.partition_point(|arc| arc.0 < vertex)..]
                .iter()
                .take_while(|arc| arc.0 == vertex);
            steps.extend(
                leaving
                    .filter(|arc| seen.insert(arc.1))
                    .map(|arc| Step { vertex: arc.1, edge: Some(arc.2) }),
            );
            done += 1;
        }
        steps
    }

    /// If any vertex reaches all, so does the last one from which a search has to start afresh.
    pub fn likeliest_root(&self) -> Option<i128> {
        let mut seen = FxHashSet::default();
        self.0.iter().fold(None, |root, arc| {
            self.spread(arc.0, &mut seen).first().map(|it| it.vertex).or(root)
        })
    }
}
