//! What happens to a confirmed failure: it is saved, shrunk, saved again, reported and diagnosed.
//!
//! Failures of one solution and verdict form a group, of which the few smallest are kept.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};

use super::cases::CaseMaker;
use super::failure::{describe, diagnose};
use super::reduce::{Reduced, Reducer};
use super::session::Session;
use crate::corpus::{Corpus, Record, content_id};
use crate::judge::{Evidence, Origin, Verdict};
use crate::report::{Event, Excerpt, Failure};
use crate::task::{Locator, Seed, Task};

pub(crate) const MOST_IN_A_GROUP: usize = 10;
/// Failures of known kinds get one part in this many of the run's time.
const TIME_SHARE: u32 = 10;

/// A confirmed failure, and what is to be done with it.
pub(super) struct Lead {
    pub solution: usize,
    pub origin: Origin,
    pub evidence: Evidence,
    /// The seed that once made a stored input.
    pub stored_seed: Option<String>,
    pub may_shrink: bool,
    /// Candidates that were run to come by this input.
    pub runs: u64,
}

impl Lead {
    pub fn new(solution: usize, origin: Origin, evidence: Evidence) -> Self {
        Self { solution, origin, evidence, stored_seed: None, may_shrink: true, runs: 0 }
    }

    fn seed(&self) -> Option<String> {
        match self.origin {
            Origin::Seed(seed) => Some(seed.to_string()),
            _ => self.stored_seed.clone(),
        }
    }
}

/// The places in the report of the failures of this solution and verdict, smallest first.
pub(super) fn group(session: &Session, solution: usize, verdict: Verdict) -> Vec<usize> {
    let task = session.task();
    let key = (&task.name, &task.solutions[solution].name, verdict);
    let failures = session.state.report.failures.iter().enumerate();
    failures
        .filter(|(_, it)| (&it.task, &it.solution, it.verdict) == key)
        .map(|(at, _)| at)
        .collect()
}

/// Counts a hit and says so, if its kind is known and known kinds have had their share of the time.
pub(super) fn count_if_known(session: &mut Session, solution: usize, verdict: Verdict) -> bool {
    // A flaky solution's single executions look like any other failure.
    let mut groups = [verdict, Verdict::Flaky].into_iter().map(|it| group(session, solution, it));
    let Some(smallest) = groups.find_map(|group| group.first().copied()) else { return false };
    let has_time = session.on_known_failures * TIME_SHARE < session.started.elapsed();
    if has_time && !session.cancel().is_due() {
        return false;
    }
    session.state.report.failures[smallest].hits += 1;
    true
}

/// If the failure cannot be saved, it is still reported, and then that is the error.
pub(super) fn pursue(session: &mut Session, lead: Lead) -> Result<()> {
    let (task, plan, started) = (session.task(), session.plan, Instant::now());
    let (corpus, found) = (Corpus(&task.corpus), &lead.evidence);
    let name = &task.solutions[lead.solution].name;
    let is_news = group(session, lead.solution, found.verdict).is_empty();
    let owner = Some(session.state.id.clone());
    let record =
        |verdict| Record { owner: owner.clone(), ..Record::new(name, verdict, lead.seed()) };

    // The id is this run's own, so that nobody else's entry is touched when it is removed.
    let first_saved = match &lead.origin {
        Origin::File(path) => Ok(path.clone()),
        _ => {
            let id = format!("{}-{}", content_id(&found.input), session.state.id);
            corpus.save(&id, &found.input, found.answer.as_deref(), None, record(found.verdict))
        }
    };
    let mut reduced = Reduced { evidence: None, runs: 0, is_finished: false, note: None };
    if let Some(budget) = plan.shrink_time.filter(|_| lead.may_shrink) {
        if is_news {
            let origin = &lead.origin.to_string();
            (session.observer)(Event::Shrinking { solution: name, verdict: found.verdict, origin });
        }
        // The run's end does not stop a shrink, unless the failure is of a kind already reported.
        let cancel = if is_news { plan.cancel() } else { session.cancel() };
        let reducer = Reducer {
            task,
            solution: lead.solution,
            origin: &lead.origin,
            original: found,
            cancel,
        };
        match reducer.reduce(budget) {
            Ok(done) => reduced = done,
            Err(error) => reduced.note = Some(format!("it could not be shrunk: {error:#}")),
        }
    }
    let least = reduced.evidence.as_ref().unwrap_or(found);
    let mut failure = Failure {
        seed: lead.seed(),
        shrink_runs: lead.runs + reduced.runs,
        unshrunk_tokens: Excerpt::new(&found.input, 1, None).tokens,
        note: reduced.note,
        ..describe(task, lead.solution, least)
    };
    let id = content_id(&least.input);
    // A stored input that did not shrink stays where it is. One that was cut off moves now.
    let stays = match &lead.origin {
        Origin::File(path) => {
            reduced.evidence.is_none() && !(reduced.is_finished && is_own(session, path))
        }
        _ => false,
    };
    let path =
        first_saved.as_ref().ok().filter(|_| stays).cloned().unwrap_or_else(|| corpus.path_of(&id));
    failure.input_file = Some(path.display().to_string());

    let mut saved = Ok(());
    if make_room(session, lead.solution, &mut failure) {
        if !stays {
            let record = Record { shrunk: reduced.is_finished, ..record(least.verdict) };
            let answer = least.answer.as_deref();
            saved = corpus.save(&id, &least.input, answer, Some(&found.input), record).map(drop);
        }
        let file = if saved.is_ok() { Some(path.as_path()) } else { first_saved.as_deref().ok() };
        failure.input_file = file.map(|path| path.display().to_string());
        failure.replay = replay_command(task, &lead, file, session);
        saved = saved.and(announce(session, lead.solution, failure, least));
    }
    if let Some(first) = first_saved.as_ref().ok().filter(|first| saved.is_ok() && **first != path)
    {
        remove_unless_listed(session, first);
    }
    if !is_news {
        session.on_known_failures += started.elapsed();
    }
    saved.context("a failure could not be saved")
}

fn is_own(session: &Session, path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(&session.state.id))
}

/// Says whether the failure is to be an entry of its own; if not, it is counted under another.
fn make_room(session: &mut Session, solution: usize, failure: &mut Failure) -> bool {
    let places = group(session, solution, failure.verdict);
    let state = &mut session.state;
    let failures = &mut state.report.failures;
    let same = places.iter().copied().find(|&at| failures[at].input_file == failure.input_file);
    if same.is_none() && places.len() < MOST_IN_A_GROUP {
        return true;
    }
    let was_printed =
        |it: &Failure| it.input_file.as_ref().is_some_and(|file| state.printed.contains(file));
    let can_go = |at: &usize| failures[*at].size() > failure.size() && !was_printed(&failures[*at]);
    match places.iter().copied().rfind(can_go).filter(|_| same.is_none()) {
        Some(largest) => {
            let evicted = failures.remove(largest);
            failure.hits += evicted.hits;
            evicted
                .input_file
                .iter()
                .for_each(|file| remove_unless_listed(session, &PathBuf::from(file)));
            true
        }
        None => {
            failures[same.unwrap_or(places[0])].hits += 1;
            false
        }
    }
}

fn remove_unless_listed(session: &Session, path: &Path) {
    let mut files = session.state.report.failures.iter().filter_map(|it| it.input_file.as_ref());
    if !files.any(|file| Path::new(file) == path) {
        Corpus(&session.task().corpus).remove_own(path, &session.state.id);
    }
}

fn replay_command(task: &Task, lead: &Lead, file: Option<&Path>, session: &Session) -> String {
    let repeats = |seed| match seed {
        Seed::Spec(_) => true,
        // A generator in a language whose clock we cannot pin may print something else next time.
        Seed::Generator(_) => {
            let again = CaseMaker::fresh(task).make(seed, &session.plan.cancel());
            again.is_ok_and(|again| again.as_ref() == Some(&lead.evidence.input))
        }
    };
    match (&lead.origin, file) {
        (&Origin::Seed(seed), _) if file.is_none() || repeats(seed) => {
            (task.replay_command)(Locator::Seed(seed))
        }
        (_, Some(file)) => (task.replay_command)(Locator::File(file)),
        (_, None) => String::new(),
    }
}

/// Adds a failure to the report. The first of a group is stored for good, and only then shown.
pub(super) fn announce(
    session: &mut Session,
    solution: usize,
    failure: Failure,
    evidence: &Evidence,
) -> Result<()> {
    let (task, verdict) = (session.task(), failure.verdict);
    let is_news = group(session, solution, verdict).is_empty();
    session.state.report.insert(failure.clone());
    if !is_news {
        return Ok(());
    }
    let mut stored = Ok(());
    if let Some(file) = &failure.input_file {
        session.state.printed.push(file.clone());
        stored = Corpus(&task.corpus).pin(file.as_ref());
    }
    stored = stored.and(session.save());
    (session.observer)(Event::Failed(&failure));

    let cancel = session.plan.cancel();
    if session.plan.diagnose
        && let Some(diagnosis) =
            session.off_the_clock(|| diagnose(task, solution, evidence, &cancel))
    {
        let at = group(session, solution, verdict)[0];
        let failure = &mut session.state.report.failures[at];
        failure.diagnosis = Some(diagnosis);
        (session.observer)(Event::Diagnosed(failure));
    }
    stored
}
