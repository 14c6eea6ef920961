//! What computed items are made of: `sum(f[i] * g[k-i] for i in 0..n)`, the rows of an earlier
//! `repeat`, and elements at computed indices.

use super::expression::Value;
use super::place::Spot;
use super::{Lowering, Meaning, Site, Symbol};
use crate::spec::error::SpecFault;
use crate::spec::expr::{Cond, Expr, Formula, Place};
use crate::spec::model::{ActionKind, BlockId, BlockKind, Fold, Format, NodeKind};
use crate::spec::steer::Pin;
use crate::spec::syntax::{Extent, Name, Statement, Term, TermKind};

/// The term, the index and its two ends.
fn as_sum(term: &Term) -> Option<&[Term; 4]> {
    term.arguments_of("sum for")?.try_into().ok()
}

fn sums_in(term: &Term) -> Vec<&Term> {
    match as_sum(term) {
        Some(_) => vec![term],
        None => term.children().into_iter().flat_map(sums_in).collect(),
    }
}

/// The sums to work out right before a value of the line, which is the last that their clause
/// names and none that they need; or those that are left for the end of the line.
pub(super) fn sums_before<'t>(line: &'t Statement, value: Option<&Name>) -> Vec<&'t Term> {
    let declared = line.kind.names();
    let target = |clause: &Term, sum: &Term| {
        let (all, needed) = (clause.names(&|_| false), sum.names(&|_| false));
        let last = declared.iter().rfind(|name| all.contains(&&*name.text))?;
        (!needed.contains(&&*last.text)).then_some(last.span)
    };
    let own = |clause: &'t Term| {
        let is_due = move |sum: &&Term| target(clause, sum) == value.map(|name| name.span);
        sums_in(clause).into_iter().filter(is_due)
    };
    line.clauses.iter().flat_map(own).collect()
}

impl Lowering<'_> {
    /// Gives each sum a loop in `block` that writes nothing.
    pub(super) fn lay_out_sums(
        &mut self,
        sums: &[&Term],
        site: &Site,
        block: BlockId,
    ) -> Result<(), SpecFault> {
        for sum in sums {
            let Some([_, index, first, last]) = as_sum(sum) else { continue };
            let index =
                Name { text: index.name().unwrap_or_default().to_owned(), span: index.span };
            let extent = Extent::Indexed { index, first: first.clone(), last: last.clone() };
            let mut site = Site { block, ..site.clone() };
            let (own, _) = self.counted(BlockKind::Repeat, &extent, sum.span, &mut site)?;
            self.model.blocks[own].is_hidden = true;
            self.sums.push(own);
        }
        Ok(())
    }

    /// The value of a term that is about a set, a sum with an index, or an earlier `repeat`.
    pub(super) fn computed(
        &mut self,
        site: &Site,
        term: &Term,
    ) -> Result<Option<Value>, SpecFault> {
        if let Some([each, index, ..]) = as_sum(term) {
            return self.sum_over_index(site, term, each, index).map(Some);
        }
        if let Some(size) = self.size_of_set(site, term) {
            return Ok(Some(Value::Number(Expr::Var(size), 0)));
        }
        let TermKind::Subscript(item, round) = &term.kind else { return Ok(None) };
        let Some((repeat, Meaning::Item { var, array })) = self.in_earlier_repeat(site, item)
        else {
            return Ok(None);
        };
        let round = self.integer(site, round)?.minus(self.model.blocks[repeat].first.clone());
        let own = &self.model.vars[var];
        let text = (own.format == Format::Char).then_some(own.block);
        let place = Place { var, steps: vec![(repeat, round)] };
        Ok(Some(Value::Item(vec![place], array.into_iter().chain(text).collect())))
    }

    /// The nearest `repeat` that is over at `site` and declares the name, which is out of sight.
    fn in_earlier_repeat(&self, site: &Site, name: &Term) -> Option<(BlockId, Meaning)> {
        let text = name.name().filter(|text| site.find(text).is_none())?;
        self.sites.iter().rev().find_map(|line| {
            let repeat = &self.model.blocks[line.block];
            let is_over = repeat.kind == BlockKind::Repeat
                && repeat.span.start < name.span.start
                && self.model.encloses(repeat.parent, site.block)
                && !self.model.encloses(line.block, site.block)
                && site.header_of != Some(line.block);
            Some((line.block, line.find(text).filter(|_| is_over && line.declares_any(&[text]))?))
        })
    }

    /// Whether `term` is such a name, or an element of one. It gives no index to an `i` or a `j`.
    pub(super) fn is_of_earlier_repeat(&self, site: &Site, term: &Term) -> bool {
        match &term.kind {
            TermKind::Subscript(item, _) => self.is_of_earlier_repeat(site, item),
            _ => self.in_earlier_repeat(site, term).is_some(),
        }
    }

    fn sum_over_index(
        &mut self,
        site: &Site,
        sum: &Term,
        each: &Term,
        index: &Term,
    ) -> Result<Value, SpecFault> {
        let laid_out = self.sums.iter().find(|&&block| self.model.blocks[block].span == sum.span);
        let message = "a sum with `for` stands on a line of the spec, and not inside another";
        let block = *laid_out.ok_or_else(|| sum.span.fault(message))?;
        let mut inner = Site { block, ..site.clone() };
        let name = index.name().unwrap_or_default().to_owned();
        inner.symbols.push(Symbol { name, meaning: Meaning::Index(block) });
        let (term, decimals) = self.number(&inner, each)?;
        if !self.finished_loops(&term, block).is_empty() {
            let message =
                "each term is one number; pick the elements of an array by the index after `for`";
            return Err(each.span.fault(message));
        }
        let total = self.new_total(Fold::Sum, block, sum.span);
        let spot = Spot::at(block, 0);
        self.attach(spot, ActionKind::Add(total, term), sum.span)?;
        Ok(Value::Number(Expr::Total(total), decimals))
    }

    /// A sum that is worked out for each element of an array is gone once the array is over.
    pub(super) fn check_sums(&self) -> Result<(), SpecFault> {
        let model = &self.model;
        for (block, _, action) in model.actions() {
            let is_gone = |expr: &Expr| {
                let Expr::Total(total) = expr else { return false };
                let own = model.totals[*total].scope;
                self.sums.contains(&own) && !model.encloses(model.blocks[own].parent, block)
            };
            if matches!(&action.kind, ActionKind::Check(cond) if cond.has(is_gone)) {
                let message = "beside a sum with `for`, name the array without an index, as in `c == sum(...)`";
                return Err(action.clause.fault(message));
            }
        }
        Ok(())
    }

    /// Notes the clauses like `next[p[i]] == p[i+1]`. Without hidden values they stay a matter of
    /// trial, since such a spec's seeds must keep their cases.
    pub(super) fn find_pins(&mut self) {
        let (model, mut pins) = (&self.model, Vec::new());
        for (block, node, action) in model.actions().filter(|_| model.has_hidden_values()) {
            let (ActionKind::Check(Cond::Equal(a, b)), &NodeKind::Loop(array), [] | [_]) =
                (&action.kind, &model.blocks[block].nodes[node].kind, &action.over[..])
            else {
                continue;
            };
            let is_late = |it: &Expr| model.reads_inside(it, array) && *it != Expr::Index(array);
            for (element, value) in [(a, b), (b, a)] {
                if let Expr::At(Place { var, steps }) = element
                    && let [(stepped, round)] = &steps[..]
                    && [*stepped, model.vars[*var].block] == [array; 2]
                    && !(round.has(is_late) || value.has(is_late))
                {
                    let over = action.over.first().copied();
                    pins.push((*var, Pin { over, round: round.clone(), value: value.clone() }));
                }
            }
        }
        pins.into_iter().for_each(|(var, pin)| self.model.vars[var].pins.push(pin));
    }
}
