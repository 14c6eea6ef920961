//! Runs the oracle and then the solutions on the first cases of a batch.

use std::time::Duration;

use anyhow::Result;

use super::{Batch, Slot, Then, Worker};
use crate::judge::{Attempt, Bench, Fault, Question, Ruling, Validity, Verdict, first};
use crate::program::{End, Execution};
use crate::search::ladder::Gate;
use crate::search::piece::{FastWays, Outcome, Sight, Sighting, Suspect};
use crate::search::queue::Orders;
use crate::task::Actor;

/// An execution that the end of the run cut off after this long may have been a timeout.
const SUSPICIOUS_WAIT: Duration = Duration::from_millis(400);

/// One pass over a batch. It reaches as far as its shortest stage does.
pub(super) struct Round<'b> {
    bytes: &'b [u8],
    slots: &'b mut [Slot],
    /// How many slots are dealt with.
    reach: usize,
    then: Then,
    sightings: Vec<(usize, Sight)>,
}

impl<'b> Round<'b> {
    fn input(&self, slot: usize) -> &'b [u8] {
        &self.bytes[self.slots[slot].span.clone()]
    }

    fn cut(&mut self, reach: usize, then: Then) {
        if reach < self.reach || (reach == self.reach && self.then == Then::GoOn) {
            (self.reach, self.then) = (reach, then);
        }
    }
}

impl Worker<'_, '_> {
    /// Gives the number of slots whose records are final.
    pub(super) fn judge(&mut self, batch: &mut Batch, orders: &Orders) -> Result<(usize, Then)> {
        let mut live = Vec::with_capacity(batch.slots.len());
        for (at, Slot { record, .. }) in batch.slots.iter_mut().enumerate() {
            match record.outcome {
                Outcome::Compared if orders.gate.wants(record.cell) => live.push(at),
                Outcome::Compared if orders.gate.is_closed(record.cell) => {
                    record.outcome = Outcome::Skipped
                }
                Outcome::Compared => record.outcome = Outcome::Thinned,
                _ => {}
            }
        }
        let (bytes, slots) = (&*batch.bytes, &mut *batch.slots);
        let mut round =
            Round { bytes, reach: slots.len(), slots, then: Then::GoOn, sightings: Vec::new() };
        let task = self.task;
        let way_of =
            |bench: &Bench, actor: &Option<Actor>| actor.as_ref().and_then(|it| bench.fast_way(it));
        let ways = FastWays {
            solution: None,
            oracle: way_of(&self.fast, &task.oracle),
            checker: way_of(&self.fast, &task.checker),
        };
        let answers = self.ask_oracle(&mut round, &live, &orders.gate)?;

        let is_asked = |&(_, &at): &(usize, &usize)| {
            at < round.reach && round.slots[at].record.outcome == Outcome::Compared
        };
        let (asked, questions): (Vec<usize>, Vec<Question>) = (live
            .iter()
            .enumerate()
            .filter(is_asked))
        .map(|(nth, &at)| {
            (
                at,
                Question { input: round.input(at), answer: answers.get(nth).map(|it| &*it.stdout) },
            )
        })
        .unzip();
        for solution in (0..task.solutions.len()).filter(|&solution| orders.open[solution]) {
            let ways = FastWays { solution: self.fast.fast_way(&task.solutions[solution]), ..ways };
            let count = asked.partition_point(|&at| at < round.reach);
            self.try_solution(&mut round, solution, ways, &asked[..count], &questions)?;
        }
        self.recheck(&mut round, &asked, &questions, orders)?;

        round.sightings.sort_by_key(|(at, _)| *at);
        let kept = round.sightings.into_iter().filter(|(at, _)| *at < round.reach);
        let base = self.piece.records.len();
        self.piece.sightings.extend(kept.map(|(at, what)| Sighting { record: base + at, what }));
        Ok((round.reach, round.then))
    }

    fn ask_oracle(
        &mut self,
        round: &mut Round,
        live: &[usize],
        gate: &Gate,
    ) -> Result<Vec<Execution>> {
        let Some(oracle) = self.task.oracle.as_ref().filter(|_| !live.is_empty()) else {
            return Ok(Vec::new());
        };
        let inputs: Vec<_> = live.iter().map(|&at| round.input(at)).collect();
        let mut answers = self.fast.ask_oracle(&inputs, gate.oracle_limit, &self.queue.cancel)?;
        if let Some(&unasked) = live.get(answers.len()) {
            round.cut(unasked, Then::GoOn);
        }
        let mut least = Duration::MAX;
        for (answer, &at) in answers.iter_mut().zip(live) {
            round.slots[at].record.nanos += answer.time.as_nanos() as u64;
            if answer.end != End::Exited(0) || answer.time > gate.slow {
                self.doubt_answer(round, at, oracle, answer, gate)?;
            }
            if at >= round.reach {
                break;
            }
            if answer.end == End::Exited(0) {
                least = least.min(answer.time);
                self.piece.oracle_spoke =
                    self.piece.oracle_spoke || !answer.stdout.trim_ascii().is_empty();
            }
        }
        let least = Some(least).filter(|&least| least < Duration::MAX);
        self.piece.oracle_least = self.piece.oracle_least.into_iter().chain(least).min();
        Ok(answers)
    }

    /// Looks again at a case on which the oracle was slow or failed.
    fn doubt_answer(
        &mut self,
        round: &mut Round,
        at: usize,
        oracle: &Actor,
        answer: &mut Execution,
        gate: &Gate,
    ) -> Result<()> {
        let (input, cancel) = (round.input(at), &self.queue.cancel);
        if answer.end != End::Cancelled && !self.is_valid(round, at)? {
            return Ok(());
        }
        let has_crashed = |it: &Execution| it.end.is_by_itself() && it.end != End::Exited(0);
        let is_settled = matches!(answer.end, End::Declined | End::Cancelled)
            || (answer.end == End::Timeout && gate.oracle_limit >= self.task.oracle_timeout);
        match self.fast.fast_way(oracle) {
            _ if is_settled => {}
            Some(way) if answer.end != End::Exited(0) => {
                let again = first(self.fresh.ask_oracle(&[input], gate.oracle_limit, cancel)?)?;
                if has_crashed(answer) && again.end == End::Exited(0) {
                    oracle.demote(way, "it failed there, and not in a fresh process");
                }
                *answer = again;
            }
            _ if has_crashed(answer) => {}
            _ => *answer = first(self.fast.ask_oracle(&[input], gate.oracle_limit, cancel)?)?,
        }
        let record = &mut round.slots[at].record;
        match answer.end {
            End::Cancelled => round.cut(at, Then::Stop),
            End::Exited(0) if answer.time <= gate.slow => {}
            End::Exited(0) => {
                record.is_slow = true;
                round.cut(at + 1, Then::Wait);
            }
            _ if has_crashed(answer) => self.blame(round, at, Fault::of(oracle, answer)),
            _ => {
                (record.is_slow, record.outcome) = (true, Outcome::Beyond);
                round.cut(at + 1, Then::Wait);
            }
        }
        Ok(())
    }

    fn try_solution(
        &mut self,
        round: &mut Round,
        solution: usize,
        ways: FastWays,
        asked: &[usize],
        questions: &[Question],
    ) -> Result<()> {
        let mut done = 0;
        while asked.get(done).is_some_and(|&at| at < round.reach) {
            let rest = &questions[done..asked.len()];
            let attempts =
                self.fast.attempt(solution, rest, &self.task.limits, &self.queue.cancel)?;
            for (attempt, question) in attempts.into_iter().zip(rest) {
                let at = asked[done];
                done += 1;
                round.slots[at].record.nanos += attempt.execution.time.as_nanos() as u64;
                if !matches!(attempt.ruling, Ruling::Right) && at < round.reach {
                    self.suspect(round, at, (solution, ways), question, attempt)?;
                }
            }
        }
        Ok(())
    }

    /// Deals with an attempt that was not ruled right.
    pub(super) fn suspect(
        &mut self,
        round: &mut Round,
        at: usize,
        (solution, ways): (usize, FastWays),
        question: &Question,
        attempt: Attempt,
    ) -> Result<()> {
        match attempt.ruling {
            Ruling::Cancelled => {
                if attempt.execution.time >= SUSPICIOUS_WAIT {
                    self.piece.warning = Some(format!(
                        "{} had been running for {:.1} s on {} when the run ended",
                        self.task.solutions[solution].name,
                        attempt.execution.time.as_secs_f64(),
                        self.origin(at)
                    ));
                }
                round.cut(at, Then::Stop);
            }
            Ruling::Unjudged => round.slots[at].record.outcome = Outcome::Beyond,
            _ if !self.is_valid(round, at)? => {}
            _ => {
                let is_cheap =
                    matches!(attempt.verdict(), Some(Verdict::WrongAnswer | Verdict::Crash));
                if !(self.keep_going && is_cheap) {
                    round.cut(at + 1, Then::Wait);
                }
                let (input, answer) =
                    (question.input.to_vec(), question.answer.map(<[u8]>::to_vec));
                let suspect =
                    Suspect { solution, origin: self.origin(at), input, answer, attempt, ways };
                round.sightings.push((at, Sight::Suspect(Box::new(suspect))));
            }
        }
        Ok(())
    }

    /// Beside a spec, the validator is a filter that sees only the cases that went wrong.
    fn is_valid(&mut self, round: &mut Round, at: usize) -> Result<bool> {
        if self.task.generator.is_some() || self.seeds.is_none() {
            return Ok(true);
        }
        let (input, cancel) = (round.input(at), &self.queue.cancel);
        let mut validity = self.fast.validate(&[input], cancel)?.pop();
        if matches!(validity, Some(Validity::Unknown(_))) {
            validity = self.validate_afresh(input)?;
        }
        match validity {
            Some(Validity::Valid) => return Ok(true),
            Some(Validity::Refused(_)) => round.slots[at].record.outcome = Outcome::Refused,
            Some(Validity::Unknown(fault)) => self.blame(round, at, fault),
            None => round.cut(at, Then::Stop),
        }
        Ok(false)
    }

    fn blame(&self, round: &mut Round, at: usize, fault: Fault) {
        round.slots[at].record.outcome = Outcome::Beyond;
        round.sightings.push((at, Sight::Fault(fault.on(&self.origin(at), round.input(at)))));
        round.cut(at + 1, Then::Wait);
    }
}

impl Round<'_> {
    /// Whether a slot is dealt with, and every solution passed it.
    pub(super) fn has_passed(&self, at: usize) -> bool {
        at < self.reach
            && self.slots[at].record.outcome == Outcome::Compared
            && self.sightings.iter().all(|(other, _)| *other != at)
    }
}
