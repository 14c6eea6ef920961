//! `gainsay run`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::Exit;
use super::context::{Context, Named};
use super::watch::watch;
use crate::log::RunLog;
use crate::search;
use crate::session::{Job, Observer};
use crate::setup::{Settings, Watched, bundled};
use crate::task::Task;
use crate::vocabulary::Role;

const EXAMPLES: &str = "\
Examples:
  gainsay run                                         the task in this folder, for 10 seconds
  gainsay run --watch                                 and again on each save
  gainsay run --where 'n <= 8' --exhaustive           every input up to a size
  gainsay run --solution a.cpp --oracle b.py --gen 'gen.py {seed} 10'
  gainsay run move-to-front --solution mine.cpp       your program against a bundled oracle
  gainsay run --time 8h --keep-going --out night      overnight; the same command resumes";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Folders, or bundled tasks' names [default: this folder]
    #[arg(value_name = "TASK")]
    tasks: Vec<PathBuf>,
    /// Run every bundled task
    #[arg(long)]
    all: bool,
    /// Run again whenever one of the task's files is saved
    #[arg(long)]
    watch: bool,
    /// Print the report as JSON, alone, on standard output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn run(arguments: &Arguments, context: &Context) -> Exit {
    let mut paths: Vec<_> = arguments.tasks.iter().map(|path| Some(path.as_path())).collect();
    paths.extend(bundled::names().filter(|_| arguments.all).map(|name| Some(Path::new(name))));
    if paths.is_empty() {
        paths.push(None);
    }
    let search = |observer: Observer, on_built: &dyn Fn(&Task)| {
        search(arguments, &paths, context, observer, on_built)
    };
    if arguments.watch {
        let paths = paths.iter().map(|path| path.map(Path::to_owned)).collect();
        return watch(
            context,
            arguments.json,
            Watched::new(paths, arguments.settings.clone()),
            search,
        );
    }
    context.report(arguments.json, |observer| search(observer, &|_| {}))
}

fn search(
    arguments: &Arguments,
    paths: &[Option<&Path>],
    context: &Context,
    observer: Observer,
    on_built: &dyn Fn(&Task),
) -> Result<RunLog> {
    let found: Vec<_> = paths.iter().map(|&it| Named::find(it, &arguments.settings)).collect();
    let settings = found[0].as_ref().map_or(&arguments.settings, |first| &first.setup.settings);
    context.with_out(settings.search.out.clone().as_deref(), |out| {
        let found = found.into_iter().collect::<Result<Vec<_>>>()?;
        let plan = context.plan(&found[0])?;
        let tasks = assemble(arguments, &found, context, on_built)?;
        Ok(search::run(Job { tasks: &tasks, plan: &plan, out, observer }))
    })
}

fn assemble(
    arguments: &Arguments,
    found: &[Named],
    context: &Context,
    on_built: &dyn Fn(&Task),
) -> Result<Vec<Task>> {
    let mut tasks: Vec<Task> = Vec::new();
    for named in found {
        let mut task = context.assemble(named, &Role::ALL)?;
        on_built(&task);
        // Two folders such as 1/A and 2/A go by their paths.
        if tasks.iter().any(|other| other.name == task.name) {
            task.name = named.path.map_or(task.name, |path| path.display().to_string());
        }
        if tasks.iter().any(|other| other.name == task.name) {
            bail!("the task {} is given twice", task.name);
        }
        // One task's inputs mean nothing to another.
        if found.len() > 1 && arguments.settings.task.corpus.is_some() {
            task.corpus.push(task.name.replace('/', "-"));
        }
        tasks.push(task);
    }
    Ok(tasks)
}
