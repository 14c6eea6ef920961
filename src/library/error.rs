//! Why a task did not pass.

use std::fmt;

use crate::log::RunLog;
use crate::report::{Palette, describe_failure};
use crate::text::explain;

/// A failing solution, or a fault in the set-up. It prints as the command line's report does.
#[derive(Clone)]
pub struct Error {
    message: String,
    input: Option<String>,
}

impl Error {
    /// The shrunk input on which the solution fails; `None` if the set-up is at fault.
    pub fn input(&self) -> Option<&str> {
        self.input.as_deref()
    }

    pub(super) fn of_set_up(cause: anyhow::Error) -> Self {
        Self { message: explain(&cause), input: None }
    }

    pub(super) fn in_log(log: &RunLog) -> Option<Self> {
        let Some(failure) = log.failures().next() else {
            let gap = (log.complete == Some(false)).then(|| {
                let cases = log.cases();
                format!("only {cases} of the inputs were run: `restrict` the spec, or allow more")
            });
            return log.error_message().or(gap).map(|message| Self { message, input: None });
        };
        // The log holds only an excerpt of a long input.
        let saved = failure.input_file.as_ref().and_then(|file| std::fs::read_to_string(file).ok());
        let described = describe_failure(failure, Palette::Plain);
        Some(Self {
            message: described + log.error.as_deref().unwrap_or_default(),
            input: Some(saved.unwrap_or_else(|| failure.input.text.clone())),
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

// `unwrap`, and a test that returns the error, print this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
