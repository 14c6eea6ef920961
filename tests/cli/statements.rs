//! `gainsay init --statement`.
