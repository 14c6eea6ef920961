//! A cache entry's list of its files and their checksums, which shows when it has been damaged.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::digest::quick_hash;

const NAME: &str = "seal.json";

pub(super) fn write(folder: &Path) -> Result<()> {
    let sums = files_under(folder).into_iter().filter_map(|it| Some((sum(&folder.join(&it))?, it)));
    Ok(fs::write(folder.join(NAME), serde_json::to_vec(&sums.collect::<Vec<_>>())?)?)
}

pub(super) fn is_intact(folder: &Path) -> bool {
    let text = fs::read(folder.join(NAME)).unwrap_or_default();
    serde_json::from_slice::<Vec<(_, PathBuf)>>(&text)
        .is_ok_and(|sums| sums.iter().all(|(was, file)| sum(&folder.join(file)) == Some(*was)))
}

/// Of the contents, and of whether it can be executed.
fn sum(file: &Path) -> Option<(u64, bool)> {
    Some((quick_hash(&fs::read(file).ok()?), file.metadata().ok()?.mode() & 0o100 != 0))
}

/// As paths from the folder.
pub(super) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for item in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = PathBuf::from(item.file_name());
        if item.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(files_under(&item.path()).iter().map(|file| name.join(file)));
        } else {
            found.push(name);
        }
    }
    found
}
