//! Samples that another tool keeps in one file, with the problem's limits: CPH and cargo-compete.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use super::companion::CompanionProblem;
use super::folder::{file_names, stem};
use super::{TaskSettings, units};
use crate::store::files;
use crate::task::{CompareMode, Sample};
use crate::text;

#[derive(Clone, Debug, Default)]
pub(super) struct SampleFile {
    pub path: PathBuf,
    /// Inputs and their answers.
    pub cases: Vec<[String; 2]>,
    pub limits: TaskSettings,
    /// The tool judges by a checker of its own, which we cannot call.
    pub has_checker: bool,
}

impl SampleFile {
    /// That of the source with this file name. `roots` starts with its folder.
    pub fn find(source: &str, roots: &[PathBuf]) -> Result<Option<Self>> {
        let cph = roots[0].join(".cph");
        let is_its = |name: &String| {
            let hashed = name.strip_prefix('.').and_then(|it| it.strip_suffix(".prob"));
            hashed.and_then(|it| it.rsplit_once('_')).is_some_and(|(own, _)| own == source)
        };
        // The hash is of the source's whole path, so a folder that has moved has several.
        let files = file_names(&cph).unwrap_or_default().into_iter().filter(is_its);
        let changed = |file: &PathBuf| file.metadata().and_then(|it| it.modified()).ok();
        if let Some(file) = files.map(|name| cph.join(name)).max_by_key(changed) {
            return Self::read(file, Self::of_cph).map(Some);
        }
        let mut files = roots.iter().map(|it| it.join(format!("testcases/{}.yml", stem(source))));
        files.find(|it| it.is_file()).map(|it| Self::read(it, Self::of_cargo_compete)).transpose()
    }

    fn read(file: PathBuf, parse: fn(&str) -> Result<Self>) -> Result<Self> {
        let read = fs::read(&file).map_err(Into::into).and_then(|it| parse(&text::decode(&it)));
        let read = read.with_context(|| format!("cannot read the samples in {}", file.display()));
        Ok(Self { path: file, ..read? })
    }

    fn of_cph(text: &str) -> Result<Self> {
        let problem: CompanionProblem = serde_json::from_str(text)?;
        let limits = TaskSettings {
            timeout: problem.time().map(Into::into),
            memory: problem.megabytes().map(|megabytes| megabytes << 20),
            ..TaskSettings::default()
        };
        let has_checker = problem.custom_checker_path.as_ref().is_some_and(|it| !it.is_empty());
        Ok(Self { cases: problem.samples(), limits, has_checker, ..Self::default() })
    }

    fn of_cargo_compete(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct TestSuite {
            timelimit: Option<String>,
            r#match: Option<serde_json::Value>,
            #[serde(default)]
            cases: Vec<Case>,
        }
        #[derive(Deserialize)]
        struct Case {
            r#in: String,
            out: Option<String>,
        }
        let suite: TestSuite = serde_saphyr::from_str(text)?;
        let rule = suite.r#match.unwrap_or_default();
        let errors = ["absolute_error", "relative_error"].map(|it| rule["Float"][it].as_f64());
        let timeout = suite.timelimit.as_deref().map(units::timeout).transpose();
        let limits = TaskSettings {
            timeout: timeout.map_err(|advice| anyhow!("timelimit: {advice}"))?,
            compare: errors.into_iter().flatten().reduce(f64::max).map(CompareMode::Float),
            ..TaskSettings::default()
        };
        let cases = suite.cases.into_iter().filter_map(|it| Some([it.r#in, it.out?])).collect();
        Ok(Self { cases, limits, has_checker: rule["Checker"].is_object(), ..Self::default() })
    }

    /// Writes the cases as files, so that a failure can name one for `replay --input`.
    pub fn unpack(&self, folder: &Path) -> Result<Vec<Sample>> {
        let sample = |(at, texts): (usize, &[String; 2])| {
            let paths =
                ["in", "ans"].map(|extension| folder.join(format!("{}.{extension}", at + 1)));
            for (path, text) in paths.iter().zip(texts) {
                files::update(path, text.as_bytes())?;
            }
            let [input, answer] = paths;
            Ok(Sample::new(input, answer, false))
        };
        self.cases.iter().enumerate().map(sample).collect()
    }
}
