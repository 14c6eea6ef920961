//! A call of one of a package's generators.

use std::fmt;

use super::Actor;
use crate::text::shell_word;

/// It prints as its command line.
#[derive(Clone)]
pub(crate) struct Recorded {
    /// It is built when it first runs, since a package may have dozens.
    pub generator: Actor,
    pub arguments: Vec<String>,
    /// Its last argument is its seed. If not, its seed is a hash of them all, as in testlib.
    pub takes_seed: bool,
    /// What it prints is among the samples already.
    pub is_stored: bool,
}

impl Recorded {
    /// The same call, for another input.
    pub fn with_seed(&self, seed: u64) -> Self {
        let mut call = self.clone();
        call.arguments.pop_if(|_| self.takes_seed);
        call.arguments.push(seed.to_string());
        call
    }
}

impl fmt::Display for Recorded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.generator.name)?;
        self.arguments.iter().try_for_each(|word| write!(f, " {}", shell_word(word)))
    }
}
