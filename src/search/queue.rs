//! Hands out ranges of indices, and keeps the workers near the coordinator.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::ladder::Gate;
use crate::program::Cancel;
use crate::spec::Enumerator;

/// How many chunks each worker may be ahead.
const LOOK_AHEAD: usize = 8;

/// What the coordinator has decided so far.
pub(super) struct Orders {
    pub gate: Gate,
    /// The solutions that are still being tested.
    pub open: Vec<bool>,
    /// Every earlier index has been counted.
    pub committed: u64,
    /// How many more cases are wanted.
    pub wanted: u64,
}

pub(super) struct Chunk {
    pub indices: Range<u64>,
    /// For `--exhaustive`.
    pub inputs: Vec<Vec<u8>>,
}

pub(super) struct Queue<'t> {
    state: Mutex<State>,
    changed: Condvar,
    /// A worker holds this while it claims, so that the inputs keep the order of the indices.
    listing: Option<Mutex<Listing<'t>>>,
    most_chunks: usize,
    stopped: Arc<AtomicBool>,
    /// Due once the search is stopped, interrupted or out of time.
    pub cancel: Cancel,
}

struct State {
    orders: Arc<Orders>,
    next: u64,
    /// Where each chunk that is not yet committed ends.
    chunk_ends: VecDeque<u64>,
}

struct Listing<'t> {
    inputs: Enumerator<'t>,
    taken: u64,
    is_done: bool,
}

impl<'t> Queue<'t> {
    pub fn new(
        orders: Orders,
        inputs: Option<Enumerator<'t>>,
        jobs: usize,
        mut cancel: Cancel,
    ) -> Self {
        let stopped = Arc::default();
        cancel.flags.push(Arc::clone(&stopped));
        let next = orders.committed;
        Self {
            state: Mutex::new(State {
                orders: Arc::new(orders),
                next,
                chunk_ends: VecDeque::new(),
            }),
            changed: Condvar::new(),
            listing: inputs.map(|inputs| Mutex::new(Listing { inputs, taken: 0, is_done: false })),
            most_chunks: jobs * LOOK_AHEAD,
            stopped,
            cancel,
        }
    }

    pub fn orders(&self) -> Arc<Orders> {
        Arc::clone(&lock(&self.state).orders)
    }

    pub fn publish(&self, orders: Orders) {
        let mut state = lock(&self.state);
        state.chunk_ends.retain(|&end| end > orders.committed);
        state.orders = Arc::new(orders);
        self.changed.notify_all();
    }

    pub fn stop(&self) {
        // Under the lock, so that no worker checks the flag and then misses the wake-up.
        let _state = lock(&self.state);
        self.stopped.store(true, Ordering::Relaxed);
        self.changed.notify_all();
    }

    /// Up to `len` indices, once there is room for them; `None` when the worker should end.
    pub fn claim(&self, len: u64) -> Option<Chunk> {
        let mut listing = self.listing.as_ref().map(lock);
        let room = |state: &State| {
            (state.orders.committed + state.orders.wanted).saturating_sub(state.next)
        };
        let mut state =
            self.wait(|state| state.chunk_ends.len() < self.most_chunks && room(state) > 0)?;
        let (start, mut len, mut inputs) = (state.next, len.min(room(&state)), Vec::new());
        if let Some(listing) = &mut listing {
            drop(state);
            inputs = listing.take(start..start + len, &self.cancel);
            len = inputs.len() as u64;
            state = lock(&self.state);
        }
        state.next += len;
        state.chunk_ends.push_back(start + len);
        (len > 0).then_some(Chunk { indices: start..start + len, inputs })
    }

    /// Waits until the coordinator has dealt with every index before `end`.
    pub fn wait_for_commit(&self, end: u64) {
        self.wait(|state| state.orders.committed >= end);
    }

    /// How many inputs `--exhaustive` has, once the last has been handed out.
    pub fn total(&self) -> Option<u64> {
        self.listing
            .as_ref()
            .map(lock)
            .filter(|listing| listing.is_done)
            .map(|listing| listing.taken)
    }

    fn wait(&self, is_ready: impl Fn(&State) -> bool) -> Option<MutexGuard<'_, State>> {
        let must_wait = |state: &mut State| !is_ready(state) && !self.cancel.is_due();
        let state = self.changed.wait_while(lock(&self.state), must_wait);
        Some(state.unwrap_or_else(PoisonError::into_inner)).filter(|_| !self.cancel.is_due())
    }
}

impl Listing<'_> {
    /// The inputs at these places; a resumed run passes over the earlier ones here.
    fn take(&mut self, places: Range<u64>, cancel: &Cancel) -> Vec<Vec<u8>> {
        let mut inputs = Vec::new();
        while self.taken < places.end && !self.is_done {
            match self.inputs.next() {
                None => self.is_done = true,
                Some(Some(input)) if self.taken >= places.start => {
                    self.taken += 1;
                    inputs.push(input);
                }
                Some(_) if cancel.is_due() => break,
                Some(passed) => self.taken += u64::from(passed.is_some()),
            }
        }
        inputs
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops the search when it is dropped, so that an error or a panic leaves nobody waiting.
pub(super) struct StopGuard<'q, 't>(pub &'q Queue<'t>);

impl Drop for StopGuard<'_, '_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}
