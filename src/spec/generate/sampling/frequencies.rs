//! Sequences that are made to a table of how often each value occurs.

use super::pattern::Sequence;
use crate::spec::generate::random::RandomStream;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Skew {
    /// One value has just over half, or just misses that; now and then a third or a quarter.
    Majority,
    /// Some values are about equally frequent.
    NearTie,
    /// A few frequent values among ones that occur once.
    FewFrequent,
    /// The k-th value is a k-th as frequent as the first.
    Zipf,
    /// Once, twice, three times and so on: as many different counts as there can be.
    Staircase,
}

impl Skew {
    pub fn choose(draw: &mut RandomStream) -> Self {
        use Skew::*;
        draw.weighted(&[(11, Majority), (4, NearTie), (3, FewFrequent), (2, Zipf), (1, Staircase)])
    }

    /// They add up to `len`.
    fn counts(self, draw: &mut RandomStream, len: usize) -> Vec<usize> {
        let evenly = |total: usize, parts: usize| (0..parts).map(move |at| (total + at) / parts);
        let mut counts = Vec::new();
        match self {
            Skew::Majority => {
                let most =
                    len / draw.weighted(&[(8, 2), (1, 3), (1, 4)]) + draw.pick(&[1, 1, 1, 1, 0, 2]);
                let rest = len.saturating_sub(most);
                counts.push(most);
                counts.extend(evenly(rest, draw.pick(&[1, 2, 2, 2, 3, 3, 8, rest])));
            }
            Skew::NearTie => {
                counts.extend(evenly(len, 2 + draw.logarithmic(len as i128 / 3) as usize));
                let (from, to) = (draw.index(counts.len()), draw.index(counts.len()));
                let moved = counts[from].min(draw.index(2));
                counts[from] -= moved;
                counts[to] += moved;
            }
            Skew::FewFrequent => {
                counts.extend(evenly(len * (4 + draw.index(6)) / 10, 1 + draw.index(5)));
            }
            Skew::Zipf => {
                let most = len / (len.max(2).ilog2() as usize * 2 / 3).max(2);
                counts.extend((1..=most).map(|rank| most / rank));
            }
            Skew::Staircase => counts.extend(1..=(2 * len).isqrt()),
        }
        let mut left = len;
        for count in &mut counts {
            *count = left.min(*count);
            left -= *count;
        }
        counts.resize(counts.len() + left, 1);
        counts
    }

    /// Appends the sequence's `len` values.
    pub fn build(self, draw: &mut RandomStream, sequence: &Sequence, out: &mut Vec<i128>) {
        if sequence.len == 0 {
            return;
        }
        let (counts, mut values) = (self.counts(draw, sequence.len), Vec::new());
        let distinct = Sequence { len: counts.len(), ..*sequence };
        distinct.build_distinct(draw, |_| false, 0, &mut values);
        // Where values run out, the first still keeps its count.
        let value = |group: usize| match values.len() {
            len if group < len => values[group],
            1 => values[0],
            len => values[1 + group % (len - 1)],
        };
        let mut groups = Vec::from_iter(0..counts.len());
        draw.shuffle(&mut groups);
        let start = out.len();
        for group in groups {
            out.extend(std::iter::repeat_n(value(group), counts[group]));
        }
        mix(draw, &mut out[start..], values[0]);
    }
}

/// Takes values that stand in groups anywhere from there to an even spread.
fn mix(draw: &mut RandomStream, values: &mut [i128], leader: i128) {
    let len = values.len();
    match draw.below(12) {
        0 | 1 => draw.shuffle(values),
        2 | 3 => {}
        4 => values.rotate_left(draw.index(len)),
        5 => {
            for _ in 0..len / draw.pick(&[3, 6, 20]) {
                values.swap(draw.index(len), draw.index(len));
            }
        }
        6 => {
            let mut runs = Vec::from_iter(values.chunks(1 + draw.index(len / 3)));
            draw.shuffle(&mut runs);
            let mixed = runs.concat();
            values.copy_from_slice(&mixed);
        }
        7..11 => scatter(draw, values, leader),
        _ => {
            let places = (0..len).step_by(2).chain((1..len).step_by(2));
            places.zip(values.to_vec()).for_each(|(place, value)| values[place] = value);
        }
    }
}

/// Leaves a part of the leader's group together and strews the rest evenly among the others, so that what
/// is most frequent in the whole is so in few stretches.
fn scatter(draw: &mut RandomStream, values: &mut [i128], leader: i128) {
    let group = values.iter().filter(|&&value| value == leader).count();
    let strewn = group * (5 + draw.index(6)) / 10;
    let first = values.iter().position(|&value| value == leader).unwrap_or(0);
    let kept = [&values[..first], &values[first + strewn..]].concat();
    let (mut kept, len) = (kept.into_iter(), values.len());
    for (at, value) in values.iter_mut().enumerate() {
        let is_strewn = at * strewn / len < (at + 1) * strewn / len;
        *value = if is_strewn { leader } else { kept.next().unwrap_or(leader) };
    }
}
