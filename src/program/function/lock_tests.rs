//! A thread that is left behind must keep no lock from the others.

use std::hint::black_box;
use std::io::{Write, stdout};
use std::process::Command;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use super::Function;
use super::tests::{SMALL, ends, function, run};
use crate::program::End;

/// Too large for a thread's cache, so `malloc` and `free` take the arena's lock.
const BLOCK: usize = 2000;

/// Calls `body` some way further down the stack.
#[inline(never)]
fn below(frames: usize, body: &dyn Fn()) {
    if frames == 0 {
        body()
    } else {
        below(frames - 1, body)
    }
    black_box(());
}

#[inline(never)]
fn recurse(levels: u64, at_each_level: &dyn Fn()) {
    at_each_level();
    if levels > 0 {
        recurse(levels - 1, at_each_level);
    }
    black_box(());
}

/// Overflows at 16 offsets of the stack, and calls `check` after each.
fn overflow_with(function: &Function, check: impl Fn()) {
    for offset in 0..16 {
        let executions = run(function, &[&offset.to_string()], &SMALL);
        assert_eq!(ends(&executions), [End::Signalled(libc::SIGSEGV)]);
        check();
    }
}

fn at_offset(body: impl Fn() + Clone + Send + Sync + 'static) -> Function {
    function(move |offset| {
        below(offset.parse().unwrap(), &body);
        String::new()
    })
}

/// The wait only turns a deadlock into a failure.
fn assert_returns(body: impl FnOnce() + Send + 'static) {
    let (done, wait) = mpsc::channel();
    thread::spawn(move || {
        body();
        done.send(())
    });
    wait.recv_timeout(Duration::from_secs(60)).expect("a lock was left held");
}

#[test]
fn an_overflow_inside_malloc_leaves_its_arena_unlocked() {
    let blocks = Arc::new(Mutex::new(Vec::new()));
    let theirs = Arc::clone(&blocks);
    let function = at_offset(move || {
        theirs.lock().unwrap().push(vec![1u8; BLOCK]);
        recurse(u64::MAX, &|| drop(black_box(Vec::<u8>::with_capacity(BLOCK))));
    });
    overflow_with(&function, || {
        let block = blocks.lock().unwrap().pop().unwrap();
        assert_returns(move || drop(block));
    });
}

/// As in an allocator that is linked into the executable: the lock is in no library, and the code
/// that holds it has a recursion of its own.
#[test]
fn an_overflow_under_a_lock_of_the_executable_leaves_it_unlocked() {
    static LOCK: Mutex<()> = Mutex::new(());
    let function = at_offset(|| {
        recurse(u64::MAX, &|| {
            let _held = LOCK.lock().unwrap();
            recurse(20, &|| ());
        });
    });
    overflow_with(&function, || assert_returns(|| drop(LOCK.lock())));
}

#[test]
fn an_overflow_while_printing_leaves_standard_output_unlocked() {
    let function =
        at_offset(|| recurse(u64::MAX, &|| write!(stdout(), "{}", black_box("")).unwrap()));
    overflow_with(&function, || assert_returns(|| drop(stdout().lock())));
}

#[test]
fn a_recursion_that_begins_near_the_end_of_the_stack_leaves_no_lock_held() {
    static LOCK: Mutex<()> = Mutex::new(());
    #[inline(never)]
    fn descend_to(address: usize) {
        let frame = black_box([0u8; 256]);
        if frame.as_ptr().addr() > address {
            descend_to(address);
        } else {
            recurse(u64::MAX, &|| {
                let _held = LOCK.lock().unwrap();
                below(20, &|| ());
            });
        }
        black_box(&frame);
    }
    let function = at_offset(|| {
        let here = black_box(0u8);
        descend_to((&raw const here).addr() - SMALL.stack as usize + (32 << 10));
    });
    overflow_with(&function, || assert_returns(|| drop(LOCK.lock())));
}

#[test]
fn a_frame_that_is_too_large_is_a_crash_whether_or_not_it_fits_the_reserve() {
    #[inline(never)]
    fn frame_of<const BYTES: usize>() {
        black_box(&std::mem::MaybeUninit::<[u8; BYTES]>::uninit());
    }
    for body in [frame_of::<{ 3 << 19 }>, frame_of::<{ 64 << 20 }>] {
        let executions = run(&at_offset(body), &["0"], &SMALL);
        assert_eq!(ends(&executions), [End::Signalled(libc::SIGSEGV)]);
    }
}

#[test]
fn an_abort_inside_malloc_ends_the_process_and_says_why() {
    const CHILD: &str = "GAINSAY_TEST_DOUBLE_FREE";
    if std::env::var_os(CHILD).is_some() {
        // SAFETY: it is not safe. This process is only there to have `free` find the mistake.
        let function = at_offset(|| unsafe {
            let [block, _neighbour] = [BLOCK; 2].map(|size| black_box(libc::malloc(size)));
            libc::free(black_box(block));
            libc::free(black_box(block));
        });
        run(&function, &["0"], &SMALL);
        return thread::sleep(Duration::from_secs(100));
    }
    let child = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env(CHILD, "1")
        .current_dir(tempfile::tempdir().unwrap().path())
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&child.stderr);
    assert!(!child.status.success() && message.contains("inside the allocator"), "{message}");
}
