//! Judges one solution on one test.

use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;

use super::listing::{SMALL, Source};
use super::prepare::{Examiner, Ready};
use crate::cases;
use crate::failure::{ConfirmedFailure, Shrinking};
use crate::judge::{Answer, Evidence, Finding, Judge, Policy, Prior, Reference, Ruling};
use crate::program::{Limits, Uninitialised};
use crate::session::sanitized_twin;
use crate::task::Verdicts;
use crate::vocabulary::{Origin, Verdict};

#[derive(Clone, Copy)]
pub(super) enum Haste {
    None,
    /// One that is expected, or is known, needs no second run.
    BelieveATimeout,
    GiveUpAfter(Duration),
}

pub(super) enum Judged {
    /// With the solution's time.
    Passed(Duration),
    Failed(Box<ConfirmedFailure>),
    /// It failed in a way that says nothing new, which is therefore not confirmed.
    Known(Verdict),
    /// It was given up after this long.
    Unfinished(Duration),
    LeftOut(Option<String>),
    Unjudged,
}

impl Examiner<'_> {
    pub fn judge(
        &self,
        ready: &Ready,
        solution: usize,
        haste: Haste,
        known: Verdicts,
    ) -> Result<Judged> {
        let (task, case, actor) = (self.task, &ready.case, &self.task.solutions[solution]);
        let (mut judge, mut policy) = (Judge::new(task, self.cancel.clone()), Policy::of(task));
        policy.validates_first = false;
        if ready.is_validated.load(Ordering::Relaxed) {
            judge.take_as_valid(case);
        }
        if let Some((reference, answer)) = &ready.reference {
            policy.reference = Reference::Program(reference.clone());
            judge.take_as_answer(case, reference, answer.clone());
        } else if task.oracle.is_some() {
            policy.reference = Reference::Nothing;
        }
        let is_saved = self.source.was_saved_for(&actor.name);
        let mut prior = match haste {
            _ if is_saved && case.history().verdict == Some(Verdict::Flaky) => Prior::Doubt,
            Haste::BelieveATimeout => Prior::Timeout,
            _ => Prior::Nothing,
        };
        let patience = if let Haste::GiveUpAfter(time) = haste { Some(time) } else { None };
        if patience.is_some() || known != Verdicts::default() {
            let limits = Limits { time: patience.unwrap_or(policy.limits.time), ..policy.limits };
            let attempt = judge.try_once(
                case,
                actor,
                &Policy { limits, ..policy.clone() },
                ready.answer(),
            )?;
            match (attempt.verdict(), patience) {
                (None, _) if matches!(attempt.ruling, Ruling::Right) => {
                    return Ok(Judged::Passed(attempt.execution.time));
                }
                (Some(Verdict::Timeout), Some(time)) => return Ok(Judged::Unfinished(time)),
                (Some(verdict), _) if known.contains(verdict) => return Ok(Judged::Known(verdict)),
                (Some(Verdict::Timeout), _) => prior = Prior::Timeout,
                _ => prior = Prior::Doubt,
            }
        }
        let mut finding = judge.judge(case, actor, &policy, prior)?;
        if matches!(finding, Finding::Passed(_))
            && case.history().is_sanitized
            && is_saved
            && let Some(twin) = sanitized_twin(actor, Uninitialised::Junk, &self.cancel)?
        {
            finding = judge.judge(case, &twin, &policy, Prior::Nothing)?;
        }
        Ok(match finding {
            Finding::Passed(attempt) => Judged::Passed(attempt.execution.time),
            Finding::Failed(evidence) => {
                ready.is_validated.store(true, Ordering::Relaxed);
                self.weigh(&mut judge, solution, *evidence)
            }
            Finding::Refused => match judge.refusal(case)? {
                Some(refusal) => Judged::LeftOut(self.refuse(refusal, case)?),
                None => Judged::Unjudged,
            },
            _ => Judged::Unjudged,
        })
    }

    /// Decides how far a failure can be shrunk, and whether the corpus gets a copy of its input.
    fn weigh(&self, judge: &mut Judge, solution: usize, mut evidence: Evidence) -> Judged {
        let (task, verdict) = (self.task, evidence.verdict);
        let shortfall = || evidence.solution.program()?.stack_shortfall(&task.limits);
        if self.is_shaped() && verdict == Verdict::Crash && shortfall().is_some() {
            return Judged::Unjudged;
        }
        let is_by_answer = matches!(verdict, Verdict::WrongAnswer | Verdict::Flaky);
        let is_disputed = (is_by_answer || verdict == Verdict::Crash)
            && !self.call_in_oracle(judge, &mut evidence);
        let has_judge = evidence.policy.oracle().is_some()
            || (task.oracle.is_none() && task.has_checker_or_interactor());
        let (is_small, case) = (evidence.case.input.len() as u64 <= SMALL, &mut evidence.case);
        let shrinking = match verdict {
            _ if case.history().is_shrunk || !cases::has_source(task) => Shrinking::Never,
            _ if is_by_answer && !has_judge => Shrinking::Never,
            _ if is_by_answer || is_small => Shrinking::ToTheLeast,
            Verdict::Crash => Shrinking::OnlyByMuch,
            _ => Shrinking::Never,
        };
        let mut notes = Vec::new();
        // A corpus entry is held against the oracle, so it would not show what only the stored answer does.
        let keeps_origin = matches!(self.source, Source::Corpus(..) | Source::Searched(_))
            || (is_disputed && is_by_answer);
        if !keeps_origin {
            notes.push(format!(
                "found {} {}",
                if self.is_shaped() { "at" } else { "on" },
                case.origin
            ));
            case.origin = Origin::Shaped(case.origin.to_string());
        }
        let referee =
            evidence.policy.oracle().filter(|it| self.referee.is_some_and(|own| own.is(it)));
        let referee = referee.filter(|_| is_by_answer && evidence.case.history().is_beyond_oracle);
        notes.extend(referee.map(|it| format!("what is expected is the answer of {}", it.name)));
        let confirmed = ConfirmedFailure::new(solution, evidence, shrinking);
        Judged::Failed(Box::new(ConfirmedFailure { notes, ..confirmed }))
    }

    /// Lets the oracle stand in for a stored answer, so that smaller inputs can be judged alike. Says
    /// false if the two disagree.
    fn call_in_oracle(&self, judge: &mut Judge, evidence: &mut Evidence) -> bool {
        let (case, policy) = (&evidence.case, self.oracles_policy(true));
        if evidence.policy.oracle().is_some() || case.history().answer.is_none() {
            return true;
        }
        if !matches!(judge.dispute(case, &policy), Ok(None)) {
            return false;
        }
        if let Ok(Answer::Given(answer)) = judge.answer(case, &policy) {
            (evidence.policy.reference, evidence.oracle_time) =
                (policy.reference, Some(answer.time));
        }
        true
    }
}
