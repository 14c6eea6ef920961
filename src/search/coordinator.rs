//! Takes the workers' results in index order, and makes every decision of a search.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::cases::Seeds;
use super::confirm::confirm;
use super::ladder::{Kind, Ladder};
use super::piece::{Outcome, Piece, Sight, Suspect};
use super::probes;
use super::pursuit::{self, Lead};
use super::queue::{Orders, Queue, StopGuard};
use super::session::Session;
use super::tally::Tally;
use super::worker::Worker;
use crate::judge::{Finding, Referee, Verdict};
use crate::report::{Ending, Position, count};
use crate::task::Task;

const TICK: Duration = Duration::from_millis(50);
/// The search ends once this many cases in a row, and a hundred for each known input, were not new.
const PATIENCE_FOR_SPEC: u64 = 20_000;
const PATIENCE_FOR_GENERATOR: u64 = 1000;
const PATIENCE_FOR_EACH_INPUT: u64 = 100;
const CASES_BEFORE_SILENCE_IS_ODD: u64 = 200;

/// Searches the session's task. Gives no ending if it is interrupted.
pub(super) fn search(session: &mut Session) -> Result<Option<Ending>> {
    let (task, plan) = (session.task(), session.plan);
    let kind = match &task.generator {
        _ if plan.exhaustive => Kind::Exhaustive,
        Some(_) => Kind::Generator,
        None => Kind::Spec,
    };
    let Position { next_index, distinct, frontier, has_gaps } = session.position().clone();
    let seeds = Seeds::new(task, session.seed, plan.shard);
    if kind == Kind::Spec {
        probes::check_validator_accepts(task, &seeds, &session.cancel())?;
    }
    let mut coordinator = Coordinator {
        task,
        kind,
        seeds: &seeds,
        committed: next_index,
        tally: Tally::new(session.task_report(), distinct),
        ladder: Ladder::new(kind, task.oracle_timeout, frontier),
        referee: Referee::new(task),
        open: session.open_solutions(),
        oracle_spoke: false,
        has_gaps,
        session,
    };
    let listing = task.spec.as_ref().filter(|_| plan.exhaustive).map(|spec| spec.enumerate());
    let queue = Queue::new(coordinator.orders(), listing, plan.jobs, coordinator.session.cancel());
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(plan.jobs)
        .stack_size(stack_size(task))
        .build()
        .with_context(|| format!("cannot start {} workers: try fewer --jobs", plan.jobs))?;

    let (sender, results) = mpsc::channel();
    let ending = pool.in_place_scope(|scope| {
        let _guard = StopGuard(&queue);
        let (queue, seeds) = (&queue, Some(&seeds).filter(|_| !plan.exhaustive));
        for sender in std::iter::repeat_n(sender, plan.jobs) {
            scope.spawn(move |_| Worker::new(task, seeds, plan.keep_going, queue).work(&sender));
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
    kind: Kind,
    seeds: &'c Seeds,
    committed: u64,
    tally: Tally,
    ladder: Ladder,
    referee: Referee<'s>,
    open: Vec<bool>,
    oracle_spoke: bool,
    has_gaps: bool,
}

impl Coordinator<'_, '_> {
    fn orders(&self) -> Orders {
        // One more than `--exhaustive` needs, so that it learns whether there are any left.
        let extra = u64::from(self.kind == Kind::Exhaustive);
        let left = self.session.plan.cases.map(|cases| cases.saturating_sub(self.tally.cases));
        let wanted = left.unwrap_or(u64::MAX).min(u64::MAX / 4) + extra;
        Orders {
            gate: self.ladder.gate().clone(),
            open: self.open.clone(),
            committed: self.committed,
            wanted,
        }
    }

    fn gather(&mut self, queue: &Queue, results: &Receiver<Piece>) -> Result<Option<Ending>> {
        let mut waiting = BTreeMap::new();
        let mut ticked = Instant::now();
        if self.kind != Kind::Exhaustive && self.has_enough() {
            return Ok(Some(Ending::Cases));
        }
        loop {
            match results.recv_timeout(TICK) {
                Ok(piece) => _ = waiting.insert(piece.start, piece),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            while let Some(piece) = waiting.remove(&self.committed) {
                let ending = self.commit(piece, queue)?;
                if ending.is_some() || self.session.plan.is_interrupted() {
                    return Ok(ending);
                }
                queue.publish(self.orders());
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
        if queue.total() == Some(self.committed) {
            return Ok(Some(Ending::AllInputs));
        }
        // Time is up and has left gaps, but a failure beyond them is still a failure.
        for piece in waiting.into_values() {
            if let Some(ending) = self.commit(piece, queue)? {
                return Ok(Some(ending));
            }
        }
        Ok(Some(Ending::Time).filter(|_| !self.session.plan.is_interrupted()))
    }

    fn has_enough(&self) -> bool {
        self.session.plan.cases.is_some_and(|cases| self.tally.cases >= cases)
    }

    /// Counts a piece's records. It stops short if the search ends, or is interrupted.
    fn commit(&mut self, piece: Piece, queue: &Queue) -> Result<Option<Ending>> {
        self.oracle_spoke |= piece.oracle_spoke;
        let mut sightings = piece.sightings.into_iter().peekable();
        for (at, record) in piece.records.iter().enumerate() {
            if self.has_enough() {
                return Ok(Some(Ending::Cases));
            }
            let was_run = matches!(record.outcome, Outcome::Compared | Outcome::Beyond);
            // A worker may have run ahead of the case that closed this one's cell.
            let counts = was_run && !self.ladder.gate().is_closed(record.cell);
            if counts && self.ladder.record(record.cell, record.nanos, record.is_slow) {
                let least = self.tally.oracle_slow_at.get_or_insert(record.size);
                *least = record.size.min(*least);
            }
            while let Some(sighting) = sightings.next_if(|sighting| sighting.record == at) {
                match sighting.what {
                    _ if !counts => {}
                    Sight::Fault(error) => return Err(error),
                    Sight::Suspect(suspect) if self.pursue(&suspect, queue)? => {}
                    Sight::Suspect(_) => return Ok(None),
                }
            }
            match record.outcome {
                Outcome::Compared if counts => self.tally.count(record),
                Outcome::Thinned => {}
                outcome => {
                    self.tally.skip();
                    self.has_gaps |= outcome != Outcome::Refused;
                }
            }
            self.committed += 1;
            if let Some(ending) = self.ending() {
                return Ok(Some(ending));
            }
        }
        if let Some(warning) = piece.warning.filter(|_| !self.session.plan.is_interrupted()) {
            self.session.warn(warning);
        }
        if self.tally.cases >= CASES_BEFORE_SILENCE_IS_ODD {
            self.check_oracle_speaks()?;
        }
        self.ladder.update(piece.worked, piece.oracle_least);
        piece.error.map_or(Ok(None), Err)
    }

    fn ending(&self) -> Option<Ending> {
        let patience =
            if self.kind == Kind::Spec { PATIENCE_FOR_SPEC } else { PATIENCE_FOR_GENERATOR };
        let Tally { stale, distinct, .. } = &self.tally;
        if !self.open.contains(&true) {
            Some(Ending::Failure)
        } else if self.kind == Kind::Exhaustive {
            None
        } else if self.has_enough() {
            Some(Ending::Cases)
        } else {
            (*stale >= patience
                && *stale >= PATIENCE_FOR_EACH_INPUT.saturating_mul(distinct.count()))
            .then_some(Ending::NoNewInputs)
        }
    }

    /// Says whether the suspicion was settled; if not, a resumed run meets it again.
    fn pursue(&mut self, suspect: &Suspect, queue: &Queue) -> Result<bool> {
        let solution = suspect.solution;
        let is_old_news = |verdict| pursuit::count_if_known(self.session, solution, verdict);
        if !self.open[solution] || suspect.attempt.verdict().is_some_and(is_old_news) {
            return Ok(true);
        }
        let evidence =
            match confirm(self.task, &mut self.referee, suspect, &self.session.plan.cancel())? {
                Finding::Failed(evidence) => *evidence,
                Finding::Cancelled => return Ok(false),
                Finding::Passed(_) | Finding::Unjudged => return Ok(true),
            };
        if evidence.verdict == Verdict::WrongAnswer {
            self.check_oracle_speaks()?;
        }
        self.open[solution] = self.session.plan.keep_going;
        if !self.open.contains(&true) {
            queue.stop();
        }
        self.write_down(true);
        pursuit::pursue(self.session, Lead::new(solution, suspect.origin.clone(), evidence))?;
        Ok(true)
    }

    fn check_oracle_speaks(&mut self) -> Result<()> {
        if !self.oracle_spoke {
            probes::check_oracle_speaks(self.task, self.seeds, &self.session.plan.cancel())?;
            self.oracle_spoke = true;
        }
        Ok(())
    }

    /// Copies the counts into the report and, if it is about to be saved, the position into the state.
    fn write_down(&mut self, with_position: bool) {
        let report = self.session.task_report();
        self.tally.write_to(report);
        if self.kind == Kind::Exhaustive {
            report.distinct = report.cases;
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
        if ending.is_none() || self.session.has_failures() {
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
        match &task.generator {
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
