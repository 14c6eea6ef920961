#![doc = include_str!("library/manual.md")]

// The bundled tasks are written as a user's would be.
extern crate self as gainsay;

#[cfg(test)]
#[macro_use]
#[path = "../tests/cli/tools.rs"]
mod tools;

mod bundled;
mod cli;
mod corpus;
mod draft;
mod input;
mod judge;
mod library;
mod program;
mod report;
mod scale;
mod search;
mod shrink;
mod spec;
mod starter;
mod task;
mod text;

#[doc(hidden)]
pub use cli::cli_main;
pub use input::{FromInput, Input};
#[doc(hidden)]
pub use library::internals;
pub use library::{Error, Task};
pub use spec::{Spec, SpecError};
