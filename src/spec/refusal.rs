//! Says where and why an input is not valid.

use std::fmt;

use super::error::SpecText;
use super::expr::{Expr, Formula};
use super::limits;
use super::model::{Action, ActionKind, BlockKind, Format, Model, VarId};
use super::state::State;
use super::values::Values;
use super::write::{shown, write};
use crate::text;

/// An input that its spec does not allow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InputError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for InputError {}

impl InputError {
    pub(super) fn at(input: &[u8], offset: usize, message: String) -> Self {
        let (line, column) = text::line_and_column(input, offset);
        Self { line, column, message }
    }
}

/// Demands that `input` is exactly what `case` is written as.
pub(crate) fn check_layout(model: &Model, case: &Values, input: &[u8]) -> Result<(), InputError> {
    let mut exact = Vec::with_capacity(input.len());
    write(model, case, &mut exact);
    let Some(at) = (0..=exact.len()).find(|&at| exact.get(at) != input.get(at)) else {
        return Ok(());
    };
    let name = |bytes: &[u8]| match &bytes[at..] {
        [] => "the end of the input".to_owned(),
        [b'\n', ..] => "a line feed".to_owned(),
        [b'\r', ..] => "a carriage return".to_owned(),
        [b' ', ..] => "a space".to_owned(),
        [b'\t', ..] => "a tab".to_owned(),
        [0xef, 0xbb, 0xbf, ..] => "a byte-order mark".to_owned(),
        [byte, ..] => quoted(&[*byte]),
    };
    Err(InputError::at(
        input,
        at,
        format!("the exact layout has {} here, not {}", name(&exact), name(input)),
    ))
}

pub(super) fn quoted(token: &[u8]) -> String {
    let text = String::from_utf8_lossy(&token[..token.len().min(48)]);
    format!("`{}{}`", text.escape_debug(), if token.len() > 48 { "..." } else { "" })
}

/// `a[3]` for an element, else the plain name.
pub(super) fn name_here(state: &State, var: VarId) -> String {
    let model = state.model;
    let loops = model.ancestry(model.vars[var].block);
    let inline = loops.take_while(|&block| {
        matches!(model.blocks[block].kind, BlockKind::Array | BlockKind::Text)
    });
    let subscripts = inline.fold(String::new(), |inner, block| {
        let first = state.eval(&model.blocks[block].first).unwrap_or(1);
        format!("[{}]{inner}", first + state.index(block) as i128)
    });
    match &model.vars[var] {
        length if length.format == Format::Length => format!("len({}{subscripts})", length.name),
        other => format!("{}{subscripts}", other.name),
    }
}

/// The values that an action failed on, as in "k is 3 and n is 2".
pub(super) fn culprits(state: &State, source: &SpecText, action: &Action) -> Option<String> {
    let mut values: Vec<String> = Vec::new();
    let mut note = |expr: &Expr| {
        let said = match (expr, state.eval(expr)) {
            (Expr::Var(var), Ok(value)) if !state.model.vars[*var].name.is_empty() => {
                let value = match &state.model.vars[*var].format {
                    _ if value.abs() > limits::VALUE => "out of all range".to_owned(),
                    format => shown(format, value),
                };
                format!("{} is {value}", name_here(state, *var))
            }
            (Expr::Total(total), Ok(value)) if state.model.totals[*total].span != action.clause => {
                format!("{} is {value}", source.quote(state.model.totals[*total].span))
            }
            _ => return,
        };
        if !values.contains(&said) {
            values.push(said);
        }
    };
    let again = match &action.kind {
        ActionKind::Check(cond) => {
            cond.visit(&mut note);
            ""
        }
        ActionKind::Claim(_, key) => {
            key.visit(&mut note);
            " again"
        }
        ActionKind::Member { parts, .. } => {
            parts.visit(&mut note);
            ""
        }
        _ => "",
    };
    (!values.is_empty()).then(|| values.join(" and ") + again)
}
