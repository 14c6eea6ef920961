//! A cell above a matrix's diagonal must leave its mirrored cell some value.

use super::room::{Room, Side};
use super::{Fact, Linear};
use crate::spec::expr::{Cond, Expr, Formula};
use crate::spec::model::{ActionKind, BlockId};

/// Up to so many values, each is tried for the mirrored cell. Beyond that, only its limits are.
const FEW_VALUES: i128 = 10;

impl Room<'_> {
    pub fn mirrors(&mut self) {
        let model = self.model;
        for var in 0..model.vars.len() {
            // What each clause demands of a pair, which is the same both ways round.
            let demands = model.actions_of(var).iter().filter_map(|action| match &action.kind {
                ActionKind::Check(Cond::Any(parts)) => {
                    Some((parts.last()?, parts.find(Expr::as_mirror)?, action.clause))
                }
                _ => None,
            });
            let Some((_, (_, rows, columns), clause)) = demands.clone().next() else { continue };
            let pair = Cond::All(demands.map(|(demand, ..)| demand.clone()).collect());
            let (mirror, domain) =
                (Expr::mirror(var, rows, columns), &self.analysis.vars[var].domain);
            let has_partner = if domain.len() <= FEW_VALUES {
                Cond::Any(
                    (0..domain.len())
                        .map(|rank| pair.replace(&mirror, &domain.nth(rank).into()))
                        .collect(),
                )
            } else {
                self.loosened(&pair, &mirror, &Expr::Var(var), rows)
            };
            let cond = Cond::Any(vec![
                Expr::Index(columns).at_most(Expr::Index(rows)),
                self.pruned(has_partner),
            ]);
            self.facts.push(Fact::new(cond, columns, clause));
        }
    }

    /// `cond`, with `mirror` at whichever limit of a cell suits each comparison.
    fn loosened(&self, cond: &Cond, mirror: &Expr, cell: &Expr, rows: BlockId) -> Cond {
        let each = |parts: &[Cond]| {
            parts.iter().map(|part| self.loosened(part, mirror, cell, rows)).collect()
        };
        let loose = match cond {
            Cond::All(parts) => return Cond::All(each(parts)),
            Cond::Any(parts) => return Cond::Any(each(parts)),
            _ if !cond.mentions(mirror) => return cond.clone(),
            Cond::Equal(a, b) => {
                return Cond::All(each(&[
                    a.clone().at_most(b.clone()),
                    b.clone().at_most(a.clone()),
                ]));
            }
            Cond::AtMost(a, b) => {
                let excess = Linear::difference(a, b);
                let (factor, rest) =
                    (excess.coefficient(mirror), excess.without(mirror).into_expr());
                let limit = self
                    .extreme(cell, Side::lowering(factor), rows)
                    .filter(|_| !rest.mentions(mirror));
                limit.map(|limit| rest.plus(limit.times(factor)).at_most(0))
            }
            _ => None,
        };
        loose.unwrap_or(Cond::All(Vec::new()))
    }

    /// Without the parts that come out the same in every input.
    fn pruned(&self, cond: Cond) -> Cond {
        let open = |parts: Vec<Cond>| {
            let open = parts.into_iter().filter(|part| self.intervals.truth(part).is_none());
            open.map(|part| self.pruned(part)).collect()
        };
        match (self.intervals.truth(&cond), cond) {
            (Some(true), _) => Cond::All(Vec::new()),
            (Some(false), _) => Cond::Any(Vec::new()),
            (None, Cond::All(parts)) => Cond::All(open(parts)),
            (None, Cond::Any(parts)) => Cond::Any(open(parts)),
            (None, other) => other,
        }
    }
}
