//! Makes a test ready for all solutions: reads or makes it, validates it, and has it answered.

use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::listing::{SMALL, Source};
use crate::cases::{self, Case, Drawn, Shaped};
use crate::judge::{Answer, Judge, Policy, Reference};
use crate::program::{Cancel, Execution};
use crate::replay::samples;
use crate::replay::stored::TIME_FOR_A_KNOWN_ANSWER;
use crate::store::{StoredCases, sample_case};
use crate::task::{Actor, Fault, Pace, Sample, Task};

/// A test, with the answer of the program that it is compared with. With none, its stored one counts.
pub(super) struct Ready {
    pub case: Case,
    pub reference: Option<(Actor, Execution)>,
    pub is_validated: AtomicBool,
}

pub(super) enum Prepared {
    Ready(Box<Ready>),
    /// With the words for it, if the user should hear of it.
    LeftOut(Option<String>),
}

pub(super) struct Examiner<'t> {
    pub task: &'t Task,
    pub source: Source<'t>,
    /// The accepted solution whose answers count where an input is beyond the oracle.
    pub referee: Option<&'t Actor>,
    pub cancel: Cancel,
}

impl Ready {
    pub fn answer(&self) -> Option<&[u8]> {
        let given = self.reference.as_ref().map(|(_, answer)| &*answer.stdout);
        given.or(self.case.history().answer.as_deref())
    }

    pub fn bytes(&self) -> usize {
        let given = self.reference.as_ref().map(|(_, answer)| &answer.stdout);
        let answers = given.into_iter().chain(&self.case.history().answer);
        self.case.input.len() + answers.map(Vec::len).sum::<usize>()
    }
}

impl Examiner<'_> {
    pub fn prepare(&self) -> Result<Prepared> {
        let mut judge = Judge::new(self.task, self.cancel.clone());
        let prepared = self.load(&mut judge).and_then(|drawn| match drawn {
            Drawn::Case(case) => self.make_ready(&mut judge, case),
            Drawn::Gap(why) => Ok(Prepared::LeftOut(why.map(|why| self.skipping(&why)))),
            _ => Ok(Prepared::LeftOut(None)),
        });
        prepared.or_else(|error| self.excuse(error).map(Prepared::LeftOut))
    }

    fn load(&self, judge: &mut Judge) -> Result<Drawn> {
        let task = self.task;
        let case = match &self.source {
            Source::Sample(sample) => self.read(sample, judge)?,
            Source::Corpus(path, _) => {
                let stored = StoredCases { task, paths: vec![path.clone()] };
                let drawn = cases::each(&stored, Pace::Fresh, &self.cancel).next();
                return drawn.unwrap_or(Ok(Drawn::End));
            }
            Source::Recorded(nth) => match cases::recorded(task, *nth, &self.cancel) {
                Ok(case) => case.filter(|it| !cases::is_excluded(task, &it.input)),
                Err(error) => return Ok(Drawn::Gap(Some(format!("{error:#}")))),
            },
            Source::Shaped(recipe) => {
                let case = task.spec.as_ref().and_then(|spec| Shaped::new(spec).make(*recipe));
                case.map(|case| Case::clone(&case))
            }
            Source::Searched(case) => Some(Case::clone(case)),
        };
        Ok(case.map_or(Drawn::End, Drawn::Case))
    }

    fn read(&self, sample: &Sample, judge: &mut Judge) -> Result<Option<Case>> {
        let task = self.task;
        if !sample.is_test {
            // Where the oracle has a row among the solutions, a wrong answer is its verdict.
            let policy = match task.main_solution() {
                Some(_) => Policy { reference: Reference::Nothing, ..Policy::of(task) },
                None => self.oracles_policy(true),
            };
            return samples::check(task, sample, judge, &policy);
        }
        Ok(Some(sample_case(sample)?).filter(|it| !cases::is_excluded(task, &it.input)))
    }

    fn make_ready(&self, judge: &mut Judge, mut case: Case) -> Result<Prepared> {
        let task = self.task;
        // A validator can cost more than all solutions, so a large test of the task's own is put to
        // it only when something fails there.
        let is_validated = case.input.len() as u64 <= SMALL
            || !matches!(self.source, Source::Sample(_) | Source::Recorded(_));
        if is_validated && let Some(refusal) = judge.refusal(&case)? {
            return self.refuse(refusal, &case).map(Prepared::LeftOut);
        }
        if let (Some(_), Some(history)) = (task.main_solution(), &mut case.history) {
            history.is_beyond_oracle = false;
        }
        let (is_beyond, is_answered) =
            (case.history().is_beyond_oracle, case.history().answer.is_some());
        let policy = match &self.source {
            Source::Sample(_) if is_answered => None,
            _ if is_beyond => self.referee.filter(|_| !is_answered).map(|referee| Policy {
                reference: Reference::Program(referee.clone()),
                oracle_time: task.limits.time,
                ..Policy::of(task)
            }),
            _ => Some(self.oracles_policy(is_answered)),
        };
        let reference =
            match policy.as_ref().map(|policy| (policy.oracle(), judge.answer(&case, policy))) {
                Some((Some(actor), Ok(Answer::Given(answer)))) => Some((actor.clone(), answer)),
                Some((_, Ok(Answer::Declined))) if !case.history().is_vouched_for() => {
                    let why = self.skipping("the oracle declines it");
                    return Ok(Prepared::LeftOut(Some(why).filter(|_| self.source.is_given())));
                }
                // The crash of a solution is for its own turn to find.
                Some((_, Err(fault))) if !is_beyond && task.main_solution().is_none() => {
                    return Err(fault);
                }
                _ => None,
            };
        Ok(Prepared::Ready(Box::new(Ready { case, reference, is_validated: is_validated.into() })))
    }

    /// A brute force is not waited for where the answer is known.
    pub fn oracles_policy(&self, is_answered: bool) -> Policy {
        let (task, policy) = (self.task, Policy::of(self.task));
        let oracle_time = match task.main_solution() {
            Some(_) => policy.oracle_time.max(task.limits.time),
            None if is_answered => policy.oracle_time.min(TIME_FOR_A_KNOWN_ANSWER),
            None => policy.oracle_time,
        };
        Policy { oracle_time, ..policy }
    }

    pub fn is_shaped(&self) -> bool {
        matches!(self.source, Source::Shaped(_))
    }

    pub fn refuse(&self, refusal: Fault, case: &Case) -> Result<Option<String>> {
        match &self.source {
            Source::Shaped(_) | Source::Searched(_) => Ok(None),
            Source::Corpus(..) => Ok(Some(self.skipping(&refusal.what))),
            Source::Sample(_) | Source::Recorded(_) => {
                Err(refusal.after("a test must be valid, but").on(&case.origin, &case.input))
            }
        }
    }

    /// A helper may not have been written for full size, and a presumed sample may be another task's.
    pub fn excuse(&self, fault: anyhow::Error) -> Result<Option<String>> {
        match &self.source {
            Source::Shaped(_) | Source::Sample(Sample { is_presumed: true, .. }) => {
                Ok(Some(self.skipping(fault.to_string().lines().next().unwrap_or_default())))
            }
            _ => Err(fault),
        }
    }

    fn skipping(&self, why: &str) -> String {
        let name = match &self.source {
            Source::Sample(sample) => sample.input.display().to_string(),
            Source::Corpus(path, _) => path.display().to_string(),
            Source::Recorded(nth) => {
                format!("a test of {}", self.task.recorded[*nth].generator.name)
            }
            Source::Shaped(_) => "a large case".into(),
            Source::Searched(case) => case.origin.to_string(),
        };
        format!("{name} is skipped, as {why}")
    }
}
