//! `gainsay merge`

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::context::Context;
use crate::session::Event;
use crate::{report, store};

const EXAMPLES: &str = "\
Examples:
  gainsay run --seed 7 --shard 0 --time 8h --keep-going --out night/0     on one machine
  gainsay run --seed 7 --shard 1 --time 8h --keep-going --out night/1     on another
  gainsay merge night/0 night/1 --out morning";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The --out folders of the runs
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Write the joined reports and failing inputs here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print the report as JSON, alone, on standard output
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments, context: &Context) -> Exit {
    context.report(arguments.json, |observer| {
        let log = store::merge(&arguments.folders, &arguments.out, report::files)?;
        log.groups().for_each(|group| observer(Event::Failed(group.least())));
        log.tasks.iter().for_each(|task| observer(Event::Ended(&task.summary)));
        log.warnings.iter().for_each(|warning| observer(Event::Warning(warning)));
        Ok(log)
    })
}
