//! Clauses about how often something occurs.

use super::site::Site;
use super::{Clause, Lowering};
use crate::statement::formula::{Condition, Term};
use crate::statement::sentence::Limit;
use crate::statement::sheet::{Axis, RowId, Shape};

impl Lowering<'_> {
    /// The kind of a query is a literal, or else the first value of the last repeat.
    pub(super) fn queries(&self, key: &str, limits: &[Limit]) -> Option<Vec<Clause>> {
        let sheet = self.sheet;
        let last = sheet.rows.len() - 1;
        let repeat = sheet.repeats(last).next()?;
        let site = Site::in_round(sheet, self.scope, repeat);
        let kind = key.parse::<u8>().map_or(Term::Quoted(key.into()), Term::number);
        if matches!(sheet.rows[repeat + 1].shape, Shape::Either) {
            return site.counted(repeat, &site.spell(&kind)?, limits);
        }
        let var = &sheet.vars[*sheet.vars_of(repeat + 1).first()?];
        let is_kind = var.seen.iter().all(|token| token.len() == 1)
            && ["t", "type", "op"].contains(&&*var.name);
        site.counted(repeat, &format!("{} == {}", var.name, site.spell(&kind)?), limits)
            .filter(|_| is_kind)
    }
}

impl Site<'_> {
    pub fn count(&self, condition: &Condition, limits: &[Limit]) -> Option<Vec<Clause>> {
        let terms = Term::Tuple(condition.terms().into_iter().cloned().collect());
        let row = match self.sequence(&terms)? {
            Axis::Rounds(row) => row,
            _ => self.row(&terms)??,
        };
        self.counted(row, &self.text(condition).filter(|_| !self.is_conditional())?, limits)
    }

    fn counted(&self, row: RowId, what: &str, limits: &[Limit]) -> Option<Vec<Clause>> {
        let clause = |(relation, limit): &Limit| {
            Some(Clause::related(row, format!("count({what})"), *relation, self.spell(limit)?))
        };
        limits.iter().map(clause).collect()
    }
}
