//! How a run is to go, whatever its tasks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crate::program::Cancel;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// With none, that of the run being resumed, or else a random one.
    pub seed: Option<u64>,
    pub shard: Option<u64>,
    /// For each task.
    pub cases: Option<u64>,
    /// A search goes on past its time until it has compared so many.
    pub least_cases: u64,
    /// For all tasks together.
    pub time: Option<Duration>,
    pub exhaustive: bool,
    pub jobs: usize,
    pub keep_going: bool,
    /// With none, failures are not shrunk.
    pub shrink_time: Option<Duration>,
    /// Run a C or C++ solution under the sanitizers: for a short pass, and after a failure.
    pub diagnose: bool,
    /// Raise it to stop the run, with everything saved.
    pub interrupt: Arc<AtomicBool>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            seed: None,
            shard: None,
            cases: None,
            least_cases: 0,
            time: Some(DEFAULT_TIME),
            exhaustive: false,
            jobs: thread::available_parallelism().map_or(1, usize::from),
            keep_going: false,
            shrink_time: Some(DEFAULT_SHRINK_TIME),
            diagnose: true,
            interrupt: Arc::default(),
        }
    }
}

impl Plan {
    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// Ends executions only when the run is interrupted.
    pub fn cancel(&self) -> Cancel {
        Cancel { flags: vec![Arc::clone(&self.interrupt)], deadline: None }
    }
}
