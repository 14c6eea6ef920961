//! The samples that came with a task.

use anyhow::{Result, bail};

use super::check_corpus;
use super::stored::{TIME_FOR_A_KNOWN_ANSWER, run_case};
use crate::cases::{Case, Fit, as_the_spec_writes, fit};
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::judge::{Answer, Finding, Judge, Policy, Prior};
use crate::log::{Ending, SampleResult};
use crate::session::{Event, Session};
use crate::store::sample_case;
use crate::task::{Fault, Sample, Task};

/// With each sample that is beyond it the oracle's time is halved, down to one part in this many.
const LEAST_SHARE: u32 = 8;

/// Checks the spec, the validator and the oracle against the samples, and then the solutions.
pub(crate) fn check_samples(session: &mut Session) -> Result<()> {
    let (policy, mut samples) = sound_samples(session)?;
    samples.iter_mut().try_for_each(|(case, judge)| run_case(session, judge, case, &policy))
}

/// A whole run with no search: every sample gets its verdict, whatever has failed before it.
pub(crate) fn samples_alone(session: &mut Session, reason: &str) -> Result<Option<Ending>> {
    let (policy, mut samples) = sound_samples(session)?;
    if samples.is_empty() {
        bail!("none of the samples of {} can be run", session.task().name);
    }
    session.summary().samples.clear();
    for (case, judge) in &mut samples {
        for (solution, actor) in session.task().solutions.iter().enumerate() {
            let finding = judge.judge(case, actor, &policy, Prior::Nothing)?;
            if session.plan.is_interrupted() {
                return Ok(None);
            }
            show(session, solution, case, finding)?;
        }
        session.summary().replayed += 1;
    }
    check_corpus(session)?;
    let reason = format!("only the samples ran: {reason}");
    if session.open_solutions().contains(&true) {
        session.weaken(None, &reason);
    } else {
        session.warn(reason);
    }
    Ok(Some(Ending::Samples).filter(|_| !session.plan.is_interrupted()))
}

fn show(session: &mut Session, solution: usize, case: &Case, finding: Finding) -> Result<()> {
    let (file, name) = (case.origin.to_string(), &session.task().solutions[solution].name);
    let (attempt, verdict) = match &finding {
        Finding::Passed(attempt) => (&**attempt, None),
        Finding::Failed(evidence) => (&evidence.attempt, Some(evidence.verdict)),
        _ => bail!("{name} could not be judged on {file}"),
    };
    let seconds = attempt.execution.time.as_secs_f64();
    let result =
        SampleResult { input_file: file.clone(), solution: name.clone(), verdict, seconds };
    session.tell(Event::Sampled(&result));
    session.summary().samples.push(result);

    let Finding::Failed(evidence) = finding else { return Ok(()) };
    let verdict = evidence.verdict;
    let is_news = session.log().group(solution, verdict).is_none();
    failure::keep(session, &ConfirmedFailure::new(solution, *evidence, Shrinking::Never))?;
    // Only the first failure of a kind has been shown.
    let group = session.log().group(solution, verdict).filter(|_| !is_news);
    if let Some(failure) = group.and_then(|group| group.entry(&Some(file)).cloned()) {
        session.tell(Event::Failed(&failure));
    }
    Ok(())
}

/// The samples that fit the task, each with a judge that remembers the oracle's answer.
fn sound_samples<'t>(session: &mut Session<'t>) -> Result<(Policy, Vec<(Case, Judge<'t>)>)> {
    let (task, mut policy) = (session.task(), Policy::of(session.task()));
    policy.oracle_time = policy.oracle_time.min(TIME_FOR_A_KNOWN_ANSWER);
    let least_time = policy.oracle_time / LEAST_SHARE;
    session.summary().replayed = 0;
    let mut sound = Vec::new();
    for sample in task.runnable_samples() {
        let mut judge = Judge::new(task, session.plan.cancel());
        match check(task, sample, &mut judge, &policy) {
            Ok(Some(case)) => {
                if matches!(judge.answer(&case, &policy)?, Answer::OracleTooSlow) {
                    policy.oracle_time = least_time.max(policy.oracle_time / 2);
                }
                sound.push((case, judge));
            }
            Ok(None) => {}
            Err(error) if sample.is_presumed => {
                let cause = error.to_string();
                let cause = cause.lines().next().unwrap_or_default();
                session.warn(format!("{} is left out: {cause}", sample.input.display()));
            }
            Err(error) => return Err(error),
        }
    }
    Ok((policy, sound))
}

/// `None` if `--where` leaves the sample out.
pub(super) fn check(
    task: &Task,
    sample: &Sample,
    judge: &mut Judge,
    policy: &Policy,
) -> Result<Option<Case>> {
    let case = sample_case(sample)?;
    let fit = fit(task, &case.input);
    let case = Case {
        history: case.history,
        ..Case::new(as_the_spec_writes(task, case.input), case.origin)
    };
    let refusal = match fit {
        Fit::Excluded => return Ok(None),
        Fit::Invalid(refusal) => Some(refusal),
        Fit::Valid => judge.refusal(&case)?,
    };
    if let Some(refusal) = refusal {
        return Err(refusal.after("a sample must be valid, but").on(&case.origin, &case.input));
    }
    if let Some((oracle, answer)) = task.oracle.as_ref().zip(sample.answer.as_ref())
        && let Some(words) = judge.dispute(&case, policy)?
    {
        let answer = answer.display();
        let what = format!("{oracle} disagrees with {answer}, so one of them is wrong: {words}");
        return Err(Fault::new(what).on(&case.origin, &case.input));
    }
    Ok(Some(case))
}
