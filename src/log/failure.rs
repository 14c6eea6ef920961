//! Failures as they are reported, and their groups.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::program::Execution;
use crate::text::Excerpt;
use crate::vocabulary::Verdict;

/// How many inputs a search keeps for one solution and verdict.
pub(crate) const MOST_IN_A_GROUP: usize = 10;

/// A confirmed failure. Its texts hold no control characters but line breaks and tabs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub task: String,
    pub solution: String,
    pub verdict: Verdict,
    pub seed: Option<String>,
    pub shrink_runs: u64,
    /// `None` only if it could not be saved.
    pub input_file: Option<String>,
    /// Failing cases that are counted under this entry.
    pub hits: u64,
    /// The first difference, the checker's words, or how the program ended.
    pub message: String,
    pub input: Excerpt,
    /// How many tokens the input had when it was found.
    pub unshrunk_tokens: u64,
    pub expected: Option<Excerpt>,
    pub output: Excerpt,
    /// For `flaky`: what another execution printed.
    pub other_output: Option<Excerpt>,
    pub stderr: Option<Excerpt>,
    /// With an interactor: lines that start with `>` (to the solution) or `<` (from it).
    pub dialogue: Option<Excerpt>,
    /// What the sanitizers found.
    pub diagnosis: Option<String>,
    /// Why the input may not be the smallest.
    pub note: Option<String>,
    pub replay: String,
    /// It is as it was found, and is being shrunk.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shrinking: bool,
    /// Its solution is a wrong one, or may fail so, and so it does not by itself fail the run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tolerated: bool,
    /// Why the output may be right after all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guess: Option<Guess>,
    /// Only for the library, whose errors give these.
    #[serde(skip)]
    pub whole: Option<Arc<Whole>>,
}

/// What the excerpts of a [`Failure`] are cut from.
#[derive(Debug)]
pub(crate) struct Whole {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub execution: Execution,
}

/// A smaller input that fails alike. It is like the generator's cases, and nothing more says that
/// it is valid.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Guess {
    /// It is no corpus entry.
    pub input_file: Option<String>,
    pub shrink_runs: u64,
    pub message: String,
    pub input: Excerpt,
    pub expected: Option<Excerpt>,
    pub output: Excerpt,
    pub stderr: Option<Excerpt>,
    pub dialogue: Option<Excerpt>,
}

impl Failure {
    pub fn size(&self) -> (u64, u64, &str) {
        (self.input.tokens, self.input.bytes, &self.input.text)
    }
}

/// The failures of one solution and verdict.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// Its place among the task's solutions.
    pub solution: usize,
    pub verdict: Verdict,
    /// Smallest first, and never empty.
    pub failures: Vec<Failure>,
}

impl Group {
    pub fn least(&self) -> &Failure {
        &self.failures[0]
    }

    /// Whether it has only inputs that are still to be shrunk.
    pub fn is_provisional(&self) -> bool {
        self.failures.iter().all(|failure| failure.shrinking)
    }

    pub fn hits(&self) -> u64 {
        self.failures.iter().fold(0, |sum, failure| failure.hits.saturating_add(sum))
    }

    /// The failure that has this input file.
    pub fn entry(&mut self, file: &Option<String>) -> Option<&mut Failure> {
        self.failures.iter_mut().find(|failure| failure.input_file == *file)
    }
}
