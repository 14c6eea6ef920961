//! How a run is to go, whatever its tasks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail};

use crate::program::Cancel;
use crate::task::{FailureSettings, Settings, Shard};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(30);
const SHARD_VARIABLES: [&str; 3] = ["SLURM_ARRAY_TASK_ID", "JOB_COMPLETION_INDEX", "PARALLEL_SEQ"];

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// With none, that of the run being resumed, or else a random one.
    pub seed: Option<u64>,
    pub shard: Option<u64>,
    /// For each task.
    pub cases: Option<u64>,
    /// For all tasks together.
    pub time: Option<Duration>,
    pub exhaustive: bool,
    pub jobs: usize,
    pub keep_going: bool,
    /// With none, failures are not shrunk.
    pub shrink_time: Option<Duration>,
    /// Run a failed C or C++ solution under the sanitizers.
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
    pub fn for_failures(settings: &FailureSettings, interrupt: Arc<AtomicBool>) -> Self {
        let shrink_time = settings.shrink_time.unwrap_or(DEFAULT_SHRINK_TIME);
        Self {
            shrink_time: Some(shrink_time).filter(|_| !settings.no_shrink),
            diagnose: !settings.no_diagnosis,
            interrupt,
            ..Self::default()
        }
    }

    pub fn new(
        Settings { search, failure, .. }: &Settings,
        interrupt: Arc<AtomicBool>,
    ) -> Result<Self> {
        let default = Self::for_failures(failure, interrupt);
        let shard = match search.shard {
            Some(Shard::Auto) if search.seed.is_none() => {
                bail!("--shard auto needs --seed, so that all shards belong to one run")
            }
            Some(Shard::Auto) => Some(shard_from_scheduler()?),
            Some(Shard::Number(number)) => Some(number),
            None => None,
        };
        let has_other_end = search.cases.is_some() || search.exhaustive;
        Ok(Self {
            seed: search.seed,
            shard,
            cases: search.cases,
            time: search.time.or(default.time.filter(|_| !has_other_end)),
            exhaustive: search.exhaustive,
            jobs: search.jobs.map_or(default.jobs, usize::from),
            keep_going: search.keep_going,
            ..default
        })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// Ends executions only when the run is interrupted.
    pub fn cancel(&self) -> Cancel {
        Cancel { flags: vec![Arc::clone(&self.interrupt)], deadline: None }
    }
}

fn shard_from_scheduler() -> Result<u64> {
    let set = |name| env::var(name).ok().filter(|value| !value.is_empty()).map(|it| (name, it));
    let (name, value) = SHARD_VARIABLES.into_iter().find_map(set).with_context(|| {
        format!("--shard auto found none of {}: give a number instead", SHARD_VARIABLES.join(", "))
    })?;
    value
        .trim()
        .parse()
        .ok()
        .with_context(|| format!("{name} is `{value}`, which is not a shard's number"))
}

/// Does work that cannot be cancelled, such as compiling, and stops waiting for it when `cancel` is due.
pub(crate) fn unless_interrupted<T: Send + 'static>(
    cancel: &Cancel,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    let thread = thread::spawn(move || drop(sender.send(work())));
    while !cancel.is_due() {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Ok(result) => return Some(result),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().err()?)
            }
        }
    }
    None
}
