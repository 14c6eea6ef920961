//! The cells of a matrix, seen from inside the `repeat` of its rows: `a[i][j]` and `a[j][i]`.

use super::expression::Value;

use super::{Lowering, Meaning, Site, Symbol};
use crate::spec::error::{Span, SpecFault};
use crate::spec::expr::{Cond, Expr, Formula, Place};
use crate::spec::model::{ActionKind, BlockId, BlockKind, VarId};
use crate::spec::solve::Linear;
use crate::spec::syntax::{Term, TermKind};

/// A variable, and the loops of its rows and columns.
type Matrix = (VarId, BlockId, BlockId);

/// Only a check can wait for the rows that are still to come.
pub(super) fn refuse_mirror(formula: &impl Formula, span: Span) -> Result<(), SpecFault> {
    formula
        .find(Expr::as_mirror)
        .map_or(Ok(()), |_| Err(span.fault("`a[j][i]` can only be compared")))
}

impl Lowering<'_> {
    /// The matrix and both subscripts, if `term` gives two to the row of the site's `repeat`.
    fn as_cell<'t>(&self, site: &Site, term: &'t Term) -> Option<(Matrix, [&'t Term; 2])> {
        let TermKind::Subscript(inner, column) = &term.kind else { return None };
        let TermKind::Subscript(item, row) = &inner.kind else { return None };
        let Meaning::Item { var, .. } = site.find(item.name()?)? else { return None };
        let columns = self.model.vars[var].block;
        let (rows, kind) =
            (self.model.blocks[columns].parent, |block: BlockId| self.model.blocks[block].kind);
        let is_row = matches!(kind(columns), BlockKind::Array | BlockKind::Text)
            && kind(rows) == BlockKind::Repeat;
        (is_row && site.block == rows).then_some(((var, rows, columns), [row, column]))
    }

    /// The site, with an undeclared `i` for the row and `j` for the column if `term` names a cell.
    pub(super) fn with_cell_indices(&self, site: &Site, term: &Term) -> Site {
        let mut site = site.clone();
        let cell = term.descendants().into_iter().find_map(|term| self.as_cell(&site, term));
        let Some(((_, rows, columns), _)) = cell else { return site };
        let is_index =
            |name, block| matches!(site.find(name), Some(Meaning::Index(it)) if it == block);
        let blocks = if is_index("j", rows) || is_index("i", columns) {
            [columns, rows]
        } else {
            [rows, columns]
        };
        for (name, block) in ["i", "j"].into_iter().zip(blocks) {
            if site.find(name).is_none() {
                site.symbols.push(Symbol { name: name.to_owned(), meaning: Meaning::Index(block) });
            }
        }
        site
    }

    pub(super) fn cell(&mut self, site: &Site, term: &Term) -> Result<Option<Value>, SpecFault> {
        let Some(((var, rows, columns), [row, column])) = self.as_cell(site, term) else {
            return Ok(None);
        };
        let mut round = |index, block: BlockId| {
            let round = self.integer(site, index)?.minus(self.model.blocks[block].first.clone());
            Ok::<_, SpecFault>(Linear::of(&round))
        };
        let (row, column) = (round(row, rows)?, round(column, columns)?.into_expr());
        let steps = match row.as_shifted() {
            Some((&Expr::Index(own), 0)) if own == rows && column == Expr::Index(columns) => Vec::new(),
            Some((&Expr::Index(own), 0)) if own == rows => vec![(columns, column)],
            Some((&Expr::Index(own), ..0)) if own == rows => vec![(rows, row.into_expr()), (columns, column)],
            Some((&Expr::Index(other), 0)) if other == columns && column == Expr::Index(rows) => vec![(rows, row.into_expr()), (columns, column)],
            _ => return Err(term.span.fault("a row sees its own cells, those above such as `a[i-1][j]`, and the mirrored `a[j][i]`")),
        };
        Ok(Some(Value::Item(vec![Place { var, steps }], Vec::new())))
    }

    /// Checks each pair of mirrored cells both ways round, when the later one comes.
    pub(super) fn require_mirrored(
        &mut self,
        cond: Cond,
        matrix: Matrix,
        span: Span,
    ) -> Result<(), SpecFault> {
        let (var, rows, columns) = matrix;
        let (own, mirror) = (Expr::Var(var), Expr::mirror(var, rows, columns));
        let (row, column) = (|| Expr::Index(rows), || Expr::Index(columns));
        let cond = cond.rewrite(&|expr| match expr {
            Expr::At(place) if let [(block, round)] = &place.steps[..] => ((place.var, *block)
                == (var, columns)
                && Linear::of(round) == Linear::of(&column()))
            .then(|| own.clone()),
            _ => None,
        });
        let swaps = [
            (own.clone(), mirror.clone()),
            (mirror.clone(), own.clone()),
            (row(), column()),
            (column(), row()),
        ];
        let swapped =
            |expr: &Expr| swaps.iter().find(|(old, _)| old == expr).map(|(_, new)| new.clone());
        let rest = cond.rewrite(&|expr| swapped(expr).map(|_| 0.into()));
        if !self.model.precedes(&rest, rows) || !self.finished_loops(&rest, rows).is_empty() {
            return Err(span.fault("beside `a[j][i]`, a clause sees `a[i][j]`, both indices, and single values from before the matrix"));
        }
        let on_diagonal =
            Cond::Any(vec![Cond::Unequal(row(), column()), cond.replace(&mirror, &own)]);
        let below =
            Cond::Any(vec![row().at_most(column()), Cond::All(vec![cond.rewrite(&swapped), cond])]);
        self.require_of_cells(matrix, [on_diagonal, below], span)
    }

    pub(super) fn symmetric(
        &mut self,
        site: &Site,
        item: &Term,
        span: Span,
    ) -> Result<(), SpecFault> {
        let var = self.variable(&self.homes(site, item)[0], item)?;
        let columns = self.model.vars[var].block;
        let row = &self.model.blocks[columns];
        let rows = row.parent;
        if site.header_of != Some(rows) || !matches!(row.kind, BlockKind::Array | BlockKind::Text) {
            return Err(span.fault(
                "`symmetric` stands on a `repeat`, and names the array or string that is its row",
            ));
        }
        let same = Cond::Equal(Expr::Var(var), Expr::mirror(var, rows, columns));
        self.require_of_cells((var, rows, columns), [same], span)
    }

    /// Makes the matrix square, and checks each cell as it comes.
    fn require_of_cells(
        &mut self,
        (var, rows, columns): Matrix,
        conds: impl IntoIterator<Item = Cond>,
        span: Span,
    ) -> Result<(), SpecFault> {
        let [width, height] = [columns, rows].map(|block| self.model.blocks[block].count.clone());
        self.require(Cond::Equal(width, height), rows, span)?;
        let check = |cond| self.attach(self.after(var), ActionKind::Check(cond), span);
        conds.into_iter().try_for_each(check)
    }
}
