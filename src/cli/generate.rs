//! `gainsay gen`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::context::{Context, Named};
use super::{Exit, print, remark};
use crate::setup::TaskSettings;
use crate::test_set::TestSet;
use crate::text::count;
use crate::vocabulary::Role;

const EXAMPLES: &str = "\
Examples:
  gainsay gen --seed g1-17-90210                  the case of a printed seed
  gainsay gen --largest > big.in                  a case at the spec's upper limits
  gainsay gen --count 20 --out tests --answers    a set of tests, with the oracle's answers";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A source, a folder or a bundled task's name [default: this folder]
    task: Option<PathBuf>,
    /// The case seed; with --count or --largest, any number [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<String>,
    /// Make cases at the spec's upper limits
    #[arg(long)]
    largest: bool,
    /// Write this many cases, from small to large
    #[arg(long, value_name = "N", requires = "out", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Write the cases here, as numbered .in files
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write the oracle's answers too, as .ans files
    #[arg(long, requires = "out")]
    answers: bool,
    #[command(flatten)]
    settings: TaskSettings,
}

pub(super) fn run(arguments: &Arguments, context: &Context) -> Result<Exit> {
    let named = Named::find(arguments.task.as_deref(), &arguments.settings.clone().into())?;
    let roles: &[Role] = match (arguments.answers, arguments.count.is_some() || arguments.largest) {
        (true, _) => &[Role::Generator, Role::Validator, Role::Oracle],
        (false, true) => &[Role::Generator, Role::Validator],
        (false, false) => &[Role::Generator],
    };
    let task = context.assemble(&named, roles)?;
    let seed = arguments.seed.clone().unwrap_or_else(|| {
        let seed = (fastrand::u32(..) / 2).to_string();
        remark(&format!("seed {seed}"));
        seed
    });
    let mut tests = TestSet::new(&task, &seed, arguments.largest, arguments.count)?;
    let warn = |tests: &TestSet| tests.warning().inspect(|it| remark(&format!("warning: {it}")));
    let Some(folder) = &arguments.out else {
        let case = tests.next_case()?;
        warn(&tests);
        return print(&case.input);
    };
    let written = tests.write(folder, arguments.answers)?;
    warn(&tests);
    remark(&format!("wrote {} to {}", count(written, "case"), folder.display()));
    Ok(Exit::Success)
}
