//! The short passes that go with every search: when each begins, and what becomes of its findings.

use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::beside::Beside;
use super::coordinator::Coordinator;
use super::limits::LimitPass;
use super::sanitized::{self, SanitizedPass, Twins};
use crate::cases::PRELUDE;
use crate::failure::ConfirmedFailure;
use crate::log::Ending;
use crate::program::Cancel;
use crate::spec::Held;
use crate::task::{Actor, Expected};
use crate::vocabulary::Verdict;

/// Small failures are the better ones, so they have a head start: this part of the time, at most this.
const HEAD_START: (f64, Duration) = (0.4, Duration::from_secs(5));
/// Building under the sanitizers begins this many times sooner.
const BUILD_SOONER: u32 = 4;
/// A pass has this part of the time, within these bounds.
pub(super) const SHARE: u32 = 5;
const BUDGETS: (Duration, Duration) = (Duration::from_millis(300), Duration::from_secs(60));

/// What a pass has found.
#[derive(Default)]
pub(super) struct Outcome {
    pub limit_cases: u64,
    pub sanitized_cases: u64,
    pub failures: Vec<ConfirmedFailure>,
    pub warnings: Vec<String>,
}

pub(super) struct Passes<'scope, 'env> {
    limits: Beside<'scope, 'env, Outcome>,
    /// It also says how long it took.
    building: Beside<'scope, 'env, (Twins, Duration)>,
    has_begun_building: bool,
    twins: Vec<(usize, Actor)>,
    sanitized: Beside<'scope, 'env, Outcome>,
}

impl<'scope, 'env> Passes<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, cancel: Cancel) -> Self {
        Self {
            limits: Beside::new(scope, cancel.clone()),
            building: Beside::new(scope, cancel.clone()),
            has_begun_building: false,
            twins: Vec::new(),
            sanitized: Beside::new(scope, cancel),
        }
    }

    pub fn cancel(&self) {
        self.limits.cancel();
        self.building.cancel();
        self.sanitized.cancel();
    }
}

impl<'c, 'env> Coordinator<'c, '_, 'env> {
    /// Begins what is due, and takes in what has ended.
    pub(super) fn tend_passes(&mut self) -> Result<()> {
        let (counted, left) = (self.session.time_counted(), self.session.time_left());
        let latest = left.map_or(Duration::MAX, |left| (counted + left).mul_f64(HEAD_START.0));
        let head_start = latest.min(HEAD_START.1);
        // Functions may share state, so none is called beside the workers.
        if self.task.has_function() {
            return Ok(());
        }
        if counted >= head_start / BUILD_SOONER {
            self.begin_building();
        }
        if let Some((twins, took)) = self.passes.building.poll() {
            // Compiling does not count against the time, and it has had a share of the cores.
            let (jobs, cores) = (self.session.plan.jobs, thread::available_parallelism());
            if cores.is_ok_and(|cores| cores.get() <= jobs) {
                self.session.position().overtime += took / (jobs as u32 + 1);
            }
            self.take_twins(twins);
        }
        // A slow search that has the time first climbs the values, so that its oracle can be led on.
        if counted >= if self.committed < PRELUDE { latest } else { head_start } {
            self.begin_limit_pass();
            self.begin_sanitized_pass();
        }
        self.take_in(Beside::poll)
    }

    /// Sees the passes to their ends, once the search has come to its own.
    pub(super) fn finish_passes(&mut self, ending: Ending) -> Result<()> {
        if self.tally.cases == 0 || !self.open.contains(&true) {
            self.passes.cancel();
            return Ok(());
        }
        // Other stages follow, and the passes have had their part of this one.
        if self.task.has_expectations() && ending == Ending::Time {
            self.passes.cancel();
            return self.take_in(Beside::wait);
        }
        self.begin_building();
        if ending != Ending::AllInputs {
            self.begin_limit_pass();
        }
        self.take_in(Beside::wait)?;
        let building = &mut self.passes.building;
        if let Some((twins, _)) = self.session.off_the_clock(|| building.wait()) {
            self.take_twins(twins);
        }
        self.begin_sanitized_pass();
        self.take_in(Beside::wait)
    }

    fn begin_building(&mut self) {
        let (task, has_begun) =
            (self.task, std::mem::replace(&mut self.passes.has_begun_building, true));
        if !has_begun && self.session.plan.diagnose && !self.session.position().has_sanitized {
            // A package may have dozens of solutions, and the pass needs time of its own.
            let (since, time) = (Instant::now(), self.session.time_left());
            let deadline = time.filter(|_| task.has_expectations()).map(|it| since + it / 2);
            self.passes.building.start(move |cancel| {
                (sanitized::build(task, &Cancel { deadline, ..cancel }), since.elapsed())
            });
        }
    }

    fn take_twins(&mut self, (twins, warnings): Twins) {
        warnings.into_iter().for_each(|warning| self.session.warn(warning));
        self.passes.twins = twins;
    }

    fn begin_sanitized_pass(&mut self) {
        let mut twins = std::mem::take(&mut self.passes.twins);
        twins.retain(|&(at, _)| !self.session.log().has_failed(at));
        if !twins.is_empty() {
            let pass = SanitizedPass {
                task: self.task,
                stream: self.session.stream(),
                indices: self.committed,
                gate: self.ladder.gate().clone(),
                budget: self.budget() / 2 / twins.len() as u32,
                twins,
            };
            self.passes.sanitized.start(move |cancel| pass.run(cancel));
        }
    }

    fn budget(&self) -> Duration {
        let left = self.session.time_left().filter(|_| self.session.plan.cases.is_none());
        ((self.session.time_counted() + left.unwrap_or_default()) / SHARE)
            .clamp(BUDGETS.0, BUDGETS.1)
    }

    fn begin_limit_pass(&mut self) {
        let (task, ladder) = (self.task, &self.ladder);
        let is_due = !self.passes.limits.is_busy() && !self.session.position().has_tried_limits;
        // A main solution needs no leading up, and gets the full-size cases after the search.
        let is_due = is_due && task.main_solution().is_none();
        let Some(spec) = task.spec.as_ref().filter(|_| is_due && self.traits.is_sampled) else {
            return;
        };
        // The oracle's own file, or a starter, was never meant for the limits.
        let (log, is_weak) = (self.session.log(), |at| task.weaknesses.iter().any(|it| it.0 == at));
        // A wrong solution is better killed by a small case, and an accepted one answers its large ones later.
        let has_referee = (0..self.open.len()).any(|at| task.expected(at) == Expected::ACCEPTED);
        let waits = |at| {
            let expected = task.expected(at);
            expected.includes(Verdict::Timeout) || (has_referee && !expected.may_pass())
        };
        let open = (0..self.open.len()).map(|at| !log.has_failed(at) && !is_weak(at) && !waits(at));
        let open = open.collect();
        let pass = LimitPass {
            task,
            spec,
            open,
            edge: ladder.edge(Held::NONE),
            side_edges: spec.lanes().into_iter().map(|held| ladder.edge(held)).collect(),
            has_climbed: self.committed >= PRELUDE,
            least: ladder.frontier().least.unwrap_or_default(),
            quick: ladder.gate().slow,
            seen: (self.seen, self.tally.distinct.hash),
            randomness: self.session.stream().key(),
            budget: self.budget(),
        };
        self.passes.limits.start(move |cancel| pass.run(cancel));
    }

    fn take_in(
        &mut self,
        take: fn(&mut Beside<'c, 'env, Outcome>) -> Option<Outcome>,
    ) -> Result<()> {
        if let Some(outcome) = take(&mut self.passes.limits) {
            self.session.position().has_tried_limits = !self.session.plan.is_interrupted();
            self.report(outcome)?;
        }
        if let Some(outcome) = take(&mut self.passes.sanitized) {
            self.session.position().has_sanitized = !self.session.plan.is_interrupted();
            self.report(outcome)?;
        }
        Ok(())
    }

    fn report(&mut self, outcome: Outcome) -> Result<()> {
        self.session.summary().limit_cases += outcome.limit_cases;
        self.session.summary().sanitized_cases += outcome.sanitized_cases;
        outcome.warnings.into_iter().for_each(|warning| self.session.warn(warning));
        for confirmed in outcome.failures {
            if self.open[confirmed.solution] {
                self.keep(&confirmed)?;
            }
        }
        Ok(())
    }
}
