//! Inputs in files, as a source of cases.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::corpus::{Entry, Loaded};
use super::files::read_tidily;
use crate::cases::{
    Case, CaseSource, Cursor, Drawn, Fit, History, IsWanted, Traits, as_the_spec_writes, fit,
};
use crate::program::Cancel;
use crate::task::{Pace, Sample, Task};
use crate::vocabulary::Origin;

/// Corpus entries, or files that are read as if they were.
pub(crate) struct StoredCases<'t> {
    pub task: &'t Task,
    pub paths: Vec<PathBuf>,
}

/// A sample or a package's test, with its answer if that is stored.
pub(crate) fn sample_case(sample: &Sample) -> Result<Case> {
    let case = Case::new(read_tidily(&sample.input)?, Origin::File(sample.input.clone()));
    let answer = sample.answer.as_deref().map(read_tidily).transpose()?;
    Ok(case.with_history(History { answer, ..History::default() }))
}

impl CaseSource for StoredCases<'_> {
    fn traits(&self) -> Traits {
        Traits { validates_all: true, ..Traits::default() }
    }

    fn cursor(&self, _: Pace) -> Box<dyn Cursor + '_> {
        Box::new(self)
    }
}

impl Cursor for &StoredCases<'_> {
    fn draw(&mut self, indices: Range<u64>, _: IsWanted, _: &Cancel) -> Result<Vec<Drawn>> {
        let path = self.paths.get(indices.start as usize);
        Ok(vec![path.map_or(Ok(Drawn::End), |path| self.load(path))?])
    }
}

impl StoredCases<'_> {
    fn load(&self, path: &Path) -> Result<Drawn> {
        let Entry { mut input, answer, record } = match Entry::load(path)? {
            Loaded::Whole(entry) => entry,
            Loaded::Damaged(damage) => {
                return Ok(Drawn::Gap(Some(format!("it is damaged: {damage}"))));
            }
            Loaded::Gone => return Ok(Drawn::Gap(None)),
        };
        match fit(self.task, &input) {
            Fit::Excluded => return Ok(Drawn::Gap(None)),
            Fit::Invalid(refusal) => return Ok(Drawn::Gap(Some(refusal.what))),
            Fit::Valid if record.is_none() => input = as_the_spec_writes(self.task, input),
            Fit::Valid => {}
        }
        let history = record.map_or_else(History::default, |record| History {
            answer: None,
            is_shrunk: record.shrunk && !(self.task.spec.is_some() && record.awaits_a_spec()),
            seed: record.seed,
            verdict: Some(record.verdict),
            is_sanitized: record.sanitized,
            is_beyond_oracle: record.beyond_oracle,
        });
        let case = Case::new(input, Origin::File(path.to_owned()));
        Ok(Drawn::Case(case.with_history(History { answer, ..history })))
    }
}
