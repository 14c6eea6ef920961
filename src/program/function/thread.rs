//! The thread on which a function runs, and the watch that is kept over it.

use std::mem;
use std::ops::Range;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::time::{ClockId, clock_gettime};

use super::containment::{self, Containment};
use super::overflow::RESERVE_BYTES;
use super::throttle::Throttle;
use super::{Body, Function};
use crate::program::execution::{BATCH_TIME, Call, Cancel, End, Execution, Limits};
use crate::program::stopwatch::{BRIEF, GRAIN, Stopwatch, Subject, own_time};
use crate::sync::lock;

/// How often a waiting caller looks for a hang, a fatal signal or a cancellation.
const WATCH_INTERVAL: Duration = Duration::from_millis(5);

pub(super) struct FunctionThread {
    shared: Arc<Shared>,
    /// None once the thread has been left behind.
    thread: Option<JoinHandle<()>>,
    stack: u64,
}

#[derive(Default)]
struct Shared {
    /// Never locked while the function runs.
    batch: Mutex<Batch>,
    changed: Condvar,
    fatal_signal: AtomicI32,
    throttle: Throttle,
}

/// Both sides copy in and out of these buffers. Thus a thread that is left behind borrows nothing.
#[derive(Default)]
struct Batch {
    turn: Turn,
    limits: Limits,
    inputs: Vec<u8>,
    input_ends: Vec<usize>,
    outputs: Vec<u8>,
    finished: Vec<Finished>,
    running_since: Option<Instant>,
    thread: Subject,
    /// For the running call, once it has taken long.
    stopwatch: Option<Stopwatch>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Turn {
    #[default]
    Caller,
    Function,
    Closed,
}

struct Finished {
    end: End,
    /// The answer, or else why there is none.
    output: Range<usize>,
    time: Duration,
}

impl FunctionThread {
    pub fn start(function: Function, stack: u64) -> Result<Self> {
        // The stopwatch tells by the name which threads are this one's.
        static NUMBER: AtomicU32 = AtomicU32::new(0);
        let shared = Arc::new(Shared::default());
        let theirs = Arc::clone(&shared);
        let bytes = usize::try_from(stack).unwrap_or(usize::MAX);
        let thread = thread::Builder::new()
            .name(format!("gainsay-{:x}", NUMBER.fetch_add(1, Ordering::Relaxed)))
            .stack_size(bytes.saturating_add(RESERVE_BYTES))
            .spawn(move || theirs.serve(&function, bytes))
            .with_context(|| format!("cannot start a thread with a stack of {stack} bytes"))?;
        Ok(Self { shared, thread: Some(thread), stack })
    }

    pub fn suits(&self, limits: &Limits) -> bool {
        self.thread.is_some() && self.stack == limits.stack
    }

    pub fn run(&mut self, calls: &[Call], limits: &Limits, cancel: &Cancel) -> Vec<Execution> {
        self.shared.lock().load(calls, limits);
        self.shared.changed.notify_one();
        let mut batch = self.shared.lock();
        loop {
            let busy = |batch: &mut Batch| batch.turn == Turn::Function;
            let waited = self.shared.changed.wait_timeout_while(batch, WATCH_INTERVAL, busy);
            batch = waited.unwrap_or_else(PoisonError::into_inner).0;
            if batch.turn == Turn::Caller {
                return batch.executions();
            }
            let time = batch.running_since.map(|since| since.elapsed()).unwrap_or_default();
            let (end, message) = match self.shared.fatal_signal.load(Ordering::Acquire) {
                0 if time > BRIEF && batch.has_passed(time) => (End::Timeout, ""),
                0 if cancel.is_due() => (End::Cancelled, ""),
                0 => continue,
                signal => (End::Signalled(signal), containment::explain(signal)),
            };
            let time = own_time(time, Duration::ZERO, batch.stopwatch.as_ref());
            let time = if end == End::Timeout { time.max(limits.time) } else { time };
            batch.turn = Turn::Closed;
            if let Some(thread) = self.thread.take().filter(|_| !end.is_by_itself()) {
                self.shared.throttle.slow_down(thread);
            }
            let mut executions = batch.executions();
            executions.push(Execution::of_function(end, message.as_bytes(), time));
            return executions;
        }
    }
}

impl Drop for FunctionThread {
    fn drop(&mut self) {
        self.shared.lock().turn = Turn::Closed;
        self.shared.changed.notify_one();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Batch> {
        lock(&self.batch)
    }

    fn serve(&self, function: &Function, stack: usize) {
        let _containment = Containment::of_this_thread(&self.fatal_signal, stack);
        let _attached = self.throttle.attach_this_thread();
        self.lock().thread = Subject::this_thread();
        let mut body = (function.make_body)();
        let mut output = String::new();
        loop {
            let waited = self.changed.wait_while(self.lock(), |batch| batch.turn == Turn::Caller);
            let mut batch = waited.unwrap_or_else(PoisonError::into_inner);
            let mut since = Instant::now();
            let mut used = processor_time();
            let batch_over = since + BATCH_TIME;
            let inputs = mem::take(&mut batch.inputs);
            while batch.turn == Turn::Function {
                let input = &inputs[batch.next_input()];
                batch.running_since = Some(since);
                drop(batch);
                let end = call(&mut body, input, &mut output);
                if self.fatal_signal.load(Ordering::Relaxed) != 0 {
                    // It got to its end in the reserve, which is still an overflow.
                    return;
                }
                let now = Instant::now();
                let wall_time = now - since;
                // To ask the kernel costs more than a brief call does.
                let ran = if wall_time > GRAIN {
                    processor_time().saturating_sub(used)
                } else {
                    wall_time
                };
                used += ran;
                batch = self.lock();
                let time = own_time(wall_time, ran, batch.stopwatch.as_ref());
                batch.stopwatch = None;
                batch.finish(end, &output, time, now >= batch_over);
                since = now;
            }
            batch.inputs = inputs;
            if batch.turn == Turn::Closed {
                return;
            }
            drop(batch);
            self.changed.notify_one();
        }
    }
}

/// Of this thread.
fn processor_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

fn call(body: &mut Body, input: &[u8], output: &mut String) -> End {
    output.clear();
    let (end, why) = match containment::catch_panic(|| body(input, output)) {
        Ok(Ok(())) => return End::Exited(0),
        Ok(Err(why)) => (End::Declined, why),
        Err(why) => (End::Panicked, why),
    };
    *output = why;
    end
}

impl Batch {
    fn load(&mut self, calls: &[Call], limits: &Limits) {
        self.inputs.clear();
        self.input_ends.clear();
        self.outputs.clear();
        self.finished.clear();
        for call in calls {
            self.inputs.extend_from_slice(call.stdin);
            self.input_ends.push(self.inputs.len());
        }
        self.limits = *limits;
        self.running_since = None;
        self.turn = if calls.is_empty() { Turn::Caller } else { Turn::Function };
    }

    /// Whether the running call's own time is above the limit.
    fn has_passed(&mut self, wall_time: Duration) -> bool {
        let start = || Stopwatch::joining(self.thread.clone(), wall_time);
        self.stopwatch.get_or_insert_with(start).has_passed(self.limits.time)
    }

    fn next_input(&self) -> Range<usize> {
        let next = self.finished.len();
        let start = next.checked_sub(1).map_or(0, |last| self.input_ends[last]);
        start..self.input_ends[next]
    }

    fn finish(&mut self, end: End, output: &str, time: Duration, batch_is_late: bool) {
        if self.turn == Turn::Closed {
            return;
        }
        let kept = output.len().min(usize::try_from(self.limits.output).unwrap_or(usize::MAX));
        let end = match end {
            End::Exited(0) if time > self.limits.time => End::Timeout,
            End::Exited(0) if kept < output.len() => End::OutputLimit,
            end => end,
        };
        let start = self.outputs.len();
        self.outputs.extend_from_slice(&output.as_bytes()[..kept]);
        self.finished.push(Finished { end, output: start..self.outputs.len(), time });
        let broke_a_limit = matches!(end, End::Timeout | End::OutputLimit);
        if batch_is_late || broke_a_limit || self.finished.len() == self.input_ends.len() {
            self.turn = Turn::Caller;
        }
    }

    fn executions(&self) -> Vec<Execution> {
        let execution = |one: &Finished| {
            Execution::of_function(one.end, &self.outputs[one.output.clone()], one.time)
        };
        self.finished.iter().map(execution).collect()
    }
}

impl Execution {
    /// If so, a signal's name would say less than its standard error does.
    pub fn is_a_functions_crash(&self) -> bool {
        matches!(self.end, End::Signalled(it) if self.stderr == containment::explain(it).as_bytes())
    }

    /// `output` is the answer, or else why there is none.
    pub fn of_function(end: End, output: &[u8], time: Duration) -> Self {
        let (stdout, stderr) = match end {
            End::Panicked | End::Declined | End::Signalled(_) => (Vec::new(), output.to_vec()),
            _ => (output.to_vec(), Vec::new()),
        };
        Self { end, stdout, stderr, collected: None, time, memory: None }
    }
}
