//! Errors in a spec's text, and how they are shown.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::text;

/// A byte range of [`SpecText`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn fault(self, message: impl Into<String>) -> SpecFault {
        SpecFault { span: self, message: message.into() }
    }
}

/// What is wrong at one place of a spec.
#[derive(Clone, Debug)]
pub(crate) struct SpecFault {
    pub span: Span,
    pub message: String,
}

/// A spec and, after it, the clauses of `--where`, so that one kind of span points into both.
#[derive(Clone, Debug)]
pub(crate) struct SpecText {
    pub name: String,
    pub text: String,
    /// Where the extra clauses start.
    pub extra: usize,
}

impl SpecText {
    pub fn new(name: &str, spec: &str, extra: &str) -> Self {
        let mut text = text::unix_lines(spec.trim_start_matches('\u{feff}'));
        text.push('\n');
        let start = text.len();
        text.push_str(&extra.replace(['\r', '\n'], ";"));
        Self { name: name.to_owned(), text, extra: start }
    }

    pub fn quote(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// The name of the text in which a span starts, with the line and column.
    fn place(&self, Span { start, .. }: Span) -> (&str, usize, usize) {
        let (name, base) =
            if start >= self.extra { ("--where", self.extra) } else { (&*self.name, 0) };
        let (line, column) = text::line_and_column(&self.text.as_bytes()[base..], start - base);
        (name, line, column)
    }

    /// Each as one line, in order, and each once.
    pub fn warnings(&self, mut faults: Vec<SpecFault>) -> Vec<String> {
        faults.sort_by_key(|fault| fault.span);
        let mut warnings = Vec::new();
        for fault in faults {
            let (name, line, _) = self.place(fault.span);
            let warning = format!("{name}:{line}: {}", fault.message);
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        warnings
    }

    pub fn explain(&self, fault: &SpecFault) -> SpecError {
        let Span { start, end } = fault.span;
        let (name, line, column) = self.place(fault.span);
        let line_start = self.text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = self.text[start..].find('\n').map_or(self.text.len(), |len| start + len);
        let marked = start - line_start..end.clamp(start, line_end) - line_start;
        let snippet = Snippet::source(&self.text[line_start..line_end])
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(marked));
        let title = format!("{name}:{line}:{column}: {}", fault.message);
        let report = [Level::ERROR.no_name().primary_title(title).element(snippet)];
        SpecError(Renderer::plain().render(&report))
    }
}

/// A spec that cannot be used. It prints as the place, the cause and the marked line.
#[derive(Clone, PartialEq, Eq)]
pub struct SpecError(String);

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SpecError {}

// `unwrap` prints this form, and a test's author should see the marked line there too.
impl fmt::Debug for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
