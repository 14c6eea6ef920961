//! What a script has stored. A plain variable is the element with no indices.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::tree::Name;
use super::value::{Outcome, Value};

pub(super) type Indices = SmallVec<[Value; 1]>;

/// About what an element takes besides its value's own bits.
const OVERHEAD: u64 = 128;

pub(super) struct Variables<'s> {
    names: &'s [String],
    arrays: Vec<Array>,
    pub bytes: u64,
}

#[derive(Clone, Default)]
struct Array {
    elements: FxHashMap<Indices, Value>,
    /// How often each value occurs, from the first time that `INARRAY` asks.
    counts: Option<BTreeMap<Value, usize>>,
}

fn bytes_of(value: &Value) -> u64 {
    OVERHEAD + value.bits() / 8
}

/// What an element takes besides its value.
fn bytes_of_indices(indices: &Indices) -> u64 {
    indices.iter().map(|index| size_of::<Value>() as u64 + index.bits() / 8).sum()
}

fn list<'v>(values: impl IntoIterator<Item = &'v Value>) -> String {
    Vec::from_iter(values.into_iter().map(Value::to_string)).join(", ")
}

impl<'s> Variables<'s> {
    pub fn new(names: &'s [String]) -> Self {
        Self { names, arrays: vec![Array::default(); names.len()], bytes: 0 }
    }

    pub fn get(&self, name: Name, indices: &Indices) -> Outcome {
        self.arrays[name].elements.get(indices).cloned().ok_or_else(|| match indices.len() {
            0 => format!("`{}` has no value", self.names[name]),
            _ => format!("`{}[{}]` has no value", self.names[name], list(indices)),
        })
    }

    pub fn set(&mut self, name: Name, indices: Indices, value: Value) {
        let Array { elements, counts } = &mut self.arrays[name];
        self.bytes += bytes_of(&value);
        if let Some(counts) = counts {
            *counts.entry(value.clone()).or_default() += 1;
        }
        let place = bytes_of_indices(&indices);
        let Some(old) = elements.insert(indices, value) else {
            self.bytes += place;
            return;
        };
        self.bytes -= bytes_of(&old);
        if let Some(counts) = counts
            && let Some(count @ 2..) = counts.remove(&old)
        {
            counts.insert(old, count - 1);
        }
    }

    pub fn unset(&mut self, name: Name) {
        let array = std::mem::take(&mut self.arrays[name]);
        let bytes = |(indices, value)| bytes_of_indices(indices) + bytes_of(value);
        self.bytes -= array.elements.iter().map(bytes).sum::<u64>();
    }

    pub fn contains(&mut self, name: Name, value: &Value) -> Outcome<bool> {
        self.elements(name)?;
        let Array { elements, counts } = &mut self.arrays[name];
        let counts = counts.get_or_insert_with(|| {
            let mut counts = BTreeMap::new();
            elements.values().for_each(|it| *counts.entry(it.clone()).or_default() += 1);
            counts
        });
        Ok(counts.contains_key(value))
    }

    /// As in the original, a repeat refuses the input at once, and is not merely a test that fails.
    pub fn require_unique(&self, names: &[Name]) -> Outcome<()> {
        let first = self.elements(names[0])?;
        let mut tuples = vec![SmallVec::<[&Value; 2]>::new(); first.len()];
        for &name in names {
            let own = self.elements(name)?;
            if own.len() != first.len() || !first.keys().all(|at| own.contains_key(at)) {
                let [one, other] = [names[0], name].map(|it| &self.names[it]);
                return Err(format!("`{one}` and `{other}` have different indices"));
            }
            tuples.iter_mut().zip(first.keys()).for_each(|(tuple, at)| tuple.push(&own[at]));
        }
        tuples.sort_unstable();
        match tuples.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(format!("({}) occurs twice", list(pair[0].iter().copied()))),
            None => Ok(()),
        }
    }

    fn elements(&self, name: Name) -> Outcome<&FxHashMap<Indices, Value>> {
        let elements = Some(&self.arrays[name].elements).filter(|it| !it.is_empty());
        elements.ok_or_else(|| format!("`{}` has no value", self.names[name]))
    }
}
