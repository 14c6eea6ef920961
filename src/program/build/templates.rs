//! Languages that `gainsay.toml` describes by their commands.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};

use super::{BINARY, BuildRecord, Built, Job, run_tool};
use crate::program::cache::Key;
use crate::program::launch::Launch;
use crate::program::start_up::StartUp;
use crate::program::toolchain::find_tool;

pub(super) fn build(job: &Job<'_>, compile: Option<&[String]>, run: &[String]) -> Result<Built> {
    let key = match compile {
        Some(words) => job.key(Path::new(&expand(job, words, Path::new(""))?[0])).with_all(words),
        None => Key::default(),
    };
    // We do not know what such a source includes, so a build serves only its own folder.
    let (entry, _) = job.compile_once(&key.with_path(&job.source.file), |folder| {
        if let Some(words) = compile {
            let words = expand(job, words, folder)?;
            run_tool(job.command(Path::new(&words[0])).args(&words[1..]))
                .with_context(|| job.does_not_compile())?;
        }
        Ok(BuildRecord::default())
    })?;
    let fresh = expand(job, run, &entry.path)?;
    let start_up = StartUp::without_source(&fresh, &job.source.file);
    let launch = Launch { fresh, start_up, ..Launch::default() };
    Ok(Built { launch, _entries: vec![entry], ..Built::default() })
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
