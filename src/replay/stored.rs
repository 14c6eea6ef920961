//! Runs inputs that are already on disk: samples, and the corpus.

use std::path::Path;

use anyhow::{Result, bail};

use crate::cases::{self, Case, Drawn, Fit, History, as_the_spec_writes, fit};
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::judge::{Evidence, Finding, Judge, Policy, Prior};
use crate::log::MOST_IN_A_GROUP;
use crate::session::{Purpose, Session};
use crate::store::files::read_tidily;
use crate::store::{Corpus, StoredCases};
use crate::task::{Fault, Pace, Task};
use crate::vocabulary::{Origin, Verdict};

/// Checks the spec, the validator and the oracle against the samples, and then the solutions.
pub(crate) fn check_samples(session: &mut Session) -> Result<()> {
    let (task, policy) = (session.task(), Policy::of(session.task()));
    session.summary().replayed = 0;
    let mut checked = Vec::new();
    // An interactive task's samples are dialogues.
    for sample in task.samples.iter().filter(|_| task.interactor.is_none()) {
        let (input, answer) = (read_tidily(&sample.input)?, read_tidily(&sample.answer)?);
        let fit = fit(task, &input);
        let case = Case::new(as_the_spec_writes(task, input), Origin::File(sample.input.clone()))
            .with_history(History { answer: Some(answer), ..History::default() });
        let mut judge = Judge::new(task, session.cancel());
        let refusal = match fit {
            Fit::Excluded => continue,
            Fit::Invalid(refusal) => Some(refusal),
            Fit::Valid => judge.refusal(&case)?,
        };
        if let Some(refusal) = refusal {
            let what = format!("a sample must be valid, but {}", refusal.what);
            return Err(Fault { what, ..refusal }.on(&case.origin, &case.input));
        }
        if let Some((oracle, words)) = task.oracle.as_ref().zip(judge.dispute(&case, &policy)?) {
            let answer = sample.answer.display();
            let what =
                format!("{oracle} disagrees with {answer}, so one of them is wrong: {words}");
            return Err(Fault::new(what).on(&case.origin, &case.input));
        }
        // The judge remembers the oracle's answer.
        checked.push((case, judge));
    }
    checked.iter_mut().try_for_each(|(case, judge)| run_case(session, judge, case))
}

pub(super) fn replay_corpus(session: &mut Session) -> Result<()> {
    let corpus = &session.task().corpus;
    if Corpus(corpus).list()?.is_empty() {
        bail!(
            "there is nothing to replay in {}: `gainsay run` saves failures there",
            corpus.display()
        );
    }
    check_corpus(session)
}

pub(crate) fn check_corpus(session: &mut Session) -> Result<()> {
    let (task, cancel) = (session.task(), session.cancel());
    let mut judge = Judge::new(task, cancel.clone());
    let stored = StoredCases { task, paths: Corpus(&task.corpus).list()? };
    let entries = stored.paths.iter().zip(cases::each(&stored, Pace::Fresh, &cancel));
    for (done, (path, drawn)) in entries.enumerate() {
        if session.plan.is_interrupted() || !wanted_solutions(session).contains(&true) {
            break;
        }
        if cancel.is_due() {
            session.warn(format!(
                "the time ended after {done} of the corpus's {} entries",
                stored.paths.len()
            ));
            break;
        }
        if let Some(why) = run_entry(session, &mut judge, drawn?)? {
            session.warn(format!("{} is skipped, as {why}", path.display()));
        }
    }
    Ok(())
}

pub(super) fn replay_file(session: &mut Session, path: &Path) -> Result<()> {
    let (task, cancel) = (session.task(), session.cancel());
    if !path.exists() {
        bail!("there is no file {}", path.display());
    }
    let stored = StoredCases { task, paths: vec![path.to_owned()] };
    for drawn in cases::each(&stored, Pace::Fresh, &cancel) {
        if let Some(why) = run_entry(session, &mut Judge::new(task, cancel.clone()), drawn?)? {
            bail!("{} cannot be run, as {why}", path.display());
        }
    }
    Ok(())
}

/// A replay reports all that fails, whatever else has.
fn wanted_solutions(session: &Session) -> Vec<bool> {
    let open = session.open_solutions().into_iter();
    open.map(|is_open| is_open || session.purpose == Purpose::Replay).collect()
}

/// Says why, if the entry cannot be run.
fn run_entry(session: &mut Session, judge: &mut Judge, drawn: Drawn) -> Result<Option<String>> {
    let case = match drawn {
        Drawn::Case(case) => case,
        Drawn::Gap(why) => return Ok(why),
        Drawn::Unwanted(_) | Drawn::End => return Ok(None),
    };
    if let Some(refusal) = judge.refusal(&case)? {
        return Ok(Some(refusal.what));
    }
    let (task, history) = (session.task(), case.history());
    let has_judge = history.answer.is_some() || task.checker.is_some() || task.interactor.is_some();
    let needs_answer = history.verdict.is_none_or(|verdict| verdict == Verdict::WrongAnswer);
    if needs_answer
        && !has_judge
        && judge.answer(&case, &Policy::of(task))?.bytes().is_none()
        && !session.cancel().is_due()
    {
        session
            .warn(format!("{} has no answer, so only crashes and limits are checked", case.origin));
    }
    run_case(session, judge, &case).map(|()| None)
}

fn run_case(session: &mut Session, judge: &mut Judge, case: &Case) -> Result<()> {
    let (task, history, file) = (session.task(), case.history(), Some(case.origin.to_string()));
    let policy = Policy::of(task);
    let prior =
        || if history.verdict == Some(Verdict::Flaky) { Prior::Doubt } else { Prior::Nothing };
    let mut was_judged = false;
    for (solution, is_wanted) in wanted_solutions(session).into_iter().enumerate() {
        let mut groups = session.log().groups.iter_mut().filter(|it| it.solution == solution);
        if !is_wanted || groups.any(|group| group.entry(&file).is_some()) {
            continue;
        }
        let actor = &task.solutions[solution];
        let mut finding = judge.judge(case, actor, &policy, prior())?;
        let has_passed = matches!(finding, Finding::Passed(_) | Finding::Unanswered);
        was_judged |= has_passed || matches!(finding, Finding::Failed(_));
        if has_passed
            && history.is_sanitized
            && !actor.sanitized
            && let Some(twin) = session.with_sanitizers(actor)
        {
            finding = judge.judge(case, &twin, &policy, prior())?;
        }
        let Finding::Failed(evidence) = finding else { continue };
        let is_full = session
            .log()
            .group(solution, evidence.verdict)
            .is_some_and(|it| it.failures.len() >= MOST_IN_A_GROUP);
        let shrinking = match session.purpose {
            Purpose::Replay => Shrinking::Never,
            _ if is_full => continue,
            _ if history.is_shrunk || !can_judge_others(task, &evidence) => Shrinking::Never,
            _ => Shrinking::ToTheLeast,
        };
        failure::keep(session, &ConfirmedFailure::new(solution, *evidence, shrinking))?;
    }
    session.summary().replayed += u64::from(was_judged);
    Ok(())
}

/// A failure that rests on a stored answer cannot be looked for in any other input.
fn can_judge_others(task: &Task, evidence: &Evidence) -> bool {
    let has_judge = task.checker.is_some() || task.interactor.is_some();
    match task.oracle {
        Some(_) => evidence.oracle_time.is_some(),
        None => has_judge || evidence.verdict != Verdict::WrongAnswer,
    }
}
