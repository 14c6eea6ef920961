//! Sets of integers: the values that a variable may take.

use smallvec::SmallVec;

use super::expr::INFINITY;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub const ALL: Range = Range { low: -INFINITY, high: INFINITY };

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn meet(self, other: Range) -> Range {
        Range::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }
}

/// Every `step`-th integer of some sorted, disjoint ranges whose ends are members.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Domain {
    ranges: SmallVec<[Range; 2]>,
    step: i128,
}

// The derived `clone` copies range by range, which shows in the generator's profile.
impl Clone for Domain {
    #[inline(always)]
    fn clone(&self) -> Self {
        let ranges = match self.ranges[..] {
            [only] => SmallVec::from_buf_and_len([only; 2], 1),
            _ => SmallVec::from_slice(&self.ranges),
        };
        Self { ranges, step: self.step }
    }
}

impl From<Range> for Domain {
    #[inline]
    fn from(range: Range) -> Self {
        Self { ranges: SmallVec::from_buf_and_len([range; 2], (!range.is_empty()).into()), step: 1 }
    }
}

impl Domain {
    pub fn union(ranges: impl IntoIterator<Item = Range>) -> Self {
        let mut ranges: SmallVec<[Range; 2]> =
            ranges.into_iter().filter(|r| !r.is_empty()).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.low <= kept.high + 1;
            if touches {
                kept.high = kept.high.max(next.high);
            }
            touches
        });
        Self { ranges, step: 1 }
    }

    pub fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// From the least member to the greatest.
    #[inline]
    pub fn hull(&self) -> Range {
        match (self.ranges.first(), self.ranges.last()) {
            (Some(first), Some(last)) => Range::new(first.low, last.high),
            _ => Range::new(1, 0),
        }
    }

    /// The hull, if every integer in it is a member.
    #[inline]
    pub fn as_range(&self) -> Option<Range> {
        (self.ranges.len() == 1 && self.step == 1).then(|| self.ranges[0])
    }

    #[inline]
    pub fn contains(&self, value: i128) -> bool {
        let holds =
            |r: &Range| r.contains(value) && (self.step == 1 || (value - r.low) % self.step == 0);
        self.ranges.iter().any(holds)
    }

    fn members_in(&self, range: Range) -> i128 {
        if self.step == 1 {
            range.high - range.low + 1
        } else {
            (range.high - range.low) / self.step + 1
        }
    }

    pub fn len(&self) -> i128 {
        self.ranges.iter().map(|&range| self.members_in(range)).sum()
    }

    /// The member with `rank` smaller ones, or the greatest if there are too few.
    #[inline]
    pub fn nth(&self, mut rank: i128) -> i128 {
        for &range in &self.ranges {
            if rank < self.members_in(range) {
                return range.low + rank * self.step;
            }
            rank -= self.members_in(range);
        }
        self.hull().high
    }

    /// How many members are less than `value`.
    pub fn rank(&self, value: i128) -> i128 {
        let below = self.ranges.iter().filter(|range| range.low < value);
        below.map(|range| self.members_in(Range::new(range.low, range.high.min(value - 1)))).sum()
    }

    /// The least member that is `value` or more.
    pub fn ceiling(&self, value: i128) -> Option<i128> {
        let range = self.ranges.iter().find(|range| range.high >= value)?;
        Some(clip(*range, self.step, Range::new(value, INFINITY)).low)
    }

    /// The greatest member that is `value` or less.
    pub fn floor(&self, value: i128) -> Option<i128> {
        let range = self.ranges.iter().rfind(|range| range.low <= value)?;
        Some(clip(*range, self.step, Range::new(-INFINITY, value)).high)
    }

    /// The member closest to `value`; the greater of two.
    #[inline]
    pub fn nearest(&self, value: i128) -> Option<i128> {
        if let Some(range) = self.as_range() {
            return Some(range.nearest(value));
        }
        [self.ceiling(value), self.floor(value)]
            .into_iter()
            .flatten()
            .min_by_key(|v| (v - value).abs())
    }

    /// The member after `value` in the order 0, 1, -1, 2, -2 and so on.
    pub fn next_by_magnitude(&self, value: i128) -> Option<i128> {
        let negative = self.floor(if value > 0 { -value } else { value - 1 });
        [self.ceiling(value.abs() + 1), negative].into_iter().flatten().min_by_key(|v| v.abs())
    }

    #[inline]
    pub fn keep(&mut self, within: Range) {
        match &mut self.ranges[..] {
            [only] if self.step == 1 && !only.meet(within).is_empty() => *only = only.meet(within),
            _ => self.keep_any(&[within]),
        }
    }

    /// The members in `within`, or else the one nearest to it.
    pub fn preferring(&self, within: Range) -> Domain {
        let mut kept = self.clone();
        kept.keep(within);
        match self.nearest(within.low) {
            Some(nearest) if kept.is_empty() => Range::point(nearest).into(),
            _ => kept,
        }
    }

    /// Keeps the members that lie in any of `others`, which are sorted and disjoint.
    pub fn keep_any(&mut self, others: &[Range]) {
        let pairs = self.ranges.iter().flat_map(|own| others.iter().map(move |other| (own, other)));
        let clipped = pairs.map(|(own, other)| clip(*own, self.step, *other));
        self.ranges = clipped.filter(|range| !range.is_empty()).collect();
    }

    pub fn remove(&mut self, value: i128) {
        self.keep_any(&[Range::new(-INFINITY, value - 1), Range::new(value + 1, INFINITY)]);
    }

    /// Keeps the members that leave `residue`. A domain has one step, so a second call does nothing.
    pub fn keep_congruent(&mut self, modulus: i128, residue: i128) {
        if self.step == 1 && modulus > 1 {
            self.step = modulus;
            self.ranges.retain(|range| {
                range.low += (residue - range.low).rem_euclid(modulus);
                range.high -= (range.high - residue).rem_euclid(modulus);
                !range.is_empty()
            });
        }
    }
}

/// The part of `range` in `within`, with both ends still on its grid.
#[inline]
fn clip(range: Range, step: i128, within: Range) -> Range {
    let met = range.meet(within);
    if step == 1 {
        return met;
    }
    Range::new(
        met.low + (range.low - met.low).rem_euclid(step),
        met.high - (met.high - range.low).rem_euclid(step),
    )
}
