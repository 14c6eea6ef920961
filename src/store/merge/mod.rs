//! Joins the output folders of several runs into one.

mod failures;
mod repeats;
mod totals;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{OutFolder, Renderer, RunState, shards};
use crate::log::{RunLog, ShardSummary, Summary};
use crate::text::{count, printable};
use failures::{join_failures, keep_the_smallest};
use totals::join_tasks;

/// One run, and the folder that it was read from.
struct Part {
    folder: PathBuf,
    state: RunState,
}

/// Writes the joined reports and findings to `out`.
pub(crate) fn merge(folders: &[PathBuf], out: &Path, render: Renderer) -> Result<RunLog> {
    if matches!(OutFolder::read_state(out)?, Some(Ok(state)) if state.merged.is_empty()) {
        bail!("{} holds a run, which merging would overwrite: choose another --out", out.display());
    }
    let out = OutFolder::open(out, render)?;
    // The state of an earlier merge stays, as it may be all that is left of its shards.
    join(folders, &out)
        .or_else(|error| out.write_reports(&RunLog::of_error(&error)).and(Err(error)))
}

fn join(folders: &[PathBuf], out: &OutFolder) -> Result<RunLog> {
    let mut log = RunLog { is_over: true, ..RunLog::default() };
    let mut parts = read_parts(folders, out.path(), &mut log.warnings)?;
    // Of a shard's attempts, the one that came furthest is first, and is the one that counts.
    parts.sort_by_key(|Part { state, .. }| {
        (state.log.shard, std::cmp::Reverse((state.log.cases(), state.finished)))
    });
    let (mut counted, mut repeats) = (Vec::<Part>::new(), Vec::new());
    for part in parts {
        let is_repeat = counted.iter().any(|other| other.has_the_cases_of(&part));
        if is_repeat { &mut repeats } else { &mut counted }.push(part);
    }
    log.tasks = join_tasks(&counted, &repeats)?;

    counted.iter_mut().try_for_each(|part| join_failures(&mut log, part, true, out.path()))?;
    repeats.iter_mut().try_for_each(|part| join_failures(&mut log, part, false, out.path()))?;
    keep_the_smallest(&mut log);
    list_shards(&mut log, &counted);
    let numbers = counted.iter().filter_map(|it| Some((it.state.log.seed, it.state.log.shard?)));
    log.warnings.extend(shards::gaps(numbers));
    log.warnings.extend(counted.iter().filter_map(|part| repeats::by_seed(part, &repeats)));
    log.warnings
        .extend(log.tasks.iter().filter_map(|it| repeats::by_inputs(&it.summary, &counted)));
    let merged = counted.into_iter().chain(repeats).map(|part| part.state).collect();
    let state = RunState { finished: true, merged, ..RunState::new(log) };
    out.write(&state)?;
    Ok(state.log)
}

fn read_parts(folders: &[PathBuf], out: &Path, warnings: &mut Vec<String>) -> Result<Vec<Part>> {
    let mut parts = Vec::<Part>::new();
    for folder in folders {
        let name = printable(folder.display().to_string().as_bytes());
        ensure!(folder.is_dir(), "{name} is not a folder: give the --out folders of the runs");
        let mut state = match OutFolder::read_state(folder)? {
            Some(Ok(state)) => state,
            Some(Err(damage)) => {
                warnings.push(format!("{name} is left out, as its state is damaged: {damage}"));
                continue;
            }
            None if folder == out => continue,
            None => {
                warnings.push(format!("{name} did not finish: no run has stored anything there"));
                continue;
            }
        };
        let runs = std::mem::take(&mut state.merged);
        for state in if runs.is_empty() { vec![state] } else { runs } {
            let part = Part { folder: folder.clone(), state };
            // A run that is seen twice has only grown in between.
            match parts.iter_mut().find(|other| other.state.id == part.state.id) {
                Some(other) if other.progress() < part.progress() => *other = part,
                Some(_) => {}
                None => parts.push(part),
            }
        }
    }
    if parts.is_empty() {
        bail!(
            "there is no run to merge; give the folders of `gainsay run --out`\n{}",
            warnings.join("\n")
        );
    }
    Ok(parts)
}

impl Part {
    fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.state.log.tasks.iter().map(|task| &task.summary)
    }

    fn progress(&self) -> (u64, bool) {
        (self.state.log.cases(), self.state.finished)
    }

    fn has_the_cases_of(&self, other: &Self) -> bool {
        let (own, other) = (&self.state.log, &other.state.log);
        let are_exhaustive = own.complete.is_some() && other.complete.is_some();
        (are_exhaustive || (own.seed, own.shard) == (other.seed, other.shard))
            && own
                .tasks
                .iter()
                .map(|it| &it.summary.name)
                .eq(other.tasks.iter().map(|it| &it.summary.name))
    }

    fn name(&self) -> String {
        let folder = printable(self.folder.display().to_string().as_bytes());
        match self.state.log.shard {
            Some(shard) => format!("shard {shard} ({folder})"),
            None => format!("the run in {folder}"),
        }
    }
}

/// Lists the shards, and says which did not finish.
fn list_shards(log: &mut RunLog, counted: &[Part]) {
    let mut errors = Vec::new();
    for part in counted {
        let RunState { finished, log: own, .. } = &part.state;
        let (name, cases) = (part.name(), count(own.cases(), "case"));
        match &own.error {
            Some(error) => errors.push(format!("{name} did not finish: {error}")),
            None if *finished => {}
            None => log
                .warnings
                .push(format!("{name} did not finish; it is counted with the {cases} that it ran")),
        }
        log.shards.push(ShardSummary {
            folder: part.folder.display().to_string(),
            seed: own.seed.map(|seed| seed.to_string()),
            shard: own.shard,
            finished: *finished,
            status: own.status(),
            cases: own.cases(),
            seconds: own.seconds(),
        });
    }
    let logs = || counted.iter().map(|part| &part.state.log);
    for warning in logs().flat_map(|own| &own.warnings) {
        if !log.warnings.contains(warning) {
            log.warnings.push(warning.clone());
        }
    }
    let seed = counted[0].state.log.seed;
    log.seed = seed.filter(|_| logs().all(|own| own.seed == seed));
    log.complete = logs().map(|own| own.complete).min().flatten();

    log.doubt = errors.first().cloned();
    let shown = log.error_message();
    log.warnings.extend(errors.into_iter().filter(|error| shown.as_ref() != Some(error)));
}
