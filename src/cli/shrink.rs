//! `gainsay shrink`

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::context::{Context, Named};
use super::replay::CaseSettings;
use crate::replay::{self, Single};
use crate::session::Job;
use crate::vocabulary::Role;

const EXAMPLES: &str = "\
Example:
  gainsay shrink --input test17.txt       a test that the judge failed you on";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A source, a folder or a bundled task's name [default: this folder]
    task: Option<PathBuf>,
    /// The input on which a solution fails
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
    #[command(flatten)]
    settings: CaseSettings,
}

pub(super) fn run(arguments: &Arguments, context: &Context) -> Exit {
    context.report(arguments.settings.json, |observer| {
        let named = Named::find(arguments.task.as_deref(), &arguments.settings.settings())?;
        let mut task = context.assemble(&named, &Role::ALL)?;
        task.expect.clear();
        let job =
            Job { tasks: &[task], plan: &context.plan_for_cases(&named), out: None, observer };
        Ok(replay::single(job, &Single::Shrink(arguments.input.clone())))
    })
}
