//! The command line: one file for each command.

mod completions;
mod context;
mod generate;
mod init;
mod job_control;
mod list;
mod listen;
mod merge;
mod replay;
mod run;
mod scale;
mod shrink;
mod solve;
mod suite;
mod validate;
mod watch;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::log::RunLog;
use crate::report::Terminal;
use crate::text::legible;
use context::Context;

const EXAMPLES: &str = "\
Examples:
  gainsay run E.cpp                   run E's samples, and test it against its brute force
  gainsay init                        start a task in this folder
  gainsay run                         test sol.cpp against brute.cpp, on cases from input.spec
  gainsay run --all                   run the bundled tasks
  gainsay replay                      run the saved failures again

Exit status: 0 passed, 1 a solution failed, 2 the set-up is at fault, 128+n stopped by signal n.";

/// Runs a solution against a brute force, and finds the smallest input on which they disagree.
#[derive(Parser)]
#[command(name = "gainsay", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Replay the corpus, then generate cases, compare, shrink and save
    Run(run::Arguments),
    /// Run one case again, or the whole corpus
    Replay(replay::Arguments),
    /// Print a case, or write many to a folder
    Gen(generate::Arguments),
    /// Shrink a failing input that came from anywhere
    Shrink(shrink::Arguments),
    /// Check an input against the spec and the validator
    Validate(validate::Arguments),
    /// Solve a bundled task, from standard input to standard output
    Solve(solve::Arguments),
    /// Hunt for the slowest input, and report how time and memory grow
    Scale(scale::Arguments),
    /// Write a small set of tests that kills the wrong solutions
    Suite(suite::Arguments),
    /// Join the output folders of several runs
    Merge(merge::Arguments),
    /// Start a task: a spec, a solution and a brute force
    Init(init::Arguments),
    /// Take samples and limits from the Competitive Companion browser extension
    Listen(listen::Arguments),
    /// Name the bundled tasks
    List,
    /// Print a shell's completion script
    Completions(completions::Arguments),
}

/// How a command ended, if no signal stopped it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    /// A solution failed, or the input is invalid.
    Failure = 1,
    SetUp = 2,
}

/// Runs the `gainsay` command. It is no part of the library's interface.
#[doc(hidden)]
pub fn cli_main() -> ExitCode {
    let matches = Cli::command().try_get_matches();
    let parsed = matches.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let (cli, matches) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => return refuse(&error),
    };
    let context = Context::new(&matches);
    let exit = match cli.command {
        Command::Run(arguments) => Ok(run::run(&arguments, &context)),
        Command::Replay(arguments) => replay::run(&arguments, &context),
        Command::Gen(arguments) => generate::run(&arguments, &context),
        Command::Shrink(arguments) => Ok(shrink::run(&arguments, &context)),
        Command::Validate(arguments) => validate::run(&arguments, &context),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Scale(arguments) => Ok(scale::run(&arguments, &context)),
        Command::Suite(arguments) => Ok(suite::run(&arguments, &context)),
        Command::Merge(arguments) => Ok(merge::run(&arguments, &context)),
        Command::Init(arguments) => init::run(&arguments),
        Command::Listen(arguments) => listen::run(&arguments),
        Command::List => list::run(),
        Command::Completions(arguments) => completions::run(&arguments),
    };
    let exit = exit.unwrap_or_else(|error| {
        let _ = Terminal::new(false).finish(&RunLog::of_error(&error));
        Exit::SetUp
    });
    ExitCode::from(context.signal_status().unwrap_or(exit as u8))
}

/// Prints the help, the version or a usage error. A script that asked for JSON gets that too.
fn refuse(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    if !error.use_stderr() {
        return ExitCode::SUCCESS;
    }
    if std::env::args_os().any(|word| word == "--json") {
        let _ = print(RunLog::of_error(&anyhow!("{error}")).to_json().as_bytes());
    }
    ExitCode::from(Exit::SetUp as u8)
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no error.
fn print(bytes: &[u8]) -> Result<Exit> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow!("cannot write to standard output: {error}"))
        }
        _ => Ok(Exit::Success),
    }
}

/// Reads a file, or standard input for `-`.
fn read_input(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = match path.to_str() {
        Some("-") => io::stdin().read_to_end(&mut bytes),
        _ => File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    read.map(|_| bytes).map_err(|error| anyhow!("cannot read {}: {error}", path.display()))
}

/// Writes a line to standard error.
fn remark(text: &str) {
    let _ = writeln!(io::stderr(), "{}", legible(text));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_flags_of_a_command_clash() {
        Cli::command().debug_assert();
    }
}
