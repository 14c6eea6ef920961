//! What a typed test tells of itself, beside whether it holds.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::log::RunLog;
use crate::program::Execution;
use crate::sync::lock;
use crate::text::{Grouped, count};

const FILE: &str = "notes";
/// Fewer cases than this may all be empty by chance.
const CASES_BEFORE_IDLENESS_IS_ODD: u64 = 20;
/// Assumptions may refuse so many values for each that they let through, or for each distinct case.
const MOST_REFUSED: (u64, u64) = (3, 100);

/// How one case went, for its report.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    pub cause: Option<String>,
    pub expected: Option<String>,
    pub output: Option<String>,
    pub diff: Option<String>,
    /// The operations that have begun, and whether the last has yet to end.
    pub steps: Vec<String>,
    pub is_in_a_step: bool,
}

/// Where notes go as a case runs, so that they outlive a crash or a hang. A search keeps none.
#[derive(Clone, Default)]
pub(crate) struct Notebook(Option<Arc<Mutex<Notes>>>);

/// What may make a whole run's pass worth less.
#[derive(Default)]
pub(crate) struct Doubts {
    has_held_truly: AtomicBool,
    has_held_vacuously: AtomicBool,
    /// How many values the assumptions have refused, and how many not.
    assumed: [AtomicU64; 2],
    pub has_slow_model: AtomicBool,
    pub has_unfinished_model: AtomicBool,
}

impl Notes {
    pub fn of(execution: &Execution) -> Option<Self> {
        serde_json::from_slice(execution.collected.as_ref()?.get(FILE)?).ok()
    }
}

impl Notebook {
    pub(super) fn open() -> Self {
        Self(Some(Arc::default()))
    }

    /// `prepare` may run a user's `Debug`, which may hang, so it holds no lock.
    pub fn write<W: FnOnce(&mut Notes)>(&self, prepare: impl FnOnce() -> W) {
        if let Some(notes) = &self.0 {
            let write = prepare();
            write(&mut lock(notes));
        }
    }

    pub(super) fn attach_to(&self, execution: &mut Execution) {
        let json = self.0.as_ref().and_then(|notes| serde_json::to_vec(&*lock(notes)).ok());
        execution.collected = json.map(|json| [(FILE.to_owned(), json)].into());
    }
}

impl Doubts {
    pub(super) fn note(&self, held: super::Held) {
        let flag = match held {
            super::Held::Truly => &self.has_held_truly,
            super::Held::Vacuously => &self.has_held_vacuously,
        };
        // All workers read it, and a write for each case would slow them.
        if !flag.load(Relaxed) {
            flag.store(true, Relaxed);
        }
    }

    pub(super) fn count_assumption(&self, holds: bool) -> bool {
        self.assumed[usize::from(holds)].fetch_add(1, Relaxed);
        holds
    }

    pub fn warning(&self) -> Option<String> {
        let words = "the model did not finish a case, so nothing was compared on it";
        self.has_unfinished_model.load(Relaxed).then(|| words.to_owned())
    }

    /// Refuses a search that found no failure, if that shows nothing.
    pub fn check(&self, log: &RunLog) -> Result<()> {
        let (cases, distinct) = (log.cases(), log.total(|it| it.distinct));
        let [refused, taken] = self.assumed.each_ref().map(|it| it.load(Relaxed));
        ensure!(
            refused <= (taken * MOST_REFUSED.0).max(distinct * MOST_REFUSED.1)
                || log.complete == Some(true),
            "`assume` refused {} of {}, and left {}: make the cases fit by `limit`, `length` or `strategy`",
            Grouped(refused),
            count(refused + taken, "value"),
            count(distinct, "distinct case")
        );
        let is_idle = self.has_held_vacuously.load(Relaxed) && !self.has_held_truly.load(Relaxed);
        ensure!(
            !is_idle || cases < CASES_BEFORE_IDLENESS_IS_ODD,
            "nothing was tested in {}: on each, both functions panicked or no step was taken",
            count(cases, "case")
        );
        Ok(())
    }
}
