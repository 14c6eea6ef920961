//! An input as a function sees it: its text, and its values by name.

mod solver;
mod take;

use std::any::type_name;
use std::fmt;
use std::sync::OnceLock;

use crate::spec::{Buffers, InputError, Spec};
use crate::text;
pub(crate) use solver::{PANIC_AS_AN_ANSWER, Solver};
pub use take::FromInput;

/// One input of a task. It prints as its text.
#[derive(Clone)]
pub struct Input {
    text: String,
    spec: Option<Spec>,
    parsed: OnceLock<Parsed>,
}

/// What the spec makes of the text.
#[derive(Clone, Default)]
struct Parsed {
    buffers: Buffers,
    fault: Option<InputError>,
}

impl Parsed {
    fn read(&mut self, spec: &Spec, text: &str) {
        self.fault = spec.read_into(&mut self.buffers, text.as_bytes()).err();
    }
}

impl Input {
    /// The whole input, as a program would find it on its standard input.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The value that the spec calls `name`.
    ///
    /// | In the spec | Read it as |
    /// |---|---|
    /// | an integer | any integer type that holds it |
    /// | a real | `f64` |
    /// | a string | `String`, `Vec<char>` or `Vec<u8>` |
    /// | one of a set of words | `String` |
    /// | an integer that can pass 10^36 | `String`, with its sign; or its digits as `Vec<char>` or `Vec<u8>` |
    /// | an array, or a name inside a `repeat` | one `Vec` for each of these around the value |
    /// | a name in only some alternatives of an `either` | an `Option` around the value |
    /// | `either` itself | an integer: which alternative was taken, from 0 |
    ///
    /// # Panics
    ///
    /// If the spec has no such name or hides it, or the value does not fit `T`.
    #[track_caller]
    pub fn get<T: FromInput>(&self, name: &str) -> T {
        match self.find(name) {
            Ok(value) => value,
            Err(cause) => panic!("cannot read `{name}` as {}: {cause}", short_name::<T>()),
        }
    }

    pub(crate) fn new(spec: Option<Spec>, bytes: &[u8]) -> Self {
        let mut input = Self { text: String::new(), spec, parsed: OnceLock::new() };
        input.replace(bytes);
        input
    }

    /// Becomes another input of the same spec.
    pub(crate) fn replace(&mut self, bytes: &[u8]) {
        // No spec allows the mark, but a strategy may well give one.
        let bytes = if self.spec.is_some() { text::without_bom(bytes) } else { bytes.into() };
        self.text.clear();
        match str::from_utf8(&bytes) {
            Ok(text) => self.text.push_str(text),
            Err(_) => self.text.push_str(&String::from_utf8_lossy(&bytes)),
        }
        // Whoever asked for the last input's values will want these, which can take their memory.
        if let (Some(spec), Some(parsed)) = (&self.spec, self.parsed.get_mut()) {
            parsed.read(spec, &self.text);
        }
    }

    /// Why the spec refuses this input, if it does.
    pub(crate) fn fault(&self) -> Option<&InputError> {
        self.parsed(self.spec.as_ref()?).fault.as_ref()
    }

    fn parsed(&self, spec: &Spec) -> &Parsed {
        self.parsed.get_or_init(|| {
            let mut parsed = Parsed::default();
            parsed.read(spec, &self.text);
            parsed
        })
    }

    fn find<T: FromInput>(&self, name: &str) -> Result<T, String> {
        let spec = self.spec.as_ref().ok_or("the task has no spec, so use `text`")?;
        match self.parsed(spec) {
            Parsed { fault: Some(fault), .. } => Err(format!("bad input: {fault}")),
            Parsed { buffers, .. } => take::take(spec.model(), &buffers.values, name),
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}

/// `Vec<String>` for `alloc::vec::Vec<alloc::string::String>`.
fn short_name<T>() -> String {
    let parts = type_name::<T>().split_inclusive('<');
    parts.filter_map(|part| part.rsplit("::").next()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::tests::{cases, recipes, spec};

    #[test]
    fn an_input_reads_the_same_whatever_was_read_before_it() {
        for (spec, sample) in recipes() {
            let mut reused = Input::new(Some(spec.clone()), sample.as_bytes());
            for case in cases(&spec, 10, 8) {
                for text in [&case[..case.len() / 2], &case] {
                    reused.replace(text.as_bytes());
                    let Parsed { buffers, fault } = reused.parsed(&spec);
                    let read = fault.as_ref().map_or(Ok(buffers.values.clone()), Err);
                    let fresh = spec.read(text.as_bytes()).map_err(|it| it.to_string());
                    assert_eq!(read.map_err(|it| it.to_string()), fresh, "{spec:?}");
                }
            }
        }
    }

    #[test]
    fn an_array_with_one_value_that_does_not_fit_is_refused() {
        let input = Input::new(Some(spec("a[3] | -5 <= a <= 1000")), b"0 256 -5\n");
        assert_eq!(input.get::<Vec<i16>>("a"), [0, 256, -5]);
        assert_eq!(input.find::<Vec<u8>>("a"), Err("256 does not fit".to_owned()));
    }

    #[test]
    fn parts_lines_and_long_integers_are_read_by_name_and_hidden_values_are_not() {
        let spec = spec(
            "h:m | 0 <= h, m < 60; padded(h, m, 2) / x[hidden k] | k <= 3; |x| <= 1e50 / \
             hidden p | 1 <= p <= 9 / s | s in [a ]; len(s) <= p",
        );
        let input = Input::new(Some(spec), b"07:30\n5 -12 0\na  a\n");
        assert_eq!(["h", "m", "k"].map(|name| input.get::<u8>(name)), [7, 30, 3]);
        assert_eq!(input.get::<Vec<String>>("x"), ["5", "-12", "0"]);
        assert_eq!(input.get::<String>("s"), "a  a");
        assert_eq!(input.find::<u8>("p"), Err("it is hidden, so no input shows it".to_owned()));
    }
}
