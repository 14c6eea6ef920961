//! What happens to a confirmed failure, whichever command found it: it is saved, shrunk, saved
//! again, recorded and diagnosed.

mod budget;
mod describe;
mod diagnose;
mod drafted;
mod hint;
mod record;
mod reduce;
mod save;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::digest::content_id;
use crate::judge::Evidence;
use crate::log::Failure;
use crate::session::{Event, Session};
use crate::store::Corpus;
use crate::task::Task;
use crate::text::{self, legible};
use crate::vocabulary::{Origin, Verdict};
pub(crate) use describe::dialogue;
use describe::{describe, describe_guess};
pub(crate) use diagnose::finding_in_oracle;
use reduce::Reduced;
pub(crate) use reduce::least;
use save::{is_own, replay_command, save, save_as_found};

/// Failures of known kinds get one part in this many of the run's time.
const TIME_SHARE: u32 = 10;

pub(crate) struct ConfirmedFailure {
    /// Its place among the task's solutions.
    pub solution: usize,
    pub evidence: Evidence,
    pub shrinking: Shrinking,
    /// Candidates that were run to come by this input.
    pub runs: u64,
    /// What the user should know of how it was found.
    pub notes: Vec<String>,
    /// Its own part of the time that shrinks share, if that has been decided.
    pub time: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shrinking {
    Never,
    ToTheLeast,
    /// A large input that shrinks only a little fails by its size, as in a stack overflow. Cut to
    /// the very edge, it would fail only now and then.
    OnlyByMuch,
    /// A generator's case that has been shrunk before, when there may have been no validator.
    OnlyByDraft,
}

impl ConfirmedFailure {
    pub fn new(solution: usize, evidence: Evidence, shrinking: Shrinking) -> Self {
        Self { solution, evidence, shrinking, runs: 0, notes: Vec::new(), time: None }
    }
}

/// Counts a hit and says so, if its kind is known and known kinds have had their share of the time.
pub(crate) fn count_if_known(session: &mut Session, solution: usize, verdict: Verdict) -> bool {
    let has_time = session.on_known_failures * TIME_SHARE < session.started.elapsed();
    if has_time && !session.cancel().is_due() {
        return false;
    }
    // A flaky solution's single executions look like any other failure.
    [verdict, Verdict::Flaky].into_iter().any(|verdict| {
        let group = session.log().group(solution, verdict).filter(|it| !it.is_provisional());
        group.map(|group| group.failures[0].hits += 1).is_some()
    })
}

/// Saves and records a failure as it is. A later [`keep`] of its kind takes its place.
pub(crate) fn hold(session: &mut Session, confirmed: &ConfirmedFailure) -> Result<()> {
    let saved = save_as_found(session, &confirmed.evidence);
    record_as_found(session, confirmed, saved.as_deref().ok());
    saved.map(drop).context("a failure could not be saved")
}

/// If the failure cannot be saved, it is still recorded, and then that is the error.
pub(crate) fn keep(session: &mut Session, confirmed: &ConfirmedFailure) -> Result<()> {
    let (task, started) = (session.task(), Instant::now());
    let ConfirmedFailure { solution, evidence: found, .. } = confirmed;
    record::withdraw(session, *solution, &Some(found.case.origin.to_string()));
    let held = record::withdraw_held(session, *solution, found.verdict);
    let is_news = session.log().group(*solution, found.verdict).is_none();

    let first_saved = save_as_found(session, found);
    let reduced = shrink(session, confirmed, first_saved.as_deref().ok(), is_news);
    let least = reduced.evidence.as_ref().unwrap_or(found);
    // A stored input that did not shrink stays where it is. One that was cut off moves now.
    let stays = match &found.case.origin {
        Origin::File(path) => {
            reduced.evidence.is_none() && !(reduced.is_finished && is_own(session, path))
        }
        _ => false,
    };
    let id = content_id(&least.case.input);
    let path = match &first_saved {
        Ok(path) if stays => path.clone(),
        _ => Corpus(&task.corpus).path_of(&id),
    };
    let mut failure = describe_shrunk(task, confirmed, &reduced);
    failure.input_file = Some(path.display().to_string());

    let mut saved = Ok(());
    if record::make_room(session, *solution, &mut failure) {
        if !stays {
            saved = save(session, &id, least, found, reduced.is_finished).map(drop);
        }
        let file = if saved.is_ok() { Some(path.as_path()) } else { first_saved.as_deref().ok() };
        failure.input_file = file.map(|path| path.display().to_string());
        failure.replay = replay_command(session, found, file);
        failure.guess = reduced.guess.as_ref().map(|(guess, runs)| {
            // The failure stands without it.
            let file =
                file.and_then(|it| Corpus(&task.corpus).save_guess(it, &guess.case.input).ok());
            describe_guess(task, guess, *runs, file.as_deref())
        });
        saved = saved.and(record::announce(session, *solution, failure, least));
    }
    for first in first_saved.into_iter().chain(held).filter(|it| saved.is_ok() && *it != path) {
        record::remove_unless_listed(session, &first);
    }
    if !is_news {
        session.on_known_failures += started.elapsed();
    }
    saved.context("a failure could not be saved")
}

/// The failure after its shrink, as yet with no file and no replay command.
fn describe_shrunk(task: &Task, confirmed: &ConfirmedFailure, reduced: &Reduced) -> Failure {
    let (found, doubt) = (&confirmed.evidence, task.doubt_of_validity());
    let notes = confirmed.notes.iter().chain(&reduced.note).chain(&doubt);
    let notes = Vec::from_iter(notes.map(String::as_str));
    Failure {
        seed: found.case.seed(),
        shrink_runs: confirmed.runs + reduced.runs,
        unshrunk_tokens: text::tokens(&found.case.input).count() as u64,
        note: (!notes.is_empty()).then(|| legible(&notes.join("; "))),
        ..describe(task, reduced.evidence.as_ref().unwrap_or(found))
    }
}

fn record_as_found(session: &mut Session, confirmed: &ConfirmedFailure, file: Option<&Path>) {
    let found = &confirmed.evidence;
    let failure = Failure {
        seed: found.case.seed(),
        input_file: file.map(|file| file.display().to_string()),
        note: Some("it has not been shrunk yet".into()),
        replay: replay_command(session, found, file),
        shrinking: true,
        ..describe(session.task(), found)
    };
    let is_tolerated = failure.tolerated;
    session.log().insert(confirmed.solution, failure);
    // If this fails, so will the save that follows the shrink, and that is the error.
    let _ = session.save();
    if !is_tolerated {
        let (solution, origin) = (&found.solution.name, &found.case.origin.to_string());
        session.tell(Event::Shrinking { solution, verdict: found.verdict, origin });
    }
}

fn shrink(
    session: &mut Session,
    confirmed: &ConfirmedFailure,
    file: Option<&Path>,
    is_news: bool,
) -> Reduced {
    let (found, plan) = (&confirmed.evidence, session.plan);
    let Some(budget) = budget::shrink_time(session, confirmed) else {
        return Reduced::default();
    };
    let name = file.map(|file| file.display().to_string());
    if is_news {
        record_as_found(session, confirmed, file);
    }
    // The run's end does not stop a shrink, unless the failure is of a kind already reported.
    let cancel = if is_news { plan.cancel() } else { session.cancel() };
    let started = Instant::now();
    let reduced = reduce::reduce(session.task(), found, confirmed.shrinking, budget, &cancel);
    session.for_shrinking = session.for_shrinking.map(|it| it.saturating_sub(started.elapsed()));
    record::withdraw(session, confirmed.solution, &name);
    match reduced {
        Ok(reduced) if confirmed.shrinking == Shrinking::OnlyByMuch => reduced.if_by_much(found),
        Ok(reduced) => reduced,
        Err(error) => Reduced {
            note: Some(format!("it could not be shrunk: {error:#}")),
            ..Reduced::default()
        },
    }
}
