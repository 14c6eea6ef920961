//! Why a task did not pass.

use std::fmt;

use super::typed::{MODEL, Notes};
use crate::log::Failure;
use crate::program::End;
use crate::report::{Palette, labelled, marked};
use crate::text::{Excerpt, explain, indented, legible, printable};
use crate::vocabulary::Verdict;

const MOST_LINES: usize = 30;
const FLAKY: &str = "it fails on some runs of this input, and not alike on others";

/// A failure of the function under test, or a fault in the set-up. It prints as a whole report.
#[derive(Clone)]
pub struct Error {
    message: String,
    found: Option<Box<Found>>,
}

#[derive(Clone)]
struct Found {
    verdict: Verdict,
    seed: Option<String>,
    input: String,
    expected: Option<String>,
    output: Option<String>,
}

/// Texts with their labels.
type Rows = Vec<(&'static str, String)>;

impl Error {
    /// How the function under test fails; `None` if the set-up is at fault, as when a model panics.
    pub fn verdict(&self) -> Option<Verdict> {
        Some(self.found.as_ref()?.verdict)
    }

    /// The shrunk input on which it fails, which is RON in a typed test; `None` if the set-up is at fault.
    pub fn input(&self) -> Option<&str> {
        Some(&self.found.as_ref()?.input)
    }

    /// The seed of the case as it was found, for `GAINSAY_REPLAY`; `None` if no seed made it.
    pub fn seed(&self) -> Option<&str> {
        self.found.as_ref()?.seed.as_deref()
    }

    /// The whole answer of the oracle, or that of the model as `Debug` prints it, if there is one.
    pub fn expected(&self) -> Option<&str> {
        self.found.as_ref()?.expected.as_deref()
    }

    /// The same for the function under test; `None` if it gave no answer.
    pub fn output(&self) -> Option<&str> {
        self.found.as_ref()?.output.as_deref()
    }

    pub(super) fn of_set_up(cause: anyhow::Error) -> Self {
        Self::of_fault(explain(&cause))
    }

    pub(super) fn of_fault(mut message: String) -> Self {
        if message.starts_with(&format!("{MODEL} panicked")) {
            message += "\nIf such a case cannot occur, leave it out with `assume`. If both functions \
                        should panic on it, call `panics_agree`.";
        }
        Self { message, found: None }
    }

    /// `fault` is what went wrong afterwards, as in saving it.
    pub(super) fn of_failure(
        failure: Failure,
        is_typed: bool,
        backtrace: Option<String>,
        fault: Option<&str>,
    ) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let whole = failure.whole.as_deref();
        let execution = whole.map(|whole| &whole.execution);
        let mut found = Found {
            verdict: failure.verdict,
            seed: failure.seed.clone(),
            input: whole.map_or(failure.input.text.clone(), |whole| text(&whole.input)),
            expected: whole.and_then(|whole| whole.answer.as_deref().map(text)),
            output: execution.filter(|it| it.end == End::Exited(0)).map(|it| text(&it.stdout)),
        };
        let (cause, mut rows) =
            match is_typed.then(|| execution.and_then(Notes::of).unwrap_or_default()) {
                Some(notes) => {
                    (found.expected, found.output) = (notes.expected.clone(), notes.output.clone());
                    (typed_cause(&failure, &notes), typed_rows(&found.input, &notes))
                }
                None => (failure.message.clone(), text_rows(&failure, found.output.is_some())),
            };
        let panic = execution.filter(|it| it.end == End::Panicked).map(|it| text(&it.stderr));
        rows.extend(panic.map(|it| ("panic", cut(it.trim_start_matches("panicked ")))));
        rows.extend(backtrace.map(|frames| ("backtrace", printable(frames.as_bytes()))));

        let table = |rows: Rows| {
            String::from_iter(
                rows.iter().map(|(label, text)| labelled(label, text, Palette::Plain)),
            )
        };
        let message = format!(
            "{}: {}\n{}\n\n{}\n{}{}",
            legible(&failure.solution),
            failure.verdict,
            indented(&cause, 2),
            table(rows),
            table(failure.facts()),
            fault.unwrap_or_default()
        );
        Self { message, found: Some(Box::new(found)) }
    }
}

fn text_rows(failure: &Failure, has_output: bool) -> Rows {
    let is_shown =
        |(label, _): &(&str, _)| *label != "stderr" && (has_output || *label != "output");
    let parts = failure.parts().into_iter().filter(is_shown);
    parts.map(|(label, excerpt)| (label, marked(excerpt, Palette::Plain))).collect()
}

fn typed_cause(failure: &Failure, notes: &Notes) -> String {
    let cause = match (&notes.cause, failure.verdict) {
        (Some(cause), Verdict::Flaky) => format!("{FLAKY}: {cause}"),
        (None, Verdict::Flaky) => FLAKY.into(),
        (Some(cause), _) => cause.clone(),
        (None, _) => failure.message.clone(),
    };
    match notes.steps.last().filter(|_| notes.is_in_a_step) {
        Some(step) => cut(&format!("step {}, {step}: {cause}", notes.steps.len())),
        None => cut(&cause),
    }
}

fn typed_rows(input: &str, notes: &Notes) -> Rows {
    let steps = (1..).zip(&notes.steps).map(|(number, step)| format!("{number}. {step}\n"));
    let steps = Excerpt::tail(String::from_iter(steps).as_bytes(), MOST_LINES).text;
    let rows = [
        ("input", Some(cut(input))),
        ("steps", Some(steps).filter(|steps| !steps.is_empty())),
        ("expected", notes.expected.as_deref().map(cut)),
        ("output", notes.output.as_deref().map(cut)),
        ("diff", notes.diff.as_deref().map(cut)),
    ];
    rows.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

/// As much as fits on a screen. Lines stay whole up to then, since a value's end may be what matters.
fn cut(text: &str) -> String {
    const MOST_BYTES: usize = MOST_LINES * 60;
    let text = text.trim_end();
    let by_lines = text.match_indices('\n').nth(MOST_LINES - 1).map_or(text.len(), |(at, _)| at);
    let end = text.floor_char_boundary(by_lines.min(MOST_BYTES));
    let shown = Vec::from_iter(text[..end].lines().map(legible)).join("\n");
    if end < text.len() { shown + " …" } else { shown }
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
