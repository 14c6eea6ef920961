//! Runs cases that are given, not searched for: samples, the corpus, or the one that a user names.

mod corpus;
mod matrix;
mod samples;
mod single;
mod stored;
mod trial;

pub(crate) use corpus::check_corpus;
pub(crate) use matrix::{Matrix, Test};
pub(crate) use samples::{check_samples, samples_alone};
pub(crate) use single::Single;
pub(crate) use trial::{Trial, case_to_try, try_each};

use anyhow::Result;

use crate::log::{Ending, RunLog};
use crate::session::{Job, Purpose, Session};

/// Runs the whole corpus, and reports every entry that fails.
pub(crate) fn corpus(job: Job) -> RunLog {
    run(job, corpus::replay_corpus)
}

/// Runs one case.
pub(crate) fn single(job: Job, case: &Single) -> RunLog {
    run(job, |session| single::run(session, case))
}

fn run(job: Job, work: impl Fn(&mut Session) -> Result<()>) -> RunLog {
    Session::run(job, Purpose::Replay, |session| {
        work(session)?;
        Ok(Some(Ending::AllInputs).filter(|_| !session.plan.is_interrupted()))
    })
}
