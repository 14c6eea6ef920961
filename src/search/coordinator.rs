//! Takes the workers' results in index order, and makes every decision of a search.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::ladder::Ladder;
use super::queue::{Queue, StopGuard, WorkerPolicy};
use super::tally::Tally;
use super::worker::{ChunkResult, Worker};
use crate::cases::{CaseSource, Fate, Traits};
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::judge::{Anomaly, Finding, Judge, Suspect, probes};
use crate::log::Ending;
use crate::session::Session;
use crate::store::Position;
use crate::task::Task;
use crate::text::count;
use crate::vocabulary::Verdict;

const TICK: Duration = Duration::from_millis(50);
/// Beside the source's own patience, a search waits this many cases for each known input.
const PATIENCE_FOR_EACH_INPUT: u64 = 100;
const CASES_BEFORE_SILENCE_IS_ODD: u64 = 200;

/// Searches the session's task. Gives no ending if it is interrupted.
pub(super) fn search(session: &mut Session, source: &dyn CaseSource) -> Result<Option<Ending>> {
    let (task, plan) = (session.task(), session.plan);
    let Position { next_index, distinct, frontier, has_gaps } = session.position().clone();
    let hash = distinct.hash;
    probes::check_validator_accepts(task, source, &session.cancel())?;
    let mut coordinator = Coordinator {
        task,
        source,
        traits: source.traits(),
        committed: next_index,
        tally: Tally::new(session.summary(), distinct),
        ladder: Ladder::new(source.traits(), task.oracle_timeout, frontier),
        judge: Judge::new(task, plan.cancel()),
        open: session.open_solutions(),
        oracle_spoke: false,
        has_gaps,
        session,
    };
    let queue = &Queue::new(coordinator.policy(), plan.jobs, coordinator.session.cancel());
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(plan.jobs)
        .stack_size(stack_size(task))
        .build()
        .with_context(|| format!("cannot start {} workers: try fewer --jobs", plan.jobs))?;

    let (sender, results) = mpsc::channel();
    let ending = pool.in_place_scope(|scope| {
        let _guard = StopGuard(queue);
        for sender in std::iter::repeat_n(sender, plan.jobs) {
            scope.spawn(move |_| Worker::new(task, source, queue, hash).work(&sender));
        }
        coordinator.gather(queue, &results)
    });
    coordinator.write_down(true);
    coordinator.conclude(ending?)
}

/// A function in our own process recurses on a worker's stack.
fn stack_size(task: &Task) -> usize {
    const FOR_OURSELVES: usize = 8 << 20;
    let has_function = task.actors().any(|actor| actor.program().is_none());
    FOR_OURSELVES + if has_function { task.limits.stack as usize } else { 0 }
}

struct Coordinator<'c, 's> {
    session: &'c mut Session<'s>,
    task: &'s Task,
    source: &'c dyn CaseSource,
    traits: Traits,
    committed: u64,
    tally: Tally,
    ladder: Ladder,
    judge: Judge<'s>,
    open: Vec<bool>,
    oracle_spoke: bool,
    has_gaps: bool,
}

impl Coordinator<'_, '_> {
    fn policy(&self) -> WorkerPolicy {
        let left = self.session.plan.cases.map(|cases| cases.saturating_sub(self.tally.cases));
        WorkerPolicy {
            gate: self.ladder.gate().clone(),
            open: self.open.clone(),
            keep_going: self.session.plan.keep_going,
            committed: self.committed,
            // Of a source that has an end, one more, to learn whether any are left.
            wanted: left.unwrap_or(u64::MAX).min(u64::MAX / 4) + u64::from(self.has_an_end()),
        }
    }

    fn has_an_end(&self) -> bool {
        self.traits.patience.is_none()
    }

    fn gather(&mut self, queue: &Queue, results: &Receiver<ChunkResult>) -> Result<Option<Ending>> {
        let mut waiting = BTreeMap::new();
        let mut ticked = Instant::now();
        if !self.has_an_end() && self.has_enough() {
            return Ok(Some(Ending::Cases));
        }
        loop {
            match results.recv_timeout(TICK) {
                Ok(chunk) => _ = waiting.insert(chunk.start, chunk),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            while let Some(chunk) = waiting.remove(&self.committed) {
                let ending = self.commit(chunk, queue)?;
                if ending.is_some() || self.session.plan.is_interrupted() {
                    return Ok(ending);
                }
                queue.publish(self.policy());
            }
            if queue.cancel.is_due() {
                queue.stop();
            }
            if ticked.elapsed() >= TICK {
                ticked = Instant::now();
                let saves = self.session.is_save_due();
                self.write_down(saves);
                self.session.tick();
                if saves {
                    self.session.save()?;
                }
            }
        }
        if self.session.plan.is_interrupted() {
            return Ok(None);
        }
        // Time is up and has left gaps, but a failure beyond them is still a failure.
        for chunk in waiting.into_values() {
            if let Some(ending) = self.commit(chunk, queue)? {
                return Ok(Some(ending));
            }
        }
        Ok(Some(Ending::Time).filter(|_| !self.session.plan.is_interrupted()))
    }

    fn has_enough(&self) -> bool {
        self.session.plan.cases.is_some_and(|cases| self.tally.cases >= cases)
    }

    /// Counts a chunk's results. It stops short if the search ends, or is interrupted.
    fn commit(&mut self, chunk: ChunkResult, queue: &Queue) -> Result<Option<Ending>> {
        self.oracle_spoke |= chunk.oracle_spoke;
        let is_done = chunk.is_last && chunk.start == self.committed;
        let mut anomalies = chunk.anomalies.into_iter().peekable();
        for (at, result) in chunk.results.iter().enumerate() {
            if self.has_enough() {
                return Ok(Some(Ending::Cases));
            }
            let was_run = matches!(result.fate, Fate::Compared | Fate::TooCostly);
            // A worker may have run ahead of the case that closed this one's cell.
            let counts = was_run && !self.ladder.gate().is_closed(result.cell);
            if counts && self.ladder.record(result.cell, result.nanos, result.is_slow) {
                let least = self.tally.oracle_slow_at.get_or_insert(result.size);
                *least = result.size.min(*least);
            }
            while let Some((_, anomaly)) = anomalies.next_if(|(place, _)| *place == at) {
                match anomaly {
                    _ if !counts => {}
                    Anomaly::Fault(error) => return Err(error),
                    Anomaly::Suspect(suspect) if self.pursue(&suspect, queue)? => {}
                    Anomaly::Suspect(_) => return Ok(None),
                }
            }
            match result.fate {
                Fate::Compared if counts => self.tally.count(result),
                Fate::Thinned => {}
                fate => {
                    self.tally.skip();
                    self.has_gaps |= fate != Fate::Refused;
                }
            }
            self.source.learn(self.committed, result);
            self.committed += 1;
            if let Some(ending) = self.ending() {
                return Ok(Some(ending));
            }
        }
        if let Some(warning) = chunk.warning.filter(|_| !self.session.plan.is_interrupted()) {
            self.session.warn(warning);
        }
        if self.tally.cases >= CASES_BEFORE_SILENCE_IS_ODD {
            self.check_oracle_speaks()?;
        }
        self.ladder.update(chunk.worked, chunk.oracle_least);
        chunk.error.map_or(Ok(is_done.then_some(Ending::AllInputs)), Err)
    }

    fn ending(&self) -> Option<Ending> {
        let Tally { stale, distinct, .. } = &self.tally;
        if !self.open.contains(&true) {
            return Some(Ending::Failure);
        }
        let patience = self.traits.patience?;
        if self.has_enough() {
            return Some(Ending::Cases);
        }
        let is_stale = *stale >= patience
            && *stale >= PATIENCE_FOR_EACH_INPUT.saturating_mul(distinct.count());
        is_stale.then_some(Ending::NoNewInputs)
    }

    /// Says whether the suspicion was settled; if not, a resumed run meets it again.
    fn pursue(&mut self, suspect: &Suspect, queue: &Queue) -> Result<bool> {
        let solution = suspect.solution;
        let is_old_news = |verdict| failure::count_if_known(self.session, solution, verdict);
        if !self.open[solution] || suspect.attempt.verdict().is_some_and(is_old_news) {
            return Ok(true);
        }
        let evidence = match self.judge.confirm(suspect)? {
            Finding::Failed(evidence) => *evidence,
            finding => return Ok(!matches!(finding, Finding::Cancelled)),
        };
        if evidence.verdict == Verdict::WrongAnswer {
            self.check_oracle_speaks()?;
        }
        self.open[solution] = self.session.plan.keep_going;
        if !self.open.contains(&true) {
            queue.stop();
        }
        self.write_down(true);
        failure::keep(
            self.session,
            &ConfirmedFailure::new(solution, evidence, Shrinking::ToTheLeast),
        )?;
        Ok(true)
    }

    fn check_oracle_speaks(&mut self) -> Result<()> {
        if !self.oracle_spoke {
            probes::check_oracle_speaks(self.task, self.source, &self.session.plan.cancel())?;
            self.oracle_spoke = true;
        }
        Ok(())
    }

    /// Copies the counts into the log and, if it is about to be saved, the position into the state.
    fn write_down(&mut self, with_position: bool) {
        let (has_no_repeats, summary) = (self.has_an_end(), self.session.summary());
        self.tally.write_to(summary);
        if has_no_repeats {
            summary.distinct = summary.cases;
        }
        if with_position {
            *self.session.position() = Position {
                next_index: self.committed,
                distinct: self.tally.distinct.for_storing(),
                frontier: self.ladder.frontier().clone(),
                has_gaps: self.has_gaps,
            };
        }
    }

    /// Refuses to call a search green that compared nothing, and warns of one that compared little.
    fn conclude(&mut self, ending: Option<Ending>) -> Result<Option<Ending>> {
        let (task, Tally { cases, skipped, oracle_slow_at, .. }) = (self.task, &self.tally);
        let (cases, distinct) = (*cases, self.tally.distinct.count());
        if ending.is_none() || !self.session.log().groups.is_empty() {
            return Ok(ending);
        }
        if cases == 0 {
            let cause = match &task.oracle {
                Some(oracle) if oracle_slow_at.is_some() => format!(
                    "even the smallest was too much for {oracle}: narrow the input with --where, or \
                     raise --oracle-timeout"
                ),
                _ if *skipped > 0 => format!("all {skipped} were refused, or beyond the oracle"),
                _ if ending == Some(Ending::AllInputs) => "the spec allows no input".into(),
                _ => "the time ended before the first was done: give more --time".into(),
            };
            bail!("no case of {} could run: {cause}", task.name);
        }
        self.check_oracle_speaks()?;
        let is_repetitive =
            ending == Some(Ending::NoNewInputs) || (distinct <= 100 && distinct * 5 <= cases);
        let counts =
            format!("only {} in {}", count(distinct, "distinct input"), count(cases, "case"));
        match &self.traits.author {
            Some(generator) if is_repetitive || (distinct == 1 && cases > 1) => self.session.warn(
                format!("{generator} printed {counts}: does it use the seed that it is given?"),
            ),
            None if ending == Some(Ending::NoNewInputs) => self.session.warn(format!(
                "{} ended early, with {counts}: --exhaustive would tell whether those are all",
                task.name
            )),
            _ => {}
        }
        Ok(ending)
    }
}
