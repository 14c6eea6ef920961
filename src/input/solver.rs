//! Adapts a user's function of an [`Input`] to a [`Function`] of bytes.

use std::fmt::{Display, Write};
use std::sync::Arc;

use super::Input;
use crate::program::{Function, catch_panic};
use crate::spec::Spec;

pub(crate) const PANIC_AS_AN_ANSWER: &str = "(a panic)";

/// Appends its answer to the string.
type Solve = dyn Fn(&Input, &mut String) + Send + Sync;

/// A user's solution or oracle, before its spec is known.
#[derive(Clone)]
pub(crate) struct Solver(Arc<Solve>);

impl Solver {
    pub fn new<T: Display>(solve: impl Fn(&Input) -> T + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |input: &Input, answer: &mut String| {
            write!(answer, "{}", solve(input)).expect("the answer's `Display` failed");
        }))
    }

    /// For a function of a float, so that a whole one is not taken for an integer.
    pub fn with_a_point(self) -> Self {
        Self(Arc::new(move |input: &Input, answer: &mut String| {
            self.0(input, answer);
            if answer.ends_with(|it: char| it.is_ascii_digit()) && !answer.contains('.') {
                answer.push_str(".0");
            }
        }))
    }

    /// Makes every panic the same answer.
    pub fn answering_panics(self) -> Self {
        Self(Arc::new(move |input: &Input, answer: &mut String| {
            if catch_panic(|| self.0(input, answer)).is_err() {
                *answer = PANIC_AS_AN_ANSWER.to_owned();
            }
        }))
    }

    /// Lets the function read its input by the names of `spec`.
    pub fn reading(self, spec: Option<Spec>) -> Function {
        self.into_function(spec, false)
    }

    /// The same, and the function declines an input that `spec` refuses.
    pub fn limited_to(self, spec: Option<Spec>) -> Function {
        self.into_function(spec, true)
    }

    fn into_function(self, spec: Option<Spec>, limited: bool) -> Function {
        Function::new(move || {
            let solve = Arc::clone(&self.0);
            let mut input = Input::new(spec.clone(), b"");
            move |bytes: &[u8], answer: &mut String| {
                input.replace(bytes);
                if limited && let Some(fault) = input.fault() {
                    return Err(fault.to_string());
                }
                solve(&input, answer);
                Ok(())
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::program::{Call, Cancel, End, Limits};

    #[test]
    fn a_limited_function_declines_a_larger_input_and_says_why() {
        let spec = Spec::compile("input.spec", "n | 1 <= n <= 100", "n <= 10").unwrap();
        let function = Solver::new(|input| input.get::<u8>("n") * 2).limited_to(Some(spec));
        let limits = Limits { time: Duration::from_secs(60), ..Limits::default() };
        let mut executor = function.executor();
        let [small, large] = [b"10\n", b"11\n"].map(|stdin| {
            let call = Call { stdin, ..Call::default() };
            executor.run(&[call], &limits, &Cancel::default()).unwrap().remove(0)
        });
        assert_eq!([small.end, large.end], [End::Exited(0), End::Declined]);
        assert_eq!(small.stdout, b"20");
        assert!(String::from_utf8_lossy(&large.stderr).contains("n <= 10"));
    }
}
