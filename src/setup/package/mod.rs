//! A problem package, as plain data. Programs go by their paths in it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::TaskSettings;
use crate::task::Sample;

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
    /// Those that are stored. The statement's own come first.
    pub tests: Vec<Sample>,
    /// How many of the tests the statement shows.
    pub shown_tests: usize,
    pub warnings: Vec<String>,
}

/// A program that printed some of the package's tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Generator {
    pub program: String,
    /// The arguments of each test.
    pub runs: Vec<Vec<String>>,
    /// Its one argument is a seed, so other numbers may serve too.
    pub takes_seed: bool,
}
