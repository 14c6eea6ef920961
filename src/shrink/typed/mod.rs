//! Shrinks a typed case by editing its value.
//!
//! A pass may propose any edit. What is outside the limits, or is refused by the type or by an
//! assumption, never runs.

mod numbers;
mod order;
mod scalars;
mod search;
mod structure;

use std::rc::Rc;

use super::{Reduction, Step};
use crate::typed::{Node, Path, ROOT, Shape, Shaped, Value};
use order::Key;

/// Batches of candidates grow until they hold this many values.
const BATCH_VALUES: usize = 1 << 12;
/// How many of the later values one is paired with.
const PARTNERS: usize = 16;
/// A case of more values gets only the passes whose cost grows no faster than its size.
const SMALL_CASE: usize = 400;
/// A longer list has no elements deleted together with some other edit.
const MIDDLING_LIST: usize = 64;

/// Tries the edits of the value at one place in the order of [`Value::each`].
type Pass<'s, 'r> = fn(&mut Shrinker<'s, 'r>, usize) -> Step;

struct Shrinker<'s, 'r> {
    reduction: &'s mut Reduction<'r>,
    shaped: &'s Shaped,
    shape: &'s Shape,
    /// The failure that the passes work on. A search may start them from one that is not the best.
    current: Rc<Failure>,
    best: Rc<Failure>,
}

struct Failure {
    value: Value,
    key: Key,
    paths: Vec<Path>,
}

impl Failure {
    fn new(value: Value, key: Key) -> Rc<Self> {
        Rc::new(Self { paths: value.paths(), value, key })
    }

    fn at(&self, place: usize) -> &Value {
        self.value.at(&self.paths[place])
    }

    fn edited(&self, place: usize, edit: impl FnOnce(&mut Value)) -> Value {
        let mut value = self.value.clone();
        edit(value.at_mut(&self.paths[place]));
        value
    }

    fn with(&self, place: usize, other: Value) -> Value {
        self.edited(place, |value| *value = other)
    }

    /// The places after this one that are inside it, and those that are not.
    fn after(&self, place: usize) -> [std::ops::Range<usize>; 2] {
        let inside = self.paths[place..].partition_point(|it| it.starts_with(&self.paths[place]));
        [place + 1..place + inside, place + inside..self.paths.len()]
    }
}

pub(crate) fn by_type(reduction: &mut Reduction, shaped: &Shaped) -> Step<()> {
    let Some(value) = shaped.read(reduction.best()) else { return Ok(()) };
    let (shape, key) = (&shaped.shape, Key::of(&shaped.shape, &value));
    let best = Failure::new(value, key);
    let mut shrinker = Shrinker { reduction, shaped, shape, current: best.clone(), best };
    shrinker.descend()?;
    shrinker.search()
}

impl<'s, 'r> Shrinker<'s, 'r> {
    /// Runs the passes until none helps.
    fn descend(&mut self) -> Step<()> {
        let cutting: [Pass<'s, 'r>; 4] =
            [Self::make_least, Self::hoist, Self::delete_runs, Self::clear_runs];
        let lowering: [Pass<'s, 'r>; 4] =
            [Self::lower_all, Self::lower_equals, Self::lower, Self::change_variant];
        let combining: [Pass<'s, 'r>; 7] = [
            Self::join,
            Self::sort,
            Self::delete_and_renumber,
            Self::swap,
            Self::delete_two,
            Self::lower_pairs,
            Self::edit_equals,
        ];
        loop {
            let has_shrunk = self.run(&cutting)? | self.run(&lowering)?;
            let is_small = self.current.paths.len() <= SMALL_CASE;
            let combining = if is_small { &combining[..] } else { &combining[..3] };
            if !(self.run(combining)? || has_shrunk) {
                return Ok(());
            }
        }
    }

    fn run(&mut self, passes: &[Pass<'s, 'r>]) -> Step {
        let mut has_shrunk = false;
        for pass in passes {
            let mut place = 0;
            while place < self.current.paths.len() {
                self.reduction.check_cancel()?;
                has_shrunk |= pass(self, place)?;
                place += 1;
            }
        }
        Ok(has_shrunk)
    }

    /// The current failure, and the node at a place in it.
    fn look(&self, place: usize) -> (Rc<Failure>, &'s Node) {
        (self.current.clone(), &self.shape[self.current.at(place).node])
    }

    /// Moves to the first candidate that is smaller and fails.
    fn offer(&mut self, candidates: impl IntoIterator<Item = Value>) -> Step {
        Ok(self.first_smaller(candidates)?.is_some())
    }

    /// The same, and says which it was.
    fn first_smaller(
        &mut self,
        candidates: impl IntoIterator<Item = Value>,
    ) -> Step<Option<usize>> {
        let current = self.current.clone();
        self.first_failing(candidates, |key| *key < current.key)
    }

    fn first_failing(
        &mut self,
        candidates: impl IntoIterator<Item = Value>,
        is_wanted: impl Fn(&Key) -> bool,
    ) -> Step<Option<usize>> {
        let (shape, shaped, cancel) = (self.shape, self.shaped, self.reduction.cancel());
        let candidates = candidates.into_iter().take_while(|_| !cancel.is_due());
        let mut admitted = candidates.enumerate().filter_map(|(at, mut value)| {
            let key = shape.fit(ROOT, &mut value).then(|| Key::of(shape, &value))?;
            let input = is_wanted(&key).then(|| shaped.text_if_admitted(&value))??;
            Some((at, value, key, input))
        });
        let longest = (BATCH_VALUES / self.current.paths.len()).max(1);
        let mut len = longest.min(4);
        loop {
            let mut batch: Vec<_> = admitted.by_ref().take(len).collect();
            let inputs: Vec<&[u8]> = batch.iter().map(|it| &*it.3).collect();
            if let Some(failing) = self.reduction.first_failing_of_any_order(&inputs)? {
                let (at, value, key, input) = batch.swap_remove(failing);
                self.current = Failure::new(value, key);
                if self.current.key < self.best.key {
                    self.best = self.current.clone();
                    self.reduction.keep(input);
                }
                return Ok(Some(at));
            }
            if batch.len() < len {
                return Ok(None);
            }
            len = longest.min(4 * len);
        }
    }
}
