//! What a run has done and found. Every report, and the exit status, is derived from it.

mod document;
mod failure;
mod scaling;
mod summary;
mod table;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use document::FORMAT;
pub(crate) use failure::{Failure, Group, Guess, MOST_IN_A_GROUP, Whole};
pub(crate) use scaling::{Growth, ScalePoint, Scaling};
pub(crate) use summary::{
    Ending, Moment, ProgramSummary, SampleResult, SizeCount, Summary, Weakness,
};
pub(crate) use table::{Entrant, Row};

use crate::text::{count, explain};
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

/// What can be said of one solution, against what is expected of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Passed,
    Failed,
    /// Nothing has settled it, and it has not been tested enough for that to count.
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
            (true, None) if self.not_run() > 0 => Status::Error,
            (true, None) => Status::Passed,
        }
    }

    /// Each solution of a task, by name.
    pub fn standings<'a>(&'a self, task: &'a TaskLog) -> impl Iterator<Item = (&'a str, Standing)> {
        let is_conclusive = self.is_conclusive(task);
        let solutions = task.summary.solutions().enumerate();
        solutions.map(move |(solution, name)| (name, task.standing(solution, is_conclusive)))
    }

    /// Whether it means anything that a failure was not found.
    fn is_conclusive(&self, task: &TaskLog) -> bool {
        let Summary { ending, cases, only_stored, .. } = task.summary;
        self.error.is_none()
            && self.doubt.is_none()
            && ending.is_some()
            && cases > 0
            && !only_stored
    }

    fn not_run(&self) -> usize {
        let entrants = self.tasks.iter().flat_map(|task| &task.summary.entrants);
        entrants.filter(|it| it.not_run.is_some()).count()
    }

    /// What goes with the status `error`.
    pub fn error_message(&self) -> Option<String> {
        let doubt = || self.doubt.clone().or_else(|| self.lack_of_evidence());
        self.error.clone().or_else(|| doubt().filter(|_| self.status() == Status::Error))
    }

    fn lack_of_evidence(&self) -> Option<String> {
        let has_open = |task| self.standings(task).any(|(_, it)| it == Standing::Open);
        let mut tasks = self.tasks.iter().filter(|it| !it.has_expectations() || has_open(it));
        let idle = tasks.find(|task| task.summary.cases == 0 || task.summary.only_stored);
        let standings = self.tasks.iter().flat_map(|task| self.standings(task));
        let untried = Vec::from_iter(standings.filter(|it| it.1 == Standing::Open).map(|it| it.0));
        match (idle, self.not_run()) {
            (Some(task), _) => Some(format!("no case of {} was run", task.summary.name)),
            (None, unrun @ 1..) => Some(format!(
                "{} could not be run: set up what is missing, or pass --skip",
                count(unrun as u64, "solution")
            )),
            _ => (!untried.is_empty())
                .then(|| format!("no input was run on {}: give more --time", untried.join(", "))),
        }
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
    fn standing(&self, solution: usize, is_conclusive: bool) -> Standing {
        let is_untried = self.summary.entrants.get(solution).is_some_and(|it| it.inputs() == 0);
        if !self.is_settled(solution) && (is_untried || !is_conclusive) {
            Standing::Open
        } else if self.expected(solution).is_met_by(self.verdicts(solution)) {
            Standing::Passed
        } else {
            Standing::Failed
        }
    }

    /// The ways in which a solution has failed.
    fn verdicts(&self, solution: usize) -> impl Iterator<Item = Verdict> {
        self.groups.iter().filter(move |it| it.solution == solution).map(|it| it.verdict)
    }

    pub fn has_failed(&self, solution: usize) -> bool {
        self.verdicts(solution).next().is_some()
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
