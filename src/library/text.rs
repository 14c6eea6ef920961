//! Tasks whose cases and answers are text.

use std::any::type_name;
use std::fmt::Display;

use anyhow::{Result, anyhow, bail, ensure};

use super::checker::Checker;
use super::{Error, Outcome, Parts, Task};
use crate::cases;
use crate::input::{Input, Solver};
use crate::program::Function;
use crate::spec::{Spec, SpecError};
use crate::task::{self, Actor, CompareMode};
use crate::vocabulary::Role;

#[derive(Default)]
pub(super) struct Text {
    spec: Option<String>,
    clauses: String,
    #[cfg(feature = "proptest")]
    pub strategy: Option<task::MakeStrategy>,
    solution: Option<Solver>,
    oracle: Option<Solver>,
    oracle_limit: Option<String>,
    /// The oracle returns a float, which may print with no point.
    has_real_answers: bool,
    tolerance: Option<f64>,
    is_exact: bool,
    checker: Option<Checker>,
}

impl Task<Input> {
    /// A text task, whose corpus is `corpus/<name>/`, beside your `Cargo.toml`.
    pub fn new(name: &str) -> Self {
        Self::named(name, None)
    }

    /// Generates, validates and shrinks inputs by this spec.
    pub fn spec(self, text: &str) -> Self {
        self.with(|it| it.text.spec = Some(text.to_owned()))
    }

    /// Adds clauses to the spec, such as `"n <= 8; a <= 20"`.
    pub fn restrict(self, clauses: &str) -> Self {
        let all = format!("{};{clauses}", self.parts.text.clauses);
        self.with(|it| it.text.clauses = all.trim_matches(';').to_owned())
    }

    /// The function under test.
    pub fn solution<T: Display>(self, solve: impl Fn(&Input) -> T + Send + Sync + 'static) -> Self {
        self.with(|it| it.text.solution = Some(Solver::new(solve)))
    }

    /// The function that is slow and right.
    pub fn oracle<T: Display>(self, solve: impl Fn(&Input) -> T + Send + Sync + 'static) -> Self {
        self.with(|it| {
            it.text.oracle = Some(Solver::new(solve));
            it.text.has_real_answers = matches!(type_name::<T>(), "f32" | "f64");
        })
    }

    /// The largest inputs that the oracle is given, as clauses such as `"n <= 10"`.
    ///
    /// Sizes stop climbing where the oracle turns slow in any case. State a limit if it would turn
    /// wrong, overflow or run out of memory first.
    pub fn oracle_limit(self, clauses: &str) -> Self {
        self.with(|it| it.text.oracle_limit = Some(clauses.to_owned()))
    }

    /// Lets real numbers in the answers differ by this absolute or relative error.
    ///
    /// They may stand between brackets and commas, as `Debug` prints them. Two integers must still
    /// be equal, unless the oracle returns an `f32` or an `f64`.
    pub fn tolerance(self, error: f64) -> Self {
        self.with(|it| it.text.tolerance = Some(error))
    }

    /// Compares answers byte for byte. By default they are compared as words, whatever the spacing.
    pub fn exact(self) -> Self {
        self.with(|it| it.text.is_exact = true)
    }

    /// Decides whether an answer is right, where several are.
    ///
    /// `check` gets the input, the solution's answer and the oracle's. It must accept the oracle's own.
    pub fn checker<R: Outcome>(
        self,
        check: impl Fn(&Input, &str, &str) -> R + Send + Sync + 'static,
    ) -> Self {
        self.with(|it| it.text.checker = Some(Checker::new(check)))
    }

    /// Runs every input of the spec, smallest first. It is an error if some are left unrun.
    pub fn exhaustive(self) -> Self {
        self.with(|it| it.budget.is_exhaustive = true)
    }
}

impl Text {
    /// Gives the task its cases and its actors. Returns the solution as its user wrote it.
    pub fn equip(&self, parts: &Parts, task: &mut task::Task) -> Result<Function> {
        let name = &parts.name;
        let whole_spec = self.compile(name, "")?;
        (task.spec, task.whole_spec) = match &*self.clauses {
            "" => (whole_spec.clone(), None),
            clauses => (self.compile(name, clauses)?, whole_spec.clone()),
        };
        #[cfg(feature = "proptest")]
        {
            task.strategy.clone_from(&self.strategy);
            ensure!(
                !(parts.budget.is_exhaustive && self.strategy.is_some()),
                "`exhaustive` lists the inputs of a spec, so it takes no `strategy`"
            );
        }
        ensure!(cases::has_source(task), "{name} has no cases: call `spec` or `strategy`");
        let (Some(mut solution), Some(mut oracle)) = (self.solution.clone(), self.oracle.clone())
        else {
            bail!("{name} needs two functions to compare: call `solution` and `oracle`");
        };
        let bare = solution.clone().reading(whole_spec.clone());
        task.comparison.mode = self.mode()?;
        if self.has_real_answers && self.tolerance.is_some() {
            oracle = oracle.with_a_point();
        }
        if parts.panics_agree {
            (solution, oracle) = (solution.answering_panics(), oracle.answering_panics());
        }
        let oracle = match &self.oracle_limit {
            Some(clauses) => oracle.limited_to(self.compile(name, clauses)?),
            None => oracle.reading(whole_spec.clone()),
        };
        task.checker = self.checker.as_ref().map(|it| it.actor(whole_spec.clone()));
        task.solutions.push(Actor::new(Role::Solution, name, solution.reading(whole_spec)));
        task.oracle = Some(Actor::new(Role::Oracle, format!("of {name}"), oracle));
        Ok(bare)
    }

    fn mode(&self) -> Result<CompareMode> {
        Ok(match (self.tolerance, self.is_exact, &self.checker) {
            (None, false, _) => CompareMode::Tokens,
            (None, true, None) => CompareMode::Exact,
            (Some(error), false, None) => {
                ensure!(
                    error.is_finite() && error >= 0.0,
                    "the tolerance is {error}: give a small positive number, such as 1e-6"
                );
                CompareMode::NestedFloat(error)
            }
            _ => bail!(
                "answers are compared in one way: keep one of `tolerance`, `exact` and `checker`"
            ),
        })
    }

    fn compile(&self, name: &str, clauses: &str) -> Result<Option<Spec>> {
        match &self.spec {
            // The spec's errors name the clauses after the command's flag.
            Some(text) => Spec::compile("spec", text, clauses)
                .map(Some)
                .map_err(|error| anyhow!(error.to_string().replace("--where", "clauses"))),
            None if clauses.is_empty() => Ok(None),
            None => bail!("`{clauses}` limits a spec, and {name} has none: call `spec`"),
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
