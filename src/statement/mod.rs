//! Turns a problem's statement into a spec, samples and limits.

mod document;
