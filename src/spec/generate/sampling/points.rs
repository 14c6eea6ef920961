//! Points in the plane, on whole coordinates from 0 to a box's far corner.
//!
//! Floating point is kept to the operations that IEEE 754 fixes, so that a seed gives one case on
//! every machine.

use rustc_hash::FxHashSet;

use crate::spec::expr::gcd;
use crate::spec::generate::random::RandomStream;

pub(super) type Point = [i128; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Figure {
    /// The vertices of a convex polygon, as many as the box has room for, and the rest inside.
    Convex,
    /// The same, with nearly all the vertices on one arc.
    Lopsided,
    /// Rounded from a circle.
    Circle,
    Collinear,
    Lattice,
}

impl Figure {
    pub fn choose(draw: &mut RandomStream) -> Self {
        use Figure::*;
        draw.weighted(&[(3, Convex), (3, Lopsided), (2, Circle), (2, Collinear), (2, Lattice)])
    }

    /// `len` points, mostly different ones. `fills` stretches the figure as far as `corner` allows.
    pub fn build(
        self,
        draw: &mut RandomStream,
        len: usize,
        corner: Point,
        fills: bool,
    ) -> Vec<Point> {
        let mut points = match self {
            Figure::Convex | Figure::Lopsided => {
                largest_polygon(draw, len, corner, self == Figure::Lopsided)
            }
            Figure::Circle => circle(draw, len, corner, fills),
            Figure::Collinear => line(draw, len, corner),
            Figure::Lattice => lattice(draw, len, corner),
        };
        if fills || draw.one_in(2) {
            stretch(draw, &mut points, corner);
        }
        if points.len() < len {
            let is_ring = points.len() >= 3 && matches!(self, Figure::Convex | Figure::Lopsided);
            top_up(draw, &mut points, len, corner, is_ring);
        }
        match draw.below(6) {
            0..3 => draw.shuffle(&mut points),
            3 => points.reverse(),
            _ => points.rotate_left(draw.index(len)),
        }
        points
    }
}

/// Adds points inside a ring, or else anywhere. They are new ones while those come easily.
fn top_up(
    draw: &mut RandomStream,
    points: &mut Vec<Point>,
    len: usize,
    corner: Point,
    is_ring: bool,
) {
    let (outline, mut seen) = (points.len(), FxHashSet::from_iter(points.iter().copied()));
    let mut tries_left = 4 * len;
    while points.len() < len {
        let point = if is_ring {
            let around = [(); 3].map(|()| (points[draw.index(outline)], draw.between(1, 16)));
            let total: i128 = around.iter().map(|(_, weight)| weight).sum();
            [0, 1].map(|axis| {
                around.iter().map(|(at, weight)| at[axis] * weight).sum::<i128>() / total
            })
        } else {
            corner.map(|far| draw.between(0, far))
        };
        tries_left = tries_left.saturating_sub(1);
        points.extend((seen.insert(point) || tries_left == 0).then_some(point));
    }
}

/// The far corner of the least box around the points.
pub(super) fn extent(points: &[Point]) -> Point {
    [0, 1].map(|axis| points.iter().map(|point| point[axis]).max().unwrap_or(0))
}

fn moved_to_the_origin(mut points: Vec<Point>) -> Vec<Point> {
    for axis in [0, 1] {
        let least = points.iter().map(|point| point[axis]).min().unwrap_or(0);
        points.iter_mut().for_each(|point| point[axis] -= least);
    }
    points
}

/// Whole factors keep a polygon convex and a line straight.
pub(super) fn stretch(draw: &mut RandomStream, points: &mut [Point], corner: Point) {
    let extent = extent(points);
    let mut factors = [0, 1].map(|axis| (corner[axis] / extent[axis].max(1)).max(1));
    if !draw.one_in(4) {
        factors = [factors[0].min(factors[1]); 2];
    }
    points.iter_mut().for_each(|point| *point = [0, 1].map(|axis| point[axis] * factors[axis]));
}

fn largest_polygon(
    draw: &mut RandomStream,
    mut vertices: usize,
    corner: Point,
    is_lopsided: bool,
) -> Vec<Point> {
    while vertices >= 3 {
        let points = polygon(draw, vertices, is_lopsided);
        let extent = extent(&points);
        let excess = [0, 1].map(|axis| extent[axis] as f64 / corner[axis].max(1) as f64);
        if extent[0] <= corner[0] && extent[1] <= corner[1] {
            return points;
        }
        // The width grows as the power 1.5 of the vertices.
        vertices = (vertices as f64 * 0.9 / excess[0].max(excess[1]).max(1.0).sqrt()) as usize;
    }
    Vec::new()
}

/// Short edges in different directions and one that closes the ring, joined anticlockwise.
pub(super) fn polygon(draw: &mut RandomStream, vertices: usize, is_lopsided: bool) -> Vec<Point> {
    let reach = (if is_lopsided { 3 * vertices } else { vertices }).isqrt() as i128 + 1;
    let signs = [draw.pick(&[-1, 1]), draw.pick(&[-1, 1])];
    let (least_x, strays) = match is_lopsided {
        true => (draw.pick(&[0, -reach]), draw.index(4).min(vertices / 8)),
        false => (-reach, vertices),
    };
    let (mut edges, mut seen) = (Vec::with_capacity(vertices), FxHashSet::default());
    while edges.len() < vertices - 1 {
        let least = if edges.len() < strays { [-reach; 2] } else { [least_x, 0] };
        let edge = [0, 1].map(|axis| (signs[axis] * draw.between(least[axis], reach)) as i64);
        if gcd(edge[0].into(), edge[1].into()) == 1 && seen.insert(edge) {
            edges.push(edge);
        }
    }
    edges.push([0, 1].map(|axis| -edges.iter().map(|edge| edge[axis]).sum::<i64>()));
    edges.retain(|&edge| edge != [0, 0]);
    ring(edges)
}

/// Joins edges that add up to nothing, anticlockwise.
pub(super) fn ring(mut edges: Vec<[i64; 2]>) -> Vec<Point> {
    let is_downward = |[x, y]: [i64; 2]| (y, x) < (0, 0);
    edges.sort_by(|&a, &b| {
        is_downward(a).cmp(&is_downward(b)).then((a[1] * b[0]).cmp(&(a[0] * b[1])))
    });
    let ring = edges.iter().scan([0, 0], |at: &mut Point, edge| {
        *at = [0, 1].map(|axis| at[axis] + i128::from(edge[axis]));
        Some(*at)
    });
    moved_to_the_origin(ring.collect())
}

/// At equal angles, at random ones, or crowded towards one place.
pub(super) fn circle(
    draw: &mut RandomStream,
    len: usize,
    corner: Point,
    fills: bool,
) -> Vec<Point> {
    const STEPS: i128 = 1 << 40;
    let most = corner[0].min(corner[1]) / 2;
    let radius = if fills || draw.one_in(2) { most } else { most.min(2 * len as i128) };
    let (spacing, start) = (draw.below(4), draw.below(STEPS));
    let mut steps = Vec::from_iter((0..len as i128).map(|at| match spacing {
        0 | 1 => at * STEPS / len as i128,
        2 => draw.below(STEPS),
        _ => draw.below(STEPS).pow(3) / STEPS.pow(2),
    }));
    steps.sort_unstable();
    let place = |step: i128| {
        let turn = ((start + step) % STEPS) as f64 / STEPS as f64;
        let rounded = |part: f64| ((part * radius as f64).round() as i128).clamp(-radius, radius);
        direction(turn).map(|part| radius + rounded(part))
    };
    let mut points = Vec::from_iter(steps.into_iter().map(place));
    points.dedup();
    points
}

/// The cosine and sine of a part of a full turn, by doubling a tiny angle.
fn direction(turn: f64) -> [f64; 2] {
    let tiny = [1.0, turn * std::f64::consts::TAU / 4096.0];
    let [x, y] = (0..12).fold(tiny, |[x, y], _| [x * x - y * y, 2.0 * x * y]);
    [x, y].map(|part| part / (x * x + y * y).sqrt())
}

/// Now and then one point is left to stray.
fn line(draw: &mut RandomStream, len: usize, corner: Point) -> Vec<Point> {
    let slope = [draw.between(1, 5), draw.between(-5, 5)];
    let step = draw.pick(&[[1, 0], [0, 1], [1, 1], [1, -1], slope, slope]);
    let room = [0, 1].map(|axis| corner[axis].checked_div(step[axis].abs()).unwrap_or(i128::MAX));
    let room = room[0].min(room[1]) + 1;
    let places = room.min(draw.pick(&[len as i128, 3 * len as i128, room]));
    let count = len - usize::from(len > 3 && draw.one_in(3));
    let mut along = draw.distinct(count, places);
    along.sort_unstable();
    moved_to_the_origin(along.into_iter().map(|at| step.map(|part| part * at)).collect())
}

fn lattice(draw: &mut RandomStream, len: usize, corner: Point) -> Vec<Point> {
    let (len, side) = (len as i128, len.isqrt() as i128);
    let least = (len + corner[1]) / (corner[1] + 1);
    let width = draw.pick(&[side, side, side + 1, 2]).max(least).clamp(1, corner[0] + 1);
    let count = len.min(width.saturating_mul(corner[1] + 1));
    (0..count).map(|at| [at % width, at / width]).collect()
}
