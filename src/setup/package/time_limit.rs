//! The time limit of a package that states none: a multiple of what its right solutions take here.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use crate::cases::Case;
use crate::judge::{Judge, Policy, Reference};
use crate::program::{self, Cancel, End, Limits};
use crate::setup::Setup;
use crate::store::files::{self, read_tidily};
use crate::sync::lock;
use crate::task::{Actor, Expected, Sample, Task};
use crate::text::short_time;
use crate::vocabulary::{Origin, Role};

/// A program that takes longer is taken to hang. Such a solution is no measure of the limit.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);
/// The seconds after which a solution is timed on no more tests, and those that do not count.
const BUDGET: f64 = 5.0;
const TRIFLE: f64 = 0.1;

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

    fn explanation(&self, solution: &str, slowest: f64) -> String {
        let (limit, multiplier) = (self.limit(slowest), self.multiplier);
        let why = if limit == self.resolution {
            let most = short_time(limit.as_secs_f64() / multiplier);
            format!("the least that it may be, as no right solution takes over {most} here")
        } else {
            let slowest = short_time(slowest);
            format!("{multiplier} times the {slowest} that {solution} takes here, rounded up")
        };
        format!("the package states no time limit, so it is {limit:?}: {why}")
    }
}

/// A solution's seconds on each test that it was timed on.
type Times = Vec<Option<f64>>;

struct Timed {
    solution: Actor,
    times: Times,
}

impl Timed {
    fn slowest(&self) -> f64 {
        self.times.iter().flatten().copied().fold(0.0, f64::max)
    }

    fn is_whole(&self) -> bool {
        !self.times.contains(&None)
    }
}

impl Setup {
    /// It is measured once on a machine, so that a replay and a resumed run have the same limit.
    pub(in crate::setup) fn derive_time_limit(&self, task: &mut Task) -> Result<()> {
        let Some(package) = &self.package else { return Ok(()) };
        let is_needed = !task.solutions.is_empty() && !task.samples.is_empty();
        let Some(timing) = package.timing.as_ref().filter(|_| is_needed) else { return Ok(()) };
        let mut solutions = self.plain_builds(&timing.solutions, task);
        // The quick ones show which tests are hard.
        let rank = |name: &String| package.oracles.iter().position(|it| it == name);
        solutions.sort_by_key(|it| rank(&it.name).unwrap_or(usize::MAX));
        let timed = time_all(task, solutions)?;
        let Some(slowest) = timed.iter().max_by(|a, b| a.slowest().total_cmp(&b.slowest())) else {
            return Ok(());
        };
        task.limits.time = timing.limit(slowest.slowest());
        task.warnings.push(timing.explanation(&slowest.solution.name, slowest.slowest()));
        excuse_the_partly_timed(task, &timed);
        if package.may_change_oracle {
            take_quicker_oracle(task, &timed);
        }
        Ok(())
    }

    /// Those of them that build. The limit does not depend on which solutions a run tests, or how.
    fn plain_builds(&self, names: &[String], task: &Task) -> Vec<Actor> {
        let is_plain = !self.settings.task.debug && !self.settings.task.sanitize;
        let mut plain = self.clone();
        (plain.settings.task.debug, plain.settings.task.sanitize) = (false, false);
        let build = |name: &String| match task.solutions.iter().find(|it| it.name == *name) {
            Some(actor) if is_plain => Some(actor.clone()),
            _ if task.not_run.iter().any(|it| it.name == *name) => None,
            _ => plain.build(&plain.pick_named(Role::Solution, name).ok()?).ok(),
        };
        names.par_iter().filter_map(build).collect()
    }
}

/// It leaves out those that hang.
fn time_all(task: &Task, solutions: Vec<Actor>) -> Result<Vec<Timed>> {
    let (mut hardness, mut all) = (vec![0.0; task.samples.len()], Vec::new());
    for solution in solutions {
        let measure = || Ok(serde_json::to_string(&times(task, &solution, &hardness)?)?);
        let times = serde_json::from_str(&program::remembered(&facts(task, &solution), measure)?)?;
        let timed = Timed { solution, times };
        if timed.slowest() < PATIENCE.as_secs_f64() {
            hardness.iter_mut().zip(&timed.times).for_each(|(sum, it)| *sum += it.unwrap_or(0.0));
            all.push(timed);
        }
    }
    Ok(all)
}

/// A test that one was not timed on might have raised the limit, so the limit cannot fail it.
fn excuse_the_partly_timed(task: &mut Task, timed: &[Timed]) {
    let mut names = Vec::new();
    for solution in &mut task.solutions {
        if timed.iter().any(|it| it.solution.name == solution.name && !it.is_whole()) {
            solution.allowance = PATIENCE;
            names.push(solution.name.clone());
        }
    }
    if !names.is_empty() {
        task.warnings.push(format!(
            "too slow to be timed on every test, and so held to {PATIENCE:?} in place of that \
             limit: {}",
            names.join(", ")
        ));
    }
}

/// Only a clear lead counts, so that the oracle seldom differs from one machine to the next.
fn take_quicker_oracle(task: &mut Task, timed: &[Timed]) {
    let own = timed.iter().find(|it| task.oracle.iter().any(|own| own.name == it.solution.name));
    let Some(own) = own.map(Timed::slowest).filter(|seconds| *seconds > TRIFLE) else { return };
    let is_accepted = |it: &&Timed| task.expect.get(&it.solution.name) == Some(&Expected::ACCEPTED);
    let quicker = timed.iter().filter(is_accepted).filter(|it| it.slowest() * 2.0 < own);
    if let Some(best) = quicker.min_by(|a, b| a.slowest().total_cmp(&b.slowest())) {
        task.oracle = Some(best.solution.in_role(Role::Oracle));
    }
}

fn facts(task: &Task, solution: &Actor) -> Vec<String> {
    let programs = [solution].into_iter().chain(&task.interactor).filter_map(|it| it.program());
    let stamp = |test: &Sample| {
        let metadata = test.input.metadata().ok();
        format!("test {:?}", metadata.map(|it| (it.len(), it.modified().ok())))
    };
    programs.map(|it| it.fingerprint()).chain(task.samples.iter().map(stamp)).collect()
}

/// Takes the hardest tests first, and then the longest, for as long as the budget lasts.
fn times(task: &Task, solution: &Actor, hardness: &[f64]) -> Result<Times> {
    let length = |at: &usize| files::length(&task.samples[*at].input);
    let mut order = Vec::from_iter(0..hardness.len());
    order.sort_by_cached_key(|at| Reverse(length(at)));
    order.sort_by(|a, b| hardness[*b].total_cmp(&hardness[*a]));
    let times = Mutex::new(vec![None; order.len()]);
    let spent = || lock(&times).iter().flatten().filter(|it| **it > TRIFLE).sum::<f64>();
    let has_budget = |_: &usize| spent() < BUDGET;
    order.into_iter().take_while(has_budget).par_bridge().try_for_each(|at| {
        let seconds = time(task, solution, &task.samples[at])?.as_secs_f64();
        lock(&times)[at] = Some(seconds);
        anyhow::Ok(())
    })?;
    Ok(times.into_inner()?)
}

fn time(task: &Task, solution: &Actor, test: &Sample) -> Result<Duration> {
    let limits = Limits { time: PATIENCE, ..task.limits };
    let policy = Policy { reference: Reference::Nothing, limits, ..Policy::of(task) };
    let case = Case::new(read_tidily(&test.input)?, Origin::File(test.input.clone()));
    let answer = test.answer.as_deref().filter(|_| task.interactor.is_some());
    let answer = answer.map(read_tidily).transpose()?;
    let mut judge = Judge::new(task, Cancel::default());
    let run = judge.try_once(&case, solution, &policy, answer.as_deref())?.execution;
    Ok(if run.end == End::Timeout { PATIENCE } else { run.time })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::scripted;

    /// A task whose solutions have these times on two tests. The first is its oracle.
    fn timed(all: &[(&str, [Option<f64>; 2])]) -> (Task, Vec<Timed>) {
        let mut task = scripted::task("corpus".as_ref());
        let solution = task.solutions.remove(0);
        let timed = Vec::from_iter(all.iter().map(|(name, times)| {
            let mut solution = solution.clone();
            solution.name = (*name).into();
            task.expect.insert(solution.name.clone(), name.parse().unwrap_or(Expected::ACCEPTED));
            task.solutions.push(solution.clone());
            Timed { solution, times: times.to_vec() }
        }));
        task.oracle = Some(timed[0].solution.in_role(Role::Oracle));
        (task, timed)
    }

    #[test]
    fn only_an_accepted_solution_with_a_clear_lead_replaces_the_oracle() {
        let oracle = |first, second| {
            let all = [("first", first), ("second", second), ("wrong-answer", 0.0)];
            let (mut task, timed) = timed(&all.map(|(name, it)| (name, [Some(it); 2])));
            take_quicker_oracle(&mut task, &timed);
            task.oracle.unwrap().name
        };
        let oracles = [oracle(1.0, 0.4), oracle(1.0, 0.6), oracle(0.05, 0.01)];
        assert_eq!(oracles, ["second", "first", "first"]);
    }

    #[test]
    fn the_limit_does_not_hold_a_solution_that_missed_a_test() {
        let (mut task, timed) = timed(&[("whole", [Some(1.0); 2]), ("slow", [Some(6.0), None])]);
        excuse_the_partly_timed(&mut task, &timed);
        let allowances = Vec::from_iter(task.solutions.iter().map(|it| it.allowance));
        assert_eq!(allowances, [Duration::ZERO, PATIENCE]);
    }

    #[test]
    fn the_limit_is_the_least_whole_number_of_steps_that_leaves_the_margin() {
        let limit = |multiplier, millis, slowest| {
            let resolution = Duration::from_millis(millis);
            Timing { multiplier, resolution, solutions: Vec::new() }.limit(slowest).as_millis()
        };
        assert_eq!([0.0, 0.2, 0.21].map(|it| limit(5.0, 1000, it)), [1000, 1000, 2000]);
        assert_eq!(limit(2.0, 250, 0.3), 750);
    }

    #[test]
    fn a_limit_is_never_explained_as_a_multiple_of_no_time() {
        let resolution = Duration::from_millis(100);
        let timing = Timing { multiplier: 40.0, resolution, solutions: Vec::new() };
        let words = |slowest| timing.explanation("a.c", slowest);
        assert!(words(0.0).ends_with("as no right solution takes over 2.5 ms here"));
        assert!(words(0.004).contains("200ms: 40 times the 4.0 ms that a.c takes"));
    }
}
