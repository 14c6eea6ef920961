//! Differential stress testing.

mod bundled;
mod cli;
mod corpus;
mod judge;
mod program;
mod report;
mod search;
mod shrink;
mod spec;
mod task;
mod text;

#[doc(hidden)]
pub use cli::cli_main;
