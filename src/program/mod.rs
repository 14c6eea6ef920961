//! Builds, caches and executes programs.

#![allow(unsafe_code)]

mod execution;

pub(crate) use execution::{Call, Cancel, End, Execution, Executor, Limits, Way};
