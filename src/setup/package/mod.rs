//! A problem package as plain data, and the loaders that fill it. Programs go by their paths in it.

mod cases;
mod draft;
mod files;
mod kattis;
mod library_checker;
mod open;
mod polygon;
mod program;
#[cfg(test)]
mod tests;
mod time_limit;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::TaskSettings;
use crate::program::Toolchain;
use crate::task::{Expected, Sample};
use crate::vocabulary::Verdict;
pub(super) use open::descriptions;
use program::{Provisions, Traits};
use time_limit::Timing;

#[derive(Clone, Debug, Default)]
pub(crate) struct Package {
    pub folder: PathBuf,
    /// The oracle is among the solutions too. No generator is named here.
    pub settings: TaskSettings,
    /// Each group of tests' arguments, by validator. An input is valid if all validators take it
    /// with those of some one group. With no groups, they get no arguments.
    pub validator_arguments: Vec<BTreeMap<String, Vec<String>>>,
    pub generators: Vec<Generator>,
    /// In English, if there is a choice.
    pub statement: Option<PathBuf>,
    /// The values that the statement and the programs may name.
    pub constants: BTreeMap<String, String>,
    /// Those that are stored. The statement's own come first.
    pub tests: Vec<Sample>,
    /// How many of the tests the statement shows.
    pub shown_tests: usize,
    pub warnings: Vec<String>,
    /// The solutions that may be the oracle, the best first.
    oracles: Vec<String>,
    /// Neither the package nor the user has named one.
    may_change_oracle: bool,
    /// Where no time limit is stated.
    timing: Option<Timing>,
    traits: BTreeMap<String, Traits>,
    provisions: Provisions,
}

/// A program that printed some of the package's tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Generator {
    pub program: String,
    /// The arguments of each test.
    pub runs: Vec<Vec<String>>,
    /// Its one argument is a seed, so other numbers may serve too.
    pub takes_seed: bool,
    /// The package stores all that it printed.
    pub is_stored: bool,
}

/// What these formats call a run-time error.
const CRASHES: [Verdict; 3] = [Verdict::Crash, Verdict::MemoryLimit, Verdict::OutputLimit];
/// Their judges let the stack take all of the memory, but Go allows no more than this.
const MOST_STACK: u64 = 512 << 20;

struct Format {
    /// The file that makes a folder a package.
    marker: &'static str,
    solutions: &'static str,
    load: fn(&Path, &Toolchain) -> Result<Package>,
}

const FORMATS: [Format; 3] = [
    Format { marker: kattis::MARKER, solutions: kattis::SUBMISSIONS, load: kattis::load },
    Format { marker: polygon::MARKER, solutions: "solutions", load: polygon::load },
    Format { marker: library_checker::MARKER, solutions: "sol", load: library_checker::load },
];

impl Package {
    fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    /// Gives the name of a program that is one file.
    fn add_file(&mut self, path: &str) -> Result<String> {
        let name = files::existing(&self.folder, path)?;
        self.traits.entry(name.clone()).or_default();
        Ok(name)
    }

    fn add_solution(&mut self, name: &str, expected: Expected) {
        if self.settings.expect.insert(name.to_owned(), expected).is_none() {
            self.settings.solution.push(name.to_owned());
        }
    }

    fn set_memory(&mut self, bytes: u64) {
        (self.settings.memory, self.settings.stack) = (Some(bytes), Some(bytes.min(MOST_STACK)));
    }

    /// The statement's own must be added first.
    fn add_test(&mut self, input: PathBuf, answer: Option<PathBuf>, is_shown: bool) {
        let answer = answer.filter(|it| it.is_file());
        self.tests.push(Sample { input, answer, is_test: true, is_presumed: false });
        self.shown_tests += usize::from(is_shown);
    }

    fn add_validator_arguments(&mut self, group: BTreeMap<String, Vec<String>>) {
        if !self.validator_arguments.contains(&group) {
            self.validator_arguments.push(group);
        }
    }
}
