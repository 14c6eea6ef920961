//! Where a task's new files go, so that a run finds them.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::config::FILE_NAME;
use super::find;

pub(crate) struct Places {
    pub folder: PathBuf,
    /// The source that is the task, if the folder is not.
    pub solution: Option<PathBuf>,
    /// What the names start with, where the folder may hold other problems.
    problem: Option<String>,
}

impl Places {
    /// `task` is a folder or a source, and need not exist.
    pub fn of(task: &Path) -> Result<Self> {
        let folder = task.parent().unwrap_or(Path::new(""));
        let is_source = !task.is_dir() && find::toolchain_in(folder)?.is_source(task);
        Ok(match task.file_stem().filter(|_| is_source) {
            Some(stem) => Self {
                solution: Some(task.to_owned()),
                ..Self::named(folder, Some(&stem.to_string_lossy()))
            },
            None => Self::named(task, None),
        })
    }

    pub(super) fn named(folder: &Path, problem: Option<&str>) -> Self {
        Self { folder: folder.to_owned(), solution: None, problem: problem.map(str::to_owned) }
    }

    pub fn spec(&self) -> PathBuf {
        self.folder.join(format!("{}.spec", self.problem.as_deref().unwrap_or("input")))
    }

    pub fn settings(&self) -> PathBuf {
        self.marked('.', FILE_NAME)
    }

    /// The input and the answer of a sample, counted from 1.
    pub fn sample(&self, number: usize) -> [PathBuf; 2] {
        let name = self.problem.as_deref().unwrap_or("sample");
        ["in", "ans"].map(|extension| self.folder.join(format!("{name}_{number}.{extension}")))
    }

    /// `name` is what a folder of one task would call it, such as `brute.cpp`.
    pub fn program(&self, name: &str) -> PathBuf {
        self.marked('_', name)
    }

    fn marked(&self, separator: char, name: &str) -> PathBuf {
        match &self.problem {
            Some(problem) => self.folder.join(format!("{problem}{separator}{name}")),
            None => self.folder.join(name),
        }
    }
}

/// Writes a file unless there is one, and says whether it did.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    match File::create_new(path).and_then(|mut file| file.write_all(bytes)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        other => other.map(|()| true).with_context(|| format!("cannot write {}", path.display())),
    }
}
