//! Judges an interactive solution, with the jury's answer if there is an oracle to give one.
//!
//! That oracle may read the input like any other, or be an interactive solution itself, and the
//! interactor and the checker may have no use for an answer. Nothing says which, so it is learnt.

use std::time::Duration;

use anyhow::Result;

use super::executors::{Executors, Question, first};
use super::passes::Outcome;
use super::protocol::{Feedback, Reply};
use super::{Attempt, Ruling};
use crate::program::{Cancel, End, Execution, Limits};
use crate::task::{Actor, DECLINING, Fault, Jury, Manner, Pace};
use crate::vocabulary::Verdict;

/// An oracle that is run in the wrong manner may wait for ever, so a trial gets only this long.
const TRIAL: Duration = Duration::from_secs(1);
/// A judge that accepts a solution against this does not read the answer.
const NONSENSE: &[u8] = b"no such answer\n";

enum JuryAnswer {
    Printed(Vec<u8>),
    Played(Vec<u8>),
    Unneeded,
    Declined(Execution),
    /// With the ruling on a case that cannot do without it.
    Missing(Ruling),
}

/// One solution on one case.
struct Hearing<'a> {
    solution: &'a Actor,
    interactor: &'a Actor,
    question: Question<'a>,
    limits: &'a Limits,
    cancel: &'a Cancel,
}

impl Executors<'_> {
    pub(super) fn converse(
        &mut self,
        [solution, interactor]: [&Actor; 2],
        question: Question,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Attempt> {
        let hearing = Hearing { solution, interactor, question, limits, cancel };
        let Some(jury) = self.task.jury.as_ref().filter(|_| question.answer.is_none()) else {
            return self.hear(&hearing, question.answer);
        };
        let attempt = match self.jurys_answer(jury, &hearing)? {
            JuryAnswer::Printed(answer) => self.hear_with_printed(jury, &hearing, &answer),
            JuryAnswer::Played(answer) => self.hear(&hearing, Some(&answer)),
            JuryAnswer::Unneeded => self.hear(&hearing, None),
            JuryAnswer::Declined(execution) => {
                Ok(Attempt { execution, ruling: Ruling::Declined, dialogue: Vec::new() })
            }
            JuryAnswer::Missing(ruling) => self.hear_without(jury, &hearing, ruling),
        };
        if !self.needs_answers(jury) {
            self.jury_time = Duration::ZERO;
        }
        attempt
    }

    /// What a test of this input would have as its answer. `None` if the oracle gives none.
    pub(super) fn answer_of_jury(
        &mut self,
        [solution, interactor]: [&Actor; 2],
        question: Question,
        cancel: &Cancel,
    ) -> Result<Option<Vec<u8>>> {
        let Some(jury) = &self.task.jury else { return Ok(Some(Vec::new())) };
        let hearing = Hearing { solution, interactor, question, limits: &self.task.limits, cancel };
        Ok(match self.jurys_answer(jury, &hearing)? {
            JuryAnswer::Printed(answer) | JuryAnswer::Played(answer) => Some(answer),
            JuryAnswer::Unneeded => Some(Vec::new()),
            JuryAnswer::Declined(_) | JuryAnswer::Missing(_) => None,
        })
    }

    fn needs_answers(&self, jury: &Jury) -> bool {
        match jury.manner() {
            Manner::Reads | Manner::OnlyReads => true,
            Manner::Plays => self.task.checker.is_some(),
            Manner::Unneeded => self.task.declines.any(),
        }
    }

    fn hear(&mut self, hearing: &Hearing, answer: Option<&[u8]>) -> Result<Attempt> {
        let question = Question { answer, ..hearing.question };
        let outcome = self.play(hearing.solution, &question, hearing.limits, hearing.cancel)?;
        let has_result = outcome.result.as_ref().is_some_and(|it| !it.trim_ascii().is_empty());
        if has_result && self.task.checker.is_none() {
            self.task.remarks.add(format!(
                "{} writes a result that no checker reads, so a wrong one would pass: add a checker",
                hearing.interactor
            ));
        }
        self.conclude(outcome, &question, hearing.cancel)
    }

    /// An interactive oracle that is given the input may print nonsense, and end well. It is found
    /// out when a solution that fails against that is right against the oracle's own dialogue.
    fn hear_with_printed(
        &mut self,
        jury: &Jury,
        hearing: &Hearing,
        answer: &[u8],
    ) -> Result<Attempt> {
        let attempt = self.hear(hearing, Some(answer))?;
        let is_doubtful = is_rejection(&attempt.ruling) && jury.manner() != Manner::OnlyReads;
        if !is_doubtful || self.task.checker.is_none() {
            return Ok(attempt);
        }
        let played = self.oracles_dialogue(jury, hearing, TRIAL)?;
        if matches!(played.reply, Reply::Ruled(Ruling::Cancelled)) {
            return Ok(Attempt { ruling: Ruling::Cancelled, ..attempt });
        }
        if !has_played(&played) {
            jury.learn(Manner::OnlyReads);
        }
        let Some(result) = played.result.filter(|it| it != answer) else { return Ok(attempt) };
        let again = self.hear(hearing, Some(&result))?;
        if matches!(again.ruling, Ruling::Right) {
            jury.learn(Manner::Plays);
        }
        Ok(if is_rejection(&again.ruling) { attempt } else { again })
    }

    /// Only what cannot be due to the lack of an answer counts.
    fn hear_without(
        &mut self,
        jury: &Jury,
        hearing: &Hearing,
        otherwise: Ruling,
    ) -> Result<Attempt> {
        let Hearing { solution, question, limits, cancel, .. } = hearing;
        let outcome = self.play(solution, question, limits, cancel)?;
        let has_survived = outcome.result.is_some();
        let attempt = self.conclude(outcome, question, cancel)?;
        let ruling = match attempt.ruling {
            Ruling::Cancelled => Ruling::Cancelled,
            _ if has_survived && !question.is_checked => Ruling::Right,
            Ruling::Right => match self.hear(hearing, Some(NONSENSE))?.ruling {
                Ruling::Right => {
                    jury.learn(Manner::Unneeded);
                    Ruling::Right
                }
                Ruling::Cancelled => Ruling::Cancelled,
                _ => otherwise,
            },
            // An oracle that plays does so with no answer, so the interactor needs none.
            ruling if jury.manner() >= Manner::Plays && !has_survived => ruling,
            _ => otherwise,
        };
        Ok(Attempt { ruling, ..attempt })
    }

    fn jurys_answer(&mut self, jury: &Jury, hearing: &Hearing) -> Result<JuryAnswer> {
        let (task, manner) = (self.task, jury.manner());
        let is_patient = self.pace == Pace::Fresh && hearing.question.is_checked;
        let trial = TRIAL.min(task.oracle_timeout);
        let time = if is_patient { task.oracle_timeout } else { trial };
        match manner {
            _ if !self.needs_answers(jury) => return Ok(JuryAnswer::Unneeded),
            Manner::Plays => {
                let dialogue = self.oracles_dialogue(jury, hearing, time)?;
                return Ok(self.played(dialogue));
            }
            Manner::OnlyReads => return self.printed(jury, hearing, time),
            Manner::Reads | Manner::Unneeded => {}
        }
        let printed = self.printed(jury, hearing, trial)?;
        match &printed {
            JuryAnswer::Printed(it) if !it.trim_ascii().is_empty() => return Ok(printed),
            JuryAnswer::Declined(_) => return Ok(printed),
            _ => {}
        }
        let dialogue = self.oracles_dialogue(jury, hearing, trial)?;
        if has_played(&dialogue) {
            jury.learn(Manner::Plays);
            return Ok(self.played(dialogue));
        }
        match printed {
            JuryAnswer::Printed(_) => jury.learn(Manner::OnlyReads),
            JuryAnswer::Missing(Ruling::Unjudged) if time > trial => {
                return self.printed(jury, hearing, time);
            }
            _ => {}
        }
        Ok(printed)
    }

    fn printed(&mut self, jury: &Jury, hearing: &Hearing, time: Duration) -> Result<JuryAnswer> {
        let run =
            first(self.ask(&jury.oracle, &[hearing.question.input], time, hearing.cancel)?)?;
        self.jury_time = run.time;
        Ok(match run.end {
            End::Exited(0) => JuryAnswer::Printed(run.stdout),
            DECLINING => JuryAnswer::Declined(run),
            End::Cancelled => JuryAnswer::Missing(Ruling::Cancelled),
            end if end.is_by_itself() => {
                let mut fault = Fault::of(&jury.oracle, &run);
                fault.what += ", so there is no answer; if none is needed, pass --no-oracle";
                JuryAnswer::Missing(Ruling::Fault(Box::new(fault)))
            }
            _ => JuryAnswer::Missing(Ruling::Unjudged),
        })
    }

    fn played(&mut self, dialogue: Outcome) -> JuryAnswer {
        self.jury_time = dialogue.execution.time;
        match (dialogue.result, dialogue.reply) {
            _ if self.task.checker.is_none() => JuryAnswer::Unneeded,
            (Some(result), _) => JuryAnswer::Played(result),
            (None, Reply::Ruled(Ruling::Cancelled)) => JuryAnswer::Missing(Ruling::Cancelled),
            (None, _) => JuryAnswer::Missing(Ruling::Unjudged),
        }
    }

    fn oracles_dialogue(
        &mut self,
        jury: &Jury,
        hearing: &Hearing,
        time: Duration,
    ) -> Result<Outcome> {
        let (sides, limits) = ([&jury.oracle, hearing.interactor], self.task.helper_limits(time));
        self.talk(sides, &hearing.question, &Feedback::new(), &limits, hearing.cancel)
    }
}

fn is_rejection(ruling: &Ruling) -> bool {
    matches!(ruling, Ruling::Wrong(Verdict::WrongAnswer, _) | Ruling::Fault(_))
}

/// Whether the oracle kept up its side until it was judged. A brute force may ask too much.
fn has_played(Outcome { execution, reply, .. }: &Outcome) -> bool {
    let is_judged = reply.is_acceptance()
        || matches!(reply, Reply::Ruled(Ruling::Wrong(Verdict::WrongAnswer, _)));
    is_judged && !execution.stdout.trim_ascii().is_empty()
}
