//! Turns a [`ProgramSource`] into something to launch: one file for each recipe.

/// The names and texts of some files of one folder of the runtime.
macro_rules! embed {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("../runtime/", $folder, "/", $name)))),*]
    };
}

mod cargo;
mod class_file;
mod debug;
mod go;
mod grader;
mod inputs;
mod java;
mod javascript;
mod job;
mod junk;
mod jvm;
mod kotlin;
mod link;
mod listing;
mod missing_header;
mod native;
mod precompiled;
mod python;
mod python2;
mod rust;
mod shim;
mod templates;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, anyhow, bail};

use super::cache::{Cache, CacheEntry, Key};
use super::execution::ExecutionMode;
use super::launch::Launch;
use super::source::{ProgramSource, SourceKind};
use super::toolchain::{Language, Recipe, Toolchain};
use job::{BuildRecord, Job};

/// The name of the executable in a cache entry.
const BINARY: &str = "program";
/// The same program as its author would link it, without our runtime. Fresh processes run this.
const PLAIN_BINARY: &str = "plain";
const OBJECT: &str = "program.o";
const HAS_SERVERS: bool = cfg!(target_os = "linux");

#[derive(Clone, Debug, Default)]
pub(crate) struct BuildOptions {
    /// Use no fast path, and the ordinary build.
    pub fresh: bool,
    /// Build C and C++ with the sanitizers.
    pub sanitize: bool,
    /// Under the sanitizers, uninitialised memory holds zeros, and not junk.
    pub zeroed: bool,
    /// The clock and entropy that the program sees derive from the call's seed.
    pub generator: bool,
    /// A fast path gives the standard error of a call that runs alone.
    pub keeps_stderr: bool,
    /// The arguments of the program's own command line follow the call's.
    pub arguments_last: bool,
    /// It is not under test, so one static build serves, which may hide its memory errors.
    pub lenient: bool,
    /// It is a solution or an oracle, whose `main` may be a grader's.
    pub solves: bool,
    /// Build as on its author's machine, use no fast path, and keep all of standard error.
    pub debug: bool,
    /// A file of the working folder that stands for standard input.
    pub input_file: Option<String>,
    /// A file of the working folder that stands for standard output.
    pub output_file: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Built {
    pub launch: Launch,
    /// Slowest first.
    pub fast_modes: Vec<ExecutionMode>,
    pub notes: Vec<String>,
    pub dependencies: Vec<PathBuf>,
    pub fingerprint: String,
    /// What the launch needs from the cache.
    _entries: Vec<CacheEntry>,
}

pub(super) fn build(
    source: &ProgramSource,
    toolchain: &Toolchain,
    options: &BuildOptions,
) -> Result<Built> {
    options.input_file.iter().chain(&options.output_file).try_for_each(|name| check_name(name))?;
    let options = &BuildOptions { fresh: options.fresh || options.debug, ..options.clone() };
    let language = toolchain.language_for(source);
    let mut built = match language {
        Some(language) => {
            let (text, flags) = (source.read()?, language.flags(&source.base));
            follow_recipe(&Job { source, text, language, flags, options, cache: Cache::open()? })?
        }
        None => Built {
            launch: Launch { fresh: vec![source.file.clone().into()], ..Launch::default() },
            ..Built::default()
        },
    };
    add_own_files(&mut built.dependencies, source);
    built.fingerprint = fingerprint(source, language, &built.dependencies);
    if options.fresh || !HAS_SERVERS {
        built.fast_modes.clear();
        built.notes.clear();
    }
    complete_launch(&mut built.launch, source, options);
    Ok(built)
}

fn follow_recipe(job: &Job<'_>) -> Result<Built> {
    let mut built = match &job.language.recipe {
        Recipe::C | Recipe::Cpp => native::build(job),
        Recipe::Rust => rust::build(job),
        Recipe::Go => go::build(job),
        Recipe::Python => python::build(job),
        Recipe::Python2 => python2::build(job),
        Recipe::Java => java::build(job),
        Recipe::Kotlin => kotlin::build(job),
        Recipe::JavaScript => javascript::build(job),
        Recipe::Templates { compile, run } => templates::build(job, compile.as_ref(), run),
    }?;
    if job.options.debug {
        debug::prepare(job, &mut built.launch);
    }
    Ok(built)
}

/// A recipe lists only the files that it has found by itself.
fn add_own_files(dependencies: &mut Vec<PathBuf>, source: &ProgramSource) {
    if source.kind != SourceKind::Tool {
        dependencies.insert(0, source.file.clone());
    }
    dependencies.extend(source.named_files().map(Path::to_owned));
    for companion in &source.extras.companions {
        if !dependencies.contains(companion) {
            dependencies.push(companion.clone());
        }
    }
}

/// Run states hold this, so what goes into it, and in which order, must stay.
fn fingerprint(source: &ProgramSource, language: Option<&Language>, files: &[PathBuf]) -> String {
    let mut key = Key::default().with_all(&source.words);
    if let Some(language) = language {
        key = key.with_all(language.typed_flags());
        if let Recipe::Templates { compile, run } = &language.recipe {
            key = key.with_all(compile.iter().flat_map(|it| &it.typed)).with_all(&run.typed);
        }
    }
    if source.kind == SourceKind::Tool {
        key = key.with(source.file.file_name().unwrap_or_default().as_encoded_bytes());
    }
    for (name, bytes) in &source.extras.working_files {
        key = key.with(name).with(bytes);
    }
    key.with_contents(files).hex()
}

/// Adds what is the same for every recipe.
fn complete_launch(launch: &mut Launch, source: &ProgramSource, options: &BuildOptions) {
    launch.arguments = source.arguments();
    if options.arguments_last {
        launch.trailing = launch.arguments.split_off(source.words_that_start_it());
    }
    launch.working_files.clone_from(&source.extras.working_files);
    launch.keeps_stderr = options.keeps_stderr;
    launch.generator = options.generator;
    launch.whole_stderr = options.debug;
    launch.input_file = options.input_file.clone().or(launch.input_file.take());
    launch.output_file = options.output_file.clone().or(launch.output_file.take());
    launch.environment.push(("PYTHONHASHSEED", "0".into()));
}

/// Workers would overwrite each other's file if it were outside their own folders.
fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || name.starts_with('/') || name.split('/').any(|part| part == "..") {
        bail!("`{name}` cannot be an input or output file: give a plain name, such as input.txt");
    }
    Ok(())
}

/// Runs a tool and gives its standard output, or fails with its own words.
pub(super) fn run_tool(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output_of(command)?.stdout).into())
}

fn output_of(command: &mut Command) -> Result<Output> {
    let output = run_to_end(command)?;
    if output.status.success() { Ok(output) } else { Err(failure_of(command, &output)) }
}

fn run_to_end(command: &mut Command) -> Result<Output> {
    let output = command.stdin(Stdio::null()).output();
    output.with_context(|| format!("cannot start {}", command.get_program().display()))
}

fn failure_of(command: &Command, output: &Output) -> anyhow::Error {
    const MOST_LINES: usize = 60;
    let words = [&output.stderr[..], &output.stdout].concat();
    let words = String::from_utf8_lossy(&words);
    let mut lines: Vec<_> = words.trim_end().lines().take(MOST_LINES + 1).collect();
    if let Some(last) = lines.get_mut(MOST_LINES) {
        *last = "[the rest is left out]";
    }
    anyhow!(
        "{} ended with {}\n{}",
        command.get_program().display(),
        output.status,
        lines.join("\n")
    )
}

/// Puts what to do about an error below the tool's words.
fn advised(error: anyhow::Error, advice: Option<String>) -> anyhow::Error {
    match advice {
        Some(advice) => anyhow!("{error:#}\n\n{advice}"),
        None => error,
    }
}

/// What stands in quotes on a line, in any language.
fn string_literals(line: &str) -> impl Iterator<Item = &str> {
    ['"', '\''].into_iter().flat_map(move |quote| line.split(quote).skip(1).step_by(2))
}

/// Writes embedded files into a folder.
fn unpack(files: &[(&str, &str)], folder: &Path) -> Result<()> {
    files.iter().try_for_each(|(name, text)| Ok(fs::write(folder.join(name), text)?))
}

fn key_of(files: &[(&str, &str)]) -> Key {
    Key::default().with_all(files.iter().flat_map(|(name, text)| [name, text]))
}
