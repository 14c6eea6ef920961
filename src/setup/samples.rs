//! Finds the samples that are pairs of files.

use std::fs;
use std::path::{Path, PathBuf};

use super::folder::{file_names, or_here};
use super::names::Name;
use super::problem::Problem;
use crate::store::answers::{answer_by_extension, answer_by_word};
use crate::store::files::{self, read_tidily};
use crate::task::Sample;

/// In a task's folder, a `NAME.in` in one of these is surely a sample.
const SURE_FOLDERS: [&str; 3] = ["", "test", "data/sample"];
/// As in `testcases/a/in/`.
const MOST_DEPTH: usize = 3;
const LONGEST_BLANK: u64 = 64;

/// A sample, and what its path says of whose it is.
struct Found {
    input: PathBuf,
    answer: PathBuf,
    name: Name,
    /// The length of the problem's key that a folder around it is named by.
    folder_claim: Option<usize>,
}

impl Found {
    /// Editors save a test that has no answer yet with a blank one.
    fn is_answered(&self) -> bool {
        let is_short = self.answer.metadata().is_ok_and(|it| it.len() <= LONGEST_BLANK);
        !(is_short && read_tidily(&self.answer).is_ok_and(|it| it.trim_ascii().is_empty()))
    }
}

/// All the samples of a folder that is one task.
pub(super) fn of_folder(folder: &Path) -> Vec<Sample> {
    let sample = |found: Found| {
        let (is_answered, Found { input, answer, .. }) = (found.is_answered(), found);
        let is_in = |name| input.parent() == Some(&folder.join(name));
        let is_sure = SURE_FOLDERS.into_iter().any(is_in) && is_named_in(&input, &answer);
        (is_sure || is_answered).then_some(Sample::new(input, answer, !is_sure))
    };
    walk(folder, None, None, 0).into_iter().filter_map(sample).collect()
}

/// The samples under `roots` that are named after the problem.
pub(super) fn own(problem: &Problem, roots: &[PathBuf]) -> Vec<Sample> {
    let claim = |it: &Found| it.folder_claim.or(problem.claim(|key| it.name.is_sample_of(key)));
    let found = Vec::from_iter(roots.iter().flat_map(|root| walk(root, Some(problem), None, 0)));
    // `A_Tree.cpp` takes `A_1.in` only if there is no `A_Tree_1.in`.
    let best = found.iter().filter_map(claim).max();
    let own =
        found.into_iter().filter(|it| best.is_some() && claim(it) == best && it.is_answered());
    own.map(|Found { input, answer, .. }| Sample::new(input, answer, false)).collect()
}

/// Those that are named after no problem.
pub(super) fn unmarked(problem: &Problem, roots: &[PathBuf]) -> Vec<Sample> {
    let is_unmarked = |it: &Found| {
        problem.has_the_folder()
            || (it.name.is_any_sample() && !problem.is_a_rivals(|key| it.name.is_sample_of(key)))
    };
    let found = roots
        .iter()
        .flat_map(|root| walk(root, None, None, 0))
        .filter(is_unmarked)
        .filter(Found::is_answered);
    let is_presumed = problem.has_neighbours;
    found.map(|Found { input, answer, .. }| Sample::new(input, answer, is_presumed)).collect()
}

/// The shortest first, as many as have so many bytes of input together.
pub(super) fn shortest<'s>(
    all: impl IntoIterator<Item = &'s Sample>,
    mut most_bytes: u64,
) -> Vec<&'s Sample> {
    let mut sized = Vec::from_iter(all.into_iter().map(|it| (files::length(&it.input), it)));
    sized.sort_by_key(|&(bytes, sample)| (bytes, &sample.input));
    let if_it_fits = |(bytes, sample)| {
        most_bytes = most_bytes.checked_sub(bytes)?;
        Some(sample)
    };
    sized.into_iter().map_while(if_it_fits).collect()
}

/// Looks in a folder, and in those below it that are named as samples' are, or after the problem.
fn walk(
    folder: &Path,
    problem: Option<&Problem>,
    folder_claim: Option<usize>,
    depth: usize,
) -> Vec<Found> {
    let mut names = file_names(folder).unwrap_or_default();
    names.sort_by_key(String::len);
    let pair = |name: &String| {
        let input = folder.join(name);
        let answer = answer_of(&input).filter(|_| !name.starts_with('.'))?;
        Some(Found { input, answer, name: Name::new(name), folder_claim })
    };
    let mut found = Vec::from_iter(names.iter().filter_map(pair));
    for inner in subfolders(folder).into_iter().filter(|_| depth < MOST_DEPTH) {
        let name = Name::new(&inner);
        let claim = problem.and_then(|problem| problem.claim(|key| name.is_sample_of(key)));
        if claim.is_some() || name.is_any_sample() {
            found.extend(walk(&folder.join(inner), problem, folder_claim.max(claim), depth + 1));
        }
    }
    found
}

fn answer_of(input: &Path) -> Option<PathBuf> {
    let extension = input.extension().unwrap_or_default().to_string_lossy();
    let by_extension = (extension == "in").then(|| answer_by_extension(input)).flatten();
    // Not `input1.cpp` beside `output1.cpp`.
    let is_data = extension.is_empty() || Name::new(&format!("in.{extension}")).is_any_sample();
    by_extension.or_else(|| is_data.then(|| answer_by_word(input)).flatten())
}

fn is_named_in(input: &Path, answer: &Path) -> bool {
    input.extension().is_some_and(|it| it == "in")
        && answer_by_extension(input).is_some_and(|it| it == answer)
}

fn subfolders(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(or_here(folder)).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.path().is_dir());
    let mut names = Vec::from_iter(folders.filter_map(|it| it.file_name().into_string().ok()));
    names.sort();
    names
}
