//! Takes a program through a case: one pass, and as many more as a Kattis judge asks for.

use anyhow::{Context, Result};

use super::executors::{Executors, Question, first, ruling_on_end};
use super::protocol::{Feedback, Reply, result_file};
use super::{Attempt, Ruling};
use crate::program::{Call, Cancel, End, Execution, Limits, Speaker, interact};
use crate::task::{Actor, Fault, Pace, Protocol, ending};
use crate::text::Excerpt;
use crate::vocabulary::Verdict;

/// Far more than any task has, so a judge that asks for more would never stop.
const MOST_PASSES: usize = 100;

/// An attempt whose reply has yet to be settled.
pub(super) struct Outcome {
    pub execution: Execution,
    pub reply: Reply,
    pub dialogue: Vec<(Speaker, Vec<u8>)>,
    /// What a testlib interactor wrote for the checker, if it accepted.
    pub result: Option<Vec<u8>>,
}

impl Outcome {
    pub fn new(execution: Execution, reply: Reply) -> Self {
        Self { execution, reply, dialogue: Vec::new(), result: None }
    }
}

impl Executors<'_> {
    /// All the passes of a case.
    pub(super) fn play(
        &mut self,
        player: &Actor,
        question: &Question,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let start = self.pass(player, question, &Feedback::new(), limits, cancel)?;
        self.later_passes(player, question, start, limits, cancel)
    }

    /// The execution that it gives is the one that failed, or else the slowest.
    pub(super) fn later_passes(
        &mut self,
        player: &Actor,
        question: &Question,
        mut outcome: Outcome,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        for number in 2..=MOST_PASSES {
            let Reply::NextPass(input, feedback) = &outcome.reply else { break };
            let mut next =
                self.pass(player, &Question { input, ..*question }, feedback, limits, cancel)?;
            let place = || {
                format!("in pass {number}, on the input `{}`,", Excerpt::new(input, 4, None).text)
            };
            match &mut next.reply {
                Reply::Ruled(Ruling::Wrong(_, words)) => {
                    let what =
                        words.take().unwrap_or_else(|| format!("it {}", ending(&next.execution)));
                    *words = Some(format!("{} {what}", place()));
                }
                Reply::Ruled(Ruling::Fault(fault)) => {
                    fault.what = format!("{} {}", place(), fault.what)
                }
                _ => {
                    // The first output is the one that can serve as an answer.
                    let stdout = std::mem::take(&mut outcome.execution.stdout);
                    if outcome.execution.time > next.execution.time {
                        next.execution = outcome.execution;
                    }
                    next.execution.stdout = stdout;
                }
            }
            outcome = next;
        }
        if let (Reply::NextPass(..), Some(judge)) =
            (&outcome.reply, self.task.interactor.as_ref().or(self.task.checker.as_ref()))
        {
            let fault =
                Fault::new(format!("{judge} still writes nextpass.in after {MOST_PASSES} passes"));
            outcome.reply = Reply::Ruled(Ruling::Fault(Box::new(fault)));
        }
        Ok(outcome)
    }

    pub(super) fn conclude(
        &mut self,
        Outcome { execution, reply, dialogue, .. }: Outcome,
        question: &Question,
        cancel: &Cancel,
    ) -> Result<Attempt> {
        Ok(Attempt { execution, ruling: self.settle(reply, question, cancel)?, dialogue })
    }

    fn pass(
        &mut self,
        player: &Actor,
        question: &Question,
        feedback: &Feedback,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        if let Some(interactor) = &self.task.interactor {
            let mut outcome =
                self.talk([player, interactor], question, feedback, limits, cancel)?;
            if let Some(result) = outcome.result.as_ref().filter(|_| self.task.checker.is_some()) {
                let checked = first(self.consult(&[(*question, result)], feedback, cancel)?)?;
                // The interactor's score stands, unless the checker has more to say.
                if !matches!(checked, Reply::Ruled(Ruling::Right)) {
                    outcome.reply = checked;
                }
            }
            return Ok(outcome);
        }
        let call = Call { stdin: question.input, ..Call::default() };
        let execution = first(self.of(player).run(&[call], limits, cancel)?)?;
        let reply = match ruling_on_end(player, execution.end) {
            Ruling::Right => {
                first(self.consult(&[(*question, &execution.stdout)], feedback, cancel)?)?
            }
            own => Reply::Ruled(own),
        };
        Ok(Outcome::new(execution, reply))
    }

    /// One dialogue, and what the interactor makes of it.
    pub(super) fn talk(
        &mut self,
        [player, interactor]: [&Actor; 2],
        question: &Question,
        feedback: &Feedback,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let protocol = self.task.protocol;
        let programs = player.program().zip(interactor.program());
        let (ours, theirs) =
            programs.context("an interactor needs a solution that is a program")?;
        let files = protocol.files(question, &[], feedback);
        let call = protocol.interactor_call(&files, question.answer.is_some());
        let talk = match self.pace {
            Pace::Fast => self.conversation_of(player).run(ours, theirs, &call, limits, cancel)?,
            Pace::Fresh => interact(ours, theirs, &call, limits, cancel)?,
        };
        let own = ruling_on_end(player, talk.solution.end);
        let judged = protocol.reply(interactor, &talk.interactor);
        let left_it_waiting = protocol == Protocol::Testlib
            && talk.interactor.end == End::Exited(1)
            && !talk.interactor_ended_first;
        let reply = match (own, judged) {
            (Ruling::Cancelled, _) | (_, Reply::Ruled(Ruling::Cancelled)) => {
                Reply::Ruled(Ruling::Cancelled)
            }
            // Whatever the solution did after that is only a consequence.
            (_, judged @ Reply::Ruled(Ruling::Wrong(..) | Ruling::Fault(_)))
                if talk.interactor_ended_first =>
            {
                judged
            }
            (Ruling::Right, Reply::Ruled(Ruling::Fault(_))) if left_it_waiting => {
                let words = format!("it ended while {interactor} expected more");
                Reply::Ruled(Ruling::Wrong(Verdict::WrongAnswer, Some(words)))
            }
            (Ruling::Right, judged) => judged,
            (own, _) => Reply::Ruled(own),
        };
        let result = (protocol == Protocol::Testlib && reply.is_acceptance())
            .then(|| result_file(&talk.interactor).to_vec());
        Ok(Outcome { execution: talk.solution, reply, dialogue: talk.dialogue, result })
    }
}

impl Reply {
    /// Whether it is right or, so far, may be.
    pub fn is_acceptance(&self) -> bool {
        matches!(self, Self::Ruled(Ruling::Right) | Self::Scored(_) | Self::NextPass(..))
    }
}
