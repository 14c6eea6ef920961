//! The text of a draft, with its clauses and marks in columns.

use std::fmt;

use crate::spec::GUESSED;

const INDENT: usize = 4;
const WIDEST_COLUMN: usize = 60;

#[derive(Default)]
pub(super) struct Page {
    lines: Vec<SpecLine>,
    /// The lines that opened the blocks that are still open.
    open: Vec<usize>,
}

struct SpecLine {
    depth: usize,
    items: Vec<String>,
    clauses: Vec<String>,
}

impl Page {
    pub fn line(&mut self, items: Vec<String>, clauses: Vec<String>) {
        self.lines.push(SpecLine { depth: self.open.len(), items, clauses });
    }

    pub fn open(&mut self, header: String) {
        self.line(vec![header], Vec::new());
        self.open.push(self.lines.len() - 1);
    }

    /// Ends the innermost block, and gives its first line these clauses.
    pub fn close(&mut self, clauses: Vec<String>) {
        if let Some(header) = self.open.pop() {
            self.lines[header].clauses.extend(clauses);
        }
    }

    pub fn add_item(&mut self, line: usize, item: String) {
        self.lines[line].items.push(item);
    }

    pub fn add_clause(&mut self, line: usize, clause: String) {
        self.lines[line].clauses.push(clause);
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn first_item(&self, line: usize) -> &str {
        &self.lines[line].items[0]
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printed = |line: &SpecLine| PrintedLine {
            depth: line.depth,
            items: line.items.join(" "),
            clauses: line.clauses.join("; "),
            is_guessed: true,
        };
        f.write_str(&in_columns(&Vec::from_iter(self.lines.iter().map(printed))))
    }
}

pub(crate) struct PrintedLine {
    pub depth: usize,
    pub items: String,
    pub clauses: String,
    /// If it has clauses, they get the mark.
    pub is_guessed: bool,
}

/// The text of a spec, with its clauses and its marks each in a column.
pub(crate) fn in_columns(lines: &[PrintedLine]) -> String {
    let indented = |line: &PrintedLine| " ".repeat(line.depth * INDENT) + &line.items;
    let width = |text: &dyn Fn(&PrintedLine) -> String| {
        let limited = lines.iter().filter(|line| !line.clauses.is_empty());
        limited.map(|line| text(line).chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN) + 2
    };
    let (left, right) = (width(&indented), width(&|line| line.clauses.clone()));
    let print = |line: &PrintedLine| match (indented(line), &*line.clauses) {
        (items, "") => format!("{items}\n"),
        (items, clauses) if line.is_guessed => {
            format!("{items:left$} | {clauses:right$} {GUESSED}\n")
        }
        (items, clauses) => format!("{items:left$} | {clauses}\n"),
    };
    lines.iter().map(print).collect()
}
