//! Starts a process on Linux without copying our memory.
//!
//! The standard library forks as soon as the child has anything to do before `exec`. That takes
//! longer the more memory we hold, and makes every other worker fault on its own pages.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;
use std::ptr::{null, null_mut};

use rustix::process::{Pid, WaitOptions, waitpid};

const CHILD_STACK_SIZE: usize = 128 << 10;

/// # Safety
///
/// `prepare` runs in the child, in our memory, so it must neither allocate, lock nor panic.
pub(super) unsafe fn spawn(
    command: Command,
    streams: [OwnedFd; 3],
    prepare: impl Fn() -> io::Result<()>,
) -> io::Result<Pid> {
    let text = |text: &OsStr| CString::new(text.as_bytes());
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let words = words.map(text).collect::<Result<Vec<_>, _>>()?;
    let variables = environment(&command)?;
    let folder = command.get_current_dir().map(|path| text(path.as_os_str())).transpose()?;
    let (argv, envp) = (pointers(&words), pointers(&variables));

    let execute = || -> io::Result<Infallible> {
        // First, as `prepare` may put another descriptor where one of these is.
        for (target, stream) in (0..).zip(&streams) {
            // SAFETY: the descriptors are the child's own copies.
            unsafe { libc::dup2(stream.as_raw_fd(), target) };
        }
        prepare()?;
        folder.as_deref().map(rustix::process::chdir).transpose()?;
        // SAFETY: the arrays end with a null.
        unsafe {
            reset_signals();
            libc::execvpe(argv[0], argv.as_ptr(), envp.as_ptr());
        }
        Err(io::Error::last_os_error())
    };
    let mut failure = None;
    // SAFETY: `execute` makes only system calls, as the caller promises for `prepare`.
    let pid = unsafe { in_child(&mut || failure = execute().err()) }?;
    match failure {
        None => Ok(pid),
        Some(error) => {
            let _ = waitpid(Some(pid), WaitOptions::empty());
            Err(error)
        }
    }
}

/// Returns once the child has called `exec`, or `work` has returned.
///
/// # Safety
///
/// As for [`spawn`].
unsafe fn in_child(mut work: &mut dyn FnMut()) -> io::Result<Pid> {
    extern "C" fn enter(work: *mut c_void) -> c_int {
        // SAFETY: this is the pointer that is passed below, and its owner is suspended.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() };
        127
    }
    let mut stack = Vec::<u128>::with_capacity(CHILD_STACK_SIZE / size_of::<u128>());
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end.cast();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    let (mut all, mut usual) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: each signal set is filled before it is read. This thread is suspended while the child
    // uses `stack` and `work`, and none of our handlers can run in the child, as all are blocked.
    let (pid, error) = unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), usual.as_mut_ptr());
        let result =
            (libc::clone(enter, top, flags, (&raw mut work).cast()), io::Error::last_os_error());
        libc::pthread_sigmask(libc::SIG_SETMASK, usual.as_ptr(), null_mut());
        result
    };
    Pid::from_raw(pid.max(0)).ok_or(error)
}

/// Also discards a Ctrl-C that came before the child had left our group.
fn reset_signals() {
    let mut none = MaybeUninit::uninit();
    // SAFETY: no handler is installed, and the set is filled before it is read.
    unsafe {
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_IGN);
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigemptyset(none.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), null_mut());
    }
}

fn environment(command: &Command) -> io::Result<Vec<CString>> {
    let mut variables: BTreeMap<_, _> = std::env::vars_os().collect();
    variables
        .extend(command.get_envs().filter_map(|(name, value)| Some((name.into(), value?.into()))));
    let entries =
        variables.iter().map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat());
    Ok(entries.map(CString::new).collect::<Result<_, _>>()?)
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([null()]).collect()
}
