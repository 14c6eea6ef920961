//! Has a C or C++ compiler, and its linker, list what they read.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::inputs::{Inputs, files_in, prerequisites};
use super::{Job, output_of};

/// These change where the tools look.
pub(super) const VARIABLES: [&str; 7] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "SDKROOT",
];
/// Has a linker print its files.
pub(super) const TRACE: &str = "-Wl,-t";

/// Preprocesses with a command that has its flags and source. `None` if it gives no list.
pub(super) fn headers(mut command: Command) -> Option<Inputs> {
    let output = output_of(command.args(["-M", "-MT", "program", "-v"]).env("LC_ALL", "C")).ok()?;
    let rules = String::from_utf8(output.stdout).ok().filter(|it| it.starts_with("program:"))?;
    let log = String::from_utf8_lossy(&output.stderr);
    let searched = log.split_once("search starts here:")?.1.split_once("End of search list.")?.0;
    let searched = searched.lines().filter_map(|line| line.strip_prefix(' '));
    // Such a folder is searched as soon as it is made.
    let absent = log.lines().filter_map(|line| {
        line.strip_prefix("ignoring nonexistent directory \"")?.strip_suffix('"')
    });
    // The driver may stay the same when the compiler proper changes.
    let tools = log.lines().filter_map(|line| line.strip_prefix(' ')?.split(' ').next());
    let tools = tools.map(|it| Path::new(it.trim_matches('"')));
    let mut inputs = Inputs {
        files: tools.filter(|it| it.is_absolute() && it.is_file()).map(Into::into).collect(),
        folders: searched.chain(absent).map(Into::into).collect(),
        variables: VARIABLES.map(Into::into).into(),
        ..Inputs::default()
    };
    for header in prerequisites(&rules) {
        inputs.add_found(&header);
        // A name in quotes is looked for beside the file that includes it.
        inputs.folders.extend(header.parent().map(Into::into));
        inputs.files.insert(header);
    }
    Some(inputs)
}

/// Adds what is not on the compiler's list. The user's own headers leave it, as they count by
/// their contents.
pub(super) fn complete(inputs: &mut Inputs, job: &Job<'_>, includes: &[PathBuf]) {
    inputs.folders.extend(job.source.short_path().parent().map(Into::into));
    for header in includes {
        inputs.files.remove(header);
        inputs.files.insert(header.with_added_extension("gch"));
    }
    let texts = job.absolute(includes).into_iter().filter_map(|file| fs::read(file).ok());
    for text in texts.chain([job.text.clone()]) {
        let text = String::from_utf8_lossy(&text);
        let tests = text.split("__has_include").skip(1);
        let names = tests.filter_map(|rest| rest.split(['<', '>', '"']).nth(1));
        inputs.names.extend(names.map(Into::into));
    }
    let (flags, base) = (&job.flags, &job.source.base);
    inputs.files.extend(files_in(flags, base));
    for (at, flag) in flags.iter().enumerate() {
        let folder =
            if flag == "-L" { flags.get(at + 1).map(|it| &**it) } else { flag.strip_prefix("-L") };
        inputs.folders.extend(folder.map(Into::into));
    }
    inputs.folders.extend(std::env::var_os("LIBRARY_PATH").iter().flat_map(std::env::split_paths));
}

pub(super) fn add_libraries(inputs: &mut Inputs, libraries: &[PathBuf]) {
    for library in libraries {
        // A linker takes either kind from the first folder that has one.
        let kinds = ["a", "so"].map(|kind| library.with_extension(kind));
        inputs.names.extend(kinds.iter().filter_map(|it| it.file_name().map(Into::into)));
        inputs.files.insert(library.clone());
    }
}

/// The files in the output of a link with [`TRACE`]. It names an archive's member in brackets.
pub(super) fn linked_files(output: &Output, base: &Path) -> Vec<PathBuf> {
    let text = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    let mut names: Vec<_> = (text.lines())
        .map(|line| {
            line.strip_suffix(')').and_then(|it| it.rsplit_once('(')).map_or(line, |it| it.0)
        })
        .collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().filter(|name| base.join(name).is_file()).map(Into::into).collect()
}
