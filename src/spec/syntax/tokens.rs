//! The tokens of one line, as the parser takes them.

use super::lexer::lex;
use crate::spec::error::{Span, SpecFault};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number { units: i128, decimals: u32 },
    Word(String),
    Quoted(String),
    Alphabet(Vec<u8>),
    Sign(&'static str),
    End,
}

/// The sign that stands for the product in `2n` and `n(n-1)`.
pub(super) const TOUCH: &str = "touch";

/// The tokens of one line, and a place among them.
pub(super) struct Tokens {
    tokens: Vec<(Token, Span)>,
    next: usize,
}

impl Tokens {
    /// Reads `line`, which starts at byte `offset` of the spec.
    pub fn of(line: &str, offset: usize) -> Result<Self, SpecFault> {
        let mut tokens = lex(line, offset)?;
        let end = tokens.last().map_or(offset, |(_, span)| span.end);
        tokens.push((Token::End, Span { start: end, end }));
        Ok(Self { tokens, next: 0 })
    }

    pub fn peek(&self) -> &Token {
        self.ahead(0)
    }

    pub fn ahead(&self, distance: usize) -> &Token {
        self.tokens.get(self.next + distance).map_or(&Token::End, |(token, _)| token)
    }

    pub fn rest(&self) -> impl Iterator<Item = &Token> + Clone {
        self.tokens[self.next..].iter().map(|(token, _)| token)
    }

    pub fn span(&self) -> Span {
        self.tokens[self.next].1
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next.saturating_sub(1)].1)
    }

    pub fn take(&mut self) -> Token {
        let token = self.peek().clone();
        self.next += usize::from(token != Token::End);
        token
    }

    /// Takes the next token if it is this sign or word.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is(text);
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<(), SpecFault> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.span().fault(format!("expected `{text}` here")))
        }
    }
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        match self {
            Token::Sign(sign) => *sign == text,
            Token::Word(word) => word == text,
            _ => false,
        }
    }
}
