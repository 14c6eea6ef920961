//! Where a walk gets its values, and how it tells of one that will not do.

use super::domain::Domain;
use super::error::Span;
use super::model::{Action, BlockId, VarId};
use super::parts::Parts;
use super::state::State;
use super::steer::Steering;

/// Why a walk ended early.
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub cause: Cause,
    /// The source's [`ValueSource::position`] at the time.
    pub position: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// A clause does not hold, with an explanation if the source gives them.
    Broken(Span, Option<String>),
    /// The source has nothing to offer, for a reason of its own.
    Refused(String),
    TooLarge,
}

/// What a source may ask to have done again after a [`Stop`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Retry {
    Value,
    Round(BlockId),
    Either(VarId),
}

pub(crate) type Walked<T = ()> = Result<T, Stop>;

pub(crate) trait ValueSource {
    /// Whether to check a graph after every edge, and not only after the last.
    const EAGER: bool = false;
    /// Whether hidden counts are found by asking [`ValueSource::has_round`].
    const COUNTS: bool = false;
    const STEERING: Steering = Steering::Nearest;

    /// A value for `var`. Only members of `domain` can lead to a valid case.
    fn value(&mut self, state: &State, var: VarId, domain: &Domain, attempt: u32) -> Walked<i128>;

    /// May append all of an array's values at once. Each must be a member of `domain`.
    fn fill(
        &mut self,
        _state: &State,
        _var: VarId,
        _domain: &Domain,
        _count: usize,
        _out: &mut Vec<i128>,
    ) {
    }

    fn start_loop(&mut self, _state: &State, _block: BlockId) -> Walked {
        Ok(())
    }

    fn start_round(&mut self, _state: &State, _block: BlockId, _attempt: u32) -> Walked {
        Ok(())
    }

    fn has_round(&mut self, _state: &State, _block: BlockId) -> bool {
        false
    }

    fn literal(&mut self, _text: &str) -> Walked {
        Ok(())
    }

    fn parts(&mut self, _state: &State, _parts: &Parts) -> Walked {
        Ok(())
    }

    fn end_line(&mut self) -> Walked {
        Ok(())
    }

    fn end_either(&mut self, _selector: VarId) {}

    fn retry(&mut self, _state: &State, _what: Retry, _attempt: u32) -> bool {
        false
    }

    fn position(&self) -> usize {
        0
    }

    fn rewind(&mut self, _position: usize) {}

    fn broken(&self, _state: &State, action: &Action) -> Stop {
        self.stop(Cause::Broken(action.clause, None))
    }

    /// Reports a flaw in a graph, at the edge that began at `position`.
    fn flawed(&self, clause: Span, _what: &str, position: usize) -> Stop {
        Stop { cause: Cause::Broken(clause, None), position }
    }

    fn stop(&self, cause: Cause) -> Stop {
        Stop { cause, position: self.position() }
    }
}
