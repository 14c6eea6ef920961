//! `gainsay solve`

use std::io::{self, Read};

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::PossibleValuesParser;

use super::{Exit, print};
use crate::setup::bundled;

const EXAMPLES: &str = "\
Example:
  echo '5 6  2 2 1 3 5 2' | gainsay solve move-to-front";

/// Many times the largest input of any bundled task.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A bundled task's name
    #[arg(value_parser = PossibleValuesParser::new(bundled::names()))]
    task: String,
    /// Use the task's oracle in place of its fast solver
    #[arg(long)]
    brute: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let mut input = Vec::new();
    io::stdin().take(MOST_BYTES).read_to_end(&mut input).context("cannot read standard input")?;
    anyhow::ensure!(
        (input.len() as u64) < MOST_BYTES,
        "the input is far longer than any that the task allows"
    );
    print(&bundled::solve(&arguments.task, arguments.brute, &input)?)
}
