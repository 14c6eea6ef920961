//! Stops the programs along with us. They are in sessions of their own, which no Ctrl-Z reaches.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::Janitor;

static SUSPENSIONS: AtomicU64 = AtomicU64::new(0);
static SUSPENDED_MICROS: AtomicU64 = AtomicU64::new(0);
static STARTING: RwLock<()> = RwLock::new(());

/// Grows at the start and at the end of each suspension, and so is odd during one.
pub(in crate::program) fn suspensions() -> u64 {
    SUSPENSIONS.load(Ordering::SeqCst)
}

/// A clock that stands still during a suspension.
pub(crate) fn now_awake() -> Instant {
    Instant::now() - Duration::from_micros(SUSPENDED_MICROS.load(Ordering::SeqCst))
}

/// To be held while a process starts, as it cannot be stopped before it is listed.
pub(super) fn put_off() -> RwLockReadGuard<'static, ()> {
    STARTING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Stops every program, and then this process as SIGTSTP does. Returns once all go on again.
pub(crate) fn suspend() {
    let _no_starts = STARTING.write().unwrap_or_else(PoisonError::into_inner);
    SUSPENSIONS.fetch_add(1, Ordering::SeqCst);
    Janitor::signal_all(Signal::STOP);
    let stopped = Instant::now();
    // Unlike SIGSTOP, this does nothing where no shell is left to continue us.
    // SAFETY: all zeros is the default action, and the earlier one is put back as it was.
    unsafe {
        let (default, mut earlier): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        libc::sigaction(libc::SIGTSTP, &default, &mut earlier);
        libc::raise(libc::SIGTSTP);
        libc::sigaction(libc::SIGTSTP, &earlier, std::ptr::null_mut());
    }
    SUSPENDED_MICROS.fetch_add(stopped.elapsed().as_micros() as u64, Ordering::SeqCst);
    Janitor::signal_all(Signal::CONT);
    SUSPENSIONS.fetch_add(1, Ordering::SeqCst);
}
