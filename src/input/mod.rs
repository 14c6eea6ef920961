//! An input as a function sees it: its text, and its values by name.

mod solver;

use std::any::type_name;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::spec::anatomy::{BlockId, BlockKind, Format, Model, Presence, ROOT, VarId};
use crate::spec::{InputError, Spec, Values};
use crate::text;
pub(crate) use solver::{PANIC_AS_AN_ANSWER, Solver};

/// One input of a task. It prints as its text.
#[derive(Clone)]
pub struct Input {
    text: String,
    spec: Option<Spec>,
    case: OnceLock<Result<Values, InputError>>,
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
        let mut input = Self { text: String::new(), spec, case: OnceLock::new() };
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
        self.case.take();
    }

    /// Why the spec refuses this input, if it does.
    pub(crate) fn fault(&self) -> Option<&InputError> {
        self.parsed(self.spec.as_ref()?).as_ref().err()
    }

    fn parsed(&self, spec: &Spec) -> &Result<Values, InputError> {
        self.case.get_or_init(|| spec.read(self.text.as_bytes()))
    }

    fn find<T: FromInput>(&self, name: &str) -> Result<T, String> {
        let spec = self.spec.as_ref().ok_or("the task has no spec, so use `text`")?;
        let case = self.parsed(spec).as_ref().map_err(|fault| format!("bad input: {fault}"))?;
        let model = spec.model();
        let named = |&var: &VarId| name_of(model, var) == Some(name);
        let vars: SmallVec<[VarId; 4]> = (0..model.vars.len()).filter(named).collect();
        if vars.iter().any(|&var| model.vars[var].presence == Presence::Hidden) {
            return Err("it is hidden, so no input shows it".to_owned());
        } else if vars.is_empty() {
            let names = (0..model.vars.len()).filter_map(|var| name_of(model, var));
            let hint = text::nearest(name, names).map(|near| format!("; did you mean `{near}`?"));
            return Err(format!("the spec has no such name{}", hint.unwrap_or_default()));
        }
        let named = Named { model, case, vars: &vars };
        T::take(&named, named.find(ROOT, 0)?)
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

fn name_of(model: &Model, var: VarId) -> Option<&str> {
    match model.vars[var].format {
        Format::Length => None,
        Format::Selector(_) => Some("either"),
        _ if model.vars[var].name.is_empty() => None,
        _ => Some(&model.vars[var].name),
    }
}

/// `Vec<String>` for `alloc::vec::Vec<alloc::string::String>`.
fn short_name<T>() -> String {
    let parts = type_name::<T>().split_inclusive('<');
    parts.filter_map(|part| part.rsplit("::").next()).collect()
}

/// The types that [`Input::get`] can give. It cannot be implemented outside this crate.
pub trait FromInput: Take {}

impl<T: Take> FromInput for T {}

// These three are `pub` only because `FromInput` mentions them. No path outside the crate leads here.

pub trait Take: Sized {
    fn take(named: &Named<'_>, found: Found) -> Result<Self, String>;
}

/// The variables that share one name: several, if it is in several alternatives of an `either`.
pub struct Named<'a> {
    model: &'a Model,
    case: &'a Values,
    vars: &'a [VarId],
}

/// What a name stands for in one round of one block.
#[derive(PartialEq)]
pub enum Found {
    Value(VarId, i128),
    Loop(BlockId, Range<usize>),
    Absent,
}

impl Named<'_> {
    #[inline]
    fn find(&self, block: BlockId, round: usize) -> Result<Found, String> {
        match *self.vars {
            [var] if self.model.vars[var].block == block => {
                Ok(Found::Value(var, self.case.columns[var][round]))
            }
            _ => self.search(block, round),
        }
    }

    fn search(&self, block: BlockId, round: usize) -> Result<Found, String> {
        let ways = self.vars.iter().map(|&var| self.towards(var, block, round));
        let mut present = ways.filter(|found| *found != Found::Absent);
        let first = present.next().unwrap_or(Found::Absent);
        if present.any(|other| other != first) {
            return Err("two places in the spec have this name; rename one".to_owned());
        }
        Ok(first)
    }

    fn towards(&self, var: VarId, block: BlockId, round: usize) -> Found {
        let home = self.model.vars[var].block;
        if home == block {
            return Found::Value(var, self.case.columns[var][round]);
        }
        let is_child = |&inner: &BlockId| inner != ROOT && self.model.blocks[inner].parent == block;
        let Some(child) = self.model.ancestry(home).find(is_child) else { return Found::Absent };
        let rounds = self.case.rounds(child, round);
        match self.model.blocks[child].kind {
            BlockKind::Branch if rounds.is_empty() => Found::Absent,
            BlockKind::Branch => self.towards(var, child, rounds.start),
            _ => Found::Loop(child, rounds),
        }
    }

    #[inline]
    fn format(&self, var: VarId) -> &Format {
        &self.model.vars[var].format
    }

    /// The minus of a long integer, whose digits start at this round of their block.
    fn sign(&self, digits: BlockId, first: usize) -> &str {
        let model = self.model;
        let Some(sign) = model.vars_in(digits).find_map(|var| model.vars[var].sign) else {
            return "";
        };
        let round = self.case.round_above(model, digits, model.vars[sign].block, first);
        &self.format(sign).words()[self.case.columns[sign][round] as usize]
    }

    fn is_text(&self, block: BlockId) -> bool {
        self.model.blocks[block].kind == BlockKind::Text
    }

    #[cold]
    fn mismatch(&self, found: &Found) -> String {
        match *found {
            Found::Absent => "this alternative of the `either` lacks it, so ask for an `Option`",
            Found::Loop(block, _) if self.is_text(block) => "it is a string",
            Found::Loop(..) => "there are several, so ask for one more `Vec`",
            Found::Value(var, _) => match self.format(var) {
                Format::Real(_) => "it holds a real number there",
                Format::Word(_) => "it holds a word there",
                Format::Char => "it holds a character there",
                _ => "it holds one integer there",
            },
        }
        .to_owned()
    }
}

macro_rules! take_integers {
    ($($integer:ty)*) => {$(
        impl Take for $integer {
            #[inline]
            fn take(named: &Named<'_>, found: Found) -> Result<Self, String> {
                let is_byte = Self::MIN == 0 && Self::BITS == 8;
                match found {
                    Found::Value(var, value) if holds_integer(named.format(var), is_byte) => {
                        Self::try_from(value).map_err(|_| format!("{value} does not fit"))
                    }
                    _ => Err(named.mismatch(&found)),
                }
            }
        }
    )*};
}

take_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[inline]
fn holds_integer(format: &Format, is_byte: bool) -> bool {
    match format {
        Format::Real(_) | Format::Word(_) => false,
        Format::Char => is_byte,
        _ => true,
    }
}

impl Take for f64 {
    fn take(named: &Named<'_>, found: Found) -> Result<Self, String> {
        match found {
            // Through text, to round once, as a program that reads the input does.
            Found::Value(var, units) if named.format(var).is_number() => {
                let text = format!("{units}e-{}", named.format(var).decimals());
                text.parse::<f64>().map_err(|error| error.to_string())
            }
            _ => Err(named.mismatch(&found)),
        }
    }
}

impl Take for char {
    fn take(named: &Named<'_>, found: Found) -> Result<Self, String> {
        match found {
            Found::Value(var, code) if *named.format(var) == Format::Char => {
                Ok((code as u8).into())
            }
            _ => Err(named.mismatch(&found)),
        }
    }
}

impl Take for String {
    fn take(named: &Named<'_>, found: Found) -> Result<Self, String> {
        match found {
            Found::Loop(block, rounds) if named.is_text(block) => {
                let sign = named.sign(block, rounds.start).chars().map(Ok);
                sign.chain(rounds.map(|round| char::take(named, named.find(block, round)?)))
                    .collect()
            }
            Found::Value(var, index) if let Format::Word(words) = named.format(var) => {
                Ok(words[index as usize].clone())
            }
            _ => Err(named.mismatch(&found)),
        }
    }
}

impl<T: Take> Take for Vec<T> {
    fn take(named: &Named<'_>, found: Found) -> Result<Self, String> {
        let Found::Loop(block, rounds) = found else { return Err(named.mismatch(&found)) };
        let mut values = Vec::with_capacity(rounds.len());
        for round in rounds {
            values.push(T::take(named, named.find(block, round)?)?);
        }
        Ok(values)
    }
}

impl<T: Take> Take for Option<T> {
    fn take(named: &Named<'_>, found: Found) -> Result<Self, String> {
        (found != Found::Absent).then(|| T::take(named, found)).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::tests::spec;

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
