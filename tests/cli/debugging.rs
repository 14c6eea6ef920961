//! `replay --debug` and `--flags`.
