//! What a search that has ended may be said to have shown.

use anyhow::{Result, bail};

use super::coordinator::Coordinator;
use super::tally::Tally;
use super::weakness::Search;
use crate::log::Ending;
use crate::task::Fault;

/// A search that compares under one in this many of the inputs that the oracle sees shows nothing.
const RAREST_ANSWER: u64 = 100;

impl Coordinator<'_, '_, '_> {
    /// Refuses to call a search green that compared nothing, and warns of one that compared little.
    pub(super) fn conclude(&mut self, ending: Ending) -> Result<()> {
        let task = self.task;
        self.show_outliers();
        let log = self.session.log();
        let has_failures = !log.groups.is_empty();
        let passing: Vec<_> = (0..task.solutions.len()).filter(|&it| !log.has_failed(it)).collect();
        if passing.is_empty() {
            return Ok(());
        }
        self.follow_up.finish()?;
        if self.tally.cases == 0 {
            let complaint =
                format!("no case of {} could run: {}", task.name, self.why_no_case(ending));
            if !has_failures && !task.is_package {
                bail!(complaint);
            }
            self.session.warn(complaint);
            return Ok(());
        }
        let Tally { cases, declined, .. } = self.tally;
        if declined >= cases.saturating_mul(RAREST_ANSWER) && ending != Ending::AllInputs {
            let complaint = format!(
                "hardly any case of {} was compared: {}",
                task.name,
                self.tally.too_many_declined()
            );
            if has_failures {
                self.session.warn(complaint.clone());
            }
            self.session.state.log.doubt = Some(complaint);
            return Ok(());
        }
        self.check_oracle_speaks()?;
        let (source, tally, ladder) = (self.source, &self.tally, &self.ladder);
        let search =
            Search { task, source, tally, ladder, ending, cancel: self.session.plan.cancel() };
        search.weaknesses()?.iter().for_each(|reason| self.session.weaken(None, reason));
        for (solution, reason) in task.weaknesses.iter().filter(|(it, _)| passing.contains(it)) {
            self.session.weaken(Some(*solution), reason);
        }
        Ok(())
    }

    fn why_no_case(&self, ending: Ending) -> String {
        let Tally { skipped, oracle_slow_at, .. } = self.tally;
        match &self.task.oracle {
            _ if self.tally.declined > 0 => self.tally.too_many_declined(),
            Some(oracle) if oracle_slow_at.is_some() || !self.unanswered.is_empty() => format!(
                "even the smallest was too much for {oracle}: {}",
                self.task.advice(
                    "narrow the input with --where, or raise --oracle-timeout",
                    "`restrict` the cases, or raise `oracle_time`"
                )
            ),
            _ if skipped > 0 => format!("all {skipped} were refused, or beyond the oracle"),
            _ if ending == Ending::AllInputs => "the spec allows no input".into(),
            _ => format!(
                "the time ended before the first was done: give more {}",
                self.task.advice("--time", "`time`")
            ),
        }
    }

    /// Shows the inputs that the oracle did not finish, unless that is where its reach ends.
    fn show_outliers(&mut self) {
        let oracle = self.task.oracle.as_ref().filter(|_| self.task.main_solution().is_none());
        let Some(oracle) = oracle else { return };
        // A search that a failure has cut short has little to tell the two apart by.
        let is_odd =
            |cell| self.ladder.is_outlier(cell) || self.ladder.frontier().closers.is_empty();
        for case in self.unanswered.iter().filter(|case| is_odd(case.cell)) {
            let what = format!("{oracle} hangs or is very slow on an input, which is skipped");
            self.session.warn(Fault::new(what).on(&case.origin, &case.input).to_string());
        }
    }
}
