//! The files that a task is made of, and whether one of them has been saved.
//!
//! They are polled by name. That is the same for an editor that saves by renaming, and on network
//! and Windows drives, which send no notifications.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::config::FILE_NAME;
use super::folder::{file_names, or_here};
use super::{Settings, Setup, inherited, package};
use crate::task::Task;

const HEADER_EXTENSIONS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];

/// `None` for a file that is not there.
type Stamp = Option<(SystemTime, u64, u64)>;

pub(crate) struct Watched {
    tasks: Vec<Option<PathBuf>>,
    flags: Settings,
    stamps: BTreeMap<PathBuf, Stamp>,
    stamped_at: SystemTime,
}

impl Watched {
    pub fn new(tasks: Vec<Option<PathBuf>>, flags: Settings) -> Self {
        Self { tasks, flags, stamps: BTreeMap::new(), stamped_at: SystemTime::now() }
    }

    /// A file that has changed, come or gone since the last call.
    pub fn take_change(&mut self) -> Option<PathBuf> {
        let now = SystemTime::now();
        for path in self.named_files() {
            self.stamps.entry(path).or_default();
        }
        let mut changed = None;
        for (path, known) in &mut self.stamps {
            let stamp = stamp(path);
            if std::mem::replace(known, stamp) != stamp {
                changed.get_or_insert_with(|| path.clone());
            }
        }
        self.stamped_at = if changed.is_some() { now } else { self.stamped_at };
        changed
    }

    /// Adds what building has brought to light: headers and modules.
    pub fn add_dependencies(&mut self, task: &Task) {
        let programs = task.actors().filter_map(|actor| actor.program());
        self.add(programs.flat_map(|program| program.dependencies()));
    }

    /// A build that fails lists no dependencies, so add the headers beside the watched files, and
    /// whatever the compiler's message points into.
    pub fn add_suspects(&mut self, message: &str) {
        let mut folders: Vec<_> = self.stamps.keys().filter_map(|path| path.parent()).collect();
        folders.sort();
        folders.dedup();
        let places = message
            .lines()
            .filter_map(|line| Some(line.trim_start_matches([' ', '-', '>']).split_once(':')?.0));
        let mut suspects = Vec::new();
        for folder in folders {
            let is_header = |name: &String| {
                HEADER_EXTENSIONS.iter().any(|it| name.ends_with(&format!(".{it}")))
            };
            let headers = file_names(folder).unwrap_or_default().into_iter().filter(is_header);
            suspects.extend(headers.map(|name| folder.join(name)));
            suspects
                .extend(places.clone().map(|place| folder.join(place)).filter(|it| it.is_file()));
        }
        self.add(suspects);
    }

    fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let during_the_build = self.stamped_at..=SystemTime::now();
        for path in paths {
            // The build may have missed such a save, so it is left to count as a change.
            let stamp = stamp(&path).filter(|(modified, ..)| !during_the_build.contains(modified));
            self.stamps.entry(absolute(&path)).or_insert(stamp);
        }
    }

    /// What can be known without building. It is found anew each time, so that a new file counts.
    fn named_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for task in self.tasks.iter().map(Option::as_deref) {
            let path = task.unwrap_or(Path::new(""));
            let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(path);
            let settings = file_names(folder).unwrap_or_default().into_iter();
            files.extend(settings.filter(|it| it.ends_with(FILE_NAME)).map(|it| folder.join(it)));
            files.extend(package::descriptions(folder));
            files.extend(inherited::files(Some(folder)));
            files.extend(Setup::find(task, &self.flags).iter().flat_map(Setup::files));
        }
        files.iter().map(|path| absolute(path)).collect()
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(or_here(path)).unwrap_or_else(|_| path.to_owned())
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len(), metadata.ino()))
}
