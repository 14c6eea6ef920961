//! A task's time.

use std::time::{Duration, Instant};

use super::{Purpose, Session};
use crate::program::{Cancel, now_awake};

pub(super) struct Clock {
    since: Instant,
    before: Duration,
    pub budget: Option<Duration>,
    /// When the stage at hand ends, if the task is run in stages.
    stage_end: Option<Duration>,
}

impl Session<'_> {
    pub(super) fn start_clock(&mut self) {
        let (tasks, at) = (&self.state.log.tasks, self.at);
        let seconds = |at: usize| Duration::from_secs_f64(tasks[at].summary.seconds);
        let spent = (0..at).map(|at| seconds(at).saturating_sub(self.overtime(at))).sum();
        // What is left of the time is shared evenly among the tasks that are left.
        let budget = self.plan.time.filter(|_| self.purpose != Purpose::Replay).map(|time| {
            let even = time.saturating_sub(spent) / (tasks.len() - at) as u32;
            // An earlier task that ran over must not leave this one unrun.
            even.max(time / tasks.len() as u32 / 4)
        });
        self.clock =
            Some(Clock { since: now_awake(), before: seconds(at), budget, stage_end: None });
    }

    /// Where failures are expected they are the run's work, so all of it counts.
    fn overtime(&self, at: usize) -> Duration {
        if self.tasks[at].has_expectations() {
            Duration::ZERO
        } else {
            self.state.positions[at].overtime
        }
    }

    /// What is left of the task's time, or of its stage's, if that has a limit.
    pub fn time_left(&self) -> Option<Duration> {
        let clock = self.clock.as_ref()?;
        Some(clock.stage_end.or(clock.budget)?.saturating_sub(self.time_counted()))
    }

    pub fn time_counted(&self) -> Duration {
        self.elapsed().saturating_sub(self.overtime(self.at))
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.clock
            .as_ref()
            .map_or(Duration::ZERO, |clock| clock.before + (now_awake() - clock.since))
    }

    /// Does work for which the task's time seems to end after `time`.
    pub fn in_stage<T>(&mut self, time: Option<Duration>, work: impl FnOnce(&mut Self) -> T) -> T {
        let end = time.map(|time| self.time_counted() + time);
        self.clock.iter_mut().for_each(|clock| clock.stage_end = end);
        let result = work(self);
        self.clock.iter_mut().for_each(|clock| clock.stage_end = None);
        result
    }

    /// Does something that must not use up the search's time.
    pub fn in_overtime<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (started, before) = (self.elapsed(), self.position().overtime);
        let result = work(self);
        self.position().overtime = before + self.elapsed().saturating_sub(started);
        result
    }

    /// Due when the run is interrupted, or the task's time is up.
    pub fn cancel(&self) -> Cancel {
        Cancel {
            deadline: self.time_left().map(|left| Instant::now() + left),
            ..self.plan.cancel()
        }
    }

    /// Does something that the task's clock does not count, such as compiling.
    pub fn off_the_clock<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = now_awake();
        let result = work();
        self.clock.iter_mut().for_each(|clock| clock.since += now_awake() - started);
        result
    }
}
