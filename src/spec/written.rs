//! What is left of a spec without its hidden values: all that can be checked from a text alone.

use super::analysis::{Analysis, Rule, Solved};
use super::error::SpecFault;
use super::expr::{Cond, Expr, Formula};
use super::model::{Action, ActionKind, BlockId, Model, Presence};
use super::sets::Change;

/// It accepts every valid input, and perhaps more. Its hidden values are 0, and their loops empty.
pub(super) struct Written {
    pub model: Model,
    pub analysis: Analysis,
}

/// Which parts of a model depend on hidden values.
struct Unknown<'m> {
    model: &'m Model,
    blocks: Vec<bool>,
    totals: Vec<bool>,
    sets: Vec<bool>,
}

impl Written {
    /// `None` if the spec hides nothing.
    pub fn of(whole: &Model, analysis: &Analysis) -> Result<Option<Self>, SpecFault> {
        if !whole.has_hidden_values() {
            return Ok(None);
        }
        let (unknown, mut model) = (Unknown::of(whole), whole.clone());
        for (id, block) in model.blocks.iter_mut().enumerate() {
            if unknown.blocks[id] && !block.is_hidden {
                return Err(block.span.fault(
                    "the input does not show how many of these there are; \
                     write `a[hidden n]` or `repeat hidden n`",
                ));
            } else if unknown.blocks[id] {
                block.count = 0.into();
            }
            block.graph.take_if(|graph| unknown.reads(&graph.vertices));
            block.arrangements.retain(|it| !unknown.reads(&it.operands()));
            block.nodes.iter_mut().for_each(|node| node.actions.retain(|it| !unknown.bears_on(it)));
        }
        let mut vars = Vec::new();
        for (id, (var, solved)) in whole.vars.iter().zip(&analysis.vars).enumerate() {
            if unknown.is(&Expr::Var(id)) {
                model.vars[id].size_of = None;
                vars.push(Solved::unknown(var.span));
                continue;
            }
            let known = |rules: &[Rule]| {
                Vec::from_iter(rules.iter().filter(|it| !it.has(|e| unknown.is(e))).cloned())
            };
            let (steady, varying) = (known(&solved.steady), known(&solved.varying));
            vars.push(Solved { steady, varying, exact: false, ..solved.clone() });
            // Its limits may have come from clauses that are now gone.
            if whole.actions_of(id).iter().any(|action| unknown.bears_on(action)) {
                let limits = Cond::Within(Expr::Var(id), solved.domain.ranges().to_vec());
                let (kind, over) = (ActionKind::Check(limits), Vec::new());
                let actions = &mut model.blocks[var.block].nodes[var.node].actions;
                actions.push(Action { kind, over, clause: solved.blame });
            }
        }
        Ok(Some(Self { model, analysis: Analysis { vars, totals: analysis.totals.clone() } }))
    }
}

impl<'m> Unknown<'m> {
    fn of(model: &'m Model) -> Self {
        let mut unknown = Self {
            model,
            blocks: vec![false; model.blocks.len()],
            totals: vec![false; model.totals.len()],
            sets: vec![false; model.sets.len()],
        };
        let hides_values = |block: BlockId| {
            model.blocks[block].is_hidden
                && model.vars.iter().any(|it| model.encloses(block, it.block))
        };
        loop {
            let before = unknown.count();
            for (id, block) in model.blocks.iter().enumerate() {
                unknown.blocks[id] =
                    hides_values(id) || unknown.blocks[block.parent] || unknown.reads(&block.count);
            }
            for (block, _, action) in model.actions() {
                let is_unknown = unknown.blocks[block] || unknown.bears_on(action);
                match action.kind {
                    ActionKind::Add(total, _) => unknown.totals[total] |= is_unknown,
                    ActionKind::Change(set, _) => unknown.sets[set] |= is_unknown,
                    _ => {}
                }
            }
            if unknown.count() == before {
                return unknown;
            }
        }
    }

    fn count(&self) -> usize {
        self.blocks.iter().chain(&self.totals).chain(&self.sets).filter(|it| **it).count()
    }

    fn is(&self, expr: &Expr) -> bool {
        let is_hidden = |var: usize| match self.model.vars[var].size_of {
            Some(set) => self.sets[set],
            None => self.model.vars[var].presence == Presence::Hidden,
        };
        self.model.block_read_by(expr).is_some_and(|block| self.blocks[block])
            || match expr {
                Expr::Var(var) => is_hidden(*var),
                Expr::At(place) | Expr::Text(place) => is_hidden(place.var),
                Expr::Total(total) => self.totals[*total],
                _ => false,
            }
    }

    fn reads(&self, formula: &impl Formula) -> bool {
        formula.has(|expr| self.is(expr))
    }

    fn bears_on(&self, action: &Action) -> bool {
        action.over.iter().any(|&block| self.blocks[block])
            || match &action.kind {
                ActionKind::Check(cond) => self.reads(cond),
                ActionKind::Add(_, term) => self.reads(term),
                ActionKind::Balanced(var) => self.is(&Expr::Var(*var)),
                ActionKind::Member { set, parts, .. } => self.sets[*set] || self.reads(parts),
                ActionKind::Claim(_, parts)
                | ActionKind::Change(_, Change::Add(parts) | Change::Remove(parts)) => {
                    self.reads(parts)
                }
                ActionKind::Forget(_) | ActionKind::Change(..) => false,
            }
    }
}
