//! Decides whether a solution is right on a case.
//!
//! A [`Bench`] runs a task's programs on batches of cases, as fast as it can, and its rulings are
//! suspicions. A [`Referee`] runs one case in fresh processes, and only it gives verdicts.

mod bench;
mod compare;
mod protocol;
mod referee;

use std::fmt;
use std::path::PathBuf;

use anyhow::anyhow;
use serde::{Deserialize, Serialize};

pub(crate) use bench::{Attempt, Bench, Question, Ruling, Validity, first};
pub(crate) use compare::{Comparison, Mode};
pub(crate) use protocol::Protocol;
pub(crate) use referee::{Answer, Evidence, Finding, Prior, Referee};

use crate::program::{End, Execution, signal_name};
use crate::report::{Excerpt, indented};
use crate::task::{Actor, Seed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    WrongAnswer,
    Crash,
    Timeout,
    MemoryLimit,
    OutputLimit,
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
    /// It is in no file, and no seed makes it.
    Given,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(f, "seed {seed}"),
            Self::File(path) => path.display().fmt(f),
            Self::Enumerated(index) => write!(f, "input number {}", index + 1),
            Self::Given => f.write_str("the given input"),
        }
    }
}

/// Something that a program other than a solution did wrong.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// Such as "the oracle brute.cpp was killed by SIGSEGV".
    pub what: String,
    pub stderr: Vec<u8>,
}

impl Fault {
    pub fn new(what: String) -> Self {
        Self { what, stderr: Vec::new() }
    }

    /// Blames `who` for the way in which an execution ended.
    pub fn of(who: &impl fmt::Display, execution: &Execution) -> Self {
        Self { what: format!("{who} {}", ending(execution)), stderr: execution.stderr.clone() }
    }

    /// Makes the refusal of an input the fault of the generator that printed it.
    pub fn blaming(self, generator: &Actor) -> Self {
        Self { what: format!("{generator} printed an invalid input: {}", self.what), ..self }
    }

    /// The error that names the cause, the seed, the input and the program's own message.
    pub fn on(self, origin: &Origin, input: &[u8]) -> anyhow::Error {
        let mut text = format!("{} ({origin})", self.what);
        let parts = [
            ("input", Excerpt::new(input, 12, None)),
            ("its message", Excerpt::tail(&self.stderr, 10)),
        ];
        for (title, excerpt) in parts.iter().filter(|(_, excerpt)| !excerpt.text.is_empty()) {
            text += &format!("\n{title}:\n{}", indented(&excerpt.text, 4));
        }
        anyhow!(text)
    }
}

/// How an execution ended, to follow the program's name.
pub(crate) fn ending(execution: &Execution) -> String {
    match execution.end {
        End::Exited(status) => format!("exited with status {status}"),
        End::Signalled(signal) => format!("was killed by {}", signal_name(signal)),
        End::Timeout => format!("was still running after {:.2} s", execution.time.as_secs_f64()),
        End::MemoryLimit => "went over its memory limit".into(),
        End::OutputLimit => "went over its output limit".into(),
        End::Declined => "does not take a case this large".into(),
        End::Cancelled => "was stopped".into(),
    }
}
