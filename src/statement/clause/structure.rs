//! Clauses about many values at once: alphabets, orders, permutations and distinct values.

use super::site::Site;
use super::{Aspect, Clause, Lowering, spelling};
use crate::statement::formula::{Condition, RUNNING, Symbol, Term};
use crate::statement::layout::Kind;
use crate::statement::sentence::Scope;
use crate::statement::sheet::Axis;

impl Lowering<'_> {
    pub(super) fn distinct(&self, terms: &[Term]) -> Option<Vec<Clause>> {
        let members: Vec<Term> =
            self.as_arrays(terms).iter().flat_map(|term| self.members(term)).collect();
        self.everywhere(&Vec::from_iter(&members), |site| site.distinct(&members))
    }

    /// `a_{i,j} = a_{j,i}`
    pub(super) fn mirrored(&self, condition: &Condition) -> Option<Vec<Clause>> {
        let (left, right) = condition.sides('=')?;
        let (one, other) = (left.symbol()?, right.symbol()?);
        let (own, mut turned) = (indices(one), indices(other));
        turned.reverse();
        (one.base == other.base && own.len() == 2 && own == turned && own[0] != own[1])
            .then_some(())?;
        let scope = Scope { pair: None, ..self.scope.clone() };
        Lowering { scope: &scope, ..*self }
            .each(left, |site, term| site.property("symmetric", term))
    }

    /// `a_i ≠ a_j`, in any of its spellings.
    pub(super) fn all_pairs_differ(&self, condition: &Condition) -> Option<Vec<Clause>> {
        let (left, right) = match condition {
            Condition::Any(parts) => {
                let sides =
                    parts.iter().map(|part| part.sides('≠').map(|(a, b)| (a.clone(), b.clone())));
                let (lefts, rights) = sides.collect::<Option<(Vec<_>, Vec<_>)>>()?;
                let whole = |mut parts: Vec<Term>| {
                    if parts.len() == 1 { parts.remove(0) } else { Term::Tuple(parts) }
                };
                (whole(lefts), whole(rights))
            }
            _ => condition.sides('≠').map(|(left, right)| (left.clone(), right.clone()))?,
        };
        let term = match (self.any_of(&left, &right), &right) {
            (Some(Term::Set(ends)), _) => unordered(&ends)?,
            (Some(term), _) => term,
            // `(a_i, b_i) ≠ (b_j, a_j)` comes only beside the same unswapped.
            (None, Term::Tuple(parts)) => {
                let swapped = Term::Tuple(parts.iter().rev().cloned().collect());
                unordered(&Vec::from_iter(
                    self.any_of(&left, &swapped)?.parts().into_iter().cloned(),
                ))?
            }
            _ => return None,
        };
        let scope = Scope { pair: None, ..self.scope.clone() };
        Lowering { scope: &scope, ..*self }.distinct(&[term])
    }

    /// `left` with only the subscripts in which `right` has another index.
    fn any_of(&self, left: &Term, right: &Term) -> Option<Term> {
        let is_index = |text: &String| {
            let letter = text.trim_end_matches('\'');
            letter.parse().is_ok_and(char::is_lowercase)
                && (!self.sheet.is_name(letter) || self.scope.pair.is_some())
        };
        let mut others = right.symbols().into_iter();
        let mut is_renamed = true;
        let term = left.map(&mut |symbol| {
            let (own, other) = (indices(symbol), others.next().map(indices).unwrap_or_default());
            let same = own.iter().zip(&other).take_while(|(a, b)| a == b).count();
            let differs = |(a, b): (&String, &String)| {
                if a == b { !is_index(a) } else { is_index(a) && is_index(b) && !own.contains(b) }
            };
            is_renamed &= same < own.len()
                && own.len() == other.len()
                && own.iter().zip(&other).skip(same).all(differs);
            Symbol { subscripts: own[same..].to_vec(), ..symbol.clone() }
        });

        (is_renamed && !left.symbols().is_empty() && left.differs_only_in_subscripts(right))
            .then_some(term)
    }
}

/// The subscripts, with `ij` as two.
fn indices(symbol: &Symbol) -> Vec<String> {
    match &symbol.subscripts[..] {
        [pair] if pair.len() == 2 && pair.chars().all(char::is_lowercase) => {
            pair.chars().map(String::from).collect()
        }
        subscripts => subscripts.to_vec(),
    }
}

fn unordered(ends: &[Term]) -> Option<Term> {
    let sorted = ["min", "max"].map(|name| Term::Call(name, ends.to_vec()));
    (ends.len() == 2).then(|| Term::Tuple(sorted.into()))
}

impl Site<'_> {
    pub fn decimals(&self, term: &Term, digits: &Term) -> Option<Vec<Clause>> {
        let var = self.reference(term.symbol()?, false)?.var;
        let text = format!("decimals({}, {})", self.sheet.vars[var].name, digits.constant()?);
        Some(vec![Clause::other(self.sheet.vars[var].row, text).telling(var, &[Aspect::Decimals])])
    }

    pub fn alphabet(&self, term: &Term, letters: &str) -> Option<Vec<Clause>> {
        let (is_single, term) = match term {
            Term::Call("single", parts) => (true, &parts[0]),
            _ => (false, term),
        };
        let (is_whole, string) = match term {
            Term::Call("characters" | "at", parts) => (false, &parts[0]),
            _ => (true, term),
        };
        let reference =
            self.reference(string.symbol()?, false).filter(|_| !self.is_conditional())?;
        let var = &self.sheet.vars[reference.var];
        if !var.is_text() {
            let digits = Vec::from_iter(letters.chars().map(String::from)).join(", ");
            let clause = Clause::other(var.row, format!("{} in {{{digits}}}", var.name));
            let is_sound = reference.is_every()
                && (is_single || var.is_array())
                && letters.chars().all(|it| it.is_ascii_digit());
            return is_sound
                .then(|| vec![clause.telling(reference.var, &[Aspect::Lower, Aspect::Upper])]);
        }
        let letters = spelling::alphabet(letters);
        if matches!(term, Term::Call("at", _)) || !reference.is_every() {
            return Some(vec![Clause::other(
                self.row(term)??,
                format!("{} in {letters}", self.spell(term)?),
            )]);
        }
        let clause = Clause::other(var.row, format!("{} in {letters}", var.name));
        let mut clauses = vec![clause.telling(reference.var, &[Aspect::Alphabet])];
        if is_single
            && is_whole
            && !reference.is_character()
            && var.seen.iter().all(|it| it.len() == 1)
        {
            let length = Clause::related(var.row, format!("len({})", var.name), '=', "1".into());
            clauses.push(length.telling(reference.var, &[Aspect::Upper]));
        }
        Some(clauses)
    }

    pub fn property(&self, name: &str, term: &Term) -> Option<Vec<Clause>> {
        let reference = self
            .reference(term.symbol()?, false)
            .filter(|it| it.is_every() && !self.is_conditional())?;
        let var = &self.sheet.vars[reference.var];
        let row = match name {
            "prime" | "power_of_two" | "balanced" => var.row,
            "symmetric" => self.sheet.rows[var.row].parent?,
            _ => self.sheet.row_of(self.innermost(term)?),
        };
        let aspects: &[Aspect] = match name {
            "balanced" => &[Aspect::Alphabet],
            "prime" | "power_of_two" => &[Aspect::Lower],
            _ => &[],
        };
        Some(vec![
            Clause::other(row, format!("{name}({})", var.name)).telling(reference.var, aspects),
        ])
    }

    /// The axis along which a variable is a sequence.
    fn innermost(&self, term: &Term) -> Option<Axis> {
        let axis = self.sequence(term)?;
        let var = self.reference(term.symbol()?, false)?.var;
        let is_tests = matches!(axis, Axis::Rounds(row) if self.sheet.is_tests(row));
        (self.sheet.axes(var).last() == Some(&axis) && !is_tests).then_some(axis)
    }

    pub fn permutation(&self, term: &Term, ends: Option<&(Term, Term)>) -> Option<Vec<Clause>> {
        let var = self.reference(term.symbol()?, false).filter(|_| !self.is_conditional())?.var;
        let axis = self.innermost(term)?;
        let (first, last) = self.sheet.ends(axis)?;
        let has_zero = self.sheet.vars[var].seen.iter().any(|token| token == "0");
        let start = ends.map_or(Some(i128::from(!has_zero)), |(start, _)| start.constant())?;
        let fits = ends.is_none_or(|(start, end)| {
            end.clone().with('-', start.clone()).excess_over(&last.with('-', first)) == Some(0)
        });
        let flag = match start {
            1 if fits => "",
            0 if fits => ", from0",
            _ => return None,
        };
        let text = format!("permutation({}{flag})", self.sheet.vars[var].name);
        Some(vec![
            Clause::other(self.sheet.row_of(axis), text)
                .telling(var, &[Aspect::Lower, Aspect::Upper]),
        ])
    }

    pub fn rearranged(&self, copy: &Term, model: &Term) -> Option<Vec<Clause>> {
        let var = |term: &Term| Some(self.reference(term.symbol()?, false)?.var);
        let (copy, model) = (var(copy)?.max(var(model)?), var(copy)?.min(var(model)?));
        let [own, other] = [copy, model].map(|var| &self.sheet.vars[var]);
        let clause = Clause::other(own.row, format!("permutation({}, {})", own.name, other.name));
        (!self.is_conditional()).then(|| vec![clause.telling(copy, &[Aspect::Floor])])
    }

    fn distinct(&self, terms: &[Term]) -> Option<Vec<Clause>> {
        (self.scope.premise.is_none() && !self.scope.is_over_tests).then_some(())?;
        let var = |symbol: &Symbol| Some(&self.sheet.vars[self.reference(symbol, false)?.var]);
        let name = |term: &Term| {
            self.spell(&term.map(&mut |it| var(it).map_or(it, |var| &var.symbol).clone()))
        };
        let is_run = |term: &Term| {
            term.symbols().iter().any(|it| it.subscripts.iter().any(|it| it == RUNNING))
        };
        let (row, names) = match terms {
            [Term::Call("characters", parts)] => {
                (self.row(&parts[0])??, vec![self.spell(&parts[0])?])
            }
            [term] => match self.sequence(term)? {
                Axis::Rounds(row) => {
                    // On a repeat, `distinct` compares whole strings and not their characters.
                    let is_grid = term
                        .symbols()
                        .into_iter()
                        .filter_map(var)
                        .any(|it| it.kind == Kind::Joined);
                    (row, vec![name(term).filter(|_| !self.sheet.is_tests(row) && !is_grid)?])
                }
                _ => (self.row(term)??, vec![name(term)?]),
            },
            _ if terms.iter().all(is_run) => {
                let rows = terms.iter().map(|term| Some(self.sheet.row_of(self.sequence(term)?)));
                (
                    rows.collect::<Option<Vec<_>>>()?.into_iter().max()?,
                    terms.iter().map(name).collect::<Option<_>>()?,
                )
            }
            _ => {
                // Of two arrays, it is not clear whether each is meant, or both together.
                let has_array =
                    terms.iter().flat_map(Term::symbols).filter_map(var).any(|it| it.is_array());
                (!has_array && self.rounds.is_empty()).then_some(())?;
                let row = self.row(&Term::Tuple(terms.to_vec()))??;
                let names: Vec<String> =
                    terms.iter().map(|term| self.spell(term)).collect::<Option<_>>()?;
                if let [left, right] = &names[..] {
                    return Some(vec![Clause::related(row, left.clone(), '≠', right.clone())]);
                }
                (row, names)
            }
        };
        Some(vec![Clause::other(row, format!("distinct({})", names.join(", ")))])
    }
}
