//! Keeps a function's panic or fatal signal to its own thread.
//!
//! The panic hook and the signal handlers belong to the whole process, which may be a user's test
//! binary. On every other thread they pass straight on to those that were there before.
//!
//! A fatal signal stops its thread for good, so the locks that it holds stay held:
//!
//! - After a stack overflow on x86-64 Linux, the thread first runs on to one of its recursive
//!   calls; see [`overflow`]. It then holds no lock of an allocator, of libc or of std, and none of
//!   the user's, except those that are held across that call.
//! - After an abort or a bad access, and after an overflow elsewhere, it cannot run on. If it has
//!   stopped inside the allocator, the process ends with a message; see [`allocator`]. Any other
//!   lock that it holds, such as a guard of standard output, is lost.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Once, OnceLock};

use super::overflow::{self, Escort};
use super::{allocator, backtrace, signals};
use crate::text::string_in;

const SIGNALS: [c_int; 5] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGABRT, libc::SIGTRAP];
const HANDLER_STACK_BYTES: usize = 256 << 10;

static EARLIER_ACTIONS: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

thread_local! {
    /// Null on a thread that is not contained.
    static FATAL_SIGNAL: Cell<*const AtomicI32> = const { Cell::new(ptr::null()) };
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// While it lives, this thread panics quietly, and a fatal signal stops this thread alone.
pub(super) struct Containment<'a> {
    /// A handler cannot run on the stack that has just overflowed.
    _handler_stack: Vec<u8>,
    _escort: Option<Escort>,
    _fatal_signal: PhantomData<*const &'a AtomicI32>,
}

impl<'a> Containment<'a> {
    /// A fatal signal's number is stored in `fatal_signal`. The function gets `stack` bytes, and
    /// the thread must have been given [`overflow::RESERVE_BYTES`] more.
    pub fn of_this_thread(fatal_signal: &'a AtomicI32, stack: usize) -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(install_panic_hook);
        EARLIER_ACTIONS.get_or_init(|| SIGNALS.map(|signal| signals::handle(signal, on_signal)));
        allocator::start_watchdog();
        let mut handler_stack = Vec::with_capacity(HANDLER_STACK_BYTES);
        set_handler_stack(handler_stack.as_mut_ptr(), 0);
        FATAL_SIGNAL.set(fatal_signal);
        Self {
            _handler_stack: handler_stack,
            _escort: Escort::of_this_thread(stack),
            _fatal_signal: PhantomData,
        }
    }
}

impl Drop for Containment<'_> {
    fn drop(&mut self) {
        FATAL_SIGNAL.set(ptr::null());
        set_handler_stack(ptr::null_mut(), libc::SS_DISABLE);
    }
}

/// The error is the panic's place and message. On a function's thread, nothing is printed.
pub(crate) fn catch_panic<T>(body: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(body)).map_err(|payload| {
        // Our hook has not seen it if it was replaced, or if another thread panicked first.
        LAST_PANIC.take().unwrap_or_else(|| {
            format!("panicked: {}\n", string_in(&*payload).unwrap_or("no message"))
        })
    })
}

pub(super) fn explain(fatal_signal: c_int) -> &'static str {
    match fatal_signal {
        libc::SIGSEGV | libc::SIGBUS => "stack overflow, or a bad access in unsafe code\n",
        _ => "the function aborted\n",
    }
}

fn install_panic_hook() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if FATAL_SIGNAL.get().is_null() {
            earlier(panic);
        } else {
            backtrace::note_panic();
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

extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the pointer is null unless a `Containment` on this thread borrows the value.
    let fatal_signal = unsafe { FATAL_SIGNAL.get().as_ref() };
    let Some(fatal_signal) =
        fatal_signal.filter(|_| signal != libc::SIGTRAP || overflow::is_stepping())
    else {
        let index = SIGNALS.iter().position(|&handled| handled == signal);
        let earlier = EARLIER_ACTIONS.get().zip(index).map(|(actions, index)| actions[index]);
        return signals::pass_on(earlier, signal, info, context);
    };
    // The first signal is the cause. Those after it only lead the thread to its stop.
    let _ = fatal_signal.compare_exchange(0, signal, Ordering::Release, Ordering::Relaxed);
    // SAFETY: these are the handler's own arguments.
    if unsafe { overflow::run_on(signal, info, context) } {
        return;
    }
    allocator::probe_or_end_process();
    loop {
        // SAFETY: `pause` may be called in a handler.
        unsafe { libc::pause() };
    }
}
