//! Turns a [`ProgramSource`] into something to launch: one file for each recipe.

/// The names and texts of some files of one folder of the runtime.
macro_rules! embed {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("../runtime/", $folder, "/", $name)))),*]
    };
}

mod class_file;
mod inputs;
mod java;
mod junk;
mod link;
mod listing;
mod native;
mod precompiled;
mod python;
mod rust;
mod shim;
mod templates;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::cache::{Cache, CacheEntry, Key};
use super::execution::ExecutionMode;
use super::launch::Launch;
use super::source::{ProgramSource, SourceKind};
use super::toolchain::{Language, Recipe, Toolchain};
use inputs::{Inputs, was_saved_since};

/// The name of the executable in a cache entry.
const BINARY: &str = "program";
/// The same program as its author would link it, without our runtime. Fresh processes run this.
const PLAIN_BINARY: &str = "plain";
const RECORD: &str = "record.json";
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

/// What a recipe works from.
struct Job<'a> {
    source: &'a ProgramSource,
    text: Vec<u8>,
    language: &'a Language,
    options: &'a BuildOptions,
    cache: Cache,
}

/// What is learnt by compiling, and kept in the entry.
#[derive(Default, Deserialize, Serialize)]
struct BuildRecord {
    /// The user's other files that went in, from the source's base.
    includes: Vec<PathBuf>,
    /// All else that went in. Where that is not known, the build is never used again.
    inputs: Option<Inputs>,
    has_plain: bool,
    can_fork: bool,
    can_rewind: bool,
    notes: Vec<String>,
    main_class: String,
}

pub(super) fn build(
    source: &ProgramSource,
    toolchain: &Toolchain,
    options: &BuildOptions,
) -> Result<Built> {
    options.input_file.iter().chain(&options.output_file).try_for_each(|name| check_name(name))?;
    let language = toolchain.language_of(&source.file).filter(|_| source.kind != SourceKind::Tool);
    let mut fingerprint = Key::default().with_all(&source.words);
    let mut built = match language {
        Some(language) => {
            fingerprint = fingerprint.with_all(&language.flags);
            let job =
                Job { source, text: source.read()?, language, options, cache: Cache::open()? };
            match &language.recipe {
                Recipe::C | Recipe::Cpp => native::build(&job),
                Recipe::Rust => rust::build(&job),
                Recipe::Python => python::build(&job),
                Recipe::Java => java::build(&job),
                Recipe::Templates { compile, run } => {
                    fingerprint = fingerprint.with_all(compile.iter().flatten()).with_all(run);
                    templates::build(&job, compile.as_deref(), run)
                }
            }?
        }
        None => Built {
            launch: Launch { fresh: vec![source.file.clone().into()], ..Launch::default() },
            ..Built::default()
        },
    };
    if source.kind == SourceKind::Tool {
        fingerprint =
            fingerprint.with(source.file.file_name().unwrap_or_default().as_encoded_bytes());
    } else {
        built.dependencies.insert(0, source.file.clone());
    }
    built.dependencies.extend(source.named_files().map(Path::to_owned));
    built.fingerprint = fingerprint.with_contents(&built.dependencies).hex();
    if options.fresh || !HAS_SERVERS {
        built.fast_modes.clear();
        built.notes.clear();
    }
    let launch = &mut built.launch;
    launch.arguments = source.arguments();
    if options.arguments_last {
        launch.trailing = launch.arguments.split_off(source.words_that_start_it());
    }
    launch.keeps_stderr = options.keeps_stderr;
    launch.generator = options.generator;
    launch.input_file.clone_from(&options.input_file);
    launch.output_file.clone_from(&options.output_file);
    launch.environment.push(("PYTHONHASHSEED", "0".into()));
    Ok(built)
}

/// Workers would overwrite each other's file if it were outside their own folders.
fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || name.starts_with('/') || name.split('/').any(|part| part == "..") {
        bail!("`{name}` cannot be an input or output file: give a plain name, such as input.txt");
    }
    Ok(())
}

impl Job<'_> {
    /// A key for all that is known before compiling.
    fn key(&self, compiler: &Path) -> Key {
        Key::default()
            .with(env!("CARGO_PKG_VERSION"))
            .with_tool(compiler)
            .with_all(&self.language.flags)
            .with_path(self.source.short_path())
            .with(&self.text)
    }

    /// Finds the build of this source and of the files that it includes, or has `compile` make it.
    fn compile_once(
        &self,
        key: &Key,
        compile: impl FnOnce(&Path) -> Result<BuildRecord>,
    ) -> Result<(CacheEntry, BuildRecord)> {
        // Only the last build of this text knows which files to look at.
        let latest = self.cache.path("includes", key);
        let base = &self.source.base;
        let full_key = |record: &BuildRecord| {
            let includes = self.absolute(&record.includes);
            let key = key.clone().with_contents(&includes);
            let key = key.with_all(includes.iter().map(|file| [u8::from(file.exists())]));
            Some(record.inputs.as_ref()?.state(key, base))
        };
        let read = |path: &Path| serde_json::from_slice::<BuildRecord>(&fs::read(path).ok()?).ok();
        let find = || {
            let entry = self.cache.find("program", &full_key(&read(&latest)?)?)?;
            read(&entry.path.join(RECORD)).map(|record| (entry, record))
        };
        if let Some(found) = find() {
            return Ok(found);
        }
        let _making = self.cache.maker_lock("includes", key).inspect(|lock| drop(lock.lock()));
        if let Some(found) = find() {
            return Ok(found);
        }
        let draft = self.cache.draft()?;
        let started = draft.path().metadata()?.modified()?;
        let record = compile(draft.path())?;
        let key = full_key(&record);

        // If a file was saved meanwhile, we cannot tell which version went in.
        let was_saved = self.source.read()? != self.text
            || self.absolute(&record.includes).iter().any(|file| was_saved_since(started, file))
            || record.inputs.as_ref().is_some_and(|inputs| inputs.changed_since(started, base));
        // A path that is not Unicode cannot be written down.
        let json = serde_json::to_vec(&record).ok();
        let Some((key, json)) = key.filter(|_| !was_saved).zip(json) else {
            return Ok((self.cache.keep_for_now(draft)?, record));
        };
        fs::write(draft.path().join(RECORD), &json)?;
        let entry = self.cache.publish(draft, "program", &key)?;
        fs::write(latest, json)?;
        Ok((entry, record))
    }

    fn absolute(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        paths.iter().map(|path| self.source.base.join(path).components().collect()).collect()
    }

    /// A command that runs where the user's relative paths make sense.
    fn command(&self, tool: &Path) -> Command {
        let mut command = Command::new(tool);
        command.current_dir(&self.source.base);
        command
    }

    fn does_not_compile(&self) -> String {
        format!("{} does not compile", self.source.short_path().display())
    }

    fn mentions(&self, word: &str) -> bool {
        self.text.windows(word.len()).any(|window| window == word.as_bytes())
    }

    /// A compiled executable, which is its own server.
    fn executable(&self, entry: CacheEntry, record: BuildRecord) -> Built {
        let [fresh, server] = [if record.has_plain { PLAIN_BINARY } else { BINARY }, BINARY]
            .map(|name| vec![entry.path.join(name).into_os_string()]);
        let modes = [
            (record.can_fork, ExecutionMode::ForkServer),
            (record.can_rewind, ExecutionMode::Rewind),
        ];
        Built {
            launch: Launch { fresh, server, ..Launch::default() },
            fast_modes: modes.into_iter().filter_map(|(can, mode)| can.then_some(mode)).collect(),
            dependencies: self.absolute(&record.includes),
            notes: record.notes,
            _entries: vec![entry],
            ..Built::default()
        }
    }
}

/// Runs a tool and gives its standard output, or fails with its own words.
fn run_tool(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output_of(command)?.stdout).into())
}

fn output_of(command: &mut Command) -> Result<Output> {
    const MOST_LINES: usize = 60;
    let output = command.stdin(Stdio::null()).output();
    let tool = command.get_program().display();
    let output = output.with_context(|| format!("cannot start {tool}"))?;
    if output.status.success() {
        return Ok(output);
    }
    let words = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    let mut lines: Vec<_> = words.trim_end().lines().take(MOST_LINES + 1).collect();
    if let Some(last) = lines.get_mut(MOST_LINES) {
        *last = "[the rest is left out]";
    }
    bail!("{tool} ended with {}\n{}", output.status, lines.join("\n"))
}

/// Writes embedded files into a folder.
fn unpack(files: &[(&str, &str)], folder: &Path) -> Result<()> {
    files.iter().try_for_each(|(name, text)| Ok(fs::write(folder.join(name), text)?))
}

fn key_of(files: &[(&str, &str)]) -> Key {
    Key::default().with_all(files.iter().flat_map(|(name, text)| [name, text]))
}
