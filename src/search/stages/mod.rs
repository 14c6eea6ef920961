//! A run of a task that expects verdicts, and how it shares out its time.
//!
//! The tests that exist come first, as they were made to tell the solutions apart. The search follows,
//! then full-size cases, a hunt for each solution that should be too slow and has not been, and last
//! the shrinking of large inputs for which the search found no small one.

#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::Result;

use super::{coordinator, source_for};
use crate::cases;
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::log::Ending;
use crate::replay::{Matrix, Test};
use crate::scale;
use crate::session::Session;
use crate::text::count;
use crate::vocabulary::Verdict;

/// Parts of the time: the most for the first go at the tests, without and with survivors that have some left; the least for the search, and what the
/// search leaves for each later stage that has work to do.
const FIRST_TESTS: f64 = 0.4;
const TESTS_FOR_SURVIVORS: f64 = 0.7;
const LEAST_SEARCH: f64 = 0.1;
const LATER_TESTS: f64 = 0.25;
const HUNTS: f64 = 0.15;
const LAST_SHRINKS: f64 = 0.1;
/// What all the shrinks before those share. It is taken from the stages in which they happen.
const SHRINKS: f64 = 0.25;
/// With this much time, the later stages do not wait for the search, which may never be seen to its end.
const LONG_RUN: Duration = Duration::from_secs(600);
const AFTER_A_LONG_RUN: Duration = Duration::from_secs(60);
/// A resumed run may have none left.
const LEAST_TIME: Duration = Duration::from_secs(1);
const LONGEST_HUNT: Duration = Duration::from_secs(40);
const HUNT_WITHOUT_A_CLOCK: Duration = Duration::from_secs(10);

struct Stages<'r, 's> {
    session: &'r mut Session<'s>,
    matrix: Matrix<'s>,
    time: Option<Duration>,
}

pub(super) fn run(session: &mut Session) -> Result<Option<Ending>> {
    // The inputs of a shrink that was cut off are in the corpus, and are met again there.
    session.log().groups.retain(|group| !group.is_provisional());
    let time = session.time_left().map(|left| left.max(LEAST_TIME));
    session.for_shrinking = time.map(|time| time.mul_f64(SHRINKS));
    let mut stages = Stages { matrix: Matrix::new(session), session, time };
    let ending = stages.all();
    if stages.session.plan.is_interrupted() {
        return Ok(None);
    }
    let kept = stages.keep_held(ending.is_ok());
    ending
        .and_then(|ending| kept.map(|()| ending.filter(|_| !stages.session.plan.is_interrupted())))
}

impl Stages<'_, '_> {
    fn all(&mut self) -> Result<Option<Ending>> {
        let task = self.session.task();
        let given = Test::of_corpus(task)?.into_iter().chain(Test::of_samples(task));
        self.matrix.add(given.chain(Test::of_generators(task)));
        if task.samples_alone.is_some() || !cases::has_source(task) {
            self.run_tests(self.time)?;
            self.mention_unrun_tests();
            return Ok(Some(self.end_without_a_search()));
        }
        let source = source_for(self.session)?;
        self.run_tests(self.part(FIRST_TESTS))?;
        let log = self.session.log();
        if (0..task.solutions.len()).any(|at| log.survives(at) && self.matrix.left_for(at).0 > 0) {
            self.run_tests(self.time_but(&[(true, 1.0 - TESTS_FOR_SURVIVORS)], 0.0))?;
        }
        let is_long = self.time.is_some_and(|time| time > LONG_RUN);
        if is_long {
            self.go_large()?;
            self.keep_held(true)?;
        }
        if !self.may_go_on() {
            return Ok(Some(Ending::Failure));
        }
        let time = if is_long { self.session.time_left() } else { self.time_for_search() };
        let mut put_off = Vec::new();
        let search = |session: &mut Session| coordinator::search(session, &*source, &mut put_off);
        let ending = self.session.in_stage(time, search)?;
        put_off
            .into_iter()
            .rev()
            .for_each(|(solution, case)| self.matrix.add_first(solution, case));
        match ending {
            None => {}
            Some(_) if is_long => self.run_tests(Some(AFTER_A_LONG_RUN))?,
            Some(_) => self.go_large()?,
        }
        self.mention_unrun_tests();
        let summary = self.session.summary();
        if summary.cases == 0 && summary.replayed > 0 && task.is_package {
            return Ok(ending.map(|_| self.end_without_a_search()));
        }
        Ok(ending)
    }

    fn part(&self, share: f64) -> Option<Duration> {
        self.time.map(|time| time.mul_f64(share))
    }

    /// What is left once these parts are set aside, but no less than the part `least`.
    fn time_but(&self, parts: &[(bool, f64)], least: f64) -> Option<Duration> {
        let aside = parts.iter().filter(|(is_due, _)| *is_due).map(|(_, part)| part).sum();
        self.session.time_left()?.saturating_sub(self.part(aside)?).max(self.part(least)?).into()
    }

    fn time_for_search(&mut self) -> Option<Duration> {
        let has_tests = !self.matrix.is_finished() || self.session.task().spec.is_some();
        let (hunts, shrinks) = (!self.quarry().is_empty(), !self.matrix.held.is_empty());
        self.time_but(
            &[(has_tests, LATER_TESTS), (hunts, HUNTS), (shrinks, LAST_SHRINKS)],
            LEAST_SEARCH,
        )
    }

    fn run_tests(&mut self, time: Option<Duration>) -> Result<()> {
        self.session.in_stage(time, |session| self.matrix.run(session))
    }

    /// Whether anything is left to find out by the oracle's answers, and those can be trusted.
    fn may_go_on(&mut self) -> bool {
        let task = self.session.task();
        let is_wrong = |verdict| matches!(verdict, Verdict::WrongAnswer | Verdict::Flaky);
        let mut groups = self.session.log().groups.iter();
        if groups.any(|it| Some(it.solution) == task.main_solution() && is_wrong(it.verdict)) {
            self.session.warn("the oracle is wrong, so no new cases are judged by it".into());
            return false;
        }
        self.session.open_solutions().contains(&true) && !self.session.plan.is_interrupted()
    }

    fn go_large(&mut self) -> Result<()> {
        if self.may_go_on() && !self.session.plan.exhaustive {
            self.matrix.add(Test::at_the_limits(self.session.task(), self.session.stream().key()));
        }
        self.drop_replaced();
        let (hunts, shrinks) = (!self.quarry().is_empty(), !self.matrix.held.is_empty());
        self.run_tests(self.time_but(&[(hunts, HUNTS), (shrinks, LAST_SHRINKS)], LEAST_SEARCH))?;
        let quarry = self.quarry();
        for (done, &solution) in quarry.iter().enumerate() {
            let left = self.time_but(&[(!self.matrix.held.is_empty(), LAST_SHRINKS)], 0.0);
            let time =
                left.map_or(HUNT_WITHOUT_A_CLOCK, |left| left / (quarry.len() - done) as u32);
            if !time.is_zero() && !self.session.plan.is_interrupted() {
                scale::hunt_down(self.session, solution, time.min(LONGEST_HUNT))?;
            }
        }
        Ok(())
    }

    /// The solutions that should break a limit and have not, if there is a spec to hunt them by.
    fn quarry(&mut self) -> Vec<usize> {
        let (task, is_exhaustive) = (self.session.task(), self.session.plan.exhaustive);
        let log = self.session.log();
        let is_due = |&at: &usize| log.survives(at) && task.expected(at).includes_a_limit();
        let can_hunt = task.spec_with_true_limits().is_some() && !is_exhaustive;
        (0..task.solutions.len()).filter(|at| can_hunt && is_due(at)).collect()
    }

    /// Forgets the large inputs that a small one has replaced.
    fn drop_replaced(&mut self) {
        let log = self.session.log();
        self.matrix.held.retain(|held| {
            log.group(held.solution, held.evidence.verdict).is_some_and(|it| it.is_provisional())
        });
    }

    /// Those that decide a solution's row come first. What one leaves of its time goes to the next.
    fn keep_held(&mut self, shrinks: bool) -> Result<()> {
        self.drop_replaced();
        let (task, mut held) = (self.session.task(), std::mem::take(&mut self.matrix.held));
        held.sort_by_key(|it| task.expected(it.solution).is_settled_by(it.evidence.verdict));
        let (time, started) = (self.time_but(&[], LAST_SHRINKS), self.session.time_counted());
        while let Some(confirmed) = held.pop().filter(|_| !self.session.plan.is_interrupted()) {
            let left =
                time.map(|time| (time + started).saturating_sub(self.session.time_counted()));
            let time = left.map(|left| left / (held.len() as u32 + 1));
            let shrinking = if shrinks { confirmed.shrinking } else { Shrinking::Never };
            failure::keep(self.session, &ConfirmedFailure { time, shrinking, ..confirmed })?;
        }
        Ok(())
    }

    fn mention_unrun_tests(&mut self) {
        let (task, open) = (self.session.task(), self.session.open_solutions());
        let log = self.session.log();
        let short = (0..open.len()).filter(|&at| open[at] && !log.is_settled(at));
        let short =
            short.map(|at| (at, self.matrix.left_for(at))).filter(|(_, (left, _))| *left > 0);
        let short = Vec::from_iter(short.map(|(at, (left, all))| (all - left, all, at)));
        let Some(&(least, all, at)) = short.iter().min() else { return };
        let (name, all) = (&task.solutions[at].name, count(all as u64, "test"));
        let reason = match short.len() {
            1 => format!("{name} had time for only {least} of the {all}: give more --time"),
            several => format!(
                "{several} solutions had no time for all {all}, and {name} ran only {least}: give more --time"
            ),
        };
        self.session.weaken(None, &reason);
    }

    fn end_without_a_search(&mut self) -> Ending {
        let why = self.session.task().samples_alone.as_deref();
        let reason = format!("only the tests ran: {}", why.unwrap_or("no new case could be made"));
        self.session.weaken(None, &reason);
        Ending::Samples
    }
}
