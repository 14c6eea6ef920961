//! Text without markup, as a browser copies it.

use super::sections::Section;
use super::{Block, squeezed};

pub(super) fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = vec![Block::Copied(String::new())];
    let mut is_in_sample = false;
    for line in text.lines() {
        let title = line.trim();
        // A sample may well have a line that says `input` or `note`.
        let is_title = !(is_in_sample && title.starts_with(char::is_lowercase))
            || title.ends_with("Copy")
            || title == "output";
        match (Section::titled(title), blocks.last_mut()) {
            (Some(section), _) if is_title && !title.ends_with('.') => {
                is_in_sample |= matches!(section, Section::Examples | Section::Sample(_));
                blocks.extend([Block::Heading(1, title.to_owned()), Block::Copied(String::new())]);
            }
            (_, Some(Block::Copied(lines))) if !(lines.is_empty() && title == "Copy") => {
                lines.extend([line, "\n"]);
            }
            _ => {}
        }
    }
    blocks
}

/// Parts a sample from the rest of the page. If it `may_be_explained`, as AtCoder's answers are,
/// only a blank line or the look of a sentence shows where the explanation starts.
pub(super) fn sample(text: &str, may_be_explained: bool) -> (&str, &str) {
    let text = text.trim_start_matches('\n');
    let prose =
        pattern!(r"[^ -~\t]|[A-Za-z]{2}(?: [a-z]| $|[,.:] *$)|[=(].*[,.] *$|^[A-Z] [a-z]{2}");
    let may_be_explained =
        may_be_explained && !text.lines().take(1).any(|it| prose.is_match(it.trim_end()));
    let is_sample = |line: &&str| {
        let line = line.trim_end_matches('\n');
        let line = if text.starts_with(line) { line.trim_end() } else { line };
        let is_explanation = may_be_explained && (line.trim().is_empty() || prose.is_match(line));
        !is_explanation && !line.starts_with("Codeforces (c)")
    };
    text.split_at(text.split_inclusive('\n').take_while(is_sample).map(str::len).sum())
}

/// Joins the lines that formulas or a narrow page have broken.
pub(super) fn paragraphs(text: &str, section: Section) -> Vec<Block> {
    // KaTeX puts each script on a line of its own, and a zero-width space after a subscript.
    let text = pattern!(" \n([^\n]+)\n\u{200b}\n ").replace_all(text, "_{$1}");
    let text = pattern!("([0-9]) \n([0-9A-Za-z+−]{1,6})\n ").replace_all(&text, "$1^{$2}");
    // The same, once an editor has trimmed the lines.
    let text = pattern!("([A-Za-z])\n([^ \n]{1,6})\n\u{200b}?\n ").replace_all(&text, "${1}_{$2}");
    let text = pattern!("([^0-9\n](?:10|2))\n([0-9]{1,2}|[A-Z])\n").replace_all(&text, "$1^{$2}");
    let is_drawn = text.contains("_{") || text.contains(" \n") && !text.contains(". \n");
    let mut blocks = Vec::new();
    let mut previous = "";
    for line in text.lines() {
        let has_words = pattern!("[A-Za-z]{2,} +[a-z]{2,}|[a-z]{2}[.:]").is_match(line);
        let is_broken = is_drawn && previous.ends_with(' ');
        match blocks.last_mut() {
            _ if line.trim().is_empty() => {}
            Some(Block::Preformatted(format)) if !has_words => {
                format.extend([if is_broken { "" } else { "\n" }, line]);
            }
            Some(Block::Paragraph(before))
                if section == Section::Input
                    && !has_words
                    && before.trim_end().trim_end_matches([':', '.']).ends_with("format") =>
            {
                blocks.push(Block::Preformatted(line.to_owned()));
            }
            Some(Block::Paragraph(before)) if is_broken || continues(previous, line, section) => {
                let is_attached = line.starts_with([')', ',', '.', '-']);
                before.extend([if is_attached { "" } else { " " }, line]);
            }
            _ => blocks.push(Block::Paragraph(line.to_owned())),
        }
        previous = line;
    }
    for block in &mut blocks {
        if let Block::Paragraph(text) = block {
            *text = squeezed(&pattern!(r"^ *(?:•|\* )").replace(text, "- "));
        }
    }
    blocks
}

fn continues(previous: &str, line: &str, section: Section) -> bool {
    let previous = previous.trim_end();
    if previous.is_empty() || previous.ends_with(['.', ':', ';']) || line.starts_with(['•', '*'])
    {
        return false;
    }
    // A list of constraints has no full stops.
    !line.starts_with("- ")
        && (section != Section::Constraints || line.starts_with([' ', ')', ',']))
}
