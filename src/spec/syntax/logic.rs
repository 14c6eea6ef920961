//! Parses conditions. `if`, `then`, `not` and `implies` are keywords only where a name makes no sense.

use super::clause::{KEYWORDS, Parsed, Parser};
use super::tokens::Token;
use super::{Relation, Term, TermKind};

const RELATIONS: [(&str, Relation); 6] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    (">", Relation::Greater),
    (">=", Relation::AtLeast),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
];

fn negated(term: Term) -> Term {
    Term { span: term.span, kind: TermKind::Not(Box::new(term)) }
}

/// `x, y in S` as `x in S` and `y in S`.
fn each_subject(membership: Term) -> impl Iterator<Item = Term> {
    let place = usize::from(matches!(membership.kind, TermKind::Chain(..)));
    let subject = membership.children()[place];
    let subjects =
        if subject.is_tuple() { vec![subject.clone()] } else { subject.members().to_vec() };
    subjects.into_iter().map(move |subject| {
        let mut one = membership.clone();
        *one.children_mut()[place] = subject;
        one
    })
}

impl Parser<'_> {
    pub(super) fn condition(&mut self) -> Parsed {
        let start = self.tokens.span();
        let has_if = self.eat_prefix("if");
        let first = self.joined(
            "or",
            |parser| parser.joined("and", Self::negation, TermKind::All),
            TermKind::Any,
        )?;
        if has_if {
            self.tokens.expect("then")?;
        } else if !self.tokens.eat("implies") {
            return Ok(first);
        }
        let then = self.deeper(Self::condition)?;
        Ok(self.term(start, TermKind::Any(vec![negated(first), then])))
    }

    fn negation(&mut self) -> Parsed {
        let start = self.tokens.span();
        if !self.eat_prefix("not") {
            return self.chain();
        }
        let inner = self.deeper(Self::negation)?;
        Ok(self.term(start, TermKind::Not(Box::new(inner))))
    }

    /// Takes `word` if a condition follows it.
    fn eat_prefix(&mut self, word: &str) -> bool {
        let ends_operand = |token: &Token| match token {
            Token::Word(word) => !KEYWORDS.contains(&&**word),
            Token::Sign(sign) => [")", "]", "}"].contains(sign),
            _ => true,
        };
        let is_keyword = match self.tokens.ahead(1) {
            Token::Word(next) => !KEYWORDS.contains(&&**next),
            // `if - 1` may be a subtraction.
            Token::Sign("-") if word == "if" => {
                let clause = self.tokens.rest().take_while(|token| !token.is(";"));
                clause.clone().zip(clause.skip(1)).any(|(a, b)| ends_operand(a) && b.is("then"))
            }
            Token::Sign(sign) => ["(", "{", "|", "\\frac"].contains(sign),
            next => *next != Token::End,
        };
        is_keyword && self.tokens.eat(word)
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
        if self.tokens.eat("\\notin")
            || (self.tokens.ahead(1).is("in") && self.tokens.eat("not") && self.tokens.eat("in"))
        {
            let membership = self.membership(first)?;
            // Copies of copies would grow without bound.
            if let Some(inner) =
                membership.descendants().iter().find(|it| matches!(it.kind, TermKind::Not(_)))
            {
                return Err(inner.span.fault("expected a value here, not a condition"));
            }
            return Ok(
                self.term(start, TermKind::All(each_subject(membership).map(negated).collect()))
            );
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
                if first.name().is_some() {
                    return Ok(
                        self.term(start, TermKind::Call("in".to_owned(), vec![subject, first]))
                    );
                }
                return Err(first.span.fault("after `in`, write `{1, 2}`, `[a-z]` or `1..n`"));
            }
            TermKind::Chain(vec![first, subject, self.sum()?], vec![Relation::AtMost; 2])
        };
        Ok(self.term(start, kind))
    }
}
