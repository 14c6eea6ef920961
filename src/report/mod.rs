//! What a run found, as one value. The terminal, the JSON and every other report come from it.

mod excerpt;
mod findings;
mod html;
mod junit;
mod merge;
mod out_folder;
mod scaling;
mod state;
mod terminal;
mod words;

use serde::{Deserialize, Serialize};

pub(crate) use excerpt::{Excerpt, printable};
pub(crate) use merge::merge;
pub(crate) use out_folder::OutFolder;
pub(crate) use scaling::{Growth, ScalePoint, Scaling};
pub(crate) use state::{Position, RunState};
pub(crate) use terminal::Terminal;
pub(crate) use words::{Palette, count, describe_failure, indented};

use crate::judge::Verdict;
use crate::task::Role;

/// The version of the report, the run state and corpus records.
pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Report {
    pub format: u32,
    pub status: Status,
    /// The run's seed; `None` where nothing was generated.
    pub seed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<u64>,
    pub cases: u64,
    pub distinct: u64,
    pub skipped: u64,
    pub seconds: f64,
    /// For `--exhaustive`: whether every valid input was run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Those of one task, solution and verdict stand together, smallest first.
    pub failures: Vec<Failure>,
    pub tasks: Vec<TaskReport>,
    /// For `merge`: the runs that were counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shards: Vec<ShardReport>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShardReport {
    pub folder: String,
    pub seed: Option<String>,
    pub shard: Option<u64>,
    pub finished: bool,
    pub status: Status,
    pub cases: u64,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Passed,
    Failed,
    /// Also what a run that is still going stores, since it may be killed at any moment.
    #[default]
    Interrupted,
    Error,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TaskReport {
    pub name: String,
    /// Of the programs, the spec and the limits.
    pub fingerprint: String,
    /// The spec's name, if there is one.
    pub spec: Option<String>,
    pub programs: Vec<ProgramReport>,
    pub cases: u64,
    pub distinct: u64,
    pub skipped: u64,
    /// Samples and corpus entries that were run. `cases` has them only if nothing was generated.
    pub replayed: u64,
    pub seconds: f64,
    /// Why the task ended; `None` while it has not.
    pub ending: Option<Ending>,
    /// The largest size compared: a length for a spec's cases, and bytes for any others.
    pub largest_size: u64,
    /// The least size at which the oracle was too slow.
    pub oracle_slow_at: Option<u64>,
    pub sizes: Vec<SizeCount>,
    pub timeline: Vec<Moment>,
    /// For `scale`: one for each solution.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scaling: Vec<Scaling>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    Cases,
    Time,
    /// Every solution has failed.
    Failure,
    NoNewInputs,
    /// There were only so many inputs, and they have all been tried.
    AllInputs,
    /// It is the sum of several runs, each with an ending of its own.
    Merged,
    /// `scale` has taken each solution to the spec's limits, or to a failure.
    Scaled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProgramReport {
    pub role: Role,
    pub name: String,
    /// How it is executed, such as `rewind`.
    pub way: String,
    /// Why not in a faster way.
    pub notes: Vec<String>,
}

/// How many cases had a size above half of `up_to`, which is a power of two.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SizeCount {
    pub up_to: u64,
    pub cases: u64,
}

/// How many cases a task had run after so many seconds of its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub seconds: f64,
    pub cases: u64,
}

/// A confirmed failure. Its texts hold no control characters but line breaks and tabs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub task: String,
    pub solution: String,
    pub verdict: Verdict,
    pub seed: Option<String>,
    pub shrink_runs: u64,
    /// `None` only if it could not be saved.
    pub input_file: Option<String>,
    /// Failing cases that are counted under this entry.
    pub hits: u64,
    /// The first difference, the checker's words, or how the program ended.
    pub message: String,
    pub input: Excerpt,
    /// How many tokens the input had when it was found.
    pub unshrunk_tokens: u64,
    pub expected: Option<Excerpt>,
    pub output: Excerpt,
    /// For `flaky`: what another execution printed.
    pub other_output: Option<Excerpt>,
    pub stderr: Option<Excerpt>,
    /// With an interactor: lines that start with `>` (to the solution) or `<` (from it).
    pub dialogue: Option<Excerpt>,
    /// What the sanitizers found.
    pub diagnosis: Option<String>,
    /// Why the input may not be the smallest.
    pub note: Option<String>,
    pub replay: String,
}

/// What the engine tells whoever watches it.
pub(crate) enum Event<'a> {
    Started {
        task: &'a TaskReport,
        seed: Option<&'a str>,
    },
    /// Some twenty times a second, with how much of the task's budget is spent, if it has one.
    Progress {
        task: &'a TaskReport,
        spent: Option<f64>,
    },
    /// A failure is on disk, and is about to be shrunk.
    Shrinking {
        solution: &'a str,
        verdict: Verdict,
        origin: &'a str,
    },
    /// The first failure of its solution and verdict.
    Failed(&'a Failure),
    Diagnosed(&'a Failure),
    Scaled(&'a Scaling),
    Warning(&'a str),
    Ended(&'a TaskReport),
}

impl Report {
    pub fn new() -> Self {
        Self { format: FORMAT, ..Self::default() }
    }

    /// The report of a run that could not start.
    pub fn of_error(error: &anyhow::Error) -> Self {
        Self { status: Status::Error, error: Some(explain(error)), ..Self::new() }
    }

    /// Brings the totals up to date with the tasks.
    pub fn add_up(&mut self) {
        self.cases = self.tasks.iter().map(|task| task.cases).sum();
        self.distinct = self.tasks.iter().map(|task| task.distinct).sum();
        self.skipped = self.tasks.iter().map(|task| task.skipped).sum();
        self.seconds = self.tasks.iter().fold(0.0, |sum, task| sum + task.seconds);
    }

    /// The failures of each task, solution and verdict.
    pub fn groups(&self) -> impl Iterator<Item = &[Failure]> {
        self.failures.chunk_by(Failure::is_like)
    }

    /// The solutions of a task that have no failure.
    pub fn unfailed<'a>(&'a self, task: &'a TaskReport) -> impl Iterator<Item = &'a str> {
        let solutions = task.programs.iter().filter(|program| program.role == Role::Solution);
        let has_failed =
            |name| self.failures.iter().any(|it| it.task == task.name && it.solution == name);
        solutions.map(|solution| solution.name.as_str()).filter(move |&name| !has_failed(name))
    }

    /// Whether a task's solutions that have no failure may be said to have passed.
    pub fn has_judged(&self, task: &TaskReport) -> bool {
        task.ending.is_some() && task.cases > 0 && self.error.is_none()
    }

    /// Adds a failure in its place.
    pub fn insert(&mut self, failure: Failure) {
        let group_end = self.failures.iter().rposition(|other| other.is_like(&failure));
        let is_larger = |other: &Failure| other.is_like(&failure) && other.size() > failure.size();
        let at = self.failures.iter().position(is_larger).or(group_end.map(|last| last + 1));
        self.failures.insert(at.unwrap_or(self.failures.len()), failure);
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report has only plain data") + "\n"
    }
}

impl Failure {
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.task, &self.solution, self.verdict) == (&other.task, &other.solution, other.verdict)
    }

    pub fn size(&self) -> (u64, u64, &str) {
        (self.input.tokens, self.input.bytes, &self.input.text)
    }
}

/// An error with its causes, safe to print after `error: `.
pub(crate) fn explain(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    printable(text.strip_prefix("error: ").unwrap_or(&text).trim_end().as_bytes())
}
