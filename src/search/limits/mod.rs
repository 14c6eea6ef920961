//! A few cases at the spec's limits, in several shapes, and a few as large as the oracle can bear.
//!
//! The oracle is led up by steps, since it may turn wrong where it would turn slow. Beyond it the
//! solution runs alone. A broken helper only ends the reach: it was written for small inputs.

mod trial;

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::ladder::Edge;
use super::passes::Outcome;
use super::seen::Seen;
use crate::cases::Shaped;
use crate::judge::Judge;
use crate::program::{Cancel, Program};
use crate::spec::{Shape, Spec};
use crate::store::HashKind;
use crate::task::Task;
use trial::Went;

/// An oracle that has turned slow by this size is exponential, and more time gains it nothing.
const EXPONENTIAL: u64 = 64;
const LONGEST_GRACE: Duration = Duration::from_secs(20);
/// A lane that has come to this size has climbed the values too.
const CLIMBED: u64 = 28;
const LEAP: u64 = 1000;
/// So many shapes may take a third budget.
const LEAST_SHAPES: usize = 3;
const STEPS_IN_A_CLIMB: u32 = 8;

pub(super) struct LimitPass<'t> {
    pub task: &'t Task,
    pub spec: &'t Spec,
    pub open: Vec<bool>,
    pub edge: Edge,
    pub side_edges: Vec<Edge>,
    /// The search has come to the largest values, so the main edge is one to go on from.
    pub has_climbed: bool,
    /// The oracle's least time, and what counts as quick.
    pub least: Duration,
    pub quick: Duration,
    pub seen: (&'t Seen, HashKind),
    pub randomness: u64,
    pub budget: Duration,
}

struct Run<'t> {
    pass: LimitPass<'t>,
    judge: Judge<'t>,
    interrupt: Cancel,
    /// Due at the interrupt too.
    cancel: Cancel,
    cases: Shaped<'t>,
    /// The hash of each case that it has run, and whether that was compared.
    own: FxHashSet<(u64, bool)>,
    started: Instant,
    /// The least size at which each solution has been too slow.
    slow_at: Vec<u64>,
    outcome: Outcome,
}

impl LimitPass<'_> {
    pub fn run(self, interrupt: Cancel) -> Outcome {
        let (task, started) = (self.task, Instant::now());
        // Enough to confirm a timeout that begins as the time ends, on a busy machine too.
        let grace =
            task.limits.time.min(LONGEST_GRACE) * 3 + task.oracle_timeout.min(LONGEST_GRACE);
        let cancel =
            Cancel { deadline: Some(started + 3 * self.budget + grace), ..interrupt.clone() };
        let mut run = Run {
            judge: Judge::new(task, cancel.clone()),
            interrupt,
            cancel,
            cases: Shaped::new(self.spec),
            own: FxHashSet::default(),
            started,
            slow_at: vec![u64::MAX; self.open.len()],
            outcome: Outcome::default(),
            pass: self,
        };
        run.all();
        run.outcome
    }
}

impl Run<'_> {
    fn all(&mut self) {
        let LimitPass { task, spec, edge, budget, has_climbed, .. } = self.pass;
        let (mut shapes, mut top) = (spec.shapes(), spec.top_size());
        // Without lengths, a random case is no other than those of the search.
        shapes.rotate_left(usize::from(top == 1));
        // A slow task's search has met no long case at all, and these cost it little more.
        if self.leaps() && !edge.has_turned_slow && edge.size < LEAP {
            for &shape in shapes.iter().filter(|_| top > LEAP) {
                let is_late = self.is_over() || self.started.elapsed() > budget / 2;
                if is_late || self.try_case(Some(edge), LEAP, shape) == Went::TooFar {
                    break;
                }
            }
        }
        let mut reach = self.reach(edge, has_climbed, shapes[0], budget);
        // A function cannot be stopped as cleanly as a program, so it is not sent far beyond its time.
        if task.solutions.iter().any(|it| it.program().is_none()) && reach < top {
            top = self.climb(None, reach.max(edge.size), 0, shapes[0], budget);
        }
        // Each shape at full size and, after the first few, the first again one short of it.
        let mut turns = Vec::from_iter(shapes.iter().map(|&shape| (shape, 0)));
        turns.insert(LEAST_SHAPES.min(turns.len()), (shapes[0], 1));
        for (turn, (shape, short)) in turns.into_iter().enumerate() {
            let was_full = reach == top && edge.magnitude.is_none();
            if turn == LEAST_SHAPES && !was_full {
                self.side_lanes(&shapes[..2]);
            }
            if self.is_over()
                || (turn > 0 && self.has_spent(if turn < LEAST_SHAPES { 3 } else { 2 }))
            {
                break;
            }
            // The second budget is kept for the full size.
            let is_late = turn > 0 && reach < top && self.has_spent(1);
            let size = if is_late { 0 } else { reach.saturating_sub(short) };
            let went = self.try_case(Some(edge), size, shape);
            if went == Went::TooFar {
                reach /= 4;
            }
            // An interactor may need the oracle's answer, so it has no part beyond it.
            if (went == Went::TooFar || !was_full) && task.interactor.is_none() {
                self.try_case(None, top.saturating_sub(short), shape);
            }
        }
    }

    /// With one variable held, the oracle may bear the limits of the others.
    fn side_lanes(&mut self, shapes: &[Shape]) {
        let LimitPass { spec, edge: main, budget, .. } = self.pass;
        for edge in self.pass.side_edges.clone() {
            let may_gain =
                edge.held.has_a_size() || (main.magnitude.is_some() && edge.magnitude.is_none());
            if may_gain && !self.has_spent(3) {
                let reach = self.reach(edge, edge.size >= CLIMBED, shapes[0], budget / 4);
                for &shape in shapes.iter().filter(|_| reach == spec.top_size()) {
                    self.try_case(Some(edge), reach, shape);
                }
            }
        }
    }

    /// The size at which a lane's answers can be compared; 0 if there is none worth the time.
    fn reach(&mut self, edge: Edge, has_climbed: bool, shape: Shape, time: Duration) -> u64 {
        let (leaps, top) = (self.leaps(), self.pass.spec.top_size());
        let is_hopeless = edge.has_turned_slow && edge.size <= EXPONENTIAL && edge.size < top;
        if is_hopeless || !(leaps || has_climbed) {
            return 0;
        }
        self.climb(Some(edge), edge.size.min(top), if leaps { LEAP } else { 0 }, shape, time)
    }

    /// The full size if that is within the time limit, or else the largest that takes little time.
    fn climb(
        &mut self,
        edge: Option<Edge>,
        mut size: u64,
        least_step: u64,
        shape: Shape,
        time: Duration,
    ) -> u64 {
        let LimitPass { task, spec, least, .. } = self.pass;
        let (top, little, started) = (spec.top_size(), time / STEPS_IN_A_CLIMB, Instant::now());
        let (mut reach, mut factor, mut may_reach_top) = (size, 2, false);
        while size < top
            && !self.is_over()
            && started.elapsed() < time * (1 + u32::from(may_reach_top))
        {
            let next = if size < EXPONENTIAL { size + size.div_ceil(8) } else { size * factor };
            size = next.max(least_step).min(top);
            let took = match self.try_case(edge, size, shape) {
                Went::TooFar => break,
                Went::Unrun => Duration::ZERO,
                Went::Judged(took) => took.saturating_sub(least),
            };
            reach = if took <= little || size == top { size } else { reach };
            may_reach_top = took.mul_f64(top as f64 / size as f64) <= task.limits.time;
            factor = match took {
                _ if took <= little / 8 => 4,
                _ if may_reach_top => (top / size + 1).min(8),
                _ if took <= little / 2 => 2,
                _ => break,
            };
        }
        reach
    }

    /// An oracle that cannot wrap around needs no fine steps, which a slow task has no time for.
    fn leaps(&self) -> bool {
        let oracle = self.pass.task.oracle.as_ref();
        oracle.and_then(|it| it.program()).is_some_and(Program::never_overflows)
    }

    fn has_spent(&self, budgets: u32) -> bool {
        self.started.elapsed() > budgets * self.pass.budget
    }

    fn is_over(&self) -> bool {
        self.cancel.is_due() || !self.pass.open.contains(&true)
    }
}
