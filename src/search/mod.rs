//! The driver: runs a task's cases on all cores, and pursues what fails.
//!
//! A case is a pure function of the run's seed, the shard and its index. [`worker`]s take ranges of
//! indices from a [`queue`] and judge them on the fast paths. One [`coordinator`] takes their
//! results in index order, so that the number of workers changes nothing that is reported. It
//! confirms each suspicion in fresh processes, and hands a failure to [`pursuit`] to be saved and
//! shrunk. Nothing here prints, or handles signals.

mod cases;
mod confirm;
mod coordinator;
mod distinct;
mod failure;
mod ladder;
mod piece;
mod plan;
mod probes;
mod pursuit;
mod queue;
mod reduce;
mod session;
mod single;
mod stored;
mod tally;
mod test_set;
mod trial;
mod worker;

use std::time::Duration;

use anyhow::{Result, bail};

pub(crate) use distinct::Distinct;
pub(crate) use failure::{describe, diagnose};
pub(crate) use ladder::Frontier;
pub(crate) use plan::{Plan, unless_interrupted};
pub(crate) use pursuit::MOST_IN_A_GROUP;
pub(crate) use reduce::Reducer;
pub(crate) use session::Observer;
pub(crate) use single::Single;
pub(crate) use test_set::TestSet;

use crate::report::{Ending, OutFolder, Report};
use crate::task::Task;
use session::Session;

/// For each task: checks the samples, replays the corpus, and then searches.
/// With `out`, resumes the unfinished run that is stored there, and keeps it up to date.
pub(crate) fn run(
    tasks: &[Task],
    plan: &Plan,
    out: Option<&OutFolder>,
    observer: Observer,
) -> Report {
    let mut session = match Session::open(tasks, plan, out, observer) {
        Ok(session) => session,
        Err(error) => return Report::of_error(&error),
    };
    let result = (0..tasks.len()).try_for_each(|at| run_task(&mut session, at));
    session.finish(result)
}

/// Runs the whole corpus, and reports every entry that fails.
pub(crate) fn replay_corpus(task: &Task, plan: &Plan, observer: Observer) -> Report {
    Session::once(task, plan, observer, stored::replay_corpus)
}

/// Runs one case.
pub(crate) fn run_single(task: &Task, plan: &Plan, case: &Single, observer: Observer) -> Report {
    Session::once(task, plan, observer, |session| single::run(session, case))
}

fn run_task(session: &mut Session, at: usize) -> Result<()> {
    if session.state.report.tasks[at].ending.is_some() || session.plan.is_interrupted() {
        return Ok(());
    }
    // What is left of the time is shared evenly among the tasks that are left.
    let (report, left) = (&session.state.report, session.state.report.tasks.len() - at);
    let before: f64 = report.tasks[..at].iter().map(|task| task.seconds).sum();
    let share = session.plan.time.map(|time| {
        let even = time.saturating_sub(Duration::from_secs_f64(before)) / left as u32;
        // A long shrink in an earlier task must not leave this one unrun.
        even.max(time / report.tasks.len() as u32 / 4)
    });
    session.begin(at, share)?;

    let (task, plan) = (session.task(), session.plan);
    if task.spec.is_none() && task.generator.is_none() {
        bail!(cases::no_source(task));
    }
    if plan.exhaustive && (task.generator.is_some() || plan.shard.is_some()) {
        bail!(
            "--exhaustive lists a spec's inputs in one order: it takes no generator and no --shard"
        );
    }
    if task.sequential_seeds && plan.shard.is_some() {
        bail!(
            "with --sequential-seeds every shard would run the same cases: leave one of them out"
        );
    }
    stored::check_samples(session)?;
    stored::check_corpus(session)?;
    let ending = if session.open_solutions().contains(&true) {
        coordinator::search(session)?
    } else {
        Some(Ending::Failure)
    };
    session.end(ending)
}
