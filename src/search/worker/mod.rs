//! A worker: takes chunks of indices, draws their cases and judges them on the fast paths.

mod draw;
mod judge;
mod recheck;

use std::mem;
use std::ops::Range;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::cases::{CaseMaker, Seeds};
use super::piece::{Piece, Record};
use super::queue::{Chunk, Queue, StopGuard};
use crate::judge::{Bench, Origin};
use crate::task::Task;

/// Long enough to hide the cost of handing a chunk over, and short enough to react in.
const CHUNK_TIME: Duration = Duration::from_millis(15);
const LONGEST_CHUNK: u64 = 1 << 14;

/// Cases that have been drawn, one for each index.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    slots: Vec<Slot>,
    /// Why the index after the last slot cannot be run.
    error: Option<anyhow::Error>,
}

struct Slot {
    span: Range<usize>,
    record: Record,
}

/// What to do after some cases have been judged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Then {
    GoOn,
    /// The coordinator may close a cell or a solution, so further work could be wasted.
    Wait,
    Stop,
}

pub(super) struct Worker<'w, 't> {
    task: &'t Task,
    /// `None` for `--exhaustive`.
    seeds: Option<&'w Seeds>,
    keep_going: bool,
    queue: &'w Queue<'t>,
    maker: CaseMaker<'t>,
    fast: Bench<'t>,
    fresh: Bench<'t>,
    piece: Piece,
    started: Instant,
    rechecking: Duration,
}

impl<'w, 't> Worker<'w, 't> {
    pub fn new(
        task: &'t Task,
        seeds: Option<&'w Seeds>,
        keep_going: bool,
        queue: &'w Queue<'t>,
    ) -> Self {
        Self {
            task,
            seeds,
            keep_going,
            queue,
            maker: CaseMaker::fast(task),
            fast: Bench::fast(task),
            fresh: Bench::fresh(task),
            piece: Piece::default(),
            started: Instant::now(),
            rechecking: Duration::ZERO,
        }
    }

    pub fn work(mut self, results: &Sender<Piece>) {
        let on_panic = StopGuard(self.queue);
        let (mut len, mut batch) = (1, Batch::default());
        while let Some(chunk) = self.queue.claim(len) {
            let Some(worked) = self.run_chunk(&chunk, &mut batch, results) else { break };
            let fitting = len as f64 * CHUNK_TIME.div_duration_f64(worked);
            len = (fitting as u64).clamp(len / 2, len * 2).clamp(1, LONGEST_CHUNK);
        }
        mem::forget(on_panic);
    }

    /// Gives the time that it took, or `None` if the worker must end.
    fn run_chunk(
        &mut self,
        chunk: &Chunk,
        batch: &mut Batch,
        results: &Sender<Piece>,
    ) -> Option<Duration> {
        let (mut worked, mut since) = (Duration::ZERO, Instant::now());
        self.piece.start = chunk.indices.start;
        batch.slots.clear();
        loop {
            let then = self.step(chunk, batch).unwrap_or_else(|error| {
                self.piece.error = Some(error);
                Then::Stop
            });
            let next = self.next_index();
            let is_last = next == chunk.indices.end;
            if then == Then::GoOn && !is_last && since.elapsed() < 4 * CHUNK_TIME {
                continue;
            }
            let mut piece =
                mem::replace(&mut self.piece, Piece { start: next, ..Piece::default() });
            piece.worked = since.elapsed();
            worked += piece.worked;
            results.send(piece).ok().filter(|()| then != Then::Stop)?;
            if then == Then::Wait {
                self.queue.wait_for_commit(next);
            }
            if is_last {
                return Some(worked);
            }
            since = Instant::now();
        }
    }

    /// Moves some cases from the batch to the piece, drawing more if there are none.
    fn step(&mut self, chunk: &Chunk, batch: &mut Batch) -> Result<Then> {
        let orders = self.queue.orders();
        if batch.slots.is_empty() && batch.error.is_none() && !self.queue.cancel.is_due() {
            batch.bytes.clear();
            self.draw(chunk, &orders.gate, batch)?;
        }
        if batch.slots.is_empty() || self.queue.cancel.is_due() {
            return batch.error.take().map_or(Ok(Then::Stop), Err);
        }
        let (done, then) = self.judge(batch, &orders)?;
        self.piece.records.extend(batch.slots.drain(..done).map(|slot| slot.record));
        Ok(then)
    }

    /// The index of the batch's first slot.
    fn next_index(&self) -> u64 {
        self.piece.start + self.piece.records.len() as u64
    }

    fn origin(&self, slot: usize) -> Origin {
        let index = self.next_index() + slot as u64;
        self.seeds.map_or(Origin::Enumerated(index), |seeds| Origin::Seed(seeds.at(index)))
    }
}
