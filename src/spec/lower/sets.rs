//! The clauses about sets: `add`, `remove`, `x in S` and `len(S)`.

use super::expression::Operand;
use super::layout::check_free;
use super::place::Spot;
use super::{Line, Lowering, Meaning, Site, Symbol};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Expr, Formula};
use crate::spec::limits;
use crate::spec::model::{
    Action, ActionKind, BlockId, DeclaredSet, Format, NodeKind, Presence, VarId,
};
use crate::spec::sets::{Change, End, SetId};
use crate::spec::steer::Membership;
use crate::spec::syntax::{Name, Statement, Term, TermKind};

const ENDS: [(&str, End); 4] =
    [("first", End::Oldest), ("last", End::Newest), ("min", End::Least), ("max", End::Greatest)];

/// The subject and the set of `x in S` or `x not in S`, and which of the two it is.
fn as_membership(clause: &Term) -> Option<(&Term, &Term, bool)> {
    match &clause.kind {
        TermKind::Call(function, parts) if function == "in" => Some((&parts[0], &parts[1], true)),
        TermKind::Not(inner) => as_membership(inner).map(|(x, set, is_in)| (x, set, !is_in)),
        _ => None,
    }
}

/// The `S` of `len(S)` or `|S|`.
fn measured(term: &Term) -> Option<&str> {
    match &term.kind {
        TermKind::Call(function, set) if function == "len" && set.len() == 1 => set[0].name(),
        TermKind::Bars(set) => set.name(),
        _ => None,
    }
}

/// A name that no spec can declare.
fn size_name(set: &str) -> String {
    format!("len({set})")
}

impl Site {
    pub(super) fn set(&self, name: &str) -> Option<SetId> {
        self.sets.iter().find(|(own, _)| own == name).map(|&(_, set)| set)
    }

    fn set_named(&self, term: &Term) -> Result<SetId, SpecFault> {
        let message = "the name of a set is needed here; declare one above, as in `hidden set S`";
        term.name().and_then(|name| self.set(name)).ok_or_else(|| term.span.fault(message))
    }
}

impl Lowering<'_> {
    pub(super) fn declare_set(
        &mut self,
        name: &Name,
        has_copies: bool,
        statement: &Statement,
        site: &mut Site,
    ) -> Result<(), SpecFault> {
        if let Some(clause) = statement.clauses.first() {
            let message =
                "a set starts empty and takes no clauses; put this on a line that uses it";
            return Err(clause.span.fault(message));
        }
        check_free(site, name)?;
        let set = self.model.sets.len();
        if set >= limits::NAMES {
            return Err(name
                .span
                .fault(format!("a spec may declare {} sets at most", limits::NAMES)));
        }
        self.model.sets.push(DeclaredSet { has_copies, formats: Vec::new() });
        site.sets.push((name.text.clone(), set));
        let node = self.push_node(site.block, NodeKind::Silent);
        let (kind, over) = (ActionKind::Change(set, Change::Clear), Vec::new());
        self.model.blocks[site.block].nodes[node].actions.push(Action {
            kind,
            over,
            clause: name.span,
        });
        Ok(())
    }

    /// Gives the size of each set that the line measures or draws from a variable, so that it can
    /// stand in any clause.
    pub(super) fn measure_sets(
        &mut self,
        line: &Statement,
        site: &mut Site,
    ) -> Result<(), SpecFault> {
        let mut pending = Vec::from_iter(line.clauses.iter().rev());
        while let Some(term) = pending.pop() {
            let membership = as_membership(term);
            pending
                .extend(membership.map_or_else(|| term.children(), |(subject, ..)| vec![subject]));
            let drawn_from = membership.and_then(|(_, set, is_in)| set.name().filter(|_| is_in));
            let Some(name) = measured(term).or(drawn_from) else { continue };
            let text = size_name(name);
            let (Some(set), None) = (site.set(name), site.find(&text)) else { continue };
            let var = self.new_var(&Name { text, span: term.span }, site.block, Format::Integer)?;
            self.model.vars[var].presence = Presence::Hidden;
            self.model.vars[var].size_of = Some(set);
            site.symbols.push(Symbol {
                name: size_name(name),
                meaning: Meaning::Item { var, array: None },
            });
            self.require(
                Expr::Var(var).between(0, limits::CASE_VALUES as i128),
                site.block,
                term.span,
            )?;
        }
        Ok(())
    }

    pub(super) fn size_of_set(&self, site: &Site, term: &Term) -> Option<VarId> {
        self.size_named(site, measured(term)?)
    }

    fn size_named(&self, site: &Site, set: &str) -> Option<VarId> {
        let Meaning::Item { var, .. } = site.find(&size_name(set))? else { return None };
        Some(var)
    }

    /// Takes a clause that changes a set or looks into one, and says whether this is one.
    pub(super) fn set_clause(&mut self, site: &Site, clause: &Term) -> Result<bool, SpecFault> {
        let span = clause.span;
        let line = || {
            site.line
                .ok_or_else(|| span.fault("a clause about a set stands on a line of the input"))
        };
        if let Some((subjects, set, is_inside)) = as_membership(clause) {
            for subject in subjects.tuples().unwrap_or(subjects.members()) {
                self.membership(site, line()?, subject, set, is_inside, span)?;
            }
            return Ok(true);
        }
        let (verb, arguments) = match &clause.kind {
            TermKind::Call(verb, arguments) if verb == "add" || verb == "remove" => {
                (verb, arguments)
            }
            _ => return self.refuse_misused_sets(site, clause).map(|()| false),
        };
        let [name, subject] = &arguments[..] else {
            return Err(
                span.fault(format!("write `{verb}(S, x)`, or `{verb}(S, (x, y))` for a tuple"))
            );
        };
        let (set, line) = (site.set_named(name)?, line()?);
        let end = match &subject.kind {
            TermKind::Call(end, of)
                if verb == "remove" && of.len() == 1 && of[0].name() == name.name() =>
            {
                ENDS.iter().find(|(word, _)| word == end)
            }
            _ => None,
        };
        let (change, over) = if let Some(&(_, end)) = end {
            self.ordered_sets
                .extend(matches!(end, End::Least | End::Greatest).then_some((set, span)));
            (Change::Take(end), Vec::new())
        } else {
            let (parts, spot) = self.member(site, set, subject)?;
            let change = if verb == "add" { Change::Add } else { Change::Remove };
            (change(parts), self.loops_of(site, spot))
        };
        let spot = Spot { block: site.block, node: line.end, over };
        self.attach(spot, ActionKind::Change(set, change), span).map(|()| true)
    }

    pub(super) fn check_ordered_sets(&self) -> Result<(), SpecFault> {
        let has_text = |set: SetId| !self.model.sets[set].formats.iter().all(Format::is_number);
        match self.ordered_sets.iter().find(|(set, _)| has_text(*set)) {
            Some((_, span)) => {
                Err(span.fault("only numbers, and tuples of them, have a least and a greatest"))
            }
            None => Ok(()),
        }
    }

    fn refuse_misused_sets(&self, site: &Site, term: &Term) -> Result<(), SpecFault> {
        if self.size_of_set(site, term).is_some() {
            return Ok(());
        }
        if as_membership(term).is_some() || term.name().is_some_and(|name| site.set(name).is_some())
        {
            return Err(term.span.fault(
                "on a line of the input, `x in S`, `x not in S`, `add(S, x)` and `remove(S, x)` are \
                 clauses of their own, and `len(S)` is a number; a set has no other use",
            ));
        }
        term.children().into_iter().try_for_each(|child| self.refuse_misused_sets(site, child))
    }

    fn member(
        &mut self,
        site: &Site,
        set: SetId,
        subject: &Term,
    ) -> Result<(Vec<Expr>, Spot), SpecFault> {
        self.refuse_misused_sets(site, subject)?;
        let site = &self.with_implied_indices(site, subject);
        let (mut parts, mut formats) = (Vec::new(), Vec::new());
        for part in subject.members() {
            let operand = self.operand(site, part)?;
            formats.push(match &operand {
                Operand::Number(_, decimals) => Format::Real(*decimals),
                Operand::Coded(_, var) => self.model.vars[*var].format.clone(),
                _ => Format::Length,
            });
            parts.push(operand.into_expr());
        }
        let known = &mut self.model.sets[set].formats;
        if !known.is_empty() && *known != formats {
            let message = "this is of another kind than the set's other members: all are numbers, strings or tuples of one form";
            return Err(subject.span.fault(message));
        }
        *known = formats;
        Ok(self.find_spot(parts, site.block))
    }

    /// The loops to run over, to do at the end of a line what could be done at `spot`.
    fn loops_of(&self, site: &Site, spot: Spot) -> Vec<BlockId> {
        if spot.block == site.block {
            spot.over
        } else {
            self.finished_path(spot.block, site.block)
        }
    }

    fn membership(
        &mut self,
        site: &Site,
        line: Line,
        subject: &Term,
        name: &Term,
        is_inside: bool,
        span: Span,
    ) -> Result<(), SpecFault> {
        let set = site.set_named(name)?;
        let (parts, mut spot) = self.member(site, set, subject)?;
        let always_exists = self.finished_loops(&parts, site.block).is_empty()
            && !subject.members().iter().any(|part| part.name().is_none());
        if let Some(size) = name.name().and_then(|name| self.size_named(site, name))
            && is_inside
            && always_exists
        {
            self.require(Expr::Var(size).at_least(1), site.block, span)?;
        }
        let node = match self.finished_path(spot.block, site.block).first() {
            Some(&array) => self.model.blocks[array].node,
            None => spot.node,
        };
        // The set may have changed since an earlier line gave the values.
        if node < line.first_node {
            spot = Spot { block: site.block, node: line.end, over: self.loops_of(site, spot) };
        }
        for at in (0..parts.len()).filter(|&at| is_inside || at + 1 == parts.len()) {
            self.steer_part(
                line,
                &parts[at],
                Membership { set, before: parts[..at].to_vec(), is_inside },
            );
        }
        self.attach(spot, ActionKind::Member { set, parts, is_inside }, span)
    }

    /// Has the line's own variable drawn from the set, if the parts before it are known by then.
    fn steer_part(&mut self, line: Line, part: &Expr, membership: Membership) {
        let (first, last) = match part {
            Expr::Var(var) if self.model.vars[*var].format != Format::Char => (*var, *var),
            Expr::Text(place) if place.steps.is_empty() => (place.var - 1, place.var),
            _ => return,
        };
        let is_late = |expr: &Expr| match expr {
            Expr::Var(var) => *var >= first,
            Expr::At(place) | Expr::Text(place) => place.var >= first,
            Expr::Total(_) => true,
            _ => false,
        };
        if first >= line.first_var
            && self.model.vars[first].size_of.is_none()
            && !membership.before.has(is_late)
            && self.finished_loops(&membership.before, self.model.vars[first].block).is_empty()
        {
            let steered = if membership.is_inside { first..=last } else { last..=last };
            steered.for_each(|var| self.model.vars[var].memberships.push(membership.clone()));
        }
    }
}
