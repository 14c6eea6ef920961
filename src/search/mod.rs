//! The driver: runs a task's cases on all cores.
//!
//! [`worker`]s take ranges of indices from a [`queue`], and screen their cases on the fast paths.
//! One [`coordinator`] takes the results in index order, has each suspicion confirmed, and makes
//! every decision. Short [`passes`] run beside them. Where verdicts are expected, that search is one
//! of several [`stages`]. Nothing here prints, or handles signals.

mod beside;
mod conclusion;
mod coordinator;
mod counting;
mod follow_up;
mod gate;
mod ladder;
mod limits;
mod passes;
mod pursuit;
mod queue;
mod sanitized;
mod seen;
mod shares;
mod stages;
mod tally;
#[cfg(test)]
mod tests;
mod weakness;
mod worker;

use anyhow::Result;

use crate::cases::{self, CaseSource};
use crate::log::{Ending, RunLog};
use crate::replay;
use crate::session::{Job, Purpose, Session};

/// For each task: checks the samples, replays the corpus, and then searches.
/// With an output folder, resumes the unfinished run that is stored there, and keeps it up to date.
pub(crate) fn run(job: Job) -> RunLog {
    Session::run(job, Purpose::Search, |session| {
        if session.task().has_expectations() {
            return stages::run(session);
        }
        if let Some(reason) = &session.task().samples_alone {
            return replay::samples_alone(session, reason);
        }
        let source = source_for(session)?;
        session.in_overtime(|session| {
            replay::check_samples(session)?;
            replay::check_corpus(session)
        })?;
        if !session.open_solutions().contains(&true) {
            return Ok(Some(Ending::Failure));
        }
        coordinator::search(session, &*source, &mut Vec::new())
    })
}

/// The task's cases, from where the run has come to.
fn source_for<'t>(session: &mut Session<'t>) -> Result<Box<dyn CaseSource + 't>> {
    let mut source = cases::source_of(session.task(), session.stream())?;
    let position = session.position();
    let is_of_another_generator = !position.is_learning && position.next_index > 0;
    position.is_learning = true;
    // Each index now gives another case, and the later ones rely on the climb of the first.
    if is_of_another_generator && source.traits().is_sampled {
        position.next_index = 0;
        source = cases::source_of(session.task(), session.stream())?;
    }
    Ok(source)
}
