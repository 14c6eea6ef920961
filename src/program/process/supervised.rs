//! A fresh process that is held to its limits.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};

use super::{Process, TICK, non_blocking, peak_memory, wait_for};
use crate::program::stopwatch::{Stopwatch, Subject};
use crate::program::{Cancel, End, Execution, Limits};

/// How runtimes say that an allocation was refused.
const OUT_OF_MEMORY: [&str; 6] = [
    "instance of 'std::bad_alloc'",
    "exception of type std::bad_alloc",
    "MemoryError", // Python's, and Java's OutOfMemoryError
    "memory allocation of ",
    "heap out of memory",
    "Array buffer allocation failed",
];
/// How Go's and Node's reports of it start. Long traces follow.
const FATAL_ERRORS: [&str; 2] = ["fatal error: ", "FATAL ERROR: "];

pub(in crate::program) struct Supervised {
    process: Process,
    limits: Limits,
    pub stopwatch: Stopwatch,
    /// How much of the stopwatch's time is not the program's own.
    start_up: Duration,
    stderr: Option<File>,
    excerpt: Excerpt,
    sampled_at: Duration,
    sampled_memory: u64,
}

impl Supervised {
    pub fn start(
        command: Command,
        [stdin, stdout]: [OwnedFd; 2],
        limits: &Limits,
        start_up: Duration,
    ) -> Result<Self> {
        let (reader, writer) = io::pipe().context("cannot make a pipe")?;
        let started = Instant::now();
        let process = Process::start(command, [stdin, stdout, writer.into()], limits, Vec::new())?;
        Ok(Self {
            stopwatch: Stopwatch::from_birth(Subject::Family(process.id()), started),
            start_up,
            stderr: Some(non_blocking(reader)?),
            process,
            limits: *limits,
            excerpt: Excerpt { head_size: Excerpt::HEAD, ..Excerpt::default() },
            sampled_at: Duration::ZERO,
            sampled_memory: 0,
        })
    }

    /// Has it keep as much of standard error as the program may print, and not just the two ends.
    pub fn with_whole_stderr(mut self, is_wanted: bool) -> Self {
        if is_wanted {
            self.excerpt.head_size = self.excerpt.head_size.max(self.limits.output as usize);
        }
        self
    }

    /// Sees the execution to its end. The caller fills in the outputs.
    pub fn wait(
        mut self,
        output_size: impl Fn() -> io::Result<u64>,
        cancel: &Cancel,
    ) -> Result<Execution> {
        loop {
            let mut descriptors = Vec::new();
            let time = self.wait_on(&mut descriptors);
            wait_for(&mut descriptors, time);
            if let Some(stop) = self.check(output_size()?, cancel) {
                return self.finish(stop);
            }
        }
    }

    /// From now on, it may take this much more time.
    pub fn allow(&mut self, time: Duration) {
        self.limits.time = self.own_time(Duration::ZERO).saturating_add(time);
    }

    fn own_time(&self, processor_time: Duration) -> Duration {
        self.stopwatch.own_time(processor_time).saturating_sub(self.start_up)
    }

    /// Adds what to wait on, and says for how long at most, before the next [`Self::check`].
    pub fn wait_on<'a>(&'a self, descriptors: &mut Vec<PollFd<'a>>) -> Duration {
        descriptors.extend(self.stderr.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        let tick = self.stopwatch.until_next_look().min(TICK);
        match self.process.end_signal() {
            Some(signal) => {
                descriptors.push(PollFd::from_borrowed_fd(signal, PollFlags::IN));
                tick
            }
            // A closed standard error most often means that the end is moments away.
            None if self.stderr.is_none() => (self.stopwatch.wall_time() / 8).min(tick),
            None => tick,
        }
    }

    /// Says whether the execution is over, and why.
    pub fn check(&mut self, output_size: u64, cancel: &Cancel) -> Option<Stop> {
        self.drain_stderr();
        if self.process.has_ended() {
            return Some(Stop::ByItself);
        }
        let elapsed = self.stopwatch.wall_time();
        if elapsed >= self.sampled_at + TICK / 2 {
            self.sampled_at = elapsed;
            self.sampled_memory = self.sampled_memory.max(peak_memory(self.process.id()));
        }
        let reasons = [
            (self.sampled_memory > self.limits.memory, End::MemoryLimit),
            (output_size > self.limits.output, End::OutputLimit),
            (
                self.stopwatch.has_passed(self.limits.time.saturating_add(self.start_up)),
                End::Timeout,
            ),
            (cancel.is_due(), End::Cancelled),
        ];
        reasons.into_iter().find_map(|(applies, end)| applies.then_some(Stop::ByUs(end)))
    }

    /// Ends the process and its children. The caller fills in the outputs.
    pub fn finish(mut self, stop: Stop) -> Result<Execution> {
        let wall_time = self.stopwatch.wall_time();
        let remains = self.process.finish().context("cannot wait for a program")?;
        let time = self.own_time(remains.cpu_time);
        self.drain_stderr();
        let stderr = self.excerpt.into_bytes();
        let measured = self.sampled_memory.max(remains.peak_memory.unwrap_or(0));
        let end = match (stop, remains.end) {
            (Stop::ByUs(end), _) => end,
            _ if measured > self.limits.memory => End::MemoryLimit,
            (_, End::Signalled(libc::SIGXFSZ)) => End::OutputLimit,
            (_, End::Exited(1 | 2 | 134) | End::Signalled(libc::SIGABRT | libc::SIGTRAP))
                if ran_out_of_memory(&stderr) =>
            {
                End::MemoryLimit
            }
            _ if time > self.limits.time => End::Timeout,
            (_, end) => end,
        };
        // A brief process may end before any sample, and then its page faults are the best guide.
        let touched = remains.page_faults.saturating_mul(4096).min(self.limits.memory);
        let is_brief = remains.peak_memory.is_none() && wall_time < 4 * TICK;
        let memory = Some(if is_brief { measured.max(touched) } else { measured });
        let time = if end == End::Timeout { time.max(self.limits.time) } else { time };
        Ok(Execution { end, stdout: Vec::new(), stderr, collected: None, time, memory })
    }

    /// Reads a bounded amount, so that a flood cannot keep us from checking the limits.
    fn drain_stderr(&mut self) {
        let mut buffer = [0; 1 << 14];
        for _ in 0..64 {
            match self.stderr.as_ref().map(|mut pipe| pipe.read(&mut buffer)) {
                Some(Ok(0)) => self.stderr = None,
                Some(Ok(count)) => self.excerpt.push(&buffer[..count]),
                Some(Err(_)) | None => break,
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::program) enum Stop {
    ByItself,
    ByUs(End),
}

fn ran_out_of_memory(stderr: &[u8]) -> bool {
    let text = String::from_utf8_lossy(stderr);
    // An indented line is a stack frame or a quotation of the source.
    let mut messages = text.lines().rev().filter(|line| !line.starts_with([' ', '\t'])).take(3);
    let is_fatal = |line: &&str| FATAL_ERRORS.iter().any(|start| line.starts_with(start));
    messages.any(|line| OUT_OF_MEMORY.iter().any(|phrase| line.contains(phrase)))
        || text.lines().filter(is_fatal).any(|line| line.ends_with("out of memory"))
}

/// The start and the end of a stream. The end is longer, as that is where a crash is explained.
#[derive(Default)]
struct Excerpt {
    head: Vec<u8>,
    head_size: usize,
    tail: Vec<u8>,
    omitted: usize,
}

impl Excerpt {
    const HEAD: usize = 2 << 10;
    const TAIL: usize = 6 << 10;

    fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.head_size - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        self.omitted += self.tail.drain(..self.tail.len().saturating_sub(Self::TAIL)).len();
    }

    fn into_bytes(mut self) -> Vec<u8> {
        if self.omitted > 0 {
            self.head.extend(format!("\n[{} bytes left out]\n", self.omitted).bytes());
        }
        self.head.extend(self.tail);
        self.head
    }
}
