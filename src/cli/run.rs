//! `gainsay run`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::Exit;
use super::context::{Context, Named, path_word};
use super::watch::watch;
use crate::log::RunLog;
use crate::search;
use crate::session::{Job, Observer};
use crate::setup::{Settings, Watched, bundled};
use crate::task::Task;

const EXAMPLES: &str = "\
Examples:
  gainsay run E.cpp                                   with E's samples, brute force and generator
  gainsay run E.cpp stupid.cpp gen.py                 a solution, an oracle and a generator
  gainsay run                                         the task in this folder, for 10 seconds
  gainsay run --watch                                 and again on each save
  gainsay run --where 'n <= 8' --exhaustive           every input up to a size
  gainsay run --solution a.cpp --oracle b.py --gen 'gen.py {seed} 10'
  gainsay run move-to-front --solution mine.cpp       your program against a bundled oracle
  gainsay run --time 8h --keep-going --out night      overnight; the same command resumes";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A source, then perhaps its oracle and generator; or folders and bundled tasks' names [default: this folder]
    #[arg(value_name = "TASK")]
    tasks: Vec<PathBuf>,
    /// Run every bundled task
    #[arg(long)]
    all: bool,
    /// Run only the samples
    #[arg(long, conflicts_with_all = ["exhaustive", "all"])]
    samples: bool,
    /// Run again whenever one of the task's files is saved
    #[arg(long)]
    watch: bool,
    /// Print the report as JSON, alone, on standard output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

/// The command line, with each program that follows a source given its role.
struct Request<'a> {
    paths: Vec<Option<&'a Path>>,
    settings: Settings,
    /// The flags that those programs stand for.
    role_flags: Vec<String>,
    samples_alone: bool,
}

impl<'a> Request<'a> {
    fn new(arguments: &'a Arguments) -> Result<Self> {
        let Arguments { tasks, settings, samples, all, .. } = arguments;
        let (mut settings, mut role_flags) = (settings.clone(), Vec::new());
        let is_file =
            |path: &PathBuf| !path.is_dir() && bundled::names().all(|name| path != Path::new(name));
        let are_programs =
            tasks.first().is_some_and(|it| it.is_file()) && tasks.iter().all(is_file);
        let (tasks, programs) = tasks.split_at(if are_programs { 1 } else { tasks.len() });
        let task = &mut settings.task;
        let mut roles = ["--oracle", "--gen"].into_iter();
        for path in programs {
            let (flag, was_given) = if path.extension().is_some_and(|it| it == "spec") {
                ("--spec", task.spec.replace(path.clone()).is_some())
            } else if let Some(flag) = roles.next() {
                let was_given = match flag {
                    "--oracle" => task.oracle.replace(path_word(path)).is_some(),
                    _ => !std::mem::replace(&mut task.generator, vec![path_word(path)]).is_empty(),
                };
                (flag, was_given)
            } else {
                bail!(
                    "{} has no role: give a solution, its oracle and its generator, in that \
                     order. Each problem takes a run of its own",
                    path.display()
                );
            };
            if was_given || (flag == "--oracle" && task.no_oracle) {
                bail!("{} stands for {flag}, which a flag has set already", path.display());
            }
            role_flags.extend([flag.to_owned(), path_word(path)]);
        }
        let mut paths = Vec::from_iter(tasks.iter().map(|path| Some(path.as_path())));
        paths.extend(bundled::names().filter(|_| *all).map(|name| Some(Path::new(name))));
        paths.extend(paths.is_empty().then_some(None));
        Ok(Self { paths, settings, role_flags, samples_alone: *samples })
    }
}

pub(super) fn run(arguments: &Arguments, context: &Context) -> Exit {
    let request = match Request::new(arguments) {
        Ok(request) => request,
        Err(error) => return context.report(arguments.json, |_| Err(error)),
    };
    let search = |observer: Observer, on_built: &dyn Fn(&Task)| {
        search(&request, context, observer, on_built)
    };
    if arguments.watch {
        let paths = request.paths.iter().map(|path| path.map(Path::to_owned)).collect();
        let watched = Watched::new(paths, request.settings.clone());
        return watch(context, arguments.json, watched, search);
    }
    context.report(arguments.json, |observer| search(observer, &|_| {}))
}

fn search(
    request: &Request,
    context: &Context,
    observer: Observer,
    on_built: &dyn Fn(&Task),
) -> Result<RunLog> {
    let found = Vec::from_iter(request.paths.iter().map(|&it| Named::find(it, &request.settings)));
    let settings = found[0].as_ref().map_or(&request.settings, |first| &first.setup.settings);
    context.with_out(settings.search.out.clone().as_deref(), |out| {
        let mut found = found.into_iter().collect::<Result<Vec<_>>>()?;
        let mut plan = context.plan(&found[0])?;
        // Each task that expects verdicts needs the whole of its default time.
        if let Some(named) = found.iter().find(|it| !it.setup.settings.task.expect.is_empty())
            && found[0].setup.settings.search.time.is_none()
        {
            let each = context.plan(named)?.time.filter(|_| plan.time.is_some());
            plan.time = each.map(|time| time.saturating_mul(found.len() as u32)).or(plan.time);
        }
        let tasks = assemble(request, &mut found, context, on_built)?;
        Ok(search::run(Job { tasks: &tasks, plan: &plan, out, observer }))
    })
}

fn assemble(
    request: &Request,
    found: &mut [Named],
    context: &Context,
    on_built: &dyn Fn(&Task),
) -> Result<Vec<Task>> {
    let prepare = |Named { setup, replay_flags, .. }: &mut Named| {
        let roles = setup.prepare_run(request.samples_alone)?;
        replay_flags.clone_from(&request.role_flags);
        replay_flags.extend(setup.leaves_out_oracle().then(|| "--no-oracle".into()));
        Ok(roles)
    };
    let roles = found.iter_mut().map(prepare).collect::<Result<Vec<_>>>()?;
    let mut tasks: Vec<Task> = Vec::new();
    for (named, roles) in found.iter().zip(roles) {
        let mut task = context.assemble(named, roles)?;
        on_built(&task);
        // Two folders such as 1/A and 2/A go by their paths.
        if tasks.iter().any(|other| other.name == task.name) {
            task.name = named.path.map_or(task.name, |path| path.display().to_string());
        }
        if tasks.iter().any(|other| other.name == task.name) {
            bail!("the task {} is given twice", task.name);
        }
        // One task's inputs mean nothing to another.
        if found.len() > 1 && request.settings.task.corpus.is_some() {
            task.corpus.push(task.name.replace('/', "-"));
        }
        tasks.push(task);
    }
    Ok(tasks)
}
