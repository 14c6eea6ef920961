//! Says how to add the folder of a header that the compiler did not find.

use std::fs;
use std::path::{Path, PathBuf};

use super::Job;
use crate::text::shell_word;

/// How far above a source people keep their libraries.
const MOST_LEVELS: usize = 5;

pub(super) fn advice(job: &Job<'_>, error: &anyhow::Error) -> Option<String> {
    let text = format!("{error:#}");
    let header = text.lines().find_map(missing)?;
    let (start, folder) = match folder_near(job.source.folder(), header) {
        Some(folder) => {
            let folder = folder.to_string_lossy().into_owned();
            (format!("{header} is in {folder}. Add that folder"), folder)
        }
        None => (format!("If the header is at DIR/{header}, add that folder"), "DIR".into()),
    };
    Some(format!(
        "{start} for one run with --flags={}, or for good in a gainsay.toml here, in a folder \
         above or in ~/.config/gainsay:\n    [languages.{}]\n    flags = [{}]",
        shell_word(&format!("-I{}", shell_word(&folder))),
        job.language.name,
        serde_json::Value::from(format!("-I{folder}")),
    ))
}

/// From GCC's or Clang's line.
fn missing(line: &str) -> Option<&str> {
    let (_, what) = line.split_once("fatal error: ")?;
    let of_clang = || what.strip_prefix('\'')?.strip_suffix("' file not found");
    what.strip_suffix(": No such file or directory").or_else(of_clang)
}

/// The nearest that has the header, of the folders above the source and those in them.
fn folder_near(start: &Path, header: &str) -> Option<PathBuf> {
    start.canonicalize().ok()?.ancestors().take(MOST_LEVELS).find_map(|folder| {
        let items = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut folders: Vec<_> = items.map(|item| item.path()).chain([folder.into()]).collect();
        folders.sort();
        folders.into_iter().find(|it| it.join(header).is_file())
    })
}
