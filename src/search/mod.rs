//! The driver: runs a task's cases on all cores.
//!
//! [`worker`]s take ranges of indices from a [`queue`], and screen their cases on the fast paths.
//! One [`coordinator`] takes the results in index order, has each suspicion confirmed, and makes
//! every decision. Nothing here prints, or handles signals.

mod conclusion;
mod coordinator;
mod follow_up;
mod ladder;
mod queue;
mod tally;
#[cfg(test)]
mod tests;
mod weakness;
mod worker;

use crate::cases::{self, Stream};
use crate::log::{Ending, RunLog};
use crate::replay;
use crate::session::{Job, Purpose, Session};

/// For each task: checks the samples, replays the corpus, and then searches.
/// With an output folder, resumes the unfinished run that is stored there, and keeps it up to date.
pub(crate) fn run(job: Job) -> RunLog {
    Session::run(job, Purpose::Search, |session| {
        let stream = Stream {
            seed: session.seed(),
            shard: session.plan.shard,
            is_exhaustive: session.plan.exhaustive,
            first_index: session.position().next_index,
        };
        let source = cases::source_of(session.task(), stream)?;
        session.in_overtime(|session| {
            replay::check_samples(session)?;
            replay::check_corpus(session)
        })?;
        if !session.open_solutions().contains(&true) {
            return Ok(Some(Ending::Failure));
        }
        coordinator::search(session, &*source)
    })
}
