//! Cases that are made from a package's tests: edits of the stored ones, and the generated ones
//! with new seeds. The validators sort them out.

mod edits;
mod reseeded;
mod shrinking;

use std::ops::Range;

use anyhow::Result;

use super::sampled::traits_in;
use super::{Case, CaseSource, Cursor, Drawn, Fit, IsWanted, Stream, Traits, fit_as_written};
use crate::program::Cancel;
use crate::shrink::Outline;
use crate::spec::anatomy::RandomStream;
use crate::task::{Pace, Task};
use crate::vocabulary::Origin;
use reseeded::Reseeded;
pub(super) use shrinking::shrink;

/// An edit means little to a longer test.
const LONGEST_TEST: usize = 16 << 10;
/// One step in so many is offered to the generators.
const GENERATORS_TURN: u64 = 8;
const LONGEST_BATCH: usize = 64;

pub(super) struct Varied<'t> {
    task: &'t Task,
    key: u64,
    /// The shortest first.
    tests: Vec<&'t [u8]>,
    numbers: edits::Numbers,
    reseeded: Reseeded<'t>,
}

impl<'t> Varied<'t> {
    /// `None` if there is nothing to vary, or no validator to tell what may be used.
    pub fn of(task: &'t Task, stream: Stream) -> Option<Self> {
        let is_of_use = |test: &&[u8]| {
            task.is_drafted && test.len() <= LONGEST_TEST && !test.trim_ascii().is_empty()
        };
        let mut tests =
            Vec::from_iter(task.hints.inputs.iter().map(Vec::as_slice).filter(is_of_use));
        tests.sort_by_key(|test| test.len());
        let reseeded = Reseeded::new(task, tests.is_empty() && task.spec.is_none());
        let has_any = !(tests.is_empty() && task.recorded.is_empty());
        (has_any && !task.validators.is_empty()).then(|| Self {
            task,
            key: stream.key(),
            numbers: edits::numbers_in(&tests),
            tests,
            reseeded,
        })
    }

    /// An `earlier` valid case is edited in place of a test.
    pub fn at(
        &self,
        step: u64,
        earlier: Option<&[u8]>,
        is_wanted: IsWanted,
        cancel: &Cancel,
    ) -> Drawn {
        let draw = &mut RandomStream::seeded(!self.key, step);
        let case = match step {
            // So a search has a valid case to show, whatever becomes of the others.
            0 if let Some(test) = self.tests.first() => {
                Some(sized(Case::new(test.to_vec(), Origin::Derived("the shortest test"))))
            }
            _ if step % GENERATORS_TURN == 1 => self.reseeded.case(draw, is_wanted, cancel),
            _ => edits::edited(
                if earlier.is_some() { earlier.as_slice() } else { &self.tests },
                &self.numbers,
                draw,
            )
            .map(|input| {
                sized(Case::new(input, Origin::Derived("an edit of a test or of an earlier case")))
            }),
        };
        case.filter(|it| matches!(fit_as_written(self.task, &it.input), Fit::Valid)).into()
    }
}

/// With a size like that of a spec's case.
fn sized(case: Case) -> Case {
    let size = Outline::new(&case.input).greatest_length() as u64;
    Case::sized(case.input, case.origin, size)
}

impl CaseSource for Varied<'_> {
    fn traits(&self) -> Traits {
        Traits { validates_all: true, ..traits_in(self.task) }
    }

    fn cursor(&self, _: Pace) -> Box<dyn Cursor + '_> {
        Box::new(self)
    }
}

impl Cursor for &Varied<'_> {
    fn draw(
        &mut self,
        indices: Range<u64>,
        is_wanted: IsWanted,
        cancel: &Cancel,
    ) -> Result<Vec<Drawn>> {
        if self.tests.is_empty() && self.reseeded.has_given_up() {
            // These use up the search's patience, and so end it.
            return Ok(indices.map(|_| Drawn::Gap(None)).collect());
        }
        let mut drawn = Vec::new();
        for index in indices.take(LONGEST_BATCH) {
            drawn.push(self.at(index, None, is_wanted, cancel));
            if matches!(drawn.last(), Some(Drawn::Case(case)) if case.input.len() > LONGEST_TEST) {
                break;
            }
        }
        Ok(drawn)
    }
}
