//! A search stops a slow oracle early. To tell slowness from a late crash, the first such inputs
//! are given to it again with its whole limit, beside the search.

use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::beside::Beside;
use crate::cases::Case;
use crate::judge::{Judge, Policy};
use crate::program::Cancel;
use crate::task::Task;

/// Once so much has been spent, no other is begun.
const BUDGET: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(5);

pub(super) struct FollowUp<'scope, 'env> {
    task: &'env Task,
    /// It gives the time that it took.
    asking: Beside<'scope, 'env, Result<Duration>>,
    since: Instant,
    spent: Duration,
}

impl<'scope, 'env> FollowUp<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, task: &'env Task, cancel: Cancel) -> Self {
        Self {
            task,
            asking: Beside::new(scope, cancel),
            since: Instant::now(),
            spent: Duration::ZERO,
        }
    }

    pub fn offer(&mut self, case: &Case) -> Result<()> {
        self.check()?;
        if !self.asking.is_busy() && self.spent < BUDGET {
            let (task, case, since) = (self.task, case.clone(), Instant::now());
            self.since = since;
            self.asking.start(move |cancel| {
                Judge::new(task, cancel).answer(&case, &Policy::of(task)).map(|_| since.elapsed())
            });
        }
        Ok(())
    }

    /// The oracle's fault, if one has come to light.
    pub fn check(&mut self) -> Result<()> {
        self.spent += self.asking.poll().transpose()?.unwrap_or_default();
        Ok(())
    }

    /// Gives a fault a short while to show, since it came before the failure that is now at hand.
    pub fn wait_briefly(&mut self) -> Result<()> {
        while self.asking.is_busy() && self.since.elapsed() < BUDGET {
            thread::sleep(POLL);
            self.check()?;
        }
        self.check()
    }

    pub fn finish(&mut self) -> Result<()> {
        self.asking.wait().transpose().map(drop)
    }
}
