//! Passes that simplify one scalar, or all its copies.

use super::order::{WHOLE, decimal, rank, word_at};
use super::{Failure, Shrinker, Step};
use crate::typed::{Form, Node, Value, word_of_real};

/// So many of the simplest values are all tried, since a failure need not be monotonic.
const SIMPLEST: u128 = 8;

impl Failure {
    fn with_words(&self, places: &[usize], word: i128) -> Value {
        let mut value = self.value.clone();
        places.iter().for_each(|&place| value.at_mut(&self.paths[place]).word = word);
        value
    }
}

impl Shrinker<'_, '_> {
    pub(super) fn lower(&mut self, place: usize) -> Step {
        if self.look(place).1.form.is_scalar() { self.lower_as_one(&[place]) } else { Ok(false) }
    }

    /// Lowers a scalar together with all that equal it.
    pub(super) fn lower_equals(&mut self, place: usize) -> Step {
        let ((now, node), shape) = (self.look(place), self.shape);
        if !node.form.is_scalar() || rank(node, now.at(place)) == (0, false) {
            return Ok(false);
        }
        let is_equal = |&other: &usize| {
            let (other, form) = (now.at(other), shape[now.at(other).node].form);
            other.word == now.at(place).word
                && (form == node.form || (form.is_int() && node.form.is_int()))
        };
        if (0..place).rev().any(|it| is_equal(&it)) {
            return Ok(false);
        }
        let equals: Vec<_> = (place..now.paths.len()).filter(is_equal).collect();
        Ok(equals.len() > 1 && self.lower_as_one(&equals)?)
    }

    fn lower_as_one(&mut self, places: &[usize]) -> Step {
        let (now, node) = self.look(places[0]);
        let value = now.at(places[0]);
        if rank(node, value) == (0, false) {
            return Ok(false);
        }
        let leaps =
            if node.form.is_real() { simpler_reals(node, value) } else { leaps(node, value) };
        let has_leapt = self.offer(leaps.into_iter().map(|word| now.with_words(places, word)))?;
        let (distance, is_below) = rank(node, self.current.at(places[0]));
        if node.form.is_real() && distance > WHOLE as u128 {
            return Ok(has_leapt);
        }
        let lowered = |by| now.with_words(places, word_at(node, (distance - by, is_below)));
        Ok(self.furthest(distance, lowered)? || has_leapt)
    }

    /// Makes an edit by the greatest amount that still fails, up to `most`. It adds powers of two
    /// from the highest, so that it keeps a number's parity, or its alignment, as long as it must.
    pub(super) fn furthest(&mut self, most: u128, edit: impl Fn(u128) -> Value) -> Step {
        if most == 0 || self.offer([edit(most)])? {
            return Ok(most > 0);
        }
        let (mut done, mut bits) = (0, most.ilog2() + 1);
        loop {
            let steps = (0..bits).rev().filter(|bit| 1 << bit <= most - done);
            let Some(at) = self.first_smaller(steps.clone().map(|bit| edit(done + (1 << bit))))?
            else {
                return Ok(done > 0);
            };
            bits = steps.clone().nth(at).unwrap_or(0);
            done += 1 << bits;
        }
    }
}

/// Simpler words that a search by halves would miss.
fn leaps(node: &Node, value: &Value) -> Vec<i128> {
    let (distance, is_below) = rank(node, value);
    let simplest = if node.form == Form::Char { 128 } else { SIMPLEST };
    let mut distances: Vec<_> = (0..simplest).collect();
    if distance > simplest {
        let powers = (3..=distance.ilog2()).map(|bit| 1u128 << bit);
        distances.extend(powers.flat_map(|power| [power - 1, power, distance % power]));
        distances.extend([2, 3, 5, 7, 10].map(|divisor| distance / divisor));
        distances.extend((1..=distance.ilog10()).map(|digits| distance % 10u128.pow(digits)));
        distances.extend([3, 5, 6, 7, 9, 10].map(|step| distance.saturating_sub(step)));
    }
    distances.push(distance);
    distances.sort_unstable();
    distances.dedup();
    let is_signed = node.span.low < node.span.origin();
    let ranks = distances.into_iter().flat_map(|it| [(it, false), (it, true)]);
    let ranks = ranks.filter(|&it| it < (distance, is_below) && (is_signed || !it.1));
    ranks.map(|rank| word_at(node, rank)).collect()
}

fn simpler_reals(node: &Node, value: &Value) -> Vec<i128> {
    let real = value.real();
    let mut sizes: Vec<f64> = (0..SIMPLEST).map(|it| it as f64).collect();
    sizes.extend([
        real.abs().floor(),
        real.abs().ceil(),
        real.abs(),
        0.1,
        0.5,
        WHOLE,
        f64::INFINITY,
    ]);
    let largest = if node.form == Form::F32 { f32::MAX.into() } else { f64::MAX };
    if real != 0.0 {
        let (mantissa, exponent) = decimal(node, real.abs().min(largest));
        let number = |mantissa, exponent| format!("{mantissa}e{exponent}").parse().unwrap_or(0.0);
        for cut in 0..=mantissa.ilog10() {
            let (kept, exponent) = (mantissa / 10u64.pow(cut), exponent + cut as i32);
            sizes.extend([kept, kept + 1, kept - 1, kept / 2, 1].map(|it| number(it, exponent)));
        }
        let steps = (0..9).map(|bit| 1 << bit).filter(|&step| step <= exponent.abs());
        let exponents = steps.map(|step| exponent - step * exponent.signum());
        sizes.extend(exponents.flat_map(|it| [1, 9, mantissa].map(|digits| number(digits, it))));
    }
    let ends = node.reals.into_iter().flat_map(<[f64; 2]>::from);
    let reals = sizes.into_iter().flat_map(|size| [size, -size]).chain(ends);
    let mut words: Vec<_> = reals.map(|real| word_of_real(node.rounded(real))).collect();
    words.sort_by_cached_key(|&word| rank(node, &Value::leaf(value.node, word)));
    words.dedup();
    words
}
