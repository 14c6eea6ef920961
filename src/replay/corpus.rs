//! The whole corpus, as a replay or as the first part of a search.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::stored::{TIME_FOR_A_KNOWN_ANSWER, run_entry, wanted_solutions};
use super::{Matrix, Test};
use crate::cases::{self, Case, CaseSource, Drawn, Fate};
use crate::judge::{Judge, Rules, Screener, Slot};
use crate::session::{Purpose, Session};
use crate::store::{Corpus, StoredCases};
use crate::task::Pace;
use crate::vocabulary::Verdict;

/// After this long, a search has the rest of a large corpus screened on the fast paths.
const TIME_IN_FRESH_PROCESSES: Duration = Duration::from_secs(1);
const BATCH: usize = 64;

pub(super) fn replay_corpus(session: &mut Session) -> Result<()> {
    let corpus = &session.task().corpus;
    if Corpus(corpus).list()?.is_empty() {
        bail!(
            "there is nothing to replay in {}: `gainsay run` saves failures there",
            corpus.display()
        );
    }
    if !session.task().has_expectations() {
        return check_corpus(session);
    }
    let mut matrix = Matrix::new(session);
    matrix.add(Test::of_corpus(session.task())?);
    matrix.run(session)
}

/// Before a search, it gets as much time as the search does.
pub(crate) fn check_corpus(session: &mut Session) -> Result<()> {
    let (task, cancel) = (session.task(), session.plan.cancel());
    let is_search = session.purpose == Purpose::Search;
    let stored = StoredCases { task, paths: Corpus(&task.corpus).list()? };
    let mut judge = Judge::new(task, cancel.clone());
    let mut screener = Screener::new(task, stored.traits(), cancel.clone());
    let mut entries = stored.paths.iter().zip(cases::each(&stored, Pace::Fresh, &cancel));
    let budget = session.plan.time.filter(|_| is_search).map(|it| it.max(TIME_IN_FRESH_PROCESSES));
    let (mut done, mut spent) = (0, Duration::ZERO);
    while done < stored.paths.len() && !cancel.is_due() && wanted_solutions(session).contains(&true)
    {
        if budget.is_some_and(|budget| spent >= budget) {
            let all = stored.paths.len();
            session.weaken(
                None,
                &format!("the time ended after {done} of the corpus's {all} entries"),
            );
            break;
        }
        let (started, groups) = (Instant::now(), session.log().groups.len());
        let screens = is_search && task.oracle.is_some() && spent >= TIME_IN_FRESH_PROCESSES;
        let (paths, drawn): (Vec<_>, Vec<_>) =
            entries.by_ref().take(if screens { BATCH } else { 1 }).unzip();
        let drawn = drawn.into_iter().collect::<Result<Vec<_>>>()?;
        let passed = if screens { screen(session, &mut screener, &drawn)? } else { vec![false] };
        done += paths.len();
        for ((path, drawn), has_passed) in paths.into_iter().zip(drawn).zip(passed) {
            session.summary().replayed += u64::from(has_passed);
            if !has_passed && let Some(why) = run_entry(session, &mut judge, drawn)? {
                session.warn(format!("{} is skipped, as {why}", path.display()));
            }
        }
        // One solution's failure takes no time from the others.
        if session.log().groups.len() == groups {
            spent += started.elapsed();
        }
    }
    Ok(())
}

/// Which of the entries every solution passes on its fast path. The others are for the judge.
fn screen(session: &mut Session, screener: &mut Screener, entries: &[Drawn]) -> Result<Vec<bool>> {
    let is_plain = |case: &Case| {
        let history = case.history();
        !(history.is_beyond_oracle
            || history.is_sanitized
            || history.verdict == Some(Verdict::Flaky))
    };
    let slot = |drawn: &Drawn| match drawn {
        Drawn::Case(case) if is_plain(case) => Slot::new(0, case.clone()),
        _ => Slot::empty(Fate::Skipped),
    };
    let (mut slots, mut passed): (Vec<_>, _) = (entries.iter().map(slot).collect(), Vec::new());
    let (open, time) = (&wanted_solutions(session), TIME_FOR_A_KNOWN_ANSWER);
    let rules = Rules::plain(open, true, time);
    while passed.len() < slots.len() && !session.plan.is_interrupted() {
        let rest = &mut slots[passed.len()..];
        let screening = screener.screen(rest, rules)?;
        let is_clear = |at| screening.anomalies.iter().all(|(other, _)| *other != at);
        passed.extend(
            (0..screening.reach).map(|at| rest[at].result.fate == Fate::Compared && is_clear(at)),
        );
    }
    Ok(passed)
}
