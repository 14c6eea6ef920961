//! One run from start to end, whatever the command: its log, its clock, and who is told of it.

mod clock;
mod compiling;
mod event;
mod finish;
mod plan;
mod resume;
mod solutions;

use std::time::{Duration, Instant};

use anyhow::Result;

pub(crate) use compiling::{sanitized_twin, unless_interrupted};
pub(crate) use event::{Event, Observer};
pub(crate) use plan::Plan;

use crate::cases::Stream;
use crate::log::{Ending, ProgramSummary, RunLog, Summary, TaskLog, Weakness};
use crate::program::ExecutionMode;
use crate::store::{OutFolder, Position, RunState};
use crate::task::{Actor, Task};
use crate::text::legible;
use clock::Clock;

const SAVE_INTERVAL: Duration = Duration::from_secs(1);
const MOST_WARNINGS: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The only one that can be resumed.
    Search,
    /// Every program runs in fresh processes.
    Scale,
    /// Only given cases are run, so there is no seed and no time limit.
    Replay,
}

/// All that a session starts from.
pub(crate) struct Job<'a> {
    pub tasks: &'a [Task],
    pub plan: &'a Plan,
    pub out: Option<&'a OutFolder>,
    pub observer: Observer<'a>,
}

pub(crate) struct Session<'a> {
    tasks: &'a [Task],
    pub plan: &'a Plan,
    pub purpose: Purpose,
    out: Option<&'a OutFolder>,
    observer: Observer<'a>,
    pub state: RunState,
    /// The task at hand, and its clock; `None` between tasks.
    at: usize,
    clock: Option<Clock>,
    saved: Instant,
    /// When this process began the run, and how long it has since spent on failures of known kinds.
    pub started: Instant,
    pub on_known_failures: Duration,
    /// What is left of the time that the task's shrinks share, if they share any.
    pub for_shrinking: Option<Duration>,
}

impl<'a> Session<'a> {
    /// Does `work` for each task that has not ended. It gives no ending if it is interrupted.
    pub fn run(
        job: Job<'a>,
        purpose: Purpose,
        mut work: impl FnMut(&mut Self) -> Result<Option<Ending>>,
    ) -> RunLog {
        let mut session = Self::new(job, purpose);
        if let Err(error) = session.resume() {
            return RunLog::of_error(&error);
        }
        let result = (0..session.tasks.len()).try_for_each(|at| {
            session.at = at;
            if session.summary().ending.is_none() && !session.plan.is_interrupted() {
                session.begin()?;
                let ending = work(&mut session)?;
                session.end(ending);
            }
            Ok(())
        });
        session.finish(result)
    }

    fn new(Job { tasks, plan, out, observer }: Job<'a>, purpose: Purpose) -> Self {
        let suffix = match purpose {
            Purpose::Scale => "-scale",
            Purpose::Search if plan.exhaustive => "-exhaustive",
            _ => "",
        };
        let log = |task: &Task| {
            let (name, spec) = (task.name.clone(), task.spec_name.clone());
            let (fingerprint, entrants) = (task.fingerprint() + suffix, solutions::entrants(task));
            TaskLog {
                summary: Summary { name, spec, fingerprint, entrants, ..Summary::default() },
                groups: Vec::new(),
            }
        };
        let seed = || plan.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let state = RunState::new(RunLog {
            seed: (purpose != Purpose::Replay).then(seed),
            shard: plan.shard,
            tasks: tasks.iter().map(log).collect(),
            ..RunLog::default()
        });
        let now = Instant::now();
        Self {
            tasks,
            plan,
            purpose,
            out,
            observer,
            state: RunState { finished: purpose != Purpose::Search, ..state },
            at: 0,
            clock: None,
            saved: now,
            started: now,
            on_known_failures: Duration::ZERO,
            for_shrinking: None,
        }
    }

    pub fn seed(&self) -> u64 {
        self.state.log.seed.unwrap_or_default()
    }

    /// The cases that the task's search goes on with.
    pub fn stream(&self) -> Stream {
        Stream {
            seed: self.seed(),
            shard: self.plan.shard,
            is_exhaustive: self.plan.exhaustive,
            first_index: self.state.positions[self.at].next_index,
        }
    }

    pub fn task(&self) -> &'a Task {
        &self.tasks[self.at]
    }

    pub fn log(&mut self) -> &mut TaskLog {
        &mut self.state.log.tasks[self.at]
    }

    pub fn summary(&mut self) -> &mut Summary {
        &mut self.log().summary
    }

    pub fn position(&mut self) -> &mut Position {
        &mut self.state.positions[self.at]
    }

    pub fn tell(&mut self, event: Event) {
        (self.observer)(event);
    }

    pub fn warn(&mut self, warning: String) {
        let (warnings, warning) = (&mut self.state.log.warnings, legible(&warning));
        if !warnings.contains(&warning) && warnings.len() < MOST_WARNINGS {
            (self.observer)(Event::Warning(&warning));
            warnings.push(warning);
        }
    }

    /// Warns that a pass of this solution, or of any, says little.
    pub fn weaken(&mut self, solution: Option<usize>, reason: &str) {
        let (task, reason) = (self.task(), legible(reason));
        let solution = solution.map(|at| task.solutions[at].name.clone());
        self.warn(format!(
            "a pass of {} is weak: {reason}",
            solution.as_ref().unwrap_or(&task.name)
        ));
        let weaknesses = &mut self.summary().weaknesses;
        weaknesses
            .extend((weaknesses.len() < MOST_WARNINGS).then_some(Weakness { solution, reason }));
    }

    fn begin(&mut self) -> Result<()> {
        self.start_clock();
        self.for_shrinking = None;
        self.summary().weaknesses.clear();
        if self.position().has_declined {
            self.task().declines.note();
        }
        self.refresh();
        let log = &self.state.log;
        (self.observer)(Event::Started { task: &log.tasks[self.at].summary, seed: log.seed });
        let task = self.task();
        task.warnings.iter().for_each(|warning| self.warn(warning.clone()));
        for shortfall in task.actors().filter_map(|it| it.program()?.stack_shortfall(&task.limits))
        {
            self.warn(format!("{shortfall}: deep recursion may crash a right program"));
        }
        self.save()
    }

    /// Reports progress.
    pub fn tick(&mut self) {
        self.refresh();
        let task = &self.state.log.tasks[self.at].summary;
        let budget = self.clock.as_ref().and_then(|clock| clock.budget);
        let by_time = budget.map(|budget| self.time_counted().div_duration_f64(budget));
        let by_cases = self.plan.cases.map(|cases| task.cases as f64 / cases as f64);
        let spent = by_time.into_iter().chain(by_cases).reduce(f64::max);
        (self.observer)(Event::Progress { task, spent });
    }

    fn end(&mut self, ending: Option<Ending>) {
        for remark in self.task().remarks.take() {
            match ending {
                None | Some(Ending::Failure) => self.warn(remark),
                Some(_) => self.weaken(None, &remark),
            }
        }
        self.refresh();
        self.clock = None;
        let task = &mut self.state.log.tasks[self.at].summary;
        task.ending = ending;
        if task.cases == 0 && ending.is_some() {
            (task.cases, task.distinct) = (task.replayed, task.replayed);
            task.only_stored = self.purpose == Purpose::Search && ending != Some(Ending::Samples);
        }
        (self.observer)(Event::Ended(task));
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

    /// Brings the clock and the programs' execution modes in the log up to date.
    fn refresh(&mut self) {
        let Some(elapsed) = self.clock.as_ref().map(|_| self.elapsed()) else { return };
        let (task, is_fresh) = (self.task(), self.purpose == Purpose::Scale);
        let program = |actor: &Actor| ProgramSummary {
            role: actor.role,
            name: actor.name.clone(),
            mode: if is_fresh { ExecutionMode::Spawn } else { task.mode_of(actor) }.to_string(),
            notes: actor.program().filter(|_| !is_fresh).map(|it| it.notes()).unwrap_or_default(),
        };
        self.position().has_declined |= task.declines.any();
        let summary = self.summary();
        let jury = task.jury.as_ref().map(|jury| &jury.oracle);
        summary.programs = task.actors().chain(jury).map(program).collect();
        summary.seconds = elapsed.as_secs_f64();
        summary.extend_timeline();
    }
}
