//! The frames through which a function came to its panic.

use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::hint::black_box;
use std::sync::{Arc, Mutex};

use super::Function;
use crate::program::{Call, Cancel, End, Limits};
use crate::sync::lock;

const MOST_FRAMES: usize = 20;
const BOTTOM: &str = "gainsay_begin_short_backtrace";
const FOREIGN_NAMES: [&str; 5] = ["std::", "core::", "alloc::", "gainsay::", "__rust"];
const FOREIGN_FOLDERS: [&str; 3] =
    ["/rustc/", "/rustlib/", concat!(env!("CARGO_MANIFEST_DIR"), "/src/")];

type Slot = Arc<Mutex<Option<Backtrace>>>;

thread_local! {
    /// Only one thread keeps backtraces, since each costs far more than a case does.
    static LATEST: RefCell<Option<Slot>> = const { RefCell::new(None) };
}

pub(super) fn note_panic() {
    let note = |slot: &Slot| *lock(slot) = Some(Backtrace::force_capture());
    let _ = LATEST.try_with(|latest| latest.borrow().as_ref().map(note));
}

impl Function {
    /// Runs it once. If it panics, gives the frames of its own code, innermost first.
    pub fn run_traced(&self, stdin: &[u8], limits: &Limits) -> Option<String> {
        let slot = Slot::default();
        let (function, theirs) = (self.clone(), Arc::clone(&slot));
        let traced = Self::new(move || {
            LATEST.set(Some(Arc::clone(&theirs)));
            let mut body = (function.make_body)();
            move |input: &[u8], output: &mut String| {
                gainsay_begin_short_backtrace(&mut || body(input, output))
            }
        });
        let call = Call { stdin, ..Call::default() };
        let execution = traced.executor().run(&[call], limits, &Cancel::default()).ok()?.pop()?;
        let backtrace = lock(&slot).take().filter(|_| execution.end == End::Panicked)?;
        Some(own_frames(&backtrace.to_string())).filter(|frames| !frames.is_empty())
    }
}

#[inline(never)]
fn gainsay_begin_short_backtrace<T>(body: &mut dyn FnMut() -> T) -> T {
    // This keeps the frame, which a tail call would not.
    black_box(body())
}

/// Leaves out the frames of the standard library and of this crate.
fn own_frames(backtrace: &str) -> String {
    let lines = Vec::from_iter(backtrace.lines().map(str::trim));
    let frames = lines.chunk_by(|_, next| next.starts_with("at ")).map(|frame| {
        let name = frame[0].split_once(": ").map_or(frame[0], |(_, name)| name);
        (name, frame.get(1).copied())
    });
    // An inlined frame may have no path in its name, so only its file tells whose it is.
    let ours = backtrace.lines().find_map(|line| {
        line.trim().split_once("program/function/backtrace.rs").map(|(folder, _)| folder)
    });
    let is_own = |(name, place): &(&str, Option<&str>)| {
        let place = place.unwrap_or_default();
        !(FOREIGN_NAMES.iter().any(|start| name.trim_start_matches('<').starts_with(start))
            || FOREIGN_FOLDERS.iter().any(|folder| place.contains(folder))
            || ours.is_some_and(|folder| place.starts_with(folder)))
    };
    let own = frames.take_while(|(name, _)| !name.contains(BOTTOM)).filter(is_own);
    let mut shown = Vec::from_iter(own.take(MOST_FRAMES + 1).map(|(name, place)| match place {
        Some(place) => format!("{name}\n    {place}"),
        None => name.to_owned(),
    }));
    shown.iter_mut().skip(MOST_FRAMES).for_each(|beyond| *beyond = "…".to_owned());
    shown.join("\n")
}
