//! Reads a package's files, with errors that name them.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::setup::folder::or_here;
use crate::text;

/// Far above any real file of settings.
const LARGEST_TEXT: u64 = 16 << 20;
const LONGEST_LIMIT: f64 = 24.0 * 3600.0;

/// What `parse` makes of a text file, however it was saved.
pub(super) fn parsed<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let read = || {
        ensure!(path.metadata()?.len() <= LARGEST_TEXT, "it is over {} MiB", LARGEST_TEXT >> 20);
        parse(&text::unix_lines(&text::decode(&fs::read(path)?)))
    };
    read().with_context(|| path.display().to_string())
}

/// The files and folders in a folder, in order, as paths from it. There are none if it is not there.
pub(super) fn below(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    let folder = or_here(folder);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true);
    let entries = walk.sort_by_file_name().into_iter().filter_entry(|it| !is_auxiliary(it.path()));
    // An editor's lock is a link to nothing.
    let entries =
        entries.filter(|it| !it.as_ref().is_err_and(|it| it.path().is_some_and(is_auxiliary)));
    entries.map(|entry| Ok(entry?.path().strip_prefix(folder)?.to_owned())).collect()
}

fn is_auxiliary(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"-") || name == b"__pycache__"
}

/// As [`below`], for the files alone and at any depth.
pub(super) fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = below(folder, usize::MAX)?;
    paths.retain(|path| folder.join(path).is_file());
    Ok(paths)
}

/// A path that a package gives, as a program's name.
pub(super) fn inner(path: &str) -> Result<String> {
    let name = path.replace('\\', "/");
    let mut parts = Path::new(&name).components();
    let is_inside = parts.all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
    ensure!(is_inside, "`{path}` leads out of the package");
    Ok(name)
}

/// The same for a file that must be there.
pub(super) fn existing(folder: &Path, path: &str) -> Result<String> {
    let name = inner(path)?;
    ensure!(folder.join(&name).is_file(), "there is no file `{name}`");
    Ok(name)
}

pub(super) fn extension(path: &Path) -> &str {
    path.extension().and_then(|it| it.to_str()).unwrap_or_default()
}

pub(super) fn time_limit(seconds: f64, key: &str) -> Result<Duration> {
    let is_sound = (0.001..=LONGEST_LIMIT).contains(&seconds);
    ensure!(is_sound, "`{key}` gives {seconds} s, and must be from a millisecond to a day");
    Ok(Duration::from_secs_f64(seconds))
}

pub(super) fn size_limit(mebibytes: f64, key: &str) -> Result<u64> {
    let is_sound = (1.0..=f64::from(1 << 24)).contains(&mebibytes);
    ensure!(is_sound, "`{key}` gives {mebibytes} MiB, and must be from 1 MiB to 16 TiB");
    Ok((mebibytes * f64::from(1 << 20)) as u64)
}
