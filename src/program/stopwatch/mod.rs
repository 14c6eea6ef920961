//! Measures a program's own time: what it has had of the processor, and what it has slept.
//!
//! The kernel tells how long each thread has run, and how long it has waited for a core. The rest is
//! sleep. But a wait is told only once it is over, so the rest is counted only when a look finds
//! every thread asleep. What cannot be told is thus left out, and nobody is blamed for it.

mod threads;

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::process::{TICK, suspensions};
pub(super) use threads::Subject;
use threads::{State, Thread};

/// Looks become rarer as an execution goes on, until it nears its limit.
const LOOKS_FOR_EACH_DOUBLING: u32 = 32;
const LONGEST_INTERVAL: Duration = Duration::from_millis(25);
/// After a longer gap between two looks we have been frozen, and most likely the program too.
const LONGEST_GAP: Duration = Duration::from_secs(1);
/// A program that is never given a core, or always an answer, must end too: after this many times
/// its limit, and this much more.
const BACKSTOP: (u32, Duration) = (100, Duration::from_secs(10));
/// An execution on a fast path is not looked at before it has taken this long.
pub(super) const BRIEF: Duration = Duration::from_micros(2500);
/// The processor time that a thread reads of itself may be behind by about this much.
pub(super) const GRAIN: Duration = Duration::from_millis(5);

pub(super) struct Stopwatch {
    subject: Subject,
    started: Instant,
    /// The last look, and [`suspensions`] then.
    looked: (Instant, u64),
    next_look: Instant,
    /// As each was last seen.
    threads: FxHashMap<u32, Thread>,
    state: State,
    ran: Duration,
    slept: Duration,
    /// Wall time, less the time that we were stopped.
    awake: Duration,
    /// Seconds since all last slept, less what has been run and waited for a core.
    unexplained: f64,
    /// The inodes of the pipes through which it talks to another program.
    pipes: Vec<u64>,
    /// If it was last seen to wait on those: for how long since the look before, if not yet counted.
    listened: Option<Duration>,
}

impl Stopwatch {
    /// For a process that was made just after `started`.
    pub fn from_birth(subject: Subject, started: Instant) -> Self {
        Self {
            subject,
            started,
            looked: (Instant::now(), suspensions()),
            next_look: started + TICK,
            threads: FxHashMap::default(),
            state: State::Runnable,
            ran: Duration::ZERO,
            slept: Duration::ZERO,
            awake: Duration::ZERO,
            unexplained: 0.0,
            pipes: Vec::new(),
            listened: None,
        }
    }

    /// For threads that have done other work before, and have been at this for `so_far`.
    pub fn joining(subject: Subject, so_far: Duration) -> Self {
        let (now, threads) = (Instant::now(), subject.threads(&[]));
        let state = state_of(&threads);
        Self {
            started: now.checked_sub(so_far).unwrap_or(now),
            slept: if state == State::Asleep {
                so_far.min(LONGEST_INTERVAL)
            } else {
                Duration::ZERO
            },
            state,
            threads: threads.into_iter().collect(),
            ..Self::from_birth(subject, now)
        }
    }

    pub fn wall_time(&self) -> Duration {
        self.started.elapsed()
    }

    /// `processor_time` is another count of it, such as the kernel's at the end.
    pub fn own_time(&self, processor_time: Duration) -> Duration {
        let since_look = self.looked.0.elapsed().min(LONGEST_INTERVAL);
        let slept_on = if self.state == State::Asleep { since_look } else { Duration::ZERO };
        (self.ran.max(processor_time) + self.slept + slept_on).min(self.wall_time())
    }

    pub fn until_next_look(&self) -> Duration {
        self.next_look.saturating_duration_since(Instant::now())
    }

    /// Looks at the threads, if that is due, and says whether they have had more than `limit`.
    pub fn has_passed(&mut self, limit: Duration) -> bool {
        if self.until_next_look().is_zero() {
            self.look();
            let wall = self.wall_time();
            let usual = (wall / LOOKS_FOR_EACH_DOUBLING).min(LONGEST_INTERVAL);
            let left = limit.saturating_sub(self.ran + self.slept);
            self.next_look = Instant::now() + usual.min(left).max(TICK);
        }
        (self.ran + self.slept).min(self.wall_time()) > limit
            || self.awake > limit.saturating_mul(BACKSTOP.0).saturating_add(BACKSTOP.1)
    }

    fn look(&mut self) {
        let (before, now) = (self.looked, (Instant::now(), suspensions()));
        let (gap, seen) = (now.0 - before.0, self.subject.threads(&self.pipes));
        self.looked = now;
        let was_suspended = now.1 != before.1 || now.1 % 2 == 1;
        if !was_suspended {
            self.awake += gap.min(LONGEST_GAP);
        }
        // A thread takes its last wait for a core away with it.
        let mut has_lost_one = false;
        for (id, old) in self.threads.iter_mut().filter(|(_, old)| old.state == State::Runnable) {
            has_lost_one |= !seen.iter().any(|(it, new)| it == id && new.state != State::Ended);
            old.state = State::Ended;
        }
        self.unexplained += gap.as_secs_f64();
        for &(id, new) in &seen {
            let old = self.threads.insert(id, new).unwrap_or_default();
            // One that is seen for the first time may have a past.
            let ran = new.ran.saturating_sub(old.ran).min(gap + 2 * GRAIN);
            self.ran += ran;
            self.unexplained -= (ran + new.queued.saturating_sub(old.queued)).as_secs_f64();
        }
        if was_suspended || gap > LONGEST_GAP || has_lost_one {
            self.unexplained = 0.0;
        }

        self.state = state_of(&seen);
        let mut rest = || Duration::from_secs_f64(std::mem::take(&mut self.unexplained).max(0.0));
        self.listened = None;
        match self.state {
            State::Runnable | State::Ended => {}
            State::Asleep => self.slept += rest(),
            State::Listening => self.listened = Some(rest()),
        }
    }

    /// From now on, a wait on one of these pipes counts only through [`Self::count_listening`].
    pub fn converse_through(&mut self, pipes: Vec<u64>) {
        self.pipes = pipes;
    }

    /// Whether it has been seen to wait for the other program, since it was last excused.
    pub fn is_listening(&self) -> bool {
        self.listened.is_some()
    }

    pub fn count_listening(&mut self) {
        self.slept += self.listened.as_mut().map(std::mem::take).unwrap_or_default();
    }

    pub fn excuse_listening(&mut self) {
        self.listened = None;
    }
}

/// Where the system shows no thread, all time counts.
fn state_of(threads: &[(u32, Thread)]) -> State {
    threads.iter().map(|(_, thread)| thread.state).max().unwrap_or(State::Asleep)
}

/// The own time of an execution that timed itself, and was watched only if it took long.
pub(super) fn own_time(
    wall_time: Duration,
    processor_time: Duration,
    stopwatch: Option<&Stopwatch>,
) -> Duration {
    let own = stopwatch.map_or(processor_time, |it| it.own_time(processor_time));
    if wall_time <= own + GRAIN { wall_time } else { own }
}
