//! Collections: their lengths, and the patterns of their elements.

use super::Generator;
use crate::typed::shape::{ENDLESS, Form, Id};
use crate::typed::value::Value;

const TOP_UPS: usize = 32;

#[derive(Clone, Copy)]
enum Pattern {
    Sorted,
    Descending,
    NearlySorted,
    Runs,
    Periodic,
    Mirrored,
    /// Integers in equal steps.
    Progression,
    /// The same from zero, in any order.
    Permutation,
}

impl Generator<'_, '_> {
    pub(super) fn list(&mut self, id: Id, room: u64) -> Value {
        let (node, item) = (&self.shape[id], self.shape[id].parts[0]);
        let len = if self.shape[item].weight == ENDLESS { 0 } else { self.length(id, room) };
        if node.form == Form::Text
            && let Some(chars) = self.words(id, len)
        {
            return Value::of_parts(id, chars);
        }
        let mut parts = Vec::with_capacity(len);
        if node.is_recursive {
            let shares = self.share(room.saturating_sub(len as u64), len);
            parts.extend(shares.into_iter().map(|share| self.draw(item, share)));
        } else {
            let each = (room / len.max(1) as u64).max(self.inner_size.min(room));
            parts.extend((0..len).map(|_| self.draw(item, each)));
        }
        if len > 2 && !self.is_plain && self.random.one_in(3) {
            self.arrange(item, &mut parts);
        }
        if node.is_keyed {
            self.make_distinct(id, &mut parts);
        }
        if node.form.is_collection() && self.depth <= 2 {
            self.ints.push(parts.len() as i128);
        }
        Value::of_parts(id, parts)
    }

    fn length(&mut self, id: Id, room: u64) -> usize {
        let node = &self.shape[id];
        let mut most = node.span.width.min(room.into()) as usize;
        if node.is_recursive {
            most = most.min(self.random.pick(&[1, 2, 2, 3, 5, most]));
        }
        let extra = match node.form {
            _ if node.is_recursive && !self.recurses(room) => 0,
            _ if node.is_recursive => most.min(1 + self.random.index(most)),
            Form::Option => self.choose(id, 2, |_| true).unwrap_or(0),
            _ if self.is_full => most,
            _ => match self.random.below(8) {
                0..3 => self.random.index(most + 1),
                // Thresholds are mostly powers of two.
                3 if most > 12 => most.min((1 << most.ilog2()) + self.random.index(3) - 1),
                3 | 4 => most - self.random.index(most / 4 + 1),
                _ => most,
            },
        };
        node.span.low as usize + extra
    }

    fn arrange(&mut self, item: Id, parts: &mut [Value]) {
        use Pattern::*;
        let (shape, len) = (self.shape, parts.len());
        let steps = u8::from(shape[item].form.is_int());
        let pattern = self.random.weighted(&[
            (3, Sorted),
            (1, Descending),
            (1, NearlySorted),
            (2, Runs),
            (2, Periodic),
            (1, Mirrored),
            (2 * steps, Progression),
            (steps, Permutation),
        ]);
        if matches!(pattern, Sorted | Descending | NearlySorted) {
            parts.sort_by(|a, b| shape.compare(a, b));
        }
        let period = 1 + self.random.logarithmic(len as i128 - 1) as usize;
        match pattern {
            Sorted => {}
            Descending => parts.reverse(),
            NearlySorted => parts.swap(self.random.index(len), self.random.index(len)),
            // Copies of a recursive value's large parts would outgrow its room.
            _ if shape[item].is_recursive => {}
            Runs => copy(parts, |at| at - usize::from(!self.random.one_in(period as i128 + 1))),
            Periodic => copy(parts, |at| at % period),
            Mirrored => copy(parts, |at| at.min(len - 1 - at)),
            Progression => {
                let step = self.random.pick(&[1, 1, 1, -1, 2, period as i128]);
                self.count_from(parts[0].word, step, parts);
            }
            Permutation => {
                self.count_from(shape[item].span.origin(), 1, parts);
                self.random.shuffle(parts);
            }
        }
        if matches!(pattern, Runs | Periodic | Mirrored | Progression) && self.random.one_in(3) {
            parts[self.random.index(len)] = self.draw(item, 1);
        }
    }

    fn count_from(&self, first: i128, step: i128, parts: &mut [Value]) {
        for (at, part) in (0..).zip(parts) {
            let span = self.shape[part.node].span.within(self.cap);
            part.word = span.wrap(first.wrapping_add(at * step));
        }
    }

    /// Drops repeated keys, and draws more if too few are left.
    fn make_distinct(&mut self, id: Id, parts: &mut Vec<Value>) {
        let node = &self.shape[id];
        node.drop_repeated_keys(parts);
        for _ in 0..TOP_UPS {
            let Some(missing @ 1..) = (node.span.low as usize).checked_sub(parts.len()) else {
                break;
            };
            self.change_habits();
            parts.extend((0..2 * missing).map(|_| self.draw(node.parts[0], self.inner_size)));
            node.drop_repeated_keys(parts);
            parts.truncate(node.span.low as usize);
        }
    }

    pub(super) fn edit_list(&mut self, list: &mut Value) {
        let (item, parts) = (self.shape[list.node].parts[0], &mut list.parts);
        let at = self.random.index(parts.len());
        match self.random.below(6) {
            _ if self.shape[item].weight == ENDLESS => {}
            0 if !parts.is_empty() => drop(parts.remove(at)),
            1 if at > 0 => parts.swap(at - 1, at),
            2 if at > 0 => parts.truncate(at),
            3 if at > 0 => drop(parts.drain(..at)),
            4 => parts.push(self.draw(item, 1)),
            _ => parts.insert(at, self.draw(item, 1)),
        }
    }
}

/// Makes each element but the first a copy of the one at an earlier place, or leaves it.
fn copy(parts: &mut [Value], mut source: impl FnMut(usize) -> usize) {
    for at in 1..parts.len() {
        parts[at] = parts[source(at)].clone();
    }
}
