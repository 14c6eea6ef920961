//! Holds a score against full marks, which `--full-score` gives, or else the oracle earns.

use std::time::Duration;

use anyhow::Result;

use super::Ruling;
use super::executors::{Executors, Question, first};
use super::passes::Outcome;
use super::protocol::{Feedback, Reply};
use crate::program::{Cancel, End, Execution};
use crate::task::{Actor, Fault, Objective};
use crate::vocabulary::{Role, Verdict};

/// Scores that are this close, absolutely or relatively, are one.
const TOLERANCE: f64 = 1e-9;

pub(super) struct Score {
    pub judge: Actor,
    pub points: f64,
    /// The judge itself calls it less than right.
    pub is_partial: bool,
    pub words: Option<String>,
}

impl Score {
    fn tell(&self, comment: &str) -> String {
        let words = self.words.as_ref().map(|it| format!(". It says: {it}")).unwrap_or_default();
        format!("{} gives it a score of {}, {comment}{words}", self.judge, self.points)
    }

    fn wrong(&self, comment: &str) -> Ruling {
        Ruling::Wrong(Verdict::WrongAnswer, Some(self.tell(comment)))
    }

    fn fault(&self, comment: &str) -> Ruling {
        let what = format!("{} gives a score of {}, {comment}", self.judge, self.points);
        let stderr = self.words.clone().unwrap_or_default().into();
        Ruling::Fault(Box::new(Fault { what, stderr }))
    }

    /// `source` says how `full` is known.
    fn against(&self, full: f64, source: &str, objective: Option<Objective>) -> Ruling {
        // Where the best there is earns nothing, a score can only be a penalty.
        let usual = if full == 0.0 { Objective::Min } else { Objective::Max };
        let (is_short, other) = match objective.unwrap_or(usual) {
            Objective::Max => (self.points < full, "if less is better, pass --objective min"),
            Objective::Min => (self.points > full, "if more is better, pass --objective max"),
        };
        if (self.points - full).abs() <= TOLERANCE * full.abs().max(1.0) {
            Ruling::Right
        } else if is_short {
            self.wrong(&format!("where full marks are {full}, {source}"))
        } else {
            self.fault(&format!(
                "which beats the full marks of {full}, {source}: correct that, or, {other}"
            ))
        }
    }
}

impl Executors<'_> {
    /// The ruling that a reply comes to. One that asks for another pass has no objection so far.
    pub(super) fn settle(
        &mut self,
        reply: Reply,
        question: &Question,
        cancel: &Cancel,
    ) -> Result<Ruling> {
        let score = match reply {
            Reply::Ruled(ruling) => return Ok(ruling),
            Reply::NextPass(..) => return Ok(Ruling::Right),
            Reply::Scored(score) => score,
        };
        let scoring = self.task.scoring;
        if let Some(full) = scoring.full {
            return Ok(score.against(full, "by --full-score", scoring.objective));
        }
        if score.is_partial {
            return Ok(
                score.wrong("and a partial result is full marks only if --full-score says so")
            );
        }
        Ok(match self.oracles_reply(&score.judge, question, cancel)? {
            Some(Reply::Scored(best)) if !best.is_partial => {
                let doubt = format!(
                    "{} gives the oracle a score of 0 on every case: if that is full marks, pass \
                     --objective min",
                    score.judge
                );
                let is_penalty = scoring.objective == Some(Objective::Min);
                self.task.remarks.weigh(doubt, best.points == 0.0 && !is_penalty);
                score.against(best.points, "the oracle's score", scoring.objective)
            }
            Some(Reply::Ruled(Ruling::Right)) => {
                score.wrong("where the oracle is accepted outright, which is full marks")
            }
            Some(Reply::Ruled(Ruling::Cancelled)) => Ruling::Cancelled,
            Some(Reply::Ruled(fault @ Ruling::Fault(_))) if self.task.interactor.is_none() => fault,
            Some(_) => score.fault(
                "and does not accept the oracle, so full marks are not known: mend one of them, \
                 or pass --full-score",
            ),
            None => score.fault("and with no oracle full marks are not known: pass --full-score"),
        })
    }

    /// What the judge that gave a score makes of the oracle.
    fn oracles_reply(
        &mut self,
        judge: &Actor,
        question: &Question,
        cancel: &Cancel,
    ) -> Result<Option<Reply>> {
        let task = self.task;
        let limits = task.helper_limits(task.oracle_timeout);
        if judge.role == Role::Interactor {
            let Some(jury) = &task.jury else { return Ok(None) };
            return Ok(Some(self.play(&jury.oracle, question, &limits, cancel)?.reply));
        }
        let Some(answer) = question.answer else { return Ok(None) };
        let reply = first(self.consult(&[(*question, answer)], &Feedback::new(), cancel)?)?;
        Ok(match (&reply, &task.oracle) {
            (Reply::NextPass(..), None) => None,
            (Reply::NextPass(..), Some(oracle)) => {
                let printed = Execution::of_function(End::Exited(0), answer, Duration::ZERO);
                let start = Outcome::new(printed, reply);
                Some(self.later_passes(oracle, question, start, &limits, cancel)?.reply)
            }
            _ => Some(reply),
        })
    }
}
