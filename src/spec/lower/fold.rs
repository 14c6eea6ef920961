//! `sum`, `count`, `min` and `max` of many values.

use super::expression::{Operand, Value};
use super::{Lowering, Site};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::Expr;
use crate::spec::model::{ActionKind, BlockId, BlockKind, Fold, NodeKind};
use crate::spec::syntax::{Relation, Term, TermKind};

/// Whether a term speaks of many values together.
pub(super) fn is_fold(term: &Term) -> bool {
    matches!(&term.kind, TermKind::Call(name, arguments)
        if name == "count" || (arguments.len() == 1 && ["sum", "min", "max"].contains(&&**name)))
}

impl Lowering<'_> {
    /// Over an array, or over the rounds of the site's `repeat`.
    pub(super) fn fold(
        &mut self,
        site: &Site,
        function: &str,
        arguments: &[Term],
        span: Span,
    ) -> Result<Value, SpecFault> {
        let subject = &arguments[0];
        let repeat =
            site.header_of.filter(|&block| self.model.blocks[block].kind == BlockKind::Repeat);
        let is_inner = subject.names(&|_| false).iter().any(|name| site.find(name).is_none());
        let mut terms: Vec<(BlockId, Expr)> = Vec::new();
        let mut decimals = Vec::new();
        let scope = if let ("count", [literal]) = (function, arguments) {
            terms = repeat.map(|repeat| self.lines_starting(repeat, literal)).unwrap_or_default();
            let message = "`count(2)` stands on a `repeat`, and counts the lines of its `either` that start with 2";
            repeat.filter(|_| !terms.is_empty()).ok_or_else(|| span.fault(message))?
        } else {
            let rounds = repeat.filter(|_| is_inner);
            let sites = rounds
                .map(|repeat| self.sites_for(repeat, subject))
                .filter(|sites| !sites.is_empty());
            for site in sites.unwrap_or_else(|| vec![site.clone()]) {
                let (term, own_decimals) = match arguments {
                    [_, wanted] if function == "count" => {
                        (self.matches(&site, subject, wanted)?, 0)
                    }
                    _ => self.number(&site, subject)?,
                };
                terms.push((site.block, term));
                decimals.push(own_decimals);
            }
            let array = self
                .finished_loops(&terms[0].1, terms[0].0)
                .last()
                .map(|&b| self.outermost_finished(b, site.block));
            let message = format!(
                "`{function}` runs over an array; to run over rounds, put the clause on the `repeat` line"
            );
            rounds.or(array).ok_or_else(|| span.fault(message))?
        };
        if decimals.iter().any(|&other| other != decimals[0]) {
            return Err(span.fault("these values must all have the same number of decimals"));
        }
        let fold = match function {
            "min" => Fold::Min,
            "max" => Fold::Max,
            _ => Fold::Sum,
        };
        let total = self.new_total(fold, scope, span);
        for (block, term) in terms {
            let (term, spot) = self.find_spot(term, block);
            if !self.model.encloses(scope, spot.block) {
                return Err(span
                    .fault("this must be known element by element; it cannot use a later value"));
            }
            self.attach(spot, ActionKind::Add(total, term), span)?;
        }
        Ok(Value::Number(Expr::Total(total), decimals.first().copied().unwrap_or(0)))
    }

    /// 1 for each character or element of `subject` that equals `wanted`.
    fn matches(&mut self, site: &Site, subject: &Term, wanted: &Term) -> Result<Expr, SpecFault> {
        let right = self.operand(site, wanted)?;
        let whole = matches!(&right, Operand::Text(_))
            || matches!(&right, Operand::Quoted(word) if word.len() > 1);
        let left = if whole { self.operand(site, subject)? } else { self.letters(site, subject)? };
        Ok(Expr::Flag(Box::new(self.compare(left, Relation::Equal, right, wanted.span)?)))
    }

    /// For each branch inside `repeat` that starts with `literal`, whether it is taken.
    fn lines_starting(&self, repeat: BlockId, literal: &Term) -> Vec<(BlockId, Expr)> {
        let text = match &literal.kind {
            TermKind::Quoted(text) => text.clone(),
            TermKind::Number { units, decimals: 0 } => units.to_string(),
            _ => return Vec::new(),
        };
        let branches = self.model.blocks.iter().filter(|block| {
            let starts_so =
                block.nodes.get(1).is_some_and(|node| node.kind == NodeKind::Literal(text.clone()));
            block.kind == BlockKind::Branch
                && self.model.encloses(repeat, block.parent)
                && starts_so
        });
        branches.map(|branch| (branch.parent, branch.count.clone())).collect()
    }
}
