//! What flags and `gainsay.toml` can set. A field's comment is its line in `--help`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::subtasks::Subtask;
use super::units::{self, Timeout};
use crate::task::{CompareMode, Expected, Objective, Protocol};
use crate::vocabulary::Role;

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct Settings {
    #[command(flatten)]
    pub search: SearchSettings,
    #[command(flatten)]
    pub failure: FailureSettings,
    #[command(flatten)]
    pub task: TaskSettings,
}

// How long to search, and where.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Search")]
pub(crate) struct SearchSettings {
    /// The run's seed, a decimal number [default: random]
    #[arg(long, value_name = "S", value_parser = run_seed)]
    pub seed: Option<u64>,
    /// Stop after this many cases of each task
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    /// Stop after this long in all, such as 30s or 8h [default: 10s, unless --cases is given]
    #[arg(long, value_parser = units::duration)]
    pub time: Option<Duration>,
    /// Run every valid input, smallest first, with no default time limit
    #[arg(long)]
    pub exhaustive: bool,
    /// Workers [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub jobs: Option<u16>,
    /// Go on after a failure, and keep the smallest inputs of each kind
    #[arg(long)]
    pub keep_going: bool,
    /// Keep the run's state and reports here; the same command resumes an unfinished run
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Take this worker's own stream of cases: any number, or `auto` to ask the scheduler
    #[arg(long, value_name = "ID", value_parser = shard)]
    pub shard: Option<Shard>,
}

// What to do with a failure.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Failures")]
pub(crate) struct FailureSettings {
    /// The budget for shrinking one failure [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    pub shrink_time: Option<Duration>,
    /// Report failing inputs as they were found
    #[arg(long, conflicts_with = "shrink_time")]
    pub no_shrink: bool,
    /// Do not run a C or C++ solution under the sanitizers, for a short pass or after a failure
    #[arg(long)]
    pub no_diagnosis: bool,
}

// The programs, and how they are judged.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Task")]
pub(crate) struct TaskSettings {
    /// A solution to test; repeat for several [default: sol*, main, wrong*]
    #[arg(long, value_name = "PROGRAM")]
    pub solution: Vec<String>,
    /// Leave out a package's solutions whose paths match, such as '*.hs'
    #[arg(long, value_name = "PATTERN")]
    pub skip: Vec<String>,
    /// What solutions should get, by their names. No flag sets it.
    #[arg(skip)]
    pub expect: BTreeMap<String, Expected>,
    /// The program that is slow and right [default: brute, naive, slow, oracle]
    #[arg(long, value_name = "PROGRAM")]
    pub oracle: Option<String>,
    /// Fail a case only on a crash, a limit or the checker's word
    #[arg(long, conflicts_with = "oracle")]
    pub no_oracle: bool,
    /// The input spec [default: input.spec]
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,
    /// Extra limits on the input, such as 'n <= 8; a <= 20'
    #[arg(long = "where", value_name = "CLAUSES", allow_hyphen_values = true)]
    pub clauses: Vec<String>,
    /// Keep to one of the [subtasks] of gainsay.toml
    #[arg(long, value_name = "NAME")]
    pub subtask: Option<String>,
    #[arg(skip)]
    pub subtasks: BTreeMap<String, Subtask>,
    /// Take cases from this program; {seed} places its seed; repeat for several [default: gen, generator]
    #[arg(long = "gen", alias = "generator", value_name = "PROGRAM")]
    pub generator: Vec<String>,
    /// Give the generator the seeds 0, 1, 2 and so on
    #[arg(long)]
    pub sequential_seeds: bool,
    /// Says whether an input is valid; repeat for several [default: valid, validator, verifier]
    #[arg(long, value_name = "PROGRAM")]
    pub validator: Vec<String>,
    /// Says whether an output is right [default: check, checker]
    #[arg(long, value_name = "PROGRAM")]
    pub checker: Option<String>,
    /// Talks to an interactive solution [default: interactor]
    #[arg(long, value_name = "PROGRAM")]
    pub interactor: Option<String>,
    /// How the checker, validator and interactor are called [default: testlib]
    #[arg(long)]
    pub protocol: Option<Protocol>,
    /// The checker's or interactor's score that is full marks [default: the oracle's score]
    #[arg(long, value_name = "POINTS", value_parser = points, allow_negative_numbers = true)]
    pub full_score: Option<f64>,
    /// Whether a higher or a lower score is better [default: max, or min if full marks are 0]
    #[arg(long)]
    pub objective: Option<Objective>,
    /// How outputs are compared: tokens, exact, float:1e-6, first-token or first-line [default: tokens]
    #[arg(long, value_name = "MODE")]
    pub compare: Option<CompareMode>,
    /// Take YES and yes as equal
    #[arg(long)]
    pub ignore_case: bool,
    /// A solution's time for one case; 3x multiplies the task's own [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = units::timeout)]
    pub timeout: Option<Timeout>,
    /// A solution's memory [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = units::size)]
    pub memory: Option<u64>,
    /// A solution's stack [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = units::size)]
    pub stack: Option<u64>,
    /// The most that a solution may print [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = units::size)]
    pub output_limit: Option<u64>,
    /// The oracle's hard limit for one case [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    pub oracle_timeout: Option<Duration>,
    /// The file that solutions and the oracle read in place of standard input
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<String>,
    /// The file that they write in place of standard output
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<String>,
    /// More options for the solution's compiler, such as '-DDEBUG -I ../lib'
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    pub flags: Vec<String>,
    /// Set by `replay --debug`.
    #[arg(skip)]
    pub debug: bool,
    /// Run C and C++ solutions under the address and undefined-behaviour sanitizers
    #[arg(long)]
    pub sanitize: bool,
    /// Start a new process of the plain build for every execution
    #[arg(long)]
    pub fresh: bool,
    /// Where failing inputs are kept [default: corpus/ in the task's folder; corpus/E/ for E.cpp]
    #[arg(long, value_name = "DIR")]
    pub corpus: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shard {
    Number(u64),
    Auto,
}

fn shard(text: &str) -> Result<Shard, String> {
    match text {
        "auto" => Ok(Shard::Auto),
        _ => text.parse().map(Shard::Number).map_err(|_| "give a number, or `auto`".into()),
    }
}

fn points(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|it: &f64| it.is_finite());
    number.ok_or_else(|| "write a number, such as 1 or 100".into())
}

fn run_seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| {
        if text.starts_with('g') && text.contains('-') {
            format!("that is one case's seed: run it with `gainsay replay --seed {text}`")
        } else {
            format!("a run's seed is a decimal number from 0 to {}", u64::MAX)
        }
    })
}

impl From<TaskSettings> for Settings {
    fn from(task: TaskSettings) -> Self {
        Self { task, ..Self::default() }
    }
}

impl TaskSettings {
    /// The time limit, if one is stated, before any factor.
    pub(super) fn time_limit(&self) -> Option<Duration> {
        self.timeout?.time
    }

    /// The programs that are named for a role.
    pub(super) fn programs(&self, role: Role) -> &[String] {
        match role {
            Role::Solution => &self.solution,
            Role::Oracle => self.oracle.as_slice(),
            Role::Generator => &self.generator,
            Role::Validator => &self.validator,
            Role::Checker => self.checker.as_slice(),
            Role::Interactor => self.interactor.as_slice(),
        }
    }
}
