//! What is known of an oracle's declining inputs, which it does by its exit status.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Actor;
use crate::program::End;

/// An oracle ends so to say that the statement rules an input out. Automake's tests skip so too.
pub(crate) const DECLINING: End = End::Exited(77);

type Build = Box<dyn Fn() -> Option<Actor> + Send + Sync>;

#[derive(Default)]
pub(crate) struct Declines {
    has_any: AtomicBool,
    /// The oracle has been tried on a first few cases, to see whether it declines any.
    pub probed: OnceLock<()>,
    late_oracle: Option<(Build, OnceLock<Option<Actor>>)>,
}

impl Declines {
    pub fn note(&self) {
        self.has_any.store(true, Ordering::Relaxed);
    }

    /// If so, the spec allows inputs that the task does not, and only the oracle can tell which.
    pub fn any(&self) -> bool {
        self.has_any.load(Ordering::Relaxed)
    }

    /// For a command that needs the oracle only once a solution has failed.
    pub fn with_late_oracle(&mut self, build: impl Fn() -> Option<Actor> + Send + Sync + 'static) {
        self.late_oracle = Some((Box::new(build), OnceLock::new()));
    }

    /// This may compile.
    pub fn late_oracle(&self) -> Option<&Actor> {
        self.late_oracle.as_ref().and_then(|(build, built)| built.get_or_init(build).as_ref())
    }
}
