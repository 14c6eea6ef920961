//! Parses clauses, and the expressions in them.

use super::tokens::{TOUCH, Token, Tokens};
use super::{Operator, Term, TermKind};
use crate::spec::error::{Span, SpecFault};
use crate::spec::limits;

pub(super) const KEYWORDS: [&str; 7] = ["repeat", "either", "case", "hidden", "in", "or", "and"];

/// Whether the word can stand between two operands.
pub(super) fn is_infix_word(word: &str) -> bool {
    ["in", "or", "and", "mod", "then", "implies", "not", "for"].contains(&word)
}

/// Parses clauses to the end of the line.
pub(super) fn clauses(tokens: &mut Tokens) -> Result<Vec<Term>, SpecFault> {
    let mut clauses = Vec::new();
    loop {
        while tokens.eat(";") {}
        if *tokens.peek() == Token::End {
            return Ok(clauses);
        }
        clauses.push(Parser { tokens, depth: 0 }.condition()?);
        if *tokens.peek() != Token::End && !tokens.peek().is(";") {
            return Err(tokens.span().fault("expected an operator, or `;` before the next clause"));
        }
    }
}

pub(super) fn expression(tokens: &mut Tokens) -> Result<Term, SpecFault> {
    Parser { tokens, depth: 0 }.sum()
}

pub(super) struct Parser<'a> {
    pub tokens: &'a mut Tokens,
    depth: usize,
}

pub(super) type Parsed = Result<Term, SpecFault>;

impl Parser<'_> {
    pub(super) fn term(&self, start: Span, kind: TermKind) -> Term {
        Term { kind, span: self.tokens.since(start) }
    }

    pub(super) fn separated(
        &mut self,
        separator: &str,
        part: fn(&mut Self) -> Parsed,
    ) -> Result<Vec<Term>, SpecFault> {
        let mut parts = vec![part(self)?];
        while self.tokens.eat(separator) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    /// One part as it is, or several under `join`.
    pub(super) fn joined(
        &mut self,
        separator: &str,
        part: fn(&mut Self) -> Parsed,
        join: fn(Vec<Term>) -> TermKind,
    ) -> Parsed {
        let start = self.tokens.span();
        let mut parts = self.separated(separator, part)?;
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.term(start, join(parts)) })
    }

    fn left_to_right(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let start = self.tokens.span();
        let mut left = operand(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.tokens.eat(sign)) {
            let right = operand(self)?;
            left = self.arithmetic(start, left, operator, right);
        }
        Ok(left)
    }

    /// A whole expression. As in C, `<<` binds less tightly than `+`.
    pub(super) fn sum(&mut self) -> Parsed {
        let terms = |parser: &mut Self| {
            parser.left_to_right(&[("+", Operator::Add), ("-", Operator::Subtract)], Self::product)
        };
        let (start, value) = (self.tokens.span(), terms(self)?);
        if !self.tokens.eat("<<") {
            return Ok(value);
        }
        let bits = terms(self)?;
        let two = self.term(start, TermKind::Number { units: 2, decimals: 0 });
        Ok(self.arithmetic(
            start,
            value,
            Operator::Multiply,
            self.arithmetic(start, two, Operator::Power, bits),
        ))
    }

    /// Factors that touch go first, so `n/2m` divides by `2m`.
    fn product(&mut self) -> Parsed {
        use Operator::*;
        self.left_to_right(
            &[("*", Multiply), ("/", Divide), ("%", Remainder), ("mod", Remainder)],
            |parser| parser.left_to_right(&[(TOUCH, Multiply)], Self::signed),
        )
    }

    fn arithmetic(&self, start: Span, left: Term, operator: Operator, right: Term) -> Term {
        self.term(start, TermKind::Arithmetic(Box::new(left), operator, Box::new(right)))
    }

    /// Every recursion passes through here, so this is where depth is limited.
    pub(super) fn deeper(&mut self, part: fn(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(self
                .tokens
                .span()
                .fault(format!("expressions nest {} deep at most", limits::NESTING)));
        }
        let term = part(self)?;
        self.depth -= 1;
        Ok(term)
    }

    fn signed(&mut self) -> Parsed {
        self.deeper(Self::power)
    }

    fn power(&mut self) -> Parsed {
        let start = self.tokens.span();
        let (left, operator) = if self.tokens.eat("-") {
            let zero = Term { kind: TermKind::Number { units: 0, decimals: 0 }, span: start };
            (zero, Some(Operator::Subtract))
        } else {
            let base = self.subscripted()?;
            (base, self.tokens.eat("^").then_some(Operator::Power))
        };
        let Some(operator) = operator else { return Ok(left) };
        let right = self.signed()?;
        Ok(self.arithmetic(start, left, operator, right))
    }

    fn subscripted(&mut self) -> Parsed {
        let start = self.tokens.span();
        let mut term = self.primary()?;
        while self.tokens.eat("[") {
            let index = self.closed_by("]", Self::sum)?;
            term = self.term(start, TermKind::Subscript(Box::new(term), Box::new(index)));
        }
        Ok(term)
    }

    fn closed_by(&mut self, close: &str, inner: fn(&mut Self) -> Parsed) -> Parsed {
        let term = inner(self)?;
        self.tokens.expect(close)?;
        Ok(term)
    }

    fn primary(&mut self) -> Parsed {
        let start = self.tokens.span();
        let kind = match self.tokens.take() {
            Token::Number { units, decimals: 0 } if start.end - start.start <= 3 => {
                self.thousands(units)
            }
            Token::Number { units, decimals } => TermKind::Number { units, decimals },
            Token::Quoted(text) => TermKind::Quoted(text),
            Token::Word(word) if !KEYWORDS.contains(&&*word) => {
                if self.tokens.eat("(") {
                    self.call(word)?
                } else {
                    self.name(word)?
                }
            }
            Token::Sign("{") => self.closed_by("}", Self::sum)?.kind,
            Token::Sign("\\frac") => {
                let (above, below) = (self.deeper(Self::primary)?, self.deeper(Self::primary)?);
                return Ok(self.arithmetic(start, above, Operator::Divide, below));
            }
            Token::Sign("(") => match self.closed_by(")", Self::condition)?.kind {
                TermKind::List(members) => TermKind::Tuple(members),
                other => other,
            },
            Token::Sign("|") => TermKind::Bars(Box::new(self.closed_by("|", Self::sum)?)),
            _ => return Err(start.fault("expected a number, a name or `(` here")),
        };
        Ok(self.term(start, kind))
    }

    /// The rest of `200 000`, `200\,000` or `200{,}000`.
    fn thousands(&mut self, mut units: i128) -> TermKind {
        while let Token::Number { units: group @ ..1000, decimals: 0 } = *self.tokens.peek()
            && self.tokens.span().end - self.tokens.span().start == 3
            && units < limits::VALUE / 1000
        {
            self.tokens.take();
            units = units * 1000 + group;
        }
        TermKind::Number { units, decimals: 0 }
    }

    /// A name, and the subscripts of `a_{i,j}` or `a _ i`.
    fn name(&mut self, word: String) -> Result<TermKind, SpecFault> {
        let base = match word.strip_suffix('_') {
            Some(base) if self.tokens.peek().is("{") => base.to_owned(),
            _ if self.tokens.eat("_") => word,
            _ => return Ok(TermKind::Name(word)),
        };
        if !self.tokens.eat("{") {
            return Ok(TermKind::Below(base, vec![self.deeper(Self::primary)?]));
        }
        let subscripts = self.separated(",", Self::sum)?;
        self.tokens.expect("}")?;
        Ok(TermKind::Below(base, subscripts))
    }

    fn call(&mut self, mut function: String) -> Result<TermKind, SpecFault> {
        let mut arguments = match function.as_str() {
            "count" => match self.condition()? {
                Term { kind: TermKind::List(members), .. } => members,
                only => vec![only],
            },
            _ => self.separated(",", Self::sum)?,
        };
        if function == "sum" && arguments.len() == 1 && self.tokens.eat("for") {
            function.push_str(" for");
            arguments.push(self.deeper(Self::primary)?);
            self.tokens.expect("in")?;
            arguments.push(self.closed_by("..", Self::sum)?);
            arguments.push(self.sum()?);
        }
        self.tokens.expect(")")?;
        Ok(TermKind::Call(function, arguments))
    }
}
