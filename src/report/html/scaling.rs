//! The page's part for `scale`: how one solution's time and memory grow.

use maud::{Markup, html};

use super::plot::{self, Axis, Line};
use crate::log::{ScalePoint, Scaling};
use crate::report::scaling::COLUMNS;
use crate::text::mebibytes;

pub(super) fn section(scaling: &Scaling) -> Markup {
    let line = |name, class, value: &dyn Fn(&ScalePoint) -> Option<f64>| {
        let points = scaling.points.iter().filter_map(|it| Some((it.size as f64, value(it)?)));
        Line { name, class, points: points.collect() }
    };
    let time = vec![
        line("median shape", "lesser", &|point| point.median_seconds),
        line("slowest shape", "dotted", &|point| Some(point.seconds)),
    ];
    let memory = vec![line("peak", "dotted", &|point| point.memory.map(mebibytes))];
    html! {
        section {
            h2 { "How " code { (scaling.solution) } " scales" }
            dl.facts { @for (label, fact) in scaling.facts() { dt { (label) } dd { (fact) } } }
            div.pair {
                (figure("seconds", time, scaling.time_limit))
                (figure("MiB", memory, mebibytes(scaling.memory_limit)))
            }
            details {
                summary { "Every size" }
                table.sizes {
                    tr { @for column in COLUMNS { th { (column) } } }
                    @for point in &scaling.points {
                        tr.bad[point.verdict.is_some()] { @for cell in point.cells() { td { (cell) } } }
                    }
                }
            }
        }
    }
}

/// On logarithmic axes, where a power of the size is a straight line.
fn figure(unit: &'static str, mut lines: Vec<Line>, limit: f64) -> Markup {
    let points = || lines.iter().flat_map(|line| &line.points);
    let Some((&(least, _), &(most, _))) = points().next().zip(points().last()) else {
        return html! {};
    };
    let values = || points().map(|point| point.1);
    let y = Axis::logarithmic(unit, values().fold(limit, f64::min), values().fold(limit, f64::max));
    lines.push(Line {
        name: "limit",
        class: "limit",
        points: vec![(0.0, limit), (f64::MAX, limit)],
    });
    html! {
        figure {
            figcaption { @for line in &lines { span.key.(line.class) { (line.name) } } }
            (plot::lines(&Axis::logarithmic("size", least, most), &y, &lines))
        }
    }
}
