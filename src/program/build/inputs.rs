//! What a compiler read besides the user's own sources, and whether it would read the same now.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::program::cache::Key;

/// Paths are from the source's base. None of this is in a program's fingerprint.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Inputs {
    /// These need not exist.
    pub files: BTreeSet<PathBuf>,
    /// Where the compiler looks for `names`. A new file there may take the place of an old one.
    pub folders: BTreeSet<PathBuf>,
    pub names: BTreeSet<PathBuf>,
    /// Of the environment.
    pub variables: BTreeSet<String>,
}

impl Inputs {
    /// Those of two sources that are linked together.
    pub fn and(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.folders.extend(other.folders);
        self.names.extend(other.names);
        self.variables.extend(other.variables);
        self
    }

    /// Adds a file that was searched for, by whichever end of its path that was.
    pub fn add_found(&mut self, file: &Path) {
        let mut rest = file.components();
        loop {
            self.names.extend(rest.as_path().is_relative().then(|| rest.as_path().to_owned()));
            if rest.next().is_none() || rest.as_path().as_os_str().is_empty() {
                break;
            }
        }
    }

    /// Extends the key by the present state of it all. This opens no header, so it is quick.
    pub fn state(&self, key: Key, base: &Path) -> Key {
        let key = key.with_variables(&self.variables);
        let key = self.files.iter().fold(key, |key, file| stamp(key, &base.join(file)));
        key.with_paths(self.candidates(base))
    }

    /// Each of the names in each of the folders, where that is a file.
    fn candidates(&self, base: &Path) -> BTreeSet<PathBuf> {
        let mut by_start: BTreeMap<&OsStr, Vec<&Path>> = BTreeMap::new();
        for name in &self.names {
            by_start.entry(name.iter().next().unwrap_or_default()).or_default().push(name);
        }
        let mut found = BTreeSet::new();
        for folder in &self.folders {
            let items = fs::read_dir(base.join(folder)).into_iter().flatten().flatten();
            for start in items.map(|item| item.file_name()).chain(["..".into()]) {
                let names = by_start.get(&*start).into_iter().flatten();
                let paths = names.map(|name| folder.join(name));
                found.extend(paths.filter(|it| self.files.contains(it) || base.join(it).is_file()));
            }
        }
        found
    }

    /// Whether the compiler may have seen something other than what is there now.
    pub fn changed_since(&self, started: SystemTime, base: &Path) -> bool {
        let files = self.files.iter().cloned().chain(self.candidates(base));
        files.into_iter().any(|file| was_saved_since(started, &base.join(file)))
    }
}

pub(super) fn was_saved_since(started: SystemTime, file: &Path) -> bool {
    file.metadata().is_ok_and(|it| {
        let time =
            SystemTime::UNIX_EPOCH + Duration::new(it.ctime() as u64, it.ctime_nsec() as u32);
        // Where a file system counts whole seconds, or pairs of them, a later save may not show.
        let grain = Duration::from_secs(if it.ctime_nsec() == 0 { 2 } else { 0 });
        time + grain > started && time.elapsed().is_ok()
    })
}

/// The change time moves with every write, even one that puts the modification time back.
fn stamp(key: Key, file: &Path) -> Key {
    let Ok(it) = file.metadata() else { return key.with("absent") };
    let words = [it.ino() as i64, it.size() as i64, it.mtime(), it.ctime(), it.ctime_nsec()];
    key.with(words.map(i64::to_le_bytes).as_flattened())
}

/// The files and folders that flags name, as in `lib.o`, `@flags.txt` or `--extern=a=liba.rlib`.
pub(super) fn paths_in(flags: &[String], base: &Path) -> Vec<PathBuf> {
    let words = flags.iter().flat_map(|flag| flag.split(['=', ',', '@', ':']).chain([&**flag]));
    words.filter(|word| !word.is_empty() && base.join(word).exists()).map(Into::into).collect()
}

/// The files among those.
pub(super) fn files_in(flags: &[String], base: &Path) -> impl Iterator<Item = PathBuf> {
    paths_in(flags, base).into_iter().filter(move |path| base.join(path).is_file())
}

/// The prerequisites of the first rule in a compiler's dependency file, less the source itself.
pub(super) fn prerequisites(rules: &str) -> Vec<PathBuf> {
    listed_files(rules).into_iter().skip(1).collect()
}

/// All of them.
pub(super) fn listed_files(rules: &str) -> Vec<PathBuf> {
    let text = rules.replace("\\\n", " ");
    let rule = text.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default().1;
    let rule = rule.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let words = rule.split(' ').filter(|word| !word.is_empty());
    words.map(|word| word.replace('\0', " ").into()).collect()
}
