//! Blame for the programs that a task trusts.

use std::fmt;

use anyhow::anyhow;

use crate::program::{End, Execution, signal_name};
use crate::text::{Excerpt, indented};
use crate::vocabulary::Origin;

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

    /// Puts words before it, such as why it matters.
    pub fn after(self, words: &str) -> Self {
        Self { what: format!("{words} {}", self.what), ..self }
    }

    /// Makes the refusal of an input the fault of the generator that printed it.
    pub fn blaming(self, generator: &str) -> Self {
        self.after(&format!("{generator} printed an invalid input:"))
    }

    /// The error that names the cause, the seed, the input and the program's own message.
    pub fn on(self, origin: &Origin, input: &[u8]) -> anyhow::Error {
        let mut text = format!("{} ({origin})", self.what);
        let parts = [
            ("input", Excerpt::new(input, 12, None)),
            ("its message", Excerpt::last_words(&self.stderr, 10)),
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
        End::Panicked => "panicked".into(),
        End::Signalled(_) if execution.is_a_functions_crash() => "crashed".into(),
        End::Signalled(signal) => format!("was killed by {}", signal_name(signal)),
        End::Timeout => format!("was still running after {:.2} s", execution.time.as_secs_f64()),
        End::MemoryLimit => "went over its memory limit".into(),
        End::OutputLimit => "went over its output limit".into(),
        End::Declined => "does not take a case this large".into(),
        End::Cancelled => "was stopped".into(),
    }
}
