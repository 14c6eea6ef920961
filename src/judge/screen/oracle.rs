//! The oracle's stage of a batch.

use anyhow::Result;

use super::{Anomaly, Next, Round, Screener};
use crate::cases::{AnswerKind, Fate};
use crate::judge::executors::first;
use crate::program::{End, Execution};
use crate::task::{Actor, DECLINING, Fault};

impl Screener<'_> {
    /// The answers to the first of the `live` slots; none if there is no oracle.
    pub(super) fn ask_oracle(
        &mut self,
        round: &mut Round,
        live: &[usize],
    ) -> Result<Vec<Execution>> {
        let Some(oracle) = self.task.oracle.as_ref().filter(|_| !live.is_empty()) else {
            return Ok(Vec::new());
        };
        let inputs: Vec<_> = live.iter().map(|&at| &*round.cases[at].input).collect();
        let mut answers = self.fast.ask(oracle, &inputs, round.rules.oracle_limit, &self.cancel)?;
        if let Some(&unasked) = live.get(answers.len()) {
            round.found.cut(unasked, Next::GoOn);
        }
        for (answer, &at) in answers.iter_mut().zip(live) {
            round.results[at].nanos += answer.time.as_nanos() as u64;
            if !is_an_answer(answer) || answer.time > round.rules.slow_oracle {
                self.doubt_answer(round, at, oracle, answer)?;
            }
            if answer.end == DECLINING && round.results[at].fate != Fate::Refused {
                round.results[at].fate = Fate::Declined;
            }
            let found = &mut round.found;
            if at >= found.reach {
                break;
            }
            if answer.end == End::Exited(0) {
                found.answers.note(answer, self.task.comparison);
                // No other source learns from answers.
                if self.traits.is_sampled {
                    round.results[at].answer = AnswerKind::of(&answer.stdout);
                }
            }
        }
        Ok(answers)
    }

    /// Looks again at a case on which the oracle was slow or failed.
    fn doubt_answer(
        &mut self,
        round: &mut Round,
        at: usize,
        oracle: &Actor,
        answer: &mut Execution,
    ) -> Result<()> {
        if answer.end != End::Cancelled && !self.is_valid(round, at)? {
            return Ok(());
        }
        let (input, limit) = (&*round.cases[at].input, round.rules.oracle_limit);
        let has_crashed = |it: &Execution| it.end.is_by_itself() && !is_an_answer(it);
        let is_settled = matches!(answer.end, End::Declined | End::Cancelled)
            || (answer.end == End::Timeout
                && (limit >= self.task.oracle_timeout || round.rules.has_turned_slow));
        match self.fast.fast_mode(oracle) {
            _ if is_settled => {}
            Some(mode) if !is_an_answer(answer) => {
                let again = first(self.fresh.ask(oracle, &[input], limit, &self.cancel)?)?;
                if has_crashed(answer) && is_an_answer(&again) {
                    oracle.demote(mode, "it failed there, and not in a fresh process");
                }
                *answer = again;
            }
            _ if has_crashed(answer) => {}
            _ => *answer = first(self.fast.ask(oracle, &[input], limit, &self.cancel)?)?,
        }
        match answer.end {
            End::Cancelled => round.found.cut(at, Next::Stop),
            End::Exited(0) | DECLINING if answer.time <= round.rules.slow_oracle => {}
            // As one of the solutions, it gets a verdict for that.
            _ if has_crashed(answer) && self.task.main_solution().is_some() => {
                round.results[at].fate = Fate::TooCostly;
                let case = Box::new(round.cases[at].clone());
                round.found.anomalies.push((at, Anomaly::OracleCrash(case)));
            }
            _ if has_crashed(answer) => round.blame(at, Fault::of(oracle, answer)),
            end => {
                round.results[at].is_slow = true;
                if end != End::Exited(0) {
                    round.results[at].fate = Fate::TooCostly;
                }
                if end == End::Timeout {
                    let case = Box::new(round.cases[at].clone());
                    round.found.anomalies.push((at, Anomaly::OracleTimeout(case)));
                }
                round.found.cut(at + 1, Next::Wait);
            }
        }
        Ok(())
    }
}

/// To decline is one too.
fn is_an_answer(execution: &Execution) -> bool {
    matches!(execution.end, End::Exited(0) | DECLINING)
}
