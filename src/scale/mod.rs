//! Runs solutions at sizes that no oracle reaches, to see whether they keep to their limits.
//!
//! A [`hunt`] and its [`climb`] choose the cases, a [`measurer`] has each judged, and [`growth`]
//! fits the times. One process runs at a time, so that none slows another down.

mod climb;
mod growth;
mod hunt;
mod measurer;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use crate::cases::Shaped;
use crate::failure::{self, ConfirmedFailure, Shrinking};
use crate::log::{Ending, RunLog, Scaling};
use crate::program::Limits;
use crate::session::{Event, Job, Purpose, Session};
use crate::spec::Spec;
use crate::task::Actor;
use crate::vocabulary::Verdict;
use hunt::Hunt;
use measurer::{Measurer, ScaleFailure};

/// These leave room in a minute for compiling.
pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(40);
pub(crate) const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(8);
/// The least part of a C or C++ solution's time that is left for the sanitizers.
const SANITIZER_SHARE: f64 = 0.2;
/// The sanitizers slow a program down, and running out of time under them is no failure.
const SANITIZER_SLOWDOWN: u32 = 3;

pub(crate) fn run(job: Job, sanitize: bool) -> RunLog {
    Session::run(job, Purpose::Scale, |session| {
        let spec = session.task().spec.as_ref().context(
            "scale takes its sizes and shapes from a spec: write an input.spec (`gainsay init \
             --from sample.in` drafts one), or pass --spec",
        )?;
        let mut run = ScaleRun::new(session, spec);
        let count = run.session.task().solutions.len();
        for solution in 0..count {
            let share = run.session.time_left().unwrap_or(DEFAULT_TIME) / (count - solution) as u32;
            let reference = if solution == 0 { None } else { run.reference() };
            run.examine(solution, reference, share, sanitize)?;
            if run.session.plan.is_interrupted() {
                return Ok(None);
            }
        }
        Ok(Some(Ending::Scaled))
    })
}

/// For a search: hunts for an input on which one solution breaks a limit, and keeps any failure.
pub(crate) fn hunt_down(session: &mut Session, solution: usize, time: Duration) -> Result<()> {
    let (task, cancel) = (session.task(), session.plan.cancel());
    let Some(spec) = &task.spec else { return Ok(()) };
    let actor = task.solutions[solution].clone();
    let measurer = Measurer::new(task, solution, actor, task.limits, (time, cancel));
    let mut run = ScaleRun::new(session, spec);
    let failure = Hunt::new(&mut run, measurer).slowest(time)?;
    run.session.count_tests(solution, run.inputs.len() as u64);
    let is_news =
        |it: &ScaleFailure| run.session.log().group(solution, it.evidence.verdict).is_none();
    failure.filter(is_news).map_or(Ok(()), |failure| run.keep(failure))
}

struct ScaleRun<'s, 'a> {
    session: &'s mut Session<'a>,
    cases: Shaped<'a>,
    /// Hashes of the inputs that have been run.
    inputs: FxHashSet<u64>,
}

impl<'s, 'a> ScaleRun<'s, 'a> {
    fn new(session: &'s mut Session<'a>, spec: &'a Spec) -> Self {
        Self { session, cases: Shaped::unsparing(spec), inputs: FxHashSet::default() }
    }

    /// The first solution, and the size up to which its answers can be taken as right.
    fn reference(&mut self) -> Option<(&'a Actor, u64)> {
        let (task, log) = (self.session.task(), self.session.log());
        let first = task.solutions.first().filter(|_| task.interactor.is_none())?;
        let Some(failed) = log.groups.iter().find(|it| it.solution == 0) else {
            return Some((first, u64::MAX));
        };
        let name = &first.name;
        if !matches!(failed.verdict, Verdict::Timeout | Verdict::MemoryLimit) {
            self.session.warn(format!(
                "no answers are compared, as the first solution, {name}, has failed"
            ));
            return None;
        }
        let points = log.summary.scaling.first().map_or(&[][..], |it| &it.points);
        let size = points.iter().rfind(|point| point.verdict.is_none()).map_or(0, |it| it.size);
        self.session
            .warn(format!("answers are compared with those of {name} only up to size {size}"));
        Some((first, size))
    }

    fn examine(
        &mut self,
        solution: usize,
        reference: Option<(&'a Actor, u64)>,
        time: Duration,
        sanitize: bool,
    ) -> Result<()> {
        let (task, plan, started) = (self.session.task(), self.session.plan, Instant::now());
        let actor = &task.solutions[solution];
        let sanitizes = sanitize && actor.program().is_some_and(|program| program.can_sanitize());
        let for_sanitizers = time.mul_f64(if sanitizes { SANITIZER_SHARE } else { 0.0 });
        let mut measurer =
            Measurer::new(task, solution, actor.clone(), task.limits, (time, plan.cancel()));
        measurer.reference = reference;
        let mut hunt = Hunt::new(self, measurer);
        let mut failure = hunt.slowest(time - for_sanitizers)?;
        let rungs = hunt.into_rungs();
        if let Some(first) = failure.take_if(|failure| failure.solution != solution) {
            // The first solution has failed on a case that its own hunt did not have.
            self.keep(first)?;
            return self.examine(solution, None, time / 2, sanitize);
        }
        let mut scaling = growth::summarize(&actor.name, rungs, &task.limits);
        if scaling.points.is_empty() && !plan.is_interrupted() {
            bail!(
                "no case could run: the spec gave none, the validator refused them all, or --time is too short"
            );
        }
        let mut result = Ok(());
        if sanitizes && failure.is_none() && !plan.is_interrupted() {
            let left = time.saturating_sub(started.elapsed()).max(for_sanitizers);
            result = self.sanitize(solution, left, &mut scaling).map(|found| failure = found);
        }
        if !scaling.points.is_empty() {
            self.session.tell(Event::Scaled(&scaling));
            self.session.summary().scaling.push(scaling);
        }
        result.and(failure.map_or(Ok(()), |failure| self.keep(failure)))
    }

    fn sanitize(
        &mut self,
        solution: usize,
        time: Duration,
        scaling: &mut Scaling,
    ) -> Result<Option<ScaleFailure>> {
        let (task, plan) = (self.session.task(), self.session.plan);
        let Some(twin) = self.session.with_sanitizers(&task.solutions[solution]) else {
            return Ok(None);
        };
        let limits =
            Limits { time: task.limits.time.saturating_mul(SANITIZER_SLOWDOWN), ..task.limits };
        let measurer = Measurer::new(task, solution, twin, limits, (time, plan.cancel()));
        let (cases, failure) = Hunt::new(self, measurer).largest(time)?;
        scaling.sanitized_cases = cases;
        if cases == 0 && !plan.is_interrupted() {
            let name = &scaling.solution;
            self.session.warn(format!(
                "{name} finished no case under the sanitizers: raise --timeout or --time"
            ));
        }
        Ok(failure)
    }

    fn keep(&mut self, ScaleFailure { solution, evidence }: ScaleFailure) -> Result<()> {
        let how = if evidence.solution.sanitized { ", under the sanitizers" } else { "" };
        let mut notes = vec![format!("found at {}{how}", evidence.case.origin)];
        let first = evidence.policy.oracle().filter(|_| evidence.verdict == Verdict::WrongAnswer);
        notes
            .extend(first.map(|first| format!("what is expected is the answer of {}", first.name)));
        let shrinking = match evidence.verdict {
            Verdict::WrongAnswer | Verdict::Crash => Shrinking::OnlyByMuch,
            _ => Shrinking::Never,
        };
        let confirmed =
            ConfirmedFailure { notes, ..ConfirmedFailure::new(solution, *evidence, shrinking) };
        failure::keep(self.session, &confirmed)
    }

    /// Counts an input that has been run, by its hash and size, or one that could not be.
    fn count(&mut self, run: Option<(u64, u64)>) {
        let (is_part_of_a_search, summary) =
            (self.session.purpose == Purpose::Search, self.session.summary());
        match run {
            // A search's own counts are of other cases.
            _ if is_part_of_a_search => self.inputs.extend(run.map(|(hash, _)| hash)),
            Some((hash, size)) => {
                self.inputs.insert(hash);
                (summary.cases, summary.distinct) = (summary.cases + 1, self.inputs.len() as u64);
                summary.largest_size = summary.largest_size.max(size);
            }
            None => summary.skipped += 1,
        }
        self.session.tick();
    }
}
