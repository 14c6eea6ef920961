//! Carries conditions backwards, from the last variable to the first.

use super::isolate::isolate;
use super::{Fact, Intervals};
use crate::spec::analysis::{Analysis, Rule};
use crate::spec::error::Span;
use crate::spec::expr::{Cond, Expr, Formula, INFINITY, Place};
use crate::spec::model::{BlockId, Fold, Format, Model, NodeKind, ROOT, VarId};
use crate::spec::syntax::Operator;

/// Elimination can square the number of facts at each step. Dropping some only costs retries.
const DERIVED_FACTS: usize = 3000;
const FACT_SIZE: usize = 120;

/// What was found out about one variable.
#[derive(Default)]
pub(super) struct Derived {
    pub rules: Vec<(Rule, Fact)>,
    /// Conditions that gave no rules for it, or for a later variable of its block.
    pub unsolved: Vec<Fact>,
    pub sought: Vec<Cond>,
    pub inexact: bool,
}

/// The error names the clauses that contradict each other.
pub(super) fn derive(
    model: &Model,
    analysis: &Analysis,
    facts: Vec<Fact>,
) -> Result<Vec<Derived>, [Span; 2]> {
    let mut lookahead = Lookahead {
        model,
        intervals: Intervals::of(model, analysis),
        waiting: model.blocks.iter().map(|block| vec![Vec::new(); block.nodes.len()]).collect(),
        derived: model.vars.iter().map(|_| Derived::default()).collect(),
        facts_left: DERIVED_FACTS,
    };
    facts.into_iter().for_each(|fact| lookahead.place(fact));
    lookahead.block(ROOT);
    let mut about_nothing = lookahead.waiting[ROOT][0].iter();
    match about_nothing.find(|fact| lookahead.intervals.truth(&fact.cond) == Some(false)) {
        Some(contradiction) => Err(contradiction.clauses),
        None => Ok(lookahead.derived),
    }
}

struct Lookahead<'m> {
    model: &'m Model,
    intervals: Intervals<'m>,
    /// The facts at each node of each block.
    waiting: Vec<Vec<Vec<Fact>>>,
    derived: Vec<Derived>,
    facts_left: usize,
}

impl Lookahead<'_> {
    fn place(&mut self, fact: Fact) {
        let facts = &mut self.waiting[fact.block][self.model.ready_at(&fact.cond, fact.block)];
        if fact.checked
            || !facts.iter().any(|known| known.cond == fact.cond && known.turns == fact.turns)
        {
            facts.push(fact);
        }
    }

    fn infer(&mut self, fact: Fact) {
        let is_news = fact.turns.is_some() || self.intervals.truth(&fact.cond) != Some(true);
        if is_news && self.facts_left > 0 && fact.cond.size() <= FACT_SIZE {
            self.facts_left -= 1;
            self.place(Fact { checked: false, ..fact });
        }
    }

    fn block(&mut self, block: BlockId) {
        for (at, node) in self.model.blocks[block].nodes.iter().enumerate().rev() {
            match node.kind {
                NodeKind::Loop(inner) => self.block(inner),
                NodeKind::Value(var) | NodeKind::Either(var) => {
                    if let Format::Selector(branches) = &self.model.vars[var].format {
                        branches.iter().for_each(|&branch| self.block(branch));
                    }
                    let facts = std::mem::take(&mut self.waiting[block][at]);
                    self.eliminate(var, facts);
                }
                NodeKind::Begin if block != ROOT => {
                    std::mem::take(&mut self.waiting[block][0])
                        .into_iter()
                        .for_each(|fact| self.leave(fact));
                }
                _ => {}
            }
        }
    }

    fn eliminate(&mut self, var: VarId, facts: Vec<Fact>) {
        let (model, block) = (self.model, self.model.vars[var].block);
        for fact in facts {
            let solution = isolate(self.intervals, &fact.cond, var);
            self.derived[var].inexact |= fact.checked && !solution.exact;
            if !solution.exact && fact.cond.has(|it| matches!(it, Expr::Binary(Operator::Gcd, ..)))
            {
                self.derived[var].sought.push(fact.cond.clone());
            }
            if solution.rules.is_empty() {
                for other in
                    model.vars_in(block).filter(|&other| fact.cond.mentions(&Expr::Var(other)))
                {
                    self.derived[other].unsolved.push(fact.clone());
                }
            }
            self.derived[var]
                .rules
                .extend(solution.rules.into_iter().map(|rule| (rule, fact.clone())));
        }
        let analysis = self.intervals.analysis;
        let (range, blame) = (analysis.range(var), analysis.vars[var].blame);
        let known = |end: i128| {
            (end.abs() < INFINITY)
                .then(|| (Expr::Const(end), Fact::new(Cond::All(Vec::new()), block, blame)))
        };
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        for (rule, fact) in &self.derived[var].rules {
            match rule {
                Rule::AtLeast(limit) => lower.push((limit.clone(), fact.clone())),
                Rule::AtMost(limit) => upper.push((limit.clone(), fact.clone())),
                _ => {}
            }
        }
        lower.extend(known(range.low));
        upper.extend(known(range.high));
        for ((low, first), (high, second)) in
            lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high))).take(256)
        {
            let clauses =
                [first.clauses[0].min(second.clauses[0]), first.clauses[1].max(second.clauses[1])];
            let turns = first.turns.clone().or(second.turns.clone());
            self.infer(Fact {
                cond: low.clone().at_most(high.clone()),
                block,
                clauses,
                checked: false,
                turns,
            });
        }
    }

    /// Moves a fact that needs nothing from its round to before the loop.
    fn leave(&mut self, fact: Fact) {
        let (model, block) = (self.model, fact.block);
        if let Some((twin, cond)) = self.for_twin_array(&fact.cond, block) {
            return self.infer(Fact { cond, block: twin, turns: None, ..fact });
        }
        let count = &model.blocks[block].count;
        let in_round = |first: bool| {
            fact.cond.rewrite(&|expr| match expr {
                Expr::Index(own) | Expr::Remaining(own) if *own == block => {
                    Some(if matches!(expr, Expr::Index(_)) == first {
                        0.into()
                    } else {
                        count.clone().minus(1)
                    })
                }
                Expr::Total(total) if first && model.totals[*total].scope == block => {
                    (model.totals[*total].fold == Fold::Sum).then(|| 0.into())
                }
                _ => None,
            })
        };
        let last = (!fact.cond.has(|expr| matches!(expr, Expr::Total(_)))).then(|| in_round(false));
        for cond in [in_round(true)].into_iter().chain(last) {
            if !cond.has(|expr| model.reads_inside(expr, block)) {
                let may_be_empty = self.intervals.range(count).low < 1;
                let cond = if may_be_empty {
                    Cond::Any(vec![count.clone().at_most(0), cond])
                } else {
                    cond
                };
                self.infer(Fact {
                    cond,
                    block: model.blocks[block].parent,
                    turns: None,
                    ..fact.clone()
                });
            }
        }
    }

    /// If `cond` speaks only of the matching element of an earlier, equally long loop: that loop,
    /// and `cond` as it reads there.
    fn for_twin_array(&self, cond: &Cond, block: BlockId) -> Option<(BlockId, Cond)> {
        let (model, own) = (self.model, &self.model.blocks[block]);
        let in_step = |expr: &Expr| match expr {
            Expr::At(Place { var, steps }) if let [(twin, round)] = &steps[..] => {
                let other = &model.blocks[*twin];
                let same_round =
                    super::Linear::of(round).as_shifted() == Some((&Expr::Index(block), 0));
                let alike = other.parent == own.parent
                    && other.count == own.count
                    && model.vars[*var].block == *twin;
                (*twin < block && alike && same_round).then_some(*var)
            }
            _ => None,
        };
        let mut twin = None;
        cond.visit(&mut |expr| twin = twin.max(in_step(expr).map(|var| model.vars[var].block)));
        let twin = twin?;
        let moved = cond.rewrite(&|expr| match in_step(expr) {
            Some(var) if model.vars[var].block == twin => Some(Expr::Var(var)),
            _ => (*expr == Expr::Index(block)).then_some(Expr::Index(twin)),
        });
        let reads_later = |expr: &Expr| model.ready_at(expr, own.parent) > model.blocks[twin].node;
        (!moved.has(reads_later)).then_some((twin, moved))
    }
}
