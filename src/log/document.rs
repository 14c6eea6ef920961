//! The log as JSON: the report of `--json`, which the run state holds too.

use serde::{Deserialize, Serialize};

use super::table::RowDocument;
use super::{Failure, RunLog, ShardSummary, Status, Summary, TaskLog};

/// The version of the report, the run state and corpus records.
pub(crate) const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Document {
    format: u32,
    status: Status,
    /// As a string, since JSON's readers round large numbers.
    seed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<u64>,
    cases: u64,
    distinct: u64,
    skipped: u64,
    seconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
    warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// Those of one task, solution and verdict stand together, smallest first.
    failures: Vec<Failure>,
    tasks: Vec<TaskDocument>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shards: Vec<ShardSummary>,
}

#[derive(Serialize, Deserialize)]
struct TaskDocument {
    #[serde(flatten)]
    summary: Summary,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    solutions: Vec<RowDocument>,
}

impl From<RunLog> for Document {
    fn from(log: RunLog) -> Self {
        let task = |task: &TaskLog| TaskDocument {
            summary: task.summary.clone(),
            solutions: log.rows(task).into_iter().map(Into::into).collect(),
        };
        Self {
            format: FORMAT,
            status: log.status(),
            seed: log.seed.map(|seed| seed.to_string()),
            shard: log.shard,
            cases: log.cases(),
            distinct: log.total(|task| task.distinct),
            skipped: log.total(|task| task.skipped),
            seconds: log.seconds(),
            complete: log.complete,
            error: log.error_message(),
            failures: log.failures().cloned().collect(),
            tasks: log.tasks.iter().map(task).collect(),
            warnings: log.warnings,
            shards: log.shards,
        }
    }
}

impl TryFrom<Document> for RunLog {
    type Error = String;

    fn try_from(document: Document) -> Result<Self, String> {
        let log = |TaskDocument { summary, solutions }| {
            let entrants = solutions.into_iter().map(|row| row.entrant).collect();
            TaskLog { summary: Summary { entrants, ..summary }, groups: Vec::new() }
        };
        let mut tasks: Vec<_> = document.tasks.into_iter().map(log).collect();
        for failure in document.failures {
            let task = tasks.iter_mut().find(|task| task.summary.name == failure.task);
            let task = task.ok_or("a failure belongs to no task")?;
            let solution = task.summary.solutions().position(|name| name == failure.solution);
            task.insert(solution.ok_or("a failure belongs to no solution")?, failure);
        }
        let seed = document.seed.map(|seed| seed.parse()).transpose();
        Ok(Self {
            seed: seed.map_err(|_| "the seed is not a number")?,
            shard: document.shard,
            tasks,
            warnings: document.warnings,
            complete: document.complete,
            shards: document.shards,
            is_over: document.status != Status::Interrupted,
            error: document.error,
            doubt: None,
        })
    }
}
