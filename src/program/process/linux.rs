//! What Linux adds to plain Unix.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, PidfdFlags, Resource, pidfd_open};

pub(super) use super::vfork::spawn;
use crate::program::Limits;

pub(in crate::program) fn anonymous_file() -> io::Result<File> {
    memfd_create("gainsay", MemfdFlags::CLOEXEC).map(File::from).or_else(|_| tempfile::tempfile())
}

pub(super) fn end_signal(pid: Pid) -> Option<OwnedFd> {
    pidfd_open(pid, PidfdFlags::empty()).ok()
}

/// The most resident bytes that a running process, or one of its descendants, has had so far.
pub(in crate::program) fn peak_memory(pid: u32) -> u64 {
    const MOST_PROCESSES: usize = 64;
    let (mut peak, mut pending) = (0, vec![pid]);
    for _ in 0..MOST_PROCESSES {
        let Some(pid) = pending.pop() else { break };
        let read = |name: &str| fs::read(format!("/proc/{pid}/{name}")).unwrap_or_default();
        let status = read("status");
        let kilobytes = String::from_utf8_lossy(&status).lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok()
        });
        peak = peak.max(kilobytes.unwrap_or(0) * 1024);
        let children = read(&format!("task/{pid}/children"));
        let children = String::from_utf8_lossy(&children);
        pending.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
    }
    peak
}

/// Runs in the child, between `fork` and `exec`.
pub(super) fn confine(_limits: &Limits) {
    // Unlike zero, a limit of one byte also stops dumps that are piped to a crash reporter.
    super::lower_or_raise(Resource::Core, 1);
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    keep_descendants_in_group();
}

/// Makes `setsid` and `setpgid` succeed and do nothing, so that a daemon dies with its group.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn keep_descendants_in_group() {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W};

    const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };
    let step = |code: u32, k, jt, jf| libc::sock_filter { code: code as u16, jt, jf, k };
    let mut steps = [
        step(BPF_LD | BPF_W | BPF_ABS, 4, 0, 0),
        step(BPF_JMP | BPF_JEQ, ARCHITECTURE, 0, 3),
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_setsid as u32, 2, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_setpgid as u32, 1, 0),
        step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0),
        step(BPF_RET, libc::SECCOMP_RET_ERRNO, 0, 0),
    ];
    let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    // SAFETY: `filter` and its steps outlive the calls. If they fail, nothing has changed.
    unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1usize, 0usize, 0usize, 0usize);
        // Without the flag, older kernels slow the program down with Spectre mitigations.
        let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &filter);
    }
}
