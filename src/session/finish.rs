//! The last things that a run does, however it ends.

use anyhow::Result;

use super::{Purpose, Session};
use crate::log::{Ending, RunLog};
use crate::store::{Corpus, RunState};
use crate::text::explain;

impl Session<'_> {
    pub(super) fn finish(mut self, result: Result<()>) -> RunLog {
        self.refresh();
        self.clock = None;
        self.state.log.is_over = !self.plan.is_interrupted();
        self.state.finished |= self.state.log.is_over && result.is_ok();
        self.state.log.complete = self.is_complete();
        // The signal may have reached a program too, so an error after it proves nothing.
        let result = result.and(self.pin_entries());
        self.state.log.error =
            result.err().filter(|_| self.state.log.is_over).as_ref().map(explain);
        if let Err(error) = self.save() {
            self.state.log.error.get_or_insert_with(|| explain(&error));
        }
        self.state.log
    }

    /// See [`RunLog::complete`].
    fn is_complete(&self) -> Option<bool> {
        let RunState { log, positions, .. } = &self.state;
        let has_listed_all =
            log.tasks.iter().all(|it| it.summary.ending == Some(Ending::AllInputs));
        let mut with_gaps = log.tasks.iter().zip(positions).filter(|(_, it)| it.has_gaps);
        match self.purpose {
            Purpose::Search if self.plan.exhaustive => {
                Some(has_listed_all && with_gaps.count() == 0)
            }
            // Where verdicts are expected, a gap may be a case that a solution sat out.
            Purpose::Search => (has_listed_all
                && !with_gaps.any(|(task, _)| task.has_expectations()))
            .then_some(true),
            _ => None,
        }
    }

    /// The summary shows the first of each group, and a finished run gives up all of its entries.
    fn pin_entries(&mut self) -> Result<()> {
        let RunState { log, printed, finished, .. } = &mut self.state;
        for (task, log) in self.tasks.iter().zip(&log.tasks) {
            let shown = if *finished { usize::MAX } else { 1 };
            let failures = log.groups.iter().flat_map(|group| group.failures.iter().take(shown));
            for file in failures.filter_map(|failure| failure.input_file.as_ref()) {
                if !printed.contains(file) {
                    printed.push(file.clone());
                    Corpus(&task.corpus).pin(file.as_ref())?;
                }
            }
        }
        Ok(())
    }
}
