//! What one execution takes and gives, in any mode.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Runs one program, again and again. Each worker has its own.
pub(crate) trait Executor: Send {
    /// Runs the first of `calls`, and as many of the next ones as it likes, in order.
    ///
    /// It returns early after an execution that broke a limit or was cancelled, and once the batch
    /// has taken [`BATCH_TIME`], so that the caller can react. An error is the set-up's fault.
    fn run(
        &mut self,
        calls: &[Call<'_>],
        limits: &Limits,
        cancel: &Cancel,
    ) -> anyhow::Result<Vec<Execution>>;
}

/// How long a batch may go on starting executions.
pub(crate) const BATCH_TIME: Duration = Duration::from_millis(20);

/// What a program is given for one execution.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Call<'a> {
    /// Follows the arguments of the program's own command line.
    pub args: &'a [&'a str],
    pub stdin: &'a [u8],
    /// Files in the working folder, by relative name. A name that ends in `/` is an empty folder.
    pub files: &'a [(&'a str, &'a [u8])],
    /// A file of the working folder to read back into [`Execution::collected`]. A name that ends
    /// in `/` stands for all the files under it.
    pub collect: Option<&'a str>,
    /// A generator's case seed. It replaces `{seed}` in the command line, or else is the last
    /// argument, and the clock and entropy that the program sees derive from it.
    pub seed: Option<u64>,
}

impl Call<'_> {
    /// Whether it has files to be written before it, or read after it.
    pub(super) fn has_files(&self) -> bool {
        !self.files.is_empty() || self.collect.is_some()
    }
}

/// Limits for one execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub stack: u64,
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 1 << 30, stack: 256 << 20, output: 64 << 20 }
    }
}

impl Limits {
    /// For any program but a solution: never tighter than the defaults.
    pub fn for_helper(&self, time: Duration) -> Self {
        let default = Self::default();
        Self {
            time,
            memory: self.memory.max(default.memory),
            stack: self.stack.max(default.stack),
            output: self.output.max(default.output),
        }
    }
}

/// How an execution ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Exited(i32),
    Signalled(i32),
    /// Only a function ends so.
    Panicked,
    /// Its own time passed the limit.
    Timeout,
    MemoryLimit,
    OutputLimit,
    /// An in-process oracle does not take a case this large.
    Declined,
    /// We ended it, and it says nothing about the program.
    Cancelled,
}

impl End {
    /// Whether the program ended within its limits, well or badly.
    pub fn is_by_itself(self) -> bool {
        matches!(self, Self::Exited(_) | Self::Signalled(_) | Self::Panicked)
    }
}

/// What one execution did.
#[derive(Clone, Debug)]
pub(crate) struct Execution {
    pub end: End,
    /// All of it, or only its start if a limit was broken.
    pub stdout: Vec<u8>,
    /// Cut short to a few kilobytes. A fast path may leave it empty.
    pub stderr: Vec<u8>,
    /// What there is of the files that [`Call::collect`] names, by relative name.
    pub collected: Option<BTreeMap<String, Vec<u8>>>,
    /// The program's own: what it ran, slept and was blocked. Waiting for a core or for an interactor,
    /// being stopped, and an interpreter's start are left out.
    pub time: Duration,
    /// Peak resident bytes, which only a fresh process reports.
    pub memory: Option<u64>,
}

impl Execution {
    /// An execution that was cancelled before it began.
    pub(super) fn cancelled() -> Self {
        Self {
            end: End::Cancelled,
            stdout: Vec::new(),
            stderr: Vec::new(),
            collected: None,
            time: Duration::ZERO,
            memory: None,
        }
    }
}

/// The ways to execute a program, slowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ExecutionMode {
    Spawn,
    ForkServer,
    WarmJvm,
    Rewind,
    InProcess,
}

impl fmt::Display for ExecutionMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Spawn => "fresh processes",
            Self::ForkServer => "fork server",
            Self::WarmJvm => "warm JVM",
            Self::Rewind => "rewind",
            Self::InProcess => "in-process",
        })
    }
}

/// Ends executions in flight, when a flag is raised or a deadline passes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cancel {
    pub flags: Vec<Arc<AtomicBool>>,
    pub deadline: Option<Instant>,
}

impl Cancel {
    pub fn is_due(&self) -> bool {
        self.flags.iter().any(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
