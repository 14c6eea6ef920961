//! Leads a thread whose stack has overflowed to a place where it can be stopped.
//!
//! An overflow usually strikes in the deepest call, such as `malloc`, which may hold a lock. No
//! address tells such code from the function's own: an allocator can be linked, or inlined, into
//! the executable. But the stack does. A call that has [`LOCK_DEPTH`] bytes in use below it belongs
//! to the recursion that used the stack up, and its return address is a *site*.
//!
//! So a reserve below the stack is opened, and the thread runs on. It is single-stepped while every
//! call that it is in was made at a site. Any other call is a *detour*, which runs at full speed
//! and has its return diverted to a trap. The thread stops as it next calls or returns at a site.
//! There it holds only the locks that the recursion itself holds as it descends.
//!
//! If a detour proves to be a recursion too, it faults again, and its calls become sites.

mod frames;
mod reserve;

use std::arch::naked_asm;
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ops::ControlFlow;
use std::ptr;

use libc::{REG_EFL, REG_RIP, REG_RSP};

use frames::Frame;
use reserve::Reserve;

/// Code that takes a lock and gives it back is assumed to need less stack than this in between.
const LOCK_DEPTH: usize = 128 << 10;
/// How much of the reserve each fault opens.
const STAGE: usize = 2 * LOCK_DEPTH;
pub(super) const RESERVE_BYTES: usize = 16 * STAGE;

const MOST_SITES: usize = 1024;
/// Bounds the walk, during which the thread may hold a lock.
const MOST_FRAMES_SAMPLED: usize = 4096;

const TRAP_FLAG: i64 = 1 << 8;
const LONGEST_INSTRUCTION: usize = 15;
const WORD: usize = size_of::<usize>();

thread_local! {
    static ESCORT: Cell<*mut State> = const { Cell::new(ptr::null_mut()) };
}

/// While it lives, this thread has a reserve, and [`run_on`] can use it.
pub(super) struct Escort(*mut State);

struct State {
    reserve: Reserve,
    /// Never grows past its capacity, since a handler must not allocate.
    sites: Vec<usize>,
    phase: Phase,
}

#[derive(Clone, Copy)]
enum Phase {
    WithinStack,
    /// With the registers as they were before the instruction.
    Stepping {
        pc: usize,
        sp: usize,
    },
    /// With the frame as it was before its return was diverted.
    Detour(Frame),
}

impl Escort {
    /// The thread must have been given [`RESERVE_BYTES`] on top of `stack`.
    pub fn of_this_thread(stack: usize) -> Option<Self> {
        let state = Box::into_raw(Box::new(State {
            reserve: Reserve::below(stack)?,
            sites: Vec::with_capacity(MOST_SITES),
            phase: Phase::WithinStack,
        }));
        ESCORT.set(state);
        Some(Self(state))
    }
}

impl Drop for Escort {
    fn drop(&mut self) {
        ESCORT.set(ptr::null_mut());
        // SAFETY: it came from a box, and the handler can no longer reach it.
        drop(unsafe { Box::from_raw(self.0) });
    }
}

/// Whether this thread is being single-stepped, so that a `SIGTRAP` is ours.
pub(super) fn is_stepping() -> bool {
    // SAFETY: the pointer is null unless an `Escort` on this thread owns the state.
    unsafe { ESCORT.get().as_ref() }.is_some_and(|it| matches!(it.phase, Phase::Stepping { .. }))
}

/// Whether the thread should return from the handler, to get nearer to a place where it can stop.
///
/// # Safety
///
/// The arguments are those of a signal handler that is running on this thread.
pub(super) unsafe fn run_on(
    signal: c_int,
    info: *mut libc::siginfo_t,
    context: *mut c_void,
) -> bool {
    // SAFETY: the pointer is null unless an `Escort` on this thread owns the state. Only handlers
    // use it, and one that interrupts another never returns.
    let Some(state) = (unsafe { ESCORT.get().as_mut() }) else { return false };
    // SAFETY: the kernel gives both to a handler.
    let (address, context) =
        unsafe { ((*info).si_addr().addr(), &mut *context.cast::<libc::ucontext_t>()) };
    let registers = &mut context.uc_mcontext.gregs;
    let (pc, sp) = (registers[REG_RIP as usize] as usize, registers[REG_RSP as usize] as usize);
    let next = match (signal, state.phase) {
        (libc::SIGSEGV, _) if state.reserve.open(address, STAGE) => Some(state.survey(pc, sp)),
        (libc::SIGTRAP, Phase::Stepping { pc: last_pc, sp: last_sp }) => {
            state.after_step((last_pc, last_sp), (pc, sp))
        }
        (libc::SIGILL, Phase::Detour(frame)) if pc == end_of_detour() => {
            Some(Phase::Stepping { pc: frame.returns_to, sp })
        }
        _ => None,
    };
    match next {
        Some(Phase::Stepping { pc, .. }) => {
            registers[REG_RIP as usize] = pc as i64;
            registers[REG_EFL as usize] |= TRAP_FLAG;
            // SAFETY: the set is valid. A trap that is blocked would end the process.
            unsafe { libc::sigdelset(&mut context.uc_sigmask, libc::SIGTRAP) };
        }
        Some(Phase::Detour(frame)) => {
            registers[REG_EFL as usize] &= !TRAP_FLAG;
            // SAFETY: the call has not returned, and the trap goes on where it would have.
            unsafe { frame.slot.write(end_of_detour()) };
        }
        Some(Phase::WithinStack) | None => return false,
    }
    state.phase = next.unwrap_or(state.phase);
    true
}

impl State {
    /// Learns the sites from the stack, and whether the thread is on a detour.
    fn survey(&mut self, pc: usize, sp: usize) -> Phase {
        if let Phase::Detour(frame) = self.phase {
            // SAFETY: the slot is in this thread's stack, and is only written if it is still ours.
            unsafe {
                if frame.slot.read() == end_of_detour() {
                    frame.slot.write(frame.returns_to);
                }
            }
        }
        let (stack, mut sampled) = (sp..self.reserve.stack_top(), 0);
        let is_old = |frame: Frame| frame.slot.addr() - sp >= LOCK_DEPTH;
        frames::walk(stack.clone(), &mut |frame| {
            if is_old(frame) {
                sampled += 1;
                if self.sites.len() < MOST_SITES && !self.sites.contains(&frame.returns_to) {
                    self.sites.push(frame.returns_to);
                }
            }
            if sampled < MOST_FRAMES_SAMPLED {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        let mut phase = Phase::Stepping { pc, sp };
        frames::walk(stack, &mut |frame| {
            if is_old(frame) {
                return ControlFlow::Break(());
            }
            if !self.sites.contains(&frame.returns_to) {
                phase = Phase::Detour(frame);
            }
            ControlFlow::Continue(())
        });
        phase
    }

    /// None if the instruction was a call or a return at a site.
    fn after_step(
        &self,
        (last_pc, last_sp): (usize, usize),
        (pc, sp): (usize, usize),
    ) -> Option<Phase> {
        if sp == last_sp + WORD && self.sites.contains(&pc) {
            return None;
        }
        if sp + WORD == last_sp && self.reserve.is_open(sp) {
            let slot = ptr::with_exposed_provenance_mut::<usize>(sp);
            // SAFETY: the word is in this thread's stack.
            let returns_to = unsafe { slot.read() };
            // Only a call pushes the address after itself, and goes elsewhere.
            let follows = (last_pc + 1..=last_pc + LONGEST_INSTRUCTION).contains(&returns_to);
            if follows && !(last_pc..=returns_to).contains(&pc) {
                let is_site = self.sites.contains(&returns_to);
                return (!is_site).then_some(Phase::Detour(Frame { slot, returns_to }));
            }
        }
        Some(Phase::Stepping { pc, sp })
    }
}

/// Where a detour returns to. A panic cannot unwind past it, and aborts the function.
fn end_of_detour() -> usize {
    // An unwinder looks up the byte before a return address, which must be in no other function.
    #[unsafe(naked)]
    extern "C" fn trap() {
        naked_asm!("nop", "ud2")
    }
    (trap as *const ()).addr() + 1
}
