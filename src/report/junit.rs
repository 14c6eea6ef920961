//! `junit.xml`: a suite for each task, and a test for each solution or each way in which it fails.

use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};

use super::failure::{describe_failure, hits};
use super::summary::describe_task;
use super::{Palette, table};
use crate::log::{Group, Row, RunLog, Standing, TaskLog};
use crate::text::printable;

pub(super) fn render(log: &RunLog) -> Result<String> {
    let mut junit = quick_junit::Report::new("gainsay");
    junit.set_time(duration(log.seconds()));
    junit.add_test_suites(log.tasks.iter().map(|task| suite(log, task)));
    junit.add_test_suites(suite_of_the_run(log));
    // The writer always counts skipped tests on the root too, which Jenkins' junit-10.xsd forbids.
    Ok(junit.to_string()?.replacen(&format!(" skipped=\"{}\"", junit.skipped), "", 1))
}

fn suite(log: &RunLog, own: &TaskLog) -> TestSuite {
    let task = &own.summary;
    let mut suite = TestSuite::new(plain(&task.name));
    suite.set_time(duration(task.seconds)).set_system_out(plain(&describe_task(task)));
    let counts = [("cases", task.cases), ("distinct", task.distinct), ("skipped", task.skipped)];
    suite.add_properties(counts.map(|(name, count)| Property::new(name, count.to_string())));
    suite.add_properties(log.seed.iter().map(|seed| Property::new("seed", seed.to_string())));

    let rows = log.rows(own);
    let cases =
        if rows.is_empty() { plain_cases(log, own) } else { rows.iter().map(of_row).collect() };
    if !rows.is_empty() {
        let grid = table::grid(&rows, Palette::Plain);
        suite.set_system_out(plain(&format!("{}\n\n{grid}", describe_task(task))));
    }
    for mut case in cases {
        case.set_classname(plain(&task.name)).set_time(duration(task.seconds));
        suite.add_test_case(case);
    }
    suite
}

fn plain_cases(log: &RunLog, own: &TaskLog) -> Vec<TestCase> {
    let mut cases: Vec<_> = own.groups.iter().map(failed).collect();
    for (solution, standing) in log.standings(own).filter(|(_, it)| *it != Standing::Failed) {
        let mut status = TestCaseStatus::success();
        if standing == Standing::Open {
            status = TestCaseStatus::skipped();
            status.set_message("the run did not finish");
        }
        cases.push(TestCase::new(plain(solution), status));
    }
    cases
}

/// A test that passes if its solution did as expected.
fn of_row(row: &Row) -> TestCase {
    let mut status = match row.standing {
        Standing::Passed => TestCaseStatus::success(),
        Standing::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Standing::Open => TestCaseStatus::skipped(),
    };
    if let Some(complaint) = row.complaint() {
        let kind = row.found().map_or("survived".into(), |group| group.verdict.to_string());
        let failures = row.groups.iter().map(|it| describe_failure(it.least(), Palette::Plain));
        status.set_type(kind).set_message(plain(&complaint));
        status.set_description(plain(&Vec::from_iter(failures).join("\n")));
    } else if row.standing == Standing::Open {
        status.set_message(plain(row.entrant.not_run.as_deref().unwrap_or("it was not judged")));
    }
    let cells = table::HEADINGS.iter().zip(row.cells());
    let lines = cells.skip(1).map(|(heading, cell)| format!("{heading}: {cell}\n"));
    let mut case = TestCase::new(plain(&row.entrant.name), status);
    case.set_system_out(plain(&lines.collect::<String>()));
    case
}

fn failed(group: &Group) -> TestCase {
    let least = group.least();
    let mut description = describe_failure(least, Palette::Plain);
    description.extend(hits(group).map(|hits| format!("\n{hits}\n")));
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(least.verdict.to_string()).set_message(plain(&least.message));
    status.set_description(plain(&description));
    TestCase::new(plain(&format!("{}: {}", least.solution, least.verdict)), status)
}

/// What belongs to no solution: a fault in the set-up, and warnings.
fn suite_of_the_run(log: &RunLog) -> Option<TestSuite> {
    let mut suite = TestSuite::new("gainsay");
    if let Some(error) = log.error_message().as_deref().map(plain) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(error.lines().next().unwrap_or_default()).set_description(&error);
        let mut case = TestCase::new("set-up", status);
        case.set_classname("gainsay");
        suite.add_test_case(case);
    }
    if !log.warnings.is_empty() {
        suite.set_system_err(plain(&log.warnings.join("\n")));
    }
    (log.error_message().is_some() || !log.warnings.is_empty()).then_some(suite)
}

/// Text that XML can hold. Tabs become spaces, since the writer would drop them.
fn plain(text: &str) -> String {
    printable(text.as_bytes()).replace('\t', " ")
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
