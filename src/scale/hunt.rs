//! Chooses the cases: every shape at doubling sizes, and then more like the slowest.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::ScaleRun;
use super::growth::{FITTED_POINTS, Timing};
use super::measurer::{Measurer, ScaleFailure};
use crate::cases::Recipe;
use crate::digest::quick_hash;
use crate::judge::Finding;
use crate::program::Execution;
use crate::spec::Shape;

const LEAST_SIZE: u64 = 4;
/// The most that one of the smaller sizes gets of the time that is left.
const MOST_FOR_A_RUNG: f64 = 0.15;
/// The search varies this many of the slowest shapes.
const SUSPECTS: usize = 3;
/// It ends after so many cases in a row that are not this much slower than the slowest.
const PATIENCE: u32 = 12;
const PROGRESS: f64 = 1.1;
/// Other work on the machine only ever adds time, so a case's time is the least of some runs.
const RUNS: u32 = 3;

pub(super) struct Hunt<'h, 's, 'a> {
    run: &'h mut ScaleRun<'s, 'a>,
    measurer: Measurer<'a>,
    /// The timings of each size, slowest first once settled.
    rungs: Vec<Vec<Timing>>,
    seen: FxHashSet<u64>,
    failure: Option<ScaleFailure>,
}

impl<'h, 's, 'a> Hunt<'h, 's, 'a> {
    pub fn new(run: &'h mut ScaleRun<'s, 'a>, measurer: Measurer<'a>) -> Self {
        Self { run, measurer, rungs: Vec::new(), seen: FxHashSet::default(), failure: None }
    }

    /// Climbs to the spec's limits, or to the first failure. However short the time, it gets there.
    pub fn slowest(&mut self, time: Duration) -> Result<Option<ScaleFailure>> {
        let (started, sizes) = (Instant::now(), ladder(self.run.cases.spec.top_size()));
        let left = || time.saturating_sub(started.elapsed());
        let mut shapes = self.run.cases.spec.shapes();
        for (at, &size) in sizes.iter().enumerate() {
            let above = sizes.len() - 1 - at;
            if self.is_over() {
                break;
            }
            if above > 0 && left().is_zero() {
                self.rungs.push(Vec::new());
                continue;
            }
            // Each size costs about as much as all below it, but start-up is paid at every one.
            let share = match above {
                0 => 1.0,
                _ => {
                    0.5f64.powi(above as i32 + 1).max(0.3 / sizes.len() as f64).min(MOST_FOR_A_RUNG)
                }
            };
            let tried = self.sweep(size, &shapes, left().mul_f64(share))?;
            if above == 0 {
                self.mention_untried(&shapes[tried..], "");
            }
            self.settle(Instant::now() + left().mul_f64(share / 4.0))?;
            // Next time the slowest goes first, and then those that were left out.
            shapes.rotate_left(tried);
            let slowest = self.rung().first().map(|timing| timing.recipe.shape);
            shapes.sort_by_key(|&shape| Some(shape) != slowest);
        }
        self.search(Instant::now() + left())?;
        let failure = self.failure.take();
        self.trace_back()?;
        Ok(self.failure.take().or(failure))
    }

    /// Runs the worst shape at the sizes just below, wherever there was no time for it, since its
    /// growth is the one that matters.
    fn trace_back(&mut self) -> Result<()> {
        let worst = self.rung().iter().max_by_key(|timing| (timing.verdict.is_some(), timing.time));
        let Some(shape) = worst.map(|timing| timing.recipe.shape) else { return Ok(()) };
        let sizes = ladder(self.run.cases.spec.top_size());
        let last = self.rungs.len() - 1;
        let first = last.saturating_sub(FITTED_POINTS);
        for (rung, &size) in self.rungs.split_off(first).into_iter().zip(&sizes[first..]) {
            self.rungs.push(rung);
            if self.rungs.len() <= last && !self.is_over() {
                self.try_out(Recipe::new(size, shape, self.run.session.seed()))?;
            }
            if self.failure.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Runs each shape at the spec's limits. Gives how many cases were judged, and the first failure.
    pub fn largest(mut self, time: Duration) -> Result<(u64, Option<ScaleFailure>)> {
        let shapes = self.run.cases.spec.shapes();
        let tried = self.sweep(self.run.cases.spec.top_size(), &shapes, time)?;
        self.mention_untried(&shapes[tried..], " under the sanitizers");
        let cases = self.rung().len() as u64;
        let Some(at_full_size) = self.failure.take() else { return Ok((cases, None)) };
        // The same shape may fail at a size that is far quicker to shrink.
        let mut smaller = ladder(self.run.cases.spec.top_size());
        smaller.pop();
        for size in smaller {
            self.sweep(size, &shapes[tried - 1..tried], time)?;
        }
        Ok((cases, self.failure.or(Some(at_full_size))))
    }

    /// The timings of each size, smallest first.
    pub fn into_rungs(self) -> Vec<Vec<Timing>> {
        self.rungs
    }

    /// Starts a rung. Gives how many of the shapes there was time for, which is one at least.
    fn sweep(&mut self, size: u64, shapes: &[Shape], time: Duration) -> Result<usize> {
        let started = Instant::now();
        self.rungs.push(Vec::new());
        for (done, &shape) in shapes.iter().enumerate() {
            if self.is_over() || (!self.rung().is_empty() && started.elapsed() >= time) {
                return Ok(done);
            }
            self.try_out(Recipe::new(size, shape, self.run.session.seed()))?;
        }
        Ok(shapes.len())
    }

    /// Tries the slowest shapes with other randomness, at the limit and just below it, where a
    /// power of two or an odd length may matter.
    fn search(&mut self, deadline: Instant) -> Result<()> {
        let top = self.run.cases.spec.top_size();
        let sizes = [top, top - 1, top, 1 << top.ilog2(), top - top / 16].map(|size| size.max(1));
        let (mut step, mut stale) = (0, 0);
        while stale < PATIENCE && !self.is_over() && Instant::now() < deadline {
            let Some(record) = self.rung().first().map(|timing| timing.time) else { break };
            let rung = self.rung();
            let shape = rung[step % SUSPECTS.min(rung.len())].recipe.shape;
            let randomness = self.run.session.seed().wrapping_add(step as u64 + 1);
            self.try_out(Recipe::new(sizes[step % sizes.len()], shape, randomness))?;
            self.settle(deadline)?;
            let is_slower = self.rung()[0].time > record.mul_f64(PROGRESS);
            (step, stale) = (step + 1, if is_slower { 0 } else { stale + 1 });
        }
        Ok(())
    }

    /// Runs the rung's slowest case again, until one stays the slowest.
    fn settle(&mut self, deadline: Instant) -> Result<()> {
        loop {
            self.rung().sort_by_key(|timing| Reverse(timing.time));
            let unsure =
                self.rung().first().filter(|timing| timing.runs < RUNS).map(|it| it.recipe);
            let Some(recipe) = unsure.filter(|_| !self.is_over() && Instant::now() < deadline)
            else {
                return Ok(());
            };
            let Some(case) = self.run.cases.make(recipe) else { return Ok(()) };
            let again = self.measurer.time_again(&case)?;
            let timing = &mut self.rung()[0];
            timing.time = again.map_or(timing.time, |again| again.min(timing.time));
            timing.runs += 1;
        }
    }

    fn try_out(&mut self, recipe: Recipe) -> Result<()> {
        let Some(case) = self.run.cases.make(recipe) else {
            self.run.count(None);
            return Ok(());
        };
        let (hash, size, bytes) = (quick_hash(&case.input), case.size, case.input.len() as u64);
        if !self.seen.insert(hash) {
            return Ok(());
        }
        let timing = |execution: &Execution, verdict| {
            let time = execution.time;
            Timing { recipe, size, bytes, time, memory: execution.memory, runs: 1, verdict }
        };
        let timing = match self.measurer.measure(&case)? {
            (_, Finding::Passed(attempt)) => Some(timing(&attempt.execution, None)),
            (solution, Finding::Failed(evidence)) => {
                let evidence = &self.failure.insert(ScaleFailure { solution, evidence }).evidence;
                Some(timing(&evidence.attempt.execution, Some(evidence.verdict)))
            }
            (_, Finding::Cancelled) => return Ok(()),
            _ => None,
        };
        self.run.count(timing.as_ref().map(|_| (hash, size)));
        self.rung().extend(timing);
        Ok(())
    }

    fn mention_untried(&mut self, shapes: &[Shape], how: &str) {
        if !shapes.is_empty() && !self.is_over() {
            let names: Vec<_> = shapes.iter().map(Shape::to_string).collect();
            let (solution, names) = (self.measurer.name(), names.join(", "));
            self.run.session.warn(format!(
                "there was no time to run {solution}{how} at full size on: {names}. Raise --time"
            ));
        }
    }

    fn rung(&mut self) -> &mut Vec<Timing> {
        if self.rungs.is_empty() {
            self.rungs.push(Vec::new());
        }
        let last = self.rungs.len() - 1;
        &mut self.rungs[last]
    }

    fn is_over(&self) -> bool {
        self.failure.is_some() || self.run.session.plan.is_interrupted()
    }
}

/// Sizes that double, and end at `top`.
fn ladder(top: u64) -> Vec<u64> {
    let half = |&size: &u64| Some(size / 2).filter(|&half| half >= LEAST_SIZE);
    let mut sizes: Vec<_> = std::iter::successors(Some(top), half).collect();
    sizes.reverse();
    sizes
}
