//! Turns a problem's statement into a spec, samples and limits.
//!
//! `document` cuts the file into sections. `format`, `prose` or `sampled` finds the input's
//! `layout`, which is tried on the samples as a `sheet`. Each `sentence` then becomes a `clause`
//! or stays unread, and `write` keeps the clauses with which the real reader accepts the samples.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).unwrap());
        &*PATTERN
    }};
}

mod clause;
mod document;
mod format;
mod formula;
mod layout;
mod legend;
mod observe;
mod output;
mod prose;
mod reading;
mod sampled;
mod sentence;
mod sheet;
#[cfg(test)]
mod tests;
mod write;

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::draft::{self, SampleInput};
use crate::spec::GUESSED;
use crate::text;
use document::Document;
pub(crate) use document::{Example, MAX_BYTES};
use layout::Layout;
use sheet::Sheet;

const INTERACTIVE: &str = "The task is interactive. The spec must describe what the interactor reads, hidden values included.";
const SAMPLED: &str = "The layout was not understood, and is taken from the samples.";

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

pub(crate) fn read(bytes: &[u8]) -> Result<Statement> {
    let document = Document::read(&text::decode(bytes))?;
    let spec = if document.is_interactive { interactive_spec(&document) } else { spec(&document)? };
    let output::Judging { tolerance, ignores_case, has_several_answers } = output::read(&document);
    let Document { samples, time_limit, memory_limit, is_interactive, .. } = document;
    Ok(Statement {
        spec,
        samples,
        time_limit,
        memory_limit,
        tolerance,
        ignores_case,
        has_several_answers,
        is_interactive,
    })
}

/// The spec alone, for a statement whose sample inputs are kept apart from it. None if
/// the statement adds nothing to what they show, which a comment at its top would say.
pub(crate) fn spec_for(text: &str, inputs: &[impl AsRef<str>]) -> Option<String> {
    let example = |input: &str| Example { input: input.to_owned(), answer: String::new() };
    let samples = inputs.iter().map(|input| example(input.as_ref())).collect();
    let mut document = Document { samples, ..Document::read(text).ok()? };
    document.input.extend(format::kinds_in_story(&document));
    spec(&document).ok().filter(|it| !it.starts_with('#'))
}

fn spec(document: &Document) -> Result<String> {
    let samples: Vec<&str> = document.samples.iter().map(|sample| sample.input.as_str()).collect();
    let with = |layout| spec_with(document, &layout, &samples, document.is_flattened);
    let described = format::read(&document.input).and_then(with);
    if let Some(spec) = described.or_else(|| prose::read(document).and_then(with)) {
        return Ok(spec);
    }
    ensure!(
        !samples.is_empty(),
        "the statement has no sample, and its description of the input was not understood"
    );
    let inputs = samples.iter().zip(1..).map(|(text, number)| SampleInput {
        name: format!("sample {number}"),
        bytes: text.as_bytes().into(),
    });
    let Ok(draft) = draft::draft(&Vec::from_iter(inputs)) else {
        return Ok(placeholder(document, "Neither the description nor the samples gave a layout."));
    };
    let named =
        sampled::read(document, &draft.text).filter(|_| draft.has_layout).and_then(|mut layout| {
            layout.unread.push(SAMPLED.into());
            spec_with(document, &layout, &samples, true)
        });
    Ok(named.unwrap_or_else(|| draft.text + &all_unread(document, SAMPLED)))
}

/// Its samples are dialogues, so nothing can be tried on them.
fn interactive_spec(document: &Document) -> String {
    let described =
        format::read(&document.input).or_else(|| prose::read(document)).and_then(|mut layout| {
            layout.unread.push(INTERACTIVE.into());
            spec_with(document, &layout, &[], document.is_flattened)
        });
    described.unwrap_or_else(|| placeholder(document, INTERACTIVE))
}

fn spec_with(
    document: &Document,
    layout: &Layout,
    samples: &[&str],
    is_doubtful: bool,
) -> Option<String> {
    let mut sheet = Sheet::of(&layout.nodes)?;
    observe::observe(&mut sheet, samples)?;
    let sentences = reading::read(document, layout, &mut sheet);
    write::spec(&sheet, &sentences, samples, is_doubtful)
}

fn placeholder(document: &Document, why: &str) -> String {
    format!("n | 1 <= n <= 10  {GUESSED}\n{}", all_unread(document, why))
}

fn all_unread(document: &Document, why: &str) -> String {
    let sentences = [
        vec![why.into()],
        sampled::input_sentences(document),
        sentence::split(&document.constraints),
    ]
    .concat();
    write::unread_lines(&Vec::from_iter(sentences.iter().map(String::as_str)))
}
