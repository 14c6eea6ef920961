//! What a worker hands to the coordinator.

use std::time::Duration;

use super::ladder::Cell;
use crate::judge::{Attempt, Origin};
use crate::program::ExecutionMode;

/// The results of consecutive indices.
#[derive(Default)]
pub(super) struct Piece {
    pub start: u64,
    pub records: Vec<Record>,
    /// In the order of their records.
    pub sightings: Vec<Sighting>,
    /// Why the index after the last record could not be run.
    pub error: Option<anyhow::Error>,
    pub warning: Option<String>,
    pub worked: Duration,
    pub oracle_least: Option<Duration>,
    /// The oracle printed something.
    pub oracle_spoke: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    pub outcome: Outcome,
    pub cell: Cell,
    /// The oracle was slow on it, twice.
    pub is_slow: bool,
    pub size: u64,
    pub hash: u64,
    pub nanos: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Outcome {
    #[default]
    Compared,
    /// It was run, and was too much for the oracle or for a sanitized solution.
    Beyond,
    /// Its cell is closed, or its seed gave no input.
    Skipped,
    /// The validator or `--where` leaves it out.
    Refused,
    /// Its cell is costly, and has had its share of the time.
    Thinned,
}

/// Something wrong with the case of one record.
pub(super) struct Sighting {
    pub record: usize,
    pub what: Sight,
}

pub(super) enum Sight {
    Suspect(Box<Suspect>),
    /// The set-up is at fault, unless the case turns out to lie beyond the oracle.
    Fault(anyhow::Error),
}

/// A failure that has yet to be confirmed.
pub(super) struct Suspect {
    pub solution: usize,
    pub origin: Origin,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub attempt: Attempt,
    pub ways: FastWays,
}

/// The fast paths that were in use; `None` for a program that had none.
#[derive(Clone, Copy, Default)]
pub(super) struct FastWays {
    pub solution: Option<ExecutionMode>,
    pub oracle: Option<ExecutionMode>,
    pub checker: Option<ExecutionMode>,
}
