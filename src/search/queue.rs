//! Hands out ranges of indices, and keeps the workers near the coordinator.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::gate::Gate;
use crate::program::Cancel;
use crate::sync::lock;
use crate::task::Verdicts;

/// How many chunks each worker may be ahead.
const LOOK_AHEAD: usize = 8;

/// What the coordinator has decided so far.
pub(super) struct WorkerPolicy {
    pub gate: Gate,
    /// The solutions that are still being tested.
    pub open: Vec<bool>,
    /// Those of them that have had their share of the time for now.
    pub resting: Vec<usize>,
    pub ignored: Vec<Verdicts>,
    pub patience: Duration,
    pub keep_going: bool,
    /// The time is up, though the coordinator may yet grant more.
    pub is_paused: bool,
    /// Every earlier index has been counted.
    pub committed: u64,
    /// How many indices may be run from there on.
    pub wanted: u64,
}

pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    jobs: usize,
    stopped: Arc<AtomicBool>,
    /// Due once the search is stopped or interrupted. The end of its time stops no execution.
    pub cancel: Cancel,
}

struct State {
    policy: Arc<WorkerPolicy>,
    next: u64,
    /// Where each chunk that is not yet committed ends.
    chunk_ends: VecDeque<u64>,
}

impl Queue {
    pub fn new(policy: WorkerPolicy, jobs: usize, mut cancel: Cancel) -> Self {
        let stopped = Arc::default();
        cancel.flags.push(Arc::clone(&stopped));
        let next = policy.committed;
        Self {
            state: Mutex::new(State {
                policy: Arc::new(policy),
                next,
                chunk_ends: VecDeque::new(),
            }),
            changed: Condvar::new(),
            jobs,
            stopped,
            cancel,
        }
    }

    pub fn policy(&self) -> Arc<WorkerPolicy> {
        Arc::clone(&lock(&self.state).policy)
    }

    pub fn publish(&self, policy: WorkerPolicy) {
        let mut state = lock(&self.state);
        state.chunk_ends.retain(|&end| end > policy.committed);
        state.policy = Arc::new(policy);
        self.changed.notify_all();
    }

    pub fn stop(&self) {
        // Under the lock, so that no worker checks the flag and then misses the wake-up.
        let _state = lock(&self.state);
        self.stopped.store(true, Ordering::Relaxed);
        self.changed.notify_all();
    }

    /// Up to `len` indices, once there is room for them; `None` when the worker should end.
    pub fn claim(&self, len: u64) -> Option<Range<u64>> {
        let room = |state: &State| {
            (state.policy.committed + state.policy.wanted).saturating_sub(state.next)
        };
        let mut state = self.wait(|state| {
            !state.policy.is_paused
                && state.chunk_ends.len() < self.jobs * LOOK_AHEAD
                && room(state) > 0
        })?;
        // Where little is wanted, every worker should have some of it.
        let share = state.policy.wanted.div_ceil(2 * self.jobs as u64 - 1);
        let (start, end) = (state.next, state.next + len.min(share).min(room(&state)));
        state.next = end;
        state.chunk_ends.push_back(end);
        Some(start..end)
    }

    /// Whether it is paused, and all that it handed out has been committed.
    pub fn is_drained(&self) -> bool {
        let state = lock(&self.state);
        state.policy.is_paused && state.chunk_ends.is_empty()
    }

    /// Waits until the coordinator has dealt with every index before `end`.
    pub fn wait_for_commit(&self, end: u64) {
        self.wait(|state| state.policy.committed >= end);
    }

    fn wait(&self, is_ready: impl Fn(&State) -> bool) -> Option<MutexGuard<'_, State>> {
        let must_wait = |state: &mut State| !is_ready(state) && !self.cancel.is_due();
        let state = self.changed.wait_while(lock(&self.state), must_wait);
        Some(state.unwrap_or_else(PoisonError::into_inner)).filter(|_| !self.cancel.is_due())
    }
}

/// Stops the search when it is dropped, so that an error or a panic leaves nobody waiting.
pub(super) struct StopGuard<'q>(pub &'q Queue);

impl Drop for StopGuard<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}
