//! Runs one large case, and decides whether what goes wrong is a failure or only a warning.

use std::time::Duration;

use anyhow::Result;

use super::{Edge, LimitPass, Run};
use crate::cases::{Case, Recipe};
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::judge::{Evidence, Finding, Policy, Prior, Reference};
use crate::search::passes::SHARE;
use crate::spec::Shape;
use crate::vocabulary::Verdict;

/// How a case went.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Went {
    Judged(Duration),
    /// The spec has no such case, it is not new, or it is not valid.
    Unrun,
    /// It was too much for the oracle or for another helper.
    TooFar,
}

impl Run<'_> {
    /// In the lane of an edge, against the oracle; or else alone.
    pub(super) fn try_case(&mut self, edge: Option<Edge>, size: u64, shape: Shape) -> Went {
        let LimitPass { task, randomness, seen: (seen, hash), budget, quick, .. } = self.pass;
        let (is_compared, magnitude) = (edge.is_some(), edge.and_then(|edge| edge.magnitude));
        let shape = edge.map_or(shape, |edge| shape.holding(edge.held));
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
        // An oracle that keeps the solution's time limit is worth waiting for, as long as for the whole run.
        let time = task.limits.time.clamp(budget / 3, SHARE * budget);
        let (mut case, mut policy) = (Case::clone(&case), Policy::of(task));
        policy.oracle_time = policy.oracle_time.min(time.max(quick));
        if is_compared {
            case.history = None;
        } else {
            policy.reference = Reference::Nothing;
        }
        self.judge_all(&case, &policy).unwrap_or_else(|fault| {
            self.own.remove(&(hash, true));
            if !self.pass.edge.has_turned_slow && self.outcome.warnings.is_empty() {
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
                Finding::Refused | Finding::Declined | Finding::Cancelled => {
                    return Ok(Went::Unrun);
                }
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
        let LimitPass { task, spec, quick, .. } = self.pass;
        let (solution, case) = (&task.solutions[at], evidence.case.clone());
        let what = format!("{}: {} at {}", solution.name, evidence.verdict, case.origin);
        if matches!(evidence.verdict, Verdict::Timeout | Verdict::OutputLimit) {
            let quick = quick.max(task.limits.time / 2);
            let is_within_reach = evidence.oracle_time.is_some_and(|time| time <= quick);
            let is_held_to_limits = task.has_expectations();
            if !is_within_reach && !is_held_to_limits {
                self.slow_at[at] = case.size / 2;
                self.outcome
                    .warnings
                    .push(what + task.advice("; `gainsay scale` looks into that", ""));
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
