//! Compares numbers, characters, words, strings and tuples, each with its own kind.

use super::expression::{Operand, aligned};
use super::{Lowering, Site};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr};
use crate::spec::model::{Format, VarId};
use crate::spec::syntax::{Relation, Term};

impl Lowering<'_> {
    pub(super) fn comparison(
        &mut self,
        site: &Site,
        left: &Term,
        relation: Relation,
        right: &Term,
    ) -> Result<Cond, SpecFault> {
        let span = left.span.to(right.span);
        if !relation.is_equality() || !(left.is_tuple() || right.is_tuple()) {
            let operands = (self.operand(site, left)?, self.operand(site, right)?);
            self.note_real_limit(&operands.0, &operands.1, span);
            self.note_real_limit(&operands.1, &operands.0, span);
            return self.compare(operands.0, relation, operands.1, span);
        }
        let (lefts, rights) = (left.members(), right.members());
        if lefts.len() != rights.len() {
            return Err(span.fault(format!(
                "a tuple is compared with one of its own length, but these have {} and {} members",
                lefts.len(),
                rights.len()
            )));
        }
        self.spend(lefts.len() - 1, span)?;
        let pairs = lefts.iter().zip(rights);
        let parts = pairs.map(|(left, right)| self.comparison(site, left, relation, right));
        let join = if relation == Relation::Equal { Cond::All } else { Cond::Any };
        parts.collect::<Result<_, _>>().map(join)
    }

    pub(super) fn compare(
        &self,
        left: Operand,
        relation: Relation,
        right: Operand,
        span: Span,
    ) -> Result<Cond, SpecFault> {
        use Operand::*;
        let format = |var: VarId| &self.model.vars[var].format;
        let (left, right) = match (left, right) {
            (Number(a, a_decimals), Number(b, b_decimals)) => {
                let (a, b, _) = aligned((a, a_decimals), (b, b_decimals));
                (a, b)
            }
            (Coded(a, x), Coded(b, y)) if format(x) == format(y) => (a, b),
            (Coded(a, var), Quoted(word)) => (a, code(format(var), &word, span)?),
            (Quoted(word), Coded(b, var)) => (code(format(var), &word, span)?, b),
            (a @ Text(_), b @ (Text(_) | Quoted(_))) | (a @ Quoted(_), b @ Text(_))
                if relation.is_equality() =>
            {
                return Ok(Cond::Same(a.into_expr(), b.into_expr(), relation == Relation::Equal));
            }
            (Text(_), _) | (_, Text(_)) => {
                return Err(span.fault("a string only equals or differs from another; to bound its length, write `len(s)`"));
            }
            _ => {
                let message = "these cannot be compared: a character or word goes with a quoted one, as in `s[1] != \"0\"`, and a number with a number";
                return Err(span.fault(message));
            }
        };
        Ok(left.related(relation, right))
    }
}

/// The number that stands for a character or a word.
fn code(format: &Format, word: &str, span: Span) -> Result<Expr, SpecFault> {
    match (format, word.as_bytes()) {
        (Format::Word(words), _) => match words.iter().position(|known| known == word) {
            Some(index) => Ok(Expr::Const(index as i128)),
            None => Err(span.fault(format!("\"{word}\" is none of \"{}\"", words.join("\", \"")))),
        },
        (_, [letter]) => Ok(Expr::Const((*letter).into())),
        _ => Err(span.fault(format!("\"{word}\" is compared with one character, but is longer"))),
    }
}
