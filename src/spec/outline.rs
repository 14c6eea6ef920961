//! The steps by which a program reads a spec's input, for the starter programs of `init`.

use super::Spec;
use super::expr::Expr;
use super::model::{BlockId, BlockKind, Format, Model, NodeKind, ROOT, VarId};
use super::syntax::Operator;
use crate::starter::{Step, Token};

impl Spec {
    /// None if reading takes more than these steps can say.
    pub(crate) fn outline(&self) -> Option<Vec<Step>> {
        steps(self.model(), ROOT, 0)
    }
}

fn steps(model: &Model, block: BlockId, first_node: usize) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for node in &model.blocks[block].nodes[first_node..] {
        steps.push(match node.kind {
            NodeKind::Begin | NodeKind::EndLine => continue,
            NodeKind::Literal(_) => return None,
            NodeKind::Value(var) => {
                Step::One { name: model.vars[var].name.clone(), token: token(model, var)? }
            }
            NodeKind::Loop(inner) if model.blocks[inner].kind == BlockKind::Text => continue,
            NodeKind::Loop(inner) => looped(model, inner)?,
            NodeKind::Either(selector) => either(model, selector)?,
        });
    }
    Some(steps)
}

fn looped(model: &Model, block: BlockId) -> Option<Step> {
    let count = arithmetic(model, &model.blocks[block].count)?;
    if model.blocks[block].kind == BlockKind::Repeat {
        return Some(Step::Repeat { count, body: steps(model, block, 0)? });
    }
    let var = model.vars_in(block).next()?;
    Some(Step::Many { name: model.vars[var].name.clone(), token: token(model, var)?, count })
}

fn either(model: &Model, selector: VarId) -> Option<Step> {
    let Format::Selector(branches) = &model.vars[selector].format else { return None };
    let keyed = |&branch: &BlockId| match &model.blocks[branch].nodes.get(1)?.kind {
        NodeKind::Literal(key) => Some((key.clone(), steps(model, branch, 2)?)),
        _ => None,
    };
    branches.iter().map(keyed).collect::<Option<_>>().map(Step::Either)
}

fn token(model: &Model, var: VarId) -> Option<Token> {
    match model.vars[var].format {
        Format::Integer => {
            let range = model.range(var);
            let fits = i64::try_from(range.low).is_ok() && i64::try_from(range.high).is_ok();
            Some(if fits { Token::Integer } else { Token::Text })
        }
        Format::Real(_) => Some(Token::Real),
        Format::Word(_) | Format::Length => Some(Token::Text),
        Format::Char | Format::Rounds(_) | Format::Selector(_) => None,
    }
}

/// As every starter's language writes it.
fn arithmetic(model: &Model, expr: &Expr) -> Option<String> {
    match expr {
        Expr::Const(value) => Some(value.to_string()),
        Expr::Var(var) if model.vars[*var].format == Format::Integer => {
            Some(model.vars[*var].name.clone())
        }
        Expr::Binary(operator, left, right) => {
            let sign = match operator {
                Operator::Add => '+',
                Operator::Subtract => '-',
                Operator::Multiply => '*',
                _ => return None,
            };
            let operand = |expr: &Expr| {
                let text = arithmetic(model, expr)?;
                Some(if let Expr::Binary(..) = expr { format!("({text})") } else { text })
            };
            Some(format!("{} {sign} {}", operand(left)?, operand(right)?))
        }
        _ => None,
    }
}
