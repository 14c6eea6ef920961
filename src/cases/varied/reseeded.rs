//! A package's generator calls with new seeds. They are mostly slow, so they have a share of the time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::sized;
use crate::cases::recorded::printed;
use crate::cases::{Case, Cell, IsWanted};
use crate::digest::quick_hash;
use crate::program::Cancel;
use crate::spec::anatomy::RandomStream;
use crate::task::Task;

/// Beside other sources, the generators run for one part in this many of the time. The ladder limits
/// the time for judging.
const SHARE: u32 = 20;
/// Only a search that has gone on so long waits for a compiler.
const BEFORE_BUILDING: Duration = Duration::from_secs(30);
/// A call is given up that has failed, or repeated itself, so many times in a row.
const MOST_MISSES: u32 = 4;

pub(super) struct Reseeded<'t> {
    task: &'t Task,
    share: u32,
    started: Instant,
    /// One worker at a time runs them.
    account: Mutex<Account>,
}

#[derive(Default)]
struct Account {
    spent: Duration,
    calls: Vec<Record>,
    /// A call that has not run yet is taken to be like the last that has.
    latest: Cell,
}

#[derive(Clone, Default)]
struct Record {
    time: Duration,
    /// The cell and the hash of its last case.
    last: Option<(Cell, u64)>,
    misses: u32,
}

impl<'t> Reseeded<'t> {
    pub fn new(task: &'t Task, is_alone: bool) -> Self {
        let account =
            Account { calls: vec![Record::default(); task.recorded.len()], ..Account::default() };
        let share = if is_alone { 1 } else { SHARE };
        Self { task, share, started: Instant::now(), account: Mutex::new(account) }
    }

    pub fn has_given_up(&self) -> bool {
        self.account.try_lock().is_ok_and(|it| it.calls.iter().all(|it| it.misses == MOST_MISSES))
    }

    /// Of the call that has had least time, so that the quick ones run most often.
    pub fn case(
        &self,
        draw: &mut RandomStream,
        is_wanted: IsWanted,
        cancel: &Cancel,
    ) -> Option<Case> {
        let Account { spent, calls, latest } = &mut *self.account.try_lock().ok()?;
        let credit = self.started.elapsed().checked_sub(*spent * self.share)?;
        let may_build = self.share == 1 || credit > BEFORE_BUILDING;
        let (call, record) = (self.task.recorded.iter().zip(calls))
            .filter(|(call, record)| {
                record.misses < MOST_MISSES && (may_build || call.generator.is_built())
            })
            .filter(|(_, record)| is_wanted(record.last.map_or(*latest, |last| last.0), false))
            .min_by_key(|(_, record)| record.time)?;
        let started = Instant::now();
        // A generator need not expect any seed but its own, so its failure is no fault.
        let case = printed(self.task, &call.with_seed(draw.below(1 << 31) as u64), cancel);
        let case = case.ok().flatten().map(sized);
        *spent += started.elapsed();
        record.time += started.elapsed();
        let made = case.as_ref().map(|case| (case.cell, quick_hash(&case.input)));
        record.misses = if made.is_none() || made == record.last { record.misses + 1 } else { 0 };
        record.last = made.or(record.last);
        case.inspect(|case| *latest = case.cell)
    }
}
