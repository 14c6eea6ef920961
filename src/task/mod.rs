//! A task as plain data: where cases come from, the programs, and how they are judged.
//!
//! The engine takes a [`Task`] and knows nothing of where it came from.

mod actor;
mod comparison;
mod declines;
mod expected;
mod fault;
mod fingerprint;
mod jury;
mod recorded;
mod remarks;
#[cfg(test)]
pub(crate) mod scripted;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use actor::{Actor, Executable, Pace};
pub(crate) use comparison::{CompareMode, Comparison, IGNORE_CASE_HINT, Leeway};
pub(crate) use declines::{DECLINING, Declines};
pub(crate) use expected::{Expected, NotRun, Verdicts};
pub(crate) use fault::{Fault, ending};
pub(crate) use jury::{Jury, Manner};
pub(crate) use recorded::Recorded;
pub(crate) use remarks::Remarks;

use crate::program::{Conversation, ExecutionMode, Limits};
use crate::spec::{Hints, Spec};
use crate::typed::Domain;
use crate::vocabulary::Seed;

pub(crate) struct Task {
    pub name: String,
    /// With the clauses of `--where`.
    pub spec: Option<Spec>,
    /// What the report calls the spec.
    pub spec_name: Option<String>,
    /// The spec without `--where`, if that was given. An input that only this one accepts is valid,
    /// but is left out.
    pub whole_spec: Option<Spec>,
    /// The spec is a draft of our own. It suggests cases, and only the validators say what is valid.
    pub is_drafted: bool,
    /// If there are any, cases come from them, and the spec only validates and shrinks those.
    pub generators: Vec<Actor>,
    /// The calls that print a package's tests.
    pub recorded: Vec<Recorded>,
    /// Its validators judge any text, and however one fails, that is a refusal.
    pub is_package: bool,
    /// The same, for a generator in our own process.
    #[cfg(feature = "proptest")]
    pub strategy: Option<MakeStrategy>,
    /// If set, the cases are values of a Rust type, and there is no spec.
    pub typed: Option<Arc<Domain>>,
    pub sequential_seeds: bool,
    pub solutions: Vec<Actor>,
    /// What each solution should get, by its name. It is empty if nothing was said of any.
    pub expect: BTreeMap<String, Expected>,
    pub not_run: Vec<NotRun>,
    /// A solution's index, and why its passing would show little.
    pub weaknesses: Vec<(usize, String)>,
    pub oracle: Option<Actor>,
    /// A valid input passes them all.
    pub validators: Vec<Actor>,
    /// Their arguments by their names, for each group of a package's tests. One group's will do.
    pub validator_arguments: Vec<BTreeMap<String, Vec<String>>>,
    /// The names of those that cannot be run.
    pub unrun_validators: Vec<String>,
    pub checker: Option<Actor>,
    pub interactor: Option<Actor>,
    /// Beside an interactor, the oracle is here and not in `oracle`.
    pub jury: Option<Jury>,
    pub protocol: Protocol,
    pub scoring: Scoring,
    pub remarks: Remarks,
    pub declines: Declines,
    /// What was doubtful in setting it up. Each run starts with these.
    pub warnings: Vec<String>,
    pub comparison: Comparison,
    /// For the solutions.
    pub limits: Limits,
    pub oracle_timeout: Duration,
    pub corpus: PathBuf,
    pub samples: Vec<Sample>,
    /// If a run is to try its samples and no new cases, the reason.
    pub samples_alone: Option<String>,
    pub hints: Hints,
    pub replay_command: ReplayCommand,
    /// It was made by the Rust API, whose user has methods where others have flags.
    pub is_library: bool,
    /// An oracle that takes this long closes the larger cases. With none, the source decides.
    pub slow_oracle: Option<Duration>,
}

/// A way to make the strategy, because many strategies cannot be shared between threads.
#[cfg(feature = "proptest")]
pub(crate) type MakeStrategy =
    Arc<dyn Fn() -> proptest::strategy::BoxedStrategy<String> + Send + Sync>;

/// How checkers, validators and interactors are called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
}

/// How a checker's or an interactor's score is read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scoring {
    /// `None` stands for the oracle's score on the same case.
    pub full: Option<f64>,
    pub objective: Option<Objective>,
}

/// Which way a score is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Objective {
    Max,
    Min,
}

/// Words the command that runs one case again.
pub(crate) type ReplayCommand = Arc<dyn Fn(Locator<'_>) -> String + Send + Sync>;

/// What a replay finds its case by.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Locator<'a> {
    Seed(Seed),
    File(&'a Path),
}

/// An input and its answer, which came with the task.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub input: PathBuf,
    /// A package may store none.
    pub answer: Option<PathBuf>,
    /// It is a package's test, and so an input even in an interactive task.
    pub is_test: bool,
    /// Its name does not say that it is this task's. If it does not fit, it is only left out.
    pub is_presumed: bool,
}

impl Sample {
    pub fn new(input: PathBuf, answer: PathBuf, is_presumed: bool) -> Self {
        Self { input, answer: Some(answer), is_test: false, is_presumed }
    }
}

impl Task {
    /// A task with default limits, and as yet no cases and no programs.
    pub fn new(name: String, corpus: PathBuf, replay_command: ReplayCommand) -> Self {
        Self {
            name,
            spec: None,
            spec_name: None,
            whole_spec: None,
            is_drafted: false,
            generators: Vec::new(),
            recorded: Vec::new(),
            is_package: false,
            validator_arguments: Vec::new(),
            #[cfg(feature = "proptest")]
            strategy: None,
            typed: None,
            sequential_seeds: false,
            solutions: Vec::new(),
            expect: BTreeMap::new(),
            not_run: Vec::new(),
            weaknesses: Vec::new(),
            oracle: None,
            validators: Vec::new(),
            unrun_validators: Vec::new(),
            checker: None,
            interactor: None,
            jury: None,
            protocol: Protocol::default(),
            scoring: Scoring::default(),
            remarks: Remarks::default(),
            declines: Declines::default(),
            warnings: Vec::new(),
            comparison: Comparison::default(),
            limits: Limits::default(),
            oracle_timeout: Duration::from_secs(10),
            corpus,
            samples: Vec::new(),
            samples_alone: None,
            hints: Hints::default(),
            replay_command,
            is_library: false,
            slow_oracle: None,
        }
    }

    pub fn actors(&self) -> impl Iterator<Item = &Actor> {
        let makers = self.generators.iter().chain(&self.validators);
        let judges = self.checker.iter().chain(&self.interactor);
        self.solutions.iter().chain(&self.oracle).chain(makers).chain(judges)
    }

    /// The oracle, whether the task is interactive or not.
    pub fn any_oracle(&self) -> Option<&Actor> {
        self.oracle.as_ref().or(self.jury.as_ref().map(|jury| &jury.oracle))
    }

    /// Whether a program can rule on an output with no answer to go by.
    pub fn has_checker_or_interactor(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some()
    }

    /// The samples that can be run. An interactive task's are dialogues, but for a package's tests.
    pub fn runnable_samples(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(|it| it.is_test || self.interactor.is_none())
    }

    /// The calls whose tests are not among the samples, each with its place in `recorded`.
    pub fn unstored_calls(&self) -> impl Iterator<Item = (usize, &Recorded)> {
        self.recorded.iter().enumerate().filter(|(_, call)| !call.is_stored)
    }

    /// The one of two pieces of advice that this task's user can follow.
    pub fn advice<T>(&self, for_a_command: T, for_the_library: T) -> T {
        if self.is_library { for_the_library } else { for_a_command }
    }

    pub fn leave_validator_out(&mut self, name: &str, why: &str) {
        self.warnings.push(format!("the validator {name} cannot be run: {why}"));
        self.unrun_validators.push(name.to_owned());
    }

    /// What must be said beside each input that is reported.
    pub fn doubt_of_validity(&self) -> Option<String> {
        let names = self.unrun_validators.join(" or ");
        (!names.is_empty()).then(|| {
            format!("it may be invalid, since it has not passed {names}, which cannot be run")
        })
    }

    /// Whether any of them runs in our own process.
    pub fn has_function(&self) -> bool {
        self.actors().any(|actor| actor.is_function())
    }

    /// The fastest mode that a program may take in this task.
    pub fn mode_of(&self, actor: &Actor) -> ExecutionMode {
        let Some(interactor) = self.interactor.as_ref().filter(|_| actor.role.talks()) else {
            return actor.mode();
        };
        let players =
            if actor.is(interactor) { &self.solutions[..] } else { slice::from_ref(actor) };
        let pairs = players.iter().filter_map(|it| it.program().zip(interactor.program()));
        pairs.map(|pair| Conversation::mode(pair.into())).max().unwrap_or(ExecutionMode::Spawn)
    }

    /// Limits for any program but a solution: never tighter than the defaults.
    pub fn helper_limits(&self, time: Duration) -> Limits {
        self.limits.for_helper(time)
    }
}
