//! Follows the samples line by line, to try a layout and to see what its variables hold.

use super::formula::{Symbol, Term};
use super::layout::Kind;
use super::sheet::{Axis, Cell, RowId, Shape, Sheet, VarId};

/// Why a sample does not follow a layout.
enum Misfit {
    /// It would, if this array were written without spaces.
    Joined(VarId),
    Other,
}

/// Fills in each variable's tokens and kind, unless a sample has another layout.
pub(super) fn observe(sheet: &mut Sheet, samples: &[&str]) -> Option<()> {
    let seen = loop {
        match tokens(sheet, samples) {
            Ok(seen) => break seen,
            Err(Misfit::Joined(var)) => sheet.vars[var].kind = Kind::Joined,
            Err(Misfit::Other) => return None,
        }
    };
    for (var, seen) in sheet.vars.iter_mut().zip(seen) {
        if !var.is_text() && !seen.iter().all(|token| is_integer(token)) {
            let is_real = |token: &String| match token.split_once('.') {
                Some((whole, fraction)) => {
                    (is_integer(whole) || whole == "-0") && is_digits(fraction)
                }
                None => is_integer(token),
            };
            var.kind = if seen.iter().all(is_real) { Kind::Real } else { Kind::Text };
        }
        var.seen = seen;
    }
    Some(())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_integer(token: &str) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token);
    is_digits(digits) && (token == "0" || !digits.starts_with('0'))
}

fn tokens(sheet: &Sheet, samples: &[&str]) -> Result<Vec<Vec<String>>, Misfit> {
    let axes =
        (0..sheet.rows.len()).map(Axis::Rounds).chain((0..sheet.vars.len()).map(Axis::Elements));
    let mut walk = Walk {
        sheet,
        ends: axes.map(|axis| sheet.ends(axis)).collect(),
        children: (0..sheet.rows.len()).map(|row| sheet.children(Some(row))).collect(),
        lines: Vec::new(),
        round: None,
        seen: vec![Vec::new(); sheet.vars.len()],
        spare_rounds: 0,
    };
    for sample in samples {
        let lines = sample.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        walk.lines = lines.filter(|line| !line.is_empty()).rev().collect();
        walk.spare_rounds = 4 * sample.len();
        sheet.children(None).into_iter().try_for_each(|row| walk.row(row))?;
        if !walk.lines.is_empty() {
            return Err(Misfit::Other);
        }
    }
    Ok(walk.seen)
}

struct Walk<'a> {
    sheet: &'a Sheet,
    /// Of each row, and then of each variable.
    ends: Vec<Option<(Term, Term)>>,
    children: Vec<Vec<RowId>>,
    /// Those that are left, the next one last.
    lines: Vec<Vec<&'a str>>,
    round: Option<i128>,
    seen: Vec<Vec<String>>,
    /// Stops a huge count of rounds that take no line.
    spare_rounds: usize,
}

impl Walk<'_> {
    fn row(&mut self, row: RowId) -> Result<(), Misfit> {
        match &self.sheet.rows[row].shape {
            Shape::Line(cells) => self.line(cells, row),
            Shape::Case => self.block(row),
            Shape::Repeat(_) => {
                let (first, last) = self.range(row, row).ok_or(Misfit::Other)?;
                let outer = self.round;
                for round in first..=last {
                    self.spare_rounds = self.spare_rounds.checked_sub(1).ok_or(Misfit::Other)?;
                    self.round = Some(round);
                    self.block(row)?;
                }
                self.round = outer;
                Ok(())
            }
            Shape::Either => {
                let line = self.lines.last().ok_or(Misfit::Other)?;
                let fits = |case: &RowId| match self.sheet.rows.get(case + 1).map(|it| &it.shape) {
                    Some(Shape::Line(cells)) => cells
                        .iter()
                        .zip(line)
                        .all(|(cell, token)| !matches!(cell, Cell::Literal(text) if text != token)),
                    _ => false,
                };
                self.block(self.children[row].iter().copied().find(fits).ok_or(Misfit::Other)?)
            }
        }
    }

    fn block(&mut self, row: RowId) -> Result<(), Misfit> {
        (0..self.children[row].len()).try_for_each(|at| self.row(self.children[row][at]))
    }

    fn range(&self, slot: usize, row: RowId) -> Option<(i128, i128)> {
        let of = |symbol: &Symbol| match self.sheet.find(symbol, row) {
            Some(var) => self.seen[var].last()?.parse().ok(),
            None => self.round.filter(|_| symbol.base == "i"),
        };
        let (first, last) = self.ends[slot].as_ref()?;
        first.value(&of).zip(last.value(&of))
    }

    fn line(&mut self, cells: &[Cell], row: RowId) -> Result<(), Misfit> {
        let line = self.lines.last().cloned().unwrap_or_default();
        let mut rest = &line[..];
        for cell in cells {
            let var = match cell {
                Cell::Var(var) => *var,
                Cell::Literal(text) => {
                    rest = rest.strip_prefix(&[text.as_str()]).ok_or(Misfit::Other)?;
                    continue;
                }
            };
            let mut count = 1;
            if self.sheet.vars[var].indices.is_some() {
                let (first, last) =
                    self.range(self.sheet.rows.len() + var, row).ok_or(Misfit::Other)?;
                let length = last.saturating_sub(first).saturating_add(1);
                count = usize::try_from(length).map_err(|_| Misfit::Other)?;
                if !self.sheet.vars[var].is_array() {
                    count = count.min(1);
                } else if count > 1 && matches!(rest, [token] if token.len() == count) {
                    return Err(Misfit::Joined(var));
                }
            }
            let (taken, after) = rest.split_at_checked(count).ok_or(Misfit::Other)?;
            self.seen[var].extend(taken.iter().map(|token| (*token).to_owned()));
            rest = after;
        }
        // An empty array has no line.
        if rest.len() < line.len() {
            self.lines.pop().filter(|_| rest.is_empty()).ok_or(Misfit::Other)?;
        }
        Ok(())
    }
}
