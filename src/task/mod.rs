//! A task: where cases come from, the programs, and how they are judged.
//!
//! The engine takes a [`Task`] and knows nothing of where it came from. The command line gets one
//! from [`Setup`]; the library fills one in by hand.

mod actor;
mod config;
mod folder;
mod settings;
mod setup;
pub(crate) mod units;
mod watched;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

pub(crate) use actor::{Actor, Runner};
pub(crate) use config::Config;
pub(crate) use settings::{FailureSettings, Settings, Shard, TaskSettings};
pub(crate) use setup::Setup;
pub(crate) use watched::Watched;

use crate::corpus::content_id;
use crate::judge::{Comparison, Protocol};
use crate::program::Limits;
use crate::spec::{CaseSeed, Spec};

#[derive(Clone)]
pub(crate) struct Task {
    pub name: String,
    /// With the clauses of `--where`.
    pub spec: Option<Spec>,
    /// What the report calls the spec.
    pub spec_name: Option<String>,
    /// The spec without `--where`, if that was given. An input that only this one accepts is valid,
    /// but is left out.
    pub whole_spec: Option<Spec>,
    /// If set, cases come from it, and the spec only validates and shrinks them.
    pub generator: Option<Actor>,
    pub sequential_seeds: bool,
    pub solutions: Vec<Actor>,
    pub oracle: Option<Actor>,
    pub validator: Option<Actor>,
    pub checker: Option<Actor>,
    pub interactor: Option<Actor>,
    pub protocol: Protocol,
    pub comparison: Comparison,
    /// For the solutions.
    pub limits: Limits,
    pub oracle_timeout: Duration,
    pub corpus: PathBuf,
    pub samples: Vec<Sample>,
    pub replay_command: ReplayCommand,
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
    pub answer: PathBuf,
}

/// A case seed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Seed {
    Spec(CaseSeed),
    Generator(u64),
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spec(seed) => seed.fmt(f),
            Self::Generator(seed) => seed.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Role {
    Solution,
    Oracle,
    Generator,
    Validator,
    Checker,
    Interactor,
}

impl Role {
    pub const ALL: [Self; 6] = [
        Self::Solution,
        Self::Oracle,
        Self::Generator,
        Self::Validator,
        Self::Checker,
        Self::Interactor,
    ];

    /// Whether it takes part in an interactive task's dialogue.
    pub fn talks(self) -> bool {
        matches!(self, Self::Solution | Self::Interactor)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Solution => "solution",
            Self::Oracle => "oracle",
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        })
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
            generator: None,
            sequential_seeds: false,
            solutions: Vec::new(),
            oracle: None,
            validator: None,
            checker: None,
            interactor: None,
            protocol: Protocol::default(),
            comparison: Comparison::default(),
            limits: Limits::default(),
            oracle_timeout: Duration::from_secs(10),
            corpus,
            samples: Vec::new(),
            replay_command,
        }
    }

    pub fn actors(&self) -> impl Iterator<Item = &Actor> {
        let others =
            [&self.oracle, &self.generator, &self.validator, &self.checker, &self.interactor];
        self.solutions.iter().chain(others.into_iter().flatten())
    }

    /// Limits for any program but a solution: never tighter than the defaults.
    pub fn helper_limits(&self, time: Duration) -> Limits {
        let default = Limits::default();
        Limits {
            time,
            memory: self.limits.memory.max(default.memory),
            stack: self.limits.stack.max(default.stack),
            output: self.limits.output.max(default.output),
        }
    }

    pub fn parse_seed(&self, text: &str) -> Result<Seed> {
        match &self.generator {
            Some(generator) => text.parse().map(Seed::Generator).ok().with_context(|| {
                format!("cases come from {generator}, whose seeds are numbers, and `{text}` is not")
            }),
            None => text.parse().map(Seed::Spec).map_err(|message: String| anyhow!(message)),
        }
    }

    /// Changes whenever a case or a verdict might, and is the same on every machine.
    pub fn fingerprint(&self) -> String {
        let programs: Vec<_> =
            self.actors().map(|actor| (actor.role, actor.sanitized, actor.fingerprint())).collect();
        let spec = self.spec.as_ref().map(Spec::text);
        let rules = (self.protocol, self.comparison, self.limits, self.sequential_seeds);
        content_id(format!("{programs:?} {spec:?} {rules:?}").as_bytes())
    }
}
