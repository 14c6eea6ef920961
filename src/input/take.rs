//! Finds the values of a name in a case, and gives them as a Rust type.

use std::ops::Range;

use smallvec::SmallVec;

use crate::spec::Values;
use crate::spec::anatomy::{BlockId, BlockKind, Format, Model, Presence, ROOT, VarId};
use crate::text;

/// The types that [`Input::get`](super::Input::get) can give. It cannot be implemented outside this
/// crate.
pub trait FromInput: Take {}

impl<T: Take> FromInput for T {}

/// The error says why the name has no such value.
pub(super) fn take<T: Take>(model: &Model, case: &Values, name: &str) -> Result<T, String> {
    let mut vars = SmallVec::<[VarId; 4]>::new();
    for var in (0..model.vars.len()).filter(|&var| name_of(model, var) == Some(name)) {
        if model.vars[var].presence == Presence::Hidden {
            return Err("it is hidden, so no input shows it".to_owned());
        }
        vars.push(var);
    }
    if vars.is_empty() {
        let names = (0..model.vars.len()).filter_map(|var| name_of(model, var));
        let hint = text::nearest(name, names).map(|near| format!("; did you mean `{near}`?"));
        return Err(format!("the spec has no such name{}", hint.unwrap_or_default()));
    }
    let named = Named { model, case, vars: &vars };
    T::take(&named, named.find(ROOT, 0)?)
}

#[inline]
fn name_of(model: &Model, var: VarId) -> Option<&str> {
    match model.vars[var].format {
        Format::Length => None,
        Format::Selector(_) => Some("either"),
        _ if model.vars[var].name.is_empty() => None,
        _ => Some(&model.vars[var].name),
    }
}

// These three are `pub` only because `FromInput` mentions them. No path outside the crate leads here.

pub trait Take: Sized {
    fn take(named: &Named<'_>, found: Found) -> Result<Self, String>;

    /// A whole array of integers at once, if they all fit.
    fn take_column(_column: &[i128]) -> Option<Vec<Self>> {
        None
    }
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

            fn take_column(column: &[i128]) -> Option<Vec<Self>> {
                let fits = column.iter().all(|&value| Self::try_from(value).is_ok());
                fits.then(|| column.iter().map(|&value| value as Self).collect())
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
        if let [var] = *named.vars
            && named.model.vars[var].block == block
            && *named.format(var) == Format::Integer
            && let Some(values) = T::take_column(&named.case.columns[var][rounds.clone()])
        {
            return Ok(values);
        }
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
