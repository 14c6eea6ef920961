//! Saves a failure, shrinks it where that makes sense, and reports it.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Survey;
use super::gauge::Breach;
use crate::corpus::{Corpus, Record, content_id};
use crate::judge::{Evidence, Origin, Verdict};
use crate::report::{Event, Excerpt, Failure, printable};
use crate::search::{Reducer, describe, diagnose};
use crate::task::Locator;

/// A large input that shrinks by less than this factor fails by its size, as in a stack overflow.
/// Cut to the very edge, it would fail only now and then.
const LEAST_GAIN: usize = 4;
const SMALL_INPUT: usize = 1000;

/// If the failure cannot be saved, it is still reported, and then that is the error.
pub(super) fn keep(
    survey: &mut Survey,
    Breach { task, evidence: found, case }: Breach,
) -> Result<()> {
    let (solution, corpus, cancel) =
        (&task.solutions[0], Corpus(&task.corpus), survey.plan.cancel());
    let owner = format!("{:08x}", rand::random::<u32>());
    let save = |evidence: &Evidence, owner: Option<&String>| -> Result<PathBuf> {
        let record = Record {
            // Even a short input may have values that the oracle cannot count up to.
            beyond_oracle: true,
            sanitized: solution.sanitized,
            shrunk: true,
            owner: owner.cloned(),
            ..Record::new(&solution.name, evidence.verdict, None)
        };
        let answer =
            evidence.answer.as_deref().filter(|_| evidence.verdict == Verdict::WrongAnswer);
        corpus.save(
            &content_id(&evidence.input),
            &evidence.input,
            answer,
            Some(&found.input),
            record,
        )
    };
    let first_saved = save(&found, Some(&owner));

    let (mut shrunk, mut shrink_runs) = (None, 0);
    let mut notes = vec![format!(
        "found at {case}{}",
        if solution.sanitized { ", under the sanitizers" } else { "" }
    )];
    let compared_with = task.oracle.iter().filter(|_| found.verdict == Verdict::WrongAnswer);
    notes.extend(
        compared_with.map(|first| format!("what is expected is the answer of {}", first.name)),
    );
    let is_logical = matches!(found.verdict, Verdict::WrongAnswer | Verdict::Crash);
    if let Some(budget) = survey.plan.shrink_time.filter(|_| is_logical) {
        (survey.observer)(Event::Shrinking {
            solution: &solution.name,
            verdict: found.verdict,
            origin: &case,
        });
        let reducer = Reducer {
            task: &task,
            solution: 0,
            origin: &Origin::Given,
            original: &found,
            cancel: cancel.clone(),
        };
        match reducer.reduce(budget) {
            Ok(reduced) => {
                let most = SMALL_INPUT.max(found.input.len() / LEAST_GAIN);
                shrunk = reduced
                    .evidence
                    .filter(|it| it.verdict == found.verdict && it.input.len() <= most);
                shrink_runs = shrunk.as_ref().map_or(0, |_| reduced.runs);
                notes.extend(reduced.note);
            }
            Err(error) => notes.push(format!("it could not be shrunk: {error:#}")),
        }
    }
    let least = shrunk.as_ref().unwrap_or(&found);
    let saved = save(least, None);
    if let (Ok(first), Ok(_)) = (&first_saved, &saved) {
        corpus.remove_own(first, &owner);
    }
    let file = saved.as_ref().or(first_saved.as_ref()).ok();
    let mut failure = Failure {
        shrink_runs,
        unshrunk_tokens: Excerpt::new(&found.input, 1, None).tokens,
        input_file: file.map(|file| file.display().to_string()),
        replay: file.map(|file| (task.replay_command)(Locator::File(file))).unwrap_or_default(),
        note: Some(printable(notes.join("; ").as_bytes())),
        ..describe(&task, 0, least)
    };
    if survey.plan.diagnose && is_logical && failure.diagnosis.is_none() {
        failure.diagnosis = diagnose(&task, 0, least, &cancel);
    }
    (survey.observer)(Event::Failed(&failure));
    survey.report.insert(failure);
    saved.map(drop).context("a failure could not be saved")
}
