//! Which solutions fail on which tests.

use anyhow::Result;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::Test;
use crate::cases::{self, Case};
use crate::judge::{Finding, Judge, Policy, Prior};
use crate::program::Cancel;
use crate::session::Plan;
use crate::store::sample_case;
use crate::task::{Actor, Sample, Task};
use crate::vocabulary::Verdict;

/// Fills in each test's verdicts, and leaves the tests in order of length.
pub(super) fn judge_all(task: &Task, tests: &mut [Test], plan: &Plan) -> Result<()> {
    tests.sort_by_key(|test| test.case.input.len());
    let cases = Vec::from_iter(tests.iter().map(|test| &test.case));
    let columns = ThreadPoolBuilder::new().num_threads(plan.jobs).build()?.install(|| {
        let columns = task.solutions.par_iter().map(|it| verdicts(task, it, &cases, plan));
        columns.collect::<Result<Vec<_>>>()
    })?;
    for (at, test) in tests.iter_mut().enumerate() {
        test.verdicts = columns.iter().map(|column| column.get(at).copied().flatten()).collect();
    }
    Ok(())
}

/// It stops at the first timeout, since each costs twice the limit.
fn verdicts(
    task: &Task,
    solution: &Actor,
    cases: &[&Case],
    plan: &Plan,
) -> Result<Vec<Option<Verdict>>> {
    let (mut judge, mut verdicts) = (Judge::new(task, plan.cancel()), Vec::new());
    for case in cases {
        if verdicts.last() == Some(&Some(Verdict::Timeout)) {
            break;
        }
        verdicts.push(verdict(&mut judge, task, case, solution)?);
    }
    Ok(verdicts)
}

fn verdict(
    judge: &mut Judge,
    task: &Task,
    case: &Case,
    solution: &Actor,
) -> Result<Option<Verdict>> {
    let policy = Policy { validates_first: false, ..Policy::of(task) };
    Ok(match judge.judge(case, solution, &policy, Prior::Nothing)? {
        Finding::Failed(evidence) => Some(evidence.verdict),
        _ => None,
    })
}

/// For each solution that `is_wanted`, whether it passes all the tests that came with the task.
pub(super) fn pass_own_tests(
    task: &Task,
    mut tests: impl Iterator<Item = Result<Case>>,
    is_wanted: &[bool],
    plan: &Plan,
) -> Result<Vec<Option<bool>>> {
    let (mut judge, mut passes) = (Judge::new(task, plan.cancel()), vec![None; is_wanted.len()]);
    let mut open = Vec::from_iter((0..is_wanted.len()).filter(|&at| is_wanted[at]));
    while !open.is_empty()
        && let Some(case) = tests.next().transpose()?
    {
        for &at in &open {
            passes[at] = Some(verdict(&mut judge, task, &case, &task.solutions[at])?.is_none());
        }
        open.retain(|&at| passes[at] == Some(true));
    }
    Ok(passes)
}

/// The samples, a package's tests and those that its generators print, but for what `--where`
/// leaves out.
pub(super) fn own_tests(task: &Task, cancel: &Cancel) -> impl Iterator<Item = Result<Case>> {
    let stored = task.runnable_samples().filter(|sample| !sample.is_presumed).map(stored);
    let printed = task.unstored_calls().map(move |(nth, _)| cases::recorded(task, nth, cancel));
    let all = stored.chain(printed.map_while(Result::transpose)).take_while(|_| !cancel.is_due());
    all.filter(|case| !case.as_ref().is_ok_and(|it| cases::is_excluded(task, &it.input)))
}

/// A stored answer spares the oracle.
fn stored(sample: &Sample) -> Result<Case> {
    let mut case = sample_case(sample)?;
    case.history.iter_mut().for_each(|it| it.is_beyond_oracle = it.answer.is_some());
    Ok(case)
}
