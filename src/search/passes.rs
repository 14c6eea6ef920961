//! The short passes that go with every search: when each begins, and what becomes of its findings.

use std::thread::Scope;
use std::time::Duration;

use anyhow::Result;

use super::beside::Beside;
use super::coordinator::Coordinator;
use super::limits::{Edge, LimitPass};
use crate::failure::ConfirmedFailure;
use crate::program::Cancel;

/// Small failures are the better ones, so they have a head start: this part of the time, at most this.
const HEAD_START: (f64, Duration) = (0.4, Duration::from_secs(5));
/// A pass has this part of the time, within these bounds.
const SHARE: u32 = 5;
const BUDGETS: (Duration, Duration) = (Duration::from_millis(300), Duration::from_secs(60));
/// By this index a search has climbed to the largest values.
const LEAST_INDICES: u64 = 128;

/// What a pass has found.
#[derive(Default)]
pub(super) struct Outcome {
    pub limit_cases: u64,
    pub failures: Vec<ConfirmedFailure>,
    pub warnings: Vec<String>,
}

pub(super) struct Passes<'scope, 'env> {
    limits: Beside<'scope, 'env, Outcome>,
}

impl<'scope, 'env> Passes<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, cancel: Cancel) -> Self {
        Self { limits: Beside::new(scope, cancel) }
    }

    pub fn cancel(&self) {
        self.limits.cancel();
    }
}

impl Coordinator<'_, '_, '_> {
    /// Begins what is due, and takes in what has ended.
    pub(super) fn tend_passes(&mut self) -> Result<()> {
        let (counted, left) = (self.session.time_counted(), self.session.time_left());
        let head_start = left.map(|left| (counted + left).mul_f64(HEAD_START.0));
        // Functions may share state, so none is called beside the workers.
        let has_function = self.task.actors().any(|actor| actor.program().is_none());
        if counted >= head_start.unwrap_or(HEAD_START.1).min(HEAD_START.1) && !has_function {
            self.begin_limit_pass();
        }
        let outcome = self.passes.limits.poll();
        self.take_in(outcome)
    }

    /// Sees the passes to their ends, once the search has come to its own.
    pub(super) fn finish_passes(&mut self, is_complete: bool) -> Result<()> {
        if !is_complete && self.tally.cases > 0 {
            self.begin_limit_pass();
        }
        let outcome = self.open.contains(&true).then(|| self.passes.limits.wait()).flatten();
        self.take_in(outcome)
    }

    fn begin_limit_pass(&mut self) {
        let (task, ladder) = (self.task, &self.ladder);
        let is_due = !self.passes.limits.is_busy() && !self.session.position().has_tried_limits;
        let Some(spec) = task.spec.as_ref().filter(|_| is_due && self.traits.is_sampled) else {
            return;
        };
        let size = ladder.largest_in(|held| held.is_none()).max(1);
        let edge = Edge {
            size: if self.committed < LEAST_INDICES { 0 } else { size },
            magnitude: ladder.magnitude_below(size),
            has_turned_slow: !ladder.frontier().closers.is_empty(),
            quick: ladder.gate().slow,
        };
        let (counted, left) = (self.session.time_counted(), self.session.time_left());
        let is_by_time = self.session.plan.cases.is_none();
        let time = counted + left.filter(|_| is_by_time).unwrap_or_default();
        let pass = LimitPass {
            task,
            spec,
            open: (0..self.open.len()).map(|at| !self.session.log().has_failed(at)).collect(),
            edge,
            seen: (self.seen, self.tally.distinct.hash),
            randomness: self.session.stream().key(),
            budget: (time / SHARE).clamp(BUDGETS.0, BUDGETS.1),
        };
        self.passes.limits.start(move |cancel| pass.run(cancel));
    }

    fn take_in(&mut self, outcome: Option<Outcome>) -> Result<()> {
        let Some(Outcome { limit_cases, failures, warnings }) = outcome else { return Ok(()) };
        self.session.position().has_tried_limits = !self.session.plan.is_interrupted();
        self.session.summary().limit_cases += limit_cases;
        warnings.into_iter().for_each(|warning| self.session.warn(warning));
        for confirmed in failures {
            if self.open[confirmed.solution] {
                self.keep(&confirmed)?;
            }
        }
        Ok(())
    }
}
