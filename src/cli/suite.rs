//! `gainsay suite`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;

use super::context::{Context, Named};
use super::{Exit, print};
use crate::log::FORMAT;
use crate::report::Terminal;
use crate::search;
use crate::session::{Event, Job, Plan};
use crate::setup::Settings;
use crate::suite::Suite;
use crate::vocabulary::Role;

const EXAMPLES: &str = "\
Examples:
  gainsay suite --out tests                     for this folder or package, and each of its subtasks
  gainsay suite --out tests --subtask small     for one subtask alone
  gainsay suite --out tests --time 5m           with a longer search for killers";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("out", |it| it.required(true).help("Write the tests here, as .in and .ans files")))]
pub(super) struct Arguments {
    /// A source, a folder, a package or a bundled task's name [default: this folder]
    task: Option<PathBuf>,
    /// Print what was written as JSON, alone, on standard output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn run(arguments: &Arguments, context: &Context) -> Exit {
    write_all(arguments, context)
        .unwrap_or_else(|error| context.report(arguments.json, |_| Err(error)))
}

fn write_all(arguments: &Arguments, context: &Context) -> Result<Exit> {
    context.catch_signals()?;
    let mut suites = Vec::new();
    for (named, folder) in parts(arguments)? {
        let suite = write(&named, &folder, context, &mut Terminal::new(arguments.json))?;
        if !arguments.json {
            print(format!("\n{}", suite.describe()).as_bytes())?;
        }
        suites.push(suite);
    }
    let is_as_expected = suites.iter().all(Suite::is_as_expected);
    if arguments.json {
        let status = if is_as_expected { "passed" } else { "failed" };
        let report = json!({ "format": FORMAT, "status": status, "suites": suites });
        print(format!("{report:#}\n").as_bytes())?;
    }
    Ok(if is_as_expected { Exit::Success } else { Exit::Failure })
}

/// The task and each of its subtasks, with the folder of its tests.
fn parts(arguments: &Arguments) -> Result<Vec<(Named<'_>, PathBuf)>> {
    let (path, flags) = (arguments.task.as_deref(), &arguments.settings);
    let (whole, out) = (Named::find(path, flags)?, flags.search.out.clone().unwrap_or_default());
    let task = &whole.setup.settings.task;
    let mut parts = Vec::new();
    for name in task.subtasks.keys().filter(|_| task.subtask.is_none()) {
        let mut flags = flags.clone();
        flags.task.subtask = Some(name.clone());
        let replay_flags = vec!["--subtask".into(), name.clone()];
        parts.push((Named { replay_flags, ..Named::find(path, &flags)? }, out.join(name)));
    }
    parts.push((whole, out));
    parts.iter().try_for_each(|(_, folder)| check_is_free(folder))?;
    Ok(parts)
}

/// Old tests among the new ones would pass for part of the suite.
fn check_is_free(folder: &Path) -> Result<()> {
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    match files.find(|file| file.extension().is_some_and(|it| it == "in" || it == "ans")) {
        Some(file) => {
            bail!("{} exists: remove the old tests, or give another --out", file.display())
        }
        None if folder.is_file() => {
            bail!("{} is a file, and --out takes a folder", folder.display())
        }
        None => Ok(()),
    }
}

fn write(
    named: &Named,
    folder: &Path,
    context: &Context,
    terminal: &mut Terminal,
) -> Result<Suite> {
    let plan = context.plan(named)?;
    let tasks = [context.assemble(named, &Role::ALL)?];
    let observer = &mut |event: Event| terminal.show(event);
    let log = search::run(Job { tasks: &tasks, plan: &plan, out: None, observer });
    let Some(found) = log.tasks.first().filter(|_| log.is_over && log.error.is_none()) else {
        bail!(log.error.unwrap_or("interrupted".into()));
    };
    let mut suite = Suite::write(&tasks[0], found, &Plan { seed: log.seed, ..plan }, folder)?;
    suite.subtask.clone_from(&named.setup.settings.task.subtask);
    suite.warnings.iter().for_each(|warning| terminal.show(Event::Warning(warning)));
    Ok(suite)
}
