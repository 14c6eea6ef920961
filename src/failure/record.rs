//! Puts a failure into the log. Those of one solution and verdict form a group, of which a search
//! keeps the few smallest.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::diagnose::diagnose;
use crate::judge::Evidence;
use crate::log::{Failure, MOST_IN_A_GROUP};
use crate::session::{Event, Purpose, Session};
use crate::store::Corpus;
use crate::vocabulary::Verdict;

/// Where verdicts are expected.
const MOST_DIAGNOSED: usize = 2;

/// Says whether the failure is to be an entry of its own; if not, it is counted under another.
pub(super) fn make_room(session: &mut Session, solution: usize, failure: &mut Failure) -> bool {
    let (printed, has_limit) = (session.state.printed.clone(), session.purpose != Purpose::Replay);
    let Some(group) = session.log().group(solution, failure.verdict) else { return true };
    if let Some(same) = group.entry(&failure.input_file) {
        same.hits += 1;
        return false;
    }
    if group.failures.len() < MOST_IN_A_GROUP || !has_limit {
        return true;
    }
    let was_printed =
        |it: &Failure| it.input_file.as_ref().is_some_and(|file| printed.contains(file));
    let can_go = |it: &Failure| it.size() > failure.size() && !was_printed(it);
    let Some(largest) = group.failures.iter().rposition(can_go) else {
        group.failures[0].hits += 1;
        return false;
    };
    let evicted = group.failures.remove(largest);
    failure.hits += evicted.hits;
    evicted.input_file.iter().for_each(|file| remove_unless_listed(session, file.as_ref()));
    true
}

/// Takes back the entry that stands for a failure while it is being shrunk.
pub(super) fn withdraw(session: &mut Session, solution: usize, file: &Option<String>) {
    let groups = &mut session.log().groups;
    for group in groups.iter_mut().filter(|group| group.solution == solution) {
        group.failures.retain(|failure| !(failure.shrinking && failure.input_file == *file));
    }
    groups.retain(|group| !group.failures.is_empty());
}

/// Takes back the failure of this kind that was held for a later shrink, and gives its file.
pub(super) fn withdraw_held(
    session: &mut Session,
    solution: usize,
    verdict: Verdict,
) -> Option<PathBuf> {
    let log = Some(session.log()).filter(|log| log.has_expectations())?;
    let held = log.group(solution, verdict)?.failures.iter().find(|failure| failure.shrinking)?;
    let file = held.input_file.clone();
    withdraw(session, solution, &file);
    file.map(PathBuf::from)
}

pub(super) fn remove_unless_listed(session: &Session, path: &Path) {
    let mut files = session.state.log.failures().filter_map(|it| it.input_file.as_ref());
    if !files.any(|file| Path::new(file) == path) {
        Corpus(&session.task().corpus).remove_own(path, &session.state.id);
    }
}

/// Adds a failure to the log. The first of a group is stored for good, and only then shown.
pub(super) fn announce(
    session: &mut Session,
    solution: usize,
    mut failure: Failure,
    evidence: &Evidence,
) -> Result<()> {
    let (task, plan) = (session.task(), session.plan);
    let is_news = session.log().group(solution, failure.verdict).is_none();
    session.log().insert(solution, failure.clone());
    if !is_news {
        return Ok(());
    }
    let mut stored = Ok(());
    if let Some(file) = &failure.input_file {
        session.state.printed.push(file.clone());
        stored = Corpus(&task.corpus).pin(file.as_ref());
    }
    stored = stored.and(session.save());
    session.tell(Event::Failed(&failure));

    // Each takes a build, and a wrong oracle makes every accepted solution fail.
    let unexpected = session.log().groups.iter().filter(|it| !it.least().tolerated).count();
    if plan.diagnose
        && !failure.tolerated
        && (unexpected <= MOST_DIAGNOSED || !task.has_expectations())
        && let Some(diagnosis) = session.off_the_clock(|| diagnose(task, evidence, &plan.cancel()))
        && let Some(group) = session.log().group(solution, failure.verdict)
    {
        failure.diagnosis = Some(diagnosis);
        group.failures[0] = failure.clone();
        session.tell(Event::Diagnosed(&failure));
    }
    stored
}
