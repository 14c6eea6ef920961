//! An IOI-style grader: the `main` that a solution is linked with, in a file beside it.

use std::path::Path;

use anyhow::Result;

use super::{Job, output_of, run_tool};
use crate::program::source::ProgramSource;
use crate::program::toolchain::Recipe;

/// As with `g++ grader.c sol.cpp`, a grader is compiled in the solution's language.
const FOR_CPP: [&str; 3] = ["grader.cpp", "grader.cc", "grader.c"];
const FOR_C: [&str; 1] = ["grader.c"];
/// How GNU's, LLVM's and Apple's linkers say it.
const NO_MAIN: [&str; 4] = ["to `main'", "to 'main'", "undefined symbol: main", "\"_main\""];

/// The grader that a program would be linked with, if it had no `main`.
pub(super) fn beside(job: &Job<'_>) -> Option<ProgramSource> {
    let mut files = names(job).iter().map(|name| job.source.file.with_file_name(name));
    let file = files.find(|it| it.is_file()).filter(|it| *it != job.source.file)?;
    job.options.solves.then(|| job.source.with_file(file))
}

/// Only the linker knows, as `main` may come from a macro, a header or a library in the flags.
pub(super) fn is_needed(job: &Job<'_>, compiler: &Path, flags: &[String], object: &Path) -> bool {
    let (mut command, trial) = (job.command(compiler), object.with_file_name("trial"));
    command.env("LC_ALL", "C").arg(object).args(flags).arg("-o").arg(&trial);
    let linked = output_of(&mut command);
    let _ = std::fs::remove_file(trial);
    linked.is_err_and(|error| lacks_main(&error))
}

/// Makes one object of the two, so that all that follows takes them as one program.
pub(super) fn join(job: &Job<'_>, compiler: &Path, grader: &Path, object: &Path) -> Result<()> {
    let joined = object.with_file_name("joined.o");
    let mut command = job.command(compiler);
    run_tool(command.args(["-r", "-nostdlib", "-o"]).args([&joined, grader, object]))?;
    Ok(std::fs::rename(joined, object)?)
}

pub(super) fn advice(job: &Job<'_>, error: &anyhow::Error) -> Option<String> {
    (job.options.solves && lacks_main(error) && beside(job).is_none()).then(|| {
        format!("It has no `main`. If a grader has that, put it beside it as {}.", names(job)[0])
    })
}

fn names(job: &Job<'_>) -> &'static [&'static str] {
    if job.language.recipe == Recipe::C { &FOR_C } else { &FOR_CPP }
}

fn lacks_main(error: &anyhow::Error) -> bool {
    let text = format!("{error:#}");
    NO_MAIN.iter().any(|words| text.contains(words))
}
