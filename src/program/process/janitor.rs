//! Cleans up after us, however we end.
//!
//! The janitor is a shell that waits for our end of a pipe to close. Then it kills every process
//! group that is listed in our scratch folder, and removes the folder. Unlike a parent-death signal
//! this reaches grandchildren, and does not care which of our threads started a process.

use std::fs::{self, File};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process_group, setrlimit};

use crate::sync::lock;

const PREFIX: &str = "gainsay-scratch-";
const GROUPS_FILE: &str = "groups";
const SCRIPT: &str = r#"trap '' HUP INT TERM
read -r _
while read -r group; do [ -z "$group" ] || kill -s KILL -- "-$group"; done < "$1/groups"
rm -rf -- "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf -- "$1"; }"#;
/// Each line of the list has room for one process id.
const LINE: usize = 12;

static JANITOR: OnceLock<Result<Janitor>> = OnceLock::new();

pub(in crate::program) struct Janitor {
    folder: PathBuf,
    /// Locked for as long as we live.
    groups: File,
    lines_in_use: Mutex<Vec<bool>>,
    shell: Mutex<Child>,
}

/// A line of the janitor's list, which is blanked when this is dropped.
pub(super) struct Listing {
    janitor: &'static Janitor,
    line: usize,
}

/// Lets a child list itself between `fork` and `exec`. Until `exec` it holds the janitor's pipe
/// open too, so there is no moment at which our death would leave it unlisted.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    file: RawFd,
    offset: libc::off_t,
}

impl Janitor {
    pub fn get() -> Result<&'static Self> {
        JANITOR.get_or_init(Self::start).as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    /// A private folder that is removed when we end.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn start() -> Result<Self> {
        use std::os::unix::fs::PermissionsExt;

        raise_descriptor_limit();
        let parent = scratch_parent();
        remove_abandoned_folders(&parent);
        let folder = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir_in(&parent)
            .with_context(|| format!("cannot make a folder in {}: set TMPDIR", parent.display()))?;
        let groups = File::create(folder.path().join(GROUPS_FILE))?;
        let _ = groups.try_lock();
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "janitor"])
            .arg(folder.path())
            .env("PATH", search_path())
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start /bin/sh")?;
        // SAFETY: the function takes nothing and cannot unwind.
        unsafe { libc::atexit(wait_for_janitor) };
        Ok(Self {
            folder: folder.keep(),
            groups,
            lines_in_use: Mutex::default(),
            shell: shell.into(),
        })
    }

    pub(super) fn reserve_line(&'static self) -> Listing {
        let mut in_use = lock(&self.lines_in_use);
        let line = in_use.iter().position(|used| !used).unwrap_or(in_use.len());
        if line == in_use.len() {
            in_use.push(true);
            self.blank(line);
        }
        in_use[line] = true;
        Listing { janitor: self, line }
    }

    /// Sends the signal to every group that is listed.
    pub(super) fn signal_all(signal: Signal) {
        let Some(Ok(janitor)) = JANITOR.get() else { return };
        // Meanwhile none of them is reaped, so no id can pass to a stranger.
        let _lines = lock(&janitor.lines_in_use);
        let list = fs::read_to_string(janitor.folder.join(GROUPS_FILE)).unwrap_or_default();
        for group in list.split_whitespace().filter_map(|it| Pid::from_raw(it.parse().ok()?)) {
            let _ = kill_process_group(group, signal);
        }
    }

    fn blank(&self, line: usize) {
        let _ = self.groups.write_all_at(&format_line(0), (line * LINE) as u64);
    }
}

impl Listing {
    pub fn pen(&self) -> Pen {
        Pen { file: self.janitor.groups.as_raw_fd(), offset: (self.line * LINE) as libc::off_t }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.janitor.blank(self.line);
        lock(&self.janitor.lines_in_use)[self.line] = false;
    }
}

impl Pen {
    /// Is async-signal-safe.
    pub fn list_this_process(self) {
        let line = format_line(std::process::id());
        // SAFETY: the buffer is valid for its length, and the janitor's file is never closed.
        unsafe { libc::pwrite(self.file, line.as_ptr().cast(), LINE, self.offset) };
    }
}

/// At an orderly exit, nothing is left by the time that our parent looks.
extern "C" fn wait_for_janitor() {
    let Some(Ok(janitor)) = JANITOR.get() else { return };
    let Ok(mut shell) = janitor.shell.try_lock() else { return };
    drop(shell.stdin.take());
    for _ in 0..1000 {
        if !matches!(shell.try_wait(), Ok(None)) {
            break;
        }
        std::thread::sleep(Duration::from_micros(500));
    }
}

/// Zero gives a blank line.
fn format_line(mut group: u32) -> [u8; LINE] {
    let mut line = [b' '; LINE];
    line[LINE - 1] = b'\n';
    for digit in line[..LINE - 1].iter_mut().rev() {
        if group > 0 {
            *digit = b'0' + (group % 10) as u8;
            group /= 10;
        }
    }
    line
}

fn search_path() -> std::ffi::OsString {
    let mut path = std::ffi::OsString::from("/usr/bin:/bin:");
    path.push(std::env::var_os("PATH").unwrap_or_default());
    path
}

/// Working folders are far quicker in memory, where there is room and the user has not chosen.
fn scratch_parent() -> PathBuf {
    const MEMORY: &str = "/dev/shm";
    let roomy = rustix::fs::statvfs(MEMORY)
        .is_ok_and(|space| space.f_bavail.saturating_mul(space.f_frsize) >= 2 << 30);
    let writable = rustix::fs::access(MEMORY, rustix::fs::Access::WRITE_OK).is_ok();
    if roomy && writable && std::env::var_os("TMPDIR").is_none() {
        return MEMORY.into();
    }
    let folder = std::env::temp_dir();
    std::path::absolute(&folder).unwrap_or(folder)
}

/// Removes the folders of runs whose janitor was killed with them.
pub(in crate::program) fn remove_abandoned_folders(parent: &Path) {
    for item in fs::read_dir(parent).into_iter().flatten().flatten() {
        if !item.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()) {
            continue;
        }
        let ours = item.metadata().is_ok_and(|it| it.uid() == rustix::process::geteuid().as_raw());
        let abandoned = || {
            let groups = File::options().write(true).open(item.path().join(GROUPS_FILE)).ok()?;
            let metadata = groups.metadata().ok()?;
            // An empty, new list may be one that is about to be locked.
            let settled = metadata.len() > 0
                || metadata.modified().ok()?.elapsed().ok()? > Duration::from_secs(60);
            Some(settled && groups.try_lock().is_ok())
        };
        if ours && abandoned() == Some(true) {
            let _ = fs::remove_dir_all(item.path());
        }
    }
}

/// Each worker holds a few descriptors for each program, which adds up on a large machine.
fn raise_descriptor_limit() {
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(8192);
    if limit.current.is_some_and(|current| current < wanted) {
        limit.current = Some(wanted);
        let _ = setrlimit(Resource::Nofile, limit);
    }
}
