//! rangemap 0.1.14 and 1.3.0.

use std::ops::{Range, RangeInclusive};

use rangemap0::{RangeInclusiveMap, RangeMap};

/// The two ends of a range, in any order.
pub type Ends = (u32, u32);
pub type Entries = Vec<(Ends, bool)>;

fn open((a, b): Ends) -> Range<u32> {
    a.min(b)..a.max(b)
}

fn closed((a, b): Ends) -> RangeInclusive<u32> {
    a.min(b)..=a.max(b)
}

fn open_map<M: FromIterator<(Range<u32>, bool)>>(entries: &Entries) -> M {
    let entries = entries.iter().map(|&(ends, value)| (open(ends), value));
    entries.filter(|(range, _)| !range.is_empty()).collect()
}

fn closed_map(entries: &Entries) -> RangeInclusiveMap<u32, bool> {
    entries.iter().map(|&(ends, value)| (closed(ends), value)).collect()
}

/// The parts of `outer` that none of `taken` covers.
fn uncovered(taken: impl Iterator<Item = Range<u64>>, outer: Range<u64>) -> Vec<Range<u64>> {
    let mut taken: Vec<_> = taken.filter(|range| !range.is_empty()).collect();
    taken.sort_by_key(|range| range.start);
    let (mut gaps, mut from) = (Vec::new(), outer.start);
    for range in taken {
        gaps.push(from..range.start.min(outer.end));
        from = from.max(range.end);
    }
    gaps.push(from..outer.end);
    gaps.retain(|gap| !gap.is_empty());
    gaps
}

/// `RangeMap::gaps` gives empty gaps.
pub mod gaps {
    use super::*;

    pub type Case = (Entries, Ends);

    fn wide(range: Range<u32>) -> Range<u64> {
        range.start.into()..range.end.into()
    }

    pub fn real((entries, outer): &Case) -> Vec<Range<u64>> {
        open_map::<RangeMap<_, _>>(entries).gaps(&open(*outer)).map(wide).collect()
    }

    pub fn model((entries, outer): &Case) -> Vec<Range<u64>> {
        uncovered(entries.iter().map(|entry| wide(open(entry.0))), wide(open(*outer)))
    }
}

/// `RangeInclusiveMap::gaps` gives wrong gaps.
pub mod inclusive_gaps {
    use super::*;

    pub type Case = (Entries, Ends);

    fn wide(range: RangeInclusive<u32>) -> Range<u64> {
        u64::from(*range.start())..u64::from(*range.end()) + 1
    }

    pub fn real((entries, outer): &Case) -> Vec<Range<u64>> {
        closed_map(entries).gaps(&closed(*outer)).map(wide).collect()
    }

    pub fn model((entries, outer): &Case) -> Vec<Range<u64>> {
        uncovered(entries.iter().map(|entry| wide(closed(entry.0))), wide(closed(*outer)))
    }
}

/// `==` looks only at where ranges start.
pub mod equality {
    use super::*;

    pub type Case = (Entries, Entries);
    type Map = rangemap1::RangeMap<u32, bool>;

    pub fn real((a, b): &Case) -> bool {
        open_map::<Map>(a) == open_map(b)
    }

    pub fn model((a, b): &Case) -> bool {
        open_map::<Map>(a).iter().eq(open_map::<Map>(b).iter())
    }
}
