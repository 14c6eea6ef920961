//! The lines of a spec, each with its clauses.

use crate::draft::{PrintedLine, in_columns};
use crate::statement::clause::{self, Aspect, Clause, Form};
use crate::statement::sheet::{Axis, Cell, RowId, Shape, Sheet};

/// None if a count cannot be written. `guesses` get their mark, and so do all if `is_doubtful`.
pub(super) fn page(
    sheet: &Sheet,
    clauses: &[&Clause],
    guesses: &[Clause],
    is_doubtful: bool,
) -> Option<String> {
    // A count may use an index, which its repeat must then declare.
    (0..sheet.rows.len()).try_for_each(|row| items(sheet, row).map(drop))?;
    let is_implied =
        |row: RowId| matches!(sheet.rows[row].shape, Shape::Case) && is_one_line(sheet, row);
    let mut lines = Vec::new();
    for row in (0..sheet.rows.len()).filter(|&row| !is_implied(row)) {
        let depth = sheet.blocks(row).filter(|&block| !is_implied(block)).count();
        let mut own = Vec::from_iter(
            guesses.iter().chain(clauses.iter().copied()).filter(|it| it.row == row),
        );
        // Alphabets and plain limits come first.
        own.sort_by_key(|it| {
            (
                !it.tells.iter().any(|it| it.1 == Aspect::Alphabet),
                it.tells.iter().all(|it| it.1 == Aspect::Floor),
            )
        });
        let limits = Vec::from_iter(merged(own).iter().map(Form::to_string)).join("; ");
        let is_guessed = is_doubtful || guesses.iter().any(|it| it.row == row);
        lines.push(PrintedLine { depth, items: items(sheet, row)?, clauses: limits, is_guessed });
    }
    Some(in_columns(&lines))
}

fn is_one_line(sheet: &Sheet, case: RowId) -> bool {
    matches!(sheet.children(Some(case))[..], [row] if matches!(sheet.rows[row].shape, Shape::Line(_)))
}

fn items(sheet: &Sheet, row: RowId) -> Option<String> {
    let cell = |cell: &Cell| match cell {
        Cell::Literal(text) if text.parse::<i64>().is_ok_and(|it| it.to_string() == *text) => {
            Some(text.clone())
        }
        Cell::Literal(text) => clause::quoted(text),
        &Cell::Var(var) if sheet.vars[var].is_array() => {
            Some(format!("{}[{}]", sheet.vars[var].name, extent(sheet, Axis::Elements(var))?))
        }
        &Cell::Var(var) => Some(sheet.vars[var].name.clone()),
    };
    Some(match &sheet.rows[row].shape {
        Shape::Line(cells) => cells.iter().map(cell).collect::<Option<Vec<_>>>()?.join(" "),
        Shape::Repeat(_) => format!("repeat {}", extent(sheet, Axis::Rounds(row))?),
        Shape::Either => "either".into(),
        Shape::Case => "case".into(),
    })
}

fn extent(sheet: &Sheet, axis: Axis) -> Option<String> {
    match sheet.declared_index(axis) {
        Some(index) => {
            clause::ends(sheet, axis).map(|(first, last)| format!("{index} in {first}..{last}"))
        }
        None => clause::count(sheet, axis),
    }
}

/// Says each thing once: values with the same limits share a chain, and a graph has one clause.
fn merged(clauses: Vec<&Clause>) -> Vec<Form> {
    let mut forms: Vec<Form> = Vec::new();
    for (at, clause) in clauses.iter().enumerate() {
        let is_implied = ["permutation(", "increasing("].iter().any(|name| {
            let stronger = Form::Other(clause.form.to_string().replace("distinct(", name));
            clause.form.to_string().starts_with("distinct(")
                && clauses.iter().any(|it| it.form == stronger)
        });
        let is_new = !is_implied && clauses[..at].iter().all(|it| it.form != clause.form);
        if is_new && !forms.iter_mut().any(|form| absorb(form, &clause.form)) {
            forms.push(clause.form.clone());
        }
    }
    forms
}

fn absorb(form: &mut Form, more: &Form) -> bool {
    match (form, more) {
        // `1 <= n` and `n <= 9`
        (Form::Chain(links, relations), Form::Chain(other, more))
            if links.len() == 2
                && other.len() == 2
                && links[1] == other[0]
                && links[1][0].starts_with(char::is_alphabetic)
                && [relations[0], more[0]].iter().all(|it| "≤<".contains(*it)) =>
        {
            links.push(other[1].clone());
            relations.push(more[0]);
            true
        }
        (Form::Chain(links, relations), Form::Chain(other, same))
            if relations == same && !same.contains(&'≠') =>
        {
            let mut differing =
                links.iter_mut().zip(other).enumerate().filter(|(_, (link, other))| link != other);
            let is_value = |link: &[String]| {
                link.iter()
                    .all(|it| it.starts_with(char::is_alphabetic) && !it.contains(['(', ' ']))
            };
            match (differing.next(), differing.next()) {
                (Some((at, (link, other))), None)
                    if is_value(link)
                        && is_value(other)
                        && (same.len() == 1 || (at, same.len()) == (1, 2)) =>
                {
                    link.extend_from_slice(other);
                    true
                }
                _ => false,
            }
        }
        (Form::Graph(name, arguments, flags), Form::Graph(other, same, more))
            if arguments == same =>
        {
            let new: Vec<String> =
                more.iter().filter(|flag| !flags.contains(flag)).cloned().collect();
            flags.extend(new);
            if *name == "tree" || *other == "tree" {
                *name = "tree";
                flags.retain(|flag| flag == "from0");
            }
            true
        }
        _ => false,
    }
}
