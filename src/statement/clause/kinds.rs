//! Learns from the sentences which variables are strings, and which are reals.

use crate::statement::formula::Term;
use crate::statement::layout::Kind;
use crate::statement::sentence::Fact;
use crate::statement::sheet::{Sheet, VarId};

/// What is only likely does not make a string of what is certainly compared as a number.
pub(in crate::statement) fn learn_kinds(sheet: &mut Sheet, certain: &[&Fact], likely: &[&Fact]) {
    certain.iter().for_each(|fact| learn(sheet, fact, false));
    let conditions =
        certain.iter().filter_map(|fact| if let Fact::Holds(it) = fact { Some(it) } else { None });
    for symbol in conditions.flat_map(|it| it.terms()).filter_map(Term::symbol) {
        for var in sheet.named(symbol) {
            if sheet.vars[var].kind == Kind::Unknown && symbol.subscripts.is_empty() {
                sheet.vars[var].kind = Kind::Integer;
            }
        }
    }
    likely.iter().for_each(|fact| learn(sheet, fact, true));
}

fn learn(sheet: &mut Sheet, fact: &Fact, is_tentative: bool) {
    let (terms, kind) = match fact {
        Fact::Text(term) | Fact::Alphabet(term, _) | Fact::Property("balanced", term) => {
            (vec![term], Kind::Text)
        }
        Fact::Real(term, _) => (vec![term], Kind::Real),
        Fact::Holds(_) if is_tentative => return,
        Fact::Holds(condition) => {
            let mut texts = Vec::new();
            condition.terms().into_iter().for_each(|term| strings_in(sheet, term, &mut texts));
            (texts, Kind::Text)
        }
        _ => return,
    };
    for symbol in terms.into_iter().filter_map(|term| term.symbols().first().copied()) {
        for var in sheet.named(symbol) {
            let var = &mut sheet.vars[var];
            // "a_i is a digit" leaves numbers as they are.
            let is_digits = var.is_array() && var.seen.iter().all(|token| token.len() == 1);
            let is_open = !is_tentative || (var.kind == Kind::Unknown && !var.is_array());
            if is_open && !var.is_text() && (kind == Kind::Real || !is_digits) {
                var.kind = kind;
            }
        }
    }
}

/// The symbols that are treated as only a string can be.
fn strings_in<'a>(sheet: &Sheet, term: &'a Term, found: &mut Vec<&'a Term>) {
    let is_lone =
        |var: VarId| sheet.axes(var).is_empty() && sheet.vars[var].symbol.subscripts.is_empty();
    let is_no_array = |term: &Term| {
        term.symbol()
            .is_some_and(|it| sheet.named(it).iter().all(|&var| !sheet.vars[var].is_array()))
    };
    match term {
        Term::Symbol(it)
            if !it.subscripts.is_empty()
                && matches!(sheet.named(it)[..], [var] if is_lone(var)) =>
        {
            found.push(term);
        }
        Term::Call("len" | "characters" | "at" | "count" | "total", parts)
            if is_no_array(&parts[0]) =>
        {
            found.push(&parts[0]);
        }
        _ => term.parts().into_iter().for_each(|part| strings_in(sheet, part, found)),
    }
}
