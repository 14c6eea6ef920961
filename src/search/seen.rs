//! The inputs that have been run, by their hashes, so that none is run twice.

use std::hint::black_box;
use std::iter::repeat_with;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use crate::cases::{CaseResult, Fate};

/// The tables that a search moves through. The last takes 16 MiB.
const LENGTHS: [usize; 4] = [1 << 12, 1 << 15, 1 << 18, 1 << 21];
/// As many as the last table takes. By then the inputs that are likely to recur are among them.
const MOST: usize = room_in(LENGTHS[LENGTHS.len() - 1]);
/// The workers are never further ahead than this.
pub(super) const MOST_AHEAD: usize = 1 << 19;
const EMPTY: u64 = 0;

/// Only the coordinator adds to it, in index order, so what counts as a repeat depends on no timing.
///
/// Nearly every look-up misses the processor's cache. Without locks, and with one place to look
/// for each hash, the misses of a batch can overlap.
pub(super) struct Seen {
    tables: [OnceLock<Table>; LENGTHS.len()],
    len: AtomicUsize,
}

/// Each hash is in the first place from its own on that was empty.
struct Table(Box<[AtomicU64]>);

/// One worker's inputs that the coordinator has not yet dealt with, with their indices.
#[derive(Default)]
pub(super) struct Pending(FxHashMap<u64, u64>);

const fn room_in(length: usize) -> usize {
    length / 4 * 3
}

impl Seen {
    pub fn new(hashes: impl Iterator<Item = u64>) -> Self {
        let seen = Self { tables: Default::default(), len: AtomicUsize::new(0) };
        hashes.for_each(|hash| _ = seen.add(hash));
        seen
    }

    pub fn has(&self, hash: u64) -> bool {
        self.table().is_some_and(|table| table.has(hash))
    }

    /// Says whether it is new, and there was room for it.
    pub fn add(&self, hash: u64) -> bool {
        let len = self.len.load(Relaxed);
        let Some(nth) = LENGTHS.iter().position(|&it| len < room_in(it)) else { return false };
        let is_new = self.tables[nth].get_or_init(|| self.grown(LENGTHS[nth])).add(hash);
        self.len.store(len + usize::from(is_new), Relaxed);
        is_new
    }

    pub fn is_full(&self) -> bool {
        self.len.load(Relaxed) == MOST
    }

    /// Brings the places of some hashes into the cache.
    pub fn fetch(&self, hashes: impl Iterator<Item = u64>) {
        if let Some(table) = self.table() {
            black_box(hashes.fold(0, |all, hash| all | table.at(hash).load(Relaxed)));
        }
    }

    /// Marks the repeats among the cases of the indices from `first` on.
    pub fn mark<'r>(
        &self,
        results: impl Iterator<Item = &'r mut CaseResult>,
        first: u64,
        pending: &mut Pending,
    ) {
        // An input that is pending must get into the set, or its repeat would be left out for no reason.
        let has_room = self.len.load(Relaxed) + MOST_AHEAD < MOST;
        for (index, result) in (first..).zip(results).filter(|(_, it)| it.fate == Fate::Compared) {
            if self.has(result.hash)
                || (has_room && *pending.0.entry(result.hash).or_insert(index) < index)
            {
                result.fate = Fate::Repeat;
            }
        }
    }

    fn table(&self) -> Option<&Table> {
        self.tables.iter().rev().find_map(OnceLock::get)
    }

    fn grown(&self, length: usize) -> Table {
        let grown = Table(repeat_with(|| AtomicU64::new(EMPTY)).take(length).collect());
        let places = self.table().into_iter().flat_map(|table| &table.0);
        places
            .map(|it| it.load(Relaxed))
            .filter(|&it| it != EMPTY)
            .for_each(|it| _ = grown.add(it));
        grown
    }
}

impl Table {
    fn has(&self, hash: u64) -> bool {
        self.find(hash).1
    }

    fn add(&self, hash: u64) -> bool {
        let (place, is_there) = self.find(hash);
        place.store(hash.max(EMPTY + 1), Relaxed);
        !is_there
    }

    /// Where the hash is or belongs, and whether it is there.
    fn find(&self, hash: u64) -> (&AtomicU64, bool) {
        let hash = hash.max(EMPTY + 1);
        let mut place = hash;
        loop {
            match self.at(place).load(Relaxed) {
                EMPTY => return (self.at(place), false),
                other if other == hash => return (self.at(place), true),
                _ => place = place.wrapping_add(1),
            }
        }
    }

    /// By the low bits, since a resumed run's sample of hashes is chosen by the high ones.
    fn at(&self, place: u64) -> &AtomicU64 {
        &self.0[place as usize & (self.0.len() - 1)]
    }
}

impl Pending {
    pub fn forget_before(&mut self, committed: u64) {
        self.0.retain(|_, &mut index| index >= committed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::scramble;

    #[test]
    fn it_keeps_every_hash_as_it_grows_and_takes_no_more_once_it_is_full() {
        let seen = Seen::new([0, u64::MAX, u64::MAX - (1 << 40)].into_iter());
        let mut hashes = (0..).map(scramble);
        assert!(hashes.by_ref().take(MOST - 3).all(|hash| seen.add(hash)));
        assert!(hashes.take(100).all(|hash| !seen.add(hash) && !seen.has(hash)));
        assert!((0..5000).map(scramble).chain([0, u64::MAX]).all(|hash| seen.has(hash)));
    }
}
