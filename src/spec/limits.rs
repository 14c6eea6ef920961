//! Limits on specs and cases, well above real use. `docs/spec.md` lists them.

pub(crate) const SPEC_BYTES: usize = 64 << 10;
pub(crate) const LINE_TOKENS: usize = 1000;
pub(crate) const NAMES: usize = 256;
pub(crate) const COMPARISONS: usize = 5000;
pub(crate) const NESTING: usize = 32;
pub(crate) const DECIMALS: u32 = 18;
/// The largest magnitude of a value, counted in its last decimal place.
pub(crate) const VALUE: i128 = 10_i128.pow(36);

/// The same for a polygon's coordinate, so that a cross product fits.
pub(crate) const COORDINATE: i128 = 10_i128.pow(18);
/// The most numbers and characters in one case.
pub(crate) const CASE_VALUES: usize = 50_000_000;

pub(crate) const TOO_LARGE_A_NUMBER: &str =
    "numbers reach 1e36, with 18 decimals at most; use a string beyond that";
