//! The public API: a thin layer over the engine that the command line uses.

mod assemble;
mod error;
mod fuzz;
#[cfg(feature = "cli")]
pub mod internals;
#[cfg(feature = "proptest")]
mod strategy;

use std::env;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Context;

use crate::cases::{self, Stream};
use crate::input::{Input, Solver};
use crate::replay::{self, Single};
use crate::search;
use crate::session::{Job, Plan};
use crate::spec::{Spec, SpecError};
use assemble::package_folder;
pub use error::Error;
use fuzz::Fuzzer;

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const REPLAY_VARIABLE: &str = "GAINSAY_REPLAY";

/// Where cases come from, a solution, and an oracle to compare it with.
#[must_use = "a task does nothing until `check`, `run` or `fuzz` is called"]
pub struct Task {
    name: String,
    spec: Option<String>,
    clauses: String,
    #[cfg(feature = "proptest")]
    strategy: Option<crate::task::MakeStrategy>,
    solution: Option<Solver>,
    oracle: Option<Solver>,
    oracle_limit: Option<String>,
    tolerance: Option<f64>,
    timeout: Option<Duration>,
    corpus: Option<PathBuf>,
    plan: Plan,
    fuzzer: Mutex<Option<Fuzzer>>,
}

impl Task {
    /// A task whose corpus is `corpus/<name>/`, beside your `Cargo.toml`.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            spec: None,
            clauses: String::new(),
            #[cfg(feature = "proptest")]
            strategy: None,
            solution: None,
            oracle: None,
            oracle_limit: None,
            tolerance: None,
            timeout: None,
            corpus: None,
            plan: Plan { time: None, ..Plan::default() },
            fuzzer: Mutex::new(None),
        }
    }

    /// Generates, validates and shrinks inputs by this spec.
    pub fn spec(self, text: &str) -> Self {
        Self { spec: Some(text.to_owned()), ..self }
    }

    /// Adds clauses to the spec, such as `"n <= 8; a <= 20"`, as `--where` does.
    pub fn restrict(self, clauses: &str) -> Self {
        Self { clauses: format!("{};{clauses}", self.clauses).trim_matches(';').to_owned(), ..self }
    }

    /// Takes cases from the proptest strategy that `make` returns. An input is a value as it prints.
    ///
    /// The strategy shrinks them too, unless the task also has a spec.
    ///
    /// ```
    /// use proptest::prelude::*;
    ///
    /// gainsay::Task::new("palindromes")
    ///     .strategy(|| "[ab]{1,12}".prop_map(|word| format!("{word}\n")))
    ///     .solution(|input| input.text().trim().bytes().eq(input.text().trim().bytes().rev()))
    ///     .oracle(|input| input.text().trim() == String::from_iter(input.text().trim().chars().rev()))
    ///     .cases(500)
    ///     .check();
    /// ```
    #[cfg(feature = "proptest")]
    pub fn strategy<S>(self, make: impl Fn() -> S + Send + Sync + 'static) -> Self
    where
        S: proptest::strategy::Strategy<Value: Display> + 'static,
    {
        use proptest::strategy::Strategy;
        let make = move || make().prop_map(|value| value.to_string()).boxed();
        Self { strategy: Some(std::sync::Arc::new(make)), ..self }
    }

    /// The function under test.
    pub fn solution<T: Display>(self, solve: impl Fn(&Input) -> T + Send + Sync + 'static) -> Self {
        Self { solution: Some(Solver::new(solve)), ..self }
    }

    /// The function that is slow and right.
    pub fn oracle<T: Display>(self, solve: impl Fn(&Input) -> T + Send + Sync + 'static) -> Self {
        Self { oracle: Some(Solver::new(solve)), ..self }
    }

    /// The largest inputs that the oracle is given, as clauses such as `"n <= 10"`.
    ///
    /// Sizes stop climbing where the oracle turns slow in any case. State a limit if it would turn
    /// wrong, overflow or run out of memory first.
    pub fn oracle_limit(self, clauses: &str) -> Self {
        Self { oracle_limit: Some(clauses.to_owned()), ..self }
    }

    /// Lets real numbers in the answers differ by this absolute or relative error.
    pub fn tolerance(self, error: f64) -> Self {
        Self { tolerance: Some(error), ..self }
    }

    /// How long the solution may take on one case: 2 s by default.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Keeps failing inputs in this folder instead.
    pub fn corpus(self, folder: impl AsRef<Path>) -> Self {
        Self { corpus: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Stops after this many cases.
    pub fn cases(mut self, cases: u64) -> Self {
        self.plan.cases = Some(cases);
        self
    }

    /// Stops after this long: 1 s by default, unless [`cases`](Self::cases) or
    /// [`exhaustive`](Self::exhaustive) sets another end.
    pub fn time(mut self, time: Duration) -> Self {
        self.plan.time = Some(time);
        self
    }

    /// Draws the same cases on every run. By default each run draws new ones.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = Some(seed);
        self
    }

    /// Runs every input of the spec, smallest first. It is an error if some are left unrun.
    pub fn exhaustive(mut self) -> Self {
        self.plan.exhaustive = true;
        self
    }

    /// Replays the corpus, and then searches.
    ///
    /// # Panics
    ///
    /// With the [`Error`] that [`run`](Self::run) would return.
    #[track_caller]
    pub fn check(&self) {
        if let Err(error) = self.run() {
            panic!("{error}");
        }
    }

    /// Replays the corpus, and then searches. Gives the number of cases that were compared.
    ///
    /// If the environment variable `GAINSAY_REPLAY` holds a case seed, only that case is run.
    ///
    /// # Errors
    ///
    /// If the solution fails, or the task cannot be run.
    pub fn run(&self) -> Result<u64, Error> {
        let task = self.assemble(&package_folder()).map_err(Error::of_set_up)?;
        let has_other_end = self.plan.cases.is_some() || self.plan.exhaustive;
        let time = self.plan.time.or((!has_other_end).then_some(DEFAULT_TIME));
        let plan = Plan { time, ..self.plan.clone() };
        let parse = |seed: String| cases::source_of(&task, Stream::default())?.parse_seed(&seed);
        let seed = env::var(REPLAY_VARIABLE).ok().filter(|seed| !seed.is_empty()).map(parse);
        let seed = seed.transpose().context(REPLAY_VARIABLE).map_err(Error::of_set_up)?;
        let job = Job { tasks: &[task], plan: &plan, out: None, observer: &mut |_| () };
        let log = match seed {
            Some(seed) => replay::single(job, &Single::Seed(seed)),
            None => search::run(job),
        };
        log.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        Error::in_log(&log).map_or(Ok(log.cases()), Err)
    }

    /// Runs the case that a fuzzer's bytes make of the spec, which is always a valid input.
    ///
    /// ```no_run
    /// # macro_rules! fuzz_target { ($($tokens:tt)*) => { let _ = $($tokens)*; } }
    /// # mod my_crate { pub fn task() -> gainsay::Task { gainsay::Task::new("") } }
    /// use std::sync::LazyLock;
    ///
    /// static TASK: LazyLock<gainsay::Task> = LazyLock::new(my_crate::task);
    ///
    /// fuzz_target!(|bytes: &[u8]| TASK.fuzz(bytes));
    /// ```
    ///
    /// # Panics
    ///
    /// As [`check`](Self::check) does, once a failure is shrunk and saved in the corpus.
    #[track_caller]
    pub fn fuzz(&self, bytes: &[u8]) {
        if let Err(error) = fuzz::run(self, bytes) {
            panic!("{error}");
        }
    }
}

impl Spec {
    /// Checks the text of a spec.
    ///
    /// # Errors
    ///
    /// If it cannot be understood, or no input can be found for it.
    pub fn new(text: &str) -> Result<Self, SpecError> {
        Self::compile("spec", text, "")
    }

    /// Reads an input, such as a statement's sample, so that you can call a function on it.
    ///
    /// # Errors
    ///
    /// If the spec does not allow it. The error has the line, the column and the broken clause.
    pub fn input(&self, text: &str) -> Result<Input, Error> {
        let input = Input::new(Some(self.clone()), text.as_bytes());
        match input.fault() {
            Some(fault) => Err(Error::of_set_up(fault.clone().into())),
            None => Ok(input),
        }
    }
}
