//! What the coordinator does about a case that has gone wrong.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::coordinator::Coordinator;
use super::queue::Queue;
use crate::cases::{Case, CaseResult};
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::judge::{Anomaly, Finding, Policy, Prior, Reference, Suspect, probes};
use crate::vocabulary::Verdict;

const MOST_UNANSWERED_SHOWN: usize = 3;

impl Coordinator<'_, '_, '_> {
    /// Says whether it was settled; if not, a resumed run meets it again.
    pub fn settle(
        &mut self,
        anomaly: Anomaly,
        result: &CaseResult,
        took: Duration,
        queue: &Queue,
    ) -> Result<bool> {
        match anomaly {
            Anomaly::Fault(error) => return Err(error),
            Anomaly::Suspect(suspect) => return self.pursue(&suspect, took, queue),
            Anomaly::OracleTimeout(case) => self.note_unanswered(*case, result, took)?,
            Anomaly::Unfinished(solution, case) => self.shares.put_off(solution, *case),
            Anomaly::OracleCrash(case) => self.judge_main_solution(&case)?,
        }
        Ok(true)
    }

    fn pursue(&mut self, suspect: &Suspect, took: Duration, queue: &Queue) -> Result<bool> {
        let solution = suspect.solution;
        let is_old_news = |verdict| failure::count_if_known(self.session, solution, verdict);
        if !self.open[solution] || suspect.attempt.verdict().is_some_and(is_old_news) {
            return Ok(true);
        }
        self.follow_up.wait_briefly()?;
        let (started, groups) = (Instant::now(), self.session.log().groups.len());
        let finding = self.judge.confirm(suspect)?;
        self.shares.charge(solution, started.elapsed());
        let evidence = match finding {
            Finding::Failed(evidence) => *evidence,
            Finding::Unanswered if suspect.attempt.verdict() == Some(Verdict::WrongAnswer) => {
                let origin = &suspect.case.origin;
                let reason = format!(
                    "a wrong answer on {origin} could not be confirmed, as the oracle did not answer again"
                );
                self.session.weaken(Some(solution), &reason);
                return Ok(true);
            }
            finding => return Ok(!matches!(finding, Finding::Cancelled)),
        };
        if evidence.verdict == Verdict::WrongAnswer {
            self.check_oracle_speaks()?;
        }
        let is_last = self.open.iter().filter(|&&open| open).count() == 1;
        if is_last && !self.session.goes_on_after(solution, evidence.verdict) {
            queue.stop();
        }
        let confirmed = ConfirmedFailure::new(solution, evidence, Shrinking::ToTheLeast);
        let (confirming, overtime) = (started.elapsed(), self.session.position().overtime);
        self.keep(&confirmed)?;
        // What a new kind of failure has cost is not taken from the other solutions' search.
        if self.session.log().groups.len() > groups {
            self.session.position().overtime += took + confirming;
        } else {
            self.session.position().overtime = overtime;
        }
        Ok(true)
    }

    pub fn keep(&mut self, confirmed: &ConfirmedFailure) -> Result<()> {
        let (solution, verdict) = (confirmed.solution, confirmed.evidence.verdict);
        let known = self.session.log().group(solution, verdict).filter(|it| !it.is_provisional());
        if let Some(known) = known.filter(|it| it.least().tolerated) {
            known.failures[0].hits += 1;
            return Ok(());
        }
        self.open[solution] = self.session.goes_on_after(solution, verdict);
        if !self.open.contains(&true) {
            self.passes.cancel();
        }
        self.write_down(true);
        self.session.in_overtime(|session| failure::keep(session, confirmed))
    }

    fn note_unanswered(&mut self, case: Case, result: &CaseResult, took: Duration) -> Result<()> {
        if self.task.main_solution().is_some() {
            if self.unanswered.len() < MOST_UNANSWERED_SHOWN {
                self.judge_main_solution(&case)?;
            }
        } else if Duration::from_nanos(result.nanos) < self.task.oracle_timeout {
            self.follow_up.offer(&case)?;
        } else if self.unanswered.is_empty() && !self.has_an_end() {
            // Until its first answer the oracle has its whole limit, which may be all of the run's.
            self.session.position().overtime += took;
        }
        if self.unanswered.len() < MOST_UNANSWERED_SHOWN {
            self.unanswered.push(case);
        }
        Ok(())
    }

    /// An oracle that is a solution too fails where it crashes or breaks a limit.
    fn judge_main_solution(&mut self, case: &Case) -> Result<()> {
        let task = self.task;
        let Some(main) = task.main_solution().filter(|&at| self.open[at]) else { return Ok(()) };
        let policy = Policy { reference: Reference::Nothing, ..Policy::of(task) };
        match self.judge.judge(case, &task.solutions[main], &policy, Prior::Nothing)? {
            Finding::Failed(it) if !failure::count_if_known(self.session, main, it.verdict) => {
                self.keep(&ConfirmedFailure::new(main, *it, Shrinking::ToTheLeast))
            }
            _ => Ok(()),
        }
    }

    pub fn check_oracle_speaks(&mut self) -> Result<()> {
        if !self.oracle_spoke && self.tally.answers.are_all_empty() {
            probes::check_oracle_speaks(self.task, self.source, &self.session.plan.cancel())?;
            self.oracle_spoke = true;
        }
        Ok(())
    }
}
