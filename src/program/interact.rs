//! A solution and an interactor that talk through us, so that their dialogue is recorded.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};

use super::folder::Folder;
use super::process::{Stop, Supervised, TICK, non_blocking, wait_for};
use super::stopwatch::Stopwatch;
use super::{Call, Cancel, End, Execution, Limits, Program};

/// The most that is recorded of a dialogue, and of each side's output.
const RECORD_BOUND: usize = 64 << 10;
/// How much we hold for a side that is slow to read.
const BACKLOG_BOUND: usize = 1 << 20;
/// How much longer than the solution the interactor may take, after each thing that it is told.
const INTERACTOR_EXTRA_TIME: Duration = Duration::from_secs(5);
/// An interactor that prints a rejection and exits may be overtaken by the crash that this causes.
/// So it gets this long to end by itself, before it learns that the solution has failed.
const REJECTION_GRACE: Duration = Duration::from_millis(50);
/// Nothing that the solution does after this can matter, so it has only so long to end by itself.
const KATTIS_REJECTION: End = End::Exited(43);
const LAST_WORDS: Duration = Duration::from_millis(250);

#[derive(Clone, Debug)]
pub(crate) struct Interaction {
    pub solution: Execution,
    pub interactor: Execution,
    /// The interactor ended without having been shown the end of the solution's output.
    pub interactor_ended_first: bool,
    /// The start of what was said, one item for each turn. Only fresh processes record it.
    pub dialogue: Vec<(Speaker, Vec<u8>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Speaker {
    Solution,
    Interactor,
}

/// What one side of a dialogue runs.
pub(super) struct Part<'a> {
    pub program: &'a Program,
    pub call: Call<'a>,
    pub limits: Limits,
}

impl<'a> Part<'a> {
    /// The solution's part and the interactor's, from the interactor's call and the solution's limits.
    pub fn both(
        [solution, interactor]: [&'a Program; 2],
        call: &Call<'a>,
        limits: &Limits,
    ) -> [Self; 2] {
        let time = solution.launch().enforced(limits).time.saturating_add(INTERACTOR_EXTRA_TIME);
        [
            Self { program: solution, call: Call::default(), limits: *limits },
            Self { program: interactor, call: *call, limits: limits.for_helper(time) },
        ]
    }
}

/// Runs both in fresh processes. The limits are the solution's.
pub(crate) fn interact(
    solution: &Program,
    interactor: &Program,
    interactor_call: &Call<'_>,
    limits: &Limits,
    cancel: &Cancel,
) -> Result<Interaction> {
    let [ours, theirs] = Part::both([solution, interactor], interactor_call, limits);
    // Both are measured before either starts, as nobody would watch the first meanwhile.
    let start_ups = [interactor, solution].map(|it| it.launch().start_up_time(cancel));
    let [judge_start_up, player_start_up] = start_ups;
    let mut judge = Side::start(&theirs, judge_start_up?)?;
    let mut player = Side::start(&ours, player_start_up?)?;
    let mut dialogue = Dialogue::default();
    let mut interactor_ended_first = false;

    let (mut solution_end, mut interactor_end) = loop {
        let mut descriptors = Vec::new();
        let time = player.wait_on(&judge, &mut descriptors);
        let time = time.min(judge.wait_on(&player, &mut descriptors));
        wait_for(&mut descriptors, time);

        // Ends are noticed before reading, so that a side's last words are never missed.
        let judge_was_running = judge.running.is_some();
        judge.check(cancel)?;
        player.check(cancel)?;
        if judge_was_running && judge.running.is_none() {
            interactor_ended_first = judge.input.is_some();
        }
        let told = judge.relay(&mut player, |bytes| dialogue.record(Speaker::Interactor, bytes));
        let asked = player.relay(&mut judge, |bytes| dialogue.record(Speaker::Solution, bytes));
        if asked && let Some(running) = &mut judge.running {
            running.allow(interactor.launch().enforced(&theirs.limits).time);
        }
        charge_waiting(player.stopwatch(), judge.stopwatch(), told || asked);

        if let Some((execution, at)) = &judge.ended {
            player.show_the_end(&judge);
            // After an acceptance, a last newline must not kill the solution.
            if !matches!(execution.end, End::Exited(0 | 42)) {
                player.output = None;
            }
            if execution.end == KATTIS_REJECTION
                && interactor_ended_first
                && at.elapsed() >= LAST_WORDS
            {
                player.stop(Stop::ByUs(End::Timeout))?;
            }
        }
        if let Some((execution, at)) = &player.ended {
            let crashed = execution.end.is_by_itself() && execution.end != End::Exited(0);
            if !crashed || at.elapsed() >= REJECTION_GRACE {
                judge.show_the_end(&player);
            }
        } else if player.closed_at.is_some_and(|at| at.elapsed() >= REJECTION_GRACE) {
            judge.show_the_end(&player);
        }
        if let (Some((solution, _)), Some((interactor, _))) = (&player.ended, &judge.ended) {
            break (solution.clone(), interactor.clone());
        }
    };
    if player.said > limits.output && solution_end.end != End::Cancelled {
        solution_end.end = End::OutputLimit;
    }
    (solution_end.stdout, interactor_end.stdout) = (player.transcript, judge.transcript);
    let launch = interactor.launch();
    judge.folder.collect(launch, interactor_call, &theirs.limits, &mut interactor_end);
    Ok(Interaction {
        solution: solution_end,
        interactor: interactor_end,
        interactor_ended_first,
        dialogue: dialogue.turns,
    })
}

/// A wait for the other side counts only if nothing can come of it. A deadlock is the solution's.
/// A side that has ended is `None`.
fn charge_waiting(player: Option<&mut Stopwatch>, judge: Option<&mut Stopwatch>, has_moved: bool) {
    match (player, judge) {
        (Some(player), Some(judge)) if has_moved => {
            player.excuse_listening();
            judge.excuse_listening();
        }
        (Some(player), Some(judge)) if judge.is_listening() => player.count_listening(),
        (Some(alone), None) | (None, Some(alone)) => alone.count_listening(),
        _ => {}
    }
}

struct Side {
    running: Option<Supervised>,
    ended: Option<(Execution, Instant)>,
    /// Our ends of its standard input and output, until they close.
    input: Option<File>,
    output: Option<File>,
    /// When its output closed.
    closed_at: Option<Instant>,
    /// What it has said and the other side has yet to take.
    backlog: Vec<u8>,
    said: u64,
    transcript: Vec<u8>,
    folder: Folder,
}

impl Side {
    fn start(Part { program, call, limits }: &Part<'_>, start_up: Duration) -> Result<Self> {
        let launch = program.launch();
        let folder = Folder::new()?;
        folder.prepare(launch, call)?;
        let mut command = launch.fresh_command(call, limits);
        let (streams, input, output) = pipes().context("cannot make a pipe")?;
        command.current_dir(folder.path());
        let mut running = Supervised::start(command, streams, &launch.enforced(limits), start_up)?
            .with_whole_stderr(launch.whole_stderr);
        running.stopwatch.converse_through(vec![input.metadata()?.ino(), output.metadata()?.ino()]);
        Ok(Self {
            running: Some(running),
            ended: None,
            input: Some(input),
            output: Some(output),
            closed_at: None,
            backlog: Vec::new(),
            said: 0,
            transcript: Vec::new(),
            folder,
        })
    }

    fn stopwatch(&mut self) -> Option<&mut Stopwatch> {
        self.running.as_mut().map(|running| &mut running.stopwatch)
    }

    fn wait_on<'a>(&'a self, other: &'a Self, descriptors: &mut Vec<PollFd<'a>>) -> Duration {
        let output = self.output.iter().filter(|_| self.backlog.len() < BACKLOG_BOUND);
        descriptors.extend(output.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        let input = other.input.iter().filter(|_| !self.backlog.is_empty());
        descriptors.extend(input.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        self.running.as_ref().map_or(TICK, |running| running.wait_on(descriptors))
    }

    fn check(&mut self, cancel: &Cancel) -> Result<()> {
        let stop = self.running.as_mut().and_then(|it| it.check(self.said, cancel));
        stop.map_or(Ok(()), |stop| self.stop(stop))
    }

    fn stop(&mut self, stop: Stop) -> Result<()> {
        if let Some(running) = self.running.take() {
            self.ended = Some((running.finish(stop)?, Instant::now()));
        }
        Ok(())
    }

    /// Passes on what this side has said, as far as that can be done without blocking. Says whether
    /// anything moved.
    fn relay(&mut self, other: &mut Self, mut record: impl FnMut(&[u8])) -> bool {
        let before = (self.said, self.backlog.len());
        let mut buffer = [0; 1 << 14];
        while let Some(mut pipe) =
            self.output.as_ref().filter(|_| self.backlog.len() < BACKLOG_BOUND)
        {
            match pipe.read(&mut buffer) {
                Ok(0) => (self.output, self.closed_at) = (None, Some(Instant::now())),
                Ok(count) => {
                    let bytes = &buffer[..count];
                    record(bytes);
                    self.said += count as u64;
                    self.transcript.extend(bytes.iter().take(RECORD_BOUND - self.transcript.len()));
                    self.backlog.extend_from_slice(bytes);
                }
                Err(_) => break,
            }
        }
        if self.backlog.is_empty() {
            return false;
        }
        match other.input.as_ref().map(|mut pipe| pipe.write(&self.backlog)) {
            Some(Ok(count)) => drop(self.backlog.drain(..count)),
            Some(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => {}
            // Nobody listens, which is not the speaker's fault.
            _ => self.backlog.clear(),
        }
        (self.said, self.backlog.len()) != before
    }

    /// Closes this side's input, once it has been given all that the other said.
    fn show_the_end(&mut self, other: &Self) {
        if other.output.is_none() && other.backlog.is_empty() {
            self.input = None;
        }
    }
}

/// A child's standard input and output, and our end of each.
fn pipes() -> io::Result<([OwnedFd; 2], File, File)> {
    let ((stdin, input), (output, stdout)) = (io::pipe()?, io::pipe()?);
    Ok(([stdin.into(), stdout.into()], non_blocking(input)?, non_blocking(output)?))
}

#[derive(Default)]
struct Dialogue {
    turns: Vec<(Speaker, Vec<u8>)>,
    size: usize,
}

impl Dialogue {
    fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(RECORD_BOUND - self.size)];
        self.size += bytes.len();
        match self.turns.last_mut() {
            _ if bytes.is_empty() => {}
            Some((last, said)) if *last == speaker => said.extend_from_slice(bytes),
            _ => self.turns.push((speaker, bytes.to_vec())),
        }
    }
}
