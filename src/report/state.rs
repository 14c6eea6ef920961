//! All that a run must remember to be resumed or merged.

use serde::{Deserialize, Serialize};

use super::{FORMAT, Report};
use crate::search::{Distinct, Frontier};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RunState {
    pub format: u32,
    /// Tells this run's corpus entries from any other's. Resuming keeps it.
    pub id: String,
    pub finished: bool,
    pub report: Report,
    /// One for each of the report's tasks.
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
}

impl RunState {
    pub fn new(report: Report) -> Self {
        Self {
            format: FORMAT,
            id: format!("{:08x}", rand::random::<u32>()),
            finished: false,
            positions: vec![Position::default(); report.tasks.len()],
            report,
            printed: Vec::new(),
            merged: Vec::new(),
        }
    }
}
