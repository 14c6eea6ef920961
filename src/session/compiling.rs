//! Waits for a compiler, for as long as the run is not interrupted.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::Session;
use crate::program::{Cancel, Uninitialised};
use crate::task::Actor;

impl Session<'_> {
    /// A C or C++ program under the sanitizers. If it cannot be built so, that is a warning.
    pub fn with_sanitizers(&mut self, actor: &Actor) -> Option<Actor> {
        let cancel = self.plan.cancel();
        let built = self.off_the_clock(|| sanitized_twin(actor, Uninitialised::Junk, &cancel));
        built.unwrap_or_else(|error| {
            self.warn(actor.unsanitized(&error));
            None
        })
    }
}

/// A C or C++ program under the sanitizers; `None` for any other, and when `cancel` is due.
pub(crate) fn sanitized_twin(
    actor: &Actor,
    fill: Uninitialised,
    cancel: &Cancel,
) -> Result<Option<Actor>> {
    let plain = actor.clone();
    unless_interrupted(cancel, move || plain.with_sanitizers(fill)).unwrap_or(Ok(None))
}

/// Does work that cannot be cancelled, such as compiling, and stops waiting for it when `cancel` is due.
pub(crate) fn unless_interrupted<T: Send + 'static>(
    cancel: &Cancel,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    let thread = thread::spawn(move || drop(sender.send(work())));
    while !cancel.is_due() {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Ok(result) => return Some(result),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().err()?)
            }
        }
    }
    None
}
