//! Walks the calls that a signal has interrupted, with the unwinder that panics use.

use std::ffi::{c_int, c_void};
use std::ops::{ControlFlow, Range};
use std::ptr;

const GO_ON: c_int = 0;
const STOP: c_int = 4;

/// A call that has not returned.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// Where the return address is kept.
    pub slot: *mut usize,
    pub returns_to: usize,
}

type Visit<'a> = &'a mut dyn FnMut(Frame) -> ControlFlow<()>;
type Walk<'a> = (Range<usize>, Visit<'a>);

unsafe extern "C" {
    fn _Unwind_Backtrace(
        each: extern "C" fn(*mut c_void, *mut c_void) -> c_int,
        argument: *mut c_void,
    ) -> c_int;
    fn _Unwind_GetCFA(context: *mut c_void) -> usize;
    fn _Unwind_GetIP(context: *mut c_void) -> usize;
}

/// Visits the frames in `stack`, the part of this thread's stack that is in use, innermost first.
pub(super) fn walk(stack: Range<usize>, visit: Visit<'_>) {
    let mut walk: Walk<'_> = (stack, visit);
    // SAFETY: `each` takes the argument as what it is.
    unsafe { _Unwind_Backtrace(each, (&raw mut walk).cast()) };
}

extern "C" fn each(context: *mut c_void, walk: *mut c_void) -> c_int {
    // SAFETY: the unwinder passes its context and our argument. The slot is read only if it is in
    // the stack, which the handler's own frames are not.
    unsafe {
        let (stack, visit) = &mut *walk.cast::<Walk<'_>>();
        let address = _Unwind_GetCFA(context).wrapping_sub(size_of::<usize>());
        let slot = ptr::with_exposed_provenance_mut::<usize>(address);
        let returns_to = _Unwind_GetIP(context);
        let is_call = stack.contains(&address) && slot.read() == returns_to;
        if is_call && visit(Frame { slot, returns_to }).is_break() { STOP } else { GO_ON }
    }
}
