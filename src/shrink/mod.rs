//! Makes a failing input smaller.
//!
//! A [`Reduction`] owns the best input. Passes see it through a view: as a spec's values, as a
//! value of a Rust type, or as a generator's random choices.

mod blind;
mod choices;
mod outline;
mod reduction;
mod size;
mod typed;
mod values;

pub(crate) use blind::by_text;
pub(crate) use choices::by_choices;
pub(crate) use outline::Outline;
pub(crate) use reduction::{Effort, Halt, Predicate, Reduction, Step, finish};
pub(crate) use size::input_size;
pub(crate) use typed::by_type;
pub(crate) use values::{by_spec, by_spec_from};

#[cfg(test)]
mod tests;
