//! Reads the formulas of a statement.

mod chain;
mod cursor;
mod latex;
mod term;
pub(super) mod token;

pub(super) use chain::counting;
pub(super) use cursor::{Cursor, has};
use latex::{FRACTION, SET_CLOSE, SET_OPEN};
pub(super) use term::{Condition, RUNNING, Symbol, Term, run_around, run_of};
use token::{IsName, Token};

use super::layout::Indices;

/// A longer sentence or formula is not read.
pub(super) const MOST_TOKENS: usize = 300;

/// A formula that is one term and no more.
pub(super) fn term(latex: &str, is_name: IsName) -> Option<Term> {
    let mut cursor = Cursor::new(token::formula(latex, is_name));
    (cursor.tokens.len() <= MOST_TOKENS).then(|| cursor.term())?.filter(|_| cursor.is_done())
}

impl Cursor {
    pub fn term(&mut self) -> Option<Term> {
        self.attempt(|this| {
            let mut terms = vec![this.product()?];
            let mut signs = Vec::new();
            while let Some((sign, term)) = this.attempt(|it| it.sign("+-").zip(it.product())) {
                signs.push(sign);
                terms.push(term);
            }
            if terms.len() > 1 && terms.contains(&Term::Dots) {
                return Some(run_of(&terms).filter(|_| !signs.contains(&'-'))?.inside("sum"));
            }
            let first = terms.remove(0);
            Some(signs.into_iter().zip(terms).fold(first, |sum, (sign, term)| sum.with(sign, term)))
        })
    }

    /// Terms with commas between them. `a_1, …, a_n` is one.
    pub fn list(&mut self) -> Option<Vec<Term>> {
        let mut terms = vec![self.term()?];
        while let Some(term) = self.attempt(|this| {
            let is_by_dots = this.sees("…") || terms.last() == Some(&Term::Dots);
            (this.eat(",") || is_by_dots).then(|| this.term())?
        }) {
            terms.push(term);
        }
        Some(folded(terms))
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.power()?;
        while let Some((sign, factor)) = self.attempt(|this| {
            let is_factor = matches!(this.peek()?, Token::Symbol(_) | Token::Sign('(' | FRACTION));
            let is_implied = is_factor && !matches!(product, Term::Dots | Term::Quoted(_));
            let sign = this.sign("*/%").or(is_implied.then_some('*'))?;
            let factor = this.power().filter(|term| !matches!(term, Term::Tuple(_)))?;
            Some((sign, factor))
        }) {
            product = product.with(sign, factor);
        }
        Some(product)
    }

    pub fn power(&mut self) -> Option<Term> {
        self.attempt(|this| {
            if this.sign("-").is_some() {
                return Some(this.power()?.inside("-"));
            }
            let base = this.primary()?;
            Some(if this.sign("^").is_some() { base.with('^', this.power()?) } else { base })
        })
    }

    fn primary(&mut self) -> Option<Term> {
        let token = self.peek()?.clone();
        self.at += 1;
        match token {
            Token::Number(digits) => Some(Term::Number(digits)),
            Token::Quoted(text) => Some(Term::Quoted(text)),
            Token::Symbol(symbol) if symbol.base == "Σ" => self.summation(&symbol.subscripts),
            Token::Symbol(symbol) => Some(Term::Symbol(symbol)),
            Token::Word(word) => {
                let name = ["min", "max", "gcd", "abs"].into_iter().find(|name| *name == word)?;
                match self.power()? {
                    Term::Tuple(terms) | Term::Set(terms) => Some(Term::Call(name, terms)),
                    term => Some(term.inside(name)),
                }
            }
            Token::Sign('…') => Some(Term::Dots),
            Token::Sign('{') => self.closed_by('}', Self::members),
            Token::Sign('(') => self.closed_by(')', Self::members),
            Token::Sign(SET_OPEN) => self.closed_by(SET_CLOSE, Self::list).map(Term::Set),
            Token::Sign('|') => Some(self.closed_by('|', Self::term)?.inside("|")),
            Token::Sign('⌊') => Some(self.closed_by('⌋', Self::term)?.inside("floor")),
            Token::Sign('⌈') => {
                let Term::Binary(top, '/', bottom) = self.closed_by('⌉', Self::term)? else {
                    return None;
                };
                let top = top.with('+', (*bottom).clone()).with('-', Term::number(1));
                Some(top.with('/', *bottom).inside("floor"))
            }
            Token::Sign(FRACTION) => {
                Some(self.attempt(Self::primary)?.with('/', self.attempt(Self::primary)?))
            }
            Token::Sign(_) => None,
        }
    }

    fn members(&mut self) -> Option<Term> {
        let mut terms = self.list()?;
        Some(if terms.len() == 1 { terms.remove(0) } else { Term::Tuple(terms) })
    }

    fn closed_by<T>(&mut self, close: char, inner: fn(&mut Self) -> Option<T>) -> Option<T> {
        inner(self).filter(|_| self.sign(&close.to_string()).is_some())
    }

    /// `limits` are those under and over the sign.
    fn summation(&mut self, limits: &[String]) -> Option<Term> {
        let body = self.product()?;
        let under: Vec<&str> = limits[0].split(['=', '≤']).collect();
        let (letter, first, last) = match (&under[..], limits[1].as_str()) {
            ([_], "") => return Some(body.inside("sum")),
            (&[letter, first], last) | (&[first, letter, last], "") => (letter, first, last),
            _ => return None,
        };
        let body = body.map(&mut |symbol| {
            let mut symbol = symbol.clone();
            if let Some(subscript) = symbol.subscripts.iter_mut().find(|it| *it == letter) {
                *subscript = RUNNING.into();
                symbol.range = Some(Indices { first: first.into(), last: last.into() });
            }
            symbol
        });
        Some(body.inside("sum"))
    }
}

/// The list with one term for each `a_1, …, a_n` in it.
pub(super) fn folded(mut terms: Vec<Term>) -> Vec<Term> {
    while let Some(dots) = terms.iter().position(|term| *term == Term::Dots)
        && let Some((span, run)) = run_around(&terms, dots)
    {
        terms.splice(span, [run]);
    }
    terms
}
