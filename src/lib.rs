//! Differential stress testing.

mod program;
mod shrink;
