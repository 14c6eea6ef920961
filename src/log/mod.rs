//! What a run has done and found. Every report, and the exit status, is derived from it.

mod document;
mod failure;
mod scaling;
mod summary;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use document::FORMAT;
pub(crate) use failure::{Failure, Group, Guess, MOST_IN_A_GROUP, Whole};
pub(crate) use scaling::{Growth, ScalePoint, Scaling};
pub(crate) use summary::{
    Ending, Moment, ProgramSummary, SampleResult, SizeCount, Summary, Weakness,
};

use crate::text::explain;
use crate::vocabulary::Verdict;
use document::Document;

/// Its JSON form is the report of `--json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "Document", try_from = "Document")]
pub(crate) struct RunLog {
    /// `None` where nothing was generated.
    pub seed: Option<u64>,
    pub shard: Option<u64>,
    pub tasks: Vec<TaskLog>,
    pub warnings: Vec<String>,
    /// Whether every valid input was run. Only `--exhaustive` says so if they were not.
    pub complete: Option<bool>,
    /// For `merge`: the runs that were counted.
    pub shards: Vec<ShardSummary>,
    /// It came to its end, well or badly. A run that is still going may be killed at any moment.
    pub is_over: bool,
    /// The fault in the set-up that broke it off.
    pub error: Option<String>,
    /// Why its finding no failure proves nothing. One that it did find stands.
    pub doubt: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TaskLog {
    pub summary: Summary,
    /// In the order in which they were found.
    pub groups: Vec<Group>,
}

/// What can be said of one solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Passed,
    Failed,
    /// It has no failure, and has not been tested enough to pass.
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Passed,
    Failed,
    Interrupted,
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShardSummary {
    pub folder: String,
    pub seed: Option<String>,
    pub shard: Option<u64>,
    pub finished: bool,
    pub status: Status,
    pub cases: u64,
    pub seconds: f64,
}

impl RunLog {
    /// The log of a run that could not start.
    pub fn of_error(error: &anyhow::Error) -> Self {
        Self { is_over: true, error: Some(explain(error)), ..Self::default() }
    }

    /// The one ranking of all that can happen to a run.
    pub fn status(&self) -> Status {
        let has =
            |wanted| self.tasks.iter().any(|it| self.standings(it).any(|(_, own)| own == wanted));
        match (self.is_over, &self.error) {
            (false, _) => Status::Interrupted,
            (true, Some(_)) => Status::Error,
            (true, None) if has(Standing::Failed) => Status::Failed,
            (true, None) if has(Standing::Open) || self.doubt.is_some() => Status::Error,
            (true, None) => Status::Passed,
        }
    }

    /// Each solution of a task, by name.
    pub fn standings<'a>(&'a self, task: &'a TaskLog) -> impl Iterator<Item = (&'a str, Standing)> {
        let is_sound = self.error.is_none() && self.doubt.is_none();
        let Summary { ending, cases, only_stored, .. } = task.summary;
        let may_pass = is_sound && ending.is_some() && cases > 0 && !only_stored;
        task.summary.solutions().enumerate().map(move |(solution, name)| match may_pass {
            _ if task.has_failed(solution) => (name, Standing::Failed),
            true => (name, Standing::Passed),
            false => (name, Standing::Open),
        })
    }

    /// What goes with the status `error`.
    pub fn error_message(&self) -> Option<String> {
        let idle =
            self.tasks.iter().find(|task| task.summary.cases == 0 || task.summary.only_stored);
        let idle = idle.map(|task| format!("no case of {} was run", task.summary.name));
        let doubt = self.doubt.clone().or(idle).filter(|_| self.status() == Status::Error);
        self.error.clone().or(doubt)
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.tasks.iter().flat_map(|task| &task.groups)
    }

    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.groups().flat_map(|group| &group.failures)
    }

    /// The sum over the tasks.
    pub fn total(&self, count: impl Fn(&Summary) -> u64) -> u64 {
        self.tasks.iter().fold(0, |sum, task| count(&task.summary).saturating_add(sum))
    }

    pub fn cases(&self) -> u64 {
        self.total(|task| task.cases)
    }

    pub fn seconds(&self) -> f64 {
        self.tasks.iter().fold(0.0, |sum, task| sum + task.summary.seconds)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a log has only plain data") + "\n"
    }
}

impl TaskLog {
    pub fn has_failed(&self, solution: usize) -> bool {
        self.groups.iter().any(|group| group.solution == solution)
    }

    pub fn group(&mut self, solution: usize, verdict: Verdict) -> Option<&mut Group> {
        self.groups.iter_mut().find(|group| (group.solution, group.verdict) == (solution, verdict))
    }

    /// Adds a failure in its place.
    pub fn insert(&mut self, solution: usize, failure: Failure) {
        let verdict = failure.verdict;
        match self.group(solution, verdict) {
            Some(Group { failures, .. }) => {
                let at = failures.partition_point(|other| other.size() <= failure.size());
                failures.insert(at, failure);
            }
            None => self.groups.push(Group { solution, verdict, failures: vec![failure] }),
        }
    }
}
