//! Files that are laid out in the cache, so that nothing is written where they came from.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::build::run_tool;
use super::cache::{Cache, CacheEntry, Key};

/// Contents, by their paths in a folder.
pub(crate) type FileTree = BTreeMap<PathBuf, Vec<u8>>;

/// So that no file's name meets one of the entry's own.
const INNER: &str = "files";

/// The folder lasts for as long as a clone of this does.
#[derive(Clone, Debug)]
pub(crate) struct Staged(Arc<CacheEntry>);

impl Staged {
    pub fn new(files: &FileTree) -> Result<Self> {
        let key = files.iter().fold(Key::default(), |key, (at, it)| key.with_path(at).with(it));
        let entry = Cache::open()?.find_or_make("staged", &key, |folder| write(files, folder))?;
        Ok(Self(Arc::new(entry)))
    }

    /// A folder that nobody shares, and so may be changed.
    pub fn for_now(files: &FileTree) -> Result<Self> {
        let cache = Cache::open()?;
        let draft = cache.draft()?;
        write(files, draft.path())?;
        Ok(Self(Arc::new(cache.keep_for_now(draft)?)))
    }

    /// Runs one of the files among the others. A shell starts it, so it needs no `#!` line.
    pub fn run(&self, script: &str) -> Result<()> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", "./\"$0\"", script]).current_dir(self.folder());
        run_tool(&mut command).map(drop).with_context(|| format!("its `{script}` script fails"))
    }

    pub fn folder(&self) -> PathBuf {
        self.0.path.join(INNER)
    }
}

/// All are executable, since an archive or a checkout may have lost a script's mode.
fn write(files: &FileTree, entry: &Path) -> Result<()> {
    for (name, bytes) in files {
        let path = entry.join(INNER).join(name);
        fs::create_dir_all(path.parent().unwrap_or(entry))
            .and_then(|()| OpenOptions::new().write(true).create_new(true).mode(0o755).open(&path))
            .and_then(|mut file| file.write_all(bytes))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// What `find` gave for these facts before on this machine, or else what it gives now.
pub(crate) fn remembered(
    facts: &[String],
    find: impl FnOnce() -> Result<String>,
) -> Result<String> {
    let key = Key::default().with_all(facts);
    let fill = |folder: &Path| Ok(fs::write(folder.join(INNER), find()?)?);
    let entry = Cache::open()?.find_or_make("remembered", &key, fill)?;
    Ok(fs::read_to_string(entry.path.join(INNER))?)
}
