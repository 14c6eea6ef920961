//! Discards all that this process writes to standard output and standard error, for a while.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering};

use crate::sync::lock;

const STREAMS: [RawFd; 2] = [libc::STDOUT_FILENO, libc::STDERR_FILENO];

/// How many [`Muted`] there are, and the streams as they were before the first.
static SAVED: Mutex<(usize, Option<[OwnedFd; 2]>)> = Mutex::new((0, None));
/// Where the process's last words can still be heard.
pub(super) static TRUE_STDERR: AtomicI32 = AtomicI32::new(libc::STDERR_FILENO);

/// While one lives, the streams lead nowhere. If that cannot be arranged, they stay as they are.
pub(crate) struct Muted(());

impl Muted {
    pub fn begin() -> Self {
        let (count, saved) = &mut *lock(&SAVED);
        if *count == 0 {
            *saved = mute().ok();
        }
        *count += 1;
        Self(())
    }
}

impl Drop for Muted {
    fn drop(&mut self) {
        let (count, saved) = &mut *lock(&SAVED);
        *count -= 1;
        if let Some(streams) = saved.take_if(|_| *count == 0) {
            // A function that was left behind may hold the lock, so this must not be waited for.
            let (flushed, wait) = std::sync::mpsc::channel();
            let _ = std::thread::Builder::new().spawn(move || flushed.send(io::stdout().flush()));
            let _ = wait.recv_timeout(std::time::Duration::from_secs(1));
            point_at(streams.each_ref().map(AsRawFd::as_raw_fd));
            TRUE_STDERR.store(libc::STDERR_FILENO, Ordering::SeqCst);
        }
    }
}

fn mute() -> io::Result<[OwnedFd; 2]> {
    let nowhere = File::options().write(true).open("/dev/null")?;
    let saved =
        [io::stdout().as_fd().try_clone_to_owned()?, io::stderr().as_fd().try_clone_to_owned()?];
    io::stdout().flush()?;
    TRUE_STDERR.store(saved[1].as_raw_fd(), Ordering::SeqCst);
    point_at([nowhere.as_raw_fd(); 2]);
    Ok(saved)
}

fn point_at(targets: [RawFd; 2]) {
    for (target, stream) in targets.into_iter().zip(STREAMS) {
        // SAFETY: both are open, and the standard streams belong to no one value.
        unsafe { libc::dup2(target, stream) };
    }
}
