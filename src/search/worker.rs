//! A worker: takes chunks of indices, draws their cases and has them screened.

use std::mem;
use std::ops::Range;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::gate::Gate;
use super::queue::{Queue, StopGuard};
use super::seen::{Pending, Seen};
use crate::cases::{CaseResult, CaseSource, Cursor, Drawn, Fate};
use crate::judge::{Anomaly, Answers, Next, Rules, Screener, Screening, Slot};
use crate::store::HashKind;
use crate::task::{Pace, Task};

/// Long enough to hide the cost of handing a chunk over, and short enough to react in.
const CHUNK_TIME: Duration = Duration::from_millis(15);
const LONGEST_CHUNK: u64 = 1 << 14;
/// Small enough to stay in the processor's cache.
const LONGEST_BATCH: u64 = 1024;

/// The results of consecutive indices.
#[derive(Default)]
pub(super) struct ChunkResult {
    pub start: u64,
    pub results: Vec<CaseResult>,
    /// By their places in `results`.
    pub anomalies: Vec<(usize, Anomaly)>,
    /// Why the index after the last could not be run.
    pub error: Option<anyhow::Error>,
    /// The source has no case after these.
    pub is_last: bool,
    pub worked: Duration,
    pub answers: Answers,
    /// The solutions that sat these cases out, and what each solution took of the time.
    pub resting: Vec<usize>,
    pub spent: Vec<Duration>,
}

pub(super) struct Worker<'w> {
    queue: &'w Queue,
    cursor: Box<dyn Cursor + 'w>,
    screener: Screener<'w>,
    hash: HashKind,
    /// `None` if repeats are run like any other case.
    seen: Option<&'w Seen>,
    pending: Pending,
    /// Cases that have been drawn, one for each of the next indices, and whether more can follow.
    batch: Vec<Slot>,
    is_dry: bool,
    chunk: ChunkResult,
}

impl<'w> Worker<'w> {
    pub fn new(
        task: &'w Task,
        source: &'w dyn CaseSource,
        queue: &'w Queue,
        hash: HashKind,
        seen: &'w Seen,
    ) -> Self {
        Self {
            queue,
            cursor: source.cursor(Pace::Fast),
            screener: Screener::new(task, source.traits(), queue.cancel.clone()),
            hash,
            seen: source.traits().is_sampled.then_some(seen),
            pending: Pending::default(),
            batch: Vec::new(),
            is_dry: false,
            chunk: ChunkResult::default(),
        }
    }

    pub fn work(mut self, results: &Sender<ChunkResult>) {
        let on_panic = StopGuard(self.queue);
        let mut len = 1;
        while let Some(indices) = self.queue.claim(len) {
            let claimed = indices.end - indices.start;
            self.pending.forget_before(self.queue.policy().committed);
            let Some(worked) = self.run_chunk(indices, results) else { break };
            let fitting = claimed as f64 * CHUNK_TIME.div_duration_f64(worked);
            len = (fitting as u64).clamp(len / 2, len * 2).clamp(1, LONGEST_CHUNK);
        }
        mem::forget(on_panic);
    }

    /// Gives the time that it took, or `None` if the worker must end.
    fn run_chunk(
        &mut self,
        indices: Range<u64>,
        results: &Sender<ChunkResult>,
    ) -> Option<Duration> {
        let (mut worked, mut since) = (Duration::ZERO, Instant::now());
        self.chunk.start = indices.start;
        loop {
            let next = self.step(indices.end).unwrap_or_else(|error| {
                self.chunk.error = Some(error);
                Next::Stop
            });
            let left = indices.end - self.next_index();
            if next == Next::GoOn && left > 0 && since.elapsed() < 4 * CHUNK_TIME {
                continue;
            }
            if next != Next::Stop && self.queue.policy().is_paused {
                // There is no time for the rest of a chunk that has turned out slow.
                let unrun = CaseResult { fate: Fate::Thinned, ..CaseResult::default() };
                self.chunk.results.extend(std::iter::repeat_n(unrun, left as usize));
                self.batch.clear();
            }
            let start = self.next_index();
            let mut chunk =
                mem::replace(&mut self.chunk, ChunkResult { start, ..Default::default() });
            chunk.worked = since.elapsed();
            worked += chunk.worked;
            results.send(chunk).ok().filter(|()| next != Next::Stop)?;
            if next == Next::Wait {
                self.queue.wait_for_commit(start);
            }
            if start == indices.end {
                return Some(worked);
            }
            since = Instant::now();
        }
    }

    /// Moves some cases from the batch to the chunk's results, drawing more if there are none.
    fn step(&mut self, end: u64) -> Result<Next> {
        let policy = self.queue.policy();
        let gate = &policy.gate;
        if self.batch.is_empty() && !self.is_dry && !self.queue.cancel.is_due() {
            self.draw(end, gate)?;
        }
        if self.batch.is_empty() || self.queue.cancel.is_due() {
            self.chunk.is_last = self.is_dry && self.batch.is_empty();
            return Ok(Next::Stop);
        }
        for Slot { case, result, .. } in &mut self.batch {
            if gate.too_costly.contains(&result.hash) {
                result.fate = Fate::Skipped;
            } else if result.fate == Fate::Compared {
                result.fate = gate.bars(result.cell, case.is_probe()).unwrap_or(Fate::Compared);
            }
        }
        if self.chunk.results.is_empty() {
            self.chunk.resting.clone_from(&policy.resting);
        }
        let mut open = policy.open.clone();
        self.chunk.resting.iter().for_each(|&solution| open[solution] = false);
        let rules = Rules {
            ignored: &policy.ignored,
            patience: policy.patience,
            ..gate.rules(&open, policy.keep_going)
        };
        let Screening { reach, next, anomalies, answers, spent } =
            self.screener.screen(&mut self.batch, rules)?;
        let (base, chunk) = (self.chunk.results.len(), &mut self.chunk);
        chunk.anomalies.extend(anomalies.into_iter().map(|(at, anomaly)| (base + at, anomaly)));
        chunk.results.extend(self.batch.drain(..reach).map(|slot| slot.result));
        chunk.answers.extend(&answers);
        chunk.spent.resize(spent.len(), Duration::ZERO);
        chunk.spent.iter_mut().zip(spent).for_each(|(sum, spent)| *sum += spent);
        Ok(next)
    }

    fn draw(&mut self, end: u64, gate: &Gate) -> Result<()> {
        let start = self.next_index();
        let is_wanted = |cell, is_probe| gate.wants_any_like(cell, is_probe);
        for drawn in self.cursor.draw(
            start..end.min(start + LONGEST_BATCH),
            &is_wanted,
            &self.queue.cancel,
        )? {
            match drawn {
                Drawn::Case(case) => self.batch.push(Slot::new(self.hash.of(&case.input), case)),
                Drawn::Unwanted(cell) if gate.is_closed(cell) => {
                    self.batch.push(Slot::empty(Fate::Skipped))
                }
                Drawn::Unwanted(_) => self.batch.push(Slot::empty(Fate::Thinned)),
                Drawn::NotYet => self.batch.push(Slot::empty(Fate::Blank)),
                Drawn::Gap(_) => self.batch.push(Slot::empty(Fate::Skipped)),
                Drawn::End => self.is_dry = true,
            }
        }
        if let Some(seen) = self.seen {
            seen.fetch(self.batch.iter().map(|slot| slot.result.hash));
            seen.mark(self.batch.iter_mut().map(|slot| &mut slot.result), start, &mut self.pending);
        }
        Ok(())
    }

    /// The index of the batch's first slot.
    fn next_index(&self) -> u64 {
        self.chunk.start + self.chunk.results.len() as u64
    }
}
