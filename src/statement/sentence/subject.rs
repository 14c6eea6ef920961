//! Reads what a sentence is about.

use super::Reader;
use crate::statement::formula::token::Token;
use crate::statement::formula::{Term, folded, has};
use crate::statement::sheet::Var;

pub(super) const TEXTS: &str = "string|word|name|row|line|grid|field|maze|board|map";
const CHARACTERS: &str = "character|letter|symbol|digit|char";
const NUMBERS: &str = "integer|number|value|element|input|array|sequence|parameter";
const TUPLES: &str = "pair|point|tuple|coordinate|cell|triple|position";

impl Reader<'_> {
    pub(super) fn subjects(&mut self) -> Option<Vec<Term>> {
        self.eat("each|every|all|both|any one? of?");
        if self.sees("these|those character") {
            self.at += 1;
        }
        let inside = |terms: Vec<Term>, name| terms.into_iter().map(|it| it.inside(name)).collect();
        let subjects = if self.eat("total|overall? sum of") {
            let mut sums: Vec<Term> = inside(self.subjects()?, "sum");
            let next = |this: &mut Self| {
                this.over_tests();
                this.expect(",? and sum of").and_then(|()| this.subjects())
            };
            while let Some(more) = self.maybe(next) {
                sums.extend(inside(more, "sum"));
            }
            sums
        } else if self.eat("total|summary|overall|combined length|size of")
            || self.eat("total number of character|letter in")
        {
            inside(inside(self.subjects()?, "len"), "sum")
        } else if self.eat("total area of all? matrices|grid|field|table|board") {
            vec![self.area()?.inside("sum")]
        } else if let Some(count) = self.maybe(Self::counted_noun) {
            vec![count.inside("sum")]
        } else if self.eat("string? length of") || self.eat("number of character|letter|symbol in")
        {
            inside(self.subjects()?, "len")
        } else if self.eat("its|their length") {
            inside(self.pronoun(true)?, "len")
        } else if self.eat(&format!("{TEXTS} length")) {
            inside(self.texts()?, "len")
        } else if self.eat("absolute value of") {
            inside(self.subjects()?, "abs")
        } else if let Some(characters) = self.maybe(Self::characters) {
            characters
        } else {
            self.maybe(Self::named).or_else(|| self.maybe(Self::unnamed))?
        };
        Some(subjects)
    }

    /// Reads the words up to `end`, which are about the subjects at `later`, and goes on after those.
    pub(super) fn with_later_subjects(
        &mut self,
        end: usize,
        later: usize,
        read: impl FnOnce(&mut Self, &[Term]) -> Option<()>,
    ) -> Option<()> {
        let start = std::mem::replace(&mut self.at, later);
        let subjects = self.subjects()?;
        let after = std::mem::replace(&mut self.at, start);
        read(self, &subjects).filter(|()| self.at == end)?;
        self.at = after;
        Some(())
    }

    /// The product of the two values that count a test's rows and columns.
    fn area(&self) -> Option<Term> {
        let row = self.sheet.repeats(self.sheet.rows.len() - 1).last()? + 1;
        let [height, width] = self.sheet.vars_of(row)[..] else { return None };
        Some(self.sheet.vars[height].term().with('*', self.sheet.vars[width].term()))
    }

    /// "The total number of robots" is the sum of the one value whose line calls it that.
    fn counted_noun(&mut self) -> Option<Term> {
        self.expect("total number of")?;
        let Token::Word(noun) = self.peek()?.clone() else { return None };
        self.at += 1;
        let gloss = format!("number of {noun}");
        let is_meant = |var: &&Var| {
            let sentences = &self.sheet.rows[var.row].sentences;
            self.sheet.vars_of(var.row).len() == 1
                && !var.is_array()
                && sentences.iter().any(|it| it.starts_with('—') && it.contains(&gloss))
        };
        let [var] = self.sheet.vars.iter().filter(is_meant).collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(var.term())
    }

    /// "character of S", "first character"
    fn characters(&mut self) -> Option<Vec<Term>> {
        let (is_first, is_last) = (self.eat("first"), self.eat("last"));
        let place = self.attempt(|it| it.power().filter(|_| it.eat("st|nd|rd|th")));
        let place = place.or(is_first.then(|| Term::number(1)));
        self.expect(CHARACTERS)?;
        let is_owned = self.eat("of|in");
        let named = is_owned.then(|| self.maybe(Self::subjects)).flatten();
        // "Each character of the maze"
        let strings = named
            .or_else(|| self.texts().filter(|_| !is_owned || self.eat("this|these|given? ~")))?;
        let pick = |string: Term| {
            let is_any = |place: &Term| place.symbol().is_some_and(|it| !self.sheet.has(it));
            match place.clone().or(is_last.then(|| string.clone().inside("len"))) {
                Some(place) if !is_any(&place) => Term::Call("at", vec![string, place]),
                _ => string.inside("characters"),
            }
        };
        (!self.sees("#")).then(|| strings.into_iter().map(pick).collect())
    }

    fn named(&mut self) -> Option<Vec<Term>> {
        const FILLERS: &str = "given|these|those|all|input|of|in|each|both";
        let nouns = format!("{TEXTS}|{CHARACTERS}|{NUMBERS}|{TUPLES}");
        self.eat(&format!("{FILLERS}*"));
        if self.sees(&format!("# {nouns} #|(")) {
            self.at += 1;
        }
        self.eat(&format!("{FILLERS}|{nouns}*"));
        let mut terms = self.list()?;
        loop {
            self.maybe(|this| this.sees("(").then(|| this.qualifier())?);
            let more = self
                .attempt(|it| (it.eat(",? and each?") || it.eat(", each")).then(|| it.list())?);
            let Some(more) = more else { break };
            terms.extend(more);
        }
        self.eat("value");
        let terms = folded(terms);
        terms.iter().all(|term| !term.symbols().is_empty()).then_some(terms)
    }

    fn unnamed(&mut self) -> Option<Vec<Term>> {
        if self.sees("it|they|them") {
            let is_plural = !self.sees("it");
            self.at += 1;
            return self.pronoun(is_plural);
        }
        let is_everything = self.eat("given|these|those|this*") & self.eat("input");
        self.eat("#|two");
        let is_compared = has(
            &self.tokens[self.at..],
            "are|have all? pairwise? at|in|on? distinct|different|unique",
        );
        let terms = if self.eat(TEXTS) {
            self.texts()
        } else if !is_compared && self.eat("coordinate") {
            self.eat("of points");
            let is_coordinate = |var: &&Var| var.symbol.base.starts_with(['x', 'y', 'X', 'Y']);
            Some(Vec::from_iter(self.sheet.vars.iter().filter(is_coordinate).map(Var::term)))
                .filter(|it| !it.is_empty())
        } else if self.eat(TUPLES) {
            self.position()
        } else if self.eat(NUMBERS) || is_everything {
            let is_everything =
                self.eat("given? in|of|from given? input data|file?") || is_everything;
            if !self.sees("of|in given? ~ #") {
                self.eat("of|in given|this? array|sequence|list|matrix|table");
            }
            if is_everything && self.sees("consist|contain") && !self.sees("~ of? only? integer") {
                Some(self.sheet.vars.iter().map(Var::term).collect())
            } else if is_compared && (is_everything || self.row.is_none()) {
                self.position().filter(|terms| terms[0].symbol().is_some())
            } else if !is_everything && self.row.is_none() && !has(&self.tokens, "all|each|every") {
                None
            } else if is_everything || self.row.is_none() {
                self.numbers()
            } else {
                self.line_terms()
            }
        } else {
            // "All heights are distinct."
            let is_noun = matches!(self.peek(), Some(Token::Word(word)) if word.ends_with('s'));
            let is_located = self.sees("~ are_at|are_in|are_on|have distinct|different point|position|cell|square|coordinate");
            let is_noun = is_noun
                && (is_located || self.sees("~ are all? pairwise? distinct|different|unique"));
            (is_noun && self.eat("~"))
                .then(|| if is_located { self.position() } else { self.only_variable() })?
        };
        self.eat("in input|line|this_line");
        terms
    }

    fn pronoun(&self, is_plural: bool) -> Option<Vec<Term>> {
        let earlier = Some(self.last_subjects.clone()).filter(|terms| !terms.is_empty());
        earlier.or_else(|| if is_plural { self.line_terms() } else { self.only_variable() })
    }

    pub(super) fn line_vars(&self) -> Vec<&Var> {
        self.sheet.vars.iter().filter(|var| Some(var.row) == self.row).collect()
    }

    /// The line's variables, unless one counts the others.
    pub(super) fn line_terms(&self) -> Option<Vec<Term>> {
        let vars = self.line_vars();
        let is_mixed = vars.len() > 1 && vars.iter().any(|var| var.is_array());
        (!vars.is_empty() && !is_mixed).then(|| vars.into_iter().map(Var::term).collect())
    }

    pub(super) fn only_variable(&self) -> Option<Vec<Term>> {
        self.line_terms().filter(|terms| terms.len() == 1)
    }

    /// What tells the rounds of a repeat apart: its one value, its two, or its `x` and `y`.
    pub(super) fn position(&self) -> Option<Vec<Term>> {
        let is_listed = |var: &&Var| self.sheet.is_repeated(var);
        let mut vars = self.line_vars();
        if self.row.is_none() {
            vars = self.sheet.vars.iter().filter(|var| var.is_array() || is_listed(var)).collect();
        }
        if vars.len() > 2 && vars.iter().all(|var| var.row == vars[0].row) {
            vars.retain(|var| ["x", "y", "z"].contains(&&*var.symbol.base.to_lowercase()));
            return (vars.len() > 1 && vars.iter().all(|var| var.symbol.subscripts.is_empty()))
                .then(|| vec![Term::Tuple(vars.into_iter().map(Var::term).collect())]);
        }
        // A place and a height are no point.
        let are_alike = |x: &Var, y: &Var| {
            let names = format!("{}{}", x.symbol.base, y.symbol.base).to_lowercase();
            ["xy", "yx", "rc", "ab", "uv", "vu", "lr", "ij", "pq"].contains(&&*names)
                || has(&self.tokens, "pair")
        };
        match vars[..] {
            [only] => Some(vec![only.term()]),
            [x, y] if x.row == y.row && is_listed(&x) && !y.is_array() && are_alike(x, y) => {
                Some(vec![Term::Tuple(vec![x.term(), y.term()])])
            }
            _ => None,
        }
    }

    fn numbers(&self) -> Option<Vec<Term>> {
        Some(self.sheet.vars.iter().filter(|var| !var.is_text()).map(Var::term).collect())
    }

    /// The strings that are meant where none is named.
    pub(super) fn texts(&self) -> Option<Vec<Term>> {
        let is_plural = self.tokens.iter().any(|token| {
            matches!(token, Token::Word(word) if ["strings", "words", "both", "lines"].contains(&&**word))
        });
        let all: Vec<&Var> = self.sheet.vars.iter().filter(|var| var.is_text()).collect();
        let here: Vec<&Var> = all.iter().copied().filter(|var| Some(var.row) == self.row).collect();
        let is_one_of_many = |var: &&Var| var.is_array() || self.sheet.is_repeated(var);
        let is_local =
            !here.is_empty() && (!is_plural || here.len() > 1 || here.iter().any(is_one_of_many));
        let vars = if is_local { here } else { all };
        let terms: Vec<Term> = vars.into_iter().map(Var::term).collect();
        match terms.len() {
            0 => self.only_variable(),
            1 => Some(terms),
            _ => (is_plural || is_local).then_some(terms),
        }
    }
}
