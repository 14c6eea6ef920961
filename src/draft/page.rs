//! The text of a draft, with its clauses and marks in columns.

use std::fmt;

use crate::spec::GUESSED;

const INDENT: usize = 4;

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
        let items = |line: &SpecLine| " ".repeat(line.depth * INDENT) + &line.items.join(" ");
        let clauses = |line: &SpecLine| line.clauses.join("; ");
        let column = |text: &dyn Fn(&SpecLine) -> String| {
            let limited = self.lines.iter().filter(|line| !line.clauses.is_empty());
            limited.map(|line| text(line).chars().count()).max().unwrap_or(0).min(60) + 2
        };
        let (left, right) = (column(&items), column(&clauses));
        self.lines.iter().try_for_each(|line| match line.clauses[..] {
            [] => writeln!(f, "{}", items(line)),
            _ => writeln!(f, "{:left$} | {:right$} {GUESSED}", items(line), clauses(line)),
        })
    }
}
