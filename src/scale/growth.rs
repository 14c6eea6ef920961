//! Fits a power of the size to times and memory that a busy machine has blurred.

use crate::program::Limits;
use crate::report::{Growth, ScalePoint, Scaling};

/// Less than this above the start-up cost is noise.
const TIME_NOISE: f64 = 0.002;
const MEMORY_NOISE: f64 = (2 << 20) as f64;
/// The largest sizes tell most about the limit, as lower terms have faded there.
const FITTED_POINTS: usize = 4;
/// A shape is the worst if it takes this many times as long as the median one.
const STANDS_OUT: f64 = 2.0;
/// A program that never takes less than this is not fast, even if its time stays level.
const NOTICEABLE: f64 = 0.05;

pub(super) fn summarize(solution: &str, points: Vec<ScalePoint>, limits: &Limits) -> Scaling {
    // A run that was cut short says only that it would have taken more.
    let whole = || points.iter().filter(|point| point.verdict.is_none());
    let times: Vec<_> = whole().map(|it| (it.size as f64, it.seconds)).collect();
    let memory: Vec<_> =
        whole().filter_map(|it| Some((it.size as f64, it.memory? as f64))).collect();
    // A slow start, such as the JVM's, varies by more.
    let time_noise = TIME_NOISE.max(least(&times) / 2.0);
    let if_level = if least(&times) < NOTICEABLE { "too fast to tell" } else { "hardly grows" };
    let stands_out = |it: &&ScalePoint| {
        it.median_seconds
            .is_none_or(|median| it.seconds > (median * STANDS_OUT).max(median + time_noise))
    };
    Scaling {
        solution: solution.to_owned(),
        time: growth(exponent(&times, time_noise), &times, if_level),
        memory: growth(
            exponent(&memory, MEMORY_NOISE.max(least(&memory) / 8.0)),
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

fn least(points: &[(f64, f64)]) -> f64 {
    points.iter().map(|point| point.1).reduce(f64::min).unwrap_or(0.0)
}

/// The median of the slopes between pairs of points, on logarithmic axes and without the start-up cost.
fn exponent(points: &[(f64, f64)], noise: f64) -> Option<f64> {
    let start_up = least(points);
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
        Some(..0.3) => "hardly grows",
        Some(..0.7) => "less than linear",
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
