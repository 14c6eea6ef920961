//! The low end of a thread's stack, which is closed until the rest has overflowed.

use std::ffi::c_int;
use std::ops::Range;
use std::{mem, ptr};

const PAGE: usize = 4096;

pub(super) struct Reserve {
    closed: Range<usize>,
    stack_top: usize,
}

impl Reserve {
    /// Closes all of this thread's stack but the top `stack` bytes.
    pub fn below(stack: usize) -> Option<Self> {
        let whole = this_stack()?;
        let end = whole.end.checked_sub(stack)? / PAGE * PAGE;
        let closed = whole.start.next_multiple_of(PAGE)..end;
        (!closed.is_empty() && protect(closed.clone(), libc::PROT_NONE))
            .then(|| Self { closed, stack_top: whole.end })
    }

    pub fn stack_top(&self) -> usize {
        self.stack_top
    }

    pub fn is_open(&self, address: usize) -> bool {
        (self.closed.end..self.stack_top).contains(&address)
    }

    /// If `address` is in the closed part, opens that down to `bytes` below it.
    pub fn open(&mut self, address: usize, bytes: usize) -> bool {
        let end = (address.saturating_sub(bytes) / PAGE * PAGE).max(self.closed.start);
        let opened = self.closed.contains(&address)
            && protect(end..self.closed.end, libc::PROT_READ | libc::PROT_WRITE);
        if opened {
            self.closed.end = end;
        }
        opened
    }
}

/// libc gives the stack to a later thread.
impl Drop for Reserve {
    fn drop(&mut self) {
        self.open(self.closed.start, 0);
    }
}

fn protect(pages: Range<usize>, access: c_int) -> bool {
    // SAFETY: the pages are in this thread's stack, below all that is in use.
    unsafe { libc::mprotect(ptr::without_provenance_mut(pages.start), pages.len(), access) == 0 }
}

fn this_stack() -> Option<Range<usize>> {
    let (mut start, mut size, mut guard) = (ptr::null_mut(), 0, 0);
    // SAFETY: the attributes are read only once they are filled in, and are then destroyed.
    unsafe {
        let mut attributes = mem::zeroed();
        if libc::pthread_getattr_np(libc::pthread_self(), &mut attributes) != 0 {
            return None;
        }
        libc::pthread_attr_getstack(&attributes, &mut start, &mut size);
        libc::pthread_attr_getguardsize(&attributes, &mut guard);
        libc::pthread_attr_destroy(&mut attributes);
    }
    // Some versions of glibc count the guard as stack.
    Some(start.addr() + guard..start.addr() + size)
}
