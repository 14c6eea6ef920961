//! Looks for hidden values that give an input, by trying them in order.

use std::cell::Cell;

use super::Spec;
use super::domain::Domain;
use super::expr::{Expr, Formula};
use super::model::{Action, ActionKind, BlockId, Format, Model, NodeKind, Presence, ROOT, VarId};
use super::refusal::InputError;
use super::source::{Cause, Stop, ValueSource, Walked};
use super::state::State;
use super::steer::Steering;
use super::values::Values;
use super::walk::walk;

/// The values and rounds that one search may go through. A count, so that its outcome repeats.
const STEPS: i128 = 2_000_000;

struct Guesser<'a> {
    written: &'a Values,
    /// Each hidden value on the path: its variable, the value, and the one to try after it.
    guesses: Vec<(VarId, i128, Option<i128>)>,
    depth: usize,
    /// How many of the guesses can be to blame for the latest broken clause.
    to_blame: Cell<usize>,
    steps_left: i128,
}

impl Spec {
    /// As [`Spec::read`], with hidden values that give the input. `None` if a search could neither
    /// find such values nor rule them out.
    pub(crate) fn recover(&self, input: &[u8]) -> Result<Option<Values>, InputError> {
        let written = self.read(input)?;
        if !self.has_hidden_values() {
            return Ok(Some(written));
        }
        let (guesses, depth, to_blame) = Default::default();
        let mut guesser =
            Guesser { written: &written, guesses, depth, to_blame, steps_left: STEPS };
        let mut state = self.state();
        loop {
            guesser.depth = 0;
            guesser.to_blame.set(usize::MAX);
            if walk(&mut state, &mut guesser).is_ok() {
                return Ok(Some(state.values));
            }
            if guesser.steps_left < 0 {
                return Ok(None);
            }
            if !guesser.advance() {
                break;
            }
        }
        if has_rival_branches(self.model()) {
            return Ok(None);
        }
        let message = "no hidden values that the spec allows give this input".to_owned();
        Err(InputError { line: 1, column: 1, message })
    }
}

/// Whether a line might have been read as another alternative, for which hidden values do exist.
fn has_rival_branches(model: &Model) -> bool {
    model.vars.iter().any(|var| {
        let Format::Selector(branches) = &var.format else { return false };
        let mut starts = Vec::new();
        !branches.iter().all(|&branch| match model.blocks[branch].nodes.get(1).map(|it| &it.kind) {
            Some(NodeKind::Literal(text)) if !starts.contains(&text) => {
                starts.push(text);
                true
            }
            _ => false,
        })
    })
}

impl Guesser<'_> {
    /// Moves to the next path that can do better. False once there is none.
    fn advance(&mut self) -> bool {
        self.guesses.truncate(self.to_blame.get());
        while let Some((var, _, next)) = self.guesses.pop() {
            if let Some(next) = next {
                self.guesses.push((var, next, None));
                return true;
            }
        }
        false
    }

    fn spend(&mut self, steps: i128) -> Walked {
        self.steps_left -= steps;
        if self.steps_left < 0 { Err(self.stop(Cause::TooLarge)) } else { Ok(()) }
    }
}

impl ValueSource for Guesser<'_> {
    const STEERING: Steering = Steering::Off;

    fn value(&mut self, state: &State, var: VarId, domain: &Domain, _attempt: u32) -> Walked<i128> {
        self.spend(1)?;
        let none = self.stop(Cause::TooLarge);
        if state.model.vars[var].presence != Presence::Hidden {
            return self.written.columns[var]
                .get(state.values.columns[var].len())
                .copied()
                .ok_or(none);
        }
        if self.depth == self.guesses.len() {
            self.guesses.push((var, domain.nearest(0).ok_or(none)?, None));
        }
        let (_, value, next) = &mut self.guesses[self.depth];
        *next = domain.next_by_magnitude(*value);
        self.depth += 1;
        Ok(*value)
    }

    fn start_loop(&mut self, state: &State, block: BlockId) -> Walked {
        self.spend(state.cursors[block].count)
    }

    /// Where a clause outside all loops reads single values only, no later guess can mend it.
    fn broken(&self, state: &State, action: &Action) -> Stop {
        let model = state.model;
        let is_single = |expr: &Expr| match expr {
            Expr::Var(var) => model.vars[*var].block == ROOT && model.vars[*var].size_of.is_none(),
            other => model.block_read_by(other).is_none(),
        };
        let is_at_root = |own: &Action| std::ptr::eq(own, action);
        if let (ActionKind::Check(cond), []) = (&action.kind, &action.over[..])
            && !cond.has(|expr| !is_single(expr))
            && model.blocks[ROOT].nodes.iter().flat_map(|node| &node.actions).any(is_at_root)
        {
            let last = self.guesses.iter().rposition(|(var, ..)| cond.mentions(&Expr::Var(*var)));
            self.to_blame.set(last.map_or(0, |last| last + 1));
        }
        self.stop(Cause::Broken(action.clause, None))
    }
}
