//! Turns clauses into conditions.

use super::call::unknown_function;
use super::expression::Operand;
use super::fold::is_fold;
use super::structure::PROPERTIES;
use super::{Lowering, Site};
use crate::spec::domain::{Domain, Range};
use crate::spec::error::SpecFault;
use crate::spec::expr::{Cond, Expr, Formula};
use crate::spec::model::{ActionKind, BlockId, BlockKind, Format, ROOT};
use crate::spec::solve::Linear;
use crate::spec::syntax::{Relation, Term, TermKind};

impl Lowering<'_> {
    pub(super) fn clause(&mut self, site: &Site, clause: &Term) -> Result<(), SpecFault> {
        if let TermKind::Call(name, arguments) = &clause.kind
            && PROPERTIES.contains(&&**name)
            && !["prime", "power_of_two"].contains(&&**name)
        {
            return self.property(site, name, arguments, clause);
        }
        if let TermKind::All(parts) = &clause.kind {
            return parts.iter().try_for_each(|part| self.clause(site, part));
        }
        if let TermKind::Chain(links, relations) = &clause.kind
            && let Some(at) = links.iter().position(|link| link.arguments_of("frequency").is_some())
        {
            return self.frequency(site, links, relations, at, clause.span);
        }
        let own_names = clause.names(&is_fold);
        let inner =
            site.header_of.filter(|_| own_names.iter().any(|name| site.find(name).is_none()));
        let sites = match inner {
            Some(block) => self.inner_sites(block, site, clause),
            None => vec![site.clone()],
        };
        for site in sites {
            let site = self.with_implied_indices(&site, clause);
            let cond = self.condition(&site, clause)?;
            if let Some(matrix) = cond.find(Expr::as_mirror) {
                self.require_mirrored(cond, matrix, clause.span)?;
                continue;
            }
            let branch =
                site.header_of.filter(|&block| self.model.blocks[block].kind == BlockKind::Branch);
            self.require(cond, branch.unwrap_or(site.block), clause.span)?;
        }
        Ok(())
    }

    /// Where a header's clause about single rounds belongs. With no such line, the error comes later.
    pub(super) fn inner_sites(&self, block: BlockId, header: &Site, clause: &Term) -> Vec<Site> {
        let sites = self.sites_for(block, clause);
        let last_line =
            || self.sites.iter().rfind(|site| site.block == block).unwrap_or(header).clone();
        if sites.is_empty() { vec![last_line()] } else { sites }
    }

    /// A clause of `--where` applies at every line that declares one of its names.
    pub(super) fn extra_clause(&mut self, clause: &Term) -> Result<(), SpecFault> {
        let mut headers_done = Vec::new();
        for site in self.sites_of_extra(clause)? {
            let (model, hints) = (self.model.clone(), self.hints.len());
            let Err(fault) = self.clause(&site, clause) else { continue };
            // `sum(n)` or `distinct(x)` of a single value can only mean its rounds.
            self.model = model;
            self.hints.truncate(hints);
            let repeat = self.model.loop_around(site.block).ok_or_else(|| fault.clone())?;
            let header = self.sites.iter().find(|site| site.header_of == Some(repeat)).cloned();
            if let Some(header) = header.filter(|_| !headers_done.contains(&repeat)) {
                self.clause(&header, clause).map_err(|_| fault)?;
                headers_done.push(repeat);
            }
        }
        Ok(())
    }

    fn sites_of_extra(&self, clause: &Term) -> Result<Vec<Site>, SpecFault> {
        let names = clause.names(&|_| false);
        let mut sites = self.sites_for(ROOT, clause);
        if sites.is_empty() {
            // A total may be of an earlier block, whose names are out of sight.
            let own = clause
                .names(&is_fold)
                .into_iter()
                .map(|name| Term { kind: TermKind::Name(name.to_owned()), span: clause.span });
            sites = self
                .sites_for(ROOT, &Term { kind: TermKind::List(own.collect()), span: clause.span });
        }
        if sites.is_empty() {
            let mut symbols: Vec<_> =
                self.sites.iter().flat_map(|site| site.symbols.clone()).collect();
            symbols.dedup_by(|a, b| a.name == b.name);
            let everything = Site { symbols, ..Site::default() };
            if let Some(name) = names.iter().find(|name| everything.find(name).is_none()) {
                return Err(everything.unknown(name, clause.span));
            }
            if !names.is_empty() {
                return Err(clause.span.fault("no line of the spec can see all of these names"));
            }
            let counting = self
                .sites
                .iter()
                .find(|site| site.header_of.is_some_and(|block| self.has_either(block)));
            sites.push(counting.cloned().unwrap_or_default());
        }
        Ok(sites)
    }

    fn has_either(&self, block: BlockId) -> bool {
        self.model.children(block).any(|child| self.model.blocks[child].kind == BlockKind::Branch)
    }

    pub(super) fn condition(&mut self, site: &Site, term: &Term) -> Result<Cond, SpecFault> {
        let mut all = Vec::new();
        match &term.kind {
            TermKind::All(parts) | TermKind::Any(parts) => {
                let join = if let TermKind::All(_) = term.kind { Cond::All } else { Cond::Any };
                let parts = parts.iter().map(|part| self.condition(site, part));
                return parts.collect::<Result<_, _>>().map(join);
            }
            TermKind::Not(inner) => return Ok(self.condition(site, inner)?.negated()),
            TermKind::Chain(links, relations) => {
                for (pair, &relation) in links.windows(2).zip(relations) {
                    let tuples = pair[0].tuples().zip(pair[1].tuples());
                    let (lefts, rights) = tuples
                        .filter(|_| relation.is_equality())
                        .unwrap_or((pair[0].members(), pair[1].members()));
                    self.spend(lefts.len() * rights.len(), term.span)?;
                    for left in lefts {
                        for right in rights {
                            all.push(self.comparison(site, left, relation, right)?);
                        }
                    }
                }
            }
            TermKind::InSet(subjects, members) => {
                let tuples = subjects.tuples().filter(|_| members.iter().any(Term::is_tuple));
                let subjects = tuples.unwrap_or(subjects.members());
                self.spend(subjects.len() * members.len(), term.span)?;
                for subject in subjects {
                    let options = members
                        .iter()
                        .map(|member| self.comparison(site, subject, Relation::Equal, member));
                    all.push(one_of(options.collect::<Result<_, _>>()?));
                }
            }
            TermKind::InAlphabet(subjects, letters) => {
                for subject in subjects.members() {
                    all.push(self.spelled_with(site, subject, letters)?);
                }
            }
            TermKind::Call(name, arguments) if name == "prime" || name == "power_of_two" => {
                for argument in arguments {
                    let value = self.integer(site, argument)?;
                    all.push(if name == "prime" {
                        Cond::All(vec![value.clone().at_least(2), Cond::Prime(value)])
                    } else {
                        let powers = Domain::union((0..120).map(|power| Range::point(1 << power)));
                        Cond::Within(value, powers.ranges().to_vec())
                    });
                }
            }
            TermKind::Call(name, _) if !is_fold(term) && self.operand(site, term).is_err() => {
                return Err(term.span.fault(no_condition(name)));
            }
            _ => {
                return Err(term
                    .span
                    .fault("this says nothing; write a comparison such as `1 <= n <= 100`"));
            }
        }
        Ok(Cond::All(all))
    }

    pub(super) fn spelled_with(
        &mut self,
        site: &Site,
        subject: &Term,
        letters: &[u8],
    ) -> Result<Cond, SpecFault> {
        match self.letters(site, subject)? {
            Operand::Coded(letter, var) if self.model.vars[var].format == Format::Char => {
                let alphabet =
                    Domain::union(letters.iter().map(|&letter| Range::point(letter.into())));
                Ok(Cond::Within(letter, alphabet.ranges().to_vec()))
            }
            _ => Err(subject
                .span
                .fault("this is no string; its alphabet must stand on the line that declares it")),
        }
    }

    /// A string or a hidden repeat is not empty, unless a clause gives it another lower limit.
    pub(super) fn default_lengths(&mut self) -> Result<(), SpecFault> {
        for id in 0..self.model.vars.len() {
            let (var, length) = (&self.model.vars[id], Expr::Var(id));
            let limits_it = |cond: &Cond| match cond {
                Cond::AtMost(low, high) => Linear::difference(high, low).coefficient(&length) > 0,
                Cond::Equal(_, Expr::Const(0)) if cond.has(|e| matches!(e, Expr::Binary(..))) => {
                    false
                }
                Cond::Unequal(..) => false,
                other => other.mentions(&length),
            };
            let is_limited = self
                .model
                .actions()
                .any(|(.., action)| matches!(&action.kind, ActionKind::Check(c) if limits_it(c)));
            if matches!(var.format, Format::Length | Format::Rounds(_)) && !is_limited {
                self.require(length.at_least(1), var.block, var.span)?;
            }
        }
        Ok(())
    }
}

/// Any of some equalities; as a set of numbers where they all pin one thing to a constant.
fn one_of(options: Vec<Cond>) -> Cond {
    let Some(Cond::Equal(subject, _)) = options.first() else { return Cond::Any(options) };
    let points = options.iter().map(|option| match option {
        Cond::Equal(left, Expr::Const(value)) if left == subject => Some(Range::point(*value)),
        _ => None,
    });
    match points.collect::<Option<Vec<_>>>() {
        Some(points) => Cond::Within(subject.clone(), Domain::union(points).ranges().to_vec()),
        None => Cond::Any(options),
    }
}

/// Why a call cannot stand for a condition.
fn no_condition(function: &str) -> String {
    match function {
        "in" => "after `in`, write `{1, 2}`, `[a-z]` or `1..n`".to_owned(),
        _ if PROPERTIES.contains(&function) => {
            format!("`{function}` cannot be part of an `or`, `if`, `not` or `count`")
        }
        _ => unknown_function(function),
    }
}
