//! The error by which a type's `Deserialize` tells what it wants.

use std::fmt;

use serde::de;

use super::shape::{Id, Node};
use super::value::Path;

/// Why a value was not taken.
#[derive(Debug)]
pub(super) struct Snag {
    pub cause: Cause,
    /// To the value at fault, from the inside out.
    path: Path,
}

#[derive(Debug)]
pub(super) enum Cause {
    /// An unknown node turns out to be this one, of so many parts, and read by this visitor.
    Asked(Id, Box<Node>, usize, &'static str),
    /// The field is another name for the one before it.
    Alias,
    Refused(String),
    /// No shape describes the type, for this reason.
    Opaque(&'static str),
}

impl Snag {
    pub fn path(&self) -> Path {
        self.path.iter().rev().copied().collect()
    }

    pub fn inside(mut self, at: usize) -> Self {
        self.path.push(at);
        self
    }
}

impl From<Cause> for Snag {
    fn from(cause: Cause) -> Self {
        Self { cause, path: Path::new() }
    }
}

impl fmt::Display for Snag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match &self.cause {
            Cause::Asked(..) => "its type is not known",
            Cause::Alias => "a field is given twice",
            Cause::Refused(why) => why,
            Cause::Opaque(why) => why,
        })
    }
}

impl std::error::Error for Snag {}

impl de::Error for Snag {
    fn custom<T: fmt::Display>(why: T) -> Self {
        Cause::Refused(why.to_string()).into()
    }

    fn duplicate_field(_: &'static str) -> Self {
        Cause::Alias.into()
    }
}
