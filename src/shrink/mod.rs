//! Makes a failing input smaller.

pub(crate) mod choices;
