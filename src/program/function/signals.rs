//! Installs signal handlers, and passes a signal on to the handler that was there before.

use std::ffi::{c_int, c_void};
use std::mem;

pub(super) type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// Gives the action that was there before.
pub(super) fn handle(signal: c_int, handler: Handler) -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the form that SA_SIGINFO asks.
    unsafe {
        let (mut action, mut earlier): (libc::sigaction, libc::sigaction) = mem::zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigaction(signal, &action, &mut earlier);
        earlier
    }
}

/// From a handler: calls the `earlier` one, or else lets the signal end the process.
pub(super) fn pass_on(
    earlier: Option<libc::sigaction>,
    signal: c_int,
    info: *mut libc::siginfo_t,
    context: *mut c_void,
) {
    // SAFETY: an earlier handler is called in the form that its flags declare. `signal` and `raise`
    // may be called in a handler; the raised signal arrives when this one returns.
    unsafe {
        match earlier
            .filter(|action| ![libc::SIG_DFL, libc::SIG_IGN].contains(&action.sa_sigaction))
        {
            Some(action) if action.sa_flags & libc::SA_SIGINFO != 0 => {
                mem::transmute::<usize, Handler>(action.sa_sigaction)(signal, info, context);
            }
            Some(action) => {
                mem::transmute::<usize, extern "C" fn(c_int)>(action.sa_sigaction)(signal)
            }
            None => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
        }
    }
}
