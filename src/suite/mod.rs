//! A small set of tests: the edge cases, each shape at full size, and few inputs that between them
//! kill every wrong solution.

mod candidates;
mod choice;
mod kills;
mod words;

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::cases::Case;
use crate::log::TaskLog;
use crate::session::Plan;
use crate::task::{Expected, Task};
use crate::test_set::write_new;
use crate::text::count;
use crate::vocabulary::Verdict;
use candidates::Candidates;

/// Its JSON form is what `suite --json` prints.
#[derive(Serialize)]
pub(crate) struct Suite {
    pub subtask: Option<String>,
    folder: String,
    tests: Vec<TestRow>,
    solutions: Vec<SolutionRow>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
struct TestRow {
    name: String,
    bytes: usize,
    kills: Vec<Kill>,
}

#[derive(Serialize)]
struct Kill {
    solution: String,
    verdict: Verdict,
}

#[derive(Serialize)]
struct SolutionRow {
    name: String,
    /// `None` if the task says nothing of any solution.
    expected: Option<Expected>,
    killed: bool,
    as_expected: bool,
    /// `None` if the task has no tests of its own, or there is no reason to try them.
    passes_own_tests: Option<bool>,
}

/// A valid input with its answer.
struct Test {
    kind: Kind,
    /// What its files' names say of it.
    label: String,
    case: Case,
    /// Its answer is a solution's, and not the oracle's.
    is_by_referee: bool,
    /// How each of the task's solutions fails on it, if it does.
    verdicts: Vec<Option<Verdict>>,
}

/// Tests are numbered in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Edge,
    Killer,
    Large,
}

impl Suite {
    /// `log` is that of a search of the task, whose failures are the killers to choose from.
    pub fn write(task: &Task, log: &TaskLog, plan: &Plan, folder: &Path) -> Result<Self> {
        let (cancel, mut candidates) = (plan.cancel(), Candidates::new(task, log, plan));
        candidates.add_shapes()?;
        // A package may print hundreds of tests, so each is made once at most, and only if needed.
        let (mut made, mut unmade) = (Vec::new(), kills::own_tests(task, &cancel));
        if !candidates.has(Kind::Large) {
            made = unmade.by_ref().collect::<Result<_>>()?;
            candidates.add_given(&made)?;
        }
        log.groups
            .iter()
            .flat_map(|it| &it.failures)
            .try_for_each(|it| candidates.add_killer(it))?;
        let (mut tests, mut warnings) = candidates.finish();

        kills::judge_all(task, &mut tests, plan)?;
        warnings.extend(leave_out_disputed(task, log, &mut tests));
        let tests = choice::choose(task, tests);
        let solutions = rows(task, &tests, made.into_iter().map(Ok).chain(unmade), plan)?;
        ensure!(!plan.is_interrupted(), "interrupted");
        ensure!(
            !tests.is_empty(),
            "no valid input with an answer was found: {}",
            warnings.join("; ")
        );
        let width = tests.len().to_string().len().max(2);
        let save = |(at, test): (usize, &Test)| {
            test.save(task, folder, format!("{:0width$}-{}", at + 1, test.label))
        };
        let tests = tests.iter().enumerate().map(save).collect::<Result<_>>()?;
        Ok(Self { subtask: None, folder: folder.display().to_string(), tests, solutions, warnings })
    }

    pub fn is_as_expected(&self) -> bool {
        self.solutions.iter().all(|solution| solution.as_expected)
    }
}

impl Test {
    fn save(&self, task: &Task, folder: &Path, name: String) -> Result<TestRow> {
        let answer = self.case.history().answer.as_deref().unwrap_or_default();
        write_new(&folder.join(format!("{name}.in")), &self.case.input)?;
        write_new(&folder.join(format!("{name}.ans")), answer)?;
        let kills = task.solutions.iter().zip(&self.verdicts).filter_map(|(solution, verdict)| {
            Some(Kill { solution: solution.name.clone(), verdict: (*verdict)? })
        });
        Ok(TestRow { name, bytes: self.case.input.len(), kills: kills.collect() })
    }
}

fn rows(
    task: &Task,
    tests: &[Test],
    own_tests: impl Iterator<Item = Result<Case>>,
    plan: &Plan,
) -> Result<Vec<SolutionRow>> {
    let verdicts = |solution: usize| tests.iter().filter_map(move |test| test.verdicts[solution]);
    let is_killed = |solution| verdicts(solution).next().is_some();
    let is_wrong = |solution| is_killed(solution) || !task.expected(solution).may_pass();
    let wrong = Vec::from_iter((0..task.solutions.len()).map(is_wrong));
    let row = |(solution, passes_own_tests)| {
        let expected = task.has_expectations().then(|| task.expected(solution));
        SolutionRow {
            name: task.solutions[solution].name.clone(),
            expected,
            killed: is_killed(solution),
            as_expected: expected.is_none_or(|expected| expected.is_met_by(verdicts(solution))),
            passes_own_tests,
        }
    };
    let passes = kills::pass_own_tests(task, own_tests, &wrong, plan)?;
    Ok(passes.into_iter().enumerate().map(row).collect())
}

/// Where nothing says which solutions are right, and two that the search has passed differ beyond
/// the oracle's reach, neither's answer can be kept.
fn leave_out_disputed(task: &Task, log: &TaskLog, tests: &mut Vec<Test>) -> Option<String> {
    let is_disputed = |test: &mut Test| {
        let differs = |at: usize| test.verdicts[at] == Some(Verdict::WrongAnswer);
        !task.has_expectations() && test.is_by_referee && log.referees().any(differs)
    };
    let disputed = tests.extract_if(.., is_disputed).count() as u64;
    (disputed > 0).then(|| {
        format!(
            "solutions differ on {} beyond the oracle, left out: say which is right, as in \
             expect = {{ \"wrong.cpp\" = \"wrong-answer\" }}",
            count(disputed, "test")
        )
    })
}
