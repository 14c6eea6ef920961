//! Which part of its range a variable draws from, in one case.

use crate::spec::domain::{Domain, Range};
use crate::spec::generate::profile::VarRole;
use crate::spec::generate::random::RandomStream;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ValuePalette {
    /// This many values, as near to zero as they can be: ties, zeros and small negatives.
    Near(i128),
    Top(i128),
    Bottom(i128),
    /// This many neighbours, at a place given in 65,536ths of the range.
    Cluster(i128, i128),
    Uniform,
    /// Every number of digits equally often.
    Logarithmic,
    /// Both ends and zero, and their neighbours.
    Ends,
    /// Powers of two and ten, squares, and their neighbours.
    Round,
    /// One end, but anything once in so many draws.
    Skewed(i128, bool),
    /// Up to so many decimal digits, each one of these two.
    Digits(i128, [i128; 2]),
    /// Another palette for each value.
    Mixed,
}

/// A domain, with its members numbered from 0.
#[derive(Clone, Copy)]
pub(super) struct Ranks<'d> {
    pub domain: &'d Domain,
    pub len: i128,
    /// The rank of the member nearest to zero.
    pub zero: i128,
    /// The least member, if the members have no gaps.
    base: Option<i128>,
}

impl<'d> Ranks<'d> {
    #[inline]
    pub fn of(domain: &'d Domain) -> Self {
        match domain.as_range() {
            Some(range) => Self {
                domain,
                len: range.high - range.low + 1,
                zero: range.nearest(0) - range.low,
                base: Some(range.low),
            },
            None => Self {
                domain,
                len: domain.len(),
                zero: domain.rank(domain.nearest(0).unwrap_or(0)),
                base: None,
            },
        }
    }

    #[inline]
    pub fn value(&self, rank: i128) -> i128 {
        let rank = rank.min(self.len - 1).max(0);
        self.base.map_or_else(|| self.domain.nth(rank), |base| base + rank)
    }
}

impl ValuePalette {
    pub fn choose(draw: &mut RandomStream, role: VarRole, size: i128) -> ValuePalette {
        use ValuePalette::*;
        let kind = match role {
            VarRole::Letter => draw.weighted(&[
                (50, Near(0)),
                (28, Uniform),
                (14, Skewed(0, false)),
                (4, Top(0)),
                (4, Ends),
            ]),
            VarRole::Choice => draw.weighted(&[(75, Uniform), (25, Skewed(0, false))]),
            VarRole::Pointer => draw.weighted(&[
                (70, Uniform),
                (8, Near(0)),
                (6, Top(0)),
                (6, Ends),
                (6, Mixed),
                (4, Logarithmic),
            ]),
            _ => draw.weighted(&[
                (40, Near(0)),
                (17, Uniform),
                (10, Logarithmic),
                (9, Ends),
                (6, Top(0)),
                (6, Mixed),
                (4, Cluster(0, 0)),
                (3, Round),
                (3, Skewed(0, false)),
                (2, Bottom(0)),
            ]),
        };
        let mut width = || match role {
            VarRole::Letter => draw.pick(&[2, 2, 2, 3, 3, 4]),
            _ => draw.pick(&[2, 3, 3, 4, 5, 7, 10, 20, 100, size + 1, 2 * size + 1]),
        };
        match kind {
            Near(_) => Near(width()),
            Top(_) => Top(width()),
            Bottom(_) => Bottom(width()),
            Cluster(..) => Cluster(width(), draw.below(1 << 16)),
            Skewed(..) => Skewed(draw.pick(&[2, 2, 3, 5, size + 1]), draw.one_in(2)),
            other => other,
        }
    }

    /// Numbers that look alike as text, such as 1 and 11, or 90 and 909.
    pub fn digits(draw: &mut RandomStream) -> ValuePalette {
        let first = draw.pick(&[1, 1, 1, 2, 5, 9]);
        let any = draw.below(10);
        ValuePalette::Digits(draw.pick(&[2, 2, 3, 18]), [first, draw.pick(&[first, first, 0, any])])
    }

    /// The ranks that the palette keeps to, widened to hold at least `needed` of them.
    #[inline]
    pub fn window(self, ranks: &Ranks, needed: i128) -> Range {
        let from = |start: &dyn Fn(i128) -> i128, width: i128| {
            let width = width.max(needed).min(ranks.len);
            let start = start(width).min(ranks.len - width).max(0);
            Range::new(start, start + width - 1)
        };
        match self {
            ValuePalette::Near(width) => from(&|width| ranks.zero - width / 2, width),
            ValuePalette::Top(width) => from(&|_| ranks.len, width),
            ValuePalette::Bottom(width) => from(&|_| 0, width),
            ValuePalette::Cluster(width, place) => {
                from(&|_| (ranks.len >> 16) * place + (((ranks.len & 0xffff) * place) >> 16), width)
            }
            _ => Range::new(0, ranks.len - 1),
        }
    }

    #[inline]
    pub fn draw(self, draw: &mut RandomStream, ranks: &Ranks) -> i128 {
        // A range of its own, such as the -1 of `p == -1 or 1 <= p`, would hardly ever come up by rank.
        if ranks.base.is_none()
            && ranks.domain.ranges().len() == 2
            && ranks.len > 8
            && draw.one_in(6)
        {
            let range = draw.pick(ranks.domain.ranges());
            return if draw.one_in(2) { range.low } else { range.high };
        }
        let last = ranks.len - 1;
        ranks.value(match self {
            ValuePalette::Uniform => draw.below(ranks.len),
            ValuePalette::Logarithmic
                if ranks.zero > 0 && (ranks.zero == last || draw.one_in(2)) =>
            {
                ranks.zero - draw.logarithmic(ranks.zero + 1)
            }
            ValuePalette::Logarithmic => ranks.zero + draw.logarithmic(ranks.len - ranks.zero),
            ValuePalette::Ends => draw.pick(&[0, 0, 0, last, last, last, ranks.zero, 1, last - 1]),
            ValuePalette::Round => {
                let farthest = ranks.value(0).abs().max(ranks.value(last).abs()).max(1);
                let power = match draw.pick(&[Some(2), Some(2), Some(10), None]) {
                    Some(base) => {
                        i128::pow(base, draw.below(i128::from(farthest.ilog(base)) + 1) as u32)
                    }
                    None => draw.logarithmic(farthest.isqrt() + 1).pow(2),
                };
                let sign = if ranks.zero > 0 && draw.one_in(2) { -1 } else { 1 };
                ranks.domain.rank(sign * (power + draw.pick(&[0, 0, -1, 1])))
            }
            ValuePalette::Digits(most, digits) => {
                let most = most.min((ranks.value(last).max(1).ilog10() + 1).into());
                let count = 1 + draw.below(most);
                ranks.domain.rank((0..count).fold(0, |value, _| value * 10 + draw.pick(&digits)))
            }
            ValuePalette::Skewed(rarity, _) if draw.one_in(rarity) => draw.below(ranks.len),
            ValuePalette::Skewed(_, top) => {
                if top {
                    last
                } else {
                    ranks.zero
                }
            }
            ValuePalette::Mixed => {
                let options = [
                    ValuePalette::Near(5),
                    ValuePalette::Uniform,
                    ValuePalette::Ends,
                    ValuePalette::Logarithmic,
                ];
                return draw.pick(&options).draw(draw, ranks);
            }
            narrow => {
                let window = narrow.window(ranks, 1);
                draw.between(window.low, window.high)
            }
        })
    }
}
