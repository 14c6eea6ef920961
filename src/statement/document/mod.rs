//! A statement in any format, cut into its parts.

use std::time::Duration;

/// Its texts are plain, with a line for each paragraph or list item. Formulas are LaTeX between
/// single `$`s where the source marks them, and bare in text that was copied from a browser.
#[derive(Debug, Default)]
pub(super) struct Document {
    /// The story and the question.
    pub legend: String,
    /// The section of that name, if there is one.
    pub constraints: String,
    /// The input section, in order.
    pub input: Vec<Passage>,
    pub output: String,
    pub is_interactive: bool,
    pub samples: Vec<Example>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
}

#[derive(Debug)]
pub(super) enum Passage {
    Prose(String),
    /// A picture of the input, as AtCoder draws it, with its lines kept.
    Format(String),
}

#[derive(Debug)]
pub(crate) struct Example {
    pub input: String,
    pub answer: String,
}
