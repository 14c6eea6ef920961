//! Joins the output folders of several runs into one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Ending, Failure, Moment, OutFolder, Report, RunState, ShardReport, SizeCount, Status,
    TaskReport, count, findings, printable,
};
use crate::corpus::content_id;
use crate::search::{Distinct, MOST_IN_A_GROUP};

const MOMENTS: u32 = 100;

/// One run, and the folder that it was read from.
struct Part {
    folder: PathBuf,
    state: RunState,
}

/// Writes the joined reports and findings to `out`.
pub(crate) fn merge(folders: &[PathBuf], out: &Path) -> Result<Report> {
    if matches!(OutFolder::read_state(out)?, Some(Ok(state)) if state.merged.is_empty()) {
        bail!("{} holds a run, which merging would overwrite: choose another --out", out.display());
    }
    let mut report = Report::new();
    let mut parts = read_parts(folders, out, &mut report.warnings)?;
    // Of a shard's attempts, the one that came furthest is first, and is the one that counts.
    parts.sort_by_key(|Part { state, .. }| {
        (state.report.shard, std::cmp::Reverse((state.report.cases, state.finished)))
    });
    let (mut counted, mut repeats) = (Vec::<Part>::new(), Vec::new());
    for part in parts {
        let is_repeat = counted.iter().any(|other| other.has_the_cases_of(&part));
        if is_repeat { &mut repeats } else { &mut counted }.push(part);
    }
    report.tasks = join_tasks(&counted, &repeats)?;
    report.add_up();

    let out = OutFolder::open(out)?;
    join_failures(&mut report, &mut counted, &mut repeats, out.path())?;
    conclude(&mut report, &counted);
    let merged = counted.into_iter().chain(repeats).map(|part| part.state).collect();
    let state = RunState { finished: true, merged, ..RunState::new(report) };
    out.write(&state)?;
    Ok(state.report)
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
    fn progress(&self) -> (u64, bool) {
        (self.state.report.cases, self.state.finished)
    }

    fn has_the_cases_of(&self, other: &Self) -> bool {
        let (own, other) = (&self.state.report, &other.state.report);
        let are_exhaustive = own.complete.is_some() && other.complete.is_some();
        (are_exhaustive || (&own.seed, own.shard) == (&other.seed, other.shard))
            && own.tasks.iter().map(|it| &it.name).eq(other.tasks.iter().map(|it| &it.name))
    }

    fn name(&self) -> String {
        let folder = printable(self.folder.display().to_string().as_bytes());
        match self.state.report.shard {
            Some(shard) => format!("shard {shard} ({folder})"),
            None => format!("the run in {folder}"),
        }
    }

    /// Copies a failure's input to `out`, under a name that depends only on its bytes.
    fn bring(folder: &Path, failure: &mut Failure, out: &Path) -> Result<bool> {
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
        let quoted = |path: &str| Some(format!("--input {}", shlex::try_quote(path).ok()?));
        if let Some((old, new)) = quoted(&old).zip(quoted(&new)) {
            failure.replay = failure.replay.replace(&old, &new);
        }
        failure.input_file = Some(new);
        Ok(true)
    }
}

fn join_tasks(counted: &[Part], repeats: &[Part]) -> Result<Vec<TaskReport>> {
    let mut firsts = Vec::<(&Part, &TaskReport)>::new();
    for part in counted.iter().chain(repeats) {
        for task in &part.state.report.tasks {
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
    let join = |(_, first): (_, &TaskReport)| {
        let pairs =
            counted.iter().flat_map(|it| it.state.report.tasks.iter().zip(&it.state.positions));
        let (tasks, positions): (Vec<_>, Vec<_>) =
            pairs.filter(|(it, _)| it.name == first.name).unzip();
        let distinct = Distinct::union(positions.iter().map(|position| &position.distinct));
        join_task(&tasks, distinct.count())
            .with_context(|| format!("the state of {} is damaged", first.name))
    };
    firsts.into_iter().map(join).collect()
}

fn join_task(tasks: &[&TaskReport], distinct: u64) -> Option<TaskReport> {
    let sum =
        |part: fn(&TaskReport) -> u64| tasks.iter().fold(0, |sum, it| part(it).saturating_add(sum));
    let mut sizes = BTreeMap::<u64, u64>::new();
    for size in tasks.iter().flat_map(|task| &task.sizes) {
        *sizes.entry(size.up_to).or_default() += size.cases;
    }
    let most_distinct = tasks.iter().map(|task| task.distinct).max()?;
    Some(TaskReport {
        cases: sum(|task| task.cases),
        distinct: distinct.clamp(most_distinct, sum(|task| task.distinct)),
        skipped: sum(|task| task.skipped),
        replayed: tasks.iter().map(|task| task.replayed).max()?,
        seconds: tasks.iter().map(|task| task.seconds).sum(),
        ending: Some(Ending::Merged),
        largest_size: tasks.iter().map(|task| task.largest_size).max()?,
        oracle_slow_at: tasks.iter().filter_map(|task| task.oracle_slow_at).min(),
        sizes: sizes.into_iter().map(|(up_to, cases)| SizeCount { up_to, cases }).collect(),
        timeline: join_timelines(tasks),
        // A run that was stopped early may not have reached the task's programs.
        ..(*tasks.iter().max_by_key(|task| task.cases)?).clone()
    })
}

/// As if all runs had started together.
fn join_timelines(tasks: &[&TaskReport]) -> Vec<Moment> {
    let cases_by = |task: &TaskReport, seconds: f64| {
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

fn join_failures(
    report: &mut Report,
    counted: &mut [Part],
    repeats: &mut [Part],
    out: &Path,
) -> Result<()> {
    let parts = counted.iter_mut().map(|part| (part, true));
    for (part, counts) in parts.chain(repeats.iter_mut().map(|part| (part, false))) {
        let name = part.name();
        for failure in &mut part.state.report.failures {
            if !Part::bring(&part.folder, failure, out)? {
                report.warnings.push(format!(
                    "an input on which {} fails is gone from {name}",
                    failure.solution
                ));
            }
            let is_known = report.failures.iter().any(|other| other.is_like(failure));
            let hits = if counts || !is_known { failure.hits } else { 0 };
            let is_same =
                |it: &&mut Failure| it.is_like(failure) && it.input_file == failure.input_file;
            match report.failures.iter_mut().find(is_same) {
                Some(same) => same.hits += hits,
                None => report.insert(Failure { hits, ..failure.clone() }),
            }
        }
    }
    let smallest = |group: &[Failure]| {
        let (kept, dropped) = group.split_at(group.len().min(MOST_IN_A_GROUP));
        let mut kept = kept.to_vec();
        kept[0].hits += dropped.iter().map(|failure| failure.hits).sum::<u64>();
        kept
    };
    report.failures = report.groups().flat_map(smallest).collect();
    Ok(())
}

/// Lists the shards, says which did not finish, and gives the status.
fn conclude(report: &mut Report, counted: &[Part]) {
    let mut errors = Vec::new();
    for part in counted {
        let RunState { finished, report: own, .. } = &part.state;
        let (name, cases) = (part.name(), count(own.cases, "case"));
        match &own.error {
            Some(error) => errors.push(format!("{name} did not finish: {error}")),
            None if *finished => {}
            None => report
                .warnings
                .push(format!("{name} did not finish; it is counted with the {cases} that it ran")),
        }
        report.shards.push(ShardReport {
            folder: part.folder.display().to_string(),
            seed: own.seed.clone(),
            shard: own.shard,
            finished: *finished,
            status: own.status,
            cases: own.cases,
            seconds: own.seconds,
        });
    }
    let reports = || counted.iter().map(|part| &part.state.report);
    for warning in reports().flat_map(|own| &own.warnings) {
        if !report.warnings.contains(warning) {
            report.warnings.push(warning.clone());
        }
    }
    let seed = &counted[0].state.report.seed;
    report.seed = seed.clone().filter(|_| reports().all(|own| own.seed == *seed));
    report.complete = reports().map(|own| own.complete).min().flatten();

    let idle = report.tasks.iter().find(|task| task.cases == 0);
    let fault =
        errors.first().cloned().or(idle.map(|task| format!("no case of {} was run", task.name)));
    (report.status, report.error) = match fault {
        _ if !report.failures.is_empty() => (Status::Failed, None),
        None => (Status::Passed, None),
        fault => (Status::Error, fault),
    };
    report.warnings.extend(errors.into_iter().filter(|error| report.error.as_ref() != Some(error)));
}
