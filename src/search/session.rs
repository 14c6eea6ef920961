//! One run from start to end: its state, its clock, and who is told of it.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::{Plan, tally};
use crate::corpus::Corpus;
use crate::program::{Cancel, ExecutionMode};
use crate::report::{
    Ending, Event, OutFolder, Position, ProgramReport, Report, RunState, Status, TaskReport,
    explain, printable,
};
use crate::task::{Actor, Task};

const SAVE_INTERVAL: Duration = Duration::from_secs(1);
const MOST_WARNINGS: usize = 50;

pub(crate) type Observer<'a> = &'a mut dyn FnMut(Event<'_>);

pub(super) struct Session<'a> {
    tasks: &'a [Task],
    pub plan: &'a Plan,
    out: Option<&'a OutFolder>,
    pub observer: Observer<'a>,
    pub state: RunState,
    pub seed: u64,
    /// The task at hand, and its clock; `None` between tasks.
    at: usize,
    clock: Option<Clock>,
    saved: Instant,
    /// When this process began the run, and how long it has since spent on failures of known kinds.
    pub started: Instant,
    pub on_known_failures: Duration,
}

struct Clock {
    since: Instant,
    before: f64,
    budget: Option<Duration>,
}

impl<'a> Session<'a> {
    pub fn open(
        tasks: &'a [Task],
        plan: &'a Plan,
        out: Option<&'a OutFolder>,
        observer: Observer<'a>,
    ) -> Result<Self> {
        let mut session = Self::new(tasks, plan, out, observer);
        session.state.report.seed = Some(session.seed.to_string());
        session.state.report.shard = plan.shard;
        let Some(out) = out else { return Ok(session) };
        let folder = out.path().display();
        match OutFolder::read_state(out.path())? {
            Some(Ok(old)) if old.finished => {}
            Some(Ok(old)) => match session.seed_for_resuming(&old) {
                Ok(seed) => {
                    (session.seed, session.state) = (seed, old);
                    let report = &mut session.state.report;
                    (report.status, report.error) = (Status::Interrupted, None);
                }
                Err(why) => session.warn(format!(
                    "the run in {folder} is not resumed, as {why}: counting starts anew"
                )),
            },
            Some(Err(damage)) => {
                session.warn(format!(
                    "the state in {folder} is damaged ({damage}): counting starts anew"
                ));
            }
            None => {}
        }
        Ok(session)
    }

    /// A run of one task that generates nothing, and keeps no state.
    pub fn once(
        task: &'a Task,
        plan: &'a Plan,
        observer: Observer<'a>,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Report {
        let mut session = Self::new(std::slice::from_ref(task), plan, None, observer);
        let result = session
            .begin(0, None)
            .and_then(|()| work(&mut session))
            .and_then(|()| session.end(Some(Ending::AllInputs).filter(|_| !plan.is_interrupted())));
        session.finish(result)
    }

    fn new(
        tasks: &'a [Task],
        plan: &'a Plan,
        out: Option<&'a OutFolder>,
        observer: Observer<'a>,
    ) -> Self {
        let describe = |task: &Task| TaskReport {
            name: task.name.clone(),
            spec: task.spec_name.clone(),
            fingerprint: task.fingerprint() + if plan.exhaustive { "-exhaustive" } else { "" },
            ..TaskReport::default()
        };
        let now = Instant::now();
        Self {
            tasks,
            plan,
            out,
            observer,
            state: RunState::new(Report {
                tasks: tasks.iter().map(describe).collect(),
                ..Report::new()
            }),
            seed: plan.seed.unwrap_or_else(|| rand::random::<u32>().into()),
            at: 0,
            clock: None,
            saved: now,
            started: now,
            on_known_failures: Duration::ZERO,
        }
    }

    fn seed_for_resuming(&self, old: &RunState) -> std::result::Result<u64, &'static str> {
        let (new, seed) =
            (&self.state.report, old.report.seed.as_deref().and_then(|it| it.parse().ok()));
        let identity = |task: &TaskReport| (task.name.clone(), task.fingerprint.clone());
        let is_sound = old.positions.len() == old.report.tasks.len()
            && old.report.tasks.iter().all(|task| (0.0..1e12).contains(&task.seconds));
        match seed {
            Some(seed) if self.plan.seed.is_some_and(|given| given != seed) => {
                Err("it has another seed")
            }
            _ if old.report.shard != new.shard => Err("it is another shard"),
            _ if !old.report.tasks.iter().map(identity).eq(new.tasks.iter().map(identity)) => {
                Err("the programs, the spec or the limits have changed")
            }
            Some(seed) if is_sound => Ok(seed),
            _ => Err("its state is damaged"),
        }
    }

    pub fn task(&self) -> &'a Task {
        &self.tasks[self.at]
    }

    pub fn task_report(&mut self) -> &mut TaskReport {
        &mut self.state.report.tasks[self.at]
    }

    pub fn position(&mut self) -> &mut Position {
        &mut self.state.positions[self.at]
    }

    pub fn has_failures(&self) -> bool {
        self.state.report.failures.iter().any(|failure| failure.task == self.task().name)
    }

    /// Which solutions are still to be tested.
    pub fn open_solutions(&self) -> Vec<bool> {
        let (task, failures) = (self.task(), &self.state.report.failures);
        let has_failed =
            |it: &Actor| failures.iter().any(|f| f.task == task.name && f.solution == it.name);
        task.solutions
            .iter()
            .map(|solution| self.plan.keep_going || !has_failed(solution))
            .collect()
    }

    /// Due when the run is interrupted, or the task's time is up.
    pub fn cancel(&self) -> Cancel {
        let deadline = self.clock.as_ref().and_then(|clock| {
            Some(clock.since + clock.budget?.saturating_sub(Duration::from_secs_f64(clock.before)))
        });
        Cancel { deadline, ..self.plan.cancel() }
    }

    /// Does something that the task's clock does not count, such as compiling.
    pub fn off_the_clock<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.clock.iter_mut().for_each(|clock| clock.since += started.elapsed());
        result
    }

    pub fn warn(&mut self, warning: String) {
        let (warnings, warning) = (&mut self.state.report.warnings, printable(warning.as_bytes()));
        if !warnings.contains(&warning) && warnings.len() < MOST_WARNINGS {
            (self.observer)(Event::Warning(&warning));
            warnings.push(warning);
        }
    }

    pub fn begin(&mut self, at: usize, budget: Option<Duration>) -> Result<()> {
        self.at = at;
        self.clock =
            Some(Clock { since: Instant::now(), before: self.task_report().seconds, budget });
        self.refresh();
        let report = &self.state.report;
        (self.observer)(Event::Started { task: &report.tasks[at], seed: report.seed.as_deref() });
        self.save()
    }

    /// Reports progress.
    pub fn tick(&mut self) {
        self.refresh();
        let task = &self.state.report.tasks[self.at];
        let by_time =
            self.clock.as_ref().and_then(|it| it.budget).map(|it| task.seconds / it.as_secs_f64());
        let by_cases = self.plan.cases.map(|cases| task.cases as f64 / cases as f64);
        let spent = by_time.into_iter().chain(by_cases).reduce(f64::max);
        (self.observer)(Event::Progress { task, spent });
    }

    pub fn end(&mut self, ending: Option<Ending>) -> Result<()> {
        self.refresh();
        self.clock = None;
        let report = self.task_report();
        report.ending = ending;
        if report.cases == 0 && ending.is_some() {
            (report.cases, report.distinct) = (report.replayed, report.replayed);
        }
        if report.cases == 0 && ending.is_some() && !self.has_failures() {
            let name = &self.task().name;
            bail!("no case of {name} could run: each was skipped");
        }
        (self.observer)(Event::Ended(&self.state.report.tasks[self.at]));
        Ok(())
    }

    pub fn is_save_due(&self) -> bool {
        self.out.is_some() && self.saved.elapsed() >= SAVE_INTERVAL
    }

    pub fn save(&mut self) -> Result<()> {
        self.refresh();
        let result = self.out.map_or(Ok(()), |out| out.write(&self.state));
        self.saved = Instant::now();
        result
    }

    /// Brings the clock, the programs' ways and the totals in the report up to date.
    fn refresh(&mut self) {
        if let Some(Clock { since, before, .. }) = self.clock {
            let programs = self.task().actors().map(|actor| ProgramReport {
                role: actor.role,
                name: actor.name.clone(),
                way: match &self.task().interactor {
                    Some(_) if actor.role.talks() => ExecutionMode::Spawn.to_string(),
                    _ => actor.mode().to_string(),
                },
                notes: actor.program().map(|it| it.notes()).unwrap_or_default(),
            });
            let programs = programs.collect();
            let report = self.task_report();
            (report.seconds, report.programs) = (before + since.elapsed().as_secs_f64(), programs);
            tally::extend_timeline(report);
        }
        self.state.report.add_up();
    }

    pub fn finish(mut self, result: Result<()>) -> Report {
        self.refresh();
        self.clock = None;
        let is_whole = self.state.report.tasks.iter().all(|task| task.ending.is_some());
        self.state.finished = is_whole && result.is_ok() && !self.plan.is_interrupted();
        let result = result.and(self.pin_entries());
        let report = &mut self.state.report;
        report.status = match &result {
            // The signal may have reached a program too, so an error now proves nothing.
            _ if self.plan.is_interrupted() => Status::Interrupted,
            Err(_) => Status::Error,
            Ok(()) if report.failures.is_empty() => Status::Passed,
            Ok(()) => Status::Failed,
        };
        report.error =
            result.err().filter(|_| report.status == Status::Error).as_ref().map(explain);
        if self.plan.exhaustive {
            let has_listed_all =
                report.tasks.iter().all(|task| task.ending == Some(Ending::AllInputs));
            report.complete =
                Some(has_listed_all && !self.state.positions.iter().any(|it| it.has_gaps));
        }
        if let Err(error) = self.save() {
            let report = &mut self.state.report;
            report.error.get_or_insert_with(|| explain(&error));
            report.status =
                if self.plan.is_interrupted() { Status::Interrupted } else { Status::Error };
        }
        self.state.report
    }

    /// The summary shows the first of each group, and a finished run gives up all of its entries.
    fn pin_entries(&mut self) -> Result<()> {
        let RunState { report, printed, finished, .. } = &mut self.state;
        for group in report.groups() {
            let task = self.tasks.iter().find(|task| task.name == group[0].task);
            let shown = if *finished { group } else { &group[..1] };
            for (task, file) in
                shown.iter().filter_map(|failure| task.zip(failure.input_file.as_ref()))
            {
                if !printed.contains(file) {
                    printed.push(file.clone());
                    Corpus(&task.corpus).pin(file.as_ref())?;
                }
            }
        }
        Ok(())
    }
}
