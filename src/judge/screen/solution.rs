//! A solution's stage of a batch.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Anomaly, Next, Round, Screener};
use crate::cases::Fate;
use crate::judge::confirm::FastModes;
use crate::judge::executors::Question;
use crate::judge::{Attempt, Ruling, Suspect};
use crate::program::Limits;
use crate::task::{Actor, Verdicts};
use crate::vocabulary::Verdict;

/// A solution that has taken this long leaves the rest of its batch for later.
const TIME_FOR_A_BATCH: Duration = Duration::from_millis(200);
/// Under the sanitizers a program has many times its limit. A hang need not cost all of that,
/// since the judge looks at every timeout again.
const SANITIZED_HASTE: u32 = 10;
/// A solution whose timeouts say nothing new is stopped this many times sooner, but not before this.
const KNOWN_HANG: (u32, Duration) = (8, Duration::from_millis(250));

impl Screener<'_> {
    pub(super) fn try_solution(
        &mut self,
        round: &mut Round,
        (solution, modes): (usize, FastModes),
        asked: &[usize],
        questions: &[Question],
    ) -> Result<()> {
        let (actor, mut done, started) = (&self.solutions[solution], 0, Instant::now());
        let ignored = round.rules.ignored.get(solution).copied().unwrap_or_default();
        let mut limits = self.limits_of(actor, ignored);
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

    fn limits_of(&self, actor: &Actor, ignored: Verdicts) -> Limits {
        let mut limits = self.task.limits;
        limits.time /= if actor.sanitized { SANITIZED_HASTE } else { 1 };
        if ignored.contains(Verdict::Timeout) {
            limits.time = limits.time.min(KNOWN_HANG.1.max(limits.time / KNOWN_HANG.0));
        }
        limits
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
    pub(super) fn suspect(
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
