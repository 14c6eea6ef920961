//! Reads what a sentence demands of the input. It is understood whole, or not at all.

mod alphabet;
mod aside;
mod existence;
mod graph;
mod introduction;
mod measure;
mod predicate;
mod qualifier;
mod remark;
mod split;
mod subject;

use std::ops::{Deref, DerefMut};

use super::document::formulas;
use super::formula::token::{self, Token};
use super::formula::{Condition, Cursor, MOST_TOKENS, Term, has};
use super::sheet::{RowId, Sheet};
pub(super) use graph::Trait;
pub(super) use measure::Limit;
pub(super) use split::split;

/// An order that does not say whether values may be equal.
pub(super) const ASCENDING: &str = "ascending";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fact {
    Holds(Condition),
    Text(Term),
    /// With this many decimals, if that is told.
    Real(Term, Option<Term>),
    Alphabet(Term, String),
    /// Characters that a string may have, perhaps among others.
    Legend(String),
    Distinct(Vec<Term>),
    /// A clause of the spec that takes one name.
    Property(&'static str, Term),
    /// Of these numbers, if they are told.
    Permutation(Term, Option<(Term, Term)>),
    /// The first has the values of the second.
    Rearranged(Term, Term),
    /// How many elements or rounds meet a condition.
    Count(Condition, Vec<Limit>),
    /// How many queries start with this.
    Queries(String, Vec<Limit>),

    Graph(Trait),
}

/// Where a fact holds.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    /// An index, its first value and its last.
    pub ranges: Vec<(String, Term, Term)>,
    /// How two indices stand to each other.
    pub pair: Option<Condition>,
    pub premise: Option<Condition>,
    /// The literals that start the alternatives meant, or none for all.
    pub queries: Vec<String>,
    pub is_over_tests: bool,
}

pub(super) struct Claim {
    pub fact: Fact,
    pub scope: Scope,
}

impl Claim {
    fn everywhere(fact: Fact) -> Self {
        Self { fact, scope: Scope::default() }
    }
}

pub(super) fn tokens(text: &str, sheet: &Sheet) -> Vec<Token> {
    token::sentence(text, &|name| sheet.is_name(name))
}

/// All that the sentence demands, which may be nothing. `row` is the line that it came with.
pub(super) fn read(text: &str, sheet: &Sheet, row: Option<RowId>) -> Option<Vec<Claim>> {
    read_demand(text, sheet, row).or_else(|| Reader::new(text, sheet, row)?.explanation())
}

/// The same for a sentence that is known to demand something.
pub(super) fn read_demand(text: &str, sheet: &Sheet, row: Option<RowId>) -> Option<Vec<Claim>> {
    let whole = Reader::new(text, sheet, row)?.sentence();
    whole.or_else(|| Reader::new(text, sheet, row)?.restated())
}

/// The plain limits in a sentence that is not understood whole.
pub(super) fn read_limits(text: &str, sheet: &Sheet, row: Option<RowId>) -> Vec<Claim> {
    let is_plain =
        !has(&tokens(text, sheet), "if|or|for|when|not|no|such|mean|otherwise|example|⇒");
    let formulas = formulas(text).filter(|_| is_plain).take(8);
    let claims = formulas.filter_map(|formula| read_demand(&format!("${formula}$"), sheet, row));
    let is_limit =
        |it: &Claim| matches!(&it.fact, Fact::Holds(Condition::Chain(links, _)) if links.len() > 2);
    claims.flatten().filter(is_limit).collect()
}

/// What a story says as it brings in a variable: "Bob has a binary string $s$ of length $n$".
pub(super) fn read_introductions(text: &str, sheet: &Sheet) -> Vec<Claim> {
    let Some(mut reader) = Reader::new(text, sheet, None) else { return Vec::new() };
    for at in 0..reader.tokens.len() {
        reader.maybe(|this| this.introduction(at));
    }
    reader.facts.into_iter().map(Claim::everywhere).collect()
}

/// "For each query of the first type:"
pub(super) fn is_query_heading(text: &str, sheet: &Sheet) -> bool {
    Reader::new(text, sheet, None).is_some_and(|mut reader| {
        reader.openings();
        reader.eat("following|it hold|holds_that|is_guaranteed? :?");
        reader.is_done() && !reader.scope.queries.is_empty() && reader.scope.premise.is_none()
    })
}

pub(super) fn has_structure(text: &str) -> bool {
    has(&token::sentence(text, &|_| false), remark::STRUCTURES)
}

/// Whether the sentence only puts the one before it another way.
pub(super) fn is_restatement(text: &str) -> bool {
    Cursor::new(token::sentence(text, &|_| false)).sees(RESTATEMENT)
}

const RESTATEMENT: &str = "(? that_is|in_other_words|more_formally|formally|namely";

struct Reader<'a> {
    cursor: Cursor,
    sheet: &'a Sheet,
    row: Option<RowId>,
    facts: Vec<Fact>,
    scope: Scope,
    /// What "it" and "they" mean.
    last_subjects: Vec<Term>,
}

impl Deref for Reader<'_> {
    type Target = Cursor;

    fn deref(&self) -> &Cursor {
        &self.cursor
    }
}

impl DerefMut for Reader<'_> {
    fn deref_mut(&mut self) -> &mut Cursor {
        &mut self.cursor
    }
}

impl<'a> Reader<'a> {
    fn new(text: &str, sheet: &'a Sheet, row: Option<RowId>) -> Option<Self> {
        let tokens = Some(tokens(text, sheet)).filter(|it| it.len() <= MOST_TOKENS)?;
        Some(Self::of_tokens(tokens, sheet, row))
    }

    fn of_tokens(tokens: Vec<Token>, sheet: &'a Sheet, row: Option<RowId>) -> Self {
        let (cursor, scope) = (Cursor::new(tokens), Scope::default());
        Self { cursor, sheet, row, facts: Vec::new(), scope, last_subjects: Vec::new() }
    }

    /// Forgets what `read` found, if it fails.
    fn maybe<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = (self.at, self.facts.len(), self.scope.clone());
        let result = self.attempt(|_| Some(())).and_then(|()| read(self));
        if result.is_none() {
            self.facts.truncate(before.1);
            (self.cursor.at, self.scope) = (before.0, before.2);
        }
        result
    }

    /// Reads the same thing as often as it comes. Says whether it came at all.
    fn repeatedly(&mut self, mut read: impl FnMut(&mut Self) -> Option<()>) -> bool {
        std::iter::from_fn(|| self.maybe(&mut read)).count() > 0
    }

    /// Takes all that is left as a remark, if it is one.
    fn final_remark(&mut self) -> Option<()> {
        let facts = self.remark(self.at)?;
        self.facts.extend(facts);
        self.at = self.tokens.len();
        Some(())
    }

    fn holds(&mut self, condition: Condition) {
        self.facts.push(Fact::Holds(condition));
    }

    fn sentence(&mut self) -> Option<Vec<Claim>> {
        let mut claims = Vec::new();
        self.openings();
        // A condition alone heads a list, whose items must not be read without it.
        (!self.is_done() || (self.scope.premise.is_none() && self.scope.queries.is_empty()))
            .then_some(())?;
        let mut shared = self.scope.clone();
        let (first, mut brackets) = (self.at, 0);
        while !self.is_done() {
            if self.statement().is_none() {
                // "They are distinct and denote the cities."
                (self.at > first).then(|| self.final_remark())??;
            }
            let is_qualified = self.repeatedly(Self::qualifier);
            self.repeatedly(Self::aside);
            while brackets > 0 && self.eat(")") {
                brackets -= 1;
            }
            let has_facts = !self.facts.is_empty() || !claims.is_empty();
            if self.sees("—") {
                self.final_remark()?;
            } else if has_facts && self.sees(&format!(",? {RESTATEMENT}")) {
                self.restatement();
            }
            let (is_bracket, is_semicolon) = (self.sees("("), self.sees(";"));
            if !self.eat(",|;|and|but|:|( ,|;|and|but?") && !self.is_done() {
                return None;
            }
            brackets += usize::from(is_bracket);
            let (start, scope) = (self.at, self.scope.clone());
            self.scope = shared.clone();
            self.openings();
            let opened = std::mem::replace(&mut self.scope, scope);
            // A qualifier at the end reaches back to the one before it.
            if is_qualified || is_semicolon || self.is_done() || self.at > start {
                let scope = std::mem::replace(&mut self.scope, opened);
                shared = self.scope.clone();
                claims
                    .extend(self.facts.drain(..).map(|fact| Claim { fact, scope: scope.clone() }));
            }
        }
        Some(claims)
    }

    /// "The last post is the highest, that is, $a_n = h$" needs only its second half.
    fn restated(&mut self) -> Option<Vec<Claim>> {
        self.openings();
        let start = self.at;
        let marker = (start..self.tokens.len()).find(|&at| {
            self.at = at;
            self.sees(",|( that_is|in_other_words|more_formally|formally")
        })?;
        let is_one_claim =
            !has(&self.tokens[start..marker], "and|or|,|;|but|if|when|for|each|every|≤|<|=");
        if self.tokens[marker] == Token::Sign('(') {
            self.tokens.pop().filter(|last| *last == Token::Sign(')'))?;
        }
        self.at = marker + 1;
        self.sentence().filter(|claims| is_one_claim && !claims.is_empty())
    }

    fn openings(&mut self) {
        const ASSURANCES: [&str; 6] = [
            "additional|following constraint hold? on_input? :",
            "it is|will_be? additionally|further? guaranteed|known|given|ensured|assured ,|:? that? ,|:?",
            "you|we can|may? assume|guarantee that?",
            "input|constraints|problem of_this_problem? guarantee|ensure that",
            "please? note that",
            "here|and|that|finally|more_precisely|in_this_version_of_problem|in_this_version|in_this_problem|additionally|moreover|furthermore|besides|similarly|in_addition|where|in_given_input ,?",
        ];
        while self.eat("that_is|in_other_words|more_formally|formally|namely ,|:?")
            || ASSURANCES.iter().any(|phrase| self.eat(phrase))
            || self.maybe(Self::opening_qualifier).is_some()
        {}
    }

    fn statement(&mut self) -> Option<()> {
        let forms = [
            Self::formula,
            Self::graph_statement,
            Self::either_or,
            Self::each_once,
            Self::description,
            Self::no_two_alike,
            Self::occurrence,
            Self::existence,
            Self::no_such_pair,
            Self::at_least_one,
            Self::none_of,
            Self::occurs,
            Self::likewise,
        ];
        forms.into_iter().find_map(|read| self.maybe(read))
    }

    fn formula(&mut self) -> Option<()> {
        self.eat("condition|inequality|constraint|satisfying");
        let condition = self.condition()?;
        self.eat("hold|is_guaranteed|is_satisfied|will_be_satisfied|is_true|is_met");
        self.last_subjects.clear();
        self.holds(condition);
        Some(())
    }

    fn either_or(&mut self) -> Option<()> {
        let condition = self.expect("either").and_then(|()| self.condition())?;
        self.holds(condition);
        Some(())
    }
}
