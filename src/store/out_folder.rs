//! The folder of `--out`.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::RunState;
use super::files::{self, Stored};
use super::findings::Copies;
use crate::log::RunLog;

const STATE: &str = "state.json";
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// Gives the name and the text of each report.
pub(crate) type Renderer = fn(&RunLog) -> Result<Vec<(&'static str, String)>>;

/// An output folder that no other run can use while this value lives.
pub(crate) struct OutFolder {
    path: PathBuf,
    render: Renderer,
    copies: Copies,
    _lock: File,
}

impl OutFolder {
    pub fn open(path: &Path, render: Renderer) -> Result<Self> {
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join(".lock")));
        let lock = lock.with_context(|| format!("cannot write to --out {}", path.display()))?;
        // A killed run's lock lives on for a moment, in any child that it was just starting.
        let started = Instant::now();
        let mut locked = lock.try_lock();
        while matches!(locked, Err(TryLockError::WouldBlock)) && started.elapsed() < LOCK_PATIENCE {
            thread::sleep(Duration::from_millis(20));
            locked = lock.try_lock();
        }
        match locked {
            Err(TryLockError::WouldBlock) => bail!(
                "another run is using {}: wait for it to end, or give this one its own --out",
                path.display()
            ),
            // Some network file systems have no locks, which is no reason to refuse the run.
            Err(TryLockError::Error(_)) => {}
            Ok(()) => files::remove_partial_files(path),
        }
        // A merged folder may hold the only copies there are, so those stay.
        let old = Self::read_state(path)?.and_then(Result::ok).filter(|old| old.merged.is_empty());
        let copies = Copies::new(path, &old.map(|old| old.log).unwrap_or_default());
        Ok(Self { path: path.to_owned(), render, copies, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The state in a folder, if it has one. A newer format is an error.
    pub fn read_state(folder: &Path) -> Result<Option<Stored<RunState>>> {
        let path = folder.join(STATE);
        files::read_if_there(&path)?.map(|bytes| files::parse_versioned(&bytes, &path)).transpose()
    }

    /// Replaces the reports by that of a run that could not start. An unfinished run keeps its counts.
    pub fn write_error(&self, error: RunLog) -> Result<()> {
        let unfinished =
            Self::read_state(&self.path)?.and_then(Result::ok).filter(|old| !old.finished);
        self.write(&match unfinished {
            Some(old) => {
                RunState { log: RunLog { is_over: true, error: error.error, ..old.log }, ..old }
            }
            None => RunState { finished: true, ..RunState::new(error) },
        })
    }

    /// Writes every file of the folder, each atomically. The state goes last, so that a run is
    /// never marked as finished while its reports are stale.
    pub fn write(&self, state: &RunState) -> Result<()> {
        self.copies.add(&state.log)?;
        self.write_reports(&state.log)?;
        files::write(&self.path.join(STATE), (serde_json::to_string(state)? + "\n").as_bytes())?;
        self.copies.keep_only(&state.log);
        Ok(())
    }

    pub(super) fn write_reports(&self, log: &RunLog) -> Result<()> {
        let write =
            |(name, text): &(_, String)| files::write(&self.path.join(name), text.as_bytes());
        (self.render)(log)?.iter().try_for_each(write)
    }
}
