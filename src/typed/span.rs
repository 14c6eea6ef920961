//! A range of integers of any width.

/// The words from `low` to `low + width`. The sum wraps, so the upper half of `u128` is the
/// negative words.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub low: i128,
    pub width: u128,
}

impl Span {
    pub fn new(low: i128, high: i128) -> Self {
        Self { low, width: high.abs_diff(low) }
    }

    pub fn of_bits(bits: u32, is_signed: bool) -> Self {
        let low = if is_signed { i128::MIN >> (128 - bits) } else { 0 };
        Self { low, width: u128::MAX >> (128 - bits) }
    }

    pub fn offset(self, word: i128) -> u128 {
        word.wrapping_sub(self.low) as u128
    }

    pub fn at(self, offset: u128) -> i128 {
        self.low.wrapping_add_unsigned(offset)
    }

    pub fn high(self) -> i128 {
        self.at(self.width)
    }

    pub fn contains(self, word: i128) -> bool {
        self.offset(word) <= self.width
    }

    /// The member nearest to zero.
    pub fn origin(self) -> i128 {
        if self.low >= 0 { self.low } else { self.high().min(0) }
    }

    /// How far a member is from the origin, and whether it is below.
    pub fn distance(self, word: i128) -> (u128, bool) {
        let (offset, origin) = (self.offset(word), self.offset(self.origin()));
        (offset.abs_diff(origin), offset < origin)
    }

    /// The members that are no further than this from the origin.
    pub fn within(self, distance: u128) -> Self {
        let origin = self.offset(self.origin());
        let start = origin.saturating_sub(distance);
        Self { low: self.at(start), width: origin.saturating_add(distance).min(self.width) - start }
    }

    /// The member that a word comes to if the ends are joined, as they are in an overflow.
    pub fn wrap(self, word: i128) -> i128 {
        match self.width.checked_add(1) {
            Some(count) if word < self.low && self.low <= self.high() => {
                self.at(self.width - (self.low.abs_diff(word) - 1) % count)
            }
            Some(count) => self.at(self.offset(word) % count),
            None => word,
        }
    }

    /// The members from `low` to `high`, if there are any.
    pub fn cut(self, low: Option<i128>, high: Option<i128>) -> Option<Self> {
        let low = low.map_or(self.low, |low| low.max(self.low));
        let end = match high {
            Some(high) if high < low => return None,
            Some(high) => self.offset(high).min(self.width),
            None => self.width,
        };
        Some(Self { low, width: end.checked_sub(self.offset(low))? })
    }
}
