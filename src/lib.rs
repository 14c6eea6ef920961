#![doc = include_str!("library/manual.md")]
// Parts of the engine serve only one of the front ends.
#![cfg_attr(not(all(feature = "cli", feature = "proptest")), allow(dead_code, unused_imports))]

// The bundled tasks are written as a user's would be.
extern crate self as gainsay;

#[cfg(test)]
#[macro_use]
#[path = "../tests/cli/tools.rs"]
mod tools;

mod cases;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod ctd;
mod digest;
mod draft;
mod failure;
mod input;
mod judge;
mod library;
mod log;
mod program;
mod replay;
mod report;
mod scale;
mod search;
mod session;
#[cfg(feature = "cli")]
mod setup;
mod shrink;
mod spec;
#[cfg(feature = "cli")]
mod starter;
#[cfg(feature = "cli")]
mod statement;
mod store;
#[cfg(feature = "cli")]
mod suite;
mod sync;
mod task;
#[cfg(feature = "cli")]
mod test_set;
mod text;
mod typed;
mod vocabulary;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::cli_main;
pub use input::{FromInput, Input};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use library::internals;
pub use library::{
    Error, Outcome, Report, Task, compare, compare_by, property, stateful, stateful_with,
};
pub use spec::{Spec, SpecError};
pub use vocabulary::Verdict;
