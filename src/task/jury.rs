//! The oracle of an interactive task, and what has been learnt of it.

use std::sync::Mutex;

use super::Actor;
use crate::sync::lock;

/// It is apart from a task's other programs, as it may be of no use, and then must cost nothing.
pub(crate) struct Jury {
    pub oracle: Actor,
    manner: Mutex<Manner>,
}

/// How the oracle gives an answer. It only ever moves down this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Manner {
    /// It reads the input and prints the answer, for all that is known.
    Reads,
    /// It does, and cannot hold a dialogue.
    OnlyReads,
    /// It is an interactive solution, and the answer is what the interactor writes of it.
    Plays,
    /// Nothing reads the answer.
    Unneeded,
}

impl Jury {
    pub fn new(oracle: Actor) -> Self {
        Self { oracle, manner: Mutex::new(Manner::Reads) }
    }

    pub fn manner(&self) -> Manner {
        *lock(&self.manner)
    }

    pub fn learn(&self, manner: Manner) {
        let mut known = lock(&self.manner);
        *known = manner.max(*known);
    }
}
