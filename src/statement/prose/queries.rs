//! Lines of several kinds, each told by its first token.

use super::sentence::Phrase;
use super::subject::{self, Opening, Subject};
use super::{Announcement, Reader, Selector, contents, names, variables};
use crate::statement::layout::{Indices, Item, Kind, Line, Node};

impl Reader {
    /// Reads one kind of query.
    pub(super) fn alternative(&mut self, phrase: Phrase, is_item: bool) -> bool {
        if self.conditional(phrase).is_some() {
            return true;
        } else if self.announced.is_none() && self.alternatives().is_none() {
            return false;
        }
        // Outside a list, only some sentences with a quotation show a query.
        let is_shown = |(key, source): (&str, &str)| key == "C" && source.contains(' ');
        let is_picture = is_item
            || phrase.has(pattern!("^(C|N V) "))
            || phrase.has(pattern!("type|form")) && phrase.words().any(is_shown);
        let is_line =
            |it: Opening| matches!(it.subject, Subject::Lines { .. } | Subject::Line { .. });
        let is_name = |tag: &str| !is_item && pattern!("^[a-z]$").is_match(tag);
        let line = pictured(phrase)
            .filter(|_| is_picture && !subject::read(phrase).is_some_and(is_line))
            .filter(|line| !matches!(&line.items[0], Item::Literal(tag) if is_name(tag)));
        let Some(mut line) = line else {
            // It may be a kind of query, without which the spec would be too narrow.
            self.layout.unread.extend(is_item.then(|| phrase.source().to_owned()));
            return is_item;
        };
        if let Some(Announcement { count, gloss, .. }) = self.announced.take() {
            line.sentences.extend(gloss);
            self.nodes().push(Node::Repeat(Indices::up_to(count), vec![Node::Either(Vec::new())]));
        }
        self.add_alternative(line);
        true
    }

    /// Those of the last repeat, if it has any.
    fn alternatives(&mut self) -> Option<&mut Vec<Vec<Node>>> {
        let Node::Repeat(_, body) = self.nodes().last_mut()? else { return None };
        let [Node::Either(alternatives)] = &mut body[..] else { return None };
        Some(alternatives)
    }

    fn add_alternative(&mut self, line: Line) {
        if let Some(alternatives) = self.alternatives() {
            alternatives.push(vec![Node::Line(line)]);
        }
    }

    /// Reads "If $t = 1$, then two integers follow", after a repeated line that starts with `t`.
    fn conditional(&mut self, phrase: Phrase) -> Option<()> {
        let context = self.context(true);
        let earlier = self.selector.clone();
        let Some(Node::Repeat(_, body)) = self.nodes().last_mut() else { return None };
        let mut selector = match &body[..] {
            [Node::Line(line)] if line.items.len() == 1 => {
                let (untold, source) =
                    line.sentences.iter().find_map(|it| Some((range(it)?, it.clone())))?;
                Selector { name: variables(line).next()?.name.clone(), untold, source }
            }
            [Node::Either(_)] => earlier?,
            _ => return None,
        };
        let (told, rest) = conditional(phrase, &selector.name)?;
        let line = contents::read(rest, &context)
            .filter(|_| rest.has(pattern!("^(a|an|one|N|integers?) ")))?
            .line;
        let mut others = Vec::new();
        if let [Node::Line(first)] = &mut body[..] {
            others.extend(first.sentences.drain(..).filter(|it| *it != selector.source));
            body[0] = Node::Either(Vec::new());
        }
        selector.untold.retain(|value| !told.contains(value));
        self.selector = Some(selector);
        for value in told {
            let items = [vec![Item::Literal(value)], line.items.clone()].concat();
            self.add_alternative(Line {
                items,
                sentences: [&line.sentences[..], &std::mem::take(&mut others)].concat(),
            });
        }
        Some(())
    }
}

/// The line of a list item such as "`1 l r` ($1 \le l \le r \le n$) — reverse a segment".
fn pictured(phrase: Phrase) -> Option<Line> {
    let mut rest = phrase;
    let lead = rest.until(pattern!("^C |^[NE] [VL] |^E |^N [—:] "));
    let [picture] = rest.take(pattern!("^([CNE] (?:[CVLN] )*)"))?;
    let text = Vec::from_iter(picture.words().map(|(_, source)| source)).join(" ");
    let text = pattern!(r#"\\(?:texttt|mathtt|tt|text) *\{([^{}]*)\}"#).replace_all(&text, " $1 ");
    let text = pattern!(r#"[`$"“”«»~]|\\[ ,;:]|\\q?quad|^'|'$"#).replace_all(&text, " ");
    let (tag, names) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    let is_tag = pattern!(r"^(?:[0-9]{1,2}|[A-Za-z]+|[-+?!*=<>^&|])$").is_match(tag);
    if !is_tag || names.is_empty() && !lead.is_empty() {
        return None;
    }
    let mut items = vec![Item::Literal(tag.to_owned())];
    if !names.is_empty() {
        for name in names::list(names)? {
            items.push(Item::single(name?.spelled(), Kind::Unknown));
        }
    }
    let mut line = contents::describe(items, rest);
    line.sentences.extend((!lead.is_empty()).then(|| format!("— {}", lead.source())));
    Some(line)
}

/// The values of `selector` in "If $t_i = 1$, it is followed by", and the words after that.
fn conditional<'a>(mut phrase: Phrase<'a>, selector: &str) -> Option<(Vec<String>, Phrase<'a>)> {
    let [condition] = phrase.take(pattern!(
        "^(?:otherwise (?:, )?)?(?:if|when|for) (R (?:or R )*|V (?:is|equals) (?:equal )?\
         (?:to )?[NC] (?:or [NC] )*)(?:, )?(?:then )?(?:, )?\
         (?:(?:[a-zI]+ ){0,4}?(?:followed by|contains?|follows?) )?"
    ))?;
    let source = condition.source();
    let is_selected = names::mentioned(source).iter().all(|name| name.spelled() == selector);
    let value = pattern!(r#"(?:= *|(?:is|to|equals|or) [$`"']*)([0-9]+)(?:[$`"' ]|$)"#);
    let values = Vec::from_iter(value.captures_iter(source).map(|found| found[1].to_owned()));
    (is_selected && !values.is_empty()).then_some((values, phrase))
}

/// The values that `$1 \le t \le 3$` or `$t \in \{1, 2\}$` allow.
fn range(formula: &str) -> Option<Vec<String>> {
    let chain =
        pattern!(r"^\$([0-9]) *(?:≤|\\leq?) *[A-Za-z]+(?:_\{?[ij]\}?)? *(?:≤|\\leq?) *([0-9])\$$");
    if let Some(found) = chain.captures(formula) {
        let range = found[1].chars().next()?..=found[2].chars().next()?;
        return Some(range.map(String::from).collect());
    }
    let set = pattern!(r"^\$[A-Za-z]+(?:_\{?[ij]\}?)? *(?:∈|\\in) *\\?\{([0-9, ]+)\\?\}\$$");
    Some(set.captures(formula)?[1].split(',').map(|it| it.trim().to_owned()).collect())
}
