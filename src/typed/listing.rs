//! Numbers the values of a type that has few.

use super::shape::{Form, Id, Shape};
use super::value::Value;

/// More than a second's search gets through.
const MOST: u64 = 1 << 16;

impl Shape {
    /// How many values there are, if few. Some may repeat a key, or be refused.
    pub fn count(&self, id: Id) -> Option<u64> {
        let node = &self[id];
        let mut parts = node.parts.iter().map(|&part| self.count(part));
        let count = match node.form {
            form if form.is_real() || node.is_recursive => None,
            form if form.is_scalar() => u64::try_from(node.span.width).ok()?.checked_add(1),
            Form::Enum => parts.sum(),
            form if form.is_list() => {
                let longest = u32::try_from(node.span.high()).ok().filter(|&it| it <= MOST.ilog2());
                let (longest, each) = (longest?, parts.next()??);
                let mut lens = node.span.low as u32..=longest;
                lens.try_fold(0, |sum, len| each.checked_pow(len)?.checked_add(sum))
            }
            _ => parts.try_fold(1, |product, count| count?.checked_mul(product)),
        };
        count.filter(|&count| count <= MOST)
    }

    /// The value at a place below [`Self::count`].
    pub fn nth(&self, id: Id, mut place: u64) -> Value {
        let (node, count) = (&self[id], |id| self.count(id).unwrap_or(1));
        let (mut word, mut parts) = (0, node.parts.clone());
        if node.form.is_scalar() {
            word = node.span.at(place.into());
        } else if node.form == Form::Enum {
            while let Some(rest) = place.checked_sub(count(parts[word as usize])) {
                (word, place) = (word + 1, rest);
            }
            parts = vec![parts[word as usize]];
        } else if node.form.is_list() {
            let mut len = node.span.low as u32;
            while let Some(rest) = place.checked_sub(count(parts[0]).pow(len)) {
                (len, place) = (len + 1, rest);
            }
            parts = vec![parts[0]; len as usize];
        }
        let digit = |part| {
            let value = self.nth(part, place % count(part));
            place /= count(part);
            value
        };
        Value { node: id, word, parts: parts.into_iter().map(digit).collect() }
    }
}
