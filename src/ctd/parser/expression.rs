//! Expressions and tests.
//!
//! They bind as in the original's grammar: `&&` and `||` alike, a `!` over all that follows it, a
//! minus over a whole power, and everything from the left.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::{MOST_INDICES, Parsed, Parser};
use crate::ctd::lexer::Token;
use crate::ctd::tree::{Expr, Name, Place, Test};

/// Those that bind least come first.
const OPERATORS: [&[&str]; 3] = [&["+", "-"], &["*", "/", "%"], &["^"]];

impl Parser<'_> {
    pub fn expr(&mut self) -> Parsed<Expr> {
        self.chain(0)
    }

    fn chain(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = OPERATORS.get(level) else { return self.factor() };
        let (first, mut rest) = (self.chain(level + 1)?, Vec::new());
        while let Some(operator) = self.take(operators).and_then(|it| it.chars().next()) {
            rest.push((operator, self.chain(level + 1)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Chain(first.into(), rest) })
    }

    fn factor(&mut self) -> Parsed<Expr> {
        if self.take(&["-"]).is_some() {
            return Ok(Expr::Negated(self.nested(|it| it.chain(OPERATORS.len() - 1))?.into()));
        }
        if *self.peek() == Token::Sign("(") { self.in_brackets(Self::expr) } else { self.value() }
    }

    pub fn value(&mut self) -> Parsed<Expr> {
        if self.take(&["STRLEN"]).is_some() {
            return Ok(Expr::Length(self.in_brackets(Self::value)?.into()));
        }
        match self.peek().clone() {
            Token::Name(_) => self.place().map(Expr::Variable),
            Token::Constant(value) => {
                self.at += 1;
                Ok(Expr::Constant(value))
            }
            _ => self.expected("a value"),
        }
    }

    pub fn name(&mut self) -> Parsed<Name> {
        let &Token::Name(name) = self.peek() else { return self.expected("a variable") };
        self.at += 1;
        Ok(*self.numbers.entry(name).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        }))
    }

    pub fn place(&mut self) -> Parsed<Place> {
        let (name, mut indices) = (self.name()?, Vec::new());
        if self.take(&["["]).is_some() {
            indices = self.nested(|it| it.list(Self::expr))?;
            self.require("]")?;
        }
        if indices.len() > MOST_INDICES {
            return Err((self.line(), format!("an element has at most {MOST_INDICES} indices")));
        }
        Ok(Place { name, indices })
    }

    pub fn test(&mut self) -> Parsed<Test> {
        let (first, mut rest) = (self.single_test()?, Vec::new());
        while let Some(sign) = self.take(&["&&", "||"]) {
            rest.push((sign == "&&", self.single_test()?));
        }
        Ok(if rest.is_empty() { first } else { Test::Chain(first.into(), rest) })
    }

    fn single_test(&mut self) -> Parsed<Test> {
        match self.take(&["!", "ISEOF", "MATCH", "UNIQUE", "INARRAY"]) {
            Some("!") => Ok(Test::Not(self.nested(Self::test)?.into())),
            Some("ISEOF") => Ok(Test::IsEof),
            Some("MATCH") => self.in_brackets(Self::value).map(Test::Match),
            Some("UNIQUE") => {
                // A name that comes again changes nothing, but for the size of each tuple.
                let mut names = self.in_brackets(|it| it.list(Self::name))?;
                let mut seen = FxHashSet::default();
                names.retain(|&name| seen.insert(name));
                Ok(Test::Unique(names))
            }
            Some(_) => {
                self.in_brackets(|it| Ok(Test::InArray(it.expr()?, it.further(Self::place)?.name)))
            }
            None if self.opens_a_test() => self.in_brackets(Self::test),
            None => Ok(Test::Compare(self.expr()?, self.comparison()?, self.expr()?)),
        }
    }

    /// Whether a bracket comes next that no operator or comparison follows.
    fn opens_a_test(&self) -> bool {
        let mut depth = 0;
        let mut rest = self.tokens[self.at..].iter().map(|(_, token)| token);
        let is_closed = rest.any(|token| {
            depth += i32::from(*token == Token::Sign("(")) - i32::from(*token == Token::Sign(")"));
            depth <= 0
        });
        *self.peek() == Token::Sign("(")
            && (!is_closed || matches!(rest.next(), Some(Token::Sign(")" | "," | "&&" | "||"))))
    }

    fn comparison(&mut self) -> Parsed<fn(Ordering) -> bool> {
        Ok(match self.take(&["<", "<=", "==", "!=", ">=", ">"]) {
            Some("<") => Ordering::is_lt,
            Some("<=") => Ordering::is_le,
            Some("==") => Ordering::is_eq,
            Some("!=") => Ordering::is_ne,
            Some(">=") => Ordering::is_ge,
            Some(_) => Ordering::is_gt,
            None => return self.expected("a comparison"),
        })
    }
}
