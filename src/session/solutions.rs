//! Which solutions are still of interest, given what each is expected to get.

use super::Session;
use crate::log::Entrant;
use crate::task::{Expected, NotRun, Task};
use crate::vocabulary::Verdict;

/// The rows of a task's table.
pub(super) fn entrants(task: &Task) -> Vec<Entrant> {
    if !task.has_expectations() {
        return Vec::new();
    }
    let solutions = task.solutions.iter().enumerate();
    let mut all =
        Vec::from_iter(solutions.map(|(at, it)| Entrant::new(&it.name, task.expected(at))));
    if let Some(oracle) = task.any_oracle() {
        let own = task.solutions.iter().position(|it| it.is(oracle) || it.name == oracle.name);
        let at = own.unwrap_or_else(|| {
            all.push(Entrant::new(&oracle.name, Expected::ACCEPTED));
            all.len() - 1
        });
        all[at].is_oracle = true;
    }
    all.extend(task.not_run.iter().map(|NotRun { name, expected, why }| Entrant {
        not_run: Some(why.clone()),
        ..Entrant::new(name, *expected)
    }));
    all
}

impl Session<'_> {
    /// Which solutions are still to be tested.
    pub fn open_solutions(&self) -> Vec<bool> {
        let (task, log) = (self.task(), &self.state.log.tasks[self.at]);
        let mut open = vec![true; task.solutions.len()];
        for group in &log.groups {
            // While a large input waits to be shrunk, a small one is still worth finding.
            let is_held = task.has_expectations() && group.is_provisional();
            open[group.solution] &= is_held || self.goes_on_after(group.solution, group.verdict);
        }
        open
    }

    /// Whether a solution is tested further once it has failed so.
    pub fn goes_on_after(&self, solution: usize, verdict: Verdict) -> bool {
        let expected = self.task().expected(solution);
        !expected.is_settled_by(verdict) || (self.plan.keep_going && !expected.tolerates(verdict))
    }

    /// Counts inputs that a solution has been run on outside the search.
    pub fn count_tests(&mut self, solution: usize, tests: u64) {
        if let Some(entrant) = self.summary().entrants.get_mut(solution) {
            entrant.tests += tests;
        }
    }
}
