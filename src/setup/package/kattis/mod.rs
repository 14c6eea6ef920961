//! The Kattis problem package format, legacy and current: `problem.yaml`.

mod data;
mod submissions;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::files::{below, extension, parsed, size_limit, time_limit};
use super::program::Traits;
use super::{Package, Timing};
use crate::program::Toolchain;
use crate::task::{Objective, Protocol};
use yaml::{known_keys, scalar, words};

pub(super) const MARKER: &str = "problem.yaml";
pub(super) const SUBMISSIONS: &str = "submissions";

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until limits validation validator_flags grading scoring keywords \
    languages allow_file_writing constants";
const LIMITS: &str = "time_multiplier time_safety_margin time_multipliers time_limit \
    time_resolution memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes";
/// Those of the format's languages and validators that are not built in.
const EXTENSIONS: &str = "ctd viva adb ads a68 apl sh cob cr cs d dart ex erl fth 4th forth frt \
    f90 fs ss hs jl lisp cl lua mod nim m ml odin pas pm pl php py3 rkt rb sc scala sim st sno \
    swift ts vb zig";
/// Such a file among programs is plainly none.
const NOTES: [&str; 8] = ["md", "txt", "yaml", "bak", "orig", "h", "hpp", "class"];
const USUAL_MEMORY: f64 = 2048.0;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    problem_format_version: Option<String>,
    r#type: Value,
    validation: Value,
    validator_flags: Value,
    limits: Option<Limits>,
    #[serde(alias = "scoring")]
    grading: Value,
    constants: Option<BTreeMap<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<Multipliers>,
    memory: Option<f64>,
    output: Option<f64>,
}

#[derive(Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
}

/// What `problem.yaml` says that the other files are read by.
struct Kind {
    is_legacy: bool,
    is_interactive: bool,
    /// `None` where that goes by whether there is an output validator.
    is_custom: Option<bool>,
    output_arguments: Vec<String>,
}

pub(super) fn load(folder: &Path, toolchain: &Toolchain) -> Result<Package> {
    let mut package = Package::new(folder);
    package.settings.protocol = Some(Protocol::Kattis);
    package.provisions.isolates = true;
    package.provisions.overlays = Some(folder.join("include"));
    package.statement = statement(folder)?;
    let kind = parsed(&folder.join(MARKER), |text| read_problem(&mut package, text))?;
    if package.settings.timeout.is_none() {
        package.settings.timeout = stated_elsewhere(folder)?.map(Into::into);
    }
    for (name, what) in [("static_validator", "a static validator"), ("graders", "a grader")] {
        let path = folder.join(name);
        ensure!(below(&path, 1)?.is_empty(), "{}: {what} is not supported", path.display());
    }
    for name in ["input_validators", "input_format_validators"] {
        let validators = add_programs(&mut package, name, toolchain)?;
        package.settings.validator.extend(validators);
    }
    let arguments = data::add_tests(&mut package, &kind)?;
    add_output_validator(&mut package, &kind, &arguments, toolchain)?;
    submissions::add(&mut package, &kind, toolchain)?;
    Ok(package)
}

fn read_problem(package: &mut Package, text: &str) -> Result<Kind> {
    let whole: Value = yaml::parse(text)?;
    known_keys(&whole, KEYS)?;
    known_keys(&whole["limits"], LIMITS).context("limits")?;
    let problem: Problem = yaml::parse(text)?;
    let is_legacy = match problem.problem_format_version.as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft" | "draft") => false,
        Some(other) => bail!("the version `{other}` is not supported, only legacy to 2025-09"),
    };
    let (types, validation) = (words(&problem.r#type)?, words(&problem.validation)?);
    for (key, given, known) in [
        ("type", &types, ["pass-fail", "scoring", "interactive", "multi-pass"].as_slice()),
        ("validation", &validation, &["default", "custom", "interactive", "score", "multi-pass"]),
    ] {
        if let Some(word) = given.iter().find(|word| !known.contains(&word.as_str())) {
            bail!("`{key}: {word}` is not supported, only {}", known.join(", "));
        }
    }
    let says = |word: &str| types.iter().chain(&validation).any(|it| it == word);
    if problem.grading["objective"] == "min" {
        package.settings.objective = Some(Objective::Min);
    }
    set_limits(package, problem.limits.unwrap_or_default(), is_legacy)?;
    set_constants(package, problem.constants.unwrap_or_default())?;
    let needs_validator = ["custom", "interactive", "multi-pass"].into_iter().any(says);
    Ok(Kind {
        is_legacy,
        is_interactive: says("interactive"),
        is_custom: (is_legacy || needs_validator).then_some(needs_validator),
        output_arguments: words(&problem.validator_flags)?,
    })
}

fn set_limits(package: &mut Package, limits: Limits, is_legacy: bool) -> Result<()> {
    package.set_memory(size_limit(limits.memory.unwrap_or(USUAL_MEMORY), "memory")?);
    let settings = &mut package.settings;
    settings.output_limit = limits.output.map(|it| size_limit(it, "output")).transpose()?;
    settings.timeout =
        limits.time_limit.map(|it| time_limit(it, "time_limit")).transpose()?.map(Into::into);
    let given = limits.time_multipliers.and_then(|it| it.ac_to_time_limit);
    let multiplier = given.or(limits.time_multiplier).unwrap_or(if is_legacy { 5.0 } else { 2.0 });
    let is_sound = (1.0..=1e3).contains(&multiplier);
    ensure!(is_sound, "the time multiplier is {multiplier}, and must be from 1 to 1000");
    let resolution = time_limit(limits.time_resolution.unwrap_or(1.0), "time_resolution")?;
    package.timing = Some(Timing { multiplier, resolution, solutions: Vec::new() });
    Ok(())
}

fn set_constants(package: &mut Package, constants: BTreeMap<String, Value>) -> Result<()> {
    for (name, value) in constants {
        let plain = || [("value".into(), value.clone())].into_iter().collect();
        for (variant, value) in value.as_object().cloned().unwrap_or_else(plain) {
            let text = scalar(&value).with_context(|| format!("the constant `{name}`"))?;
            package.constants.extend((variant == "value").then(|| (name.clone(), text.clone())));
            package.constants.insert(format!("{name}.{variant}"), text);
        }
    }
    let sequences =
        package.constants.iter().map(|(name, it)| (format!("{{{{{name}}}}}"), it.clone()));
    package.provisions.replacements.extend(sequences);
    Ok(())
}

/// Where Kattis and DOMjudge keep a time limit that was set by hand.
fn stated_elsewhere(folder: &Path) -> Result<Option<Duration>> {
    let seconds = |text: &str| {
        let text = text.trim().trim_matches(['\'', '"']);
        time_limit(text.parse().ok().with_context(|| format!("`{text}` is no time"))?, "timelimit")
    };
    let (plain, ini) = (folder.join(".timelimit"), folder.join("domjudge-problem.ini"));
    if plain.is_file() {
        return parsed(&plain, seconds).map(Some);
    }
    let in_ini = |text: &str| {
        let mut pairs = text.lines().filter_map(|line| line.split_once('='));
        pairs.find(|(key, _)| key.trim() == "timelimit").map(|it| seconds(it.1)).transpose()
    };
    if ini.is_file() { parsed(&ini, in_ini) } else { Ok(None) }
}

fn statement(folder: &Path) -> Result<Option<PathBuf>> {
    let mut found = Vec::new();
    for place in ["statement", "problem_statement"].map(|name| folder.join(name)) {
        found.extend(below(&place, 1)?.into_iter().map(|name| place.join(name)));
    }
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    found.retain(|it| stem(it).starts_with("problem") && matches!(extension(it), "tex" | "md"));
    Ok(found.into_iter().min_by_key(|it| !matches!(&*stem(it), "problem" | "problem.en")))
}

/// Gives the names of the files and folders in a folder of programs.
fn add_programs(package: &mut Package, place: &str, toolchain: &Toolchain) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in below(&package.folder.join(place), 1)? {
        let name = format!("{place}/{}", entry.display());
        let path = package.folder.join(&name);
        let is_source =
            toolchain.is_source(&path) || EXTENSIONS.split(' ').any(|it| it == extension(&path));
        if is_source || !below(&path, 1)?.is_empty() {
            names.push(add_program(package, name));
        } else if !NOTES.contains(&extension(&path)) && !name.ends_with('~') {
            package.warnings.push(format!("{name} is in no language, and is left out"));
        }
    }
    Ok(names)
}

fn add_program(package: &mut Package, name: String) -> String {
    let traits = Traits { standard: Some("-std=gnu++2b"), ..Traits::default() };
    package.traits.insert(name.clone(), traits);
    name
}

fn add_output_validator(
    package: &mut Package,
    kind: &Kind,
    arguments: &[String],
    toolchain: &Toolchain,
) -> Result<()> {
    const CURRENT: &str = "output_validator";
    let mut found = add_programs(package, "output_validators", toolchain)?;
    let place = package.folder.join(CURRENT);
    match &below(&place, 1)?[..] {
        [] => {}
        // Drafts of the current format had it one folder further down.
        [only] if place.join(only).is_dir() => found = add_programs(package, CURRENT, toolchain)?,
        _ => found = vec![add_program(package, CURRENT.into())],
    }
    let marker = package.folder.join(MARKER).display().to_string();
    let name = match (&found[..], kind.is_custom) {
        ([], Some(true)) => bail!("{marker} needs an output validator, and the package has none"),
        ([], _) => {
            let arguments = data::default_validator(&mut package.settings, arguments);
            return arguments.with_context(|| format!("{marker}, or a group of its tests"));
        }
        ([name, ..], Some(false)) => bail!("{marker} has no `validation: custom` for {name}"),
        ([name], _) => name,
        _ => bail!("{}: several output validators are not supported", found.join(" and ")),
    };
    let words = [name].into_iter().chain(arguments).map(String::as_str);
    let settings = &mut package.settings;
    let role = if kind.is_interactive { &mut settings.interactor } else { &mut settings.checker };
    *role = Some(shlex::try_join(words)?);
    Ok(())
}
