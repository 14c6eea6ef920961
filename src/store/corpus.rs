//! Saved inputs: `<id>.in`, with its answer in `<id>.ans` and its [`Record`] in `<id>.json`.
//!
//! An entry exists once its `.in` does, so that file is written last and removed first.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{answers, files};
use crate::digest::content_id;
use crate::log::FORMAT;
use crate::vocabulary::Verdict;

const UNSHRUNK_FOLDER: &str = "unshrunk";
const GUESS_FOLDER: &str = "guesses";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub format: u32,
    pub seed: Option<String>,
    pub verdict: Verdict,
    #[serde(default)]
    pub solution: String,
    /// Shrinking ran to its end.
    #[serde(default)]
    pub shrunk: bool,
    /// The task had a spec then.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_spec: bool,
    /// The input as it was found, from the corpus folder.
    pub unshrunk: Option<String>,
    /// The input is too large for the oracle, which is therefore never asked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub beyond_oracle: bool,
    /// The failure shows only under the sanitizers, so C and C++ solutions replay it there too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sanitized: bool,
    /// The one run that may still remove the entry. With none, it stays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
}

impl Record {
    pub fn new(solution: &str, verdict: Verdict, seed: Option<String>) -> Self {
        Self {
            format: FORMAT,
            seed,
            verdict,
            solution: solution.to_owned(),
            shrunk: false,
            by_spec: false,
            unshrunk: None,
            beyond_oracle: false,
            sanitized: false,
            owner: None,
        }
    }

    /// That of an entry's `.in` file, if it has one that can be read.
    pub fn of(input: &Path) -> Option<Self> {
        let path = input.with_extension("json");
        files::parse_versioned(&fs::read(&path).ok()?, &path).ok()?.ok()
    }

    /// Whether a generator printed the input, and no spec has shrunk it.
    pub fn awaits_a_spec(&self) -> bool {
        // As in `815` or `2:815`. Any other seed starts with a letter.
        let is_a_generators = |seed: &str| seed.starts_with(|it: char| it.is_ascii_digit());
        !self.by_spec && self.seed.as_deref().is_some_and(is_a_generators)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    /// `None` for a file that a user dropped in.
    pub record: Option<Record>,
}

/// What is read of an entry.
pub(super) enum Loaded {
    Whole(Entry),
    Damaged(String),
    /// Another run has removed it since it was listed.
    Gone,
}

impl Entry {
    /// Reads the entry whose `.in` file this is. Only a newer format is an error.
    pub fn load(path: &Path) -> Result<Loaded> {
        let answer = answers::answer_beside(path).unwrap_or(path.with_extension("ans"));
        let paths = [path.with_extension("json"), answer, path.to_owned()];
        let mut contents = [None, None, None];
        for (path, content) in paths.iter().zip(&mut contents) {
            match fs::read(path) {
                Ok(bytes) => *content = Some(bytes),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Ok(Loaded::Damaged(format!("{}: {error}", path.display()))),
            }
        }
        let [json, answer, Some(input)] = contents else { return Ok(Loaded::Gone) };
        let record = json.map(|json| files::parse_versioned(&json, &paths[0])).transpose()?;
        let record = match record.transpose() {
            Ok(record) => record,
            Err(damage) => return Ok(Loaded::Damaged(format!("{}: {damage}", paths[0].display()))),
        };
        // Our own bytes are replayed exactly; what an editor or git has touched is tidied.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Loaded::Whole(if name.starts_with(&content_id(&input)) {
            Self { input, answer, record }
        } else {
            Self { input: files::tidy(&input), answer: answer.as_deref().map(files::tidy), record }
        }))
    }
}

/// A corpus folder, which several runs may use at once.
#[derive(Clone, Copy)]
pub(crate) struct Corpus<'a>(pub &'a Path);

impl Corpus<'_> {
    /// The `.in` files, shortest first.
    pub fn list(self) -> Result<Vec<PathBuf>> {
        let entries = match fs::read_dir(self.0) {
            // Saving will say what is wrong, along with the failure that it could not save.
            Err(_) if !self.0.is_dir() => return Ok(Vec::new()),
            other => other.with_context(|| format!("cannot list {}", self.0.display()))?,
        };
        let paths = entries.flatten().map(|entry| entry.path());
        let is_input = |path: &PathBuf| {
            let is_hidden = path.file_name().is_some_and(|it| it.as_encoded_bytes()[0] == b'.');
            path.extension().is_some_and(|extension| extension == "in") && !is_hidden
        };
        let mut inputs: Vec<_> = paths.filter(is_input).collect();
        inputs.sort_by_cached_key(|path| (files::length(path), path.clone()));
        Ok(inputs)
    }

    /// An entry that was found by this seed, if the seed gave none of them the input that it gives now.
    pub fn entry_of_another_input(self, seed: &str, input: &[u8]) -> Result<Option<PathBuf>> {
        let mut stale = None;
        for path in self.list()? {
            let Some(record) = Record::of(&path).filter(|it| it.seed.as_deref() == Some(seed))
            else {
                continue;
            };
            let found = record.unshrunk.map_or(path.clone(), |name| self.0.join(name));
            match fs::read(found) {
                Ok(found) if files::tidy(&found) == files::tidy(input) => return Ok(None),
                Ok(_) => _ = stale.get_or_insert(path),
                Err(_) => {}
            }
        }
        Ok(stale)
    }

    pub fn path_of(self, id: &str) -> PathBuf {
        self.0.join(format!("{id}.in"))
    }

    /// Writes an entry, with the input that it was shrunk from, and gives its `.in` file. If
    /// another run has saved the same entry, it stays as it is, and neither may remove it.
    pub fn save(
        self,
        id: &str,
        input: &[u8],
        answer: Option<&[u8]>,
        unshrunk: Option<&[u8]>,
        mut record: Record,
    ) -> Result<PathBuf> {
        fs::create_dir_all(self.0).with_context(|| format!("cannot make {}", self.0.display()))?;
        let _lock = self.lock();
        let path = self.path_of(id);
        match Record::of(&path).filter(|_| fs::read(&path).is_ok_and(|saved| saved == input)) {
            Some(saved) => {
                let owner = saved.owner.clone().filter(|_| saved.owner == record.owner);
                let (shrunk, sanitized) =
                    (saved.shrunk || record.shrunk, saved.sanitized || record.sanitized);
                let by_spec = saved.by_spec || record.by_spec;
                record = Record { owner, shrunk, by_spec, sanitized, ..saved };
            }
            None => {
                if let Some(unshrunk) = unshrunk.filter(|&unshrunk| unshrunk != input) {
                    let name = format!("{UNSHRUNK_FOLDER}/{id}.in");
                    files::write(&self.0.join(&name), unshrunk)?;
                    record.unshrunk = Some(name);
                }
            }
        }
        if let Some(answer) = answer {
            files::write(&path.with_extension("ans"), answer)?;
        }
        write_record(&path, &record)?;
        files::write(&path, input)?;
        Ok(path)
    }

    /// Writes a smaller input that may not be valid, where no replay looks, under its entry's name.
    pub fn save_guess(self, entry: &Path, input: &[u8]) -> Result<PathBuf> {
        let path = self.beside(entry, GUESS_FOLDER);
        files::write(&path, input).map(|()| path)
    }

    fn beside(self, entry: &Path, folder: &str) -> PathBuf {
        self.0.join(folder).join(entry.file_name().unwrap_or_default())
    }

    /// Makes an entry stay, whichever run owns it.
    pub fn pin(self, path: &Path) -> Result<()> {
        let _lock = self.lock();
        match Record::of(path).filter(|record| record.owner.is_some()) {
            Some(record) => write_record(path, &Record { owner: None, ..record }),
            None => Ok(()),
        }
    }

    /// Removes an entry, if it is this run's alone.
    pub fn remove_own(self, path: &Path, run: &str) {
        let _lock = self.lock();
        if Record::of(path).is_some_and(|record| record.owner.as_deref() == Some(run)) {
            let [unshrunk, guess] = [UNSHRUNK_FOLDER, GUESS_FOLDER].map(|it| self.beside(path, it));
            let others = [path.with_extension("ans"), unshrunk, guess, path.with_extension("json")];
            // What cannot be removed stays a whole entry, which does no harm.
            if fs::remove_file(path).is_ok() {
                others.iter().for_each(|other| drop(fs::remove_file(other)));
            }
        }
    }

    /// Keeps other runs' changes out, where the file system can.
    fn lock(self) -> Option<File> {
        let folder = File::open(self.0).ok().filter(|folder| folder.lock().is_ok())?;
        files::remove_partial_files(self.0);
        files::remove_partial_files(&self.0.join(UNSHRUNK_FOLDER));
        Some(folder)
    }
}

fn write_record(input: &Path, record: &Record) -> Result<()> {
    let json = serde_json::to_string_pretty(record)? + "\n";
    files::write(&input.with_extension("json"), json.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn save(corpus: Corpus, run: &str) -> PathBuf {
        let record = Record { owner: Some(run.into()), ..Record::new("sol", Verdict::Crash, None) };
        corpus.save(&content_id(b"1\r"), b"1\r", Some(b"2\n"), Some(b"9 9\n"), record).unwrap()
    }

    #[test]
    fn only_its_one_owner_can_remove_an_entry() {
        let folder = tempfile::tempdir().unwrap();
        let corpus = Corpus(folder.path());
        let path = save(corpus, "a");
        corpus.remove_own(&path, "b");
        assert!(path.exists());
        corpus.remove_own(&path, "a");
        assert!(corpus.list().unwrap().is_empty());
        assert_eq!(fs::read_dir(folder.path().join(UNSHRUNK_FOLDER)).unwrap().count(), 0);

        save(corpus, "a");
        save(corpus, "b");
        corpus.remove_own(&path, "a");
        corpus.remove_own(&path, "b");
        assert!(path.exists());
    }

    #[test]
    fn saved_bytes_come_back_exactly_and_edited_ones_tidied() {
        let folder = tempfile::tempdir().unwrap();
        let path = save(Corpus(folder.path()), "a");
        let input = || match Entry::load(&path).unwrap() {
            Loaded::Whole(entry) => entry.input,
            _ => panic!("the entry does not open"),
        };
        assert_eq!(input(), b"1\r");
        fs::write(&path, b"\xef\xbb\xbf1\r\n2").unwrap();
        assert_eq!(input(), b"1\n2\n");
    }
}
