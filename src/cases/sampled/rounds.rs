//! Feedback comes in rounds whose lengths are fixed beforehand, so that no case depends on how far
//! the workers have run ahead. A round draws on all results up to the end of the last but one.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::pool::{Keeper, Pool};
use super::wheel::Strand;
use crate::cases::{CaseResult, Fate};
use crate::spec::Values;
use crate::sync::lock;

/// A slow task needs short rounds to learn at all, and many workers need long ones to be busy.
const LENGTHS: (u64, u64) = (128, 1 << 18);
const GROWTH: u64 = 24;

#[derive(Clone)]
pub(super) struct Round {
    indices: Range<u64>,
    pool: Arc<Pool>,
}

/// The round whose results are coming in, and the next.
#[derive(Clone)]
pub(super) struct OpenRounds([Round; 2]);

pub(super) struct Rounds {
    first_index: u64,
    /// The workers read this copy, and so never wait for the learning.
    open: Mutex<OpenRounds>,
    learning: Mutex<(Keeper, OpenRounds)>,
}

impl OpenRounds {
    pub fn pool_at(&self, index: u64) -> Option<&Pool> {
        self.0.iter().find(|round| round.indices.contains(&index)).map(|round| &*round.pool)
    }
}

impl Rounds {
    /// A resumed run begins again with the samples alone.
    pub fn new(first_index: u64, samples: impl Iterator<Item = Values>) -> Self {
        let mut keeper = Keeper::new(samples);
        let pool = Arc::new(keeper.pool(|_| None));
        let open = OpenRounds([0, 1].map(|nth| {
            let start = first_index + nth * LENGTHS.0;
            Round { indices: start..start + LENGTHS.0, pool: Arc::clone(&pool) }
        }));
        Self { first_index, open: Mutex::new(open.clone()), learning: Mutex::new((keeper, open)) }
    }

    pub fn open(&self) -> OpenRounds {
        lock(&self.open).clone()
    }

    pub fn horizon(&self) -> u64 {
        lock(&self.open).0[1].indices.end
    }

    /// With a `class`, which is a strand and a size, the result counts towards the novelty of that.
    /// At a round's end, `remaker` gives the means to make its cases again.
    pub fn learn<R: FnMut(u64, &Pool) -> Option<Values>>(
        &self,
        index: u64,
        result: &CaseResult,
        class: Option<(Strand, u64)>,
        remaker: impl FnOnce() -> R,
    ) {
        let (keeper, open) = &mut *lock(&self.learning);
        let [current, next] = &open.0;
        if result.fate == Fate::Compared {
            keeper.note(index, result);
        }
        if let (Some((strand, size)), Fate::Compared | Fate::Repeat) = (class, result.fate) {
            keeper.novelty.note(strand, size, result.fate == Fate::Compared);
        }
        if index + 1 == current.indices.end {
            let mut remake = remaker();
            let pool = Arc::new(keeper.pool(|index| remake(index, &current.pool)));
            let start = next.indices.end;
            let length = ((start - self.first_index) / GROWTH).clamp(LENGTHS.0, LENGTHS.1);
            *open = OpenRounds([next.clone(), Round { indices: start..start + length, pool }]);
            *lock(&self.open) = open.clone();
        }
    }
}
