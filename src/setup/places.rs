//! Where a task's new files go, so that a run finds them.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::{Config, FILE_NAME};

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
        let is_source = !task.is_dir() && Config::read(folder)?.toolchain.is_source(task);
        Ok(match task.file_stem().filter(|_| is_source) {
            Some(stem) => Self {
                solution: Some(task.to_owned()),
                ..Self::of_problem(folder, &stem.to_string_lossy())
            },
            None => Self { folder: task.to_owned(), solution: None, problem: None },
        })
    }

    pub fn of_problem(folder: &Path, name: &str) -> Self {
        Self { folder: folder.to_owned(), solution: None, problem: Some(name.to_owned()) }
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
