//! Joins the output folders of several runs into one.

mod repeats;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{Distinct, OutFolder, Renderer, RunState, findings, shards};
use crate::digest::content_id;
use crate::log::{
    Ending, Entrant, Failure, MOST_IN_A_GROUP, Moment, RunLog, ShardSummary, SizeCount, Summary,
    TaskLog,
};

use crate::text::{count, printable, shell_word};

const MOMENTS: u32 = 100;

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

    /// Copies a failure's input to `out`, under a name that depends only on its bytes.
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
}

fn join_tasks(counted: &[Part], repeats: &[Part]) -> Result<Vec<TaskLog>> {
    let mut firsts = Vec::<(&Part, &Summary)>::new();
    for part in counted.iter().chain(repeats) {
        for task in part.summaries() {
            match firsts.iter().find(|(_, first)| first.name == task.name) {
                Some((other, first)) if first.fingerprint != task.fingerprint => bail!(
                    "{} and {} ran {} with different programs, specs or limits, so their results \
                     do not add up: leave one of them out",
                    other.name(),
                    part.name(),
                    task.name
                ),
                Some(_) => {}
                None => firsts.push((part, task)),
            }
        }
    }
    let join = |(_, first): (_, &Summary)| {
        let pairs = counted.iter().flat_map(|it| it.summaries().zip(&it.state.positions));
        let (tasks, positions): (Vec<_>, Vec<_>) =
            pairs.filter(|(it, _)| it.name == first.name).unzip();
        let distinct =
            Distinct::count_of_union(&Vec::from_iter(positions.iter().map(|it| &it.distinct)));
        join_task(&tasks, distinct)
            .map(|summary| TaskLog { summary, groups: Vec::new() })
            .with_context(|| format!("the state of {} is damaged", first.name))
    };
    firsts.into_iter().map(join).collect()
}

fn join_task(tasks: &[&Summary], distinct: u64) -> Option<Summary> {
    let sum =
        |part: fn(&Summary) -> u64| tasks.iter().fold(0, |sum, it| part(it).saturating_add(sum));
    let mut sizes = BTreeMap::<u64, u64>::new();
    for size in tasks.iter().flat_map(|task| &task.sizes) {
        *sizes.entry(size.up_to).or_default() += size.cases;
    }
    let most_distinct = tasks.iter().map(|task| task.distinct).max()?;
    Some(Summary {
        cases: sum(|task| task.cases),
        distinct: distinct.clamp(most_distinct, sum(|task| task.distinct)),
        skipped: sum(|task| task.skipped),
        declined: sum(|task| task.declined),
        limit_cases: sum(|task| task.limit_cases),
        sanitized_cases: sum(|task| task.sanitized_cases),
        replayed: tasks.iter().map(|task| task.replayed).max()?,
        seconds: tasks.iter().map(|task| task.seconds).sum(),
        only_stored: tasks.iter().all(|task| task.only_stored || task.cases == 0),
        ending: Some(Ending::Merged),
        largest_size: tasks.iter().map(|task| task.largest_size).max()?,
        oracle_slow_at: tasks.iter().filter_map(|task| task.oracle_slow_at).min(),
        sizes: sizes.into_iter().map(|(up_to, cases)| SizeCount { up_to, cases }).collect(),
        timeline: join_timelines(tasks),
        entrants: join_entrants(tasks),
        // A run that was stopped early may not have reached the task's programs.
        ..(*tasks.iter().max_by_key(|task| (task.programs.len(), task.cases))?).clone()
    })
}

/// All shards run the same tests, and cases of their own.
fn join_entrants(tasks: &[&Summary]) -> Vec<Entrant> {
    let mut joined = tasks[0].entrants.clone();
    for task in &tasks[1..] {
        for (sum, own) in joined.iter_mut().zip(&task.entrants) {
            (sum.cases, sum.tests) =
                (sum.cases.saturating_add(own.cases), sum.tests.max(own.tests));
        }
    }
    joined
}

/// As if all runs had started together.
fn join_timelines(tasks: &[&Summary]) -> Vec<Moment> {
    let cases_by = |task: &Summary, seconds: f64| {
        let next = task.timeline.partition_point(|moment| moment.seconds <= seconds);
        let Some(after) = task.timeline.get(next) else { return task.cases };
        let before = task.timeline[..next].last().unwrap_or(&Moment { seconds: 0.0, cases: 0 });
        let share = (seconds - before.seconds) / (after.seconds - before.seconds);
        before.cases + (after.cases.saturating_sub(before.cases) as f64 * share) as u64
    };
    let end = tasks.iter().map(|task| task.seconds).fold(0.0, f64::max);
    let times = (1..=MOMENTS).map(|step| end * (f64::from(step) / f64::from(MOMENTS)));
    let moment =
        |seconds| Moment { seconds, cases: tasks.iter().map(|it| cases_by(it, seconds)).sum() };
    times.map(moment).collect()
}

fn join_failures(log: &mut RunLog, part: &mut Part, counts: bool, out: &Path) -> Result<()> {
    let name = part.name();
    for TaskLog { summary, groups } in &mut part.state.log.tasks {
        let Some(task) = log.tasks.iter_mut().find(|it| it.summary.name == summary.name) else {
            continue;
        };
        for group in groups {
            for failure in &mut group.failures {
                if !Part::bring(&part.folder, failure, out)? {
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

fn keep_the_smallest(log: &mut RunLog) {
    for group in log.tasks.iter_mut().flat_map(|task| &mut task.groups) {
        let dropped = group.failures.split_off(group.failures.len().min(MOST_IN_A_GROUP));
        group.failures[0].hits += dropped.iter().map(|failure| failure.hits).sum::<u64>();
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
