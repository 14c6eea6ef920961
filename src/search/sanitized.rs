//! A short pass of C and C++ solutions under the sanitizers, with junk in uninitialised memory.
//!
//! What the sanitizers find is a warning while the plain build is right. An answer that turns wrong
//! by the junk alone is a failure, since the plain build is then right by luck.

use std::time::{Duration, Instant};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::gate::Gate;
use super::passes::Outcome;
use crate::cases::{self, Case, CaseSource, Drawn, Fate, Recipe, Shaped, Stream};
use crate::digest::quick_hash;
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::judge::{Anomaly, Evidence, Finding, Judge, Policy, Prior, Reference, Screener, Slot};
use crate::program::{Cancel, Uninitialised, sanitizer_finding};
use crate::session::sanitized_twin;
use crate::task::{Actor, Fault, Pace, Task};
use crate::text::indented;
use crate::vocabulary::Verdict;

const BATCH: u64 = 16;
const SHAPES_AT_THE_LIMITS: usize = 3;
/// Whatever the budget, a solution has this long to show what it does on a first few cases.
const GRACE: Duration = Duration::from_secs(3);
const SHRINK_TIME: Duration = Duration::from_secs(3);

pub(super) struct SanitizedPass<'t> {
    pub task: &'t Task,
    /// Each solution's place, with its build under the sanitizers.
    pub twins: Vec<(usize, Actor)>,
    pub stream: Stream,
    /// The search has come so far, and the oracle is trusted no further.
    pub indices: u64,
    pub gate: Gate,
    /// For each solution.
    pub budget: Duration,
}

/// The builds that a pass needs, and why any could not be made.
pub(super) type Twins = (Vec<(usize, Actor)>, Vec<String>);

pub(super) fn build(task: &Task, cancel: &Cancel) -> Twins {
    let (mut twins, mut warnings) = (Vec::new(), Vec::new());
    let is_due = |&(at, it): &(usize, &Actor)| {
        task.expected(at).may_pass() && !it.sanitized && !cancel.is_due()
    };
    for (at, solution) in task.solutions.iter().enumerate().filter(is_due) {
        match sanitized_twin(solution, Uninitialised::Junk, cancel) {
            Ok(twin) => twins.extend(twin.map(|twin| (at, twin))),
            Err(error) => warnings.push(solution.unsanitized(&error)),
        }
    }
    (twins, warnings)
}

impl SanitizedPass<'_> {
    pub fn run(self, cancel: Cancel) -> Outcome {
        let mut outcome = Outcome::default();
        for (at, twin) in &self.twins {
            // A fault of the set-up is for the search to report.
            _ = self.examine(*at, twin, &cancel, &mut outcome);
        }
        outcome
    }

    fn examine(
        &self,
        at: usize,
        twin: &Actor,
        cancel: &Cancel,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let source = cases::source_of(self.task, Stream { first_index: 0, ..self.stream })?;
        let in_time =
            || Cancel { deadline: Some(Instant::now() + self.budget + GRACE), ..cancel.clone() };
        let mut found = self.among_first_cases(&*source, twin, in_time(), outcome)?;
        if found.is_none() && source.traits().is_sampled {
            found = self.at_the_limits(twin, in_time(), outcome)?;
        }
        found.map_or(Ok(()), |found| self.weigh(at, found, cancel, outcome))
    }

    fn among_first_cases(
        &self,
        source: &dyn CaseSource,
        twin: &Actor,
        cancel: Cancel,
        outcome: &mut Outcome,
    ) -> Result<Option<Evidence>> {
        let (task, started) = (self.task, Instant::now());
        let (mut cursor, mut index, mut seen) =
            (source.cursor(Pace::Fast), 0, FxHashSet::default());
        let mut screener = Screener::new(task, source.traits(), cancel.clone());
        screener.solutions = std::slice::from_ref(twin);
        let mut slots = Vec::new();
        while started.elapsed() < self.budget && !cancel.is_due() {
            if slots.is_empty() {
                let indices = index..self.indices.min(index + BATCH);
                if indices.is_empty() {
                    break;
                }
                let drawn = cursor.draw(indices, &|cell, _| !self.gate.is_closed(cell), &cancel)?;
                index += drawn.len() as u64;
                let is_due = |case: &Case| {
                    !self.gate.is_closed(case.cell) && seen.insert(quick_hash(&case.input))
                };
                slots.extend(
                    drawn
                        .into_iter()
                        .filter_map(Drawn::into_case)
                        .filter(is_due)
                        .map(|it| Slot::new(0, it)),
                );
                continue;
            }
            let screening = screener.screen(&mut slots, self.gate.rules(&[true], false))?;
            let ran = slots.drain(..screening.reach).filter(|it| it.result.fate == Fate::Compared);
            outcome.sanitized_cases += ran.count() as u64;
            for (_, anomaly) in screening.anomalies {
                let Anomaly::Suspect(suspect) = anomaly else { continue };
                if suspect.attempt.verdict().is_some_and(is_telling)
                    && let found @ Some(_) =
                        fails(task, &suspect.case, twin, &Policy::of(task), &cancel)?
                {
                    return Ok(found);
                }
            }
        }
        Ok(None)
    }

    /// An array that is one short shows only here.
    fn at_the_limits(
        &self,
        twin: &Actor,
        cancel: Cancel,
        outcome: &mut Outcome,
    ) -> Result<Option<Evidence>> {
        let (task, started) = (self.task, Instant::now());
        let Some(spec) = task.spec.as_ref().filter(|_| task.interactor.is_none()) else {
            return Ok(None);
        };
        let policy = Policy { reference: Reference::Nothing, ..Policy::of(task) };
        for shape in spec.shapes().into_iter().take(SHAPES_AT_THE_LIMITS) {
            let recipe = Recipe::new(spec.top_size(), shape, self.stream.key());
            let Some(case) = Shaped::new(spec).make(recipe) else { continue };
            let finding =
                Judge::new(task, cancel.clone()).judge(&case, twin, &policy, Prior::Timeout)?;
            outcome.sanitized_cases +=
                u64::from(matches!(finding, Finding::Unanswered | Finding::Passed(_)));
            if let Finding::Failed(found) = finding
                && is_telling(found.verdict)
            {
                return Ok(Some(*found));
            }
            if started.elapsed() > self.budget {
                break;
            }
        }
        Ok(None)
    }

    fn weigh(
        &self,
        at: usize,
        found: Evidence,
        cancel: &Cancel,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let (task, plain) = (self.task, &self.task.solutions[at]);
        if let Some(plain) = fails(task, &found.case, plain, &found.policy, cancel)? {
            // What a crash at the limits counts for is for the pass that tries them to say.
            let is_ordinary = !plain.case.history().is_beyond_oracle;
            let confirmed = ConfirmedFailure::new(at, plain, Shrinking::ToTheLeast);
            outcome.failures.extend(is_ordinary.then_some(confirmed));
            return Ok(());
        }
        if sanitizer_finding(&found.attempt.execution.stderr).is_some() {
            let origin = found.case.origin.clone();
            let least = failure::least(task, found, SHRINK_TIME, cancel);
            let finding = sanitizer_finding(&least.attempt.execution.stderr).unwrap_or_default();
            let what = format!(
                "the sanitizers object to {}, where its plain build does not fail",
                plain.name
            );
            let warning = Fault::new(what).on(&origin, &least.case.input);
            let finding = indented(&finding, 4);
            outcome
                .warnings
                .push(format!("{warning}\nfinding, which --sanitize makes a failure:\n{finding}"));
        } else if let Some(zeroed) = sanitized_twin(plain, Uninitialised::Zeros, cancel)?
            && let Finding::Passed(_) = Judge::new(task, cancel.clone()).judge(
                &found.case,
                &zeroed,
                &found.policy,
                Prior::Doubt,
            )?
        {
            let note = "it reads uninitialised memory: it is right if that holds zeros, and here it holds junk";
            let confirmed = ConfirmedFailure::new(at, found, Shrinking::ToTheLeast);
            outcome.failures.push(ConfirmedFailure { notes: vec![note.into()], ..confirmed });
        }
        Ok(())
    }
}

/// Time and memory mean nothing under the sanitizers.
fn is_telling(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::WrongAnswer | Verdict::Crash)
}

fn fails(
    task: &Task,
    case: &Case,
    actor: &Actor,
    policy: &Policy,
    cancel: &Cancel,
) -> Result<Option<Evidence>> {
    Ok(match Judge::new(task, cancel.clone()).judge(case, actor, policy, Prior::Timeout)? {
        Finding::Failed(found) if is_telling(found.verdict) => Some(*found),
        _ => None,
    })
}
