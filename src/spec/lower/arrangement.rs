//! Clauses that are checked on whole sequences: rearrangements, frequencies, segments, polygons and parents.

use super::{Lowering, Site};
use crate::spec::arrangement::{Arrangement, Demand};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr};
use crate::spec::limits;
use crate::spec::model::{ActionKind, BlockId, BlockKind, Fold, Format, VarId};
use crate::spec::solve::Linear;
use crate::spec::syntax::{Operator, Relation, Term, TermKind};

pub(super) const FREQUENCY_USAGE: &str =
    "write `frequency(a) == 2` or `1 <= frequency(a) <= k`, as a clause of its own";

impl Lowering<'_> {
    pub(super) fn arrange(&mut self, demand: Demand<Expr>, columns: [VarId; 2], clause: Span) {
        let last = self.model.vars[columns[0].max(columns[1])].block;
        self.model.blocks[last].arrangements.push(Arrangement { demand, columns, clause });
    }

    /// Two sequences that are equally long.
    fn columns(
        &mut self,
        site: &Site,
        terms: [&Term; 2],
        span: Span,
    ) -> Result<[VarId; 2], SpecFault> {
        let [(first, a), (second, b)] =
            [self.sequence(site, terms[0])?, self.sequence(site, terms[1])?];
        let [earlier, later] = [a.min(b), a.max(b)].map(|block| self.model.blocks[block].clone());
        let is_nested = |parent: BlockId| self.model.blocks[parent].kind == BlockKind::Array;
        if first == second || is_nested(earlier.parent) || is_nested(later.parent) {
            return Err(span.fault("this takes two different arrays, strings or values of a round"));
        }
        if earlier.count != later.count {
            self.require(Cond::Equal(later.count, earlier.count), later.parent, span)?;
        }
        Ok([first, second])
    }

    /// Two sequences of numbers that go side by side.
    fn coordinates(
        &mut self,
        site: &Site,
        terms: [&Term; 2],
        span: Span,
    ) -> Result<[VarId; 2], SpecFault> {
        let columns = self.columns(site, terms, span)?;
        let [first, second] = columns.map(|var| &self.model.vars[var]);
        let parent = |block: BlockId| self.model.blocks[block].parent;
        if !first.format.is_number()
            || first.format != second.format
            || parent(first.block) != parent(second.block)
        {
            return Err(span.fault("this takes two numbers of one round, or two arrays of one block, with the same decimals"));
        }
        Ok(columns)
    }

    /// A whole number that is known before `block` starts.
    fn known_before(
        &mut self,
        site: &Site,
        term: &Term,
        block: BlockId,
    ) -> Result<Expr, SpecFault> {
        let number = self.count(site, term)?;
        if self.model.precedes(&number, block) {
            return Ok(number);
        }
        Err(term.span.fault("this must come before the values that the clause is about"))
    }

    pub(super) fn rearranged(
        &mut self,
        site: &Site,
        terms: [&Term; 2],
        span: Span,
    ) -> Result<(), SpecFault> {
        let mut columns = self.columns(site, terms, span)?;
        columns.sort_unstable();
        let [source, copy] = columns.map(|var| self.model.vars[var].clone());
        if source.block == copy.block || source.format != copy.format {
            return Err(span.fault("one array or string rearranges another of its kind; a string needs its own alphabet"));
        }
        // The copy takes its limits from the source.
        for (fold, relation) in [(Fold::Min, Relation::AtLeast), (Fold::Max, Relation::AtMost)] {
            let total = self.new_total(fold, source.block, span);
            self.attach(
                self.after(columns[0]),
                ActionKind::Add(total, Expr::Var(columns[0])),
                span,
            )?;
            self.hint(
                Expr::Var(columns[1]).related(relation, Expr::Total(total)),
                copy.block,
                span,
            );
        }
        self.arrange(Demand::Rearranged, columns, span);
        Ok(())
    }

    /// A chain whose link `at` is `frequency(a)`.
    pub(super) fn frequency(
        &mut self,
        site: &Site,
        links: &[Term],
        relations: &[Relation],
        at: usize,
        span: Span,
    ) -> Result<(), SpecFault> {
        let (Some([item]), 0..=1, 1..=2) =
            (links[at].arguments_of("frequency"), at, links.len() - at)
        else {
            return Err(span.fault(FREQUENCY_USAGE));
        };
        let (var, block) = self.sequence(site, item)?;
        let (mut lows, mut highs) = (Vec::new(), Vec::new());
        for (place, relation) in relations.iter().enumerate() {
            let limit =
                self.known_before(site, &links[if place < at { place } else { place + 1 }], block)?;
            let step = i128::from(matches!(relation, Relation::Less | Relation::Greater));
            match (relation, place < at) {
                (Relation::Unequal, _) => return Err(span.fault(FREQUENCY_USAGE)),
                (Relation::Equal, _) => {
                    lows.push(limit.clone());
                    highs.push(limit);
                }
                (Relation::Less | Relation::AtMost, true)
                | (Relation::Greater | Relation::AtLeast, false) => lows.push(limit.plus(step)),
                _ => highs.push(limit.minus(step)),
            }
        }
        // Limits from several clauses are met together.
        self.model.blocks[block].arrangements.retain(|earlier| match &earlier.demand {
            Demand::Frequency { least, most } if earlier.columns[0] == var => {
                lows.push(least.clone());
                highs.push(most.clone());
                false
            }
            _ => true,
        });
        let tightest =
            |limits: Vec<Expr>, operator| limits.into_iter().reduce(|a, b| a.with(operator, b));
        let least = tightest(lows, Operator::Max).unwrap_or(1.into());
        let most = tightest(highs, Operator::Min).unwrap_or((limits::CASE_VALUES as i128).into());
        let (count, parent) =
            (self.model.blocks[block].count.clone(), self.model.blocks[block].parent);
        if least == most {
            self.require(
                Cond::Equal(count.clone().with(Operator::Remainder, most.clone()), 0.into()),
                parent,
                span,
            )?;
        }
        self.hint(least.clone().at_most(count), block, span);
        self.hint(least.clone().with(Operator::Max, 1).at_most(most.clone()), block, span);
        self.arrange(Demand::Frequency { least, most }, [var; 2], span);
        Ok(())
    }

    pub(super) fn disjoint(
        &mut self,
        site: &Site,
        arguments: &[Term],
        span: Span,
    ) -> Result<(), SpecFault> {
        let usage = || {
            span.fault(
                "write `disjoint(l, r)`, or `disjoint(l, r - 1)` for segments that may touch",
            )
        };
        let [start, end] = arguments else { return Err(usage()) };
        let name = match &end.kind {
            TermKind::Arithmetic(name, Operator::Add | Operator::Subtract, _) => name,
            _ => end,
        };
        let [l, r] = self.coordinates(site, [start, name], span)?;
        let home =
            self.homes(site, &Term { kind: TermKind::List(arguments.to_vec()), span }).remove(0);
        let (end, decimals) = self.number(&home, end)?;
        let overhang = Linear::of(&end.clone().minus(Expr::Var(r))).as_constant();
        let overhang = overhang
            .filter(|_| decimals == self.model.vars[r].format.decimals())
            .ok_or_else(usage)?;
        self.require(Expr::Var(l).at_most(end), home.block, span)?;
        self.arrange(Demand::Disjoint { overhang }, [l, r], span);
        Ok(())
    }

    pub(super) fn convex(
        &mut self,
        site: &Site,
        arguments: &[Term],
        span: Span,
    ) -> Result<(), SpecFault> {
        let (terms, clockwise) = match arguments {
            [x, y] => ([x, y], false),
            [x, y, flag] if flag.name() == Some("clockwise") => ([x, y], true),
            _ => return Err(span.fault("write `convex(x, y)` or `convex(x, y, clockwise)`")),
        };
        let columns = self.coordinates(site, terms, span)?;
        let block = &self.model.blocks[self.model.vars[columns[0]].block];
        self.require(block.count.clone().at_least(3), block.parent, span)?;
        self.arrange(Demand::Convex { clockwise }, columns, span);
        Ok(())
    }

    pub(super) fn parents(
        &mut self,
        site: &Site,
        vertices: &Term,
        item: &Term,
        first_label: i128,
        span: Span,
    ) -> Result<(), SpecFault> {
        let (var, block) = self.sequence(site, item)?;
        let vertices = self.known_before(site, vertices, block)?;
        let (count, parent) =
            (self.model.blocks[block].count.clone(), self.model.blocks[block].parent);
        let lacking = Linear::of(&vertices.clone().minus(count)).as_constant();
        match lacking.filter(|_| self.model.vars[var].format == Format::Integer) {
            Some(0) => self.require(vertices.clone().at_least(1), parent, span)?,
            Some(1) => {
                let last_label = vertices.clone().plus(first_label - 1);
                self.require(Expr::Var(var).between(first_label, last_label), block, span)?;
            }
            _ => return Err(span.fault("`tree(n, p)` takes the parents of n or n-1 vertices; for edges, write `tree(n, u, v)`")),
        }
        self.arrange(Demand::Parents { vertices, first_label }, [var; 2], span);
        Ok(())
    }
}
