//! What `init --statement` writes and says besides the spec.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::create;
use crate::setup::{Places, unfinished};
use crate::spec::Spec;
use crate::statement::{self, Example, MAX_BYTES, Statement};
use crate::task::CompareMode;

pub(super) fn read(path: &Path) -> Result<Statement> {
    let mut bytes = Vec::new();
    // One byte more shows that it is too long, though it be endless.
    let mut fill =
        |source: &mut dyn Read| source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    let (name, read) = match path.to_str() {
        Some("-") => ("standard input".into(), fill(&mut io::stdin())),
        _ => (path.display().to_string(), File::open(path).and_then(|mut file| fill(&mut file))),
    };
    let is_address = name.starts_with("http://") || name.starts_with("https://");
    let advice = if is_address { " (gainsay uses no network, so save the page first)" } else { "" };
    read.with_context(|| format!("cannot read {name}{advice}"))?;
    ensure!(
        bytes.len() <= MAX_BYTES,
        "{name}: a statement may have at most {} MiB",
        MAX_BYTES >> 20
    );
    statement::read(&bytes).context(name)
}

/// An input is never put beside the answer to another.
pub(super) fn save_samples(samples: &[Example], places: &Places) -> Result<String> {
    let mut said = String::new();
    for (index, Example { input, answer }) in samples.iter().enumerate() {
        let paths = places.sample(index + 1);
        let files = || paths.iter().zip([input, answer]);
        let differs =
            |(path, text): &(&_, &String)| fs::read(path).is_ok_and(|old| old != text.as_bytes());
        match files().find(differs) {
            Some((path, _)) => {
                said += &format!("kept {}, so sample {} is not saved\n", path.display(), index + 1);
            }
            None => {
                for (path, text) in files() {
                    said += &create(path, text)?;
                }
            }
        }
    }
    Ok(said)
}

/// The lines of `gainsay.toml`.
pub(super) fn settings(statement: &Statement) -> String {
    let lines = [
        statement.time_limit.map(|time| format!("timeout = \"{}s\"\n", time.as_secs_f64())),
        statement.memory_limit.map(|bytes| format!("memory = \"{}M\"\n", bytes >> 20)),
        statement.tolerance.map(|error| format!("compare = \"{}\"\n", CompareMode::Float(error))),
        statement.ignores_case.then(|| "ignore_case = true\n".to_owned()),
    ];
    lines.into_iter().flatten().collect()
}

/// What the user has to see to. `place` is the task as a command's argument.
pub(super) fn doubts(statement: &Statement, place: &str) -> String {
    let marks = Spec::new(&statement.spec).map(|spec| unfinished(&spec, "the new spec"));
    let notes = [
        statement.has_several_answers.then(|| {
            format!(
                "the statement allows several answers: `gainsay init{place} --checker` starts a \
                 checker, and `--compare first-token` compares only the first word"
            )
        }),
        statement.is_interactive.then(|| {
            "the task is interactive: it needs an interactor, and a spec of what that reads".into()
        }),
        (statement.samples.is_empty() && !statement.is_interactive)
            .then(|| "no samples were found, so the spec is checked against none".into()),
    ];
    marks
        .into_iter()
        .flatten()
        .chain(notes.into_iter().flatten())
        .map(|note| format!("note: {note}\n"))
        .collect()
}
