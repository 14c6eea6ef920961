//! What a line contains: "two integers $n$ and $k$ ($1 \le k \le n$) — the sizes".

use super::names::{self, Name};
use super::sentence::Phrase;
use crate::statement::layout::{Indices, Item, Kind, Line, Variable};

/// A count, an adjective and a noun, in a key.
pub(super) const COUNT: &str = "[VEN] ";
pub(super) const ADJECTIVE: &str = "(?:positive|non-?negative|non negative|natural|distinct|different|unique|\
    pairwise|even|odd|prime|non-?zero|non-?empty|non empty|binary|lower-?case|upper-?case|small|\
    capital|latin|english|real|decimal|floating[- ]point|integer|sorted|bracket|regular|balanced|\
    more|given|corresponding|single|only|space|initial|original) (?:, |and |or )?";
pub(super) const NOUN: &str = "(?:integers?|numbers?|values?|elements?|reals?|strings?|words?|characters?|\
    symbols?|letters?|digits?|zeroe?s and ones|array|sequence|list|permutation|bitstring) ";

/// "— either 0 or 1", which looks like a gloss.
pub(super) const CHOICE: &str =
    "^(?:[—,:] (?:each )?)?((?:either )?(?:[NC] , )*[NC] (?:, )?or [NC] )";
/// Where a gloss starts, in a key.
pub(super) const GLOSS: &str = "— |B |; |(?:, |: )?(?:where|which (?:is|are|de|re)[a-z]*|that (?:de|re)[a-z]+|\
                     denoting|representing|describing|indicating|meaning|corresponding|I) ";

/// What the line's surroundings say.
#[derive(Default)]
pub(super) struct Context {
    /// The names that the line can see, and so does not declare.
    pub visible: Vec<String>,
    /// Every name so far.
    pub taken: Vec<String>,
    /// The count of a sequence whose length is not given.
    pub size: Option<String>,
    pub is_repeated: bool,
    /// The sentences up to the next line, which may name what this one does not.
    pub sequel: String,
}

#[derive(Default)]
pub(super) struct Contents {
    pub line: Line,
    /// Names that stand for a string's length and are not in the input, with what to write for each.
    pub lengths: Vec<(String, String)>,
}

pub(super) struct LineReader<'a, 'b> {
    pub rest: Phrase<'a>,
    pub context: &'b Context,
    pub contents: Contents,
    pub gloss: Vec<&'a str>,
    /// How many of the values that were announced are still to be named.
    pub missing: usize,
    /// Whether the sentence says how many values there are.
    pub is_counted: bool,
}

/// The words before the names.
#[derive(Default)]
pub(super) struct Head {
    pub count: Option<String>,
    /// Keys, the noun's too.
    pub words: String,
    pub is_sequence: bool,
}

impl Head {
    /// The count, if it is a number.
    pub fn fixed(&self) -> Option<usize> {
        self.count.as_ref()?.parse().ok()
    }

    pub fn is_many(&self) -> bool {
        self.count.is_some() || self.is_sequence
    }

    pub fn is_plural(&self) -> bool {
        self.words.ends_with("s ")
    }
}

pub(super) enum Named {
    Singles(Vec<Name>),
    Run(Name, Indices),
}

pub(super) fn read(phrase: Phrase, context: &Context) -> Option<Contents> {
    let mut reader = LineReader::new(phrase, context);
    reader.group();
    reader.tail()?;
    (!reader.contents.line.items.is_empty()).then_some(reader.contents)
}

/// The line of a query whose items are known, with what the phrase says of them.
pub(super) fn describe(items: Vec<Item>, phrase: Phrase) -> Line {
    let context = Context::default();
    let mut reader = LineReader::new(phrase, &context);
    reader.limits();
    while !reader.rest.is_empty() {
        reader.step();
    }
    reader.end_gloss();
    Line { items, ..reader.contents.line }
}

impl Phrase<'_> {
    /// Whether it starts with the name of one of the line's values.
    pub fn is_counted_by(self, line: &Line) -> bool {
        let count = names::list(&self.formula()).and_then(|mut names| names.pop()?);
        count.is_some_and(|count| super::variables(line).any(|it| it.name == count.spelled()))
    }
}

impl<'a, 'b> LineReader<'a, 'b> {
    fn new(rest: Phrase<'a>, context: &'b Context) -> Self {
        Self {
            rest,
            context,
            contents: Contents::default(),
            gloss: Vec::new(),
            missing: 0,
            is_counted: false,
        }
    }

    pub fn say(&mut self, sentence: String) {
        self.contents.line.sentences.push(sentence);
    }

    /// Whether it can name another value of the line.
    pub fn is_unused(&self, name: &Name) -> bool {
        self.is_new(name) && self.is_new(&Name::plain(&name.base)) && !name.is_index()
    }

    pub fn is_new(&self, name: &Name) -> bool {
        let name = name.spelled();
        let own = super::variables(&self.contents.line).map(|variable| &variable.name);
        !self.context.visible.iter().chain(own).any(|it| *it == name)
    }

    fn head(&mut self) -> Option<Head> {
        let head = pattern!(&format!(
            "^(?:(?:a |an |one |only |just |single |another )*)(pairs? of |triples? of |\
             groups of )?({COUNT})?(B )?\
             ((?:{ADJECTIVE})*{NOUN})"
        ));
        let unusual = pattern!("^()([VEN] )(B )?([a-z-]{4,} (?:integers|numbers) )");
        let mut rest = self.rest;
        let [group, count, limit, words] = rest.take(head).or_else(|| rest.take(unusual))?;
        // "The number of days" is a gloss, and "the values of" too.
        let is_gloss = count.is_empty() && words.has(pattern!("^(number|value|element)s? $"));
        if is_gloss && rest.has(pattern!("^of ")) {
            return None;
        }
        self.rest = rest;
        self.is_counted |= !is_gloss;
        self.brackets(limit);
        let count = match group.key() {
            _ if !count.is_empty() => Some(count.formula()),
            key if key.starts_with("pair") => Some("2".to_owned()),
            _ => None,
        };
        let mut head = Head { count, words: format!(" {}", words.key()), is_sequence: false };
        if words.has(pattern!("(array|sequence|list|permutation) $")) {
            head.is_sequence = true;
            self.elements(&mut head);
        }
        Some(head)
    }

    /// Reads on from "a sequence": "of $n$ distinct integers".
    pub fn elements(&mut self, head: &mut Head) {
        let elements = pattern!(&format!(
            "^(?:, |— |: )?(?:(?:consisting |that consists |which consists )?of |containing |as |\
             with )?\
             ({COUNT})?((?:{ADJECTIVE})*(?:integers|numbers|elements|values) )"
        ));
        while let Some([count, words]) = (self.rest.take(elements))
            .or_else(|| self.rest.take(pattern!("^of (?:length|size) ([VEN] )")))
        {
            head.count = head.count.take().or((!count.is_empty()).then(|| count.formula()));
            head.words += words.key();
        }
    }

    /// Names with commas between them, whether in one formula or in many.
    pub fn names(&mut self) -> Option<Named> {
        let mut rest = self.rest;
        let [list] = rest.take(pattern!(
            "^(?:each |, |: |— |of array |of an array |of sequence |named |as )*([VL] (?:(?:, )?\
             (?:and )?[VL] )*)"
        ))?;
        let mut names = Vec::new();
        for (after_name, tail) in list.cuts() {
            let Some((key @ ("V" | "L"), source)) = after_name.words().last() else { continue };
            let more = names::list(source.trim_matches('$'))?;
            // A gloss may start with a name: "…, $b$, $a$ is the width", or "$n$ integers".
            let is_subject =
                tail.is_empty() && key == "V" && rest.has(pattern!("^(is|being|denotes) "));
            if !names.is_empty()
                && (is_subject
                    || more.iter().flatten().all(|it| names.contains(&Some(it.clone())))
                        && more != [None])
            {
                break;
            }
            names.extend(more);
            self.rest = self.rest.after(after_name);
        }
        if !names.contains(&None) {
            return Some(Named::Singles(names.into_iter().flatten().collect()));
        }
        let (array, indices) = names.first()?.as_ref()?.running_to(names.last()?.as_ref()?)?;
        Some(Named::Run(array, indices))
    }

    /// The new names in the rest of the sentence, or failing that in the next ones.
    pub fn later_names(&self, is_wanted: impl Fn(&Name) -> bool) -> Vec<Name> {
        let mut found: Vec<Name> = Vec::new();
        for text in [self.rest.source(), &self.context.sequel] {
            for name in names::mentioned(text) {
                let is_known = found.iter().any(|it| it.spelled() == name.spelled())
                    || self.context.taken.contains(&name.spelled());
                if self.is_new(&name) && !name.is_index() && !is_known && is_wanted(&name) {
                    found.push(name);
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        found
    }

    pub fn fresh(&self, letters: &str) -> Name {
        let is_free = |name: &Name| self.is_new(name) && !self.context.taken.contains(&name.base);
        letters.split(' ').map(Name::plain).find(is_free).unwrap_or(Name::plain("value"))
    }

    pub fn push(&mut self, name: &Name, kind: Kind, indices: Option<Indices>) -> String {
        let name = name.spelled();
        self.contents.line.items.push(Item::Variable(Variable {
            name: name.clone(),
            kind,
            indices,
        }));
        name
    }

    /// Reads one noun with its count and names, or names alone.
    pub fn group(&mut self) -> bool {
        let start = self.rest;
        let is_read = match self.head() {
            Some(head)
                if pattern!("string|word|charac|symbol|letter|digit|zeroe?s|bracket")
                    .is_match(&head.words) =>
            {
                self.text(&head)
            }
            Some(head) => self.numbers(head).is_some(),
            None => self.declares(true) && self.numbers(Head::default()).is_some(),
        };
        if !is_read {
            self.rest = start;
        }
        is_read
    }

    /// Whether a count names nothing new.
    pub fn is_seen(&self, count: &str) -> bool {
        !matches!(names::list(count).as_deref(), Some([Some(name)]) if self.is_new(name) && name.base.len() == 1)
            && !count.starts_with('|')
    }
}
