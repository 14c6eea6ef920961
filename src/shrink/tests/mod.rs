mod arrangements;
mod blind;
mod choices;
mod hidden;
mod reduction;
mod typed;
mod values;

use super::Predicate;

/// Asks a closure about one input at a time.
struct Each<F>(F);

impl<F: FnMut(&[u8]) -> anyhow::Result<bool>> Predicate for Each<F> {
    fn first_failing(&mut self, inputs: &[&[u8]]) -> anyhow::Result<Option<usize>> {
        for (at, input) in inputs.iter().enumerate() {
            if self.0(input)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }
}
