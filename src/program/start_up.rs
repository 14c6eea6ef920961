//! What an interpreter or a JVM takes to start, which is no part of a program's own time.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;

use super::execution::{Call, Cancel, End, Limits};
use super::folder::Folder;
use super::launch::Launch;
use super::process::Supervised;

/// A longer start may be the first since the files were on disk, and is measured again.
const WARM_START: Duration = Duration::from_millis(60);
const LONGEST_START: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default)]
pub(super) struct StartUp {
    /// Starts the interpreter with nothing to run. Empty if there is no such thing.
    command: Vec<OsString>,
    time: OnceLock<Duration>,
}

impl StartUp {
    pub fn of(command: Vec<OsString>) -> Self {
        Self { command, time: OnceLock::new() }
    }

    /// If the command gives a source to an interpreter, the same with an empty one.
    pub fn without_source(command: &[OsString], source: &Path) -> Self {
        let Some(at) = command.iter().skip(1).position(|word| word == source) else {
            return Self::default();
        };
        let mut command = command.to_vec();
        command[at + 1] = "/dev/null".into();
        Self::of(command)
    }
}

impl Launch {
    /// It is measured when it is first needed.
    pub fn start_up_time(&self, cancel: &Cancel) -> Result<Duration> {
        let StartUp { command, time } = &self.start_up;
        if command.is_empty() || time.get().is_some() {
            return Ok(time.get().copied().unwrap_or_default());
        }
        let mut measured = self.measure_start_up(cancel)?;
        if measured > WARM_START {
            measured = measured.min(self.measure_start_up(cancel)?);
        }
        Ok(if cancel.is_due() { measured } else { *time.get_or_init(|| measured) })
    }

    /// Zero if the interpreter will not run nothing.
    fn measure_start_up(&self, cancel: &Cancel) -> Result<Duration> {
        let (folder, limits) =
            (Folder::new()?, Limits { time: LONGEST_START, ..Limits::default() });
        let mut command = self.command(&self.start_up.command, &Call::default(), &limits);
        command.current_dir(folder.path());
        let nothing = || File::options().read(true).write(true).open("/dev/null");
        let streams = [nothing()?.into(), nothing()?.into()];
        let execution =
            Supervised::start(command, streams, &limits, Duration::ZERO)?.wait(|| Ok(0), cancel)?;
        Ok(if execution.end == End::Exited(0) { execution.time } else { Duration::ZERO })
    }
}
