//! A statement in any format, cut into its parts.
//!
//! Each format's reader gives a flat list of blocks, and `sections` sorts those by their headings.

mod bare;
mod copied;
mod html;
mod latex;
mod markdown;
mod sections;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::text::unix_lines;

/// The largest file. A page that is saved with its styles and fonts can take megabytes.
pub(crate) const MAX_BYTES: usize = 8 << 20;
/// The most that a statement says in words, without markup and samples.
const MAX_PROSE_BYTES: usize = 64 << 10;
/// Stands for an image, which may well be a formula.
pub(super) const PICTURE: &str = "[picture]";

/// Its texts are plain, with a line for each paragraph, and for each list item after `- `. Formulas
/// are LaTeX or Unicode between single `$`s, typewriter text is between backticks, and a dollar
/// sign is `\$`.
#[derive(Debug, Default)]
pub(super) struct Document {
    /// The story and the question.
    pub legend: String,
    /// The section of that name, if there is one.
    pub constraints: String,
    /// The input section, in order.
    pub input: Vec<Passage>,
    pub output: String,
    pub is_interactive: bool,
    /// Whether superscripts may have been lost in copying, so that no limit can be trusted.
    pub is_flattened: bool,
    pub samples: Vec<Example>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Passage {
    Prose(String),
    /// A picture of the input, as AtCoder draws it, with its lines kept.
    Format(String),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Example {
    pub input: String,
    pub answer: String,
}

#[derive(Debug)]
enum Block {
    /// With its level, 1 being the highest.
    Heading(u8, String),
    Paragraph(String),
    Preformatted(String),
    /// Set apart like a format, but running text.
    Quotation(String),
    /// Preformatted text whose markup says that it is a sample's.
    Sample(sections::Half, String),
    /// Lines without markup, which only their section can explain.
    Copied(String),
}

impl Document {
    pub fn read(text: &str) -> Result<Self> {
        ensure!(text.len() <= MAX_BYTES, "a statement may have at most {} MiB", MAX_BYTES >> 20);
        let text = unix_lines(text);
        let mut document = sections::sort(blocks(&text)?)?;
        let length: usize = document.texts().map(|text| text.len()).sum();
        ensure!(
            length <= MAX_PROSE_BYTES,
            "a statement may have at most {} KiB of text besides its markup and samples",
            MAX_PROSE_BYTES >> 10
        );
        document.texts().for_each(|text| *text = with_single_dollars(text));
        bare::mark_formulas(&mut document);
        Ok(document)
    }

    pub fn input_texts(&self) -> impl Iterator<Item = &String> {
        self.input.iter().map(|(Passage::Prose(it) | Passage::Format(it))| it)
    }

    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let input = self.input.iter_mut().map(|(Passage::Prose(it) | Passage::Format(it))| it);
        input.chain([&mut self.legend, &mut self.constraints, &mut self.output])
    }
}

/// The formulas of one of a document's texts.
pub(super) fn formulas(text: &str) -> impl Iterator<Item = &str> {
    text.split('$').skip(1).step_by(2)
}

fn blocks(text: &str) -> Result<Vec<Block>> {
    let start = text.trim_start();
    if start.is_empty() {
        bail!("the statement is empty");
    } else if start.starts_with("%PDF") {
        bail!("a PDF cannot be read: copy its text into a file");
    } else if start.starts_with("From: <Saved by") || start.starts_with("MIME-Version:") {
        bail!("a web archive cannot be read: save the page as HTML");
    } else if text.contains('\0') {
        bail!("this is no text: give a saved page, Markdown, LaTeX or copied text");
    }
    let is_page = pattern!(r"^<(?i-u:!doctype|html|head|body)").is_match(start);
    Ok(if !is_page && markdown::is_markdown(text) {
        html::blocks(&markdown::to_html(text))
    } else if start.starts_with('<') && text.contains("</") {
        html::blocks(text)
    } else if latex::is_latex(text) {
        latex::blocks(text)
    } else {
        copied::blocks(text)
    })
}

/// Puts each formula between single dollars, whichever delimiters it had.
fn with_single_dollars(text: &str) -> String {
    let formula = pattern!(r"`[^`\n]*`|\\\$|\$+((?:[^$\\\n]|\\.)+)\$|\\\((.+?)\\\)|\\\[(.+?)\\\]");
    let mut result = String::new();
    let mut rest = text;
    while let Some(found) = formula.captures(rest) {
        let whole = found.get(0).unwrap();
        result += &rest[..whole.start()];
        rest = &rest[whole.end()..];
        match found.iter().skip(1).flatten().next() {
            Some(inside) if inside.as_str().trim().is_empty() => result.push(' '),
            Some(inside) => result += &format!("${}$", inside.as_str().trim()),
            None => result += whole.as_str(),
        }
        // As many close it as opened it; any more open the next.
        for _ in whole.as_str().chars().take_while(|&it| it == '$').skip(1) {
            rest = rest.strip_prefix('$').unwrap_or(rest);
        }
    }
    result + rest
}

/// With one space for each run of blanks, and none at the ends.
fn squeezed(text: &str) -> String {
    let is_invisible =
        |it| matches!(it, '\u{200b}' | '\u{ad}' | '\u{feff}' | '\u{2061}'..='\u{2064}');
    Vec::from_iter(text.replace(is_invisible, "").split_whitespace()).join(" ")
}
