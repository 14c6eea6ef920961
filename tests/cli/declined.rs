//! An oracle that declines inputs.
