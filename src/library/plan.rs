//! How long a task runs and on which cases: its own options, and the environment's.

use std::env;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use crate::cases::{self, Stream};
use crate::session::Plan;
use crate::task::Task;
use crate::text::{self, shell_word};
use crate::vocabulary::Seed;

const REPLAY: &str = "GAINSAY_REPLAY";
const SEED: &str = "GAINSAY_SEED";
const CASES: &str = "GAINSAY_CASES";
const TIME: &str = "GAINSAY_TIME";

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// As many as proptest runs, so that a test which was moved from there is never the weaker.
const TYPED_MIN_CASES: u64 = 256;
const MOST_JOBS: usize = 4096;

#[derive(Default)]
pub(super) struct Budget {
    pub seed: Option<u64>,
    pub cases: Option<u64>,
    pub min_cases: Option<u64>,
    pub time: Option<Duration>,
    pub jobs: Option<usize>,
    pub is_exhaustive: bool,
}

impl Budget {
    pub fn plan(&self, is_typed: bool) -> Result<Plan> {
        let default = Plan::default();
        let jobs = self.jobs.unwrap_or(default.jobs);
        ensure!((1..=MOST_JOBS).contains(&jobs), "`jobs` is {jobs}: give from 1 to {MOST_JOBS}");
        // Either variable replaces both of the test's own ends, or a nightly run would stop at the other.
        let (cases, time) = match (variable(CASES, count)?, variable(TIME, text::duration)?) {
            ends if ends != (None, None) && !self.is_exhaustive => ends,
            _ => (self.cases, self.time),
        };
        let has_no_end = cases.is_none() && time.is_none() && !self.is_exhaustive;
        let least = self.min_cases.or((has_no_end && is_typed).then_some(TYPED_MIN_CASES));
        Ok(Plan {
            seed: variable(SEED, run_seed)?.or(self.seed),
            cases,
            least_cases: least.unwrap_or(0).min(cases.unwrap_or(u64::MAX)),
            time: time.or(has_no_end.then_some(DEFAULT_TIME)),
            exhaustive: self.is_exhaustive,
            jobs,
            ..default
        })
    }
}

/// The one case that is to be run, if the environment names one for this task or for any.
pub(super) fn seed_to_replay(task: &Task) -> Result<Option<Seed>> {
    let seed = variable(REPLAY, |text| {
        let (seed, name) = text.split_once('@').unwrap_or((text, task.name.trim_end()));
        let parse = || cases::source_of(task, Stream::default())?.parse_seed(seed);
        (name == task.name.trim_end()).then(parse).transpose().map_err(|it| text::explain(&it))
    });
    seed.map(Option::flatten)
}

/// What stands before a command, so that this task runs that case alone, and others as they would.
pub(super) fn replaying(seed: Seed, task: &str) -> String {
    format!("{REPLAY}={} ", shell_word(&format!("{seed}@{task}")))
}

/// The same for a whole run, which is the way back to a case that has no seed of its own.
pub(super) fn repeating(seed: u64) -> String {
    let ends = [CASES, TIME].map(|name| Some(format!("{name}={} ", shell_word(&value(name)?))));
    format!("{SEED}={seed} {}", String::from_iter(ends.into_iter().flatten()))
}

/// An empty one is unset, as CI systems leave them so.
fn value(name: &str) -> Option<String> {
    Some(env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|text| !text.is_empty())
}

fn variable<T>(name: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>> {
    let parse = |text: String| parse(&text).map_err(|why| anyhow!("{name} is `{text}`: {why}"));
    value(name).map(parse).transpose()
}

fn count(text: &str) -> Result<u64, String> {
    let count = text.replace('_', "").parse().ok().filter(|&count| count > 0);
    count.ok_or("write a whole number above zero, such as 100000".into())
}

fn run_seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| {
        format!("write a decimal number from 0 to {}; one case's seed goes in {REPLAY}", u64::MAX)
    })
}
