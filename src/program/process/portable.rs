//! Stand-ins, for any Unix, for what `linux.rs` provides.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Pid, Resource};

use crate::program::Limits;

pub(in crate::program) fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub(super) fn end_signal(_pid: Pid) -> Option<OwnedFd> {
    None
}

/// Memory is known only once a process has ended.
pub(in crate::program) fn peak_memory(_pid: u32) -> u64 {
    0
}

/// Runs in the child, between `fork` and `exec`.
pub(super) fn confine(limits: &Limits) {
    super::lower_or_raise(Resource::Core, 0);
    // Only a backstop for the machine, as it counts untouched memory too.
    let backstop = limits.memory.saturating_mul(4).saturating_add(limits.stack);
    super::lower_or_raise(Resource::Data, backstop);
}

/// # Safety
///
/// `prepare` runs between `fork` and `exec`, so it must neither allocate, lock nor panic.
pub(super) unsafe fn spawn(
    mut command: Command,
    [stdin, stdout, stderr]: [OwnedFd; 3],
    prepare: impl Fn() -> io::Result<()> + Send + Sync + 'static,
) -> io::Result<Pid> {
    // SAFETY: the caller's promise.
    unsafe { command.pre_exec(prepare) };
    Ok(Pid::from_child(&command.stdin(stdin).stdout(stdout).stderr(stderr).spawn()?))
}
