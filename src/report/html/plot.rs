//! Plots as inline SVG. Their colours come from the page's style sheet.

use crate::text::Grouped;
use maud::{Markup, html};

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 260.0;
/// The edges of the part that holds the data.
const LEFT: f64 = 58.0;
const RIGHT: f64 = WIDTH - 18.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = HEIGHT - 42.0;
const MOST_TICKS: usize = 8;

pub(super) struct Axis {
    name: &'static str,
    is_logarithmic: bool,
    /// The first and the last are the axis's ends.
    ticks: Vec<f64>,
}

pub(super) struct Line<'a> {
    pub name: &'a str,
    pub class: &'a str,
    pub points: Vec<(f64, f64)>,
}

impl Axis {
    /// From zero, in round steps.
    pub fn linear(name: &'static str, most: f64) -> Self {
        let most = if most.is_normal() { most.abs() } else { 1.0 };
        let power = 10f64.powf((most / 6.0).log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
        let step = steps.find(|step| step * 6.0 >= most).unwrap_or(10.0 * power);
        // A run ends just after its round budget, which should not cost a whole step.
        let ticks = (0..=(most / step - 0.05).ceil() as u32).map(|at| f64::from(at) * step);
        Self { name, is_logarithmic: false, ticks: ticks.collect() }
    }

    /// Linear, with whole numbers only.
    pub fn counting(name: &'static str, most: f64) -> Self {
        Self::linear(name, most.max(4.0))
    }

    /// In powers of ten.
    pub fn logarithmic(name: &'static str, least: f64, most: f64) -> Self {
        let first = least.log10().floor().clamp(-9.0, 20.0) as i32;
        let last = (most.log10().ceil().min(21.0) as i32).max(first + 1);
        Self {
            name,
            is_logarithmic: true,
            ticks: (first..=last).map(|it| 10f64.powi(it)).collect(),
        }
    }

    /// Where a value lies between two edges.
    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        let scaled = |value: f64| if self.is_logarithmic { value.max(1e-12).ln() } else { value };
        let (least, most) = (scaled(self.ticks[0]), scaled(self.ticks[self.ticks.len() - 1]));
        tenths(from + (to - from) * ((scaled(value) - least) / (most - least)).clamp(0.0, 1.0))
    }

    fn x(&self, value: f64) -> f64 {
        self.place(value, LEFT, RIGHT)
    }

    fn y(&self, value: f64) -> f64 {
        self.place(value, BOTTOM, TOP)
    }
}

pub(super) fn lines(x: &Axis, y: &Axis, lines: &[Line]) -> Markup {
    let labels: Vec<_> = x.ticks.iter().map(|&tick| (x.x(tick), short(tick))).collect();
    let drawing = html! {
        @for line in lines {
            @let points: Vec<_> = line.points.iter().map(|it| format!("{},{}", x.x(it.0), y.y(it.1))).collect();
            g.(line.class) {
                title { (line.name) }
                @if let ("area", Some(last)) = (line.class, line.points.last()) {
                    polygon points={ (points.join(" ")) " " (x.x(last.0)) "," (BOTTOM) } {}
                }
                polyline points=(points.join(" ")) {}
                @if line.class == "dotted" {
                    @for point in &line.points { circle cx=(x.x(point.0)) cy=(y.y(point.1)) r="3" {} }
                }
            }
        }
    };
    frame(x.name, &labels, y, drawing)
}

/// A bar for each bound and count, on a logarithmic scale, so that a rare size can be seen.
pub(super) fn histogram(x_name: &str, y_name: &'static str, bars: &[(u64, u64)]) -> Markup {
    let most = bars.iter().map(|bar| bar.1).max().unwrap_or(1);
    let y = Axis::logarithmic(y_name, 1.0, most as f64);
    let width = (RIGHT - LEFT) / bars.len() as f64;
    let middle = |at: usize| tenths(LEFT + width * (at as f64 + 0.5));
    let label = |bound: u64| if bound < 10_000 { bound.to_string() } else { short(bound as f64) };
    let labels: Vec<_> =
        bars.iter().enumerate().map(|(at, bar)| (middle(at), label(bar.0))).collect();
    let width = tenths(width.min(48.0) * 0.8);
    let drawing = html! {
        @for (at, &(bound, count)) in bars.iter().enumerate().filter(|(_, bar)| bar.1 > 0) {
            @let top = y.y(count as f64).min(BOTTOM - 2.0);
            rect x=(tenths(middle(at) - width / 2.0)) y=(top) width=(width) height=(tenths(BOTTOM - top)) {
                title { (x_name) " " (Grouped(bound)) ": " (Grouped(count)) }
            }
        }
    };
    frame(x_name, &labels, &y, drawing)
}

fn frame(x_name: &str, x_labels: &[(f64, String)], y: &Axis, drawing: Markup) -> Markup {
    let stride = |count: usize| count.div_ceil(MOST_TICKS).max(1);
    html! {
        svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label={ (y.name) " by " (x_name) } {
            @for &tick in y.ticks.iter().step_by(stride(y.ticks.len())) {
                line x1=(LEFT) x2=(RIGHT) y1=(y.y(tick)) y2=(y.y(tick)) {}
                text x=(LEFT - 6.0) y=(y.y(tick) + 4.0) text-anchor="end" { (short(tick)) }
            }
            @for (place, label) in x_labels.iter().step_by(stride(x_labels.len())) {
                text x=(place) y=(BOTTOM + 17.0) text-anchor="middle" { (label) }
            }
            text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 6.0) text-anchor="middle" { (x_name) }
            text transform={ "translate(12 " ((TOP + BOTTOM) / 2.0) ") rotate(-90)" } text-anchor="middle" { (y.name) }
            (drawing)
        }
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// Such as "0.05", "250" or "1.5M".
fn short(value: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, letter) = units.into_iter().find(|unit| value >= unit.0).unwrap_or((1.0, ""));
    let value = value / unit;
    let decimals = if value < 1.0 { 6 } else { usize::from(value < 10.0) };
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    format!("{text}{letter}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        axis.ticks.iter().map(|&tick| short(tick)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_cover_the_data() {
        assert_eq!(labels(&Axis::linear("", 2_300_000.0)), "0 500k 1M 1.5M 2M 2.5M");
        assert_eq!(labels(&Axis::linear("", 0.27)), "0 0.05 0.1 0.15 0.2 0.25 0.3");
        assert_eq!(labels(&Axis::linear("", 10.02)), "0 2 4 6 8 10");
        assert_eq!(labels(&Axis::counting("", 0.0)), "0 1 2 3 4");
        assert_eq!(labels(&Axis::logarithmic("", 0.003, 2.0)), "0.001 0.01 0.1 1 10");
        assert_eq!(labels(&Axis::logarithmic("", 1.0, 1.0)), "1 10");
    }
}
