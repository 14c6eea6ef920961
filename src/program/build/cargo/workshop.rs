//! Cargo's target folder. It is in our cache, and all projects share it, so that each contest does
//! not compile the same crates again.
//!
//! Cargo takes a local crate as built if no source is newer, and knows it by its name and its path
//! in the workspace. It would link an older edit, or another project's crate of that name. So each
//! has a stamp of what it was built from.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::super::inputs::listed_files;
use super::project::{Project, Target};
use crate::program::cache::{Cache, Key};

pub(super) struct Workshop<'a> {
    pub folder: PathBuf,
    project: &'a Project,
    /// Where the lock file of a project that has none stays between builds.
    kept_lock_file: Option<PathBuf>,
    _turn: File,
}

/// What Cargo reports of each crate that it has built, or has found built.
#[derive(Deserialize)]
pub(super) struct Artifact {
    package_id: String,
    pub target: Target,
    filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    fresh: bool,
}

impl<'a> Workshop<'a> {
    /// Waits until nobody else builds there.
    pub fn enter(cache: &Cache, rustc_version: &str, project: &'a Project) -> Result<Self> {
        let (folder, _turn) = cache.workshop("cargo", &Key::default().with(rustc_version))?;
        let name = Key::default().with_path(&project.workspace).hex();
        let kept_lock_file = (project.lock_file().symlink_metadata().is_err())
            .then(|| folder.join(name).with_extension("lock"));
        if let Some(kept) = &kept_lock_file {
            let _ = fs::copy(kept, project.lock_file());
        }
        Ok(Self { folder, project, kept_lock_file, _turn })
    }

    /// Stamps the crates that were just built, and removes those that Cargo wrongly took as built.
    /// Says whether there were none of those.
    pub fn vouch_for(&self, artifacts: &[Artifact]) -> Result<bool> {
        let mut are_sound = true;
        for artifact in artifacts.iter().filter(|it| !it.target.is_program()) {
            let Some(file) = artifact.filenames.first() else { continue };
            let key = Key::default().with_tool(file).with_path(&artifact.target.src_path);
            let stamp = key.with_contents(&self.sources_of(artifact, file)).hex();
            let stamp_file = file.with_added_extension("stamp");
            if !artifact.fresh {
                fs::write(stamp_file, stamp)?;
            } else if !fs::read_to_string(stamp_file).is_ok_and(|it| it == stamp) {
                are_sound = false;
                // Cargo's record of a build is no good without rustc's outputs.
                remove_where(file, |name| match artifact.target.is("custom-build") {
                    true => true,
                    false => name.file_stem() == file.file_stem(),
                });
            }
        }
        Ok(are_sound)
    }

    /// By the list that rustc leaves beside its output.
    fn sources_of(&self, artifact: &Artifact, file: &Path) -> Vec<PathBuf> {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let list = file.with_file_name(format!("{}.d", stem.strip_prefix("lib").unwrap_or(&stem)));
        let files = listed_files(&fs::read_to_string(list).unwrap_or_default());
        let files = files.iter().map(|file| self.project.workspace.join(file));
        files.chain([artifact.target.src_path.clone()]).collect()
    }

    /// Removes the program's executables, which would pile up.
    pub fn clear_away(&self, executable: &Path) {
        let start = format!("{}-", self.project.target.name.replace('-', "_"));
        let is_copy = |it: &Path| {
            it.extension().is_none()
                && it.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&start))
        };
        remove_where(executable, |it| it == executable || is_copy(it));
        remove_where(&executable.with_file_name("deps/any"), is_copy);
    }
}

impl Drop for Workshop<'_> {
    fn drop(&mut self) {
        if let Some(kept) = &self.kept_lock_file {
            let _ = fs::copy(self.project.lock_file(), kept);
            let _ = fs::remove_file(self.project.lock_file());
        }
    }
}

impl Artifact {
    /// Those of the user's own packages, from Cargo's messages.
    pub fn local_ones(messages: &[u8]) -> Vec<Self> {
        let lines = messages.split(|&byte| byte == b'\n');
        let artifacts = lines.filter_map(|line| serde_json::from_slice::<Self>(line).ok());
        artifacts.filter(|it| it.package_id.contains("path+file://")).collect()
    }
}

/// Of the files in the same folder as this one.
fn remove_where(file: &Path, is_unwanted: impl Fn(&Path) -> bool) {
    let items = file.parent().and_then(|it| fs::read_dir(it).ok()).into_iter().flatten().flatten();
    for path in items.map(|item| item.path()).filter(|it| is_unwanted(it)) {
        let _ = fs::remove_file(path);
    }
}
