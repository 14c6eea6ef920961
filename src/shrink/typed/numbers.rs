//! Passes that change several numbers at once, so as to keep their order, differences or sum.

use std::ops::Range;

use super::order::{rank, word_at};
use super::structure::{SHORT_LIST, halves};
use super::{Failure, MIDDLING_LIST, PARTNERS, SMALL_CASE, Shrinker, Step};
use crate::typed::{Shape, Value};

impl Failure {
    /// With every integer changed, given how far it is from its origin and on which side.
    fn with_ints(&self, shape: &Shape, change: impl Fn((u128, bool)) -> (u128, bool)) -> Value {
        self.edited(0, |value| change_ints(shape, value, &change))
    }
}

fn change_ints(shape: &Shape, value: &mut Value, change: impl Fn((u128, bool)) -> (u128, bool)) {
    value.each_mut(&mut |value| {
        let node = &shape[value.node];
        if node.form.is_int() {
            value.word = word_at(node, change(rank(node, value)));
        }
    });
}

impl Shrinker<'_, '_> {
    /// How far the integers are from their origins, in order and with zero.
    fn distances(&self) -> Vec<u128> {
        let mut distances = vec![0];
        self.current.value.each(&mut |value| {
            let node = &self.shape[value.node];
            distances.extend(node.form.is_int().then(|| rank(node, value).0));
        });
        distances.sort_unstable();
        distances.dedup();
        distances
    }

    /// Lowers all integers, and keeps their order: to their ranks, by a factor, or gap by gap.
    pub(super) fn lower_all(&mut self, place: usize) -> Step {
        if place > 0 {
            return Ok(false);
        }
        let (now, shape, distances) = (self.current.clone(), self.shape, self.distances());
        let ranked = |distance| distances.partition_point(|&it| it < distance) as u128;
        let mut has_shrunk = self.offer([
            now.with_ints(shape, |(far, side)| (ranked(far).saturating_sub(1), side)),
            now.with_ints(shape, |(far, side)| (ranked(far), side)),
            now.with_ints(shape, |(far, _)| (far, false)),
            now.with_ints(shape, |(far, side)| (far, !side)),
        ])?;
        let (now, bits) =
            (self.current.clone(), self.distances().pop().unwrap_or(0).max(1).ilog2());
        let halved = |times| now.with_ints(shape, |(far, side)| (far >> times, side));
        has_shrunk |= self.furthest(bits.into(), halved)?;
        let gaps = if now.paths.len() <= SMALL_CASE { distances.len() } else { 2 };
        for gap in 1..gaps {
            let now = self.current.clone();
            let Some(&[below, above]) = self.distances().get(gap - 1..=gap) else { break };
            has_shrunk |= self.furthest(above - below, |by| {
                now.with_ints(shape, |(far, side)| {
                    (if far >= above { far - by } else { far }, side)
                })
            })?;
        }
        Ok(has_shrunk)
    }

    /// Lowers an integer while a later one follows it, which keeps their difference, or goes the
    /// other way, which keeps their sum.
    pub(super) fn lower_pairs(&mut self, place: usize) -> Step {
        let ((now, node), shape) = (self.look(place), self.shape);
        if !node.form.is_int() {
            return Ok(false);
        }
        let later = (place + 1..now.paths.len()).filter(|&it| shape[now.at(it).node].form.is_int());
        let mut has_shrunk = false;
        for (other, follows) in later.take(PARTNERS).flat_map(|it| [(it, false), (it, true)]) {
            let now = self.current.clone();
            let (distance, is_below) = rank(node, now.at(place));
            let moved = |by: u128| {
                let mut value = now.edited(place, |it| {
                    it.word = word_at(node, (distance - by, is_below));
                });
                let partner = value.at_mut(&now.paths[other]);
                let step = if follows == is_below { by } else { by.wrapping_neg() };
                let word = partner.word.wrapping_add_unsigned(step);
                partner.word = shape[partner.node].span.wrap(word);
                value
            };
            // One step or two tell cheaply whether a search is worth its runs.
            let probes = [distance, 1, 2].into_iter().filter(|by| (1..=distance).contains(by));
            if self.offer(probes.map(moved))? {
                self.furthest(distance, moved)?;
                has_shrunk = true;
            }
        }
        Ok(has_shrunk)
    }

    /// Deletes elements, and lowers what may be an index past them or a count of their list: the
    /// integers outside the list, or all.
    pub(super) fn delete_and_renumber(&mut self, place: usize) -> Step {
        let ((now, node), shape) = (self.look(place), self.shape);
        let len = now.at(place).parts.len();
        let is_small = now.paths.len() <= SMALL_CASE;
        if !node.form.is_collection() || len == 0 || !(is_small || len > SHORT_LIST) {
            return Ok(false);
        }
        let without = |run: Range<usize>, from: usize, only_outside: bool| {
            let mut shorter = now.at(place).clone();
            shorter.parts.drain(run.clone());
            let mut value = now.with(place, shorter.clone());
            let by = |far| if far >= from as u128 { run.len() as u128 } else { 0 };
            change_ints(shape, &mut value, |(far, side)| (far.saturating_sub(by(far)), side));
            if only_outside {
                *value.at_mut(&now.paths[place]) = shorter;
            }
            value
        };
        let singles = (1..len).filter(|_| is_small && len <= MIDDLING_LIST).map(|at| at..at + 1);
        let edits = halves(len).map(|run| 0..run).chain(singles).flat_map(|run| {
            let ways = [(run.end, true), (run.end, false), (run.start, false), (len, true)];
            ways.map(|(from, only_outside)| without(run.clone(), from, only_outside))
        });
        self.offer(edits)
    }
}
