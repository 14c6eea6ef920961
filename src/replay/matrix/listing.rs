//! The tests of a matrix, as far as they are known without being read or made.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::cases::{Case, Recipe};
use crate::store::{Corpus, Record, files};
use crate::task::{Recorded, Sample, Task};

/// An input of more bytes than this costs something to run, and more to shrink.
pub(super) const SMALL: u64 = 4096;
/// What is assumed of a test that has yet to be made.
const UNKNOWN_SIZE: u64 = 1 << 20;
const BYTES_FOR_EACH: u64 = 4;
const STEPS: [u64; 2] = [10, 100];

pub(crate) struct Test<'t> {
    pub(super) source: Source<'t>,
    pub(super) bytes: u64,
    /// Tests of one family are alike, so one of each is tried before a second of any.
    pub(super) family: String,
}

#[derive(Clone)]
pub(super) enum Source<'t> {
    Sample(&'t Sample),
    Corpus(PathBuf, Option<Record>),
    /// By its place among the task's calls of generators.
    Recorded(usize),
    Shaped(Recipe),
    /// A search has put it off.
    Searched(Arc<Case>),
}

impl<'t> Test<'t> {
    pub fn of_corpus(task: &Task) -> Result<Vec<Self>> {
        let test = |path: PathBuf| Self {
            bytes: files::length(&path),
            family: path.display().to_string(),
            source: Source::Corpus(path.clone(), Record::of(&path)),
        };
        Ok(Corpus(&task.corpus).list()?.into_iter().map(test).collect())
    }

    pub fn of_samples(task: &'t Task) -> impl Iterator<Item = Self> {
        task.runnable_samples().map(|sample| Self {
            source: Source::Sample(sample),
            bytes: files::length(&sample.input),
            family: sample.input.to_string_lossy().replace(|it: char| it.is_ascii_digit(), ""),
        })
    }

    pub fn of_generators(task: &'t Task) -> impl Iterator<Item = Self> {
        task.unstored_calls().map(|(nth, call)| Self {
            source: Source::Recorded(nth),
            bytes: guess_size(call),
            family: call.generator.name.clone(),
        })
    }

    /// One of each shape, and a few small cases in case the search was too slow to come to their like.
    pub fn at_the_limits(task: &Task, randomness: u64) -> Vec<Self> {
        let Some(spec) = task.spec_with_true_limits() else { return Vec::new() };
        let (top, shapes) = (spec.top_size(), spec.shapes());
        let test = |size, shape, bytes| Self {
            source: Source::Shaped(Recipe::new(size, shape, randomness)),
            bytes,
            family: format!("{shape}"),
        };
        let steps = STEPS.into_iter().filter(|&size| size < top);
        let steps = steps.map(|size| test(size, shapes[0], size * BYTES_FOR_EACH));
        steps.chain(shapes.iter().map(|&shape| test(top, shape, UNKNOWN_SIZE))).collect()
    }

    pub(super) fn of_search(case: Case) -> Self {
        let bytes = case.input.len() as u64;
        Self { source: Source::Searched(Arc::new(case)), bytes, family: String::new() }
    }
}

impl Source<'_> {
    /// Whether the task came with it, or it has been saved.
    pub fn is_given(&self) -> bool {
        !matches!(self, Self::Shaped(_) | Self::Searched(_))
    }

    pub fn was_saved_for(&self, solution: &str) -> bool {
        matches!(self, Source::Corpus(_, Some(record)) if record.solution == solution)
    }
}

/// The greatest number among a call's arguments is most often a length.
fn guess_size(call: &Recorded) -> u64 {
    let words = call.arguments.iter().rev().skip(call.takes_seed.into());
    let numbers =
        words.flat_map(|word| word.split(['=', ' '])).filter_map(|it| it.parse::<u64>().ok());
    numbers
        .max()
        .map_or(UNKNOWN_SIZE, |length| length.saturating_mul(BYTES_FOR_EACH).min(UNKNOWN_SIZE))
}
