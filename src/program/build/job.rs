//! One source on its way to being built, and the cache of its builds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::inputs::{Inputs, was_saved_since};
use super::{BINARY, BuildOptions, Built, PLAIN_BINARY};
use crate::program::cache::{Cache, CacheEntry, Key};
use crate::program::execution::ExecutionMode;
use crate::program::launch::Launch;
use crate::program::source::{Extras, ProgramSource};
use crate::program::toolchain::Language;

const RECORD: &str = "record.json";
/// The kinds of what is cached: a build, and the record of the last build of some text.
const PROGRAM: &str = "program";
const LATEST: &str = "includes";

/// What a recipe works from.
#[derive(Clone)]
pub(super) struct Job<'a> {
    pub source: &'a ProgramSource,
    pub text: Vec<u8>,
    pub language: &'a Language,
    /// The user's, for a tool that runs in the source's base.
    pub flags: Vec<String>,
    pub options: &'a BuildOptions,
    pub cache: Cache,
}

/// What is learnt by compiling, and kept in the entry.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct BuildRecord {
    /// The user's other files that went in, from the source's base.
    pub includes: Vec<PathBuf>,
    /// All else that went in. Where that is not known, the build is never used again.
    pub inputs: Option<Inputs>,
    pub has_plain: bool,
    pub can_fork: bool,
    pub can_rewind: bool,
    pub notes: Vec<String>,
    pub main_class: String,
}

impl Job<'_> {
    /// A key for all that is known before compiling.
    pub fn key(&self, compiler: &Path) -> Key {
        let Extras { include_folders, companions, .. } = &self.source.extras;
        Key::default()
            .with_paths(include_folders.iter().chain(companions))
            .with(env!("CARGO_PKG_VERSION"))
            .with_tool(compiler)
            .with_all(&self.flags)
            .with([u8::from(self.options.debug)])
            .with_path(self.source.short_path())
            .with(&self.text)
    }

    /// Finds the build of this source and of the files that it includes, or has `compile` make it.
    pub fn compile_once(
        &self,
        key: &Key,
        compile: impl FnOnce(&Path) -> Result<BuildRecord>,
    ) -> Result<(CacheEntry, BuildRecord)> {
        let find = || self.find_build(key);
        self.cache.once((LATEST, key), find, || self.make_build(key, compile))
    }

    fn find_build(&self, key: &Key) -> Option<(CacheEntry, BuildRecord)> {
        let read = |path: &Path| serde_json::from_slice::<BuildRecord>(&fs::read(path).ok()?).ok();
        // Only the last build of this text knows which files to look at.
        let latest = read(&self.cache.path(LATEST, key))?;
        let entry = self.cache.find(PROGRAM, &self.full_key(key, &latest)?)?;
        read(&entry.path.join(RECORD)).map(|record| (entry, record))
    }

    /// Extends the key by the present state of all that went into a build, if that is known.
    fn full_key(&self, key: &Key, record: &BuildRecord) -> Option<Key> {
        let includes = self.absolute(&record.includes);
        let key = key.clone().with_contents(&includes);
        let key = key.with_all(includes.iter().map(|file| [u8::from(file.exists())]));
        Some(record.inputs.as_ref()?.state(key, &self.source.base))
    }

    fn make_build(
        &self,
        key: &Key,
        compile: impl FnOnce(&Path) -> Result<BuildRecord>,
    ) -> Result<(CacheEntry, BuildRecord)> {
        let base = &self.source.base;
        let draft = self.cache.draft()?;
        let started = draft.path().metadata()?.modified()?;
        let record = compile(draft.path())?;
        let full_key = self.full_key(key, &record);

        // If a file was saved meanwhile, we cannot tell which version went in.
        let was_saved = self.source.read()? != self.text
            || self.absolute(&record.includes).iter().any(|file| was_saved_since(started, file))
            || record.inputs.as_ref().is_some_and(|inputs| inputs.changed_since(started, base));
        // A path that is not Unicode cannot be written down.
        let json = serde_json::to_vec(&record).ok();
        let Some((full_key, json)) = full_key.filter(|_| !was_saved).zip(json) else {
            return Ok((self.cache.keep_for_now(draft)?, record));
        };
        fs::write(draft.path().join(RECORD), &json)?;
        let entry = self.cache.publish(draft, PROGRAM, &full_key)?;
        fs::write(self.cache.path(LATEST, key), json)?;
        Ok((entry, record))
    }

    pub fn absolute(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        paths.iter().map(|path| self.source.base.join(path).components().collect()).collect()
    }

    /// A command that runs where the user's relative paths make sense.
    pub fn command(&self, tool: &Path) -> Command {
        let mut command = Command::new(tool);
        command.current_dir(&self.source.base);
        command
    }

    pub fn does_not_compile(&self) -> String {
        format!("{} does not compile", self.source.short_path().display())
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.text.windows(word.len()).any(|window| window == word.as_bytes())
    }

    /// A compiled executable, which is its own server.
    pub fn executable(&self, entry: CacheEntry, record: BuildRecord) -> Built {
        let [fresh, server] = [if record.has_plain { PLAIN_BINARY } else { BINARY }, BINARY]
            .map(|name| vec![entry.path.join(name).into_os_string()]);
        let modes = [
            (record.can_fork, ExecutionMode::ForkServer),
            (record.can_rewind, ExecutionMode::Rewind),
        ];
        Built {
            launch: Launch { fresh, server, ..Launch::default() },
            fast_modes: modes.into_iter().filter_map(|(can, mode)| can.then_some(mode)).collect(),
            dependencies: self.absolute(&record.includes),
            notes: record.notes,
            _entries: vec![entry],
            ..Built::default()
        }
    }
}
