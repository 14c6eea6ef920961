//! Chooses the cases: every shape at doubling sizes, and then more like the slowest.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanCount;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Survey;
use super::gauge::{Breach, Gauge, Reading, cost};
use crate::judge::Verdict;
use crate::program::Execution;
use crate::report::ScalePoint;
use crate::spec::Shape;

const LEAST_SIZE: u64 = 4;
/// The part of the time that is kept for the search around the slowest case.
const SEARCH_SHARE: f64 = 0.2;
/// The search varies this many of the slowest shapes.
const SUSPECTS: usize = 3;
/// It ends after so many cases in a row that are not this much slower than the slowest.
const PATIENCE: u32 = 12;
const PROGRESS: f64 = 1.1;
/// Other work on the machine only ever adds time, so a case's time is the least of some runs.
const RUNS: u32 = 3;

/// What makes a case. Inputs are too large to keep.
#[derive(Clone, Copy)]
struct Recipe {
    size: u64,
    shape: Shape,
    randomness: u64,
}

struct Sample {
    recipe: Recipe,
    /// The greatest length that the case really has.
    size: u64,
    bytes: u64,
    time: Duration,
    memory: Option<u64>,
    runs: u32,
    verdict: Option<Verdict>,
}

pub(super) struct Hunt<'h, 'a> {
    survey: &'h mut Survey<'a>,
    gauge: Gauge,
    /// The samples of each size, slowest first once settled.
    rungs: Vec<Vec<Sample>>,
    seen: FxHashSet<u64>,
    breach: Option<Box<Breach>>,
}

impl<'h, 'a> Hunt<'h, 'a> {
    pub fn new(survey: &'h mut Survey<'a>, gauge: Gauge) -> Self {
        Self { survey, gauge, rungs: Vec::new(), seen: FxHashSet::default(), breach: None }
    }

    /// Climbs to the spec's limits, or to the first failure. However short the time, it gets there.
    pub fn slowest(&mut self, time: Duration) -> Result<Option<Box<Breach>>> {
        let (started, sizes) = (Instant::now(), ladder(self.survey.spec.top_size()));
        let left = |share: f64| time.mul_f64(share).saturating_sub(started.elapsed());
        let mut shapes = self.survey.spec.shapes();
        for (at, &size) in sizes.iter().enumerate() {
            let (above, for_climbing) = (sizes.len() - 1 - at, left(1.0 - SEARCH_SHARE));
            if self.is_over() || (above > 0 && for_climbing.is_zero()) {
                continue;
            }
            // Each size costs about as much as all below it, but start-up is paid at every one.
            let share = 0.5f64.powi(above as i32).max(0.5 / sizes.len() as f64).min(if above > 0 {
                0.3
            } else {
                1.0
            });
            let tried = self.sweep(size, &shapes, for_climbing.mul_f64(share))?;
            if above == 0 {
                self.mention_untried(&shapes[tried..], "");
            }
            self.settle(Instant::now() + left(1.0).mul_f64(share / 2.0))?;
            // Next time the slowest goes first, and then those that were left out.
            shapes.rotate_left(tried);
            let slowest = self.rung().first().map(|sample| sample.recipe.shape);
            shapes.sort_by_key(|&shape| Some(shape) != slowest);
        }
        self.search(Instant::now() + left(1.0))?;
        Ok(self.breach.take())
    }

    /// Runs each shape at the spec's limits. Gives how many cases were judged, and the first failure.
    pub fn largest(mut self, time: Duration) -> Result<(u64, Option<Box<Breach>>)> {
        let shapes = self.survey.spec.shapes();
        let tried = self.sweep(self.survey.spec.top_size(), &shapes, time)?;
        self.mention_untried(&shapes[tried..], " under the sanitizers");
        let cases = self.rung().len() as u64;
        let Some(at_full_size) = self.breach.take() else { return Ok((cases, None)) };
        // The same shape may fail at a size that is far quicker to shrink.
        let mut smaller = ladder(self.survey.spec.top_size());
        smaller.pop();
        for size in smaller {
            self.sweep(size, &shapes[tried - 1..tried], time)?;
        }
        Ok((cases, self.breach.or(Some(at_full_size))))
    }

    /// The slowest case of each size, or the one that failed.
    pub fn into_points(self) -> Vec<ScalePoint> {
        let mut rungs = Vec::<Vec<Sample>>::new();
        let size_of = |rung: &[Sample]| rung.iter().map(|sample| sample.size).max();
        for rung in self.rungs.into_iter().filter(|rung| !rung.is_empty()) {
            // The limits can make several sizes come out alike.
            match rungs.last_mut().filter(|last| size_of(last) >= size_of(&rung)) {
                Some(last) => last.extend(rung),
                None => rungs.push(rung),
            }
        }
        let point = |mut rung: Vec<Sample>| {
            rung.sort_by_key(|sample| Reverse((sample.verdict.is_some(), sample.time)));
            ScalePoint {
                size: size_of(&rung).unwrap_or_default(),
                shape: rung[0].recipe.shape.to_string(),
                bytes: rung[0].bytes,
                seconds: rung[0].time.as_secs_f64(),
                // A failure cuts its size short, and the slowest shape goes first.
                median_seconds: rung[0]
                    .verdict
                    .is_none()
                    .then(|| rung[rung.len() / 2].time.as_secs_f64()),
                memory: rung.iter().filter_map(|sample| sample.memory).max(),
                verdict: rung[0].verdict,
            }
        };
        rungs.into_iter().map(point).collect()
    }

    /// Starts a rung. Gives how many of the shapes there was time for, which is one at least.
    fn sweep(&mut self, size: u64, shapes: &[Shape], time: Duration) -> Result<usize> {
        let started = Instant::now();
        self.rungs.push(Vec::new());
        for (done, &shape) in shapes.iter().enumerate() {
            if self.is_over() || (!self.rung().is_empty() && started.elapsed() >= time) {
                return Ok(done);
            }
            self.try_out(Recipe { size, shape, randomness: self.survey.seed })?;
        }
        Ok(shapes.len())
    }

    /// Tries the slowest shapes with other randomness, at the limit and just below it, where a
    /// power of two or an odd length may matter.
    fn search(&mut self, deadline: Instant) -> Result<()> {
        let top = self.survey.spec.top_size();
        let sizes = [top, top - 1, top, 1 << top.ilog2(), top - top / 16].map(|size| size.max(1));
        let (mut step, mut stale) = (0, 0);
        while stale < PATIENCE && !self.is_over() && Instant::now() < deadline {
            let Some(record) = self.rung().first().map(|sample| sample.time) else { break };
            let rung = self.rung();
            let shape = rung[step % SUSPECTS.min(rung.len())].recipe.shape;
            let randomness = self.survey.seed.wrapping_add(step as u64 + 1);
            self.try_out(Recipe { size: sizes[step % sizes.len()], shape, randomness })?;
            self.settle(deadline)?;
            let is_slower = self.rung()[0].time > record.mul_f64(PROGRESS);
            (step, stale) = (step + 1, if is_slower { 0 } else { stale + 1 });
        }
        Ok(())
    }

    /// Runs the rung's slowest case again, until one stays the slowest.
    fn settle(&mut self, deadline: Instant) -> Result<()> {
        loop {
            self.rung().sort_by_key(|sample| Reverse(sample.time));
            let unsure =
                self.rung().first().filter(|sample| sample.runs < RUNS).map(|it| it.recipe);
            let Some(recipe) = unsure.filter(|_| !self.is_over() && Instant::now() < deadline)
            else {
                return Ok(());
            };
            let Some((input, _)) = self.make(recipe) else { return Ok(()) };
            let again = self.gauge.repeat(&input, &self.survey.plan.cancel())?;
            let sample = &mut self.rung()[0];
            sample.time = again.map_or(sample.time, |again| cost(&again).min(sample.time));
            sample.runs += 1;
        }
    }

    fn try_out(&mut self, recipe: Recipe) -> Result<()> {
        let Some((input, size)) = self.make(recipe) else {
            self.survey.count(None);
            return Ok(());
        };
        let hash = FxBuildHasher.hash_one(&input);
        if !self.seen.insert(hash) {
            return Ok(());
        }
        let sample = |execution: &Execution, verdict| {
            let time =
                if verdict == Some(Verdict::Timeout) { execution.time } else { cost(execution) };
            Sample {
                recipe,
                size,
                bytes: input.len() as u64,
                time,
                memory: execution.memory,
                runs: 1,
                verdict,
            }
        };
        let sample = match self.gauge.read(&input, size, &self.survey.plan.cancel())? {
            Reading::Passed(execution) => Some(sample(&execution, None)),
            Reading::Failed(mut breach) => {
                breach.case = format!("size {}, {}", HumanCount(size), recipe.shape);
                let evidence = &self.breach.insert(breach).evidence;
                Some(sample(&evidence.attempt.execution, Some(evidence.verdict)))
            }
            Reading::Skipped => None,
            Reading::Cancelled => return Ok(()),
        };
        self.survey.count(sample.as_ref().map(|_| (hash, size)));
        self.rung().extend(sample);
        Ok(())
    }

    /// The input and its size, unless the spec allows none like it.
    fn make(&self, Recipe { size, shape, randomness }: Recipe) -> Option<(Vec<u8>, u64)> {
        let mut input = Vec::new();
        let measure =
            self.survey.spec.generator().write_shaped(size, shape, randomness, &mut input).ok()?;
        Some((input, measure.size.max(1)))
    }

    fn mention_untried(&mut self, shapes: &[Shape], how: &str) {
        if !shapes.is_empty() && !self.is_over() {
            let names: Vec<_> = shapes.iter().map(Shape::to_string).collect();
            let (solution, names) = (self.gauge.name(), names.join(", "));
            self.survey.warn(format!(
                "there was no time to run {solution}{how} at full size on: {names}. Raise --time"
            ));
        }
    }

    fn rung(&mut self) -> &mut Vec<Sample> {
        if self.rungs.is_empty() {
            self.rungs.push(Vec::new());
        }
        let last = self.rungs.len() - 1;
        &mut self.rungs[last]
    }

    fn is_over(&self) -> bool {
        self.breach.is_some() || self.survey.plan.is_interrupted()
    }
}

/// Sizes that double, and end at `top`.
fn ladder(top: u64) -> Vec<u64> {
    let half = |&size: &u64| Some(size / 2).filter(|&half| half >= LEAST_SIZE);
    let mut sizes: Vec<_> = std::iter::successors(Some(top), half).collect();
    sizes.reverse();
    sizes
}
