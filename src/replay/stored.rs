//! Judges the solutions on one input that is on disk.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::cases::{self, Case, Drawn};
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::judge::{Answer, Evidence, Finding, Judge, Policy, Prior};
use crate::log::MOST_IN_A_GROUP;
use crate::session::{Purpose, Session};
use crate::store::StoredCases;
use crate::task::{Pace, Task};
use crate::vocabulary::Verdict;

/// How long a search waits for the oracle on an input whose answer is stored.
pub(super) const TIME_FOR_A_KNOWN_ANSWER: Duration = Duration::from_secs(1);

pub(super) fn replay_file(session: &mut Session, path: &Path) -> Result<()> {
    if !path.exists() {
        bail!("there is no file {}", path.display());
    }
    match replay_if_valid(session, path)? {
        Some(why) => bail!("{} cannot be run, as {why}", path.display()),
        None => Ok(()),
    }
}

/// Says why, if the file cannot be run.
pub(super) fn replay_if_valid(session: &mut Session, path: &Path) -> Result<Option<String>> {
    let (task, cancel) = (session.task(), session.plan.cancel());
    let stored = StoredCases { task, paths: vec![path.to_owned()] };
    let drawn = cases::each(&stored, Pace::Fresh, &cancel).next().transpose()?;
    run_entry(session, &mut Judge::new(task, cancel), drawn.unwrap_or(Drawn::End))
}

/// A replay reports all that fails, whatever else has, and a resumed run takes up its shrink.
pub(super) fn wanted_solutions(session: &mut Session) -> Vec<bool> {
    let (mut wanted, purpose) = (session.open_solutions(), session.purpose);
    for group in &session.log().groups {
        let was_cut_off = group.failures.iter().any(|failure| failure.shrinking);
        wanted[group.solution] |= was_cut_off || purpose == Purpose::Replay;
    }
    wanted
}

/// Says why, if the entry cannot be run.
pub(super) fn run_entry(
    session: &mut Session,
    judge: &mut Judge,
    drawn: Drawn,
) -> Result<Option<String>> {
    let case = match drawn {
        Drawn::Case(case) => case,
        Drawn::Gap(why) => return Ok(why),
        Drawn::Unwanted(_) | Drawn::NotYet | Drawn::End => return Ok(None),
    };
    if let Some(refusal) = judge.refusal(&case)? {
        return Ok(Some(refusal.what));
    }
    let (task, history) = (session.task(), case.history());
    let mut policy = Policy::of(task);
    if session.purpose == Purpose::Search && history.answer.is_some() {
        policy.oracle_time = policy.oracle_time.min(TIME_FOR_A_KNOWN_ANSWER);
    }
    let has_judge = history.answer.is_some() || task.has_checker_or_interactor();
    let needs_answer = history.verdict.is_none_or(|verdict| verdict == Verdict::WrongAnswer);
    if needs_answer
        && !has_judge
        && matches!(judge.answer(&case, &policy)?, Answer::Absent | Answer::OracleTooSlow)
        && !session.plan.is_interrupted()
    {
        session
            .warn(format!("{} has no answer, so only crashes and limits are checked", case.origin));
    }
    run_case(session, judge, &case, &policy).map(|()| None)
}

pub(super) fn run_case(
    session: &mut Session,
    judge: &mut Judge,
    case: &Case,
    policy: &Policy,
) -> Result<()> {
    let (task, history, file) = (session.task(), case.history(), Some(case.origin.to_string()));
    let prior =
        || if history.verdict == Some(Verdict::Flaky) { Prior::Doubt } else { Prior::Nothing };
    let mut was_judged = false;
    for (solution, is_wanted) in wanted_solutions(session).into_iter().enumerate() {
        let mut groups = session.log().groups.iter_mut().filter(|it| it.solution == solution);
        if !is_wanted || groups.any(|group| group.entry(&file).is_some_and(|it| !it.shrinking)) {
            continue;
        }
        let actor = &task.solutions[solution];
        let mut finding = judge.judge(case, actor, policy, prior())?;
        let has_passed = matches!(finding, Finding::Passed(_) | Finding::Unanswered);
        was_judged |= has_passed || matches!(finding, Finding::Failed(_));
        if has_passed
            && history.is_sanitized
            && !actor.sanitized
            && let Some(twin) = session.with_sanitizers(actor)
        {
            finding = judge.judge(case, &twin, policy, prior())?;
        }
        if let Finding::Declined = finding {
            session.warn(format!("{} is skipped, as the oracle declines it", case.origin));
            break;
        }
        let Finding::Failed(evidence) = finding else { continue };
        let is_full = session
            .log()
            .group(solution, evidence.verdict)
            .is_some_and(|it| it.failures.len() >= MOST_IN_A_GROUP);
        let shrinking = match session.purpose {
            Purpose::Replay => Shrinking::Never,
            _ if is_full => continue,
            _ if !can_judge_others(task, &evidence) => Shrinking::Never,
            _ if history.is_shrunk && task.spec.is_none() && !task.generators.is_empty() => {
                Shrinking::OnlyByDraft
            }
            _ if history.is_shrunk => Shrinking::Never,
            _ => Shrinking::ToTheLeast,
        };
        failure::keep(session, &ConfirmedFailure::new(solution, *evidence, shrinking))?;
    }
    session.summary().replayed += u64::from(was_judged);
    Ok(())
}

/// A failure that rests on a stored answer cannot be looked for in any other input.
fn can_judge_others(task: &Task, evidence: &Evidence) -> bool {
    match task.oracle {
        Some(_) => evidence.oracle_time.is_some(),
        None => task.has_checker_or_interactor() || evidence.verdict != Verdict::WrongAnswer,
    }
}
