//! Drafts a package's spec in several ways, and takes the one that its validators like.

use std::fs;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use regex::{Captures, Regex};

use super::Package;
use crate::draft::{self, SampleInput};
use crate::judge::probes::accepted_of_first;
use crate::setup::{Setup, samples};
use crate::spec::Spec;
use crate::store::files::{self, read_tidily};
use crate::task::Task;
use crate::{statement, text};

const FILE_NAME: &str = "draft.spec";
const HEADING_LINES: usize = 2;
/// The tests that are read, from the shortest up, and those of them that show a layout.
const MOST_BYTES: u64 = 1 << 20;
const SHORT_TESTS: (usize, usize) = (12, 4 << 10);
/// So many times, a test that the statement's spec refuses becomes one more of its samples.
const RETRIES: usize = 4;
/// Of the first so many cases, so many different valid ones make a draft good enough. The statement's
/// needs fewer, as it has the true limits, and a search can go on from a few valid cases.
const TRIED: u64 = 64;
const FROM_STATEMENT: (&str, usize) = ("the statement", 2);
const FROM_TESTS: (&str, usize) = ("the tests", 12);

impl Setup {
    pub fn is_package(&self) -> bool {
        self.package.is_some()
    }

    /// What a run of the package would draft, without the heading of its file.
    pub fn drafted_spec(&self) -> Result<String> {
        let task = self.assemble(&[], Arc::new(|_| String::new()))?;
        let spec = task.whole_spec.or(task.spec).with_context(|| {
            format!("no spec can be drafted for {}: `--shape` starts one to fill in", self.name)
        })?;
        Ok(spec.text().split_inclusive('\n').skip(HEADING_LINES).collect())
    }

    pub(super) fn add_draft(&self, package: &Package, task: &mut Task) -> Result<()> {
        let Some((spec, basis)) = best(package, task)? else { return Ok(()) };
        let text = format!(
            "# Drafted from {basis}. Each run writes this file anew; `gainsay init` saves it as the\n\
             # package's input.spec, where it can be corrected.\n{}",
            spec.text()
        );
        let path = task.corpus.join(FILE_NAME);
        let is_saved = files::update(&path, text.as_bytes()).is_ok();
        let name = if is_saved { path.display().to_string() } else { FILE_NAME.into() };
        self.set_spec(task, &name, &text)?;
        task.spec_name.iter_mut().for_each(|name| *name += &format!(", drafted from {basis}"));
        Ok(())
    }
}

fn best(package: &Package, task: &Task) -> Result<Option<(Spec, &'static str)>> {
    let tests = &tests(package)?;
    let short = tests.iter().take(SHORT_TESTS.0).take_while(|it| it.len() <= SHORT_TESTS.1).count();
    let short = &tests[..short.max(1).min(tests.len())];
    let ways: [(&dyn Fn() -> Vec<Spec>, _); 3] = [
        (&|| Vec::from_iter(from_statement(package, short, tests)), FROM_STATEMENT),
        (&|| Vec::from_iter(from_samples(short)), FROM_TESTS),
        (&|| from_all_tests(tests), FROM_TESTS),
    ];
    let mut best: Option<(usize, Spec, _)> = None;
    for (way, (basis, enough)) in ways {
        for spec in way().into_iter().filter(|spec| refused(spec, tests).is_none()) {
            let accepted = accepted_of_first(task, &spec, TRIED)?;
            if accepted >= enough {
                return Ok(Some((spec, basis)));
            }
            if best.as_ref().is_none_or(|best| accepted > best.0) {
                best = Some((accepted, spec, basis));
            }
        }
    }
    // One that gives nothing valid can still edit the tests, and shrink them.
    Ok(best.filter(|it| it.0 > 0 || !tests.is_empty()).map(|(_, spec, basis)| (spec, basis)))
}

/// The shortest first, without the blank ones.
fn tests(package: &Package) -> Result<Vec<Vec<u8>>> {
    let shortest = samples::shortest(&package.tests, MOST_BYTES).into_iter();
    let mut tests = shortest.map(|test| read_tidily(&test.input)).collect::<Result<Vec<_>>>()?;
    tests.retain(|test| !test.trim_ascii().is_empty());
    Ok(tests)
}

fn refused<'t>(spec: &Spec, tests: &'t [Vec<u8>]) -> Option<&'t Vec<u8>> {
    tests.iter().find(|test| spec.read(test).is_err())
}

fn from_statement(package: &Package, short: &[Vec<u8>], tests: &[Vec<u8>]) -> Option<Spec> {
    let path = package.statement.as_ref()?;
    let is_short = path.metadata().ok()?.len() <= statement::MAX_BYTES as u64;
    let text = expand(&text::decode(&is_short.then(|| fs::read(path).ok())??), package);
    let mut samples = Vec::from_iter(short.iter().map(|test| String::from_utf8_lossy(test)));
    for _ in 0..RETRIES {
        let spec = Spec::new(&statement::spec_for(&text, &samples)?).ok()?;
        let Some(test) = refused(&spec, tests).map(|it| String::from_utf8_lossy(it)) else {
            return Some(spec);
        };
        if samples.contains(&test) {
            break;
        }
        samples.push(test);
    }
    None
}

/// With their limits; and then with every rule that they all meet.
fn from_all_tests(tests: &[Vec<u8>]) -> Vec<Spec> {
    draft::conjecture(tests)
        .into_iter()
        .flat_map(|it| [Some(it.loose), it.strict])
        .flatten()
        .collect()
}

fn from_samples(tests: &[Vec<u8>]) -> Option<Spec> {
    let samples = tests.iter().map(|test| SampleInput { name: String::new(), bytes: test.clone() });
    let draft = (!tests.is_empty()).then(|| draft::draft(&Vec::from_iter(samples)).ok())??;
    Spec::new(&draft.text).ok().filter(|_| draft.has_layout)
}

/// Fills in the package's constants, and keeps the English of Library Checker's two languages.
fn expand(statement: &str, package: &Package) -> String {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"@\{(\w+)\.([^}\n]*)\}|(?:\{\{|\\constant\{)([\w.]+)\}\}?")
            .expect("it is valid")
    });
    let (mut text, mut is_foreign) = (String::new(), false);
    for line in statement.lines() {
        if let Some(language) = line.trim().strip_prefix("@{lang.") {
            is_foreign = !matches!(language, "en}" | "end}");
        } else if !is_foreign {
            text += &MARKER.replace_all(line, |found: &Captures| {
                let constant = |name: &str| package.constants.get(name).cloned();
                match found.get(1).map(|kind| kind.as_str()) {
                    Some("keyword") => found[2].to_owned(),
                    Some("param") => constant(&found[2]).unwrap_or_default(),
                    Some(_) => String::new(),
                    None => constant(&found[3]).unwrap_or_else(|| found[0].to_owned()),
                }
            });
            text.push('\n');
        }
    }
    text.replace("\n~~~", "\n```")
}
