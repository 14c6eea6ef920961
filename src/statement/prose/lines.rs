//! Puts a sentence's contents where its subject says.

use super::sentence::{self, Phrase, Sentence};
use super::subject::{self, Opening, Subject};
use super::{Reader, contents, last_line, names, variables};
use crate::statement::layout::{Indices, Item, Line, Node, Variable};

const ONE_A_LINE: &str = "(per|(on|in) (a )?(separate|new|its own)|one (in|on) each) line";

impl Reader {
    pub(super) fn lays_out(&mut self, phrase: Phrase) -> bool {
        let Some(Opening { subject, verb, rest }) = subject::read(phrase) else {
            return self.is_inverted(phrase);
        };
        let is_done = match subject {
            Subject::Line { .. } | Subject::Lines { .. } if self.copies(rest, &subject) => true,
            Subject::Each { .. } if phrase.has(pattern!("^there ")) => self.is_inverted(phrase),
            Subject::Line { is_first, owner } => {
                let is_done = self.line(rest, is_first, owner.key()) || self.lays_out_lines(rest);
                self.is_awaited = !is_done && phrase.has(pattern!("line "));
                is_done
            }
            Subject::Each { .. } if self.is_awaited && phrase.has(pattern!("^(it|line) con")) => {
                self.is_awaited = false;
                self.line(rest, false, "")
            }
            Subject::Pair => self.pair(rest),
            Subject::Lines { count, is_each } => {
                self.lines(phrase, count.formula(), is_each, [verb, rest])
            }
            Subject::Each { noun } => self.each(noun.key(), rest),
            Subject::Sequel if self.is_unfinished || self.ends_with_count_of(rest) => {
                self.more(rest)
            }
            Subject::Sequel => self.line(rest, false, ""),
        };
        if is_done {
            self.fixed_lines = None;
            self.is_unfinished = verb.has(pattern!("start|begin|first"))
                && !phrase.has(pattern!(" with (a |one |single )*line "));
        }
        is_done
    }

    /// Of "the input consists of $n$ lines".
    fn lays_out_lines(&mut self, phrase: Phrase) -> bool {
        phrase.has(pattern!("^[VE] lines |^N lines (of|with|containing) ")) && self.lays_out(phrase)
    }

    /// Reads "An integer $n$ is given in the first line", and "$n$ integers follow".
    fn is_inverted(&mut self, phrase: Phrase) -> bool {
        let mut rest = phrase;
        rest.skip(pattern!("^(there (is|are)|for each case ,) "));
        let place = pattern!(
            "^(?:(?:(?:is|are) (?:given|written) )?(?:in|on) [a-z]+ line |(?:is|are) given $|\
             (follows? ))"
        );
        let values = rest.until(place);
        let is_values =
            values.has(pattern!("^(a |one |single |[VEN] )+([a-z-]+ ){0,2}(integer|number)"));
        if rest.is_empty() || !is_values {
            return false;
        }
        let is_sequel =
            rest.take(place).is_some_and(|[follow]| !follow.is_empty()) && self.is_unfinished;
        let upright = sentence::sentences(&format!("{} {}", values.source(), rest.source()));
        match upright.first().map(Sentence::phrase) {
            None => false,
            Some(values) if is_sequel => self.more(values),
            Some(values) if phrase.has(pattern!(" each line ")) => self.each("line ", values),
            Some(values) => self.line(values, false, ""),
        }
    }

    /// Adds one line, to the tests or to whatever else is its `owner`.
    fn line(&mut self, phrase: Phrase, is_first: bool, owner: &str) -> bool {
        let is_unit = !matches!(owner, "" | "input " | "file " | "data ");
        let is_second_first = is_first && self.blocks.is_empty() && self.layout.nodes.len() == 1;
        if contents::read(phrase, &self.context(false)).is_none() {
            return false;
        }
        if is_unit && !self.layout.nodes.is_empty() || is_second_first {
            self.open(owner);
        }
        self.settle(None);
        let Some(mut line) = self.contents(phrase, false) else { return false };
        let is_tests = pattern!(
            r"(?i-u)(number|amount|count) of (the |input )*(test|sets of input|data ?sets|cases)"
        );
        self.has_tests |= self.layout.nodes.is_empty() && is_tests.is_match(phrase.source());
        if phrase.has(pattern!(ONE_A_LINE)) {
            let count = line.items.len();
            return match &mut line.items[..] {
                [Item::Variable(Variable { indices: indices @ Some(_), .. })] => {
                    let indices = indices.take().unwrap();
                    self.nodes().push(Node::Repeat(indices, vec![Node::Line(line)]));
                    true
                }
                _ => self.one_a_line(line, count),
            };
        }
        self.nodes().push(Node::Line(line));
        true
    }

    /// Reads "the array $b$ in the same format" as the last line again.
    fn copies(&mut self, phrase: Phrase, subject: &Subject) -> bool {
        let context = self.context(false);
        let is_copy =
            pattern!("^([a-zV-]+ ){0,8}(, )?(given )?in (a )?(same|similar) (format|manner|way) $");
        let Some(mut node) = self.nodes().last().filter(|_| phrase.has(is_copy)).cloned() else {
            return false;
        };
        let line = match (&mut node, subject) {
            (Node::Line(line), Subject::Line { .. }) => line,
            (Node::Repeat(indices, body), Subject::Lines { count, .. }) => {
                *indices = Indices::up_to(count.formula());
                let [Node::Line(line)] = &mut body[..] else { return false };
                line
            }
            _ => return false,
        };
        let [Item::Variable(variable)] = &mut line.items[..] else { return false };
        let named = names::mentioned(phrase.source()).into_iter().map(|it| it.base);
        let is_free = |name: &String| !context.taken.contains(name);
        let Some(name) = named.chain(["u", "v", "w"].map(String::from)).find(is_free) else {
            return false;
        };
        line.sentences.iter_mut().for_each(|it| *it = names::replace(it, &variable.name, &name));
        variable.name.clone_from(&name);
        self.taken.push(name);
        self.nodes().push(node);
        true
    }

    /// Whether the last line is repeated, and has the count that the phrase starts with.
    fn ends_with_count_of(&mut self, phrase: Phrase) -> bool {
        let Some(Node::Repeat(_, body)) = self.nodes().last() else { return false };
        matches!(&body[..], [Node::Line(line)] if phrase.is_counted_by(line))
    }

    /// Adds to the line that only started.
    fn more(&mut self, phrase: Phrase) -> bool {
        let mut context = self.context(false);
        let own = last_line(self.nodes()).into_iter().flat_map(|line| variables(line));
        context.visible.extend(own.map(|it| it.name.clone()));
        let more = contents::read(phrase, &context).map(|contents| contents.line);
        let Some((line, more)) = last_line(self.nodes()).zip(more) else { return false };
        line.items.extend(more.items);
        line.sentences.extend(more.sentences);
        true
    }

    /// Two lines, with one of two items each.
    fn pair(&mut self, phrase: Phrase) -> bool {
        self.settle(None);
        self.contents(phrase, false).is_some_and(|line| self.one_a_line(line, 2))
    }

    fn one_a_line(&mut self, line: Line, count: usize) -> bool {
        if line.items.len() != count {
            return false;
        }
        let lines =
            line.items.into_iter().map(|item| Line { items: vec![item], sentences: Vec::new() });
        self.nodes().extend(lines.map(Node::Line));
        line.sentences.into_iter().for_each(|sentence| self.hand_on(sentence));
        true
    }

    /// Repeats a line, or announces lines whose contents are still to be told.
    fn lines(&mut self, whole: Phrase, count: String, is_each: bool, opening: [Phrase; 2]) -> bool {
        let [verb, rest] = opening;
        let is_about_tests = rest.has(pattern!("(^| )case ")) && !self.is_in_tests;
        self.has_tests |= is_about_tests;
        let known = self.announced.take_if(|it| it.count == count);
        let mut gloss = known.map(|it| it.gloss).unwrap_or_default();
        if !is_about_tests {
            self.settle(Some(&count));
        }
        let mut counted = rest;
        let line = if rest.has(pattern!("^(?:, )?(?:each )?(?:of length|consisting of) ")) {
            self.text_lines(rest)
        } else if !verb.is_empty() {
            self.contents(rest, true)
        } else if let Some([start]) = counted.take(pattern!("^(?:of|,) ([VEN] )")) {
            self.contents(rest.from(start), true)
        } else {
            rest.has(pattern!(" B ")).then(|| self.contents(rest, true)).flatten()
        };
        let Some(mut line) = line else {
            gloss.extend(contents::describe(Vec::new(), rest).sentences);
            self.announce(count, true, whole, gloss);
            return true;
        };
        line.sentences.extend(gloss);
        let is_each =
            is_each || whole.has(pattern!("(lines|lines ,|integers|numbers|[VLB]) each "));
        if let [Item::Variable(Variable { indices, .. })] = &mut line.items[..] {
            indices.take_if(|it| it.last == count && is_spread(whole, is_each));
        }
        // "The next two lines contain $s$ and $t$".
        let is_plain = |it: &Variable| !whole.source().contains(&format!("{}_", it.name));
        let items = line.items.len();
        if !is_each && count.parse() == Ok(items) && variables(&line).all(is_plain) {
            return self.one_a_line(line, items);
        }
        self.repeat(count, line)
    }

    fn repeat(&mut self, count: String, line: Line) -> bool {
        self.nodes().push(Node::Repeat(Indices::up_to(count), vec![Node::Line(line)]));
        true
    }

    /// Of "$n$ lines of length $m$".
    fn text_lines(&mut self, rest: Phrase) -> Option<Line> {
        let string = sentence::sentences(&format!("a string {}", rest.source()));
        self.contents(string.first()?.phrase(), true)
    }

    /// Reads what "each test case", or each of the things that were announced, contains.
    fn each(&mut self, noun: &str, phrase: Phrase) -> bool {
        let is_first = self.layout.nodes.is_empty();
        let is_test = matches!(noun, "case " | "test " | "test description ") && !is_first;
        if phrase.has(pattern!("^[VE] lines ")) && (is_test || self.announced.is_some()) {
            self.open(noun);
            return self.lays_out(phrase);
        }
        let is_of_lines = matches!(noun, "" | "line ") && self.announced.is_none();
        let fixed_lines = self.fixed_lines.take().filter(|_| is_of_lines);
        if contents::read(phrase, &self.context(!is_first || is_of_lines)).is_none() {
            return false;
        }
        if let Some(count) = fixed_lines {
            self.settle(None);
            self.announce(count, true, phrase, Vec::new());
        }
        match self.announced.as_ref().map(|it| it.is_lines) {
            Some(true) if !is_test || self.is_in_tests => {
                let line = self.contents(phrase, true);
                line.zip(self.announced.take()).is_some_and(|(mut line, announced)| {
                    line.sentences.extend(announced.gloss);
                    self.repeat(announced.count, line)
                })
            }
            None if !is_test => {
                let is_a_test = noun == "line " && self.has_tests && self.layout.nodes.len() == 1;
                (is_a_test || noun == "test ") && self.line(phrase, false, "")
            }
            _ => self.open(noun) && self.line(phrase, false, ""),
        }
    }
}

/// Whether "$n$ lines contain $n$ integers" means one on each line, and not a matrix.
fn is_spread(phrase: Phrase, is_each: bool) -> bool {
    let names = names::mentioned(phrase.source());
    let is_matrix = names.iter().any(|it| it.running() > 1 || it.subscripts.len() > 1);
    phrase.has(pattern!(ONE_A_LINE))
        || phrase.source().contains("per line")
        || !is_each && !is_matrix && phrase.has(pattern!(" L |strings"))
}
