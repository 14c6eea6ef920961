//! One case, and how it went.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::AnswerKind;
use crate::spec::{Held, Spec, Values, size_rung};
use crate::typed::TypedSeed;
use crate::vocabulary::{Origin, Seed, Verdict};

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub input: Vec<u8>,
    pub origin: Origin,
    /// Its greatest length if a spec made it, and otherwise its bytes.
    pub size: u64,
    pub cell: Cell,
    pub history: Option<Box<History>>,
    /// The values that made it, if its text does not show them all.
    pub made_of: Option<Arc<Values>>,
    /// Of a mutant: the kind of its parent's answer, if that is known.
    pub parent: Option<AnswerKind>,
}

/// Cases that should cost about the same: a lane, a rung of sizes, and one of the magnitudes of
/// the values that the lane does not hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub size: u8,
    pub magnitude: u8,
    #[serde(default, skip_serializing_if = "Held::is_none")]
    pub held: Held,
}

/// What is known of a case before it runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// It counts only where the oracle gives none.
    pub answer: Option<Vec<u8>>,
    /// The seed that once made it, and how a solution failed on it then.
    pub seed: Option<String>,
    pub verdict: Option<Verdict>,
    pub is_shrunk: bool,
    /// The failure showed under the sanitizers.
    pub is_sanitized: bool,
    /// The oracle is never asked.
    pub is_beyond_oracle: bool,
}

impl History {
    /// It came with its answer, as a sample does, and so is valid whatever the oracle says.
    pub fn is_vouched_for(&self) -> bool {
        self.answer.is_some() && self.verdict.is_none()
    }
}

impl Cell {
    pub fn of_size(size: u64) -> Self {
        Self { size: size_rung(size) as u8, ..Self::default() }
    }

    /// Whether this cell's cases go as far as the other's in every way.
    pub fn covers(self, other: Self) -> bool {
        self.size >= other.size
            && self.magnitude >= other.magnitude
            && other.held.includes(self.held)
    }
}

impl Case {
    pub fn new(input: Vec<u8>, origin: Origin) -> Self {
        let size = input.len() as u64;
        Self::sized(input, origin, size)
    }

    pub fn sized(input: Vec<u8>, origin: Origin, size: u64) -> Self {
        let cell = Cell::of_size(size);
        Self { input, origin, size, cell, history: None, made_of: None, parent: None }
    }

    pub fn with_values(self, spec: &Spec, values: &Values) -> Self {
        Self { made_of: spec.has_hidden_values().then(|| Arc::new(values.clone())), ..self }
    }

    pub fn values(&self, spec: &Spec) -> Option<Values> {
        self.made_of.as_deref().cloned().or_else(|| spec.read(&self.input).ok())
    }

    pub fn with_history(self, history: History) -> Self {
        Self { history: Some(Box::new(history)), ..self }
    }

    pub fn history(&self) -> &History {
        const NONE: &History = &History {
            answer: None,
            seed: None,
            verdict: None,
            is_shrunk: false,
            is_sanitized: false,
            is_beyond_oracle: false,
        };
        self.history.as_deref().unwrap_or(NONE)
    }

    /// What it becomes by shrinking. Even a short input may have values that the oracle cannot
    /// count up to, so it stays beyond the oracle.
    pub fn shrunk_to(&self, input: Vec<u8>) -> Self {
        let is_beyond_oracle = self.history().is_beyond_oracle;
        Self::new(input, self.origin.clone())
            .with_history(History { is_beyond_oracle, ..History::default() })
    }

    /// It is a step of a climb, and so is never put off.
    pub fn is_probe(&self) -> bool {
        matches!(self.origin, Origin::Seed(Seed::Spec(seed) | Seed::Typed(TypedSeed(seed))) if seed.is_probe())
    }

    /// About how many tokens its first bytes hold.
    pub fn first_tokens(&self) -> u8 {
        self.input.iter().take(u8::MAX.into()).map(|&byte| u8::from(byte <= b' ')).sum()
    }

    pub fn seed(&self) -> Option<String> {
        match self.origin {
            Origin::Seed(seed) => Some(seed.to_string()),
            _ => self.history().seed.clone(),
        }
    }
}

/// How one case of a search went.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CaseResult {
    pub fate: Fate,
    pub cell: Cell,
    /// The oracle was slow on it, twice.
    pub is_slow: bool,
    pub size: u64,
    pub hash: u64,
    /// Of the input's start.
    pub tokens: u8,
    pub answer: AnswerKind,
    pub parent: Option<AnswerKind>,
    /// What it cost in all.
    pub nanos: u64,
}

/// Whether a case was judged, and if not, why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fate {
    #[default]
    Compared,
    /// It was run, and was too much for the oracle or for a sanitized solution.
    TooCostly,
    /// Its cell is closed, or its seed gave no input.
    Skipped,
    /// The validator or `--where` leaves it out.
    Refused,
    /// The oracle says that it cannot occur.
    Declined,
    /// Its cell is costly, and has had its share of the time.
    Thinned,
    /// Its index has no case, or only repeats one that was not run. That is no loss.
    Blank,
    /// The same input has come before.
    Repeat,
}
