//! Differential stress testing.

mod program;
mod shrink;
mod spec;
mod text;
