//! Runs one case that the user names.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::stored;
use crate::cases::{self, Case, Fit, Stream, as_the_spec_writes, fit};
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::judge::{Answer, Finding, Judge, Policy, Prior, ShrinkPredicate};
use crate::program::Cancel;
use crate::session::Session;
use crate::shrink::{self, Effort, Predicate, Reduction};
use crate::spec::Spec;
use crate::store::Corpus;
use crate::store::files::read_tidily;
use crate::task::{Fault, Task};
use crate::vocabulary::{Origin, Seed};

/// How long the oracle gets on an input from outside, before smaller parts of it are tried first.
const FIRST_ORACLE_TIME: Duration = Duration::from_secs(1);

pub(crate) enum Single {
    /// If it fails, it is shrunk and saved as in a run.
    Seed(Seed),
    /// It is run as a corpus entry is.
    Replay(PathBuf),
    /// It must fail, and is shrunk and saved.
    Shrink(PathBuf),
    /// The same, for a case that is in no file.
    Case(Case),
}

pub(super) fn run(session: &mut Session, single: &Single) -> Result<()> {
    let task = session.task();
    let case = match single {
        Single::Replay(path) => return stored::replay_file(session, path),
        Single::Seed(seed) => case_of_seed(session, *seed)?,
        Single::Shrink(path) => Some(case_to_shrink(task, path)?),
        Single::Case(case) => Some(case.clone()),
    };
    let Some(case) = case else { return Ok(()) };
    let (mut judge, policy) = (Judge::new(task, session.cancel()), Policy::of(task));
    require_valid(task, &mut judge, &case)?;
    if let (Single::Shrink(path), Some(spec)) = (single, &task.spec)
        && spec.has_hidden_values()
        && spec.recover(&case.input) == Ok(None)
    {
        session.warn(format!(
            "no hidden values that give {} were found, so it is taken on trust, and only new cases \
             can replace it",
            path.display()
        ));
    }
    let hasty = Policy { oracle_time: policy.oracle_time.min(FIRST_ORACLE_TIME), ..policy };
    if let Some((spec, budget)) = task.spec.as_ref().zip(session.plan.shrink_time)
        && !matches!(single, Single::Seed(_))
        && matches!(judge.answer(&case, &hasty)?, Answer::OracleTooSlow)
    {
        for solution in 0..task.solutions.len() {
            descend(session, spec, solution, &case, budget / 2)?;
        }
    }
    judge_each(session, &mut judge, &case)?;
    let has_passed = session.log().groups.is_empty() && !session.plan.is_interrupted();
    if has_passed && matches!(single, Single::Shrink(_)) {
        let origin = &case.origin;
        session.warn(format!("no solution fails on {origin}, so there is nothing to shrink"));
    }
    Ok(())
}

/// `None` if it is interrupted. If another input was saved for the seed, that one is run now.
fn case_of_seed(session: &mut Session, seed: Seed) -> Result<Option<Case>> {
    let (task, cancel) = (session.task(), session.cancel());
    let case = cases::source_of(task, Stream::default())?.case_of(seed, &cancel)?;
    if let Some(Case { input, .. }) = &case
        && let Some(saved) =
            Corpus(&task.corpus).entry_of_another_input(&seed.to_string(), input)?
    {
        session.warn(format!(
            "seed {seed} now gives another input than the one that was saved for it, as the generator \
             or the spec has changed; {} is run as well",
            saved.display()
        ));
        stored::replay_if_valid(session, &saved)?;
    }
    Ok(case)
}

fn case_to_shrink(task: &Task, path: &Path) -> Result<Case> {
    ensure!(
        cases::has_source(task),
        "shrinking needs to know what a valid input is: write an input.spec, or pass --spec"
    );
    Ok(Case::new(as_the_spec_writes(task, read_tidily(path)?), Origin::File(path.into())))
}

fn require_valid(task: &Task, judge: &mut Judge, case: &Case) -> Result<()> {
    let refusal = match fit(task, &case.input) {
        Fit::Valid => judge.refusal(case)?,
        Fit::Excluded => {
            Some(Fault::new(format!("{} leaves it out", task.advice("--where", "`restrict`"))))
        }
        Fit::Invalid(refusal) => Some(refusal),
    };
    refusal
        .map_or(Ok(()), |it| Err(it.after("the input is not valid:").on(&case.origin, &case.input)))
}

/// Judges each solution that has not failed yet, and keeps its failure.
fn judge_each(session: &mut Session, judge: &mut Judge, case: &Case) -> Result<()> {
    let (task, policy) = (session.task(), Policy::of(session.task()));
    let mut is_unanswered = false;
    for (solution, actor) in task.solutions.iter().enumerate() {
        if session.log().has_failed(solution) {
            continue;
        }
        match judge.judge(case, actor, &policy, Prior::Doubt)? {
            Finding::Failed(it) => {
                failure::keep(
                    session,
                    &ConfirmedFailure::new(solution, *it, Shrinking::ToTheLeast),
                )?;
            }
            Finding::Passed(_) => session.summary().replayed = 1,
            Finding::Declined => bail!("the oracle declines {}, so it is not valid", case.origin),
            finding => is_unanswered |= matches!(finding, Finding::Unanswered),
        }
    }
    let origin = &case.origin;
    if !session.log().groups.is_empty() {
        session.summary().replayed = 1;
    } else if let Some(oracle) = task.oracle.as_ref().filter(|_| is_unanswered) {
        let option = task.advice("--oracle-timeout, or pass --no-oracle", "`oracle_time`");
        bail!("{origin} is too much for {oracle}: raise {option}");
    }
    Ok(())
}

/// Looks for a wrong answer on a part of an input that is too much for the oracle. Until one is
/// found, the shrinker is told that too much means failing.
fn descend(
    session: &mut Session,
    spec: &Spec,
    solution: usize,
    whole: &Case,
    time: Duration,
) -> Result<()> {
    struct UntilFailure<'t>(ShrinkPredicate<'t>, Arc<AtomicBool>);
    impl Predicate for UntilFailure<'_> {
        fn first_failing(&mut self, inputs: &[&[u8]]) -> Result<Option<usize>> {
            let failing = self.0.first_failing(inputs)?;
            self.1.store(self.0.last_failing.is_some(), Ordering::Relaxed);
            Ok(failing)
        }
    }
    let (task, found) = (session.task(), Arc::default());
    let actor = &task.solutions[solution];
    let until = Cancel {
        flags: vec![Arc::clone(&session.plan.interrupt), Arc::clone(&found)],
        deadline: Some(Instant::now() + time),
    };
    let mut predicate = UntilFailure(ShrinkPredicate::within_reach(task, actor, &until), found);
    let mut reduction = Reduction::new(whole.input.clone(), &mut predicate, &until, Effort::Passes);
    shrink::finish(shrink::by_spec(&mut reduction, spec))?;
    let ShrinkPredicate { last_failing: Some(part), runs, .. } = predicate.0 else { return Ok(()) };

    let (part, policy) = (Case::new(part, Origin::Given), Policy::of(task));
    let finding = Judge::new(task, session.cancel()).judge(&part, actor, &policy, Prior::Doubt)?;
    let Finding::Failed(evidence) = finding else { return Ok(()) };
    let origin = &whole.origin;
    session.warn(format!(
        "{origin} is too much for the oracle, so the failure is that of a part of it"
    ));
    let confirmed = ConfirmedFailure::new(solution, *evidence, Shrinking::ToTheLeast);
    failure::keep(session, &ConfirmedFailure { runs, ..confirmed })
}
