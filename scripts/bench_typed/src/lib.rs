//! Bugs in old releases of published crates. Each module has a `Case`, and either a function with
//! its model or a property. `tests/` has the test of each, once for gainsay and once for proptest.

pub mod bitmaps;
pub mod graphs;
pub mod ranges;
pub mod ratios;
pub mod strings;
