//! Keeps a loop with a hidden count from holding the tokens that end it.

use super::Lowering;
use super::expression::Operand;
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr, Place};
use crate::spec::model::{BlockId, Format, NodeKind, Presence, VarId};
use crate::spec::read::number;

impl Lowering<'_> {
    pub(super) fn end_with(
        &mut self,
        block: BlockId,
        terminator: Vec<String>,
        span: Span,
    ) -> Result<(), SpecFault> {
        self.avoid_terminator(block, &terminator, span)?;
        self.model.blocks[block].terminator = terminator;
        Ok(())
    }

    /// No round may start with the tokens that end the loop.
    fn avoid_terminator(
        &mut self,
        block: BlockId,
        terminator: &[String],
        span: Span,
    ) -> Result<(), SpecFault> {
        let nodes = self.model.blocks[block].nodes.iter().map(|node| node.kind.clone());
        let mut tokens = terminator.iter();
        let mut differences = Vec::new();
        for kind in nodes.filter(|kind| self.model.starts_tokens(kind)).collect::<Vec<_>>() {
            let Some(token) = tokens.next() else { break };
            match kind {
                NodeKind::Literal(text) if text == *token => {}
                NodeKind::Literal(_) => return Ok(()),
                NodeKind::Value(var) => {
                    let whole = match self.model.vars[var].presence {
                        Presence::RestOfLine => {
                            tokens.clone().fold(token.clone(), |a, b| a + " " + b)
                        }
                        _ => token.clone(),
                    };
                    let Some(difference) = self.differs(var, &whole) else { return Ok(()) };
                    differences.push(difference);
                    if self.model.vars[var].format == Format::Length {
                        break;
                    }
                }
                NodeKind::Parts(parts) => {
                    let Some(places) = parts.split(&self.model, token.as_bytes()) else {
                        return Ok(());
                    };
                    for (var, place) in places {
                        let Some(difference) = self.differs(var, &token[place]) else {
                            return Ok(());
                        };
                        differences.push(difference);
                    }
                }
                NodeKind::Either(selector) if differences.is_empty() => {
                    let Format::Selector(branches) = self.model.vars[selector].format.clone()
                    else {
                        break;
                    };
                    return branches
                        .into_iter()
                        .try_for_each(|branch| self.avoid_terminator(branch, terminator, span));
                }
                NodeKind::Loop(inner) if differences.is_empty() => {
                    // After an empty list, the round would start with whatever ends that.
                    if let Expr::Var(length) = self.model.blocks[inner].count
                        && self.model.vars[length].format == Format::Rounds(inner)
                    {
                        self.require(Expr::Var(length).at_least(1), block, span)?;
                    }
                    return self.avoid_terminator(inner, terminator, span);
                }
                _ => break,
            }
        }
        if differences.is_empty() {
            return Err(span.fault(
                "the rounds above start with these tokens too, so nothing shows where they stop",
            ));
        }
        self.require(Cond::Any(differences), block, span)
    }

    /// That the variable is not written as `text`. `None` if it never is.
    fn differs(&self, var: VarId, text: &str) -> Option<Cond> {
        let value = match &self.model.vars[var].format {
            Format::Integer => text.parse().ok()?,
            Format::Word(words) => words.iter().position(|word| word == text)? as i128,
            Format::Real(decimals) if self.model.vars[var].presence == Presence::Part => {
                number(text.as_bytes(), *decimals)?
            }
            Format::Length => {
                let letters = Expr::Text(Place::of(var + 1));
                return Some(Cond::Same(
                    letters,
                    Operand::Quoted(text.to_owned()).into_expr(),
                    false,
                ));
            }
            _ => return None,
        };
        Some(Cond::Unequal(Expr::Var(var), Expr::Const(value)))
    }
}
