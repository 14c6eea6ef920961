//! Checktestdata, the language of `.ctd` validators.
//!
//! `lexer` and `parser` make a tree of a script. A `Machine` walks that tree along an input, on
//! exact `value`s.

mod lexer;
mod machine;
mod parser;
mod pattern;
mod read;
#[cfg(test)]
mod tests;
mod tree;
mod value;
mod variables;

use anyhow::{Result, anyhow, ensure};

use crate::text;
use machine::Machine;
use tree::Command;

pub(crate) const MAX_BYTES: usize = 1 << 20;

pub(crate) struct Script {
    commands: Vec<Command>,
    /// Those of the variables, by their numbers.
    names: Vec<String>,
}

/// Why a script did not accept an input.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// With the place in the input, the line of the script and the cause.
    Refused(String),
    /// `must_stop` has said so.
    Halted,
    OutOfMemory,
}

/// The cause alone. The machine adds the places.
impl From<String> for Stop {
    fn from(cause: String) -> Self {
        Self::Refused(cause)
    }
}

impl Script {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() <= MAX_BYTES, "a script may have at most {} MiB", MAX_BYTES >> 20);
        let source = text::unix_lines(&text::decode(bytes));
        lexer::tokens(&source)
            .and_then(parser::parse)
            .map_err(|(line, cause)| anyhow!("line {line}: {cause}"))
    }

    /// `memory` is the most bytes that its variables may hold.
    pub fn check(
        &self,
        input: &[u8],
        memory: u64,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<(), Stop> {
        Machine::new(self, input, memory, must_stop).run()
    }
}
