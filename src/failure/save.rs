//! Puts a failure's input into the corpus, and words the command that runs it again.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cases::{self, Stream};
use crate::digest::content_id;
use crate::judge::Evidence;
use crate::session::Session;
use crate::store::{Corpus, Record};
use crate::task::Locator;
use crate::text::shell_word;
use crate::vocabulary::{Origin, Seed, Verdict};

/// The id is this run's own, so that nobody else's entry is touched when it is removed.
pub(super) fn save_as_found(session: &Session, found: &Evidence) -> Result<PathBuf> {
    match &found.case.origin {
        Origin::File(path) => Ok(path.clone()),
        _ => {
            let id = format!("{}-{}", content_id(&found.case.input), session.state.id);
            save(session, &id, found, found, false)
        }
    }
}

/// Writes a corpus entry with all that a replay needs in order to fail alike.
pub(super) fn save(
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

/// Whether it is a file that [`save_as_found`] wrote in this run.
pub(super) fn is_own(session: &Session, path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(&session.state.id))
}

pub(super) fn replay_command(session: &Session, found: &Evidence, file: Option<&Path>) -> String {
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
