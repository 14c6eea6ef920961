//! Decides whether a solution is right on a case. Nothing else runs a solution or an oracle.
//!
//! [`Judge::judge`] is the one entry: it runs one case in fresh processes, and only it gives
//! verdicts. A [`Screener`] and a [`ShrinkPredicate`] run batches on the fast paths, and what they
//! find is a suspicion until the judge has seen it.

mod confirm;
mod consensus;
mod exception;
mod executors;
mod finding;
mod jury;
mod passes;
mod predicate;
pub(crate) mod probes;
mod protocol;
mod repeat;
mod score;
mod screen;
#[cfg(test)]
mod tests;
mod validators;
mod validity;

use std::time::Duration;

use anyhow::Result;

pub(crate) use confirm::Suspect;
pub(crate) use executors::Started;
pub(crate) use finding::{Answer, Attempt, Evidence, Finding, Policy, Prior, Reference, Ruling};
pub(crate) use predicate::ShrinkPredicate;
pub(crate) use screen::{Anomaly, Answers, Next, Rules, Screener, Screening, Slot};

use crate::cases::Case;
use crate::program::{Cancel, End, Execution};
use crate::task::{Actor, DECLINING, Fault, Pace, Task};
use crate::text::tokens;
use crate::vocabulary::{Role, Verdict};
use executors::{Executors, Question, Validity, first};

/// An oracle that is slower than this is not asked the same thing twice.
const QUICK_ORACLE: Duration = Duration::from_millis(250);

/// Its errors blame the oracle, the checker or the validator.
pub(crate) struct Judge<'t> {
    task: &'t Task,
    executors: Executors<'t>,
    cancel: Cancel,
    memo: Memo,
}

/// What the latest input has cost already, so that a second solution does not pay it again.
#[derive(Default)]
struct Memo {
    input: Vec<u8>,
    refusal: Option<Option<Fault>>,
    /// With who was asked, and the time that they had.
    answer: Option<(Answer, Actor, Duration)>,
}

impl<'t> Judge<'t> {
    pub fn new(task: &'t Task, cancel: Cancel) -> Self {
        Self { task, executors: Executors::new(task, Pace::Fresh), cancel, memo: Memo::default() }
    }

    /// Where the oracle gives no answer the case's stored one counts, and with neither the solution
    /// can fail only by a crash or a limit.
    pub fn judge(
        &mut self,
        case: &Case,
        solution: &Actor,
        policy: &Policy,
        prior: Prior,
    ) -> Result<Finding> {
        if policy.validates_first && self.refusal(case)?.is_some() {
            return Ok(Finding::Refused);
        }
        let answer = self.answer(case, policy)?;
        match answer {
            Answer::Cancelled => return Ok(Finding::Cancelled),
            Answer::Declined if !case.history().is_vouched_for() => return Ok(Finding::Declined),
            _ => {}
        }
        let question =
            policy.question(&case.input, answer.bytes().or(case.history().answer.as_deref()));
        let Some((attempt, other)) = self.repeat(solution, question, policy, prior)? else {
            return Ok(Finding::Cancelled);
        };
        let verdict = match attempt.ruling {
            Ruling::Right if matches!(answer, Answer::OracleTooSlow) && !question.is_checked => {
                return Ok(Finding::Unanswered);
            }
            Ruling::Right => return Ok(Finding::Passed(Box::new(attempt))),
            Ruling::Unjudged => {
                let Some(plain) = &solution.plain else { return Ok(Finding::Unjudged) };
                return self.judge(case, plain, policy, Prior::Nothing);
            }
            Ruling::Declined => return Ok(Finding::Declined),
            Ruling::Cancelled => return Ok(Finding::Cancelled),
            _ if self.refusal(case)?.is_some() => return Ok(Finding::Refused),
            Ruling::Fault(fault) => return Err(fault.on(&case.origin, &case.input)),
            Ruling::Wrong(verdict, _) => verdict,
        };
        if let (Verdict::WrongAnswer, Some((given, oracle))) =
            (verdict, answer.given().zip(policy.oracle()))
        {
            self.vouch_for(oracle, given, case)?;
        }
        let evidence = Evidence {
            verdict: if other.is_some() { Verdict::Flaky } else { verdict },
            case: case.clone(),
            solution: solution.clone(),
            policy: policy.clone(),
            answer: question.answer.map(<[u8]>::to_vec),
            oracle_time: answer.given().map(|given| given.time),
            attempt,
            other,
        };
        if self.fails_every_accepted(&evidence) {
            return Ok(Finding::Unjudged);
        }
        Ok(self.if_valid(evidence, !case.history().is_beyond_oracle))
    }

    /// Why the validator refuses a case, if it does. A cancelled validator refuses nothing.
    pub fn refusal(&mut self, case: &Case) -> Result<Option<Fault>> {
        if let Some(known) = &self.memo(case).refusal {
            return Ok(known.clone());
        }
        let refusal = match self.executors.validate(&[&case.input], &self.cancel)?.pop() {
            Some(Validity::Refused(refusal)) => Some(refusal),
            Some(Validity::Unknown(fault)) => return Err(fault.on(&case.origin, &case.input)),
            Some(Validity::Valid) | None => None,
        };
        Ok(self.memo.refusal.insert(refusal).clone())
    }

    pub fn answer(&mut self, case: &Case, policy: &Policy) -> Result<Answer> {
        let Some(oracle) = policy.oracle() else { return Ok(Answer::Absent) };
        if case.history().is_beyond_oracle && oracle.role == Role::Oracle {
            return Ok(Answer::OracleTooSlow);
        }
        if let Some((answer, who, time)) = &self.memo(case).answer
            && who.is(oracle)
            && (answer.given().is_some() || *time >= policy.oracle_time)
        {
            return Ok(answer.clone());
        }
        let answer = self.ask(oracle, case, policy.oracle_time)?;
        self.memo.answer = Some((answer.clone(), oracle.clone(), policy.oracle_time));
        Ok(answer)
    }

    /// The answer to keep beside a case: the jury's in an interactive task, and otherwise that of
    /// the policy's oracle.
    pub fn answer_to_keep(&mut self, case: &Case, policy: &Policy) -> Result<Option<Vec<u8>>> {
        match self.task.solutions.first().zip(self.task.interactor.as_ref()) {
            Some(sides) => {
                let question = Policy::of(self.task).question(&case.input, None);
                self.executors.answer_of_jury(sides.into(), question, &self.cancel)
            }
            None => Ok(self.answer(case, policy)?.bytes().map(<[u8]>::to_vec)),
        }
    }

    /// Lets a solution's own execution serve when it is the reference for another.
    pub fn take_as_answer(&mut self, case: &Case, solution: &Actor, execution: Execution) {
        let time = execution.time;
        self.memo(case).answer = Some((Answer::Given(execution), solution.clone(), time));
    }

    /// For a case that another judge has put to the validators.
    pub fn take_as_valid(&mut self, case: &Case) {
        self.memo(case).refusal = Some(None);
    }

    /// Why the oracle's answer and the case's stored one cannot both be right, if they cannot.
    pub fn dispute(&mut self, case: &Case, policy: &Policy) -> Result<Option<String>> {
        let answer = self.answer(case, policy)?;
        let Some((given, stored)) = answer.bytes().zip(case.history().answer.as_deref()) else {
            return Ok(None);
        };
        // An oracle that prints only verdicts can judge the stored answer, but is no match for it.
        let is_terse =
            self.task.checker.is_some() && tokens(given).count() < tokens(stored).count();
        if is_terse && matches!(self.objection(case, given, Some(stored)), Ok(None)) {
            return Ok(None);
        }
        let difference = self.task.comparison.difference(stored, given);
        Ok(self.objection(case, stored, Some(given))?.map(|words| {
            words.or(difference.map(|it| it.describe(stored, given))).unwrap_or_default()
        }))
    }

    /// One execution that is not judged, for its time or its last words.
    pub fn observe(&mut self, case: &Case, solution: &Actor, policy: &Policy) -> Result<Attempt> {
        let question = Question { is_checked: false, ..policy.question(&case.input, None) };
        self.attempt(solution, question, &policy.limits)
    }

    /// One execution that is ruled on, with no second to confirm it. That is no verdict.
    pub fn try_once(
        &mut self,
        case: &Case,
        solution: &Actor,
        policy: &Policy,
        answer: Option<&[u8]>,
    ) -> Result<Attempt> {
        self.attempt(solution, policy.question(&case.input, answer), &policy.limits)
    }

    fn memo(&mut self, case: &Case) -> &mut Memo {
        if self.memo.input != case.input {
            self.memo = Memo { input: case.input.clone(), ..Memo::default() };
        }
        &mut self.memo
    }

    fn ask(&mut self, oracle: &Actor, case: &Case, time: Duration) -> Result<Answer> {
        let execution = first(self.executors.ask(oracle, &[&case.input], time, &self.cancel)?)?;
        match execution.end {
            End::Exited(0) => Ok(Answer::Given(execution)),
            DECLINING if oracle.role == Role::Oracle => Ok(Answer::Declined),
            End::Cancelled => Ok(Answer::Cancelled),
            end if end.is_by_itself() => {
                Err(Fault::of(oracle, &execution).on(&case.origin, &case.input))
            }
            _ => Ok(Answer::OracleTooSlow),
        }
    }

    /// `Some` if an output that no solution printed is wrong, with the checker's words. With no
    /// output, it is the answer that is checked.
    fn objection(
        &mut self,
        case: &Case,
        answer: &[u8],
        output: Option<&[u8]>,
    ) -> Result<Option<Option<String>>> {
        let (is_of_the_answer, output) = (output.is_none(), output.unwrap_or(answer));
        let question = Question {
            input: &case.input,
            answer: Some(answer),
            is_checked: true,
            is_of_the_answer,
        };
        match first(self.executors.check(&[(question, output)], &self.cancel)?)? {
            Ruling::Fault(fault) => Err(fault.on(&case.origin, &case.input)),
            Ruling::Wrong(_, words) => Ok(Some(words)),
            _ => Ok(None),
        }
    }

    /// Before a solution is called wrong: the oracle must agree with itself, and the checker with it.
    fn vouch_for(&mut self, oracle: &Actor, given: &Execution, case: &Case) -> Result<()> {
        let task = self.task;
        let fault = if task.checker.is_some() {
            self.objection(case, &given.stdout, None)?.map(|words| Fault {
                what: format!("the checker rejects the answer of {oracle}: one of them is wrong"),
                stderr: words.unwrap_or_default().into(),
            })
        } else if given.time < QUICK_ORACLE {
            let again = self.ask(oracle, case, task.oracle_timeout)?;
            let differs =
                again.bytes().is_some_and(|it| !task.comparison.matches(&given.stdout, it));
            differs.then(|| two_answers(oracle))
        } else {
            None
        };
        fault.map_or(Ok(()), |fault| Err(fault.on(&case.origin, &case.input)))
    }
}

fn two_answers(oracle: &Actor) -> Fault {
    Fault::new(format!("{oracle} gives two different answers to one input"))
}
