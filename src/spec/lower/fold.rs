//! `sum`, `count`, `min`, `max` and `gcd` of many values.

use super::cells::refuse_mirror;
use super::expression::{Operand, Value};
use super::place::Spot;
use super::{Lowering, Site};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr, Formula, Place};
use crate::spec::model::{ActionKind, BlockId, BlockKind, Fold, NodeKind};
use crate::spec::solve::{Linear, may_be_missing};
use crate::spec::syntax::{Relation, Term, TermKind};

/// What goes into a total.
struct Terms {
    /// The loop that it runs over.
    scope: BlockId,
    /// Each with the block that it is written in.
    terms: Vec<(BlockId, Expr)>,
    decimals: u32,
}

/// Whether a term speaks of many values together.
pub(super) fn is_fold(term: &Term) -> bool {
    matches!(&term.kind, TermKind::Call(name, arguments)
        if name == "count" || (arguments.len() == 1 && ["sum", "min", "max", "gcd"].contains(&&**name)))
}

fn is_condition(term: &Term) -> bool {
    use TermKind::*;
    matches!(
        term.kind,
        Chain(..) | InSet(..) | InAlphabet(..) | All(_) | Any(_) | Not(_) | Call(..)
    )
}

impl Lowering<'_> {
    /// Over an array, or over the rounds of the site's `repeat` or of an earlier one.
    pub(super) fn fold(
        &mut self,
        site: &Site,
        function: &str,
        arguments: &[Term],
        span: Span,
    ) -> Result<Value, SpecFault> {
        let subject = &arguments[0];
        let is_lone_count = function == "count" && arguments.len() == 1;
        let counts_condition = is_lone_count && is_condition(subject);
        let Terms { scope, terms, decimals } = match is_lone_count && !counts_condition {
            true => self.counted_lines(site, subject, span)?,
            false => self.folded_values(site, function, arguments, span)?,
        };
        let fold = match function {
            "min" => Fold::Min,
            "max" => Fold::Max,
            "gcd" => Fold::Gcd,
            _ => Fold::Sum,
        };
        let total = self.new_total(fold, scope, span);
        for (block, term) in terms {
            refuse_mirror(&term, span)?;
            let (term, spot) = self.find_spot(term, block);
            let (term, spot) =
                self.while_drawn(&term, &spot).filter(|_| counts_condition).unwrap_or((term, spot));
            if !self.model.encloses(scope, spot.block) {
                return Err(span
                    .fault("this must be known element by element; it cannot use a later value, so look back, as `a[i-1]` does"));
            }
            self.attach(spot, ActionKind::Add(total, term), span)?;
        }
        Ok(Value::Number(Expr::Total(total), decimals))
    }

    fn own_repeat(&self, site: &Site) -> Option<BlockId> {
        site.header_of.filter(|&block| self.model.blocks[block].kind == BlockKind::Repeat)
    }

    /// Of `count(2)`.
    fn counted_lines(&self, site: &Site, literal: &Term, span: Span) -> Result<Terms, SpecFault> {
        let lines =
            |scope| Terms { scope, terms: self.lines_starting(scope, literal), decimals: 0 };
        let message = "`count(2)` stands on a `repeat`, and counts the lines of its `either` that \
                       start with 2; count values as in `count(a > 0)`";
        self.own_repeat(site)
            .map(lines)
            .filter(|it| !it.terms.is_empty())
            .ok_or_else(|| span.fault(message))
    }

    fn folded_values(
        &mut self,
        site: &Site,
        function: &str,
        arguments: &[Term],
        span: Span,
    ) -> Result<Terms, SpecFault> {
        let (subject, repeat) = (&arguments[0], self.own_repeat(site));
        let is_inner = subject.names(&|_| false).iter().any(|name| site.find(name).is_none());
        let own = repeat.filter(|&repeat| !self.sites_for(repeat, subject).is_empty());
        let rounds =
            own.or_else(|| self.earlier_repeat(site, subject)).or(repeat).filter(|_| is_inner);
        let sites =
            rounds.map(|repeat| self.sites_for(repeat, subject)).filter(|sites| !sites.is_empty());
        let (mut terms, mut decimals) = (Vec::new(), Vec::new());
        for site in sites.unwrap_or_else(|| vec![site.clone()]) {
            let (term, own_decimals) = match (function, arguments) {
                ("count", [_]) => (self.meets(&site, subject)?, 0),
                ("count", [_, wanted]) => (self.matches(&site, subject, wanted)?, 0),
                ("gcd", _) => (self.integer(&site, subject)?, 0),
                _ => self.number(&site, subject)?,
            };
            terms.push((site.block, term));
            decimals.push(own_decimals);
        }
        let inner = self.finished_loops(&terms[0].1, terms[0].0).pop();
        let Some(scope) = rounds.or(inner.map(|it| self.outermost_finished(it, site.block))) else {
            let advice = "to run over rounds, put the clause on the `repeat` line";
            return Err(span.fault(format!("`{function}` runs over an array; {advice}")));
        };
        if decimals.iter().any(|&other| other != decimals[0]) {
            return Err(span.fault("these values must all have the same number of decimals"));
        }
        Ok(Terms { scope, terms, decimals: decimals[0] })
    }

    /// The latest `repeat` that is over at `site`, and declares what `subject` names.
    fn earlier_repeat(&self, site: &Site, subject: &Term) -> Option<BlockId> {
        let model = &self.model;
        (0..model.blocks.len()).rfind(|&id| {
            let block = &model.blocks[id];
            let mut open = model.ancestry(site.header_of.unwrap_or(site.block));
            block.kind == BlockKind::Repeat
                && block.span < subject.span
                && model.encloses(block.parent, site.block)
                && open.all(|open| open > id || model.encloses(open, block.parent))
                && !model.encloses(id, site.block)
                && !self.sites_for(id, subject).is_empty()
        })
    }

    /// 1 where the condition holds and is not skipped. The `All` tells it from `count(a, 0)`, whose
    /// seeds were fixed without what the solver and the sampler now do for a condition.
    fn meets(&mut self, site: &Site, condition: &Term) -> Result<Expr, SpecFault> {
        let site = self.with_implied_indices(site, condition);
        let cond = self.condition(&site, condition)?;
        let exists = may_be_missing(&cond).then(|| cond.clone().negated().fails());
        Ok(Expr::Flag(Box::new(Cond::All(cond.conjuncts().into_iter().chain(exists).collect()))))
    }

    /// A count of neighbours, such as `a[i] < a[i+1]`, restated for when the last of them is drawn.
    fn while_drawn(&self, term: &Expr, spot: &Spot) -> Option<(Expr, Spot)> {
        let (Expr::Flag(cond), &[array]) = (term, &spot.over[..]) else { return None };
        let (model, index) = (&self.model, Expr::Index(array));
        let offset = |expr: &Expr| match expr {
            Expr::Var(var) if model.vars[*var].block == array => Some((*var, 0)),
            Expr::At(Place { var, steps })
                if let [(stepped, round)] = &steps[..]
                    && (*stepped, model.vars[*var].block) == (array, array) =>
            {
                Some((*var, Linear::difference(round, &index).as_constant()?))
            }
            _ => None,
        };
        let mut offsets = Vec::new();
        term.visit(&mut |expr| offsets.extend(offset(expr).map(|(_, offset)| offset)));
        let (least, ahead) = (*offsets.iter().min()?, *offsets.iter().max()?);
        let rest =
            term.rewrite(&|expr| (offset(expr).is_some() || *expr == index).then(|| 0.into()));
        // A shift moves the ends, where only a condition that needs every element never counts.
        let needs_all =
            || !cond.clone().conjuncts().iter().any(|part| matches!(part, Cond::Any(_)));
        let can_shift = ahead == 0 || (ahead > 0 && least <= 0 && needs_all());
        if !can_shift || model.blocks[array].parent != spot.block || !model.precedes(&rest, array) {
            return None;
        }
        let term = term.rewrite(&|expr| match offset(expr) {
            Some((var, offset)) if offset == ahead => Some(Expr::Var(var)),
            Some((var, offset)) => Some(Expr::At(Place {
                var,
                steps: vec![(array, index.clone().minus(ahead - offset))],
            })),
            None => (*expr == index).then(|| index.clone().minus(ahead)),
        });
        let node = model.ready_at(&term, array);
        Some((term, Spot::at(array, node)))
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
