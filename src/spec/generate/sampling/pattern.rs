//! How the values of one array, string or column are arranged.

use super::frequencies::Skew;
use super::palette::{Ranks, ValuePalette};
use super::points::Figure;
use crate::spec::generate::profile::VarRole;
use crate::spec::generate::random::RandomStream;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pattern {
    Random,
    /// Values that occur earlier in the case, or their neighbours.
    Echo,
    AllEqual,
    /// All equal but one.
    OddOneOut,
    FewDistinct,
    AllDistinct,
    Runs,
    Sorted,
    Reversed,
    NearlySorted,
    Periodic,
    Palindrome,
    /// Up and then down.
    Mountain,
    /// Low and high in turn.
    Zigzag,
    /// Equal steps.
    Progression,
    /// A stretch of an earlier sequence, perhaps with one change.
    Excerpt,
    /// Read as "i points to a[i]": one cycle through all the values.
    Cycle,
    ShortCycles,
    Skewed(Skew),
    /// Values from earlier in the sequence or the case, or their neighbours.
    Reused,
    /// Each value of the range, or as many as there is room for, from the simplest on.
    EveryValue,
    /// A stretch of a parabola: a convex or concave sequence.
    Curve,
    /// With the next variable, where the two can be coordinates.
    Points(Figure),
}

impl Pattern {
    pub fn choose(draw: &mut RandomStream, role: VarRole) -> Pattern {
        use Pattern::*;
        match role {
            VarRole::Letter => draw.weighted(&[
                (44, Random),
                (16, Periodic),
                (14, Excerpt),
                (8, Runs),
                (5, Palindrome),
                (5, OddOneOut),
                (3, AllEqual),
                (2, Sorted),
                (1, Reversed),
                (2, AllDistinct),
            ]),
            VarRole::Choice => draw.weighted(&[
                (66, Random),
                (8, Sorted),
                (6, Reversed),
                (6, Runs),
                (5, AllEqual),
                (5, OddOneOut),
                (4, Periodic),
            ]),
            VarRole::Pointer => draw.weighted(&[
                (42, Random),
                (14, Cycle),
                (10, AllDistinct),
                (5, ShortCycles),
                (5, FewDistinct),
                (4, Sorted),
                (4, Reversed),
                (3, AllEqual),
                (3, Runs),
                (2, Echo),
                (2, NearlySorted),
                (2, Periodic),
                (2, Progression),
                (1, Mountain),
                (1, Zigzag),
            ]),
            _ => draw.weighted(&[
                (46, Random),
                (7, Echo),
                (7, FewDistinct),
                (6, AllDistinct),
                (5, Sorted),
                (5, Reversed),
                (4, AllEqual),
                (4, Runs),
                (3, OddOneOut),
                (3, Excerpt),
                (2, NearlySorted),
                (2, Periodic),
                (2, Progression),
                (2, Mountain),
                (1, Palindrome),
                (1, Zigzag),
            ]),
        }
    }
}

/// Everything that goes into one sequence.
pub(super) struct Sequence<'a> {
    pub pattern: Pattern,
    pub palette: ValuePalette,
    pub ranks: Ranks<'a>,
    pub len: usize,
    /// Values from earlier in the case, which need not be in the domain.
    pub earlier: &'a [i128],
}

impl Sequence<'_> {
    /// Appends `len` members of the domain.
    pub fn build(&self, draw: &mut RandomStream, out: &mut Vec<i128>) {
        let (start, len) = (out.len(), self.len);
        let one = |draw: &mut RandomStream| self.palette.draw(draw, &self.ranks);
        let some = |draw: &mut RandomStream, count: usize| -> smallvec::SmallVec<[i128; 8]> {
            (0..count).map(|_| one(draw)).collect()
        };
        let nearest = |value: i128| self.ranks.domain.nearest(value).unwrap_or(value);
        match self.pattern {
            Pattern::AllDistinct | Pattern::Cycle | Pattern::ShortCycles => {
                self.build_distinct(draw, |_| false, 0, out)
            }
            Pattern::AllEqual | Pattern::OddOneOut => out.resize(start + len, one(draw)),
            Pattern::FewDistinct => {
                let count = 2 + draw.index(3);
                let few = some(draw, count);
                out.extend((0..len).map(|_| draw.pick(&few)));
            }
            Pattern::Runs => {
                let longest = 2 + draw.logarithmic(len as i128) as usize;
                while out.len() < start + len {
                    let end = (out.len() + 1 + draw.index(longest)).min(start + len);
                    out.resize(end, one(draw));
                }
            }
            Pattern::Periodic => {
                let count = 2 + draw.logarithmic(len as i128 / 3) as usize;
                out.extend(some(draw, count).iter().cycle().take(len));
            }
            Pattern::Progression => {
                let (first, step) = (
                    self.ranks.domain.rank(one(draw)),
                    1 + draw.logarithmic(self.ranks.len / len.max(1) as i128),
                );
                let first = first.min(self.ranks.len - 1 - step * (len as i128 - 1)).max(0);
                out.extend((0..len as i128).map(|at| self.ranks.value(first + at * step)));
            }
            Pattern::Excerpt if !self.earlier.is_empty() => {
                let spare = self.earlier.len().saturating_sub(len);
                let anywhere = draw.index(spare + 1);
                let from = draw.pick(&[0, 0, spare, anywhere]);
                out.extend(
                    self.earlier[from..].iter().cycle().take(len).map(|&value| nearest(value)),
                );
            }
            Pattern::Echo if !self.earlier.is_empty() => {
                out.extend((0..len).map(|_| {
                    if draw.one_in(4) { one(draw) } else { nearest(echo(draw, self.earlier)) }
                }));
            }
            Pattern::Skewed(skew) => skew.build(draw, self, out),
            Pattern::Reused => {
                for at in 0..len {
                    let own = &out[start..];
                    let value = match draw.below(8) {
                        0..2 if at > 0 => nearest(echo(draw, &own[at - 1..])),
                        2..4 if at > 0 => nearest(echo(draw, own)),
                        4..6 if !self.earlier.is_empty() => nearest(echo(draw, self.earlier)),
                        _ => one(draw),
                    };
                    out.push(value);
                }
            }
            Pattern::Curve => self.build_curve(draw, out),
            Pattern::EveryValue => {
                let first = self.ranks.zero.min(self.ranks.len - len as i128).max(0);
                out.extend(
                    (0..len as i128).map(|at| self.ranks.value(first + at % self.ranks.len)),
                );
                draw.shuffle(&mut out[start..]);
            }
            _ => out.extend((0..len).map(|_| one(draw))),
        }
        // Where distinct values ran out.
        while out.len() < start + len {
            out.push(one(draw));
        }
        let values = &mut out[start..];
        arrange(draw, self.pattern, values);
        let is_regular =
            matches!(self.pattern, Pattern::Periodic | Pattern::Palindrome | Pattern::Excerpt);
        if len > 0 && (self.pattern == Pattern::OddOneOut || (is_regular && draw.one_in(2))) {
            let anywhere = draw.index(len);
            values[draw.pick(&[0, len - 1, anywhere, anywhere])] = one(draw);
        }
    }

    fn build_curve(&self, draw: &mut RandomStream, out: &mut Vec<i128>) {
        let (len, room) = (self.len as i128, self.ranks.len.min(1 << 64));
        // Its slopes differ by about one where it rises by the square of its length.
        let height = draw.pick(&[room, len * len, len * len / 4, len]);
        let height = (height - draw.below(height / 2 + 1)).min(room - 1);
        let anywhere = draw.below(len.max(1));
        let (apex, is_concave) = (draw.pick(&[0, len - 1, len / 2, anywhere]), draw.one_in(3));
        let (farthest, base) =
            (apex.max(len - 1 - apex).max(1), self.ranks.zero.min(self.ranks.len - 1 - height));
        out.extend((0..len).map(|at| {
            let rise = height * (at - apex).pow(2) / farthest.pow(2);
            self.ranks.value(base + if is_concave { height - rise } else { rise })
        }));
    }

    /// Appends up to `len` different members in random order, leaving out the `taken` ones for which `is_taken` holds.
    pub fn build_distinct(
        &self,
        draw: &mut RandomStream,
        is_taken: impl Fn(i128) -> bool,
        taken: usize,
        out: &mut Vec<i128>,
    ) {
        let wanted = self.len + taken;
        let window = self.palette.window(&self.ranks, wanted as i128);
        let (width, is_cyclic) = (
            window.high - window.low + 1,
            matches!(self.pattern, Pattern::Cycle | Pattern::ShortCycles),
        );
        // Cycles are laid out on all the values, of which a shorter sequence shows the start.
        let all = is_cyclic && width <= 64 * wanted as i128;
        let mut ranks = draw.distinct(if all { width as usize } else { wanted }, width);
        if all {
            ranks = cycles(draw, &ranks, self.pattern == Pattern::Cycle);
        }
        let values = ranks.into_iter().map(|rank| self.ranks.value(window.low + rank));
        out.extend(values.filter(|&value| !is_taken(value)).take(self.len));
    }
}

/// An earlier value, or now and then its neighbour or its negation.
pub(super) fn echo(draw: &mut RandomStream, earlier: &[i128]) -> i128 {
    let value = draw.pick(earlier);
    draw.pick(&[value, value, value, value, value, value + 1, value - 1, -value])
}

/// The permutation that sends each of `order` to the next, in one cycle or in many.
fn cycles(draw: &mut RandomStream, order: &[i128], single: bool) -> Vec<i128> {
    let longest = 2 + draw.logarithmic(order.len() as i128) as usize;
    let mut next = vec![0; order.len()];
    let mut rest = order;
    while !rest.is_empty() {
        let (cycle, after) = rest.split_at(if single {
            rest.len()
        } else {
            rest.len().min(1 + draw.index(longest))
        });
        for (at, &from) in cycle.iter().enumerate() {
            next[from as usize] = cycle[(at + 1) % cycle.len()];
        }
        rest = after;
    }
    next
}

/// Puts values in the pattern's order. Only a palindrome changes what they are.
pub(super) fn arrange(draw: &mut RandomStream, pattern: Pattern, values: &mut [i128]) {
    let len = values.len();
    match pattern {
        Pattern::Sorted => values.sort_unstable(),
        Pattern::Reversed => values.sort_unstable_by(|a, b| b.cmp(a)),
        Pattern::Progression if draw.one_in(2) => values.reverse(),
        Pattern::NearlySorted if len > 1 => {
            values.sort_unstable();
            match draw.below(3) {
                0 => values.rotate_left(draw.index(len)),
                _ => values.swap(draw.index(len), draw.index(len)),
            }
        }
        Pattern::Palindrome => (0..len / 2).for_each(|at| values[len - 1 - at] = values[at]),
        Pattern::Mountain => {
            values[..len / 2].sort_unstable();
            values[len / 2..].sort_unstable_by(|a, b| b.cmp(a));
        }
        Pattern::Zigzag => {
            let mut sorted = values.to_vec();
            sorted.sort_unstable();
            for (at, value) in values.iter_mut().enumerate() {
                *value = sorted[if at % 2 == 0 { at / 2 } else { len - 1 - at / 2 }];
            }
        }
        _ => {}
    }
}

/// A bracket sequence: deep if sorted, flat if periodic, and else a random walk.
pub(super) fn brackets(draw: &mut RandomStream, pattern: Pattern, len: usize, out: &mut Vec<i128>) {
    let mut depth = 0;
    for left in (1..=len).rev() {
        let opens = match pattern {
            _ if depth == 0 || depth >= left => depth == 0,
            Pattern::Sorted | Pattern::AllEqual | Pattern::Palindrome => true,
            Pattern::Periodic => depth < 2 && draw.one_in(8),
            // Every sequence is equally likely.
            _ => draw.index(2 * left * (depth + 1)) < (left - depth) * (depth + 2),
        };
        depth = if opens { depth + 1 } else { depth - 1 };
        out.push(i128::from(if opens { b'(' } else { b')' }));
    }
}
