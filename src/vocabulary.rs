//! The words that all later layers share.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::spec::CaseSeed;
use crate::typed::TypedSeed;

/// The way in which a solution fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// Its answer is not the expected one, or a property does not hold.
    WrongAnswer,
    /// It panicked, as a failed assertion does, or it aborted or overflowed its stack.
    Crash,
    /// It ran for longer than its limit.
    Timeout,
    /// It needed more memory than its limit. Only programs have one.
    MemoryLimit,
    /// Its answer is longer than its limit.
    OutputLimit,
    /// Two runs on one input went differently, and at least one of them was wrong.
    Flaky,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WrongAnswer => "wrong answer",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::MemoryLimit => "memory limit",
            Self::OutputLimit => "output limit",
            Self::Flaky => "flaky",
        })
    }
}

/// Where an input came from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Seed(Seed),
    File(PathBuf),
    /// Its place, from 0, in the order of `--exhaustive`.
    Enumerated(u64),
    /// It was made to a size and a shape, which these words name.
    Shaped(String),
    /// It was made of another case, in the way that these words name.
    Derived(&'static str),
    /// It is in no file, and no seed makes it.
    Given,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(f, "seed {seed}"),
            Self::File(path) => path.display().fmt(f),
            Self::Enumerated(index) => write!(f, "input number {}", index + 1),
            Self::Shaped(words) => f.write_str(words),
            Self::Derived(words) => f.write_str(words),
            Self::Given => f.write_str("the given input"),
        }
    }
}

/// A case seed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Seed {
    Spec(CaseSeed),
    Typed(TypedSeed),
    Generator(u64),
    /// Which of several generators, from 0, and its seed.
    OneOf(usize, u64),
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spec(seed) => seed.fmt(f),
            Self::Typed(seed) => seed.fmt(f),
            Self::Generator(seed) => seed.fmt(f),
            Self::OneOf(generator, seed) => write!(f, "{}:{seed}", generator + 1),
        }
    }
}

/// What a program is for.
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
