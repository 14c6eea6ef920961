//! Clauses for a chain of comparisons, and the limits that it gives.

use super::site::Site;
use super::{Aspect, Clause, Form};
use crate::statement::formula::{Condition, Symbol, Term};
use crate::statement::sheet::{RowId, VarId};

/// Whether rounding its divisions down changes nothing. That is so for an upper limit.
pub(super) fn is_exact(term: &Term, is_upper_limit: bool) -> bool {
    match term {
        Term::Call("floor", _) => true,
        Term::Binary(top, '/', bottom) => {
            let rest = (**top).clone().with('%', (**bottom).clone());
            (is_upper_limit || rest.excess_over(&Term::number(0)) == Some(0))
                && is_exact(top, false)
        }
        Term::Call("min" | "max", parts) => parts.iter().all(|part| is_exact(part, is_upper_limit)),
        Term::Binary(left, '+' | '-', right) => {
            is_exact(left, is_upper_limit) && is_exact(right, false)
        }
        _ => term.parts().into_iter().all(|part| is_exact(part, false)),
    }
}

impl Site<'_> {
    /// One clause for each row that the chain reaches, so that each row shows its own limits.
    pub fn chain(&self, terms: &[Term], relations: &[char]) -> Option<Vec<Clause>> {
        if let Some(clauses) = self.digits(terms, relations) {
            return Some(clauses);
        }
        let terms = &self.as_characters(terms)[..];
        if self.is_conditional() {
            let links = terms.iter().map(|term| vec![term.clone()]).collect();
            return self.compound(&Condition::Chain(links, relations.to_vec()));
        }
        let is_upper = |at: usize| {
            (at == 0 || relations[at - 1] == '≤') && relations.get(at).is_none_or(|it| *it == '≥')
        };
        terms.iter().enumerate().all(|(at, term)| is_exact(term, is_upper(at))).then_some(())?;
        let rows: Vec<Option<RowId>> =
            terms.iter().map(|term| self.row(term)).collect::<Option<_>>()?;
        let mut homes: Vec<RowId> = rows.iter().flatten().copied().collect();
        homes.sort_unstable();
        homes.dedup();
        let mut clauses = self.sides_of_area(terms, relations).unwrap_or_default();
        let mut is_told = vec![false; relations.len()];
        for home in homes {
            let is_known = |at: &usize| rows[*at].is_none_or(|row| self.sheet.sees(home, row));
            let known: Vec<usize> = (0..terms.len()).filter(is_known).collect();
            let is_here = |at: &usize| rows[*at] == Some(home);
            let (first, last) = (known.iter().position(is_here)?, known.iter().rposition(is_here)?);
            let part = &known[first.saturating_sub(1)..known.len().min(last + 2)];
            let between: Option<Vec<char>> =
                part.windows(2).map(|it| combined(&relations[it[0]..it[1]])).collect();
            let Some(between) = between.filter(|it| !it.is_empty()) else { continue };
            let pairs = Vec::from_iter(part.windows(2).filter(|it| it[1] == it[0] + 1));
            if pairs.is_empty() {
                continue;
            }
            pairs.iter().for_each(|it| is_told[it[0]] = true);
            let part: Vec<&Term> = part.iter().map(|&at| &terms[at]).collect();
            let links: Vec<_> =
                part.iter().map(|term| Some(vec![self.spell(term)?])).collect::<Option<_>>()?;
            // `A = (A_1, …, A_N)` only names the array.
            links.windows(2).all(|pair| pair[0] != pair[1]).then_some(())?;
            let tells = self.limited(&part, &between);
            clauses.push(Clause { row: home, form: Form::Chain(links, between), tells });
        }
        // Two constants, as in `n ≤ 200000 = 2 * 10^5`, need no clause.
        let is_settled = |at: usize| is_told[at] || rows[at].or(rows[at + 1]).is_none();
        ((0..relations.len()).all(is_settled) && !clauses.is_empty()).then_some(clauses)
    }

    /// The variables that a chain limits from below or above.
    pub fn limited(&self, terms: &[&Term], relations: &[char]) -> Vec<(VarId, Aspect)> {
        let mut tells = Vec::new();
        for (at, &relation) in relations.iter().enumerate() {
            let sides = [(at, "≥>=", "≤<="), (at + 1, "≤<=", "≥>=")];
            for (side, lower, upper) in sides {
                if lower.contains(relation) {
                    let vars =
                        terms[side].symbols().into_iter().filter_map(|it| self.reference(it, true));
                    tells.extend(vars.map(|it| (it.var, Aspect::Floor)));
                }
                let is_size = matches!(terms[side], Term::Call("|" | "abs" | "len", _));
                let inner = if is_size { terms[side].parts()[0] } else { terms[side] };
                let reference = inner.symbol().and_then(|symbol| self.reference(symbol, false));
                let Some(reference) = reference.filter(|it| it.is_every() && !it.is_character())
                else {
                    continue;
                };
                // `a ≤ b` alone gives neither its limit, unless the other one came before.
                let is_earlier =
                    |it: &&Symbol| self.reference(it, true).is_none_or(|it| it.var < reference.var);
                let beyond = if side == at { &terms[at + 1..] } else { &terms[..=at] };
                if !beyond.iter().any(|term| term.symbols().iter().all(is_earlier)) {
                    continue;
                }
                let (is_lower, is_upper) = (lower.contains(relation), upper.contains(relation));
                tells.extend(is_upper.then_some((reference.var, Aspect::Upper)));
                tells.extend(
                    (if is_size { is_upper } else { is_lower })
                        .then_some((reference.var, Aspect::Lower)),
                );
            }
        }
        tells
    }

    /// In `s_1 ≠ 0`, of a string, the digit is a character.
    fn as_characters(&self, terms: &[Term]) -> Vec<Term> {
        let is_character = |term: &Term| {
            matches!(term, Term::Call("at", _))
                || term
                    .symbol()
                    .and_then(|it| self.reference(it, false))
                    .is_some_and(|it| it.is_character())
        };
        let quote = |term: &Term| match term {
            Term::Number(digit) if digit.len() == 1 && terms.iter().any(is_character) => {
                Term::Quoted(digit.clone())
            }
            _ => term.clone(),
        };
        terms.iter().map(quote).collect()
    }

    /// `1 ≤ n·m` of a grid's sides, which cannot both be negative.
    fn sides_of_area(&self, terms: &[Term], relations: &[char]) -> Option<Vec<Clause>> {
        let ([least, Term::Binary(left, '*', right), ..], '≤') = (terms, relations[0]) else {
            return None;
        };
        let side = |term: &Term| {
            let var = self.reference(term.symbol()?, false)?.var;
            let clause =
                Clause::related(self.sheet.vars[var].row, "1".into(), '≤', self.spell(term)?);
            self.sheet.is_count(var).then(|| clause.telling(var, &[Aspect::Lower]))
        };
        [left, right]
            .map(|it| side(it))
            .into_iter()
            .collect::<Option<_>>()
            .filter(|_| least.constant() >= Some(1))
    }

    /// `0 ≤ s_i ≤ 9`, of a string's characters.
    fn digits(&self, terms: &[Term], relations: &[char]) -> Option<Vec<Clause>> {
        let ([low, subject, high], ['≤', '≤']) = (terms, relations) else { return None };
        let is_character = self.reference(subject.symbol()?, false)?.is_character();
        let digits = (low.constant()?..=high.constant()?)
            .map(|it| char::from_digit(it.try_into().ok()?, 10));
        self.alphabet(subject, &digits.collect::<Option<String>>().filter(|_| is_character)?)
    }
}

/// The relation between the two ends of a chain.
fn combined(relations: &[char]) -> Option<char> {
    let strictest = |order: &str| {
        let fits = relations.iter().all(|it| order.contains(*it));
        order.chars().find(|it| fits && relations.contains(it))
    };
    strictest("<≤=")
        .or(strictest(">≥="))
        .or(relations.first().copied().filter(|_| relations.len() == 1))
}
