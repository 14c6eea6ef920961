//! Keeps a function's panic, fatal signal or endless loop to its own thread.
//!
//! The panic hook and the signal handlers belong to the whole process, which may be a user's test
//! binary. On every other thread they pass straight on to those that were there before.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::os::unix::thread::JoinHandleExt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Once, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{mem, ptr};

const FATAL_SIGNALS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGABRT];
const HANDLER_STACK_BYTES: usize = 256 << 10;
const NAP: Duration = Duration::from_millis(100);

type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

static EARLIER_ACTIONS: OnceLock<[libc::sigaction; FATAL_SIGNALS.len()]> = OnceLock::new();

thread_local! {
    /// Null on a thread that is not contained.
    static FATAL_SIGNAL: Cell<*const AtomicI32> = const { Cell::new(ptr::null()) };
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// While it lives, this thread panics quietly, and a fatal signal stops this thread alone.
pub(super) struct Containment<'a> {
    /// A handler cannot run on the stack that has just overflowed.
    _handler_stack: Vec<u8>,
    _fatal_signal: PhantomData<*const &'a AtomicI32>,
}

impl<'a> Containment<'a> {
    /// A fatal signal's number is stored in `fatal_signal`.
    pub fn of_this_thread(fatal_signal: &'a AtomicI32) -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(install_panic_hook);
        EARLIER_ACTIONS.get_or_init(|| FATAL_SIGNALS.map(|signal| handle(signal, on_fatal_signal)));
        let mut handler_stack = Vec::with_capacity(HANDLER_STACK_BYTES);
        set_handler_stack(handler_stack.as_mut_ptr(), 0);
        FATAL_SIGNAL.set(fatal_signal);
        Self { _handler_stack: handler_stack, _fatal_signal: PhantomData }
    }

    /// The error is the panic's place and message.
    pub fn catch_panic<T>(&self, body: impl FnOnce() -> T) -> Result<T, String> {
        panic::catch_unwind(AssertUnwindSafe(body)).map_err(|payload| {
            // Our hook has not seen it if it was replaced, or if another thread panicked first.
            LAST_PANIC.take().unwrap_or_else(|| {
                let text = payload.downcast_ref::<String>().map(String::as_str);
                let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
                format!("panicked: {}\n", text.unwrap_or("no message"))
            })
        })
    }
}

impl Drop for Containment<'_> {
    fn drop(&mut self) {
        FATAL_SIGNAL.set(ptr::null());
        set_handler_stack(ptr::null_mut(), libc::SS_DISABLE);
    }
}

pub(super) fn explain(fatal_signal: c_int) -> &'static str {
    match fatal_signal {
        libc::SIGSEGV | libc::SIGBUS => "stack overflow, or a bad access in unsafe code\n",
        _ => "the function aborted\n",
    }
}

/// Leaves a thread a hundredth of its time, so that an endless loop takes neither a core nor all
/// memory. Stopping it for good could leave a lock held, such as the one on standard output.
pub(super) fn slow_down(hung: JoinHandle<()>) {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| _ = handle(libc::SIGVTALRM, take_a_nap));
    // If no thread can be had, the loop merely keeps its speed.
    let _ = thread::Builder::new().spawn(move || {
        while !hung.is_finished() {
            // SAFETY: the handle keeps the id valid, since the thread is not joined or detached.
            unsafe { libc::pthread_kill(hung.as_pthread_t() as _, libc::SIGVTALRM) };
            thread::sleep(NAP + NAP / 100);
        }
    });
}

fn install_panic_hook() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if FATAL_SIGNAL.get().is_null() {
            earlier(panic);
        } else {
            let _ = LAST_PANIC.try_with(|last| last.replace(Some(format!("{panic}\n"))));
        }
    }));
}

fn set_handler_stack(memory: *mut u8, flags: c_int) {
    let stack =
        libc::stack_t { ss_sp: memory.cast(), ss_flags: flags, ss_size: HANDLER_STACK_BYTES };
    // SAFETY: `Containment` owns that many bytes, and disables the stack before it frees them.
    unsafe { libc::sigaltstack(&stack, ptr::null_mut()) };
}

/// Gives the action that was there before.
fn handle(signal: c_int, handler: Handler) -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the form that SA_SIGINFO asks.
    unsafe {
        let (mut action, mut earlier): (libc::sigaction, libc::sigaction) = mem::zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigaction(signal, &action, &mut earlier);
        earlier
    }
}

extern "C" fn take_a_nap(_: c_int, _: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: `poll` may be called in a handler, and with no descriptors it only waits.
    unsafe { libc::poll(ptr::null_mut(), 0, NAP.as_millis() as c_int) };
}

extern "C" fn on_fatal_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the pointer is null unless a `Containment` on this thread borrows the value.
    if let Some(fatal_signal) = unsafe { FATAL_SIGNAL.get().as_ref() } {
        fatal_signal.store(signal, Ordering::Release);
        loop {
            // SAFETY: `pause` may be called in a handler.
            unsafe { libc::pause() };
        }
    }
    let index = FATAL_SIGNALS.iter().position(|&fatal| fatal == signal);
    let earlier = EARLIER_ACTIONS.get().zip(index).map(|(actions, index)| actions[index]);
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
