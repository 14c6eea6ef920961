//! Differential stress testing.

mod program;
