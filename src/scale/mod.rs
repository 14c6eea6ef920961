//! Runs solutions at sizes that no oracle reaches, to see whether they keep to their limits.
//!
//! A [`hunt`] chooses the cases, a [`gauge`] runs and judges each, [`growth`] fits the times, and
//! [`keep`] saves what fails. One process runs at a time, so that none slows another down.

mod cases;
mod gauge;
mod growth;
mod hunt;
mod keep;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::judge::Verdict;
use crate::program::ExecutionMode;
use crate::report::{
    Ending, Event, OutFolder, ProgramReport, Report, RunState, Scaling, Status, TaskReport,
    explain, printable,
};
use crate::search::{Observer, Plan, unless_interrupted};
use crate::task::{Actor, Task};
use cases::Cases;
use gauge::{Breach, Gauge, Reference};
use hunt::Hunt;

/// These leave room in a minute for compiling.
pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(40);
pub(crate) const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(8);
/// The least part of a C or C++ solution's time that is left for the sanitizers.
const SANITIZER_SHARE: f64 = 0.2;
/// The sanitizers slow a program down, and running out of time under them is no failure.
const SANITIZER_SLOWDOWN: u32 = 3;

pub(crate) fn run(
    task: &Task,
    plan: &Plan,
    sanitize: bool,
    out: Option<&OutFolder>,
    observer: Observer,
) -> Result<Report> {
    let spec = task.spec.as_ref().context(
        "scale takes its sizes and shapes from a spec: write an input.spec (`gainsay init --from \
         sample.in` drafts one), or pass --spec",
    )?;
    if let Some(out) = out
        && matches!(OutFolder::read_state(out.path())?, Some(Ok(state)) if !state.finished)
    {
        bail!(
            "{} holds a run that can still be resumed: choose another --out",
            out.path().display()
        );
    }
    let seed = plan.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let program = |it: &Actor| ProgramReport {
        role: it.role,
        name: it.name.clone(),
        way: ExecutionMode::Spawn.to_string(),
        notes: Vec::new(),
    };
    let own = TaskReport {
        name: task.name.clone(),
        fingerprint: task.fingerprint() + "-scale",
        spec: task.spec_name.clone(),
        programs: task.actors().map(program).collect(),
        ..TaskReport::default()
    };
    let report = Report { seed: Some(seed.to_string()), tasks: vec![own], ..Report::new() };
    observer(Event::Started { task: &report.tasks[0], seed: report.seed.as_deref() });

    let mut survey = Survey {
        task,
        cases: Cases::new(spec),
        plan,
        seed,
        observer,
        report,
        started: Instant::now(),
        inputs: Default::default(),
    };
    let result = survey.all_solutions(sanitize);
    let mut state = RunState { finished: true, ..RunState::new(survey.finish(result)) };
    if let Some(Err(error)) = out.map(|out| out.write(&state)) {
        (state.report.status, state.report.error) = (Status::Error, Some(explain(&error)));
    }
    Ok(state.report)
}

/// One run of `scale`.
struct Survey<'a> {
    task: &'a Task,
    cases: Cases<'a>,
    plan: &'a Plan,
    seed: u64,
    observer: Observer<'a>,
    report: Report,
    /// Moved on by the time spent compiling.
    started: Instant,
    /// Hashes of the inputs that have been run.
    inputs: rustc_hash::FxHashSet<u64>,
}

impl Survey<'_> {
    fn all_solutions(&mut self, sanitize: bool) -> Result<()> {
        let task = self.task;
        for (at, solution) in task.solutions.iter().enumerate() {
            let left = self.budget().saturating_sub(self.started.elapsed());
            let share = left / (task.solutions.len() - at) as u32;
            let reference = if at == 0 { None } else { self.reference() };
            self.examine(solution, reference, share, sanitize)?;
            if self.plan.is_interrupted() {
                break;
            }
        }
        Ok(())
    }

    /// The first solution, for as far as its answers can be taken as right.
    fn reference(&mut self) -> Option<Reference> {
        let first = self.task.solutions.first().filter(|_| self.task.interactor.is_none())?;
        let failure = self.report.failures.iter().find(|failure| failure.solution == first.name);
        let up_to = match failure.map(|failure| failure.verdict) {
            None => u64::MAX,
            Some(Verdict::Timeout | Verdict::MemoryLimit) => {
                let points = self.report.tasks[0].scaling.first().map_or(&[][..], |it| &it.points);
                let size =
                    points.iter().rfind(|point| point.verdict.is_none()).map_or(0, |it| it.size);
                self.warn(format!(
                    "answers are compared with those of {} only up to size {size}",
                    first.name
                ));
                size
            }
            Some(_) => {
                self.warn(format!(
                    "no answers are compared, as the first solution, {}, has failed",
                    first.name
                ));
                return None;
            }
        };
        Some(Reference { solution: first.clone(), up_to })
    }

    fn examine(
        &mut self,
        solution: &Actor,
        reference: Option<Reference>,
        time: Duration,
        sanitize: bool,
    ) -> Result<()> {
        let sanitize = sanitize && solution.program().is_some_and(|program| program.can_sanitize());
        let (started, for_sanitizers) =
            (Instant::now(), time.mul_f64(if sanitize { SANITIZER_SHARE } else { 0.0 }));
        let judged = gauge::task_for(self.task, solution, reference.as_ref());
        let mut hunt = Hunt::new(self, Gauge::new(&judged, reference.map_or(0, |it| it.up_to)));
        let mut breach = hunt.slowest(time - for_sanitizers)?;
        let rungs = hunt.into_rungs();
        if let Some(first) = breach.take_if(|breach| breach.task.solutions[0].name != solution.name)
        {
            // The first solution has failed on a case that its own hunt did not have.
            keep::keep(self, *first)?;
            return self.examine(solution, None, time / 2, sanitize);
        }
        let mut scaling = growth::summarize(&solution.name, rungs, &self.task.limits);
        if scaling.points.is_empty() && !self.plan.is_interrupted() {
            bail!("no case could run: the spec gave none, or the validator refused them all");
        }
        let mut result = Ok(());
        if sanitize && breach.is_none() && !self.plan.is_interrupted() {
            let left = time.saturating_sub(started.elapsed()).max(for_sanitizers);
            result = self.sanitize(solution, left, &mut scaling).map(|found| breach = found);
        }
        if !scaling.points.is_empty() {
            (self.observer)(Event::Scaled(&scaling));
            self.report.tasks[0].scaling.push(scaling);
        }
        result.and(breach.map_or(Ok(()), |breach| keep::keep(self, *breach)))
    }

    fn sanitize(
        &mut self,
        solution: &Actor,
        time: Duration,
        scaling: &mut Scaling,
    ) -> Result<Option<Box<Breach>>> {
        let (plain, before) = (solution.clone(), Instant::now());
        let built = unless_interrupted(&self.plan.cancel(), move || plain.with_sanitizers());
        self.started += before.elapsed();
        let twin = match built {
            Some(Ok(Some(twin))) => twin,
            Some(Err(error)) => {
                self.warn(format!("{} is not run under the sanitizers: {error:#}", solution.name));
                return Ok(None);
            }
            _ => return Ok(None),
        };
        let mut judged = gauge::task_for(self.task, &twin, None);
        judged.limits.time = judged.limits.time.saturating_mul(SANITIZER_SLOWDOWN);
        let (cases, breach) = Hunt::new(self, Gauge::new(&judged, 0)).largest(time)?;
        scaling.sanitized_cases = cases;
        if cases == 0 && !self.plan.is_interrupted() {
            self.warn(format!(
                "{} finished no case under the sanitizers: raise --timeout",
                solution.name
            ));
        }
        Ok(breach)
    }

    fn budget(&self) -> Duration {
        self.plan.time.unwrap_or(DEFAULT_TIME)
    }

    /// Counts an input that has been run, or one that could not be.
    fn count(&mut self, run: Option<(u64, u64)>) {
        let (seconds, budget) = (self.started.elapsed().as_secs_f64(), self.budget().as_secs_f64());
        let task = &mut self.report.tasks[0];
        match run {
            Some((hash, size)) => {
                self.inputs.insert(hash);
                (task.cases, task.distinct) = (task.cases + 1, self.inputs.len() as u64);
                task.largest_size = task.largest_size.max(size);
            }
            None => task.skipped += 1,
        }
        task.seconds = seconds;
        (self.observer)(Event::Progress { task, spent: Some(seconds / budget) });
    }

    fn warn(&mut self, warning: String) {
        let warning = printable(warning.as_bytes());
        if !self.report.warnings.contains(&warning) {
            (self.observer)(Event::Warning(&warning));
            self.report.warnings.push(warning);
        }
    }

    fn finish(self, result: Result<()>) -> Report {
        let mut report = self.report;
        report.tasks[0].seconds = self.started.elapsed().as_secs_f64();
        report.add_up();
        if !self.plan.is_interrupted() {
            report.error = result.err().as_ref().map(explain);
            report.tasks[0].ending = report.error.is_none().then_some(Ending::Scaled);
            report.status = match report.error {
                Some(_) => Status::Error,
                None if report.failures.is_empty() => Status::Passed,
                None => Status::Failed,
            };
        }
        (self.observer)(Event::Ended(&report.tasks[0]));
        report
    }
}
