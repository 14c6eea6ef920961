//! Turns a problem's statement into a spec, samples and limits.

#[macro_use]
mod document;
mod layout;
mod prose;

use std::time::Duration;

pub(crate) use document::Example;

pub(crate) struct Statement {
    pub spec: String,
    pub samples: Vec<Example>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    /// The error that is allowed in reals.
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    pub has_several_answers: bool,
    pub is_interactive: bool,
}
