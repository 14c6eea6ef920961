//! Slows a thread that has hung, so that an endless loop takes neither a core nor all memory.
//!
//! A signal stops the thread wherever it is, which may be inside the allocator. So it waits there
//! only for a moment, and stays for a whole nap only once another thread has found the allocator
//! free. Any other lock is held for one nap at most: the thread always runs between two.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::os::unix::thread::JoinHandleExt;
use std::ptr;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, Once};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{allocator, signals};

const NAP: Duration = Duration::from_millis(100);
const POLL_INTERVAL: Duration = Duration::from_micros(250);
/// How long a stopped thread waits to hear that it holds no lock.
const PROBE_MILLISECONDS: usize = 5;

const RUNNING: u8 = 0;
const SIGNALLED: u8 = 1;
const STOPPED: u8 = 2;
const NAPPING: u8 = 3;
const RELEASED: u8 = 4;

thread_local! {
    static STATE: Cell<*const AtomicU8> = const { Cell::new(ptr::null()) };
}

/// What one thread and the thread that slows it share.
#[derive(Clone, Default)]
pub(super) struct Throttle(Arc<AtomicU8>);

/// While it lives, this thread obeys the throttle.
pub(super) struct Attached<'a>(#[expect(dead_code)] &'a Throttle);

impl Drop for Attached<'_> {
    fn drop(&mut self) {
        STATE.set(ptr::null());
    }
}

impl Throttle {
    pub fn attach_this_thread(&self) -> Attached<'_> {
        STATE.set(Arc::as_ptr(&self.0));
        Attached(self)
    }

    /// Leaves the attached thread about a hundredth of its time.
    pub fn slow_down(&self, hung: JoinHandle<()>) {
        let throttle = self.clone();
        // If no thread can be had, the loop merely keeps its speed.
        let _ = thread::Builder::new().spawn(move || {
            while !hung.is_finished() {
                throttle.interrupt(&hung, allocator::probe, || thread::sleep(NAP));
                thread::sleep(NAP / 100);
            }
        });
    }

    /// Stops the thread, and keeps it stopped during `nap` if `probe` returns before it moves on.
    fn interrupt(&self, hung: &JoinHandle<()>, probe: impl FnOnce(), nap: impl FnOnce()) {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| _ = signals::handle(libc::SIGVTALRM, on_interrupt));
        let wait_while = |state| {
            while self.0.load(SeqCst) == state && !hung.is_finished() {
                thread::sleep(POLL_INTERVAL);
            }
        };
        self.0.store(SIGNALLED, SeqCst);
        // SAFETY: the handle keeps the id valid, since the thread is not joined or detached.
        unsafe { libc::pthread_kill(hung.as_pthread_t() as _, libc::SIGVTALRM) };
        wait_while(SIGNALLED);
        probe();
        if change(&self.0, STOPPED, NAPPING) {
            nap();
            self.0.store(RELEASED, SeqCst);
            wait_while(RELEASED);
        }
    }
}

fn change(state: &AtomicU8, from: u8, to: u8) -> bool {
    state.compare_exchange(from, to, SeqCst, SeqCst).is_ok()
}

extern "C" fn on_interrupt(_: c_int, _: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the pointer is null unless an `Attached` on this thread borrows the value.
    let Some(state) = (unsafe { STATE.get().as_ref() }) else { return };
    if !change(state, SIGNALLED, STOPPED) {
        return;
    }
    for waited in 0.. {
        if change(state, RELEASED, RUNNING)
            || (waited >= PROBE_MILLISECONDS && change(state, STOPPED, RUNNING))
        {
            return;
        }
        // SAFETY: `poll` may be called in a handler, and with no descriptors it only waits.
        unsafe { libc::poll(ptr::null_mut(), 0, 1) };
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;
    use std::sync::atomic::{AtomicBool, AtomicU64};
    use std::sync::{Mutex, mpsc};

    use super::*;

    #[test]
    fn a_thread_naps_only_outside_the_lock_that_is_probed() {
        static LOCK: Mutex<()> = Mutex::new(());
        static ROUNDS: AtomicU64 = AtomicU64::new(0);
        static IS_OVER: AtomicBool = AtomicBool::new(false);
        let work = || (0..1000).for_each(|step| _ = black_box(step));
        let (throttle, (attached, wait)) = (Throttle::default(), mpsc::channel());
        let theirs = throttle.clone();
        let hung = thread::spawn(move || {
            let _attached = theirs.attach_this_thread();
            attached.send(()).unwrap();
            while !IS_OVER.load(SeqCst) {
                LOCK.lock().map(|_held| work()).unwrap();
                work();
                ROUNDS.fetch_add(1, SeqCst);
            }
        });
        wait.recv().unwrap();
        let mut naps = Vec::new();
        while naps.len() < 20 {
            let nap = || {
                let rounds = ROUNDS.load(SeqCst);
                thread::sleep(POLL_INTERVAL);
                naps.push((LOCK.try_lock().is_ok(), ROUNDS.load(SeqCst) - rounds));
            };
            throttle.interrupt(&hung, || drop(LOCK.lock()), nap);
        }
        IS_OVER.store(true, SeqCst);
        hung.join().unwrap();
        assert_eq!(naps, [(true, 0); 20]);
    }
}
