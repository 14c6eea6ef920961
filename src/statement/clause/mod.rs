//! Turns what the sentences claim into clauses of a spec, each on its row.

mod chain;
mod condition;
mod count;
mod extent;
mod graph;
mod kinds;
mod site;
mod spelling;
mod structure;

use std::fmt;

use super::formula::{Symbol, Term};
use super::sentence::{Claim, Fact, Scope};
use super::sheet::{Cell, RowId, Shape, Sheet, VarId};
pub(super) use extent::{count, ends};
pub(super) use graph::Graphs;
pub(super) use kinds::learn_kinds;
use site::Site;
pub(super) use spelling::{alphabet, number, quoted};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Clause {
    pub row: RowId,
    pub form: Form,
    /// What it tells of a variable, so that this need not be guessed.
    pub tells: Vec<(VarId, Aspect)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    /// Lists of terms, and the relations between them.
    Chain(Vec<Vec<String>>, Vec<char>),
    /// A function, its arguments, and flags that add up over several clauses.
    Graph(&'static str, String, Vec<String>),
    Other(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aspect {
    Lower,
    /// Of a value, or of a string's length.
    Upper,
    Alphabet,
    Decimals,
    /// It is on the greater side of a comparison, from which a lower limit may follow.
    Floor,
}

impl Clause {
    pub fn other(row: RowId, text: String) -> Self {
        Self { row, form: Form::Other(text), tells: Vec::new() }
    }

    pub fn related(row: RowId, left: String, relation: char, right: String) -> Self {
        let form = Form::Chain(vec![vec![left], vec![right]], vec![relation]);
        Self { row, form, tells: Vec::new() }
    }

    pub fn telling(mut self, var: VarId, aspects: &[Aspect]) -> Self {
        self.tells.extend(aspects.iter().map(|&aspect| (var, aspect)));
        self
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chain(links, relations) => {
                f.write_str(&links[0].join(", "))?;
                let mut rest = relations.iter().zip(&links[1..]);
                rest.try_for_each(|(&sign, link)| {
                    write!(f, " {} {}", spelling::relation(sign), link.join(", "))
                })
            }
            Self::Graph(name, arguments, flags) => {
                write!(
                    f,
                    "{name}({})",
                    [std::slice::from_ref(arguments), flags].concat().join(", ")
                )
            }
            Self::Other(text) => f.write_str(text),
        }
    }
}

/// The clauses for a claim that is not about a graph. `row` is the line that it came with.
pub(super) fn clauses(sheet: &Sheet, claim: &Claim, row: Option<RowId>) -> Option<Vec<Clause>> {
    let lowering = Lowering { sheet, scope: &claim.scope, row };
    match &claim.fact {
        Fact::Text(term) => lowering.each(term, |_, _| Some(Vec::new())),
        Fact::Real(_, None) | Fact::Legend(_) | Fact::Graph(_) => Some(Vec::new()),
        Fact::Real(term, Some(digits)) => {
            lowering.each(term, |site, term| site.decimals(term, digits))
        }
        Fact::Holds(condition) => lowering.condition(condition),
        Fact::Alphabet(term, letters) => {
            lowering.each(term, |site, term| site.alphabet(term, letters))
        }
        Fact::Rearranged(copy, model) => {
            lowering.everywhere(&[copy, model], |site| site.rearranged(copy, model))
        }
        Fact::Count(condition, limits) => {
            lowering.everywhere(&condition.terms(), |site| site.count(condition, limits))
        }
        Fact::Queries(key, limits) => lowering.queries(key, limits),
        Fact::Distinct(terms) => lowering.distinct(terms),
        Fact::Property(name, term) => lowering.each(term, |site, term| site.property(name, term)),
        Fact::Permutation(term, ends) => {
            lowering.each(term, |site, term| site.permutation(term, ends.as_ref()))
        }
    }
}

struct Lowering<'a> {
    sheet: &'a Sheet,
    scope: &'a Scope,
    row: Option<RowId>,
}

impl Lowering<'_> {
    /// Lowers for each variable that `term` stands for.
    fn each(
        &self,
        term: &Term,
        lower: impl Fn(&Site, &Term) -> Option<Vec<Clause>>,
    ) -> Option<Vec<Clause>> {
        let members = self.members(term);
        all(members.iter().map(|member| self.everywhere(&[member], |site| lower(site, member))))
    }

    /// Lowers once for each row that has the names, since alternatives may share them.
    fn everywhere(
        &self,
        terms: &[&Term],
        lower: impl Fn(&Site) -> Option<Vec<Clause>>,
    ) -> Option<Vec<Clause>> {
        let premise = self.scope.premise.iter().flat_map(|it| it.terms());
        let terms: Vec<&Term> = terms.iter().copied().chain(premise).collect();
        let at = |row| lower(&Site::new(self.sheet, self.scope, row, &terms)?);
        if self.scope.queries.is_empty()
            && let Some(clauses) = self.row.and_then(at)
        {
            return Some(clauses);
        }
        let symbols = terms.iter().flat_map(|term| term.symbols());
        let vars = symbols.flat_map(|symbol| self.sheet.named(symbol));
        let mut rows: Vec<RowId> = vars.map(|var| self.sheet.vars[var].row).collect();
        rows.sort_unstable();
        rows.dedup();
        rows.retain(|&row| self.is_query_meant(row));
        let found: Vec<Vec<Clause>> = rows.into_iter().filter_map(at).collect();
        (!found.is_empty()).then(|| found.concat())
    }

    fn is_query_meant(&self, row: RowId) -> bool {
        let rows = &self.sheet.rows;
        let case = self.sheet.blocks(row).find(|&block| matches!(rows[block].shape, Shape::Case));
        let key = case.and_then(|case| match &rows[case + 1].shape {
            Shape::Line(cells) => cells.first(),
            _ => None,
        });
        let queries = &self.scope.queries;
        queries.is_empty() || matches!(key, Some(Cell::Literal(key)) if queries.contains(key))
    }

    /// `x_i` stands for both `x_1` and `x_2`, where those are single values.
    fn members(&self, term: &Term) -> Vec<Term> {
        let family = |symbol: &Symbol| -> Vec<Symbol> {
            let is_free = |subscript: &String| subscript.parse().is_ok_and(char::is_alphabetic);
            let kin =
                self.sheet.vars.iter().map(|var| &var.symbol).filter(|it| it.base == symbol.base);
            let member = |name: &Symbol| {
                let at = symbol.subscripts.len().saturating_sub(name.subscripts.len());
                let (kept, tags) = symbol.subscripts.split_at(at);
                let fits =
                    tags.iter().zip(&name.subscripts).all(|(it, tag)| it == tag || is_free(it));
                let range = symbol.range.clone().filter(|_| !kept.is_empty());
                fits.then(|| Symbol {
                    base: name.base.clone(),
                    subscripts: [kept, &name.subscripts].concat(),
                    range,
                })
            };
            kin.filter_map(member).filter(|_| !self.sheet.has(symbol)).collect()
        };
        match term.symbols()[..] {
            [symbol] if !family(symbol).is_empty() && !matches!(term, Term::Call("sum", _)) => {
                family(symbol).into_iter().map(|member| term.map(&mut |_| member.clone())).collect()
            }
            [symbol] => {
                let before = self.set_apart(symbol).map(|first| term.map(&mut |_| first.clone()));
                before
                    .filter(|_| !matches!(term, Term::Call("sum", _)))
                    .into_iter()
                    .chain([term.clone()])
                    .collect()
            }
            _ => vec![term.clone()],
        }
    }

    /// `a_1`, where it stands apart from `a_2, …, a_n`.
    fn set_apart(&self, symbol: &Symbol) -> Option<Symbol> {
        let [letter] = &symbol.subscripts[..] else { return None };
        let var = self
            .sheet
            .named(symbol)
            .pop()
            .filter(|&it| self.sheet.vars[it].symbol.subscripts.is_empty())?;
        let before =
            self.sheet.ends(*self.sheet.axes(var).last()?)?.0.constant()?.checked_sub(1)?;
        let first = Symbol { subscripts: vec![before.to_string()], ..symbol.clone() };
        let is_left_out =
            self.scope.ranges.iter().any(|(_, first, _)| first.constant() > Some(before));
        (letter == "i" && !is_left_out && self.sheet.vars.iter().any(|it| it.symbol == first))
            .then_some(first)
    }
}

/// The clauses of all the parts, unless one of them has failed.
pub(super) fn all(parts: impl Iterator<Item = Option<Vec<Clause>>>) -> Option<Vec<Clause>> {
    Some(parts.collect::<Option<Vec<_>>>()?.concat())
}
