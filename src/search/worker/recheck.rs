//! A fast path might hide a failure, so a sample of passing cases is run in fresh processes too.

use std::time::Instant;

use anyhow::Result;

use super::Worker;
use super::judge::Round;
use crate::judge::{Question, Ruling, first};
use crate::program::End;
use crate::search::confirm::MISMATCH;
use crate::search::piece::FastWays;
use crate::search::queue::Orders;

/// Re-checking takes one part in this many of a worker's time.
const TIME_SHARE: u32 = 64;

impl Worker<'_, '_> {
    pub(super) fn recheck(
        &mut self,
        round: &mut Round,
        asked: &[usize],
        questions: &[Question],
        orders: &Orders,
    ) -> Result<()> {
        let (task, cancel) = (self.task, &self.queue.cancel);
        let started = Instant::now();
        if self.rechecking * TIME_SHARE > started - self.started {
            return Ok(());
        }
        let mut passed = asked.iter().zip(questions).rev().filter(|(at, _)| round.has_passed(**at));
        let Some((&at, &question)) = passed.next() else { return Ok(()) };

        let oracle = task.oracle.as_ref().and_then(|it| Some((it, self.fast.fast_way(it)?)));
        if let (Some((oracle, way)), Some(answer)) = (oracle, question.answer) {
            let fresh = first(self.fresh.ask_oracle(
                &[question.input],
                orders.gate.oracle_limit,
                cancel,
            )?)?;
            // With a checker there may be many right answers.
            let is_same = task.checker.is_some() || task.comparison.matches(answer, &fresh.stdout);
            if fresh.end.is_by_itself() && !(fresh.end == End::Exited(0) && is_same) {
                oracle.demote(way, MISMATCH);
            }
        }
        let checker = task.checker.as_ref().and_then(|it| Some((it, self.fast.fast_way(it)?)));
        for (solution, actor) in
            task.solutions.iter().enumerate().filter(|(it, _)| orders.open[*it])
        {
            let way = self.fast.fast_way(actor);
            if way.is_none() && checker.is_none() {
                continue;
            }
            let attempt =
                first(self.fresh.attempt(solution, &[question], &task.limits, cancel)?)?;
            if matches!(attempt.ruling, Ruling::Wrong(..) | Ruling::Fault(_)) {
                if attempt.execution.end != End::Timeout {
                    way.map(|way| (actor, way))
                        .into_iter()
                        .chain(checker)
                        .for_each(|(it, way)| it.demote(way, MISMATCH));
                }
                let ways = FastWays { oracle: oracle.map(|(_, way)| way), ..FastWays::default() };
                self.suspect(round, at, (solution, ways), &question, attempt)?;
            }
        }
        self.rechecking += started.elapsed();
        Ok(())
    }
}
