//! Limits that are valid, and likely not what was meant.

use super::Lowering;
use super::expression::Operand;
use crate::spec::error::{Span, SpecFault, SpecText};
use crate::spec::expr::Expr;
use crate::spec::model::Format;
use crate::spec::syntax::{Statement, Term, TermKind};

/// Numbers such as the `105` that a paste makes of `10⁵`.
pub(crate) fn lost_superscripts(statements: &[Statement], source: &SpecText) -> Vec<SpecFault> {
    let is_limit = |term: &&Term| matches!(&term.kind, TermKind::Chain(_, relations) if !relations.iter().all(|it| it.is_equality()));
    let warning = |term: &Term| {
        let TermKind::Number { units, decimals: 0 } = term.kind else { return None };
        let written = source.quote(term.span);
        let (base, exponent) = match written.parse::<u32>().ok()? {
            103..=109 | 1010..=1018 => written.split_at(2),
            230..=232 | 260 | 262..=264 => written.split_at(1),
            _ => return None,
        };
        Some(term.span.fault(format!(
            "`{written}` looks like a pasted `{base}^{exponent}` that lost its superscript; \
             write that, or `{base}_{exponent}` if {units} is meant"
        )))
    };
    let mut warnings = Vec::new();
    for statement in statements {
        let limits = statement.clauses.iter().flat_map(Term::descendants).filter(is_limit);
        warnings.extend(limits.flat_map(Term::descendants).filter_map(warning));
        warnings.extend(lost_superscripts(&statement.body, source));
    }
    warnings
}

impl Lowering<'_> {
    /// Notes a whole number that is set against a real, as in `0.0 <= p <= 1.0`.
    pub(super) fn note_real_limit(&mut self, value: &Operand, limit: &Operand, span: Span) {
        let (
            &Operand::Number(Expr::Var(var), 0),
            &Operand::Number(Expr::Const(units), decimals @ 1..),
        ) = (value, limit)
        else {
            return;
        };
        // `2.5 * 10^5` is whole, and meant to be.
        let is_real =
            units % 10_i128.pow(decimals) != 0 || units.abs() / 10_i128.pow(decimals) <= 1000;
        let var = &self.model.vars[var];
        if is_real && var.format == Format::Integer {
            let name = &var.name;
            self.real_limits.push(span.fault(format!(
                "`{name}` is a whole number, but its limit is a real; add `decimals({name}, {decimals})`, or write a whole limit"
            )));
        }
    }
}
