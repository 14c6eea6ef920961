//! The folder of `--out`.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::RunState;
use crate::corpus::files::{self, Stored};

const STATE: &str = "state.json";

/// An output folder that no other run can use while this value lives.
pub(crate) struct OutFolder {
    path: PathBuf,
    _lock: File,
}

impl OutFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join(".lock")));
        let lock = lock.with_context(|| format!("cannot write to --out {}", path.display()))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!(
                "another run is using {}: wait for it to end, or give this one its own --out",
                path.display()
            ),
            // Some network file systems have no locks, which is no reason to refuse the run.
            Err(TryLockError::Error(_)) => {}
            Ok(()) => files::remove_partial_files(path),
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The state in a folder, if it has one. A newer format is an error.
    pub fn read_state(folder: &Path) -> Result<Option<Stored<RunState>>> {
        let path = folder.join(STATE);
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => {
                let bytes = read.with_context(|| format!("cannot read {}", path.display()))?;
                files::parse_versioned(&bytes, &path).map(Some)
            }
        }
    }

    /// Writes every file of the folder, each atomically. The state goes last, so that a run is
    /// never marked as finished while its reports are stale.
    pub fn write(&self, state: &RunState) -> Result<()> {
        let contents = [
            ("report.json", state.report.to_json()),
            (STATE, serde_json::to_string(state)? + "\n"),
        ];
        contents
            .iter()
            .try_for_each(|(name, text)| files::write(&self.path.join(name), text.as_bytes()))
    }
}
