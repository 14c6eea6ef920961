//! roaring 0.11.1.

use std::collections::BTreeSet;

use roaring::RoaringBitmap;

/// Where each run starts, and its length.
pub type Runs = Vec<(u32, u8)>;

fn members(runs: &Runs) -> impl Iterator<Item = u32> {
    runs.iter().flat_map(|&(start, len)| start..start.saturating_add(len.into()))
}

fn bitmap(runs: &Runs) -> RoaringBitmap {
    let mut bitmap = RoaringBitmap::new();
    for &(start, len) in runs {
        bitmap.insert_range(start..start.saturating_add(len.into()));
    }
    bitmap.optimize();
    bitmap
}

fn set(runs: &Runs) -> impl Iterator<Item = u32> {
    BTreeSet::from_iter(members(runs)).into_iter()
}

/// `advance_to` stays put if it would pass a container's last run.
pub mod advance_to {
    use super::*;

    pub type Case = (Runs, u32);

    pub fn real((runs, to): &Case) -> Option<u32> {
        let mut iter = bitmap(runs).into_iter();
        iter.advance_to(*to);
        iter.next()
    }

    pub fn model((runs, to): &Case) -> Option<u32> {
        members(runs).filter(|it| it >= to).min()
    }
}

/// `nth` is off by one after a run of one member.
pub mod nth {
    use super::*;

    pub type Case = (Runs, u16);

    pub fn real((runs, n): &Case) -> Option<u32> {
        bitmap(runs).iter().nth((*n).into())
    }

    pub fn model((runs, n): &Case) -> Option<u32> {
        set(runs).nth((*n).into())
    }
}

/// `remove_smallest` corrupts the bitmap if it stops at the end of a run.
pub mod remove_smallest {
    use super::*;

    pub type Case = (Runs, u16);

    pub fn real((runs, n): &Case) -> (u64, Option<u32>) {
        let mut bitmap = bitmap(runs);
        bitmap.remove_smallest((*n).into());
        (bitmap.len(), bitmap.min())
    }

    pub fn model((runs, n): &Case) -> (u64, Option<u32>) {
        let rest = Vec::from_iter(set(runs).skip((*n).into()));
        (rest.len() as u64, rest.first().copied())
    }
}
