//! One execution of each solution on one input, for debugging. Nothing is confirmed or saved.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cases::{self, Case, History, Stream, as_the_spec_writes};
use crate::judge::{Attempt, Judge, Policy};
use crate::program::Cancel;
use crate::store::Corpus;
use crate::store::answers::answer_beside;
use crate::store::files::{self, read_tidily};
use crate::task::{Actor, Task};
use crate::text::explain;
use crate::vocabulary::Origin;

/// Printing for debugging is slow.
const SLOWDOWN: u32 = 5;

pub(crate) struct Trial<'a> {
    pub task: &'a Task,
    pub case: &'a Case,
    pub solution: &'a Actor,
    pub answer: Option<&'a [u8]>,
    /// How the oracle failed, if it did.
    pub oracle_fault: Option<&'a str>,
    /// Whether anything ruled on the output.
    pub is_checked: bool,
    pub attempt: Attempt,
}

/// That of the seed or the file, or else the latest saved failure, or else the first sample. It
/// need not be valid.
pub(crate) fn case_to_try(
    task: &Task,
    seed: Option<&str>,
    file: Option<&Path>,
    cancel: &Cancel,
) -> Result<Case> {
    if let Some(seed) = seed {
        let source = cases::source_of(task, Stream::default())?;
        return source.case_of(source.parse_seed(seed)?, cancel)?.context("interrupted");
    }
    let path = file.map_or_else(|| default_input(task), |file| Ok(file.to_owned()))?;
    let sample = task.samples.iter().find(|sample| files::is_same(&sample.input, &path));
    let answer = sample.and_then(|it| it.answer.clone()).or_else(|| answer_beside(&path));
    let answer = answer.as_deref().map(read_tidily).transpose()?;
    let input = as_the_spec_writes(task, read_tidily(&path)?);
    Ok(Case::new(input, Origin::File(path)).with_history(History { answer, ..History::default() }))
}

fn default_input(task: &Task) -> Result<PathBuf> {
    let saved = Corpus(&task.corpus).list()?.into_iter().rev();
    let latest = saved.max_by_key(|path| path.metadata().and_then(|it| it.modified()).ok());
    latest
        .or_else(|| Some(task.samples.first()?.input.clone()))
        .context("there is no saved failure and no sample to debug on: pass --input or --seed")
}

pub(crate) fn try_each(
    task: &Task,
    case: &Case,
    cancel: Cancel,
    mut show: impl FnMut(&Trial) -> Result<()>,
) -> Result<()> {
    let (mut judge, mut policy) = (Judge::new(task, cancel), Policy::of(task));
    policy.limits.time = policy.limits.time.saturating_mul(SLOWDOWN);
    // The solution is still worth seeing where the oracle is not.
    let given = judge.answer(case, &policy).map_err(|error| explain(&error));
    let oracle_fault = given.as_ref().err().and_then(|it| it.lines().next());
    let answer = given.as_ref().ok().and_then(|it| it.bytes());
    let answer = answer.or(case.history().answer.as_deref());
    let is_checked = answer.is_some()
        || task.interactor.is_some()
        || task.checker.is_some() && task.oracle.is_none();
    for solution in &task.solutions {
        let attempt = judge.try_once(case, solution, &policy, answer)?;
        show(&Trial { task, case, solution, answer, oracle_fault, is_checked, attempt })?;
    }
    Ok(())
}
