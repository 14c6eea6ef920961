//! Runs batches of cases on the fast paths, and picks out those that the judge should see.

mod answers;
mod oracle;
mod recheck;
mod validate;

use std::time::{Duration, Instant};

use anyhow::Result;

pub(crate) use answers::Answers;

use super::confirm::FastModes;
use super::executors::{Executors, Question, Started};
use super::{Attempt, Policy, Ruling, Suspect};
use crate::cases::{Case, CaseResult, Fate, Traits};
use crate::program::Cancel;
use crate::task::{Actor, Fault, Pace, Task, Verdicts};
use crate::vocabulary::{Origin, Verdict};

/// A solution that has taken this long leaves the rest of its batch for later.
const TIME_FOR_A_BATCH: Duration = Duration::from_millis(200);
/// Under the sanitizers a program has many times its limit. A hang need not cost all of that,
/// since the judge looks at every timeout again.
const SANITIZED_HASTE: u32 = 10;
/// A solution whose timeouts say nothing new is stopped this many times sooner, but not before this.
const KNOWN_HANG: (u32, Duration) = (8, Duration::from_millis(250));
/// About what it takes to make a byte of input. Reading the clock for each case would cost more.
const NANOS_PER_BYTE: u64 = 8;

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

/// How one batch is screened.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    /// The solutions that are still being tested.
    pub open: &'a [bool],
    /// For each, the verdicts that raise no suspicion. It is empty unless verdicts are expected.
    pub ignored: &'a [Verdicts],
    /// If it is below the time limit, a solution that takes longer is put off, and not judged.
    pub patience: Duration,
    /// A wrong answer or a crash does not end the batch.
    pub keep_going: bool,
    pub slow_oracle: Duration,
    pub oracle_limit: Duration,
    /// The oracle has before, so its next timeout needs no second opinion.
    pub has_turned_slow: bool,
}

impl<'a> Rules<'a> {
    /// With this much time for the oracle, and no lower mark for slowness.
    pub const fn plain(open: &'a [bool], keep_going: bool, time: Duration) -> Self {
        Self {
            open,
            ignored: &[],
            patience: Duration::MAX,
            keep_going,
            slow_oracle: time,
            oracle_limit: time,
            has_turned_slow: false,
        }
    }
}

/// A case on its way through. It is run only while its fate is to be compared.
pub(crate) struct Slot {
    pub case: Case,
    pub result: CaseResult,
    is_validated: bool,
}

/// What came of a batch. It reaches as far as its shortest stage does.
#[derive(Default)]
pub(crate) struct Screening {
    /// How many slots have their final results.
    pub reach: usize,
    pub next: Next,
    /// In the order of their slots.
    pub anomalies: Vec<(usize, Anomaly)>,
    pub answers: Answers,
    /// Each solution's time, where verdicts are expected.
    pub spent: Vec<Duration>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Next {
    #[default]
    GoOn,
    /// What was seen may close a cell or a solution, so further work could be wasted.
    Wait,
    Stop,
}

/// Something wrong with a case.
pub(crate) enum Anomaly {
    Suspect(Box<Suspect>),
    OracleTimeout(Box<Case>),
    /// A solution has outrun the patience.
    Unfinished(usize, Box<Case>),
    /// Only of an oracle that is a solution too.
    OracleCrash(Box<Case>),
    /// The set-up is at fault, unless the case turns out to lie beyond the oracle.
    Fault(anyhow::Error),
}

/// One pass over a batch. The cases and their results are apart, so that a stage can read the
/// one while it writes the other.
struct Round<'b> {
    cases: Vec<&'b Case>,
    results: Vec<&'b mut CaseResult>,
    rules: Rules<'b>,
    found: Screening,
}

impl Slot {
    pub fn new(hash: u64, case: Case) -> Self {
        let nanos = case.input.len() as u64 * NANOS_PER_BYTE;
        let (cell, size, tokens) = (case.cell, case.size, case.first_tokens());
        let result = CaseResult { cell, size, tokens, hash, nanos, ..CaseResult::default() };
        Self { case, result, is_validated: false }
    }

    /// Stands for an index that has no case.
    pub fn empty(fate: Fate) -> Self {
        let case = Case::new(Vec::new(), Origin::Given);
        Self { case, result: CaseResult { fate, ..CaseResult::default() }, is_validated: true }
    }
}

impl Screening {
    fn cut(&mut self, reach: usize, next: Next) {
        if reach < self.reach || (reach == self.reach && self.next == Next::GoOn) {
            (self.reach, self.next) = (reach, next);
        }
    }

    fn blame(&mut self, at: usize, case: &Case, fault: Fault) {
        self.anomalies.push((at, Anomaly::Fault(fault.on(&case.origin, &case.input))));
        self.cut(at + 1, Next::Wait);
    }
}

impl Round<'_> {
    /// Whether a slot is within reach, and nothing has stood in its way so far.
    fn is_live(&self, at: usize) -> bool {
        at < self.found.reach
            && self.results[at].fate == Fate::Compared
            && self.found.anomalies.iter().all(|(other, _)| *other != at)
    }

    fn blame(&mut self, at: usize, fault: Fault) {
        self.found.blame(at, self.cases[at], fault);
    }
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

    fn try_solution(
        &mut self,
        round: &mut Round,
        (solution, modes): (usize, FastModes),
        asked: &[usize],
        questions: &[Question],
    ) -> Result<()> {
        let (actor, mut done, started) = (&self.solutions[solution], 0, Instant::now());
        let mut limits = self.task.limits;
        limits.time /= if actor.sanitized { SANITIZED_HASTE } else { 1 };
        let ignored = round.rules.ignored.get(solution).copied().unwrap_or_default();
        if ignored.contains(Verdict::Timeout) {
            limits.time = limits.time.min(KNOWN_HANG.1.max(limits.time / KNOWN_HANG.0));
        }
        let is_hurried = round.rules.patience < limits.time;
        limits.time = limits.time.min(round.rules.patience);
        while let Some(&next) = asked.get(done).filter(|&&at| at < round.found.reach) {
            if done > 0 && round.found.anomalies.is_empty() && started.elapsed() > TIME_FOR_A_BATCH
            {
                round.found.cut(next, Next::GoOn);
                break;
            }
            let rest = &questions[done..asked.len()];
            let attempts = self.fast.attempt(actor, rest, &limits, &self.cancel)?;
            for (attempt, question) in attempts.into_iter().zip(rest) {
                let at = asked[done];
                done += 1;
                // What a solution that is about to be closed has cost says nothing of later cases.
                let is_ignored = attempt.verdict().is_some_and(|it| ignored.contains(it));
                let is_unfinished = is_hurried && attempt.verdict() == Some(Verdict::Timeout);
                if attempt.verdict().is_none() || round.rules.keep_going || is_unfinished {
                    round.results[at].nanos += attempt.execution.time.as_nanos() as u64;
                }
                round.results[at].nanos += self.fast.jury_time.as_nanos() as u64;
                if self.time_that_closes(&attempt) > round.rules.slow_oracle {
                    round.results[at].is_slow = true;
                    round.found.cut(at + 1, Next::Wait);
                }
                if is_unfinished && !is_ignored {
                    let case = Box::new(round.cases[at].clone());
                    round.found.anomalies.push((at, Anomaly::Unfinished(solution, case)));
                    round.found.cut(at + 1, Next::GoOn);
                } else if !matches!(attempt.ruling, Ruling::Right)
                    && at < round.found.reach
                    && !is_ignored
                {
                    self.suspect(round, at, (solution, modes), question, attempt)?;
                }
            }
        }
        round.found.spent.get_mut(solution).into_iter().for_each(|it| *it += started.elapsed());
        Ok(())
    }

    /// A type sets no limit on sizes, so a typed test that slows down closes them as an oracle does.
    fn time_that_closes(&mut self, attempt: &Attempt) -> Duration {
        if self.task.typed.is_none() || !matches!(attempt.ruling, Ruling::Right) {
            return self.fast.jury_time;
        }
        self.quickest = self.quickest.min(attempt.execution.time);
        attempt.execution.time.saturating_sub(2 * self.quickest)
    }

    /// Deals with an attempt that was not ruled right.
    fn suspect(
        &mut self,
        round: &mut Round,
        at: usize,
        (solution, modes): (usize, FastModes),
        question: &Question,
        attempt: Attempt,
    ) -> Result<()> {
        match attempt.ruling {
            Ruling::Cancelled => round.found.cut(at, Next::Stop),
            Ruling::Declined => round.results[at].fate = Fate::Declined,
            // It ran, and the oracle of an interactive task had no answer to judge it by.
            Ruling::Unjudged
                if self.task.jury.is_some() && attempt.execution.end.is_by_itself() =>
            {
                round.results[at].fate = Fate::TooCostly;
            }
            _ if !self.is_valid(round, at)? => {}
            _ => {
                let is_cheap =
                    matches!(attempt.verdict(), Some(Verdict::WrongAnswer | Verdict::Crash));
                if !(round.rules.keep_going && is_cheap) {
                    round.found.cut(at + 1, Next::Wait);
                }
                let (case, answer) = (round.cases[at].clone(), question.answer.map(<[u8]>::to_vec));
                let suspect = Suspect { solution, case, answer, attempt, modes };
                round.found.anomalies.push((at, Anomaly::Suspect(Box::new(suspect))));
            }
        }
        Ok(())
    }
}
