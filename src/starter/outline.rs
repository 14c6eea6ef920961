//! The steps by which a program reads a spec's input, for the starter programs of `init`.

use crate::spec::Spec;
use crate::spec::anatomy::{
    BlockId, BlockKind, Expr, Format, Model, NodeKind, Operator, Parts, Presence, ROOT, VarId,
};

#[derive(Clone, Copy)]
pub(super) enum TokenKind {
    Integer,
    Real,
    Text,
}

/// One step of reading an input.
pub(super) enum ReadStep {
    One {
        name: String,
        token: TokenKind,
    },
    Many {
        name: String,
        token: TokenKind,
        count: String,
    },
    Repeat {
        count: String,
        body: Vec<ReadStep>,
    },
    /// For each first token, what follows it.
    Either(Vec<(String, Vec<ReadStep>)>),
}

/// None if reading takes more than these steps can say.
pub(super) fn outline(spec: &Spec) -> Option<Vec<ReadStep>> {
    steps(spec, ROOT, 0)
}

fn steps(spec: &Spec, block: BlockId, first_node: usize) -> Option<Vec<ReadStep>> {
    let model = spec.model();
    let mut steps = Vec::new();
    for node in &model.blocks[block].nodes[first_node..] {
        steps.push(match node.kind {
            NodeKind::Begin | NodeKind::EndLine | NodeKind::Silent => continue,
            NodeKind::Value(var)
                if matches!(model.vars[var].presence, Presence::Part | Presence::Hidden) =>
            {
                continue;
            }
            NodeKind::Loop(inner) if model.blocks[inner].is_hidden => continue,
            NodeKind::Parts(ref parts) => {
                ReadStep::One { name: name_of(model, parts)?, token: TokenKind::Text }
            }
            NodeKind::Literal(_) => return None,
            NodeKind::Value(var) => {
                ReadStep::One { name: model.vars[var].name.clone(), token: token(spec, var)? }
            }
            NodeKind::Loop(inner) if model.blocks[inner].kind == BlockKind::Text => continue,
            NodeKind::Loop(inner) => looped(spec, inner)?,
            NodeKind::Either(selector) => either(spec, selector)?,
        });
    }
    Some(steps)
}

fn looped(spec: &Spec, block: BlockId) -> Option<ReadStep> {
    let model = spec.model();
    let count = arithmetic(model, &model.blocks[block].count)?;
    if model.blocks[block].kind == BlockKind::Repeat {
        return Some(ReadStep::Repeat { count, body: steps(spec, block, 0)? });
    }
    if let NodeKind::Parts(parts) = &model.blocks[block].nodes.get(1)?.kind {
        return Some(ReadStep::Many {
            name: name_of(model, parts)?,
            token: TokenKind::Text,
            count,
        });
    }
    let var = model.vars_in(block).next()?;
    Some(ReadStep::Many { name: model.vars[var].name.clone(), token: token(spec, var)?, count })
}

/// A token with parts is read whole: `hh:mm` as `hh_mm`.
fn name_of(model: &Model, token: &Parts) -> Option<String> {
    let names = token.parts.iter().filter_map(|part| Some(&*model.vars[part.var()?].name));
    let name = Vec::from_iter(names.filter(|name| !name.is_empty())).join("_");
    (!name.is_empty()).then_some(name)
}

fn either(spec: &Spec, selector: VarId) -> Option<ReadStep> {
    let model = spec.model();
    let Format::Selector(branches) = &model.vars[selector].format else { return None };
    let keyed = |&branch: &BlockId| match &model.blocks[branch].nodes.get(1)?.kind {
        NodeKind::Literal(key) => Some((key.clone(), steps(spec, branch, 2)?)),
        _ => None,
    };
    branches.iter().map(keyed).collect::<Option<_>>().map(ReadStep::Either)
}

fn token(spec: &Spec, var: VarId) -> Option<TokenKind> {
    match spec.model().vars[var].format {
        _ if spec.model().vars[var].presence == Presence::RestOfLine => None,
        Format::Integer => {
            let range = spec.analysis().range(var);
            let fits = i64::try_from(range.low).is_ok() && i64::try_from(range.high).is_ok();
            Some(if fits { TokenKind::Integer } else { TokenKind::Text })
        }
        Format::Real(_) => Some(TokenKind::Real),
        Format::Word(_) | Format::Length => Some(TokenKind::Text),
        Format::Char | Format::Rounds(_) | Format::Selector(_) => None,
    }
}

/// As every starter's language writes it.
fn arithmetic(model: &Model, expr: &Expr) -> Option<String> {
    match expr {
        Expr::Const(value) => Some(value.to_string()),
        Expr::Var(var)
            if model.vars[*var].format == Format::Integer
                && model.vars[*var].presence == Presence::Token =>
        {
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

#[cfg(test)]
mod tests {
    use crate::spec::tests::spec;
    use crate::starter::{Language, READING_HINT, Starter};

    fn source(text: &str) -> String {
        Starter::Solution.source(Language::Cpp, Some(&spec(text)))
    }

    #[test]
    fn a_starter_reads_only_what_is_written_and_each_token_whole() {
        let written = source(
            "n | 1 <= n <= 9 / hidden p[n] | permutation(p) / hidden set S / \
             x[n] | 1 <= x <= 1e99 / h:m | 0 <= h, m < 60; len(S) == 0 / \
             c[k in 1..n] | c == sum(p[i] for i in 1..k)",
        );
        let plain = source(
            "n | 1 <= n <= 9 / x[n] | x in [1]; len(x) == 1 / h_m | h_m in [1]; len(h_m) == 1 / \
             c[k in 1..n] | c == 1",
        );
        assert!(written == plain && !plain.contains(READING_HINT), "{written}");
    }

    #[test]
    fn a_name_that_the_language_has_is_changed() {
        let spec = spec("from to | 1 <= from, to <= 9 / next[from*(to+1)] | next == 1");
        let python = Starter::Solution.source(Language::Python, Some(&spec));
        let lines = [
            "from_ = int(next(tokens))",
            "to = int(next(tokens))",
            "next_ = [int(next(tokens)) for _ in range(from_ * (to + 1))]",
        ];
        assert!(python.contains(&lines.join("\n    ")), "{python}");
        assert!(crate::starter::is_untouched(&python));
    }

    #[test]
    fn what_takes_more_than_tokens_is_left_to_the_user() {
        let specs = [
            "s | s in [a ]; len(s) <= 9",
            "a[hidden k] | k <= 9; a == 1",
            "n/m | 1 <= n, m <= 9 / a[n] | a == 1",
        ];
        specs.iter().for_each(|text| assert!(source(text).contains(READING_HINT), "{text}"));
    }
}
