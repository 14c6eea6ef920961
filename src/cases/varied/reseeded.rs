//! A package's generator calls with new seeds. They are mostly slow, so they have a share of the time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::sized;
use crate::cases::recorded::printed;
use crate::cases::{Case, Cell, IsWanted};
use crate::program::Cancel;
use crate::spec::anatomy::RandomStream;
use crate::task::Task;

/// The generators run for one part in this many of the time. The ladder limits the time for judging.
const SHARE: u32 = 20;
/// Only a search that has gone on so long waits for a compiler.
const BEFORE_BUILDING: Duration = Duration::from_secs(30);

pub(super) struct Reseeded<'t> {
    task: &'t Task,
    started: Instant,
    /// One worker at a time runs them.
    account: Mutex<Account>,
}

struct Account {
    spent: Duration,
    /// For each call, its time so far and the cell of its last case.
    calls: Vec<(Duration, Option<Cell>)>,
    /// A call that has not run yet is taken to be like the last that has.
    latest: Cell,
}

impl<'t> Reseeded<'t> {
    pub fn new(task: &'t Task) -> Self {
        let account = Account {
            spent: Duration::ZERO,
            calls: vec![Default::default(); task.recorded.len()],
            latest: Cell::default(),
        };
        Self { task, started: Instant::now(), account: Mutex::new(account) }
    }

    /// Of the call that has had least time, so that the quick ones run most often.
    pub fn case(
        &self,
        draw: &mut RandomStream,
        is_wanted: IsWanted,
        cancel: &Cancel,
    ) -> Option<Case> {
        let Account { spent, calls, latest } = &mut *self.account.try_lock().ok()?;
        let credit = self.started.elapsed().checked_sub(*spent * SHARE)?;
        let (call, (time, cell)) = (self.task.recorded.iter().zip(calls))
            .filter(|(call, _)| call.generator.is_built() || credit > BEFORE_BUILDING)
            .filter(|(_, (_, cell))| is_wanted(cell.unwrap_or(*latest), false))
            .min_by_key(|(_, (time, _))| *time)?;
        let started = Instant::now();
        // A generator need not expect any seed but its own, so its failure is no fault.
        let case = printed(self.task, &call.with_seed(draw.below(1 << 31) as u64), cancel);
        let case = case.ok().flatten().map(sized);
        *spent += started.elapsed();
        *time += started.elapsed() * if case.is_some() { 1 } else { SHARE };
        case.inspect(|case| (*cell, *latest) = (Some(case.cell), case.cell))
    }
}
