//! A few cases at the spec's limits, in several shapes, and a few as large as the oracle can bear.
//!
//! The oracle is led up by steps, since it may turn wrong where it would turn slow. Beyond it the
//! solution runs alone. A broken helper only ends the reach: it was written for small inputs.

use std::time::{Duration, Instant};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::passes::Outcome;
use super::seen::Seen;
use crate::cases::{Case, Recipe, Shaped};
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::judge::{Evidence, Finding, Judge, Policy, Prior, Reference};
use crate::program::{Cancel, Program};
use crate::spec::{Shape, Spec};
use crate::store::HashKind;
use crate::task::Task;
use crate::vocabulary::Verdict;

/// An oracle that has turned slow by this size is exponential, and more time gains it nothing.
const EXPONENTIAL: u64 = 64;
const LONGEST_GRACE: Duration = Duration::from_secs(20);
const LEAP: u64 = 1000;
/// So many shapes may take a third budget.
const LEAST_SHAPES: usize = 3;
const STEPS_IN_A_BUDGET: u32 = 8;

/// What the search has learnt of the oracle.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The largest on which it was quick; 0 if too little is known to go on from.
    pub size: u64,
    /// The rung that values must keep to there, if any.
    pub magnitude: Option<usize>,
    pub has_turned_slow: bool,
    /// Its least time, and what counts as quick.
    pub least: Duration,
    pub quick: Duration,
}

pub(super) struct LimitPass<'t> {
    pub task: &'t Task,
    pub spec: &'t Spec,
    pub open: Vec<bool>,
    pub edge: Edge,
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

/// How a case went.
#[derive(Clone, Copy, PartialEq)]
enum Went {
    Judged(Duration),
    /// The spec has no such case, it is not new, or it is not valid.
    Unrun,
    /// It was too much for the oracle or for another helper.
    TooFar,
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
        let LimitPass { task, spec, edge, budget, .. } = self.pass;
        let (shapes, mut top) = (spec.shapes(), spec.top_size());
        let is_hopeless = edge.has_turned_slow && edge.size <= EXPONENTIAL && edge.size < top;
        // An oracle that cannot wrap around needs no fine steps, which a slow task has no time for.
        let leaps =
            task.oracle.as_ref().and_then(|it| it.program()).is_some_and(Program::never_overflows);
        let mut reach = match edge.size.min(top) {
            _ if is_hopeless => 0,
            from if leaps => self.climb(from, LEAP, shapes[0], true),
            0 => 0,
            from => self.climb(from, 0, shapes[0], true),
        };
        // A function cannot be stopped as cleanly as a program, so it is not sent far beyond its time.
        if task.solutions.iter().any(|it| it.program().is_none()) && reach < top {
            top = self.climb(reach.max(edge.size).max(1), 0, shapes[0], false);
        }
        // Each shape at full size and, after the first few, the first again one short of it.
        let mut turns = Vec::from_iter(shapes.iter().map(|&shape| (shape, 0)));
        turns.insert(LEAST_SHAPES.min(turns.len()), (shapes[0], 1));
        for (turn, (shape, short)) in turns.into_iter().enumerate() {
            let is_late = |budgets| turn > 0 && self.started.elapsed() > budgets * budget;
            if self.is_over() || is_late(if turn < LEAST_SHAPES { 3 } else { 2 }) {
                break;
            }
            // The second budget is kept for the full size.
            let was_full = reach == top && edge.magnitude.is_none();
            let size = if is_late(1) && reach < top { 0 } else { reach.saturating_sub(short) };
            let went = self.try_case(size, shape, true);
            if went == Went::TooFar {
                reach /= 4;
            }
            // An interactor may need the oracle's answer, so it has no part beyond it.
            if (went == Went::TooFar || !was_full) && task.interactor.is_none() {
                self.try_case(top.saturating_sub(short), shape, false);
            }
        }
    }

    /// The full size if that is within the time limit, or else the largest that takes little time.
    fn climb(&mut self, mut size: u64, least_step: u64, shape: Shape, is_compared: bool) -> u64 {
        let LimitPass { task, spec, edge, budget, .. } = self.pass;
        let (top, little) = (spec.top_size(), budget / STEPS_IN_A_BUDGET);
        let (mut reach, mut factor, mut time) = (size, 2, budget);
        while size < top && !self.is_over() && self.started.elapsed() < time {
            let next = if size < EXPONENTIAL { size + size.div_ceil(8) } else { size * factor };
            size = next.max(least_step).min(top);
            let took = match self.try_case(size, shape, is_compared) {
                Went::TooFar => break,
                Went::Unrun => Duration::ZERO,
                Went::Judged(took) => took.saturating_sub(edge.least),
            };
            reach = if took <= little || size == top { size } else { reach };
            let at_best = took.mul_f64(top as f64 / size as f64);
            time = if at_best <= task.limits.time { 2 * budget } else { budget };
            factor = match took {
                _ if took <= little / 8 => 4,
                _ if at_best <= task.limits.time => (top / size + 1).min(8),
                _ if took <= little / 2 => 2,
                _ => break,
            };
        }
        reach
    }

    fn is_over(&self) -> bool {
        self.cancel.is_due() || !self.pass.open.contains(&true)
    }

    fn try_case(&mut self, size: u64, shape: Shape, is_compared: bool) -> Went {
        let LimitPass { task, edge, randomness, seen: (seen, hash), budget, .. } = self.pass;
        let magnitude = edge.magnitude.filter(|_| is_compared);
        let recipe = Recipe { magnitude, ..Recipe::new(size, shape, randomness) };
        let Some(case) = (size > 0).then(|| self.cases.make(recipe)).flatten() else {
            return Went::Unrun;
        };
        let hash = hash.of(&case.input);
        if seen.has(hash)
            || self.own.contains(&(hash, true))
            || !self.own.insert((hash, is_compared))
        {
            return Went::Unrun;
        }
        // An oracle that keeps the solution's time limit is worth waiting for.
        let time = task.limits.time.clamp(budget / 3, 3 * budget);
        let (mut case, mut policy) = (Case::clone(&case), Policy::of(task));
        policy.oracle_time = policy.oracle_time.min(time.max(edge.quick));
        if is_compared {
            case.history = None;
        } else {
            policy.reference = Reference::Nothing;
        }
        self.judge_all(&case, &policy).unwrap_or_else(|fault| {
            self.own.remove(&(hash, true));
            if !edge.has_turned_slow && self.outcome.warnings.is_empty() {
                self.outcome.warnings.push(format!("a large case is left out: {fault:#}"));
            }
            Went::TooFar
        })
    }

    fn judge_all(&mut self, case: &Case, policy: &Policy) -> Result<Went> {
        let (task, mut went, mut has_run) = (self.pass.task, Went::Unrun, false);
        for (at, solution) in task.solutions.iter().enumerate() {
            if !self.pass.open[at] || case.size >= self.slow_at[at] {
                continue;
            }
            went = match self.judge.judge(case, solution, policy, Prior::Timeout)? {
                Finding::Refused | Finding::Cancelled => return Ok(Went::Unrun),
                Finding::Passed(attempt) => {
                    let answer = self.judge.answer(case, policy)?;
                    Went::Judged(answer.given().unwrap_or(&attempt.execution).time)
                }
                Finding::Unanswered | Finding::Unjudged => Went::TooFar,
                Finding::Failed(evidence) => {
                    self.weigh(at, *evidence)?;
                    Went::TooFar
                }
            };
            has_run = true;
        }
        self.outcome.limit_cases +=
            u64::from(has_run && case.size + 1 >= self.pass.spec.top_size());
        Ok(went)
    }

    /// Makes a failure of it, or else a warning.
    fn weigh(&mut self, at: usize, mut evidence: Evidence) -> Result<()> {
        let LimitPass { task, spec, edge, .. } = self.pass;
        let (solution, case) = (&task.solutions[at], evidence.case.clone());
        let what = format!("{}: {} at {}", solution.name, evidence.verdict, case.origin);
        if matches!(evidence.verdict, Verdict::Timeout | Verdict::OutputLimit) {
            let quick = edge.quick.max(task.limits.time / 2);
            let is_within_reach = evidence.oracle_time.is_some_and(|time| time <= quick);
            if !is_within_reach {
                self.slow_at[at] = case.size / 2;
                self.outcome.warnings.push(format!("{what}; `gainsay scale` looks into that"));
                return Ok(());
            }
            match self.judge.judge(&case, solution, &evidence.policy, Prior::Timeout)? {
                Finding::Failed(again) => evidence = *again,
                _ => return Ok(()),
            }
        }
        self.pass.open[at] = false;
        let shortfall = || solution.program()?.stack_shortfall(&task.limits);
        let excuse = match evidence.verdict {
            _ if spec.has_guessed_limits() => Some(
                "the spec's limits are guessed: correct them, and remove its `# guessed` marks"
                    .into(),
            ),
            Verdict::Crash => shortfall(),
            Verdict::WrongAnswer => failure::finding_in_oracle(task, &evidence, &self.interrupt)
                .map(|finding| format!("the sanitizers object to the oracle there: {finding}")),
            _ => None,
        };
        if let Some(excuse) = excuse {
            self.outcome.warnings.push(format!("{what}, which does not count, as {excuse}"));
        } else if !self.interrupt.is_due() {
            let shrinking = match evidence.verdict {
                Verdict::WrongAnswer | Verdict::Flaky => Shrinking::ToTheLeast,
                _ => Shrinking::OnlyByMuch,
            };
            let notes = vec![format!("found at {}", case.origin)];
            let confirmed = ConfirmedFailure::new(at, evidence, shrinking);
            self.outcome.failures.push(ConfirmedFailure { notes, ..confirmed });
        }
        Ok(())
    }
}
