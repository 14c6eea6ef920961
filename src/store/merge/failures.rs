//! Brings the runs' failures together, with their inputs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Part;
use crate::digest::content_id;
use crate::log::{Failure, MOST_IN_A_GROUP, RunLog, TaskLog};
use crate::store::findings;
use crate::text::shell_word;

/// The hits of a part that is not counted are kept only for a kind of failure that is new.
pub(super) fn join_failures(
    log: &mut RunLog,
    part: &mut Part,
    counts: bool,
    out: &Path,
) -> Result<()> {
    let name = part.name();
    for TaskLog { summary, groups } in &mut part.state.log.tasks {
        let Some(task) = log.tasks.iter_mut().find(|it| it.summary.name == summary.name) else {
            continue;
        };
        for group in groups {
            for failure in &mut group.failures {
                if !bring(&part.folder, failure, out)? {
                    let solution = &failure.solution;
                    log.warnings
                        .push(format!("an input on which {solution} fails is gone from {name}"));
                }
                let known = task.group(group.solution, group.verdict);
                let hits = if counts || known.is_none() { failure.hits } else { 0 };
                match known.and_then(|known| known.entry(&failure.input_file)) {
                    Some(same) => same.hits += hits,
                    None => task.insert(group.solution, Failure { hits, ..failure.clone() }),
                }
            }
        }
    }
    Ok(())
}

pub(super) fn keep_the_smallest(log: &mut RunLog) {
    for group in log.tasks.iter_mut().flat_map(|task| &mut task.groups) {
        let dropped = group.failures.split_off(group.failures.len().min(MOST_IN_A_GROUP));
        group.failures[0].hits += dropped.iter().map(|failure| failure.hits).sum::<u64>();
    }
}

/// Copies a failure's input to `out`, under a name that depends only on its bytes.
/// Says false if the input is gone.
fn bring(folder: &Path, failure: &mut Failure, out: &Path) -> Result<bool> {
    if let Some(guess) = &mut failure.guess {
        guess.input_file.take_if(|file| !Path::new(file).exists());
    }
    let Some(old) = failure.input_file.clone() else { return Ok(true) };
    let mut places = findings::path(folder, failure).into_iter().chain([PathBuf::from(&old)]);
    let Some((input, from)) = places.find_map(|it| Some((fs::read(&it).ok()?, it))) else {
        failure.input_file = None;
        return Ok(false);
    };
    let to = findings::path_for_id(out, failure, &content_id(&input));
    if !to.exists() {
        findings::copy(&from, &to)?;
    }
    let new = to.display().to_string();
    let flag = |path: &str| format!("--input {}", shell_word(path));
    failure.replay = failure.replay.replace(&flag(&old), &flag(&new));
    failure.input_file = Some(new);
    Ok(true)
}
