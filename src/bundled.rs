//! The bundled tasks, of which there are none yet.

use anyhow::{Result, bail};

use crate::task::Actor;

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    [].into_iter()
}

/// Its first line is a comment that says what the task is.
pub(crate) fn spec_text(_name: &str) -> Option<&'static str> {
    None
}

/// The solver and the oracle: `Actor::new(Role::Solution, "solver", function)` and so on, where
/// the function implements [`crate::task::Runner`].
pub(crate) fn actors(name: &str) -> Result<[Actor; 2]> {
    bail!("`{name}` is not a bundled task")
}

/// The answer of the solver, or else of the oracle.
pub(crate) fn solve(name: &str, _brute: bool, _input: &[u8]) -> Result<Vec<u8>> {
    bail!("`{name}` is not a bundled task")
}
