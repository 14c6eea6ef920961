//! All that a run must remember to be resumed or merged.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Distinct;
use crate::cases::Cell;
use crate::log::{FORMAT, RunLog};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RunState {
    pub format: u32,
    /// Tells this run's corpus entries from any other's. Resuming keeps it.
    pub id: String,
    pub finished: bool,
    #[serde(rename = "report")]
    pub log: RunLog,
    /// One for each of the log's tasks.
    pub positions: Vec<Position>,
    /// Input files that the user has been shown, which therefore stay.
    pub printed: Vec<String>,
    /// For `merge`: the runs that were joined, so that a later merge counts none of them twice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub merged: Vec<RunState>,
}

/// How far the search of one task has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Position {
    pub next_index: u64,
    pub distinct: Distinct,
    pub frontier: Frontier,
    /// An input has been skipped that may have been valid.
    pub has_gaps: bool,
    /// How much of the task's time does not count against `--time`.
    #[serde(default)]
    pub overtime: Duration,
    /// If not, `next_index` is of a search that drew a spec's cases by the first generator.
    #[serde(default)]
    pub is_learning: bool,
    /// How many of the spec's listed inputs in a row have been run.
    #[serde(default)]
    pub listed: u64,
    /// The short passes that have been made.
    #[serde(default)]
    pub has_tried_limits: bool,
    #[serde(default)]
    pub has_sanitized: bool,
    /// The oracle has declined an input.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_declined: bool,
}

/// What a resumed run need not learn of the oracle again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Frontier {
    /// Its least time.
    pub least: Option<Duration>,
    /// With all cells that are at least as large in both ways.
    pub closed: Vec<Cell>,
    /// With the larger values of their own size only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub closed_in_size: Vec<Cell>,
    /// The index of the case that closed each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub closers: Vec<(Cell, u64)>,
}

impl RunState {
    pub fn new(log: RunLog) -> Self {
        Self {
            format: FORMAT,
            id: format!("{:08x}", fastrand::u32(..)),
            finished: false,
            positions: vec![Position::default(); log.tasks.len()],
            log,
            printed: Vec::new(),
            merged: Vec::new(),
        }
    }
}
