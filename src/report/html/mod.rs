//! `report.html`: one page that needs no other file and runs no script.

mod failures;
mod plot;
mod scaling;

use indicatif::HumanCount;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::words::span_of_time;
use super::{Report, ShardReport, Status, TaskReport, count};
use plot::{Axis, Line};

const STYLE: &str = include_str!("style.css");
/// A second defence, behind escaping, against whatever a program prints.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub(super) fn render(report: &Report) -> String {
    let names: Vec<_> = report.tasks.iter().map(|task| task.name.as_str()).collect();
    let (status, class) = status(report.status);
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
                    (totals(report))
                }
                @if let Some(error) = &report.error { pre.notice.bad { "error: " (error) } }
                @for warning in &report.warnings { p.notice.odd { (warning) } }
                (solutions(report))
                (failures::section(report))
                @for one in report.tasks.iter().flat_map(|task| &task.scaling) { (scaling::section(one)) }
                @for task in &report.tasks { (task_section(task, report)) }
                @if !report.shards.is_empty() { (shards(&report.shards)) }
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

fn totals(report: &Report) -> Markup {
    let number = |number| Some(HumanCount(number).to_string());
    let totals = [
        ("cases", number(report.cases)),
        ("distinct", number(report.distinct)),
        ("skipped", number(report.skipped).filter(|_| report.skipped > 0)),
        (
            if report.shards.is_empty() { "time" } else { "time, summed" },
            Some(span_of_time(report.seconds)),
        ),
        ("seed", report.seed.clone()),
        ("shard", report.shard.map(|shard| shard.to_string())),
        ("every input run", report.complete.map(|all| if all { "yes" } else { "no" }.into())),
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
fn solutions(report: &Report) -> Markup {
    let has_several = report.tasks.len() > 1;
    html! {
        table {
            tr { @if has_several { th { "Task" } } th { "Solution" } th { "Result" } th.number { "Hits" } th.number { "Least input" } }
            @for (at, group) in report.groups().enumerate() {
                tr {
                    @if has_several { td { (group[0].task) } }
                    td { code { (group[0].solution) } }
                    td { a.bad href={ "#failure-" (at) } { (group[0].verdict) } }
                    td.number { (HumanCount(group.iter().map(|failure| failure.hits).sum())) }
                    td.number { (count(group[0].input.tokens, "token")) }
                }
            }
            @for task in &report.tasks {
                @for solution in report.unfailed(task) {
                    tr {
                        @if has_several { td { (task.name) } }
                        td { code { (solution) } }
                        td colspan="3" {
                            @if report.has_judged(task) { span.good { "passed" } } @else { span.odd { "no failure so far" } }
                        }
                    }
                }
            }
        }
    }
}

fn task_section(task: &TaskReport, report: &Report) -> Markup {
    html! {
        section {
            h2 { "What was run" @if report.tasks.len() > 1 { " of " (task.name) } }
            @if !task.sizes.is_empty() {
                div.pair {
                    figure {
                        figcaption { "Cases over time" @if !report.shards.is_empty() { ", as if all shards began together" } }
                        (cases_over_time(task))
                    }
                    figure {
                        figcaption { "Cases by size (log scale); the largest was " (HumanCount(task.largest_size)) }
                        (sizes(task))
                    }
                }
            }
            @if let Some(size) = task.oracle_slow_at {
                p { "The oracle turned slow at size " (HumanCount(size)) ", so larger cases like that were skipped." }
            }
            dl.facts {
                @if let Some(spec) = &task.spec { dt { "spec" } dd { code { (spec) } } }
                @for program in &task.programs {
                    dt { (program.role) }
                    dd {
                        code { (program.name) } span.faint { " (" (program.way) ")" }
                        @for note in &program.notes { br; span.faint { (note) } }
                    }
                }
            }
        }
    }
}

fn cases_over_time(task: &TaskReport) -> Markup {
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

fn sizes(task: &TaskReport) -> Markup {
    let largest = task.sizes.iter().map(|size| size.up_to).max().unwrap_or(1);
    let least = task.sizes.iter().map(|size| size.up_to).min().unwrap_or(1).max(1);
    let bounds = std::iter::successors(Some(least), |bound| bound.checked_mul(2));
    let bar =
        |bound| (bound, task.sizes.iter().find(|it| it.up_to == bound).map_or(0, |it| it.cases));
    let bars: Vec<_> = bounds.take_while(|&bound| bound <= largest).map(bar).collect();
    plot::histogram("size, at most", "cases", &bars)
}

fn shards(shards: &[ShardReport]) -> Markup {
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
                        td.number { (HumanCount(shard.cases)) }
                        td.number { (span_of_time(shard.seconds)) }
                    }
                }
            }
        }
    }
}
