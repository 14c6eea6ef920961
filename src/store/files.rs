//! Files that must survive a kill at any moment, and files that people saved.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::log::FORMAT;
use crate::text;

const PARTIAL_PREFIX: &str = ".partial-";

/// A stored value, or why it cannot be read.
pub(crate) type Stored<T> = std::result::Result<T, serde_json::Error>;

/// Replaces a file at once: a reader sees all of the old one, or all of the new.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let folder =
            path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new()
            .prefix(PARTIAL_PREFIX)
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_data()?;
        draft.persist(path).map(drop).map_err(|failed| failed.error)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// The same, unless the file holds these bytes already.
pub(crate) fn update(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) { Ok(()) } else { write(path, bytes) }
}

/// Clears up after a killed run. The caller must hold the folder's lock.
pub(crate) fn remove_partial_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Reads JSON that has a `format`. Only a newer format is an error: damage is the caller's to weigh.
pub(crate) fn parse_versioned<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<Stored<T>> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    let bytes = text::without_bom(bytes);
    match serde_json::from_slice(&bytes) {
        Ok(Versioned { format }) if format > FORMAT.into() => bail!(
            "{} has format version {format}, and this gainsay reads up to version {FORMAT}: \
             upgrade gainsay",
            path.display()
        ),
        Ok(_) => Ok(serde_json::from_slice(&bytes)),
        Err(damage) => Ok(Err(damage)),
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// `None` if there is no such file.
pub(crate) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// 0 for a file that cannot be reached. Reading it will say why.
pub(crate) fn length(path: &Path) -> u64 {
    path.metadata().map_or(0, |it| it.len())
}

/// Whether two paths lead to one file.
pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// An input or answer that a person saved: see [`tidy`].
pub(crate) fn read_tidily(path: &Path) -> Result<Vec<u8>> {
    Ok(tidy(&read(path)?))
}

/// The text without a byte-order mark, and with every line ended by `\n`.
pub(crate) fn tidy(bytes: &[u8]) -> Vec<u8> {
    let bytes = text::without_bom(bytes);
    let mut tidy = Vec::with_capacity(bytes.len() + 1);
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\r' if bytes.get(at + 1) == Some(&b'\n') => {}
            b'\r' => tidy.push(b'\n'),
            _ => tidy.push(byte),
        }
    }
    if tidy.last().is_some_and(|&last| last != b'\n') {
        tidy.push(b'\n');
    }
    tidy
}
