//! The inputs that have been run, by their hashes, so that none is run twice.

use std::sync::{PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cases::{CaseResult, Fate};

/// As many as fit in 18 MiB. By then the inputs that are likely to recur are among them.
const MOST: usize = 7 << 18;
/// The workers are never further ahead than this.
pub(super) const MOST_AHEAD: usize = 1 << 19;

/// Only the coordinator adds to it, in index order, so what counts as a repeat depends on no timing.
pub(super) struct Seen(RwLock<FxHashSet<u64>>);

/// One worker's inputs that the coordinator has not yet dealt with, with their indices.
#[derive(Default)]
pub(super) struct Pending(FxHashMap<u64, u64>);

impl Seen {
    pub fn new(hashes: impl Iterator<Item = u64>) -> Self {
        Self(RwLock::new(hashes.collect()))
    }

    pub fn has(&self, hash: u64) -> bool {
        self.0.read().unwrap_or_else(PoisonError::into_inner).contains(&hash)
    }

    /// Says whether there was room for it.
    pub fn add(&self, hash: u64) -> bool {
        let mut hashes = self.0.write().unwrap_or_else(PoisonError::into_inner);
        hashes.len() < MOST && hashes.insert(hash)
    }

    /// Marks the repeats among the cases of the indices from `first` on.
    pub fn mark<'r>(
        &self,
        results: impl Iterator<Item = &'r mut CaseResult>,
        first: u64,
        pending: &mut Pending,
    ) {
        let hashes = self.0.read().unwrap_or_else(PoisonError::into_inner);
        // An input that is pending must get into the set, or its repeat would be left out for no reason.
        let has_room = hashes.len() + MOST_AHEAD < MOST;
        for (index, result) in (first..).zip(results).filter(|(_, it)| it.fate == Fate::Compared) {
            if hashes.contains(&result.hash)
                || (has_room && *pending.0.entry(result.hash).or_insert(index) < index)
            {
                result.fate = Fate::Repeat;
            }
        }
    }
}

impl Pending {
    pub fn forget_before(&mut self, committed: u64) {
        self.0.retain(|_, &mut index| index >= committed);
    }
}
