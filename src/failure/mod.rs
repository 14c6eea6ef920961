//! What happens to a confirmed failure, whichever command found it: it is saved, shrunk, saved
//! again, recorded and diagnosed.

mod budget;
mod describe;
mod diagnose;
mod drafted;
mod hint;
mod record;
mod reduce;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::cases::{self, Stream};
use crate::digest::content_id;
use crate::judge::Evidence;
use crate::log::Failure;
use crate::session::{Event, Session};
use crate::store::{Corpus, Record};
use crate::task::Locator;
use crate::text::{Excerpt, legible, shell_word};
use crate::vocabulary::{Origin, Seed, Verdict};
pub(crate) use describe::dialogue;
use describe::{describe, describe_guess};
pub(crate) use diagnose::finding_in_oracle;
use reduce::Reduced;
pub(crate) use reduce::least;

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
    let doubt = task.doubt_of_validity();
    let notes = Vec::from_iter(
        confirmed.notes.iter().chain(&reduced.note).chain(&doubt).map(String::as_str),
    );
    let mut failure = Failure {
        seed: found.case.seed(),
        shrink_runs: confirmed.runs + reduced.runs,
        unshrunk_tokens: Excerpt::new(&found.case.input, 1, None).tokens,
        note: (!notes.is_empty()).then(|| legible(&notes.join("; "))),
        input_file: Some(path.display().to_string()),
        ..describe(task, least)
    };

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

/// The id is this run's own, so that nobody else's entry is touched when it is removed.
fn save_as_found(session: &Session, found: &Evidence) -> Result<PathBuf> {
    match &found.case.origin {
        Origin::File(path) => Ok(path.clone()),
        _ => {
            let id = format!("{}-{}", content_id(&found.case.input), session.state.id);
            save(session, &id, found, found, false)
        }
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

/// Writes a corpus entry with all that a replay needs in order to fail alike.
fn save(
    session: &Session,
    id: &str,
    least: &Evidence,
    found: &Evidence,
    is_shrunk: bool,
) -> Result<PathBuf> {
    let beyond_oracle = found.case.history().is_beyond_oracle;
    let record = Record {
        // With no oracle to ask, no later run could shrink it.
        shrunk: is_shrunk || beyond_oracle,
        by_spec: is_shrunk && session.task().spec.is_some(),
        beyond_oracle,
        sanitized: least.solution.sanitized,
        owner: Some(session.state.id.clone()),
        ..Record::new(&least.solution.name, least.verdict, found.case.seed())
    };
    // Another solution's answer is stored only if the failure rests on it.
    let answer =
        least.answer.as_deref().filter(|_| !beyond_oracle || least.verdict == Verdict::WrongAnswer);
    Corpus(&session.task().corpus).save(
        id,
        &least.case.input,
        answer,
        Some(&found.case.input),
        record,
    )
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

fn is_own(session: &Session, path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(&session.state.id))
}

fn replay_command(session: &Session, found: &Evidence, file: Option<&Path>) -> String {
    let task = session.task();
    // A generator in a language whose clock we cannot pin may print something else next time.
    let repeats = |seed| {
        let source = cases::source_of(task, Stream::default());
        let again = source.and_then(|source| source.case_of(seed, &session.plan.cancel()));
        again.is_ok_and(|again| again.is_some_and(|again| again.input == found.case.input))
    };
    let command = match (&found.case.origin, file) {
        (&Origin::Seed(seed), _)
            if file.is_none() || matches!(seed, Seed::Spec(_)) || repeats(seed) =>
        {
            // A file's record says so, but a seed has none.
            let needs_sanitizers =
                found.solution.sanitized && !task.solutions.iter().any(|it| it.sanitized);
            (task.replay_command)(Locator::Seed(seed))
                + if needs_sanitizers { " --sanitize" } else { "" }
        }
        (_, Some(file)) => (task.replay_command)(Locator::File(file)),
        (_, None) => return String::new(),
    };
    if !task.has_expectations() {
        return command;
    }
    // Others may be expected to fail there, and the oracle may be the one that does.
    let is_apart = task.main_solution().is_some() && found.policy.oracle().is_none();
    let no_oracle = if is_apart && !command.contains(" --oracle") { " --no-oracle" } else { "" };
    format!("{command}{no_oracle} {}", shell_word(&format!("--solution={}", found.solution.name)))
}
