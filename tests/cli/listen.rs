//! `gainsay listen`.
