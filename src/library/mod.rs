//! The public API: a thin layer over the engine that the command line uses.

mod answers;
mod checker;
mod command;
mod error;
mod fuzz;
#[cfg(feature = "cli")]
pub mod internals;
mod outcome;
mod plan;
mod printing;
mod run;
mod stateful;
#[cfg(feature = "proptest")]
mod strategy;
mod text;
mod typed;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use crate::input::Input;
pub use error::Error;
use fuzz::Fuzzer;
pub use outcome::Outcome;
use plan::Budget;
pub use run::Report;
pub use stateful::{stateful, stateful_with};
pub use typed::{compare, compare_by, property};

/// A test: where its cases come from, what is run on them, and for how long.
///
/// [`compare`], [`compare_by`], [`property`], [`stateful`] and [`stateful_with`] make one whose
/// cases are values of your type `T`. [`Task::new`] makes a text task, whose cases are [`Input`]s.
#[must_use = "a task does nothing until `check`, `run` or `fuzz` is called"]
pub struct Task<T = Input> {
    parts: Parts,
    fuzzer: Mutex<Option<Fuzzer>>,
    /// Empty in a text task.
    values: typed::Values<T>,
}

/// All of a task that does not depend on the type of its cases.
#[derive(Default)]
struct Parts {
    name: String,
    /// Empty if the task is typed.
    text: text::Text,
    typed: Option<typed::Typed>,
    panics_agree: bool,
    timeout: Option<Duration>,
    oracle_time: Option<Duration>,
    corpus: Option<PathBuf>,
    budget: Budget,
}

impl<T> Task<T> {
    fn named(name: &str, typed: Option<typed::Typed>) -> Self {
        let parts = Parts { name: name.to_owned(), typed, ..Parts::default() };
        Self { parts, fuzzer: Mutex::new(None), values: typed::Values::default() }
    }

    fn with(mut self, change: impl FnOnce(&mut Parts)) -> Self {
        change(&mut self.parts);
        self
    }

    /// Takes cases from the proptest strategy that `make` returns, which shrinks them too.
    ///
    /// A typed test gets its values. A text task gets them as they print, and shrinks them by its
    /// spec if it has one.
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
        S: proptest::strategy::Strategy + 'static,
        T: strategy::MadeOf<S::Value>,
    {
        T::draw_from(self, make)
    }

    /// Takes a panic of the model or the oracle as its answer: the other function must panic too.
    ///
    /// Their messages are not compared. Without this, such a panic is an error in the test.
    pub fn panics_agree(self) -> Self {
        self.with(|it| it.panics_agree = true)
    }

    /// How long the function under test may take on one case: 2 s by default.
    pub fn timeout(self, timeout: Duration) -> Self {
        self.with(|it| it.timeout = Some(timeout))
    }

    /// How long the oracle, or any part of a typed test, may take on one case before larger cases are skipped.
    ///
    /// It is 50 ms by default, and 500 ms for a strategy's cases.
    pub fn oracle_time(self, time: Duration) -> Self {
        self.with(|it| it.oracle_time = Some(time))
    }

    /// Keeps failing inputs in this folder, and not in `corpus/<name>/` beside your `Cargo.toml`.
    pub fn corpus(self, folder: impl AsRef<Path>) -> Self {
        self.with(|it| it.corpus = Some(folder.as_ref().to_owned()))
    }

    /// Stops after this many cases. `GAINSAY_CASES` and `GAINSAY_TIME` replace it.
    pub fn cases(self, cases: u64) -> Self {
        self.with(|it| it.budget.cases = Some(cases))
    }

    /// Stops after this long: 1 s by default, unless [`cases`](Self::cases) or
    /// [`exhaustive`](Self::exhaustive) sets another end. `GAINSAY_TIME` and `GAINSAY_CASES` replace it.
    pub fn time(self, time: Duration) -> Self {
        self.with(|it| it.budget.time = Some(time))
    }

    /// Goes on past the time until this many cases have been compared, as a busy machine may need.
    ///
    /// It is an error if so many cannot be had, unless every possible case has been run. A typed
    /// test with the default time goes on to 256 cases.
    pub fn min_cases(self, cases: u64) -> Self {
        self.with(|it| it.budget.min_cases = Some(cases))
    }

    /// Draws the same cases on every run. By default each run draws new ones. `GAINSAY_SEED` replaces it.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|it| it.budget.seed = Some(seed))
    }

    /// Runs cases on this many threads: one for each core by default.
    pub fn jobs(self, jobs: usize) -> Self {
        self.with(|it| it.budget.jobs = Some(jobs))
    }

    /// Replays the corpus, and then searches. Prints its [`Report`].
    ///
    /// # Panics
    ///
    /// With the [`Error`] that [`run`](Self::run) would return.
    #[track_caller]
    pub fn check(&self) {
        match self.report() {
            Ok(report) => println!("{report}"),
            Err(error) => panic!("{error}"),
        }
    }

    /// Replays the corpus, and then searches. Gives the number of cases that were compared.
    ///
    /// If the environment variable `GAINSAY_REPLAY` holds a case seed, only that case is run.
    ///
    /// # Errors
    ///
    /// If the function under test fails, or the task cannot be run.
    pub fn run(&self) -> Result<u64, Error> {
        self.report().map(|report| report.cases())
    }

    /// The same as [`run`](Self::run), with all that is known of a pass.
    ///
    /// # Errors
    ///
    /// As for `run`.
    pub fn report(&self) -> Result<Report, Error> {
        self.parts.run()
    }

    /// Runs the case that a fuzzer's bytes make of the type or the spec, which is always valid.
    ///
    /// ```no_run
    /// # macro_rules! fuzz_target { ($($tokens:tt)*) => { let _ = $($tokens)*; } }
    /// # mod my_crate { pub fn task() -> gainsay::Task<Vec<u8>> { gainsay::property("", |_| true) } }
    /// use std::sync::LazyLock;
    ///
    /// static TASK: LazyLock<gainsay::Task<Vec<u8>>> = LazyLock::new(my_crate::task);
    ///
    /// fuzz_target!(|bytes: &[u8]| TASK.fuzz(bytes));
    /// ```
    ///
    /// # Panics
    ///
    /// As [`check`](Self::check) does, once a failure is shrunk and saved in the corpus.
    #[track_caller]
    pub fn fuzz(&self, bytes: &[u8]) {
        if let Err(error) = fuzz::run(&self.parts, &self.fuzzer, bytes) {
            panic!("{error}");
        }
    }
}
