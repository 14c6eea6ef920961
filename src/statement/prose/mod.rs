//! Reads the layout from an input section in prose, as Codeforces has it.
//!
//! A sentence that lays out a line has a `subject` and `contents`. Its limits, and every other
//! sentence, are handed on with the line.

mod blocks;
mod contents;
mod lines;
mod names;
mod numbers;
mod queries;
mod remarks;
mod sentence;
mod strings;
mod subject;
mod tail;
#[cfg(test)]
mod tests;

use contents::Context;
use sentence::{Phrase, Sentence};

use super::document::{Document, Passage};
use super::layout::{Indices, Item, Layout, Line, Node, Variable};

/// A longer sentence, in bytes of its key, or a section of more sentences, is not read.
const LONGEST: usize = 1000;
const MOST_SENTENCES: usize = 200;

/// "Then $n$ lines follow", or "then $q$ queries follow".
struct Announcement {
    count: String,
    is_lines: bool,
    source: String,
    gloss: Vec<String>,
}

/// The value that tells the last repeat's kinds of line apart.
#[derive(Clone)]
struct Selector {
    name: String,
    /// Those of its values that have no alternative yet.
    untold: Vec<String>,
    /// The formula that gives them.
    source: String,
}

#[derive(Default)]
struct Reader {
    layout: Layout,
    /// The repeats that are open, each of which runs to the end of the input.
    blocks: Vec<(String, Vec<Node>)>,
    announced: Option<Announcement>,
    /// The two of "consists of two lines", which may yet turn out to be alike.
    fixed_lines: Option<String>,
    has_tests: bool,
    is_in_tests: bool,
    /// The last line only "starts with" its items.
    is_unfinished: bool,
    /// The last line was spoken of without its contents.
    is_awaited: bool,
    selector: Option<Selector>,
    /// How many kinds of query the statement speaks of, and where.
    kinds: Option<(usize, String)>,
    lengths: Vec<(String, String)>,
    taken: Vec<String>,
    sequel: String,
}

pub(super) fn read(document: &Document) -> Option<Layout> {
    let mut sentences = Vec::new();
    for passage in &document.input {
        let Passage::Prose(prose) = passage else { return None };
        sentences.extend(prose.lines().flat_map(sentence::sentences));
    }
    if sentences.len() > MOST_SENTENCES {
        return None;
    }
    let mut reader = Reader::default();
    for (at, sentence) in sentences.iter().enumerate() {
        let later = sentences[at + 1..].iter().map(Sentence::phrase).take(3);
        let sequel = later.take_while(|it| !subject::starts_a_line(*it));
        reader.sequel = Vec::from_iter(sequel.map(Phrase::source)).join(" ");
        reader.sentence(sentence);
    }
    reader.finish()
}

fn variables(line: &Line) -> impl Iterator<Item = &Variable> {
    line.items.iter().filter_map(|item| match item {
        Item::Variable(variable) => Some(variable),
        Item::Literal(_) => None,
    })
}

fn last_line(nodes: &mut [Node]) -> Option<&mut Line> {
    match nodes.last_mut()? {
        Node::Line(line) => Some(line),
        Node::Repeat(_, body) => last_line(body),
        Node::Either(alternatives) => last_line(alternatives.last_mut()?),
    }
}

fn for_each_line(nodes: &mut [Node], change: &mut impl FnMut(&mut Line)) {
    for node in nodes {
        match node {
            Node::Line(line) => change(line),
            Node::Repeat(_, body) => for_each_line(body, change),
            Node::Either(all) => all.iter_mut().for_each(|body| for_each_line(body, change)),
        }
    }
}

impl Reader {
    fn sentence(&mut self, sentence: &Sentence) {
        let phrase = sentence.phrase();
        if phrase.key().len() > LONGEST {
            return self.layout.unread.push(phrase.source().to_owned());
        }
        let kinds = pattern!(
            "^(?:of|are) (?:following )?(N )(?:following |possible |different )?\
             (?:types|kinds|forms|formats) "
        );
        if let Some([count]) = phrase.find(kinds) {
            self.kinds = count.formula().parse().ok().map(|it| (it, phrase.source().to_owned()));
        }
        if self.alternative(phrase, sentence.is_item)
            || phrase.has(pattern!("case ")) && self.is_about_blocks(phrase)
        {
            return;
        }
        for clause in subject::clauses(phrase) {
            if !(self.lays_out(clause) || self.is_about_blocks(clause) || clause.is_empty()) {
                remarks::restated(clause).into_iter().for_each(|it| self.hand_on(it));
            }
        }
    }

    fn hand_on(&mut self, sentence: String) {
        if let Some(announced) = self.announced.as_mut().filter(|it| it.is_lines) {
            return announced.gloss.push(sentence);
        }
        let open = self.blocks.iter_mut().rev().map(|(_, nodes)| nodes);
        match open.chain([&mut self.layout.nodes]).find_map(|nodes| last_line(nodes)) {
            Some(line) => line.sentences.push(sentence),
            None => self.layout.sentences.push(sentence),
        }
    }

    fn nodes(&mut self) -> &mut Vec<Node> {
        self.blocks.last_mut().map_or(&mut self.layout.nodes, |(_, nodes)| nodes)
    }

    fn visible_lines(&self) -> impl Iterator<Item = &Line> {
        let nodes = self.layout.nodes.iter().chain(self.blocks.iter().flat_map(|(_, nodes)| nodes));
        nodes.filter_map(|node| if let Node::Line(line) = node { Some(line) } else { None })
    }

    fn context(&self, is_repeated: bool) -> Context {
        let visible =
            Vec::from_iter(self.visible_lines().flat_map(variables).map(|it| it.name.clone()));
        let size = visible.iter().find(|name| name.eq_ignore_ascii_case("n")).cloned();
        Context {
            visible,
            taken: self.taken.clone(),
            size,
            is_repeated,
            sequel: self.sequel.clone(),
        }
    }

    fn contents(&mut self, phrase: Phrase, is_repeated: bool) -> Option<Line> {
        let contents = contents::read(phrase, &self.context(is_repeated))?;
        self.lengths.extend(contents.lengths);
        self.taken.extend(variables(&contents.line).map(|it| it.name.clone()));
        Some(contents.line)
    }

    fn finish(mut self) -> Option<Layout> {
        if let Some(announced) = &mut self.announced {
            announced.is_lines = true;
            self.has_tests = false;
            self.settle(None);
        }
        while let Some((count, body)) = self.blocks.pop() {
            if body.is_empty() {
                return None;
            }
            self.nodes().push(Node::Repeat(Indices::up_to(count), body));
        }
        remarks::add_lengths(&mut self.layout.nodes);
        let mut tags = 0;
        for_each_line(&mut self.layout.nodes, &mut |line| {
            tags += usize::from(matches!(line.items[0], Item::Literal(_)));
            for (name, length) in &self.lengths {
                line.sentences.iter_mut().for_each(|it| *it = names::replace(it, name, length));
            }
        });
        let untold = self.selector.filter(|it| !it.untold.is_empty()).map(|it| it.source);
        let miscounted =
            self.kinds.filter(|&(count, _)| tags > 0 && tags != count).map(|(_, source)| source);
        self.layout.unread.extend(untold.into_iter().chain(miscounted));
        (!self.layout.nodes.is_empty()).then_some(self.layout)
    }
}
