//! Reads where a fact holds: for which indices, in which queries, on what condition.

use super::Reader;
use crate::statement::formula::token::Token;
use crate::statement::formula::{Condition, Term, counting};

const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

impl Reader<'_> {
    pub(super) fn opening_qualifier(&mut self) -> Option<()> {
        if self.maybe(Self::worded_qualifier).is_some() {
            self.eat(",|:? then|than|we_have|it_holds_that?");
            return Some(());
        }
        let premise = self.condition()?;
        self.expect("⇒")?;
        self.assume(premise)
    }

    pub(super) fn qualifier(&mut self) -> Option<()> {
        self.eat(",");
        let is_bracketed = self.eat("(");
        if self.maybe(Self::worded_qualifier).is_none() {
            self.index_conditions()?;
        }
        (!is_bracketed || self.eat(")")).then_some(())
    }

    fn worded_qualifier(&mut self) -> Option<()> {
        if self.maybe(Self::query_premise).is_some() {
            return Some(());
        }
        if self.eat("if|when|whenever") {
            let is_bracketed = self.sees("( # ≠|< # )") && self.eat("(");
            let mut parts = vec![self.condition()?];
            parts.extend(std::iter::from_fn(|| {
                self.attempt(|it| it.eat("and").then(|| it.condition())?)
            }));
            self.at += usize::from(is_bracketed);
            return self.assume(if parts.len() == 1 {
                parts.remove(0)
            } else {
                Condition::All(parts)
            });
        }
        if self.eat("sum") && self.over_tests() {
            return Some(());
        }
        if self.over_tests() || self.over_queries() || self.maybe(Self::queries).is_some() {
            return Some(());
        }
        if self.eat("for|in|within each|every|all|any|single|one test_case|query|queries|event|operation|line") || self.eat("in # th query|test_case") {
            return Some(());
        }
        self.expect("for each|every|all|any? valid? pair_of? integer|index|indices|pair?")?;
        if self.maybe(Self::index_conditions).is_some() {
            return Some(());
        }
        let is_letters =
            |this: &Self, term: &Term| term.symbols().iter().all(|it| !this.sheet.has(it));
        let mut letters = vec![self.term()?];
        while let Some(more) = self.maybe(|this| {
            this.eat(",")
                .then(|| this.term())?
                .filter(|it| is_letters(this, it) && !this.sees("≤|<"))
        }) {
            letters.push(more);
        }
        letters.extend(self.attempt(|it| it.eat("and").then(|| it.term())?));
        let symbols: Vec<_> = letters.iter().flat_map(Term::symbols).collect();
        symbols.iter().all(|symbol| !self.sheet.has(symbol)).then_some(())?;
        if let ([letter], true) = (&symbols[..], self.eat("from")) {
            let first = self.term()?;
            let last = self.expect("to").and_then(|()| self.term())?;
            self.scope.ranges.push((letter.base.clone(), first, last));
        }
        self.maybe(|this| {
            this.eat(",? such_that|with|satisfying|where");
            let is_bracketed = this.eat("(");
            this.index_conditions().filter(|()| !is_bracketed || this.eat(")"))
        });
        Some(())
    }

    /// "over all test cases", however it is put.
    pub(super) fn over_tests(&mut self) -> bool {
        const FILE: &str = "in|of|for|within|per|over one|each|single|this|every|any|whole|all? \
                            input_file|test_file|input|file|test";
        let start = self.at;
        let is_all = self.eat(
            "over|across|for|in|among|from|on|of|through|amongst all? of? given? t|#? \
             test_cases|tests|cases|sets_of_input_data|input_data|input_data_sets|data_sets|sets|scenarios",
        );
        let is_file = !self.sees("~ ~? test case") && self.eat(FILE);
        if is_file {
            self.eat("data");
        }
        self.eat("combined");
        self.scope.is_over_tests |= is_all || is_file;
        self.at > start
    }

    /// A sum goes over the nearest repeat in any case.
    pub(super) fn over_queries(&mut self) -> bool {
        self.eat("over|across|for|in|among all query|queries|operation")
    }

    /// "for queries of type 1 and 2", "in the second type of query"
    fn queries(&mut self) -> Option<()> {
        self.expect("for|in each|every|all|any?").and_then(|()| self.query_kinds())
    }

    /// "if the q-th query is in the second or third format"
    fn query_premise(&mut self) -> Option<()> {
        self.expect("if|when #_th?")?;
        self.eat("( 1 ≤ # ≤ # )");
        self.expect("query is of|in")?;
        self.kinds()
    }

    pub(super) fn query_kinds(&mut self) -> Option<()> {
        const QUERY: &str = "query|queries|operation|event|command";
        let is_named = self.eat(&format!("{QUERY} of|in|with?"));
        self.kinds()?;
        (self.eat(QUERY) || is_named).then_some(())
    }

    fn kinds(&mut self) -> Option<()> {
        self.eat("type|kind|format");
        loop {
            let number = match self.peek()? {
                Token::Number(text) | Token::Quoted(text) => text.clone(),
                Token::Word(word) => (ORDINALS.iter().position(|it| it == word)? + 1).to_string(),
                _ => return None,
            };
            self.scope.queries.push(number);
            self.at += 1;
            self.eat("st|nd|rd|th");
            if !(self.eat(",? and|or") || (self.sees(", # ,|and|or") && self.eat(","))) {
                break;
            }
        }
        self.eat("type|kind|format|form of?");
        Some(())
    }

    fn assume(&mut self, premise: Condition) -> Option<()> {
        if self.maybe(|this| this.note_indices(&premise)).is_some() {
            return Some(());
        }
        self.scope.premise.replace(premise).is_none().then_some(())
    }

    fn index_conditions(&mut self) -> Option<()> {
        let one = |this: &mut Self| {
            let condition = this.relation()?;
            this.note_indices(&condition)
        };
        one(self)?;
        self.repeatedly(|this| this.expect(",|;|and").and_then(|()| one(this)));
        Some(())
    }

    /// Takes a condition that is about indices alone.
    fn note_indices(&mut self, condition: &Condition) -> Option<()> {
        let Condition::Chain(links, relations) = condition else { return None };
        let is_index = |term: &Term| {
            let is_letter = |term: &Term| {
                term.symbol().is_some_and(|it| it.subscripts.is_empty() && self.is_index(&it.base))
            };
            is_letter(term) || matches!(term, Term::Tuple(parts) if parts.iter().all(is_letter))
        };
        let are_indices: Vec<bool> = links.iter().map(|link| link.iter().all(is_index)).collect();
        let name = |term: &Term| Some(term.symbol()?.base.clone());
        match (&are_indices[..], &relations[..]) {
            ([true, true], ['≠' | '<']) => self.scope.pair = Some(condition.clone()),
            ([true, false], ['=']) => {
                let (first, last) = counting(&links[1])?;
                self.scope.ranges.push((name(&links[0][0])?, first, last));
            }
            ([false, inner @ .., false], [low, .., high]) if inner.iter().all(|&it| it) => {
                let end = |link: &[Term], relation: char, sign: char| match (link, relation) {
                    ([term], '≤') => Some(term.clone()),
                    ([term], '<') => Some(term.clone().with(sign, Term::number(1))),
                    _ => None,
                };
                let first = end(&links[0], *low, '+')?;
                let last = end(&links[links.len() - 1], *high, '-')?;
                let middle = &links[1..links.len() - 1];
                if let [_, between, _] = relations[..] {
                    self.scope.pair = Some(Condition::Chain(middle.to_vec(), vec![between]));
                }
                for letter in middle.iter().flatten().filter(|_| middle.len() < 3) {
                    self.scope.ranges.push((name(letter)?, first.clone(), last.clone()));
                }
                (middle.len() < 3).then_some(())?;
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether the letter is no variable's name, and this sentence has it as a subscript.
    fn is_index(&self, letter: &str) -> bool {
        let is_under = |token: &Token| matches!(token, Token::Symbol(it) if it.subscripts.iter().any(|it| it.contains(letter)));
        let is_variable = self.sheet.vars.iter().any(|var| {
            var.symbol.base == letter && var.indices.is_none() && var.symbol.subscripts.is_empty()
        });
        !is_variable && self.tokens.iter().any(is_under)
    }
}
