//! Parses clauses and expressions.

use super::lexer::{Token, Tokens};
use super::{Operator, Relation, Term, TermKind};
use crate::spec::error::{Span, SpecFault};
use crate::spec::limits;

pub(super) const KEYWORDS: [&str; 7] = ["repeat", "either", "case", "hidden", "in", "or", "and"];

const RELATIONS: [(&str, Relation); 6] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    (">", Relation::Greater),
    (">=", Relation::AtLeast),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
];

/// Parses clauses to the end of the line.
pub(super) fn clauses(tokens: &mut Tokens) -> Result<Vec<Term>, SpecFault> {
    let mut clauses = Vec::new();
    loop {
        while tokens.eat(";") {}
        if *tokens.peek() == Token::End {
            return Ok(clauses);
        }
        clauses.push(Parser { tokens, depth: 0 }.any()?);
        if *tokens.peek() != Token::End && !tokens.peek().is(";") {
            return Err(tokens.span().fault("expected an operator, or `;` before the next clause"));
        }
    }
}

pub(super) fn expression(tokens: &mut Tokens) -> Result<Term, SpecFault> {
    Parser { tokens, depth: 0 }.sum()
}

struct Parser<'a> {
    tokens: &'a mut Tokens,
    depth: usize,
}

type Parsed = Result<Term, SpecFault>;

impl Parser<'_> {
    fn term(&self, start: Span, kind: TermKind) -> Term {
        Term { kind, span: self.tokens.since(start) }
    }

    fn separated(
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
    fn joined(
        &mut self,
        separator: &str,
        part: fn(&mut Self) -> Parsed,
        join: fn(Vec<Term>) -> TermKind,
    ) -> Parsed {
        let start = self.tokens.span();
        let mut parts = self.separated(separator, part)?;
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.term(start, join(parts)) })
    }

    fn any(&mut self) -> Parsed {
        self.joined("or", |parser| parser.joined("and", Self::chain, TermKind::All), TermKind::Any)
    }

    fn list(&mut self) -> Parsed {
        self.joined(",", Self::sum, TermKind::List)
    }

    fn chain(&mut self) -> Parsed {
        let start = self.tokens.span();
        let first = self.list()?;
        if self.tokens.eat("in") {
            return self.membership(first);
        }
        let (mut links, mut relations) = (vec![first], Vec::new());
        while let Some(&(_, relation)) = RELATIONS.iter().find(|(sign, _)| self.tokens.eat(sign)) {
            relations.push(relation);
            links.push(self.list()?);
        }
        if relations.is_empty() {
            return Ok(links.remove(0));
        }
        // `1 <= n <= 9, 1 <= m <= 9` would parse, and mean something else.
        let joins_clauses = |link: &&Term| {
            matches!(link.kind, TermKind::List(_))
                && link.members().iter().any(|m| m.is_tuple() || m.names(&|_| false).is_empty())
        };
        if let Some(link) = links[1..links.len() - 1].iter().find(joins_clauses) {
            return Err(link
                .span
                .fault("separate clauses with `;`: a comma makes a list, as in `1 <= n, m <= 9`"));
        }
        Ok(self.term(start, TermKind::Chain(links, relations)))
    }

    fn membership(&mut self, subject: Term) -> Parsed {
        let start = subject.span;
        let kind = if let Token::Alphabet(letters) = self.tokens.peek().clone() {
            self.tokens.take();
            TermKind::InAlphabet(Box::new(subject), letters)
        } else if self.tokens.eat("{") {
            let members = self.separated(",", Self::sum)?;
            self.tokens.expect("}")?;
            TermKind::InSet(Box::new(subject), members)
        } else {
            let first = self.sum()?;
            if !self.tokens.eat("..") {
                return Err(first.span.fault("after `in`, write `{1, 2}`, `[a-z]` or `1..n`"));
            }
            TermKind::Chain(vec![first, subject, self.sum()?], vec![Relation::AtMost; 2])
        };
        Ok(self.term(start, kind))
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
            left =
                self.term(start, TermKind::Arithmetic(Box::new(left), operator, Box::new(right)));
        }
        Ok(left)
    }

    fn sum(&mut self) -> Parsed {
        self.left_to_right(&[("+", Operator::Add), ("-", Operator::Subtract)], |parser| {
            let products =
                [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
            parser.left_to_right(&products, Self::signed)
        })
    }

    /// Every recursion passes through here, so this is where depth is limited.
    fn signed(&mut self) -> Parsed {
        let start = self.tokens.span();
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(start.fault(format!("expressions nest {} deep at most", limits::NESTING)));
        }
        let (left, operator) = if self.tokens.eat("-") {
            let zero = Term { kind: TermKind::Number { units: 0, decimals: 0 }, span: start };
            (zero, Some(Operator::Subtract))
        } else {
            let base = self.subscripted()?;
            (base, self.tokens.eat("^").then_some(Operator::Power))
        };
        let term = match operator {
            Some(operator) => {
                let right = self.signed()?;
                self.term(start, TermKind::Arithmetic(Box::new(left), operator, Box::new(right)))
            }
            None => left,
        };
        self.depth -= 1;
        Ok(term)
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
            Token::Number { units, decimals } => TermKind::Number { units, decimals },
            Token::Quoted(text) => TermKind::Quoted(text),
            Token::Word(word) if !KEYWORDS.contains(&&*word) => {
                if self.tokens.eat("(") {
                    let arguments = self.separated(",", Self::sum)?;
                    self.tokens.expect(")")?;
                    TermKind::Call(word, arguments)
                } else {
                    TermKind::Name(word)
                }
            }
            Token::Sign("(") => match self.closed_by(")", Self::any)?.kind {
                TermKind::List(members) => TermKind::Tuple(members),
                other => other,
            },
            Token::Sign("|") => TermKind::Bars(Box::new(self.closed_by("|", Self::sum)?)),
            _ => return Err(start.fault("expected a number, a name or `(` here")),
        };
        Ok(self.term(start, kind))
    }
}
