//! Finds what the names and subscripts of a formula mean, seen from one row.

use std::mem::discriminant;

use crate::statement::formula::{RUNNING, Symbol, Term};
use crate::statement::sentence::Scope;
use crate::statement::sheet::{Axis, RowId, Sheet, VarId, without_tags};

pub(super) struct Site<'a> {
    pub sheet: &'a Sheet,
    pub scope: &'a Scope,
    from: RowId,
    letters: Vec<Letter>,
    /// The rounds that the formula is about, if it is about one alone.
    pub rounds: Vec<(Axis, Term)>,
}

/// A running index.
struct Letter {
    name: String,
    axis: Axis,
    /// The least and the greatest that is added to it.
    low: i128,
    high: i128,
}

/// A variable, and a place on its innermost axes.
pub(super) struct Reference {
    pub var: VarId,
    pub places: Vec<(Axis, Place)>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Place {
    /// An index, and what is added to it.
    Running(String, i128),
    Fixed(Term),
}

impl Reference {
    pub fn is_character(&self) -> bool {
        matches!(self.places.last(), Some((Axis::Characters(_), _)))
    }

    /// `a_{i,j}` is every element, and `a_{i,i}`, `a_{i+1}` and `a_1` are not.
    pub fn is_every(&self) -> bool {
        self.places.iter().all(|(_, place)| matches!(place, Place::Running(_, 0)))
            && self.places.windows(2).all(|pair| pair[0].1 != pair[1].1)
    }
}

impl<'a> Site<'a> {
    /// Fails unless the subscripts of `terms` run over all that a clause would.
    pub fn new(sheet: &'a Sheet, scope: &'a Scope, from: RowId, terms: &[&Term]) -> Option<Self> {
        let mut site = Self { sheet, scope, from, letters: Vec::new(), rounds: Vec::new() };
        let mut symbols = Vec::new();
        terms.iter().for_each(|term| outside_totals(term, &mut symbols));
        let symbols = symbols.into_iter().filter(|symbol| sheet.has(symbol));
        let references: Vec<Reference> =
            symbols.map(|it| site.reference(it, false)).collect::<Option<_>>()?;
        let mut places: Vec<&(Axis, Place)> = references.iter().flat_map(|it| &it.places).collect();
        places.sort_by_key(|(axis, _)| !matches!(axis, Axis::Rounds(_)));
        for (axis, place) in &places {
            site.note(*axis, place)?;
        }
        let is_whole = |Letter { name, axis, low, high }: &Letter| {
            let mut ranges = scope.ranges.iter().filter(|(it, ..)| it == name);
            ranges.all(|(_, first, last)| site.covers(*axis, (first, *low), (last, *high)))
        };
        let is_mixed =
            site.rounds.iter().any(|(axis, _)| site.letters.iter().any(|it| it.axis == *axis));
        (site.letters.iter().all(is_whole) && !is_mixed).then_some(site)
    }

    /// Where `i`, unless it is a variable, counts the rounds of the repeat around `from`.
    pub fn in_round(sheet: &'a Sheet, scope: &'a Scope, from: RowId) -> Self {
        let repeat =
            sheet.repeats(from).next().filter(|_| sheet.find(&Symbol::plain("i"), from).is_none());
        let letter = |row| Letter { name: "i".into(), axis: Axis::Rounds(row), low: 0, high: 0 };
        let letters = Vec::from_iter(repeat.map(letter));
        Self { sheet, scope, from, letters, rounds: Vec::new() }
    }

    fn note(&mut self, axis: Axis, place: &Place) -> Option<()> {
        let is_rounds = matches!(axis, Axis::Rounds(_));
        match place {
            Place::Fixed(round) if is_rounds => {
                if let Some((_, known)) = self.rounds.iter().find(|(it, _)| *it == axis) {
                    return (known == round).then_some(());
                }
                self.rounds.push((axis, round.clone()));
                Some(())
            }
            Place::Fixed(_) => Some(()),
            Place::Running(letter, shift) => {
                if let Some(Letter { axis: own, low, high, .. }) =
                    self.letters.iter_mut().find(|it| it.name == *letter)
                {
                    (*low, *high) = ((*low).min(*shift), (*high).max(*shift));
                    return (*own == axis || !is_rounds).then_some(());
                }
                // A clause has one index for all its arrays, and one for each repeat.
                let is_taken = self.letters.iter().any(|Letter { axis: own, .. }| {
                    *own == axis || (!is_rounds && discriminant(own) == discriminant(&axis))
                });
                self.letters.push(Letter { name: letter.clone(), axis, low: *shift, high: *shift });
                (!is_taken).then_some(())
            }
        }
    }

    /// Whether a range, with these shifts at its ends, is all of the axis.
    pub fn covers(&self, axis: Axis, first: (&Term, i128), last: (&Term, i128)) -> bool {
        let Some((start, end)) = self.sheet.ends(axis) else {
            return first.0.constant().is_some_and(|it| it <= 1 - first.1);
        };
        // Going past an end, where there is no element, does no harm.
        let is_ragged = |end: &Term| end.symbols().iter().any(|it| !self.sheet.has(it));
        (is_ragged(&start) || first.0.excess_over(&start).is_some_and(|it| it <= -first.1))
            && (is_ragged(&end) || last.0.excess_over(&end).is_some_and(|it| it >= -last.1))
    }

    /// The axis of a running index, and the greatest that is added to it.
    pub fn letter(&self, letter: &str) -> Option<(Axis, i128)> {
        self.letters.iter().find(|it| it.name == letter).map(|it| (it.axis, it.high))
    }

    pub fn is_shifted(&self, letter: &str) -> bool {
        self.letters.iter().any(|it| it.name == letter && (it.low, it.high) != (0, 0))
    }

    /// A total may be of a variable that is out of sight.
    pub fn reference(&self, symbol: &Symbol, is_total: bool) -> Option<Reference> {
        let sheet = self.sheet;
        let hidden = || sheet.named(symbol).first().copied().filter(|_| is_total);
        let var = sheet.find(symbol, self.from).or_else(hidden)?;
        let mut subscripts = without_tags(symbol, &sheet.vars[var].symbol)?.to_vec();
        let mut axes = sheet.axes(var);
        let is_tests = |axis: &Axis| matches!(axis, Axis::Rounds(row) if sheet.is_tests(*row));
        let own = axes.iter().filter(|axis| !is_tests(axis)).count();
        let has_characters = sheet.vars[var].is_text() && !axes.contains(&Axis::Characters(var));
        if let [pair] = &subscripts[..]
            && own + usize::from(has_characters) > 1
            && pair.len() == 2
            && pair
                .chars()
                .all(|c| c.is_ascii_lowercase() || (own > 1 && c.is_ascii_alphanumeric()))
        {
            subscripts = pair.chars().map(String::from).collect();
        }
        if has_characters && subscripts.len() > own {
            axes.push(Axis::Characters(var));
        }
        let axes = &axes[axes.len().checked_sub(subscripts.len())?..];
        let place = |(&axis, subscript): (&Axis, &String)| {
            Some((axis, self.place(symbol, axis, subscript)?))
        };
        Some(Reference {
            var,
            places: axes.iter().zip(&subscripts).map(place).collect::<Option<_>>()?,
        })
    }

    fn place(&self, symbol: &Symbol, axis: Axis, subscript: &str) -> Option<Place> {
        if subscript == RUNNING {
            let range = symbol.range.as_ref()?;
            let (first, last) = (self.sheet.term(&range.first)?, self.sheet.term(&range.last)?);
            return self
                .covers(axis, (&first, 0), (&last, 0))
                .then(|| Place::Running(RUNNING.into(), 0));
        }
        let term = self.sheet.term(subscript)?;
        // A query may well have a value `i`, and the arrays before it still a subscript `i`.
        let is_index = |it: &&Symbol| {
            let is_given = |var: VarId| {
                self.sheet.vars[var].indices.is_none()
                    && self.sheet.sees(self.sheet.row_of(axis), self.sheet.vars[var].row)
            };
            let is_usual = ["i", "j"].contains(&it.base.as_str());
            it.subscripts.is_empty()
                && !self.sheet.named(it).into_iter().any(|var| !is_usual || is_given(var))
        };
        match term.symbols().into_iter().find(is_index) {
            Some(letter) => {
                let shift = term
                    .excess_over(&Term::Symbol(letter.clone()))
                    .filter(|it| it.unsigned_abs() < 100)?;
                Some(Place::Running(letter.base.clone(), shift))
            }
            None => Some(Place::Fixed(term)),
        }
    }

    /// The axis that `term` is summed or compared over: the outermost that it has an index for.
    pub fn sequence(&self, term: &Term) -> Option<Axis> {
        let references = term.symbols().into_iter().map(|symbol| self.reference(symbol, true));
        let references: Vec<Reference> = references.collect::<Option<_>>()?;
        references.iter().all(Reference::is_every).then_some(())?;
        let last = references.iter().max_by_key(|it| self.sheet.axes(it.var).len())?;
        let axes = self.sheet.axes(last.var);
        if self.scope.is_over_tests {
            return axes.first().copied();
        }
        let by_dots =
            last.places.iter().find(|(_, place)| *place == Place::Running(RUNNING.into(), 0));
        let is_whole = |axis: &Axis| {
            let mut ranges = self.scope.ranges.iter();
            last.places.len() > 1
                || ranges.all(|(_, first, last)| self.covers(*axis, (first, 0), (last, 0)))
        };
        match by_dots.or(last.places.first()) {
            Some((axis, _)) => Some(*axis).filter(is_whole),
            None => axes.last().copied(),
        }
    }

    /// The first row on which all of `term` is known, or none for a constant.
    pub fn row(&self, term: &Term) -> Option<Option<RowId>> {
        let rows = match term {
            Term::Symbol(it)
                if it.subscripts.is_empty()
                    && let Some((axis, _)) = self.letter(&it.base) =>
            {
                // An index is known inside its repeat.
                vec![Some(self.sheet.row_of(axis) + usize::from(matches!(axis, Axis::Rounds(_))))]
            }
            Term::Symbol(symbol) => {
                let reference = self.reference(symbol, false)?;
                let mut rows = vec![Some(self.sheet.vars[reference.var].row)];
                for (_, place) in &reference.places {
                    if let Place::Fixed(index) = place {
                        rows.push(self.row(index)?);
                    }
                }
                rows
            }
            Term::Call("sum", parts) => vec![Some(self.sheet.row_of(self.sequence(&parts[0])?))],
            Term::Call("total", parts) => {
                let row = self.sheet.vars
                    [self.reference(parts[0].symbol()?, true).filter(Reference::is_every)?.var]
                    .row;
                vec![
                    self.sheet.rows[row]
                        .parent
                        .filter(|&it| !self.sheet.is_tests(it))
                        .or(Some(row)),
                ]
            }
            _ => term.parts().into_iter().map(|part| self.row(part)).collect::<Option<_>>()?,
        };
        Some(rows.into_iter().max().flatten())
    }
}

fn outside_totals<'a>(term: &'a Term, found: &mut Vec<&'a Symbol>) {
    match term {
        Term::Symbol(symbol) => found.push(symbol),
        Term::Call("sum" | "total", _) => {}
        _ => term.parts().into_iter().for_each(|part| outside_totals(part, found)),
    }
}
