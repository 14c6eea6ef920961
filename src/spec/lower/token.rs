//! Lays out a token with parts.

use super::kind::Kind;
use super::layout::declare;
use super::line::{OpenLine, takes_the_line};
use super::sums::sums_before;
use super::{Lowering, Meaning};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::Expr;
use crate::spec::model::{BlockId, Format, NodeKind, Presence, VarId};
use crate::spec::parts::{Part, Parts};
use crate::spec::syntax::{Item, Name};

const DIGITS: &[u8] = b"0123456789";

impl<'t> Lowering<'t> {
    /// The one or two parts that a name makes in a token, and the variable that it stands for.
    pub(super) fn part(
        &mut self,
        name: &Name,
        kind: Kind,
        block: BlockId,
    ) -> Result<(Vec<Part>, VarId), SpecFault> {
        let letters = match kind.format {
            Format::Char if !kind.is_long => kind.letters.clone(),
            Format::Real(_) => [DIGITS, b"."].concat(),
            _ => DIGITS.to_vec(),
        };
        if letters.contains(&b' ') {
            return Err(takes_the_line(name));
        }
        let var = self.value_of_kind(name, kind, Presence::Part, block)?;
        let mut parts = Vec::from_iter(self.model.vars[var].sign.map(Part::Word));
        parts.push(match self.model.vars[var].format {
            Format::Word(_) => Part::Word(var),
            Format::Char => {
                self.require(Expr::Var(var - 1).at_least(1), block, name.span)?;
                Part::Run { var: var - 1, letters, most: usize::MAX }
            }
            _ => Part::Run { var, letters, most: usize::MAX },
        });
        Ok((parts, var))
    }

    pub(super) fn token(
        &mut self,
        items: &[Item],
        written: &str,
        span: Span,
        open: &mut OpenLine<'_, 't>,
    ) -> Result<(), SpecFault> {
        let block = open.site.block;
        let node = self.push_node(block, NodeKind::Silent);
        let mut parts = Vec::new();
        for item in items {
            match item {
                Item::Literal(text) => parts.push(Part::Literal(text.clone())),
                Item::Value(name, None) => {
                    self.lay_out_sums(&sums_before(open.statement, Some(name)), open.site, block)?;
                    let (own, var) = self.part(name, self.kind_of(name, open)?, block)?;
                    declare(open.site, name, Meaning::Item { var, array: None })?;
                    parts.extend(own);
                }
                _ => return Err(span.fault("the parts of a token are single values and literals")),
            }
        }
        (1..parts.len()).try_for_each(|at| self.set_apart(&mut parts[at - 1..], span))?;
        let description = format!("a token like `{written}`");
        self.model.blocks[block].nodes[node].kind = NodeKind::Parts(Parts { parts, description });
        Ok(())
    }

    /// Makes sure that a reader can tell where the first of `parts` ends.
    fn set_apart(&mut self, parts: &mut [Part], span: Span) -> Result<(), SpecFault> {
        let model = &self.model;
        let mut next = parts[1].first_letters(model);
        if parts[1].var().is_some_and(|var| model.vars[var].format.words().contains(&String::new()))
        {
            next.extend(DIGITS);
        }
        if !parts[0].further_letters(model).iter().any(|letter| next.contains(letter)) {
            return Ok(());
        }
        match &mut parts[0] {
            Part::Run { var, most, .. } if model.vars[*var].width > 0 => {
                *most = model.vars[*var].width;
                let fits =
                    Expr::Abs(Box::new(Expr::Var(*var))).at_most(10_i128.pow(*most as u32) - 1);
                self.require(fits, self.model.vars[*var].block, span)
            }
            _ => Err(span.fault(
                "nothing shows where one part of this token ends and the next starts; \
                 put a literal between them, or give a number its width with `padded(x, 2)`",
            )),
        }
    }
}
