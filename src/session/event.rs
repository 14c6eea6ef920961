//! What a session tells whoever watches it.

use crate::log::{Failure, SampleResult, Scaling, Summary};
use crate::vocabulary::Verdict;

pub(crate) type Observer<'a> = &'a mut dyn FnMut(Event<'_>);

pub(crate) enum Event<'a> {
    Started {
        task: &'a Summary,
        seed: Option<u64>,
    },
    /// Some twenty times a second, with how much of the task's budget is spent, if it has one.
    Progress {
        task: &'a Summary,
        spent: Option<f64>,
    },
    /// A failure is on disk, and is about to be shrunk.
    Shrinking {
        solution: &'a str,
        verdict: Verdict,
        origin: &'a str,
    },
    /// The first failure of its solution and verdict.
    Failed(&'a Failure),
    Diagnosed(&'a Failure),
    Scaled(&'a Scaling),
    Sampled(&'a SampleResult),
    Warning(&'a str),
    Ended(&'a Summary),
}
