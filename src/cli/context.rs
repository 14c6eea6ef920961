//! What the commands share: signals, building a task, and showing a report.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context as _, Result};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

use super::{Exit, job_control, remark};
use crate::log::{RunLog, Status};
use crate::program::Cancel;
use crate::report::{self, Terminal};
use crate::session::{Observer, Plan, unless_interrupted};
use crate::setup::{Settings, Setup, TaskSettings};
use crate::store::OutFolder;
use crate::task::{Locator, ReplayCommand, Task};
use crate::text::shell_word;
use crate::vocabulary::Role;

pub(super) struct Context {
    /// The task's flags as they were typed, for replay commands.
    task_flags: Vec<String>,
    pub interrupt: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
}

/// A task that has been found, with the name that the user gave it.
pub(super) struct Named<'a> {
    pub path: Option<&'a Path>,
    pub setup: Setup,
    /// What a replay needs besides the flags that were typed.
    pub replay_flags: Vec<String>,
}

impl<'a> Named<'a> {
    pub fn find(path: Option<&'a Path>, settings: &Settings) -> Result<Self> {
        Ok(Self { path, setup: Setup::find(path, settings)?, replay_flags: Vec::new() })
    }
}

impl Context {
    pub fn new(matches: &ArgMatches) -> Self {
        // Without it, Ctrl-Z still stops us.
        let _ = job_control::stop_programs_with_us();
        let task_flags = matches.subcommand().map(|(_, own)| task_flags(own)).unwrap_or_default();
        Self { task_flags, interrupt: Arc::default(), signal: Arc::default() }
    }

    /// 128 + n, once signal n has come.
    pub fn signal_status(&self) -> Option<u8> {
        Some(self.signal.load(Ordering::Relaxed) as u8).filter(|&it| it != 0).map(|it| 128 + it)
    }

    /// From now on, SIGINT and SIGTERM raise the interrupt flag in place of killing us.
    pub fn catch_signals(&self) -> Result<()> {
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, Arc::clone(&self.signal), signal as usize)?;
            signal_hook::flag::register(signal, Arc::clone(&self.interrupt))?;
        }
        // Going over `ulimit -f` is then an error that we can explain, like a full disk.
        signal_hook::flag::register(SIGXFSZ, Arc::default())?;
        Ok(())
    }

    /// Due once a signal has come.
    pub fn cancel(&self) -> Cancel {
        Cancel { flags: vec![Arc::clone(&self.interrupt)], deadline: None }
    }

    pub fn plan(&self, task: &Named) -> Result<Plan> {
        task.setup.settings.plan(Arc::clone(&self.interrupt))
    }

    /// For a command that runs given cases, and so has no use for the settings of a search.
    pub fn plan_for_cases(&self, task: &Named) -> Plan {
        task.setup.settings.failure.plan(Arc::clone(&self.interrupt))
    }

    /// Compiles the programs of these roles.
    pub fn assemble(&self, task: &Named, roles: &'static [Role]) -> Result<Task> {
        let (setup, replay_command) = (task.setup.clone(), self.replay_command(task));
        let _spinner = report::spinner(&task.setup.name);
        unless_interrupted(&self.cancel(), move || setup.assemble(roles, replay_command))
            .context("interrupted")?
    }

    /// Shows the work on the terminal as it goes, and then its report.
    pub fn report(&self, json: bool, work: impl FnOnce(Observer) -> Result<RunLog>) -> Exit {
        let mut terminal = Terminal::new(json);
        let result = self.catch_signals().and_then(|()| work(&mut |event| terminal.show(event)));
        let log = result.unwrap_or_else(|error| match self.signal_status() {
            Some(_) => RunLog::default(),
            None => RunLog::of_error(&error),
        });
        if let Err(error) = terminal.finish(&log) {
            remark(&format!("error: cannot write the report to standard output: {error}"));
            return Exit::SetUp;
        }
        match log.status() {
            Status::Passed => Exit::Success,
            Status::Failed => Exit::Failure,
            Status::Interrupted | Status::Error => Exit::SetUp,
        }
    }

    /// Does work that has an output folder. If it cannot start, no older report stays there.
    pub fn with_out(
        &self,
        folder: Option<&Path>,
        work: impl FnOnce(Option<&OutFolder>) -> Result<RunLog>,
    ) -> Result<RunLog> {
        let Some(folder) = folder else { return work(None) };
        let out = OutFolder::open(folder, report::files)?;
        work(Some(&out)).map_err(|error| {
            let is_stopped = self.interrupt.load(Ordering::Relaxed);
            match (!is_stopped).then(|| out.write_error(RunLog::of_error(&error))) {
                Some(Err(unwritten)) => unwritten.context(format!("{error:#}")),
                _ => error,
            }
        })
    }

    fn replay_command(&self, task: &Named) -> ReplayCommand {
        // As we were started, which may be from a build folder and not from PATH.
        let program =
            std::env::args_os().next().map_or("gainsay".into(), |it| it.to_string_lossy().into());
        let mut start = vec![program, "replay".into()];
        start.extend(task.path.map(path_word));
        start.extend(task.replay_flags.iter().chain(&self.task_flags).cloned());
        Arc::new(move |locator| {
            let case = match locator {
                Locator::Seed(seed) => ["--seed".into(), seed.to_string()],
                Locator::File(path) => ["--input".into(), path_word(path)],
            };
            let words = start.iter().chain(&case).map(|word| shell_word(word));
            words.collect::<Vec<_>>().join(" ")
        })
    }
}

pub(super) fn path_word(path: &Path) -> String {
    let word = path.to_string_lossy();
    if word.starts_with('-') { format!("./{word}") } else { word.into() }
}

fn task_flags(matches: &ArgMatches) -> Vec<String> {
    let mut words = Vec::new();
    for flag in TaskSettings::augment_args(Command::new("")).get_arguments() {
        let (id, long) =
            (flag.get_id().as_str(), format!("--{}", flag.get_long().unwrap_or_default()));
        let is_typed = matches.ids().any(|known| known == id)
            && matches.value_source(id) == Some(ValueSource::CommandLine);
        for value in is_typed.then(|| matches.get_raw(id)).flatten().into_iter().flatten() {
            match value.to_string_lossy() {
                _ if !flag.get_action().takes_values() => words.push(long.clone()),
                value if value.starts_with('-') => words.push(format!("{long}={value}")),
                value => words.extend([long.clone(), value.into()]),
            }
        }
    }
    words
}
