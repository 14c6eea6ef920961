//! Fits a power of the size to times and memory that a busy machine has blurred.

use std::cmp::Reverse;
use std::rc::Rc;
use std::time::Duration;

use crate::cases::{Case, Recipe};
use crate::log::{Growth, ScalePoint, Scaling};
use crate::program::Limits;
use crate::vocabulary::Verdict;

/// Less than this above the start-up cost is noise.
const TIME_NOISE: f64 = 0.002;
const MEMORY_NOISE: f64 = (2 << 20) as f64;
/// The largest sizes tell most about the limit, as lower terms have faded there.
pub(super) const FITTED_POINTS: usize = 4;
/// A shape is the worst if it takes this many times as long as the median one.
const STANDS_OUT: f64 = 2.0;
/// A program that takes this long to start is not fast, even if its time stays level.
const NOTICEABLE: f64 = 0.05;

/// What one case took.
pub(super) struct Timing {
    pub name: String,
    /// What made the case or, for a variant, one that it stands beside.
    pub recipe: Recipe,
    /// A case of the climb, which no recipe makes.
    pub variant: Option<Rc<Case>>,
    /// The greatest length that the case really has.
    pub size: u64,
    pub bytes: u64,
    pub time: Duration,
    pub memory: Option<u64>,
    pub runs: u32,
    pub verdict: Option<Verdict>,
}

pub(super) fn summarize(solution: &str, rungs: Vec<Vec<Timing>>, limits: &Limits) -> Scaling {
    let rungs = in_order(rungs);
    let points: Vec<_> = rungs.iter().map(|rung| point(rung)).collect();
    let times = times_to_fit(&rungs);
    let whole = || points.iter().filter(|point| point.verdict.is_none());
    let memory: Vec<_> =
        whole().filter_map(|it| Some((it.size as f64, it.memory? as f64))).collect();
    // A slow start, such as the JVM's, varies by more.
    let time_noise = TIME_NOISE.max(start_up(&times) / 2.0);
    let if_level = if start_up(&times) < NOTICEABLE { "too fast to tell" } else { "hardly grows" };
    // The slowest shape goes first, so with only a few the median says nothing.
    let are_few = rungs.last().is_some_and(|rung| rung.len() < 3);
    let stands_out = |it: &&ScalePoint| {
        are_few
            || it
                .median_seconds
                .is_none_or(|median| it.seconds > (median * STANDS_OUT).max(median + time_noise))
    };
    Scaling {
        solution: solution.to_owned(),
        time: growth(exponent(&times, time_noise), &times, if_level),
        memory: growth(
            exponent(&memory, MEMORY_NOISE.max(start_up(&memory) / 8.0)),
            &memory,
            "hardly grows",
        ),
        worst_shape: points.last().filter(stands_out).map(|point| point.shape.clone()),
        time_limit: limits.time.as_secs_f64(),
        memory_limit: limits.memory,
        sanitized_cases: 0,
        points,
    }
}

/// Rungs of rising sizes, each with its failure or else its slowest timing first.
fn in_order(all: Vec<Vec<Timing>>) -> Vec<Vec<Timing>> {
    let mut rungs = Vec::<Vec<Timing>>::new();
    for rung in all.into_iter().filter(|rung| !rung.is_empty()) {
        // The limits can make several sizes come out alike.
        match rungs.last_mut().filter(|last| size_of(last) >= size_of(&rung)) {
            Some(last) => last.extend(rung),
            None => rungs.push(rung),
        }
    }
    for rung in &mut rungs {
        rung.sort_by_key(|timing| Reverse((timing.verdict.is_some(), timing.time)));
    }
    rungs
}

fn size_of(rung: &[Timing]) -> u64 {
    rung.iter().map(|timing| timing.size).max().unwrap_or(0)
}

fn point(rung: &[Timing]) -> ScalePoint {
    let (slowest, median) = (&rung[0], &rung[rung.len() / 2]);
    ScalePoint {
        size: size_of(rung),
        shape: slowest.name.clone(),
        bytes: slowest.bytes,
        seconds: slowest.time.as_secs_f64(),
        // A failure cuts its size short, and the slowest shape goes first.
        median_seconds: slowest.verdict.is_none().then_some(median.time.as_secs_f64()),
        memory: rung.iter().filter_map(|timing| timing.memory).max(),
        verdict: slowest.verdict,
    }
}

/// The slowest time of each size. It leaves out a failure, which was cut short; variants, which
/// only the last size has; and shapes that stop growing early, as many small tests do, which would
/// make anything look level.
fn times_to_fit(rungs: &[Vec<Timing>]) -> Vec<(f64, f64)> {
    let last = rungs.last().map_or(&[][..], Vec::as_slice);
    let is_small = |it: &&Timing| it.variant.is_none() && it.size < size_of(last) / 2;
    let is_stunted = |shape| last.iter().filter(is_small).any(|it| it.recipe.shape == shape);
    let slowest = |rung: &Vec<Timing>| {
        let timing = rung.iter().find(|it| it.variant.is_none() && !is_stunted(it.recipe.shape))?;
        Some((size_of(rung) as f64, timing.time.as_secs_f64()))
    };
    let is_whole = |rung: &&Vec<Timing>| rung[0].verdict.is_none() || rung[0].variant.is_some();
    rungs.iter().filter(is_whole).filter_map(slowest).collect()
}

/// The cost of starting: the median over the smallest third of the sizes.
fn start_up(points: &[(f64, f64)]) -> f64 {
    let mut costs: Vec<_> =
        points[..points.len().div_ceil(3)].iter().map(|point| point.1).collect();
    costs.sort_by(f64::total_cmp);
    costs.get(costs.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}

/// The median of the slopes between pairs of points, on logarithmic axes and without the start-up cost.
fn exponent(points: &[(f64, f64)], noise: f64) -> Option<f64> {
    let start_up = start_up(points);
    let above = points.iter().map(|&(size, cost)| (size, cost - start_up));
    let clear: Vec<_> =
        above.rev().take_while(|point| point.1 >= noise).take(FITTED_POINTS).collect();
    let slope = |a: (f64, f64), b: (f64, f64)| (a.1 / b.1).ln() / (a.0 / b.0).ln();
    let mut slopes = Vec::new();
    for (at, &larger) in clear.iter().enumerate() {
        slopes.extend(clear[at + 1..].iter().map(|&smaller| slope(larger, smaller)));
    }
    slopes.sort_by(f64::total_cmp);
    match (&clear[..], points) {
        // A leap out of the noise, as of an exponential, is at least this steep.
        (&[last], [.., before, _]) => Some(slope(last, (before.0, noise))).filter(|&it| it >= 3.5),
        // Two points that are barely above the noise could give any slope.
        ([last, _], _) if last.1 < 8.0 * noise => None,
        ([], _) | ([_], _) => None,
        _ => Some((slopes[(slopes.len() - 1) / 2] + slopes[slopes.len() / 2]) / 2.0),
    }
}

fn growth(exponent: Option<f64>, points: &[(f64, f64)], if_in_the_noise: &str) -> Growth {
    let words = match exponent {
        None if points.len() < 3 => "too few sizes to tell",
        None => if_in_the_noise,
        Some(..0.5) => "hardly grows",
        Some(..1.4) => "about n",
        Some(..1.7) => "about n^1.5",
        Some(..2.5) => "about n^2",
        Some(..3.5) => "about n^3",
        Some(_) => "steeper than n^3",
    };
    Growth { exponent: exponent.map(|it| (it * 100.0).round() / 100.0), words: words.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words for a program that takes 5 ms to start, and then `cost` of each size from 4 up to `top`.
    fn words(top: u32, cost: impl Fn(f64) -> f64) -> String {
        let sizes = (2..=top.ilog2()).map(|power| f64::from(1 << power));
        let points: Vec<_> = sizes.map(|size| (size, 0.005 + cost(size))).collect();
        growth(exponent(&points, TIME_NOISE), &points, "too fast to tell").words
    }

    #[test]
    fn start_up_does_not_flatten_the_fit() {
        assert_eq!(words(1 << 17, |n| 1e-8 * n * n.log2()), "about n");
        assert_eq!(words(1 << 17, |n| 1e-9 * n * n.sqrt()), "about n^1.5");
        assert_eq!(words(1 << 13, |n| 1e-9 * n * n), "about n^2");
        assert_eq!(words(1 << 9, |n| 1e-9 * n.powi(3)), "about n^3");
        assert_eq!(words(32, |n| 1e-9 * n.exp2()), "steeper than n^3");
    }

    #[test]
    fn one_slow_run_changes_nothing() {
        for slow in [64.0, 32768.0, 65536.0] {
            assert_eq!(
                words(1 << 17, |n| 1e-6 * n + if n == slow { 0.04 } else { 0.0 }),
                "about n"
            );
        }
    }

    #[test]
    fn noise_is_not_fitted() {
        assert_eq!(words(1 << 17, |n| 1e-8 * n), "too fast to tell");
        assert_eq!(words(1 << 17, |n| if n > 1e5 { 0.006 } else { 0.0 }), "too fast to tell");
        assert_eq!(words(4, |_| 1.0), "too few sizes to tell");
    }
}
