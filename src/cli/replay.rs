//! `gainsay replay`

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::context::{Context, Named};
use crate::cases::{self, Stream};
use crate::replay::{self, Single};
use crate::session::Job;
use crate::setup::{FailureSettings, Settings, TaskSettings};
use crate::vocabulary::Role;

const EXAMPLES: &str = "\
Examples:
  gainsay replay                          every input in the corpus
  gainsay replay --seed g1-17-90210       the case of a seed; a failure is shrunk as in a run
  gainsay replay --input corpus/3f9a.in   one file";

const STORED_ROLES: [Role; 5] =
    [Role::Solution, Role::Oracle, Role::Validator, Role::Checker, Role::Interactor];

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A folder, or a bundled task's name [default: this folder]
    task: Option<PathBuf>,
    /// Run the case of this case seed
    #[arg(long, value_name = "S")]
    seed: Option<String>,
    /// Run the input in this file
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    input: Option<PathBuf>,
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
    pub fn settings(&self) -> Settings {
        Settings { failure: self.failure.clone(), ..self.task.clone().into() }
    }
}

pub(super) fn run(arguments: &Arguments, context: &Context) -> Exit {
    context.report(arguments.settings.json, |observer| {
        let named = Named::find(arguments.task.as_deref(), &arguments.settings.settings())?;
        let plan = context.plan_for_cases(&named);
        let roles: &[Role] = if arguments.seed.is_some() { &Role::ALL } else { &STORED_ROLES };
        let task = context.assemble(&named, roles)?;
        let single = match &arguments.seed {
            Some(seed) => {
                Some(Single::Seed(cases::source_of(&task, Stream::default())?.parse_seed(seed)?))
            }
            None => arguments.input.clone().map(Single::Replay),
        };
        let job = Job { tasks: &[task], plan: &plan, out: None, observer };
        Ok(match single {
            Some(single) => replay::single(job, &single),
            None => replay::corpus(job),
        })
    })
}
