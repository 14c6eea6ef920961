//! What a walk does for the clauses: it checks conditions, and keeps totals, groups and sets.

use super::Walk;
use crate::spec::expr::{Expr, INFINITY, Place, gcd};
use crate::spec::model::{Action, ActionKind, BlockId, Fold};
use crate::spec::source::{ValueSource, Walked};
use crate::spec::state::Cursor;

impl<S: ValueSource> Walk<'_, '_, S> {
    pub(super) fn check_graph(&self, block: BlockId, positions: &[usize], whole: bool) -> Walked {
        let Some(graph) = &self.state.model.blocks[block].graph else { return Ok(()) };
        let [from, to] = graph
            .ends
            .map(|end| &self.state.values.columns[end][self.state.cursors[block].start..]);
        let Some(flaw) =
            graph.flags.flaw(self.state.eval(&graph.vertices).unwrap_or(0), from, to, whole)
        else {
            return Ok(());
        };
        let position = flaw.edge.and_then(|edge| positions.get(edge).copied());
        Err(self.source.flawed(graph.clause, flaw.what, position.unwrap_or(self.source.position())))
    }

    pub(super) fn check_arrangements(&self, block: BlockId, whole: bool) -> Walked {
        self.state.model.blocks[block].arrangements.iter().try_for_each(|arrangement| {
            arrangement.flaw(self.state, whole).map_or(Ok(()), |what| {
                Err(self.source.flawed(arrangement.clause, &what, self.source.position()))
            })
        })
    }

    /// Whether the action claims what has been claimed before, or what a set rules out.
    pub(super) fn is_taken(&self, action: &Action) -> bool {
        if let ActionKind::Member { set, parts, is_inside } = &action.kind {
            return !self.state.is_placed(*set, parts, *is_inside);
        }
        let ActionKind::Claim(group, key) = &action.kind else { return false };
        let seen = &self.state.groups[*group];
        match single_number(key) {
            Some(number) => self.state.eval(number).is_ok_and(|number| seen.has(number)),
            None => self.state.key(key).is_ok_and(|key| seen.has_key(&key)),
        }
    }

    pub(super) fn perform(&mut self, action: &Action, over: &[BlockId]) -> Walked {
        let state = &mut *self.state;
        if let [block, inner @ ..] = over {
            let rounds =
                state.values.rounds(*block, state.cursors[state.model.blocks[*block].parent].round);
            let (start, count) = (rounds.start, rounds.len() as i128);
            self.spend(count)?;
            return rounds.into_iter().try_for_each(|round| {
                self.state.cursors[*block] = Cursor { round, start, count };
                self.perform(action, inner)
            });
        }
        let fine = match &action.kind {
            ActionKind::Check(cond) => state.holds(cond),
            ActionKind::Claim(group, key) => match single_number(key) {
                Some(number) => {
                    state.eval(number).map_or(true, |number| state.groups[*group].add(number))
                }
                None => state.key(key).map_or(true, |key| state.groups[*group].add_key(key)),
            },
            ActionKind::Forget(group) => {
                state.groups[*group].truncate(0);
                true
            }
            ActionKind::Add(total, term) => {
                if let Ok(term) = state.eval(term) {
                    let so_far = &mut state.totals[*total];
                    *so_far = match state.model.totals[*total].fold {
                        Fold::Sum => (*so_far + term).clamp(1 - INFINITY, INFINITY - 1),
                        Fold::Min => term.min(*so_far),
                        Fold::Max => term.max(*so_far),
                        Fold::Gcd => gcd(*so_far, term),
                    };
                }
                true
            }
            ActionKind::Balanced(var) => state
                .text(&Expr::Text(Place { var: *var, steps: Vec::new() }))
                .is_ok_and(is_balanced),
            ActionKind::Member { set, parts, is_inside } => {
                state.is_placed(*set, parts, *is_inside)
            }
            ActionKind::Change(set, change) => {
                state.change(*set, change);
                true
            }
        };
        if fine { Ok(()) } else { Err(self.source.broken(state, action)) }
    }
}

fn single_number(key: &[Expr]) -> Option<&Expr> {
    match key {
        [number] if !matches!(number, Expr::Text(_)) => Some(number),
        _ => None,
    }
}

fn is_balanced(brackets: &[i128]) -> bool {
    let deeper = |depth: usize, &c: &i128| {
        depth.checked_add_signed(if c == i128::from(b'(') { 1 } else { -1 })
    };
    brackets.iter().try_fold(0, deeper) == Some(0)
}
