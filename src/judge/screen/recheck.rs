//! A fast path might hide a failure, so a sample of passing cases is run in fresh processes too.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Round, Screener};
use crate::judge::Ruling;
use crate::judge::confirm::{FastModes, MISMATCH};
use crate::judge::executors::{Question, first};
use crate::program::End;
use crate::task::Verdicts;

/// Re-checking takes one part in this many of a screener's time.
const TIME_SHARE: u32 = 64;
/// About the least that a fresh process takes.
const START_UP: Duration = Duration::from_millis(5);

impl Screener<'_> {
    pub(super) fn recheck(
        &mut self,
        round: &mut Round,
        asked: &[usize],
        questions: &[Question],
    ) -> Result<()> {
        let (task, rules, started) = (self.task, round.rules, Instant::now());
        // With dozens of solutions even the first costs much, so it waits until it is earned.
        let least = START_UP * rules.ignored.len() as u32;
        if self.rechecking.max(least) * TIME_SHARE > started - self.started {
            return Ok(());
        }
        let mut passed = asked.iter().zip(questions).rev().filter(|(at, _)| round.is_live(**at));
        let Some((&at, &question)) = passed.next() else {
            return Ok(());
        };

        let oracle = task.oracle.as_ref().and_then(|it| Some((it, self.fast.fast_mode(it)?)));
        if let (Some((oracle, mode)), Some(answer)) = (oracle, question.answer) {
            let fresh = first(self.fresh.ask(
                oracle,
                &[question.input],
                rules.oracle_limit,
                &self.cancel,
            )?)?;
            // With a checker there may be many right answers.
            let is_same = task.checker.is_some() || task.comparison.matches(answer, &fresh.stdout);
            if fresh.end.is_by_itself() && !(fresh.end == End::Exited(0) && is_same) {
                oracle.demote(mode, MISMATCH);
            }
        }
        let checker = task.checker.as_ref().and_then(|it| Some((it, self.fast.fast_mode(it)?)));
        for (solution, actor) in self.solutions.iter().enumerate().filter(|(it, _)| rules.open[*it])
        {
            let own = self.fast.fast_mode(actor).map(|mode| (actor, mode));
            // Its passing says little if some of its failures were let through.
            let has_ignored =
                rules.ignored.get(solution).is_some_and(|it| *it != Verdicts::default());
            if has_ignored || (own.is_none() && checker.is_none()) {
                continue;
            }
            let attempt =
                first(self.fresh.attempt(actor, &[question], &task.limits, &self.cancel)?)?;
            if matches!(attempt.ruling, Ruling::Wrong(..) | Ruling::Fault(_)) {
                if attempt.execution.end != End::Timeout {
                    own.into_iter().chain(checker).for_each(|(it, mode)| it.demote(mode, MISMATCH));
                }
                let modes =
                    FastModes { oracle: oracle.map(|(_, mode)| mode), ..FastModes::default() };
                self.suspect(round, at, (solution, modes), &question, attempt)?;
            }
        }
        self.rechecking += started.elapsed();
        Ok(())
    }
}
