//! `gainsay scale`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use clap::Args;

use super::Exit;
use super::context::{Context, Named};
use super::replay::CaseSettings;
use crate::program::{BuildOptions, Program, ProgramSource, Toolchain};
use crate::scale;
use crate::session::{Job, Observer, Plan};
use crate::setup::units;
use crate::store::OutFolder;
use crate::task::{Actor, Expected};
use crate::vocabulary::Role;

const EXAMPLES: &str = "\
Examples:
  gainsay scale                                    the solutions in this folder; no oracle is needed
  gainsay scale --timeout 1s --memory 256M         against a judge's limits
  gainsay scale --solution a.cpp --solution b.cpp  also compare answers, taking a.cpp as right
  gainsay scale --out plots                        with plots, in plots/report.html";

const ROLES: [Role; 4] = [Role::Solution, Role::Validator, Role::Checker, Role::Interactor];

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("shrink_time", |flag| flag.help("The budget for shrinking one failure [default: 8s]")))]
pub(super) struct Arguments {
    /// A source, a folder or a bundled task's name [default: this folder]
    task: Option<PathBuf>,
    /// The run's seed, a decimal number [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Take about this long at most; the largest size is always tried [default: 40s]
    #[arg(long, value_parser = units::duration)]
    time: Option<Duration>,
    /// Write the reports here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Do not run the largest cases of a C or C++ solution under the sanitizers
    #[arg(long, conflicts_with = "sanitize")]
    no_sanitize: bool,
    #[command(flatten)]
    settings: CaseSettings,
}

pub(super) fn run(arguments: &Arguments, context: &Context) -> Exit {
    let scale = |out: Option<&OutFolder>, observer: Observer| {
        let mut named = Named::find(arguments.task.as_deref(), &arguments.settings.settings())?;
        let settings = &mut named.setup.settings;
        // Times are those of the plain program; the sanitizers get their turn afterwards.
        settings.task.sanitize = false;
        settings.failure.shrink_time.get_or_insert(scale::DEFAULT_SHRINK_TIME);
        let plan = Plan {
            seed: arguments.seed,
            time: arguments.time.or(Some(scale::DEFAULT_TIME)),
            ..context.plan_for_cases(&named)
        };
        let mut task = context.assemble(&named, &ROLES)?;
        let expect = std::mem::take(&mut task.expect);
        let is_accepted =
            |it: &Actor| expect.get(&it.name).is_none_or(|it| *it == Expected::ACCEPTED);
        if !arguments.settings.names_solutions() && task.solutions.iter().any(is_accepted) {
            task.solutions.retain(is_accepted);
        }
        let (setup, replay_command) = (named.setup.clone(), Arc::clone(&task.replay_command));
        task.declines.with_late_oracle(move || {
            setup.assemble(&[Role::Oracle], Arc::clone(&replay_command)).ok()?.any_oracle().cloned()
        });
        for solution in task.solutions.iter_mut().filter(|solution| solution.program().is_none()) {
            *solution = Actor::new(Role::Solution, &solution.name, bundled_solver(&task.name)?);
        }
        let job = Job { tasks: &[task], plan: &plan, out, observer };
        Ok(scale::run(job, !arguments.no_sanitize))
    };
    context.report(arguments.settings.json, |observer| {
        context.with_out(arguments.out.as_deref(), |out| scale(out, observer))
    })
}

/// A bundled solver as a process of its own, whose memory can be measured and limited.
fn bundled_solver(task: &str) -> Result<Program> {
    let own = std::env::current_exe().context("cannot find gainsay's own executable")?;
    let command = shlex::try_join([&own.to_string_lossy(), "solve", task])?;
    let toolchain = Toolchain::new(&Default::default())?;
    let source = ProgramSource::parse(&command, Path::new("/"), &toolchain)?;
    Program::build(&source, &toolchain, &BuildOptions { fresh: true, ..BuildOptions::default() })
}
