//! The table of solutions: what each should get, and what it got.

use serde::{Deserialize, Serialize};

use super::{Group, RunLog, Standing, TaskLog};
use crate::task::{Expected, Verdicts};
use crate::vocabulary::{Role, Verdict};

/// What a log stores of a row. The rest follows from its failures.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub name: String,
    pub expected: Expected,
    #[serde(default, rename = "oracle", skip_serializing_if = "std::ops::Not::not")]
    pub is_oracle: bool,
    /// Those of the search's cases that it ran.
    pub cases: u64,
    /// The stored and the full-size inputs that it ran.
    pub tests: u64,
    /// Why it cannot be run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_run: Option<String>,
}

pub(crate) struct Row<'a> {
    pub entrant: &'a Entrant,
    /// It has passed if it did as expected.
    pub standing: Standing,
    /// The ways in which it failed. The first is the one that decides.
    pub groups: Vec<&'a Group>,
}

/// A row in the JSON report.
#[derive(Serialize, Deserialize)]
pub(super) struct RowDocument {
    #[serde(flatten)]
    pub entrant: Entrant,
    verdict: Option<String>,
    as_expected: bool,
    input_file: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_verdicts: Vec<Verdict>,
}

impl Entrant {
    pub fn new(name: &str, expected: Expected) -> Self {
        Self { name: name.into(), expected, is_oracle: false, cases: 0, tests: 0, not_run: None }
    }

    pub fn inputs(&self) -> u64 {
        self.cases.saturating_add(self.tests)
    }
}

impl<'a> Row<'a> {
    /// The failures that decide, the least of which is the solution's least input.
    pub fn found(&self) -> Option<&'a Group> {
        self.groups.first().copied()
    }

    /// In the words of `expect`; `None` if it has not been judged.
    pub fn verdict(&self) -> Option<Expected> {
        let unfailed = (self.standing != Standing::Open).then_some(Expected::ACCEPTED);
        self.found().map(|group| group.verdict.into()).or(unfailed)
    }
}

impl From<Row<'_>> for RowDocument {
    fn from(row: Row) -> Self {
        Self {
            entrant: row.entrant.clone(),
            verdict: row.verdict().map(String::from),
            as_expected: row.standing == Standing::Passed,
            input_file: row.found().and_then(|group| group.least().input_file.clone()),
            other_verdicts: row.groups.iter().skip(1).map(|group| group.verdict).collect(),
        }
    }
}

impl RunLog {
    /// The task's solutions in their order, and then any other rows. A task with no expectations has none.
    pub fn rows<'a>(&self, task: &'a TaskLog) -> Vec<Row<'a>> {
        let (solutions, is_conclusive) =
            (task.summary.solutions().count(), self.is_conclusive(task));
        let row = |(at, entrant): (usize, &'a Entrant)| {
            let mut groups = Vec::from_iter(task.groups.iter().filter(|it| it.solution == at));
            groups
                .sort_by_key(|it| (!entrant.expected.is_settled_by(it.verdict), it.least().size()));
            let standing = match entrant.not_run {
                Some(_) => Standing::Open,
                // An oracle that is no solution has done its part if no fault has ended the run.
                None if entrant.is_oracle
                    && (1..=at).contains(&solutions)
                    && self.error.is_none()
                    && task.summary.ending.is_some() =>
                {
                    Standing::Passed
                }
                None => task.standing(at, is_conclusive),
            };
            Row { entrant, standing, groups }
        };
        task.summary.entrants.iter().enumerate().map(row).collect()
    }

    /// The failures that are forbidden, or are all that a solution has in place of the expected one.
    pub fn unexpected<'a>(&self, task: &'a TaskLog) -> impl Iterator<Item = &'a Group> {
        let is_conclusive = self.is_conclusive(task);
        task.groups.iter().filter(move |group| {
            !group.least().tolerated || (is_conclusive && task.survives(group.solution))
        })
    }
}

impl TaskLog {
    pub fn has_expectations(&self) -> bool {
        !self.summary.entrants.is_empty()
    }

    pub fn expected(&self, solution: usize) -> Expected {
        self.summary.entrants.get(solution).map_or(Expected::ACCEPTED, |it| it.expected)
    }

    /// Whether it has failed so that no other failure could change its standing.
    pub fn is_settled(&self, solution: usize) -> bool {
        self.verdicts(solution).any(|verdict| self.expected(solution).is_settled_by(verdict))
    }

    /// The solutions that may answer where the oracle cannot: those that should be accepted, and
    /// have not failed. One that holds a dialogue prints no answer.
    pub fn referees(&self) -> impl Iterator<Item = usize> {
        let talks = self.summary.programs.iter().any(|it| it.role == Role::Interactor);
        let is_sound = |at| self.expected(at) == Expected::ACCEPTED && !self.has_failed(at);
        (0..self.summary.solutions().count()).filter(move |&at| !talks && is_sound(at))
    }

    /// The verdicts that it is known to get, and that say nothing new.
    pub fn ignored(&self, solution: usize) -> Verdicts {
        let groups =
            self.groups.iter().filter(|it| it.solution == solution && it.least().tolerated);
        // A flaky solution's single executions look like any other failure.
        let known = groups.flat_map(|group| match group.verdict {
            Verdict::Flaky => vec![Verdict::WrongAnswer, Verdict::Crash],
            verdict => vec![verdict],
        });
        known.filter(|&verdict| !self.expected(solution).is_settled_by(verdict)).collect()
    }

    /// Whether it must fail, and has yet to do so as expected.
    pub fn survives(&self, solution: usize) -> bool {
        !self.expected(solution).may_pass() && !self.is_settled(solution)
    }
}
