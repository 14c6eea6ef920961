//! How far a run has come and how it ended, in words.

use std::fmt::Write;

use super::failure::hits;
use super::layout::{Palette, labelled};
use super::table;
use crate::log::{RunLog, SampleResult, Standing, Status, Summary, TaskLog};
use crate::text::{Grouped, count, legible};

pub(super) fn describe_sample(sample: &SampleResult, palette: Palette) -> String {
    let SampleResult { input_file, solution, verdict, seconds } = sample;
    let verdict = verdict.map_or(palette.good("right"), |verdict| palette.bad(verdict));
    let (file, solution) = (legible(input_file), legible(solution));
    labelled("sample", &format!("{solution} on {file}: {verdict}, in {seconds:.3} s"), palette)
}

/// How far a task has come: cases, rate and size.
pub(super) fn progress(task: &Summary) -> String {
    if task.cases == 0 && task.replayed > 0 && !task.entrants.is_empty() {
        return format!("{} in {:.1} s", count(task.replayed, "stored case"), task.seconds);
    }
    let rate = Grouped((task.cases as f64 / task.seconds.max(1e-3)) as u64);
    let mut text = format!("{} in {:.1} s ({rate}/s)", count(task.cases, "case"), task.seconds);
    if !task.sizes.is_empty() && task.largest_size > 0 {
        let _ = write!(text, ", sizes up to {}", Grouped(task.largest_size));
    }
    text
}

/// What was run of one task.
pub(super) fn describe_task(task: &Summary) -> String {
    describe_search(task, "the oracle")
}

/// The same, where `slow` is the name of what may have turned slow.
pub(crate) fn describe_search(task: &Summary, slow: &str) -> String {
    let mut text = format!("{}: {}", legible(&task.name), progress(task));
    if !task.sizes.is_empty() {
        let _ = write!(text, ", {} distinct", Grouped(task.distinct));
        if task.replayed > 0 {
            let _ = write!(text, ", after {}", count(task.replayed, "stored case"));
        }
    }
    if task.skipped > 0 {
        let _ = write!(text, ", {} skipped", Grouped(task.skipped));
        if task.declined > 0 {
            let _ = write!(text, " ({} declined by the oracle)", Grouped(task.declined));
        }
    }
    let passes =
        [(task.limit_cases, "at the limits"), (task.sanitized_cases, "under the sanitizers")];
    let passes = passes.into_iter().filter(|&(cases, _)| cases > 0);
    let passes = Vec::from_iter(passes.map(|(cases, how)| format!("{} {how}", Grouped(cases))));
    if !passes.is_empty() {
        let _ = write!(text, "\n  and {}", passes.join(", "));
    }
    text.extend(oracles_reach(task).map(|reach| format!("\n  {slow} {reach}")));
    text
}

pub(super) fn oracles_reach(task: &Summary) -> Option<String> {
    let place = match task.oracle_slow_at? {
        0 => "at large values".into(),
        size => format!("at size {}", Grouped(size)),
    };
    Some(format!("turned slow {place}, so larger cases like that were skipped"))
}

/// A line for each kind of failure and for each solution that has none, and then the status.
pub(super) fn summary(log: &RunLog, palette: Palette) -> String {
    let mut text = String::new();
    let has_several = log.tasks.len() > 1;
    let name = |task: &str, solution: &str| {
        legible(&if has_several { format!("{task} {solution}") } else { solution.into() })
    };
    let plain_tasks = || log.tasks.iter().filter(|task| !task.has_expectations());
    for group in plain_tasks().flat_map(|task| &task.groups) {
        let least = group.least();
        let _ = write!(
            text,
            "{} {}: {}",
            palette.bad("FAILED"),
            name(&least.task, &least.solution),
            least.verdict
        );
        if let Some(file) = &least.input_file {
            let _ = write!(text, " on {}", legible(file));
        }
        text.extend(hits(group).map(|hits| format!(" ({hits})")));
        text.push('\n');
    }
    if log.complete == Some(true) {
        text += "the run is complete: the spec allows no other input\n";
    }
    let mut weak_passes = String::new();
    for own @ TaskLog { summary: task, .. } in plain_tasks() {
        for (solution, standing) in log.standings(own) {
            let (name, cases) = (name(&task.name, solution), count(task.cases, "case"));
            let all = if log.complete == Some(true) { "all " } else { "" };
            let passed = format!("{} {name}: {all}{cases}", palette.good("passed"));
            let weaknesses = legible(&Vec::from_iter(task.weaknesses_of(solution)).join("; "));
            let _ = match standing {
                Standing::Passed if weaknesses.is_empty() => writeln!(text, "{passed}"),
                Standing::Passed => writeln!(
                    weak_passes,
                    "{passed}; {} {weaknesses}",
                    palette.odd("warning: a weak pass, as")
                ),
                Standing::Open if log.status() == Status::Failed => {
                    writeln!(text, "{} {name}", palette.odd("not judged"))
                }
                Standing::Open | Standing::Failed => Ok(()),
            };
        }
    }
    for task in log.tasks.iter().filter(|task| task.has_expectations()) {
        text += &table::describe(log, task, |solution| name(&task.summary.name, solution), palette);
    }
    // These come last, since the last line is all that many read.
    text += &weak_passes;
    if log.status() == Status::Interrupted {
        let _ =
            writeln!(text, "{} after {}", palette.odd("interrupted"), count(log.cases(), "case"));
    }
    text
}
