//! The table of solutions, for each task that expects verdicts.

use maud::{Markup, html};

use crate::log::{Row, RunLog, Standing};
use crate::report::table::HEADINGS;

pub(super) fn section(log: &RunLog) -> Markup {
    html! {
        @for task in log.tasks.iter().filter(|task| task.has_expectations()) {
            @if log.tasks.len() > 1 { h2 { (task.summary.name) } }
            table {
                tr { @for heading in HEADINGS { th.heading { (heading) } } }
                @for own in log.rows(task) { (row(log, &own)) }
            }
        }
    }
}

fn row(log: &RunLog, row: &Row) -> Markup {
    let [name, expected, found, input] = row.cells();
    let place = row.found().and_then(|own| log.groups().position(|it| std::ptr::eq(it, own)));
    let class = match row.standing {
        Standing::Passed => "good",
        Standing::Failed => "bad",
        Standing::Open => "odd",
    };
    html! {
        tr {
            td { code { (name) } }
            td { (expected) }
            td.(class) {
                @if let Some(at) = place { a.(class) href={ "#failure-" (at) } { (found) } } @else { (found) }
                @if row.standing == Standing::Failed { ", not as expected" }
            }
            td { code { (row.entrant.not_run.as_ref().unwrap_or(&input)) } }
        }
    }
}
