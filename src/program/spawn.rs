//! The plainest execution mode: a new process for every call.

use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::build::Built;
use super::execution::{BATCH_TIME, Call, Cancel, Execution, Executor, Limits};
use super::folder::{Folder, read_output};
use super::process::{Supervised, anonymous_file};

pub(super) struct Spawner {
    built: Arc<Built>,
    folder: Option<Folder>,
}

impl Spawner {
    pub fn new(built: Arc<Built>) -> Self {
        Self { built, folder: None }
    }

    pub fn run_one(&mut self, call: &Call, limits: &Limits, cancel: &Cancel) -> Result<Execution> {
        let launch = &self.built.launch;
        // A program may have removed its folder, or made it impossible to empty.
        let folder = match self.folder.take() {
            Some(folder) if folder.prepare(launch, call).is_ok() => folder,
            _ => Folder::new().and_then(|new| new.prepare(launch, call).map(|()| new))?,
        };
        let folder = self.folder.insert(folder);

        // Files, not pipes: as on a judge, a program may seek in them, map them or ask their size.
        let open_streams = || {
            let (stdin, stdout) = (anonymous_file()?, anonymous_file()?);
            stdin.write_all_at(call.stdin, 0)?;
            std::io::Result::Ok(([stdin.into(), stdout.try_clone()?.into()], stdout))
        };
        let (streams, output) = open_streams().context("cannot make a program's streams")?;
        let mut command = launch.fresh_command(call, limits);
        command.current_dir(folder.path());

        let start_up = launch.start_up_time(cancel)?;
        let running = Supervised::start(command, streams, &launch.enforced(limits), start_up)?;
        let size = || Ok(output.metadata()?.len().max(folder.output_size(launch)));
        let mut execution = running.with_whole_stderr(launch.whole_stderr).wait(size, cancel)?;
        read_output(&output, limits, &mut execution).context("cannot read a program's output")?;
        folder.collect(launch, call, limits, &mut execution);
        Ok(execution)
    }
}

impl Executor for Spawner {
    fn run(&mut self, calls: &[Call], limits: &Limits, cancel: &Cancel) -> Result<Vec<Execution>> {
        in_steps(calls, cancel, |calls, executions| {
            executions.push(self.run_one(&calls[0], limits, cancel)?);
            Ok(())
        })
    }
}

/// Has `step` run some of the remaining calls, again and again, until the batch must end.
pub(super) fn in_steps<'a>(
    calls: &[Call<'a>],
    cancel: &Cancel,
    mut step: impl FnMut(&[Call<'a>], &mut Vec<Execution>) -> Result<()>,
) -> Result<Vec<Execution>> {
    let started = Instant::now();
    let mut executions = Vec::with_capacity(calls.len());
    while executions.len() < calls.len() {
        if cancel.is_due() {
            executions.push(Execution::cancelled());
            break;
        }
        step(&calls[executions.len()..], &mut executions)?;
        let must_end =
            |last: &Execution| !last.end.is_by_itself() || started.elapsed() >= BATCH_TIME;
        if executions.last().is_some_and(must_end) {
            break;
        }
    }
    Ok(executions)
}
