//! Writes how far an array or a repeat goes.

use super::site::Site;
use crate::statement::formula::Term;
use crate::statement::sentence::Scope;
use crate::statement::sheet::{Axis, Sheet};

/// The first index of an axis and its last.
pub(in crate::statement) fn ends(sheet: &Sheet, axis: Axis) -> Option<(String, String)> {
    let (first, last) = sheet.ends(axis)?;
    spell(sheet, axis, &first).zip(spell(sheet, axis, &last))
}

/// How many places an axis has, as simply as that can be put.
pub(in crate::statement) fn count(sheet: &Sheet, axis: Axis) -> Option<String> {
    let (first, last) = sheet.ends(axis)?;
    if first.constant() == Some(1) {
        return spell(sheet, axis, &last);
    }
    let count = last.clone().with('-', first.clone()).with('+', Term::number(1));

    let rest = first.symbols().first().map(|&it| last.clone().with('-', Term::Symbol(it.clone())));
    let mut bases =
        last.parts().first().copied().cloned().into_iter().chain([last.clone()]).chain(rest);
    let simple = bases.find_map(|base| count.excess_over(&base).map(|more| base.shifted(more)));
    spell(sheet, axis, &count.constant().map(Term::number).or(simple).unwrap_or(count))
}

fn spell(sheet: &Sheet, axis: Axis, term: &Term) -> Option<String> {
    let (row, scope) = (sheet.row_of(axis), Scope::default());
    let bare = term.map(&mut |it| match sheet.find(it, row) {
        Some(var) if !sheet.vars[var].is_array() => sheet.vars[var].symbol.clone(),
        _ => it.clone(),
    });
    Site::in_round(sheet, &scope, row).spell(&bare).map(|text| text.replace(' ', ""))
}
