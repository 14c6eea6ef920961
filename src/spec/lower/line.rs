//! Lays out the items of one line.

use super::kind::Kind;
use super::layout::{Scope, declare};
use super::sums::sums_before;
use super::{Line, Lowering, Meaning, Site};
use crate::spec::error::SpecFault;
use crate::spec::expr::{Cond, Expr};
use crate::spec::model::{BlockId, BlockKind, Format, NodeKind, Presence, VarId};
use crate::spec::parts::Parts;
use crate::spec::syntax::{Extent, Item, Name, Statement, Term};

/// A line that is being laid out.
pub(super) struct OpenLine<'a, 't> {
    pub statement: &'t Statement,
    /// Its own, and those of the headers around it.
    pub clauses: Vec<&'t Term>,
    pub site: &'a mut Site,
    presence: Presence,
}

impl<'t> Lowering<'t> {
    pub(super) fn line(
        &mut self,
        items: &[Item],
        presence: Presence,
        statement: &'t Statement,
        scope: &mut Scope<'t>,
    ) -> Result<(), SpecFault> {
        let block = scope.site.block;
        let (first_var, first_node) = (self.model.vars.len(), self.model.blocks[block].nodes.len());
        let clauses = statement.clauses.iter().chain(scope.headers.iter().copied()).collect();
        let mut open = OpenLine { statement, clauses, site: &mut scope.site, presence };
        // Literals stay in front, where an `either` looks for them.
        let literals = items.iter().take_while(|item| matches!(item, Item::Literal(_))).count();
        for at in 0..=items.len() {
            if at == literals {
                self.measure_sets(statement, open.site)?;
            }
            if at < items.len() {
                self.item(&items[at..], &mut open)?;
            }
        }
        self.lay_out_sums(&sums_before(statement, None), open.site, block)?;
        let is_hidden = presence == Presence::Hidden;
        let end =
            self.push_node(block, if is_hidden { NodeKind::Silent } else { NodeKind::EndLine });
        let line = Some(Line { first_var, first_node, end });
        self.add_site(Site { line, ..scope.site.clone() }, statement);
        // An array's index, and the size of a set, belong to their line alone.
        let own = scope.site.symbols.split_off(scope.site.declared);
        scope.site.symbols.extend(own.into_iter().filter(|symbol| match symbol.meaning {
            Meaning::Item { var, .. } => self.model.vars[var].size_of.is_none(),
            _ => false,
        }));
        Ok(())
    }

    /// Lays out the first of `items`, which run to the end of the line.
    fn item(&mut self, items: &[Item], open: &mut OpenLine<'_, 't>) -> Result<(), SpecFault> {
        let block = open.site.block;
        match &items[0] {
            Item::Literal(_) | Item::Parts(..) if open.presence == Presence::Hidden => {
                let message = "a hidden line holds only names, as nothing of it is written";
                return Err(open.statement.span.fault(message));
            }
            Item::Literal(text) => _ = self.push_node(block, NodeKind::Literal(text.clone())),
            Item::Parts(parts, description, span) => self.token(parts, description, *span, open)?,
            Item::Value(name, extent) => {
                let kind = self.kind_of(name, open)?;
                let mut presence = open.presence;
                if kind.letters.contains(&b' ') && presence != Presence::Hidden {
                    if extent.is_some() || items.len() > 1 {
                        return Err(takes_the_line(name));
                    }
                    presence = Presence::RestOfLine;
                }
                let array = extent.as_deref().map(|it| self.array(name, it, &items[1..], open));
                let array = array.transpose()?;
                let home = array.unwrap_or(block);
                self.lay_out_sums(&sums_before(open.statement, Some(name)), open.site, home)?;
                let var = if kind.is_long && presence != Presence::Hidden {
                    let node = self.push_node(home, NodeKind::Silent);
                    let (parts, var) = self.part(name, kind, home)?;
                    let description = format!("a whole number for `{}`", name.text);
                    self.model.blocks[home].nodes[node].kind =
                        NodeKind::Parts(Parts { parts, description });
                    var
                } else {
                    self.value_of_kind(name, kind, presence, home)?
                };
                declare(open.site, name, Meaning::Item { var, array })?;
                if let (Some(array), Some(Extent::Hidden(_)), Some(Item::Literal(end))) =
                    (array, extent.as_deref(), items.get(1))
                {
                    self.end_with(array, vec![end.clone()], name.span)?;
                }
            }
        }
        Ok(())
    }

    fn array(
        &mut self,
        name: &Name,
        extent: &Extent,
        after: &[Item],
        open: &mut OpenLine,
    ) -> Result<BlockId, SpecFault> {
        let is_hidden = open.presence == Presence::Hidden;
        let (array, index) = self.counted(BlockKind::Array, extent, name.span, open.site)?;
        if let (Extent::Hidden(_), &Expr::Var(length)) = (extent, &self.model.blocks[array].count) {
            self.model.vars[length].presence = open.presence;
            if !is_hidden && !matches!(after, [] | [Item::Literal(_), ..]) {
                return Err(name.span.fault(
                    "nothing shows where this list stops; it runs to the end of its line, \
                     or to a literal such as `0`",
                ));
            }
        }
        self.model.blocks[array].is_hidden = is_hidden;
        open.site.symbols.extend(index);
        Ok(array)
    }

    /// The variable that the name stands for, after those that go with it.
    pub(super) fn value_of_kind(
        &mut self,
        name: &Name,
        Kind { format, letters, width, is_long }: Kind,
        presence: Presence,
        mut block: BlockId,
    ) -> Result<VarId, SpecFault> {
        let first = self.model.vars.len();
        if is_long {
            let signs = Format::Word(vec![String::new(), "-".to_owned()]);
            self.new_var(&Name { text: String::new(), span: name.span }, block, signs)?;
        }
        if format == Format::Char {
            let length = self.new_var(name, block, Format::Length)?;
            block = self.new_block(BlockKind::Text, block, name.span, Expr::Var(length), 1.into());
            self.model.blocks[block].is_hidden = presence == Presence::Hidden;
        }
        let var = self.new_var(name, block, format)?;
        self.model.vars[first..].iter_mut().for_each(|var| var.presence = presence);
        self.model.vars[var].width = width;
        self.model.vars[var].sign = is_long.then_some(first);
        if letters.contains(&b' ') {
            // Readers drop blanks at both ends of a line.
            let inside =
                Cond::All(vec![Expr::Index(block).at_least(1), Expr::Remaining(block).at_least(1)]);
            let visible = Cond::Unequal(Expr::Var(var), i128::from(b' ').into());
            self.require(Cond::Any(vec![inside, visible]), block, name.span)?;
        }
        Ok(var)
    }
}

pub(super) fn takes_the_line(name: &Name) -> SpecFault {
    name.span.fault("a string with spaces runs to the end of its line, so it stands last and alone")
}
