//! Where a thread cannot single-step itself, an overflow stops it on the spot.

use std::ffi::{c_int, c_void};

pub(super) const RESERVE_BYTES: usize = 0;

pub(super) struct Escort;

impl Escort {
    pub fn of_this_thread(_stack: usize) -> Option<Self> {
        Some(Self)
    }
}

pub(super) fn is_stepping() -> bool {
    false
}

pub(super) unsafe fn run_on(_: c_int, _: *mut libc::siginfo_t, _: *mut c_void) -> bool {
    false
}
