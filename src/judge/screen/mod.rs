//! Runs batches of cases on the fast paths, and picks out those that the judge should see.

mod answers;
mod batch;
mod oracle;
mod recheck;
mod solution;
mod validate;

use std::time::{Duration, Instant};

use anyhow::Result;

pub(crate) use answers::Answers;
use batch::Round;
pub(crate) use batch::{Anomaly, Next, Rules, Screening, Slot};

use super::Policy;
use super::confirm::FastModes;
use super::executors::{Executors, Question, Started};
use crate::cases::Traits;
use crate::program::Cancel;
use crate::task::{Actor, Pace, Task};

pub(crate) struct Screener<'t> {
    task: &'t Task,
    /// The task's, or other builds of them.
    pub solutions: &'t [Actor],
    policy: Policy,
    traits: Traits,
    fast: Executors<'t>,
    fresh: Executors<'t>,
    cancel: Cancel,
    started: Instant,
    rechecking: Duration,
    /// The least that a typed test has taken on a case.
    quickest: Duration,
}

impl<'t> Screener<'t> {
    /// `traits` are those of the cases' source.
    pub fn new(task: &'t Task, traits: Traits, cancel: Cancel) -> Self {
        Self {
            task,
            solutions: &task.solutions,
            policy: Policy::of(task),
            traits,
            fast: Executors::new(task, Pace::Fast),
            fresh: Executors::new(task, Pace::Fresh),
            cancel,
            started: Instant::now(),
            rechecking: Duration::ZERO,
            quickest: Duration::MAX,
        }
    }

    /// For a caller that cannot keep a screener, and so keeps its executors in between.
    pub fn swap_executors(&mut self, kept: &mut Started) {
        std::mem::swap(&mut self.fast.started, kept);
    }

    /// Deals with the first slot at least, unless it is cancelled.
    pub fn screen(&mut self, slots: &mut [Slot], rules: Rules) -> Result<Screening> {
        let spent = vec![Duration::ZERO; rules.ignored.len()];
        let mut found = Screening { reach: slots.len(), spent, ..Screening::default() };
        if self.traits.validates_all {
            self.validate_all(slots, &mut found)?;
        }
        let (cases, results) = slots.iter_mut().map(|slot| (&slot.case, &mut slot.result)).unzip();
        let mut round = Round { cases, results, rules, found };
        let live: Vec<_> = (0..round.found.reach).filter(|&at| round.is_live(at)).collect();

        let task = self.task;
        let mode_of = |actor: &Option<Actor>| actor.as_ref().and_then(|it| self.fast.fast_mode(it));
        let modes = FastModes {
            solution: None,
            oracle: mode_of(&task.oracle),
            checker: mode_of(&task.checker),
        };
        let answers = self.ask_oracle(&mut round, &live)?;
        let (asked, questions): (Vec<usize>, Vec<Question>) = (live.iter().enumerate())
            .filter(|&(_, &at)| round.is_live(at))
            .map(|(nth, &at)| {
                let answer = answers.get(nth).map(|it| &*it.stdout);
                (at, self.policy.question(&round.cases[at].input, answer))
            })
            .unzip();
        for solution in (0..self.solutions.len()).filter(|&solution| rules.open[solution]) {
            let modes =
                FastModes { solution: self.fast.fast_mode(&self.solutions[solution]), ..modes };
            let count = asked.partition_point(|&at| at < round.found.reach);
            self.try_solution(&mut round, (solution, modes), &asked[..count], &questions)?;
        }
        self.recheck(&mut round, &asked, &questions)?;

        let mut found = round.found;
        found.anomalies.retain(|(at, _)| *at < found.reach);
        found.anomalies.sort_by_key(|(at, _)| *at);
        Ok(found)
    }
}
