//! The folder of built things, which several gainsay processes may share.
//!
//! An entry is a folder named by the hash of all that it was made from. It is filled under another
//! name and then renamed, so it is whole and never changes. Whoever uses it holds a shared lock.
//! One that no longer matches its seal is not found, and its next build replaces it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use hmac_sha256::Hash as Sha256;
use tempfile::TempDir;

use super::seal;

const SIZE_BOUND: u64 = 1 << 30;
/// Anything newer may be on its way to being locked or renamed.
const GRACE: Duration = Duration::from_secs(600);
const DRAFT_PREFIX: &str = "draft-";

/// A hash of a sequence of byte strings.
#[derive(Clone, Default)]
pub(super) struct Key(Sha256);

impl Key {
    pub fn with(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.0.update((bytes.as_ref().len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    pub fn with_all<T: AsRef<[u8]>>(self, items: impl IntoIterator<Item = T>) -> Self {
        items.into_iter().fold(self, Self::with).with("\0")
    }

    pub fn with_path(self, path: &Path) -> Self {
        self.with(path.as_os_str().as_encoded_bytes())
    }

    pub fn with_paths(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        paths.into_iter().fold(self, |key, path| key.with_path(path.as_ref()))
    }

    /// The values that these have in the environment.
    pub fn with_variables(self, names: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.with_all(names.into_iter().map(|name| format!("{:?}", std::env::var_os(name))))
    }

    /// Changes when the tool is upgraded, without the cost of running it.
    pub fn with_tool(self, tool: &Path) -> Self {
        let stamp = tool.metadata().map(|it| [it.size() as i64, it.mtime(), it.mtime_nsec()]);
        self.with_path(tool).with_all(stamp.into_iter().flatten().map(i64::to_le_bytes))
    }

    pub fn with_contents(self, files: &[PathBuf]) -> Self {
        self.with_all(files.iter().map(|file| fs::read(file).unwrap_or_default()))
    }

    pub fn hex(&self) -> String {
        self.0.finalize().iter().take(16).map(|byte| format!("{byte:02x}")).collect()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Cache {
    root: PathBuf,
}

/// An entry that is kept from eviction while this lives.
#[derive(Debug)]
pub(super) struct CacheEntry {
    pub path: PathBuf,
    _lock: File,
    /// Removes an entry that nobody else can find.
    _draft: Option<TempDir>,
}

impl Cache {
    pub fn open() -> Result<Self> {
        let variable = |name| std::env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        if let Some(root) = variable("GAINSAY_CACHE") {
            return Self::at(&root);
        }
        let usual = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        match usual.map(|folder| Self::at(&folder.join("gainsay"))) {
            Some(Ok(cache)) => Ok(cache),
            // With a read-only home, as on some clusters, builds last for one run.
            _ => Self::at(&super::process::Janitor::get()?.folder().join("cache")),
        }
    }

    /// Entries go in a folder of our own, so that eviction never meets the user's files.
    pub fn at(folder: &Path) -> Result<Self> {
        let root = std::path::absolute(folder)?.join("builds");
        fs::create_dir_all(&root)
            .and_then(|()| Ok(rustix::fs::access(&root, rustix::fs::Access::WRITE_OK)?))
            .with_context(|| {
                format!("cannot write to the cache {}: set GAINSAY_CACHE", root.display())
            })?;
        Ok(Self { root })
    }

    pub fn path(&self, kind: &str, key: &Key) -> PathBuf {
        // Releases that write no seals may share the folder, and must keep their entries.
        self.root.join(format!("{kind}-{}", key.clone().with("sealed").hex()))
    }

    pub fn holds(&self, file: &Path) -> bool {
        file.starts_with(&self.root)
    }

    pub fn find(&self, kind: &str, key: &Key) -> Option<CacheEntry> {
        let path = self.path(kind, key);
        let lock = File::open(&path).ok()?;
        // Some network file systems have no locks. There, recent use is an entry's only guard.
        let _ = lock.lock_shared();
        let _ = lock.set_modified(SystemTime::now());
        seal::is_intact(&path).then_some(CacheEntry { path, _lock: lock, _draft: None })
    }

    pub fn draft(&self) -> Result<TempDir> {
        let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(&self.root);
        draft.with_context(|| format!("cannot write to the cache {}", self.root.display()))
    }

    pub fn publish(&self, draft: TempDir, kind: &str, key: &Key) -> Result<CacheEntry> {
        seal::write(draft.path())?;
        let path = self.path(kind, key);
        if path.exists() && !seal::is_intact(&path) {
            self.remove(&path);
        }
        // This fails if another process got there first, and then its entry is as good.
        let renamed = fs::rename(draft.path(), path);
        let entry = self.find(kind, key);
        self.evict_beyond(SIZE_BOUND, GRACE);
        entry.with_context(|| format!("cannot write to {}: {renamed:?}", self.root.display()))
    }

    /// Makes an entry of what must not be used again.
    pub fn keep_for_now(&self, draft: TempDir) -> Result<CacheEntry> {
        let lock = File::open(draft.path())?;
        let _ = lock.lock_shared();
        self.evict_beyond(SIZE_BOUND, GRACE);
        Ok(CacheEntry { path: draft.path().into(), _lock: lock, _draft: Some(draft) })
    }

    /// The file whose lock says that someone is making this entry.
    pub fn maker_lock(&self, kind: &str, key: &Key) -> std::io::Result<File> {
        File::create(self.path(kind, key).with_extension("lock"))
    }

    /// Has `make` make what `find` does not find. Others who want it wait, and do not make it again.
    pub fn once<T>(
        &self,
        (kind, key): (&str, &Key),
        find: impl Fn() -> Option<T>,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(found) = find() {
            return Ok(found);
        }
        let _making = self.maker_lock(kind, key).inspect(|lock| drop(lock.lock()));
        find().map_or_else(make, Ok)
    }

    /// Finds the entry, or has `fill` make it once.
    pub fn find_or_make(
        &self,
        kind: &str,
        key: &Key,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<CacheEntry> {
        let make = || {
            let draft = self.draft()?;
            fill(draft.path())?;
            self.publish(draft, kind, key)
        };
        self.once((kind, key), || self.find(kind, key), make)
    }

    /// A folder that a tool keeps up by itself, with the lock that makes it ours for now.
    pub fn workshop(&self, kind: &str, key: &Key) -> Result<(PathBuf, File)> {
        let path = self.path(kind, key);
        let lock = fs::create_dir_all(&path).and_then(|()| File::open(&path));
        let lock = lock.with_context(|| format!("cannot write to {}", path.display()))?;
        let _ = lock.set_modified(SystemTime::now());
        let _ = lock.lock();
        Ok((path, lock))
    }

    /// Removes what was used longest ago, until the rest fits.
    pub fn evict_beyond(&self, bound: u64, grace: Duration) {
        let items = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let mut items: Vec<_> = items
            .filter_map(|item| {
                let age = item.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
                Some((age, item.path()))
            })
            .collect();
        items.sort();
        let mut total = 0;
        for (age, path) in items {
            total += size_of(&path);
            let is_draft = path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()));
            if age >= grace && (total > bound || is_draft) {
                self.remove_if_unused(&path);
            }
        }
    }

    pub fn remove_if_unused(&self, path: &Path) {
        let Ok(lock) = File::open(path) else { return };
        if !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            self.remove(path);
        }
    }

    fn remove(&self, path: &Path) {
        // Moved first, so that a half-removed entry is never found.
        if let Ok(bin) = self.draft() {
            let _ = fs::rename(path, bin.path().join("evicted"));
        }
    }
}

fn size_of(path: &Path) -> u64 {
    const SMALLEST: u64 = 64 << 10; // bounds the count of entries too
    fn bytes(path: &Path) -> u64 {
        match path.symlink_metadata() {
            Ok(metadata) if metadata.is_dir() => {
                fs::read_dir(path).into_iter().flatten().flatten().map(|it| bytes(&it.path())).sum()
            }
            Ok(metadata) => metadata.len(),
            Err(_) => 0,
        }
    }
    bytes(path).max(SMALLEST)
}
