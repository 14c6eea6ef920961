//! Reads relations between terms.

use super::token::Token;
use super::{Condition, Cursor, Term, folded};

const RELATIONS: &str = "≤<≥>=≠";

impl Cursor {
    /// Relations joined by "or".
    pub fn condition(&mut self) -> Option<Condition> {
        let mut parts = vec![self.relation()?];
        while self.attempt(|this| this.alternative(&mut parts)).is_some() {}
        Some(if parts.len() == 1 { parts.remove(0) } else { Condition::Any(parts) })
    }

    fn alternative(&mut self, parts: &mut Vec<Condition>) -> Option<()> {
        self.expect(",? or")?;
        // `x = 0 or 1`
        let part = self.relation().or_else(|| {
            let (left, _) = parts.last()?.sides('=')?;
            Some(left.clone().related('=', self.term()?))
        })?;
        parts.push(part);
        Some(())
    }

    pub fn relation(&mut self) -> Option<Condition> {
        self.attempt(|this| {
            let first = this.list()?;
            match this.sign("∈∉≡") {
                Some('≡') => this.congruence(first),
                Some(sign) => this.membership(first, sign == '∈'),
                None => this.chain(first),
            }
        })
    }

    fn chain(&mut self, first: Vec<Term>) -> Option<Condition> {
        let (mut links, mut relations) = (vec![first], Vec::new());
        while let Some(relation) = self.sign(RELATIONS) {
            relations.push(relation);
            let start = self.at;
            let mut link = self.list()?;
            let is_inner =
                matches!(self.peek(), Some(Token::Sign(sign)) if "≤<≥>=≠∈≡".contains(*sign));
            if link.len() > 1 && !self.is_one_link(&links, &link, start, is_inner) {
                self.at = start;
                link = vec![self.term()?];
            }
            links.push(link);
        }
        (!relations.is_empty()).then_some(Condition::Chain(links, relations))
    }

    /// Tells the comma of `1 ≤ n, m ≤ 9` from that of `1 ≤ a ≤ n, a ≠ b`.
    fn is_one_link(&self, before: &[Vec<Term>], link: &[Term], start: usize, inner: bool) -> bool {
        let is_split = self.tokens[start..self.at].contains(&Token::Word(",".into()));
        if !inner {
            return !is_split;
        }
        let direction = |token: Option<&Token>| match token {
            Some(Token::Sign('≤' | '<')) => Some(true),
            Some(Token::Sign('≥' | '>')) => Some(false),
            _ => None,
        };
        let goes_on = direction(self.peek())
            .is_some_and(|way| direction(self.tokens.get(start - 1)) == Some(way));
        let is_new = |term: &Term| {
            let is_negated = matches!(term, Term::Call("-", _));
            !term.symbols().is_empty()
                && !is_negated
                && !before.iter().flatten().any(|it| it == term)
        };
        let depth = |term: &Term| term.symbol().map(|symbol| symbol.subscripts.len());
        let are_alike =
            link.iter().all(|term| depth(term).is_some_and(|it| Some(it) == depth(&link[0])));
        let follows_limit = before.len() == 1 && before[0][0].symbol().is_none();
        goes_on && link.iter().all(is_new) && (follows_limit || (are_alike && !is_split))
    }

    fn membership(&mut self, subjects: Vec<Term>, is_member: bool) -> Option<Condition> {
        let between = |low, high| {
            Condition::Chain(vec![vec![low], subjects.clone(), vec![high]], vec!['≤'; 2])
        };
        if is_member && let Some((low, high)) = self.interval() {
            return Some(between(low, high));
        }
        let (Term::Set(members) | Term::Tuple(members)) = self.power()? else { return None };
        let members = folded(members);
        if let Some((low, high)) = counting(&members).filter(|_| is_member) {
            Some(between(low, high))
        } else if is_member {
            let each = subjects.into_iter().map(|subject| Condition::In(subject, members.clone()));
            Some(Condition::All(each.collect()))
        } else {
            Some(Condition::Chain(vec![subjects, members], vec!['≠']))
        }
    }

    /// `[1, n]`
    pub fn interval(&mut self) -> Option<(Term, Term)> {
        self.attempt(|this| {
            let low = this.expect("[").and_then(|()| this.term())?;
            let high = this.expect(",|;|…").and_then(|()| this.term())?;
            this.expect("]").map(|()| (low, high))
        })
    }

    fn congruence(&mut self, mut left: Vec<Term>) -> Option<Condition> {
        let rest = self.power().filter(|_| left.len() == 1)?;
        let is_bracketed = self.eat("(");
        let modulus = self.expect("%").and_then(|()| self.power())?;
        let is_reduced = (0..modulus.constant().unwrap_or(1)).contains(&rest.constant()?);
        (is_reduced && (!is_bracketed || self.eat(")")))
            .then(|| left.remove(0).with('%', modulus).related('=', rest))
    }
}

/// The ends of `1, 2, …, n`.
pub(in crate::statement) fn counting(terms: &[Term]) -> Option<(Term, Term)> {
    let dots = terms.iter().position(|term| *term == Term::Dots)?;
    let (first, last) = (terms.first()?, terms.last()?);
    let is_in_step = |(at, term): (usize, &Term)| term.excess_over(first) == Some(at as i128);
    (dots > 0 && dots + 1 < terms.len() && terms[..dots].iter().enumerate().all(is_in_step))
        .then(|| (first.clone(), last.clone()))
}
