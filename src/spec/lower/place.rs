//! Finds the point of the input at which a formula can first be worked out.

use super::{Hint, Lowering};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr, Formula, Place};
use crate::spec::limits;
use crate::spec::model::{Action, ActionKind, BlockId, Fold, Total, TotalId, VarId};
use crate::spec::solve::Linear;

/// A node, and the finished loops that an action there has to run over.
#[derive(Clone)]
pub(super) struct Spot {
    pub block: BlockId,
    pub node: usize,
    pub over: Vec<BlockId>,
}

impl Spot {
    pub fn at(block: BlockId, node: usize) -> Self {
        Self { block, node, over: Vec::new() }
    }
}

impl Lowering<'_> {
    /// Right after the variable has got its value.
    pub(super) fn after(&self, var: VarId) -> Spot {
        Spot::at(self.model.vars[var].block, self.model.vars[var].node)
    }

    /// The arrays and strings, already over in `block`, whose every element `formula` speaks of.
    pub(super) fn finished_loops(&self, formula: &impl Formula, block: BlockId) -> Vec<BlockId> {
        let model = &self.model;
        let mut loops = Vec::new();
        formula.visit(&mut |expr| {
            let each = match expr {
                Expr::Var(var) => model.vars[*var].block,
                Expr::Text(Place { var, steps }) if steps.is_empty() => {
                    model.blocks[model.vars[*var].block].parent
                }
                Expr::Index(each) => *each,
                _ => return,
            };
            if !model.encloses(each, block) {
                loops.push(each);
            }
        });
        loops.sort_unstable();
        loops.dedup();
        loops
    }

    /// `inner` and the loops around it that are over in `block`, outermost first.
    pub(super) fn finished_path(&self, inner: BlockId, block: BlockId) -> Vec<BlockId> {
        let mut path: Vec<_> =
            self.model.ancestry(inner).take_while(|&b| !self.model.encloses(b, block)).collect();
        path.reverse();
        path
    }

    pub(super) fn outermost_finished(&self, inner: BlockId, block: BlockId) -> BlockId {
        self.finished_path(inner, block).first().copied().unwrap_or(inner)
    }

    /// Places a formula that is written in `block`. Its arrays go element by element, led by the last.
    pub(super) fn find_spot<F: Formula>(&self, formula: F, block: BlockId) -> (F, Spot) {
        let model = &self.model;
        let loops = self.finished_loops(&formula, block);
        let Some(&leader) = loops.last() else {
            let node = model.ready_at(&formula, block);
            return (formula, Spot::at(block, node));
        };
        let path = self.finished_path(leader, block);
        let follows = |other: BlockId| loops.contains(&other) && !path.contains(&other);
        let in_step = |var, other| Place { var, steps: vec![(other, Expr::Index(path[0]))] };
        let formula = formula.rewrite(&|expr| match expr {
            Expr::Index(other) if follows(*other) => Some(Expr::Index(path[0])),
            Expr::Var(var) if follows(model.vars[*var].block) => {
                Some(Expr::At(in_step(*var, model.vars[*var].block)))
            }
            Expr::Text(Place { var, steps }) if steps.is_empty() => {
                let array = model.blocks[model.vars[*var].block].parent;
                follows(array).then(|| Expr::Text(in_step(*var, array)))
            }
            _ => None,
        });
        let node = model.ready_at(&formula, block);
        let first = &model.blocks[path[0]];
        // Another element of the same array, or its total, may lie ahead.
        let looks_across = formula.has(|expr| match expr {
            Expr::At(place) | Expr::Text(place) => {
                let stepped = |step: &(BlockId, Expr)| {
                    path.contains(&step.0) && step.1 != Expr::Index(step.0)
                };
                place.steps.iter().any(stepped)
            }
            Expr::Total(total) => path.contains(&model.totals[*total].scope),
            _ => false,
        });
        let spot = if first.parent == block && first.node == node && !looks_across {
            Spot::at(leader, model.ready_at(&formula, leader))
        } else {
            Spot { block, node, over: path }
        };
        (formula, spot)
    }

    pub(super) fn attach(
        &mut self,
        spot: Spot,
        kind: ActionKind,
        clause: Span,
    ) -> Result<(), SpecFault> {
        self.spend(1, clause)?;
        let actions = &mut self.model.blocks[spot.block].nodes[spot.node].actions;
        // Checks come first, so that a value is known to be in range before anything counts it.
        let is_check = |kind: &ActionKind| {
            matches!(kind, ActionKind::Check(_) | ActionKind::Forget(_) | ActionKind::Member { .. })
        };
        let at = if is_check(&kind) {
            actions.partition_point(|action| is_check(&action.kind))
        } else {
            actions.len()
        };
        actions.insert(at, Action { kind, over: spot.over, clause });
        Ok(())
    }

    pub(super) fn spend(&mut self, comparisons: usize, clause: Span) -> Result<(), SpecFault> {
        self.comparisons += comparisons;
        if self.comparisons > limits::COMPARISONS {
            return Err(clause
                .fault(format!("a spec may make {} comparisons at most", limits::COMPARISONS)));
        }
        Ok(())
    }

    /// Makes every input meet `cond`, which is written in `block`.
    pub(super) fn require(
        &mut self,
        cond: Cond,
        block: BlockId,
        clause: Span,
    ) -> Result<(), SpecFault> {
        for cond in cond.conjuncts() {
            let (cond, spot) = self.find_spot(cond, block);
            self.hint_elements(&cond, &spot, clause);
            self.hint_extreme(&cond, &spot, clause)?;
            self.attach(spot, ActionKind::Check(cond), clause)?;
        }
        Ok(())
    }

    pub(super) fn hint(&mut self, cond: Cond, block: BlockId, clause: Span) {
        self.hints.push(Hint { cond, block, clause, restates: None });
    }

    pub(super) fn new_total(&mut self, fold: Fold, scope: BlockId, span: Span) -> TotalId {
        self.model.totals.push(Total { fold, span, scope });
        self.model.blocks[scope].totals.push(self.model.totals.len() - 1);
        self.model.totals.len() - 1
    }

    /// A later value that is at least each element of an array is at least the greatest one.
    fn hint_extreme(&mut self, cond: &Cond, spot: &Spot, clause: Span) -> Result<(), SpecFault> {
        let (Cond::AtMost(left, right), &[array]) = (cond, &spot.over[..]) else { return Ok(()) };
        let excess = Linear::difference(left, right);
        let inside: Vec<_> = excess
            .terms
            .iter()
            .filter(|(atom, _)| atom.has(|e| self.model.reads_inside(e, array)))
            .collect();
        let [&(Expr::Var(var), factor)] = inside[..] else { return Ok(()) };
        let total = self.new_total(if factor > 0 { Fold::Max } else { Fold::Min }, array, clause);
        self.hints.push(Hint {
            cond: cond.replace(&Expr::Var(var), &Expr::Total(total)),
            block: spot.block,
            clause,
            restates: Some(cond.clone()),
        });
        self.attach(
            Spot::at(array, self.model.vars[var].node),
            ActionKind::Add(total, Expr::Var(var)),
            clause,
        )
    }

    /// A clause such as `a[i] <= a[i-1] + 1` or `a[1] == 0` is checked once the array is whole.
    /// This restates it for the moment at which each element that it names is drawn.
    fn hint_elements(&mut self, cond: &Cond, spot: &Spot, clause: Span) {
        let mut elements: Vec<Expr> = Vec::new();
        cond.visit(&mut |expr| {
            if matches!(expr, Expr::At(_) | Expr::Var(_))
                && !elements.contains(expr)
                && elements.len() < 8
            {
                elements.push(expr.clone());
            }
        });
        for element in &elements {
            let (var, steps) = match element {
                Expr::At(place) => (place.var, &place.steps[..]),
                Expr::Var(var) => (*var, &[][..]),
                _ => continue,
            };
            let array = self.model.vars[var].block;
            let path = self.finished_path(array, spot.block);
            let is_last = path.first().is_some_and(|&first| {
                (self.model.blocks[first].parent, self.model.blocks[first].node)
                    == (spot.block, spot.node)
            });
            let runs_elsewhere = spot.over.iter().any(|block| !path.contains(block));
            let is_total = |expr: &Expr| {
                matches!(expr, Expr::Total(_)) && self.model.reads_inside(expr, path[0])
            };
            if !is_last
                || runs_elsewhere
                || cond.has(is_total)
                || cond.has(|expr| matches!(expr, Expr::Text(_)))
            {
                continue;
            }
            let placeholder = Expr::Quoted(Vec::new());
            let mut restated = Some(cond.replace(element, &placeholder));
            for (block, round) in steps {
                restated = restated.and_then(|cond| self.when_drawn(cond, *block, round, spot));
            }
            if let Some(restated) = restated {
                self.hint(restated.replace(&placeholder, &Expr::Var(var)), array, clause);
            }
        }
    }

    /// `cond`, for the moment at which `block` is in the round that `round` names.
    fn when_drawn(&self, cond: Cond, block: BlockId, round: &Expr, spot: &Spot) -> Option<Cond> {
        let (index, model) = (Expr::Index(block), &self.model);
        if model.encloses(block, spot.block) {
            return None;
        }
        if !spot.over.contains(&block) {
            let known = model.precedes(round, block);
            return known.then(|| Cond::Any(vec![Cond::Unequal(index, round.clone()), cond]));
        }
        let ahead = Linear::difference(round, &index).as_constant().filter(|&ahead| ahead >= 0)?;
        if ahead == 0 {
            return Some(cond);
        }
        let earlier = index.clone().minus(ahead);
        let shifted = cond.replace(&index, &earlier).rewrite(&|expr| match expr {
            Expr::Var(var) if model.vars[*var].block == block => {
                Some(Expr::At(Place { var: *var, steps: vec![(block, earlier.clone())] }))
            }
            _ => None,
        });
        // Before that round, a comparison with the missing element is skipped anyway.
        let skips_itself =
            matches!(shifted, Cond::AtMost(..) | Cond::Equal(..) | Cond::Unequal(..))
                && shifted.has(|expr| {
                    let Expr::At(place) = expr else { return false };
                    place.step(block).is_some_and(|step| Linear::of(step) == Linear::of(&earlier))
                });
        Some(if skips_itself {
            shifted
        } else {
            Cond::Any(vec![index.at_most(ahead - 1), shifted])
        })
    }
}
