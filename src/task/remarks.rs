//! Doubts about a task that arise wherever its programs run, on their way to the user.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::sync::lock;

/// Reasons why a pass would show less than it seems to, and whether each still stands.
#[derive(Default)]
pub(crate) struct Remarks(Mutex<BTreeMap<String, bool>>);

impl Remarks {
    pub fn add(&self, remark: String) {
        self.weigh(remark, true);
    }

    /// Of all the remarks that start so, only the first is kept.
    pub fn add_first(&self, start: String, rest: &str) {
        let mut all = lock(&self.0);
        if !all.keys().any(|known| known.starts_with(&start)) {
            all.insert(start + rest, true);
        }
    }

    /// The remark stands only if it holds every time.
    pub fn weigh(&self, remark: String, holds: bool) {
        *lock(&self.0).entry(remark).or_insert(true) &= holds;
    }

    pub fn take(&self) -> Vec<String> {
        let all = std::mem::take(&mut *lock(&self.0));
        all.into_iter().filter_map(|(remark, stands)| stands.then_some(remark)).collect()
    }
}
