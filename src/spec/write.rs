//! Writes a case in its exact layout.

use super::model::{BlockId, BlockKind, Format, Model, NodeKind, Presence, ROOT, Var};
use super::parts::Part;
use super::values::Values;

/// The digits of each number below 1000, the first in the lowest byte.
static SHORT: [u32; 1000] = {
    let (mut all, mut number) = ([0; 1000], 0);
    while number < all.len() {
        let last = b'0' as u32 + number as u32 % 10;
        all[number] =
            if number < 10 { last } else { all[number / 10] | last << (8 * number.ilog10()) };
        number += 1;
    }
    all
};

/// Appends the case to `out`.
pub(crate) fn write(model: &Model, case: &Values, out: &mut Vec<u8>) {
    let line_start = out.len();
    Writer { model, case, out, line_start }.round(ROOT, 0);
}

struct Writer<'a> {
    model: &'a Model,
    case: &'a Values,
    out: &'a mut Vec<u8>,
    line_start: usize,
}

impl Writer<'_> {
    /// Every token gets a blank after it, and the end of the line takes the last one back.
    fn round(&mut self, block: BlockId, round: usize) {
        let model = self.model;
        for node in &model.blocks[block].nodes[1..] {
            match &node.kind {
                NodeKind::Value(var) => {
                    self.values(&model.vars[*var], &self.case.columns[*var][round..=round])
                }
                NodeKind::Parts(token) => {
                    token.parts.iter().for_each(|part| self.part(part, round));
                    self.out.push(b' ');
                }
                NodeKind::Literal(text) => {
                    self.out.extend_from_slice(text.as_bytes());
                    self.out.push(b' ');
                }
                NodeKind::EndLine => {
                    self.out.truncate(self.line_start.max(self.out.len().saturating_sub(1)));
                    self.out.push(b'\n');
                    self.line_start = self.out.len();
                }
                NodeKind::Loop(inner) if model.blocks[*inner].is_hidden => {}
                NodeKind::Loop(inner) => self.rounds(*inner, round),
                NodeKind::Either(selector) => {
                    if let Format::Selector(branches) = &model.vars[*selector].format {
                        branches.iter().for_each(|&branch| self.rounds(branch, round));
                    }
                }
                NodeKind::Begin | NodeKind::Silent => {}
            }
        }
    }

    fn rounds(&mut self, block: BlockId, parent_round: usize) {
        let rounds = self.case.rounds(block, parent_round);
        let block_kind = self.model.blocks[block].kind;
        match &self.model.blocks[block].nodes[1..] {
            [only] if let NodeKind::Value(var) = only.kind => {
                let values = &self.case.columns[var][rounds];
                let own = &self.model.vars[var];
                self.values(own, values);
                if block_kind == BlockKind::Text
                    && !values.is_empty()
                    && own.presence != Presence::Part
                {
                    self.out.push(b' ');
                }
            }
            _ => rounds.for_each(|round| self.round(block, round)),
        }
    }

    fn part(&mut self, part: &Part, round: usize) {
        let columns = &self.case.columns;
        match *part {
            Part::Literal(ref text) => self.out.extend_from_slice(text.as_bytes()),
            Part::Run { var, .. } if self.model.vars[var].format == Format::Length => {
                let letters = self.case.rounds(self.model.vars[var + 1].block, round);
                self.out.extend(columns[var + 1][letters].iter().map(|&letter| letter as u8));
            }
            Part::Word(var) | Part::Run { var, .. } => {
                write_padded(&self.model.vars[var], columns[var][round], self.out)
            }
        }
    }

    fn values(&mut self, var: &Var, values: &[i128]) {
        let format = &var.format;
        if matches!(var.presence, Presence::Part | Presence::Hidden) {
        } else if *format == Format::Char {
            self.out.extend(values.iter().map(|&letter| letter as u8));
        } else if *format == Format::Integer && var.width == 0 {
            values.iter().for_each(|&value| write_integer(value, b' ', self.out));
        } else if format.is_token() {
            for &value in values {
                write_padded(var, value, self.out);
                self.out.push(b' ');
            }
        }
    }
}

/// Appends an integer and the byte that follows it.
#[inline]
pub(crate) fn write_integer(value: i128, then: u8, out: &mut Vec<u8>) {
    // Most are short, and lengths that vary at random are what a branch cannot foresee.
    if let Some(&digits) = usize::try_from(value).ok().and_then(|value| SHORT.get(value)) {
        let len = 4 - digits.leading_zeros() / 8;
        let end = out.len() + len as usize + 1;
        out.extend_from_slice(&(digits | u32::from(then) << (8 * len)).to_le_bytes());
        out.truncate(end);
    } else {
        write_value(&Format::Integer, value, out);
        out.push(then);
    }
}

#[inline]
fn write_padded(var: &Var, value: i128, out: &mut Vec<u8>) {
    match var.width {
        0 => write_value(&var.format, value, out),
        width => out.extend(format!("{value:00$}", width + usize::from(value < 0)).bytes()),
    }
}

#[inline]
fn write_value(format: &Format, value: i128, out: &mut Vec<u8>) {
    match (format, i64::try_from(value)) {
        (Format::Word(words), _) => {
            out.extend(words.get(value as usize).map_or(&[][..], |w| w.as_bytes()))
        }
        (&Format::Real(decimals), _) => {
            let (unit, width) = (10_i128.pow(decimals), decimals as usize);
            let sign = if value < 0 { "-" } else { "" };
            out.extend(
                format!("{sign}{}.{:0width$}", value.abs() / unit, value.abs() % unit).bytes(),
            );
        }
        (Format::Char, _) => out.push(value as u8),
        (_, Ok(small)) => out.extend_from_slice(itoa::Buffer::new().format(small).as_bytes()),
        (_, Err(_)) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
    }
}

/// A value as it stands in the input.
pub(crate) fn shown(format: &Format, value: i128) -> String {
    let mut out = Vec::new();
    write_value(format, value, &mut out);
    String::from_utf8_lossy(&out).escape_debug().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_of_every_length_are_written_as_rust_writes_them() {
        let values = (-20..1100).chain([i64::MAX.into(), -(1 << 100)]);
        let mut written = Vec::new();
        values.clone().for_each(|value| write_integer(value, b',', &mut written));
        assert_eq!(written, values.map(|value| format!("{value},")).collect::<String>().as_bytes());
    }
}
