//! Finds out whether a stopped thread has left the allocator locked.

use std::alloc::{Layout, alloc, dealloc};
use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{OnceLock, mpsc};
use std::thread::{self, Thread};
use std::time::Duration;

use super::muted::TRUE_STDERR;

/// Counted in ticks, so that time in which the process is suspended does not count.
const PATIENCE_TICKS: usize = 100;
const TICK: Duration = Duration::from_millis(100);

const LAST_WORDS: &str = "gainsay: a function crashed inside the allocator and left it locked, so \
    this process cannot go on. Run the code as a program to find the input.\n";

static WATCHDOG: OnceLock<Option<Thread>> = OnceLock::new();
static PROBES_BEGUN: AtomicUsize = AtomicUsize::new(0);
static PROBES_ENDED: AtomicUsize = AtomicUsize::new(0);

/// Takes and gives back every lock of glibc's `malloc`, and those that the global allocator needs
/// for a block of a few sizes.
pub(super) fn probe() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only reads the arenas, each under its lock.
    black_box(unsafe { libc::mallinfo() });
    for layout in [Layout::new::<u64>(), Layout::new::<[u8; 2048]>(), Layout::new::<[u8; 65536]>()]
    {
        // SAFETY: the size is not zero, and the block is freed with its layout.
        unsafe {
            let block = black_box(alloc(layout));
            if !block.is_null() {
                dealloc(block, layout);
            }
        }
    }
}

/// For a thread that is about to stop for good, in a signal handler. If it holds the allocator's
/// lock, nothing can release that, and an end with a message is better than a hang.
pub(super) fn probe_or_end_process() {
    thread_local!(static HAS_PROBED: Cell<bool> = const { Cell::new(false) });
    if HAS_PROBED.replace(true) {
        // The probe itself has crashed.
        end_process();
    }
    PROBES_BEGUN.fetch_add(1, SeqCst);
    WATCHDOG.get().into_iter().flatten().for_each(Thread::unpark);
    probe();
    PROBES_ENDED.fetch_add(1, SeqCst);
}

/// Starts it ahead of need, since starting a thread allocates.
pub(super) fn start_watchdog() {
    WATCHDOG.get_or_init(|| {
        let (started, wait) = mpsc::channel();
        let watchdog =
            thread::Builder::new().name("gainsay-watchdog".to_owned()).spawn(move || {
                let _ = started.send(());
                watch();
            });
        let _ = wait.recv();
        Some(watchdog.ok()?.thread().clone())
    });
}

fn watch() -> ! {
    loop {
        let ended = PROBES_ENDED.load(SeqCst);
        if ended == PROBES_BEGUN.load(SeqCst) {
            thread::park();
        } else if (0..PATIENCE_TICKS).all(|_| {
            thread::sleep(TICK);
            PROBES_ENDED.load(SeqCst) == ended
        }) {
            end_process();
        }
    }
}

fn end_process() -> ! {
    // SAFETY: none of these allocates, and the message has that many bytes.
    unsafe {
        libc::write(TRUE_STDERR.load(SeqCst), LAST_WORDS.as_ptr().cast(), LAST_WORDS.len());
        libc::signal(libc::SIGABRT, libc::SIG_DFL);
        libc::abort()
    }
}
