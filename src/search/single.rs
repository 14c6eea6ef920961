//! Runs one case that the user names.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::cases::{CaseMaker, Fit, fit};
use super::pursuit::{self, Lead};
use super::session::Session;
use super::stored::{self, Treatment, as_the_spec_writes};
use super::trial::Retrial;
use crate::corpus::files::read_tidily;
use crate::corpus::{Entry, Loaded};
use crate::judge::{Answer, Bench, Fault, Finding, Origin, Prior, Referee, Verdict};
use crate::program::Cancel;
use crate::shrink::{Effort, Predicate, Reduction, by_spec, finish};
use crate::task::{Seed, Task};

/// How long the oracle gets on an input from outside, before smaller parts of it are tried first.
const FIRST_ORACLE_TIME: Duration = Duration::from_secs(1);

pub(crate) enum Single {
    /// If it fails, it is shrunk and saved as in a run.
    Seed(Seed),
    /// It is run as a corpus entry is.
    Replay(PathBuf),
    /// It must fail, and is shrunk and saved.
    Shrink(PathBuf),
    /// The same, for an input that is in no file.
    Input(Vec<u8>),
}

pub(super) fn run(session: &mut Session, case: &Single) -> Result<()> {
    let (task, cancel) = (session.task(), session.cancel());
    let (origin, input) = match case {
        Single::Replay(path) => return replay_file(session, path),
        Single::Seed(seed) => match CaseMaker::fresh(task).make(*seed, &cancel)? {
            Some(input) => (Origin::Seed(*seed), input),
            None => return Ok(()),
        },
        Single::Shrink(path) => {
            if task.spec.is_none() && task.generator.is_none() {
                bail!(
                    "shrinking needs to know what a valid input is: write an input.spec, or pass --spec"
                );
            }
            (Origin::File(path.clone()), as_the_spec_writes(task, &read_tidily(path)?))
        }
        Single::Input(input) => (Origin::Given, input.clone()),
    };
    let mut referee = Referee::new(task);
    let refusal = match fit(task, &input) {
        Fit::Valid => referee.refusal(&input, &origin, &cancel)?,
        Fit::Excluded => Some(Fault::new("--where leaves it out".into())),
        Fit::Invalid(refusal) => Some(refusal),
    };
    if let Some(refusal) = refusal {
        let what = format!("the input is not valid: {}", refusal.what);
        return Err(Fault { what, ..refusal }.on(&origin, &input));
    }
    let may_descend = !matches!(case, Single::Seed(_))
        && task.spec.is_some()
        && session.plan.shrink_time.is_some();
    let time =
        if may_descend { task.oracle_timeout.min(FIRST_ORACLE_TIME) } else { task.oracle_timeout };
    let mut answer = referee.answer(&input, &origin, time, &cancel)?;
    let mut left: Vec<usize> = (0..task.solutions.len()).collect();
    if may_descend && matches!(answer, Answer::Beyond) {
        let mut found = Vec::new();
        for &solution in &left {
            found.extend(descend(session, solution, &input, &origin)?.then_some(solution));
        }
        left.retain(|solution| !found.contains(solution));
        if !left.is_empty() {
            answer = referee.answer(&input, &origin, task.oracle_timeout, &cancel)?;
        }
    }
    for solution in left.into_iter().filter(|_| !matches!(answer, Answer::Cancelled)) {
        let is_beyond = matches!(answer, Answer::Beyond);
        if is_beyond && task.checker.is_some() {
            break;
        }
        match referee.examine(
            solution,
            (&input, &origin),
            (&answer, None),
            Prior::Doubt,
            &cancel,
        )? {
            Finding::Failed(evidence) => {
                pursuit::pursue(session, Lead::new(solution, origin.clone(), *evidence))?
            }
            Finding::Passed(_) if !is_beyond => session.task_report().replayed = 1,
            _ => {}
        }
    }
    if session.has_failures() {
        session.task_report().replayed = 1;
    } else if let (Answer::Beyond, Some(oracle)) = (&answer, &task.oracle) {
        bail!("{origin} is too much for {oracle}: raise --oracle-timeout, or pass --no-oracle");
    } else if matches!(case, Single::Shrink(_)) && !session.plan.is_interrupted() {
        session.warn(format!("no solution fails on {origin}, so there is nothing to shrink"));
    }
    Ok(())
}

fn replay_file(session: &mut Session, path: &Path) -> Result<()> {
    let entry = match Entry::load(path)? {
        Loaded::Whole(entry) => entry,
        Loaded::Damaged(damage) => bail!("cannot read {damage}"),
        Loaded::Gone => bail!("there is no file {}", path.display()),
    };
    let mut referee = Referee::new(session.task());
    match stored::run_entry(session, &mut referee, path, entry, Treatment::Report)? {
        Some(why) => bail!("{} cannot be run, as {why}", path.display()),
        None => Ok(()),
    }
}

/// Looks for a wrong answer on a part of an input that is too much for the oracle, and says
/// whether there is one. Until one is found, the shrinker is told that too much means failing.
fn descend(session: &mut Session, solution: usize, input: &[u8], origin: &Origin) -> Result<bool> {
    struct UntilFailure<'a, 't>(&'a mut Retrial<'t>, Arc<AtomicBool>);
    impl Predicate for UntilFailure<'_, '_> {
        fn first_failing(&mut self, inputs: &[&[u8]]) -> Result<Option<usize>> {
            let failing = self.0.first_failing(inputs)?;
            self.1.store(self.0.last_failing.is_some(), Ordering::Relaxed);
            Ok(failing)
        }
    }
    let (task, cancel): (&Task, _) = (session.task(), session.cancel());
    let spec = task.spec.as_ref().context("there is no spec")?;
    let found = Arc::default();
    let until = Cancel {
        flags: vec![Arc::clone(&session.plan.interrupt), Arc::clone(&found)],
        deadline: session.plan.shrink_time.map(|time| Instant::now() + time / 2),
    };
    let mut trial = Retrial::new(task, Bench::fast(task), solution, Verdict::WrongAnswer, &until);
    trial.fails_beyond_oracle = true;
    spec.read(input)?;
    let mut predicate = UntilFailure(&mut trial, found);
    let mut reduction = Reduction::new(input.to_vec(), &mut predicate, &until, Effort::Passes);
    finish(by_spec(&mut reduction, spec))?;
    let Some(part) = &trial.last_failing else { return Ok(false) };

    let mut referee = Referee::new(task);
    let answer = referee.answer(part, origin, task.oracle_timeout, &cancel)?;
    if answer.bytes().is_none() {
        return Ok(false);
    }
    let Finding::Failed(evidence) =
        referee.examine(solution, (part, origin), (&answer, None), Prior::Doubt, &cancel)?
    else {
        return Ok(false);
    };
    session.warn(format!(
        "{origin} is too much for the oracle, so the failure is that of a part of it"
    ));
    pursuit::pursue(
        session,
        Lead { runs: trial.runs, ..Lead::new(solution, Origin::Given, *evidence) },
    )?;
    Ok(true)
}
