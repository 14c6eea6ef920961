//! Values that were just made, by their text. In a build without optimisation, to read a case's
//! RON would take longer than all else that a search does.

use std::sync::Mutex;

use super::value::Value;
use crate::digest::quick_hash;
use crate::sync::lock;

/// Several batches' worth. A case that has lost its slot is read from its text.
const SLOTS: usize = 4096;

type Slot = Mutex<Option<(Vec<u8>, Value)>>;

pub(super) struct Recent(Vec<Slot>);

impl Recent {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| Slot::default()).collect())
    }

    pub fn put(&self, input: &[u8], value: Value) {
        *lock(self.slot(input)) = Some((input.to_vec(), value));
    }

    pub fn take(&self, input: &[u8]) -> Option<Value> {
        lock(self.slot(input)).take_if(|(text, _)| text == input).map(|(_, value)| value)
    }

    fn slot(&self, input: &[u8]) -> &Slot {
        &self.0[quick_hash(input) as usize % SLOTS]
    }
}
