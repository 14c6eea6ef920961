//! The one owner of a shrink's best input, its order, its verdicts and its budget.

use rustc_hash::{FxHashMap, FxHashSet};

use super::size::{InputSize, input_size};
use crate::digest::quick_hash;
use crate::program::Cancel;

/// Runs candidates.
pub(crate) trait Predicate {
    /// The first of `inputs` that fails as the original did.
    fn first_failing(&mut self, inputs: &[&[u8]]) -> anyhow::Result<Option<usize>>;
}

/// How hard to look for a smaller case once no edit helps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    Passes,
    /// A few hundred cases, for programs that take milliseconds.
    Brief,
    /// Some thousands.
    Thorough,
}

/// Why a shrink ended early. The best input so far still stands.
#[derive(Debug)]
pub(crate) enum Halt {
    Cancelled,
    Broken(anyhow::Error),
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Self {
        Self::Broken(error)
    }
}

/// Unless it says otherwise, whether the case got smaller.
pub(crate) type Step<T = bool> = Result<T, Halt>;

/// `None` if the step was cancelled.
pub(crate) fn finish<T>(step: Step<T>) -> anyhow::Result<Option<T>> {
    match step {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Cancelled) => Ok(None),
        Err(Halt::Broken(error)) => Err(error),
    }
}

/// One shrink. Every candidate goes through it, so none runs twice and no smaller failure is lost.
pub(crate) struct Reduction<'a> {
    best: Vec<u8>,
    best_size: InputSize,
    /// Whether each input that has run failed, by its hash.
    verdicts: FxHashMap<u64, bool>,
    predicate: &'a mut dyn Predicate,
    cancel: &'a Cancel,
    effort: Effort,
}

impl<'a> Reduction<'a> {
    /// Starts from an input that is known to fail.
    pub fn new(
        input: Vec<u8>,
        predicate: &'a mut dyn Predicate,
        cancel: &'a Cancel,
        effort: Effort,
    ) -> Self {
        let verdicts = FxHashMap::from_iter([(quick_hash(&input), true)]);
        Self { best_size: input_size(&input), best: input, verdicts, predicate, cancel, effort }
    }

    /// The least input that is known to fail.
    pub fn best(&self) -> &[u8] {
        &self.best
    }

    pub fn into_best(self) -> Vec<u8> {
        self.best
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    pub fn cancel(&self) -> &'a Cancel {
        self.cancel
    }

    /// Takes as the best the first input that is smaller and fails. Runs none that is not smaller.
    pub fn offer(&mut self, inputs: &[&[u8]]) -> Step<Option<usize>> {
        let (places, smaller): (Vec<_>, Vec<&[u8]>) =
            inputs.iter().enumerate().filter(|(_, input)| self.would_improve(input)).unzip();
        Ok(self.first_failing(&smaller)?.map(|at| places[at]))
    }

    /// Whether an input of any size fails. If it is also smaller, it becomes the best.
    pub fn fails(&mut self, input: &[u8]) -> Step<bool> {
        Ok(self.first_failing(&[input])?.is_some())
    }

    /// [`Self::fails`] for a batch, up to the first input that does.
    pub(super) fn first_failing(&mut self, inputs: &[&[u8]]) -> Step<Option<usize>> {
        let failing = self.first_failing_of_any_order(inputs)?;
        if let Some(input) = failing.map(|at| inputs[at]).filter(|it| self.would_improve(it)) {
            self.keep(input.to_vec());
        }
        Ok(failing)
    }

    /// The same, but the best input stays: a view with an order of its own calls [`Self::keep`].
    pub(super) fn first_failing_of_any_order(&mut self, inputs: &[&[u8]]) -> Step<Option<usize>> {
        self.check_cancel()?;
        let (mut unknown, mut asked, mut known_to_fail) = (Vec::new(), FxHashSet::default(), None);
        for (at, key) in inputs.iter().map(|input| quick_hash(input)).enumerate() {
            match self.verdicts.get(&key) {
                Some(true) => {
                    known_to_fail = Some(at);
                    break;
                }
                None if asked.insert(key) => unknown.push((at, key)),
                _ => {}
            }
        }
        if unknown.is_empty() {
            return Ok(known_to_fail);
        }
        let batch: Vec<_> = unknown.iter().map(|&(at, _)| inputs[at]).collect();
        let first = self.predicate.first_failing(&batch)?;
        let passed = &unknown[..first.unwrap_or(unknown.len())];
        self.verdicts.extend(passed.iter().map(|&(_, key)| (key, false)));
        let Some((at, key)) = first.map(|first| unknown[first]) else {
            // A predicate that is cancelled finds no failure, which is no verdict.
            return self.check_cancel().map(|()| known_to_fail);
        };
        self.verdicts.insert(key, true);
        Ok(Some(at))
    }

    /// Takes an input that has failed as the best.
    pub(super) fn keep(&mut self, input: Vec<u8>) {
        (self.best_size, self.best) = (input_size(&input), input);
    }

    pub(super) fn has_run(&self, input: &[u8]) -> bool {
        self.verdicts.contains_key(&quick_hash(input))
    }

    pub(super) fn check_cancel(&self) -> Step<()> {
        if self.cancel.is_due() { Err(Halt::Cancelled) } else { Ok(()) }
    }

    fn would_improve(&self, input: &[u8]) -> bool {
        precedes((input_size(input), input), (self.best_size, &self.best))
    }
}

/// The order of inputs. Ties in size go by the bytes, so that there is one least input.
pub(super) fn precedes(input: (InputSize, &[u8]), other: (InputSize, &[u8])) -> bool {
    input < other
}
