//! Doubts about a task that arise wherever its programs run, on their way to the user.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Each is a reason why a pass would show less than it seems to.
#[derive(Default)]
pub(crate) struct Remarks(Mutex<BTreeSet<String>>);

impl Remarks {
    pub fn add(&self, remark: String) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(remark);
    }

    pub fn take(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
