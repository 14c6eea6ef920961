//! The tests under `data/`, and the arguments that their groups give to the validators.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::Kind;
use super::yaml::{self, words};
use crate::setup::TaskSettings;
use crate::setup::package::Package;
use crate::setup::package::files::{extension, files_below, parsed};
use crate::task::{CompareMode, Leeway};
use crate::text;

const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

#[derive(Clone, Default)]
struct Arguments {
    /// By validator, for those that have any.
    input: BTreeMap<String, Vec<String>>,
    output: Vec<String>,
}

/// Gives the output validator's arguments, which all tests must share: a new input is in no group.
pub(super) fn add_tests(package: &mut Package, kind: &Kind) -> Result<Vec<String>> {
    let data = package.folder.join("data");
    let mut output: Option<(Vec<String>, String)> = None;
    for part in ["sample", "secret"] {
        for name in files_below(&data.join(part))?.iter().filter(|it| extension(it) == "in") {
            let name = Path::new(part).join(name);
            let input = data.join(&name);
            let (files, answer) = (input.with_extension("files"), input.with_extension("ans"));
            ensure!(!files.is_dir(), "{}: a test's own files are not supported", files.display());
            // What stands beside a dialogue is there to be shown.
            if part == "sample"
                && input.with_extension("interaction").is_file()
                && !answer.is_file()
            {
                continue;
            }
            let arguments = arguments_of(package, &name)?;
            let shown = input.display().to_string();
            let (first, of) =
                output.get_or_insert_with(|| (arguments.output.clone(), shown.clone()));
            ensure!(
                *first == arguments.output,
                "{of} and {shown} give the output validator different arguments, which is not \
                 supported"
            );
            package.add_validator_arguments(arguments.input);
            package.add_test(input, Some(answer), part == "sample");
        }
    }
    let mut unanswered = package.tests.iter().filter(|test| test.answer.is_none());
    if let Some(first) = unanswered.next() {
        let (count, first) =
            (text::count(1 + unanswered.count() as u64, "test"), first.input.display());
        package.warnings.push(format!("there is no .ans for {count}, such as {first}"));
    }
    let output = match output {
        Some((output, _)) => output,
        None => {
            let arguments = arguments_of(package, Path::new("secret/any.in"))?;
            package.add_validator_arguments(arguments.input);
            arguments.output
        }
    };
    Ok([kind.output_arguments.clone(), output].concat())
}

/// Each group inherits from the one above it, and a test from its group.
fn arguments_of(package: &Package, test: &Path) -> Result<Arguments> {
    let data = package.folder.join("data");
    let groups = Vec::from_iter(test.ancestors().skip(1));
    let files = groups.iter().rev().flat_map(|group| GROUP_FILES.map(|name| group.join(name)));
    let mut arguments = Arguments::default();
    for file in files.chain([test.with_extension("yaml")]).map(|it| data.join(it)) {
        if file.is_file() {
            parsed(&file, |text| read(package, text, &mut arguments))?;
        }
    }
    Ok(arguments)
}

fn read(package: &Package, text: &str, arguments: &mut Arguments) -> Result<()> {
    let replacements = package.provisions.replacements.iter();
    let text = replacements.fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    let keys: BTreeMap<String, Value> = yaml::parse(&text)?;
    for (key, value) in &keys {
        let named = || key.clone();
        match key.as_str() {
            "input_validator_flags" | "input_validator_args" => {
                arguments.input = by_validator(package, value).with_context(named)?;
            }
            "output_validator_flags" | "output_validator_args" => {
                arguments.output =
                    words(value.get("flags").unwrap_or(value)).with_context(named)?;
            }
            "args" if !words(value).with_context(named)?.is_empty() => {
                bail!("`args` for the submissions are not supported")
            }
            _ => {}
        }
    }
    Ok(())
}

fn by_validator(package: &Package, value: &Value) -> Result<BTreeMap<String, Vec<String>>> {
    let validators = &package.settings.validator;
    let named = match (value.as_object(), value["name"].as_str()) {
        (Some(_), Some(name)) => vec![(name, &value["flags"])],
        (Some(map), None) => map.iter().map(|(name, it)| (name.as_str(), it)).collect(),
        (None, _) => validators.iter().map(|name| (name.as_str(), value)).collect(),
    };
    let mut arguments = BTreeMap::new();
    for (name, value) in named {
        let is_it = |path: &&String| {
            let path = Path::new(path);
            path.ends_with(name) || path.with_extension("").ends_with(name)
        };
        let validator = validators.iter().find(is_it);
        let validator =
            validator.with_context(|| format!("no input validator is named `{name}`"))?;
        arguments.insert(validator.clone(), words(value)?);
    }
    arguments.retain(|_, words| !words.is_empty());
    Ok(arguments)
}

pub(super) fn default_validator(settings: &mut TaskSettings, arguments: &[String]) -> Result<()> {
    let (mut leeway, mut words) = (Leeway::default(), arguments.iter());
    settings.ignore_case = true;
    while let Some(word) = words.next() {
        let mut error = || {
            let error = words.next().and_then(|it| it.parse().ok());
            let error = error.filter(|it: &f64| it.is_finite() && *it >= 0.0);
            error.map(Some).with_context(|| format!("`{word}` needs a number, such as 1e-6"))
        };
        match word.as_str() {
            "case_sensitive" => settings.ignore_case = false,
            "space_change_sensitive" => leeway.minds_spacing = true,
            "float_absolute_tolerance" => leeway.absolute = error()?,
            "float_relative_tolerance" => leeway.relative = error()?,
            "float_tolerance" => [leeway.absolute, leeway.relative] = [error()?; 2],
            _ => bail!("the default output validator has no argument `{word}`"),
        }
    }
    settings.compare = Some(CompareMode::Kattis(leeway));
    Ok(())
}
