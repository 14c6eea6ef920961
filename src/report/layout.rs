//! Colours, labels and carets, for any text on a terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::text::{Excerpt, indented};

/// The width of the labels before a failure's parts.
const MARGIN: usize = 13;

/// Whether text gets colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Palette {
    Plain,
    Coloured,
}

impl Palette {
    fn paint(self, style: Style, text: impl Display) -> String {
        match self {
            Self::Plain => text.to_string(),
            Self::Coloured => format!("{style}{text}{style:#}"),
        }
    }

    pub fn bad(self, text: impl Display) -> String {
        self.paint(AnsiColor::Red.on_default().bold(), text)
    }

    pub fn odd(self, text: impl Display) -> String {
        self.paint(AnsiColor::Yellow.on_default().bold(), text)
    }

    pub fn good(self, text: impl Display) -> String {
        self.paint(AnsiColor::Green.on_default().bold(), text)
    }

    pub fn faint(self, text: impl Display) -> String {
        self.paint(Style::new().dimmed(), text)
    }
}

/// A label, and a text of any number of lines beside it.
pub(crate) fn labelled(label: &str, text: &str, palette: Palette) -> String {
    let label = palette.faint(format!("  {label:0$}", MARGIN - 2));
    format!("{label}{}\n", indented(text, MARGIN).get(MARGIN..).unwrap_or_default())
}

/// The excerpt, with carets under its mark.
pub(crate) fn marked(excerpt: &Excerpt, palette: Palette) -> String {
    let text = &excerpt.text;
    if excerpt.bytes == 0 {
        return palette.faint("(nothing)");
    }
    let Some((mark, inside)) =
        excerpt.mark.as_ref().and_then(|it| Some((it, text.get(it.clone())?)))
    else {
        return text.clone();
    };
    let (before, after) = (&text[..mark.start], &text[mark.end..]);
    let (rest_of_line, later_lines) = after.split_at(after.find('\n').unwrap_or(after.len()));
    let line_start = before.rsplit('\n').next().unwrap_or_default();
    let padding: String =
        line_start.chars().map(|it| if it == '\t' { '\t' } else { ' ' }).collect();
    let carets = palette.bad("^".repeat(inside.chars().count().max(1)));
    format!("{before}{}{rest_of_line}\n{padding}{carets}{later_lines}", palette.bad(inside))
}
