//! Takes the workers' results in index order, and makes every decision of a search.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::follow_up::FollowUp;
use super::ladder::Ladder;
use super::passes::Passes;
use super::queue::{Queue, StopGuard, WorkerPolicy};
use super::seen::{MOST_AHEAD, Seen};
use super::shares::Shares;
use super::tally::Tally;
use super::worker::{ChunkResult, Worker};
use crate::cases::{Case, CaseResult, CaseSource, Fate, Traits};
use crate::judge::{Anomaly, Judge, probes};
use crate::log::Ending;
use crate::session::Session;
use crate::task::Task;

const TICK: Duration = Duration::from_millis(50);
/// A chunk with this many repeats for each new case shows that the cheap ones are used up.
const BARREN: u64 = 16;
/// The hashes that are looked up together.
const FETCHED: usize = 256;
const CASES_BEFORE_SILENCE_IS_ODD: u64 = 200;

/// Searches the session's task. Gives no ending if it is interrupted. `put_off` gets a few of the cases
/// that it had no time to see a solution through.
pub(super) fn search(
    session: &mut Session,
    source: &dyn CaseSource,
    put_off: &mut Vec<(usize, Case)>,
) -> Result<Option<Ending>> {
    let (task, plan) = (session.task(), session.plan);
    session.in_overtime(|_| probes::check_validator_accepts(task, source, &plan.cancel()))?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(plan.jobs)
        .stack_size(stack_size(task))
        .build()
        .with_context(|| {
            format!(
                "cannot start {} workers: try fewer {}",
                plan.jobs,
                task.advice("--jobs", "jobs")
            )
        })?;
    let seen = &Seen::new(session.position().distinct.hashes());
    thread::scope(|scope| {
        let mut coordinator = Coordinator::new(session, source, seen, scope);
        let queue = &Queue::new(coordinator.policy(), plan.jobs, plan.cancel());
        let ((sender, results), hash) = (mpsc::channel(), coordinator.tally.distinct.hash);
        let ending = pool.in_place_scope(|scope| {
            let _guard = StopGuard(queue);
            for sender in std::iter::repeat_n(sender, plan.jobs) {
                scope.spawn(move |_| Worker::new(task, source, queue, hash, seen).work(&sender));
            }
            coordinator.gather(queue, &results)
        });
        coordinator.write_down(true);
        put_off.append(&mut coordinator.shares.put_off);
        let Some(mut ending) = ending? else { return Ok(None) };
        coordinator.finish_passes(ending)?;
        if !coordinator.open.contains(&true) {
            ending = Ending::Failure;
        }
        coordinator.conclude(ending)?;
        Ok(Some(ending).filter(|_| !plan.is_interrupted()))
    })
}

/// A function in our own process recurses on a worker's stack.
fn stack_size(task: &Task) -> usize {
    const FOR_OURSELVES: usize = 8 << 20;
    FOR_OURSELVES + if task.has_function() { task.limits.stack as usize } else { 0 }
}

pub(super) struct Coordinator<'c, 's: 'env, 'env> {
    pub session: &'c mut Session<'s>,
    pub task: &'s Task,
    pub source: &'c dyn CaseSource,
    pub traits: Traits,
    pub committed: u64,
    pub seen: &'env Seen,
    pub tally: Tally,
    pub ladder: Ladder,
    pub judge: Judge<'s>,
    pub follow_up: FollowUp<'c, 'env>,
    pub passes: Passes<'c, 'env>,
    /// The first few cases that the oracle did not finish.
    pub unanswered: Vec<Case>,
    pub open: Vec<bool>,
    pub shares: Shares,
    pub oracle_spoke: bool,
    pub has_gaps: bool,
}

impl<'c, 's, 'env> Coordinator<'c, 's, 'env> {
    fn new(
        session: &'c mut Session<'s>,
        source: &'c dyn CaseSource,
        seen: &'env Seen,
        scope: &'c Scope<'c, 'env>,
    ) -> Self {
        let (task, plan, position) = (session.task(), session.plan, session.position().clone());
        let mut traits = source.traits();
        traits.slow_oracle = traits.slow_oracle.map(|usual| task.slow_oracle.unwrap_or(usual));
        Self {
            task,
            source,
            traits: source.traits(),
            committed: position.next_index,
            seen,
            tally: Tally::new(session.summary(), &position, &source.traits()),
            ladder: Ladder::new(traits, task.oracle_timeout, position.frontier),
            judge: Judge::new(task, plan.cancel()),
            follow_up: FollowUp::new(scope, task, plan.cancel()),
            passes: Passes::new(scope, plan.cancel()),
            unanswered: Vec::new(),
            open: session.open_solutions(),
            shares: Shares::of(session),
            oracle_spoke: false,
            has_gaps: position.has_gaps,
            session,
        }
    }

    fn policy(&mut self) -> WorkerPolicy {
        let left = self.session.plan.cases.map(|cases| cases.saturating_sub(self.tally.cases));
        // Of a source that has an end, one more, to learn whether any are left.
        let left = left.map_or(u64::MAX, |left| left.saturating_add(self.has_an_end().into()));
        let log = self.session.log();
        WorkerPolicy {
            resting: self.shares.resting(log, &self.open),
            ignored: (0..log.summary.entrants.len()).map(|at| log.ignored(at)).collect(),
            patience: self.shares.patience,
            gate: self.ladder.gate().clone(),
            open: self.open.clone(),
            keep_going: self.session.plan.keep_going,
            is_paused: self.session.time_left().is_some_and(|left| left.is_zero())
                && self.tally.cases >= self.session.plan.least_cases,
            committed: self.committed,
            wanted: left.min(MOST_AHEAD as u64).min(self.source.horizon() - self.committed),
        }
    }

    pub fn has_an_end(&self) -> bool {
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
                self.shares.add(chunk.worked, &chunk.spent);
                let (resting, before) = (chunk.resting.clone(), self.tally.cases);
                let ending = self.commit(chunk, queue)?;
                self.count_for_each(self.tally.cases - before, &resting);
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
                self.tend_passes()?;
                if !self.open.contains(&true) {
                    return Ok(Some(Ending::Failure));
                }
                self.show_and_save()?;
            }
        }
    }

    fn show_and_save(&mut self) -> Result<()> {
        let saves = self.session.is_save_due();
        self.write_down(saves);
        self.session.tick();
        if saves { self.session.save() } else { Ok(()) }
    }

    /// Counts a chunk's results. It stops short if the search ends, or is interrupted.
    fn commit(&mut self, chunk: ChunkResult, queue: &Queue) -> Result<Option<Ending>> {
        self.tally.answers.extend(&chunk.answers);
        let mut anomalies = chunk.anomalies.into_iter().peekable();
        let (before, mut repeats) = (self.tally.cases, 0);
        for (at, result) in chunk.results.iter().enumerate() {
            if self.has_enough() {
                return Ok(Some(Ending::Cases));
            }
            if at.is_multiple_of(FETCHED) {
                self.seen.fetch(chunk.results[at..].iter().take(FETCHED).map(|it| it.hash));
            }
            let result = &CaseResult { fate: self.fate_in_order(result), ..*result };
            let counts = matches!(result.fate, Fate::Compared | Fate::TooCostly | Fate::Declined);
            let had_turned_slow = self.ladder.gate().has_closed_any();
            if counts && self.ladder.record(self.committed, result) {
                let least = self.tally.oracle_slow_at.get_or_insert(result.size);
                *least = result.size.min(*least);
            }
            while let Some((_, anomaly)) = anomalies.next_if(|(place, _)| *place == at) {
                // It is only another point of the edge that is known.
                let is_old_news = matches!(anomaly, Anomaly::OracleTimeout(_))
                    && had_turned_slow
                    && self.ladder.gate().is_closed(result.cell);
                // A solution that fails on a repeat, and did not before, is flaky.
                let is_flaky = matches!(&anomaly, Anomaly::Suspect(it)
                    if result.fate == Fate::Repeat && !self.session.log().has_failed(it.solution));
                let matters = (counts && !is_old_news) || is_flaky;
                if matters && !self.settle(anomaly, result, chunk.worked, queue)? {
                    return Ok(None);
                }
            }
            repeats += u64::from(result.fate == Fate::Repeat);
            self.count(result);
            if let Some(ending) = self.ending() {
                return Ok(Some(ending));
            }
        }
        if self.tally.cases >= CASES_BEFORE_SILENCE_IS_ODD {
            self.check_oracle_speaks()?;
        }
        if (self.tally.cases - before) * BARREN < repeats {
            self.ladder.credit_cheap_cases(chunk.worked * BARREN as u32);
        }
        self.ladder.update(chunk.worked, chunk.answers.least_time);
        self.tally.is_putting_off &= self.ladder.gate().is_thinning();
        chunk.error.map_or(Ok(chunk.is_last.then_some(Ending::AllInputs)), Err)
    }
}
