//! Takes the workers' results in index order, and makes every decision of a search.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::follow_up::FollowUp;
use super::ladder::Ladder;
use super::queue::{Queue, StopGuard, WorkerPolicy};
use super::tally::Tally;
use super::worker::{ChunkResult, Worker};
use crate::cases::{Case, CaseResult, CaseSource, Fate, Traits};
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::judge::{Anomaly, Finding, Judge, Suspect, probes};
use crate::log::Ending;
use crate::session::Session;
use crate::store::Position;
use crate::task::Task;
use crate::vocabulary::Verdict;

const TICK: Duration = Duration::from_millis(50);
/// Beside the source's own patience, a search waits this many cases for each known input.
const PATIENCE_FOR_EACH_INPUT: u64 = 100;
const MOST_UNANSWERED_SHOWN: usize = 3;
const CASES_BEFORE_SILENCE_IS_ODD: u64 = 200;

/// Searches the session's task. Gives no ending if it is interrupted.
pub(super) fn search(session: &mut Session, source: &dyn CaseSource) -> Result<Option<Ending>> {
    let (task, plan) = (session.task(), session.plan);
    session.in_overtime(|_| probes::check_validator_accepts(task, source, &plan.cancel()))?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(plan.jobs)
        .stack_size(stack_size(task))
        .build()
        .with_context(|| format!("cannot start {} workers: try fewer --jobs", plan.jobs))?;
    thread::scope(|scope| {
        let mut coordinator =
            Coordinator::new(session, source, FollowUp::new(scope, task, plan.cancel()));
        let queue = &Queue::new(coordinator.policy(), plan.jobs, plan.cancel());
        let ((sender, results), hash) = (mpsc::channel(), coordinator.tally.distinct.hash);
        let ending = pool.in_place_scope(|scope| {
            let _guard = StopGuard(queue);
            for sender in std::iter::repeat_n(sender, plan.jobs) {
                scope.spawn(move |_| Worker::new(task, source, queue, hash).work(&sender));
            }
            coordinator.gather(queue, &results)
        });
        coordinator.write_down(true);
        let Some(ending) = ending? else { return Ok(None) };
        coordinator.conclude(ending)?;
        Ok(Some(ending).filter(|_| !plan.is_interrupted()))
    })
}

/// A function in our own process recurses on a worker's stack.
fn stack_size(task: &Task) -> usize {
    const FOR_OURSELVES: usize = 8 << 20;
    let has_function = task.actors().any(|actor| actor.program().is_none());
    FOR_OURSELVES + if has_function { task.limits.stack as usize } else { 0 }
}

pub(super) struct Coordinator<'c, 's, 'env> {
    pub session: &'c mut Session<'s>,
    pub task: &'s Task,
    pub source: &'c dyn CaseSource,
    traits: Traits,
    committed: u64,
    pub tally: Tally,
    pub ladder: Ladder,
    judge: Judge<'s>,
    pub follow_up: FollowUp<'c, 'env>,
    /// The first few cases that the oracle did not finish.
    pub unanswered: Vec<Case>,
    open: Vec<bool>,
    oracle_spoke: bool,
    has_gaps: bool,
}

impl<'c, 's, 'env> Coordinator<'c, 's, 'env> {
    fn new(
        session: &'c mut Session<'s>,
        source: &'c dyn CaseSource,
        follow_up: FollowUp<'c, 'env>,
    ) -> Self {
        let task = session.task();
        let Position { next_index, distinct, frontier, has_gaps, .. } = session.position().clone();
        Self {
            task,
            source,
            traits: source.traits(),
            committed: next_index,
            tally: Tally::new(session.summary(), distinct),
            ladder: Ladder::new(source.traits(), task.oracle_timeout, frontier),
            judge: Judge::new(task, session.plan.cancel()),
            follow_up,
            unanswered: Vec::new(),
            open: session.open_solutions(),
            oracle_spoke: false,
            has_gaps,
            session,
        }
    }

    fn policy(&self) -> WorkerPolicy {
        let left = self.session.plan.cases.map(|cases| cases.saturating_sub(self.tally.cases));
        WorkerPolicy {
            gate: self.ladder.gate().clone(),
            open: self.open.clone(),
            keep_going: self.session.plan.keep_going,
            is_paused: self.session.time_left().is_some_and(|left| left.is_zero()),
            committed: self.committed,
            // Of a source that has an end, one more, to learn whether any are left.
            wanted: left.unwrap_or(u64::MAX).min(u64::MAX / 4) + u64::from(self.has_an_end()),
        }
    }

    fn has_an_end(&self) -> bool {
        self.traits.patience.is_none()
    }

    fn gather(&mut self, queue: &Queue, results: &Receiver<ChunkResult>) -> Result<Option<Ending>> {
        let mut waiting = BTreeMap::new();
        let mut ticked = Instant::now();
        if !self.has_an_end() && self.has_enough() {
            return Ok(Some(Ending::Cases));
        }
        loop {
            match results.recv_timeout(TICK) {
                Ok(chunk) => _ = waiting.insert(chunk.start, chunk),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
            while let Some(chunk) = waiting.remove(&self.committed) {
                let ending = self.commit(chunk, queue)?;
                if ending.is_some() || self.session.plan.is_interrupted() {
                    return Ok(ending);
                }
                queue.publish(self.policy());
            }
            if queue.cancel.is_due() {
                return Ok(None);
            }
            if queue.is_drained() {
                return Ok(Some(Ending::Time));
            }
            if ticked.elapsed() >= TICK {
                ticked = Instant::now();
                queue.publish(self.policy());
                self.follow_up.check()?;
                let saves = self.session.is_save_due();
                self.write_down(saves);
                self.session.tick();
                if saves {
                    self.session.save()?;
                }
            }
        }
    }

    fn has_enough(&self) -> bool {
        self.session.plan.cases.is_some_and(|cases| self.tally.cases >= cases)
    }

    /// Counts a chunk's results. It stops short if the search ends, or is interrupted.
    fn commit(&mut self, chunk: ChunkResult, queue: &Queue) -> Result<Option<Ending>> {
        self.tally.answers.extend(&chunk.answers);
        let mut anomalies = chunk.anomalies.into_iter().peekable();
        for (at, result) in chunk.results.iter().enumerate() {
            if self.has_enough() {
                return Ok(Some(Ending::Cases));
            }
            let was_run = matches!(result.fate, Fate::Compared | Fate::TooCostly);
            // A worker may have run ahead of the case that closed this one's cell.
            let counts = was_run && !self.ladder.gate().is_closed(result.cell);
            if counts && self.ladder.record(self.committed, result) {
                let least = self.tally.oracle_slow_at.get_or_insert(result.size);
                *least = result.size.min(*least);
            }
            while let Some((_, anomaly)) = anomalies.next_if(|(place, _)| *place == at) {
                match anomaly {
                    _ if !counts => {}
                    Anomaly::Fault(error) => return Err(error),
                    Anomaly::OracleTimeout(case) => {
                        self.note_unanswered(*case, result, chunk.worked)?
                    }
                    Anomaly::Suspect(suspect) if self.pursue(&suspect, chunk.worked, queue)? => {}
                    Anomaly::Suspect(_) => return Ok(None),
                }
            }
            match result.fate {
                Fate::Compared if counts => self.tally.count(result),
                Fate::Thinned => self.has_gaps |= self.has_an_end(),
                fate => {
                    self.tally.skip();
                    self.has_gaps |= fate != Fate::Refused;
                }
            }
            self.source.learn(self.committed, result);
            self.committed += 1;
            if let Some(ending) = self.ending() {
                return Ok(Some(ending));
            }
        }
        if self.tally.cases >= CASES_BEFORE_SILENCE_IS_ODD {
            self.check_oracle_speaks()?;
        }
        self.ladder.update(chunk.worked, chunk.answers.least_time);
        chunk.error.map_or(Ok(chunk.is_last.then_some(Ending::AllInputs)), Err)
    }

    fn ending(&self) -> Option<Ending> {
        let Tally { stale, distinct, .. } = &self.tally;
        if !self.open.contains(&true) {
            return Some(Ending::Failure);
        }
        let patience = self.traits.patience?;
        if self.has_enough() {
            return Some(Ending::Cases);
        }
        let is_stale = *stale >= patience
            && *stale >= PATIENCE_FOR_EACH_INPUT.saturating_mul(distinct.count());
        is_stale.then_some(Ending::NoNewInputs)
    }

    /// Says whether the suspicion was settled; if not, a resumed run meets it again.
    fn pursue(&mut self, suspect: &Suspect, took: Duration, queue: &Queue) -> Result<bool> {
        let solution = suspect.solution;
        let is_old_news = |verdict| failure::count_if_known(self.session, solution, verdict);
        if !self.open[solution] || suspect.attempt.verdict().is_some_and(is_old_news) {
            return Ok(true);
        }
        self.follow_up.wait_briefly()?;
        let (started, groups) = (Instant::now(), self.session.log().groups.len());
        let evidence = match self.judge.confirm(suspect)? {
            Finding::Failed(evidence) => *evidence,
            Finding::Unanswered if suspect.attempt.verdict() == Some(Verdict::WrongAnswer) => {
                let origin = &suspect.case.origin;
                let reason = format!(
                    "a wrong answer on {origin} could not be confirmed, as the oracle did not answer again"
                );
                self.session.weaken(Some(solution), &reason);
                return Ok(true);
            }
            finding => return Ok(!matches!(finding, Finding::Cancelled)),
        };
        if evidence.verdict == Verdict::WrongAnswer {
            self.check_oracle_speaks()?;
        }
        self.open[solution] = self.session.plan.keep_going;
        if !self.open.contains(&true) {
            queue.stop();
        }
        self.write_down(true);
        let confirmed = ConfirmedFailure::new(solution, evidence, Shrinking::ToTheLeast);
        let (confirming, overtime) = (started.elapsed(), self.session.position().overtime);
        self.session.in_overtime(|session| failure::keep(session, &confirmed))?;
        // What a new kind of failure has cost is not taken from the other solutions' search.
        if self.session.log().groups.len() > groups {
            self.session.position().overtime += took + confirming;
        } else {
            self.session.position().overtime = overtime;
        }
        Ok(true)
    }

    fn note_unanswered(&mut self, case: Case, result: &CaseResult, took: Duration) -> Result<()> {
        if Duration::from_nanos(result.nanos) < self.task.oracle_timeout {
            self.follow_up.offer(&case)?;
        } else if self.unanswered.is_empty() && !self.has_an_end() {
            // Until its first answer the oracle has its whole limit, which may be all of the run's.
            self.session.position().overtime += took;
        }
        if self.unanswered.len() < MOST_UNANSWERED_SHOWN {
            self.unanswered.push(case);
        }
        Ok(())
    }

    pub fn check_oracle_speaks(&mut self) -> Result<()> {
        if !self.oracle_spoke && self.tally.answers.are_all_empty() {
            probes::check_oracle_speaks(self.task, self.source, &self.session.plan.cancel())?;
            self.oracle_spoke = true;
        }
        Ok(())
    }

    /// Copies the counts into the log and, if it is about to be saved, the position into the state.
    fn write_down(&mut self, with_position: bool) {
        let (has_no_repeats, summary) = (self.has_an_end(), self.session.summary());
        self.tally.write_to(summary);
        if has_no_repeats {
            summary.distinct = summary.cases;
        }
        if with_position {
            *self.session.position() = Position {
                next_index: self.committed,
                distinct: self.tally.distinct.for_storing(),
                frontier: self.ladder.frontier().clone(),
                has_gaps: self.has_gaps,
                overtime: self.session.position().overtime,
            };
        }
    }
}
