//! Work that goes on beside a search, on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{Scope, ScopedJoinHandle};

use crate::program::Cancel;

/// Does one piece of work at a time, and cancels it when dropped.
pub(super) struct Beside<'scope, 'env, T> {
    scope: &'scope Scope<'scope, 'env>,
    cancel: Cancel,
    is_cancelled: Arc<AtomicBool>,
    thread: Option<ScopedJoinHandle<'scope, T>>,
}

impl<'scope, 'env, T: Send + 'scope> Beside<'scope, 'env, T> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, mut cancel: Cancel) -> Self {
        let is_cancelled = Arc::default();
        cancel.flags.push(Arc::clone(&is_cancelled));
        Self { scope, cancel, is_cancelled, thread: None }
    }

    pub fn start(&mut self, work: impl FnOnce(Cancel) -> T + Send + 'scope) {
        let cancel = self.cancel.clone();
        self.thread = Some(self.scope.spawn(move || work(cancel)));
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether there is work whose result has not been taken.
    pub fn is_busy(&self) -> bool {
        self.thread.is_some()
    }

    /// The result, if it has come.
    pub fn poll(&mut self) -> Option<T> {
        if self.thread.as_ref()?.is_finished() { self.wait() } else { None }
    }

    pub fn wait(&mut self) -> Option<T> {
        Some(self.thread.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl<T> Drop for Beside<'_, '_, T> {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}
