//! Builds the blocks, nodes and variables, and notes which names each clause can see.

use super::{Lowering, Meaning, Site, Symbol};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr};
use crate::spec::limits;
use crate::spec::model::{
    Block, BlockId, BlockKind, Format, Node, NodeKind, Presence, ROOT, Var, VarId,
};
use crate::spec::syntax::{Extent, Item, Name, Statement, StatementKind, Term};

/// The names in sight, and the clauses that can say what kind of value a new one is.
#[derive(Clone, Default)]
pub(super) struct Scope<'t> {
    pub site: Site,
    pub headers: Vec<&'t Term>,
}

impl<'t> Lowering<'t> {
    pub(super) fn lay_out(&mut self, statements: &'t [Statement]) -> Result<(), SpecFault> {
        self.new_block(BlockKind::Root, ROOT, Span::default(), 1.into(), 1.into());
        self.body(statements, Scope::default(), true)
    }

    /// `ends_input` says that nothing comes after these statements.
    fn body(
        &mut self,
        statements: &'t [Statement],
        mut scope: Scope<'t>,
        ends_input: bool,
    ) -> Result<(), SpecFault> {
        for (at, statement) in statements.iter().enumerate() {
            let next = statements.get(at + 1);
            let last = ends_input && next.is_none();
            scope.site.declared = scope.site.symbols.len();
            match &statement.kind {
                StatementKind::Line(items) => {
                    self.line(items, Presence::Token, statement, &mut scope)?
                }
                StatementKind::Hidden(items) => {
                    self.line(items, Presence::Hidden, statement, &mut scope)?
                }
                StatementKind::Set { name, has_copies } => {
                    self.declare_set(name, *has_copies, statement, &mut scope.site)?
                }
                StatementKind::Repeat(extent) => {
                    let (block, index) =
                        self.counted(BlockKind::Repeat, extent, statement.span, &mut scope.site)?;
                    self.nested(block, index, statement, &scope, false)?;
                    self.model.blocks[block].is_hidden = !self.writes_lines(block);
                }
                StatementKind::RepeatHidden(name) => {
                    self.hidden(name, statement, next, last, &mut scope)?
                }
                StatementKind::Either => self.either(statement, &scope, last)?,
                StatementKind::Case => {
                    return Err(statement.span.fault("`case` belongs directly under `either`"));
                }
            }
        }
        Ok(())
    }

    fn writes_lines(&self, block: BlockId) -> bool {
        self.model.blocks[block].nodes.iter().any(|node| self.model.starts_tokens(&node.kind))
    }

    /// A reader could not tell whether such a block is there.
    fn refuse_if_silent(&self, block: BlockId) -> Result<(), SpecFault> {
        let message = "this needs a line that is not hidden, or nothing shows that it is there";
        self.writes_lines(block)
            .then_some(())
            .ok_or_else(|| self.model.blocks[block].span.fault(message))
    }

    pub(super) fn add_site(&mut self, site: Site, statement: &'t Statement) {
        self.clauses.extend(statement.clauses.iter().map(|clause| (self.sites.len(), clause)));
        self.sites.push(site);
    }

    fn nested(
        &mut self,
        block: BlockId,
        index: Option<Symbol>,
        statement: &'t Statement,
        outer: &Scope<'t>,
        ends_input: bool,
    ) -> Result<(), SpecFault> {
        self.add_site(Site { header_of: Some(block), ..outer.site.clone() }, statement);
        let mut inner = outer.clone();
        inner.site.block = block;
        inner.site.symbols.extend(index);
        inner.headers.extend(&statement.clauses);
        self.body(&statement.body, inner, ends_input)
    }

    /// A new loop, and its index if it names one.
    pub(super) fn counted(
        &mut self,
        kind: BlockKind,
        extent: &Extent,
        span: Span,
        site: &mut Site,
    ) -> Result<(BlockId, Option<Symbol>), SpecFault> {
        let (count, first, index) = match extent {
            Extent::Count(count) => (self.count(site, count)?, 1.into(), None),
            Extent::Hidden(name) => {
                let var =
                    self.new_var(name, site.block, Format::Rounds(self.model.blocks.len()))?;
                declare(site, name, Meaning::Item { var, array: None })?;
                (Expr::Var(var), 1.into(), None)
            }
            Extent::Indexed { index, first, last } => {
                let first = self.count(site, first)?;
                (self.count(site, last)?.minus(first.clone().minus(1)), first, Some(index))
            }
        };
        if let Some(index) =
            index.filter(|index| matches!(site.find(&index.text), Some(Meaning::Item { .. })))
        {
            return Err(taken(index));
        }
        let block = self.new_block(kind, site.block, span, count, first);
        Ok((
            block,
            index.map(|index| Symbol { name: index.text.clone(), meaning: Meaning::Index(block) }),
        ))
    }

    fn hidden(
        &mut self,
        name: &Name,
        statement: &'t Statement,
        next: Option<&Statement>,
        ends_input: bool,
        scope: &mut Scope<'t>,
    ) -> Result<(), SpecFault> {
        let terminator: Vec<String> = match next.map(|next| &next.kind) {
            Some(StatementKind::Line(items)) => items
                .iter()
                .map_while(
                    |item| if let Item::Literal(text) = item { Some(text.clone()) } else { None },
                )
                .collect(),
            _ => Vec::new(),
        };
        if terminator.is_empty() && !ends_input {
            let message = "nothing shows where these rounds stop; a hidden repeat runs to the end of the input, \
                           or to a literal line such as `0 0`";
            return Err(statement.span.fault(message));
        }
        let extent = Extent::Hidden(name.clone());
        let (block, _) =
            self.counted(BlockKind::Repeat, &extent, statement.span, &mut scope.site)?;
        self.nested(block, None, statement, scope, false)?;
        self.refuse_if_silent(block)?;
        if let Some(next) = next.filter(|_| !terminator.is_empty()) {
            self.end_with(block, terminator, next.span)?;
        }
        Ok(())
    }

    fn either(
        &mut self,
        statement: &'t Statement,
        scope: &Scope<'t>,
        ends_input: bool,
    ) -> Result<(), SpecFault> {
        if let Some(clause) = statement.clauses.first() {
            return Err(clause
                .span
                .fault("`either` takes no clauses; put this on one of its lines"));
        }
        let (parent, span) = (scope.site.block, statement.span);
        let selector = self.new_var(
            &Name { text: String::new(), span },
            parent,
            Format::Selector(Vec::new()),
        )?;
        let mut branches = Vec::new();
        for (index, alternative) in (0..).zip(&statement.body) {
            let chosen = Expr::Flag(Box::new(Cond::Equal(Expr::Var(selector), Expr::Const(index))));
            let block =
                self.new_block(BlockKind::Branch, parent, alternative.span, chosen, 1.into());
            branches.push(block);
            if let StatementKind::Case = alternative.kind {
                self.nested(block, None, alternative, scope, ends_input)?;
            } else {
                let mut inner = scope.clone();
                inner.site.block = block;
                self.body(std::slice::from_ref(alternative), inner, ends_input)?;
            }
            self.refuse_if_silent(block)?;
        }
        self.model.vars[selector].format = Format::Selector(branches);
        Ok(())
    }

    pub(super) fn push_node(&mut self, block: BlockId, kind: NodeKind) -> usize {
        let nodes = &mut self.model.blocks[block].nodes;
        nodes.push(Node { kind, actions: Vec::new() });
        nodes.len() - 1
    }

    pub(super) fn new_block(
        &mut self,
        kind: BlockKind,
        parent: BlockId,
        span: Span,
        count: Expr,
        first: Expr,
    ) -> BlockId {
        let id = self.model.blocks.len();
        let node = match kind {
            BlockKind::Root => 0,
            BlockKind::Branch => self.model.blocks[parent].nodes.len() - 1,
            _ => self.push_node(parent, NodeKind::Loop(id)),
        };
        let (nodes, totals, groups, graph, terminator) = Default::default();
        self.model.blocks.push(Block {
            kind,
            parent,
            node,
            span,
            count,
            first,
            nodes,
            totals,
            groups,
            graph,
            arrangements: Vec::new(),
            terminator,
            is_hidden: false,
        });
        self.push_node(id, NodeKind::Begin);
        id
    }

    pub(super) fn new_var(
        &mut self,
        name: &Name,
        block: BlockId,
        format: Format,
    ) -> Result<VarId, SpecFault> {
        let (id, span) = (self.model.vars.len(), name.span);
        if id >= limits::NAMES {
            return Err(span.fault(format!("a spec may declare {} names at most", limits::NAMES)));
        }
        let kind = if let Format::Selector(_) = format {
            NodeKind::Either(id)
        } else {
            NodeKind::Value(id)
        };
        let node = self.push_node(block, kind);
        let name = name.text.clone();
        self.model.vars.push(Var {
            name,
            span,
            block,
            node,
            format,
            order: None,
            permutation: false,
            presence: Presence::Token,
            width: 0,
            sign: None,
            size_of: None,
            memberships: Vec::new(),
            pins: Vec::new(),
        });
        Ok(id)
    }
}

fn taken(name: &Name) -> SpecFault {
    name.span.fault(format!("`{}` is taken already; pick another name", name.text))
}

pub(super) fn check_free(site: &Site, name: &Name) -> Result<(), SpecFault> {
    if site.find(&name.text).is_some() || site.set(&name.text).is_some() {
        Err(taken(name))
    } else {
        Ok(())
    }
}

pub(super) fn declare(site: &mut Site, name: &Name, meaning: Meaning) -> Result<(), SpecFault> {
    check_free(site, name)?;
    site.symbols.push(Symbol { name: name.text.clone(), meaning });
    Ok(())
}
