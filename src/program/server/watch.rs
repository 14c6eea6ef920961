//! Waits for a server's batch, and holds the execution in flight to its limits.

use std::io::Read;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::time::{ClockId, clock_gettime};

use super::Server;
use super::channel::Field;
use crate::program::process::{Process, TICK, peak_memory, wait_for};
use crate::program::stopwatch::{BRIEF, Stopwatch, Subject, own_time};
use crate::program::{Cancel, End, Limits};

/// How long a server may take to start, or to do its own work between executions.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Watched {
    index: u64,
    /// A server may begin a call again, once it has done some work for all calls.
    started_at: Duration,
    stopwatch: Stopwatch,
}

/// Why we stopped waiting for a batch.
pub(super) enum Wakening {
    Finished,
    Gone,
    /// The execution with this index must be ended.
    Interrupted {
        index: u64,
        end: End,
        time: Duration,
    },
}

impl Server {
    pub(super) fn wait(&mut self, limits: &Limits, cancel: &Cancel) -> Wakening {
        // Counted in ticks, of which none pass while we are stopped.
        let mut idle = Duration::ZERO;
        loop {
            wait_for(&mut [PollFd::new(&self.woken, PollFlags::IN)], TICK);
            match (&self.woken).read(&mut [0]) {
                Ok(0) => return Wakening::Gone,
                Ok(_) => return Wakening::Finished,
                Err(_) => {}
            }
            // In this order, the execution that is timed was still running after `now`, and has
            // this index or a later one. `receive` deals with a later one.
            let (now, index) = (monotonic_time(), self.channel.get(Field::Done));
            let started_at = Duration::from_nanos(self.channel.get(Field::StartedAt));
            let is_running = !started_at.is_zero();
            let time = if is_running { now.saturating_sub(started_at) } else { Duration::ZERO };
            let memory = || peak_memory(self.channel.get(Field::Worker) as u32);
            let size = || self.stdout.metadata().map_or(0, |metadata| metadata.len());
            let end = if cancel.is_due() {
                End::Cancelled
            } else if !is_running {
                let has_ended = self.process.as_ref().is_none_or(Process::has_ended);
                idle += TICK;
                if has_ended || idle > PATIENCE {
                    return Wakening::Gone;
                }
                continue;
            } else if time > TICK && memory() > limits.memory {
                End::MemoryLimit
            } else if time > TICK && size() > limits.output {
                End::OutputLimit
            } else if time > BRIEF && self.has_passed(index, started_at, time, limits.time) {
                End::Timeout
            } else {
                idle = Duration::ZERO;
                continue;
            };
            let time = own_time(time, Duration::ZERO, self.stopwatch(index));
            let time = if end == End::Timeout { time.max(limits.time) } else { time };
            return Wakening::Interrupted { index, end, time };
        }
    }

    /// Whether the running execution's own time is above `limit`.
    fn has_passed(
        &mut self,
        index: u64,
        started_at: Duration,
        wall_time: Duration,
        limit: Duration,
    ) -> bool {
        if self
            .watched
            .last()
            .is_none_or(|last| (last.index, last.started_at) != (index, started_at))
        {
            let subject = self.process.as_ref().map(|it| Subject::Family(it.id()));
            let stopwatch = Stopwatch::joining(subject.unwrap_or_default(), wall_time);
            self.watched.push(Watched { index, started_at, stopwatch });
        }
        self.watched.last_mut().is_some_and(|last| last.stopwatch.has_passed(limit))
    }

    pub(super) fn stopwatch(&self, index: u64) -> Option<&Stopwatch> {
        self.watched.iter().rfind(|it| it.index == index).map(|it| &it.stopwatch)
    }
}

/// The clock that the servers stamp executions with.
pub(super) fn monotonic_time() -> Duration {
    let now = clock_gettime(ClockId::Monotonic);
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}
