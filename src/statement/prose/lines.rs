//! Puts a sentence's contents where its subject says.

use super::sentence::{self, Phrase};
use super::subject::{self, Opening, Subject};
use super::{Announcement, Reader, contents, last_line, names, variables};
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
            Subject::Lines { count, is_each } => self.lines(
                phrase,
                count.formula(),
                is_each,
                (!verb.is_empty()).then_some(rest),
                rest,
            ),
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
            "^(?:(?:(?:is|are) (?:given|written) )?(?:in|on) [a-z]+ line |(?:is|are) given $|(follows? ))"
        );
        let values = rest.until(place);
        let is_values =
            values.has(pattern!("^(a |one |single |[VEN] )+([a-z-]+ ){0,2}(integer|number)"));
        if rest.is_empty() || !is_values {
            return false;
        }
        let is_sequel =
            rest.take(place).is_some_and(|[follow]| !follow.is_empty()) && self.is_unfinished;
        sentence::sentences(&format!("{} {}", values.source(), rest.source())).first().is_some_and(
            |it| {
                if is_sequel {
                    self.more(it.phrase())
                } else if phrase.has(pattern!(" each line ")) {
                    self.each("line ", it.phrase())
                } else {
                    self.line(it.phrase(), false, "")
                }
            },
        )
    }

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

    fn lines(
        &mut self,
        whole: Phrase,
        count: String,
        is_each: bool,
        object: Option<Phrase>,
        rest: Phrase,
    ) -> bool {
        let is_about_tests = rest.has(pattern!("(^| )case ")) && !self.is_in_tests;
        self.has_tests |= is_about_tests;
        let mut gloss =
            self.announced.take_if(|it| it.count == count).map(|it| it.gloss).unwrap_or_default();
        if !is_about_tests {
            self.settle(Some(&count));
        }
        let is_text = rest.has(pattern!("^(?:, )?(?:each )?(?:of length|consisting of) "));
        let mut object = object.filter(|_| !is_text);
        if object.is_none() && rest.has(pattern!("^(of|,) [VEN] ")) {
            object = rest.cuts().nth(1).map(|(_, after)| after);
        }
        let line = match object {
            Some(object) => self.contents(object, true),
            None if is_text => self.text_lines(rest),
            None if rest.has(pattern!(" B ")) => self.contents(rest, true),
            None => None,
        };
        let Some(mut line) = line else {
            gloss.extend(contents::describe(Vec::new(), rest).sentences);
            self.announce(count, true, whole, gloss);
            return true;
        };
        line.sentences.extend(gloss);
        let is_each =
            is_each || whole.has(pattern!("(lines|lines ,|integers|numbers|[VLB]) each "));
        let is_spread = whole.has(pattern!(ONE_A_LINE)) || whole.source().contains("per line");
        if let [Item::Variable(Variable { indices, .. })] = &mut line.items[..]
            && indices.as_ref().is_some_and(|it| it.last == count)
            && (is_spread
                || !is_each
                    && !names::mentioned(whole.source())
                        .iter()
                        .any(|it| it.running() > 1 || it.subscripts.len() > 1)
                    && whole.has(pattern!(" L |strings")))
        {
            *indices = None;
        }
        let is_named =
            variables(&line).all(|it| !whole.source().contains(&format!("{}_", it.name)));
        if !is_each && is_named && count.parse() == Ok(line.items.len()) {
            let count = line.items.len();
            return self.one_a_line(line, count);
        }
        self.nodes().push(Node::Repeat(Indices::up_to(count), vec![Node::Line(line)]));
        true
    }

    /// Of "$n$ lines of length $m$".
    fn text_lines(&mut self, rest: Phrase) -> Option<Line> {
        let string = sentence::sentences(&format!("a string {}", rest.source()));
        self.contents(string.first()?.phrase(), true)
    }

    fn each(&mut self, noun: &str, phrase: Phrase) -> bool {
        let is_test = matches!(noun, "case " | "test " | "test description ")
            && !self.layout.nodes.is_empty();
        let is_lines = self.announced.as_ref().is_some_and(|it| it.is_lines);
        if phrase.has(pattern!("^[VE] lines ")) && (is_test || self.announced.is_some()) {
            self.open(noun);
            return self.lays_out(phrase);
        }
        if let Some(count) = self
            .fixed_lines
            .take()
            .filter(|_| matches!(noun, "" | "line ") && self.announced.is_none())
            && contents::read(phrase, &self.context(true)).is_some()
        {
            self.settle(None);
            self.announce(count, true, phrase, Vec::new());
            return self.each(noun, phrase);
        }
        if is_test && (!is_lines || !self.is_in_tests) || self.announced.is_some() && !is_lines {
            let is_read = contents::read(phrase, &self.context(true)).is_some();
            return is_read && self.open(noun) && self.line(phrase, false, "");
        }
        if self.announced.is_none() {
            let is_opened = self.layout.nodes.len() == 1
                && self.has_tests
                && contents::read(phrase, &self.context(true)).is_some()
                && noun == "line ";
            return is_opened && self.line(phrase, false, "")
                || noun == "test " && self.layout.nodes.is_empty() && self.line(phrase, false, "");
        }
        let Some(mut line) = self.contents(phrase, true) else { return false };
        let Announcement { count, gloss, .. } = self.announced.take().unwrap();
        line.sentences.extend(gloss);
        self.nodes().push(Node::Repeat(Indices::up_to(count), vec![Node::Line(line)]));
        true
    }
}
