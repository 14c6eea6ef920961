//! The time limit of a package that states none: a multiple of what its right solutions take here.

use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use crate::cases::Case;
use crate::judge::{Judge, Policy, Reference};
use crate::program::{self, Cancel, End, Limits};
use crate::setup::Setup;
use crate::store::files::read_tidily;
use crate::task::{Actor, Sample, Task};
use crate::vocabulary::{Origin, Role};

/// A program that takes longer is taken to hang. Such a solution is no measure of the limit.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub(super) struct Timing {
    pub multiplier: f64,
    /// The limit is a whole number of these.
    pub resolution: Duration,
    pub solutions: Vec<String>,
}

impl Timing {
    fn limit(&self, slowest: f64) -> Duration {
        let steps = (slowest * self.multiplier / self.resolution.as_secs_f64()).ceil();
        self.resolution.saturating_mul((steps as u32).max(1))
    }
}

impl Setup {
    /// It is measured once on a machine, so that a replay and a resumed run have the same limit.
    pub(in crate::setup) fn derive_time_limit(&self, task: &mut Task) -> Result<()> {
        let timing = self.package.as_ref().and_then(|package| package.timing.as_ref());
        let Some(timing) = timing.filter(|_| !task.solutions.is_empty()) else { return Ok(()) };
        if task.samples.is_empty() {
            return Ok(());
        }
        // The limit does not depend on which solutions this run tests, or how.
        let mut plain = self.clone();
        (plain.settings.task.debug, plain.settings.task.sanitize) = (false, false);
        let is_plain = !self.settings.task.debug && !self.settings.task.sanitize;
        let build = |name: &String| match task.solutions.iter().find(|it| it.name == *name) {
            Some(actor) if is_plain => Some(actor.clone()),
            _ if task.not_run.iter().any(|it| it.name == *name) => None,
            _ => plain.build(&plain.pick_named(Role::Solution, name).ok()?).ok(),
        };
        let solutions: Vec<_> = timing.solutions.par_iter().filter_map(build).collect();
        let time_of = |solution: &Actor| {
            let measure = || Ok(slowest(task, solution)?.as_secs_f64().to_string());
            anyhow::Ok(program::remembered(&facts(task, solution), measure)?.parse::<f64>()?)
        };
        let times = solutions.par_iter().map(time_of).collect::<Result<Vec<_>>>()?;
        let slowest = times.into_iter().zip(&solutions).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((seconds, solution)) = slowest {
            task.limits.time = timing.limit(seconds);
            task.warnings.push(format!(
                "the package states no time limit, so it is {:?}: {} times the {seconds:.2} s that \
                 {} takes here, rounded up",
                task.limits.time, timing.multiplier, solution.name
            ));
        }
        Ok(())
    }
}

fn facts(task: &Task, solution: &Actor) -> Vec<String> {
    let programs = [solution].into_iter().chain(&task.interactor).filter_map(|it| it.program());
    let stamp = |test: &Sample| {
        let metadata = test.input.metadata().ok();
        format!("{:?}", metadata.map(|it| (it.len(), it.modified().ok())))
    };
    programs.map(|it| it.fingerprint()).chain(task.samples.iter().map(stamp)).collect()
}

/// Zero for a solution that hangs.
fn slowest(task: &Task, solution: &Actor) -> Result<Duration> {
    let limits = Limits { time: PATIENCE, ..task.limits };
    let policy = Policy { reference: Reference::Nothing, limits, ..Policy::of(task) };
    let (mut judge, mut slowest) = (Judge::new(task, Cancel::default()), Duration::ZERO);
    for test in &task.samples {
        let case = Case::new(read_tidily(&test.input)?, Origin::File(test.input.clone()));
        let answer = test.answer.as_deref().filter(|_| task.interactor.is_some());
        let answer = answer.map(read_tidily).transpose()?;
        let run = judge.try_once(&case, solution, &policy, answer.as_deref())?.execution;
        if run.end == End::Timeout {
            return Ok(Duration::ZERO);
        }
        slowest = slowest.max(run.time);
    }
    Ok(slowest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_least_whole_number_of_steps_that_leaves_the_margin() {
        let limit = |multiplier, millis, slowest| {
            let resolution = Duration::from_millis(millis);
            Timing { multiplier, resolution, solutions: Vec::new() }.limit(slowest).as_millis()
        };
        assert_eq!([0.0, 0.2, 0.21].map(|it| limit(5.0, 1000, it)), [1000, 1000, 2000]);
        assert_eq!(limit(2.0, 250, 0.3), 750);
    }
}
