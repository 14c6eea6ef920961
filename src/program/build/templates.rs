//! Languages that `gainsay.toml` describes by their commands.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};

use super::{BINARY, Built, Job, debug, run_tool};
use crate::program::launch::Launch;
use crate::program::start_up::StartUp;
use crate::program::toolchain::{Words, find_tool};

pub(super) fn build(job: &Job<'_>, compile: Option<&Words>, run: &Words) -> Result<Built> {
    // We do not know what such a command reads, so it runs each time.
    let draft = job.cache.draft()?;
    if let Some(words) = compile {
        let words = expand(job, &with_flags(job, words), draft.path())?;
        run_tool(job.command(Path::new(&words[0])).args(&words[1..]))
            .with_context(|| job.does_not_compile())?;
    }
    let entry = job.cache.keep_for_now(draft)?;
    let fresh = expand(job, &run.seen_from(&job.source.base), &entry.path)?;
    let start_up = StartUp::without_source(&fresh, &job.source.file);
    let launch = Launch { fresh, start_up, ..Launch::default() };
    Ok(Built { launch, _entries: vec![entry], ..Built::default() })
}

/// The flags of this run go before the source, where every compiler takes them.
fn with_flags(job: &Job<'_>, compile: &Words) -> Vec<String> {
    let mut words = compile.seen_from(&job.source.base);
    let is_native = matches!(&*job.language.name, "c" | "cpp");
    let source = words.iter().position(|word| word == "{source}");
    let debug = debug::FLAGS.iter().filter(|_| job.options.debug && is_native && source.is_some());
    let at = source.unwrap_or(words.len());
    words.splice(at..at, debug.map(|it| it.to_string()).chain(job.flags.iter().cloned()));
    words
}

/// Fills in the placeholders, and finds the tool.
fn expand(job: &Job<'_>, template: &[String], folder: &Path) -> Result<Vec<OsString>> {
    let fill = |word: &String| {
        word.replace("{dir}", &folder.to_string_lossy())
            .replace("{binary}", &folder.join(BINARY).to_string_lossy())
            .replace("{source}", &job.source.file.to_string_lossy())
    };
    let mut words: Vec<OsString> = template.iter().map(|word| fill(word).into()).collect();
    let (tool, language) = (&template[0], &job.language.name);
    if !tool.contains('{') {
        let found = find_tool(tool, &job.source.base).with_context(|| {
            format!("`{tool}` was not found: install it, or correct [languages.{language}]")
        })?;
        words[0] = found.into();
    }
    Ok(words)
}
