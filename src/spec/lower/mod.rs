//! Turns a syntax tree into a [`Model`]: first the layout and its names, then the clauses.

mod arrangement;
mod call;
mod cells;
mod clause;
mod compare;
mod digits;
mod expression;
mod fold;
mod graph;
mod huge;
mod kind;
mod layout;
mod line;
mod long;
mod place;
mod sets;
mod structure;
mod sums;
mod terminator;
mod token;
mod warnings;

pub(crate) use warnings::lost_superscripts;

use super::error::{Span, SpecFault};
use super::expr::Cond;
use super::model::{BlockId, Model, ROOT, VarId};
use super::sets::SetId;
use super::syntax::{Statement, Term, TermKind};
use crate::text;

pub(crate) fn lower(statements: &[Statement], extra: &[Term]) -> Result<Lowered, SpecFault> {
    let mut lowering = Lowering::default();
    lowering.lay_out(statements)?;
    for (site, clause) in std::mem::take(&mut lowering.clauses) {
        lowering.any_clause(&lowering.sites[site].clone(), clause)?;
    }
    lowering.default_lengths()?;
    let has_longs = lowering.model.vars.iter().any(|var| var.sign.is_some());
    for clause in extra.iter().flat_map(|it| if has_longs { conjuncts(it) } else { vec![it] }) {
        if !lowering.long_clause_at(&lowering.sites_for(ROOT, clause), clause)? {
            lowering.extra_clause(clause)?;
        }
    }
    lowering.lower_longs()?;
    lowering.check_sums()?;
    lowering.check_ordered_sets()?;
    lowering.find_pins();
    Ok(Lowered { model: lowering.model, hints: lowering.hints, real_limits: lowering.real_limits })
}

fn conjuncts(clause: &Term) -> Vec<&Term> {
    match &clause.kind {
        TermKind::All(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![clause],
    }
}

pub(crate) struct Lowered {
    pub model: Model,
    pub hints: Vec<Hint>,
    /// Warnings of whole numbers that have real limits.
    pub real_limits: Vec<SpecFault>,
}

/// A condition that follows from the clauses, in a form that the solver can use.
#[derive(Clone)]
pub(crate) struct Hint {
    pub cond: Cond,
    pub block: BlockId,
    pub clause: Span,
    /// The check over a whole array to which it is equivalent, if it is to one.
    pub restates: Option<Cond>,
}

#[derive(Default)]
struct Lowering<'t> {
    model: Model,
    hints: Vec<Hint>,
    /// One for each line and block header, in order.
    sites: Vec<Site>,
    /// Each clause, with its site.
    clauses: Vec<(usize, &'t Term)>,
    comparisons: usize,
    longs: long::Longs,
    /// The loops of the sums with an index.
    sums: Vec<BlockId>,
    /// Where the least or greatest member of a set is asked for.
    ordered_sets: Vec<(SetId, Span)>,
    real_limits: Vec<SpecFault>,
}

/// A place where clauses can stand.
#[derive(Clone, Default)]
struct Site {
    block: BlockId,
    /// The names in sight. Those from `declared` on are the line's own.
    symbols: Vec<Symbol>,
    declared: usize,
    /// On the header of a block, that block.
    header_of: Option<BlockId>,
    line: Option<Line>,
    sets: Vec<(String, SetId)>,
}

/// Where a line starts among the variables, and where it is among the nodes of its block.
#[derive(Clone, Copy)]
struct Line {
    first_var: VarId,
    first_node: usize,
    end: usize,
}

#[derive(Clone)]
struct Symbol {
    name: String,
    meaning: Meaning,
}

#[derive(Clone, Copy)]
enum Meaning {
    /// For a string, `var` is its character.
    Item {
        var: VarId,
        array: Option<BlockId>,
    },
    Index(BlockId),
}

impl Site {
    fn find(&self, name: &str) -> Option<Meaning> {
        self.symbols.iter().rfind(|symbol| symbol.name == name).map(|symbol| symbol.meaning)
    }

    fn declares_any(&self, names: &[&str]) -> bool {
        self.symbols[self.declared..].iter().any(|symbol| names.contains(&&*symbol.name))
    }

    fn unknown(&self, name: &str, span: Span) -> SpecFault {
        let advice = match text::nearest(name, self.symbols.iter().map(|symbol| &*symbol.name)) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "a name is visible from its own line to the end of its block".to_owned(),
        };
        span.fault(format!("`{name}` is not known here; {advice}"))
    }
}

impl Lowering<'_> {
    /// Hands a clause to whichever part of the lowering it concerns.
    fn any_clause(&mut self, site: &Site, clause: &Term) -> Result<(), SpecFault> {
        for clause in conjuncts(clause) {
            if let TermKind::Call(function, arguments) = &clause.kind
                && function == "padded"
            {
                self.padded(site, clause, arguments)?;
            } else if !self.long_clause_at(&self.homes(site, clause), clause)?
                && !self.set_clause(site, clause)?
            {
                self.clause(site, clause)?;
            }
        }
        Ok(())
    }

    /// The variable that `term` is the bare name of.
    fn named(&self, site: &Site, term: &Term) -> Option<VarId> {
        let Meaning::Item { var, .. } = site.find(term.name()?)? else { return None };
        Some(var)
    }

    /// The lines inside `block` that declare one of the names in `term` and can see the others.
    fn sites_for(&self, block: BlockId, term: &Term) -> Vec<Site> {
        let names = term.names(&|_| false);
        let is_known = |name: &&str| self.sites.iter().any(|site| site.find(name).is_some());
        let inside = self.sites.iter().filter(|site| self.model.encloses(block, site.block));
        let declaring = inside.filter(|site| site.declares_any(&names));
        let seeing = |site: &&Site| {
            names.iter().copied().filter(is_known).all(|name| site.find(name).is_some())
        };
        declaring.filter(seeing).cloned().collect()
    }
}
