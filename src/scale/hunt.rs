//! Chooses the cases: every shape at doubling sizes, and then a climb from the slowest.

use std::cmp::Reverse;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::ScaleRun;
use super::growth::{FITTED_POINTS, Timing};
use super::measurer::{Measurer, ScaleFailure};
use crate::cases::{Case, Recipe};
use crate::digest::quick_hash;
use crate::judge::Finding;
use crate::program::Execution;
use crate::spec::{Heights, Peaks, Shape};

const LEAST_SIZE: u64 = 4;
/// The most that one of the smaller sizes gets of the time that is left.
const MOST_FOR_A_RUNG: f64 = 0.15;
/// What the shapes at full size may take of it, so that some is left for the climb.
const MOST_FOR_THE_TOP: f64 = 0.75;
/// Once the time is up, so many shapes are tried for one case at full size.
const LAST_TRIES: usize = 3;
/// Other work on the machine only ever adds time, so a case's time is the least of some runs.
const RUNS: u32 = 3;

pub(super) struct Hunt<'h, 's, 'a> {
    pub run: &'h mut ScaleRun<'s, 'a>,
    measurer: Measurer<'a>,
    /// The timings of each size, slowest first once settled.
    rungs: Vec<Vec<Timing>>,
    seen: FxHashSet<u64>,
    failure: Option<ScaleFailure>,
    peaks: Peaks<'a>,
    /// The case that was running when even the overtime ended.
    cut_short: Option<String>,
}

impl<'h, 's, 'a> Hunt<'h, 's, 'a> {
    pub fn new(run: &'h mut ScaleRun<'s, 'a>, measurer: Measurer<'a>) -> Self {
        let (peaks, seen) = (Peaks::of_lengths(run.cases.spec), FxHashSet::default());
        Self { run, measurer, rungs: Vec::new(), seen, failure: None, peaks, cut_short: None }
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
            if above == 0 {
                // After the slowest so far come the most telling.
                let order = self.run.cases.spec.shapes();
                shapes[1..].sort_by_key(|shape| order.iter().position(|it| it == shape));
            }
            // Each size costs about as much as all below it, but start-up is paid at every one.
            let share = match above {
                0 => MOST_FOR_THE_TOP,
                _ => {
                    0.5f64.powi(above as i32 + 1).max(0.3 / sizes.len() as f64).min(MOST_FOR_A_RUNG)
                }
            };
            let tried = self.sweep(size, &shapes, left().mul_f64(share))?;
            if above == 0 && !self.is_over() {
                self.mention_untried(&shapes[tried..], "");
            }
            self.settle(Instant::now() + left().mul_f64(share / 4.0))?;
            // Next time the slowest goes first, and then those that were left out.
            shapes.rotate_left(tried);
            let slowest = self.rung().first().map(|timing| timing.recipe.shape);
            shapes.sort_by_key(|&shape| Some(shape) != slowest);
        }
        self.trace_back(started + time)?;
        self.climb(started + time)?;
        self.mention_unreached();
        let failure = self.failure.take();
        if failure.is_some() {
            self.trace_back(started + 2 * time)?;
        }
        Ok(self.failure.take().or(failure))
    }

    /// Runs the worst shape at the sizes just below, wherever there was no time for it, since its
    /// growth is the one that matters.
    fn trace_back(&mut self, deadline: Instant) -> Result<()> {
        let shaped = self.rung().iter().filter(|timing| timing.variant.is_none());
        let worst = shaped.max_by_key(|timing| (timing.verdict.is_some(), timing.time));
        let Some(shape) = worst.map(|timing| timing.recipe.shape).filter(|_| !self.is_over())
        else {
            return Ok(());
        };
        let sizes = ladder(self.run.cases.spec.top_size());
        let last = self.rungs.len() - 1;
        let first = last.saturating_sub(FITTED_POINTS);
        for (rung, &size) in self.rungs.split_off(first).into_iter().zip(&sizes[first..]) {
            self.rungs.push(rung);
            if self.rungs.len() <= last && !self.is_over() && Instant::now() < deadline {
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
        let finished = tried - usize::from(self.cut_short.is_some());
        self.mention_untried(&shapes[finished..], " under the sanitizers");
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
            let has_tried = !self.rung().is_empty() || done >= LAST_TRIES;
            if self.is_over() || (has_tried && started.elapsed() >= time) {
                return Ok(done);
            }
            self.try_out(Recipe::new(size, shape, self.run.session.seed()))?;
        }
        Ok(shapes.len())
    }

    /// Runs the rung's slowest case again, until one stays the slowest.
    pub fn settle(&mut self, deadline: Instant) -> Result<()> {
        loop {
            self.rung().sort_by_key(|timing| Reverse(timing.time));
            let is_unsure = self.rung().first().is_some_and(|timing| timing.runs < RUNS);
            if !is_unsure || self.is_over() || Instant::now() >= deadline {
                return Ok(());
            }
            let Some(case) = self.case_at(0) else { return Ok(()) };
            let again = self.measurer.time_again(&case)?;
            let timing = &mut self.rung()[0];
            timing.time = again.map_or(timing.time, |again| again.min(timing.time));
            timing.runs += 1;
        }
    }

    pub fn try_out(&mut self, recipe: Recipe) -> Result<()> {
        let Some((case, heights)) = self.run.cases.make_with_heights(recipe) else {
            self.run.count(None);
            return Ok(());
        };
        self.measure(&case, &heights, recipe, None)
    }

    /// `variant` is the name of a case that the recipe has not made.
    pub fn measure(
        &mut self,
        case: &Rc<Case>,
        heights: &Heights,
        recipe: Recipe,
        variant: Option<String>,
    ) -> Result<()> {
        let (hash, size, bytes) = (quick_hash(&case.input), case.size, case.input.len() as u64);
        if !self.seen.insert(hash) {
            return Ok(());
        }
        let timing = |execution: &Execution, verdict| {
            let Execution { time, memory, .. } = *execution;
            let name = variant.clone().unwrap_or_else(|| recipe.shape.to_string());
            let variant = variant.as_ref().map(|_| Rc::clone(case));
            Timing { name, recipe, variant, size, bytes, time, memory, runs: 1, verdict }
        };
        let timing = match self.measurer.measure(case)? {
            (_, Finding::Passed(attempt)) => Some(timing(&attempt.execution, None)),
            (solution, Finding::Failed(evidence)) => {
                let evidence = &self.failure.insert(ScaleFailure { solution, evidence }).evidence;
                Some(timing(&evidence.attempt.execution, Some(evidence.verdict)))
            }
            (_, Finding::Cancelled) => {
                self.cut_short = Some(case.origin.to_string());
                return Ok(());
            }
            _ => None,
        };
        self.run.count(timing.as_ref().map(|_| (hash, size)));
        if timing.is_some() {
            self.peaks.add(heights);
        }
        self.rung().extend(timing);
        Ok(())
    }

    fn mention_untried(&mut self, shapes: &[Shape], how: &str) {
        if !shapes.is_empty() && self.failure.is_none() && !self.run.session.plan.is_interrupted() {
            let names: Vec<_> = shapes.iter().map(Shape::to_string).collect();
            let (solution, names) = (self.measurer.name(), names.join(", "));
            self.run.session.warn(format!(
                "there was no time to run {solution}{how} at full size on: {names}. Raise --time"
            ));
        }
    }

    fn mention_unreached(&mut self) {
        if self.failure.is_some() || self.run.session.plan.is_interrupted() {
            return;
        }
        let reason = match (&self.cut_short, self.peaks.shortfall()) {
            (Some(case), _) => {
                format!("the time ran out while it was running at {case}. Raise --time")
            }
            (_, Some(shortfall)) => format!("it was not run at the limits: {shortfall}"),
            _ if self.run.cases.spec.is_too_large_to_fill() => {
                "with every length at its limit a case \
                would be too large to make: add the statement's limit on their sum, if it has one"
                    .into()
            }
            _ => return,
        };
        self.run.session.weaken(Some(self.measurer.solution), &reason);
    }

    pub fn rung(&mut self) -> &mut Vec<Timing> {
        if self.rungs.is_empty() {
            self.rungs.push(Vec::new());
        }
        let last = self.rungs.len() - 1;
        &mut self.rungs[last]
    }

    pub fn is_over(&self) -> bool {
        self.failure.is_some() || self.cut_short.is_some() || self.run.session.plan.is_interrupted()
    }
}

/// Sizes that double, and end at `top`.
fn ladder(top: u64) -> Vec<u64> {
    let half = |&size: &u64| Some(size / 2).filter(|&half| half >= LEAST_SIZE);
    let mut sizes: Vec<_> = std::iter::successors(Some(top), half).collect();
    sizes.reverse();
    sizes
}
