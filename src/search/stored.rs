//! Runs inputs that are already on disk: samples, and the corpus.

use std::path::Path;

use anyhow::{Result, bail};

use super::cases::{Fit, fit};
use super::failure::describe;
use super::plan::unless_interrupted;
use super::pursuit::{self, Lead, MOST_IN_A_GROUP};
use super::session::Session;
use crate::corpus::files::read_tidily;
use crate::corpus::{Corpus, Entry, Loaded};
use crate::judge::{Answer, Fault, Finding, Origin, Prior, Question, Referee, Ruling, Verdict};
use crate::report::Failure;
use crate::task::{Locator, Task};

/// What is done with a stored input that fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    /// It is reported as it is, whatever else has failed.
    Report,
    /// It is a failure of the run like any other, and is shrunk unless it has been.
    Pursue,
}

/// Checks the spec, the validator and the oracle against the samples, and then the solutions.
pub(super) fn check_samples(session: &mut Session) -> Result<()> {
    let (task, cancel) = (session.task(), session.cancel());
    session.task_report().replayed = 0;
    let mut referee = Referee::new(task);
    let mut checked = Vec::new();
    // An interactive task's samples are dialogues.
    for sample in task.samples.iter().filter(|_| task.interactor.is_none()) {
        let (input, answer) = (read_tidily(&sample.input)?, read_tidily(&sample.answer)?);
        let origin = Origin::File(sample.input.clone());
        let refusal = match fit(task, &input) {
            Fit::Excluded => continue,
            Fit::Invalid(refusal) => Some(refusal),
            Fit::Valid => referee.refusal(&as_the_spec_writes(task, &input), &origin, &cancel)?,
        };
        if let Some(refusal) = refusal {
            let what = format!("a sample must be valid, but {}", refusal.what);
            return Err(Fault { what, ..refusal }.on(&origin, &input));
        }
        let input = as_the_spec_writes(task, &input);
        let given = referee.answer(&input, &origin, task.oracle_timeout, &cancel)?;
        if let (Some(oracle), Some(given)) = (&task.oracle, given.bytes()) {
            let question = Question { input: &input, answer: Some(&answer) };
            let words = match referee.check(question, given, &cancel)? {
                Ruling::Fault(fault) => return Err(fault.on(&origin, &input)),
                Ruling::Wrong(_, words) => words.or_else(|| {
                    task.comparison.difference(&answer, given).map(|it| it.describe(&answer, given))
                }),
                _ => None,
            };
            if let Some(words) = words {
                let what = format!(
                    "{oracle} disagrees with {}, so one of them is wrong: {words}",
                    sample.answer.display()
                );
                return Err(Fault::new(what).on(&origin, &input));
            }
        }
        checked.push((&sample.input, Entry { input, answer: Some(answer), record: None }, given));
    }
    for (path, entry, answer) in checked {
        judge(session, &mut referee, path, &entry, &answer, Treatment::Pursue)?;
    }
    Ok(())
}

/// The corpus, as the first part of a run.
pub(super) fn check_corpus(session: &mut Session) -> Result<()> {
    run_corpus(session, Treatment::Pursue)
}

pub(super) fn replay_corpus(session: &mut Session) -> Result<()> {
    let corpus = &session.task().corpus;
    if Corpus(corpus).list()?.is_empty() {
        bail!(
            "there is nothing to replay in {}: `gainsay run` saves failures there",
            corpus.display()
        );
    }
    run_corpus(session, Treatment::Report)
}

fn run_corpus(session: &mut Session, treatment: Treatment) -> Result<()> {
    let (task, cancel) = (session.task(), session.cancel());
    let mut referee = Referee::new(task);
    let paths = Corpus(&task.corpus).list()?;
    for (done, path) in paths.iter().enumerate() {
        if session.plan.is_interrupted()
            || (treatment == Treatment::Pursue && !session.open_solutions().contains(&true))
        {
            break;
        }
        if cancel.is_due() {
            session.warn(format!(
                "the time ended after {done} of the corpus's {} entries",
                paths.len()
            ));
            break;
        }
        let skipped = match Entry::load(path)? {
            Loaded::Whole(entry) => run_entry(session, &mut referee, path, entry, treatment)?,
            Loaded::Damaged(damage) => Some(format!("it is damaged: {damage}")),
            Loaded::Gone => None,
        };
        if let Some(why) = skipped {
            session.warn(format!("{} is skipped, as {why}", path.display()));
        }
    }
    Ok(())
}

/// Says why, if the entry cannot be run.
pub(super) fn run_entry(
    session: &mut Session,
    referee: &mut Referee,
    path: &Path,
    mut entry: Entry,
    treatment: Treatment,
) -> Result<Option<String>> {
    let (task, cancel, origin) = (session.task(), session.cancel(), Origin::File(path.to_owned()));
    match fit(task, &entry.input) {
        Fit::Excluded => return Ok(None),
        Fit::Invalid(refusal) => return Ok(Some(refusal.what)),
        Fit::Valid if entry.record.is_none() => {
            entry.input = as_the_spec_writes(task, &entry.input)
        }
        Fit::Valid => {}
    }
    if let Some(refusal) = referee.refusal(&entry.input, &origin, &cancel)? {
        return Ok(Some(refusal.what));
    }
    let answer = match &entry.record {
        Some(record) if record.beyond_oracle => Answer::Beyond,
        _ => referee.answer(&entry.input, &origin, task.oracle_timeout, &cancel)?,
    };
    let has_judge = task.checker.is_some() || task.interactor.is_some();
    if matches!(answer, Answer::Beyond | Answer::Absent) && entry.answer.is_none() && !has_judge {
        let is_expected =
            entry.record.as_ref().is_some_and(|it| it.verdict != Verdict::WrongAnswer);
        if !is_expected {
            session.warn(format!(
                "{} has no answer, so only crashes and limits are checked",
                path.display()
            ));
        }
    }
    judge(session, referee, path, &entry, &answer, treatment).map(|()| None)
}

fn judge(
    session: &mut Session,
    referee: &mut Referee,
    path: &Path,
    entry: &Entry,
    answer: &Answer,
    treatment: Treatment,
) -> Result<()> {
    let (task, cancel, origin) = (session.task(), session.cancel(), Origin::File(path.to_owned()));
    if matches!(answer, Answer::Cancelled) {
        return Ok(());
    }
    // A checker that reads the oracle's answer cannot judge without one.
    let lacks_answer = matches!(answer, Answer::Beyond) && entry.answer.is_none();
    let unchecked = Task { checker: None, ..task.clone() };
    let mut without_checker = Referee::new(&unchecked);

    let (record, file) = (entry.record.as_ref(), path.display().to_string());
    let mut was_judged = false;
    for (solution, is_open) in session.open_solutions().into_iter().enumerate() {
        let name = &task.solutions[solution].name;
        let mut listed = session.state.report.failures.iter();
        let is_listed =
            listed.any(|it| it.solution == *name && it.input_file.as_ref() == Some(&file));
        if is_listed || (!is_open && treatment == Treatment::Pursue) {
            continue;
        }
        let prior = if record.is_some_and(|it| it.verdict == Verdict::Flaky) {
            Prior::Doubt
        } else {
            Prior::Nothing
        };
        let (case, answers) = ((&*entry.input, &origin), (answer, entry.answer.as_deref()));
        let mut finding = if lacks_answer {
            without_checker.examine(solution, case, answers, prior, &cancel)?
        } else {
            referee.examine(solution, case, answers, prior, &cancel)?
        };
        if record.is_some_and(|it| it.sanitized) && matches!(finding, Finding::Passed(_)) {
            finding = under_sanitizers(session, solution, case)?.unwrap_or(finding);
        }
        was_judged |= matches!(finding, Finding::Passed(_) | Finding::Failed(_));
        let Finding::Failed(evidence) = finding else { continue };
        let seed = record.and_then(|record| record.seed.clone());
        if treatment == Treatment::Report {
            let replay = (task.replay_command)(Locator::File(path));
            let failure = Failure {
                seed,
                input_file: Some(file.clone()),
                replay,
                ..describe(task, solution, &evidence)
            };
            pursuit::announce(session, solution, failure, &evidence)?;
        } else if pursuit::group(session, solution, evidence.verdict).len() < MOST_IN_A_GROUP {
            let needs_no_answer = task.oracle.is_none()
                && (task.checker.is_some() || evidence.verdict != Verdict::WrongAnswer);
            let can_be_judged =
                needs_no_answer || task.interactor.is_some() || answer.bytes().is_some();
            let may_shrink = can_be_judged && !record.is_some_and(|record| record.shrunk);
            let lead = Lead::new(solution, origin.clone(), *evidence);
            pursuit::pursue(session, Lead { stored_seed: seed, may_shrink, ..lead })?;
        }
    }
    session.task_report().replayed += u64::from(was_judged);
    Ok(())
}

/// The failure of a solution under the sanitizers, if it can run there and has one.
fn under_sanitizers(
    session: &mut Session,
    solution: usize,
    case: (&[u8], &Origin),
) -> Result<Option<Finding>> {
    let (task, cancel) = (session.task(), session.plan.cancel());
    let plain = task.solutions[solution].clone();
    let twin =
        session.off_the_clock(|| unless_interrupted(&cancel, move || plain.with_sanitizers()));
    let twin = twin.unwrap_or(Ok(None)).unwrap_or_else(|error| {
        session.warn(format!("{} is not run under the sanitizers: {error:#}", case.1));
        None
    });
    let Some(twin) = twin else { return Ok(None) };
    let task = Task { solutions: vec![twin], checker: None, ..task.clone() };
    let finding =
        Referee::new(&task).examine(0, case, (&Answer::Absent, None), Prior::Nothing, &cancel)?;
    Ok(Some(finding).filter(|finding| matches!(finding, Finding::Failed(_))))
}

/// Programs may count on the exact layout, so an input that a person typed is given in that.
pub(super) fn as_the_spec_writes(task: &Task, input: &[u8]) -> Vec<u8> {
    let rewritten = task.spec.as_ref().and_then(|spec| Some(spec.write(&spec.read(input).ok()?)));
    rewritten.unwrap_or_else(|| input.to_vec())
}
