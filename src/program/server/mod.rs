//! Our side of the fast modes: a process that stays, and executes a batch of calls at each wake-up.
//!
//! The fork server, rewinding and the warm JVM differ only on the other side, in `runtime/`.

mod batch;
mod channel;
mod files;
mod pair;
mod stderr;
mod watch;

use std::fs::File;
use std::io::{self, PipeWriter, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::time::Duration;

use anyhow::{Result, bail};

use super::execution::{BATCH_TIME, Call, Cancel, End, Execution, ExecutionMode, Limits};
use super::folder::{Folder, read_output};
use super::interact::Speaker;
use super::launch::Launch;
use super::process::{Process, anonymous_file, non_blocking};
use super::stopwatch::own_time;
use batch::Reply;
use channel::{Channel, Field, GIVEN, LOG, REPLIES, REQUESTS};
pub(super) use pair::Pair;
use stderr::Stderr;
use watch::{Wakening, Watched, monotonic_time};

pub(super) struct Server {
    /// `None` once it has ended.
    process: Option<Process>,
    channel: Channel,
    wake: PipeWriter,
    woken: File,
    stdout: File,
    stderr: Stderr,
    folder: Folder,
    mode: ExecutionMode,
    argument_count: usize,
    limits: Limits,
    /// The executions of this batch that have taken long enough to be watched.
    watched: Vec<Watched>,
    /// A program that needs its files to be real ends each batch at once, so few are worth writing.
    most_with_files: usize,
}

/// A server's place in a dialogue.
struct Seat {
    speaker: Speaker,
    /// The other side's channel.
    peer: RawFd,
}

/// The calls that a server has been woken for.
struct Batch<'a> {
    launch: &'a Launch,
    calls: &'a [Call<'a>],
    limits: Limits,
    /// The first call's files are there, and it has no second.
    uses_folder: bool,
}

pub(super) enum BatchEnd {
    /// At least one call was executed.
    Served,
    /// The call after those that were executed is too large or too odd for a server.
    NeedsFreshProcess,
    Broken(String),
}

impl Server {
    pub fn start(
        mode: ExecutionMode,
        launch: &Launch,
        call: &Call<'_>,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Self> {
        Self::start_on(Channel::new()?, None, mode, launch, call, limits, cancel)
    }

    fn start_on(
        channel: Channel,
        seat: Option<Seat>,
        mode: ExecutionMode,
        launch: &Launch,
        call: &Call<'_>,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Self> {
        let (folder, stdout) = (Folder::new()?, anonymous_file()?);
        let ((their_wake, wake), (woken, their_woken)) = (io::pipe()?, io::pipe()?);
        let mut command = launch.command(&launch.server, call, limits);
        command
            .env(
                "GAINSAY_SERVER",
                if mode == ExecutionMode::ForkServer { "fork" } else { "rewind" },
            )
            .current_dir(folder.path());
        let speaker = seat.as_ref().map(|it| it.speaker);
        let keeps_stderr = launch.keeps_stderr || speaker == Some(Speaker::Interactor);
        let stderr = Stderr::new(keeps_stderr)?;
        channel.set(Field::KeepsStderr, keeps_stderr.into());
        channel.set(Field::Side, speaker.map_or(0, |it| it as u64 + 1));
        channel.set(Field::TakesFiles, speaker.is_some().into());
        let streams = [anonymous_file()?, stdout.try_clone()?, stderr.stream()?].map(Into::into);
        let extra = [their_wake.as_raw_fd(), their_woken.as_raw_fd(), channel.descriptor()];
        let extra = Vec::from_iter(extra.into_iter().chain(seat.map(|it| it.peer)));
        let process = Process::start(command, streams, &launch.enforced(limits), extra)?;
        drop((their_wake, their_woken));
        let mut server = Self {
            process: Some(process),
            channel,
            wake,
            woken: non_blocking(woken)?,
            stdout,
            stderr,
            folder,
            mode,
            argument_count: batch::argument_count(launch, call),
            limits: *limits,
            watched: Vec::new(),
            most_with_files: usize::MAX,
        };
        match server.wait(&launch.enforced(limits), cancel) {
            Wakening::Finished => Ok(server),
            _ => bail!(server.objection().unwrap_or_else(|| "its server did not start".into())),
        }
    }

    /// Whether this server can take the call. Most limits are fixed when a process starts, and so
    /// is the count of arguments.
    pub fn suits(
        &self,
        mode: ExecutionMode,
        launch: &Launch,
        call: &Call<'_>,
        limits: &Limits,
    ) -> bool {
        self.process.is_some()
            && mode == self.mode
            && *limits == Limits { time: limits.time, ..self.limits }
            && batch::argument_count(launch, call) == self.argument_count
    }

    pub fn objection(&self) -> Option<String> {
        self.channel.objection()
    }

    pub fn run(
        &mut self,
        launch: &Launch,
        calls: &[Call<'_>],
        limits: &Limits,
        cancel: &Cancel,
        executions: &mut Vec<Execution>,
    ) -> BatchEnd {
        match self.send(launch, calls, limits) {
            Some(batch) => self.finish(&batch, cancel, executions),
            None => BatchEnd::NeedsFreshProcess,
        }
    }

    /// Wakes the server for as many of the first calls as it can take, if it can take any.
    fn send<'a>(
        &mut self,
        launch: &'a Launch,
        calls: &'a [Call<'a>],
        limits: &Limits,
    ) -> Option<Batch<'a>> {
        let takes_files = self.channel.get(Field::TakesFiles) != 0;
        let needs_folder = |call: &Call| launch.has_files() || (call.has_files() && !takes_files);
        let most = if calls[0].has_files() { self.most_with_files } else { usize::MAX };
        let count = calls.iter().take(most).take_while(|call| !needs_folder(call)).count();
        let count = files::write_given(&mut self.channel, &calls[..count]);
        let (uses_folder, calls) = (count == 0, &calls[..count.max(1)]);
        let count = batch::write_requests(&mut self.channel, launch, calls, self.argument_count);
        let first = calls[..count].first()?;
        if self.folder.prepare(launch, &if uses_folder { *first } else { Call::default() }).is_err()
        {
            self.process = None;
            return None;
        }
        let limits = launch.enforced(limits);
        self.wake(count, &limits);
        Some(Batch { launch, calls: &calls[..count], limits, uses_folder })
    }

    fn finish(&mut self, batch: &Batch, cancel: &Cancel, into: &mut Vec<Execution>) -> BatchEnd {
        let wakening = self.wait(&batch.limits, cancel);
        if !matches!(wakening, Wakening::Finished) {
            self.process = None;
        }
        let before = into.len();
        let end = self.receive(batch.calls.len(), wakening, &batch.limits, into);
        self.collect(batch, &mut into[before..]);
        end
    }

    /// Adds standard error and the files that were written, from the channel or else the real ones.
    fn collect(&mut self, batch: &Batch, executions: &mut [Execution]) {
        let Batch { launch, calls, limits, uses_folder } = batch;
        files::collect_given(calls, executions);
        files::read_log(&self.channel, calls, executions);
        let (stderr, count) = (self.stderr.take(), executions.len());
        let Some((call, last)) = calls.iter().zip(executions).next_back() else { return };
        // A call whose given files become real is the last of its batch, and the flag is of the latest.
        let [done, started_at] = [Field::Done, Field::StartedAt].map(|it| self.channel.get(it));
        let is_latest = done == count as u64 && started_at == 0;
        let is_real =
            call.has_files() && is_latest && self.channel.get(Field::StreamsAreFiles) != 0;
        self.most_with_files = if is_real { 2 * count } else { usize::MAX };
        if is_real || calls.len() == 1 {
            last.stderr.extend(stderr);
        }
        if is_real || *uses_folder {
            self.folder.collect(launch, call, limits, last);
        }
    }

    fn wake(&mut self, count: usize, limits: &Limits) {
        let fields = [
            (Field::Count, count as u64),
            (Field::Done, 0),
            (Field::OutputLimit, limits.output),
            (Field::MemoryLimit, limits.memory),
            (Field::TimeLimit, limits.time.as_nanos().min(i64::MAX as u128) as u64),
            (Field::StopAt, (monotonic_time() + BATCH_TIME).as_nanos() as u64),
            (Field::NextRequest, REQUESTS as u64),
            (Field::NextReply, REPLIES as u64),
            (Field::NextGiven, GIVEN.start as u64),
            (Field::LogEnd, LOG.start as u64),
        ];
        for (field, value) in fields {
            self.channel.set(field, value);
        }
        self.watched.clear();
        // If the server is gone, waiting for it will tell.
        let _ = self.wake.write(&[0]);
    }

    fn receive(
        &mut self,
        count: usize,
        wakening: Wakening,
        limits: &Limits,
        executions: &mut Vec<Execution>,
    ) -> BatchEnd {
        let done = self.channel.get(Field::Done).min(count as u64);
        let mut replies = batch::read_replies(&self.channel);
        for index in 0..done {
            let (mut execution, processor_time) = match replies.next() {
                Some(Reply::Finished { execution, processor_time }) => (execution, processor_time),
                Some(Reply::Undecided) => return BatchEnd::NeedsFreshProcess,
                None => return BatchEnd::Broken("it overwrote its server's memory".into()),
            };
            execution.time = own_time(execution.time, processor_time, self.stopwatch(index));
            if execution.time > limits.time && execution.end.is_by_itself() {
                execution.end = End::Timeout;
            }
            let broke_a_limit = !execution.end.is_by_itself();
            executions.push(execution);
            if broke_a_limit {
                return BatchEnd::Served;
            }
        }
        match wakening {
            Wakening::Finished if done > 0 => BatchEnd::Served,
            // A server may end after an execution that it cannot clean up after.
            Wakening::Gone if done > 0 && self.channel.get(Field::StartedAt) == 0 => {
                BatchEnd::Served
            }
            Wakening::Finished | Wakening::Gone => BatchEnd::Broken("its server ended".into()),
            // It finished just before we killed the server.
            Wakening::Interrupted { index, .. } if index < done || done == count as u64 => {
                BatchEnd::Served
            }
            // The server's own memory is in the figure.
            Wakening::Interrupted { end: End::MemoryLimit, .. } => BatchEnd::NeedsFreshProcess,
            Wakening::Interrupted { end, time, .. } => {
                executions.push(self.interrupted(end, time, limits));
                BatchEnd::Served
            }
        }
    }

    /// The execution in flight has its output in the real file, or else in its unfinished reply.
    fn interrupted(&self, end: End, time: Duration, limits: &Limits) -> Execution {
        let mut execution = Execution { end, time, ..Execution::cancelled() };
        let _ = read_output(&self.stdout, limits, &mut execution);
        if execution.stdout.is_empty() {
            let reply = (self.channel.get(Field::NextReply) as usize).min(LOG.start);
            execution.stdout = batch::read_unfinished_output(&self.channel, reply, end);
        }
        execution
    }
}
