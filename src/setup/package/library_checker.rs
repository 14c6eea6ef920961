//! A problem of Library Checker: `info.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::{Table, Value};

use super::files::{existing, extension, inner, parsed, time_limit};
use super::{Generator, Package};
use crate::program::Toolchain;
use crate::setup::folder::or_here;
use crate::task::Expected;
use crate::vocabulary::Verdict;

pub(super) const MARKER: &str = "info.toml";
const MAIN: &str = "sol/correct.cpp";
const MOST_RUNS: u32 = 10_000;
/// Some answers are tens of millions of numbers.
const OUTPUT_LIMIT: u64 = 512 << 20;

#[derive(Deserialize)]
struct Info {
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: Table,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// What `expect` was before it named a verdict.
    wrong: bool,
    function: bool,
}

pub(super) fn load(folder: &Path, _: &Toolchain) -> Result<Package> {
    parsed(&folder.join(MARKER), |text| {
        let (info, mut package) = (toml::from_str::<Info>(text)?, Package::new(folder));
        package.settings.timeout = Some(time_limit(info.timelimit, "timelimit")?.into());
        package.settings.output_limit = Some(OUTPUT_LIMIT);
        package.statement = Some(folder.join("task.md")).filter(|it| it.is_file());
        package.provisions.include_folders.extend(common(folder));
        add_params(&mut package, &info.params)?;
        add_programs(&mut package, &info)?;
        // The statement shows those that are named `example`.
        let (shown, others): (Vec<_>, Vec<_>) =
            info.tests.iter().partition(|tests| tests.name == "example.in");
        shown.into_iter().try_for_each(|tests| add_tests(&mut package, tests, true))?;
        others.into_iter().try_for_each(|tests| add_tests(&mut package, tests, false))?;
        Ok(package)
    })
}

/// The repository's headers, some way above the problem.
fn common(folder: &Path) -> Option<PathBuf> {
    let folder = or_here(folder).canonicalize().ok()?;
    folder.ancestors().map(|above| above.join("common")).find(|it| it.is_dir())
}

fn add_params(package: &mut Package, params: &Table) -> Result<()> {
    let mut lines = Vec::new();
    for (name, value) in params {
        let (plain, in_cpp) = match value {
            Value::Integer(number) => (number.to_string(), format!("(long long){number}")),
            Value::Float(number) => (number.to_string(), format!("{number:?}")),
            Value::String(text) => (text.clone(), format!("\"{text}\"")),
            _ => bail!("the parameter `{name}` must be a number or a string, not `{value}`"),
        };
        package.constants.insert(name.clone(), plain);
        lines.push(format!("#define {name} {in_cpp}\n"));
    }
    // The compiler takes one that is in the package before ours.
    let (left, changed) =
        (package.folder.join("params.h"), |it: PathBuf| it.metadata()?.modified());
    if changed(left.clone())
        .is_ok_and(|it| changed(package.folder.join(MARKER)).is_ok_and(|info| it < info))
    {
        let warning = format!("{} is older than {MARKER}, and is used: remove it", left.display());
        package.warnings.push(warning);
    }
    package.provisions.params = Some(lines.concat());
    Ok(())
}

fn add_programs(package: &mut Package, info: &Info) -> Result<()> {
    let checker = package.add_file(info.checker.as_deref().unwrap_or("checker.cpp"))?;
    let verifier = package.add_file(info.verifier.as_deref().unwrap_or("verifier.cpp"))?;
    (package.settings.checker, package.settings.validator) = (Some(checker), vec![verifier]);
    let main = package.add_file(MAIN)?;
    package.add_solution(&main, Expected::ACCEPTED);
    package.oracles.push(main);
    for solution in &info.solutions {
        ensure!(!solution.name.is_empty(), "a solution has no `name`");
        let name = package.add_file(&format!("sol/{}", solution.name))?;
        package.add_solution(&name, solution.expected().with_context(|| name.clone())?);
        if solution.function {
            let grader = package.folder.join(existing(&package.folder, "grader/grader.cpp")?);
            package.traits.entry(name).or_default().graders = vec![grader];
        }
    }
    Ok(())
}

impl Solution {
    fn expected(&self) -> Result<Expected> {
        let kinds = [
            ("WA", self.allow_wa, &[Verdict::WrongAnswer][..]),
            ("RE", self.allow_re, &super::CRASHES),
            ("TLE", self.allow_tle, &[Verdict::Timeout]),
        ];
        let allowed = Vec::from_iter(kinds.iter().filter(|it| it.1).flat_map(|it| it.2).copied());
        Ok(match self.expect.as_deref() {
            None if self.wrong => Expected::REJECTED,
            None | Some("AC" | "") => Expected::permitting(&allowed),
            Some(word) => match kinds.iter().find(|kind| kind.0 == word) {
                Some(kind) => Expected::failing(kind.2),
                None => bail!("`expect` is `{word}`: write AC, WA, RE or TLE"),
            },
        })
    }
}

fn add_tests(package: &mut Package, Tests { name, number }: &Tests, is_shown: bool) -> Result<()> {
    ensure!(*number <= MOST_RUNS, "`{name}` has {number} tests, and the most is {MOST_RUNS}");
    if extension(name.as_ref()) != "in" {
        let program = package.add_file(&format!("gen/{name}"))?;
        let runs = (0..*number).map(|index| vec![index.to_string()]).collect();
        package.generators.push(Generator { program, runs, takes_seed: true, is_stored: false });
        return Ok(());
    }
    for index in 0..*number {
        let case = inner(&format!("{}_{index:02}", name.trim_end_matches(".in")))?;
        let input = package.folder.join(existing(&package.folder, &format!("gen/{case}.in"))?);
        // What `out/` holds may be of older inputs, so the oracle answers.
        package.add_test(input, None, is_shown);
    }
    Ok(())
}
