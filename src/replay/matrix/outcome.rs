//! What a matrix makes of each turn.

use std::time::Duration;

use anyhow::Result;

use super::listing::{SMALL, Source};
use super::schedule::HASTE;
use super::turn::Judged;
use super::{Matrix, Turn};
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::log::SampleResult;
use crate::session::{Purpose, Session};
use crate::spec::Spec;
use crate::vocabulary::Verdict;

impl Matrix<'_> {
    pub(super) fn take_in(
        &mut self,
        session: &mut Session,
        turn: Turn,
        judged: Judged,
    ) -> Result<()> {
        let Turn { solution, test } = turn;
        let (time, verdict) = match &judged {
            Judged::Passed(time) => (*time, None),
            Judged::Failed(it) => (it.evidence.attempt.execution.time, Some(it.evidence.verdict)),
            Judged::Unjudged => return Ok(()),
            Judged::Known(verdict) => {
                session.count_tests(solution, 1);
                self.reorder(session, turn, *verdict);
                return Ok(());
            }
            Judged::Unfinished(time) => {
                self.agendas[solution].put_off(test);
                self.note_time(test, *time);
                return Ok(());
            }
            Judged::LeftOut(words) => {
                self.agendas.iter_mut().for_each(|agenda| agenda.pending.retain(|&at| at != test));
                words.iter().for_each(|words| match self.tests[test].source {
                    Source::Recorded(_) => session.weaken(None, words),
                    _ => session.warn(words.clone()),
                });
                return Ok(());
            }
        };
        session.count_tests(solution, 1);
        let summary = session.summary();
        if !std::mem::replace(&mut self.has_run[test], true) {
            summary.replayed += u64::from(self.tests[test].source.is_given());
            let top = self.task.spec.as_ref().map(Spec::top_size);
            let is_full =
                matches!(self.tests[test].source, Source::Shaped(it) if Some(it.size) == top);
            summary.limit_cases += u64::from(is_full);
        }
        if let (Source::Sample(sample), Some(_)) =
            (&self.tests[test].source, &self.task.samples_alone)
        {
            let (input_file, seconds) = (sample.input.display().to_string(), time.as_secs_f64());
            let solution = self.task.solutions[solution].name.clone();
            summary.samples.push(SampleResult { input_file, solution, verdict, seconds });
        }
        self.note_time(test, time);
        self.agendas[solution].note_time(&self.tests, test, time, self.task.limits.time);
        let Judged::Failed(confirmed) = judged else { return Ok(()) };
        self.reorder(session, turn, confirmed.evidence.verdict);
        self.record(session, *confirmed)
    }

    /// What is hard for one solution is the best guess for those that should be too slow.
    fn note_time(&mut self, test: usize, time: Duration) {
        if time >= (self.task.limits.time / HASTE).max(self.longest / 2) {
            self.longest = self.longest.max(time);
            self.agendas.iter_mut().for_each(|agenda| agenda.note_hard(test));
        }
    }

    fn reorder(&mut self, session: &Session, Turn { solution, test }: Turn, verdict: Verdict) {
        let (tests, expected) = (&self.tests, self.task.expected(solution));
        // A replay reports all that should not fail, whatever else has.
        let reports_all = session.purpose == Purpose::Replay && !expected.tolerates(verdict);
        if !reports_all && !session.goes_on_after(solution, verdict) {
            self.agendas[solution].close();
        }
        if verdict == Verdict::WrongAnswer && tests[test].bytes <= SMALL {
            self.agendas.iter_mut().for_each(|agenda| agenda.note_tricky(test));
        }
        if verdict == Verdict::Timeout {
            self.agendas[solution].pace = Duration::ZERO;
            // Each of these is likely to cost the whole limit, and to show nothing new.
            let is_as_large = |at: usize| tests[at].bytes > SMALL.max(tests[test].bytes / 2);
            match expected.may_pass() {
                true => self.agendas[solution].pending.retain(|&at| !is_as_large(at)),
                false => self.agendas[solution].put_last(is_as_large),
            }
        }
    }

    /// Shrinks the small inputs that have killed solutions. They have waited, since kills come first.
    pub(super) fn keep_small(&mut self, session: &mut Session) -> Result<()> {
        let task = self.task;
        let is_due = |it: &ConfirmedFailure| {
            it.evidence.case.input.len() as u64 <= SMALL
                && task.expected(it.solution).is_settled_by(it.evidence.verdict)
        };
        while let Some(at) =
            self.held.iter().position(is_due).filter(|_| !session.plan.is_interrupted())
        {
            failure::keep(session, &self.held.remove(at))?;
        }
        Ok(())
    }

    fn record(&mut self, session: &mut Session, mut confirmed: ConfirmedFailure) -> Result<()> {
        let (solution, verdict) = (confirmed.solution, confirmed.evidence.verdict);
        let is_large = confirmed.evidence.case.input.len() as u64 > SMALL;
        if session.purpose == Purpose::Replay || session.plan.shrink_time.is_none() {
            confirmed.shrinking = Shrinking::Never;
        }
        let is_tolerated = self.task.expected(solution).tolerates(verdict);
        let wants_more =
            !is_tolerated && (session.plan.keep_going || session.purpose == Purpose::Replay);
        let is_a_repeat = (is_large || is_tolerated) && session.purpose != Purpose::Replay;
        if let Some(known) = session.log().group(solution, verdict)
            && (is_a_repeat || !(wants_more || known.is_provisional()))
        {
            known.failures[0].hits += 1;
            Ok(())
        } else if (is_large || is_tolerated) && confirmed.shrinking != Shrinking::Never {
            let held = failure::hold(session, &confirmed);
            self.held.push(confirmed);
            held
        } else {
            failure::keep(session, &confirmed)
        }
    }
}
