//! `gainsay replay`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::context::{Context, Named};
use super::{Exit, print};
use crate::cases::{self, Stream};
use crate::judge::Ruling;
use crate::replay::{self, Single};
use crate::report::Palette;
use crate::session::Job;
use crate::setup::{FailureSettings, Settings, TaskSettings};
use crate::vocabulary::Role;

const EXAMPLES: &str = "\
Examples:
  gainsay replay                          every input in the corpus
  gainsay replay --seed g1-17-90210       the case of a seed; a failure is shrunk as in a run
  gainsay replay --input corpus/3f9a.in   one file
  gainsay replay --debug                  the latest failure once, with your debugging output";

const STORED_ROLES: [Role; 5] =
    [Role::Solution, Role::Oracle, Role::Validator, Role::Checker, Role::Interactor];

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A source, a folder or a bundled task's name [default: this folder]
    task: Option<PathBuf>,
    /// Run the case of this case seed
    #[arg(long, value_name = "S")]
    seed: Option<String>,
    /// Run the input in this file
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    input: Option<PathBuf>,
    /// Run one input once, built with -DLOCAL -g, and show all of its standard error
    #[arg(long = "debug", id = "debugging", conflicts_with = "json")]
    debugging: bool,
    #[command(flatten)]
    settings: CaseSettings,
}

// The flags of the commands that run given cases.
#[derive(Args)]
pub(super) struct CaseSettings {
    /// Print the report as JSON, alone, on standard output
    #[arg(long)]
    pub json: bool,
    // Taken so that one set of flags suits every command; it changes no result.
    #[arg(long, short, hide = true)]
    jobs: Option<u16>,
    #[command(flatten)]
    failure: FailureSettings,
    #[command(flatten)]
    task: TaskSettings,
}

impl CaseSettings {
    pub fn names_solutions(&self) -> bool {
        !self.task.solution.is_empty()
    }

    pub fn settings(&self) -> Settings {
        Settings { failure: self.failure.clone(), ..self.task.clone().into() }
    }
}

impl Arguments {
    fn roles(&self) -> &'static [Role] {
        if self.seed.is_some() { &Role::ALL } else { &STORED_ROLES }
    }
}

pub(super) fn run(arguments: &Arguments, context: &Context) -> Result<Exit> {
    if arguments.debugging { debug(arguments, context) } else { Ok(judge(arguments, context)) }
}

fn debug(arguments: &Arguments, context: &Context) -> Result<Exit> {
    context.catch_signals()?;
    let mut settings = arguments.settings.settings();
    settings.task.debug = true;
    let named = Named::find(arguments.task.as_deref(), &settings)?;
    let task = context.assemble(&named, arguments.roles())?;
    let cancel = context.cancel();
    let (seed, file) = (arguments.seed.as_deref(), arguments.input.as_deref());
    let case = replay::case_to_try(&task, seed, file, &cancel)?;
    let mut exit = Exit::Success;
    replay::try_each(&task, &case, cancel, |trial| {
        print(trial.title().as_bytes())?;
        let _ = anstream::stderr().write_all(trial.stderr().as_bytes());
        print(trial.outcome(Palette::for_stream(&std::io::stdout())).as_bytes())?;
        match &trial.attempt.ruling {
            Ruling::Fault(fault) => return Err(fault.clone().on(&case.origin, &case.input)),
            Ruling::Wrong(..) => exit = Exit::Failure,
            _ => {}
        }
        Ok(())
    })?;
    Ok(exit)
}

fn judge(arguments: &Arguments, context: &Context) -> Exit {
    context.report(arguments.settings.json, |observer| {
        let named = Named::find(arguments.task.as_deref(), &arguments.settings.settings())?;
        let plan = context.plan_for_cases(&named);
        let mut task = context.assemble(&named, arguments.roles())?;
        let single = match &arguments.seed {
            Some(seed) => {
                Some(Single::Seed(cases::source_of(&task, Stream::default())?.parse_seed(seed)?))
            }
            None => arguments.input.clone().map(Single::Replay),
        };
        // That a wrong solution passes one input says nothing, so there every failure counts.
        if single.is_some() {
            task.expect.clear();
        }
        let job = Job { tasks: &[task], plan: &plan, out: None, observer };
        Ok(match single {
            Some(single) => replay::single(job, &single),
            None => replay::corpus(job),
        })
    })
}
