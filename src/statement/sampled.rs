//! Takes the layout from the samples, and the names from the formulas of the input section.

use super::document::{Document, formulas};
use super::formula::token::{self, Token};
use super::layout::{Indices, Item, Kind, Layout, Line, Node};
use super::sentence;

/// `draft` is a spec that was drafted from the samples. None if the statement has other variables.
pub(super) fn read(document: &Document, draft: &str) -> Option<Layout> {
    let sentences = input_sentences(document);
    let lines = draft.lines().map(|line| line.split(['|', '#']).next().unwrap_or(line).trim_end());
    let mut lines = lines.filter(|line| !line.is_empty()).peekable();
    let mut naming = Naming { left: names(document, &sentences).into_iter(), given: Vec::new() };
    let nodes = naming.block(&mut lines, 0)?;
    // What lays out a line is known by now, so only the formulas of such a sentence count.
    let demands = sentences.iter().flat_map(|text| {
        let is_layout = text.to_lowercase().contains("line") && !sentence::has_structure(text);
        if is_layout { limits(text) } else { vec![text.clone()] }
    });
    naming.left.next().is_none().then(|| Layout {
        nodes,
        sentences: demands.collect(),
        unread: Vec::new(),
    })
}

pub(super) fn input_sentences(document: &Document) -> Vec<String> {
    document.input_texts().flat_map(|it| sentence::split(it)).collect()
}

fn limits(sentence: &str) -> Vec<String> {
    let is_limit = |formula: &&str| {
        token::formula(formula, &|_| true)
            .iter()
            .any(|it| matches!(it, Token::Sign('≤' | '<' | '≥' | '>' | '≠' | '∈')))
    };
    formulas(sentence).filter(is_limit).map(|formula| format!("${formula}$")).collect()
}

/// The variables, in the order in which the input section first has them.
fn names(document: &Document, sentences: &[String]) -> Vec<String> {
    let formulas = sentences.iter().chain([&document.constraints]).flat_map(|it| formulas(it));
    let mut names = Vec::new();
    for token in formulas.flat_map(|formula| token::formula(formula, &|_| true)) {
        if let Token::Symbol(symbol) = token
            && !["i", "j", "Σ"].contains(&&*symbol.base)
            && !names.contains(&symbol.base)
        {
            names.push(symbol.base);
        }
    }
    names
}

struct Naming {
    left: std::vec::IntoIter<String>,
    /// The draft's names, each with the statement's.
    given: Vec<(String, String)>,
}

impl Naming {
    fn block<'a>(
        &mut self,
        lines: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>,
        margin: usize,
    ) -> Option<Vec<Node>> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let mut nodes = Vec::new();
        while let Some(line) = lines.next_if(|line| indent(line) >= margin) {
            let inner = indent(line) + 1;
            nodes.push(match line.trim_start().split_once(' ') {
                Some(("repeat", count)) => {
                    Node::Repeat(self.indices(count)?, self.block(lines, inner)?)
                }
                _ if line.trim_start() == "either" => Node::Either(
                    self.block(lines, inner)?.into_iter().map(|node| vec![node]).collect(),
                ),
                _ => {
                    let line = line.replace(" in ", "∈");
                    let items = line
                        .split_whitespace()
                        .map(|item| self.item(item))
                        .collect::<Option<_>>()?;
                    Node::Line(Line { items, sentences: Vec::new() })
                }
            });
        }
        Some(nodes)
    }

    fn item(&mut self, item: &str) -> Option<Item> {
        if !item.starts_with(char::is_alphabetic) {
            return Some(Item::Literal(item.trim_matches('"').into()));
        }
        let (drafted, count) = item.split_once('[').unwrap_or((item, ""));
        let name = self.renamed(drafted).or_else(|| self.left.next())?;
        self.given.push((drafted.into(), name.clone()));
        Some(match count.strip_suffix(']') {
            Some(count) => Item::array(name, Kind::Unknown, self.indices(count)?),
            None => Item::single(name, Kind::Unknown),
        })
    }

    fn renamed(&self, drafted: &str) -> Option<String> {
        self.given.iter().find(|(it, _)| it == drafted).map(|(_, name)| name.clone())
    }

    fn indices(&self, count: &str) -> Option<Indices> {
        let range = count.split_once('∈').and_then(|(_, range)| range.split_once(".."));
        let (first, last) = range.unwrap_or(("1", count));
        let piece = |piece: &str| {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            let is_name = word.starts_with(char::is_alphabetic);
            Some(if is_name { self.renamed(word)? + &piece[word.len()..] } else { piece.into() })
        };
        let last = last
            .split_inclusive(|c: char| !c.is_alphanumeric())
            .map(piece)
            .collect::<Option<_>>()?;
        Some(Indices { first: first.into(), last })
    }
}
