//! Markdown, which is read as the HTML that it stands for.

use pulldown_cmark::{Options, Parser};

use super::sections::Section;

/// A grid in a sample can start with `# ` too, so the heading has to be a known one.
pub(super) fn is_markdown(text: &str) -> bool {
    let is_marked = |line: &str| {
        let is_title = ["#", "**", "__"].iter().any(|mark| line.starts_with(mark));
        line.starts_with("```") || is_title && Section::titled(line).is_some()
    };
    text.lines().any(is_marked)
}

pub(super) fn to_html(text: &str) -> String {
    let mut is_fenced = false;
    let mut protected = String::new();
    for line in text.lines() {
        is_fenced ^= line.trim_start().starts_with("```");
        protected += &if is_fenced { line.to_owned() } else { protect_formulas(line) };
        protected.push('\n');
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, Parser::new_ext(&protected, Options::ENABLE_TABLES));
    html
}

/// Writes what Markdown or HTML would take for markup in a formula as character references. The
/// parser's own rule for formulas misses `$ n $`, and all those inside HTML.
fn protect_formulas(line: &str) -> String {
    let formula = pattern!(r"`[^`]*`|\\\$|\$+[^$]+\$+|\\\([^$`]+?\\\)");
    let protect = |found: &regex::Captures| {
        if found[0].starts_with('`') || found[0].contains("</") {
            return found[0].to_owned();
        }
        let escape = |it: char| match it {
            '\\' | '_' | '*' | '<' | '[' | ']' | '|' | '`' => format!("&#{};", it as u32),
            _ => it.to_string(),
        };
        found[0].chars().map(escape).collect()
    };
    formula.replace_all(line, protect).into_owned()
}
