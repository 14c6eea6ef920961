//! What kind of value a name stands for, which its clauses say before any of them is lowered.

use super::line::OpenLine;
use super::{Lowering, Site};
use crate::spec::error::SpecFault;
use crate::spec::expr::Expr;
use crate::spec::limits;
use crate::spec::model::Format;
use crate::spec::syntax::{Name, Term, TermKind};

/// As many as the largest number has.
const MOST_PADDING: i128 = 37;

/// What the clauses make of a name.
pub(super) struct Kind {
    pub format: Format,
    /// The alphabet of a string.
    pub letters: Vec<u8>,
    pub width: usize,
    pub is_long: bool,
}

impl Lowering<'_> {
    pub(super) fn kind_of(&self, name: &Name, open: &OpenLine) -> Result<Kind, SpecFault> {
        let mut pending = open.clauses.clone();
        let (mut letters, mut width, mut is_long) = (Vec::new(), 0, false);
        let is_named = |term: &Term| term.members().iter().any(|it| it.name() == Some(&name.text));
        while let Some(clause) = pending.pop() {
            is_long |= self.makes_long(open.site, clause, &name.text);
            match &clause.kind {
                TermKind::InAlphabet(subject, own) if is_named(subject) => letters.extend(own),
                TermKind::Call(function, names) if function == "padded" => {
                    let wanted = padding(clause, names)?;
                    width = if names.iter().any(is_named) { wanted } else { width };
                }
                TermKind::Call(function, names) if function == "balanced" => {
                    letters.extend(b"()".iter().filter(|_| names.iter().any(is_named)));
                }
                _ => pending.extend(clause.children()),
            }
        }
        let format = format_of(&name.text, open.clauses.iter().copied())?;
        if is_long && format != Format::Integer {
            return Err(name.span.fault("only a whole number can pass 1e36"));
        }
        Ok(Kind { format: if is_long { Format::Char } else { format }, letters, width, is_long })
    }

    /// `decimals` has done its work when the name was declared; this only catches a misplaced one.
    pub(super) fn real(
        &mut self,
        site: &Site,
        item: &Term,
        arguments: &[Term],
    ) -> Result<(), SpecFault> {
        let var = self.variable(&self.homes(site, item)[0], item)?;
        let wanted = self.integer(site, &arguments[arguments.len() - 1])?;
        if wanted == Expr::Const(self.model.vars[var].format.decimals().into()) {
            return Ok(());
        }
        Err(item.span.fault("`decimals` stands once, on the line that declares this name"))
    }

    /// `padded` has done its work when the names were declared; this only catches a misplaced one.
    pub(super) fn padded(
        &self,
        site: &Site,
        clause: &Term,
        names: &[Term],
    ) -> Result<(), SpecFault> {
        let width = padding(clause, names)?;
        for name in &names[..names.len() - 1] {
            let is_padded = |site: &Site| {
                let var = self.named(site, name).map(|var| &self.model.vars[var]);
                var.is_some_and(|var| var.format == Format::Integer && var.width == width)
            };
            if !self.homes(site, name).iter().all(is_padded) {
                let message = "`padded` stands once, on the line that declares this whole number";
                return Err(name.span.fault(message));
            }
        }
        Ok(())
    }
}

/// What the clauses make of `name`: a string, a word, a real, or else an integer.
fn format_of<'t>(name: &str, clauses: impl Iterator<Item = &'t Term>) -> Result<Format, SpecFault> {
    let is_named = |term: &Term| term.members().iter().any(|member| member.name() == Some(name));
    let mut pending: Vec<&Term> = clauses.collect();
    let mut words: Vec<String> = Vec::new();
    pending.reverse();
    while let Some(clause) = pending.pop() {
        let compared = match &clause.kind {
            TermKind::InAlphabet(subject, _) if is_named(subject) => return Ok(Format::Char),
            TermKind::Call(function, arguments) if arguments.iter().any(is_named) => {
                match &**function {
                    "balanced" => return Ok(Format::Char),
                    "decimals" => return real_format(clause, arguments),
                    _ => continue,
                }
            }
            TermKind::InSet(subject, members) if is_named(subject) => members,
            TermKind::Chain(links, _) if links.iter().any(is_named) => links,
            TermKind::All(parts) | TermKind::Any(parts) => {
                pending.extend(parts.iter().rev());
                continue;
            }
            _ => continue,
        };
        // In `(op, k) in {("add", 1), ("del", 0)}`, a word stands at the name's own place.
        let place = match &clause.kind {
            TermKind::InSet(subject, _) if subject.is_tuple() => {
                subject.members().iter().position(|member| member.name() == Some(name))
            }
            _ => None,
        };
        for member in compared {
            let member = place.and_then(|at| member.members().get(at)).unwrap_or(member);
            if let TermKind::Quoted(word) = &member.kind
                && !words.contains(word)
            {
                words.push(word.clone());
            }
        }
    }
    Ok(if words.is_empty() { Format::Integer } else { Format::Word(words) })
}

fn real_format(clause: &Term, arguments: &[Term]) -> Result<Format, SpecFault> {
    match arguments.last().map(|last| &last.kind) {
        Some(TermKind::Number { units: 0, decimals: 0 }) => Ok(Format::Integer),
        Some(&TermKind::Number { units, decimals: 0 }) if units <= limits::DECIMALS.into() => {
            Ok(Format::Real(units as u32))
        }
        _ => Err(clause
            .span
            .fault(format!("write `decimals(x, 6)`, with {} decimals at most", limits::DECIMALS))),
    }
}

fn padding(clause: &Term, arguments: &[Term]) -> Result<usize, SpecFault> {
    match arguments {
        [
            _,
            ..,
            Term {
                kind: TermKind::Number { units: width @ 1..=MOST_PADDING, decimals: 0 }, ..
            },
        ] => Ok(*width as usize),
        _ => Err(clause
            .span
            .fault(format!("write `padded(x, 2)`, with {MOST_PADDING} digits at most"))),
    }
}
