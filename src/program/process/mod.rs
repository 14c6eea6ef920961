//! A child process in a group of its own, which dies as a whole.

mod janitor;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;
mod supervised;
mod suspend;
#[cfg(target_os = "linux")]
mod vfork;

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::{PollFd, Timespec};
use rustix::process::{
    Pid, Resource, Signal, WaitId, WaitIdOptions, getrlimit, kill_process_group, setrlimit, waitid,
};

use super::execution::{End, Limits};
pub(super) use janitor::Janitor;
#[cfg(test)]
pub(super) use janitor::remove_abandoned_folders;
#[cfg(target_os = "linux")]
use linux as platform;
pub(super) use platform::{anonymous_file, peak_memory};
#[cfg(not(target_os = "linux"))]
use portable as platform;
pub(super) use supervised::{Stop, Supervised};
pub(super) use suspend::suspensions;
pub(crate) use suspend::{now_awake, suspend};

/// How often a running program is checked against its limits.
pub(super) const TICK: Duration = Duration::from_millis(5);
/// Where a child finds the descriptors that it is given beyond the standard three.
const FIRST_EXTRA_DESCRIPTOR: RawFd = 200;

pub(super) struct Process {
    pid: Pid,
    /// Becomes readable when the process ends, where the system has such a thing.
    end_signal: Option<OwnedFd>,
    /// `None` once the process is reaped.
    listing: Option<janitor::Listing>,
}

/// What the kernel tells of a process that has ended.
pub(super) struct Remains {
    pub end: End,
    /// Peak resident bytes. A process starts with its parent's figure, so this is `None` unless it
    /// is above ours.
    pub peak_memory: Option<u64>,
    pub page_faults: u64,
    pub cpu_time: Duration,
}

impl Process {
    /// The child gets `extra` as descriptors 200 and up. There are at most four.
    pub fn start(
        command: Command,
        streams: [OwnedFd; 3],
        limits: &Limits,
        extra: Vec<RawFd>,
    ) -> Result<Self> {
        let _starting = suspend::put_off();
        let listing = Janitor::get()?.reserve_line();
        let (pen, limits) = (listing.pen(), *limits);
        let prepare = move || {
            rustix::process::setsid()?;
            pen.list_this_process();
            lower_or_raise(Resource::Stack, limits.stack);
            // One more byte than allowed shows that the limit was broken. The floor is for the
            // program's other files.
            lower_or_raise(Resource::Fsize, limits.output.saturating_add(1).max(16 << 20));
            platform::confine(&limits);
            place_descriptors(&extra)
        };
        let name = command.get_program().to_owned();
        // SAFETY: `prepare` makes only system calls.
        let pid = unsafe { platform::spawn(command, streams, prepare) }
            .with_context(|| format!("cannot start {}", name.display()))?;
        Ok(Self { pid, end_signal: platform::end_signal(pid), listing: Some(listing) })
    }

    pub fn id(&self) -> u32 {
        self.pid.as_raw_nonzero().get().unsigned_abs()
    }

    pub fn end_signal(&self) -> Option<BorrowedFd<'_>> {
        self.end_signal.as_ref().map(AsFd::as_fd)
    }

    /// Leaves the process unreaped, so that its group's id cannot be reused before we kill it.
    pub fn has_ended(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(self.pid), options), Ok(None) | Err(rustix::io::Errno::INTR))
    }

    /// Kills what is left of the group, and reaps the process.
    pub fn finish(&mut self) -> io::Result<Remains> {
        let listing = self.listing.take().ok_or(io::ErrorKind::NotFound)?;
        let _ = kill_process_group(self.pid, Signal::KILL);
        drop(listing);
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, for which zero is valid.
        let (mut usage, mut ours): (libc::rusage, libc::rusage) = unsafe { std::mem::zeroed() };
        // SAFETY: both pointers are to live locals.
        while unsafe { libc::wait4(self.id() as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        // SAFETY: the pointer is to a live local.
        unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut ours) };
        let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        // The kernel's counts are approximate, hence the margin.
        let is_its_own = usage.ru_maxrss > ours.ru_maxrss + ours.ru_maxrss / 8;
        let duration =
            |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
        Ok(Remains {
            end: if libc::WIFSIGNALED(status) {
                End::Signalled(libc::WTERMSIG(status))
            } else {
                End::Exited(libc::WEXITSTATUS(status))
            },
            peak_memory: is_its_own.then_some(usage.ru_maxrss as u64 * unit),
            page_faults: usage.ru_minflt as u64,
            cpu_time: duration(usage.ru_utime) + duration(usage.ru_stime),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

/// Sets a soft limit, as near to `value` as the hard one allows.
fn lower_or_raise(resource: Resource, value: u64) {
    let mut limit = getrlimit(resource);
    limit.current = Some(value.min(limit.maximum.unwrap_or(i64::MAX as u64)));
    let _ = setrlimit(resource, limit);
}

fn place_descriptors(descriptors: &[RawFd]) -> io::Result<()> {
    // Copied out of the way first, as one of them may be where another must go.
    let mut copies = [0; 4];
    let beyond = FIRST_EXTRA_DESCRIPTOR + copies.len() as RawFd;
    for (copy, &descriptor) in copies.iter_mut().zip(descriptors) {
        // SAFETY: this call touches no memory, and the caller keeps the descriptors open.
        *copy = unsafe { libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, beyond) };
    }
    for (target, copy) in (FIRST_EXTRA_DESCRIPTOR..).zip(copies).take(descriptors.len()) {
        // SAFETY: this is the child, just before `exec`, so nothing else uses the target.
        if unsafe { libc::dup2(copy, target) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// Sleeps until one of the descriptors is ready, a signal comes, or the time is up.
pub(super) fn wait_for(descriptors: &mut [PollFd<'_>], time: Duration) {
    let time = Timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos().into() };
    let _ = rustix::event::poll(descriptors, Some(&time));
}

/// Makes our end of a pipe one that never blocks.
pub(super) fn non_blocking(end: impl Into<OwnedFd>) -> io::Result<File> {
    let end = end.into();
    rustix::io::ioctl_fionbio(&end, true)?;
    Ok(end.into())
}

#[test]
fn a_stream_may_have_the_number_that_an_extra_descriptor_gets() {
    use std::os::fd::AsRawFd;

    let [output, other] = [(); 2].map(|()| anonymous_file().unwrap());
    let high = |file| rustix::io::fcntl_dupfd_cloexec(file, FIRST_EXTRA_DESCRIPTOR).unwrap();
    let [stdout, stdin, stderr] = [&output, &other, &other].map(high);
    let mut command = Command::new("echo");
    command.arg("here");
    let extra = vec![other.as_raw_fd(); 4];
    let process =
        Process::start(command, [stdin, stdout, stderr], &Limits::default(), extra).unwrap();
    while !process.has_ended() {
        std::thread::sleep(TICK);
    }
    assert_eq!(output.metadata().unwrap().len(), 5);
}
