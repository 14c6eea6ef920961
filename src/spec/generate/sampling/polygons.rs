//! Strictly convex polygons with a given number of corners, however tight their box.

use super::points::{Figure, Point, circle, extent, polygon, ring, stretch};
use crate::spec::arrangement::polygon_flaw;
use crate::spec::expr::gcd;
use crate::spec::generate::random::RandomStream;

/// Anticlockwise, from 0 to `corner`. `fills` stretches it as far as that allows.
pub(super) fn convex_polygon(
    draw: &mut RandomStream,
    figure: Figure,
    len: usize,
    corner: Point,
    fills: bool,
) -> Option<Vec<Point>> {
    let fits = |points: &Vec<Point>| {
        let extent = extent(points);
        points.len() == len
            && extent[0] <= corner[0]
            && extent[1] <= corner[1]
            && polygon_flaw(points, true).is_none()
    };
    let mut tries = [figure, figure, Figure::Convex].into_iter().map(|figure| match figure {
        Figure::Circle => circle(draw, len, corner, fills),
        _ => polygon(draw, len, figure == Figure::Lopsided),
    });
    let mut points = tries.find(fits).or_else(|| tightest(draw, len, corner))?;
    if fills {
        stretch(draw, &mut points, corner);
    }
    Some(points)
}

/// How many corners [`convex_polygon`] can have in this box, up to `most`.
pub(crate) fn most_corners(corner: Point, most: i128) -> i128 {
    if most.checked_mul(most.max(0).isqrt()).is_some_and(|side| side <= corner[0].min(corner[1])) {
        return most;
    }
    // The count grows as the cube root of the area.
    let area = corner[0].saturating_mul(corner[1]);
    let ample = 1 << (area.max(1).ilog2() / 3 + 2);
    let pairs = (most / 2 + 1).min(ample).min(crate::spec::limits::CASE_VALUES as i128);
    most.min(2 * shortest_edges(corner, pairs as usize).len() as i128)
}

/// Each of the shortest edges, there and back, less one corner if their number is odd.
fn tightest(draw: &mut RandomStream, len: usize, corner: Point) -> Option<Vec<Point>> {
    let edges = Some(shortest_edges(corner, len.div_ceil(2))).filter(|it| 2 * it.len() >= len)?;
    let mut points = ring(edges.iter().flat_map(|&[x, y]| [[x, y], [-x, -y]]).collect());
    if points.len() > len {
        points.remove(draw.index(points.len()));
    }
    Some(points)
}

/// Up to `count` edges in different directions whose widths, and whose heights, add up to no more than the box.
fn shortest_edges(corner: Point, count: usize) -> Vec<[i64; 2]> {
    // A box that is much thinner than this has no more to offer.
    let [width, height] =
        [0, 1].map(|axis| corner[axis].min(corner[1 - axis].saturating_mul(1024)).min(1 << 40));
    if width < 1 || height < 1 {
        return Vec::new();
    }
    let cost = |x: i128, y: i128| x.abs() * height + y * width;
    let (mut reach, mut edges) = (width.max(height), Vec::<Point>::new());
    while edges.len() < count.max(2) {
        let row = |y: i128| {
            let far = (reach - y * width) / height;
            (if y == 0 { 1 } else { -far }..=far).map(move |x| [x, y])
        };
        edges = (0..=reach / width).flat_map(row).filter(|&[x, y]| gcd(x, y) == 1).collect();
        reach += reach / 2 + 1;
    }
    edges.sort_by_key(|&[x, y]| (cost(x, y), cost(x, 0).max(cost(0, y))));
    let mut left = [width, height];
    let fitting = edges.into_iter().filter(|&[x, y]| {
        let fits = x.abs() <= left[0] && y <= left[1];
        if fits {
            left = [left[0] - x.abs(), left[1] - y];
        }
        fits
    });
    fitting.take(count).map(|edge| edge.map(|part| part as i64)).collect()
}
