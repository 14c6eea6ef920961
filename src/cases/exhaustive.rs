//! Every input of a spec, smallest first.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use anyhow::Result;

use super::{Case, CaseSource, Cursor, Drawn, IsWanted, Stream, Traits};
use crate::program::Cancel;
use crate::spec::{Enumerator, Spec};
use crate::sync::lock;
use crate::task::Pace;
use crate::vocabulary::Origin;

struct Exhaustive<'t> {
    spec: &'t Spec,
    listing: Mutex<Listing<'t>>,
}

/// Inputs come in one order, and workers ask in any.
struct Listing<'t> {
    inputs: Enumerator<'t>,
    listed: u64,
    is_done: bool,
    /// A resumed run passes over the inputs before this one.
    first_index: u64,
    /// Listed, and not yet asked for.
    waiting: BTreeMap<u64, Vec<u8>>,
}

pub(super) fn source(spec: &Spec, stream: Stream) -> Box<dyn CaseSource + '_> {
    let listing = Listing {
        inputs: spec.enumerate(),
        listed: 0,
        is_done: false,
        first_index: stream.first_index,
        waiting: BTreeMap::new(),
    };
    Box::new(Exhaustive { spec, listing: Mutex::new(listing) })
}

impl CaseSource for Exhaustive<'_> {
    fn traits(&self) -> Traits {
        Traits { validates_all: true, ..Traits::default() }
    }

    fn cursor(&self, _: Pace) -> Box<dyn Cursor + '_> {
        Box::new(self)
    }
}

impl Cursor for &Exhaustive<'_> {
    fn draw(&mut self, indices: Range<u64>, _: IsWanted, cancel: &Cancel) -> Result<Vec<Drawn>> {
        let mut listing = lock(&self.listing);
        listing.list_up_to(indices.end, cancel);
        let is_last = listing.is_done && listing.listed < indices.end;
        let inputs: Vec<_> = indices.map_while(|at| listing.waiting.remove_entry(&at)).collect();
        drop(listing);
        let case = |(index, input): (u64, Vec<u8>)| {
            let size = self.spec.read(&input).map_or(0, |values| self.spec.size_of(&values));
            Drawn::Case(Case::sized(input, Origin::Enumerated(index), size))
        };
        Ok(inputs.into_iter().map(case).chain(is_last.then_some(Drawn::End)).collect())
    }
}

impl Listing<'_> {
    fn list_up_to(&mut self, end: u64, cancel: &Cancel) {
        while self.listed < end && !self.is_done {
            match self.inputs.next() {
                None => self.is_done = true,
                Some(Some(input)) if self.listed >= self.first_index => {
                    self.waiting.insert(self.listed, input);
                    self.listed += 1;
                }
                Some(passed) => {
                    self.listed += u64::from(passed.is_some());
                    if cancel.is_due() {
                        break;
                    }
                }
            }
        }
    }
}
