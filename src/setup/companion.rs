//! A problem as the Competitive Companion browser extension sends it, and as CPH stores it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Deserialize;

use super::names::is_label;
use super::places::{Places, create};

const LONGEST_NAME: usize = 48;
const MOST_SAMPLES: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CompanionProblem {
    pub name: String,
    #[serde(default)]
    pub interactive: bool,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    input: Option<Stream>,
    output: Option<Stream>,
    /// CPH's own.
    pub(super) custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

/// What became of a problem.
pub(crate) struct Saved {
    /// What its files' names start with.
    pub name: String,
    pub samples: usize,
    /// The files that were not there before.
    pub written: Vec<PathBuf>,
}

impl CompanionProblem {
    pub(super) fn time(&self) -> Option<Duration> {
        let milliseconds = self.time_limit.filter(|it| (1.0..1e9).contains(it))?;
        Some(Duration::from_millis(milliseconds as u64))
    }

    pub(super) fn megabytes(&self) -> Option<u64> {
        self.memory_limit.filter(|it| (1.0..1e7).contains(it)).map(|it| it as u64)
    }

    /// Inputs and answers. An interactive problem's are dialogues, and a test that was added in CPH
    /// may have no answer yet.
    pub(super) fn samples(&self) -> Vec<[String; 2]> {
        let is_sample = |test: &&Test| !self.interactive && !test.output.trim().is_empty();
        self.tests
            .iter()
            .filter(is_sample)
            .map(|it| [it.input.clone(), it.output.clone()])
            .collect()
    }

    /// Writes its samples and limits under the first of its names that no other problem has taken.
    pub fn save(&self, folder: &Path) -> Result<Saved> {
        let (samples, settings) = (self.samples(), self.settings()?);
        if samples.len() > MOST_SAMPLES {
            bail!("it has {} samples, and at most {MOST_SAMPLES} are taken", samples.len());
        }
        let names = self.names();
        for name in &names {
            let places = Places::named(folder, Some(name));
            let paths = (1..).flat_map(|number| places.sample(number));
            let files = Vec::from_iter(paths.zip(samples.iter().flatten()));
            let is_free = |(path, text): &(PathBuf, &String)| {
                path.symlink_metadata().is_err()
                    || fs::read(path).is_ok_and(|old| old == text.as_bytes())
            };
            if files.iter().all(is_free) {
                let mut written = Vec::new();
                for (path, text) in files.into_iter().chain([(places.settings(), &settings)]) {
                    written.extend(create(&path, text.as_bytes())?.then_some(path));
                }
                return Ok(Saved { name: name.clone(), samples: samples.len(), written });
            }
        }
        bail!("the folder has other samples named {}: move them away", names.join(" and "))
    }

    /// `G. Castle Defense` is `G`, or else `G_Castle_Defense`. Only letters and digits are kept.
    fn names(&self) -> Vec<String> {
        let words = self.name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        let words = Vec::from_iter(words);
        let whole: String = words.join("_").chars().take(LONGEST_NAME).collect();
        // Not the A of `A Simple Task`.
        let is_set_off = |label: &str| {
            let rest = self.name.trim_start().strip_prefix(label).unwrap_or("_");
            rest.trim_start().starts_with(['.', '-', ':', ')', '–'])
        };
        let label = words.first().filter(|it| is_label(it) && it.len() < 9 && is_set_off(it));
        let whole = if whole.is_empty() { "problem".into() } else { whole };
        label.map(|label| label.to_string()).into_iter().chain([whole]).collect()
    }

    fn settings(&self) -> Result<String> {
        let mut table = toml::Table::new();
        let mut set = |key: &str, value: String| table.insert(key.into(), value.into());
        self.time().map(|time| set("timeout", format!("{}ms", time.as_millis())));
        self.megabytes().map(|megabytes| set("memory", format!("{megabytes}M")));
        for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
            let file = stream.as_ref().filter(|stream| stream.r#type == "file");
            let Some(name) = file.and_then(|stream| stream.file_name.as_ref()) else { continue };
            if Path::new(name).file_name().is_none_or(|own| own != name.as_str()) {
                bail!("its {key} `{name}` is not a plain file name");
            }
            set(key, name.clone());
        }
        Ok(table.to_string())
    }
}
