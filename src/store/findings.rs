//! Copies of the failing inputs, which let an output folder be merged far from its corpus.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files;
use crate::digest::content_id;
use crate::log::{Failure, RunLog};

const FOLDER: &str = "findings";

/// Where an output folder has its copy of a failure's input.
pub(super) fn path(out: &Path, failure: &Failure) -> Option<PathBuf> {
    let file = failure.input_file.as_deref()?;
    let stem = Path::new(file).file_stem()?.to_string_lossy();
    // Files that people named, such as `1.in`, may have namesakes in other folders.
    let is_content_id =
        stem.len() == content_id(b"").len() && stem.bytes().all(|it| it.is_ascii_hexdigit());
    let name = if is_content_id { stem.into() } else { content_id(file.as_bytes()) };
    Some(path_for_id(out, failure, &name))
}

pub(super) fn path_for_id(out: &Path, failure: &Failure, id: &str) -> PathBuf {
    let task = Path::new(&failure.task).file_name().unwrap_or("task".as_ref());
    out.join(FOLDER).join(task).join(format!("{id}.in"))
}

/// Copies a corpus entry, or as much of it as is there.
pub(super) fn copy(from: &Path, to: &Path) -> Result<()> {
    let pairs = ["ans", "json"].map(|it| (from.with_extension(it), to.with_extension(it)));
    for (from, to) in pairs.into_iter().chain([(from.to_owned(), to.to_owned())]) {
        if let Ok(bytes) = fs::read(from) {
            files::write(&to, &bytes)?;
        }
    }
    Ok(())
}

/// The copies that a run keeps in its output folder.
pub(super) struct Copies {
    out: PathBuf,
    kept: RefCell<Vec<PathBuf>>,
}

impl Copies {
    /// Takes over the copies of failures that are already stored.
    pub fn new(out: &Path, stored: &RunLog) -> Self {
        let kept = pairs(out, stored).map(|(_, copy)| copy).collect();
        Self { out: out.to_owned(), kept: RefCell::new(kept) }
    }

    pub fn add(&self, log: &RunLog) -> Result<()> {
        let mut missing = pairs(&self.out, log).filter(|(_, to)| !to.exists());
        missing.try_for_each(|(from, to)| copy(from, &to))
    }

    /// Removes the copies of failures that have made way for smaller ones.
    pub fn keep_only(&self, log: &RunLog) {
        let before = self.kept.replace(pairs(&self.out, log).map(|(_, copy)| copy).collect());
        for copy in before.iter().filter(|copy| !self.kept.borrow().contains(copy)) {
            for extension in ["in", "ans", "json"] {
                let _ = fs::remove_file(copy.with_extension(extension));
            }
        }
    }
}

/// Each input and its copy, unless they are one file, as when the findings serve as a corpus.
fn pairs<'a>(out: &'a Path, log: &'a RunLog) -> impl Iterator<Item = (&'a Path, PathBuf)> {
    let pairs =
        log.failures().filter_map(|it| it.input_file.as_deref().map(Path::new).zip(path(out, it)));
    pairs.filter(|(from, to)| !files::is_same(from, to))
}
