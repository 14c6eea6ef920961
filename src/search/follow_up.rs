//! A search stops a slow oracle early. To tell slowness from a late crash, the first such inputs
//! are given to it again with its whole limit, beside the search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cases::Case;
use crate::judge::{Judge, Policy};
use crate::program::Cancel;
use crate::task::Task;

/// Once so much has been spent, no other is begun.
const BUDGET: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(5);

pub(super) struct FollowUp<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    task: &'env Task,
    cancel: Cancel,
    is_dropped: Arc<AtomicBool>,
    /// Since when. It gives the time that it took.
    running: Option<(Instant, ScopedJoinHandle<'scope, Result<Duration>>)>,
    spent: Duration,
}

impl<'scope, 'env> FollowUp<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, task: &'env Task, mut cancel: Cancel) -> Self {
        let is_dropped = Arc::default();
        cancel.flags.push(Arc::clone(&is_dropped));
        Self { scope, task, cancel, is_dropped, running: None, spent: Duration::ZERO }
    }

    pub fn offer(&mut self, case: &Case) -> Result<()> {
        self.check()?;
        if self.running.is_none() && self.spent < BUDGET {
            let (task, case, cancel, since) =
                (self.task, case.clone(), self.cancel.clone(), Instant::now());
            let ask = move || Judge::new(task, cancel).answer(&case, &Policy::of(task));
            self.running = Some((since, self.scope.spawn(move || ask().map(|_| since.elapsed()))));
        }
        Ok(())
    }

    /// The oracle's fault, if one has come to light.
    pub fn check(&mut self) -> Result<()> {
        if self.running.as_ref().is_some_and(|(_, thread)| thread.is_finished()) {
            self.finish()
        } else {
            Ok(())
        }
    }

    /// Gives a fault a short while to show, since it came before the failure that is now at hand.
    pub fn wait_briefly(&mut self) -> Result<()> {
        while self.running.as_ref().is_some_and(|(since, _)| since.elapsed() < BUDGET) {
            thread::sleep(POLL);
            self.check()?;
        }
        self.check()
    }

    pub fn finish(&mut self) -> Result<()> {
        if let Some((_, thread)) = self.running.take() {
            self.spent += thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(())
    }
}

impl Drop for FollowUp<'_, '_> {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::Relaxed);
    }
}
