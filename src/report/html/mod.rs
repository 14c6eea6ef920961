//! `report.html`: one page that needs no other file and runs no script.

mod failures;
mod plot;
mod scaling;
mod table;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::summary::oracles_reach;
use crate::log::{RunLog, ShardSummary, Standing, Status, Summary, TaskLog};
use crate::text::{Grouped, count, long_time};
use plot::{Axis, Line};

const STYLE: &str = include_str!("style.css");
/// A second defence, behind escaping, against whatever a program prints.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub(super) fn render(log: &RunLog) -> String {
    let names: Vec<_> = log.tasks.iter().map(|task| task.summary.name.as_str()).collect();
    let (status, class) = status(log.status());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (status) ": " (names.join(", ")) " · gainsay" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    p.faint { "gainsay report" }
                    h1 { (names.join(", ")) " " span.badge.(class) { (status) } }
                    (totals(log))
                }
                @if let Some(error) = &log.error_message() { pre.notice.bad { "error: " (error) } }
                @for warning in &log.warnings { p.notice.odd { (warning) } }
                @if log.tasks.is_empty() || !log.tasks.iter().all(TaskLog::has_expectations) { (solutions(log)) }
                (table::section(log))
                (failures::section(log))
                @for one in log.tasks.iter().flat_map(|task| &task.summary.scaling) { (scaling::section(one)) }
                @for task in &log.tasks { (task_section(&task.summary, log)) }
                @if !log.shards.is_empty() { (shards(&log.shards)) }
            }
        }
    };
    page.into_string() + "\n"
}

/// The word for a status, and its class.
fn status(status: Status) -> (&'static str, &'static str) {
    match status {
        Status::Passed => ("passed", "good"),
        Status::Failed => ("failed", "bad"),
        Status::Interrupted => ("not finished", "odd"),
        Status::Error => ("error", "bad"),
    }
}

fn totals(log: &RunLog) -> Markup {
    let number = |number| Some(Grouped(number).to_string());
    let totals = [
        ("cases", number(log.cases())),
        ("distinct", number(log.total(|task| task.distinct))),
        (
            "skipped",
            number(log.total(|task| task.skipped)).filter(|_| log.total(|task| task.skipped) > 0),
        ),
        (
            if log.shards.is_empty() { "time" } else { "time, summed" },
            Some(long_time(log.seconds())),
        ),
        ("seed", log.seed.map(|seed| seed.to_string())),
        ("shard", log.shard.map(|shard| shard.to_string())),
        ("every input run", log.complete.map(|all| if all { "yes" } else { "no" }.into())),
    ];
    html! {
        dl.totals {
            @for (name, value) in totals {
                @if let Some(value) = value { div { dt { (name) } dd { (value) } } }
            }
        }
    }
}

/// The morning's short list.
fn solutions(log: &RunLog) -> Markup {
    let has_several = log.tasks.len() > 1;
    let owners = log.tasks.iter().flat_map(|task| task.groups.iter().map(move |_| task));
    let groups = log.groups().enumerate().zip(owners).filter(|(_, task)| !task.has_expectations());
    html! {
        table {
            tr { @if has_several { th { "Task" } } th { "Solution" } th { "Result" } th.number { "Hits" } th.number { "Least input" } }
            @for ((at, group), _) in groups {
                tr {
                    @if has_several { td { (group.least().task) } }
                    td { code { (group.least().solution) } }
                    td { a.bad href={ "#failure-" (at) } { (group.least().verdict) } }
                    td.number { (Grouped(group.hits())) }
                    td.number { (count(group.least().input.tokens, "token")) }
                }
            }
            @for task in log.tasks.iter().filter(|task| !task.has_expectations()) {
                @for (solution, standing) in log.standings(task).filter(|(_, it)| *it != Standing::Failed) {
                    tr {
                        @if has_several { td { (task.summary.name) } }
                        td { code { (solution) } }
                        td colspan="3" {
                            @if standing == Standing::Passed { span.good { "passed" } @if task.summary.weaknesses_of(solution).next().is_some() { span.odd { ", weakly" } } } @else { span.odd { "no failure so far" } }
                        }
                    }
                }
            }
        }
    }
}

fn task_section(task: &Summary, log: &RunLog) -> Markup {
    html! {
        section {
            h2 { "What was run" @if log.tasks.len() > 1 { " of " (task.name) } }
            @if !task.sizes.is_empty() {
                div.pair {
                    figure {
                        figcaption { "Cases over time" @if !log.shards.is_empty() { ", as if all shards began together" } }
                        (cases_over_time(task))
                    }
                    figure {
                        figcaption { "Cases by size (log scale); the largest was " (Grouped(task.largest_size)) }
                        (sizes(task))
                    }
                }
            }
            @if let Some(reach) = oracles_reach(task) { p { "The oracle " (reach) "." } }
            dl.facts {
                @if let Some(spec) = &task.spec { dt { "spec" } dd { code { (spec) } } }
                @for program in &task.programs {
                    dt { (program.role) }
                    dd {
                        code { (program.name) } span.faint { " (" (program.mode) ")" }
                        @for note in &program.notes { br; span.faint { (note) } }
                    }
                }
            }
        }
    }
}

fn cases_over_time(task: &Summary) -> Markup {
    let end = task.timeline.last().map_or(0.0, |moment| moment.seconds);
    let (unit, name) = match end {
        7200.0.. => (3600.0, "hours"),
        180.0.. => (60.0, "minutes"),
        _ => (1.0, "seconds"),
    };
    let moments = task.timeline.iter().map(|moment| (moment.seconds / unit, moment.cases as f64));
    let line = Line {
        name: "cases",
        class: "area",
        points: [(0.0, 0.0)].into_iter().chain(moments).collect(),
    };
    plot::lines(
        &Axis::linear(name, end / unit),
        &Axis::counting("cases", task.cases as f64),
        &[line],
    )
}

fn sizes(task: &Summary) -> Markup {
    let largest = task.sizes.iter().map(|size| size.up_to).max().unwrap_or(1);
    let least = task.sizes.iter().map(|size| size.up_to).min().unwrap_or(1).max(1);
    let bounds = std::iter::successors(Some(least), |bound| bound.checked_mul(2));
    let bar =
        |bound| (bound, task.sizes.iter().find(|it| it.up_to == bound).map_or(0, |it| it.cases));
    let bars: Vec<_> = bounds.take_while(|&bound| bound <= largest).map(bar).collect();
    plot::histogram("size, at most", "cases", &bars)
}

fn shards(shards: &[ShardSummary]) -> Markup {
    html! {
        section {
            h2 { "Shards" }
            table {
                tr { th { "Shard" } th { "Folder" } th { "Seed" } th { "Result" } th.number { "Cases" } th.number { "Time" } }
                @for shard in shards {
                    @let (word, class) = status(shard.status);
                    tr {
                        td { @if let Some(number) = shard.shard { (number) } }
                        td { code { (shard.folder) } }
                        td { (shard.seed.as_deref().unwrap_or_default()) }
                        td.(class) { (word) }
                        td.number { (Grouped(shard.cases)) }
                        td.number { (long_time(shard.seconds)) }
                    }
                }
            }
        }
    }
}
