//! Adds up what the runs have done of each task.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::Part;
use crate::log::{Ending, Entrant, Moment, SizeCount, Summary, TaskLog};
use crate::store::Distinct;

const MOMENTS: u32 = 100;

pub(super) fn join_tasks(counted: &[Part], repeats: &[Part]) -> Result<Vec<TaskLog>> {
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
